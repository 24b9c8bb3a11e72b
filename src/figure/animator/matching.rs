//! Motion matching: predicts the drawn root's trajectory, and looks for the frame that goes that way from this pose.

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
const SETTLING: f32 = 0.08;
/// How long the capsule is expected to keep braking, in seconds. A stop is nearly always a full one.
const KEEPS_BRAKING: f32 = 0.12;
/// The fastest that a person turns, in radians a second, standing and at this speed of a run. No clip is asked for more: the
/// root turns the rest.
const TURN_RATES: [f32; 2] = [4.0, 1.5];
const RUNNING: f32 = 3.0;
/// A body whose travel is within this of its heading steers: its velocity turns with it.
const STEERS_WITHIN: f32 = degrees(10.0);
/// Under this many leg lengths a second, a body stands.
pub(super) const STANDING: f32 = 0.25;
/// The least and the greatest share of a clip's speed that it is warped to, before the built-in gait takes over.
const WARPABLE: [f32; 2] = [0.4, 2.0];
/// How much further than that a clip goes on once it is playing.
const HYSTERESIS: f32 = 1.1;
/// Travel that is less than this off a clip's is left to the search alone.
const LEAST_WARP: f32 = degrees(20.0);
/// What direction warping costs for each radian, so that a clip that was made going that way wins.
const WARP_COST: f32 = 400.0;
/// What a new frame must save, as a cost and as a share of the present one's. Less would change clips at every search.
const SWITCH_COST: u32 = 250;
const SWITCH_SHARE: f32 = 0.15;

/// Where the body is heading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Goal {
    /// In body space, once it has turned.
    pub velocity: Vec3,
    /// From the drawn root's heading, to the right.
    pub facing: f32,
    pub crouched: bool,
}

impl Goal {
    /// `input` is the capsule's.
    pub fn predict(rig: &FigureRig, input: &FigureInput, drawn: &DrawnRoot) -> Self {
        let basis = Basis::new(&rig.axes, input.root.rotation);
        let (direction, speed) = basis.parts(input.velocity).with_y(0.0).normalize_and_length();
        let speed = (speed + drawn.speed_gain.min(0.0) * KEEPS_BRAKING).max(0.0);
        let steers = atan2(direction.x, direction.z).abs() < STEERS_WITHIN;
        let turn = Quat::from_rotation_y(if steers { 0.0 } else { -input.remaining_angle });
        Self {
            velocity: turn * direction * (speed / rig.leg_length()),
            facing: input.remaining_angle - drawn.angle,
            crouched: input.crouch > 0.0,
        }
    }

    /// The goal as the set can serve it: upright, if it has no such crouch. With `None` it has no clip for it at all.
    pub fn served_by(&self, set: &AnimationSet, is_playing: bool) -> Option<Self> {
        let (speed, slack) = (self.velocity.length(), if is_playing { HYSTERESIS } else { 1.0 });
        let covers = |&crouched: &bool| {
            let Coverage { stands, slowest, fastest } = set.coverage(crouched);
            // A walk can be slowed to nothing, but a run can't.
            let least = if slowest < 2.0 { 0.0 } else { WARPABLE[0] * slowest };
            let moves = fastest > 0.0 && speed * slack >= least.max(STANDING) && speed <= WARPABLE[1] * fastest * slack;
            moves || (stands && speed <= STANDING * slack)
        };
        [self.crouched, false].into_iter().find(covers).map(|crouched| Self { crouched, ..*self })
    }

    fn trajectory(&self, velocity: Vec3) -> Trajectory {
        let rate = lerp(TURN_RATES[0], TURN_RATES[1], (self.velocity.length() / RUNNING).min(1.0));
        Trajectory {
            velocity,
            velocities: HORIZONS.map(|time| velocity.lerp(self.velocity, decay(SETTLING, time))),
            facings: HORIZONS.map(|time| (self.facing * decay(SETTLING, time)).clamp(-rate * time, rate * time)),
            crouched: self.crouched,
            bounce: 0.0,
        }
    }
}

/// A better frame than the `present` one, if there is one. `velocity` is the drawn root's.
pub(super) fn search(
    set: &AnimationSet,
    feet: &[FootState; 2],
    velocity: Vec3,
    goal: &Goal,
    present: Option<Features>,
) -> Option<Playhead> {
    let (trajectory, travel) = (goal.trajectory(velocity), goal.velocity);
    let off_forward = if travel.length() > STANDING { atan2(travel.x, travel.z) } else { 0.0 };
    // A strafe can also be a clip that goes forward or backward, with its direction warped.
    let [forward, backward] = [off_forward, off_forward - PI.copysign(off_forward)]
        .map(|angle| (LEAST_WARP..MAX_ANGLE).contains(&angle.abs()).then_some(angle));
    let query = |angle: f32| {
        (Features::new(feet, &trajectory.with_travel_turned(-angle), false), (WARP_COST * angle.abs()) as u32)
    };
    let queries = [Some(0.0), forward, backward].map(|angle| angle.map(query));
    let staying = present
        .and_then(|present| queries.iter().flatten().map(|(query, extra)| query.distance(&present) + extra).min());
    let mut best = (
        staying.map_or(u32::MAX, |cost| ((cost as f32 * (1.0 - SWITCH_SHARE)) as u32).saturating_sub(SWITCH_COST)),
        None,
    );
    for (query, extra) in queries.iter().flatten() {
        if let Some(found) = set.search(query, best.0.saturating_sub(*extra)) {
            best = (found.cost + extra, Some(found.playhead));
        }
    }
    best.1
}
