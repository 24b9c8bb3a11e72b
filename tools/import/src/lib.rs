//! Bakes any humanoid's clips to an [`AnimationSet`](clamber::AnimationSet).
//!
//! An [`Asset`] is bones and sampled transforms, from a file or from an engine. A [`Baker`] finds its [`Humanoid`],
//! retargets each clip, and works out its role, loop, contacts and root motion.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod analysis;
mod asset;
mod baker;
mod error;
mod humanoid;
mod index;
mod naming;
#[cfg(feature = "files")]
mod read;
mod tag;
mod take;

pub use asset::{Asset, MAX_NODES, MAX_SAMPLES, MAX_SECONDS, Node, RATE, SampledClip, Transform};
pub use baker::{Baked, Baker, ClipReport};
pub use error::ImportError;
pub use humanoid::{Humanoid, find_bones};
#[cfg(feature = "files")]
pub use read::{EXTENSIONS, MAX_FILE_SIZE, Skin};
pub use tag::Tag;
