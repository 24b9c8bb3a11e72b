//! What the trackers' limits share.

use crate::figure::limb::MAX_BEND;
use core::f32::consts::PI;

/// The time over which a jolt is seen, in seconds.
const SAMPLE: f32 = 1.0 / 60.0;
/// An offset that is too small to see, in radians or leg lengths.
pub(super) const UNSEEN: f32 = 2e-4;

/// A limit on the jolt in a sample, for a frame of `dt`. Below 30 frames a second plain walking would pass a fixed one.
pub(super) fn per_frame(jolt: f32, dt: f32) -> f32 {
    let samples = dt / SAMPLE;
    jolt * samples.min(1.0).max(0.25 * samples * samples)
}

/// What the limits on speed and jolt are multiplied by, and the most that a knee or an elbow bends.
#[derive(Clone, Copy)]
pub(in crate::figure) struct Effort {
    pub speed: f32,
    pub jolt: f32,
    pub fold: f32,
}

impl Effort {
    pub const USUAL: Self = Self { speed: 1.0, jolt: 1.0, fold: MAX_BEND };
    /// A one-shot may be a sword's swing, or a kneel.
    pub const ONE_SHOT: Self = Self { speed: 3.0, jolt: 3.0, fold: PI };
    /// What people keep within on stairs, walking and running: knees at 750 and 1,100 degrees a second, and jolts of 3 and 4 m/s.
    const ON_STAIRS: [[f32; 2]; 2] = [[0.69, 0.55], [1.0, 0.73]];

    /// For a game's clip on a grade. Its heel strikes are sharp and its own, so a short frame may have a whole sample's jolt.
    pub fn on_a_grade(is_running: bool, dt: f32) -> Self {
        let [speed, jolt] = Self::ON_STAIRS[usize::from(is_running)];
        Self { speed, jolt: jolt * (SAMPLE / dt).clamp(1.0, 4.0), fold: PI }
    }
}
