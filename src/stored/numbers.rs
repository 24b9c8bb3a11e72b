//! A serde serialiser that visits every number in a state, to range-check it or to checksum it.

use crate::config::settings::MAX_MAGNITUDE;
use crate::error::{Error, in_range};
use crc::Crc;
use serde::ser::{self, Serialize};

/// The CRC-32 of zip and PNG. Its table is 1 kB, which a web page can afford.
pub(crate) static CRC: Crc<u32> = Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
pub(super) type Digest = crc::Digest<'static, u32>;

pub(crate) fn check_numbers(value: &impl Serialize) -> Result<(), Error> {
    NumberVisitor::over(value, CRC.digest()).checked
}

/// Continues a CRC-32 over the values themselves, so that it does not depend on how a format encodes them.
pub(super) fn checksum(so_far: Digest, value: &impl Serialize) -> [u8; 4] {
    NumberVisitor::over(value, so_far).sum.finalize().to_le_bytes()
}

struct NumberVisitor {
    /// The current field's name, for errors.
    field: &'static str,
    checked: Result<(), Error>,
    sum: Digest,
}

impl NumberVisitor {
    fn over(value: &impl Serialize, sum: Digest) -> Self {
        let mut visitor = Self { field: "state", checked: Ok(()), sum };
        let visited =
            value.serialize(&mut visitor).map_err(|_| Error::Invalid { field: "state", expected: "plain data" });
        Self { checked: visitor.checked.and(visited), ..visitor }
    }

    fn add(&mut self, number: u64) {
        self.sum.update(&number.to_le_bytes());
    }
}

type Visited = Result<(), core::fmt::Error>;

/// Each method as `name(arguments) [the number to checksum] -> what it recurses into`.
macro_rules! serializer_methods {
    ($($method:ident($($name:tt: $type:ty),*) $([$number:expr])? $(-> $inner:ident)?;)*) => {$(
        serializer_methods!(@ $method($($name: $type),*) [$($number)?] $($inner)?);
    )*};
    (@ $method:ident($($name:tt: $type:ty),*) [$($number:expr)?]) => {
        fn $method(self, $($name: $type),*) -> Visited {
            $(self.add($number as u64);)?
            Ok(())
        }
    };
    (@ $method:ident($($name:tt: $type:ty),*) [$($number:expr)?] Parts) => {
        fn $method(self, $($name: $type),*) -> Result<Self, core::fmt::Error> {
            $(self.add($number as u64);)?
            Ok(self)
        }
    };
    (@ $method:ident($($name:tt: $type:ty),*) [$($number:expr)?] Value) => {
        fn $method<T: Serialize + ?Sized>(self, $($name: $type,)* value: &T) -> Visited {
            $(self.add($number as u64);)?
            value.serialize(self)
        }
    };
}

impl ser::Serializer for &mut NumberVisitor {
    type Ok = ();
    type Error = core::fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, number: f32) -> Visited {
        self.checked = self.checked.and(in_range(self.field, number, -MAX_MAGNITUDE, MAX_MAGNITUDE));
        // JavaScript's JSON, for one, drops the sign of zero.
        self.add(if number == 0.0 { 0 } else { number.to_bits().into() });
        Ok(())
    }

    fn collect_str<T: ?Sized>(self, _: &T) -> Visited {
        Ok(())
    }

    serializer_methods! {
        serialize_bool(it: bool) [it]; serialize_char(it: char) [it]; serialize_f64(it: f64) [it.to_bits()];
        serialize_i8(it: i8) [it]; serialize_i16(it: i16) [it]; serialize_i32(it: i32) [it]; serialize_i64(it: i64) [it];
        serialize_u8(it: u8) [it]; serialize_u16(it: u16) [it]; serialize_u32(it: u32) [it]; serialize_u64(it: u64) [it];
        serialize_str(_: &str); serialize_bytes(_: &[u8]); serialize_unit(); serialize_unit_struct(_: &'static str);
        serialize_none() [0];
        serialize_some() [1] -> Value;
        serialize_unit_variant(_: &'static str, variant: u32, _: &'static str) [variant];
        serialize_newtype_struct(_: &'static str) -> Value;
        serialize_newtype_variant(_: &'static str, variant: u32, _: &'static str) [variant] -> Value;
        serialize_seq(_: Option<usize>) -> Parts;
        serialize_map(_: Option<usize>) -> Parts;
        serialize_tuple(_: usize) -> Parts;
        serialize_struct(_: &'static str, _: usize) -> Parts;
        serialize_tuple_struct(_: &'static str, _: usize) -> Parts;
        serialize_tuple_variant(_: &'static str, variant: u32, _: &'static str, _: usize) [variant] -> Parts;
        serialize_struct_variant(_: &'static str, variant: u32, _: &'static str, _: usize) [variant] -> Parts;
    }
}

macro_rules! visit_parts {
    ($($kind:ident { $($method:ident($($key:ident)?))* })*) => {$(
        impl ser::$kind for &mut NumberVisitor {
            type Ok = ();
            type Error = core::fmt::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Visited {
                $(self.field = $key;)?
                value.serialize(&mut **self)
            })*

            fn end(self) -> Visited {
                Ok(())
            }
        }
    )*};
}

visit_parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(key) }
    SerializeStructVariant { serialize_field(key) }
}
