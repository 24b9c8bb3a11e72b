//! The `Durable` conversion, and macros that implement it for types whose stored and live fields mostly have the same
//! names.

use crate::smoothing::Spring;
use crate::{Capsule, Detail, Move, Pose, ReleaseReason, SurfaceId};
use glam::{Quat, Vec2, Vec3, Vec4};

pub(in crate::stored) trait Durable: Copy {
    type Live;

    fn of(live: Self::Live) -> Self;

    /// Builds the live state, with fresh values for whatever is not durable. It must only copy, never compute: the
    /// exact part is a delta against the result, so that must be bit-identical on every platform.
    fn rebuild(self) -> Self::Live;
}

macro_rules! durable_as_they_are {
    ($($type:ty),*) => {$(
        impl Durable for $type {
            type Live = Self;

            fn of(live: Self) -> Self {
                live
            }

            fn rebuild(self) -> Self {
                self
            }
        }
    )*};
}

// Public types are stored as they are. `tests/stored/v1/values.json` pins their forms.
durable_as_they_are!(bool, u8, u32, f32, Vec2, Vec3, Vec4, Quat, Spring<f32>, Spring<Vec3>);
durable_as_they_are!(Capsule, Detail, Move, Pose, ReleaseReason, SurfaceId);

impl<T: Durable> Durable for Option<T> {
    type Live = Option<T::Live>;

    fn of(live: Self::Live) -> Self {
        live.map(T::of)
    }

    fn rebuild(self) -> Self::Live {
        self.map(T::rebuild)
    }
}

impl<T: Durable, const N: usize> Durable for [T; N] {
    type Live = [T::Live; N];

    fn of(live: Self::Live) -> Self {
        live.map(T::of)
    }

    fn rebuild(self) -> Self::Live {
        self.map(T::rebuild)
    }
}

/// Each as `Stored = Live { shared fields; |live| field: value, ..; |stored| field: value, .. } ..fresh;`. The two
/// lists are for fields that only one side has, and `fresh` gives the live fields that are left. All three are
/// optional.
macro_rules! durable_structs {
    ($($stored:ty = $live:ty {
        $($field:ident)*
        $(; |$from_live:pat_param| $($stored_field:ident: $stored_value:expr),*
          ; |$from_stored:pat_param| $($live_field:ident: $live_value:expr),*)?
    } $(.. $fresh:expr;)?)*) => {$(
        const _: () = {
            use $crate::stored::durable::Durable;
            type Live = $live;

            impl Durable for $stored {
                type Live = Live;

                fn of(live: Live) -> Self {
                    $(let $from_live = live;)?
                    Self { $($field: Durable::of(live.$field),)* $($($stored_field: $stored_value,)*)? }
                }

                fn rebuild(self) -> Live {
                    $(let $from_stored = self;)?
                    Live { $($field: self.$field.rebuild(),)* $($($live_field: $live_value,)*)? $(..$fresh)? }
                }
            }
        };
    )*};
}

/// Enums whose variants are alike on both sides. A tuple variant's fields are given names.
macro_rules! durable_enums {
    ($($stored:ty = $live:ty { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)? })*) => {$(
        const _: () = {
            use $crate::stored::durable::Durable;
            type Live = $live;

            impl Durable for $stored {
                type Live = Live;

                fn of(live: Live) -> Self {
                    match live {$(
                        Live::$variant $(($($item),*))? $({ $($field),* })? =>
                            Self::$variant $(($(Durable::of($item)),*))? $({ $($field: Durable::of($field)),* })?,
                    )*}
                }

                fn rebuild(self) -> Live {
                    match self {$(
                        Self::$variant $(($($item),*))? $({ $($field),* })? =>
                            Live::$variant $(($($item.rebuild()),*))? $({ $($field: $field.rebuild()),* })?,
                    )*}
                }
            }
        };
    )*};
}

pub(super) use {durable_enums, durable_structs};
