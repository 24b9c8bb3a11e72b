//! A pose that fits any rig.

use super::bone::{Bone, Bones};
use glam::{Quat, Vec3};

/// Reflects a vector from left to right.
pub(super) const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

/// A pose in body space. With no rotations the body stands straight, with its arms down and its palms in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyPose {
    /// Each bone's rotation, relative to its [base](Self::base_of).
    pub rotations: Bones<Quat>,
    /// The hips' offset from their position over straight legs.
    pub hips: Vec3,
    /// The left and right ankle positions. The origin is under the standing hips, at standing ankle height.
    pub ankles: [Vec3; 2],
    /// The left and right finger curl, from 0 (rest pose) to 1 (a fist).
    pub curls: [f32; 2],
}

impl BodyPose {
    /// The curl of an idle hand.
    pub const RELAXED: f32 = 0.3;

    /// The bone that a rotation is relative to. A foot's is relative to the root, as the pelvis's is, so that it stays
    /// flat whatever is done to the leg.
    pub const fn base_of(bone: Bone) -> Option<Bone> {
        if matches!(bone, Bone::LeftFoot | Bone::RightFoot) { None } else { bone.parent() }
    }

    /// Each bone's rotation relative to the root.
    pub fn model_rotations(&self) -> Bones<Quat> {
        let mut model = self.rotations;
        for bone in Bone::ALL {
            if let Some(base) = Self::base_of(bone) {
                model[bone] = model[base] * self.rotations[bone];
            }
        }
        model
    }

    /// Moves the whole body.
    pub fn shift(&mut self, offset: Vec3) {
        self.hips += offset;
        self.ankles = self.ankles.map(|ankle| ankle + offset);
    }

    /// Turns the whole body about the root's up axis, to the right by `angle` radians.
    pub fn turn(&mut self, angle: f32) {
        let (yaw, hips) = (Quat::from_rotation_y(angle), self.hips);
        self.rotate(yaw);
        self.shift(yaw * hips - hips);
    }

    /// Rotates the whole body about its hips.
    pub fn rotate(&mut self, rotation: Quat) {
        let pivot = self.hips + Vec3::Y;
        self.ankles = self.ankles.map(|ankle| pivot + rotation * (ankle - pivot));
        for bone in [Bone::Hips, Bone::LeftFoot, Bone::RightFoot] {
            self.rotations[bone] = rotation * self.rotations[bone];
        }
    }

    /// The mean rotation of the pelvis and the spine.
    pub(crate) fn trunk_rotation(&self) -> Quat {
        let pelvis = self.rotations[Bone::Hips];
        let [_, sum] = Bone::SPINE.into_iter().fold([pelvis; 2], |[below, sum], bone| {
            let model = below * self.rotations[bone];
            [model, sum + model * model.dot(pelvis).signum()]
        });
        Quat::from_vec4(glam::Vec4::from(sum).normalize_or(glam::Vec4::W))
    }

    /// Removes the trunk's rotation and the hips' offset, which a move's posture supplies instead.
    pub(crate) fn uprighted(mut self) -> Self {
        self.rotate(self.trunk_rotation().conjugate());
        self.shift(-self.hips);
        self
    }

    pub(super) fn mirror(&mut self) {
        self.rotations.swap_sides();
        self.curls.reverse();
        self.rotations.0.iter_mut().for_each(|turn| *turn = Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w));
        (self.hips, self.ankles) = (self.hips * MIRROR, [self.ankles[1] * MIRROR, self.ankles[0] * MIRROR]);
    }
}
