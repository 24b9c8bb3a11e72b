//! Exits from a ladder at the body's height: a floor, water, a deck or an opening.

use super::line::LadderSpan;
use crate::frame::modes::{Move, Refusal, ReleaseReason};
use crate::math::heading;
use crate::motion::{QueryCapsule, Route, SweptBody, find_ground};
use crate::moves::built_in::climb::plan_standing_up;
use crate::moves::built_in::mantle::top_out;
use crate::moves::built_in::opening::enter_opening;
use crate::moves::{Next, Plan, Situation};
use crate::query::{Allows, Probe, Water};
use crate::sense::{Lip, find_water};
use glam::Vec3;

/// The largest gap from the body's side to the edge of a deck that it can get onto, in radii.
const MAX_DECK_GAP: f32 = 2.5;
/// How far the body steps to stand on a deck, in radii: past a near edge, and past one at the largest gap.
const STRIDES: [f32; 2] = [2.5, 4.5];
/// The hands are on the ladder, so a top need only allow standing, and not mantling.
const GRANTED: Allows = Allows::MANTLE;

/// A point on the edge of a deck or an opening, and the horizontal direction toward it.
#[derive(Clone, Copy)]
struct Edge {
    point: Vec3,
    inward: Vec3,
}

/// Horizontal directions for a body on the ladder: ahead, and to its right.
fn bearings(now: &Situation, rungs: &LadderSpan) -> Result<[Vec3; 2], Refusal> {
    let ahead = heading(-rungs.normal, now.senses.up).ok_or(Refusal::TooShallow)?;
    Ok([ahead, now.senses.body.axes.right_of(ahead, now.senses.up)])
}

/// At the bottom: exits onto a floor, or into water, that is within half of the body's height.
pub(super) fn downward(body: &SweptBody, now: &Situation) -> Option<Next> {
    let senses = &now.senses;
    let mut lowered = body.stood_up()?;
    let drop = senses
        .advance(Probe::Route, &mut lowered, -senses.up, 0.5 * senses.capsule.height)
        .hit()
        .map(|floor| floor.distance);
    let is_plunge =
        |water: Water| drop.is_none_or(|drop| drop > senses.body.skin && water.depth > 0.5 * senses.capsule.height);
    // Water is sampled at the lower sphere's centre. With no floor in the way, lower that by another radius, to the
    // soles.
    let lowered = lowered.at(lowered.center - senses.up * drop.map_or(lowered.radius, |_| 0.0));
    if find_water(senses, &lowered).is_some_and(is_plunge) {
        return Some(Next::fall(ReleaseReason::ReachedFloor));
    }
    let mut plan = plan_standing_up(senses, body, ReleaseReason::ReachedFloor)?;
    plan.duration = plan.duration.max((plan.route.length() - senses.body.skin) / senses.tuning.reach.speed);
    Some(Next::Follow(plan))
}

/// At the top: exits onto a deck ahead, to either side or behind (as through a hatch), or else into an opening.
pub(super) fn upward(body: &SweptBody, now: &Situation, rungs: &LadderSpan) -> Result<Plan, Refusal> {
    let [ahead, right] = bearings(now, rungs)?;
    top_out(body, now, rungs.top(), ahead, true, GRANTED).or_else(|refusal| {
        let edges = [ahead, right, -right, -ahead].map(|way| edge_along(body, now, way));
        let edges = || edges.into_iter().flatten();
        let deck = edges().find_map(|edge| top_out(body, now, edge.point, edge.inward, false, GRANTED).ok());
        let opening = || edges().find_map(|edge| tuck_into(body, now, edge));
        deck.or_else(opening).or_else(|| over_the_top(body, now, rungs, ahead)).ok_or(refusal)
    })
}

/// Over a stub of open rungs, which has no top to mantle on, and down onto the deck behind it.
fn over_the_top(body: &SweptBody, now: &Situation, rungs: &LadderSpan, ahead: Vec3) -> Option<Plan> {
    let (senses, start) = (&now.senses, body.stood_up().filter(|_| now.may_mantle())?);
    let lift = senses.up * (senses.rise(senses.soles(&start), rungs.top()) + senses.body.skin).max(0.0);
    (lift.length() <= senses.tuning.ledge.mantle_height).then_some(())?;
    let waypoints = [Vec3::ZERO, ahead * (senses.wall_distance() + MAX_DECK_GAP * start.radius)];
    let Plan { route, rotation, surface, .. } = step_onto(body, now, start, lift, waypoints)?;
    let plan = Plan::new(Move::TopOut, route, rotation, senses.tuning.ledge.top_out_time, surface);
    Some(plan.with_lip(Lip::new(rungs.top(), ahead, senses.up)))
}

/// Onto a deck on the right or the left, by the sign of `side`: beside the body, round the ladder's rail, or up a mantle.
/// With none, into an opening on that side.
pub(super) fn sideways(body: &SweptBody, now: &Situation, rungs: &LadderSpan, side: f32) -> Result<Plan, Refusal> {
    let ([ahead, right], radius) = (bearings(now, rungs)?, body.capsule().radius);
    let (way, start) = (right * side.signum(), body.stood_up().ok_or(Refusal::Blocked)?);
    let past_rail = way * (rungs.half_width + radius + 2.0 * now.senses.body.skin);
    let beside = STRIDES.map(|stride| [Vec3::ZERO, way * (stride * radius)]);
    let round = STRIDES.map(|stride| [past_rail, past_rail + ahead * (stride * radius)]);
    let stepped =
        beside.into_iter().chain(round).find_map(|waypoints| step_onto(body, now, start, Vec3::ZERO, waypoints));
    stepped.map_or_else(
        || {
            let edge = edge_along(body, now, way).ok_or(Refusal::NothingToHold)?;
            top_out(body, now, edge.point, edge.inward, false, GRANTED)
                .or_else(|_| tuck_into(body, now, edge).ok_or(Refusal::Blocked))
        },
        Ok,
    )
}

/// Onto a deck behind the body.
pub(super) fn backward(body: &SweptBody, now: &Situation, rungs: &LadderSpan) -> Option<Plan> {
    let ([ahead, _], start) = (bearings(now, rungs).ok()?, body.stood_up()?);
    let waypoints = STRIDES.map(|stride| [Vec3::ZERO, ahead * -(stride * start.radius)]);
    waypoints.into_iter().find_map(|waypoints| step_onto(body, now, start, Vec3::ZERO, waypoints))
}

/// What the body would hit along the horizontal `way`.
fn edge_along(body: &SweptBody, now: &Situation, way: Vec3) -> Option<Edge> {
    let shape = body.query_capsule();
    now.senses
        .sweep(Probe::Ledge, &shape, way, MAX_DECK_GAP * shape.radius)
        .hit()
        .map(|hit| Edge { point: hit.point, inward: way })
}

fn tuck_into(body: &SweptBody, now: &Situation, edge: Edge) -> Option<Plan> {
    now.may_mantle().then(|| enter_opening(body, now, edge.point, edge.inward, 0.0, GRANTED).ok()).flatten()
}

/// Plans a step onto a deck: up by `lift`, then through the horizontal offset `corner` to stand at `offset`. The deck
/// may be from a step above the lifted soles to a vault's height below them.
fn step_onto(
    body: &SweptBody,
    now: &Situation,
    start: QueryCapsule,
    lift: Vec3,
    [corner, offset]: [Vec3; 2],
) -> Option<Plan> {
    let (senses, up) = (&now.senses, now.senses.up);
    let (soles, step, skin) = (senses.soles(&start), senses.body.step_height, senses.body.skin);
    let depth = step + 2.0 * skin + senses.tuning.ledge.vault_height;
    let deck = senses
        .ray(Probe::Ground, soles + lift + offset + up * (step + skin), -up, depth)
        .filter(|hit| senses.is_floor(hit))?;
    // The floor that the ladder stands on is no deck.
    let rise = senses.rise(soles, deck.point);
    senses.ray(Probe::Ground, start.lower(), -up, start.radius + step - rise).is_none().then_some(())?;

    // A sloping deck meets the capsule's round end before it meets its soles.
    let lift = up * (rise + skin + start.radius * (1.0 / deck.normal.dot(up) - 1.0)).max(lift.dot(up));
    let (mut route, mut shape) = (Route::starting_at(body.center()), start);
    for point in [lift, lift + corner].map(|offset| start.center + offset) {
        senses.has_clear_path(Probe::Route, &shape, point).then_some(())?;
        route = if point.distance(route.end()) > skin { route.to(point).ok()? } else { route };
        shape.center = point;
    }
    let over = start.center + lift + offset;
    senses.has_clear_path(Probe::Route, &shape, over).then_some(())?;
    shape.center = over;
    let ground =
        find_ground(senses, &mut shape, depth, deck.point, Vec3::ZERO).filter(|ground| !ground.is_perched())?;
    let (route, facing) =
        (route.across_to(over).ok()?.to(shape.center).ok()?, body.facing((offset - corner).normalize()));
    Some(Plan::new(Move::Reach, route, facing, route.length() / senses.tuning.reach.speed, ground.surface))
}
