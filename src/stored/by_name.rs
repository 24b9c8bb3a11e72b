//! Settings as maps from field names.

use core::fmt;
use serde::de::{DeserializeSeed, Deserializer, Error, Visitor};

/// Reads a key, as one of these names.
pub(crate) struct Key(pub &'static [&'static str]);

impl<'de> DeserializeSeed<'de> for Key {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key {
    type Value = &'static str;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a field's name")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Self::Value, E> {
        self.0.iter().copied().find(|&name| name == key).ok_or_else(|| E::unknown_field(key, self.0))
    }
}

/// Implements serde's traits for a struct that has a `Default`. `$check` validates it, and `$is_nested` is true of the
/// fields that name their own faults.
macro_rules! by_name {
    ($name:ident in $prefix:literal, $check:expr; $($field:ident $is_nested:expr;)*) => {
        const _: () = {
            use serde::de::{Error as _, MapAccess};
            use serde::ser::SerializeMap;

            const FIELDS: &[&str] = &[$(stringify!($field)),*];

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let mut map = serializer.serialize_map(Some(FIELDS.len()))?;
                    $(map.serialize_entry(stringify!($field), &self.$field)?;)*
                    map.end()
                }
            }

            struct Reader;

            impl<'de> serde::de::Visitor<'de> for Reader {
                type Value = $name;

                fn expecting(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
                    formatter.write_str(concat!("a table of `", $prefix, "` fields"))
                }

                fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$name, A::Error> {
                    let mut read = $name::default();
                    while let Some(key) = map.next_key_seed($crate::stored::by_name::Key(FIELDS))? {
                        $(if key == stringify!($field) {
                            let named = |error| A::Error::custom(format_args!("`{}.{key}`: {error}", $prefix));
                            read.$field = map.next_value().map_err(|error| if $is_nested { error } else { named(error) })?;
                        })*
                    }
                    $check(&read).map(|()| read).map_err(A::Error::custom)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    deserializer.deserialize_map(Reader)
                }
            }
        };
    };
}

pub(crate) use by_name;
