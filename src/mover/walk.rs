//! One sub-step on the ground.

use super::force::{accelerate_toward, clip_external_velocities, external_velocity, stand_still};
use super::frame::{MoverFrame, StepInput};
use crate::frame::time::MAX_STEP;
use crate::math::flatten;
use crate::math::smoothing::accelerate;
use crate::motion::{self, Ground, Planes, QueryCapsule, Stuck};
use crate::query::Probe;
use glam::Vec3;

/// How far past an edge a turn may take the body's axis, in radii. The capsule sinks by 3% of its radius there.
const MAX_OVERHANG: f32 = 0.25;

/// A move of less than this many slops is rounding error, or the contact gap being restored.
const MIN_MOVE: f32 = 0.05;
/// The least cosine between the push and a tiny move between two walls. Less is also rounding error.
const MIN_CORNER_COS: f32 = 0.2;
/// The distance within which two unit normals are of one facet.
const SAME_FACET: f32 = 1e-3;
/// A step within this angle of its direction was not deflected: cos 8 degrees.
const UNDEFLECTED_COS: f32 = 0.99;
/// How many steps of walking are simulated to test a landing: a fifth of a second.
const PREDICTION_STEPS: usize = 6;
/// The casts that this prediction leaves for the real step.
const RESERVED_CASTS: u32 = 64;
/// A steep face within this angle of the walkable one beside it is the same slope, and not its edge: cos 26 degrees.
const SAME_SLOPE: f32 = 0.9;

/// Where a walk ended.
struct Walked {
    shape: QueryCapsule,
    ground: Option<Ground>,
    limits: Planes,
}

pub(super) fn walk(
    mover: &mut MoverFrame,
    ground: &Ground,
    &StepInput { wanted, intent, extra_motion, gravity, dt }: &StepInput,
) -> Result<(), Stuck> {
    let (up, friction) = (mover.state.up, mover.friction);
    let rate = friction * if wanted == Vec3::ZERO { mover.config.braking } else { mover.config.acceleration };
    // Gravity's horizontal part down a slope is `g sin cos`. Plain ground holds against it; slippery ground may not.
    let pull = flatten(ground.normal, up) * (ground.normal.dot(up) * gravity * (1.0 - friction).max(0.0));
    let velocity = flatten(mover.state.velocity, up) + if pull.length() > rate { pull * dt } else { Vec3::ZERO };
    let coasting = velocity + external_velocity(mover);
    let (velocity, travel) = accelerate_toward(mover, velocity, wanted / friction.max(1.0), rate, dt);
    mover.state.velocity = velocity;

    let delta = travel + flatten(extra_motion, up);
    let mut walked = try_walk(mover, ground, delta)?;
    if let Some(intent) = intent.filter(|_| friction >= 1.0) {
        // Edge guard. The swing is the part of the body's own motion that is not along the player's intent.
        let swing_of = |run: Vec3| run - intent * run.dot(intent).max(0.0);
        let swing = swing_of(travel - mover.state.knock_back * dt);
        if swings_off_edge(mover, ground, &walked, swing)
            && let Ok(straight @ Walked { ground: Some(_), .. }) = try_walk(mover, ground, delta - swing)
        {
            walked = straight;
            mover.state.velocity -= swing_of(velocity - mover.state.knock_back);
        }
    }
    if is_crease_jitter(mover, &walked, delta, coasting, wanted + external_velocity(mover), dt) {
        stand_still(mover);
    } else {
        end_walk(mover, walked);
    }
    Ok(())
}

/// Whether a slow step was deflected from both `delta` and the `coasting` velocity, and made no progress along `push`.
/// Such a step is dropped, so the body can't jitter between the facets of a crease.
fn is_crease_jitter(mover: &MoverFrame, walked: &Walked, delta: Vec3, coasting: Vec3, push: Vec3, dt: f32) -> bool {
    let (scene, start) = (mover.scene, mover.query_capsule());
    let moved = walked.shape.center - start.center;
    if !(MIN_MOVE * scene.slop..mover.config.acceleration * MAX_STEP * dt).contains(&moved.length())
        || push == Vec3::ZERO
    {
        return false;
    }
    let direction = flatten(moved, scene.up).normalize_or_zero();
    let is_deflected =
        [delta, coasting].into_iter().all(|other| direction.dot(other) <= UNDEFLECTED_COS * other.length());
    let min_cos = if walked.limits.as_slice().len() > 1 && moved.length() < scene.slop { MIN_CORNER_COS } else { 0.0 };
    // One wall on level ground is no crease, and the body may coast along it.
    let is_coasting = walked.limits.as_slice().len() == 1 && direction.dot(coasting) > 0.0;
    let is_in_crease = |ground: Ground| !is_coasting || ground.normal.distance(scene.up) > SAME_FACET;
    let is_futile =
        is_deflected && direction.dot(push) <= min_cos * push.length() && walked.ground.is_some_and(is_in_crease);
    // A body that something has moved into must get clear, whichever way that is.
    is_futile && scene.overlap(&start).is_none() && is_still_grounded(mover)
}

fn is_still_grounded(mover: &MoverFrame) -> bool {
    mover.scene.sweep(Probe::Ground, &mover.query_capsule(), -mover.state.up, mover.scene.body.skin).hit().is_some()
}

/// Predicts whether a body that landed on `ground` now would slip straight off again, onto a slope too steep to stand
/// on, before a player could see the landing.
pub(super) fn would_slip_off(mover: &MoverFrame, ground: &Ground, wanted: Vec3) -> bool {
    let (scene, config) = (mover.scene, mover.config);
    let (mut shape, mut ground, mut velocity) =
        (mover.query_capsule(), *ground, flatten(mover.state.velocity, scene.up));
    let rate = if wanted == Vec3::ZERO { config.braking } else { config.acceleration };
    for _ in 0..PREDICTION_STEPS {
        let travel;
        (velocity, travel) = accelerate(velocity, wanted, rate, MAX_STEP);
        match motion::walk(scene, &mut shape, &ground, travel + mover.state.forced_velocity * MAX_STEP) {
            Ok((Some(next), limits)) if scene.casts_left() > RESERVED_CASTS => {
                (ground, velocity) = (next, limits.clip(velocity))
            }
            Ok((None, _)) => {
                let below = scene.sweep(Probe::Ground, &shape, -scene.up, scene.body.snap_distance).hit();
                return below.is_some_and(|below| {
                    !scene.is_walkable(below.normal) && below.normal.dot(ground.normal) > SAME_SLOPE
                });
            }
            _ => break,
        }
    }
    false
}

pub(super) fn cross_ground(mover: &mut MoverFrame, from: &Ground, delta: Vec3) -> Result<(), Stuck> {
    try_walk(mover, from, delta).map(|walked| end_walk(mover, walked))
}

/// On `Err`, the body stays wherever it was squeezed to.
#[inline(always)]
fn try_walk(mover: &mut MoverFrame, from: &Ground, delta: Vec3) -> Result<Walked, Stuck> {
    let mut shape = mover.query_capsule();
    let (ground, limits) =
        motion::walk(mover.scene, &mut shape, from, delta).inspect_err(|_| mover.state.center = shape.center)?;
    Ok(Walked { shape, ground, limits })
}

#[inline(always)]
fn end_walk(mover: &mut MoverFrame, Walked { shape, ground, limits }: Walked) {
    mover.state.center = shape.center;
    if !limits.as_slice().is_empty() {
        mover.state.velocity = limits.clip_part(mover.state.velocity, external_velocity(mover));
        clip_external_velocities(mover, &limits, mover.state.velocity);
    }
    match ground {
        Some(ground) => mover.stand_on(ground),
        None => mover.leave_ground(mover.config.coyote_time),
    }
}

/// Whether a walk lost the ground, or took the body's axis further out over a drop along `swing`.
fn swings_off_edge(mover: &MoverFrame, from: &Ground, walked: &Walked, swing: Vec3) -> bool {
    let (scene, shape, (outward, length)) = (mover.scene, walked.shape, swing.normalize_and_length());
    // On an even slope the overhang is the same all the way, but for rounding.
    let rounding = 0.01 * scene.slop;
    let overhang = |shape: &QueryCapsule, ground: &Ground| (shape.center - ground.point).dot(outward);
    let is_further_out = |ground: &Ground| {
        overhang(&shape, ground) > (MAX_OVERHANG * shape.radius).max(overhang(&mover.query_capsule(), from) + rounding)
    };
    length > rounding && walked.ground.is_none_or(|ground| is_further_out(&ground) && !scene.has_ground_below(&shape))
}
