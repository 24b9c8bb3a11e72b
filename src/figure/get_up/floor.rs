//! Keeps the limbs above the floor plane while getting up.

use crate::figure::joints::Joints;
use crate::figure::rig::{FigureRig, LimbRig};
use crate::math::{arc, flatten, power};
use glam::Vec3;

/// How far over the floor a knee or an elbow is kept, in leg lengths.
const JOINT_RADIUS: f32 = 0.05;
/// Lower clamp on cos²(bone's slope), which divides the lift. A near-vertical bone would otherwise whip sideways.
const MIN_SLOPE_COS_SQUARED: f32 = 0.5;

pub(super) fn limbs_of(rig: &FigureRig) -> [&LimbRig; 4] {
    [&rig.legs[0], &rig.legs[1], &rig.arms[0], &rig.arms[1]]
}

/// The floor penetration of a limb's root, middle and end joints. The floor passes through the origin.
pub(super) fn depths(joints: &Joints, rig: &FigureRig, limb: &LimbRig, normal: Vec3) -> [f32; 3] {
    let (radius, [root, middle, end]) =
        (JOINT_RADIUS * rig.leg_length(), limb.joints.map(|it| joints[it].position.dot(normal)));
    [radius - root, radius - middle, (0.7 * radius - end).max(-limb.contact_in(joints).dot(normal))]
        .map(|depth| depth.max(0.0))
}

/// Resolves the floor penetration that blending two poses causes, beyond the `allowed` depths that the ragdoll began
/// with. A horizontal bone swings up, and a vertical one raises the whole body. IK would flip a knee that the ragdoll
/// bent backward.
pub(super) fn keep_over_floor(joints: &mut Joints, rig: &FigureRig, normal: Vec3, allowed: [[f32; 3]; 4], weight: f32) {
    let limbs = limbs_of(rig).into_iter().zip(allowed);
    let lift = |joints: &Joints, (limb, allowed): (&LimbRig, [f32; 3]), joint: usize| {
        (depths(joints, rig, limb, normal)[joint] - allowed[joint]).max(0.0) * weight
    };
    let bone_to = |joints: &Joints, limb: &LimbRig, joint: usize| {
        joints[limb.joints[joint]].position - joints[limb.joints[joint - 1]].position
    };
    let raise_by = |joints: &mut Joints, joint: usize, gain: &dyn Fn(&Joints, &LimbRig) -> f32| {
        let most = limbs.clone().map(|it| lift(joints, it, joint) * gain(joints, it.0)).fold(0.0, f32::max);
        joints.shift(normal * most);
    };
    raise_by(joints, 0, &|_, _| 1.0);
    for joint in [1, 2] {
        raise_by(joints, joint, &|joints, limb| {
            power(bone_to(joints, limb, joint).normalize().dot(normal).min(0.0), 2)
        });
        for it @ (limb, _) in limbs.clone() {
            let (bone, end) = (bone_to(joints, limb, joint), joints[limb.joints[2]].rotation);
            let cos_squared = flatten(bone.normalize(), normal).length_squared().max(MIN_SLOPE_COS_SQUARED);
            let raised = bone + normal * (lift(joints, it, joint) / cos_squared);
            joints.turn(limb.joints[joint - 1], arc(bone.normalize(), raised.normalize_or(normal)));
            joints.orient(limb.joints[2], end);
        }
    }
}
