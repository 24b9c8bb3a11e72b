//! Wire types: the frozen shapes of stored state. They name no private type, so the state changes without them.

use serde::de::{Deserialize, Deserializer, Error as _, SeqAccess, Visitor};

/// Each as `Name { field: Type, .. }`.
macro_rules! wire_structs {
    ($($(#[$meta:meta])* $name:ident $(<const $size:ident>)? { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        pub(in crate::stored) struct $name $(<const $size: usize>)? {
            $(pub $field: $type,)*
        }
    )*};
}

/// A tuple variant's fields are given names, which are not stored.
macro_rules! wire_enums {
    ($($name:ident {
        $($variant:ident $(($($item:ident: $item_type:ty),*))? $({ $($field:ident: $type:ty),* })?),* $(,)?
    })*) => {$(
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        pub(in crate::stored) enum $name {
            $($variant $(($($item_type),*))? $({ $($field: $type),* })?,)*
        }
    )*};
}

/// Wire structs that packets hold too.
macro_rules! packed_wire_structs {
    ($($(#[$meta:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        $crate::stored::wire::wire_structs! { $(#[$meta])* $name { $($field: $type),* } }
        $crate::stored::packed::packed_struct!($name { $($field)* });
    )*};
}

/// Wire enums that packets hold too.
macro_rules! packed_wire_enums {
    ($($name:ident {
        $($variant:ident $(($($item:ident: $item_type:ty),*))? $({ $($field:ident: $type:ty),* })?),* $(,)?
    })*) => {$(
        $crate::stored::wire::wire_enums! {
            $name { $($variant $(($($item: $item_type),*))? $({ $($field: $type),* })?),* }
        }
        $crate::stored::packed::packed_enums! { $name { $($variant $(($($item),*))? $({ $($field),* })?),* } }
    )*};
}

pub(super) use {packed_wire_enums, packed_wire_structs, wire_enums, wire_structs};

/// A list of exactly `N` items. serde does not support arrays of a generic length.
#[derive(Clone, Copy)]
pub(super) struct Exactly<T, const N: usize>(pub [T; N]);

impl<T: serde::Serialize, const N: usize> serde::Serialize for Exactly<T, N> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0[..].serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de> + Copy, const N: usize> Deserialize<'de> for Exactly<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Items(core::marker::PhantomData))
    }
}

struct Items<T, const N: usize>(core::marker::PhantomData<T>);

impl<'de, T: Deserialize<'de> + Copy, const N: usize> Visitor<'de> for Items<T, N> {
    type Value = Exactly<T, N>;

    fn expecting(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(formatter, "a list of {N}")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut next = |index: usize| items.next_element()?.ok_or_else(|| A::Error::invalid_length(index, &self));
        let mut list = [next(0)?; N];
        for (index, item) in list.iter_mut().enumerate().skip(1) {
            *item = next(index)?;
        }
        items.next_element::<T>()?.map_or(Ok(Exactly(list)), |_| Err(A::Error::invalid_length(N + 1, &self)))
    }
}
