//! Scenes, bots and oracles shared by clamber's tests, benchmarks and examples.
//!
//! Scenes are written in metres with +Y up. A [`Setup`] runs them on some host, in some other space, and a [`Rig`]
//! checks every frame against an oracle that shares no code with the library.

pub mod audit;
pub mod bot;
pub mod configs;
pub mod course;
pub mod crowd;
pub mod errand;
pub mod footing;
pub mod gait;
pub mod generated;
pub mod grapple;
pub mod harbour;
pub mod hazards;
pub mod host;
pub mod imperfect;
pub mod keys;
pub mod level;
mod mocap;
pub mod obj;
pub mod oracle;
pub mod posing;
pub mod rig;
pub mod samples;
pub mod scenarios;
pub mod space;
pub mod text;
pub mod town;
pub mod trace;

pub use host::{Host, ParryHost};
pub use keys::Keys;
pub use level::{Level, Piece};
pub use rig::{Rig, Sample, Setup};
pub use space::Space;

use clamber::Vec3;
use fastrand::Rng;
use std::path::PathBuf;

/// A file in the folder that `CLAMBER_DATA` names.
pub fn data_path(relative: &str) -> Option<PathBuf> {
    std::env::var_os("CLAMBER_DATA").map(|folder| PathBuf::from(folder).join(relative))
}

/// Random numbers in the shapes that scenes need.
pub trait Random {
    fn between(&mut self, low: f32, high: f32) -> f32;
    fn direction(&mut self) -> Vec3;
    fn rotation(&mut self) -> clamber::Quat {
        clamber::Quat::from_axis_angle(self.direction(), self.between(0.0, std::f32::consts::TAU))
    }
}

impl Random for Rng {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.f32()
    }

    fn direction(&mut self) -> Vec3 {
        let in_cube = std::iter::repeat_with(|| Vec3::from_array([(); 3].map(|()| self.between(-1.0, 1.0))));
        in_cube.filter(|point| (0.01..1.0).contains(&point.length_squared())).map(Vec3::normalize).next().unwrap()
    }
}

/// Asserts that two numbers are within a tolerance, and shows all three if not.
#[macro_export]
macro_rules! assert_near {
    ($actual:expr, $expected:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (actual, expected, tolerance): (f32, f32, f32) = ($actual, $expected, $tolerance);
        let context = String::new() $(+ &format!($($context)+))?;
        assert!((actual - expected).abs() <= tolerance, "{} is {actual}, not {expected} ± {tolerance} {context}", stringify!($actual));
    }};
}
