//! Limb IK: hands and feet go to a move's targets.

use super::frame::FigureFrame;
use super::joints::Joints;
use super::limb::{axis_of, reach, swivel, swivel_to};
use super::rig::LimbRig;
use super::targets::LimbTarget;
use crate::body::space::Pose;
use crate::math::{flatten, heading, sqrt};
use crate::query::Probe;
use glam::Vec3;

/// How far a toe on a wall is kept off it, in leg lengths: the thickness of a shoe's toe.
const TOE_GAP: f32 = 0.025;
/// How far in front of its shoulder a hand passes on its way to a hold, in arm lengths. Any nearer, the elbow would whip round.
const PASSES_AT: f32 = 0.45;
/// How far from its target an end is late, in its limb's lengths, and how far out it passes the body, in its shoulder's or hip's offsets.
const LATE: f32 = 0.15;
const BESIDE: f32 = 1.6;
/// One over the sine of the angle from a limb's axis at which its pole counts in full.
const POLE_TRUST: f32 = 3.0;

/// `targets` are the hands' and then the feet's. `stood` is each foot before the posture moved the trunk: a foot with no
/// target stays there while it can. `ends` are where the wrists and ankles were, from the hips.
pub(super) fn take(
    frame: &FigureFrame,
    joints: &mut Joints,
    targets: &[LimbTarget; 4],
    stood: [Pose; 2],
    ends: [Option<Vec3>; 4],
) {
    let up = frame.up();
    for side in [0, 1] {
        let arm = &frame.rig.arms[side];
        put(frame, joints, arm, &targets[side], joints[arm.joints[2]], ends[side]);

        let (leg, foot) = (&frame.rig.legs[side], targets[2 + side]);
        let on_top = foot.normal.dot(up).clamp(0.0, 1.0);
        let position = foot.position + foot.normal * (TOE_GAP * leg.length() * (1.0 - on_top * on_top));
        let foot = LimbTarget { position, normal: up.lerp(foot.normal, on_top * on_top), ..foot };
        put(frame, joints, leg, &foot, stood[side], ends[2 + side]);
    }
}

/// Takes a limb's end from `free` to its target, by the target's weight. The back of the hand or the top of the foot
/// faces along the target's normal.
fn put(frame: &FigureFrame, joints: &mut Joints, limb: &LimbRig, target: &LimbTarget, free: Pose, last: Option<Vec3>) {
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
        let least = PASSES_AT * limb.length();
        let ahead = sqrt(least * least - flatten(offset, forward).length_squared()) - offset.dot(forward).max(0.0);
        end += forward * (ahead.max(0.0) * (4.0 * (1.0 - target.weight)).min(4.0 * target.weight).min(1.0));
    }
    let last = last.filter(|_| target.weight > 0.0 && frame.may_ask());
    reach(joints, limb, last.and_then(|last| detour(frame, joints, limb, joints.hips() + last, end)).unwrap_or(end));
    // A pole that is nearly along the limb is unreliable, so it counts by its length across it.
    let hinge = target.bend.cross(axis_of(joints, limb));
    let angle = swivel_to(joints, limb, hinge) * target.weight * (POLE_TRUST * hinge.length()).min(1.0);
    swivel(joints, limb, angle);
    joints.orient(limb.joints[2], rotation);
}

/// Where to go first, for an end that is hooked behind something, as a hand is under an eave: back beside the body, which the
/// capsule keeps clear, and then along that to its target's height.
fn detour(frame: &FigureFrame, joints: &Joints, limb: &LimbRig, from: Vec3, to: Vec3) -> Option<Vec3> {
    let is_blocked = |to: Vec3| {
        let (direction, distance) = (to - from).normalize_and_length();
        frame.scout.ray(if limb.is_leg() { Probe::Foot } else { Probe::Hand }, from, direction, distance).is_some()
    };
    // From just over its target it comes down along whatever is between.
    let has_risen = (0.0..3.0 * LATE * limb.length()).contains(&(from - to).dot(frame.up()));
    if from.distance(to) < LATE * limb.length() || has_risen || !is_blocked(to) {
        return None;
    }
    let (up, root) = (frame.up(), frame.input.root.position);
    let outward = flatten(joints[limb.joints[0]].position - joints.hips().midpoint(joints.shoulders()), up);
    let right = frame.input.root.rotation * frame.rig.axes.right();
    let beside = |point: Vec3| root + up * (point - root).dot(up) + right * (BESIDE * outward.dot(right));
    let level_with_target = beside(to) + up * (LATE * limb.length()).copysign((to - from).dot(up));
    Some(if is_blocked(level_with_target) { beside(from) } else { level_with_target })
}
