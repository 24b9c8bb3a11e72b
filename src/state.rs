//! Declares a controller's state, so that its fields and its stored form stand in one place.

/// A public `Copy` struct with private fields. With `serde` it is stored under a version, and the type's
/// `check_loaded` validates what is loaded.
macro_rules! state {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* $visibility:vis $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            $($(#[$doc])* $visibility $field: $type,)*
        }

        #[cfg(feature = "serde")]
        const _: () = {
            use $crate::stored::{Versioned, check_numbers};

            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            struct Fields {
                $($field: $type,)*
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    Versioned::V1(Fields { $($field: self.$field,)* }).serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let Versioned::V1(Fields { $($field,)* }) = Versioned::deserialize(deserializer)?;
                    let state = Self { $($field,)* };
                    check_numbers(&state).and_then(|()| state.check_loaded()).map_err(serde::de::Error::custom)?;
                    Ok(state)
                }
            }
        };
    };
}

pub(crate) use state;
