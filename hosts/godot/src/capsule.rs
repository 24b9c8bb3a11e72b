//! The collision shape by which other bodies and areas find a character.

use crate::convert::{ToEngine, even_scale, rigid_inverse};
use crate::weak::Weak;
use clamber::{Capsule, CharacterOutput};
use godot::builtin::math::ApproxEq;
use godot::classes::node::InternalMode;
use godot::classes::{CapsuleShape3D, CollisionShape3D};
use godot::prelude::*;

#[derive(Debug, Default)]
pub struct CapsuleNode {
    node: Weak<CollisionShape3D>,
    /// What that was last given.
    shown: Option<(Capsule, Transform3D)>,
}

impl CapsuleNode {
    /// What to [`show`](Self::show), if anything has changed. Each change rebuilds the body's shape.
    pub fn change(&self, body: &Node3D, output: &CharacterOutput) -> Option<(Capsule, Transform3D)> {
        // The body's scale is only drawn. The engines can't undo an uneven one.
        let basis = if body.is_inside_tree() { body.get_global_basis() } else { body.get_basis() };
        let unscaled = Transform3D::IDENTITY.scaled(Vector3::ONE / even_scale(basis).unwrap_or(1.0));
        let local = unscaled * rigid_inverse(output.root.engine()) * output.body.pose.engine();
        let is_shown = self.shown.is_some_and(|(capsule, at)| capsule == output.body.capsule && local.approx_eq(&at));
        (!(is_shown && self.node.is_alive())).then_some((output.body.capsule, local))
    }

    pub fn show(&mut self, body: &mut Node3D, (capsule, local): (Capsule, Transform3D)) {
        let mut node = self.node.get().unwrap_or_else(|| self.add_to(body));
        let shape = node.get_shape().and_then(|shape| shape.try_cast::<CapsuleShape3D>().ok());
        if let Some(mut shape) =
            shape.filter(|it| (it.get_radius(), it.get_height()) != (capsule.radius, capsule.height))
        {
            shape.set_radius(capsule.radius);
            shape.set_height(capsule.height);
        }
        node.set_transform(local);
        self.shown = Some((capsule, local));
    }

    /// It is internal, so it is neither saved with the scene nor duplicated.
    fn add_to(&mut self, body: &mut Node3D) -> Gd<CollisionShape3D> {
        let mut node = CollisionShape3D::new_alloc();
        node.set_shape(&CapsuleShape3D::new_gd());
        body.add_child_ex(&node).internal(InternalMode::FRONT).done();
        self.node = Weak::to(Some(&node));
        node
    }
}
