//! Getting onto a top: from the ground, the air, a wall or a hang.

use super::rise::rise_to;
use super::vault::plan_vault;
use crate::frame::modes::{Move, Refusal};
use crate::motion::{SweptBody, find_ground};
use crate::moves::{Plan, Situation};
use crate::query::{Allows, Probe};
use crate::sense::{Ledge, LipSearch, Senses, allowed, find_lip, measure_ledge};
use glam::Vec3;

/// The height of the chest, in heights. With a lip there, a railing of a vault's height on it can be reached.
const CHEST: f32 = 0.75;
/// How far in from the lip a railing may stand, in radii.
const RAILING_INSET: f32 = 0.6;
/// The time to cross a top too thin to stand on, as a multiple of `high_mantle_time`: up, and half as long to get down.
const CROSSING_TIME_RATIO: f32 = 1.5;
/// The least `normal · up` at which a hit on the top is a slope and not a wall: 73 degrees.
const RISING_TOP: f32 = 0.3;

/// Plans a top-out from a wall or a hang. `face` is a point on what the body holds, and `inward` is horizontal. A body
/// that `is_as_high_as_it_goes` also tries to get over a railing.
pub fn plan_top_out(
    body: &SweptBody,
    now: &Situation,
    face: Vec3,
    inward: Vec3,
    is_as_high_as_it_goes: bool,
) -> Result<Plan, Refusal> {
    top_out(body, now, face, inward, is_as_high_as_it_goes, Allows::NOTHING)
}

/// The same, as if the top also allowed what is `granted`.
pub(super) fn top_out(
    body: &SweptBody,
    now: &Situation,
    face: Vec3,
    inward: Vec3,
    is_as_high_as_it_goes: bool,
    granted: Allows,
) -> Result<Plan, Refusal> {
    let (senses, config) = (&now.senses, now.senses.tuning.ledge);
    Refusal::NotPermitted.unless(now.may_mantle())?;
    let start = body.stood_up().ok_or(Refusal::Blocked)?;
    // Under an overhang the head is further out than the upright body's axis.
    let head = body.query_capsule().upper();
    let column = if (head - start.center).dot(inward) < 0.0 { head } else { start.upper() };
    let max_height = config.mantle_height.max(config.hang_height + 2.0 * senses.probe_radius());
    let get_onto = |face: Vec3, max_height: f32| {
        let (lip, top) = find_lip(senses, &LipSearch::new(column, face, inward), senses.soles(&start), max_height)?;
        let found = (lip, top.with_allows(top.allows | granted));
        let plan = plan_mantle(senses, body, &measure_ledge(senses, found, start, start.center), Move::TopOut)?;
        Refusal::TooThin.unless(plan.action != Move::Vault || !now.has_crossed).map(|()| plan)
    };
    get_onto(face, max_height).or_else(|refusal| {
        refusal.unless(is_as_high_as_it_goes)?;
        let railing_height = CHEST * senses.capsule.height + config.vault_height;
        get_onto(face + inward * (RAILING_INSET * start.radius), railing_height.max(max_height)).map_err(|_| refusal)
    })
}

/// Plans a mantle onto `ledge`. `action` is a low mantle, a high one or a top-out. A top too thin to stand on is
/// vaulted.
pub fn plan_mantle(senses: &Senses, body: &SweptBody, ledge: &Ledge, action: Move) -> Result<Plan, Refusal> {
    let (config, skin, lip) = (senses.tuning.ledge, senses.body.skin, ledge.lip);
    allowed(&ledge.top, Allows::MANTLE | Allows::STAND)?;
    let depth = ledge.far_edge.map_or(f32::MAX, |edge| edge.distance);
    if depth < config.min_top_depth {
        let mut plan = plan_vault(senses, body, ledge, lip.inward, 0.0).map_err(|_| Refusal::TooThin)?;
        plan.duration = plan.duration.max(CROSSING_TIME_RATIO * config.high_mantle_time);
        return Ok(plan);
    }
    let inset = config.landing_inset.min(0.5 * depth);

    let over = |clearance: f32, is_last_try: bool| {
        let (route, mut shape) = rise_to(senses, body, ledge, clearance)?;
        let length = (lip.point - shape.center).dot(lip.inward) + inset;
        let obstacle = senses.advance(Probe::Route, &mut shape, lip.inward, length.max(0.0));
        let is_over_the_top = (shape.center - lip.point).dot(lip.inward) >= -skin;
        let top_rises = obstacle.hit().is_some_and(|hit| hit.normal.dot(senses.up) > RISING_TOP);
        Refusal::NoHeadroom.unless(is_over_the_top && (is_last_try || !top_rises))?;

        let route = route.across_to(shape.center)?;
        let ground = find_ground(senses, &mut shape, clearance + inset + skin, lip.point, lip.inward);
        let ground = ground.filter(|ground| !ground.is_perched()).ok_or(Refusal::TooSteep)?;
        // Attach to the ledge, not to a dynamic body that lies on it or flies over it.
        let is_loose = ground.surface != ledge.top.surface && senses.queries.dynamic_body(ground.surface).is_some();
        Ok((route.to(shape.center)?, if is_loose { ledge.top.surface } else { ground.surface }))
    };
    let high = senses.body.step_height.max(ledge.start.radius);
    let (route, surface) = over(skin, false).or_else(|_| over(high, true)).or_else(|_: Refusal| over(skin, true))?;
    let duration = match action {
        Move::LowMantle => config.low_mantle_time,
        Move::HighMantle => config.high_mantle_time,
        _ => config.top_out_time,
    };
    Ok(Plan::new(action, route, body.facing(lip.inward), duration, surface).with_lip(lip))
}
