//! Limb IK: hands and feet go to a move's targets.

use super::clearance::ray_between;
use super::frame::FigureFrame;
use super::joints::Joints;
use super::limb::{axis_of, solve_ik, swivel, swivel_angle};
use super::rig::LimbRig;
use super::targets::LimbTarget;
use crate::body::space::Pose;
use crate::math::{flatten, heading, sqrt};
use crate::query::Probe;
use glam::Vec3;

/// How far a toe on a wall is kept off it, in leg lengths: the thickness of a shoe's toe.
const TOE_GAP: f32 = 0.025;
/// While a hand blends to or from a hold, it is pushed forward to stay this far from its shoulder, in arm lengths. Any
/// nearer, the elbow would whip round.
const SHOULDER_CLEARANCE: f32 = 0.45;
/// A wrist or ankle detours only if it is at least this far from its target, in limb lengths.
const DETOUR_DISTANCE: f32 = 0.15;
/// A detour's sideways offset, as a multiple of the shoulder's or hip's.
const DETOUR_WIDTH: f32 = 1.6;
/// Pole vector weight = min(1, this × sin(angle between the pole and the limb's axis)).
const POLE_WEIGHT_GAIN: f32 = 3.0;

/// `targets` are the hands' and then the feet's. `foot_ik_poses` are the feet before the posture moved the trunk: a
/// foot with no target stays there while it can. `last_ends` are last frame's wrists and ankles, relative to the hips.
pub(super) fn solve_limbs(
    frame: &FigureFrame,
    joints: &mut Joints,
    targets: &[LimbTarget; 4],
    foot_ik_poses: [Pose; 2],
    last_ends: [Option<Vec3>; 4],
) {
    let up = frame.up();
    for side in [0, 1] {
        let arm = &frame.rig.arms[side];
        solve_limb(frame, joints, arm, &targets[side], joints[arm.joints[2]], last_ends[side]);

        let (leg, foot) = (&frame.rig.legs[side], targets[2 + side]);
        let on_top = foot.normal.dot(up).clamp(0.0, 1.0);
        let position = foot.position + foot.normal * (TOE_GAP * leg.length() * (1.0 - on_top * on_top));
        let foot = LimbTarget { position, normal: up.lerp(foot.normal, on_top * on_top), ..foot };
        solve_limb(frame, joints, leg, &foot, foot_ik_poses[side], last_ends[2 + side]);
    }
}

/// Solves a limb to the blend from `free`, its end's pose with no target, to `target`. The back of the hand or the top
/// of the foot faces along the target's normal.
fn solve_limb(
    frame: &FigureFrame,
    joints: &mut Joints,
    limb: &LimbRig,
    target: &LimbTarget,
    free: Pose,
    last: Option<Vec3>,
) {
    if target.weight == 0.0 && free == joints[limb.joints[2]] {
        return;
    }
    let (axes, back) =
        (&frame.rig.axes, heading(target.normal, target.pointing.normalize_or_zero()).unwrap_or(frame.up()));
    let held = axes.orient(target.pointing, back) * axes.orient(limb.pointing, limb.back).conjugate();
    let rotation = free.rotation.slerp(held, target.weight).normalize();
    let mut end = free.transform_point(limb.contact).lerp(target.position, target.weight) - rotation * limb.contact;
    if !limb.is_leg() {
        let (offset, forward) = (end - joints[limb.joints[0]].position, frame.input.root.rotation * axes.forward());
        let clearance = SHOULDER_CLEARANCE * limb.length();
        let ahead =
            sqrt(clearance * clearance - flatten(offset, forward).length_squared()) - offset.dot(forward).max(0.0);
        end += forward * (ahead.max(0.0) * (4.0 * (1.0 - target.weight)).min(4.0 * target.weight).min(1.0));
    }
    let last = last.filter(|_| target.weight > 0.0 && frame.may_query());
    solve_ik(joints, limb, last.and_then(|last| detour(frame, joints, limb, joints.hips() + last, end)).unwrap_or(end));
    // A pole nearly parallel to the limb is unreliable, so weight it by its perpendicular part.
    let hinge = target.bend.cross(axis_of(joints, limb));
    let angle = swivel_angle(joints, limb, hinge) * target.weight * (POLE_WEIGHT_GAIN * hinge.length()).min(1.0);
    swivel(joints, limb, angle);
    joints.orient(limb.joints[2], rotation);
}

/// A waypoint for a wrist or ankle that is caught behind something, such as a hand under an eave: first back beside the
/// body, which the capsule keeps clear, and then up or down to the target's height.
fn detour(frame: &FigureFrame, joints: &Joints, limb: &LimbRig, from: Vec3, to: Vec3) -> Option<Vec3> {
    let probe = if limb.is_leg() { Probe::Foot } else { Probe::Hand };
    let is_blocked = |to: Vec3| ray_between(frame.queries, probe, from, to).is_some();
    // Just above its target it needs no detour: it slides down whatever is between.
    let has_risen = (0.0..3.0 * DETOUR_DISTANCE * limb.length()).contains(&(from - to).dot(frame.up()));
    if from.distance(to) < DETOUR_DISTANCE * limb.length() || has_risen || !is_blocked(to) {
        return None;
    }
    let (up, root) = (frame.up(), frame.input.root.position);
    let outward = flatten(joints[limb.joints[0]].position - joints.hips().midpoint(joints.shoulders()), up);
    let right = frame.input.root.rotation * frame.rig.axes.right();
    let beside = |point: Vec3| root + up * (point - root).dot(up) + right * (DETOUR_WIDTH * outward.dot(right));
    let level_with_target = beside(to) + up * (DETOUR_DISTANCE * limb.length()).copysign((to - from).dot(up));
    Some(if is_blocked(level_with_target) { beside(from) } else { level_with_target })
}
