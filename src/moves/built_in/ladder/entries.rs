//! Finding a ladder that the body is not heading for, and getting onto one from a deck.

use super::line::LadderSpan;
use crate::frame::modes::Move;
use crate::math::{flatten, heading};
use crate::motion::{QueryCapsule, Route, SweptBody};
use crate::moves::{ExitState, Plan, Situation};
use crate::query::{Hit, Ladder, Overlap, Probe, SurfaceId, Sweep};
use crate::sense::{Lip, Senses};
use glam::Vec3;

/// Distances from the body's axis at which to probe for a hole, in radii: inside a narrow shaft whose rim it stands at,
/// and at the range of a climb down.
const HOLE_DISTANCES: [f32; 2] = [2.3, 3.5];
/// How far under the soles a hole is searched, in radii. A ladder may stop a rung or two short of its deck.
const HOLE_DEPTH: f32 = 2.5;
/// How far a hole is searched each way, in radii: across a shaft that is nearly as wide as the body is tall.
const HOLE_SPAN: f32 = 5.0;
/// How far over the upper sphere's centre the hands reach, in radii.
const OVERHEAD: f32 = 2.0;
/// The most holes that are searched.
const MAX_HOLES: usize = 3;
/// The casts that must be left in the budget to search a hole and plan its routes, and to plan the routes alone.
const HOLE_CASTS: u32 = 48;
const ROUTE_CASTS: u32 = 32;

/// Fractions of the route at which a surface must be within grabbing range, so that the body does not walk on air.
const CHECKPOINTS: [f32; 6] = [0.0, 0.2, 0.35, 0.5, 0.65, 0.8];
/// How much that range is extended for the check, in radii.
const GRAB_MARGIN: f32 = 0.15;

type LadderHit = (SurfaceId, Ladder);

fn ladder_hit(senses: &Senses, answer: Sweep) -> Option<LadderHit> {
    match answer {
        Sweep::Clear => None,
        Sweep::Hit(Hit { surface, .. }) | Sweep::Overlap(Overlap { surface, .. }) => {
            Some((surface, senses.ladder(surface)?))
        }
    }
}

/// Ahead, behind and to each side, and then the diagonals.
fn compass(senses: &Senses, ahead: Vec3) -> impl Iterator<Item = Vec3> + Clone + use<> {
    let side = senses.up.cross(ahead);
    [ahead, side, (ahead + side).normalize(), (ahead - side).normalize()].into_iter().flat_map(|way| [way, -way])
}

/// The ladders within `max_reach` of the upright `start`: ahead, behind or to either side.
pub(super) fn within_reach(senses: &Senses, start: &QueryCapsule, ahead: Vec3) -> impl Iterator<Item = LadderHit> {
    let max_distance = senses.tuning.entry.max_reach;
    compass(senses, ahead)
        .take(4)
        .filter_map(move |way| ladder_hit(senses, senses.sweep(Probe::Wall, start, way, max_distance)))
}

/// A ladder whose foot is above the head of the upright `start`, but within reach of its hands along `ahead`.
pub fn overhead(senses: &Senses, start: &QueryCapsule, ahead: Vec3) -> Option<SurfaceId> {
    let (center, radius) = (start.upper() + senses.up * (OVERHEAD * start.radius), 0.5 * start.radius);
    let hands = QueryCapsule { center, half: senses.up.cross(ahead) * radius, radius };
    ladder_hit(senses, senses.sweep(Probe::Wall, &hands, ahead, senses.wall_distance())).map(|(surface, _)| surface)
}

/// From a deck, onto a ladder that goes down from it: beside it, over its edge, or on any wall of a shaft in it.
pub fn plan_from_deck(body: &SweptBody, now: &Situation, start: &QueryCapsule, ahead: Vec3) -> Option<Plan> {
    let senses = &now.senses;
    let has_casts = || senses.casts_left() >= HOLE_CASTS;
    (now.may_climb() && has_casts()).then_some(())?;
    let depth = (1.0 + HOLE_DEPTH) * start.radius;
    let places = HOLE_DISTANCES.into_iter().flat_map(|radii| compass(senses, ahead).map(move |way| (way, radii)));
    let holes = places.take_while(|_| has_casts()).filter_map(|(way, radii)| {
        let over = start.lower() + way * (radii * start.radius);
        let is_open = senses.ray(Probe::Ledge, over, -senses.up, depth).is_none()
            && senses
                .ray(Probe::Ledge, start.lower(), way, radii * start.radius)
                .is_none_or(|hit| senses.ladder(hit.surface).is_some());
        is_open.then_some((over - senses.up * depth, way))
    });
    let in_holes = holes.take(MAX_HOLES).filter_map(|(point, way)| in_hole(senses, point, way));
    let mut last = None;
    let found = within_reach(senses, start, ahead)
        .chain(in_holes)
        .filter(|&(surface, _)| last.replace(surface) != Some(surface));
    let faces = found.flat_map(|(surface, ladder)| {
        let near = LadderSpan::of_piece(&ladder, senses.up, start.center - ladder.pose.position);
        [near, LadderSpan::of_piece(&ladder, senses.up, -near.normal)].map(|face| (surface, face))
    });
    faces.take_while(|_| senses.casts_left() >= ROUTE_CASTS).find_map(|(surface, face)| {
        let (rungs, level) = face.joined(senses, senses.soles(start) - senses.up * start.radius);
        lower_onto(body, now, start, rungs.joined(senses, start.center).0, level.unwrap_or(surface))
    })
}

/// Finds a ladder in a hole, by sweeping a capsule that spans the hole from `point` to each wall. A ladder stands out
/// from its wall, so it is hit first.
fn in_hole(senses: &Senses, point: Vec3, outward: Vec3) -> Option<LadderHit> {
    let (ball, span) = (QueryCapsule::sphere(point, senses.probe_radius()), HOLE_SPAN * senses.capsule.radius);
    let rim = senses.sweep(Probe::Wall, &ball, -outward, span);
    let square = rim.hit().and_then(|rim| heading(rim.normal, senses.up)).unwrap_or(outward);
    let with_bar = |axis: Vec3| {
        let ends = [axis, -axis].map(|way| senses.sweep(Probe::Wall, &ball, way, span));
        let [front, back] = ends.map(|end| (end.free_distance(span) - senses.slop).max(0.0));
        let bar =
            QueryCapsule { center: point + axis * (0.5 * (front - back)), half: axis * (0.5 * (front + back)), ..ball };
        let swept =
            [1.0, -1.0].into_iter().map(|sign| senses.sweep(Probe::Wall, &bar, senses.up.cross(axis) * sign, span));
        ends.into_iter().chain(swept).find_map(|answer| ladder_hit(senses, answer))
    };
    ladder_hit(senses, rim).or_else(|| with_bar(square)).or_else(|| with_bar(senses.up.cross(square)))
}

/// Plans a collision-free route to the line of `rungs`: straight, over a stub that sticks up above the deck, or round
/// either rail.
fn lower_onto(
    body: &SweptBody,
    now: &Situation,
    start: &QueryCapsule,
    rungs: LadderSpan,
    surface: SurfaceId,
) -> Option<Plan> {
    let (senses, up, skin) = (&now.senses, now.senses.up, now.senses.body.skin);
    senses.check_angle(rungs.normal, senses.tuning.wall.leave_angle).ok()?;
    let (soles, inward) = (senses.soles(start), heading(-rungs.normal, up)?);
    let on_line = start.center + rungs.offset_of(senses, start);
    let goal = on_line + rungs.along * (rungs.highest(senses) - rungs.height_of(on_line)).min(0.0);
    // At a ladder's foot there is nowhere to go down to.
    let under_deck = goal - up * (senses.body.step_height + skin);
    let is_near = flatten(goal - start.center, up).length() <= senses.capsule.height + start.radius;
    (is_near && senses.has_clear_path(Probe::Route, &start.at(under_deck), goal)).then_some(())?;

    let (above, stub) = (goal + up * senses.rise(goal, start.center).max(0.0), senses.rise(soles, rungs.top()));
    let over = (stub > 0.0 && stub <= senses.tuning.ledge.vault_height).then(|| {
        let lift = up * (stub + 2.0 * skin);
        [start.center + lift, above + lift, above + lift]
    });
    let aside = (start.center - above).dot(rungs.across());
    let [near_rail, far_rail] = [aside.signum(), -aside.signum()].map(|side| {
        let clear = side * (rungs.half_width + start.radius + skin);
        Some([start.center + rungs.across() * (clear - aside), above + rungs.across() * clear, above])
    });
    let routes = [Some([above; 3]), over.filter(|_| stub <= senses.body.step_height), near_rail, far_rail, over];
    let route = routes.into_iter().flatten().find_map(|corners| {
        corners.into_iter().chain([goal]).try_fold(Route::starting_at(body.center()), |route, point| {
            let from = if route.length() > 0.0 { route.end() } else { start.center };
            if point.distance(from) <= senses.slop {
                return Some(route);
            }
            let is_crossing = point == corners[1] && point != goal;
            let longer = if is_crossing { route.across_to(point) } else { route.to(point) };
            longer.ok().filter(|_| senses.has_clear_path(Probe::Route, &start.at(from), point))
        })
    })?;
    let grab_radius =
        senses.capsule.radius * (1.0 + GRAB_MARGIN) + senses.tuning.entry.max_reach + senses.tuning.wall.standoff;
    let is_in_reach =
        |t: f32| senses.has_hold_within(&start.at(route.point(t, start.radius)), grab_radius, rungs.top());
    CHECKPOINTS.into_iter().all(is_in_reach).then_some(())?;
    let has_lip = stub <= senses.tuning.ledge.vault_height;
    let min_duration = if has_lip { senses.tuning.ledge.climb_down_time } else { senses.tuning.wall.attach_time };
    let duration = min_duration.max(route.length() / senses.tuning.reach.speed);
    let mut plan = Plan::new(Move::ClimbDown, route, body.facing(inward), duration, surface);
    plan.lip = has_lip.then(|| Lip::new(rungs.top(), inward, up));
    Some(plan.with_exit(ExitState::Wall(rungs.normal)))
}
