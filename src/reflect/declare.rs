//! The macros that make a declaration [`Reflect`](super::Reflect).

/// What a `None` shows in place of its value, so that a binding can learn the type's shape.
pub trait Placeholder {
    fn placeholder() -> Self;
}

/// Declares a struct whose fields every host mirrors.
macro_rules! reflected {
    ($(#[$meta:meta])* pub struct $name:ident $(<const $count:ident: usize = $default:literal>)? {
        $($(#[doc = $doc:literal])* pub $field:ident: $type:ty,)*
    }) => {
        $(#[$meta])*
        pub struct $name $(<const $count: usize = $default>)? {
            $($(#[doc = $doc])* pub $field: $type,)*
        }

        $crate::reflect::reflect_fields!($name $(<$count>)? { $($(#[doc = $doc])* $field),* });
    };
}

/// A [`record!`](crate::config::settings::record) whose fields every host mirrors.
macro_rules! reflected_record {
    ($(#[$meta:meta])* pub struct $name:ident in $prefix:literal {
        $($(#[doc = $doc:literal])* $field:ident: $type:ty = $default:expr, $setter:ident($argument:ty), $rule:expr;)*
    }) => {
        $crate::config::settings::record! {
            $(#[$meta])* pub struct $name in $prefix {
                $($(#[doc = $doc])* $field: $type = $default, $setter($argument), $rule;)*
            }
        }

        $crate::reflect::reflect_fields!($name { $($(#[doc = $doc])* $field),* });
    };
}

/// Reflects a struct that is declared elsewhere. List its private fields after a `;`. Omitting any field is a compile
/// error.
macro_rules! reflect_fields {
    ($name:ident $(<$count:ident>)? { $($(#[doc = $doc:literal])* $field:ident),* $(; $($private:ident),*)? }) => {
        impl$(<const $count: usize>)? $crate::reflect::Reflect for $name $(<$count>)? {
            fn reflect(&mut self, visit: &mut dyn FnMut($crate::reflect::Value<'_>)) {
                let fields = &mut [$($crate::reflect::Field {
                    name: stringify!($field),
                    doc: concat!($($doc),*),
                    value: &mut self.$field,
                }),*];
                visit($crate::reflect::Value::Struct { name: stringify!($name), fields });
            }
        }

        impl$(<const $count: usize>)? $crate::reflect::Placeholder for $name $(<$count>)? {
            fn placeholder() -> Self {
                use $crate::reflect::Placeholder;
                Self { $($field: Placeholder::placeholder(),)* $($($private: Placeholder::placeholder(),)*)? }
            }
        }
    };
}

/// Reflects enums that have [`names!`](crate::config::names::names), or with `opaque`, one that carries data.
macro_rules! reflect_enum {
    (opaque $name:ident) => {
        impl $crate::reflect::Reflect for $name {
            fn reflect(&mut self, visit: &mut dyn FnMut($crate::reflect::Value<'_>)) {
                visit($crate::reflect::Value::Opaque);
            }
        }

        impl $crate::reflect::Placeholder for $name {
            fn placeholder() -> Self {
                Self::default()
            }
        }
    };
    ($($name:ident),*) => {$(
        impl $crate::reflect::Reflect for $name {
            fn reflect(&mut self, visit: &mut dyn FnMut($crate::reflect::Value<'_>)) {
                let mut index = Self::ALL.iter().position(|variant| variant == self).unwrap_or(0);
                let (name, variants) = (stringify!($name), Self::NAMES);
                visit($crate::reflect::Value::Enum { name, variants, index: &mut index });
                *self = *Self::ALL.get(index).unwrap_or(self);
            }
        }

        impl $crate::reflect::Placeholder for $name {
            fn placeholder() -> Self {
                Self::ALL[0]
            }
        }
    )*};
}

/// Makes a `Default` struct of `list: [Item; N]` and `len: u8` read, compare, print and reflect as a slice.
macro_rules! inline_list {
    ($name:ident, $item:ident) => {
        impl core::ops::Deref for $name {
            type Target = [$item];

            fn deref(&self) -> &[$item] {
                &self.list[..usize::from(self.len)]
            }
        }

        impl<'a> IntoIterator for &'a $name {
            type Item = &'a $item;
            type IntoIter = core::slice::Iter<'a, $item>;

            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                **self == **other
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                formatter.debug_list().entries(self).finish()
            }
        }

        impl $crate::reflect::Reflect for $name {
            fn reflect(&mut self, visit: &mut dyn FnMut($crate::reflect::Value<'_>)) {
                let mut items = self.list.each_mut().map(|item| item as &mut dyn $crate::reflect::Reflect);
                visit($crate::reflect::Value::List(&mut items[..usize::from(self.len)]));
            }
        }

        impl $crate::reflect::Placeholder for $name {
            fn placeholder() -> Self {
                Self::default()
            }
        }
    };
}

pub(crate) use {inline_list, reflect_enum, reflect_fields, reflected, reflected_record};
