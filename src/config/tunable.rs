//! Lists a config's settings, and changes one by its path.

use crate::error::{Error, in_range};

/// A slider's maximum, as a multiple of the setting's value. The maximum is at least 1.
const SLIDER_MAX_FACTOR: f32 = 4.0;

/// What a [`Setting`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SettingValue<'a> {
    /// A number.
    Number(f32),
    /// On or off.
    Flag(bool),
    /// One of the setting's [`choices`](Setting::choices).
    Choice(&'a str),
    /// No number, for a setting that [is optional](Setting::is_optional).
    Unset,
}

/// One setting of a config.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// Its path, as used in config files and in an [`Error`], such as `climb.wall.speed`.
    pub path: &'static str,
    /// Its unit, and what too much and too little look like, in Markdown.
    pub doc: &'static str,
    /// What it holds now.
    pub value: SettingValue<'static>,
    /// `[min, max]`, for a number. Other settings may narrow that, which the config's `validate` checks.
    pub range: [f32; 2],
    /// Whether it may be [unset](SettingValue::Unset).
    pub is_optional: bool,
    /// The names that a choice may have.
    pub choices: &'static [&'static str],
}

impl Setting {
    pub(crate) const fn new(path: &'static str, doc: &'static str, range: [f32; 2]) -> Self {
        Self { path, doc, value: SettingValue::Unset, range, is_optional: false, choices: &[] }
    }

    /// A practical `[min, max]` for a slider, given the current value.
    pub fn slider_range(&self) -> [f32; 2] {
        let value = if let SettingValue::Number(value) = self.value { value } else { 1.0 };
        [self.range[0], self.range[1].min((SLIDER_MAX_FACTOR * value).max(1.0))]
    }

    fn accept(&self, value: SettingValue) -> Result<SettingValue<'static>, Error> {
        use SettingValue::{Choice, Flag, Number, Unset};
        let refuse = |expected| Error::Invalid { field: self.path, expected };
        match (self.value, value) {
            (Number(_) | Unset, Number(number)) => {
                in_range(self.path, number, self.range[0], self.range[1]).map(|()| Number(number))
            }
            (_, Unset) if self.is_optional => Ok(Unset),
            (Flag(_), Flag(flag)) => Ok(Flag(flag)),
            (Choice(_), _) => (self.choices.iter().map(|name| Choice(name)).find(|choice| *choice == value))
                .ok_or(Error::NotAChoice { field: self.path, choices: self.choices }),
            (Flag(_), _) => Err(refuse("true or false")),
            (Number(_) | Unset, _) => Err(refuse("a number")),
        }
    }
}

/// A config whose settings can be listed, and changed by name. The axes are left out: they are the engine's.
///
/// ```
/// use clamber::config::{SettingValue, Tunable};
/// use clamber::CharacterConfig;
///
/// let mut config = CharacterConfig::default();
/// config.for_each_setting(|setting| println!("{}: {}", setting.path, setting.doc));
/// config.set("climb.entry.vault", SettingValue::Choice("off"))?;
/// assert_eq!(config.climb.entry.vault, clamber::Entry::Off);
/// # Ok::<(), clamber::Error>(())
/// ```
pub trait Tunable: Editable + Copy {
    /// Calls `visit` with each setting, in the order of the config's fields.
    fn for_each_setting(&self, mut visit: impl FnMut(Setting)) {
        { *self }.edit(Setting::new("", "", [0.0; 2]), &mut |setting| visit(*setting));
    }

    /// The setting at `path`.
    fn setting(&self, path: &str) -> Option<Setting> {
        let mut found = None;
        self.for_each_setting(|setting| found = found.or((setting.path == path).then_some(setting)));
        found
    }

    /// Changes one setting, if `value` is of its kind and in its range. Rules between settings are left to the config's
    /// `validate`, so that several can be changed in any order.
    fn set(&mut self, path: &str, value: SettingValue) -> Result<(), Error> {
        let unknown = Error::Invalid { field: "path", expected: "the path of a setting" };
        let value = self.setting(path).ok_or(unknown)?.accept(value)?;
        self.edit(Setting::new("", "", [0.0; 2]), &mut |setting| {
            setting.value = if setting.path == path { value } else { setting.value };
        });
        Ok(())
    }
}

/// A field of a config. It can't be named outside the crate, which seals [`Tunable`].
pub trait Editable {
    /// Calls `visit` with each setting in this field, and writes back the value that it leaves there.
    fn edit(&mut self, field: Setting, visit: &mut dyn FnMut(&mut Setting));
}

pub(crate) fn edited(mut setting: Setting, visit: &mut dyn FnMut(&mut Setting)) -> SettingValue<'static> {
    // Each line of a doc comment starts with a space, which separates the concatenated lines.
    setting.doc = setting.doc.trim_start();
    visit(&mut setting);
    setting.value
}

impl Editable for f32 {
    fn edit(&mut self, field: Setting, visit: &mut dyn FnMut(&mut Setting)) {
        if let SettingValue::Number(number) = edited(Setting { value: SettingValue::Number(*self), ..field }, visit) {
            *self = number;
        }
    }
}

impl Editable for Option<f32> {
    fn edit(&mut self, field: Setting, visit: &mut dyn FnMut(&mut Setting)) {
        let value = self.map_or(SettingValue::Unset, SettingValue::Number);
        *self = match edited(Setting { value, is_optional: true, ..field }, visit) {
            SettingValue::Number(number) => Some(number),
            _ => None,
        };
    }
}

impl Editable for bool {
    fn edit(&mut self, field: Setting, visit: &mut dyn FnMut(&mut Setting)) {
        *self = edited(Setting { value: SettingValue::Flag(*self), ..field }, visit) == SettingValue::Flag(true);
    }
}

/// Makes an enum that has [`names!`](crate::config::names::names) editable as a `SettingValue::Choice`.
macro_rules! choice {
    ($type:ident) => {
        impl $crate::config::tunable::Editable for $type {
            fn edit(
                &mut self,
                field: $crate::config::tunable::Setting,
                visit: &mut dyn FnMut(&mut $crate::config::tunable::Setting),
            ) {
                use $crate::config::tunable::{Setting, SettingValue::Choice, edited};
                let chosen = edited(Setting { value: Choice(self.name()), choices: Self::NAMES, ..field }, visit);
                *self = *Self::ALL.iter().find(|choice| Choice(choice.name()) == chosen).unwrap_or(self);
            }
        }
    };
}

pub(crate) use choice;
