//! A character's effect on Avian's dynamic bodies, and on other characters.

use crate::character::NeighborSnapshot;
use crate::hierarchy::{Parents, self_and_ancestors};
use crate::{Clamber, ClamberOutput};
use avian3d::dynamics::solver::constraint_graph::ConstraintGraph;
use avian3d::prelude::{ColliderOf, Forces, RigidBody, WriteRigidBodyForces};
use bevy::prelude::*;

pub(crate) fn apply_impulses(
    mut characters: Query<(&mut Clamber, &ClamberOutput)>,
    colliders: Query<&ColliderOf>,
    mut bodies: Query<(&RigidBody, Forces)>,
) {
    for (mut clamber, output) in &mut characters {
        let is_new = std::mem::take(&mut clamber.has_new_contacts);
        for contact in output.contacts().filter(|contact| is_new && contact.impulse != Vec3::ZERO) {
            let body = colliders.get(contact.entity).ok().and_then(|of| bodies.get_mut(of.body).ok());
            if let Some((RigidBody::Dynamic, mut forces)) = body {
                forces.apply_linear_impulse_at_point(contact.impulse, contact.point);
            }
        }
    }
}

pub(crate) fn record_neighbors(mut characters: Query<(&Clamber, &mut NeighborSnapshot)>) {
    for (clamber, mut snapshot) in &mut characters {
        snapshot.0 = clamber.character().map(|character| character.as_neighbor(Default::default()));
    }
}

/// Drops the solver constraints of a character's own body. The solver treats its mass as infinite, and would push
/// things that [`apply_impulses`] already has. The contacts stay, and so do their collision events.
pub(crate) fn drop_own_contacts(
    mut graph: ResMut<ConstraintGraph>,
    characters: Query<&Clamber>,
    bodies: Query<&RigidBody>,
    parents: Parents,
) {
    let is_own = |body: Entity| {
        let character = || self_and_ancestors(body, &parents).find_map(|it| characters.get(it).ok());
        bodies.get(body).is_ok_and(|body| !body.is_dynamic()) && character().is_some_and(|it| !it.is_suspended())
    };
    for color in &mut graph.colors {
        color.contact_constraints.retain(|contact| !is_own(contact.body1) && !is_own(contact.body2));
    }
}
