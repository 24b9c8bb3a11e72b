//! Retargeting: between a pose in body space and one rig's bones.

use super::basis::Basis;
use super::joints::{Joint, Joints};
use super::limb::reach;
use super::rig::{FigureRig, sign_of};
use crate::animation::{BodyPose, Bone, Bones};
use glam::{Quat, Vec3};

/// Half the distance between the hip joints that a [`BodyPose`] is for, in leg lengths. Other hips take their feet along.
const HALF_HIP_WIDTH: f32 = 0.11;

/// The bones that are no [`Joint`], each with the joint that carries it through IK.
const MINOR_BONES: [(Bone, Joint); 7] = [
    (Bone::Chest, Joint::Chest),
    (Bone::UpperChest, Joint::Chest),
    (Bone::Neck, Joint::Chest),
    (Bone::LeftCollar, Joint::Chest),
    (Bone::RightCollar, Joint::Chest),
    (Bone::LeftToes, Joint::LeftAnkle),
    (Bone::RightToes, Joint::RightAnkle),
];

/// Their rotations, relative to those joints.
pub(super) type MinorRotations = [Quat; MINOR_BONES.len()];

impl FigureRig {
    /// The pose in body space of this rig's `bones`, which are in the root's space.
    pub fn capture(&self, bones: &Bones) -> BodyPose {
        let (basis, skeleton) = (Basis::new(&self.axes, Quat::IDENTITY), &self.skeleton);
        let model = Bones::from_fn(|bone| {
            let own = skeleton.own(bone);
            basis.rotation_parts(bones[own].rotation * skeleton.neutral[own].conjugate())
        });
        let local =
            |bone: Bone| BodyPose::base_of(bone).map_or(model[bone], |base| model[base].conjugate() * model[bone]);
        let place = |point: Vec3| basis.parts(point - self.body_origin()) / self.leg_length();
        let hips = bones[Bone::LeftUpperLeg].position.midpoint(bones[Bone::RightUpperLeg].position);
        BodyPose {
            rotations: Bones::from_fn(|bone| local(bone).normalize()),
            hips: place(hips) - Vec3::Y,
            ankles: [0, 1].map(|side| place(bones[Bone::FEET[side]].position) - self.widening(model[Bone::Hips], side)),
            curls: [BodyPose::RELAXED; 2],
        }
    }

    /// `pose` on this rig, in the root's space. IK puts the ankles in their places, whatever the legs' proportions.
    pub(super) fn retarget(&self, pose: &BodyPose) -> (Joints, MinorRotations) {
        let (basis, skeleton) = (Basis::new(&self.axes, Quat::IDENTITY), &self.skeleton);
        let mut model = pose.model_rotations();
        // A bone that stands for several of the spine takes their mean.
        for pair in [[Bone::Chest, Bone::UpperChest], [Bone::Spine, Bone::Chest]] {
            if !skeleton.has(pair[1]) {
                model[pair[0]] = model[pair[0]].lerp(model[pair[1]], 0.5);
            }
        }
        let bones = skeleton.posed(Vec3::ZERO, |bone| basis.rotation(model[bone]) * skeleton.neutral[bone]);
        let mut joints = Joints::from_fn(|joint| bones[joint.bone()]);
        let minor = minor_of(&bones);
        joints.shift(self.point(pose.hips + Vec3::Y) - joints.hips());

        for (side, leg) in self.legs.iter().enumerate() {
            let foot = joints[leg.joints[2]].rotation;
            reach(&mut joints, leg, self.ankle_of(pose, side, pose.ankles[side]));
            joints[leg.joints[2]].rotation = foot;
        }
        (joints, minor)
    }

    /// Where this rig's heel and toe are in `pose`, in body space, with heights over the floor.
    pub(super) fn sole_of(&self, pose: &BodyPose, side: usize) -> [Vec3; 2] {
        let (basis, foot) = (Basis::new(&self.axes, Quat::IDENTITY), Bone::FEET[side]);
        let ankle = self.ankle_of(pose, side, pose.ankles[side]);
        let rotation = basis.rotation(pose.rotations[foot]) * self.skeleton.neutral[foot];
        self.soles[side].sole().map(|end| basis.parts(ankle + rotation * end) / self.leg_length())
    }

    /// From this rig's hip in `pose` to an ankle at this place, in body space.
    pub(super) fn leg_of(&self, pose: &BodyPose, side: usize, ankle: Vec3) -> Vec3 {
        let pelvis = pose.rotations[Bone::Hips];
        ankle + self.widening(pelvis, side)
            - (pose.hips + Vec3::Y + pelvis * Vec3::X * (sign_of(side) * self.half_hip_width()))
    }

    /// Where an ankle at this place in `pose` is, in the root's space.
    pub(super) fn ankle_of(&self, pose: &BodyPose, side: usize, ankle: Vec3) -> Vec3 {
        self.point(ankle + self.widening(pose.rotations[Bone::Hips], side))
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

    /// Turns all that is above the hips, by an equal share at each bone of the spine.
    pub(super) fn turn_spine(&self, joints: &mut Joints, minor: &mut MinorRotations, turn: Quat) {
        let (before, spine) =
            (self.bones(joints, Some(minor)), Bone::SPINE.into_iter().filter(|&bone| self.skeleton.has(bone)));
        let share = |bone: Bone| match bone {
            _ if bone == Bone::Hips || Bone::LEGS.as_flattened().contains(&bone) => 0.0,
            _ => {
                spine.clone().filter(|&below| below as usize <= bone as usize).count() as f32
                    / spine.clone().count() as f32
            }
        };
        let turned = |bone: Bone| Quat::IDENTITY.slerp(turn, share(bone)) * before[bone].rotation;
        let bones = self.skeleton.posed(before[Bone::Hips].position, turned);
        (*joints, *minor) = (Joints::from_fn(|joint| bones[joint.bone()]), minor_of(&bones));
    }

    /// The pose of joints in the root's space.
    pub(super) fn capture_joints(&self, joints: &Joints) -> BodyPose {
        self.capture(&self.bones(joints, None))
    }

    /// Under the standing hips, at the height of the ankles.
    fn body_origin(&self) -> Vec3 {
        let (up, hips) = (self.axes.up(), self.rest.hips());
        let ankles = self.rest[Joint::LeftAnkle].position.midpoint(self.rest[Joint::RightAnkle].position);
        hips + up * (ankles - hips).dot(up)
    }

    fn point(&self, parts: Vec3) -> Vec3 {
        self.body_origin() + Basis::new(&self.axes, Quat::IDENTITY).vector(parts) * self.leg_length()
    }

    /// How much further out this rig's ankle is than a [`BodyPose`] has it.
    fn widening(&self, pelvis: Quat, side: usize) -> Vec3 {
        (pelvis * Vec3::X).with_y(0.0) * (sign_of(side) * (self.half_hip_width() - HALF_HIP_WIDTH))
    }

    fn half_hip_width(&self) -> f32 {
        0.5 * self.rest[Joint::LeftHip].position.distance(self.rest[Joint::RightHip].position) / self.leg_length()
    }
}

pub(super) fn minor_of(bones: &Bones) -> MinorRotations {
    MINOR_BONES.map(|(bone, joint)| bones[joint.bone()].rotation.conjugate() * bones[bone].rotation)
}
