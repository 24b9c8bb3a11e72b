//! The offsets that IK adds to an animated foot.

use super::frame::{FootFrame, Leg};
use crate::math::smoothing::Spring;
use crate::math::{asin, tilt_rotation};
use core::f32::consts::PI;
use glam::{Quat, Vec3};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct FootPlacement {
    /// The ankle's horizontal offset: stride warping, the shift to a foothold, and foot locking.
    pub shift: Spring<Vec3>,
    /// The ankle's offset for the ground's height.
    pub lift: Vec3,
    /// The yaw that keeps a locked foot from turning.
    pub twist: Spring<f32>,
    /// The sole's normal minus up.
    pub tilt: Vec3,
    /// The fraction of the clip's heel roll and toe roll that is removed, where that end overhangs an edge.
    pub flatness: [f32; 2],
}

impl FootPlacement {
    pub fn offset(&self) -> Vec3 {
        self.lift + self.shift.value
    }

    pub(super) fn rotation(&self, up: Vec3, sole: [Vec3; 2]) -> Quat {
        let mut rotation = tilt_rotation(up, self.tilt);
        if self.twist.value != 0.0 {
            rotation *= Quat::from_axis_angle(up, self.twist.value);
        }
        let along = (sole[1] - sole[0]).normalize_or_zero();
        let flatness = self.flatness[usize::from(along.dot(up) < 0.0)];
        let Some(axis) = along.cross(up).try_normalize().filter(|_| flatness > 0.0) else { return rotation };
        // A runner's trailing foot points straight down, where the direction to flat flips. Fade the correction out
        // there.
        let pitch = asin(along.dot(up).clamp(-1.0, 1.0));
        let most = PI - 2.0 * pitch.abs();
        rotation * Quat::from_axis_angle(axis, -flatness * pitch.min(most).max(-most))
    }

    /// Heel and toe with everything but the lift applied.
    pub(super) fn points(&self, frame: &FootFrame, leg: &Leg) -> [Vec3; 2] {
        let rotation = self.rotation(frame.up, leg.sole);
        leg.sole.map(|point| leg.input.pose.ankle + self.shift.value + rotation * point)
    }

    /// Springs the yaw back to zero, keeping its velocity.
    pub(super) fn untwist(&mut self, frame: &FootFrame) {
        let config = frame.config;
        self.twist.step(0.0, config.release_half_life, frame.dt);
        let twist = self.twist.value.clamp(-config.lock_twist, config.lock_twist);
        self.twist.value = if twist.abs() < f32::EPSILON { 0.0 } else { twist };
    }
}
