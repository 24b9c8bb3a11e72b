//! The core's outputs as dictionaries, so that a new field needs no code here.

use crate::convert::ToEngine;
use crate::world::node_of;
use clamber::reflect::{Reflect, Value};
use godot::prelude::*;

/// The keys are the struct's field names.
pub fn dictionary_of(mut output: impl Reflect) -> VarDictionary {
    variant_of(&mut output).try_to().unwrap_or_default()
}

fn variant_of(value: &mut dyn Reflect) -> Variant {
    let mut variant = Variant::nil();
    value.reflect(&mut |value| {
        variant = match value {
            Value::Flag(flag) => flag.to_variant(),
            Value::Number(number) => number.to_variant(),
            Value::Integer(integer) => (*integer as i64).to_variant(),
            Value::Vec2(vector) => Vector2::new(vector.x, vector.y).to_variant(),
            Value::Vec3(vector) => vector.engine().to_variant(),
            Value::Quat(rotation) => rotation.engine().to_variant(),
            Value::Pose(pose) => pose.engine().to_variant(),
            Value::Surface(id) => node_of(*id).to_variant(),
            Value::Enum { variants, index, .. } => StringName::from(variants[*index]).to_variant(),
            Value::Option { is_some: true, value } => variant_of(value),
            Value::Option { is_some: false, .. } | Value::Opaque => Variant::nil(),
            Value::Struct { fields, .. } => {
                let mut dictionary = VarDictionary::new();
                fields.iter_mut().for_each(|field| dictionary.set(field.name, &variant_of(field.value)));
                dictionary.to_variant()
            }
            Value::Array(items) | Value::List(items) => {
                items.iter_mut().map(|item| variant_of(*item)).collect::<VarArray>().to_variant()
            }
        };
    });
    variant
}
