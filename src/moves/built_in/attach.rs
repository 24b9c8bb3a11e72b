//! Getting onto a wall.

use crate::math::heading;
use crate::modes::{Move, Refusal};
use crate::motion::{Guide, Route, Shell, SweptBody, fit, slide};
use crate::moves::{Plan, Situation, Then};
use crate::query::{Allows, Probe, Sweep};
use crate::sense::{Face, Senses, allowed, probe_wall, wall_probe_range};
use glam::{Vec2, Vec3};

/// How far the place on the wall may be pushed clear of the floor or a corner, in radii.
const MAX_PUSH: f32 = 1.5;
/// In radii: how far over the upper sphere's centre the hands are, and the ball that must find a wall for them.
const HAND_HEIGHT: f32 = 0.5;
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
    let mut shell = body.shell_at(near, rotation);
    let wanted = senses.wall_distance() + shell.half.dot(normal).abs();
    shell.center -= normal * ((near - face.hit.point).dot(normal) - wanted);
    let shell = fit(senses, shell, MAX_PUSH * shell.radius).ok_or(Refusal::Blocked)?;

    let mut trial = Shell::sphere(face.start.center, shell.radius);
    let slid = slide(senses, &mut trial, shell.center - face.start.center, Guide::Free);
    Refusal::Blocked.unless(slid.is_some() && trial.center.distance(shell.center) < senses.body.skin)?;
    let hands = Shell::sphere(shell.upper() + along * (HAND_HEIGHT * shell.radius), HAND_PROBE * shell.radius);
    let reach = HAND_HEIGHT * shell.radius + wall_probe_range(senses, &shell, normal);
    Refusal::TooLow.unless(!body.is_grounded() || senses.sweep(Probe::Wall, &hands, -normal, reach) != Sweep::Clear)?;
    let grip = probe_wall(senses, &shell, rotation, Vec2::Y).map_err(|refusal| match refusal {
        Refusal::NothingToHold | Refusal::TooShallow => Refusal::TooLow,
        other => other,
    })?;
    senses.check_angle(grip.normal, wall.enter_angle)?;
    let route = Route::starting_at(body.center()).to(shell.center)?;
    Ok(Plan::new(Move::Attach, route, rotation, wall.attach_time, grip.surface).with_then(Then::Wall(grip.normal)))
}
