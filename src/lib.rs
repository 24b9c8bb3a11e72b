//! Character locomotion for any engine: it climbs any wall, gets over any ledge, keeps its feet on uneven ground and
//! turns like a body.
//!
//! Implement [`SpatialQuery`] over your physics engine, or use `ParryWorld`. Then call `update` once a frame and apply
//! what comes back. [`Character`] is the whole thing; [`Mover`], [`TurnSmoother`], [`ClimbController`] and
//! [`FootIkSolver`] each work alone. A [`Figure`] poses a whole skeleton, and plays an [`AnimationSet`]. [`moves`] is
//! for a game's own moves, with [`sense`] to look at the world. [`pilot`] is for characters that find their own way,
//! and a [`FollowCamera`] keeps one in sight.
//!
//! Units are metres, seconds and radians, with +Y up and -Z forward, unless a config's [`Axes`] and `scaled` say
//! otherwise. Nothing here allocates, panics or returns NaN: bad input is an [`Error`] that leaves the state as it was.
//!
//! Configs and inputs can gain fields, so start from their `default()`, and use the `with_*` methods or set fields.

#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs)]

#[cfg(feature = "std")]
extern crate std;

#[cfg(all(doctest, feature = "parry"))]
#[doc = concat!(
    include_str!("../README.md"),
    include_str!("../docs/animation.md"),
    include_str!("../docs/animation-sets.md"),
    include_str!("../docs/camera.md"),
    include_str!("../docs/climbing.md"),
    include_str!("../docs/figure.md"),
    include_str!("../docs/foot-ik.md"),
    include_str!("../docs/hosts.md"),
    include_str!("../docs/networking.md"),
    include_str!("../docs/turning.md"),
)]
struct CodeInTheManual;

#[cfg(all(doctest, feature = "parry", feature = "conformance"))]
#[doc = include_str!("../docs/moves.md")]
struct CodeOnThePageOfMoves;

pub mod animation;
mod body;
mod camera;
mod character;
pub mod config;
#[cfg(feature = "conformance")]
pub mod conformance;
mod error;
pub mod figure;
mod foot_ik;
mod frame;
pub mod gather;
mod mass;
mod math;
mod motion;
mod mover;
pub mod moves;
#[cfg(feature = "parry")]
pub mod parry;
pub mod pilot;
mod query;
pub mod reflect;
#[cfg(feature = "replay")]
pub mod replay;
pub mod sense;
#[cfg(feature = "serde")]
pub mod stored;
pub mod sweep;
mod turn;
pub mod two_bone;

/// Runs a [`BehaviorTable`] on its own, alongside an engine's own character controller.
pub mod behavior {
    pub use crate::character::behavior::{BehaviorInput, BehaviorMachine, BehaviorOutput};
}

/// The critically damped spring used for smoothing.
pub mod smoothing {
    pub use crate::math::smoothing::Spring;
}

/// The dependencies whose types appear in this crate's API. They are in a module so that `use clamber::*` does not
/// clash with a game's own versions.
pub mod reexports {
    pub use glam;
    #[cfg(feature = "parry")]
    pub use parry3d;
}

pub use animation::AnimationSet;
pub use body::space::{Axes, Capsule, Pose};
pub use body::{Body, BodyConfig};
pub use camera::{CameraConfig, CameraInput, CameraOutput, CameraState, FollowCamera};
pub use character::behavior::{Behavior, BehaviorTable};
pub use character::wall_stick::WallStick;
pub use character::{Character, CharacterConfig, CharacterInput, CharacterOutput, CharacterState, Gait, Travel};
pub use config::climbing::{Entry, EntryConfig, LedgeConfig, LimbConfig, ReachConfig, StaminaConfig, WallConfig};
pub use error::Error;
pub use figure::{
    Figure, FigureInput, FigureOutput, FigureRig, FigureState, FigureWeights, LimbTarget, OneShot, Posture,
};
pub use foot_ik::{
    Detail, FootIkConfig, FootIkInput, FootIkOutput, FootIkSolver, FootIkState, FootOutput, Footstep, Forecast,
    LegInput, LegPose, LegRig, Pace, Striding,
};
pub use frame::event::{Event, Events, TurnClip};
pub use frame::modes::{Mode, Move, Phase, Refusal, ReleaseReason};
pub use frame::time::{MAX_DT, MAX_STEP};
pub use gather::Nearby;
pub use glam::{Quat, Vec2, Vec3};
pub use mass::{BodyContact, BodyContacts, PushConfig, Strain};
pub use motion::Ground;
pub use mover::{Mover, MoverConfig, MoverInput, MoverOutput, MoverState, Slide};
pub use moves::inner::{
    Answer, ClimbConfig, ClimbController, ClimbInput, ClimbOutput, ClimbState, Control, Drive, Obstacle, ObstacleTop,
    Permissions, SwimConfig, Traversal, WallRunConfig,
};
#[cfg(feature = "parry")]
pub use parry::{ParryWorld, PreparedShape};
pub use query::{
    Allows, CapsuleSweep, DynamicBody, Hit, Ladder, MAX_QUERIES_PER_STEP, Neighbor, Observation, Observed, Overlap,
    Probe, Purpose, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, SweepFilter, Water,
};
#[cfg(feature = "serde")]
pub use stored::packet;
pub use turn::{Facing, TurnConfig, TurnInput, TurnOutput, TurnSmoother, TurnState};
