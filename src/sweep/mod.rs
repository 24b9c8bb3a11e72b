//! Exact capsule sweeps and rays against single shapes, for hosts that have a broad phase but no good sweep.
//!
//! The distance between two convex shapes is a convex function of how far one has travelled, so Newton's method
//! converges on the time of impact from below and never overshoots. Faces take one step. The work is in `f64` and in
//! the shape's local space, so a box a kilometre wide is as exact as a small one.
//!
//! ```
//! use clamber::{CapsuleSweep, Pose, SurfaceId, Vec3, sweep::Sweeper};
//!
//! let drop = CapsuleSweep::new([0.0, 2.0, 0.0], [0.0, 3.0, 0.0], 0.5, Vec3::NEG_Y, 10.0);
//! let mut sweeper = Sweeper::new(&drop, &Pose::IDENTITY);
//! sweeper.cuboid(Vec3::ONE);
//! assert_eq!(sweeper.finish(SurfaceId(7)).hit().map(|hit| hit.distance), Some(0.5));
//! ```

mod beam;
mod convex;
mod cuboid;
mod cull;
mod group;
mod impact_bound;
mod ray;
mod segment;
mod separation;
mod sweeper;
mod triangle;

pub use beam::Beam;
#[cfg(feature = "parry")]
pub(crate) use cull::TrianglePacket;
pub(crate) use cull::{RayCuller, SweepCuller, sweep_gathered};
pub(crate) use group::PacketGroup;
pub use ray::RayCaster;
pub use sweeper::Sweeper;
