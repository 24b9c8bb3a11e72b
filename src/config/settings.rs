//! Declares configs and inputs, so that a field's default, setter and valid range stand in one place.

use crate::error::{Error, in_range, require};
use glam::{Quat, Vec2, Vec3};

/// The largest magnitude accepted anywhere. Products of four such numbers still fit an `f32`.
pub(crate) const MAX_MAGNITUDE: f32 = 1e9;

/// The largest length, speed or acceleration in a config.
pub(crate) const MAX_LENGTH: f32 = 1e7;

/// A field's valid values, and how it scales with the unit of length.
pub(crate) trait Rule<T> {
    fn check(&self, field: &'static str, value: &T) -> Result<(), Error>;
    fn scale(&self, _value: &mut T, _factor: f32) {}
    /// `[min, max]`, for a number.
    fn range(&self) -> [f32; 2] {
        [-MAX_MAGNITUDE, MAX_MAGNITUDE]
    }
}

/// Every value is valid.
pub(crate) struct Any;
/// A number between two bounds, which does not scale with the unit of length.
pub(crate) struct Between(pub f32, pub f32);
/// A length, speed or acceleration of at least this much.
pub(crate) struct Length(pub f32);
/// Finite, and no larger than [`MAX_MAGNITUDE`].
pub(crate) struct Finite;
/// A unit vector or quaternion.
pub(crate) struct Unit;
/// A struct with rules of its own.
pub(crate) struct Nested;

pub(crate) const ZERO_OR_MORE: Length = Length(0.0);
pub(crate) const ABOVE_ZERO: Length = Length(1e-6);
pub(crate) const SECONDS: Between = Between(0.0, 3600.0);
pub(crate) const DURATION: Between = Between(1e-3, 3600.0);
pub(crate) const FRACTION: Between = Between(0.0, 1.0);
pub(crate) const ANGLE: Between = Between(0.0, core::f32::consts::PI);
pub(crate) const TURN_RATE: Between = Between(1e-3, 1e4);

impl<T> Rule<T> for Any {
    fn check(&self, _: &'static str, _: &T) -> Result<(), Error> {
        Ok(())
    }
}

impl Rule<f32> for Between {
    fn check(&self, field: &'static str, value: &f32) -> Result<(), Error> {
        in_range(field, *value, self.0, self.1)
    }

    fn range(&self) -> [f32; 2] {
        [self.0, self.1]
    }
}

impl Rule<Option<f32>> for Between {
    fn check(&self, field: &'static str, value: &Option<f32>) -> Result<(), Error> {
        value.map_or(Ok(()), |value| self.check(field, &value))
    }

    fn range(&self) -> [f32; 2] {
        [self.0, self.1]
    }
}

impl Rule<f32> for Length {
    fn check(&self, field: &'static str, value: &f32) -> Result<(), Error> {
        in_range(field, *value, self.0, MAX_LENGTH)
    }

    fn scale(&self, value: &mut f32, factor: f32) {
        *value *= factor;
    }

    fn range(&self) -> [f32; 2] {
        [self.0, MAX_LENGTH]
    }
}

impl Rule<Option<f32>> for Length {
    fn check(&self, field: &'static str, value: &Option<f32>) -> Result<(), Error> {
        value.map_or(Ok(()), |value| self.check(field, &value))
    }

    fn scale(&self, value: &mut Option<f32>, factor: f32) {
        *value = value.map(|value| value * factor);
    }

    fn range(&self) -> [f32; 2] {
        [self.0, MAX_LENGTH]
    }
}

impl Rule<Vec3> for Finite {
    #[inline]
    fn check(&self, field: &'static str, value: &Vec3) -> Result<(), Error> {
        if is_in_range(*value) {
            return Ok(());
        }
        value.to_array().into_iter().try_for_each(|part| in_range(field, part, -MAX_MAGNITUDE, MAX_MAGNITUDE))
    }
}

impl Rule<Vec2> for Finite {
    fn check(&self, field: &'static str, value: &Vec2) -> Result<(), Error> {
        self.check(field, &value.extend(0.0))
    }
}

impl Rule<Option<Vec3>> for Finite {
    fn check(&self, field: &'static str, value: &Option<Vec3>) -> Result<(), Error> {
        value.map_or(Ok(()), |value| self.check(field, &value))
    }
}

impl Rule<Vec3> for Unit {
    fn check(&self, field: &'static str, value: &Vec3) -> Result<(), Error> {
        require((value.length_squared() - 1.0).abs() < 2e-3, field, "a vector of length 1")
    }
}

impl Rule<Option<Vec3>> for Unit {
    fn check(&self, field: &'static str, value: &Option<Vec3>) -> Result<(), Error> {
        value.map_or(Ok(()), |value| self.check(field, &value))
    }
}

impl Rule<Quat> for Unit {
    fn check(&self, field: &'static str, value: &Quat) -> Result<(), Error> {
        require((value.length_squared() - 1.0).abs() < 2e-2, field, "a quaternion of length 1")
    }
}

/// Whether every component is finite and within [`MAX_MAGNITUDE`].
#[inline]
pub(crate) fn is_in_range(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all()
}

/// Declares a `#[non_exhaustive]` struct with defaults, `with_*` setters and a private `check_fields`. Each row is
/// `field: Type = default, setter(Argument), rule;`.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident in $prefix:literal { $($rows:tt)* }) => {
        $crate::config::settings::record! { $(#[$meta])* pub struct $name in $prefix checked by check_fields { $($rows)* } }
    };
    ($(#[$meta:meta])* pub struct $name:ident in $prefix:literal checked by $check:ident {
        $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr, $setter:ident($argument:ty), $rule:expr;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")] pub $field: $type,)*
        }

        #[cfg(feature = "serde")]
        $crate::stored::by_name::by_name! {
            $name in $prefix, $name::$check; $($field)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self::DEFAULT
            }
        }

        impl $name {
            /// The same as [`Default::default`], for use in constants.
            pub const DEFAULT: Self = Self { $($field: $default,)* };

            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
                #[must_use]
                pub fn $setter(mut self, $field: $argument) -> Self {
                    self.$field = $field.into();
                    self
                }
            )*

            #[inline]
            pub(crate) fn check_fields(&self) -> Result<(), $crate::Error> {
                $($crate::config::settings::Rule::check(&$rule, concat!($prefix, ".", stringify!($field)), &self.$field)?;)*
                Ok(())
            }
        }
    };
}

/// A [`record!`] that is a config: it can be scaled, nested in another and edited by name. The type supplies
/// `validate`.
macro_rules! settings {
    (@path "character", $field:ident) => { stringify!($field) };
    (@path $prefix:tt, $field:ident) => { concat!($prefix, ".", stringify!($field)) };
    ($(#[$meta:meta])* pub struct $name:ident in $prefix:tt {
        $($(#[doc = $doc:literal])* $field:ident: $type:ty = $default:expr, $setter:ident($argument:ty), $rule:expr;)*
    }) => {
        $crate::config::settings::record! {
            $(#[$meta])* pub struct $name in $prefix checked by validate {
                $($(#[doc = $doc])* $field: $type = $default, $setter($argument), $rule;)*
            }
        }

        impl $crate::config::tunable::Tunable for $name {}

        impl $crate::config::tunable::Editable for $name {
            fn edit(&mut self, _: $crate::config::tunable::Setting, visit: &mut dyn FnMut(&mut $crate::config::tunable::Setting)) {
                $(
                    let path = $crate::config::settings::settings!(@path $prefix, $field);
                    let range = $crate::config::settings::Rule::<$type>::range(&$rule);
                    self.$field.edit($crate::config::tunable::Setting::new(path, concat!($($doc),*), range), visit);
                )*
            }
        }

        impl $name {
            /// Multiplies every length, speed and acceleration by `factor`: 100 turns metres into centimetres.
            #[must_use]
            pub fn scaled(mut self, factor: f32) -> Self {
                $($crate::config::settings::Rule::scale(&$rule, &mut self.$field, factor);)*
                self
            }
        }

        impl $crate::config::settings::Rule<$name> for $crate::config::settings::Nested {
            fn check(&self, _: &'static str, value: &$name) -> Result<(), $crate::Error> {
                value.validate()
            }

            fn scale(&self, value: &mut $name, factor: f32) {
                *value = value.scaled(factor);
            }
        }
    };
}

pub(crate) use {record, settings};
