//! The core's settings as a resource.

use crate::convert::number;
use clamber::config::{Setting, SettingValue, Tunable};
use clamber::{Axes, CameraConfig, CharacterConfig, Error, FootIkConfig};
use godot::classes::{Engine, IResource, Resource};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use std::collections::HashMap;
use std::sync::LazyLock;

/// The step of the inspector's sliders: fine enough to show every default exactly.
const STEP: f32 = 0.001;

/// How a [ClamberCharacter] moves, how its figure's feet meet the ground, and how a [ClamberCamera] frames it.
///
/// Lengths are in metres, times in seconds and angles in radians. A value that is out of range is refused, with an
/// error in the log.
#[derive(GodotClass, Debug)]
#[class(tool, init, base = Resource)]
pub struct ClamberSettings {
    pub character: CharacterConfig,
    pub feet: FootIkConfig,
    pub camera: CameraConfig,
    base: Base<Resource>,
}

/// Each setting with its default, in order.
pub static DEFAULTS: LazyLock<Vec<Setting>> = LazyLock::new(|| all(&Default::default()));
static BY_PROPERTY: LazyLock<HashMap<String, Setting>> =
    LazyLock::new(|| DEFAULTS.iter().map(|setting| (property_of(setting.path), *setting)).collect());

type Configs = (CharacterConfig, FootIkConfig, CameraConfig);

fn all((character, feet, camera): &Configs) -> Vec<Setting> {
    let mut all = Vec::new();
    character.for_each_setting(|setting| all.push(setting));
    feet.for_each_setting(|setting| all.push(setting));
    camera.for_each_setting(|setting| all.push(setting));
    all
}

/// `climb.wall.speed` is `climb_wall_speed` to a script.
pub fn property_of(path: &str) -> String {
    path.replace('.', "_")
}

pub fn variant_of(value: SettingValue) -> Variant {
    match value {
        // Widen through the shortest decimal, so that 0.3 is not saved as 0.30000001.
        SettingValue::Number(number) => number.to_string().parse().unwrap_or(f64::from(number)).to_variant(),
        SettingValue::Flag(flag) => flag.to_variant(),
        SettingValue::Choice(name) => name.to_variant(),
        _ => Variant::nil(),
    }
}

#[godot_api]
impl ClamberSettings {
    /// Replaces every setting with those of a TOML text, as the web playground exports it. Omitted settings get their
    /// defaults. If the text is invalid, it changes nothing, logs why and returns false.
    #[func]
    fn load_toml(&mut self, text: GString) -> bool {
        let loaded = parse(&text.to_string()).inspect_err(|error| godot_error!("ClamberSettings: {error}"));
        let Ok(configs) = loaded else { return false };
        (self.character, self.feet, self.camera) = configs;
        self.base_mut().notify_property_list_changed();
        self.base_mut().emit_changed();
        true
    }
}

fn parse(text: &str) -> Result<Configs, Box<dyn std::error::Error>> {
    let mut table: toml::Table = text.parse()?;
    let feet = table.remove("foot_ik").map(toml::Value::try_into).transpose()?.unwrap_or_default();
    let camera = table.remove("camera").map(toml::Value::try_into).transpose()?.unwrap_or_default();
    let character: CharacterConfig = table.try_into()?;
    if character.body.axes != Axes::Y_UP {
        return Err("`body.axes` must be Godot's: +Y up and -Z forward".into());
    }
    Ok((character, feet, camera))
}

impl ClamberSettings {
    fn change(&mut self, setting: &Setting, value: &Variant) -> Result<(), Error> {
        let text = value.to_string();
        let is_ticked = Engine::singleton().is_editor_hint() && self.value_of(setting.path).is_nil();
        let value = match (value.get_type(), number(value)) {
            (VariantType::NIL, _) => SettingValue::Unset,
            (VariantType::BOOL, _) => SettingValue::Flag(value.booleanize()),
            // Ticking an optional setting in the inspector sets it to zero, which is out of range for some.
            (_, Some(0.0)) if is_ticked && setting.range[0] > 0.0 => SettingValue::Number(1.0),
            (_, Some(number)) => SettingValue::Number(number),
            _ => SettingValue::Choice(&text),
        };
        match setting.path.split_once('.') {
            Some(("foot_ik", _)) => self.feet.set(setting.path, value),
            Some(("camera", _)) => self.camera.set(setting.path, value),
            _ => self.character.set(setting.path, value),
        }
    }

    fn value_of(&self, path: &str) -> Variant {
        self.character
            .setting(path)
            .or_else(|| self.feet.setting(path))
            .or_else(|| self.camera.setting(path))
            .map(|it| variant_of(it.value))
            .unwrap_or_default()
    }
}

#[godot_api]
impl IResource for ClamberSettings {
    fn on_get(&self, property: StringName) -> Option<Variant> {
        BY_PROPERTY.get(&property.to_string()).map(|setting| self.value_of(setting.path))
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(setting) = BY_PROPERTY.get(&property.to_string()) else { return false };
        match self.change(setting, &value) {
            Ok(()) => self.base_mut().emit_changed(),
            Err(error) => godot_error!("ClamberSettings {}: {error}", self.base().get_path()),
        }
        if setting.is_optional {
            self.base_mut().notify_property_list_changed();
        }
        true
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        BY_PROPERTY.get(&property.to_string()).map(|setting| variant_of(setting.value))
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let (mut list, mut last_table) = (Vec::new(), "");
        for (setting, default) in all(&(self.character, self.feet, self.camera)).iter().zip(&*DEFAULTS) {
            let table = setting.path.rsplit_once('.').map_or("", |(table, _)| table);
            if std::mem::replace(&mut last_table, table) != table {
                let (title, prefix) = (GString::from(table).replace(".", "/").capitalize(), property_of(table) + "_");
                list.push(PropertyInfo::new_group(&title.to_string(), if table.is_empty() { "" } else { &prefix }));
            }
            list.push(describe(default, setting.value != SettingValue::Unset));
        }
        list
    }
}

fn describe(setting: &Setting, is_set: bool) -> PropertyInfo {
    let name = property_of(setting.path);
    let hint = |hint, text: String| PropertyHintInfo { hint, hint_string: (&text).into() };
    let mut info = match setting.value {
        SettingValue::Flag(_) => PropertyInfo::new_export::<bool>(&name),
        SettingValue::Choice(_) => PropertyInfo::new_export::<GString>(&name)
            .with_hint_info(hint(PropertyHint::ENUM, setting.choices.join(","))),
        _ => {
            // A slider's values are `min + n × STEP`, and must all be in range.
            let [min, max] = setting.slider_range();
            let more = if max < setting.range[1] { ",or_greater" } else { "" };
            let range = format!("{:.3},{:.3},{STEP}{more}", (min / STEP).ceil() * STEP, (max / STEP).floor() * STEP);
            PropertyInfo::new_export::<f32>(&name).with_hint_info(hint(PropertyHint::RANGE, range))
        }
    };
    if setting.is_optional {
        info.usage |= PropertyUsageFlags::CHECKABLE;
        info.usage |= if is_set { PropertyUsageFlags::CHECKED } else { PropertyUsageFlags::NONE };
    }
    info
}
