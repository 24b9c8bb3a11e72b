//! Secondary motion: what keeps a held pose alive. Lengths are in limb lengths.

use super::key_pose::KeyPose;
use crate::figure::rig::sign_of;
use crate::math::smoothing::{Spring, decay};
use crate::math::{cos, degrees, inverse_lerp_clamped, sin};
use core::f32::consts::TAU;
use glam::Vec3;

/// Every period here divides this many seconds, so that the clock can wrap.
const CLOCK_PERIOD: f32 = 36.0;
/// The periods of breathing, of the idle weight shift, and of flailing in a fall, in seconds.
const BREATH_PERIOD: f32 = 3.6;
const SHIFT_PERIOD: f32 = 9.0;
const FLAIL_PERIOD: f32 = 0.9;
/// The chest's pitch amplitude in a breath.
const BREATH_PITCH: f32 = degrees(1.3);
/// The hips' sideways offset, roll and drop in the weight shift.
const SHIFT_OFFSET: f32 = 0.02;
const SHIFT_ROLL: f32 = degrees(2.0);
const SHIFT_DROP: f32 = 0.004;
/// The radii of the circles that hands and feet make in a fall.
const HAND_FLAIL_RADIUS: f32 = 0.2;
const FOOT_FLAIL_RADIUS: f32 = 0.13;
/// The fall speeds over which flailing blends in, in leg lengths a second.
const FLAIL_SPEEDS: [f32; 2] = [0.0, 9.0];
/// Hanging legs are a damped pendulum: its angular frequency in radians a second, and its half-life in seconds.
const PENDULUM_RATE: f32 = 5.0;
const SWING_HALF_LIFE: f32 = 0.35;
/// The fraction of the body's velocity change that goes into the swing.
const SWING_GAIN: f32 = 0.7;
const MAX_SWING: f32 = 0.4;
/// The legs' sideways acceleration in a one-handed hang, in leg lengths a second squared.
const ONE_HANDED_ACCELERATION: f32 = 22.0;
/// One leg's kick in a one-handed hang, as outward, up and forward, and its half-life in seconds.
const KICK: Vec3 = Vec3::new(0.2, 0.24, -0.04);
const KICK_HALF_LIFE: f32 = 0.06;
/// The amplitude of hanging legs' idle sway.
const SWAY: f32 = 0.025;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Secondary {
    /// In seconds.
    clock: f32,
    /// The hanging ankles' horizontal offset, and the body's velocity on the last frame.
    swing: Spring<Vec3>,
    last_velocity: Vec3,
    /// Which hand grips alone: -1 for the left, 1 for the right, 0 for both or neither.
    grip_side: Spring<f32>,
}

impl Secondary {
    /// `velocity` is in body space. The pendulum is driven only while `is_hanging`, and is pulled toward `grip_side`.
    pub fn advance(&mut self, velocity: Vec3, is_hanging: bool, grip_side: f32, dt: f32) {
        let velocity_change = (velocity - core::mem::replace(&mut self.last_velocity, velocity)).with_y(0.0);
        let velocity_change = velocity_change - Vec3::X * (ONE_HANDED_ACCELERATION * grip_side * dt);
        let Spring { value, velocity } = self.swing;
        let (velocity, damping) =
            (velocity - velocity_change * (SWING_GAIN * f32::from(is_hanging)), 1.0 - decay(SWING_HALF_LIFE, dt));
        let (sine, cosine) = (sin(PENDULUM_RATE * dt), cos(PENDULUM_RATE * dt));
        self.swing = Spring {
            value: ((value * cosine + velocity * (sine / PENDULUM_RATE)) * damping).clamp_length_max(MAX_SWING),
            velocity: (velocity * cosine - value * (sine * PENDULUM_RATE)) * damping,
        };
        self.grip_side.step(grip_side, KICK_HALF_LIFE, dt);
        self.clock = (self.clock + dt) % CLOCK_PERIOD;
    }

    fn wave(&self, period: f32, phase: f32) -> f32 {
        sin(TAU * (self.clock / period + phase))
    }

    /// Adds breathing and a weight shift, scaled by `weight`.
    pub(super) fn idle(&self, mut pose: KeyPose, weight: f32) -> KeyPose {
        let (breath, shift) = (self.wave(BREATH_PERIOD, 0.0) * weight, self.wave(SHIFT_PERIOD, 0.0) * weight);
        pose.chest += Vec3::new(-BREATH_PITCH * breath, 0.0, 1.4 * SHIFT_ROLL * shift);
        pose.pelvis.z -= SHIFT_ROLL * shift;
        pose.hips += Vec3::new(SHIFT_OFFSET * shift, -SHIFT_DROP * shift * shift, 0.0);
        pose
    }

    pub(super) fn airborne(&self, mut pose: KeyPose, vertical_speed: f32) -> KeyPose {
        let weight = inverse_lerp_clamped(FLAIL_SPEEDS[0], FLAIL_SPEEDS[1], -vertical_speed);
        for side in [0, 1] {
            let circle = |phase: f32| {
                Vec3::new(0.0, self.wave(FLAIL_PERIOD, phase), self.wave(FLAIL_PERIOD, phase + 0.25)) * weight
            };
            // The arms come up and out as the fall goes on.
            let raised = Vec3::new(2.5, 3.0, 0.0) * weight;
            pose.wrists[side] += (circle(0.35 * side as f32) + raised) * HAND_FLAIL_RADIUS;
            pose.ankles[side] += (circle(0.5 * side as f32) + Vec3::Y * weight) * FOOT_FLAIL_RADIUS;
        }
        pose
    }

    pub(super) fn hanging(&self, mut pose: KeyPose) -> KeyPose {
        for side in [0, 1] {
            // The right leg lags a little, and a leg rises as it swings out.
            let lagged = self.swing.value - self.swing.velocity * (0.1 * side as f32);
            let swing = lagged + Vec3::Z * (SWAY * self.wave(BREATH_PERIOD, 0.15 * side as f32));
            pose.ankles[side] += swing + Vec3::Y * (0.5 * swing.length_squared());
            // The leg on the side of the free hand kicks.
            let kick = (-sign_of(side) * self.grip_side.value).max(0.0);
            pose.ankles[side] += KICK * Vec3::new(sign_of(side), 1.0, 1.0) * kick;
        }
        pose
    }
}
