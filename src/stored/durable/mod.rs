//! Conversions between live state and its durable part. Unlike the frozen formats, these change as the state does.

mod character;
mod convert;
mod figure;
mod pilot;

pub(super) use convert::Durable;
