//! Limits that the trackers share. A jolt is the change of a velocity in one [`SAMPLE`]: an acceleration × 1/60 s.

use crate::figure::limb::MAX_BEND;
use core::f32::consts::PI;

/// The interval over which a jolt is measured, in seconds.
const SAMPLE: f32 = 1.0 / 60.0;
/// An offset that is too small to see, in radians or leg lengths.
pub(super) const NEGLIGIBLE: f32 = 2e-4;

/// Scales a jolt limit to a frame of `dt`: linearly up to one sample, constant up to two, and quadratically after.
/// Below 30 frames a second, plain walking would exceed a constant limit.
pub(super) fn jolt_per_frame(jolt: f32, dt: f32) -> f32 {
    let samples = dt / SAMPLE;
    jolt * samples.min(1.0).max(0.25 * samples * samples)
}

/// Multipliers for the speed and jolt limits, and the greatest bend of a knee or elbow, in radians.
#[derive(Clone, Copy)]
pub(in crate::figure) struct LimitScale {
    pub speed: f32,
    pub jolt: f32,
    pub max_bend: f32,
}

impl LimitScale {
    pub const USUAL: Self = Self { speed: 1.0, jolt: 1.0, max_bend: MAX_BEND };
    /// A one-shot may be a sword's swing, or a kneel.
    pub const ONE_SHOT: Self = Self { speed: 3.0, jolt: 3.0, max_bend: PI };
    /// Speed and jolt on stairs, walking and running. People keep their knees within 750 and 1,100 degrees a second,
    /// and their jolts within 3 and 4 m/s.
    const ON_STAIRS: [[f32; 2]; 2] = [[0.69, 0.55], [1.0, 0.73]];

    /// For a game's clip on a slope or stairs. Its own heel strikes are sharp, so a short frame is allowed a whole
    /// sample's jolt.
    pub fn on_a_grade(is_running: bool, dt: f32) -> Self {
        let [speed, jolt] = Self::ON_STAIRS[usize::from(is_running)];
        Self { speed, jolt: jolt * (SAMPLE / dt).clamp(1.0, 4.0), max_bend: PI }
    }
}
