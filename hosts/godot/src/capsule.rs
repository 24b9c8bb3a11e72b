//! The collision shape by which other bodies and areas find a character.

use crate::convert::{ToEngine, rigid_inverse, uniform_scale};
use crate::weak::Weak;
use clamber::{Capsule, CharacterOutput};
use godot::builtin::math::ApproxEq;
use godot::classes::node::InternalMode;
use godot::classes::{CapsuleShape3D, CollisionShape3D};
use godot::prelude::*;

#[derive(Debug, Default)]
pub struct CapsuleNode {
    node: Weak<CollisionShape3D>,
    /// The size and local transform last applied to `node`.
    applied: Option<(Capsule, Transform3D)>,
}

impl CapsuleNode {
    /// What to [`apply`](Self::apply), or `None` if nothing has changed. Each change rebuilds the body's shape.
    pub fn pending_change(&self, body: &Node3D, output: &CharacterOutput) -> Option<(Capsule, Transform3D)> {
        // The body's scale is visual only, so cancel it. Neither physics engine can cancel a non-uniform one.
        let basis = if body.is_inside_tree() { body.get_global_basis() } else { body.get_basis() };
        let unscaled = Transform3D::IDENTITY.scaled(Vector3::ONE / uniform_scale(basis).unwrap_or(1.0));
        let local = unscaled * rigid_inverse(output.root.engine()) * output.body.pose.engine();
        let is_applied =
            self.applied.is_some_and(|(capsule, at)| capsule == output.body.capsule && local.approx_eq(&at));
        (!(is_applied && self.node.is_alive())).then_some((output.body.capsule, local))
    }

    pub fn apply(&mut self, body: &mut Node3D, (capsule, local): (Capsule, Transform3D)) {
        let mut node = self.node.get().unwrap_or_else(|| self.add_to(body));
        let shape = node.get_shape().and_then(|shape| shape.try_cast::<CapsuleShape3D>().ok());
        if let Some(mut shape) =
            shape.filter(|it| (it.get_radius(), it.get_height()) != (capsule.radius, capsule.height))
        {
            shape.set_radius(capsule.radius);
            shape.set_height(capsule.height);
        }
        node.set_transform(local);
        self.applied = Some((capsule, local));
    }

    pub fn set_disabled(&self, is_disabled: bool) {
        // Deferred, as a game may fall in a physics callback, where shapes can't change.
        self.node.get().into_iter().for_each(|mut node| node.set_deferred("disabled", &is_disabled.to_variant()));
    }

    /// Adds an internal child, which is neither saved with the scene nor duplicated.
    fn add_to(&mut self, body: &mut Node3D) -> Gd<CollisionShape3D> {
        let mut node = CollisionShape3D::new_alloc();
        node.set_shape(&CapsuleShape3D::new_gd());
        body.add_child_ex(&node).internal(InternalMode::FRONT).done();
        self.node = Weak::to(Some(&node));
        node
    }
}
