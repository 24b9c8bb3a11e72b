//! Keeps a body that is getting up over its floor.

use crate::figure::joints::Joints;
use crate::figure::rig::{FigureRig, LimbRig};
use crate::math::{arc, flatten, power};
use glam::Vec3;

/// How far over the floor a knee or an elbow is kept, in leg lengths.
const FLESH: f32 = 0.05;
/// A steeper bone is swung up no harder than one with this squared cosine of its slope, or it would whip sideways.
const MOST_UPRIGHT: f32 = 0.5;

pub(super) fn limbs_of(rig: &FigureRig) -> [&LimbRig; 4] {
    [&rig.legs[0], &rig.legs[1], &rig.arms[0], &rig.arms[1]]
}

/// How far each of a limb's joints is too low, from its root down.
pub(super) fn depths(joints: &Joints, rig: &FigureRig, limb: &LimbRig, normal: Vec3) -> [f32; 3] {
    let (least, [root, middle, end]) =
        (FLESH * rig.leg_length(), limb.joints.map(|it| joints[it].position.dot(normal)));
    [least - root, least - middle, (0.7 * least - end).max(-limb.contact_in(joints).dot(normal))]
        .map(|depth| depth.max(0.0))
}

/// A body that is on its way between two poses would cut through the floor. A ragdoll's may begin in it, by what is `excused`.
/// A level bone swings up, and an upright one props up the whole body. IK would flip a knee that the ragdoll bent backward.
pub(super) fn keep_over_floor(joints: &mut Joints, rig: &FigureRig, normal: Vec3, excused: [[f32; 3]; 4], weight: f32) {
    let limbs = limbs_of(rig).into_iter().zip(excused);
    let lift = |joints: &Joints, (limb, excused): (&LimbRig, [f32; 3]), joint: usize| {
        (depths(joints, rig, limb, normal)[joint] - excused[joint]).max(0.0) * weight
    };
    let bone_to = |joints: &Joints, limb: &LimbRig, joint: usize| {
        joints[limb.joints[joint]].position - joints[limb.joints[joint - 1]].position
    };
    let raise_by = |joints: &mut Joints, joint: usize, share: &dyn Fn(&Joints, &LimbRig) -> f32| {
        let most = limbs.clone().map(|it| lift(joints, it, joint) * share(joints, it.0)).fold(0.0, f32::max);
        joints.shift(normal * most);
    };
    raise_by(joints, 0, &|_, _| 1.0);
    for joint in [1, 2] {
        raise_by(joints, joint, &|joints, limb| {
            power(bone_to(joints, limb, joint).normalize().dot(normal).min(0.0), 2)
        });
        for it @ (limb, _) in limbs.clone() {
            let (bone, end) = (bone_to(joints, limb, joint), joints[limb.joints[2]].rotation);
            let level = flatten(bone.normalize(), normal).length_squared().max(MOST_UPRIGHT);
            let raised = bone + normal * (lift(joints, it, joint) / level);
            joints.turn(limb.joints[joint - 1], arc(bone.normalize(), raised.normalize_or(normal)));
            joints.orient(limb.joints[2], end);
        }
    }
}
