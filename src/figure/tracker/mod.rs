//! The last stage: speed limits, acceleration limits and collision. Each limb tracks its target pose in joint space, as
//! a motor would: exactly while within the limits, and sliding along obstacles. So no knee or elbow flips, whatever IK
//! asks for.

mod chain;
mod collide;
mod contacts;
mod hips;
mod limits;
mod motor;
mod trunk;
mod turn;

pub(super) use chain::rotation_between;
pub(super) use limits::LimitScale;
pub(crate) use trunk::TrunkTracker;

use super::frame::{FigureFrame, RUNNING};
use super::joints::Joints;
use super::rig::LimbRig;
use crate::frame::modes::Mode;
use crate::math::inverse_lerp_clamped;
use crate::math::smoothing::Spring;
use chain::{Chain, JointPose};
use glam::{Quat, Vec3, Vec4};
use limits::{NEGLIGIBLE, jolt_per_frame};
use motor::Motor;

/// Above this speed of the body, in leg lengths a second, a limb's speed limit grows in proportion to it.
const SPEED_SCALES_FROM: f32 = RUNNING;
/// The same for the jolt limit.
const JOLT_SCALES_FROM: f32 = 7.5;
/// The largest jolt of the hips that a limb compensates for, in leg lengths a second. In a harder one it moves with
/// them.
const MAX_ABSORBED_JOLT: f32 = 1.7;
/// An end's grip fades out as its distance from its goal goes between these, in limb lengths.
const GRIP_FADE_START: f32 = 0.05;
const GRIP_FADE_END: f32 = 0.2;
/// The half-life of the remaining offset once the figure stops tracking a limb, in seconds.
const RELEASE_HALF_LIFE: f32 = 0.04;
/// A root that rotates by more than 45 degrees in a frame was snapped, and its limbs snap with it. This is cos(45° /
/// 2).
const SNAP_COS: f32 = 0.924;

/// One limb's tracking settings for this frame.
#[derive(Clone, Copy)]
pub(super) struct TrackSettings {
    /// With `None` the limb is the game's, and is left as it is.
    pub limit_scale: Option<LimitScale>,
    /// From 0 to 1: how firmly its hand or foot is held in place.
    pub grip: f32,
    pub hip_jolt: Vec3,
    /// Whether the body is out of normal locomotion: in the air, in a move, or absorbing a landing.
    pub is_bracing: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct LimbTracker {
    /// The goal on the last frame, and the root's rotation then.
    last_goal: Option<JointPose>,
    last_root: Quat,
    /// The shoulder or hip on that frame, relative to the root. A move's poses take it far from the capsule's own path.
    last_socket: Vec3,
    pose: JointPose,
    /// `None` until it has two frames.
    velocity: Option<Vec4>,
    /// The goal's velocity, with spikes filtered out.
    goal_velocity: Vec4,
    /// The middle joint and the end, relative to the hips, and their velocities.
    points: [Spring<Vec3>; 2],
    /// The ankle pitch that keeps the sole off an edge, in radians.
    foot_pitch: f32,
}

impl LimbTracker {
    /// The last position of the wrist or ankle, relative to the hips.
    pub fn end(&self) -> Option<Vec3> {
        self.last_goal.map(|_| self.points[1].value)
    }

    /// Reads the goal from `joints`, and writes the result there. `dt` is zero in a pause.
    pub(super) fn apply(
        &mut self,
        joints: &mut Joints,
        frame: &FigureFrame,
        limb: &LimbRig,
        settings: TrackSettings,
        dt: f32,
    ) {
        let (goal, root) = (Chain::of(joints, limb), frame.input.root.rotation);
        let pose = match self.last_goal {
            None => goal.pose,
            Some(last) if dt == 0.0 => goal.pose.plus(self.pose.minus(&last)),
            Some(mut last) => {
                if root.dot(self.last_root).abs() < SNAP_COS {
                    let turn = root * self.last_root.conjugate();
                    (last.upper, self.pose.upper, self.velocity) = (turn * last.upper, turn * self.pose.upper, None);
                }
                self.advance(joints, frame, limb, settings, (last, &goal), dt)
            }
        };
        if pose.minus(&goal.pose).length() > NEGLIGIBLE {
            let end = joints[limb.joints[2]].rotation;
            goal.write(joints, limb, &pose);
            let keep_rotation = if limb.is_leg() { 1.0 } else { settings.grip };
            joints.orient(limb.joints[2], joints[limb.joints[2]].rotation.slerp(end, keep_rotation));
            match settings.limit_scale.is_some() && frame.may_query() {
                true if limb.is_leg() => collide::clear_foot(joints, frame, limb, settings.is_bracing),
                true if settings.grip > 0.0 => collide::clear_wrist(joints, frame, limb),
                _ => {}
            }
        }
        let is_climbing = !matches!(frame.input.mode, Mode::Ground | Mode::Air | Mode::Swim);
        if limb.is_leg()
            && settings.limit_scale.is_some()
            && frame.may_query()
            && (is_climbing || self.foot_pitch != 0.0)
        {
            self.foot_pitch = collide::clear_sole(joints, frame, limb, self.foot_pitch);
        }
        if dt > 0.0 {
            for (point, joint) in self.points.iter_mut().zip(&limb.joints[1..]) {
                let (value, is_smooth) = (joints[*joint].position - joints.hips(), self.velocity.is_some());
                *point = Spring { value, velocity: (value - point.value) * (f32::from(is_smooth) / dt) };
            }
            (self.pose, self.last_goal, self.last_root) = (pose, Some(goal.pose), root);
            self.last_socket = joints[limb.joints[0]].position - frame.input.root.position;
            // An extreme query result from the host can overflow.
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
        settings: TrackSettings,
        (last, goal): (JointPose, &Chain),
        dt: f32,
    ) -> JointPose {
        let (size, moved) = (frame.scale(), goal.pose.minus(&last) / dt);
        // Short legs swing faster, but a jolt looks the same on any leg.
        let [speed_scale, jolt_scale] = [frame.rig.leg_length() * SPEED_SCALES_FROM, size * JOLT_SCALES_FROM]
            .map(|usual| (frame.horizontal_speed() / usual).max(1.0));
        let limit_scale = settings.limit_scale.unwrap_or(LimitScale::USUAL);
        let is_striding = limb.is_leg() && frame.input.mode == Mode::Ground;
        let is_absorbed = settings.hip_jolt.length() < jolt_per_frame(MAX_ABSORBED_JOLT * size, dt);
        let motor = Motor {
            is_bracing: settings.is_bracing,
            chain: goal.at(self.pose),
            bend_range: [goal.pose.bend.min(0.0), limit_scale.max_bend].map(|bend| bend - self.pose.bend),
            length: limb.length(),
            size,
            limit_scale: LimitScale {
                speed: limit_scale.speed * speed_scale,
                jolt: limit_scale.jolt * if is_striding { jolt_scale } else { 1.0 },
                ..limit_scale
            },
            dt,
        };
        let Some(velocity) = self.velocity.filter(|_| settings.limit_scale.is_some()) else {
            let drift = self.velocity.map_or(Vec4::ZERO, |velocity| velocity - self.goal_velocity);
            let mut lag = Spring { value: self.pose.minus(&last), velocity: drift };
            lag.step(Vec4::ZERO, RELEASE_HALF_LIFE, dt);
            self.goal_velocity = motor.clamp_speed(moved);
            self.velocity = Some(self.goal_velocity + lag.velocity);
            return goal.pose.plus(lag.value);
        };
        self.goal_velocity = motor.toward(self.goal_velocity, moved);
        // The error that would remain after moving at the goal's velocity.
        let error = goal.pose.minus(&self.pose) - self.goal_velocity * dt;
        let mut step = motor.toward(velocity, self.goal_velocity + motor.closing(error)) * dt;
        if frame.may_query() {
            // An end that lags its hold has no grip yet, and must brake for the surface as a free one does.
            let lag = motor.chain.at(self.pose.plus(step)).point(2.0).distance(goal.point(2.0)) / limb.length();
            let grip = settings.grip * inverse_lerp_clamped(GRIP_FADE_END, GRIP_FADE_START, lag);
            let socket_motion = joints[limb.joints[0]].position - frame.input.root.position - self.last_socket;
            step = collide::collide(joints, frame, limb, &motor, grip, socket_motion, step);
        }
        let root = joints[limb.joints[0]].position - joints.hips();
        let coasting = [Vec3::ZERO, settings.hip_jolt * f32::from(is_absorbed)]
            .map(|jolt| self.points.map(|point| point.value + (point.velocity - jolt) * dt - root));
        step = motor.limit_jolt(step, coasting);
        self.velocity = Some(step / dt);
        self.pose.plus(step)
    }
}
