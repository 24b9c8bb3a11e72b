//! The command line.

use bevy::prelude::*;
use bevy_clamber::{Detail, FootIkConfig};
use clap::{Parser, ValueEnum};
use std::path::PathBuf;
use testbed::keys::Hold;

/// A town to play in. The keys are on the screen.
#[derive(Clone, Debug, Parser, Resource)]
#[command(name = "playground")]
pub struct Options {
    /// Your own level: OBJ or glTF, in metres with +Y up.
    #[arg(long, value_name = "FILE", value_parser = file)]
    pub level: Option<PathBuf>,
    /// Your own character: a skinned glTF humanoid with idle, walk, run and jump clips.
    #[arg(long, value_name = "FILE", value_parser = file)]
    pub model: Option<PathBuf>,
    /// The point under the feet. The character faces -Z.
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = three_numbers)]
    pub start: Option<Vec3>,
    /// Play the test course in place of the town, from the first station whose name has this in it, such as "stairs" or "ledge".
    #[arg(long, value_name = "NAME", conflicts_with_all = ["level", "start"], value_parser = station)]
    pub station: Option<usize>,
    /// Hold keys for a while; repeat it for a sequence. w s a d move, r sprints, g grabs, j jumps or leaps, x jumps
    /// away from the wall, c lets go or climbs down, and - is no key.
    #[arg(long, value_name = "SECONDS:KEYS", allow_hyphen_values = true)]
    pub hold: Vec<Hold>,
    /// Play the holds with no window, save a picture and exit.
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Take the picture at each of these times, and join them into a strip.
    #[arg(long, value_name = "SECONDS,...", value_delimiter = ',', requires = "screenshot", value_parser = seconds)]
    pub at: Vec<f32>,
    /// The size of the window, or of each picture.
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    pub size: UVec2,
    /// Hold the camera here while the holds play: degrees round to the right of behind, degrees above, and metres away.
    #[arg(long, value_name = "YAW,PITCH,DISTANCE", allow_hyphen_values = true, value_parser = three_numbers)]
    pub view: Option<Vec3>,
    /// Which foot IK to start with.
    #[arg(long, value_enum, default_value_t = Feet::Default)]
    pub feet: Feet,
    /// Start with probes and targets drawn.
    #[arg(long)]
    pub gizmos: bool,
    /// Start with followers, as the town does.
    #[arg(long)]
    pub followers: bool,
    /// Start with the followers' links drawn.
    #[arg(long)]
    pub links: bool,
    /// Start with climbing that tires.
    #[arg(long)]
    pub stamina: bool,
}

impl Options {
    pub fn is_in_town(&self) -> bool {
        self.level.is_none() && self.station.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Feet {
    Off,
    Als,
    Default,
}

impl Feet {
    pub fn config(self) -> FootIkConfig {
        if self == Self::Als { FootIkConfig::als() } else { FootIkConfig::default() }
    }

    pub fn detail(self) -> Detail {
        if self == Self::Off { Detail::Off } else { Detail::Full }
    }

    pub fn next(self) -> Self {
        match self {
            Self::Off => Self::Als,
            Self::Als => Self::Default,
            Self::Default => Self::Off,
        }
    }
}

fn file(text: &str) -> Result<PathBuf, String> {
    let path = std::fs::canonicalize(text).map_err(|error| error.to_string())?;
    if path.is_file() { Ok(path) } else { Err("that is not a file".into()) }
}

fn seconds(text: &str) -> Result<f32, String> {
    text.trim().parse().ok().filter(|time| (0.0..=1e4).contains(time)).ok_or("expected a number from 0 to 10000".into())
}

fn three_numbers(text: &str) -> Result<Vec3, String> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f32| number.abs() <= 1e6);
    let numbers = text.split(',').map(number).collect::<Option<Vec<f32>>>().filter(|numbers| numbers.len() == 3);
    numbers
        .map(|numbers| Vec3::from_slice(&numbers))
        .ok_or("expected three numbers within a million, such as 1,0,-2.5".into())
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |part: &str| part.parse().ok().filter(|pixels| (64..=4096).contains(pixels));
    let sides = text.split_once('x').and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(UVec2::from).ok_or("expected two numbers from 64 to 4096, such as 1280x720".into())
}

fn station(text: &str) -> Result<usize, String> {
    let names: Vec<&str> = testbed::course::stations().iter().map(|station| station.name).collect();
    names.iter().position(|name| name.contains(text)).ok_or(format!("the stations are {names:?}"))
}
