//! The climber's output.

use super::holding::Holding;
use crate::body::Body;
use crate::body::space::Pose;
use crate::config::names::names;
use crate::frame::event::Events;
use crate::frame::modes::{Mode, Move, Phase, Refusal};
use crate::query::SurfaceId;
use crate::reflect::{reflect_enum, reflect_fields, reflected};
use glam::{Vec2, Vec3};

/// Who moves the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    /// The host does. Ignore the output's body.
    Host,
    /// The climber does: apply the output's body, and skip the host's walking next frame.
    Climber,
    /// The climber has just finished: apply the output's body, upright and with its velocity, and walk on from there.
    HandBack,
}

names! { Control { Host = "host", Climber = "climber", HandBack = "hand_back", } }
reflect_enum!(Control);

reflected! {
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
        /// Where the visual root ends up. `None` for a plain leap.
        pub landing: Option<Pose>,
    }
}

reflected! {
    /// One frame's result from the [`ClimbController`](crate::ClimbController).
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
        /// The mode that this is a part of. With no action it is [`Mode::Ground`] or [`Mode::Air`].
        pub mode: Mode,
        /// The index of the game's own move, while one runs.
        pub custom: Option<usize>,
        /// Whether the body is on a wall or a ladder: getting on, climbing, reaching or leaping.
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
        /// What the move holds, for a [`Figure`](crate::Figure).
        pub holding: Option<Holding>,
        /// The crouch or tuck: 1 - height / standing height.
        pub crouch: f32,
        /// From 1, rested, to 0.
        pub stamina: f32,
        /// How far the soles are under water, or zero.
        pub water_depth: f32,
        /// With [`Control::HandBack`]: how much longer a press of jump that no move used still counts, in seconds.
        pub jump_wanted_for: f32,
        /// Why something that the input asked for did not happen this frame.
        pub refusal: Option<Refusal>,
        /// What happened.
        pub events: Events,
        /// Whether `dt` was longer than [`MAX_DT`](crate::MAX_DT).
        pub dt_capped: bool,
    }
}

reflect_fields!(Body { pose, capsule, up, velocity, carried_velocity, grounded });

/// The parts of an output that come from the frame, and not from the state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Played {
    pub events: Events,
    pub is_handed_back: bool,
    pub dt_capped: bool,
}
