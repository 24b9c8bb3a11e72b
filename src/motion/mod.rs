//! A body that can only move by sweeping, and the same sweeps for a [`Shell`], to try a way out first.

mod carried;
mod collide;
mod fit;
mod ground;
mod placement;
mod planes;
mod relative;
mod route;
mod scene;
mod shell;
mod slide;
mod swept_body;

pub use crate::query::Motion;
pub use carried::Carried;
pub use collide::{Guide, Slid};
pub use fit::fit;
pub use ground::{Ground, find_ground};
pub use route::Route;
pub use scene::Scene;
pub use shell::Shell;
pub use slide::slide;
pub use swept_body::SweptBody;

pub(crate) use ground::{come_to_rest, walk};
pub(crate) use placement::Placement;
pub(crate) use planes::Planes;
pub(crate) use relative::{follow, meet_world, ride};
pub(crate) use scene::{Stuck, WorldStep};
pub(crate) use slide::{recover, try_slide};
