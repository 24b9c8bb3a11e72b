//! Settings by name, with their docs and ranges, for an inspector or a scripting language.

pub(crate) mod climbing;
pub(crate) mod names;
pub(crate) mod settings;
pub(crate) mod tunable;

pub use tunable::{Setting, SettingValue, Tunable};
