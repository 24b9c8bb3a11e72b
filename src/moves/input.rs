//! The climber's input.

use crate::body::Body;
use crate::config::settings::{ABOVE_ZERO, Any, FRACTION, Finite, Nested, Rule, SECONDS, Unit, record};
use crate::error::Error;
use crate::reflect::{reflect_enum, reflected_record};
use glam::{Vec2, Vec3};

reflected_record! {
    /// What the game allows this frame. Taking away `climb` or `hang` also ends one that is under way.
    pub struct Permissions in "permissions" {
        /// Being on a wall, or running along one.
        climb: bool = true, with_climb(bool), Any;
        /// Hanging from a ledge.
        hang: bool = true, with_hang(bool), Any;
        /// Starting a mantle or a top-out.
        mantle: bool = true, with_mantle(bool), Any;
        /// Starting a vault.
        vault: bool = true, with_vault(bool), Any;
    }
}

impl Permissions {
    /// Nothing is allowed.
    pub const NONE: Self = Self { climb: false, hang: false, mantle: false, vault: false };
}

impl Rule<Permissions> for Nested {
    fn check(&self, _: &'static str, permissions: &Permissions) -> Result<(), Error> {
        permissions.check_fields()
    }
}

/// What moves the body along an attach, a mantle or a vault. The route is the climber's, and is swept either way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Drive {
    /// The config's timing.
    #[default]
    Time,
    /// A clip's progress, from 0 to 1. The move ends at 1, and never runs backward.
    Progress(f32),
    /// A clip's root motion for this frame. The body goes that far along the route.
    Displacement(Vec3),
}

reflect_enum!(opaque Drive);

impl Rule<Drive> for Nested {
    fn check(&self, field: &'static str, drive: &Drive) -> Result<(), Error> {
        match drive {
            Drive::Time => Ok(()),
            Drive::Progress(progress) => FRACTION.check(field, progress),
            Drive::Displacement(displacement) => Finite.check(field, displacement),
        }
    }
}

record! {
    /// One frame's input to the [`ClimbController`](crate::ClimbController).
    pub struct ClimbInput in "input" {
        /// The body after the host's own walking this frame. It must be given, except while the climber has the body.
        body: Option<Body> = None, with_body(impl Into<Option<Body>>), Nested;
        /// The velocity that the player is asking for, in world space, whether or not a wall is stopping it.
        wanted_velocity: Vec3 = Vec3::ZERO, with_wanted_velocity(impl Into<Vec3>), Finite;
        /// The stick on a wall: x is right and y is up. Length 1 is full speed.
        wall_movement: Vec2 = Vec2::ZERO, with_wall_movement(impl Into<Vec2>), Finite;
        /// Held to start a climb, mantle or vault at once, and the only way to start one that is on request.
        request: bool = false, with_request(bool), Any;
        /// Held to catch a ledge and hang from it, rather than get onto it.
        grab: bool = false, with_grab(bool), Any;
        /// True on the frame that jump is pressed. On a wall it leaps along the stick, or else up.
        jump: bool = false, with_jump(bool), Any;
        /// True on the frame that jumping off the wall is pressed.
        jump_away: bool = false, with_jump_away(bool), Any;
        /// True on the frame that letting go is pressed. On the ground it climbs down a nearby edge.
        let_go: bool = false, with_let_go(bool), Any;
        /// What the game allows.
        permissions: Permissions = Permissions::DEFAULT, with_permissions(Permissions), Nested;
        /// What moves the body along a route.
        drive: Drive = Drive::Time, with_drive(Drive), Nested;
        /// The stick in world space, where length 1 is full speed. A swimmer also uses its vertical component. If it is
        /// zero, the direction of `wanted_velocity` is used.
        movement: Vec3 = Vec3::ZERO, with_movement(impl Into<Vec3>), Finite;
        /// The way to face where a move leaves that free, as when aiming. Zero faces the stick.
        look: Vec3 = Vec3::ZERO, with_look(impl Into<Vec3>), Finite;
        /// Held to sprint.
        sprint: bool = false, with_sprint(bool), Any;
        /// Held to crouch. In water it dives.
        crouch: bool = false, with_crouch(bool), Any;
        /// True while jump is down. In water it swims up.
        jump_held: bool = false, with_jump_held(bool), Any;
        /// How long a press of jump waits for a move, or the host, that can use it, in seconds.
        jump_buffer: f32 = 0.12, with_jump_buffer(f32), SECONDS;
        /// An impulse, while the climber has the body. A firm hold withstands it; with `let_go` it ends any move.
        impulse: Vec3 = Vec3::ZERO, with_impulse(impl Into<Vec3>), Finite;
        /// A sustained push for each unit of mass, in m/s², while the climber has the body. A firm hold withstands it.
        force: Vec3 = Vec3::ZERO, with_force(impl Into<Vec3>), Finite;
        /// The direction opposite to gravity, for a move under way to turn to. `None` keeps the one that it has.
        up: Option<Vec3> = None, with_up(impl Into<Option<Vec3>>), Unit;
        /// The game's own buttons, a bit for each, for its own moves.
        triggers: u64 = 0, with_triggers(u64), Any;
        /// The height that the capsule may be tucked to, to enter an opening. Give it only if your own walking takes over
        /// the output's capsule, and stands up when there is room.
        tuck_height: Option<f32> = None, with_tuck_height(impl Into<Option<f32>>), ABOVE_ZERO;
    }
}
