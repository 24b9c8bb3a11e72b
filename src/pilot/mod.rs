//! AI navigation: off-mesh links that are found by simulating the controller, and a pilot that follows paths over them.
//!
//! A navmesh ends at the first wall. From a spot at its edge, a [`LinkFinder`] simulates a copy of the character and
//! reports each [`Link`] to other ground. A [`Rehearsal`] validates a link from a slightly offset start, at any frame
//! rate. A [`Pilot`] turns a path of [`Waypoint`]s into [`CharacterInput`](crate::CharacterInput). The navmesh and the
//! search are the game's own, or those of the `clamber-planner` crate.

mod avoidance;
mod config;
pub(crate) mod crossing;
mod finder;
mod frozen;
mod link;
mod path_following;
pub(crate) mod progress;
mod rehearsal;
mod survey;
mod trial;
mod view;
pub(crate) mod walking;

pub use config::PilotConfig;
pub use finder::{FinderStatus, LinkConfig, LinkFinder};
pub use link::{Link, MoveSet, Technique, Waypoint};
pub use path_following::{Pilot, PilotOutput, PilotState, PilotStatus};
pub use rehearsal::Rehearsal;

#[cfg(feature = "serde")]
pub(crate) use path_following::PilotStage;
