//! Between private state and its durable part. Unlike the formats, these conversions change as the state does.

mod character;
mod convert;
mod figure;
mod pilot;

pub(super) use convert::Durable;
