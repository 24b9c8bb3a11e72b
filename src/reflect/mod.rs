//! Inputs and outputs by field name, for a binding to generate its mirror of them, or to check one.
//!
//! ```
//! use clamber::reflect::{Reflect, Value};
//!
//! let mut input = clamber::CharacterInput::default();
//! input.reflect(&mut |value| {
//!     let Value::Struct { fields, .. } = value else { return };
//!     for field in fields.iter_mut().filter(|field| field.name == "sprint") {
//!         field.value.reflect(&mut |value| {
//!             if let Value::Flag(flag) = value {
//!                 *flag = true;
//!             }
//!         });
//!     }
//! });
//! assert!(input.sprint);
//! ```

mod declare;

pub(crate) use declare::{Placeholder, inline_list, reflect_enum, reflect_fields, reflected, reflected_record};

use crate::body::space::{Capsule, Pose};
use crate::query::SurfaceId;
use core::fmt;
use glam::{Quat, Vec2, Vec3};

/// An input, an output, or a part of one.
pub trait Reflect {
    /// Calls `visit` once with a mutable view of this value. What it writes is validated by the next update, as usual.
    fn reflect(&mut self, visit: &mut dyn FnMut(Value<'_>));
}

impl fmt::Debug for dyn Reflect + '_ {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

/// One field of a [`Value::Struct`].
#[derive(Debug)]
pub struct Field<'a> {
    /// The field's name in Rust.
    pub name: &'static str,
    /// Its doc comment, in Markdown. It may be empty.
    pub doc: &'static str,
    /// What it holds.
    pub value: &'a mut dyn Reflect,
}

/// A mutable view of a value. It is exhaustive so that a binding stops compiling when there is a new kind to convert.
#[derive(Debug)]
pub enum Value<'a> {
    /// A `bool`.
    Flag(&'a mut bool),
    /// An `f32`.
    Number(&'a mut f32),
    /// An index, a tag or a bit mask. A write that does not fit the field's own type is ignored.
    Integer(&'a mut u64),
    /// A 2D vector.
    Vec2(&'a mut Vec2),
    /// A 3D vector.
    Vec3(&'a mut Vec3),
    /// A rotation.
    Quat(&'a mut Quat),
    /// A position and a rotation.
    Pose(&'a mut Pose),
    /// The host's id of a surface.
    Surface(&'a mut SurfaceId),
    /// An enum whose variants carry no data.
    Enum {
        /// Its type's name.
        name: &'static str,
        /// Every variant's name, in snake case.
        variants: &'static [&'static str],
        /// Which it is. A write that is out of range is ignored.
        index: &'a mut usize,
    },
    /// An `Option`.
    Option {
        /// Whether it holds a value.
        is_some: &'a mut bool,
        /// That value, or else a placeholder of its type.
        value: &'a mut dyn Reflect,
    },
    /// Named fields.
    Struct {
        /// Its type's name.
        name: &'static str,
        /// In the order of their declaration.
        fields: &'a mut [Field<'a>],
    },
    /// A fixed number of items.
    Array(&'a mut [&'a mut dyn Reflect]),
    /// Items whose number changes from frame to frame: events.
    List(&'a mut [&'a mut dyn Reflect]),
    /// An enum that carries data, such as a [`Drive`](crate::Drive). A binding converts it by hand.
    Opaque,
}

macro_rules! leaves {
    ($($type:ty => $variant:ident,)*) => {$(
        impl Reflect for $type {
            fn reflect(&mut self, visit: &mut dyn FnMut(Value<'_>)) {
                visit(Value::$variant(self));
            }
        }

        impl Placeholder for $type {
            fn placeholder() -> Self {
                Self::default()
            }
        }
    )*};
}

leaves! { bool => Flag, f32 => Number, Vec2 => Vec2, Vec3 => Vec3, Quat => Quat, Pose => Pose, SurfaceId => Surface, }

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Reflect for $type {
            fn reflect(&mut self, visit: &mut dyn FnMut(Value<'_>)) {
                let mut wide = *self as u64;
                visit(Value::Integer(&mut wide));
                *self = Self::try_from(wide).unwrap_or(*self);
            }
        }

        impl Placeholder for $type {
            fn placeholder() -> Self {
                0
            }
        }
    )*};
}

integers!(u8, u32, u64, usize);

impl<T: Reflect + Placeholder> Reflect for Option<T> {
    fn reflect(&mut self, visit: &mut dyn FnMut(Value<'_>)) {
        let (mut is_some, mut value) = (self.is_some(), self.take().unwrap_or_else(T::placeholder));
        visit(Value::Option { is_some: &mut is_some, value: &mut value });
        *self = is_some.then_some(value);
    }
}

impl<T> Placeholder for Option<T> {
    fn placeholder() -> Self {
        None
    }
}

impl<T: Reflect, const COUNT: usize> Reflect for [T; COUNT] {
    fn reflect(&mut self, visit: &mut dyn FnMut(Value<'_>)) {
        visit(Value::Array(&mut self.each_mut().map(|item| item as &mut dyn Reflect)));
    }
}

impl<T: Placeholder, const COUNT: usize> Placeholder for [T; COUNT] {
    fn placeholder() -> Self {
        core::array::from_fn(|_| T::placeholder())
    }
}

reflect_fields!(Capsule { radius, height });
