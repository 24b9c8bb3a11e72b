//! Levels, a bot and an audited character, for the `clamber` command and the tests.
//!
//! Scenes are written in *scene space*: metres, with +Y up. A [`Setup`] picks the physics backend ([`Host`]) and the
//! axes and units that it works in (*host space*). A [`Rig`] is the test harness, not a skeleton: it steps a character
//! and checks every frame against the *oracle*, brute-force geometry queries that share no code with the library.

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
