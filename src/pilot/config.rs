//! A pilot's settings.

use crate::config::settings::{Any, Between, DURATION, ZERO_OR_MORE, record};
use crate::error::Error;

record! {
    /// How a [`Pilot`](super::Pilot) walks. A link is always taken at its own speed.
    pub struct PilotConfig in "pilot" checked by validate {
        /// Walking speed, as a fraction of full speed.
        pace: f32 = 1.0, with_pace(f32), Between(0.05, 1.0);
        /// Whether full speed is the sprint, rather than the run.
        sprint: bool = false, with_sprint(bool), Any;
        /// Seconds without progress before the path counts as [`Blocked`](super::PilotStatus::Blocked). Too few, and it
        /// gives up while a door opens. Too many, and it visibly pushes against a wall.
        patience: f32 = 1.0, with_patience(f32), DURATION;
        /// How far short of the path's end it stops, measured along the path. It still takes every link. Too little,
        /// and companions crowd their leader. Too much, and they hang back.
        stop_distance: f32 = 0.0, with_stop_distance(f32), ZERO_OR_MORE;
    }
}

impl PilotConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }
}
