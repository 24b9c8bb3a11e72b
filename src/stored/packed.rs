//! Wire types as bits. Structs and enums get this from the macros that declare them.

use super::bits::{Reader, UNKNOWN, Writer};
use crate::error::Error;
use crate::smoothing::Spring;
use crate::{Capsule, Detail, Move, Pose, ReleaseReason, SurfaceId};
use glam::{Quat, Vec2, Vec3, Vec4};

pub(super) trait Packed: Sized {
    fn put(self, writer: &mut Writer);
    fn take(reader: &mut Reader) -> Result<Self, Error>;
}

/// Each as `Type: Parts = split => join`.
macro_rules! packed_as {
    ($($type:ty: $parts:ty = $split:expr => $join:expr;)*) => {$(
        impl Packed for $type {
            fn put(self, writer: &mut Writer) {
                let split: fn(Self) -> $parts = $split;
                split(self).put(writer);
            }

            fn take(reader: &mut Reader) -> Result<Self, Error> {
                <$parts>::take(reader).map($join)
            }
        }
    )*};
}

packed_as! {
    Vec4: [f32; 4] = Vec4::into => Vec4::from;
    Vec2: [f32; 2] = Vec2::into => Vec2::from;
    Vec3: Components<3> = |it| Components(it.into()) => |it| Vec3::from(it.0);
    Quat: Components<4> = |it| Components(it.into()) => |it| Quat::from_array(it.0);
    Pose: (Vec3, Quat) = |pose| (pose.position, pose.rotation) => |(position, rotation)| Pose { position, rotation };
    Capsule: [f32; 2] = |it| [it.radius, it.height] => |[radius, height]| Capsule::new(radius, height);
    Spring<f32>: [f32; 2] = |it| [it.value, it.velocity] => |[value, velocity]| Spring { value, velocity };
    Spring<Vec3>: [Vec3; 2] = |it| [it.value, it.velocity] => |[value, velocity]| Spring { value, velocity };
}

impl Packed for f32 {
    fn put(self, writer: &mut Writer) {
        writer.float(self, 0.0);
    }

    fn take(reader: &mut Reader) -> Result<Self, Error> {
        reader.float(0.0)
    }
}

/// A vector or quaternion. Most are zero, and many are of unit length, so that the last component can be predicted from
/// the others.
struct Components<const N: usize>([f32; N]);

/// sqrt(1 − Σ before²). These operations round identically on every platform.
fn predict_unit_component(before: &[f32]) -> f32 {
    let left = before.iter().fold(1.0, |left, part| left - part * part);
    if left > 0.0 { libm::sqrtf(left) } else { 0.0 }
}

impl<const N: usize> Packed for Components<N> {
    fn put(self, writer: &mut Writer) {
        if writer.flag(self.0.iter().any(|part| part.to_bits() != 0)) {
            (0..N).for_each(|part| writer.float(self.0[part], predict_unit_component(&self.0[..part])));
        }
    }

    fn take(reader: &mut Reader) -> Result<Self, Error> {
        let mut parts = [0.0; N];
        for part in 0..if reader.flag()? { N } else { 0 } {
            parts[part] = reader.float(predict_unit_component(&parts[..part]))?;
        }
        Ok(Self(parts))
    }
}

macro_rules! packed_by {
    ($($type:ty: $method:ident($into:expr, $from:expr);)*) => {$(
        impl Packed for $type {
            fn put(self, writer: &mut Writer) {
                let into: fn(Self) -> _ = $into;
                writer.$method(into(self));
            }

            fn take(reader: &mut Reader) -> Result<Self, Error> {
                reader.$method().and_then($from)
            }
        }
    )*};
}

packed_by! {
    bool: flag(bool::from, Ok);
    u8: small(u32::from, |number| u8::try_from(number).map_err(|_| UNKNOWN));
    u32: large(u64::from, |number| u32::try_from(number).map_err(|_| UNKNOWN));
    SurfaceId: id(|id| id.0, |id| Ok(SurfaceId(id)));
}

/// An enum is the number of its variant in this list, and then that variant's fields. A list only ever grows at its
/// end.
macro_rules! packed_enums {
    ($($name:ident { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* })*) => {$(
        const _: () = {
            use $crate::stored::bits::{Reader, UNKNOWN, Writer};
            use $crate::stored::packed::Packed;
            enum Number { $($variant),* }

            impl Packed for $name {
                fn put(self, writer: &mut Writer) {
                    match self {$(
                        Self::$variant $(($($item),*))? $({ $($field),* })? => {
                            writer.small(Number::$variant as u32);
                            $($($item.put(writer);)*)? $($($field.put(writer);)*)?
                        }
                    )*}
                }

                fn take(reader: &mut Reader) -> Result<Self, $crate::Error> {
                    let number = reader.small()?;
                    $(if number == Number::$variant as u32 {
                        $($(let $item = Packed::take(reader)?;)*)? $($(let $field = Packed::take(reader)?;)*)?
                        return Ok(Self::$variant $(($($item),*))? $({ $($field),* })?);
                    })*
                    Err(UNKNOWN)
                }
            }
        };
    )*};
}

/// A struct is its fields, in order.
macro_rules! packed_struct {
    ($name:ident { $($field:ident)* }) => {
        impl $crate::stored::packed::Packed for $name {
            fn put(self, writer: &mut $crate::stored::bits::Writer) {
                $($crate::stored::packed::Packed::put(self.$field, writer);)*
            }

            fn take(reader: &mut $crate::stored::bits::Reader) -> Result<Self, $crate::Error> {
                Ok(Self { $($field: $crate::stored::packed::Packed::take(reader)?,)* })
            }
        }
    };
}

pub(super) use {packed_enums, packed_struct};

packed_enums! {
    Detail { Full, OneRay, Off }
    Move {
        Attach, Climb, Leap, Catch, Hang, ClimbDown, LowMantle, HighMantle, TopOut, Vault, Swim, WallRun, WallSlide, Custom,
        Reach, AimedLeap, Cross, Tuck, Ladder
    }
    ReleaseReason {
        Finished, ReachedFloor, TooShallow, TooSteep, LetGo, JumpedAway, NotPermitted, NothingToHold, SurfaceGone, Blocked,
        Exhausted
    }
}

impl<T: Packed> Packed for Option<T> {
    fn put(self, writer: &mut Writer) {
        writer.flag(self.is_some());
        self.into_iter().for_each(|value| value.put(writer));
    }

    fn take(reader: &mut Reader) -> Result<Self, Error> {
        reader.flag()?.then(|| T::take(reader)).transpose()
    }
}

impl<First: Packed, Second: Packed> Packed for (First, Second) {
    fn put(self, writer: &mut Writer) {
        self.0.put(writer);
        self.1.put(writer);
    }

    fn take(reader: &mut Reader) -> Result<Self, Error> {
        Ok((First::take(reader)?, Second::take(reader)?))
    }
}

impl<T: Packed + Copy, const N: usize> Packed for [T; N] {
    fn put(self, writer: &mut Writer) {
        self.into_iter().for_each(|item| item.put(writer));
    }

    fn take(reader: &mut Reader) -> Result<Self, Error> {
        let mut items = [T::take(reader)?; N];
        items.iter_mut().skip(1).try_for_each(|item| T::take(reader).map(|taken| *item = taken))?;
        Ok(items)
    }
}
