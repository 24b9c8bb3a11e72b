//! Exact capsule sweeps and rays against single shapes, for hosts that have a broad phase but no good sweep.
//!
//! The distance between two convex shapes is a convex function of how far one has travelled, so Newton's method
//! closes on the first contact from outside and never passes it. Faces take one step. The work is in `f64` and in the
//! shape's own space, so a box a kilometre wide is as exact as a small one.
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
mod group;
mod impact_bound;
mod ray;
mod segment;
mod separation;
mod sieve;
mod sweeper;
mod triangle;

pub use beam::Beam;
pub(crate) use group::QuadGroup;
pub use ray::RayCaster;
#[cfg(feature = "parry")]
pub(crate) use sieve::Quad;
pub(crate) use sieve::{RaySieve, SweepSieve, sweep_gathered};
pub use sweeper::Sweeper;
