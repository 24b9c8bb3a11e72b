//! Puts the climber's posture and limb targets on a pose.

use super::ClamberSkeleton;
use super::pose::Pose;
use super::rig::{Limb, Rig};
use crate::convert::{ToBevy, ToCore};
use crate::{ClamberOutput, LimbTarget};
use bevy::prelude::*;
use clamber::{Error, two_bone};

/// How far the fingers of a hand that holds on are opened toward their rest pose.
const OPEN_HAND: f32 = 0.85;

/// Leans the spine into a turn, and takes the trunk out of its walking animation for a climb.
pub(super) fn carry_trunk(pose: &mut Pose, rig: &Rig, output: &ClamberOutput, skeleton: &ClamberSkeleton) {
    if let Some(spine) = rig.spine.filter(|_| skeleton.lean && output.lean != 0.0) {
        let lean = Quat::from_axis_angle(pose.root.rotation * Vec3::NEG_Z, output.lean);
        pose.set_rotation(spine, lean * pose.world(spine).rotation);
    }
    if skeleton.climbing_limbs && !rig.arms.is_empty() && output.posture.weight > 0.0 {
        rig.trunk.iter().for_each(|&joint| pose.relax(joint, output.posture.weight));
    }
}

pub(super) fn reach(pose: &mut Pose, rig: &Rig, output: &ClamberOutput) -> Result<(), Error> {
    let ([_, _], [_, _]) = (&rig.legs[..], &rig.arms[..]) else { return Ok(()) };
    let (posture, up) = (output.posture, pose.root.rotation * Vec3::Y);
    let stood = [0, 1].map(|side| rig.legs[side].joints.map(|joint| pose.world(joint)));
    if posture.weight > 0.0 {
        let hips = stood[0][0].translation.midpoint(stood[1][0].translation);
        pose.displace(rig.pelvis, hips, posture.rotation, posture.offset);
    }
    for (side, [.., stood_foot]) in stood.into_iter().enumerate() {
        let (arm, hand) = (&rig.arms[side], &output.hands[side]);
        if hand.weight > 0.0 {
            rig.fingers[side].iter().for_each(|&finger| pose.relax(finger, OPEN_HAND * hand.weight));
            solve(pose, arm, hand, hand.normal, pose.world(arm.joints[2]))?;
        }
        // A leg that holds nothing keeps its foot where it stood, for as long as it can, whatever the hips do.
        let foot = &output.feet[side];
        if foot.weight > 0.0 || posture.weight > 0.0 {
            solve(pose, &rig.legs[side], foot, up.lerp(foot.normal, foot.normal.dot(up).max(0.0)), stood_foot)?;
        }
    }
    Ok(())
}

/// Takes a limb's end from `free` to its target, by the target's weight. `back` is the way that the back of the hand or
/// the top of the foot should face.
fn solve(pose: &mut Pose, limb: &Limb, target: &LimbTarget, back: Vec3, free: Transform) -> Result<(), Error> {
    let facing = |forward: Vec3, up: Vec3| Transform::IDENTITY.looking_to(forward, up).rotation;
    let turn = facing(target.pointing, back) * facing(limb.pointing, limb.back).inverse();
    let end = free.translation.lerp(target.position - turn * limb.contact, target.weight);

    let [upper, lower, last] = limb.joints;
    let (root, hinge) = (pose.world(upper).translation, pose.world(upper).rotation * limb.hinge);
    let animated_bend = (pose.world(last).translation - root).cross(hinge).normalize_or_zero();
    let pole = root + animated_bend.lerp(target.bend, target.weight) * limb.length();
    // One solve twists a limb by a quarter turn at most once it has swung, so that it never flips.
    for _ in 0..2 {
        let [root, mid, tip] = limb.joints.map(|joint| pose.world(joint));
        let posed = two_bone::Limb::new(root.translation.core(), mid.translation.core(), tip.translation.core());
        let goal = two_bone::Goal::new(end.core()).with_pole(pole.core());
        let solved = two_bone::solve(&posed.with_hinge((root.rotation * limb.hinge).core()), &goal)?;
        pose.set_rotation(upper, solved.upper.bevy() * root.rotation);
        pose.set_rotation(lower, solved.lower.bevy() * mid.rotation);
    }
    pose.set_rotation(last, free.rotation.slerp(turn * limb.rest[2].rotation, target.weight));
    Ok(())
}
