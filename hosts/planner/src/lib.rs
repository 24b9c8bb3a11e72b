//! Routes for characters that climb, for games with no navmesh of their own.
//!
//! [`Planner::bake`] builds a navmesh with rerecast, and finds the links from its edges by simulating the character
//! with [`clamber::pilot`]. [`Planner::path`] searches it. A [`Navigator`] takes a goal, gives each frame's input, and
//! plans again when the way changes.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

#[cfg(doctest)]
#[doc = include_str!("../../../docs/routes.md")]
struct CodeInTheManual;

mod config;
mod error;
mod features;
mod file;
mod funnel;
mod geometry;
mod graph;
mod grid;
mod ground;
mod ladders;
mod landings;
mod landmarks;
mod link_search;
mod linking;
mod mesh;
mod navigator;
mod patch;
mod path;
mod plan;
mod plan_context;
mod planner;
mod polygons;
mod reachability;
mod search;
mod shapes;
mod skipped;
mod spots;
mod subdivide;
mod voxels;
mod water;
mod work;

pub use config::PlannerConfig;
pub use error::{LoadError, NoRoute, PlannerError};
pub use geometry::Geometry;
pub use navigator::{Navigation, Navigator, NavigatorOutput};
pub use path::Path;
pub use planner::Planner;
