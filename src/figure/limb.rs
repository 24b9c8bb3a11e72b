//! Two-bone IK on a figure's arm or leg.

use super::joints::Joints;
use super::rig::LimbRig;
use crate::math::{degrees, flatten, signed_angle, sqrt};
use crate::two_bone::{Goal, Limb, solve_unchecked};
use glam::{Quat, Vec3};

/// The most that a knee or an elbow bends, where calf meets thigh, and its cosine.
pub(super) const MAX_BEND: f32 = degrees(145.0);
const MAX_FOLD_COS: f32 = -0.819;
/// Soft IK: the last fraction of full extension is eased, so that the knee or elbow does not snap straight.
const SOFTNESS: f32 = 0.02;

/// The direction from the hip or shoulder to the ankle or wrist.
pub(super) fn axis_of(joints: &Joints, limb: &LimbRig) -> Vec3 {
    (joints[limb.joints[2]].position - joints[limb.joints[0]].position).normalize_or_zero()
}

/// The axis that the knee or elbow folds about. That joint points along `axis × hinge`.
pub(super) fn hinge_of(joints: &Joints, limb: &LimbRig) -> Vec3 {
    joints[limb.joints[0]].rotation * limb.hinge
}

/// Solves the wrist or ankle toward `end`, by the shortest swing. The hand or foot rotates with the lower bone.
pub(super) fn solve_ik(joints: &mut Joints, limb: &LimbRig, end: Vec3) {
    let ([upper, lower], [root, mid, last]) = (limb.lengths, limb.joints.map(|joint| joints[joint].position));
    // The shortest root-to-end distance, by the law of cosines.
    let folded = sqrt(upper * upper + lower * lower + 2.0 * upper * lower * MAX_FOLD_COS);
    let (direction, distance) = (end - root).normalize_and_length();
    let goal = Goal::new(if distance < folded { root + direction * folded } else { end }).with_softness(SOFTNESS);
    let solved = solve_unchecked(&Limb::new(root, mid, last).with_hinge(hinge_of(joints, limb)), &goal);
    joints.turn(limb.joints[0], solved.upper);
    joints.turn(limb.joints[1], solved.lower * solved.upper.conjugate());
}

/// The angle about the limb's axis that would line its hinge up with `hinge`.
pub(super) fn swivel_angle(joints: &Joints, limb: &LimbRig, hinge: Vec3) -> f32 {
    let axis = axis_of(joints, limb);
    signed_angle(flatten(hinge_of(joints, limb), axis), flatten(hinge, axis), axis)
}

/// Turns the limb about its own axis, which moves only the knee or elbow.
pub(super) fn swivel(joints: &mut Joints, limb: &LimbRig, angle: f32) {
    let axis = axis_of(joints, limb);
    if angle != 0.0 && axis != Vec3::ZERO {
        joints.turn(limb.joints[0], Quat::from_axis_angle(axis, angle));
    }
}

/// As `solve_ik`, with the knee or elbow pointing along `pole`.
pub(super) fn solve_ik_with_pole(joints: &mut Joints, limb: &LimbRig, end: Vec3, pole: Vec3) {
    solve_ik(joints, limb, end);
    let angle = swivel_angle(joints, limb, pole.cross(axis_of(joints, limb)));
    swivel(joints, limb, angle);
}
