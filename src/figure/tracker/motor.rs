//! A limb's speed and acceleration limits in one frame.

use super::chain::{Chain, JointDelta};
use super::limits::{LimitScale, jolt_per_frame};
use crate::math::{degrees, power, sqrt};
use glam::{Vec3, Vec4};

// Lengths are in leg lengths, which are 0.83 m on a person.
/// The jolt limit of the motor itself, in leg lengths a second. Motion capture shows up to 5.5 m/s.
const MOTOR_JOLT: f32 = 5.6;
/// The limit on a joint's total jolt, collisions included.
const MAX_JOLT: f32 = 6.4;
/// Speed limits for the upper bone's swing and twist, in radians a second.
const SWING_SPEED: f32 = degrees(900.0);
const TWIST_SPEED: f32 = degrees(800.0);
/// The same for the bend: in normal locomotion, and when bracing.
const BEND_SPEEDS: [f32; 2] = [degrees(1060.0), degrees(1600.0)];
/// Swing and twist may exceed their limits by this factor, to avoid a jolt.
const TURN_SLACK: f32 = 1.25;
/// The lever arm, in limb lengths, at which a rotation that moves no joint counts toward the jolt limit.
const LEVER: f32 = 0.25;
/// The fraction of the acceleration limit that a lagging limb keeps for braking. The rest is for following the goal.
const BRAKING: f32 = 0.4;
/// The fraction that it plans to use in stopping at a surface.
const STOPPING: f32 = 0.85;
/// A limb's moment of inertia about any axis, relative to a unit mass at its middle joint, in limb lengths squared.
pub(super) const INERTIA: f32 = 0.01;
/// The fraction of [`MAX_JOLT`] that a bracing limb may use. The rest is for depenetrating its wrist or heel.
const BRACING_JOLT_FRACTION: f32 = 0.92;
/// The most Newton steps for removing excess jolt.
const NEWTON_STEPS: usize = 6;

pub(super) struct Motor {
    /// The limb as it was on the last frame.
    pub chain: Chain,
    /// The least and the most that its bend may change by.
    pub bend_range: [f32; 2],
    /// The limb's length.
    pub length: f32,
    /// The figure's scale: a leg's length.
    pub size: f32,
    pub limit_scale: LimitScale,
    pub is_bracing: bool,
    pub dt: f32,
}

impl Motor {
    /// The furthest that `delta` moves any part of the limb.
    fn norm(&self, delta: JointDelta) -> f32 {
        let [mid, end] = [1.0, 2.0].map(|along| self.chain.motion(along, delta).length_squared());
        sqrt(mid.max(end).max(delta.length_squared() * power(LEVER * self.length, 2)))
    }

    fn jolt(&self, limit: f32) -> f32 {
        jolt_per_frame(limit * self.size * self.limit_scale.jolt, self.dt)
    }

    pub fn clamp_speed(&self, velocity: JointDelta) -> JointDelta {
        let (bone, turn) = (self.chain.upper.normalize_or_zero(), velocity.truncate());
        let within =
            |speed: f32, most: f32| speed.min(most * self.limit_scale.speed).max(-most * self.limit_scale.speed);
        let swing = turn.reject_from_normalized(bone).clamp_length_max(SWING_SPEED * self.limit_scale.speed);
        (swing + bone * within(turn.dot(bone), TWIST_SPEED))
            .extend(within(velocity.w, BEND_SPEEDS[usize::from(self.is_bracing)]))
    }

    /// `velocity` after one frame of accelerating toward `wanted`.
    pub fn toward(&self, velocity: JointDelta, wanted: JointDelta) -> JointDelta {
        let change = self.clamp_speed(wanted) - velocity;
        velocity + change * (self.jolt(MOTOR_JOLT) / self.norm(change)).min(1.0)
    }

    /// The fastest velocity toward a goal at `gap` that can still brake to a stop there.
    pub fn closing(&self, gap: JointDelta) -> JointDelta {
        gap * (1.0 / self.dt).min(sqrt(2.0 * BRAKING * self.jolt(MOTOR_JOLT) / self.dt / self.norm(gap)))
    }

    /// The furthest that a joint may go in this frame, and still stop within `gap`.
    pub fn braking_step(&self, gap: f32) -> f32 {
        let braking = self.jolt(MOTOR_JOLT) * self.dt * STOPPING;
        sqrt(2.0 * braking * gap + 0.25 * braking * braking) - 0.5 * braking
    }

    /// Adjusts `step` until neither joint exceeds the jolt limit. `coasting` is where the middle joint and the end
    /// would be at constant velocity, from the limb's root: relative to the hips, and with the hips' jolt compensated.
    pub fn limit_jolt(&self, step: JointDelta, coasting: [[Vec3; 2]; 2]) -> JointDelta {
        let most = self.jolt(MAX_JOLT) * self.dt * if self.is_bracing { BRACING_JOLT_FRACTION } else { 1.0 };
        let mut step = self.clamp_to_joint_limits(self.clamp_speed(step / self.dt) * self.dt);
        for _ in 0..NEWTON_STEPS {
            let (after, mut pull) = (self.chain.at(self.chain.pose.plus(step)), Vec4::ZERO);
            for (joint, along) in [1.0, 2.0].into_iter().enumerate() {
                let [one, other] = coasting.map(|frame| frame[joint] - after.point(along));
                let deviation = if one.length_squared() > other.length_squared() { one } else { other };
                if deviation.length() > most {
                    pull += after.jacobian_row(along, deviation - deviation.clamp_length_max(0.9 * most));
                }
            }
            if pull == Vec4::ZERO {
                break;
            }
            step = self.clamp_to_joint_limits(step + after.inverse_mass(1.0, INERTIA) * pull / power(self.length, 2));
        }
        step
    }

    /// Clamps a step to the speed and bend limits. Jolt matters more than rotation speed, so that gets [`TURN_SLACK`].
    fn clamp_to_joint_limits(&self, step: JointDelta) -> JointDelta {
        let turn = self.clamp_speed(step / (TURN_SLACK * self.dt)) * (TURN_SLACK * self.dt);
        let step = turn.with_w(self.clamp_speed(step / self.dt).w * self.dt);
        // Brake in time for the bend limits.
        let braking = BRAKING * self.jolt(MAX_JOLT) * self.dt / self.chain.lower.length();
        let [least, most] = self.bend_range.map(|room| room.abs().min(sqrt(2.0 * braking * room.abs())));
        let [least, most] = [(-least).max(self.bend_range[0]), most.min(self.bend_range[1])];
        step.with_w(step.w.max(least).min(most))
    }
}
