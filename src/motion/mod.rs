//! Swept movement: [`SweptBody`], and the same sweeps on a bare [`QueryCapsule`], to test a path before taking it.

mod carried;
mod collide;
mod fit;
mod ground;
mod placement;
mod planes;
mod query_capsule;
mod relative;
mod route;
mod scene;
mod slide;
mod swept_body;

pub use crate::query::Motion;
pub use carried::Carried;
pub use collide::{Guide, SlideResult};
pub use ground::Ground;
pub use query_capsule::QueryCapsule;
pub use route::Route;
pub use scene::Scene;
pub use swept_body::SweptBody;

pub(crate) use fit::fit;
pub(crate) use ground::{along, find_ground, snap_to_ground, walk};
pub(crate) use placement::Placement;
pub(crate) use planes::Planes;
pub(crate) use relative::{follow, resolve_world_motion, ride};
pub(crate) use scene::{Stuck, Walls, WorldStep};
pub(crate) use slide::{recover, slide, try_slide};
