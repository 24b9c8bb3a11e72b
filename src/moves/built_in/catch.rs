//! Reaching for a lip to hang from.

use super::intent::{clear_start, wanted_heading};
use crate::config::climbing::Entry;
use crate::frame::modes::{Move, Refusal};
use crate::math::heading;
use crate::motion::{Guide, QueryCapsule, Route, SweptBody, slide};
use crate::moves::{ExitState, Plan, Situation};
use crate::query::Probe;
use crate::sense::{Lip, Senses, find_finger_hold, hands_above_center, hang_center, hangs_from, probe_up};
use glam::Vec3;

/// How far over the centre the chest is, in heights. Nothing lower is caught.
const CHEST: f32 = 0.1;
/// The cosine of the largest angle to `direction` at which the body still turns to face the lip: 73 degrees.
const MIN_FACING_COS: f32 = 0.3;
/// The spacing of the ledge probes' heights, in probe radii: fine enough to find a slot for the fingers.
const PROBE_SPACING: f32 = 3.0;
/// The most heights that are probed, to keep within the query budget.
const MAX_PROBES: u32 = 25;

pub(super) fn propose(body: &SweptBody, now: &Situation) -> Result<Plan, Refusal> {
    let senses = &now.senses;
    let fallen = (-body.velocity().dot(senses.up) * now.dt).max(0.0);
    let falls_toward_it = fallen > 0.0 && !body.is_grounded() && now.input.wanted_velocity != Vec3::ZERO;
    let is_wanted = now.input.grab || (senses.tuning.entry.hang == Entry::Automatic && falls_toward_it);
    Refusal::NotWanted.unless(is_wanted && now.may_hang())?;
    let plan = plan_catch(senses, body, &clear_start(senses, body)?, wanted_heading(body, now), fallen)
        .map_err(|refusal| if refusal == Refusal::NothingToHold { Refusal::NotWanted } else { refusal })?;
    now.check_surface_speed(body, plan.surface, body.center()).and(now.check_stamina()).map(|()| plan)
}

/// Plans a hang from a lip along the horizontal `direction`, between chest and hand height. `fallen` is how far the
/// body fell this frame, and extends the range upward. `start` is the body upright.
pub fn plan_catch(
    senses: &Senses,
    body: &SweptBody,
    start: &QueryCapsule,
    direction: Vec3,
    fallen: f32,
) -> Result<Plan, Refusal> {
    let (tuning, up) = (senses.tuning, senses.up);
    let chest = start.center + up * (CHEST * senses.capsule.height);
    let highest = probe_up(senses, start.center, hands_above_center(senses) + tuning.ledge.catch_height + fallen);
    let arms =
        QueryCapsule { center: chest.midpoint(highest), half: (highest - chest) * 0.5, radius: senses.probe_radius() };
    let face = senses.sweep(Probe::Ledge, &arms, direction, start.radius + tuning.entry.max_reach).hit();
    let face = face.ok_or(Refusal::NothingToHold)?;
    let inward = heading(-face.normal, up).filter(|inward| inward.dot(direction) > MIN_FACING_COS).unwrap_or(direction);
    let column = highest + direction * face.distance - inward * senses.probe_radius();

    let arm_length = tuning.entry.max_reach + senses.wall_gap();
    let is_in_reach = |lip: &Lip| {
        lip.point.distance(start.upper()) <= start.radius + arm_length + senses.body.skin * 2.0
            || senses.sweep(Probe::Ledge, start, inward, arm_length).hit().is_some()
    };
    // From the top down.
    let span = senses.rise(chest, highest);
    let tries = ((span / (PROBE_SPACING * senses.probe_radius())) as u32).min(MAX_PROBES - 1) + 1;
    for lowered in (0..tries).map(|index| span * index as f32 / tries as f32) {
        let (lip, surface) = match find_finger_hold(senses, column - up * lowered, face.point, inward, span - lowered) {
            Ok(hold) if is_in_reach(&hold.0) => hold,
            Ok(_) | Err(Refusal::NothingToHold) => continue,
            Err(other) => return Err(other),
        };
        let route = Route::starting_at(body.center()).to(start.center)?.to(slide_into_hang(senses, *start, &lip)?)?;
        let plan = Plan::new(Move::Catch, route, body.facing(inward), tuning.ledge.catch_time, surface);
        return Ok(plan.with_lip(lip).with_exit(ExitState::Hang));
    }
    Err(Refusal::NothingToHold)
}

/// The centre of `shape` after it slides into a hang from `lip`.
pub(super) fn slide_into_hang(senses: &Senses, mut shape: QueryCapsule, lip: &Lip) -> Result<Vec3, Refusal> {
    let delta = hang_center(senses, lip) - shape.center;
    let slid = slide(senses, &mut shape, delta, Guide::Free).ok_or(Refusal::Blocked)?;
    let why =
        if slid.wall.is_some_and(|hit| senses.is_walkable(hit.normal)) { Refusal::TooLow } else { Refusal::Blocked };
    why.unless(hangs_from(senses, lip, shape.center)).map(|()| shape.center)
}
