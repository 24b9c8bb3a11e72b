//! The mover's settings, input and output.

use super::steep::Slide;
use crate::body::Body;
use crate::body::space::Pose;
use crate::config::settings::{ABOVE_ZERO, Any, DURATION, FRACTION, Finite, SECONDS, ZERO_OR_MORE, record, settings};
use crate::error::Error;
use crate::frame::event::Events;
use crate::motion::Ground;
use glam::Vec3;

settings! {
    /// How the body walks and jumps. Speeds are horizontal, so a slope does not change them.
    pub struct MoverConfig in "mover" {
        /// The speed at full stick, in m/s. Match it to the clip: too fast skates, and too slow treads on the spot.
        run_speed: f32 = 4.0, with_run_speed(f32), ZERO_OR_MORE;
        /// The speed when sprinting, in m/s. Match it to the clip: too fast skates, and too slow treads on the spot.
        sprint_speed: f32 = 6.5, with_sprint_speed(f32), ZERO_OR_MORE;
        /// The speed when crouched, in m/s. Match it to the clip: too fast skates, and too slow treads on the spot.
        crouch_speed: f32 = 1.8, with_crouch_speed(f32), ZERO_OR_MORE;
        /// The crouched capsule's height, in metres, kept between its width and its standing height. Too tall won't
        /// fit under things; too short lets the head through them.
        crouch_height: f32 = 1.1, with_crouch_height(f32), ABOVE_ZERO;
        /// How fast the velocity follows the stick on the ground, in m/s². Too little is ice; too much has no weight.
        acceleration: f32 = 30.0, with_acceleration(f32), ZERO_OR_MORE;
        /// How fast it stops with no stick, in m/s². Too little slides off ledges; too much stops dead.
        braking: f32 = 30.0, with_braking(f32), ZERO_OR_MORE;
        /// How fast the velocity follows the stick in the air, in m/s². Zero commits to each jump; too much flies.
        air_acceleration: f32 = 8.0, with_air_acceleration(f32), ZERO_OR_MORE;
        /// The apex of a jump, in metres. Zero turns jumping off; too high skips mantles.
        jump_height: f32 = 1.0, with_jump_height(f32), ZERO_OR_MORE;
        /// How long after walking off an edge a jump still works, in seconds. Zero drops late presses; too long jumps
        /// from thin air.
        coyote_time: f32 = 0.12, with_coyote_time(f32), SECONDS;
        /// How long a press of jump is buffered before landing, in seconds. Zero drops early presses; too long jumps
        /// unasked.
        jump_buffer: f32 = 0.12, with_jump_buffer(f32), SECONDS;
        /// The fastest fall, in m/s. Too low parachutes; too high outruns the camera.
        max_fall_speed: f32 = 50.0, with_max_fall_speed(f32), ABOVE_ZERO;
        /// The fraction of a jump's upward speed that is lost when `jump_held` ends. Zero always jumps in full; 0.5
        /// makes a tap a quarter as high; near 1 stops dead in the air.
        jump_cut: f32 = 0.0, with_jump_cut(f32), FRACTION;
        /// The half-life of the speed that a `force` gives on plain ground, in seconds. That speed settles at
        /// force × half-life / ln 2. Too short stands firm in a gale; too long is blown about like a leaf.
        force_half_life: f32 = 0.1, with_force_half_life(f32), DURATION;
        /// The half-life of that speed in the air, in seconds. Too short makes wind no hazard to a jump; too long
        /// carries on well after a gust.
        air_force_half_life: f32 = 0.5, with_air_force_half_life(f32), DURATION;
        /// The top speed down a slope that is too steep to stand on, in m/s. With `None` the body falls along it, and
        /// steers as in the air. Too slow clings to cliffs; too fast leaves no time to steer.
        slide_speed: Option<f32> = None, with_slide_speed(impl Into<Option<f32>>), ABOVE_ZERO;
        /// With a `slide_speed`, how fast the stick moves the body across the slope, in m/s². Zero goes straight down;
        /// too much runs along cliffs.
        slide_acceleration: f32 = 12.0, with_slide_acceleration(f32), ZERO_OR_MORE;
    }
}

impl MoverConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }

    /// The speed at full stick.
    pub fn top_speed(&self, sprint: bool, crouched: bool) -> f32 {
        match (crouched, sprint) {
            (true, _) => self.crouch_speed,
            (false, true) => self.sprint_speed,
            (false, false) => self.run_speed,
        }
    }
}

record! {
    /// One frame's input for the [`Mover`](super::Mover).
    pub struct MoverInput in "input" {
        /// Where to go, in world space. Length 1 is full speed; the part along the up axis is ignored.
        movement: Vec3 = Vec3::ZERO, with_movement(impl Into<Vec3>), Finite;
        /// Which way the body faces from now on. Zero keeps it.
        facing: Vec3 = Vec3::ZERO, with_facing(impl Into<Vec3>), Finite;
        /// Whether the velocity on the ground turns with the facing, as a runner's does.
        steer: bool = false, with_steer(bool), Any;
        /// With `steer`: the direction that the player asks for, while `movement` follows the facing. The arc of the
        /// turn toward it never takes the body off an edge. Zero turns that guard off.
        intent: Vec3 = Vec3::ZERO, with_intent(impl Into<Vec3>), Finite;
        /// Held to sprint.
        sprint: bool = false, with_sprint(bool), Any;
        /// True on the frame that jump is pressed.
        jump: bool = false, with_jump(bool), Any;
        /// True while jump is down. It matters only with a [`jump_cut`](MoverConfig::jump_cut).
        jump_held: bool = false, with_jump_held(bool), Any;
        /// Held to crouch. The body stands again once there is room.
        crouch: bool = false, with_crouch(bool), Any;
        /// A change of velocity, such as a knock-back. An upward part lifts the body off the ground.
        impulse: Vec3 = Vec3::ZERO, with_impulse(impl Into<Vec3>), Finite;
        /// A sustained acceleration, such as wind or a current, in m/s². The stick does not cancel it. An upward part
        /// that is more than gravity lifts the body.
        force: Vec3 = Vec3::ZERO, with_force(impl Into<Vec3>), Finite;
        /// Extra motion for this frame, such as root motion. It is swept; on the ground it follows the ground.
        displacement: Vec3 = Vec3::ZERO, with_displacement(impl Into<Vec3>), Finite;
        /// Extra velocity for this frame, such as a dash. It moves the body as a displacement does, and is also a part
        /// of the output's velocity.
        added_velocity: Vec3 = Vec3::ZERO, with_added_velocity(impl Into<Vec3>), Finite;
    }
}

/// One frame's result from the [`Mover`](super::Mover).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoverOutput {
    /// The collider and its velocity.
    pub body: Body,
    /// Where to draw the character: at the soles.
    pub root: Pose,
    /// What it stands on.
    pub ground: Option<Ground>,
    /// The slope that it is sliding down, which is too steep to stand on.
    pub slide: Option<Slide>,
    /// Whether it is shorter than standing, by choice or for lack of headroom.
    pub crouched: bool,
    /// What happened.
    pub events: Events,
    /// Whether `dt` was longer than [`MAX_DT`](crate::MAX_DT).
    pub dt_capped: bool,
}
