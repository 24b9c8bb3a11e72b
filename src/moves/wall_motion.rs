//! How the stick and leaps move a body over a wall or along a ledge.

use super::situation::Situation;
use super::status::Timing;
use crate::config::climbing::WallConfig;
use crate::frame::modes::Move;
use crate::math::smoothing::{accelerate, hermite};
use crate::math::{angle_between, lerp};
use core::f32::consts::FRAC_PI_2;
use glam::{Vec2, Vec3};

/// The start and end tangents of a leap's easing curve (speed / mean speed): a fast launch, slowing into the catch.
const LEAP_TANGENTS: [f32; 2] = [1.5, 0.0];
/// The fraction of `max_speed` that travel may use. The rest is left for turning and keeping the standoff.
const TRAVEL_FRACTION: f32 = 0.7;

/// How the body is trying to move on a wall or ledge: x is right and y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct WallMotion {
    /// The velocity from the stick, after acceleration and braking.
    pub velocity: Vec2,
    /// The leap under way.
    pub leap: Option<Leap>,
}

/// A leap over a wall or along a ledge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Leap {
    /// A unit vector.
    pub direction: Vec2,
    /// From 0 to 1.
    pub progress: f32,
}

/// The progress through a leap at which the hands come down on their hold.
pub(crate) const LEAP_CATCH_PROGRESS: f32 = 0.6;

impl WallMotion {
    /// Moving at `velocity`, with no leap.
    pub fn new(velocity: Vec2) -> Self {
        Self { velocity, leap: None }
    }

    /// Whether it is in the part of a leap where no limb holds on.
    pub fn is_in_the_air(&self) -> bool {
        self.leap.is_some_and(|leap| leap.progress < LEAP_CATCH_PROGRESS)
    }

    /// Starts a leap along `stick`, or else up, if jump was pressed and none is under way. Returns its stamina cost.
    fn try_leap(&mut self, now: &mut Situation, stick: Vec2) -> f32 {
        if self.leap.is_some() || now.senses.tuning.wall.leap_distance == 0.0 || !now.take_jump() {
            return 0.0;
        }
        self.leap = Some(Leap { direction: stick.normalize_or(Vec2::Y), progress: 0.0 });
        now.announce(Move::Leap);
        now.senses.tuning.stamina.leap_cost
    }

    /// Returns this step's displacement from the stick and any leap, over a surface with `normal`, and spends the
    /// stamina for it. A new leap starts only if `may_leap`.
    pub fn exert(&mut self, now: &mut Situation, stick: Vec2, top_speed: f32, normal: Vec3, may_leap: bool) -> Vec2 {
        let (tuning, dt) = (now.senses.tuning, now.dt);
        let (wall, stamina) = (tuning.wall, tuning.stamina);
        let leap_cost = if may_leap { self.try_leap(now, stick) } else { 0.0 };
        if stamina.enabled {
            let steepness = 1.0 + stamina.steepness_factor * (angle_between(normal, now.senses.up) / FRAC_PI_2 - 1.0);
            now.tire(
                leap_cost + lerp(stamina.holding_drain, stamina.moving_drain, stick.length().min(1.0)) * steepness * dt,
            );
        }

        let (mut travel, mut time_left) = (Vec2::ZERO, dt);
        if let Some(Leap { direction, progress }) = self.leap {
            let reached = progress + dt / wall.leap_time;
            let covered = |progress: f32| hermite(progress.min(1.0), LEAP_TANGENTS) * wall.leap_distance;
            travel = direction * (covered(reached) - covered(progress));
            time_left = (reached - 1.0).max(0.0) * wall.leap_time;
            *self =
                Self { velocity: Vec2::ZERO, leap: (reached < 1.0).then_some(Leap { direction, progress: reached }) };
        }
        let wanted = stick.clamp_length_max(1.0) * top_speed;
        let rate = if wanted == Vec2::ZERO { wall.braking } else { wall.acceleration };
        let (velocity, stepped) = accelerate(self.velocity.extend(0.0), wanted.extend(0.0), rate, time_left);
        self.velocity = velocity.truncate();
        (travel + stepped.truncate()).clamp_length_max(TRAVEL_FRACTION * tuning.max_speed * dt)
    }

    /// The timing of the leap under way.
    pub fn timing(&self, config: &WallConfig) -> Option<Timing> {
        self.leap.map(|leap| Timing::new(leap.progress, config.leap_time))
    }
}
