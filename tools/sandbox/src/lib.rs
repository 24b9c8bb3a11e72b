//! Levels, a bot and an audited character, for the `clamber` command and the tests.
//!
//! Scenes are written in metres with +Y up. A [`Setup`] runs them on some host, in some other space, and a [`Rig`]
//! checks every frame against an oracle that shares no code with the library.

pub mod audit;
pub mod bot;
pub mod course;
pub mod errand;
pub mod filming;
pub mod generated;
pub mod grapple;
pub mod host;
pub mod keys;
pub mod level;
pub mod mocap;
pub mod obj;
pub mod oracle;
pub mod posing;
mod random;
pub mod rig;
pub mod showcase;
pub mod space;
mod symptoms;
pub mod text;
pub mod town;
pub mod trace;

pub use host::{Host, ParryHost};
pub use keys::Keys;
pub use level::{Level, Piece};
pub use random::Random;
pub use rig::{Rig, Sample, Setup};
pub use space::Space;
