//! Clips as borrowed data, and the pure stages that play them: sample, match, warp and inertialise.
//!
//! `clamber-import` bakes a game's clips to bytes, and an [`AnimationSet`] uses those in place. Everything here is in
//! *body space*: x is to the right, y up and z forward, and lengths are in leg lengths. So one set fits any rig.

mod bone;
mod clip;
pub(crate) mod features;
pub(crate) mod inertializer;
pub mod layout;
mod pose;
mod search;
mod set;
pub(crate) mod track;
pub(crate) mod warp;

pub use bone::{Bone, Bones};
pub use clip::{Clip, Playhead, Role};
pub use features::Features;
pub use pose::BodyPose;
pub use search::Match;
pub use set::{AnimationSet, OwnedAnimationSet};
