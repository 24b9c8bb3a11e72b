//! Holding a planted foot still.

use super::foot::Foot;
use super::stage::{Leg, Stage};
use crate::math::signed_angle;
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

impl Foot {
    pub(super) fn hold_or_release(&mut self, stage: &Stage, leg: &Leg) {
        let (config, before) = (stage.config, self.lock);
        let max_shift = config.lock_distance * leg.rig.length;
        let Some(last) = self.last.filter(|_| self.contact.planted && config.locking) else {
            self.lock.release();
            return self.lock.ease_to(leg.carriage.home, stage);
        };
        let is_back = before.shift.value.distance(leg.carriage.home) <= 0.2 * max_shift
            && before.twist.value.abs() <= 0.2 * config.lock_twist;
        if before.phase != Phase::Broken || is_back {
            // The foot rolls about whichever end the clip has lower, so that end is the one to pin.
            self.lock.twist.value -= signed_angle(last.forward, leg.forward, stage.up);
            self.lock.shift.value += stage.level(last.solved[leg.pivot()] - self.points(stage, leg)[leg.pivot()]);
            self.lock.shift.velocity = leg.velocity(stage, self.lock.shift.value - before.shift.value);
            self.lock.twist.velocity = (self.lock.twist.value - before.twist.value) / stage.dt;
            let set_down = if let Phase::Held(shift) = before.phase { shift } else { before.shift.value };
            self.lock.phase = Phase::Held(set_down);

            let stride = |shift: Vec3| stage.level(leg.span() + leg.carriage.offset - shift).length();
            let is_in_reach =
                stride(self.lock.shift.value) <= (0.9 * leg.rig.length).max(stride(set_down) + 0.1 * leg.rig.length);
            if is_in_reach
                && self.lock.shift.value.distance(set_down) <= max_shift
                && self.lock.twist.value.abs() <= config.lock_twist
            {
                return;
            }
            self.lock = Lock { phase: Phase::Broken, ..before };
        }
        self.lock.ease_to(leg.carriage.home, stage);
    }
}
