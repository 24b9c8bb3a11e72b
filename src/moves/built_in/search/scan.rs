//! A slice of the search: each candidate is swept to, classified and scored.

use super::candidates::{Axis, Grid, Side};
use super::path::{is_fenced, way_to};
use super::perch::{Perch, Site};
use crate::frame::modes::{Move, Refusal};
use crate::math::{cos, sin};
use crate::motion::SweptBody;
use crate::moves::built_in::opening::plan_opening;
use crate::moves::{Candidate, ExitState, Origin, Plan, Scan, Search, Situation, Stall};
use glam::Vec3;

/// The most casts that one candidate takes. With fewer left, the search goes on in the next step.
const CANDIDATE_CASTS: u32 = 48;
/// The casts after which a retry stops for the step. It then costs about as much as climbing does.
const RETRY_CASTS: u32 = 8;

/// What a slice came to.
#[expect(clippy::large_enum_variant, reason = "the core never allocates")]
pub(in crate::moves::built_in) enum Found {
    Plan(Plan),
    NotYet,
    Nothing,
}

/// Tries candidates until one works or the step's casts run low. With no `origin` the body is on the ground.
pub(super) fn slice(
    stall: &mut Stall,
    body: &SweptBody,
    now: &Situation,
    origin: Option<Origin>,
    inward: Vec3,
) -> Found {
    let (mut scan, reserve) = match stall.search {
        Search::Running(scan) => (scan, CANDIDATE_CASTS),
        Search::Failed { retry: Some(scan), .. } => {
            (scan, now.senses.casts_left().saturating_sub(RETRY_CASTS).max(CANDIDATE_CASTS))
        }
        _ => return Found::Nothing,
    };
    let Some(start) = body.stood_up() else {
        stall.search = scan.failed();
        return Found::Nothing;
    };
    let site_of = move |at: Candidate| {
        let turn = Side::of(at).turn;
        Site::new(body, now, &scan, origin, start, inward * cos(turn) + now.senses.up.cross(inward) * sin(turn))
    };
    let is_sound =
        |plan: &Plan| !now.senses.is_spent() && now.check_surface_speed(body, plan.surface, body.center()).is_ok();
    while now.senses.casts_left() >= reserve {
        let site = site_of(scan.next);
        let grid = Grid::of(&site);
        let is_exhausted = scan.next.side >= grid.sides;
        let plan = match scan.fallback {
            _ if !is_exhausted => try_next(&mut scan, &site, &grid),
            Some(at) => settle_for(&site_of(at), &grid, at),
            None => None,
        };
        if let Some(plan) = plan.filter(is_sound) {
            *stall = Stall::default();
            return Found::Plan(plan);
        }
        if is_exhausted {
            stall.search = scan.failed();
            return Found::Nothing;
        }
    }
    // The move carries on meanwhile, as it did before the retry.
    if let Search::Failed { retry, .. } = &mut stall.search {
        *retry = Some(scan);
        return Found::Nothing;
    }
    stall.search = Search::Running(scan);
    Found::NotYet
}

/// The first good hold wins. Of the poor ones, the last that is straight on is kept, or else the first of any.
fn try_next(scan: &mut Scan, site: &Site, grid: &Grid) -> Option<Plan> {
    let at = scan.next;
    let (perch, axis) = classify(site, grid, at, &mut scan.obstacle);
    scan.next = axis.after(at);
    match perch? {
        Perch::Poor(plan) if site.wants_to_hang() && plan.exit == ExitState::Hang => Some(plan),
        Perch::Good(plan) => Some(plan),
        Perch::Poor(plan) if plan.action == Move::AimedLeap && plan.lip.is_some() => Some(plan),
        Perch::Poor(_) => {
            scan.fallback = Some(at).filter(|at| at.side == 0).or(scan.fallback).or(Some(at));
            None
        }
    }
}

/// What the body can do at a candidate, and which way to look next. It notes what was in the way in `obstacle`.
fn classify(site: &Site, grid: &Grid, at: Candidate, obstacle: &mut Option<Refusal>) -> (Option<Perch>, Axis) {
    if at.along == 0 {
        return (without_a_reach(site).map(Perch::Good), Axis::Along);
    }
    if at.along > grid.along || at.out > grid.out {
        if at.out > grid.out && at.side == 0 && site.goes_up() && grid.out > 0 {
            obstacle.get_or_insert(Refusal::Overhang);
        }
        return (None, Axis::Side);
    }
    let Some(way) = way_to(site, grid, at) else { return (None, Axis::Out) };
    let inward_if = |may_cross: bool| if may_cross { Axis::Inward } else { Axis::Along };
    if at.inward > 0 {
        let (plan, may_go_further) = site.cross(&way, at.inward - 1);
        return (plan.map(Perch::Good), inward_if(may_go_further));
    }
    if is_fenced(site, &way) {
        *obstacle = Some(Refusal::Unclimbable);
        return (None, Axis::Side);
    }
    // A plain leap that comes to the top of its wall tops out as it always does.
    (site.hold(&way), inward_if(site.goes_up() && (!site.is_leap || at.out > 0)))
}

/// Round an inner corner, or into an opening, from where the body is.
fn without_a_reach(site: &Site) -> Option<Plan> {
    if site.is_join() {
        return site.turn_corner();
    }
    let may_enter = site.goes_up() && site.origin.is_some() && site.may_stand;
    may_enter.then(|| plan_opening(site.body, site.now, site.face(), site.inward, 0.0).ok()).flatten()
}

/// A plan is too large to keep between frames, so the fallback's is made again.
fn settle_for(site: &Site, grid: &Grid, fallback: Candidate) -> Option<Plan> {
    site.hold(&way_to(site, grid, fallback)?).map(|(Perch::Good(plan) | Perch::Poor(plan))| plan)
}
