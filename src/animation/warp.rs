//! Playback-rate, stride and orientation warping: fits a clip's speed and direction to the body's.

use super::bone::Bone;
use super::pose::BodyPose;
use crate::math::smoothing::{Spring, smoothstep};
use crate::math::{degrees, exp2, inverse_lerp_clamped, signed_angle, sqrt};
use glam::{Quat, Vec3};

/// Alexander's law: stride ∝ speed^this. Cadence makes up the rest.
const STRIDE_EXPONENT: f32 = 0.6;
/// The largest stride scale. More does the splits.
const MAX_STRIDE_SCALE: f32 = 1.3;
/// The range of log2(body speed / clip speed).
const LOG_RATIO_RANGE: [f32; 2] = [-2.0, 1.3];
/// Soft dead zone, in leg lengths a second. Speeds well under it have no meaningful ratio or direction.
const STANDING_SPEED: f32 = 0.35;
/// The largest orientation warp. The part past 90 degrees is hysteresis against switching to a backward clip.
pub(crate) const MAX_ANGLE: f32 = degrees(105.0);
/// The fraction of the warp angle that the pelvis and feet yaw by. The rest is a sidestep. The spine counter-rotates.
const PELVIS_YAW_FRACTION: f32 = 0.7;
/// Horizontal hip-to-foot distance at landing, in leg lengths. The hips sink so that a longer stride still reaches the
/// ground.
const LANDING_DISTANCE: f32 = 0.35;
/// A shorter stride scales down the hips' dip, but only this much of it, in leg lengths. Anything lower is a crouch.
const MAX_HIP_DIP: f32 = 0.3;
/// Half-lives, in seconds. Any lag in the speed ratio makes a planted foot pull on its lock.
const RATIO_HALF_LIFE: f32 = 0.03;
const ANGLE_HALF_LIFE: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Warp {
    /// log2(body speed / clip speed).
    ratio: Spring<f32>,
    /// Yaw from the clip's velocity to the body's, in radians to the right.
    angle: Spring<f32>,
}

impl Warp {
    /// The steady-state warp for these velocities.
    pub fn between(clip: Vec3, body: Vec3) -> Self {
        let mut warp = Self::default();
        warp.follow_with_half_lives(clip, body, [0.0; 2], 0.0);
        warp
    }

    pub fn follow(&mut self, clip: Vec3, body: Vec3, dt: f32) {
        self.follow_with_half_lives(clip, body, [RATIO_HALF_LIFE, ANGLE_HALF_LIFE], dt);
    }

    fn follow_with_half_lives(&mut self, clip: Vec3, body: Vec3, half_lives: [f32; 2], dt: f32) {
        let [clip_square, body_square] =
            [clip, body].map(|velocity| velocity.length_squared() + STANDING_SPEED * STANDING_SPEED);
        let ratio = 0.5 * libm::log2f(body_square / clip_square);
        self.ratio.step(ratio.clamp(LOG_RATIO_RANGE[0], LOG_RATIO_RANGE[1]), half_lives[0], dt);

        let angle = signed_angle(clip, body, Vec3::Y);
        let moving = smoothstep(inverse_lerp_clamped(0.0, 2.0 * STANDING_SPEED, clip.length().min(body.length())));
        // Fade out toward 180 degrees, where the sign of the angle is unstable.
        let confidence = inverse_lerp_clamped(core::f32::consts::PI, MAX_ANGLE, angle.abs());
        self.angle.step(angle.clamp(-MAX_ANGLE, MAX_ANGLE) * moving * confidence, half_lives[1], dt);
    }

    /// As it was `ago` seconds ago.
    pub fn earlier(&self, ago: f32) -> Self {
        let back = |spring: Spring<f32>| Spring { value: spring.value - spring.velocity * ago, ..spring };
        Self { ratio: back(self.ratio), angle: back(self.angle) }
    }

    fn log_speed_ratio(&self) -> f32 {
        self.ratio.value.clamp(LOG_RATIO_RANGE[0], LOG_RATIO_RANGE[1])
    }

    pub fn angle(&self) -> f32 {
        self.angle.value
    }

    pub fn stride(&self) -> f32 {
        exp2(STRIDE_EXPONENT * self.log_speed_ratio()).min(MAX_STRIDE_SCALE)
    }

    pub fn rate(&self) -> f32 {
        exp2(self.log_speed_ratio()) / self.stride()
    }

    /// Warps an ankle position. `travel` is the clip's root velocity.
    pub fn ankle(&self, ankle: Vec3, travel: Vec3) -> Vec3 {
        let (stride, along) = (self.stride(), travel / sqrt(travel.length_squared() + STANDING_SPEED * STANDING_SPEED));
        let scaled = ankle + along * (ankle.dot(along) * (stride - 1.0));
        // A shorter step also lifts less.
        Quat::from_rotation_y(self.angle.value) * scaled.with_y(ankle.y * sqrt(stride.min(1.0)))
    }

    pub fn apply(&self, mut pose: BodyPose, travel: Vec3) -> BodyPose {
        let (ankles, stride) = (pose.ankles.map(|ankle| self.ankle(ankle, travel)), self.stride());
        pose.turn(PELVIS_YAW_FRACTION * self.angle.value);
        let back = Quat::from_rotation_y(-PELVIS_YAW_FRACTION * self.angle.value / Bone::SPINE.len() as f32);
        Bone::SPINE.into_iter().for_each(|bone| pose.rotations[bone] = back * pose.rotations[bone]);
        pose.ankles = ankles;
        pose.hips.y += (1.0 - stride).max(0.0) * (-pose.hips.y).min(MAX_HIP_DIP);
        pose.hips.y -= 0.5 * LANDING_DISTANCE * LANDING_DISTANCE * (stride * stride - 1.0).max(0.0);
        pose
    }
}
