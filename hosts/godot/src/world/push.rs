//! A character's effect on rigid bodies.

use super::collider::{Collider, node_of};
use super::filter::yield_to;
use crate::convert::ToEngine;
use clamber::{BodyContact, Vec3};
use godot::classes::{PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

/// Applies a step's impulses. A light thing has been turned away by the time that it touches the character's own body. One that
/// outweighs it would be stopped dead by that, so it gets a collision exception while they are in contact.
pub fn push_bodies(character: &Gd<PhysicsBody3D>, mass: f32, contacts: &[BodyContact]) {
    let mut heavy = Vec::new();
    for contact in contacts {
        let Some(collider) = node_of(contact.surface).and_then(|node| Collider::of_node(node, false)) else { continue };
        let (Some(body), Some(owner)) = (collider.dynamic_body(), &collider.owner) else { continue };
        if contact.impulse != Vec3::ZERO {
            let mut server = PhysicsServer3D::singleton();
            let arm = (contact.point - collider.surface().pose.position).engine();
            server.body_apply_impulse_ex(owner.get_rid(), contact.impulse.engine()).position(arm).done();
        }
        heavy.extend(Some(owner.instance_id()).filter(|id| body.mass >= mass && !heavy.contains(id)));
    }
    // The exception hides the contact from the engine, which would have signalled it.
    for (other, has_begun) in yield_to(character, &heavy) {
        if let Some(mut other) = other.try_cast::<RigidBody3D>().ok().filter(|it| it.is_contact_monitor_enabled()) {
            let signal = StringName::from(if has_begun { "body_entered" } else { "body_exited" });
            other.call_deferred("emit_signal", &[signal.to_variant(), character.to_variant()]);
        }
    }
}
