//! Reads and edits a skeleton's local transforms in world space.

use bevy::prelude::*;

/// A bone with a world scale under this counts as hidden. It is a tenth of the scale of a model in millimetres.
const COLLAPSED_SCALE: f32 = 1e-4;

/// An entity in the hierarchy between the character and a posed bone. Parents are listed before their children.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    pub entity: Entity,
    pub parent: Option<usize>,
    pub rest: Transform,
}

pub(super) struct Pose<'a> {
    pub joints: &'a [Joint],
    pub locals: &'a mut [Transform],
    /// The character's own global transform.
    pub root: Transform,
}

impl Pose<'_> {
    pub fn world(&self, joint: usize) -> Transform {
        let world = self.parent_world(joint) * self.locals[joint];
        world.with_rotation(world.rotation.normalize())
    }

    fn parent_world(&self, joint: usize) -> Transform {
        self.joints[joint].parent.map_or(self.root, |parent| self.world(parent))
    }

    /// Whether a limb is scaled to zero, as games do to hide it or the whole model. IK cannot solve that.
    pub fn is_collapsed(&self, mut mid_joints: impl Iterator<Item = usize>) -> bool {
        mid_joints.any(|mid_joint| self.world(mid_joint).scale.abs().min_element() < COLLAPSED_SCALE)
    }

    pub fn set_rotation(&mut self, joint: usize, rotation: Quat) {
        self.locals[joint].rotation = (self.parent_world(joint).rotation.inverse() * rotation).normalize();
    }

    /// Rotates a joint about `pivot`, and then translates it, all in world space.
    pub fn displace(&mut self, joint: usize, pivot: Vec3, rotation: Quat, translation: Vec3) {
        let (parent, now) = (self.parent_world(joint), self.world(joint));
        let arm = now.translation - pivot;
        self.locals[joint].translation +=
            parent.rotation.inverse() * (rotation * arm - arm + translation) / parent.scale;
        self.set_rotation(joint, rotation * now.rotation);
    }
}
