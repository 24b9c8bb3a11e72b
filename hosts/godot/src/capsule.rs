//! The collision shape by which other bodies and areas find a character.

use crate::convert::ToEngine;
use clamber::CharacterOutput;
use godot::builtin::math::ApproxEq;
use godot::classes::node::InternalMode;
use godot::classes::{CapsuleShape3D, CollisionShape3D};
use godot::prelude::*;

#[derive(Clone, Debug)]
pub struct CapsuleNode {
    node: Gd<CollisionShape3D>,
    shape: Gd<CapsuleShape3D>,
}

impl CapsuleNode {
    /// It is internal, so it is neither saved with the scene nor duplicated.
    pub fn under(body: &mut Node) -> Self {
        let (mut node, shape) = (CollisionShape3D::new_alloc(), CapsuleShape3D::new_gd());
        node.set_shape(&shape);
        body.add_child_ex(&node).internal(InternalMode::FRONT).done();
        Self { node, shape }
    }

    /// Each change rebuilds the body's shape, so none is made that is not needed.
    pub fn follow(&mut self, output: &CharacterOutput) {
        let capsule = output.body.capsule;
        if (self.shape.get_radius(), self.shape.get_height()) != (capsule.radius, capsule.height) {
            self.shape.set_radius(capsule.radius);
            self.shape.set_height(capsule.height);
        }
        let local = output.root.engine().affine_inverse() * output.body.pose.engine();
        if !local.approx_eq(&self.node.get_transform()) {
            self.node.set_transform(local);
        }
    }
}
