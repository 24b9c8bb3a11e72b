//! The turn smoother's settings, input and output.

use crate::config::names::names;
use crate::config::settings::{
    ABOVE_ZERO, ANGLE, Any, Between, Finite, MAX_MAGNITUDE, Rule, SECONDS, TURN_RATE, Unit, ZERO_OR_MORE,
};
use crate::config::settings::{record, settings};
use crate::error::Error;
use crate::frame::event::Events;
use crate::math::degrees;
use crate::query::SurfaceId;
use crate::reflect::{reflect_enum, reflected};
use glam::{Quat, Vec3};

settings! {
    /// How the body turns: at a limited rate, then easing into its goal.
    pub struct TurnConfig in "turn" {
        /// Face the goal at once, with no smoothing.
        snap: bool = false, with_snap(bool), Any;
        /// The fastest turn up to `slow_speed`, in rad/s. Too slow steers like a boat; too fast looks like a snap.
        rate: f32 = degrees(800.0), with_rate(f32), TURN_RATE;
        /// The fastest turn from `fast_speed` up, in rad/s. Too slow overshoots corners; too fast has no momentum.
        fast_rate: f32 = degrees(540.0), with_fast_rate(f32), TURN_RATE;
        /// The fastest turn in the air, in rad/s. Too slow can't line up a grab; too fast spins like a top.
        air_rate: f32 = degrees(400.0), with_air_rate(f32), TURN_RATE;
        /// The speed at which turning starts to slow, in m/s: usually the run speed. Too low makes a run steer wide;
        /// too high never slows.
        slow_speed: f32 = 4.0, with_slow_speed(f32), ABOVE_ZERO;
        /// The speed at which it has slowed to `fast_rate`, in m/s: usually the sprint speed. Too low changes the
        /// handling abruptly; too high lets a sprint turn on the spot.
        fast_speed: f32 = 6.5, with_fast_speed(f32), ABOVE_ZERO;
        /// The half-life of the easing at the end of a turn, in seconds. Zero stops dead; too long never quite arrives.
        half_life: f32 = 0.04, with_half_life(f32), SECONDS;
        /// How far the camera must turn from an idle body to start a turn in place, in radians. Too little shuffles at
        /// every glance; too much twists the neck.
        in_place_angle: f32 = degrees(60.0), with_in_place_angle(f32), ANGLE;
        /// How long it must stay that far, in seconds. Too short is fidgety; too long is unresponsive.
        in_place_delay: f32 = 0.25, with_in_place_delay(f32), SECONDS;
        /// The rate of a turn in place, in rad/s. Match it to the clips: too fast spins on planted feet, and too slow
        /// lags the camera.
        in_place_rate: f32 = degrees(240.0), with_in_place_rate(f32), TURN_RATE;
        /// The least reversal that counts as a pivot, in radians. Too little fires on plain corners. Too much misses
        /// all but exact reversals.
        pivot_angle: f32 = degrees(130.0), with_pivot_angle(f32), ANGLE;
        /// The least speed that counts as a pivot, in m/s. Too little fires from a standstill. Too much never fires.
        pivot_speed: f32 = 2.0, with_pivot_speed(f32), ZERO_OR_MORE;
        /// The lean in the fastest turn at a run, in radians. Too little is stiff; too much is a motorbike.
        max_lean: f32 = degrees(15.0), with_max_lean(f32), ANGLE;
        /// The half-life of the lean, in seconds. Too short twitches; too long leans after the turn is over.
        lean_half_life: f32 = 0.08, with_lean_half_life(f32), SECONDS;
    }
}

impl TurnConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()?;
        Between(self.slow_speed, 1e7).check("turn.fast_speed", &self.fast_speed)
    }
}

/// What the body turns to face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Facing {
    /// Where it is going.
    #[default]
    Movement,
    /// Where the camera looks, so it strafes. At rest it waits, then turns in place.
    Camera,
    /// Where the camera looks, always.
    Aim,
}

names! { Facing { Movement = "movement", Camera = "camera", Aim = "aim", } }
reflect_enum!(Facing);

record! {
    /// One frame's input to the [`TurnSmoother`](super::TurnSmoother).
    pub struct TurnInput in "input" {
        /// Where the player wants to go, in world space. With zero, a turn under way is finished.
        movement: Vec3 = Vec3::ZERO, with_movement(impl Into<Vec3>), Finite;
        /// Where the camera looks, in world space.
        look: Vec3 = Vec3::ZERO, with_look(impl Into<Vec3>), Finite;
        /// Which of the two to face.
        facing: Facing = Facing::Movement, with_facing(Facing), Any;
        /// False holds the heading, and drops a turn under way.
        may_turn: bool = true, with_may_turn(bool), Any;
        /// The body's speed over the ground.
        speed: f32 = 0.0, with_speed(f32), Between(0.0, MAX_MAGNITUDE);
        /// Whether it is on the ground.
        grounded: bool = true, with_grounded(bool), Any;
        /// The surface it stands on. The heading turns with it.
        support: Option<SurfaceId> = None, with_support(impl Into<Option<SurfaceId>>), Any;
        /// The axis to turn about, if not the config's up.
        up: Option<Vec3> = None, with_up(impl Into<Option<Vec3>>), Unit;
    }
}

reflected! {
    /// One frame's result from the [`TurnSmoother`](super::TurnSmoother). Angles are in radians, positive to the right.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct TurnOutput {
        /// The body's rotation.
        pub rotation: Quat,
        /// Its forward axis.
        pub forward: Vec3,
        /// The yaw rate relative to its support, in rad/s.
        pub yaw_rate: f32,
        /// How far it still has to turn.
        pub remaining_angle: f32,
        /// How far to lean into the turn.
        pub lean: f32,
        /// Whether a turn in place is under way.
        pub turning_in_place: bool,
        /// What happened.
        pub events: Events,
        /// Whether `dt` was longer than [`MAX_DT`](crate::MAX_DT).
        pub dt_capped: bool,
    }
}
