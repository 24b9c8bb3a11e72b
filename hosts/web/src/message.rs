//! Serialises structs to and from the tape, by reflection. `scripts/messages.js` generates the JavaScript side from
//! [`schema`].

use crate::tape::Tape;
use clamber::reflect::{Reflect, Value};
use clamber::{Quat, Vec2};

/// Declares structs that have a generated class in `js/messages.ts`.
macro_rules! messages {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[doc = $doc:literal])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        struct $name {
            $($(#[doc = $doc])* $field: $type,)*
        }

        impl clamber::reflect::Reflect for $name {
            fn reflect(&mut self, visit: &mut dyn FnMut(clamber::reflect::Value<'_>)) {
                let fields = &mut [$(clamber::reflect::Field {
                    name: stringify!($field),
                    doc: concat!($($doc),*),
                    value: &mut self.$field,
                }),*];
                visit(clamber::reflect::Value::Struct { name: stringify!($name), fields });
            }
        }
    )*};
}

pub(crate) use messages;

/// JavaScript set an enum field to an unknown name.
#[derive(Debug)]
pub struct NotAVariant {
    /// Innermost first.
    path: Vec<&'static str>,
    variants: &'static [&'static str],
}

impl std::fmt::Display for NotAVariant {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let path: Vec<&str> = self.path.iter().rev().copied().collect();
        write!(formatter, "`{}` must be one of {:?}", path.join("."), self.variants)
    }
}

impl std::error::Error for NotAVariant {}

/// Reads the message that is on the tape.
pub fn receive<T: Reflect + Default>() -> Result<T, NotAVariant> {
    let mut message = T::default();
    read(&mut Tape::default(), &mut message).map(|()| message)
}

/// Puts a message on the tape.
pub fn send(mut message: impl Reflect) {
    write(&mut Tape::default(), &mut message);
}

pub fn read(tape: &mut Tape, into: &mut dyn Reflect) -> Result<(), NotAVariant> {
    let mut outcome = Ok(());
    into.reflect(&mut |value| match value {
        Value::Flag(flag) => *flag = tape.flag(),
        Value::Number(number) => *number = tape.number(),
        Value::Integer(integer) => *integer = tape.double() as u64,
        Value::Vec2(vector) => *vector = Vec2::new(tape.number(), tape.number()),
        Value::Vec3(vector) => *vector = tape.vector(),
        Value::Quat(rotation) => *rotation = Quat::from_vec4(tape.vector().extend(tape.number())),
        Value::Pose(pose) => *pose = tape.pose(),
        Value::Surface(id) => *id = tape.id(),
        Value::Enum { variants, index, .. } => match usize::try_from(tape.double() as i32) {
            Ok(given) if given < variants.len() => *index = given,
            _ => outcome = Err(NotAVariant { path: Vec::new(), variants }),
        },
        Value::Option { is_some, value } => {
            *is_some = tape.flag();
            outcome = if *is_some { read(tape, value) } else { Ok(()) };
        }
        Value::Struct { fields, .. } => {
            outcome = fields.iter_mut().try_for_each(|field| {
                read(tape, field.value).map_err(|mut error| {
                    error.path.push(field.name);
                    error
                })
            });
        }
        Value::Array(items) => outcome = items.iter_mut().try_for_each(|item| read(tape, *item)),
        Value::List(_) | Value::Opaque => {}
    });
    outcome
}

pub fn write(tape: &mut Tape, from: &mut dyn Reflect) {
    from.reflect(&mut |value| match value {
        Value::Flag(flag) => _ = tape.put(*flag),
        Value::Number(number) => _ = tape.put(*number),
        Value::Integer(integer) => _ = tape.put(*integer as f64),
        Value::Vec2(vector) => _ = tape.put(vector.x).put(vector.y),
        Value::Vec3(vector) => _ = tape.put_vector(*vector),
        Value::Quat(rotation) => _ = tape.put_vector(rotation.xyz()).put(rotation.w),
        Value::Pose(pose) => _ = tape.put_pose(*pose),
        Value::Surface(id) => _ = tape.put_id(*id),
        Value::Enum { index, .. } => _ = tape.put(*index as f64),
        Value::Option { is_some, value } => {
            tape.put(*is_some);
            if *is_some {
                write(tape, value);
            }
        }
        Value::Struct { fields, .. } => fields.iter_mut().for_each(|field| write(tape, field.value)),
        Value::Array(items) => items.iter_mut().for_each(|item| write(tape, *item)),
        Value::List(_) | Value::Opaque => {}
    });
}

/// The shapes of what JavaScript sends and receives, as JSON. Their scalars' values become the classes' defaults.
pub fn schema(inputs: &mut [&mut dyn Reflect], outputs: &mut [&mut dyn Reflect]) -> String {
    format!(r#"{{"inputs":{},"outputs":{}}}"#, shapes_of(inputs), shapes_of(outputs))
}

fn shapes_of(messages: &mut [&mut dyn Reflect]) -> String {
    format!("[{}]", messages.iter_mut().map(|message| shape_of(*message)).collect::<Vec<_>>().join(","))
}

/// The `Debug` output of these strings is valid JSON.
fn shape_of(value: &mut dyn Reflect) -> String {
    let mut json = String::new();
    value.reflect(&mut |value| {
        let (kind, details) = match value {
            Value::Flag(flag) => ("flag", format!(r#","initial":{flag}"#)),
            Value::Number(number) => ("number", format!(r#","initial":{number}"#)),
            Value::Integer(integer) => ("integer", format!(r#","initial":{integer}"#)),
            Value::Vec2(_) => ("vec2", String::new()),
            Value::Vec3(_) => ("vec3", String::new()),
            Value::Quat(_) => ("quat", String::new()),
            Value::Pose(_) => ("pose", String::new()),
            Value::Surface(_) => ("surface", String::new()),
            Value::Enum { name, variants, index } => {
                ("enum", format!(r#","name":{name:?},"variants":{variants:?},"initial":{:?}"#, variants[*index]))
            }
            Value::Option { value, .. } => ("option", format!(r#","value":{}"#, shape_of(value))),
            Value::Struct { name, fields } => {
                let fields = fields.iter_mut().map(|field| {
                    format!(r#"{{"name":{:?},"doc":{:?},"shape":{}}}"#, field.name, field.doc, shape_of(field.value))
                });
                ("struct", format!(r#","name":{name:?},"fields":[{}]"#, fields.collect::<Vec<_>>().join(",")))
            }
            Value::Array(items) => ("array", format!(r#","items":{}"#, shapes_of(items))),
            Value::List(_) => ("list", String::new()),
            Value::Opaque => ("opaque", String::new()),
        };
        json = format!(r#"{{"kind":"{kind}"{details}}}"#);
    });
    json
}
