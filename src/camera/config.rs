//! The camera's settings, input and output.

use crate::body::space::Pose;
use crate::config::settings::{
    ABOVE_ZERO, Any, Between, FRACTION, Finite, Length, MAX_LENGTH, MAX_MAGNITUDE, Rule, SECONDS, Unit,
};
use crate::config::settings::{ZERO_OR_MORE, record, settings};
use crate::error::Error;
use crate::math::degrees;
use crate::query::SurfaceId;
use glam::{Vec2, Vec3};

/// The pitch limit: short of vertical, where a view has no heading.
pub(super) const PITCH_LIMIT: f32 = degrees(85.0);
const PITCH: Between = Between(-PITCH_LIMIT, PITCH_LIMIT);

settings! {
    /// How a [`FollowCamera`](super::FollowCamera) frames a character.
    pub struct CameraConfig in "camera" {
        /// The distance from the head to the eye when nothing is in the way, in metres. Too near hides the way ahead;
        /// too far collides with every wall.
        distance: f32 = 4.0, with_distance(f32), ABOVE_ZERO;
        /// The radius of the sphere that is swept, in metres. Too small lets the near plane cut walls; too large does
        /// not fit through windows. Keep it under the capsule's.
        radius: f32 = 0.2, with_radius(f32), ABOVE_ZERO;
        /// How far to the right of the head it looks, in metres. Negative is over the left shoulder.
        shoulder: f32 = 0.0, with_shoulder(f32), Length(-MAX_LENGTH);
        /// How far it looks down when nothing steers it, in radians. Too little hides the ground; too much hides the
        /// skyline.
        pitch: f32 = degrees(15.0), with_pitch(f32), PITCH;
        /// The least pitch, which looks up, in radians. Too low drags the eye along the floor.
        min_pitch: f32 = degrees(-50.0), with_min_pitch(f32), PITCH;
        /// The most pitch, in radians. Too little can't see down into an alley.
        max_pitch: f32 = degrees(75.0), with_max_pitch(f32), PITCH;
        /// The half-life of its lag behind the head, in seconds. Too short shows every stair; too long feels loose.
        lag_half_life: f32 = 0.08, with_lag_half_life(f32), SECONDS;
        /// How much it yaws to follow a body that crosses the view: 0 keeps its heading, and 1 is towed as on a rope.
        /// Too much turns a strafe into a tight circle.
        yaw_follow: f32 = 0.4, with_yaw_follow(f32), FRACTION;
        /// The half-life of its automatic yaw and pitch away from walls, in seconds. Too short whips round; too long
        /// pulls in instead.
        swing_half_life: f32 = 0.2, with_swing_half_life(f32), SECONDS;
        /// The half-life of the boom's return to full length, in seconds. Too short pumps past every post; too long
        /// stays cramped.
        recover_half_life: f32 = 0.3, with_recover_half_life(f32), SECONDS;
        /// How long it leaves the view alone after the player has turned it, in seconds. Too short fights the player.
        manual_hold: f32 = 1.5, with_manual_hold(f32), SECONDS;
        /// The distance from the eye to the head at which the body starts to fade, in metres. At half of that it is
        /// gone.
        fade_distance: f32 = 0.9, with_fade_distance(f32), ZERO_OR_MORE;
        /// It looks through dynamic bodies of this mass or less. Too little dodges every ball; too much sits inside
        /// crates.
        ignored_mass: f32 = 5.0, with_ignored_mass(f32), Between(0.0, MAX_MAGNITUDE);
    }
}

impl CameraConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()?;
        Between(-0.5 * self.distance, 0.5 * self.distance).check("camera.shoulder", &self.shoulder)?;
        Between(self.min_pitch, PITCH_LIMIT).check("camera.max_pitch", &self.max_pitch)?;
        Between(self.min_pitch, self.max_pitch).check("camera.pitch", &self.pitch)
    }
}

record! {
    /// One frame's input for a [`FollowCamera`](super::FollowCamera).
    /// [`Character::camera_input`](crate::Character::camera_input) fills in all but the player's controls.
    pub struct CameraInput in "camera_input" {
        /// The point to keep in sight, at its rendered position. It must be outside the level's geometry, as the centre
        /// of a capsule's upper sphere is.
        head: Vec3 = Vec3::ZERO, with_head(impl Into<Vec3>), Finite;
        /// The way that the body faces. The camera starts behind it.
        facing: Vec3 = Vec3::ZERO, with_facing(impl Into<Vec3>), Finite;
        /// The direction opposite to gravity, if it is not that of the axes.
        up: Option<Vec3> = None, with_up(impl Into<Option<Vec3>>), Unit;
        /// The body's velocity in the world.
        velocity: Vec3 = Vec3::ZERO, with_velocity(impl Into<Vec3>), Finite;
        /// The part of `velocity` that is inherited from a moving surface. The camera does not lag behind that.
        carried_velocity: Vec3 = Vec3::ZERO, with_carried_velocity(impl Into<Vec3>), Finite;
        /// What the body stands on or holds. The camera turns with it.
        support: Option<SurfaceId> = None, with_support(impl Into<Option<SurfaceId>>), Any;
        /// Whether the body faces a wall that it holds. The camera then comes round behind it.
        is_on_wall: bool = false, with_on_wall(bool), Any;
        /// How far the player turns the view in this frame, in radians: x is to the right, and y is up.
        orbit: Vec2 = Vec2::ZERO, with_orbit(impl Into<Vec2>), Finite;
        /// What the distance is multiplied by.
        zoom: f32 = 1.0, with_zoom(f32), Between(0.01, 100.0);
        /// Held while the player aims. The view then turns only by `orbit`, and has no lag.
        is_aiming: bool = false, with_aiming(bool), Any;
    }
}

/// One frame's result from a [`FollowCamera`](super::FollowCamera).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraOutput {
    /// The eye, turned so that the axes' forward is the way that it looks.
    pub pose: Pose,
    /// The way that it looks, for steering by.
    pub forward: Vec3,
    /// How far to fade the body out, from 0 to 1, as the eye comes too near it.
    pub fade: f32,
    /// Whether the eye has jumped, so that motion blur and temporal filters should start again.
    pub is_cut: bool,
}
