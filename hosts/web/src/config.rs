//! Settings by name. `scripts/generate.js` makes types from them.

use crate::error::succeeds;
use crate::tape::Tape;
use clamber::config::{Setting, SettingValue, Tunable};
use clamber::{Axes, CameraConfig, CharacterConfig, FootIkConfig};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Clone, Copy, Debug, Default)]
pub struct RawConfig {
    pub(crate) character: CharacterConfig,
    pub(crate) feet: FootIkConfig,
    pub(crate) camera: CameraConfig,
}

#[wasm_bindgen]
#[derive(Clone, Copy, Debug)]
pub enum Table {
    Character,
    Feet,
    Camera,
}

#[wasm_bindgen]
impl RawConfig {
    /// The defaults, with every length times `scale`.
    #[wasm_bindgen(constructor)]
    pub fn new(scale: f32) -> Self {
        let (feet, camera) = (FootIkConfig::DEFAULT.scaled(scale), CameraConfig::DEFAULT.scaled(scale));
        Self { character: CharacterConfig::DEFAULT.scaled(scale), feet, camera }
    }

    pub fn scale_feet(&mut self, scale: f32) {
        self.feet = self.feet.scaled(scale);
    }

    pub fn set(&mut self, path: &str, value: &JsValue) -> bool {
        let text = value.as_string().unwrap_or_default();
        let value = match (value.as_f64(), value.as_bool()) {
            _ if value.is_null() => SettingValue::Unset,
            (Some(number), _) => SettingValue::Number(number as f32),
            (_, Some(flag)) => SettingValue::Flag(flag),
            _ => SettingValue::Choice(&text),
        };
        succeeds(|| match (self.character.setting(path), self.feet.setting(path)) {
            (Some(_), _) => Ok(self.character.set(path, value)?),
            (_, Some(_)) => Ok(self.feet.set(path, value)?),
            _ if self.camera.setting(path).is_some() => Ok(self.camera.set(path, value)?),
            _ => Err(format!("`{path}` is not a setting").into()),
        })
    }

    /// Tape in: up, forward and right.
    pub fn set_axes(&mut self) -> bool {
        let tape = &mut Tape::default();
        succeeds(|| {
            Ok(Axes::new(tape.vector(), tape.vector(), tape.vector()).map(|axes| self.character.body.axes = axes)?)
        })
    }

    /// The settings of one table, as JSON.
    pub fn describe(&self, table: Table) -> String {
        let mut all = Vec::new();
        let add = |setting: Setting| all.push(json_of(&setting));
        match table {
            Table::Character => self.character.for_each_setting(add),
            Table::Feet => self.feet.for_each_setting(add),
            Table::Camera => self.camera.for_each_setting(add),
        }
        format!("[{}]", all.join(","))
    }
}

/// The `Debug` output of these strings, numbers and lists is valid JSON.
fn json_of(setting: &Setting) -> String {
    let Setting { path, doc, range, is_optional, choices, .. } = setting;
    let value = match setting.value {
        SettingValue::Number(number) => number.to_string(),
        SettingValue::Flag(flag) => flag.to_string(),
        SettingValue::Choice(name) => format!("{name:?}"),
        _ => "null".into(),
    };
    let slider = setting.slider_range();
    format!(
        r#"{{"path":{path:?},"doc":{doc:?},"value":{value},"range":{range:?},"slider":{slider:?},"optional":{is_optional},"choices":{choices:?}}}"#
    )
}
