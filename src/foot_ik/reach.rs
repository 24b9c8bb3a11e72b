//! Reach limits: how far the hip may be from the ankle.

use super::config::FootIkConfig;
use super::rig::{LegPose, LegRig};
use crate::math::{flatten, lerp, sqrt};
use glam::Vec3;

/// The span of a leg whose knee is bent by 100 degrees, in its lengths: cos(100° / 2).
const SWINGING_SPAN: f32 = 0.643;

/// The same for 40 degrees, and the most that a leg is stretched past its animation toward that.
const UPRIGHT_SPAN: f32 = 0.94;
const EASED: f32 = 0.2;

/// A far foot never pulls its hip lower than this over the ankle, in leg lengths.
const LUNGE: f32 = 0.3;
/// The longest that a leg is with its foot over its hip, in its lengths.
const REACHES_UP: f32 = 0.85;

/// The limits of a leg. A span is the vector from ankle to hip. The animated span is always within the limits.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    animated: Vec3,
    bones: f32,
    softness: f32,
    /// From 0 to 1: how far the knee is kept off straight, where it moves fastest.
    flex: f32,
    folded: f32,
    up: Vec3,
}

impl Reach {
    pub fn of(rig: &LegRig, pose: &LegPose, up: Vec3, config: &FootIkConfig, flex: f32) -> Self {
        let bones = pose.hip.distance(pose.knee) + pose.knee.distance(pose.ankle);
        let (softness, folded) = (config.softness, config.min_extension * rig.length);
        Self { animated: pose.hip - pose.ankle, bones, softness, flex, folded, up }
    }

    /// The same leg, animated to another span.
    pub fn posed(self, animated: Vec3) -> Self {
        Self { animated: animated.clamp_length_max(self.bones), ..self }
    }

    /// The longest span that is comfortable on the flat.
    pub fn longest(&self) -> f32 {
        self.animated.length().max(self.bones * (1.0 - self.softness))
    }

    /// How far the hip could rise, once `change` is added to the span, before the span is `longest`.
    fn room_to(&self, change: Vec3, longest: f32) -> f32 {
        let span = self.animated + change;
        let highest = sqrt(longest * longest - flatten(span, self.up).length_squared());
        highest.max(self.animated.dot(self.up).min(LUNGE * self.bones)) - span.dot(self.up)
    }

    /// The part of the level span that is out of reach, even in a lunge.
    pub fn beyond(&self, change: Vec3) -> Vec3 {
        let span = self.animated + change;
        let (level, height) = (flatten(span, self.up), span.dot(self.up).min(LUNGE * self.bones));
        level - level.clamp_length_max(sqrt(self.longest() * self.longest() - height * height))
    }

    /// How far the hip could rise before the knee is straighter than the animation has it.
    pub fn slack(&self, change: Vec3) -> f32 {
        if change == Vec3::ZERO { 0.0 } else { self.room_to(change, self.animated.length()) }
    }

    /// How far the hip should rise for the knee to be out of a squat. A clip that squats is only eased toward that.
    pub fn room_to_stand(&self, change: Vec3) -> f32 {
        self.room_to(change, (UPRIGHT_SPAN * self.bones).min(self.animated.length() + EASED * self.bones))
    }

    /// How far the hip could rise before the soft limit.
    pub fn room_up(&self, change: Vec3) -> f32 {
        self.room_to(change, lerp(self.longest(), self.bones * (1.0 - 1.5 * self.softness), self.flex))
    }

    /// How far the hip could rise before the hard limit, just short of a straight knee.
    pub fn room_when_taut(&self, change: Vec3) -> f32 {
        self.room_to(change, self.animated.length().max(self.bones * (1.0 - 0.5 * self.softness)))
    }

    /// How far a swinging foot should drop, so that its knee bends no more than it does on stairs, or than the clip has it.
    pub fn overfolded(&self, change: Vec3) -> f32 {
        let (span, shortest) = (self.animated + change, self.animated.length().min(SWINGING_SPAN * self.bones));
        shortest - span.length()
    }

    /// How far the hip could sink before the leg is so folded that the knee flips.
    pub fn room_down(&self, change: Vec3) -> f32 {
        let span = self.animated + change;
        let across = (flatten(span, self.up).length() - 0.08 * self.bones).max(0.0);
        let folded = span.dot(self.up) - self.folded.min(self.animated.dot(self.up)) + 1.5 * across;
        folded.min(self.room_under_foot(change))
    }

    /// How far it could sink under its foot, before the leg no longer reaches up to that.
    fn room_under_foot(&self, change: Vec3) -> f32 {
        let (span, longest) = (self.animated + change, self.animated.length().max(REACHES_UP * self.bones));
        span.dot(self.up) + sqrt(longest * longest - flatten(span, self.up).length_squared())
    }
}
