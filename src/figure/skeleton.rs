//! A rig's whole humanoid, and forward kinematics over it.

use crate::animation::{Bone, Bones};
use crate::body::space::Pose;
use glam::{Quat, Vec3};

/// Rotations are in the root's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Skeleton {
    /// Whether the rig has each bone. A missing bone copies its parent's pose.
    present: Bones<bool>,
    /// Each bone's position in its parent's local space.
    offsets: Bones<Vec3>,
    pub rest_rotations: Bones<Quat>,
    /// Each bone's rotation in the neutral pose of body space.
    pub neutral: Bones<Quat>,
}

impl Skeleton {
    /// `to_neutral` turns each bone from its rest pose to the neutral one.
    pub fn new(rest: &Bones, to_neutral: &Bones<Quat>) -> Self {
        let offset = |bone: Bone| Some(rest[bone.parent()?].inverse_transform_point(rest[bone].position));
        Self {
            present: Bones::from_fn(|bone| bone.parent().is_none_or(|parent| rest[parent] != rest[bone])),
            offsets: Bones::from_fn(|bone| offset(bone).unwrap_or_default()),
            rest_rotations: Bones::from_fn(|bone| rest[bone].rotation),
            neutral: Bones::from_fn(|bone| (to_neutral[bone] * rest[bone].rotation).normalize()),
        }
    }

    pub fn has(&self, bone: Bone) -> bool {
        self.present[bone]
    }

    /// `bone`, or its nearest ancestor that the rig has.
    pub fn nearest_present(&self, bone: Bone) -> Bone {
        bone.parent().filter(|_| !self.has(bone)).map_or(bone, |parent| self.nearest_present(parent))
    }

    /// Forward kinematics from absolute rotations, with the hips bone at `pelvis`.
    pub fn posed(&self, pelvis: Vec3, rotation: impl Fn(Bone) -> Quat) -> Bones {
        let mut bones = Bones::<Pose>::default();
        for bone in Bone::ALL {
            bones[bone] = match bone.parent() {
                Some(parent) if !self.has(bone) => bones[parent],
                Some(parent) => Pose::new(bones[parent].transform_point(self.offsets[bone]), rotation(bone)),
                None => Pose::new(pelvis, rotation(bone)),
            };
        }
        bones
    }
}
