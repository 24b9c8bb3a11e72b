//! Character locomotion for any engine: it climbs any wall, gets over any ledge, keeps its feet on uneven ground and
//! turns like a body.
//!
//! Implement [`SpatialQuery`] over your physics engine, or use `ParryWorld`. Then call `update` once a frame and apply
//! what comes back. [`Character`] is the whole thing; [`Mover`], [`TurnSmoother`], [`ClimbController`] and
//! [`FootIkSolver`] each work alone. A [`Figure`] poses a whole skeleton. [`moves`] is for a game's own moves, with
//! [`motion`] and [`sense`] to build them from. [`pilot`] is for characters that find their own way.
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

#[cfg(feature = "approx")]
mod approximately;
mod behavior;
mod body;
mod character;
#[cfg(feature = "conformance")]
pub mod conformance;
mod error;
mod event;
pub mod figure;
mod foot_ik;
mod lanes;
pub mod math;
mod modes;
pub mod motion;
mod mover;
pub mod moves;
mod names;
#[cfg(feature = "parry")]
mod parry;
pub mod pilot;
mod query;
pub mod reflect;
#[cfg(feature = "replay")]
pub mod replay;
pub mod sense;
mod settings;
pub mod smoothing;
mod space;
#[cfg(feature = "serde")]
pub mod stored;
pub mod sweep;
mod time;
mod tunable;
mod tuning;
mod turn;
pub mod two_bone;
mod wall_stick;

/// The versions of other crates that are a part of this one's interface. They are here so that `use clamber::*` does not
/// clash with a game's own.
pub mod reexports {
    pub use glam;
    #[cfg(feature = "parry")]
    pub use parry3d;
}

pub use behavior::{Behavior, BehaviorInput, BehaviorMachine, BehaviorOutput, BehaviorTable};
pub use body::{Body, BodyConfig};
pub use character::{Character, CharacterConfig, CharacterInput, CharacterOutput, CharacterState, Gait, Travel};
pub use error::Error;
pub use event::{Event, Events, TurnClip};
pub use figure::{Figure, FigureInput, FigureOutput, FigureRig, FigureState, FigureWeights};
pub use foot_ik::{
    Detail, FootIkConfig, FootIkInput, FootIkOutput, FootIkSolver, FootIkState, FootOutput, Footstep, Forecast,
    LegInput, LegPose, LegRig, Pace, Striding,
};
pub use glam::{Quat, Vec2, Vec3};
pub use modes::{Mode, Move, Phase, Refusal, ReleaseReason};
pub use motion::Ground;
pub use mover::{Mover, MoverConfig, MoverInput, MoverOutput, MoverState, Slide};
pub use moves::inner::{
    Answer, ClimbConfig, ClimbController, ClimbInput, ClimbOutput, ClimbState, Control, Drive, LimbTarget, Obstacle,
    Permissions, Posture, SwimConfig, Top, Traversal, WallRunConfig,
};
#[cfg(feature = "parry")]
pub use parry::{
    ParryView, ParryWorld, PieceInfo, PreparedShape, cast_ray_on_shape, sweep_capsule_on_shape, visit_tree,
    water_depth_in_shape,
};
pub use query::{
    Allows, CapsuleSweep, Hit, Ladder, MAX_QUERIES_PER_STEP, Observation, Observed, Overlap, Probe, Purpose, RayCast,
    SpatialQuery, Surface, SurfaceId, Sweep, Water,
};
pub use space::{Axes, Capsule, Pose};
#[cfg(feature = "serde")]
pub use stored::packet;
pub use time::{MAX_DT, MAX_STEP};
pub use tunable::{Setting, SettingValue, Tunable};
pub use tuning::{Entry, EntryConfig, LedgeConfig, LimbConfig, ReachConfig, StaminaConfig, WallConfig};
pub use turn::{Facing, TurnConfig, TurnInput, TurnOutput, TurnSmoother, TurnState};
pub use wall_stick::WallStick;
