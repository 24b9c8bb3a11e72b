//! The stored forms of settings and state. Whatever is loaded is validated.
//!
//! Settings and inputs are maps by field name, in every format, so a file may leave fields out and a release may add
//! them. State is tagged with its version, and an older version is migrated as it loads.
//!
//! Any serde format works through `Serialize` and `Deserialize`. For one whose errors carry no message, such as
//! postcard, [`Load`] still says which field is at fault.

mod bits;
pub(crate) mod by_name;
mod checks;
mod load;
mod numbers;
mod packed;
pub mod packet;
mod states;
mod v1;
mod v2;
mod wire;

pub(crate) use load::{Blame, Fault, Readable};
pub use load::{Load, LoadError, Name};
