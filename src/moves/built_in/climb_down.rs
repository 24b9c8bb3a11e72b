//! Lowering the body over a top edge.

use super::intent::{clear_start, wanted_heading};
use super::ladder::plan_from_deck;
use crate::frame::modes::{Move, Refusal};
use crate::math::{flatten, heading};
use crate::motion::{Guide, QueryCapsule, Route, SweptBody, slide};
use crate::moves::{ExitState, Plan, Situation};
use crate::query::{Allows, Hit, Probe, SurfaceId};
use crate::sense::{Lip, Senses, edge_of_top, hang_center, hangs_from, probe_down, probe_wall, wall_probe_range};
use glam::{Vec2, Vec3};

/// The cosine within which a wall is the one under the edge: 60 degrees.
const SAME_WALL: f32 = 0.5;
/// How much lower the edge of a steep roof may be, in radii.
const ROOF_EDGE_DEPTH: f32 = 3.0;
/// How far under the soles an edge must be, in radii, for the way to it to slope.
const STEEP_DESCENT: f32 = 1.4;
/// How much further out the body is lowered, in radii, to get past a ladder or trim under the edge.
const STEPS_OUT: [f32; 2] = [0.6, 1.2];
/// Fractions of the way out over the edge at which a hold must be in reach, with the likeliest to fail first.
const CHECKPOINTS: [f32; 4] = [1.0, 0.75, 0.5, 0.0];

/// The largest `normal · up` of a hit on an eave. Above it, the probe's lower end has hit a slope that goes on down.
const MAX_EAVE_COS: f32 = 0.1;
/// How far a ladder may be from where the body would take the wall, and still be preferred, in radii: across a shaft.
const LADDER_DETOUR: f32 = 3.5;

/// Onto a ladder, or else over an edge ahead or behind.
pub(super) fn propose(body: &SweptBody, now: &Situation) -> Result<Plan, Refusal> {
    Refusal::NotWanted.unless(now.input.let_go && body.is_grounded())?;
    let (start, direction) = (clear_start(&now.senses, body)?, wanted_heading(body, now));
    now.check_stamina()?;
    let over_edge =
        plan(body, now, &start, direction).or_else(|refusal| plan(body, now, &start, -direction).map_err(|_| refusal));
    if over_edge.is_ok_and(|plan| now.senses.ladder(plan.surface).is_some()) {
        return over_edge;
    }
    let is_near_enough = |ladder: &Plan| {
        let detour = |other: Plan| flatten(other.route.end() - ladder.route.end(), now.senses.up).length();
        over_edge.ok().is_none_or(|other| detour(other) <= LADDER_DETOUR * start.radius)
    };
    plan_from_deck(body, now, &start, direction).filter(is_near_enough).map_or(over_edge, Ok)
}

/// A point over the drop along `outward`, level with the lower sphere's centre, and its distance from that centre.
fn look_over(senses: &Senses, start: &QueryCapsule, outward: Vec3) -> Result<(Vec3, f32), Refusal> {
    let distance = 2.0 * start.radius + senses.tuning.entry.max_reach;
    Refusal::Blocked.unless(senses.ray(Probe::Ledge, start.lower(), outward, distance).is_none())?;
    let (out, depth) = (start.lower() + outward * distance, under_trim(senses, start) + start.radius);
    Refusal::NothingToHold.unless(senses.ray(Probe::Ledge, out, -senses.up, depth).is_none()).map(|()| (out, distance))
}

/// From the lower sphere's centre down to the wall, past any trim at its top.
fn under_trim(senses: &Senses, start: &QueryCapsule) -> f32 {
    start.radius + 0.5 * senses.tuning.wall.bump_height
}

/// The wall under the edge, by rays back from `out`.
fn find_wall(senses: &Senses, start: &QueryCapsule, (out, distance): (Vec3, f32), outward: Vec3) -> Option<Hit> {
    let below = under_trim(senses, start);
    let depths = [
        start.radius + 0.5 * senses.probe_radius(),
        below,
        below + start.radius,
        below + ROOF_EDGE_DEPTH * start.radius,
    ];
    depths.into_iter().find_map(|below| {
        let hit = senses.ray(Probe::Ledge, out - senses.up * below, -outward, distance + start.radius);
        hit.filter(|hit| !senses.is_walkable(hit.normal))
    })
}

/// Whatever projects furthest over the same depths, by a capsule sweep: an eave may be too thin for any ray.
fn find_eave(senses: &Senses, start: &QueryCapsule, (out, distance): (Vec3, f32), outward: Vec3) -> Option<Hit> {
    let half = senses.up * (0.5 * (under_trim(senses, start) + ROOF_EDGE_DEPTH * start.radius));
    let vertical_probe = QueryCapsule { center: out - half, half, radius: senses.probe_radius() };
    senses
        .sweep(Probe::Ledge, &vertical_probe, -outward, distance + start.radius)
        .hit()
        .filter(|hit| hit.normal.dot(senses.up) < MAX_EAVE_COS)
}

/// The lip over `face`, and its top.
fn find_edge(senses: &Senses, start: &QueryCapsule, face: Option<Hit>) -> Result<(Lip, Hit), Refusal> {
    let up = senses.up;
    let face = face.ok_or(Refusal::NothingToHold)?;
    let inward = heading(-face.normal, up).ok_or(Refusal::NothingToHold)?;
    let origin = face.point + up * senses.rise(face.point, start.lower()) - inward * senses.probe_radius();
    let top = probe_down(senses, origin, inward, start.radius, senses.rise(face.point, origin).max(2.0 * start.radius))
        .hit()
        .filter(|top| !senses.is_character(top.surface))
        .ok_or(Refusal::Blocked)?;
    let point = face.point + up * senses.rise(face.point, edge_of_top(senses, &top, face.point)).max(0.0);
    Ok((Lip::new(point, inward, top.normal), top))
}

fn plan(body: &SweptBody, now: &Situation, start: &QueryCapsule, outward: Vec3) -> Result<Plan, Refusal> {
    let (senses, out) = (&now.senses, look_over(&now.senses, start, outward)?);
    let over = |face: Option<Hit>| {
        let edge = find_edge(senses, start, face)?;
        let lower = |step_out: f32| lower_over(body, now, start, edge, step_out * start.radius);
        lower(0.0).or_else(|refusal| {
            let mut further_out = STEPS_OUT.into_iter().filter(|_| senses.tuning.reach.jut > 0.0);
            further_out.find_map(|step_out| lower(step_out).ok()).ok_or(refusal)
        })
    };
    let wall = find_wall(senses, start, out, outward);
    over(wall).or_else(|refusal| {
        let stands_out = |eave: &Hit| wall.is_none_or(|wall| (eave.point - wall.point).dot(outward) > senses.body.skin);
        over(find_eave(senses, start, out, outward).filter(stands_out)).map_err(|_| refusal)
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
    Refusal::Blocked.unless(senses.has_clear_path(Probe::Route, start, shape.center))?;
    // Off a rounded rock, that position may be too far from any surface to hold.
    let is_in_reach = |shape: QueryCapsule| {
        senses.has_hold_within(&shape, shape.radius + wall_probe_range(senses, &shape, lip.inward), lip.point)
    };
    let mut crossing = CHECKPOINTS.into_iter().map(|t| shape.at(start.center.lerp(shape.center, t)));
    Refusal::NothingToHold.unless(crossing.all(is_in_reach))?;
    let route = Route::starting_at(body.center()).across_to(shape.center)?;
    let drop = place - shape.center;
    let slid = slide(senses, &mut shape, drop, Guide::Fall).ok_or(Refusal::Blocked)?;
    Refusal::NothingToHold.unless(is_in_reach(shape) && is_in_reach(shape.at(shape.center.midpoint(route.end()))))?;
    let underfoot = || senses.sweep(Probe::Route, &shape, -up, senses.body.skin).hit();
    Refusal::TooLow.unless(slid.floor.is_none() && underfoot().is_none_or(|hit| !senses.is_floor(&hit)))?;

    let rotation = body.facing(lip.inward);
    // The route moves with the wall, so a passing lift would take the body away from the edge that it holds.
    let keeps_to_edge = |wall: SurfaceId| {
        let [wall, top] = [wall, top.surface].map(|surface| senses.inherited_from(surface, lip.point));
        wall.distance(top) * senses.tuning.ledge.climb_down_time <= start.radius
    };
    let grip = (probe_wall(senses, &shape, rotation, Vec2::ZERO).ok())
        .filter(|grip| grip.normal.dot(lip.inward) < -SAME_WALL)
        .filter(|grip| grip.surface == top.surface || keeps_to_edge(grip.surface));
    let can_hang = now.may_hang()
        && top.allows.contains(Allows::HANG)
        && senses.is_walkable(top.normal)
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
