//! Detecting an obstacle ahead, and choosing a vault, a mantle or a climb for it.

use super::attach::plan_attach;
use super::impasse;
use super::intent::{clear_start, level_facing, wanted_heading, would_step_off};
use super::ladder::{is_tall, overhead};
use super::mantle::plan_mantle;
use super::opening::plan_opening;
use super::search::{SearchResult, resume_ground_search, start_if_due};
use super::vault::plan_vault;
use crate::config::climbing::Entry;
use crate::frame::modes::{Mode, Move, Refusal, ReleaseReason};
use crate::math::{cos, flatten, inverse_lerp_clamped, lerp};
use crate::motion::SweptBody;
use crate::moves::{Approach, ExitState, Plan, Situation, Stall};
use crate::query::Allows;
use crate::sense::{
    Face, Senses, Survey, allowed, find_face, foot_of, has_room_to_hang, is_squarely_ahead, is_step, survey,
};
use glam::Vec2;

/// How far up the probe's lower cap a step's edge hits, in radii: high enough to read as a wall, not as a slope.
const STEEP_CONTACT: f32 = 0.6;
/// A walker below this fraction of the wanted speed is blocked.
const STALL_FRACTION: f32 = 0.05;
/// A walker above this fraction of it is moving freely again.
const MOVING_FRACTION: f32 = 0.5;
/// The least mean fraction of its horizontal speed that a run keeps through a low mantle.
const SPEED_KEPT_FRACTION: f32 = 0.9;

/// How far the probe is lifted to pass over slopes and kerbs, yet meet anything over a step's height squarely.
pub(super) fn probe_lift(senses: &Senses, body: &SweptBody) -> f32 {
    if body.is_grounded() { (senses.body.step_height - STEEP_CONTACT * senses.capsule.radius).max(0.0) } else { 0.0 }
}

/// A proposal can't write to the situation, so this also returns the new approach and stall for the runner to store.
pub(super) fn propose(body: &SweptBody, now: &Situation) -> (Result<Plan, Refusal>, Approach, Stall) {
    let (mut approach, mut stall) = (Approach::default(), now.stall);
    (meet(body, now, &mut approach, &mut stall), approach, stall)
}

fn meet(body: &SweptBody, now: &Situation, approach: &mut Approach, stall: &mut Stall) -> Result<Plan, Refusal> {
    let (senses, input, grounded) = (&now.senses, &now.input, body.is_grounded());
    let (entry, wanted_speed) = (senses.tuning.entry, flatten(input.wanted_velocity, senses.up).length());
    let entries = [entry.climb, entry.mantle, entry.vault];
    let is_automatic = wanted_speed > 0.0 && wanted_speed >= entry.min_speed && entries.contains(&Entry::Automatic);
    Refusal::NotWanted.unless(is_automatic || input.request)?;

    let direction = wanted_heading(body, now);
    let speed = body.velocity().dot(direction).max(0.0);
    let urgency =
        if input.request { 1.0 } else { inverse_lerp_clamped(entry.min_speed, entry.full_speed, wanted_speed) };
    let entry_range = lerp(entry.min_reach, entry.max_reach, urgency);
    let vault_range = if grounded { entry_range.max(speed * senses.tuning.ledge.vault_lead) } else { entry_range };
    let look_ahead = vault_range + if grounded { speed * (entry.dwell + now.dt) } else { 0.0 };

    let look = |start| find_face(senses, start, direction, look_ahead, probe_lift(senses, body));
    let face = look(senses.upright_capsule(body.center())).or_else(|_| look(clear_start(senses, body)?));
    // An interruptible move may keep the body turned aside, so there only the stick's direction counts.
    let facing = || if matches!(now.mode, Mode::Ground | Mode::Air) { level_facing(body) } else { direction };
    let face = face.ok().flatten().ok_or(Refusal::NotWanted)?;
    let (is_stopped, cone) = (grounded && body.velocity().length() < STALL_FRACTION * wanted_speed, cos(entry.cone));
    let is_square = direction.dot(face.inward).min(facing().dot(face.inward)) >= cone;
    // Wedged between two faces, the body is square to neither.
    Refusal::NotWanted.unless(is_square || (is_stopped && facing().dot(direction) >= cone))?;
    approach.is_heading_in = true;
    let has_dwelt = now.dwell >= entry.dwell;
    let may_climb = may(entry.climb, input.permissions.climb, input.request).is_ok();
    // A ladder has a move of its own, which is asked next.
    if may_climb && senses.ladder(face.hit.surface).is_some_and(|ladder| is_tall(senses, body, &ladder)) {
        let is_there = face.hit.distance <= entry_range && (!grounded || input.request || has_dwelt);
        approach.ladder = is_there.then_some(face.hit.surface);
        return Err(Refusal::NotWanted);
    }
    Refusal::NotWanted.unless(face.hit.distance <= vault_range && (!grounded || input.request || has_dwelt))?;

    // Once the walker is blocked, even a step or a narrow gap counts as an obstacle.
    let is_stalled = is_stopped && has_dwelt;
    let is_unblocked = speed > MOVING_FRACTION * wanted_speed || !grounded;
    match resume_ground_search(stall, body, now, if is_square { face.inward } else { direction }, is_unblocked) {
        SearchResult::Plan(plan) => return Ok(plan),
        SearchResult::NotYet => return Err(Refusal::NotWanted),
        SearchResult::Nothing => {}
    }
    let wants_wall = face.hit.distance <= entry_range && !would_step_off(body, now);
    stall.impasse = impasse::recall(stall.impasse, body, now, is_stalled && !input.request);
    let cached_refusal = stall.impasse.map(|impasse| impasse.refusal);
    let plan = match cached_refusal.filter(|&refusal| (refusal != Refusal::NotWanted) == wants_wall) {
        Some(refusal) => Err(refusal),
        None => {
            let foot = foot_of(senses, &face);
            let is_intended =
                || (input.request || is_squarely_ahead(senses, &face)) && !is_step(senses, &face, foot, grounded);
            Refusal::NotWanted.unless(is_stalled || is_intended())?;
            let survey = survey(senses, face, foot);
            Refusal::NotWanted.unless(grounded || !will_clear_or_catch(body, now, &survey))?;
            let plan = match get_over(body, now, &survey, input.request) {
                Err(refusal) if wants_wall => or_climb(body, now, &face, input.request, refusal),
                Err(Refusal::TooHigh) if may_climb => Err(Refusal::NotWanted),
                over => over,
            };
            if is_stalled {
                stall.impasse = impasse::to_cache(now, &plan);
            }
            plan
        }
    };
    // Only a move that keeps its running speed may start from beyond `entry_range`.
    let keeps_speed = plan.is_ok_and(|plan| plan.action == Move::Vault || plan.exits_running());
    Refusal::NotWanted.unless(face.hit.distance <= entry_range || keeps_speed)?;
    if may_climb && plan.is_err() && cached_refusal.is_none() && input.wall_movement.y > 0.0 {
        approach.ladder = overhead(senses, &face.start, face.inward);
    }
    // Under a low eave, or on a roof that runs into one, there may be a way on that starts further up.
    let is_hemmed_in = matches!(
        plan,
        Err(Refusal::TooLow
            | Refusal::TooSteep
            | Refusal::TooThin
            | Refusal::Blocked
            | Refusal::NoHeadroom
            | Refusal::TooShallow)
    );
    if is_stalled && is_hemmed_in && may_climb && now.check_stamina().is_ok() {
        start_if_due(stall, now, Vec2::Y)?;
    }
    plan
}

fn may(entry: Entry, permitted: bool, is_requested: bool) -> Result<(), Refusal> {
    Refusal::NotPermitted
        .unless(permitted && (entry == Entry::Automatic || (entry == Entry::OnRequest && is_requested)))
}

/// Retimes a low mantle from a run to keep the run's speed, and to exit at it.
fn keep_run_speed(body: &SweptBody, now: &Situation, mut plan: Plan, speed: f32) -> Plan {
    let (config, run) = (now.senses.tuning.ledge, flatten(plan.route.end() - body.center(), now.senses.up));
    if config.keeps_pace && plan.action == Move::LowMantle && body.is_grounded() && speed >= config.vault_min_speed {
        plan.duration = plan.route.length() / speed;
        plan.duration = plan.duration.min(run.length() / (SPEED_KEPT_FRACTION * speed));
        let velocity = wanted_heading(body, now) * speed;
        plan.exit = ExitState::Stand { velocity, reason: ReleaseReason::Finished };
    }
    plan
}

/// Whether an airborne body needs no move yet: its jump will clear the lip, or its grab will catch it on the way down.
fn will_clear_or_catch(body: &SweptBody, now: &Situation, survey: &Survey) -> bool {
    let (senses, Ok(ledge)) = (&now.senses, survey.ledge) else { return false };
    let rising = body.velocity().dot(senses.up).max(0.0);
    let to_lip = senses.rise(senses.soles(&ledge.start), ledge.lip.point);
    let will_clear = rising > 0.0 && rising * rising > 2.0 * senses.body.gravity * (to_lip + senses.body.skin);
    let may_catch = now.input.grab && now.may_hang() && now.check_stamina().is_ok();
    will_clear || (may_catch && ledge.top.allows.contains(Allows::HANG) && has_room_to_hang(senses, &ledge.lip))
}

/// The first of vault, mantle and climb that works and may start, so that no height is left without an answer.
pub(super) fn choose(body: &SweptBody, now: &Situation, survey: &Survey, is_requested: bool) -> Result<Plan, Refusal> {
    get_over(body, now, survey, is_requested)
        .or_else(|refusal| or_climb(body, now, &survey.face, is_requested, refusal))
}

/// A vault, a mantle or a tuck.
fn get_over(body: &SweptBody, now: &Situation, survey: &Survey, is_requested: bool) -> Result<Plan, Refusal> {
    let (senses, Survey { face, base, ledge, .. }) = (&now.senses, survey);
    let (entry, permissions, config) = (senses.tuning.entry, &now.input.permissions, senses.tuning.ledge);
    let may = |entry: Entry, permitted: bool| may(entry, permitted, is_requested);
    let speed = body.velocity().dot(face.direction).max(0.0);
    now.check_surface_speed(body, face.hit.surface, face.hit.point)?;

    let over = ledge.and_then(|ledge| {
        let height = senses.rise(*base, ledge.lip.point) - senses.slop;
        let vault = may(entry.vault, permissions.vault).and(Refusal::TooHigh.unless(height <= config.vault_height));
        vault.and_then(|()| plan_vault(senses, body, &ledge, face.direction, speed)).or_else(|_| {
            may(entry.mantle, permissions.mantle)?;
            let action = if height <= config.low_mantle_height { Move::LowMantle } else { Move::HighMantle };
            plan_mantle(senses, body, &ledge, action).map(|plan| keep_run_speed(body, now, plan, speed))
        })
    });
    over.or_else(|refusal| {
        may(entry.mantle, permissions.mantle).and(allowed(&face.hit, Allows::MANTLE)).map_err(|_| refusal)?;
        plan_opening(body, now, face.hit.point, face.inward, speed).map_err(|_| refusal)
    })
}

/// Falls back on a climb, after getting over the obstacle failed with `refusal`.
fn or_climb(
    body: &SweptBody,
    now: &Situation,
    face: &Face,
    is_requested: bool,
    refusal: Refusal,
) -> Result<Plan, Refusal> {
    now.check_surface_speed(body, face.hit.surface, face.hit.point)?;
    let climb = may(now.senses.tuning.entry.climb, now.input.permissions.climb, is_requested);
    // If the top is low enough to mantle, the mantle's refusal is more useful than the climb's.
    (climb.and_then(|()| plan_attach(body, now, face)))
        .map_err(|other| if refusal == Refusal::TooHigh && other != Refusal::NotPermitted { other } else { refusal })
}
