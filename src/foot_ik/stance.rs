//! Foot locking: pinning a planted foot to its surface, and a corrective step when it is pulled too far.

use super::frame::{FootFrame, LastFrame, Leg};
use super::placement::FootPlacement;
use crate::math::{power, signed_angle, sin};
use core::f32::consts::PI;
use glam::Vec3;

/// The duration of a corrective step, in release half-lives. By then nine tenths of the offset is gone.
const STEP_TIME: f32 = 2.5;
/// A standing body steps at this fraction of the lock's limits, so that the other foot can stay locked meanwhile.
const STANDING_LIMIT: f32 = 0.35;
/// Slower than this many leg lengths a second, a body is standing.
const STANDING_SPEED: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Lock {
    #[default]
    Free,
    /// Locked. It holds the foot's offset from the stride-warped clip at the moment of landing.
    Held(Vec3),
    /// In a corrective step back to the animation, with its progress from 0 to 1.
    Stepping(f32),
}

impl Lock {
    pub fn is_held(&self) -> bool {
        matches!(self, Self::Held(_))
    }

    /// The horizontal offset that the lock has added since the foot landed.
    pub(super) fn pull(&self, leg: &Leg, placement: &FootPlacement) -> Vec3 {
        if let Self::Held(landing_offset) = *self {
            placement.shift.value - leg.warp - landing_offset
        } else {
            Vec3::ZERO
        }
    }

    /// Pins a planted foot. `may_step` is whether every other foot is locked. Returns the lift of a corrective step.
    pub(super) fn hold(
        &mut self,
        frame: &FootFrame,
        leg: &Leg,
        placement: &mut FootPlacement,
        last: &LastFrame,
        may_step: bool,
    ) -> f32 {
        let (config, length, before) = (frame.config, leg.rig.length, *placement);
        let is_standing = leg.travel.velocity.length() < STANDING_SPEED * length;
        // With a contact curve the host says when the foot steps, so the lock holds to its limits.
        let has_contact_curve = leg.input.contact.is_some();
        if !matches!(*self, Self::Stepping(progress) if progress < 1.0) {
            // The foot rolls about whichever end the clip has lower, so that end is the one to pin.
            placement.twist.value -= signed_angle(last.forward, leg.forward, frame.up);
            if has_contact_curve && !is_standing {
                // A runner who turns spins on the ball of the foot.
                placement.twist.value = placement.twist.value.clamp(-config.lock_twist, config.lock_twist);
            }
            placement.shift.value +=
                frame.horizontal(last.solved[leg.lower_end()] - placement.points(frame, leg)[leg.lower_end()]);
            placement.shift.velocity = leg.velocity(frame, placement.shift.value - before.shift.value);
            placement.twist.velocity = (placement.twist.value - before.twist.value) / frame.dt;
            let landing_offset = if let Self::Held(shift) = *self { shift } else { before.shift.value - leg.warp };
            *self = Self::Held(landing_offset);

            let (pulled, twisted) = (self.pull(leg, placement), placement.twist.value.abs());
            let is_within = |fraction: f32| {
                pulled.length() <= fraction * config.lock_distance * length && twisted <= fraction * config.lock_twist
            };
            if is_within(if is_standing && may_step && !has_contact_curve { STANDING_LIMIT } else { 1.0 }) {
                return 0.0;
            }
            (*self, *placement) = (Self::Stepping(0.0), before);
        }
        let Self::Stepping(progress) = self else { return 0.0 };
        *progress = (*progress + frame.dt / (STEP_TIME * config.release_half_life).max(frame.dt)).min(1.0);
        release(frame, leg.warp, placement);
        config.contact_height * length * power(sin(PI * *progress), 2)
    }
}

/// Springs a foot's offset back to `warp`, keeping its velocity.
pub(super) fn release(frame: &FootFrame, warp: Vec3, placement: &mut FootPlacement) {
    placement.shift.step(warp, frame.config.release_half_life, frame.dt);
    placement.untwist(frame);
}
