//! Meeting an obstacle, and choosing the answer to it: a vault, a mantle or a climb.

use super::attach::plan_attach;
use super::impasse;
use super::intent::{clear_start, level_facing, wanted_heading, would_step_off};
use super::ladder::is_tall;
use super::mantle::plan_mantle;
use super::opening::plan_opening;
use super::search::{Found, go_on_from_ground, start_if_due};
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

/// How far up the probe's round end a step's edge comes, in radii: high enough to be met as a wall, not as a slope.
const STEEP_CONTACT: f32 = 0.6;
/// A walker that makes less than this share of the wanted speed has been stopped.
const STALLED: f32 = 0.05;
/// One that makes more than this share has got away from what stopped it.
const UNDER_WAY: f32 = 0.5;
/// The share of its speed over the ground that a run keeps through a low mantle, on average.
const PACE_KEPT: f32 = 0.9;

/// How far the probe is lifted to pass over slopes and kerbs, yet meet anything over a step's height squarely.
pub(super) fn probe_lift(senses: &Senses, body: &SweptBody) -> f32 {
    if body.is_grounded() { (senses.body.step_height - STEEP_CONTACT * senses.capsule.radius).max(0.0) } else { 0.0 }
}

/// A proposal writes nothing, so this also gives what it learnt, for the runner to keep.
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
    let reach = lerp(entry.min_reach, entry.max_reach, urgency);
    let vault_reach = if grounded { reach.max(speed * senses.tuning.ledge.vault_lead) } else { reach };
    let sight = vault_reach + if grounded { speed * (entry.dwell + now.dt) } else { 0.0 };

    let look = |start| find_face(senses, start, direction, sight, probe_lift(senses, body));
    let face = look(senses.upright_capsule(body.center())).or_else(|_| look(clear_start(senses, body)?));
    // An interruptible move may keep the body turned aside, so there only the stick's direction counts.
    let facing = || if matches!(now.mode, Mode::Ground | Mode::Air) { level_facing(body) } else { direction };
    let face = face.ok().flatten().ok_or(Refusal::NotWanted)?;
    let (is_stopped, cone) = (grounded && body.velocity().length() < STALLED * wanted_speed, cos(entry.cone));
    let is_square = direction.dot(face.inward).min(facing().dot(face.inward)) >= cone;
    // Wedged between two faces, the body is square to neither.
    Refusal::NotWanted.unless(is_square || (is_stopped && facing().dot(direction) >= cone))?;
    approach.is_heading_in = true;
    let has_dwelt = now.dwell >= entry.dwell;
    let may_climb = may(entry.climb, input.permissions.climb, input.request).is_ok();
    // A ladder has a move of its own, which is asked next.
    if may_climb && senses.ladder(face.hit.surface).is_some_and(|ladder| is_tall(senses, body, &ladder)) {
        let is_there = face.hit.distance <= reach && (!grounded || input.request || has_dwelt);
        approach.ladder = is_there.then_some(face.hit.surface);
        return Err(Refusal::NotWanted);
    }
    Refusal::NotWanted.unless(face.hit.distance <= vault_reach && (!grounded || input.request || has_dwelt))?;

    // Whatever has stopped the walker, be it a step or a narrow gap, is there to be got over.
    let is_stalled = is_stopped && has_dwelt;
    let has_got_away = speed > UNDER_WAY * wanted_speed || !grounded;
    match go_on_from_ground(stall, body, now, if is_square { face.inward } else { direction }, has_got_away) {
        Found::Plan(plan) => return Ok(plan),
        Found::NotYet => return Err(Refusal::NotWanted),
        Found::Nothing => {}
    }
    let wants_wall = face.hit.distance <= reach && !would_step_off(body, now);
    stall.impasse = impasse::recall(stall.impasse, body, now, is_stalled && !input.request);
    let known = stall.impasse.map(|impasse| impasse.refusal);
    let plan = match known.filter(|&refusal| (refusal != Refusal::NotWanted) == wants_wall) {
        Some(refusal) => Err(refusal),
        None => {
            let foot = foot_of(senses, &face);
            let is_meant =
                || (input.request || is_squarely_ahead(senses, &face)) && !is_step(senses, &face, foot, grounded);
            Refusal::NotWanted.unless(is_stalled || is_meant())?;
            let survey = survey(senses, face, foot);
            Refusal::NotWanted.unless(grounded || !is_better_left_alone(body, now, &survey))?;
            let plan = match get_over(body, now, &survey, input.request) {
                Err(refusal) if wants_wall => or_climb(body, now, &face, input.request, refusal),
                Err(Refusal::TooHigh) if may_climb => Err(Refusal::NotWanted),
                over => over,
            };
            if is_stalled {
                stall.impasse = impasse::lasting(now, &plan);
            }
            plan
        }
    };
    // Only a move that keeps its running speed may start from further off than the reach.
    let is_in_stride = plan.is_ok_and(|plan| plan.action == Move::Vault || plan.exits_running());
    Refusal::NotWanted.unless(face.hit.distance <= reach || is_in_stride)?;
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

/// A low mantle from a run goes at that run's pace, and ends with it.
fn in_stride(body: &SweptBody, now: &Situation, mut plan: Plan, speed: f32) -> Plan {
    let (config, run) = (now.senses.tuning.ledge, flatten(plan.route.end() - body.center(), now.senses.up));
    if config.keeps_pace && plan.action == Move::LowMantle && body.is_grounded() && speed >= config.vault_min_speed {
        plan.duration = plan.route.length() / speed;
        plan.duration = plan.duration.min(run.length() / (PACE_KEPT * speed));
        let velocity = wanted_heading(body, now) * speed;
        plan.exit = ExitState::Stand { velocity, reason: ReleaseReason::Finished };
    }
    plan
}

/// In the air: a jump that will clear the lip anyway, or a grab that will catch it on the way down.
fn is_better_left_alone(body: &SweptBody, now: &Situation, survey: &Survey) -> bool {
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
            plan_mantle(senses, body, &ledge, action).map(|plan| in_stride(body, now, plan, speed))
        })
    });
    over.or_else(|refusal| {
        may(entry.mantle, permissions.mantle).and(allowed(&face.hit, Allows::MANTLE)).map_err(|_| refusal)?;
        plan_opening(body, now, face.hit.point, face.inward, speed).map_err(|_| refusal)
    })
}

/// A climb, for what can't be got over because of `refusal`.
fn or_climb(
    body: &SweptBody,
    now: &Situation,
    face: &Face,
    is_requested: bool,
    refusal: Refusal,
) -> Result<Plan, Refusal> {
    now.check_surface_speed(body, face.hit.surface, face.hit.point)?;
    let climb = may(now.senses.tuning.entry.climb, now.input.permissions.climb, is_requested);
    // For something within reach, why it can't be got onto says more than why it can't be climbed.
    (climb.and_then(|()| plan_attach(body, now, face)))
        .map_err(|other| if refusal == Refusal::TooHigh && other != Refusal::NotPermitted { other } else { refusal })
}
