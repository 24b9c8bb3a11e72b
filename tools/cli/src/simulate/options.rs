//! The command line.

use crate::files::Named;
use crate::picture::View;
use clamber::{Quat, Vec3};
use clamber_sandbox::keys::Hold;
use clamber_sandbox::text::number;
use std::path::PathBuf;

/// The longest run: about four months.
const MAX_SECONDS: f64 = 1e7;

#[derive(Debug, clap::Args)]
pub struct Options {
    /// A Wavefront OBJ level, in metres with +Y up. With no --hold, a bot roams it.
    #[arg(value_name = "LEVEL.obj")]
    pub level: Option<PathBuf>,
    /// The start position, at the soles.
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub start: Option<Vec3>,
    /// The heading at the start, from -Z: positive is to the left. Keys keep their world directions.
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, allow_negative_numbers = true, value_parser = angle)]
    pub yaw: f32,
    /// Frames a second.
    #[arg(long, value_name = "N", default_value_t = 60.0, allow_negative_numbers = true, value_parser = rate)]
    pub hz: f32,
    /// Settings to change from the defaults, such as `climb.wall.speed = 2`.
    #[arg(long, value_name = "FILE.toml")]
    pub config: Option<PathBuf>,
    /// Play back a recording made in any engine.
    #[arg(long, value_name = "FILE", exclusive = true)]
    pub replay: Option<PathBuf>,
    /// Write a CSV row for every frame.
    #[arg(long, value_name = "FILE.csv")]
    pub trace: Option<PathBuf>,
    /// Write the posed figure's joints, in a CSV row for every frame.
    #[arg(long, value_name = "FILE.csv")]
    pub pose: Option<PathBuf>,
    /// Write the position of a follow camera with no look input, in a CSV row for every frame.
    #[arg(long, value_name = "FILE.csv")]
    pub camera: Option<PathBuf>,
    /// Draw a strip of the posed figure against the level. A name that ends in .gif gets an animation. It shows the
    /// highest climb, unless --picture-times is given.
    #[arg(long, value_name = "FILE.png")]
    pub picture: Option<PathBuf>,
    /// The time range that the picture shows, in seconds, or a single time.
    #[arg(long, value_name = "FROM:TO", requires = "picture", allow_hyphen_values = true, value_parser = span)]
    pub picture_times: Option<[f64; 2]>,
    /// How many moments the picture shows.
    #[arg(long, value_name = "N", default_value_t = 8, requires = "picture", allow_negative_numbers = true, value_parser = frames)]
    pub picture_frames: usize,
    /// Where the picture is seen from: a row for each, with commas between.
    #[arg(long, value_name = "VIEWS", default_value = "side", requires = "picture", value_delimiter = ',')]
    pub picture_views: Vec<View>,
    /// Pose this skeleton (glTF, FBX or BVH), scaled to the capsule's height.
    #[arg(long, value_name = "FILE", conflicts_with = "clip")]
    pub rig: Option<PathBuf>,
    /// Animate with these clips: a glTF, FBX or BVH file, a folder of them, or a baked set. It may be repeated.
    #[arg(long, value_name = "PATH", conflicts_with = "clip")]
    pub animations: Vec<PathBuf>,
    /// Play a motion capture by root motion, from --start, until it ends.
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["hold", "roam"])]
    pub clip: Option<PathBuf>,
    /// Hold keys for a while; repeat it for a sequence. w s a d move, r sprints, g grabs, j jumps or leaps, x jumps
    /// away from the wall, c lets go or climbs down, k crouches or dives, and - is no key.
    #[arg(long, value_name = "SECONDS:KEYS", allow_hyphen_values = true, conflicts_with = "roam")]
    pub hold: Vec<Hold>,
    /// Follow a planned route from --start to this point. Fails if there is no route.
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point, conflicts_with_all = ["hold", "roam", "clip"])]
    pub goto: Option<Vec3>,
    /// Let a bot play, from this seed.
    #[arg(long, value_name = "SEED", allow_negative_numbers = true, value_parser = seed)]
    pub roam: Option<u64>,
    /// How long the bot plays [default: 60].
    #[arg(long, value_name = "N", requires = "roam", conflicts_with = "hold", allow_negative_numbers = true, value_parser = duration)]
    pub seconds: Option<f64>,
}

impl Options {
    pub fn heading(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw.to_radians()) * Vec3::NEG_Z
    }

    pub fn inputs(&self) -> Vec<Named<'_>> {
        let (config, clip) = (("the --config file", &self.config), ("the --clip file", &self.clip));
        given([("the level", &self.level), config, clip, ("the --rig file", &self.rig)])
    }

    pub fn outputs(&self) -> Vec<Named<'_>> {
        given([
            ("--trace", &self.trace),
            ("--pose", &self.pose),
            ("--camera", &self.camera),
            ("--picture", &self.picture),
        ])
    }
}

fn given<'a, const COUNT: usize>(files: [(&'static str, &'a Option<PathBuf>); COUNT]) -> Vec<Named<'a>> {
    files.into_iter().filter_map(|(name, path)| Some((name, path.as_deref()?))).collect()
}

/// Below 4 Hz, `dt` would exceed `clamber::MAX_DT`.
fn rate(text: &str) -> Result<f32, String> {
    number(text, 4.0..=10_000.0)
}

fn angle(text: &str) -> Result<f32, String> {
    number(text, -3600.0..=3600.0)
}

fn duration(text: &str) -> Result<f64, String> {
    number(text, 0.01..=MAX_SECONDS)
}

fn seed(text: &str) -> Result<u64, String> {
    number(text, 0..=u64::MAX)
}

fn frames(text: &str) -> Result<usize, String> {
    number(text, 1..=64)
}

fn span(text: &str) -> Result<[f64; 2], String> {
    let (from, to) = text.split_once(':').unwrap_or((text, text));
    let from = number(from, 0.0..=MAX_SECONDS)?;
    Ok([from, number(to, from..=MAX_SECONDS)?])
}

fn point(text: &str) -> Result<Vec3, String> {
    match text.split(',').map(|part| number(part, -1e6..=1e6)).collect::<Result<Vec<f32>, String>>()?[..] {
        [x, y, z] => Ok(Vec3::new(x, y, z)),
        _ => Err("expected three numbers, such as 1,0,-2.5".into()),
    }
}
