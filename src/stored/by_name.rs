//! Settings as maps from field names.

use super::{ErrorContext, Fault, Name, Readable};
use crate::pilot::{MoveSet, Technique};
use crate::{Drive, Entry, Facing, Pose, SurfaceId, Travel};
use core::fmt;
use core::marker::PhantomData;
use glam::{Quat, Vec2, Vec3};
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};

/// A struct that is stored as a map.
pub(crate) trait Table: Default {
    const PREFIX: &'static str;
    const FIELDS: &'static [&'static str];
    /// Each field's full name, as `prefix.field`.
    const PATHS: &'static [&'static str];

    fn read_field<'de, A: MapAccess<'de>>(
        &mut self,
        index: usize,
        map: &mut A,
        context: &ErrorContext,
    ) -> Result<(), A::Error>;
    fn check_table(&self) -> Result<(), crate::Error>;
}

pub(crate) fn read_table<'de, T: Table, D: Deserializer<'de>>(
    deserializer: D,
    context: &ErrorContext,
) -> Result<T, D::Error> {
    let reader = TableReader(context, PhantomData);
    // Text may spell a table as a map or, in RON, as a struct.
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(reader)
    } else {
        deserializer.deserialize_map(reader)
    }
}

pub(crate) fn read_value<'de, T: Readable, A: MapAccess<'de>>(
    path: &'static str,
    map: &mut A,
    context: &ErrorContext,
) -> Result<T, A::Error> {
    map.next_value_seed(ValueReader(context, PhantomData)).map_err(|error| {
        context.note(Fault::Unreadable(path));
        if T::NAMES_ITS_FAULTS || context.is_reported {
            error
        } else {
            Error::custom(format_args!("`{path}`: {error}"))
        }
    })
}

struct TableReader<'a, T>(&'a ErrorContext, PhantomData<T>);

impl<'de, T: Table> Visitor<'de> for TableReader<'_, T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a table of `{}` fields", T::PREFIX)
    }

    /// RON's `()` is a struct with no fields given.
    fn visit_unit<E: Error>(self) -> Result<T, E> {
        Ok(T::default())
    }

    /// So is `Name()`, which it takes for an empty list.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<T, A::Error> {
        let first = items.next_element::<IgnoredAny>()?;
        first.map_or(Ok(T::default()), |_| Err(Error::invalid_type(Unexpected::Seq, &self)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        const { assert!(T::FIELDS.len() <= u64::BITS as usize) };
        let (mut table, mut given) = (T::default(), 0_u64);
        let refuse = |error: crate::Error| self.0.raise(Fault::Refused(error), error);
        while let Some(index) = map.next_key_seed(KeyReader::<T>(self.0, PhantomData))? {
            if given >> index & 1 == 1 {
                return Err(refuse(crate::Error::Invalid { field: T::PATHS[index], expected: "given only once" }));
            }
            given |= 1 << index;
            table.read_field(index, &mut map, self.0)?;
        }
        table.check_table().map(|()| table).map_err(refuse)
    }
}

/// Reads a key, as the index of one of a table's fields.
struct KeyReader<'a, T>(&'a ErrorContext, PhantomData<T>);

impl<'de, T: Table> DeserializeSeed<'de> for KeyReader<'_, T> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T: Table> Visitor<'_> for KeyReader<'_, T> {
    type Value = usize;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a field's name")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<usize, E> {
        T::FIELDS.iter().position(|&name| name == key).ok_or_else(|| {
            self.0.note(Fault::Unknown(T::PREFIX, Name::new(key)));
            E::unknown_field(key, T::FIELDS)
        })
    }
}

struct ValueReader<'a, T>(&'a ErrorContext, PhantomData<T>);

impl<'de, T: Readable> DeserializeSeed<'de> for ValueReader<'_, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        T::read(deserializer, self.0)
    }
}

macro_rules! plain_values {
    ($($type:ty),*) => {$(
        impl Readable for $type {
            const NAMES_ITS_FAULTS: bool = false;

            fn read<'de, D: Deserializer<'de>>(deserializer: D, _: &ErrorContext) -> Result<Self, D::Error> {
                Self::deserialize(deserializer)
            }
        }
    )*};
}

plain_values!(bool, u8, u32, u64, f32, Vec2, Vec3, Quat, Pose, SurfaceId, Drive, Entry, Facing, Travel);
plain_values!(MoveSet, Technique, [Option<Vec3>; 3]);

impl<T: Readable> Readable for Option<T> {
    const NAMES_ITS_FAULTS: bool = T::NAMES_ITS_FAULTS;

    fn read<'de, D: Deserializer<'de>>(deserializer: D, context: &ErrorContext) -> Result<Self, D::Error> {
        deserializer.deserialize_option(ValueReader(context, PhantomData::<Self>))
    }
}

impl<'de, T: Readable> Visitor<'de> for ValueReader<'_, Option<T>> {
    type Value = Option<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value, or none")
    }

    fn visit_none<E: Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_unit<E: Error>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Option<T>, D::Error> {
        T::read(deserializer, self.0).map(Some)
    }
}

/// Implements serde's traits for a struct that has a `Default`. `$check` validates it.
macro_rules! by_name {
    ($name:ident in $prefix:literal, $check:expr; $($field:ident)*) => {
        const _: () = {
            use serde::de::MapAccess;
            use serde::ser::SerializeMap;
            use $crate::stored::by_name::{Table, read_table, read_value};
            use $crate::stored::{ErrorContext, Load, Readable};

            impl Table for $name {
                const PREFIX: &'static str = $prefix;
                const FIELDS: &'static [&'static str] = &[$(stringify!($field)),*];
                const PATHS: &'static [&'static str] = &[$(concat!($prefix, ".", stringify!($field))),*];

                fn read_field<'de, A: MapAccess<'de>>(&mut self, index: usize, map: &mut A, context: &ErrorContext) -> Result<(), A::Error> {
                    $(if Self::FIELDS[index] == stringify!($field) {
                        self.$field = read_value(Self::PATHS[index], map, context)?;
                    })*
                    Ok(())
                }

                fn check_table(&self) -> Result<(), $crate::Error> {
                    $check(self)
                }
            }

            impl Readable for $name {
                fn read<'de, D: serde::Deserializer<'de>>(deserializer: D, context: &ErrorContext) -> Result<Self, D::Error> {
                    read_table(deserializer, context)
                }
            }

            impl Load for $name {}

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let mut map = serializer.serialize_map(Some(Self::FIELDS.len()))?;
                    $(map.serialize_entry(stringify!($field), &self.$field)?;)*
                    map.end()
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    read_table(deserializer, &ErrorContext::default())
                }
            }
        };
    };
}

pub(crate) use by_name;
