//! Moves: everything that takes control of the body from walking, including the game's own.
//!
//! A move is a [`Maneuver`]. It says whether it can start, where the body goes in a step, and what it holds. One runner
//! does the rest for all of them. The manual's page on moves builds one from nothing.

pub mod built_in;
mod controller;
mod custom;
mod debounce;
mod holding;
mod holds;
mod input;
mod maneuver;
mod output;
mod plan;
mod profile;
mod righting;
mod runner;
mod running;
pub mod scripted;
mod situation;
mod stall;
mod state;
mod status;
mod timed;
mod wall_motion;

pub use custom::{AnyMove, CustomMove, MAX_CUSTOM_MOVES};
pub use holding::Holding;
pub(crate) use holding::Timeline;
pub use holds::{Contact, Holds};
pub use maneuver::{Maneuver, Next, Rules, Start};
pub use plan::{ExitState, Plan};
pub use situation::Situation;
pub use status::{Status, Timing};
pub use timed::{Timed, TimedState};

pub use crate::config::climbing::Tuning;
pub use crate::motion::{Carried, Guide, Motion, QueryCapsule, Route, Scene, SlideResult, SweptBody};

pub(crate) use plan::Origin;
pub(crate) use profile::Profile;
pub(crate) use situation::Approach;
pub(crate) use stall::{CachedRefusal, Candidate, Scan, Search, Stall};
pub(crate) use wall_motion::WallMotion;
#[cfg(feature = "serde")]
pub(crate) use {situation::Departure, wall_motion::Leap};

/// What the crate's root exports, and the private state for its stored forms.
pub(crate) mod inner {
    pub use super::built_in::measure::{Answer, Obstacle, ObstacleTop};
    pub use super::built_in::{ClimbConfig, swim::SwimConfig, wall_run::WallRunConfig};
    pub use super::controller::ClimbController;
    pub(crate) use super::custom::{checkpoint, roll_back};
    pub use super::input::{ClimbInput, Drive, Permissions};
    pub(crate) use super::output::Played;
    pub use super::output::{ClimbOutput, Control, Traversal};
    pub use super::state::ClimbState;
    #[cfg(feature = "serde")]
    pub(crate) use super::{custom::Validate, situation::EntryTimers};
}
pub(crate) use wall_motion::LEAP_CATCH_PROGRESS;
