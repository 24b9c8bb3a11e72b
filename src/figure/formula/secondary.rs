//! Secondary motion: what keeps a held pose alive. Lengths are in limb lengths.

use super::key_pose::KeyPose;
use crate::figure::rig::sign_of;
use crate::math::smoothing::{Spring, decay};
use crate::math::{cos, degrees, inverse_lerp_clamped, sin};
use core::f32::consts::TAU;
use glam::Vec3;

/// Every period here divides this many seconds, so that the clock can wrap.
const CYCLE: f32 = 36.0;
/// The periods of a breath, of a shift of weight, and of a faller's flailing, in seconds.
const BREATH: f32 = 3.6;
const SHIFT: f32 = 9.0;
const FLAIL: f32 = 0.9;
/// How far a breath lifts the chest, and how far the hips shift, tilt and sink for that.
const BREATHING: f32 = degrees(1.3);
const SHIFTING: Vec3 = Vec3::new(0.02, degrees(2.0), 0.004);
/// How far a faller's hands circle and its feet pedal, and the downward speeds over which that sets in, in leg lengths a second.
const FLAILING: [f32; 2] = [0.2, 0.13];
const FALLING: [f32; 2] = [0.0, 9.0];
/// Hanging legs are a pendulum: its rate in radians a second, the half-life of its swing in seconds, the share of the body's
/// change of velocity that it misses, and its furthest.
const PENDULUM_RATE: f32 = 5.0;
const SWING_HALF_LIFE: f32 = 0.35;
const SWING_GAIN: f32 = 0.7;
const MAX_SWING: f32 = 0.4;
/// How hard one hand alone swings them, in leg lengths a second squared.
const ONE_HANDED: f32 = 22.0;
/// How far one of them kicks outward, up and forward, and the half-life of that in seconds.
const KICK: Vec3 = Vec3::new(0.2, 0.24, -0.04);
const KICK_HALF_LIFE: f32 = 0.06;
/// How far they sway when nothing stirs them.
const SWAY: f32 = 0.025;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Secondary {
    /// In seconds.
    clock: f32,
    /// How far hanging ankles have swung, on the level, and the body's velocity on the last frame.
    swing: Spring<Vec3>,
    last_velocity: Vec3,
    /// The side of a hand that bears the body alone.
    bearing: Spring<f32>,
}

impl Secondary {
    /// `velocity` is in body space. The legs swing only while they `hang`, and toward the side of a hand that bears the body alone,
    /// which is -1 or 1.
    pub fn advance(&mut self, velocity: Vec3, hang: bool, bearing: f32, dt: f32) {
        let jolt = (velocity - core::mem::replace(&mut self.last_velocity, velocity)).with_y(0.0);
        let jolt = jolt - Vec3::X * (ONE_HANDED * bearing * dt);
        let Spring { value, velocity } = self.swing;
        let (velocity, left) = (velocity - jolt * (SWING_GAIN * f32::from(hang)), 1.0 - decay(SWING_HALF_LIFE, dt));
        let (sine, cosine) = (sin(PENDULUM_RATE * dt), cos(PENDULUM_RATE * dt));
        self.swing = Spring {
            value: ((value * cosine + velocity * (sine / PENDULUM_RATE)) * left).clamp_length_max(MAX_SWING),
            velocity: (velocity * cosine - value * (sine * PENDULUM_RATE)) * left,
        };
        self.bearing.step(bearing, KICK_HALF_LIFE, dt);
        self.clock = (self.clock + dt) % CYCLE;
    }

    fn wave(&self, period: f32, lead: f32) -> f32 {
        sin(TAU * (self.clock / period + lead))
    }

    /// A body that stands, by `share`, breathes and shifts its weight.
    pub(super) fn idle(&self, mut pose: KeyPose, share: f32) -> KeyPose {
        let (breath, shift) = (self.wave(BREATH, 0.0) * share, self.wave(SHIFT, 0.0) * share);
        pose.chest += Vec3::new(-BREATHING * breath, 0.0, 1.4 * SHIFTING.y * shift);
        pose.pelvis.z -= SHIFTING.y * shift;
        pose.hips += Vec3::new(SHIFTING.x * shift, -SHIFTING.z * shift * shift, 0.0);
        pose
    }

    pub(super) fn airborne(&self, mut pose: KeyPose, rising: f32) -> KeyPose {
        let share = inverse_lerp_clamped(FALLING[0], FALLING[1], -rising);
        for side in [0, 1] {
            let circle = |lead: f32| Vec3::new(0.0, self.wave(FLAIL, lead), self.wave(FLAIL, lead + 0.25)) * share;
            // The arms come up and out as the fall goes on.
            let raised = Vec3::new(2.5, 3.0, 0.0) * share;
            pose.wrists[side] += (circle(0.35 * side as f32) + raised) * FLAILING[0];
            pose.ankles[side] += (circle(0.5 * side as f32) + Vec3::Y * share) * FLAILING[1];
        }
        pose
    }

    pub(super) fn hanging(&self, mut pose: KeyPose) -> KeyPose {
        for side in [0, 1] {
            // One leg is a little late, and a leg that swings out rises.
            let late = self.swing.value - self.swing.velocity * (0.1 * side as f32);
            let swing = late + Vec3::Z * (SWAY * self.wave(BREATH, 0.15 * side as f32));
            pose.ankles[side] += swing + Vec3::Y * (0.5 * swing.length_squared());
            // The leg under a hand that reaches kicks after it.
            let kick = (-sign_of(side) * self.bearing.value).max(0.0);
            pose.ankles[side] += KICK * Vec3::new(sign_of(side), 1.0, 1.0) * kick;
        }
        pose
    }
}
