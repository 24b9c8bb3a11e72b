//! A limb's limits of speed and acceleration in one frame.

use super::chain::{Chain, Twist};
use super::limits::{Effort, per_frame};
use crate::math::{degrees, power, sqrt};
use glam::{Vec3, Vec4};

// Lengths are in leg lengths, which are 0.83 m on a person.
/// The most that a motor changes a joint's velocity by in a sample, and that anything does. Captured people reach 5.5 m/s.
const JOLT: [f32; 2] = [5.6, 6.4];
/// The fastest that a limb swings, that its upper bone twists, and that it bends in a stride and out of one, in radians a second.
const SWING_SPEED: f32 = degrees(900.0);
const TWIST_SPEED: f32 = degrees(800.0);
const BEND_SPEEDS: [f32; 2] = [degrees(1060.0), degrees(1600.0)];
/// How many times those first two it may turn at, to spare itself a jolt.
const TURN_SLACK: f32 = 1.25;
/// The lever, in limb lengths, at which a turn that moves no joint counts toward those limits.
const LEVER: f32 = 0.25;
/// The share of its acceleration that a limb which is late plans to brake with. The rest is for following.
const BRAKING: f32 = 0.4;
/// The share that it plans to stop at a surface with.
const STOPPING: f32 = 0.85;
/// A limb's inertia about any axis, beside a unit mass at its middle joint, in limb lengths.
pub(super) const INERTIA: f32 = 0.01;
/// The share of the hardest jolt that a limb out of its stride may have. The rest is for lifting its wrist or heel clear.
const BEFORE_LIFT: f32 = 0.92;
/// Newton steps that take a jolt's excess off.
const SOFTENINGS: usize = 6;

pub(super) struct Motor {
    /// The limb as it was on the last frame.
    pub chain: Chain,
    /// The least and the most that its bend may change by.
    pub bend_room: [f32; 2],
    /// Its own length, and a leg's.
    pub length: f32,
    pub size: f32,
    pub effort: Effort,
    pub is_bracing: bool,
    pub dt: f32,
}

impl Motor {
    /// The furthest that a twist moves any part of the limb.
    fn norm(&self, twist: Twist) -> f32 {
        let [mid, end] = [1.0, 2.0].map(|along| self.chain.motion(along, twist).length_squared());
        sqrt(mid.max(end).max(twist.length_squared() * power(LEVER * self.length, 2)))
    }

    fn jolt(&self, kind: usize) -> f32 {
        per_frame(JOLT[kind] * self.size * self.effort.jolt, self.dt)
    }

    pub fn within_speed(&self, velocity: Twist) -> Twist {
        let (bone, turn) = (self.chain.upper.normalize_or_zero(), velocity.truncate());
        let within = |speed: f32, most: f32| speed.min(most * self.effort.speed).max(-most * self.effort.speed);
        let swing = turn.reject_from_normalized(bone).clamp_length_max(SWING_SPEED * self.effort.speed);
        (swing + bone * within(turn.dot(bone), TWIST_SPEED))
            .extend(within(velocity.w, BEND_SPEEDS[usize::from(self.is_bracing)]))
    }

    /// The velocity after a frame of changing it toward `wanted`.
    pub fn toward(&self, velocity: Twist, wanted: Twist) -> Twist {
        let change = self.within_speed(wanted) - velocity;
        velocity + change * (self.jolt(0) / self.norm(change)).min(1.0)
    }

    /// The fastest way to close a gap that still stops at its end.
    pub fn closing(&self, gap: Twist) -> Twist {
        gap * (1.0 / self.dt).min(sqrt(2.0 * BRAKING * self.jolt(0) / self.dt / self.norm(gap)))
    }

    /// The furthest that a joint may go in this frame, and still stop within `gap`.
    pub fn braking_step(&self, gap: f32) -> f32 {
        let slowing = self.jolt(0) * self.dt * STOPPING;
        sqrt(2.0 * slowing * gap + 0.25 * slowing * slowing) - 0.5 * slowing
    }

    /// `step`, changed until neither joint is jolted by more than a body can be. `coasting` is where the middle joint and the
    /// end would be with no jolt, from the limb's root, in each of two frames of reference.
    pub fn softened(&self, step: Twist, coasting: [[Vec3; 2]; 2]) -> Twist {
        let most = self.jolt(1) * self.dt * if self.is_bracing { BEFORE_LIFT } else { 1.0 };
        let mut step = self.within_joint(self.within_speed(step / self.dt) * self.dt);
        for _ in 0..SOFTENINGS {
            let (after, mut pull) = (self.chain.at(self.chain.pose.plus(step)), Vec4::ZERO);
            for (joint, along) in [1.0, 2.0].into_iter().enumerate() {
                let [one, other] = coasting.map(|frame| frame[joint] - after.point(along));
                let way = if one.length_squared() > other.length_squared() { one } else { other };
                if way.length() > most {
                    pull += after.row(along, way - way.clamp_length_max(0.9 * most));
                }
            }
            if pull == Vec4::ZERO {
                break;
            }
            step = self.within_joint(step + after.compliance(1.0, INERTIA) * pull / power(self.length, 2));
        }
        step
    }

    /// A jolt matters more than the speed of a turn, so that has some slack.
    fn within_joint(&self, step: Twist) -> Twist {
        let turn = self.within_speed(step / (TURN_SLACK * self.dt)) * (TURN_SLACK * self.dt);
        let step = turn.with_w(self.within_speed(step / self.dt).w * self.dt);
        // It brakes in time for the joint's limits.
        let braking = BRAKING * self.jolt(1) * self.dt / self.chain.lower.length();
        let [least, most] = self.bend_room.map(|room| room.abs().min(sqrt(2.0 * braking * room.abs())));
        let [least, most] = [(-least).max(self.bend_room[0]), most.min(self.bend_room[1])];
        step.with_w(step.w.max(least).min(most))
    }
}
