//! The climber's input and output.

use super::{LimbTarget, Posture};
use crate::body::Body;
use crate::error::Error;
use crate::event::{Events, Move};
use crate::query::SurfaceId;
use crate::settings::{Any, Finite, Nested, Rule, SHARE, record};
use crate::space::Pose;
use glam::{Vec2, Vec3};

record! {
    /// What the game allows this frame. Taking away `climb` or `hang` also ends one that is under way.
    pub struct Permissions in "permissions" {
        /// Being on a wall.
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

impl Rule<Drive> for Nested {
    fn check(&self, field: &'static str, drive: &Drive) -> Result<(), Error> {
        match drive {
            Drive::Time => Ok(()),
            Drive::Progress(progress) => SHARE.check(field, progress),
            Drive::Displacement(displacement) => Finite.check(field, displacement),
        }
    }
}

record! {
    /// One frame's orders for the [`ClimbController`](super::ClimbController).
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
    }
}

/// Who moves the body. There will never be another answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    /// The host does. Ignore the output's body.
    Host,
    /// The climber does: apply the output's body, and skip the host's walking next frame.
    Climber,
    /// The climber has just finished: apply the output's body, upright and with its velocity, and walk on from there.
    HandBack,
}

/// Why a move was not started, or why the body can't go on along the wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refusal {
    /// The top is out of reach.
    TooHigh,
    /// The wall is too short to climb, or the drop too short to climb down.
    TooLow,
    /// The top is too steep to stand on, or the wall leans out too far.
    TooSteep,
    /// The slope is too gentle to climb.
    TooShallow,
    /// The top is too thin to stand on, with nowhere to land beyond it.
    TooThin,
    /// The surface is passing too fast.
    TooFast,
    /// The body would not fit on top.
    NoHeadroom,
    /// Something is in the way.
    Blocked,
    /// The surface does not allow it.
    Unclimbable,
    /// The wall or ledge ends.
    NothingToHold,
    /// The config or the input's permissions rule it out, or it needs a request.
    NotPermitted,
    /// There is not enough stamina.
    Exhausted,
}

/// The stage of a move along a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Getting to the lip, or to the wall.
    Approach,
    /// Passing over the lip.
    Cross,
    /// Coming down.
    Land,
}

/// A timed move, for picking and warping a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traversal {
    /// Which move.
    pub action: Move,
    /// How far it has got.
    pub phase: Phase,
    /// From 0 to 1.
    pub progress: f32,
    /// How long the whole takes, in seconds.
    pub duration: f32,
    /// The point on the edge that the hands go to.
    pub lip: Option<Vec3>,
    /// Where the visual root ends up. A leap does not know.
    pub landing: Option<Pose>,
}

/// One frame's result from the [`ClimbController`](super::ClimbController).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClimbOutput {
    /// Who moves the body.
    pub control: Control,
    /// The collider and its velocity.
    pub body: Body,
    /// Where to draw the character: at the soles.
    pub root: Pose,
    /// The way that the root faces.
    pub facing: Vec3,
    /// What the climber is doing. It is `None` while it brings a falling body upright.
    pub action: Option<Move>,
    /// Whether the body is on a wall: getting on, climbing or leaping.
    pub is_climbing: bool,
    /// The timing of the move, if it has any.
    pub traversal: Option<Traversal>,
    /// The surface being held.
    pub surface: Option<SurfaceId>,
    /// The velocity on the wall, per second: x is right and y is up.
    pub wall_velocity: Vec2,
    /// The length of `wall_velocity`, for a blend space.
    pub speed: f32,
    /// Its direction for a blend space, from -180 to 180 **degrees**: 0 is up and 90 is right. It holds at rest.
    pub direction_degrees: f32,
    /// Whether a hanging body has its feet on the wall.
    pub braced: bool,
    /// Where the left and right hands go.
    pub hands: [LimbTarget; 2],
    /// Where the left and right feet go.
    pub feet: [LimbTarget; 2],
    /// How the hips and trunk are carried.
    pub posture: Posture,
    /// From 1, rested, to 0.
    pub stamina: f32,
    /// Why something that the input asked for did not happen this frame.
    pub refusal: Option<Refusal>,
    /// What happened.
    pub events: Events,
    /// Whether `dt` was longer than [`MAX_DT`](crate::MAX_DT).
    pub dt_capped: bool,
}
