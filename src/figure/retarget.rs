//! Retargeting: between a pose in body space and one rig's bones.

use super::basis::Basis;
use super::joints::{Joint, Joints};
use super::limb::solve_ik;
use super::rig::{FigureRig, sign_of};
use crate::animation::{BodyPose, Bone, Bones};
use glam::{Quat, Vec3};

/// Half the hip width that a [`BodyPose`] assumes, in leg lengths. Wider or narrower hips shift the ankles to match.
const HALF_HIP_WIDTH: f32 = 0.11;

/// The minor bones: those that are not a [`Joint`], each with the joint that it follows rigidly through IK.
const MINOR_BONES: [(Bone, Joint); 7] = [
    (Bone::Chest, Joint::Chest),
    (Bone::UpperChest, Joint::Chest),
    (Bone::Neck, Joint::Chest),
    (Bone::LeftCollar, Joint::Chest),
    (Bone::RightCollar, Joint::Chest),
    (Bone::LeftToes, Joint::LeftAnkle),
    (Bone::RightToes, Joint::RightAnkle),
];

/// The minor bones' rotations, relative to those joints.
pub(super) type MinorRotations = [Quat; MINOR_BONES.len()];

impl FigureRig {
    /// The pose in body space of this rig's `bones`, which are in the root's space.
    pub fn capture(&self, bones: &Bones) -> BodyPose {
        let (basis, skeleton) = (Basis::new(&self.axes, Quat::IDENTITY), &self.skeleton);
        let model = Bones::from_fn(|bone| {
            let present = skeleton.nearest_present(bone);
            basis.rotation_parts(bones[present].rotation * skeleton.neutral[present].conjugate())
        });
        let local =
            |bone: Bone| BodyPose::base_of(bone).map_or(model[bone], |base| model[base].conjugate() * model[bone]);
        let root_to_body = |point: Vec3| basis.to_local(point - self.body_origin()) / self.leg_length();
        let hips = bones[Bone::LeftUpperLeg].position.midpoint(bones[Bone::RightUpperLeg].position);
        BodyPose {
            rotations: Bones::from_fn(|bone| local(bone).normalize()),
            hips: root_to_body(hips) - Vec3::Y,
            ankles: [0, 1].map(|side| {
                root_to_body(bones[Bone::FEET[side]].position) - self.hip_width_offset(model[Bone::Hips], side)
            }),
            curls: [BodyPose::RELAXED; 2],
        }
    }

    /// `pose` on this rig, in the root's space. IK puts the ankles in their places, whatever the legs' proportions.
    pub(super) fn retarget(&self, pose: &BodyPose) -> (Joints, MinorRotations) {
        let (basis, skeleton) = (Basis::new(&self.axes, Quat::IDENTITY), &self.skeleton);
        let mut model = pose.model_rotations();
        // Where a spine bone is missing, the one below takes the mean of the two.
        for pair in [[Bone::Chest, Bone::UpperChest], [Bone::Spine, Bone::Chest]] {
            if !skeleton.has(pair[1]) {
                model[pair[0]] = model[pair[0]].lerp(model[pair[1]], 0.5);
            }
        }
        let bones = skeleton.posed(Vec3::ZERO, |bone| basis.rotation(model[bone]) * skeleton.neutral[bone]);
        let mut joints = Joints::from_fn(|joint| bones[joint.bone()]);
        let minor = minor_of(&bones);
        joints.shift(self.body_to_root(pose.hips + Vec3::Y) - joints.hips());

        for (side, leg) in self.legs.iter().enumerate() {
            let foot = joints[leg.joints[2]].rotation;
            solve_ik(&mut joints, leg, self.ankle_of(pose, side, pose.ankles[side]));
            joints[leg.joints[2]].rotation = foot;
        }
        (joints, minor)
    }

    /// Where this rig's heel and toe are in `pose`, in body space, with heights over the floor.
    pub(super) fn sole_of(&self, pose: &BodyPose, side: usize) -> [Vec3; 2] {
        let (basis, foot) = (Basis::new(&self.axes, Quat::IDENTITY), Bone::FEET[side]);
        let ankle = self.ankle_of(pose, side, pose.ankles[side]);
        let rotation = basis.rotation(pose.rotations[foot]) * self.skeleton.neutral[foot];
        self.soles[side].sole().map(|end| basis.to_local(ankle + rotation * end) / self.leg_length())
    }

    /// The hip-to-ankle vector on this rig, in body space, for `pose` with its ankle at `ankle`.
    pub(super) fn hip_to_ankle(&self, pose: &BodyPose, side: usize, ankle: Vec3) -> Vec3 {
        let pelvis = pose.rotations[Bone::Hips];
        ankle + self.hip_width_offset(pelvis, side)
            - (pose.hips + Vec3::Y + pelvis * Vec3::X * (sign_of(side) * self.half_hip_width()))
    }

    /// Converts an `ankle` position of `pose` from body space to this rig's root space.
    pub(super) fn ankle_of(&self, pose: &BodyPose, side: usize, ankle: Vec3) -> Vec3 {
        self.body_to_root(ankle + self.hip_width_offset(pose.rotations[Bone::Hips], side))
    }

    /// All the bones of a pose. With no `minor` rotations those bones are as at rest.
    pub(super) fn bones(&self, joints: &Joints, minor: Option<&MinorRotations>) -> Bones {
        let (mut rotations, minor) = (Bones::<Quat>::default(), minor.copied().unwrap_or_else(|| self.rest_minor()));
        Joint::ALL.into_iter().for_each(|joint| rotations[joint.bone()] = joints[joint].rotation);
        for (index, (bone, joint)) in MINOR_BONES.into_iter().enumerate() {
            rotations[bone] = (joints[joint].rotation * minor[index]).normalize();
        }
        self.skeleton.posed(joints[Joint::Pelvis].position, |bone| rotations[bone])
    }

    pub(super) fn rest_minor(&self) -> MinorRotations {
        let rest = &self.skeleton.rest_rotations;
        MINOR_BONES.map(|(bone, joint)| rest[joint.bone()].conjugate() * rest[bone])
    }

    /// Rotates the upper body, spreading `turn` evenly over the spine's bones.
    pub(super) fn turn_spine(&self, joints: &mut Joints, minor: &mut MinorRotations, turn: Quat) {
        let (before, spine) =
            (self.bones(joints, Some(minor)), Bone::SPINE.into_iter().filter(|&bone| self.skeleton.has(bone)));
        let weight = |bone: Bone| match bone {
            _ if bone == Bone::Hips || Bone::LEGS.as_flattened().contains(&bone) => 0.0,
            _ => {
                spine.clone().filter(|&below| below as usize <= bone as usize).count() as f32
                    / spine.clone().count() as f32
            }
        };
        let turned = |bone: Bone| Quat::IDENTITY.slerp(turn, weight(bone)) * before[bone].rotation;
        let bones = self.skeleton.posed(before[Bone::Hips].position, turned);
        (*joints, *minor) = (Joints::from_fn(|joint| bones[joint.bone()]), minor_of(&bones));
    }

    /// As `capture`, from joints in the root's space.
    pub(super) fn capture_joints(&self, joints: &Joints) -> BodyPose {
        self.capture(&self.bones(joints, None))
    }

    /// Body space's origin: under the standing hips, at the height of the ankles.
    fn body_origin(&self) -> Vec3 {
        let (up, hips) = (self.axes.up(), self.rest.hips());
        let ankles = self.rest[Joint::LeftAnkle].position.midpoint(self.rest[Joint::RightAnkle].position);
        hips + up * (ankles - hips).dot(up)
    }

    /// Body space to root space.
    fn body_to_root(&self, point: Vec3) -> Vec3 {
        self.body_origin() + Basis::new(&self.axes, Quat::IDENTITY).vector(point) * self.leg_length()
    }

    /// The ankle's sideways offset for this rig's hip width, in body space.
    fn hip_width_offset(&self, pelvis: Quat, side: usize) -> Vec3 {
        (pelvis * Vec3::X).with_y(0.0) * (sign_of(side) * (self.half_hip_width() - HALF_HIP_WIDTH))
    }

    fn half_hip_width(&self) -> f32 {
        0.5 * self.rest[Joint::LeftHip].position.distance(self.rest[Joint::RightHip].position) / self.leg_length()
    }
}

pub(super) fn minor_of(bones: &Bones) -> MinorRotations {
    MINOR_BONES.map(|(bone, joint)| bones[joint.bone()].rotation.conjugate() * bones[bone].rotation)
}
