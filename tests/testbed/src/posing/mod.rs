//! Measurements of the sandbox's posed figure.

pub mod gaits;
pub mod maneuvers;
mod measure;
pub mod obstacles;
mod roam;

pub use clamber_sandbox::posing::*;
pub use measure::{Measured, cut_bones, measure};
pub use roam::{Pooled, roam, roams};
