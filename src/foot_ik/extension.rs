//! Leg extension limits: how far the hip may be from the ankle.

use super::config::FootIkConfig;
use super::rig::{LegPose, LegRig};
use crate::math::{flatten, lerp, sqrt};
use glam::Vec3;

/// The span of a leg whose knee is bent by 100 degrees, in leg lengths: cos(100° / 2).
const MIN_SWING_SPAN: f32 = 0.643;
/// The same for 40 degrees, which is no longer a squat.
const UPRIGHT_SPAN: f32 = 0.94;
/// The most that a leg is extended past its animated span toward that, in leg lengths.
const MAX_STRAIGHTENING: f32 = 0.2;

/// A far foot never pulls its hip lower than this over the ankle, in leg lengths.
const MIN_LUNGE_HEIGHT: f32 = 0.3;
/// The longest span with the foot above the hip, in leg lengths.
const MAX_UPWARD_SPAN: f32 = 0.85;

/// The limits of a leg. A span is the vector from ankle to hip. The animated span is always within the limits.
#[derive(Clone, Copy)]
pub(super) struct ExtensionLimits {
    animated: Vec3,
    /// Thigh plus shin.
    leg_length: f32,
    softness: f32,
    /// From 0 to 1: how far the knee is kept off straight, where it moves fastest.
    flex: f32,
    /// The least height of the hip over the ankle.
    min_height: f32,
    up: Vec3,
}

impl ExtensionLimits {
    pub fn of(rig: &LegRig, pose: &LegPose, up: Vec3, config: &FootIkConfig, flex: f32) -> Self {
        let leg_length = pose.hip.distance(pose.knee) + pose.knee.distance(pose.ankle);
        let (softness, min_height) = (config.softness, config.min_extension * rig.length);
        Self { animated: pose.hip - pose.ankle, leg_length, softness, flex, min_height, up }
    }

    /// The same leg with another animated span.
    pub fn with_span(self, animated: Vec3) -> Self {
        Self { animated: animated.clamp_length_max(self.leg_length), ..self }
    }

    /// The longest span before the soft limit, on flat ground.
    pub fn longest(&self) -> f32 {
        self.animated.length().max(self.leg_length * (1.0 - self.softness))
    }

    /// How far the hip could rise, once `change` is added to the span, before the span is `longest`.
    fn room_to(&self, change: Vec3, longest: f32) -> f32 {
        let span = self.animated + change;
        let highest = sqrt(longest * longest - flatten(span, self.up).length_squared());
        highest.max(self.animated.dot(self.up).min(MIN_LUNGE_HEIGHT * self.leg_length)) - span.dot(self.up)
    }

    /// The part of the horizontal span that the leg can't cover, even in a lunge.
    pub fn horizontal_excess(&self, change: Vec3) -> Vec3 {
        let span = self.animated + change;
        let (level, height) = (flatten(span, self.up), span.dot(self.up).min(MIN_LUNGE_HEIGHT * self.leg_length));
        level - level.clamp_length_max(sqrt(self.longest() * self.longest() - height * height))
    }

    /// How far the hip could rise before the knee is straighter than the animation has it.
    pub fn room_to_animated(&self, change: Vec3) -> f32 {
        if change == Vec3::ZERO { 0.0 } else { self.room_to(change, self.animated.length()) }
    }

    /// How far the hip should rise for the knee to be out of a squat. A clip that squats is only eased toward that.
    pub fn room_to_stand(&self, change: Vec3) -> f32 {
        self.room_to(
            change,
            (UPRIGHT_SPAN * self.leg_length).min(self.animated.length() + MAX_STRAIGHTENING * self.leg_length),
        )
    }

    /// How far the hip could rise before the soft limit.
    pub fn room_to_soft_limit(&self, change: Vec3) -> f32 {
        self.room_to(change, lerp(self.longest(), self.leg_length * (1.0 - 1.5 * self.softness), self.flex))
    }

    /// How far the hip could rise before the hard limit, just short of a straight knee.
    pub fn room_to_hard_limit(&self, change: Vec3) -> f32 {
        self.room_to(change, self.animated.length().max(self.leg_length * (1.0 - 0.5 * self.softness)))
    }

    /// How far a swinging foot should drop, so that its knee bends no more than it does on stairs, or than the clip has
    /// it.
    pub fn overfolded(&self, change: Vec3) -> f32 {
        let (span, shortest) = (self.animated + change, self.animated.length().min(MIN_SWING_SPAN * self.leg_length));
        shortest - span.length()
    }

    /// How far the hip could sink before the leg is so folded that the knee flips.
    pub fn room_down(&self, change: Vec3) -> f32 {
        let span = self.animated + change;
        let across = (flatten(span, self.up).length() - 0.08 * self.leg_length).max(0.0);
        let room = span.dot(self.up) - self.min_height.min(self.animated.dot(self.up)) + 1.5 * across;
        room.min(self.room_under_foot(change))
    }

    /// How far the hip could sink under the foot, before the leg no longer reaches up to it.
    fn room_under_foot(&self, change: Vec3) -> f32 {
        let (span, longest) = (self.animated + change, self.animated.length().max(MAX_UPWARD_SPAN * self.leg_length));
        span.dot(self.up) + sqrt(longest * longest - flatten(span, self.up).length_squared())
    }
}
