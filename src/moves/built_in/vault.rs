//! Getting over something, to land on its far side.

use super::rise::rise_to;
use crate::frame::modes::{Move, Refusal, ReleaseReason};
use crate::math::flatten;
use crate::motion::{SweptBody, find_ground};
use crate::moves::{ExitState, Plan};
use crate::query::{Allows, Probe, Sweep};
use crate::sense::{Ledge, Senses, allowed};
use glam::Vec3;

/// The cosine of the most glancing crossing that the way over is stretched for: 73 degrees.
const MIN_SQUARENESS: f32 = 0.3;
/// How far under the lip the landing is at least, in steps. Any higher is still the top.
const MIN_DROP: f32 = 0.5;
/// How far past the far side to land, in radii, if the run's own pace finds nowhere. The later ones are for a slope.
const RUN_OUTS: [f32; 4] = [0.0, 1.0, 3.0, 5.0];

/// A body that is nearer the face than this many radii has no run-up, and hoists itself. Over a low mantle's height that takes
/// this many times as long as one.
const RUN_UP: f32 = 1.5;
const STANDING_TIME: f32 = 1.5;

/// Over `ledge` along the level `direction`, which need not be square to it, at `speed`.
pub fn plan_vault(
    senses: &Senses,
    body: &SweptBody,
    ledge: &Ledge,
    direction: Vec3,
    speed: f32,
) -> Result<Plan, Refusal> {
    let (config, skin, lip) = (senses.tuning.ledge, senses.body.skin, ledge.lip);
    allowed(&ledge.top, Allows::MANTLE)?;
    let far_edge =
        ledge.far_edge.filter(|edge| edge.distance <= config.vault_depth + senses.slop).ok_or(Refusal::Blocked)?;
    let (route, mut shape) = rise_to(senses, body, ledge, 2.0 * skin)?;
    let across = (lip.point - shape.center).dot(lip.inward) + far_edge.distance + shape.radius + skin;
    let over = shape.center + direction * (across / direction.dot(lip.inward).max(MIN_SQUARENESS));
    Refusal::NoHeadroom.unless(senses.can_reach(Probe::Route, &shape, over))?;
    shape.center = over;

    let land = |run_out: f32| {
        let mut landed = shape;
        let is_clear = senses.advance(Probe::Route, &mut landed, direction, run_out) == Sweep::Clear;
        let ground = find_ground(senses, &mut landed, config.vault_drop, lip.point, direction)?;
        let is_beyond =
            !ground.is_perched() && senses.rise(ground.point, lip.point) > MIN_DROP * senses.body.step_height;
        (is_clear && is_beyond && senses.can_reach(Probe::Route, &shape, landed.center)).then_some(landed.center)
    };
    let run_outs = RUN_OUTS.map(|radii| radii * shape.radius);
    let landing =
        land(speed * config.vault_lead).or_else(|| run_outs.into_iter().find_map(land)).ok_or(Refusal::Blocked)?;
    let run = flatten(landing - body.center(), senses.up).length();
    let height = senses.rise(senses.soles(&ledge.start), lip.point) / config.low_mantle_height.max(senses.slop);
    let has_run_up = (lip.point - body.center()).dot(lip.inward) > RUN_UP * shape.radius;
    let hoisting = if has_run_up { 0.0 } else { STANDING_TIME * config.low_mantle_time * height.clamp(0.0, 1.0) };
    let duration = config.vault_time.unwrap_or((run / speed.max(config.vault_min_speed)).max(hoisting));
    let route = route.across_to(over)?.to(landing)?;
    let plan = Plan::new(Move::Vault, route, body.facing(direction), duration, ledge.top.surface);
    Ok(plan.with_lip(lip).with_exit(ExitState::Stand { velocity: direction * speed, reason: ReleaseReason::Finished }))
}
