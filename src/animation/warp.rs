//! Rate, stride and direction warping: a clip that goes one way at one speed, made to go as the body does.

use super::bone::Bone;
use super::pose::BodyPose;
use crate::math::smoothing::{Spring, ease};
use crate::math::{degrees, exp2, inverse_lerp_clamped, signed_angle, sqrt};
use glam::{Quat, Vec3};

/// Stride goes as speed to this power, by Alexander's law, and cadence makes up the rest.
const STRIDE_EXPONENT: f32 = 0.6;
/// The longest that a stride is stretched. Longer does the splits.
const LONGEST_STRIDE: f32 = 1.3;
/// The least and greatest ratio of the body's speed to the clip's, as powers of two.
const RATIOS: [f32; 2] = [-2.0, 1.3];
/// Speeds well under this, in leg lengths a second, are standing, and have no ratio or direction.
const STANDING: f32 = 0.35;
/// The furthest that the travel is turned. Past a right angle is only hysteresis, against a clip that goes backward.
pub(crate) const MAX_ANGLE: f32 = degrees(105.0);
/// The share of that turn that the pelvis and the feet make. The rest is a sidestep, and the spine turns back.
const PELVIS_SHARE: f32 = 0.7;
/// How far from the hip a foot lands, in leg lengths. The hips sink so that a longer stride still reaches the ground.
const LANDING_REACH: f32 = 0.35;
/// A shorter stride sinks less in proportion, down to this depth. Anything lower is a crouch.
const DEEPEST_BOUNCE: f32 = 0.3;
/// The half-lives of the ratio and of the angle, in seconds. Any lag in the first is a foot that pulls on its lock.
const RATIO_HALF_LIFE: f32 = 0.03;
const ANGLE_HALF_LIFE: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Warp {
    /// The base-2 logarithm of the body's speed over the clip's.
    ratio: Spring<f32>,
    /// From the clip's travel to the body's, to the right.
    angle: Spring<f32>,
}

impl Warp {
    /// Settled, for these velocities.
    pub fn between(clip: Vec3, body: Vec3) -> Self {
        let mut warp = Self::default();
        warp.follow_within(clip, body, [0.0; 2], 0.0);
        warp
    }

    pub fn follow(&mut self, clip: Vec3, body: Vec3, dt: f32) {
        self.follow_within(clip, body, [RATIO_HALF_LIFE, ANGLE_HALF_LIFE], dt);
    }

    fn follow_within(&mut self, clip: Vec3, body: Vec3, half_lives: [f32; 2], dt: f32) {
        let [clip_square, body_square] = [clip, body].map(|velocity| velocity.length_squared() + STANDING * STANDING);
        let ratio = 0.5 * libm::log2f(body_square / clip_square);
        self.ratio.step(ratio.clamp(RATIOS[0], RATIOS[1]), half_lives[0], dt);

        let angle = signed_angle(clip, body, Vec3::Y);
        let moving = ease(inverse_lerp_clamped(0.0, 2.0 * STANDING, clip.length().min(body.length())));
        // Toward straight behind there is no telling which way to turn, so it fades out.
        let trusted = inverse_lerp_clamped(core::f32::consts::PI, MAX_ANGLE, angle.abs());
        self.angle.step(angle.clamp(-MAX_ANGLE, MAX_ANGLE) * moving * trusted, half_lives[1], dt);
    }

    /// As it was `ago` seconds ago.
    pub fn earlier(&self, ago: f32) -> Self {
        let back = |spring: Spring<f32>| Spring { value: spring.value - spring.velocity * ago, ..spring };
        Self { ratio: back(self.ratio), angle: back(self.angle) }
    }

    fn speed_ratio(&self) -> f32 {
        self.ratio.value.clamp(RATIOS[0], RATIOS[1])
    }

    pub fn angle(&self) -> f32 {
        self.angle.value
    }

    pub fn stride(&self) -> f32 {
        exp2(STRIDE_EXPONENT * self.speed_ratio()).min(LONGEST_STRIDE)
    }

    pub fn rate(&self) -> f32 {
        exp2(self.speed_ratio()) / self.stride()
    }

    /// `travel` is the clip's own velocity.
    pub fn ankle(&self, ankle: Vec3, travel: Vec3) -> Vec3 {
        let (stride, along) = (self.stride(), travel / sqrt(travel.length_squared() + STANDING * STANDING));
        let scaled = ankle + along * (ankle.dot(along) * (stride - 1.0));
        // A short step is a low one too.
        Quat::from_rotation_y(self.angle.value) * scaled.with_y(ankle.y * sqrt(stride.min(1.0)))
    }

    pub fn apply(&self, mut pose: BodyPose, travel: Vec3) -> BodyPose {
        let (ankles, stride) = (pose.ankles.map(|ankle| self.ankle(ankle, travel)), self.stride());
        pose.turn(PELVIS_SHARE * self.angle.value);
        let back = Quat::from_rotation_y(-PELVIS_SHARE * self.angle.value / Bone::SPINE.len() as f32);
        Bone::SPINE.into_iter().for_each(|bone| pose.rotations[bone] = back * pose.rotations[bone]);
        pose.ankles = ankles;
        pose.hips.y += (1.0 - stride).max(0.0) * (-pose.hips.y).min(DEEPEST_BOUNCE);
        pose.hips.y -= 0.5 * LANDING_REACH * LANDING_REACH * (stride * stride - 1.0).max(0.0);
        pose
    }
}
