//! The collision shape by which other bodies and areas find a character.

use crate::convert::{ToEngine, even_scale, rigid_inverse};
use crate::weak::Weak;
use clamber::CharacterOutput;
use godot::builtin::math::ApproxEq;
use godot::classes::node::InternalMode;
use godot::classes::{CapsuleShape3D, CollisionShape3D};
use godot::prelude::*;

#[derive(Debug, Default)]
pub struct CapsuleNode(Weak<CollisionShape3D>);

impl CapsuleNode {
    /// Each change rebuilds the body's shape, so none is made that is not needed.
    pub fn follow(&mut self, body: &mut Node3D, output: &CharacterOutput) {
        let mut node = self.0.get().unwrap_or_else(|| self.add_to(body));
        let Some(mut shape) = node.get_shape().and_then(|shape| shape.try_cast::<CapsuleShape3D>().ok()) else {
            return;
        };
        let capsule = output.body.capsule;
        if (shape.get_radius(), shape.get_height()) != (capsule.radius, capsule.height) {
            shape.set_radius(capsule.radius);
            shape.set_height(capsule.height);
        }
        // The body's scale is only drawn. The engines can't undo an uneven one.
        let basis = if body.is_inside_tree() { body.get_global_basis() } else { body.get_basis() };
        let unscaled = Transform3D::IDENTITY.scaled(Vector3::ONE / even_scale(basis).unwrap_or(1.0));
        let local = unscaled * rigid_inverse(output.root.engine()) * output.body.pose.engine();
        if !local.approx_eq(&node.get_transform()) {
            node.set_transform(local);
        }
    }

    /// It is internal, so it is neither saved with the scene nor duplicated.
    fn add_to(&mut self, body: &mut Node3D) -> Gd<CollisionShape3D> {
        let mut node = CollisionShape3D::new_alloc();
        node.set_shape(&CapsuleShape3D::new_gd());
        body.add_child_ex(&node).internal(InternalMode::FRONT).done();
        self.0 = Weak::to(Some(&node));
        node
    }
}
