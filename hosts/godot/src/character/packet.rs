//! The byte layout of state and input packets.

use super::one_shot;
use crate::log::Outcome;
use clamber::Pose;
use clamber::moves::scripted::ScriptState;
use clamber::packet::Pack;
use godot::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

/// What precedes the state in a packet: the tick, the node's pose if it is suspended, the one-shot clip, and the state
/// of a scripted move.
pub type Header = (u32, Option<Pose>, one_shot::PackedOneShot, Option<ScriptState>);

/// A header, and then one of the core's packets.
pub fn pack<T: Pack>(header: &impl Serialize, value: &T) -> Outcome<PackedByteArray> {
    let mut bytes = postcard::to_allocvec(header)?;
    bytes.extend(value.pack(&mut vec![0; T::MAX_PACKED])?);
    Ok(bytes.into())
}

pub fn unpack<H: DeserializeOwned, T: Pack>(name: &str, bytes: &PackedByteArray) -> Outcome<(H, T)> {
    let read = || -> Outcome<_> {
        let (header, mut rest) = postcard::take_from_bytes(bytes.as_slice())?;
        Ok((header, T::unpack(&mut rest)?))
    };
    read().map_err(|error| format!("`{name}` is refused: {error}").into())
}
