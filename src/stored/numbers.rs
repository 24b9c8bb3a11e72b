//! Checks every number in a loaded state, by walking it as a serialiser would.

use crate::error::{Error, in_range};
use crate::settings::HUGE;
use serde::ser::{self, Serialize};

pub(crate) fn check_numbers(value: &impl Serialize) -> Result<(), Error> {
    value.serialize(NumberCheck("state")).map_err(|Refused(error)| error)
}

/// With the name of the field that it is in.
#[derive(Clone, Copy)]
struct NumberCheck(&'static str);

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Refused(Error);

impl ser::Error for Refused {
    fn custom<T>(_: T) -> Self {
        Self(Error::Invalid { field: "state", expected: "plain data" })
    }
}

type Checked = Result<(), Refused>;

macro_rules! pass {
    ($($method:ident($($argument:ty),*) $(-> $inner:ident)?;)*) => {$(pass!(@ $method($($argument),*) $($inner)?);)*};
    (@ $method:ident($($argument:ty),*)) => {
        fn $method(self, $(_: $argument),*) -> Checked {
            Ok(())
        }
    };
    (@ $method:ident($($argument:ty),*) Parts) => {
        fn $method(self, $(_: $argument),*) -> Result<Self, Refused> {
            Ok(self)
        }
    };
    (@ $method:ident($($argument:ty),*) Value) => {
        fn $method<T: Serialize + ?Sized>(self, $(_: $argument,)* value: &T) -> Checked {
            value.serialize(self)
        }
    };
}

impl ser::Serializer for NumberCheck {
    type Ok = ();
    type Error = Refused;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, number: f32) -> Checked {
        in_range(self.0, number, -HUGE, HUGE).map_err(Refused)
    }

    fn collect_str<T: ?Sized>(self, _: &T) -> Checked {
        Ok(())
    }

    pass! {
        serialize_bool(bool); serialize_char(char); serialize_str(&str); serialize_bytes(&[u8]); serialize_f64(f64);
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64);
        serialize_u8(u8); serialize_u16(u16); serialize_u32(u32); serialize_u64(u64);
        serialize_none(); serialize_unit(); serialize_unit_struct(&'static str);
        serialize_unit_variant(&'static str, u32, &'static str);
        serialize_some() -> Value;
        serialize_newtype_struct(&'static str) -> Value;
        serialize_newtype_variant(&'static str, u32, &'static str) -> Value;
        serialize_seq(Option<usize>) -> Parts;
        serialize_map(Option<usize>) -> Parts;
        serialize_tuple(usize) -> Parts;
        serialize_struct(&'static str, usize) -> Parts;
        serialize_tuple_struct(&'static str, usize) -> Parts;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Parts;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Parts;
    }
}

macro_rules! walk_parts {
    ($($kind:ident { $($method:ident($($key:ident)?))* })*) => {$(
        impl ser::$kind for NumberCheck {
            type Ok = ();
            type Error = Refused;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Checked {
                $(self.0 = $key;)?
                value.serialize(*self)
            })*

            fn end(self) -> Checked {
                Ok(())
            }
        }
    )*};
}

walk_parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(key) }
    SerializeStructVariant { serialize_field(key) }
}
