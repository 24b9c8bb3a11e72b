//! What a character ran into, and pushing it.

use crate::collider_handle;
use clamber::{Hit, Vec3};
use rapier3d::prelude::{ColliderHandle, ColliderSet, RigidBodyHandle, RigidBodySet};

/// A collider that stopped or turned the character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The collider.
    pub collider: ColliderHandle,
    /// Its body, if it has one.
    pub body: Option<RigidBodyHandle>,
    /// Where they touched, in world space.
    pub point: Vec3,
    /// From the collider toward the character.
    pub normal: Vec3,
}

/// A character's contacts, one for each collider, and eight at most.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Contacts([Option<Contact>; 8]);

impl Contacts {
    pub(crate) fn add(&mut self, hit: &Hit, colliders: &ColliderSet) {
        let collider = collider_handle(hit.surface);
        if let Some(slot) = self.0.iter_mut().find(|slot| slot.is_none_or(|old| old.collider == collider)) {
            let body = colliders.get(collider).and_then(|collider| collider.parent());
            slot.get_or_insert(Contact { collider, body, point: hit.point, normal: hit.normal });
        }
    }

    /// The contacts, in the order that they were made.
    pub fn iter(&self) -> impl Iterator<Item = &Contact> {
        self.0.iter().flatten()
    }

    /// Shoves each dynamic body as a soft impact from `mass` at `velocity` would. Give the velocity that the player is
    /// asking for, since the character's own has already been stopped. Values that are not finite push nothing.
    pub fn push_bodies(&self, bodies: &mut RigidBodySet, velocity: Vec3, mass: f32) {
        for &Contact { body, point, normal, .. } in self.iter() {
            let Some(body) = body.and_then(|body| bodies.get_mut(body)).filter(|body| body.is_dynamic()) else {
                continue;
            };
            let (closing, masses) = ((body.velocity_at_point(point) - velocity).dot(normal), body.mass_properties());
            let lever = (point - masses.world_com).cross(normal);
            let give =
                normal.dot(masses.effective_inv_mass * normal) + lever.dot(masses.effective_world_inv_inertia * lever);
            let impulse = closing / (give + 1.0 / mass);
            if impulse > 0.0 && impulse.is_finite() && mass > 0.0 {
                body.apply_impulse_at_point(-normal * impulse, point, true);
            }
        }
    }
}
