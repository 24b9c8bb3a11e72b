//! A script's typed variables, as a move's state.

use clamber::moves::scripted::ScriptState;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

pub struct Variables(Vec<Variable>);

struct Variable {
    name: StringName,
    kind: VariantType,
    /// Its first index in `ScriptState::numbers`.
    at: usize,
    is_direction: bool,
}

impl Variables {
    pub fn of(node: &Gd<Node>, directions: &PackedStringArray) -> Result<Self, String> {
        let (mut all, mut count) = (Vec::new(), 0);
        for property in node
            .get_script()
            .iter()
            .flat_map(|script| script.get_script_property_list().iter_shared().collect::<Vec<_>>())
        {
            let integer =
                |key: &str| property.get(key).and_then(|value| value.try_to::<i64>().ok()).unwrap_or_default();
            let has = |flag: PropertyUsageFlags| integer("usage") as u64 & flag.ord() != 0;
            let kind = VariantType { ord: integer("type") as i32 };
            let size = match kind {
                _ if !has(PropertyUsageFlags::SCRIPT_VARIABLE) || has(PropertyUsageFlags::STORAGE) => continue,
                VariantType::BOOL | VariantType::INT | VariantType::FLOAT => 1,
                VariantType::VECTOR3 => 3,
                _ => continue,
            };
            let name = property.get("name").unwrap_or_default().stringify();
            all.push(Variable {
                name: StringName::from(&name),
                kind,
                at: count,
                is_direction: directions.contains(&name),
            });
            count += size;
        }
        let room = ScriptState::default().numbers.len();
        if count > room {
            return Err(format!("its variables hold {count} numbers, but the most is {room}"));
        }
        Ok(Self(all))
    }

    pub fn read(&self, node: &Gd<Node>) -> Result<ScriptState, String> {
        let mut state = ScriptState::default();
        for Variable { name, kind, at, is_direction } in &self.0 {
            let value = node.get(name);
            if *kind == VariantType::VECTOR3 {
                let vector = value.try_to::<Vector3>().unwrap_or_default();
                state.numbers[*at..at + 3].copy_from_slice(&vector.to_array().map(f64::from));
                *(if *is_direction { &mut state.directions } else { &mut state.points }) |= 1 << at;
            } else {
                state.numbers[*at] = value.try_to_relaxed().unwrap_or(f64::from(value.booleanize()));
            }
            if state.numbers.iter().any(|number| number.is_nan()) {
                return Err(format!("`{name}` is {value}, but must be a number"));
            }
        }
        Ok(state)
    }

    pub fn write(&self, node: &mut Gd<Node>, state: &ScriptState) {
        for Variable { name, kind, at, .. } in &self.0 {
            let number = |offset: usize| state.numbers[at + offset];
            let value = match *kind {
                VariantType::BOOL => (number(0) != 0.0).to_variant(),
                VariantType::INT => (number(0) as i64).to_variant(),
                VariantType::FLOAT => number(0).to_variant(),
                _ => Vector3::from_array([0, 1, 2].map(|offset| number(offset) as f32)).to_variant(),
            };
            node.set(name, &value);
        }
    }
}
