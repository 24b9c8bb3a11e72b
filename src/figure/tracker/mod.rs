//! The last stage. Each limb tracks its pose in joint space, as a motor would: exactly while that is within a body's speed
//! and acceleration, and sliding along whatever is in the way. So no knee or elbow flips, whatever IK asks for.

mod chain;
mod collide;
mod contacts;
mod hips;
mod limits;
mod motor;
mod trunk;
mod turn;

pub(super) use chain::rotation_between;
pub(super) use limits::Effort;
pub(crate) use trunk::TrunkTracker;

use super::frame::{FigureFrame, RUNNING};
use super::joints::Joints;
use super::rig::LimbRig;
use crate::frame::modes::Mode;
use crate::math::inverse_lerp_clamped;
use crate::math::smoothing::Spring;
use chain::{Chain, JointPose};
use glam::{Quat, Vec3, Vec4};
use limits::{UNSEEN, per_frame};
use motor::Motor;

/// A limb's top speed and its hardest jolt hold up to these speeds of the body, in leg lengths a second, and then grow with it.
const HASTE: [f32; 2] = [RUNNING, 7.5];
/// The most of the hips' jolt that a limb makes up for, in leg lengths a second. In a harder one it goes along.
const ABSORBED: f32 = 1.7;
/// How far from its goal an end begins to be late, and is wholly so, in its limb's lengths.
const LATE: [f32; 2] = [0.05, 0.2];
/// The half-life of what is left when the figure lets a limb go, in seconds.
const RELEASE_HALF_LIFE: f32 = 0.04;
/// A root that turns by more than this in a frame was set, and takes its limbs along: the cosine of half of 45 degrees.
const CUT_COS: f32 = 0.924;

/// What is asked of one limb in this frame.
#[derive(Clone, Copy)]
pub(super) struct Duty {
    /// With `None` the limb is the game's, and is left as it is.
    pub effort: Option<Effort>,
    /// From 0 to 1: how much its end is held in place.
    pub grip: f32,
    pub hip_jolt: Vec3,
    /// Whether the body is out of its stride: in the air, in a move, or taking a landing.
    pub is_bracing: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct LimbTracker {
    /// The goal on the last frame, and the root's rotation then.
    last_goal: Option<JointPose>,
    last_root: Quat,
    /// The shoulder or hip on that frame, from the root. A move's poses take it far from the capsule's own path.
    last_socket: Vec3,
    pose: JointPose,
    /// `None` until it has two frames.
    velocity: Option<Vec4>,
    /// The goal's, without its jumps.
    goal_velocity: Vec4,
    /// The middle joint and the end, from the hips, and their velocities.
    points: [Spring<Vec3>; 2],
    /// What keeps a sole off an edge.
    foot_pitch: f32,
}

impl LimbTracker {
    /// Where the wrist or ankle last was, from the hips.
    pub fn end(&self) -> Option<Vec3> {
        self.last_goal.map(|_| self.points[1].value)
    }

    /// `joints` has the goal, and gets the result. `dt` is zero in a pause.
    pub(super) fn apply(&mut self, joints: &mut Joints, frame: &FigureFrame, limb: &LimbRig, duty: Duty, dt: f32) {
        let (goal, root) = (Chain::of(joints, limb), frame.input.root.rotation);
        let pose = match self.last_goal {
            None => goal.pose,
            Some(last) if dt == 0.0 => goal.pose.plus(self.pose.minus(&last)),
            Some(mut last) => {
                if root.dot(self.last_root).abs() < CUT_COS {
                    let turn = root * self.last_root.conjugate();
                    (last.upper, self.pose.upper, self.velocity) = (turn * last.upper, turn * self.pose.upper, None);
                }
                self.advance(joints, frame, limb, duty, (last, &goal), dt)
            }
        };
        if pose.minus(&goal.pose).length() > UNSEEN {
            let end = joints[limb.joints[2]].rotation;
            goal.write(joints, limb, &pose);
            let level = if limb.is_leg() { 1.0 } else { duty.grip };
            joints.orient(limb.joints[2], joints[limb.joints[2]].rotation.slerp(end, level));
            match duty.effort.is_some() && frame.may_ask() {
                true if limb.is_leg() => collide::clear_foot(joints, frame, limb, duty.is_bracing),
                true if duty.grip > 0.0 => collide::clear_wrist(joints, frame, limb),
                _ => {}
            }
        }
        let is_climbing = !matches!(frame.input.mode, Mode::Ground | Mode::Air | Mode::Swim);
        if limb.is_leg() && duty.effort.is_some() && frame.may_ask() && (is_climbing || self.foot_pitch != 0.0) {
            self.foot_pitch = collide::clear_sole(joints, frame, limb, self.foot_pitch);
        }
        if dt > 0.0 {
            for (point, joint) in self.points.iter_mut().zip(&limb.joints[1..]) {
                let (value, is_smooth) = (joints[*joint].position - joints.hips(), self.velocity.is_some());
                *point = Spring { value, velocity: (value - point.value) * (f32::from(is_smooth) / dt) };
            }
            (self.pose, self.last_goal, self.last_root) = (pose, Some(goal.pose), root);
            self.last_socket = joints[limb.joints[0]].position - frame.input.root.position;
            // A host's wild answer can overflow.
            if !(pose.upper.is_finite() && self.goal_velocity.is_finite() && self.velocity.is_none_or(Vec4::is_finite))
            {
                *self = Self::default();
            }
        }
    }

    fn advance(
        &mut self,
        joints: &Joints,
        frame: &FigureFrame,
        limb: &LimbRig,
        duty: Duty,
        (last, goal): (JointPose, &Chain),
        dt: f32,
    ) -> JointPose {
        let (size, moved) = (frame.scale(), goal.pose.minus(&last) / dt);
        // Short legs swing faster, but a jolt looks the same on any leg.
        let haste =
            [frame.rig.leg_length() * HASTE[0], size * HASTE[1]].map(|usual| (frame.level_speed() / usual).max(1.0));
        let effort = duty.effort.unwrap_or(Effort::USUAL);
        let is_striding = limb.is_leg() && frame.input.mode == Mode::Ground;
        let is_absorbed = duty.hip_jolt.length() < per_frame(ABSORBED * size, dt);
        let motor = Motor {
            is_bracing: duty.is_bracing,
            chain: goal.at(self.pose),
            bend_room: [goal.pose.bend.min(0.0), effort.fold].map(|bend| bend - self.pose.bend),
            length: limb.length(),
            size,
            effort: Effort {
                speed: effort.speed * haste[0],
                jolt: effort.jolt * if is_striding { haste[1] } else { 1.0 },
                ..effort
            },
            dt,
        };
        let Some(velocity) = self.velocity.filter(|_| duty.effort.is_some()) else {
            let drift = self.velocity.map_or(Vec4::ZERO, |velocity| velocity - self.goal_velocity);
            let mut lag = Spring { value: self.pose.minus(&last), velocity: drift };
            lag.step(Vec4::ZERO, RELEASE_HALF_LIFE, dt);
            self.goal_velocity = motor.within_speed(moved);
            self.velocity = Some(self.goal_velocity + lag.velocity);
            return goal.pose.plus(lag.value);
        };
        self.goal_velocity = motor.toward(self.goal_velocity, moved);
        // What would be left to go after moving as the goal does.
        let late = goal.pose.minus(&self.pose) - self.goal_velocity * dt;
        let mut step = motor.toward(velocity, self.goal_velocity + motor.closing(late)) * dt;
        if frame.may_ask() {
            // An end that is late for its hold has no grip yet, and must brake for the surface as a free one does.
            let lag = motor.chain.at(self.pose.plus(step)).point(2.0).distance(goal.point(2.0)) / limb.length();
            let grip = duty.grip * inverse_lerp_clamped(LATE[1], LATE[0], lag);
            let slip = joints[limb.joints[0]].position - frame.input.root.position - self.last_socket;
            step = collide::collide(joints, frame, limb, &motor, grip, slip, step);
        }
        let root = joints[limb.joints[0]].position - joints.hips();
        let coasting = [Vec3::ZERO, duty.hip_jolt * f32::from(is_absorbed)]
            .map(|jolt| self.points.map(|point| point.value + (point.velocity - jolt) * dt - root));
        step = motor.softened(step, coasting);
        self.velocity = Some(step / dt);
        self.pose.plus(step)
    }
}
