//! The search for the next hold: past a jut, over a thin top, into an opening, or across a gap.
//!
//! The body is swept out from the wall, along the stick, and back in. Nearer places are tried first, each by the least
//! way out that is clear, and the first where the body can hold or stand wins. Nothing here knows one kind of trim from
//! another. It runs only while the body is stopped or asked to leap, and a slice at a time, within a step's casts.

use super::impasse::may_have_changed;
use super::leap::first_break;
use super::opening::plan_opening;
use super::perch::{Perch, ReachPath, Site};
use crate::frame::modes::{Move, Refusal};
use crate::math::{cos, heading, sin};
use crate::motion::SweptBody;
use crate::moves::{Candidate, Origin, Plan, Search, SearchStage, Situation};
use crate::query::{Allows, Probe, Sweep};
use core::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use glam::{Vec2, Vec3};

/// The most casts that one candidate takes. With fewer left, the search goes on in the next step.
const CANDIDATE_CASTS: u32 = 48;
/// The step out from the wall, in radii. The body passes a jut with no more than this to spare.
const OUT_STEP: f32 = 0.7;
/// How the body first drops, as far as it has room, to get out under a fascia or an awning's edge: down and out, in
/// radii. The slanting one slips off a plinth or a sill under its feet.
const DIPS: [[f32; 2]; 4] = [[0.0, 0.0], [1.5, 0.0], [1.5, 1.5], [3.0, 0.0]];
/// The ways that are tried in turn, to get past a bracket or out of a corner: a shift to the right in radii, and a turn.
const SIDES: [(f32, f32); 9] = [
    (0.0, 0.0),
    (1.4, 0.0),
    (-1.4, 0.0),
    (0.0, FRAC_PI_4),
    (0.0, -FRAC_PI_4),
    (0.0, FRAC_PI_2),
    (0.0, -FRAC_PI_2),
    (2.8, 0.0),
    (-2.8, 0.0),
];
/// The steps that it reaches sideways with no jump, from a ledge to a wall or back: the body's width, and one more.
const SIDE_STEPS: u8 = 3;
/// The most steps of any kind, whatever the settings.
const MAX_STEPS: f32 = 24.0;
/// The cosine within which the stick still asks for the same search: 26 degrees.
const SAME_PUSH: f32 = 0.9;
/// How long after it fails a search is made again while something moves nearby, in seconds.
const RETRY_AFTER: f32 = 0.5;

/// What a slice of the search came to.
#[expect(clippy::large_enum_variant, reason = "the core never allocates")]
pub(super) enum Found {
    Plan(Plan),
    NotYet,
    Nothing,
}

/// Starts a search if jump was pressed, and a plain leap along `stick` would come to a gap or a jut.
pub(super) fn aim_leap(body: &SweptBody, now: &mut Situation, origin: Origin, stick: Vec2) {
    let (tuning, search, direction) = (now.senses.tuning, now.search.get(), stick.normalize_or(Vec2::Y));
    let is_wanted = now.input.jump && tuning.reach.aims_leaps && tuning.wall.leap_distance > 0.0;
    if is_wanted
        && !(search.is_leap && search.stage == SearchStage::Running)
        && let Some(along) = first_break(&now.senses, body, origin, direction)
    {
        now.take_jump();
        now.search.set(search.restarted(direction, true, along));
    }
}

/// Says that the body can't go on along `direction`. A search starts, unless one has failed and nothing has changed.
pub(super) fn note_stall(body: &SweptBody, now: &Situation, direction: Vec2) -> Result<(), Refusal> {
    let mut search = now.search.get();
    if let SearchStage::Failed(ago) = search.stage
        && search.direction.dot(direction) > SAME_PUSH
    {
        let is_due = ago > RETRY_AFTER;
        search.stage = SearchStage::Failed(if is_due { 0.0 } else { ago + now.dt });
        now.search.set(search);
        if !(is_due && may_have_changed(body, now)) {
            return search.obstacle.map_or(Ok(()), Err);
        }
    }
    if search.stage != SearchStage::Running && !(search.has_crossed && direction.y > 0.0) {
        now.search.set(search.restarted(direction, false, 0));
    }
    Ok(())
}

/// The next slice of the search, for a walker that something along `inward` has stopped. A jump tries again further out.
pub(super) fn go_on_from_ground(body: &SweptBody, now: &Situation, inward: Vec3, has_got_away: bool) -> Found {
    let mut search = now.search.get();
    if now.input.jump && now.senses.tuning.reach.aims_leaps && search.obstacle == Some(Refusal::Overhang) {
        search = Search::default().restarted(Vec2::Y, true, 0);
    } else if has_got_away && !(search.is_leap && search.stage == SearchStage::Running) {
        search = Search::default();
    }
    now.search.set(search);
    if search.stage == SearchStage::Running { slice(body, now, None, inward) } else { Found::Nothing }
}

/// Says that the body has got somewhere, so that a failed search no longer counts.
pub(super) fn note_progress(now: &Situation) {
    let search = now.search.get();
    if matches!(search.stage, SearchStage::Failed(_)) {
        now.search.set(search.forgotten());
    }
}

/// The next slice of the search, for a move that holds a wall or a ledge. A leap that finds nothing gives its press back.
pub(super) fn go_on(body: &SweptBody, now: &mut Situation, origin: Origin) -> Found {
    let search = now.search.get();
    if search.stage != SearchStage::Running {
        return Found::Nothing;
    }
    if !search.is_leap && now.input.wall_movement.dot(search.direction) <= 0.0 {
        now.search.set(search.forgotten());
        return Found::Nothing;
    }
    let found = heading(body.forward(), body.up()).map(|inward| slice(body, now, Some(origin), inward));
    match found.unwrap_or_else(|| fail(now, search)) {
        Found::Plan(plan) if search.is_leap => {
            now.tire(now.senses.tuning.stamina.leap_cost);
            Found::Plan(plan)
        }
        Found::Nothing if search.is_leap => {
            now.input.jump = true;
            Found::Nothing
        }
        other => other,
    }
}

fn fail(now: &Situation, mut search: Search) -> Found {
    search.stage = SearchStage::Failed(0.0);
    now.search.set(search);
    Found::Nothing
}

/// Tries candidates until one works or the step's casts run low. With no `origin` the body is on the ground.
fn slice(body: &SweptBody, now: &Situation, origin: Option<Origin>, inward: Vec3) -> Found {
    let mut search = now.search.get();
    let Some(start) = body.stood_up() else { return fail(now, search) };
    while search.stage == SearchStage::Running && now.senses.casts_left() >= CANDIDATE_CASTS {
        let site = |side: u8| {
            let turn = SIDES.get(usize::from(side)).map_or(0.0, |side| side.1);
            Site::new(body, now, origin, start, inward * cos(turn) + now.senses.up.cross(inward) * sin(turn))
        };
        let plan = try_next(site, &mut search).filter(|_| !now.senses.is_spent());
        if let Some(plan) = plan.filter(|plan| now.check_surface_speed(body, plan.surface, body.center()).is_ok()) {
            now.search.set(search.forgotten());
            return Found::Plan(plan);
        }
    }
    now.search.set(search);
    if search.stage == SearchStage::Running { Found::NotYet } else { Found::Nothing }
}

/// Tries one candidate, and moves on to the next.
fn try_next<'a, 'scene: 'a>(site_of: impl Fn(u8) -> Site<'a, 'scene>, search: &mut Search) -> Option<Plan> {
    let site = &site_of(search.next.side);
    let (at, limits) = (search.next, Limits::of(site));
    if at.side >= limits.sides {
        search.stage = SearchStage::Failed(0.0);
        let site = &site_of(search.fallback?.side);
        let way = way_to(site, &limits, search.fallback?)?;
        return site.hold(&way).map(|(Perch::Good(plan) | Perch::Poor(plan))| plan);
    }
    let next_side = Candidate::new(at.side + 1, 0, 1, 0);
    if at.along == 0 {
        search.next.along = 1;
        if site.is_join() {
            return site.turn_corner();
        }
        let may_enter = site.goes_up() && site.origin.is_some() && site.may_stand;
        return may_enter.then(|| plan_opening(site.body, site.now, site.face(), site.inward, 0.0).ok()).flatten();
    }
    if at.along > limits.along || at.out > limits.out {
        if at.out > limits.out && at.side == 0 && site.goes_up() && limits.out > 0 {
            search.obstacle.get_or_insert(Refusal::Overhang);
        }
        search.next = next_side;
        return None;
    }
    let Some(way) = way_to(site, &limits, at) else {
        (search.next.out, search.next.inward) = (at.out.saturating_add(1), 0);
        return None;
    };
    let next_along = Candidate::new(at.side, at.out, at.along + 1, 0);
    let further_in = Candidate::new(at.side, at.out, at.along, at.inward.saturating_add(1));
    if at.inward > 0 {
        let (plan, may_go_further) = site.cross(&way, at.inward - 1);
        search.next = if may_go_further { further_in } else { next_along };
        return plan;
    }
    if is_fenced(site, &way) {
        (search.obstacle, search.next) = (Some(Refusal::Unclimbable), next_side);
        return None;
    }
    // A plain leap that comes to the top of its wall tops out as it always does.
    let may_cross = site.goes_up() && (!site.is_leap || at.out > 0);
    search.next = if may_cross { further_in } else { next_along };
    match site.hold(&way)? {
        Perch::Good(plan) => Some(plan),
        Perch::Poor(plan) if plan.action == Move::AimedLeap && plan.lip.is_some() => Some(plan),
        Perch::Poor(_) => {
            search.fallback = Some(at).filter(|at| at.side == 0).or(search.fallback).or(Some(at));
            None
        }
    }
}

/// The last of each kind of step, and how many sides are tried.
struct Limits {
    sides: u8,
    out: u8,
    along: u8,
    jut: f32,
}

impl Limits {
    fn of(site: &Site) -> Self {
        let (tuning, radius) = (site.now.senses.tuning, site.now.senses.capsule.radius);
        let steps = |length: f32, step: f32| (length / step).clamp(0.0, MAX_STEPS);
        let is_sideways = site.is_join();
        let jut = match () {
            _ if site.is_leap => tuning.reach.leap_jut,
            _ if is_sideways => tuning.reach.jut.min(tuning.wall.bump_height),
            _ => tuning.reach.jut,
        };
        let leap = tuning.wall.leap_distance + tuning.limbs.arm_reach;
        let along = steps(if site.is_leap { leap } else { tuning.reach.height }, site.step()) as u8;
        Self {
            sides: match () {
                _ if is_sideways && !tuning.reach.joins_ledges => 0,
                _ if site.goes_up() && jut > 0.0 => SIDES.len() as u8,
                _ => 1,
            },
            out: if jut > 0.0 { steps(jut, OUT_STEP * radius) as u8 + 1 } else { 0 },
            along: if is_sideways { SIDE_STEPS } else { along },
            jut,
        }
    }
}

/// The swept way out from the wall and along it to a candidate, if that is clear.
fn way_to(site: &Site, limits: &Limits, at: Candidate) -> Option<ReachPath> {
    let (senses, radius, start) = (&site.now.senses, site.now.senses.capsule.radius, site.start);
    let is_clear = |from: Vec3, to: Vec3| from == to || senses.can_reach(Probe::Route, &start.at(from), to);
    let out = (f32::from(at.out) * OUT_STEP * radius).min(limits.jut + senses.body.skin);
    let beside = start.center + site.right * (SIDES.get(usize::from(at.side))?.0 * radius);
    let mut dips = DIPS.into_iter().take(if out > 0.0 && site.goes_up() { DIPS.len() } else { 1 });
    let way_out = |[down, outward]: [f32; 2]| {
        let (mut low, drop) = (start, beside - start.center - senses.up * (down * radius));
        let (direction, length) = (drop - site.inward * (outward * radius).min(out)).normalize_and_length();
        let met = (length > 0.0).then(|| senses.advance(Probe::Route, &mut low, direction, length));
        let clear = beside - site.inward * out + senses.up * senses.rise(beside, low.center);
        let has_room = down > 0.0 || met.is_none_or(|met| met == Sweep::Clear);
        (has_room && is_clear(low.center, clear)).then_some([low.center, clear])
    };
    let [low, clear] = dips.find_map(way_out)?;
    let travel = site.direction * (f32::from(at.along) * site.step());
    let level = beside - site.inward * out + site.right * travel.x + senses.up * travel.y;
    // A sweep may be blind to the backs of faces, but the test for room is not.
    (is_clear(clear, level) && senses.overlap(&start.at(level)).is_none()).then_some(ReachPath {
        points: [low, clear, level],
        out,
        travel,
        is_first: at.along <= 1,
    })
}

/// Whether the hands would pass over something that the level forbids. Only a leap does that.
fn is_fenced(site: &Site, way: &ReachPath) -> bool {
    let senses = &site.now.senses;
    let leading = if site.goes_up() { site.start.half } else { Vec3::ZERO };
    let behind = (site.right * site.direction.x + senses.up * site.direction.y) * (0.5 * site.step());
    let reach = way.out + site.depth + senses.tuning.wall.bump_height;
    // A face that has holds but is not climbed is passed on the way from a hold, to one, or round a jut.
    let has_holds = way.out > 0.0 || matches!(site.origin, Some(Origin::Hang(_))) || site.direction.y == 0.0;
    let forbids = |allows: Allows| !(allows.contains(Allows::CLIMB) || (has_holds && allows.contains(Allows::HANG)));
    let origin = way.points[2] + leading - behind;
    !site.is_leap && senses.ray(Probe::Wall, origin, site.inward, reach).is_some_and(|hit| forbids(hit.allows))
}
