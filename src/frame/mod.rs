//! What every controller's frame has: a time step, a mode and events.

pub(crate) mod event;
pub(crate) mod modes;
pub(crate) mod time;
