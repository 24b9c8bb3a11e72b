//! The command line.

use crate::Failure;
use clamber::{Quat, Vec3};
use clap::Parser;
use std::path::PathBuf;
use testbed::keys::Hold;

/// Drives a character. With no arguments it tours the built-in course.
#[derive(Debug, Parser)]
#[command(name = "simulate")]
pub struct Options {
    /// A Wavefront OBJ level, in metres with +Y up. With no --hold, it is roamed.
    #[arg(value_name = "LEVEL.obj")]
    pub level: Option<PathBuf>,
    /// The point under the feet.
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
    /// Play a motion capture by root motion, from --start, until it ends.
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["hold", "roam"])]
    pub clip: Option<PathBuf>,
    /// Hold keys for a while; repeat it for a sequence. w s a d move, r sprints, g grabs, j jumps or leaps, x jumps
    /// away from the wall, c lets go or climbs down, k crouches or dives, and - is no key.
    #[arg(long, value_name = "SECONDS:KEYS", allow_hyphen_values = true, conflicts_with = "roam")]
    pub hold: Vec<Hold>,
    /// Go there from --start with no keys, by a planned route. With none it says so, and fails.
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point, conflicts_with_all = ["hold", "roam", "clip"])]
    pub goto: Option<Vec3>,
    /// Let a bot play, from this seed.
    #[arg(long, value_name = "SEED", allow_negative_numbers = true)]
    pub roam: Option<u64>,
    /// How long the bot plays [default: 60].
    #[arg(long, value_name = "N", requires = "roam", conflicts_with = "hold", allow_negative_numbers = true, value_parser = duration)]
    pub seconds: Option<f64>,
}

impl Options {
    pub fn heading(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw.to_radians()) * Vec3::NEG_Z
    }

    /// A bad flag is one line, without clap's usage text.
    pub fn from_arguments() -> Result<Self, Failure> {
        Self::try_parse().map_err(|error| {
            if !error.use_stderr() {
                error.exit();
            }
            let text = error.to_string();
            let first_paragraph: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
            first_paragraph.join(" ").trim_start_matches("error: ").into()
        })
    }
}

fn number(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or(format!("expected a number from {least} to {most}"))
}

/// Below 4 Hz a frame is longer than the library simulates.
fn rate(text: &str) -> Result<f32, String> {
    number(text, 4.0, 10_000.0).map(|hz| hz as f32)
}

fn angle(text: &str) -> Result<f32, String> {
    number(text, -3600.0, 3600.0).map(|degrees| degrees as f32)
}

fn duration(text: &str) -> Result<f64, String> {
    number(text, 0.01, 1e7)
}

fn point(text: &str) -> Result<Vec3, String> {
    match text.split(',').map(|part| number(part, -1e6, 1e6)).collect::<Result<Vec<f64>, String>>()?[..] {
        [x, y, z] => Ok(Vec3::new(x as f32, y as f32, z as f32)),
        _ => Err("expected three numbers, such as 1,0,-2.5".into()),
    }
}
