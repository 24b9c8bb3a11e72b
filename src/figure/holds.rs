//! Limb IK: hands and feet go to a move's targets.

use super::frame::FigureFrame;
use super::joints::Joints;
use super::limb::{axis_of, reach, swivel, swivel_to};
use super::rig::LimbRig;
use super::targets::LimbTarget;
use crate::body::space::Pose;
use crate::math::{flatten, sqrt};

/// How far a toe on a wall is kept off it, in leg lengths: the thickness of a shoe's toe.
const TOE_GAP: f32 = 0.025;
/// How far in front of its shoulder a hand passes on its way to a hold, in arm lengths. Any nearer, the elbow would whip round.
const PASSES_AT: f32 = 0.45;
/// One over the sine of the angle from a limb's axis at which its pole counts in full.
const POLE_TRUST: f32 = 3.0;

/// `targets` are the hands' and then the feet's. `stood` is each foot before the posture moved the trunk: a foot with no
/// target stays there while it can.
pub(super) fn take(frame: &FigureFrame, joints: &mut Joints, targets: &[LimbTarget; 4], stood: [Pose; 2]) {
    let up = frame.up();
    for side in [0, 1] {
        let arm = &frame.rig.arms[side];
        put(frame, joints, arm, &targets[side], joints[arm.joints[2]]);

        let (leg, foot) = (&frame.rig.legs[side], targets[2 + side]);
        let on_top = foot.normal.dot(up).clamp(0.0, 1.0);
        let position = foot.position + foot.normal * (TOE_GAP * leg.length() * (1.0 - on_top * on_top));
        let foot = LimbTarget { position, normal: up.lerp(foot.normal, on_top * on_top), ..foot };
        put(frame, joints, leg, &foot, stood[side]);
    }
}

/// Takes a limb's end from `free` to its target, by the target's weight. The back of the hand or the top of the foot
/// faces along the target's normal.
fn put(frame: &FigureFrame, joints: &mut Joints, limb: &LimbRig, target: &LimbTarget, free: Pose) {
    if target.weight == 0.0 && free == joints[limb.joints[2]] {
        return;
    }
    let (axes, back) = (&frame.rig.axes, target.normal.normalize_or(frame.up()));
    let held = axes.orient(target.pointing, back) * axes.orient(limb.pointing, limb.back).conjugate();
    let rotation = free.rotation.slerp(held, target.weight).normalize();
    let mut end = free.transform_point(limb.contact).lerp(target.position, target.weight) - rotation * limb.contact;
    if !limb.is_leg() {
        let (offset, forward) = (end - joints[limb.joints[0]].position, frame.input.root.rotation * axes.forward());
        let least = PASSES_AT * limb.length();
        let ahead = sqrt(least * least - flatten(offset, forward).length_squared()) - offset.dot(forward).max(0.0);
        end += forward * (ahead.max(0.0) * (4.0 * (1.0 - target.weight)).min(4.0 * target.weight).min(1.0));
    }
    reach(joints, limb, end);
    // A pole that is nearly along the limb is unreliable, so it counts by its length across it.
    let hinge = target.bend.cross(axis_of(joints, limb));
    let angle = swivel_to(joints, limb, hinge) * target.weight * (POLE_TRUST * hinge.length()).min(1.0);
    swivel(joints, limb, angle);
    joints.orient(limb.joints[2], rotation);
}
