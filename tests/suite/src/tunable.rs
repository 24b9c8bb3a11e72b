//! Settings by name.

use clamber::config::{Setting, SettingValue, Tunable};
use clamber::{CharacterConfig, Entry, FootIkConfig};
use serde_json::{Value, json};

fn all(config: &impl Tunable) -> Vec<Setting> {
    let mut all = Vec::new();
    config.for_each_setting(|setting| all.push(setting));
    all
}

fn leaves(value: &Value, path: &str) -> Vec<(String, Value)> {
    match value.as_object() {
        Some(table) => table.iter().flat_map(|(key, value)| leaves(value, &format!("{path}.{key}"))).collect(),
        None => vec![(path[1..].into(), value.clone())],
    }
}

#[test]
fn the_settings_are_those_of_a_file_with_the_same_names_and_values() {
    let (character, feet) = (CharacterConfig::default(), FootIkConfig::default());
    let mut file = json!(character);
    file["foot_ik"] = json!(feet);
    let settings = [all(&character), all(&feet)].concat();
    let stored = leaves(&file, "").into_iter().filter(|(path, value)| !path.contains(".axes.") && !value.is_null());
    for (path, value) in stored {
        let setting = settings.iter().find(|setting| setting.path == path).expect(&path);
        match setting.value {
            SettingValue::Number(number) => assert_eq!(json!(number), value),
            SettingValue::Flag(flag) => assert_eq!(json!(flag), value),
            SettingValue::Choice(name) => assert_eq!(json!(name), value),
            other => panic!("{path} is {other:?}"),
        }
        assert!(setting.doc.ends_with('.'), "{path}: {}", setting.doc);
    }
}

#[test]
fn each_number_takes_the_ends_of_its_range_and_changes_alone() {
    let before = CharacterConfig::default();
    let is_number = |setting: &Setting| matches!(setting.value, SettingValue::Number(_) | SettingValue::Unset);
    for Setting { path, range: [least, most], .. } in all(&before).into_iter().filter(is_number) {
        let mut config = before;
        for bad in [least.next_down(), most.next_up(), f32::NAN] {
            assert_eq!(config.set(path, SettingValue::Number(bad)).unwrap_err().field(), path);
            assert_eq!(config, before);
        }
        for good in [least, most] {
            config.set(path, SettingValue::Number(good)).unwrap();
            for (now, was) in all(&config).into_iter().zip(all(&before)) {
                assert_eq!(now.value, if now.path == path { SettingValue::Number(good) } else { was.value });
            }
        }
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_refused_with_what_would_do() {
    let mut config = CharacterConfig::default();
    let mut refusal = |path, value| config.set(path, value).unwrap_err().to_string();
    assert_eq!(refusal("turn.snap", SettingValue::Number(1.0)), "`turn.snap` must be true or false");
    assert_eq!(refusal("turn.rate", SettingValue::Unset), "`turn.rate` must be a number");
    assert_eq!(
        refusal("travel", SettingValue::Choice("up")),
        r#"`travel` must be one of ["along_facing", "along_input"]"#
    );
    assert_eq!(refusal("turn", SettingValue::Flag(true)), "`path` must be the path of a setting");
    config.set("climb.entry.hang", SettingValue::Choice("automatic")).unwrap();
    config.set("mover.slide_speed", SettingValue::Number(2.0)).unwrap();
    assert_eq!((config.climb.entry.hang, config.mover.slide_speed), (Entry::Automatic, Some(2.0)));
    config.set("mover.slide_speed", SettingValue::Unset).unwrap();
    assert_eq!(config.mover.slide_speed, None);
}
