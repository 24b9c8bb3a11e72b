//! Climbing a ladder that the level has marked: a line with exits.

mod entries;
mod exits;
mod line;

pub(super) use entries::{overhead, plan_from_deck};
pub(crate) use line::LadderSpan;

use super::impasse;
use super::intent::{level_facing, would_step_off};
use super::search::{SearchResult, note_progress, note_stall, resume_search};
use crate::config::climbing::WallConfig;
use crate::frame::modes::{Mode, Move, Refusal, ReleaseReason};
use crate::motion::{Guide, SweptBody};
use crate::moves::{CachedRefusal, Holds, Maneuver, Next, Origin, Plan, Rules, Situation, Start, Status};
use crate::query::{Ladder, SurfaceId};
use crate::sense::{Senses, probe_wall};
use glam::Vec2;

/// How fast the body is pulled onto the ladder's line, as a fraction of `max_speed`.
const PULL_IN_FRACTION: f32 = 0.25;
/// The most depenetration after a turn, as a fraction of that pull.
const TURN_PUSH_FRACTION: f32 = 0.2;
/// A step that achieves less than this fraction of its travel is blocked, or at an end of the ladder.
const STALL_FRACTION: f32 = 0.2;
/// The sideways stick deflection that steps off the ladder.
const STICK_THRESHOLD: f32 = 0.7;

pub(super) struct LadderClimb<'a>(pub &'a WallConfig);

/// Whether a ladder extends above the body's centre. A shorter stub that sticks up over a deck is treated as a rail.
pub(super) fn is_tall(senses: &Senses, body: &SweptBody, ladder: &Ladder) -> bool {
    let piece = LadderSpan::of_piece(ladder, senses.up, body.center() - ladder.pose.position);
    let rises_over = |rungs: LadderSpan| senses.rise(body.center(), rungs.top()) > 0.0;
    rises_over(piece) || rises_over(LadderSpan::facing(senses, ladder, body.center()).joined(senses, body.center()).0)
}

/// Starts on the ladder that `surface` is a piece of, if the body can hold it from where it is.
pub(super) fn take(body: &SweptBody, now: &Situation, surface: SurfaceId) -> Result<Start<LadderSpan>, Refusal> {
    let senses = &now.senses;
    let piece = LadderSpan::facing(senses, &senses.ladder(surface).ok_or(Refusal::NotWanted)?, body.center());
    let (rungs, level) = piece.joined(senses, body.center());
    let hips = rungs.height_of(body.center()) - 0.5 * body.capsule().radius;
    Refusal::NotWanted.unless(hips <= rungs.length && rungs.is_in_reach(senses, body))?;
    Refusal::NotPermitted.unless(now.may_climb())?;
    senses.check_angle(rungs.normal, senses.tuning.wall.leave_angle)?;
    Ok(Start::new(rungs).holding(level.unwrap_or(surface)))
}

impl Maneuver for LadderClimb<'_> {
    type State = LadderSpan;

    #[inline]
    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<LadderSpan>, Refusal> {
        let (senses, stick) = (&now.senses, now.input.wall_movement);
        let is_on_wall = now.mode == Mode::Climb && now.action == Some(Move::Climb);
        let grabbed = || {
            let start = (now.input.grab && now.mode == Mode::Air).then(|| senses.upright_capsule(body.center()))?;
            let mut ladders = entries::within_reach(senses, &start, level_facing(body));
            ladders.find(|(_, ladder)| is_tall(senses, body, ladder)).map(|(surface, _)| surface)
        };
        let surface = if is_on_wall { body.held() } else { now.approach.ladder.or_else(grabbed) };
        let surface = surface.ok_or(Refusal::NotWanted)?;
        // A stick that leads away would take the body straight off again.
        Refusal::NotWanted.unless(is_on_wall || !would_step_off(body, now))?;
        let start = take(body, now, surface)?;
        if is_on_wall {
            let toward_line = start.state.offset_of(senses, &body.query_capsule()).dot(body.right()) * stick.x;
            Refusal::NotWanted.unless(stick.x.abs() <= stick.y.abs() || toward_line > 0.0)?;
        } else {
            now.check_stamina().and(now.check_fall_speed(body))?;
            now.check_surface_speed(body, surface, body.center())?;
        }
        Refusal::NotWanted.unless(stick.y >= 0.0 || start.state.height_of(body.center()) > body.capsule().radius)?;
        Ok(start)
    }

    fn step(&self, rungs: &mut LadderSpan, body: &mut SweptBody, now: &mut Situation) -> Next {
        let stick = now.input.wall_movement;
        if let Err(reason) = keep_hold(rungs, body, now) {
            return Next::fall(reason);
        }
        match resume_search(body, now, Origin::Wall) {
            SearchResult::Plan(plan) => return Next::Follow(plan),
            SearchResult::NotYet => return Next::Continue,
            SearchResult::Nothing => {}
        }
        rungs.may_step_off |= stick.x.abs() < STICK_THRESHOLD;
        let leans_aside = rungs.may_step_off && stick.x.abs() > STICK_THRESHOLD.max(stick.y.abs());
        if leans_aside && let Some(next) = step_off(rungs, body, now) {
            return next;
        }
        let (before, cached) = (*body, now.stall.impasse);
        let Some(travel) = self.slide_along(rungs, body, now) else { return Next::Continue };
        // Gravity has flipped, and the body has no room to turn over.
        if body.rotation() == before.rotation() && (body.rotation() * now.senses.body.axes.up()).dot(rungs.along) < 0.0
        {
            return Next::fall(ReleaseReason::Blocked);
        }
        if (body.center() - before.center()).dot(rungs.along) * travel >= STALL_FRACTION * travel * travel {
            now.stall.impasse = cached.filter(|_| leans_aside && travel == 0.0);
            if travel != 0.0 {
                note_progress(now);
            }
            return Next::Continue;
        }
        let next = if travel < 0.0 {
            exits::downward(body, now)
        } else {
            // At a dead end the body holds still.
            *body = if cached.is_some() { before } else { *body };
            try_exit(body, now, |now| exits::upward(body, now, rungs))
        };
        if next.is_none() {
            now.note(Refusal::NothingToHold.unless(travel > 0.0));
            note_stall(now, Vec2::new(0.0, travel.signum()));
        }
        next.unwrap_or(Next::Continue)
    }

    fn holds(&self, rungs: &LadderSpan, _: &SweptBody) -> Holds {
        Holds::Wall { leaping: rungs.effort.is_in_the_air() }
    }

    fn rules(&self, rungs: &LadderSpan, _: &SweptBody, now: &Situation) -> Rules {
        Rules::FIRM.with_permitted(now.may_climb()).with_push_off(rungs.normal)
    }

    fn status(&self, rungs: &LadderSpan) -> Status {
        let status = Status::of(if rungs.effort.leap.is_some() { Move::Leap } else { Move::Ladder });
        status.with_mode(Mode::Ladder).with_timing(rungs.effort.timing(self.0)).with_moves_over_wall(true)
    }

    fn starts_from(&self, mode: Mode) -> bool {
        matches!(mode, Mode::Ground | Mode::Air | Mode::Climb)
    }
}

impl LadderClimb<'_> {
    /// Turns to the ladder, pulls toward its line and moves along it. Returns the intended upward travel, or `None` if
    /// the slide is stuck.
    fn slide_along(&self, rungs: &mut LadderSpan, body: &mut SweptBody, now: &mut Situation) -> Option<f32> {
        let (senses, dt, stick) = (now.senses, now.dt, Vec2::Y * now.input.wall_movement.y);
        let travel = rungs.effort.exert(now, stick, self.0.ladder_speed, rungs.normal, true).y;
        let (budget, turn_rate) =
            (PULL_IN_FRACTION * senses.tuning.max_speed * dt, self.0.turn_rate.min(senses.tuning.max_turn_rate));
        body.turn(senses.body.axes.orient(-rungs.normal, rungs.along), turn_rate * dt, TURN_PUSH_FRACTION * budget);

        // The hands stay on it at the top, and the hips at the bottom.
        let (height, offset) = (rungs.height_of(body.center()), rungs.offset_of(&senses, &body.query_capsule()));
        let clamped_travel = travel.max((-height).min(0.0)).min((rungs.highest(&senses) - height).max(0.0));
        body.slide(rungs.along * clamped_travel + offset.clamp_length_max(budget), Guide::Free).map(|_| travel)
    }
}

/// Queries the ladder again, and holds the piece that is level with the body.
fn keep_hold(rungs: &mut LadderSpan, body: &mut SweptBody, now: &Situation) -> Result<(), ReleaseReason> {
    let senses = &now.senses;
    let piece = body.held().and_then(|held| rungs.refreshed(senses, held)).ok_or(ReleaseReason::NothingToHold)?;
    let level;
    (*rungs, level) = piece.joined(senses, body.center());
    level.into_iter().for_each(|surface| body.hold(surface));
    match senses.check_angle(rungs.normal, senses.tuning.wall.leave_angle) {
        _ if !rungs.is_in_reach(senses, body) => Err(ReleaseReason::NothingToHold),
        Err(Refusal::TooSteep) if !now.clings() => Err(ReleaseReason::TooSteep),
        Err(_) if !now.clings() => Err(ReleaseReason::TooShallow),
        _ => Ok(()),
    }
}

/// Steps off to the stick's side, onto a deck or else the wall beside the ladder. With neither, onto a deck behind.
fn step_off(rungs: &LadderSpan, body: &mut SweptBody, now: &mut Situation) -> Option<Next> {
    let (senses, shape, side) = (now.senses, body.query_capsule(), now.input.wall_movement.x.signum());
    let beside = shape.at(shape.center + body.right() * (side * (rungs.half_width + shape.radius + senses.body.skin)));
    let wall = probe_wall(&senses, &beside, body.rotation(), Vec2::X * side)
        .ok()
        .filter(|wall| Some(wall.surface) != body.held());
    let onto_deck = |now: &Situation| {
        let behind = |refusal| wall.is_none().then(|| exits::backward(body, now, rungs)).flatten().ok_or(refusal);
        // One cached refusal covers every exit that the stick asks for, so try the top here too.
        let is_at_top = now.input.wall_movement.y > 0.0
            && rungs.height_of(body.center()) > rungs.highest(&senses) - senses.body.skin;
        let above = |refusal| if is_at_top { exits::upward(body, now, rungs) } else { Err(refusal) };
        exits::sideways(body, now, rungs, side).or_else(above).or_else(behind)
    };
    try_exit(body, now, onto_deck).or_else(|| {
        body.hold(wall?.surface);
        now.clear_refusal();
        Some(Next::Climb { normal: rungs.normal, velocity: Vec2::ZERO, spare_time: Some(now.dt) })
    })
}

/// Plans an exit, unless it was refused a moment ago.
fn try_exit(
    body: &SweptBody,
    now: &mut Situation,
    plan: impl FnOnce(&Situation) -> Result<Plan, Refusal>,
) -> Option<Next> {
    let cached = impasse::recall(now.stall.impasse, body, now, true);
    let plan = cached.map_or_else(|| plan(now), |CachedRefusal { refusal, .. }| Err(refusal));
    let plan = plan.and_then(|plan| now.check_surface_speed(body, plan.surface, plan.route.end()).map(|()| plan));
    now.stall.impasse = cached.or_else(|| impasse::to_cache(now, &plan));
    now.note(plan).map(Next::Follow)
}
