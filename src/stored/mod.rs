//! The stored forms of settings and state. Whatever is loaded is validated.
//!
//! Settings and inputs are maps by field name, in every format, so a file may leave fields out and a release may add
//! them. A state has a durable part, which every later release reads, and an exact part, which only a build with the
//! same private layout does. An older version is migrated to the durable part as it loads.
//!
//! Any serde format works through `Serialize` and `Deserialize`. For one whose errors carry no message, such as
//! postcard, [`Load`] still says which field is at fault.

pub(crate) mod bits;
pub(crate) mod by_name;
mod checks;
mod durable;
pub(crate) mod exact;
mod load;
pub(crate) mod numbers;
mod packed;
pub mod packet;
mod seal;
mod states;
mod v1;
mod v2;
mod v3;
mod wire;

pub(crate) use load::{ErrorContext, Fault, Readable};
pub use load::{Load, LoadError, Name};
