//! The stored forms of settings and state. Whatever is loaded is validated.
//!
//! Settings and inputs are maps by field name, in every format, so a file may leave fields out and a release may add
//! them. State is tagged with its version, `v1`.

pub(crate) mod by_name;
mod numbers;

pub(crate) use numbers::check_numbers;

use serde::de::{Deserialize, Deserializer, Error as _, SeqAccess, Visitor};

/// A state, as it is stored. A change to any state's fields needs a new variant, and a migration from the old ones.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) enum Versioned<Fields> {
    #[serde(rename = "v1")]
    V1(Fields),
}

/// A list of exactly `N` items. serde has arrays only of sizes that are known in advance.
pub(crate) struct Exactly<T, const N: usize>(pub [T; N]);

impl<T: serde::Serialize, const N: usize> serde::Serialize for Exactly<T, N> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0[..].serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de> + Default + Copy, const N: usize> Deserialize<'de> for Exactly<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self([T::default(); N]))
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for Exactly<T, N> {
    type Value = Self;

    fn expecting(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(formatter, "a list of {N}")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        for index in 0..N {
            self.0[index] = items.next_element()?.ok_or_else(|| A::Error::invalid_length(index, &self))?;
        }
        items.next_element::<T>()?.map_or(Ok(()), |_| Err(A::Error::invalid_length(N + 1, &self))).map(|()| self)
    }
}
