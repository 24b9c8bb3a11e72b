//! Holding a wall, and moving over it.

use super::catch::plan_catch;
use super::impasse;
use super::mantle::plan_top_out;
use super::search::{SearchResult, aim_leap, note_progress, note_stall, resume_search};
use super::stuck::StuckDetector;
use super::wall_step::{MIN_SLOPE_SIN, WallStep, try_step, turn_for};
use crate::config::climbing::WallConfig;
use crate::frame::modes::{Move, Refusal, ReleaseReason};
use crate::math::smoothing::{decay, turn_toward};
use crate::math::{angle_between, degrees, heading};
use crate::motion::{Carried, Motion, Route, SweptBody, find_ground};
use crate::moves::{
    ExitState, Holds, Maneuver, Next, Origin, Plan, Rules, Search, Situation, Start, Status, WallMotion,
};
use crate::query::Probe;
use crate::sense::{Senses, probe_wall};
use core::f32::consts::PI;
use glam::{Vec2, Vec3};

/// How far past `max_angle` a rotating wall may tilt before the body drops.
const ANGLE_GRACE: f32 = degrees(3.0);
/// A step that achieves less than this fraction of its intended travel or turn has stalled.
const STALL_FRACTION: f32 = 0.2;
/// Once the body is stuck, a step is accepted only if it achieves this fraction of its travel.
const UNSTICK_FRACTION: f32 = 0.3;
/// The fraction of the travel to retry with, when a full step would outrun the turn round a corner.
const SLOW_STEP_FRACTION: f32 = 0.3;
/// The fraction of the turn into an inner corner that is made before the wall probes steer again: well past halfway.
const CORNER_TURN_FRACTION: f32 = 0.7;
/// The half-life for smoothing the goal normal, as a fraction of `turn_half_life`.
const GOAL_HALF_LIFE_RATIO: f32 = 0.6;
/// How far over the upper sphere's centre the hands are, in radii: just under the crown.
const HAND_HEIGHT: f32 = 0.9;

pub(super) struct Climb<'a>(pub &'a WallConfig);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Wall {
    /// The normal that the body is turning to face.
    pub normal: Vec3,
    /// A point at the height that sideways climbing keeps.
    pub level: Option<Vec3>,
    /// The time left in a turn into an inner corner, during which the wall probes do not steer.
    pub cornering_for: f32,
    pub stuck_detector: StuckDetector,
    pub effort: WallMotion,
}

impl Wall {
    pub fn new(normal: Vec3, velocity: Vec2) -> Self {
        let effort = WallMotion::new(velocity);
        Self { normal, level: None, cornering_for: 0.0, stuck_detector: StuckDetector::default(), effort }
    }
}

impl Carried for Wall {
    fn carry(&mut self, motion: &Motion) {
        self.stuck_detector.carry(motion);
        (self.normal, self.level) = (motion.vector(self.normal), self.level.map(|point| motion.point(point)));
    }
}

impl Maneuver for Climb<'_> {
    type State = Wall;

    /// Grabs the wall from the body's present pose, to get out of a wedge. From walking, an attach leads here instead.
    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<Wall>, Refusal> {
        Refusal::NotWanted.unless(now.input.wall_movement != Vec2::ZERO && now.may_climb())?;
        now.check_stamina()?;
        let grip = probe_wall(&now.senses, &body.query_capsule(), body.rotation(), Vec2::ZERO)?;
        Ok(Start::new(Wall::new(grip.normal, Vec2::ZERO)).holding(grip.surface))
    }

    fn step(&self, wall: &mut Wall, body: &mut SweptBody, now: &mut Situation) -> Next {
        let (before, normal, radius) = (*body, -body.forward(), body.capsule().radius);
        let (stick, angle) = (now.input.wall_movement, angle_between(normal, now.senses.up));
        if now.clings() && (stick == Vec2::ZERO || !(self.0.leave_angle..=self.0.max_angle).contains(&angle)) {
            wall.effort = WallMotion::default();
            wall.effort.exert(now, Vec2::ZERO, 0.0, normal, false);
            return Next::Continue;
        }
        if angle > self.0.max_angle + ANGLE_GRACE {
            return Next::fall(ReleaseReason::TooSteep);
        }
        if wall.effort.leap.is_none() {
            aim_leap(body, now, Origin::Wall, stick);
        }
        match resume_search(body, now, Origin::Wall) {
            SearchResult::Plan(plan) => return Next::Follow(plan),
            SearchResult::NotYet => return Next::Continue,
            SearchResult::Nothing => {}
        }
        let travel = wall.effort.exert(now, stick, self.0.speed, normal, true);
        if now.dt == 0.0 {
            return Next::Continue;
        }
        wall.level = (travel.y == 0.0).then(|| wall.level.unwrap_or(body.center()));
        let is_stuck = wall.stuck_detector.is_stuck(body.center(), travel, radius);
        let Some((step, has_travelled)) = best_step(wall, before, now, travel, is_stuck) else {
            // With the query budget spent the wall can't be probed, which does not mean that it has gone.
            return if now.senses.is_out_of_casts() {
                Next::Continue
            } else {
                Next::fall(ReleaseReason::NothingToHold)
            };
        };

        *body = step.body;
        body.hold(step.grip.surface);
        let moved = body.center() - before.center();
        let is_waiting = !has_travelled && wall.stuck_detector.reverses_in > 0.0;
        wall.stuck_detector.note_step(&before, body, now.dt);
        // At rest the goal is left alone, so that the body settles and can't hunt between two facets.
        wall.cornering_for = (wall.cornering_for - now.dt).max(0.0);
        if is_stuck {
            wall.normal = -body.forward();
        } else if has_travelled && wall.cornering_for == 0.0 {
            self.steer(wall, &step, now);
        }
        let achieved = Vec2::new(moved.dot(before.right()), moved.dot(before.head_up()));
        let is_still = moved.length() < STALL_FRACTION * now.senses.slop && is_stuck;
        now.stall.impasse = impasse::recall(now.stall.impasse, body, now, is_still);
        let cached_refusal = now.stall.impasse.map(|impasse| impasse.refusal);
        let next = check_exits(&step, now, travel, achieved.y < STALL_FRACTION * travel.y, cached_refusal);
        // A body that is turning onto another face has not been stopped.
        let is_turning = is_waiting
            || wall.cornering_for > 0.0
            || angle_between(-body.forward(), normal) > STALL_FRACTION * self.0.turn_rate * now.dt;
        // The first steps from rest are too short to measure.
        let is_under_way = travel.length() > now.senses.slop;
        let main_travel =
            if travel.y.abs() > STALL_FRACTION * travel.x.abs() { travel * Vec2::Y } else { travel * Vec2::X };
        if achieved.dot(main_travel) >= STALL_FRACTION * main_travel.length_squared()
            && !is_stuck
            && wall.stuck_detector.is_fresh(travel)
        {
            note_progress(now);
        } else if (is_stuck
            || (achieved.dot(main_travel) < STALL_FRACTION * main_travel.length_squared()
                && is_under_way
                && !is_turning))
            && wall.effort.leap.is_none()
        {
            note_stall(now, main_travel.normalize_or_zero());
        }
        // The head touches an overhang one step before the search for a way past it starts, so don't refuse yet.
        if main_travel.y > 0.0
            && now.senses.tuning.reach.jut > 0.0
            && now.stall.search == Search::Idle
            && !now.has_crossed
        {
            now.clear_refusal();
        }
        next
    }

    fn holds(&self, wall: &Wall, _: &SweptBody) -> Holds {
        Holds::Wall { leaping: wall.effort.is_in_the_air() }
    }

    fn rules(&self, _: &Wall, body: &SweptBody, now: &Situation) -> Rules {
        Rules::FIRM.with_permitted(now.may_climb()).with_push_off(-body.forward())
    }

    fn status(&self, wall: &Wall) -> Status {
        let action = if wall.effort.leap.is_some() { Move::Leap } else { Move::Climb };
        Status::of(action).with_timing(wall.effort.timing(self.0)).with_moves_over_wall(true)
    }
}

impl Climb<'_> {
    fn steer(&self, wall: &mut Wall, step: &WallStep, now: &Situation) {
        if let Some(Ok(normal)) = step.blocker {
            let angle = angle_between(-step.body.forward(), normal);
            (wall.normal, wall.cornering_for) = (normal, CORNER_TURN_FRACTION * angle / self.0.turn_rate);
        } else {
            // Smoothing the goal as well as the body keeps the turn rate continuous from facet to facet.
            let t = decay(GOAL_HALF_LIFE_RATIO * self.0.turn_half_life, now.dt);
            wall.normal = (turn_toward(wall.normal, step.grip.normal, t, PI, now.senses.up) * wall.normal).normalize();
        }
    }
}

/// Tries the full step, then reduced ones. Also returns whether the accepted step included any travel.
fn best_step<'a>(
    wall: &Wall,
    body: SweptBody<'a>,
    now: &mut Situation,
    travel: Vec2,
    is_stuck: bool,
) -> Option<(WallStep<'a>, bool)> {
    let (senses, start, along) = (now.senses, body.center(), body.head_up());
    let steepness = along.dot(senses.up);
    let drift = wall.level.filter(|_| steepness > MIN_SLOPE_SIN).map_or(0.0, |level| senses.rise(start, level));
    let correction = (drift / steepness.max(MIN_SLOPE_SIN)).min(travel.x.abs()).max(-travel.x.abs());

    let is_diagonal = travel.x != 0.0 && travel.y != 0.0;
    // The attempt with no turn and no correction is worth its casts only if it differs from the first.
    let turn = turn_for(&senses, &body, wall.normal, now.dt);
    let is_plain_step_distinct = is_stuck || turn.is_some() || correction != 0.0;
    let slowed = (travel * SLOW_STEP_FRACTION, correction * SLOW_STEP_FRACTION, true);
    // Each is (travel, height correction, whether to turn).
    let tries = [
        (travel != Vec2::ZERO).then_some((travel, correction, true)),
        wall.effort.leap.is_some().then_some(slowed),
        (travel != Vec2::ZERO && is_plain_step_distinct).then_some((travel, 0.0, false)),
        is_diagonal.then_some((travel * Vec2::Y, 0.0, true)),
        is_diagonal.then_some((travel * Vec2::X, 0.0, true)),
        (turn.is_some() && travel != Vec2::ZERO && wall.effort.leap.is_none()).then_some(slowed),
        Some((Vec2::ZERO, 0.0, true)),
        turn.map(|_| (Vec2::ZERO, 0.0, false)),
    ];
    // When stuck, accept only a step with no turn that makes real progress, as when a blocker has moved off.
    let heading = body.right() * travel.x + along * travel.y;
    let makes_progress =
        |step: &WallStep| (step.body.center() - start).dot(heading) > UNSTICK_FRACTION * travel.length_squared();
    let is_tried = |&(travel, _, turns): &(Vec2, f32, bool)| !is_stuck || (travel != Vec2::ZERO && !turns);
    for (travel, correction, turns) in tries.into_iter().flatten().filter(is_tried) {
        let step = try_step(&senses, body, turn.filter(|_| turns), travel, correction, now.dt);
        if step.as_ref().is_ok_and(|step| wall.stuck_detector.would_shake(&body, &step.body)) {
            continue;
        }
        let hindrance = step.as_ref().ok().filter(|step| !step.met_floor).and_then(|step| step.blocker?.err());
        now.note(hindrance.map_or(Ok(()), Err));
        let why = hindrance.unwrap_or(Refusal::Blocked);
        if let Some(step) =
            now.note(step.and_then(|step| why.unless(!is_stuck || makes_progress(&step)).map(|()| step)))
        {
            return Some((step, travel != Vec2::ZERO));
        }
    }
    // Even a step with no travel would lose the wall, so do not move at all if it is still there.
    let grip = probe_wall(&senses, &body.query_capsule(), body.rotation(), Vec2::ZERO).ok()?;
    Some((WallStep { body, grip, blocker: None, met_floor: false }, false))
}

/// Exits to a hang, a top-out or standing, if one is available. `cached_refusal` is why the last top-out failed.
fn check_exits(
    step: &WallStep,
    now: &mut Situation,
    travel: Vec2,
    is_stalled: bool,
    cached_refusal: Option<Refusal>,
) -> Next {
    let (senses, body) = (now.senses, &step.body);
    let follow = |plan: Option<Plan>| plan.map_or(Next::Continue, Next::Follow);
    if step.met_floor && travel.y < 0.0 {
        // Do not stand on trim too narrow to be under the body's axis, unless the search has found no way down past it.
        let underfoot = || {
            senses.ray(
                Probe::Ground,
                body.query_capsule().lower(),
                -senses.up,
                2.0 * body.query_capsule().radius + senses.body.step_height,
            )
        };
        if senses.tuning.reach.jut > 0.0 && !now.stall.search.has_failed() && underfoot().is_none() {
            return Next::Continue;
        }
        return follow(plan_standing_up(&senses, body, ReleaseReason::ReachedFloor));
    }
    if senses.check_angle(-body.forward(), senses.tuning.wall.leave_angle) == Err(Refusal::TooShallow)
        && let Some(plan) = plan_standing_up(&senses, body, ReleaseReason::TooShallow)
    {
        return Next::Follow(plan);
    }
    let Some(inward) = heading(body.forward(), senses.up) else { return Next::Continue };
    if now.input.grab
        && travel.y >= 0.0
        && now.may_hang()
        && let Some(Ok(plan)) = body.stood_up().map(|shape| plan_catch(&senses, body, &shape, inward, 0.0))
    {
        return Next::Follow(plan);
    }
    let is_at_the_top = travel.y > 0.0 && hands_are_over_the_top(&senses, body);
    if !(is_at_the_top || (travel.y > 0.0 && is_stalled)) {
        return Next::Continue;
    }
    let plan = cached_refusal.map_or_else(|| plan_top_out(body, now, step.grip.point, inward, is_stalled), Err);
    if is_stalled && cached_refusal.is_none() {
        now.stall.impasse = impasse::to_cache(now, &plan);
    }
    // `TooHigh` only means that the wall goes on, so keep whatever refusal stopped the body.
    if is_stalled && plan != Err(Refusal::TooHigh) {
        now.note(plan);
    }
    if plan.is_err()
        && is_stalled
        && is_at_the_top
        && senses.tuning.ledge.let_go_when_blocked
        && !senses.is_out_of_casts()
    {
        return Next::fall(ReleaseReason::Blocked);
    }
    follow(plan.ok())
}

fn hands_are_over_the_top(senses: &Senses, body: &SweptBody) -> bool {
    let (shape, inward) = (body.query_capsule(), body.forward());
    let hands = shape.upper() + body.head_up() * (HAND_HEIGHT * shape.radius);
    let probe_length =
        senses.wall_distance() + senses.tuning.wall.bump_height + senses.body.skin + 2.0 * shape.half.dot(inward).abs();
    senses.ray(Probe::Ledge, hands, inward, probe_length).is_none_or(|hit| senses.is_walkable(hit.normal))
}

pub(super) fn plan_standing_up(senses: &Senses, body: &SweptBody, reason: ReleaseReason) -> Option<Plan> {
    let mut shape = body.stood_up()?;
    let (soles, probe_length) = (senses.soles(&shape), shape.half.length() + shape.radius);
    let ground = find_ground(senses, &mut shape, probe_length, soles, Vec3::ZERO)?;
    let route = Route::starting_at(body.center()).to(shape.center).ok()?;
    let duration = if body.is_upright() { 0.0 } else { senses.tuning.wall.upright_time };
    let plan = Plan::new(Move::Climb, route, body.upright(body.rotation()), duration, ground.surface);
    Some(plan.with_exit(ExitState::Stand { velocity: Vec3::ZERO, reason }))
}
