//! How far a hip can be from its ankle.

use super::{FootIkConfig, LegPose, LegRig};
use crate::math::{flatten, sqrt};
use glam::Vec3;

/// The limits of a leg. Spans run from the ankle to the hip. The animation's own is never too long or too short.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    animated: Vec3,
    stretched: f32,
    folded: f32,
    length: f32,
    up: Vec3,
}

impl Reach {
    pub fn of(rig: &LegRig, pose: &LegPose, up: Vec3, config: &FootIkConfig) -> Self {
        let bones = pose.hip.distance(pose.knee) + pose.knee.distance(pose.ankle);
        let (stretched, folded) = (bones * (1.0 - config.softness), config.min_extension * rig.length);
        Self { animated: pose.hip - pose.ankle, stretched, folded, length: rig.length, up }
    }

    /// The same leg, animated to another span.
    pub fn posed(self, animated: Vec3) -> Self {
        Self { animated, ..self }
    }

    pub fn longest(&self) -> f32 {
        self.animated.length().max(self.stretched)
    }

    /// How far the hip could rise, once `change` is added to the span, before the leg is at full stretch.
    pub fn room_up(&self, change: Vec3) -> f32 {
        let span = self.animated + change;
        let longest = self.animated.length_squared().max(self.stretched * self.stretched);
        let highest = sqrt(longest - flatten(span, self.up).length_squared());
        highest.max(self.animated.dot(self.up).min(0.3 * self.length)) - span.dot(self.up)
    }

    /// How far it could sink before the leg is so folded that the knee whips round.
    pub fn room_down(&self, change: Vec3) -> f32 {
        let span = self.animated + change;
        let across = (flatten(span, self.up).length() - 0.08 * self.length).max(0.0);
        span.dot(self.up) - self.folded.min(self.animated.dot(self.up)) + 1.5 * across
    }
}
