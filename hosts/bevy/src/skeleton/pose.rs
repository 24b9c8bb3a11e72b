//! A skeleton's joints, changed in world space.

use bevy::prelude::*;

/// A bone's scale that is a tenth of that of a model in millimetres.
const COLLAPSED_SCALE: f32 = 1e-4;

/// An entity on the way from the character to the end of a limb. Parents come before their children.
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
        let world = self.above(joint) * self.locals[joint];
        world.with_rotation(world.rotation.normalize())
    }

    fn above(&self, joint: usize) -> Transform {
        self.joints[joint].parent.map_or(self.root, |parent| self.world(parent))
    }

    /// Whether a limb is scaled to nothing, as games do to hide it or the whole model. IK has no answer for that.
    pub fn is_collapsed(&self, mut middles: impl Iterator<Item = usize>) -> bool {
        middles.any(|middle| self.world(middle).scale.abs().min_element() < COLLAPSED_SCALE)
    }

    pub fn set_rotation(&mut self, joint: usize, rotation: Quat) {
        self.locals[joint].rotation = (self.above(joint).rotation.inverse() * rotation).normalize();
    }

    /// Turns a joint about `pivot`, and then shifts it.
    pub fn displace(&mut self, joint: usize, pivot: Vec3, turn: Quat, shift: Vec3) {
        let (above, now) = (self.above(joint), self.world(joint));
        let arm = now.translation - pivot;
        self.locals[joint].translation += above.rotation.inverse() * (turn * arm - arm + shift) / above.scale;
        self.set_rotation(joint, turn * now.rotation);
    }
}
