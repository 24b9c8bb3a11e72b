//! Motion matching: predicts the drawn root's trajectory, and searches for the frame that best fits it and the current
//! feet.

use crate::animation::features::{FootState, HORIZONS, Trajectory};
use crate::animation::layout::Coverage;
use crate::animation::warp::MAX_ANGLE;
use crate::animation::{AnimationSet, Features, Playhead};
use crate::figure::basis::Basis;
use crate::figure::drawn_root::DrawnRoot;
use crate::figure::io::FigureInput;
use crate::figure::rig::FigureRig;
use crate::math::smoothing::decay;
use crate::math::{atan2, degrees, lerp};
use core::f32::consts::PI;
use glam::{Quat, Vec3};

/// The half-life with which the drawn root is expected to reach its goal's velocity and heading, in seconds.
const PREDICTION_HALF_LIFE: f32 = 0.08;
/// How long the capsule is expected to keep braking, in seconds. A stop is nearly always a full one.
const BRAKING_TIME: f32 = 0.12;
/// Clamp on the query's turn rate in radians a second, `[standing, at RUNNING_SPEED]`: the fastest that a person turns.
/// Root rotation supplies the rest.
const TURN_RATES: [f32; 2] = [4.0, 1.5];
/// In leg lengths a second.
const RUNNING_SPEED: f32 = 3.0;
/// A body moving within this angle of its heading is steering, not strafing: its velocity turns with it.
const MAX_STEERING_ANGLE: f32 = degrees(10.0);
/// Under this many leg lengths a second, a body stands.
pub(super) const STANDING_SPEED: f32 = 0.25;
/// The range of body speed / clip speed that warping covers. Outside it the procedural gait takes over.
const SPEED_WARP_RANGE: [f32; 2] = [0.4, 2.0];
/// Widens that range while a clip is playing.
const HYSTERESIS: f32 = 1.1;
/// No orientation-warped query is tried for angles under this.
const MIN_WARP_ANGLE: f32 = degrees(20.0);
/// The cost per radian of orientation warping, so that a clip authored in that direction wins.
const WARP_COST: f32 = 400.0;
/// Switch only if new cost < current cost × (1 - fraction) - cost. Less would change clips at every search.
const SWITCH_COST: u32 = 250;
const SWITCH_FRACTION: f32 = 0.15;

/// The velocity and facing that the body is predicted to settle at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Goal {
    /// In body space, after the turn to `facing`.
    pub velocity: Vec3,
    /// Yaw from the drawn root's heading, in radians to the right.
    pub facing: f32,
    pub crouched: bool,
}

impl Goal {
    /// `input` is at the capsule's root, not the drawn one.
    pub fn predict(rig: &FigureRig, input: &FigureInput, drawn: &DrawnRoot) -> Self {
        let basis = Basis::new(&rig.axes, input.root.rotation);
        let (direction, speed) = basis.to_local(input.velocity).with_y(0.0).normalize_and_length();
        let speed = (speed + drawn.acceleration.min(0.0) * BRAKING_TIME).max(0.0);
        let steers = atan2(direction.x, direction.z).abs() < MAX_STEERING_ANGLE;
        let turn = Quat::from_rotation_y(if steers { 0.0 } else { -input.remaining_angle });
        Self {
            velocity: turn * direction * (speed / rig.leg_length()),
            facing: input.remaining_angle - drawn.angle,
            crouched: input.crouch > 0.0,
        }
    }

    /// This goal if the set covers its speed, or the upright one if only that is covered, or else `None`.
    pub fn supported_by(&self, set: &AnimationSet, is_playing: bool) -> Option<Self> {
        let (speed, slack) = (self.velocity.length(), if is_playing { HYSTERESIS } else { 1.0 });
        let covers = |&crouched: &bool| {
            let Coverage { stands, slowest, fastest } = set.coverage(crouched);
            // A walk can be slowed to nothing, but a run can't.
            let min_speed = if slowest < 2.0 { 0.0 } else { SPEED_WARP_RANGE[0] * slowest };
            let moves = fastest > 0.0
                && speed * slack >= min_speed.max(STANDING_SPEED)
                && speed <= SPEED_WARP_RANGE[1] * fastest * slack;
            moves || (stands && speed <= STANDING_SPEED * slack)
        };
        [self.crouched, false].into_iter().find(covers).map(|crouched| Self { crouched, ..*self })
    }

    fn trajectory(&self, velocity: Vec3) -> Trajectory {
        let rate = lerp(TURN_RATES[0], TURN_RATES[1], (self.velocity.length() / RUNNING_SPEED).min(1.0));
        Trajectory {
            velocity,
            velocities: HORIZONS.map(|time| velocity.lerp(self.velocity, decay(PREDICTION_HALF_LIFE, time))),
            facings: HORIZONS
                .map(|time| (self.facing * decay(PREDICTION_HALF_LIFE, time)).clamp(-rate * time, rate * time)),
            crouched: self.crouched,
            flight_weight: 0.0,
        }
    }
}

/// A better frame than the `current` one, if there is one. `velocity` is the drawn root's.
pub(super) fn search(
    set: &AnimationSet,
    feet: &[FootState; 2],
    velocity: Vec3,
    goal: &Goal,
    current: Option<Features>,
) -> Option<Playhead> {
    let (trajectory, travel) = (goal.trajectory(velocity), goal.velocity);
    let off_forward = if travel.length() > STANDING_SPEED { atan2(travel.x, travel.z) } else { 0.0 };
    // A strafe can also be a clip that goes forward or backward, with its direction warped.
    let [forward, backward] = [off_forward, off_forward - PI.copysign(off_forward)]
        .map(|angle| (MIN_WARP_ANGLE..MAX_ANGLE).contains(&angle.abs()).then_some(angle));
    let query = |angle: f32| {
        (Features::new(feet, &trajectory.with_velocities_yawed(-angle), false), (WARP_COST * angle.abs()) as u32)
    };
    let queries = [Some(0.0), forward, backward].map(|angle| angle.map(query));
    let current_cost = current.and_then(|current| {
        queries.iter().flatten().map(|(query, warp_cost)| query.distance(&current) + warp_cost).min()
    });
    let mut best = (
        current_cost
            .map_or(u32::MAX, |cost| ((cost as f32 * (1.0 - SWITCH_FRACTION)) as u32).saturating_sub(SWITCH_COST)),
        None,
    );
    for (query, warp_cost) in queries.iter().flatten() {
        if let Some(found) = set.search(query, best.0.saturating_sub(*warp_cost)) {
            best = (found.cost + warp_cost, Some(found.playhead));
        }
    }
    best.1
}
