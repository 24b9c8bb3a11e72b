//! A slice of the search: each candidate is swept to, classified and scored.

use super::candidates::{Axis, Grid, Side};
use super::evaluate::{RatedPlan, SearchContext};
use super::path::{passes_forbidden_surface, sweep_path_to};
use crate::frame::modes::{Move, Refusal};
use crate::math::{cos, sin};
use crate::motion::SweptBody;
use crate::moves::built_in::opening::plan_opening;
use crate::moves::{Candidate, ExitState, Origin, Plan, Scan, Search, Situation, Stall};
use glam::Vec3;

/// The most casts that one candidate takes. With fewer left, the search goes on in the next step.
const CANDIDATE_CASTS: u32 = 48;
/// A background retry's cast budget for each step. It then costs about as much as climbing does.
const RETRY_CASTS: u32 = 8;

/// The result of one slice.
#[expect(clippy::large_enum_variant, reason = "the core never allocates")]
pub(in crate::moves::built_in) enum SearchResult {
    Plan(Plan),
    NotYet,
    Nothing,
}

/// Tries candidates until one works or the step's casts run low. With no `origin` the body is on the ground.
pub(super) fn run_slice(
    stall: &mut Stall,
    body: &SweptBody,
    now: &Situation,
    origin: Option<Origin>,
    inward: Vec3,
) -> SearchResult {
    let (mut scan, reserve) = match stall.search {
        Search::Running(scan) => (scan, CANDIDATE_CASTS),
        Search::Failed { retry: Some(scan), .. } => {
            (scan, now.senses.casts_left().saturating_sub(RETRY_CASTS).max(CANDIDATE_CASTS))
        }
        _ => return SearchResult::Nothing,
    };
    let Some(start) = body.stood_up() else {
        stall.search = scan.failed();
        return SearchResult::Nothing;
    };
    let context_of = move |at: Candidate| {
        let turn = Side::of(at).turn;
        SearchContext::new(
            body,
            now,
            &scan,
            origin,
            start,
            inward * cos(turn) + now.senses.up.cross(inward) * sin(turn),
        )
    };
    let is_valid = |plan: &Plan| {
        !now.senses.is_out_of_casts() && now.check_surface_speed(body, plan.surface, body.center()).is_ok()
    };
    while now.senses.casts_left() >= reserve {
        let context = context_of(scan.next);
        let grid = Grid::of(&context);
        let is_exhausted = scan.next.side >= grid.sides;
        let plan = match scan.fallback {
            _ if !is_exhausted => try_next(&mut scan, &context, &grid),
            Some(at) => plan_fallback(&context_of(at), &grid, at),
            None => None,
        };
        if let Some(plan) = plan.filter(is_valid) {
            *stall = Stall::default();
            return SearchResult::Plan(plan);
        }
        if is_exhausted {
            stall.search = scan.failed();
            return SearchResult::Nothing;
        }
    }
    // A retry runs in the background, so the move keeps stepping.
    if let Search::Failed { retry, .. } = &mut stall.search {
        *retry = Some(scan);
        return SearchResult::Nothing;
    }
    stall.search = Search::Running(scan);
    SearchResult::NotYet
}

/// Tries the next candidate. The first good hold wins. The fallback is the last poor hold that is straight on, or else
/// the first poor hold on any side.
fn try_next(scan: &mut Scan, context: &SearchContext, grid: &Grid) -> Option<Plan> {
    let at = scan.next;
    let (rated, axis) = classify(context, grid, at, &mut scan.obstacle);
    scan.next = axis.after(at);
    match rated? {
        RatedPlan::Poor(plan) if context.wants_to_hang() && plan.exit == ExitState::Hang => Some(plan),
        RatedPlan::Good(plan) => Some(plan),
        RatedPlan::Poor(plan) if plan.action == Move::AimedLeap && plan.lip.is_some() => Some(plan),
        RatedPlan::Poor(_) => {
            scan.fallback = Some(at).filter(|at| at.side == 0).or(scan.fallback).or(Some(at));
            None
        }
    }
}

/// What the body can do at a candidate, and the grid axis to step along next. Records what blocked it in `obstacle`.
fn classify(
    context: &SearchContext,
    grid: &Grid,
    at: Candidate,
    obstacle: &mut Option<Refusal>,
) -> (Option<RatedPlan>, Axis) {
    if at.along == 0 {
        return (plan_in_place(context).map(RatedPlan::Good), Axis::Along);
    }
    if at.along > grid.along || at.out > grid.out {
        if at.out > grid.out && at.side == 0 && context.goes_up() && grid.out > 0 {
            obstacle.get_or_insert(Refusal::Overhang);
        }
        return (None, Axis::Side);
    }
    let Some(path) = sweep_path_to(context, grid, at) else { return (None, Axis::Out) };
    let inward_if = |may_cross: bool| if may_cross { Axis::Inward } else { Axis::Along };
    if at.inward > 0 {
        let (plan, may_go_further) = context.cross(&path, at.inward - 1);
        return (plan.map(RatedPlan::Good), inward_if(may_go_further));
    }
    if passes_forbidden_surface(context, &path) {
        *obstacle = Some(Refusal::Unclimbable);
        return (None, Axis::Side);
    }
    // A leap straight up its wall does not try to cross the top: the climb's usual top-out handles that.
    (context.hold(&path), inward_if(context.goes_up() && (!context.is_leap || at.out > 0)))
}

/// Round an inner corner, or into an opening, from where the body is.
fn plan_in_place(context: &SearchContext) -> Option<Plan> {
    if context.is_side_transfer() {
        return context.turn_corner();
    }
    let may_enter = context.goes_up() && context.origin.is_some() && context.may_stand;
    may_enter.then(|| plan_opening(context.body, context.now, context.face(), context.inward, 0.0).ok()).flatten()
}

/// A plan is too large to keep between frames, so the fallback's is made again.
fn plan_fallback(context: &SearchContext, grid: &Grid, fallback: Candidate) -> Option<Plan> {
    context.hold(&sweep_path_to(context, grid, fallback)?).map(|(RatedPlan::Good(plan) | RatedPlan::Poor(plan))| plan)
}
