//! Holding a planted foot still.

use super::stage::Stage;
use crate::smoothing::Spring;
use glam::Vec3;

/// What is added to the animation to hold a foot still. On release, springs or steering take over at its speed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lock {
    /// Level.
    pub shift: Spring<Vec3>,
    /// About the up axis.
    pub twist: Spring<f32>,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Phase {
    #[default]
    Free,
    /// With the shift that it was set down with.
    Held(Vec3),
    /// Pulled too far while still planted, and on its way back.
    Broken,
}

impl Lock {
    pub fn is_held(&self) -> bool {
        matches!(self.phase, Phase::Held(_))
    }

    pub fn release(&mut self) {
        self.phase = Phase::Free;
    }

    pub(super) fn ease_to(&mut self, home: Vec3, stage: &Stage) {
        self.shift.step(home, stage.config.release_half_life, stage.dt);
        self.untwist(stage);
    }

    pub(super) fn untwist(&mut self, stage: &Stage) {
        let config = stage.config;
        self.twist.step(0.0, config.release_half_life, stage.dt);
        self.twist.value = if self.twist.value.abs() < 1e-6 {
            0.0
        } else {
            self.twist.value.clamp(-config.lock_twist, config.lock_twist)
        };
    }
}
