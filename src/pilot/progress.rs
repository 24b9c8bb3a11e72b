//! Stall detection.

/// Seconds without progress that count as a stall. Longer than a jump's hang time, the pause before a reach, and the
/// recovery from an overshoot.
pub(super) const STALL_TIME: f32 = 0.6;

/// The best value of something so far, and how long ago that last improved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Progress {
    pub best: Option<f32>,
    pub stalled_for: f32,
}

impl Progress {
    /// Records `value`, and returns whether it beats the best by `margin`. The margin keeps jitter from counting as
    /// progress.
    pub fn improves(&mut self, value: f32, margin: f32, dt: f32) -> bool {
        let improves = self.best.is_none_or(|best| value > best + margin);
        if improves {
            *self = Self { best: Some(value), stalled_for: 0.0 };
        } else {
            self.stalled_for += dt;
        }
        improves
    }
}
