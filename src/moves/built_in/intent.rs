//! What proposals share: where the body starts from, and what the stick is asking for.

use crate::frame::modes::Refusal;
use crate::math::heading;
use crate::motion::{QueryCapsule, SweptBody, fit};
use crate::moves::Situation;
use crate::query::Probe;
use crate::sense::Senses;
use glam::Vec3;

/// The most depenetration, in radii, that restores our skin width round a body that the host walked.
const SKIN_PUSH: f32 = 0.5;

/// The body upright, and clear of the world by our skin, which a host's own walking need not keep.
pub(super) fn clear_start(senses: &Senses, body: &SweptBody) -> Result<QueryCapsule, Refusal> {
    let shape = senses.upright_capsule(body.center());
    fit(senses, shape, SKIN_PUSH * shape.radius).ok_or(Refusal::NotWanted)
}

/// The body's horizontal facing.
pub(super) fn level_facing(body: &SweptBody) -> Vec3 {
    heading(body.forward(), body.up()).unwrap_or_else(|| body.up().any_orthonormal_vector())
}

/// The horizontal direction of `wanted_velocity`, or else the body's facing.
pub(super) fn wanted_heading(body: &SweptBody, now: &Situation) -> Vec3 {
    heading(now.input.wanted_velocity, body.up()).unwrap_or_else(|| level_facing(body))
}

/// Whether a stick that is held down would take the body straight off a wall again, onto the floor or into the water.
pub(super) fn would_step_off(body: &SweptBody, now: &Situation) -> bool {
    let senses = &now.senses;
    let is_near_floor = || {
        let below = senses.sweep(Probe::Ground, &body.query_capsule(), -senses.up, senses.body.step_height);
        below.hit().is_some_and(|hit| senses.is_floor(&hit))
    };
    now.input.wall_movement.y < 0.0 && (body.is_grounded() || now.water.is_some() || is_near_floor())
}
