//! Stance: locking a planted foot to its surface, and stepping when the lock can't hold.

use super::frame::{FootFrame, LastFrame, Leg};
use super::placement::FootPlacement;
use crate::math::{power, signed_angle, sin};
use core::f32::consts::PI;
use glam::Vec3;

/// How long a step back to the animation lasts, in the config's release half-lives: nine tenths of the way is gone.
const STEP_TIME: f32 = 2.5;
/// The share of a lock's limits at which a foot of a standing body steps, so that the other still has some to give.
const UNEASY: f32 = 0.35;
/// Slower than this many leg lengths a second, a body is standing.
const STANDING: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Lock {
    #[default]
    Free,
    /// With the shift from its natural place that it was set down with.
    Held(Vec3),
    /// Pulled too far while still planted, and this far through its step back.
    Stepping(f32),
}

impl Lock {
    pub fn is_held(&self) -> bool {
        matches!(self, Self::Held(_))
    }

    /// Holds a planted foot where it was. `may_step` is whether every other foot is held. Gives how high a step has it.
    pub(super) fn hold(
        &mut self,
        stage: &FootFrame,
        leg: &Leg,
        placement: &mut FootPlacement,
        last: &LastFrame,
        may_step: bool,
    ) -> f32 {
        let (config, length, before) = (stage.config, leg.rig.length, *placement);
        let is_standing = leg.travel.velocity.length() < STANDING * length;
        if !matches!(*self, Self::Stepping(progress) if progress < 1.0) {
            // The foot rolls about whichever end the clip has lower, so that end is the one to pin.
            placement.twist.value -= signed_angle(last.forward, leg.forward, stage.up);
            placement.shift.value += stage.level(last.solved[leg.pivot()] - placement.points(stage, leg)[leg.pivot()]);
            placement.shift.velocity = leg.velocity(stage, placement.shift.value - before.shift.value);
            placement.twist.velocity = (placement.twist.value - before.twist.value) / stage.dt;
            let set_down = if let Self::Held(shift) = *self { shift } else { before.shift.value - leg.home };
            *self = Self::Held(set_down);

            let (pulled, twisted) = (placement.shift.value - leg.home - set_down, placement.twist.value.abs());
            let is_within = |share: f32| {
                pulled.length() <= share * config.lock_distance * length && twisted <= share * config.lock_twist
            };
            if is_within(if is_standing && may_step { UNEASY } else { 1.0 }) {
                return 0.0;
            }
            (*self, *placement) = (Self::Stepping(0.0), before);
        }
        let Self::Stepping(progress) = self else { return 0.0 };
        *progress = (*progress + stage.dt / (STEP_TIME * config.release_half_life).max(stage.dt)).min(1.0);
        release(stage, leg.home, placement);
        config.contact_height * length * power(sin(PI * *progress), 2)
    }
}

/// Eases a foot back to `home`, from the speed that it had.
pub(super) fn release(stage: &FootFrame, home: Vec3, placement: &mut FootPlacement) {
    placement.shift.step(home, stage.config.release_half_life, stage.dt);
    placement.untwist(stage);
}
