//! The character's settings, input and output.

use super::behavior::BehaviorOutput;
use crate::body::space::Pose;
use crate::body::{Body, BodyConfig};
use crate::config::names::names;
use crate::config::settings::{Any, Finite, Nested, settings};
use crate::config::tunable::choice;
use crate::error::Error;
use crate::figure::{FigureInput, OneShotOutput};
use crate::foot_ik::{FootIkInput, LegInput};
use crate::frame::event::Events;
use crate::frame::modes::Mode;
use crate::mass::{BodyContacts, PushConfig, Strain};
use crate::motion::Ground;
use crate::mover::{MoverConfig, Slide};
use crate::moves::inner::{ClimbConfig, ClimbOutput, Drive, Permissions};
use crate::reflect::{reflect_enum, reflect_fields, reflected, reflected_record};
use crate::turn::{Facing, TurnConfig, TurnOutput};
use glam::{Vec2, Vec3};

/// How the body moves while it is turning toward the stick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Travel {
    /// Along its own forward axis, so a reversal swings round in an arc.
    #[default]
    AlongFacing,
    /// Along the stick at once, while the body catches up.
    AlongInput,
}

names! { Travel { AlongFacing = "along_facing", AlongInput = "along_input", } }
choice!(Travel);

settings! {
    /// Everything about a [`Character`](super::Character).
    pub struct CharacterConfig in "character" {
        /// The axes, the capsule and what counts as ground.
        body: BodyConfig = BodyConfig::DEFAULT, with_body(BodyConfig), Nested;
        /// Walking and jumping.
        mover: MoverConfig = MoverConfig::DEFAULT, with_mover(MoverConfig), Nested;
        /// Turning.
        turn: TurnConfig = TurnConfig::DEFAULT, with_turn(TurnConfig), Nested;
        /// Climbing.
        climb: ClimbConfig = ClimbConfig::DEFAULT, with_climb(ClimbConfig), Nested;
        /// Pushing dynamic bodies, and being hit by them.
        push: PushConfig = PushConfig::DEFAULT, with_push(PushConfig), Nested;
        /// How the body moves while it turns.
        travel: Travel = Travel::AlongFacing, with_travel(Travel), Any;
    }
}

impl CharacterConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }
}

reflected_record! {
    /// One frame's input for a [`Character`](super::Character).
    pub struct CharacterInput in "input" {
        /// Where to go when not on a wall, in world space. Length 1 is full speed. Only a swimmer follows its upward
        /// part.
        movement: Vec3 = Vec3::ZERO, with_movement(impl Into<Vec3>), Finite;
        /// Where to go on a wall: x is right and y is up. Usually the raw stick.
        wall_movement: Vec2 = Vec2::ZERO, with_wall_movement(impl Into<Vec2>), Finite;
        /// Where the camera looks, in world space. Only strafing and aiming need it.
        look: Vec3 = Vec3::ZERO, with_look(impl Into<Vec3>), Finite;
        /// What to face.
        facing: Facing = Facing::Movement, with_facing(Facing), Any;
        /// Held to sprint.
        sprint: bool = false, with_sprint(bool), Any;
        /// Held to crouch. In water it dives.
        crouch: bool = false, with_crouch(bool), Any;
        /// Held to catch a ledge and hang from it.
        grab: bool = false, with_grab(bool), Any;
        /// Held to start a climb, mantle or vault at once, and the only way to start one that is on request.
        request: bool = false, with_request(bool), Any;
        /// True on the frame that jump is pressed. On a wall it leaps.
        jump: bool = false, with_jump(bool), Any;
        /// True while jump is down. It matters with a [`jump_cut`](MoverConfig::jump_cut), and in water it swims up.
        jump_held: bool = false, with_jump_held(bool), Any;
        /// True on the frame that jumping off the wall is pressed.
        jump_away: bool = false, with_jump_away(bool), Any;
        /// True on the frame that letting go is pressed. On the ground it climbs down a nearby edge.
        let_go: bool = false, with_let_go(bool), Any;
        /// A change of velocity, such as a knock-back. A firm hold withstands one under the wall's `knock_off`; with
        /// `let_go` it ends any move.
        impulse: Vec3 = Vec3::ZERO, with_impulse(impl Into<Vec3>), Finite;
        /// A sustained acceleration, such as wind or a current, when not on a wall. See
        /// [`MoverInput::force`](crate::MoverInput::force).
        force: Vec3 = Vec3::ZERO, with_force(impl Into<Vec3>), Finite;
        /// Extra motion for this frame, such as root motion, when not on a wall.
        displacement: Vec3 = Vec3::ZERO, with_displacement(impl Into<Vec3>), Finite;
        /// Extra velocity for this frame, when not on a wall. It moves the body as a displacement does, and is also a
        /// part of the output's velocity.
        added_velocity: Vec3 = Vec3::ZERO, with_added_velocity(impl Into<Vec3>), Finite;
        /// What moves the body along an attach, a mantle or a vault.
        drive: Drive = Drive::Time, with_drive(Drive), Nested;
        /// What climbing the game allows.
        permissions: Permissions = Permissions::DEFAULT, with_permissions(Permissions), Nested;
        /// Bit `i` is set on the frame that behaviour trigger `i` fires. The game's own moves see these too.
        triggers: u64 = 0, with_triggers(u64), Any;
        /// Ends the running behaviour, if its exit time has passed.
        stop_behavior: bool = false, with_stop_behavior(bool), Any;
    }
}

impl CharacterInput {
    /// Adds a one-shot's root motion. While a full-body one-shot plays, the stick and jump do nothing, and no move
    /// starts.
    #[must_use]
    pub fn with_one_shot(self, played: OneShotOutput) -> Self {
        let moved = self.with_added_velocity(self.added_velocity + played.velocity);
        match played.is_full_body {
            true => moved.with_movement(Vec3::ZERO).with_jump(false).with_permissions(Permissions::NONE),
            false => moved,
        }
    }
}

/// Which clip fits on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Gait {
    /// No stick, or off the ground.
    Idle,
    /// Less than half stick, or crouched.
    Walk,
    /// Half stick or more.
    Run,
    /// With sprint held.
    Sprint,
}

names! { Gait { Idle = "idle", Walk = "walk", Run = "run", Sprint = "sprint", } }
reflect_enum!(Gait);

reflected! {
    /// One frame's result from a [`Character`](super::Character).
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct CharacterOutput {
        /// The collider and its velocity.
        pub body: Body,
        /// Where to draw the character: at the soles.
        pub root: Pose,
        /// What it is doing.
        pub mode: Mode,
        /// Which clip fits on the ground.
        pub gait: Gait,
        /// The horizontal speed, on the ground or in the air, relative to the surface that carries it.
        pub speed: f32,
        /// The velocity relative to that surface, in local space, for a blend space: right (x), up (y) and forward (z).
        pub local_velocity: Vec3,
        /// Whether it is shorter than standing.
        pub crouched: bool,
        /// What it stands on.
        pub ground: Option<Ground>,
        /// The slope that it is sliding down, which is too steep to stand on. The mode is then [`Mode::Air`].
        pub slide: Option<Slide>,
        /// Yaw rate, lean and the rest of turning.
        pub turn: TurnOutput,
        /// Holds, clip timing, stamina and the rest of climbing.
        pub climb: ClimbOutput,
        /// The game's own behaviour.
        pub behavior: BehaviorOutput,
        /// What it stands on, ran into or was hit by, with the impulses for the host's dynamic bodies.
        pub contacts: BodyContacts,
        /// What hits and pushes are doing to it, for animation.
        pub strain: Strain,
        /// The events of every controller.
        pub events: Events,
        /// Whether `dt` was longer than [`MAX_DT`](crate::MAX_DT).
        pub dt_capped: bool,
    }
}

reflect_fields!(Ground { point, normal, surface, tag; base, perched });
reflect_fields!(BehaviorOutput {
    current,
    elapsed,
    allows_moving,
    allows_turning,
    allows_climbing,
    displacement,
    launch_speed,
    events,
    dt_capped
});

impl CharacterOutput {
    /// The input for a [`Figure`](crate::Figure). Add the game's animation with
    /// [`with_animated`](FigureInput::with_animated), if it has any.
    pub fn figure_input(&self) -> FigureInput {
        let (&Self { root, mode, turn, strain, .. }, velocity) = (self, self.body.own_velocity());
        let (lean, remaining_angle) = (turn.lean, turn.remaining_angle);
        FigureInput { root, mode, velocity, lean, remaining_angle, strain, ..self.climb.figure_input() }
    }

    /// The input for a [`FootIkSolver`](crate::FootIkSolver), once the legs have been animated at [`root`](Self::root).
    pub fn foot_ik_input<const LEGS: usize>(&self, legs: [impl Into<LegInput>; LEGS]) -> FootIkInput<LEGS> {
        FootIkInput::new(self.root, legs).with_grounded(self.mode == Mode::Ground)
    }
}
