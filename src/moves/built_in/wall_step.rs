//! One step on a wall: turn, slide, hold the standoff, and keep the step only if the wall is still there.

use crate::frame::modes::Refusal;
use crate::math::smoothing::{decay, turn_toward};
use crate::math::{angle_between_rotations, flatten};
use crate::motion::{Guide, SweptBody};
use crate::query::{Allows, Hit};
use crate::sense::{Senses, WallContact, probe_wall, wall_probe_range};
use glam::{Quat, Vec2, Vec3};

/// The sine of the least slope on which the world's up still defines an uphill direction.
pub(super) const MIN_SLOPE_SIN: f32 = 0.4;
/// A turn too small to be worth a cast, in radians.
const MIN_TURN: f32 = 1e-5;
/// The most depenetration after a turn, as a fraction of the step's distance budget (`max_speed × dt`).
const TURN_PUSH_FRACTION: f32 = 0.5;
/// The sine of how far the head may point down, 17 degrees, with the body still climbing head first.
const MAX_HEAD_DOWN: f32 = 0.3;
/// A margin on the cosine, so that a bump of exactly `bump_height` is passed.
const BUMP_MARGIN: f32 = 0.02;
/// The cosine to the wall's normal of the steepest contact that counts as a bump.
const STEEPEST_BUMP: f32 = 0.4;
/// The cosine of the steepest ground, 32 degrees, that counts as the floor when the body rides onto it.
const FLAT_FLOOR: f32 = 0.85;
/// The cosine within which a surface is met head on, and not brushed: 60 degrees.
const HEAD_ON: f32 = 0.5;

/// A step that keeps hold of the wall.
pub(super) struct WallStep<'a> {
    pub body: SweptBody<'a>,
    pub grip: WallContact,
    /// What was hit head on: the normal of a wall to turn onto, or why it can't be climbed.
    pub blocker: Option<Result<Vec3, Refusal>>,
    pub met_floor: bool,
}

/// The rotation after one step toward the wall with normal `goal`, or `None` if the body already faces it.
pub(super) fn turn_for(senses: &Senses, body: &SweptBody, goal: Vec3, dt: f32) -> Option<Quat> {
    Some(rotation_toward(senses, body, goal, dt))
        .filter(|&wanted| angle_between_rotations(body.rotation(), wanted) > MIN_TURN)
}

/// A slide guide that treats the wall with this normal as a floor: bumps are ridden over, and anything steeper blocks.
pub(super) fn over_bumps(senses: &Senses, normal: Vec3) -> Guide {
    let radius = senses.upright_capsule(Vec3::ZERO).radius;
    let min_cos = ((radius - senses.tuning.wall.bump_height) / radius - BUMP_MARGIN).max(STEEPEST_BUMP);
    Guide::Along { axis: normal, floor: normal, min_cos, needs: Allows::NOTHING }
}

/// Turns toward `wanted`, and moves by `travel` (x right, y up) plus `correction` up the wall.
pub(super) fn try_step<'a>(
    senses: &Senses,
    mut body: SweptBody<'a>,
    wanted: Option<Quat>,
    travel: Vec2,
    correction: f32,
    dt: f32,
) -> Result<WallStep<'a>, Refusal> {
    let (tuning, start) = (senses.tuning, body.center());
    let budget = tuning.max_speed * dt;
    if let Some(wanted) = wanted {
        body.turn(wanted, tuning.max_turn_rate * dt, TURN_PUSH_FRACTION * budget);
    }
    let (normal, along) = (body.rotation() * -senses.body.axes.forward(), body.head_up());
    Refusal::TooSteep.unless(along.dot(senses.up) > -MAX_HEAD_DOWN || travel.y <= 0.0)?;

    let delta = body.right() * travel.x + along * (travel.y + correction);
    let slid = body.slide(delta, over_bumps(senses, normal)).ok_or(Refusal::Blocked)?;
    let probe_length = wall_probe_range(senses, &body.query_capsule(), normal);
    body.keep_gap(-normal, senses.wall_gap(), probe_length, delta.length() + tuning.wall.speed * dt);
    Refusal::Blocked.unless(body.center().distance(start) <= budget)?;

    let is_flat_floor = |hit: &Hit| senses.is_floor(hit) && hit.normal.dot(senses.up) > FLAT_FLOOR;
    let met_floor =
        slid.wall.is_some_and(|hit| senses.is_floor(&hit)) || slid.floor.is_some_and(|(hit, _)| is_flat_floor(&hit));
    let is_head_on = |hit: &Hit| hit.normal.dot(delta) < -HEAD_ON * delta.length();
    let blocker = slid.wall.filter(is_head_on).map(|hit| senses.check_climbable(&hit).map(|()| hit.normal));
    let grip = probe_wall(senses, &body.query_capsule(), body.rotation(), travel)?;
    Ok(WallStep { body, grip, blocker, met_floor })
}

/// One step of turning to face the wall with normal `goal`, with the head toward the world's up.
fn rotation_toward(senses: &Senses, body: &SweptBody, goal: Vec3, dt: f32) -> Quat {
    let wall = senses.tuning.wall;
    let (t, max_angle) = (decay(wall.turn_half_life, dt), wall.turn_rate * dt);
    let turn = turn_toward(-body.forward(), goal, t, max_angle, body.head_up());
    let (forward, mut along) = (turn * body.forward(), turn * body.head_up());
    // On a near-horizontal surface uphill is undefined, so keep the last head direction.
    let uphill = flatten(senses.up, forward);
    if uphill.length() > MIN_SLOPE_SIN {
        along = turn_toward(along, uphill.normalize(), 1.0, max_angle, forward) * along;
    }
    senses.body.axes.orient(forward, along.normalize())
}
