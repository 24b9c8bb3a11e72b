//! Smooths a puppet's motion between packets.

use clamber::FigureInput;

/// The longest that a puppet lags behind its last packet, in seconds.
const MAX_DELAY: f32 = 0.25;
/// The fraction of an unfinished interpolation's time that carries over to the next. Some smooths out jitter, and 1
/// would let the delay grow.
const DELAY_CARRY_OVER: f32 = 0.5;

/// A puppet's interpolation from where it was drawn to its last packet. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Interpolation {
    from: FigureInput,
    duration: f32,
    left: f32,
}

impl Interpolation {
    pub fn new(from: FigureInput, duration: f32) -> Self {
        Self { from, duration, left: duration }
    }

    /// The duration for a packet that is `gap` seconds after the one before.
    pub fn duration_after(previous: Option<Self>, gap: f32) -> f32 {
        (gap + previous.map_or(0.0, |previous| DELAY_CARRY_OVER * previous.left)).min(MAX_DELAY)
    }

    /// The pose on the way to `target`, after `delta` more seconds.
    pub fn advance(&mut self, target: FigureInput, delta: f32) -> FigureInput {
        self.left = (self.left - delta.max(0.0)).max(0.0);
        if self.left > 0.0 { target.interpolated(&self.from, 1.0 - self.left / self.duration) } else { target }
    }
}
