//! Applies a get-up key to a rig.

use super::keys::{self, Key};
use crate::figure::basis::Basis;
use crate::figure::joints::{Joint, Joints};
use crate::figure::limb::solve_ik_with_pole;
use crate::figure::rig::{FigureRig, sign_of};
use crate::math::smoothing::smoothstep;
use crate::math::{degrees, inverse_lerp_clamped};
use glam::{Quat, Vec3};

/// The fraction of the trunk's pitch that the head counter-rotates by, and its limit.
const HEAD_LIFT: f32 = 0.45;
const MAX_HEAD_LIFT: f32 = degrees(30.0);

/// A bone's rotation relative to its parent.
pub(super) fn local_rotation(joints: &Joints, joint: Joint) -> Quat {
    joint.parent().map_or(Quat::IDENTITY, |parent| joints[parent].rotation.conjugate()) * joints[joint].rotation
}

/// In the root's space.
pub(super) fn pose_of(rig: &FigureRig, key: &Key) -> Joints {
    let (upright, length, mut joints) = (Basis::new(&rig.axes, Quat::IDENTITY), rig.leg_length(), rig.rest);
    let place = |parts: Vec3, side: usize| upright.vector(parts.with_x(parts.x * sign_of(side))) * length;
    joints.shift(place(key.hips, 1) - joints.hips());
    let pelvis = upright.turn(key.pelvis);
    joints.turn(Joint::Pelvis, pelvis);
    let curl = if rig.has(Joint::Chest) { upright.turned(pelvis).turn(key.chest) } else { Quat::IDENTITY };
    joints.turn(Joint::Chest, curl);
    let chest = upright.turned(curl * pelvis);
    if rig.has(Joint::Head) {
        let lift = (HEAD_LIFT * (key.pelvis.x + key.chest.x)).clamp(-MAX_HEAD_LIFT, MAX_HEAD_LIFT);
        joints.turn(Joint::Head, chest.pitch(-lift));
    }
    for side in [0, 1] {
        let (leg, arm, outward) = (&rig.legs[side], &rig.arms[side], upright.right * sign_of(side));
        let rest_ankle = rig.rest[leg.joints[2]];
        let ankle =
            place(key.ankles[side], side) + upright.up * (rest_ankle.position.dot(upright.up) - keys::ANKLE * length);
        let span = upright.to_local(ankle - joints[leg.joints[0]].position).normalize_or_zero();
        solve_ik_with_pole(&mut joints, leg, ankle, upright.vector(Vec3::new(0.0, span.z, -span.y)) + 0.15 * outward);
        joints.orient(leg.joints[2], upright.turn(key.feet[side]) * rest_ankle.rotation);

        solve_ik_with_pole(
            &mut joints,
            arm,
            place(key.wrists[side], side),
            0.8 * outward - chest.forward - 0.5 * chest.up,
        );
        let flat = rig.axes.orient(upright.forward + 0.5 * outward, upright.up)
            * rig.axes.orient(arm.pointing, arm.back).conjugate();
        let planted = smoothstep(inverse_lerp_clamped(8.0 * keys::WRIST, keys::WRIST, key.wrists[side].y));
        joints.orient(arm.joints[2], joints[arm.joints[2]].rotation.slerp(flat, planted));
    }
    joints
}

/// Blends local rotations, so no limb is stretched or takes the long way round.
pub(super) fn blend(joints: &mut Joints, other: &Joints, t: f32) {
    let own = *joints;
    for joint in Joint::ALL.into_iter().filter(|_| t > 0.0) {
        let parent = joint.parent().map_or(Quat::IDENTITY, |parent| joints[parent].rotation);
        joints.orient(joint, parent * local_rotation(&own, joint).slerp(local_rotation(other, joint), t));
    }
    joints.shift(own[Joint::Pelvis].position.lerp(other[Joint::Pelvis].position, t) - joints[Joint::Pelvis].position);
}
