//! Getting over something, to land on its far side.

use super::rise::rise_to;
use crate::frame::modes::{Move, Refusal, ReleaseReason};
use crate::math::flatten;
use crate::motion::{SweptBody, find_ground};
use crate::moves::{ExitState, Plan};
use crate::query::{Allows, Probe, Sweep};
use crate::sense::{Ledge, Senses, allowed};
use glam::Vec3;

/// Lower clamp on the cosine of the crossing angle where the distance across is divided by it: 73 degrees.
const MIN_APPROACH_COS: f32 = 0.3;
/// The least drop from the lip to the landing, in step heights. Anything higher is still the top.
const MIN_DROP: f32 = 0.5;
/// Landing distances past the far side, in radii, to try if `speed × vault_lead` finds no ground. The longer ones are
/// for a slope.
const RUN_OUTS: [f32; 4] = [0.0, 1.0, 3.0, 5.0];

/// A body nearer to the face than this, in radii, has no run-up and hoists itself over.
const RUN_UP: f32 = 1.5;
/// How long that takes at `low_mantle_height`, as a multiple of `low_mantle_time`.
const HOIST_TIME_RATIO: f32 = 1.5;

/// Plans a vault over `ledge` at `speed`, along the horizontal `direction`, which need not be perpendicular to it.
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
    let over = shape.center + direction * (across / direction.dot(lip.inward).max(MIN_APPROACH_COS));
    Refusal::NoHeadroom.unless(senses.has_clear_path(Probe::Route, &shape, over))?;
    shape.center = over;

    let land = |run_out: f32| {
        let mut landed = shape;
        let is_clear = senses.advance(Probe::Route, &mut landed, direction, run_out) == Sweep::Clear;
        let ground = find_ground(senses, &mut landed, config.vault_drop, lip.point, direction)?;
        let is_beyond =
            !ground.is_perched() && senses.rise(ground.point, lip.point) > MIN_DROP * senses.body.step_height;
        (is_clear && is_beyond && senses.has_clear_path(Probe::Route, &shape, landed.center)).then_some(landed.center)
    };
    let run_outs = RUN_OUTS.map(|radii| radii * shape.radius);
    let landing =
        land(speed * config.vault_lead).or_else(|| run_outs.into_iter().find_map(land)).ok_or(Refusal::Blocked)?;
    let run = flatten(landing - body.center(), senses.up).length();
    let height = senses.rise(senses.soles(&ledge.start), lip.point) / config.low_mantle_height.max(senses.slop);
    let has_run_up = (lip.point - body.center()).dot(lip.inward) > RUN_UP * shape.radius;
    let hoist_time = if has_run_up { 0.0 } else { HOIST_TIME_RATIO * config.low_mantle_time * height.clamp(0.0, 1.0) };
    let duration = config.vault_time.unwrap_or((run / speed.max(config.vault_min_speed)).max(hoist_time));
    let route = route.across_to(over)?.to(landing)?;
    let plan = Plan::new(Move::Vault, route, body.facing(direction), duration, ledge.top.surface);
    Ok(plan.with_lip(lip).with_exit(ExitState::Stand { velocity: direction * speed, reason: ReleaseReason::Finished }))
}
