//! What the core declares, by reflection.

use clamber::reflect::{Reflect, Value};

/// The dotted path of each leaf. An array's items share one path, and so do the joints.
pub fn paths_of(mut value: impl Reflect) -> Vec<String> {
    let mut paths = Vec::new();
    walk(&mut value, "", &mut |path, _| paths.push(path.to_owned()));
    paths
}

/// Each enum's name and variants. The joints count as one.
pub fn enums_of(mut value: impl Reflect) -> Vec<(&'static str, Vec<String>)> {
    let mut enums = Vec::new();
    walk(&mut value, "", &mut |_, value| match value {
        Value::Enum { name, variants, .. } => enums.push((*name, variants.iter().map(|it| it.to_string()).collect())),
        Value::Struct { name: "Joints", fields } => {
            enums.push(("Joints", fields.iter().map(|field| field.name.to_owned()).collect()));
        }
        _ => {}
    });
    enums
}

fn walk(value: &mut dyn Reflect, path: &str, visit: &mut dyn FnMut(&str, &Value)) {
    value.reflect(&mut |value| match value {
        Value::Option { value, .. } => walk(value, path, visit),
        Value::Array(items) => walk(items[0], path, visit),
        Value::Struct { name, fields } if name != "Joints" => {
            for field in fields {
                walk(field.value, format!("{path}.{}", field.name).trim_start_matches('.'), visit);
            }
        }
        leaf => visit(path, &leaf),
    });
}
