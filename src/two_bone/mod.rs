//! An analytic solve for a leg or an arm. It owns no skeleton: joint positions go in, and rotations come out, all in
//! one space of the caller's choice.
//!
//! ```
//! use clamber::two_bone::{Goal, Limb, solve};
//!
//! let leg = Limb::new([0.0, 1.0, 0.0], [0.0, 0.5, -0.1], [0.0, 0.0, 0.0]);
//! let bent = solve(&leg, &Goal::new([0.0, 0.3, 0.0]))?;
//! assert!(bent.reached && bent.mid.z < -0.3);
//! // new thigh rotation = bent.upper * old thigh rotation; new shin rotation = bent.lower * old shin rotation
//! # Ok::<(), clamber::Error>(())
//! ```

mod limb;
mod together;

pub(crate) use limb::solve_unchecked;
pub use limb::{Goal, Limb, Solution, solve};
pub use together::solve_together;
