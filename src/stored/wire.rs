//! Wire types: the stored shape of private state, declared apart from it.
//!
//! Each conversion names every field of both sides, so a change to the state stops the build here, and can't change
//! a save unnoticed.

use super::bits::{Reader, Writer};
use super::packed::Packed;
use crate::error::Error;
use crate::smoothing::Spring;
use crate::{Capsule, Detail, Move, Pose, ReleaseReason, SurfaceId};
use glam::{Quat, Vec2, Vec3};
use serde::de::{Deserialize, Deserializer, Error as _, SeqAccess, Visitor};

pub(super) trait Wire {
    type Live;
    fn of(live: Self::Live) -> Self;
    fn live(self) -> Self::Live;
}

macro_rules! stored_as_they_are {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            type Live = Self;

            fn of(live: Self) -> Self {
                live
            }

            fn live(self) -> Self {
                self
            }
        }
    )*};
}

// The public ones have stored forms of their own, which `tests/stored/v1/values.json` pins.
stored_as_they_are!(bool, u8, u32, f32, Vec2, Vec3, Quat, Spring<f32>, Spring<Vec3>);
stored_as_they_are!(Capsule, Detail, Move, Pose, ReleaseReason, SurfaceId);

impl<T: Wire> Wire for Option<T> {
    type Live = Option<T::Live>;

    fn of(live: Self::Live) -> Self {
        live.map(T::of)
    }

    fn live(self) -> Self::Live {
        self.map(T::live)
    }
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    type Live = [T::Live; N];

    fn of(live: Self::Live) -> Self {
        live.map(T::of)
    }

    fn live(self) -> Self::Live {
        self.map(T::live)
    }
}

/// Wire structs, each as `Name = LiveType { field: WireType, .. }`. With no `= LiveType` one is only ever migrated.
macro_rules! wire_structs {
    ($($(#[$meta:meta])* $name:ident $(= $live:path)? { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        pub(in crate::stored) struct $name {
            $(pub $field: $type,)*
        }

        $crate::stored::wire::wire_structs!(@convert $name [$($live)?] $($field)*);
    )*};
    (@convert $name:ident [] $($field:ident)*) => {};
    (@convert $name:ident [$live:path] $($field:ident)*) => {
        impl $crate::stored::wire::Wire for $name {
            type Live = $live;

            fn of(live: Self::Live) -> Self {
                Self { $($field: $crate::stored::wire::Wire::of(live.$field),)* }
            }

            fn live(self) -> Self::Live {
                Self::Live { $($field: $crate::stored::wire::Wire::live(self.$field),)* }
            }
        }

        $crate::stored::packed::packed_struct!($name { $($field)* });
    };
}

/// Wire enums, in the same way. A tuple variant's fields are given names, which are not stored.
macro_rules! wire_enums {
    ($($name:ident = $live:path {
        $($variant:ident $(($($item:ident: $item_type:ty),*))? $({ $($field:ident: $type:ty),* })?),* $(,)?
    })*) => {$(
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        pub(in crate::stored) enum $name {
            $($variant $(($($item_type),*))? $({ $($field: $type),* })?,)*
        }

        $crate::stored::packed::packed_enums! { $name { $($variant $(($($item),*))? $({ $($field),* })?),* } }

        const _: () = {
            use $crate::stored::wire::Wire;
            type Live = $live;

            impl Wire for $name {
                type Live = Live;

                fn of(live: Live) -> Self {
                    match live {$(
                        Live::$variant $(($($item),*))? $({ $($field),* })? =>
                            Self::$variant $(($(Wire::of($item)),*))? $({ $($field: Wire::of($field)),* })?,
                    )*}
                }

                fn live(self) -> Live {
                    match self {$(
                        Self::$variant $(($($item),*))? $({ $($field),* })? =>
                            Live::$variant $(($($item.live()),*))? $({ $($field: $field.live()),* })?,
                    )*}
                }
            }
        };
    )*};
}

pub(super) use {wire_enums, wire_structs};

/// A list of exactly `N` items. serde has arrays only of sizes that are known in advance.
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

impl<T: Packed + Copy, const N: usize> Packed for Exactly<T, N> {
    fn put(self, writer: &mut Writer) {
        self.0.put(writer);
    }

    fn take(reader: &mut Reader) -> Result<Self, Error> {
        Packed::take(reader).map(Self)
    }
}
