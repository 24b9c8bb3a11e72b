//! Settings, by name. They are not a struct, so that new ones change nothing in the ABI.

use crate::codes::{ClamberPreset, axes_from};
use crate::memory::{Object, change, create, load, read_str, size_for, write};
use crate::status::{ClamberStatus, Outcome, bad_value, from_code, guarded};
use clamber::{CameraConfig, CharacterConfig, ClimbConfig, FootIkConfig};
use std::ffi::c_char;
use toml::{Table, Value};

/// The settings of every controller, in `clamber_config_size()` bytes of the host's memory.
#[derive(Debug)]
pub struct ClamberConfig;

#[derive(Clone, Copy)]
pub(crate) struct Config {
    pub character: CharacterConfig,
    pub foot_ik: FootIkConfig,
    pub camera: CameraConfig,
    units_per_metre: f32,
}

impl Object for Config {
    const TAG: [u8; 8] = *b"clmbCONF";
}

impl Config {
    pub unsafe fn at(config: *const ClamberConfig) -> Outcome<Self> {
        // SAFETY: the caller's pointers are valid.
        unsafe { load("config", config) }
    }

    fn table(&self) -> Outcome<Table> {
        let mut table = Table::try_from(self.character).map_err(bad_value)?;
        table.insert("foot_ik".into(), Value::try_from(self.foot_ik).map_err(bad_value)?);
        table.insert("camera".into(), Value::try_from(self.camera).map_err(bad_value)?);
        Ok(table)
    }

    fn apply(&mut self, changes: Table) -> Outcome {
        let (mut table, refuse) = (self.table()?, |error: toml::de::Error| bad_value(error.message()));
        merge(&mut table, changes);
        self.foot_ik = table.remove("foot_ik").map_or(Ok(self.foot_ik), Value::try_into).map_err(refuse)?;
        self.camera = table.remove("camera").map_or(Ok(self.camera), Value::try_into).map_err(refuse)?;
        self.character = table.try_into().map_err(refuse)?;
        Ok(())
    }

    fn get(&self, name: &str) -> Outcome<Option<Value>> {
        Ok(name.split('.').try_fold(&Value::Table(self.table()?), |table, key| table.get(key)).cloned())
    }
}

fn merge(table: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(Value::Table(inner)), Value::Table(changes)) => merge(inner, changes),
            (_, change) => _ = table.insert(key, change),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_config_size() -> u32 {
    size_for::<Config>()
}

/// Sets up the defaults for a `ClamberAxes`, with every length in the host's units: a `units_per_metre` of 100 is
/// centimetres.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_config_init(
    config: *mut ClamberConfig,
    size: u32,
    axes: u32,
    units_per_metre: f32,
) -> ClamberStatus {
    guarded(|| unsafe {
        if !(1e-3..=1e4).contains(&units_per_metre) {
            return Err(bad_value(format_args!(
                "`units_per_metre` is {units_per_metre}, but must be from 0.001 to 10000"
            )));
        }
        let character = CharacterConfig::default();
        let character = character.with_body(character.body.with_axes(axes_from(axes)?)).scaled(units_per_metre);
        let (foot_ik, camera) =
            (FootIkConfig::DEFAULT.scaled(units_per_metre), CameraConfig::DEFAULT.scaled(units_per_metre));
        create("config", config, size, Config { character, foot_ik, camera, units_per_metre })
    })
}

/// Replaces a part of the settings with a `ClamberPreset`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_config_use_preset(config: *mut ClamberConfig, preset: u32) -> ClamberStatus {
    let apply = |config: &mut Config| {
        from_code("preset", preset, &[ClamberPreset::ClassicClimbing, ClamberPreset::AlsFeet]).map(
            |preset| match preset {
                ClamberPreset::ClassicClimbing => {
                    config.character.climb = ClimbConfig::classic().scaled(config.units_per_metre)
                }
                ClamberPreset::AlsFeet => config.foot_ik = FootIkConfig::als().scaled(config.units_per_metre),
            },
        )
    };
    guarded(|| unsafe { change("config", config, apply) })
}

/// Applies the settings in a TOML text, such as `climb.entry.vault = "off"`. On an error, none is applied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_config_load(config: *mut ClamberConfig, toml: *const c_char) -> ClamberStatus {
    guarded(|| unsafe {
        let changes = read_str("toml", toml)?.parse().map_err(bad_value)?;
        change("config", config, |config: &mut Config| config.apply(changes))
    })
}

/// Sets one number or flag, such as "climb.wall.speed", in the host's units. A flag is on unless it is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_config_set(
    config: *mut ClamberConfig,
    name: *const c_char,
    value: f32,
) -> ClamberStatus {
    guarded(|| unsafe {
        let name = read_str("name", name)?;
        change("config", config, |config: &mut Config| {
            let value = if config.get(name)?.is_some_and(|old| old.is_bool()) {
                Value::from(value != 0.0)
            } else {
                value.into()
            };
            let nested =
                name.rsplit('.').take(8).fold(value, |inner, key| Table::from_iter([(key.to_owned(), inner)]).into());
            config.apply(nested.try_into().map_err(bad_value)?)
        })
    })
}

/// Reads one number or flag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_config_get(
    config: *const ClamberConfig,
    name: *const c_char,
    value: *mut f32,
) -> ClamberStatus {
    guarded(|| unsafe {
        let name = read_str("name", name)?;
        match Config::at(config)?.get(name)? {
            Some(Value::Float(number)) => write("value", value, number as f32),
            Some(Value::Boolean(flag)) => write("value", value, flag.into()),
            _ => Err(bad_value(format_args!("`{name}` is not a number or a flag that has a value"))),
        }
    })
}
