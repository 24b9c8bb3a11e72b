//! Getting onto a wall.

use crate::frame::modes::{Move, Refusal};
use crate::math::heading;
use crate::motion::{Guide, QueryCapsule, Route, SweptBody, fit, slide};
use crate::moves::{ExitState, Plan, Situation};
use crate::query::{Allows, Probe, Sweep};
use crate::sense::{Face, Senses, allowed, probe_wall, wall_probe_range};
use glam::{Vec2, Vec3};

/// The most depenetration of the pose on the wall from the floor or a corner, in radii.
const MAX_PUSH: f32 = 1.5;
/// How far over the upper sphere's centre the hands are, in radii.
const HAND_HEIGHT: f32 = 0.5;
/// The radius of the sphere cast that must find a wall for them, in body radii.
const HAND_PROBE: f32 = 0.45;

pub(super) fn plan_attach(body: &SweptBody, now: &Situation, face: &Face) -> Result<Plan, Refusal> {
    allowed(&face.hit, Allows::CLIMB)?;
    now.check_stamina().and(now.check_fall_speed(body))?;
    // The contact may be on a bump, whose normal says little about the wall.
    let squarely = || attach_facing(&now.senses, body, face, -face.inward);
    attach_facing(&now.senses, body, face, face.hit.normal).or_else(|refusal| squarely().map_err(|_| refusal))
}

fn attach_facing(senses: &Senses, body: &SweptBody, face: &Face, normal: Vec3) -> Result<Plan, Refusal> {
    let wall = senses.tuning.wall;
    senses.check_angle(normal, wall.enter_angle)?;
    let along = heading(senses.up, normal).unwrap_or(face.direction);
    let rotation = senses.body.axes.orient(-normal, along);
    let near = face.met_at + along * if body.is_grounded() { wall.attach_hop } else { 0.0 };
    let mut shape = body.query_capsule_at(near, rotation);
    let wanted = senses.wall_distance() + shape.half.dot(normal).abs();
    shape.center -= normal * ((near - face.hit.point).dot(normal) - wanted);
    let shape = fit(senses, shape, MAX_PUSH * shape.radius).ok_or(Refusal::Blocked)?;

    let mut trial = QueryCapsule::sphere(face.start.center, shape.radius);
    let slid = slide(senses, &mut trial, shape.center - face.start.center, Guide::Free);
    Refusal::Blocked.unless(slid.is_some() && trial.center.distance(shape.center) < senses.body.skin)?;
    let hands = QueryCapsule::sphere(shape.upper() + along * (HAND_HEIGHT * shape.radius), HAND_PROBE * shape.radius);
    let probe_length = HAND_HEIGHT * shape.radius + wall_probe_range(senses, &shape, normal);
    Refusal::TooLow
        .unless(!body.is_grounded() || senses.sweep(Probe::Wall, &hands, -normal, probe_length) != Sweep::Clear)?;
    let grip = probe_wall(senses, &shape, rotation, Vec2::Y).map_err(|refusal| match refusal {
        Refusal::NothingToHold | Refusal::TooShallow => Refusal::TooLow,
        other => other,
    })?;
    senses.check_angle(grip.normal, wall.enter_angle)?;
    let route = Route::starting_at(body.center()).to(shape.center)?;
    Ok(Plan::new(Move::Attach, route, rotation, wall.attach_time, grip.surface).with_exit(ExitState::Wall(grip.normal)))
}
