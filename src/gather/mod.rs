//! Rays and sweeps against the solids that a host [gathers](crate::SpatialQuery::gather).
//!
//! [`Nearby`] caches the geometry round a character, so that the host's broad phase runs once a frame and its meshes
//! are re-read only occasionally. [`cast_ray`] and [`sweep_capsule`] gather for a single cast, so a host with no casts
//! of its own can build its adapter on them:
//!
//! ```
//! use clamber::gather::{self, Aabb, Primitive, Solid};
//! use clamber::{CapsuleSweep, Hit, Pose, RayCast, SpatialQuery, SurfaceId, Sweep, Vec3};
//!
//! /// Unit cubes, up to a height of zero.
//! struct Voxels;
//!
//! impl SpatialQuery for Voxels {
//!     fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
//!         let (min, max) = (bounds.min.floor().as_ivec3(), bounds.max.floor().as_ivec3());
//!         for (x, z) in (min.x..=max.x).flat_map(|x| (min.z..=max.z).map(move |z| (x, z))) {
//!             for y in min.y..=max.y.min(-1) {
//!                 let center = Vec3::new(x as f32, y as f32, z as f32) + 0.5;
//!                 visit(&Solid::new(SurfaceId(0), Pose::at(center)), Primitive::Cuboid(Vec3::splat(0.5)));
//!             }
//!         }
//!         true
//!     }
//!
//!     fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
//!         gather::cast_ray(self, cast, &|| None)
//!     }
//!
//!     fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
//!         gather::sweep_capsule(self, cast, &|| Sweep::Clear)
//!     }
//! }
//!
//! let mut nearby = clamber::Nearby::new();
//! let hit = nearby.over(&Voxels).cast_ray(&RayCast::new([0.3, 1.0, 0.3], Vec3::NEG_Y, 2.0));
//! assert_eq!(hit.map(|hit| hit.distance), Some(1.0));
//! ```

mod nearby;
mod region;
mod search;
mod store;

pub use crate::query::{Aabb, Primitive, Solid, Triangles, Vectors};
pub use nearby::{Nearby, NearbyWorld};
pub use search::{cast_ray, sweep_capsule};
