//! Scenarios and measurements that clamber's tests and benchmarks share, on top of the sandbox's levels and bot.

pub mod acrobat;
pub mod configs;
pub mod crowd;
pub mod footing;
pub mod gait;
pub mod harbour;
pub mod hazards;
pub mod imperfect;
pub mod mob;
pub mod posing;
pub mod samples;
pub mod scenarios;
pub mod throng;
pub mod walker;
pub mod yard;

pub use clamber_sandbox::*;

use std::path::PathBuf;

/// A file in the folder that `CLAMBER_DATA` names.
pub fn data_path(relative: &str) -> Option<PathBuf> {
    std::env::var_os("CLAMBER_DATA").map(|folder| PathBuf::from(folder).join(relative))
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
