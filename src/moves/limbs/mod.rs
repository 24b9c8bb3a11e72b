//! From what a move holds to targets for the hands, feet and trunk.

mod places;
mod poser;
mod posture;
mod steps;

pub(super) use poser::Poser;
pub(crate) use posture::Carriage;
pub use posture::Posture;
pub(super) use posture::Trunk;
pub use steps::LimbTarget;
pub(crate) use steps::Limbs;
#[cfg(feature = "serde")]
pub(crate) use steps::{Action, LimbState};
