//! A `v3` state in a serde format: its durable part as fields, and its exact part as bytes under a checksum of both.

use super::bits::{DAMAGED, Reader, Writer};
use super::durable::Durable;
use super::exact::{self, Exact};
use super::numbers::{CRC, Digest, check_numbers, checksum};
use crate::error::Error;
use core::fmt;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const BLOCK: usize = 2048;
/// The first byte of the exact part. No older state begins with it, so one whose version tag is corrupted is rejected.
const MAGIC: u8 = b'3';
/// The magic byte and a CRC-32 come before the delta.
const HEADER_LEN: usize = 5;

/// The exact part has room for `BLOCKS` × `BLOCK` bytes. `BLOCKS` is explicit, as an array's length can't be computed
/// from a generic type.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sealed<Fields, const BLOCKS: usize> {
    /// A text file may leave it out, so that its durable part can be edited.
    #[serde(default)]
    exact: Bytes<BLOCKS>,
    durable: Fields,
}

impl<Fields: Durable<Live: Exact> + Serialize, const BLOCKS: usize> Sealed<Fields, BLOCKS> {
    pub fn new(state: Fields::Live) -> Result<Self, Error> {
        // A float's 4 bytes pack to under 5, and other fields' to about twice their size at most.
        const { assert!(2 * size_of::<Fields::Live>() <= BLOCKS * BLOCK) };
        let (durable, mut exact) = (Fields::of(state), Bytes::default());
        let buffer = exact.blocks.as_flattened_mut();
        let mut writer = Writer::new(buffer);
        writer.bits(MAGIC.into(), 8 * HEADER_LEN as u32);
        exact::write(&state, &durable.rebuild(), &mut writer);
        let length = writer.finish()?.len();
        exact.delta_sum.update(&buffer[HEADER_LEN..length]);
        buffer[1..HEADER_LEN].copy_from_slice(&checksum(exact.delta_sum.clone(), &durable));
        exact.length = Some(length);
        Ok(Self { exact, durable })
    }

    pub fn open(&self) -> Result<Fields::Live, Error> {
        check_numbers(&self.durable)?;
        let Some(bytes) = self.exact.get() else { return Ok(self.durable.rebuild()) };
        match bytes.split_first_chunk::<HEADER_LEN>() {
            Some(([MAGIC, sum @ ..], delta)) if *sum == checksum(self.exact.delta_sum.clone(), &self.durable) => {
                exact::read(self.durable.rebuild(), Reader::new(delta))
            }
            _ => Err(DAMAGED),
        }
    }
}

/// The exact part's bytes, which a text format holds as hexadecimal.
struct Bytes<const BLOCKS: usize> {
    blocks: [[u8; BLOCK]; BLOCKS],
    /// `None` if the file left them out.
    length: Option<usize>,
    delta_sum: Digest,
}

impl<const BLOCKS: usize> Default for Bytes<BLOCKS> {
    fn default() -> Self {
        Self { blocks: [[0; BLOCK]; BLOCKS], length: None, delta_sum: CRC.digest() }
    }
}

impl<const BLOCKS: usize> Bytes<BLOCKS> {
    fn get(&self) -> Option<&[u8]> {
        Some(&self.blocks.as_flattened()[..self.length?.min(BLOCKS * BLOCK)])
    }

    /// A later release's exact part may not fit. All of it is checksummed, but the excess is dropped, as only its
    /// layout tag is then needed.
    fn collect<E>(bytes: impl Iterator<Item = Result<u8, E>>) -> Result<Self, E> {
        let (mut all, mut length) = (Self::default(), 0);
        for byte in bytes {
            let byte = byte?;
            all.blocks.as_flattened_mut().get_mut(length).into_iter().for_each(|slot| *slot = byte);
            if length >= HEADER_LEN {
                all.delta_sum.update(&[byte]);
            }
            length += 1;
        }
        Ok(Self { length: Some(length), ..all })
    }
}

impl<const BLOCKS: usize> fmt::Display for Bytes<BLOCKS> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().unwrap_or_default().iter().try_for_each(|byte| write!(formatter, "{byte:02x}"))
    }
}

impl<const BLOCKS: usize> Serialize for Bytes<BLOCKS> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_bytes(self.get().unwrap_or_default())
        }
    }
}

impl<'de, const BLOCKS: usize> Deserialize<'de> for Bytes<BLOCKS> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(BytesVisitor)
        } else {
            deserializer.deserialize_bytes(BytesVisitor)
        }
    }
}

struct BytesVisitor<const BLOCKS: usize>;

impl<'de, const BLOCKS: usize> Visitor<'de> for BytesVisitor<BLOCKS> {
    type Value = Bytes<BLOCKS>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a state's exact part, as bytes or in hexadecimal")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        let digit = |letter: &u8| b"0123456789abcdef".iter().position(|digit| digit == letter);
        let byte = |pair: &[u8]| Some((digit(pair.first()?)? << 4 | digit(pair.get(1)?)?) as u8);
        Bytes::collect(text.as_bytes().chunks(2).map(|pair| byte(pair).ok_or_else(|| E::custom(DAMAGED))))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Bytes::collect(bytes.iter().copied().map(Ok))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut bytes: A) -> Result<Self::Value, A::Error> {
        Bytes::collect(core::iter::from_fn(|| bytes.next_element().transpose()))
    }
}
