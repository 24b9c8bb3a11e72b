//! Moves: everything that takes the body from walking, the game's own included.
//!
//! A move is a [`Maneuver`]. It says whether it can start, where the body goes in a step, and what it holds. One runner
//! does the rest for all of them. The manual's page on moves builds one from nothing.

pub mod built_in;
mod controller;
mod custom;
mod effort;
mod holds;
mod input;
mod limbs;
mod maneuver;
mod output;
mod plan;
mod righting;
mod runner;
mod running;
mod search;
mod situation;
mod state;
mod status;
mod timed;

pub use custom::{AnyMove, CustomMove, MAX_CUSTOM_MOVES};
pub use effort::{Effort, Leap};
pub use holds::{Contact, Holds};
pub use maneuver::{Maneuver, Next, Rules, Start};
pub use plan::{Origin, Plan, Then};
pub use search::{Candidate, Impasse, Search, SearchStage};
pub use situation::{Departure, Situation};
pub use status::{Status, Timing};
pub use timed::{Timed, Transit};

pub use crate::motion::{Carried, Guide, Motion, SweptBody};
pub use crate::tuning::Tuning;

/// What the crate's root exports, and the private state for its stored forms.
pub(crate) mod inner {
    pub use super::built_in::{Answer, ClimbConfig, Obstacle, SwimConfig, Top, WallRunConfig};
    pub use super::controller::ClimbController;
    pub(crate) use super::custom::{checkpoint, roll_back};
    pub use super::input::{ClimbInput, Drive, Permissions};
    pub use super::limbs::{LimbTarget, Posture};
    pub(crate) use super::output::Played;
    pub use super::output::{ClimbOutput, Control, Traversal};
    pub use super::state::ClimbState;
    #[cfg(feature = "serde")]
    pub(crate) use super::{
        custom::Answered, limbs::Action, limbs::Carriage, limbs::LimbState, limbs::Limbs, situation::Watch,
    };
}
