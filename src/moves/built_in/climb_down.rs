//! Lowering the body over a top edge.

use super::catch::{clear_start, wanted_heading};
use crate::frame::modes::{Move, Refusal};
use crate::math::heading;
use crate::motion::{Guide, QueryCapsule, Route, SweptBody, slide};
use crate::moves::{ExitState, Plan, Situation};
use crate::query::{Allows, Hit, Probe};
use crate::sense::{Lip, Senses, edge_of_top, hang_center, hangs_from, probe_down, probe_wall, wall_probe_range};
use glam::{Vec2, Vec3};

/// The cosine within which a wall is the one under the edge: 60 degrees.
const SAME_WALL: f32 = 0.5;
/// How much lower the edge of a steep roof may be, in radii.
const DOWN_A_ROOF: f32 = 3.0;
/// How far under the soles an edge must be, in radii, for the way to it to slope.
const STEEP_DESCENT: f32 = 1.4;
/// How much further out the body is lowered, in radii, to get past a ladder or trim under the edge.
const STEPS_OUT: [f32; 2] = [0.6, 1.2];

/// Over an edge ahead, or else one behind.
pub(super) fn propose(body: &SweptBody, now: &Situation) -> Result<Plan, Refusal> {
    Refusal::NotWanted.unless(now.input.let_go && body.is_grounded())?;
    let (start, direction) = (clear_start(&now.senses, body)?, wanted_heading(body, now));
    now.check_stamina()?;
    plan(body, now, &start, direction).or_else(|refusal| plan(body, now, &start, -direction).map_err(|_| refusal))
}

/// Three casts find the edge: out along `outward`, down, and back to the wall.
fn find_edge(senses: &Senses, start: &QueryCapsule, outward: Vec3) -> Result<(Lip, Hit), Refusal> {
    let (up, reach) = (senses.up, 2.0 * start.radius + senses.tuning.entry.max_reach);
    let below = start.radius + 0.5 * senses.tuning.wall.bump_height;
    Refusal::Blocked.unless(senses.ray(Probe::Ledge, start.lower(), outward, reach).is_none())?;
    let out = start.lower() + outward * reach;
    Refusal::NothingToHold.unless(senses.ray(Probe::Ledge, out, -up, below + start.radius).is_none())?;
    let face =
        [start.radius + 0.5 * senses.probe_radius(), below, below + start.radius, below + DOWN_A_ROOF * start.radius]
            .into_iter()
            .find_map(|below| {
                let hit = senses.ray(Probe::Ledge, out - up * below, -outward, reach + start.radius);
                hit.filter(|hit| !senses.is_level(hit.normal))
            });
    let face = face.ok_or(Refusal::NothingToHold)?;
    let inward = heading(-face.normal, up).ok_or(Refusal::NothingToHold)?;
    let origin = face.point + up * senses.rise(face.point, start.lower()) - inward * senses.probe_radius();
    let top = probe_down(senses, origin, inward, start.radius, senses.rise(face.point, origin).max(2.0 * start.radius))
        .hit()
        .ok_or(Refusal::Blocked)?;
    let point = face.point + up * senses.rise(face.point, edge_of_top(senses, &top, face.point)).max(0.0);
    Ok((Lip::new(point, inward, top.normal), top))
}

fn plan(body: &SweptBody, now: &Situation, start: &QueryCapsule, outward: Vec3) -> Result<Plan, Refusal> {
    let edge = find_edge(&now.senses, start, outward)?;
    let lower = |step_out: f32| lower_over(body, now, start, edge, step_out * start.radius);
    lower(0.0).or_else(|refusal| {
        let mut further_out = STEPS_OUT.into_iter().filter(|_| now.senses.tuning.reach.jut > 0.0);
        further_out.find_map(|step_out| lower(step_out).ok()).ok_or(refusal)
    })
}

fn lower_over(
    body: &SweptBody,
    now: &Situation,
    start: &QueryCapsule,
    (lip, top): (Lip, Hit),
    step_out: f32,
) -> Result<Plan, Refusal> {
    let (senses, up) = (&now.senses, now.senses.up);
    let place = hang_center(senses, &lip) - lip.inward * step_out;
    let mut shape = start.at(place);
    shape.center +=
        up * (senses.rise(shape.center, start.center) + senses.rise(senses.soles(start), lip.point).max(0.0));
    // Down a roof it follows the slope, and does not step out into the air over the edge.
    let descent = senses.rise(lip.point, senses.soles(start));
    if descent > start.radius && (step_out > 0.0 || descent > STEEP_DESCENT * start.radius) {
        shape.center -= up * descent;
    }
    Refusal::Blocked.unless(senses.can_reach(Probe::Route, start, shape.center))?;
    // Off a rounded rock, that may be out of reach of anything.
    let arms = QueryCapsule { radius: shape.radius + wall_probe_range(senses, &shape, lip.inward), ..shape };
    Refusal::NothingToHold.unless((step_out == 0.0 && descent <= start.radius) || senses.overlap(&arms).is_some())?;
    let route = Route::starting_at(body.center()).across_to(shape.center)?;
    let drop = place - shape.center;
    let slid = slide(senses, &mut shape, drop, Guide::Fall).ok_or(Refusal::Blocked)?;
    let underfoot = || senses.sweep(Probe::Route, &shape, -up, senses.body.skin).hit();
    Refusal::TooLow.unless(slid.floor.is_none() && underfoot().is_none_or(|hit| !senses.is_floor(&hit)))?;

    let rotation = body.facing(lip.inward);
    let grip =
        probe_wall(senses, &shape, rotation, Vec2::ZERO).ok().filter(|grip| grip.normal.dot(lip.inward) < -SAME_WALL);
    let can_hang = now.may_hang()
        && top.allows.contains(Allows::HANG)
        && senses.is_level(top.normal)
        && hangs_from(senses, &lip, shape.center);
    let (exit, surface) = match grip.filter(|_| now.may_climb() && !(now.input.grab && can_hang)) {
        Some(grip) => (ExitState::Wall(grip.normal), grip.surface),
        None if can_hang => (ExitState::Hang, top.surface),
        None if now.may_climb() || now.may_hang() => return Err(Refusal::Unclimbable),
        None => return Err(Refusal::NotPermitted),
    };
    let plan =
        Plan::new(Move::ClimbDown, route.to(shape.center)?, rotation, senses.tuning.ledge.climb_down_time, surface);
    Ok(plan.with_lip(lip).with_exit(exit))
}
