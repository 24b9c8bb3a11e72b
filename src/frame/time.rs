//! How a frame's `dt` is checked, capped and divided.

use crate::error::{Error, in_range};

/// The longest time that one call simulates, in seconds. The rest of a longer `dt` is dropped, and the output says so.
pub const MAX_DT: f32 = 0.25;

/// The longest sub-step, in seconds: a little over a frame at 30 Hz. A longer `dt` is divided evenly.
pub const MAX_STEP: f32 = 0.034;

/// A shorter `dt` counts as zero, so that dividing by `dt` stays finite.
const MIN_DT: f32 = 1e-6;

/// A validated and capped `dt`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub dt: f32,
    pub capped: bool,
}

impl Frame {
    pub const PAUSED: Self = Self { dt: 0.0, capped: false };

    pub fn new(dt: f32) -> Result<Self, Error> {
        in_range("dt", dt, 0.0, f32::MAX)?;
        Ok(if dt < MIN_DT { Self::PAUSED } else { Self { dt: dt.min(MAX_DT), capped: dt > MAX_DT } })
    }

    pub fn is_paused(&self) -> bool {
        self.dt == 0.0
    }

    /// The length of each sub-step.
    pub fn steps(&self) -> impl Iterator<Item = f32> + use<> {
        let count = (self.dt / MAX_STEP) as usize + 1;
        core::iter::repeat_n(self.dt / count as f32, count)
    }
}

pub(crate) fn count_down(timer: &mut f32, dt: f32) {
    *timer = (*timer - dt).max(0.0);
}
