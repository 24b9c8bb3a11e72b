//! Look-at and aim: the head and the spine turn toward a point.

use super::basis::Basis;
use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::one_shot::is_free;
use super::retarget::MinorRotations;
use super::rig::FigureRig;
use crate::math::smoothing::{Spring, smoothstep};
use crate::math::{atan2, degrees, inverse_lerp_clamped};
use core::f32::consts::PI;
use glam::{Quat, Vec3};

/// The half-lives of a look and of an aim, in seconds.
const LOOK_HALF_LIFE: f32 = 0.07;
const AIM_HALF_LIFE: f32 = 0.05;
/// `[yaw, pitch]` limits of the head relative to the chest, and of the chest relative to the root.
const NECK_LIMITS: [f32; 2] = [degrees(75.0), degrees(55.0)];
const SPINE_LIMITS: [f32; 2] = [degrees(80.0), degrees(60.0)];
/// The yaw fades out from this angle to 180 degrees, where it would flip from side to side.
const YAW_FADE_START: f32 = degrees(125.0);
/// A weight too small to see.
const MIN_WEIGHT: f32 = 1e-3;

/// Each spring is a world-space direction, so that it does not lag as the body turns. Its length is its blend weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Gaze {
    look: Spring<Vec3>,
    aim: Spring<Vec3>,
}

impl Gaze {
    /// Given the `minor` bones, the rotation is spread along the spine.
    pub fn aim(
        &mut self,
        joints: &mut Joints,
        minor: Option<&mut MinorRotations>,
        rig: &FigureRig,
        input: &FigureInput,
        dt: f32,
    ) {
        let (target, basis) =
            (input.aim_at.filter(|_| is_free(input.mode)), Basis::new(&rig.axes, input.root.rotation));
        if !rig.has(Joint::Chest) || (target.is_none() && self.aim == Spring::default()) {
            return;
        }
        // The shoulders move as the spine turns, so the direction is taken from where they will be.
        let spine = joints[Joint::Chest].position;
        let shoulders = spine + turn_to(&basis, self.aim.value, SPINE_LIMITS) * (joints.shoulders() - spine);
        follow(&mut self.aim, target, shoulders, AIM_HALF_LIFE, dt);
        let turn = turn_to(&basis, self.aim.value, SPINE_LIMITS);
        match minor {
            Some(minor) => rig.turn_spine(joints, minor, turn),
            None => joints.turn(Joint::Chest, turn),
        }
    }

    pub fn look(&mut self, joints: &mut Joints, rig: &FigureRig, input: &FigureInput, dt: f32) {
        if !rig.has(Joint::Head) || (input.look_at.is_none() && self.look == Spring::default()) {
            return;
        }
        follow(&mut self.look, input.look_at, joints[Joint::Head].position, LOOK_HALF_LIFE, dt);
        let across = joints[Joint::RightShoulder].position - joints[Joint::LeftShoulder].position;
        let up = (joints[Joint::Head].position - joints.hips()).normalize_or(input.root.rotation * rig.axes.up());
        let handedness = rig.axes.right().dot(rig.axes.up().cross(rig.axes.forward()));
        let chest = rig.axes.orient(across.cross(up) * handedness, up);
        let (direction, weight) = self.look.value.normalize_and_length();
        let looking =
            turn_to(&Basis::new(&rig.axes, chest), direction, NECK_LIMITS) * chest * rig.rest[Joint::Head].rotation;
        joints.orient(Joint::Head, joints[Joint::Head].rotation.slerp(looking, weight.min(1.0)));
    }
}

fn follow(direction: &mut Spring<Vec3>, target: Option<Vec3>, from: Vec3, half_life: f32, dt: f32) {
    direction.step(target.map_or(Vec3::ZERO, |target| (target - from).normalize_or_zero()), half_life, dt);
    if target.is_none() && direction.value.length() < MIN_WEIGHT {
        *direction = Spring::default();
    }
}

/// The rotation from a basis's forward toward `direction`, clamped to `[yaw, pitch]` limits and weighted by its length.
fn turn_to(basis: &Basis, direction: Vec3, limits: [f32; 2]) -> Quat {
    let (local, weight) = (basis.to_local(direction), direction.length().min(1.0));
    let horizontal = local.with_y(0.0).length();
    let (yaw, pitch) = (atan2(local.x, local.z), atan2(-local.y, horizontal));
    // Fade the yaw out where it is unstable: straight behind, and straight above or below.
    let yaw_weight = smoothstep(inverse_lerp_clamped(PI, YAW_FADE_START, yaw.abs()))
        * smoothstep(inverse_lerp_clamped(0.0, 0.25 * weight, horizontal));
    basis.yaw(yaw.clamp(-limits[0], limits[0]) * yaw_weight * weight)
        * basis.pitch(pitch.clamp(-limits[1], limits[1]) * weight)
}
