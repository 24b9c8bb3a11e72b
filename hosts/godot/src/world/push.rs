//! A character's effect on rigid bodies.

use super::GodotWorld;
use super::filter::yield_to;
use crate::convert::ToEngine;
use clamber::BodyContact;
use godot::classes::{CollisionObject3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

/// A contact with a rigid body.
pub struct Push {
    body: Gd<CollisionObject3D>,
    mass: f32,
    impulse: Vector3,
    /// From the body's origin to the contact.
    arm: Vector3,
}

impl Push {
    pub fn apply(&self) {
        if self.impulse != Vector3::ZERO {
            let mut server = PhysicsServer3D::singleton();
            server.body_apply_impulse_ex(self.body.get_rid(), self.impulse).position(self.arm).done();
        }
    }
}

impl GodotWorld<'_> {
    /// The contacts that are with rigid bodies. Their colliders are cached already, so this makes no query.
    pub fn pushes(&self, contacts: &[BodyContact]) -> Vec<Push> {
        let push = |contact: &BodyContact| {
            let collider = self.collider(contact.surface)?;
            let (mass, body) = (collider.dynamic_body()?.mass, collider.owner.clone()?);
            Some(Push {
                body,
                mass,
                impulse: contact.impulse.engine(),
                arm: contact.point.engine() - collider.origin(),
            })
        };
        contacts.iter().filter_map(push).collect()
    }
}

/// Applies a step's impulses. They deflect a light body before it touches the character's kinematic body. A heavier one
/// would be stopped dead by that, so it gets a collision exception while they are in contact.
pub fn push_bodies(character: &Gd<PhysicsBody3D>, mass: f32, pushes: &[Push]) {
    let mut heavy = Vec::new();
    for push in pushes.iter().filter(|push| push.body.is_instance_valid()) {
        push.apply();
        heavy.extend(Some(push.body.instance_id()).filter(|id| push.mass >= mass && !heavy.contains(id)));
    }
    // The exception hides the contact from the engine, which would have signalled it.
    for (other, has_begun) in yield_to(character, &heavy) {
        if let Some(mut other) = other.try_cast::<RigidBody3D>().ok().filter(|it| it.is_contact_monitor_enabled()) {
            let signal = StringName::from(if has_begun { "body_entered" } else { "body_exited" });
            other.call_deferred("emit_signal", &[signal.to_variant(), character.to_variant()]);
        }
    }
}
