//! Loading with errors that name the field, whatever the format's own errors can hold.

use crate::error::Error;
use core::cell::Cell;
use core::fmt;
use serde::Deserializer;

/// Loads a config, an input or a state, as `Deserialize` does, and says which field is at fault.
///
/// ```
/// use clamber::{CharacterConfig, stored::Load};
///
/// let mut config = CharacterConfig::default();
/// config.mover.run_speed = -1.0;
/// let bytes = postcard::to_allocvec(&config)?;
/// let error = CharacterConfig::load(&mut postcard::Deserializer::from_bytes(&bytes)).unwrap_err();
/// assert_eq!(error.to_string(), "`mover.run_speed` is -1, but must be from 0 to 10000000");
/// # Ok::<(), postcard::Error>(())
/// ```
pub trait Load: Readable {
    /// Reads one value from any serde format.
    fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, LoadError<D::Error>> {
        let context = ErrorContext { is_reported: true, ..ErrorContext::default() };
        Self::read(deserializer, &context).map_err(|cause| match context.fault.get() {
            Some(Fault::Refused(error)) => LoadError::Refused(error),
            Some(Fault::Unknown(table, name)) => LoadError::UnknownField { table, name },
            Some(Fault::Unreadable(field)) => LoadError::UnreadableField { field, cause },
            None => LoadError::Unreadable(cause),
        })
    }
}

/// Why [`Load::load`] failed. `E` is the format's own error.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError<E> {
    /// A value is out of its range, or is given twice.
    #[error(transparent)]
    Refused(Error),
    /// There is no such field.
    #[error("`{table}` has no field `{name}`")]
    #[non_exhaustive]
    UnknownField {
        /// The config or input that it was given in.
        table: &'static str,
        /// What was given.
        name: Name,
    },
    /// A field's value is cut short, or of the wrong type.
    #[error("`{field}`: {cause}")]
    #[non_exhaustive]
    UnreadableField {
        /// The field.
        field: &'static str,
        /// What the format says.
        cause: E,
    },
    /// The data is broken outside any named field.
    #[error("{0}")]
    Unreadable(E),
}

/// The first 32 bytes of a name that was read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Name {
    bytes: [u8; 32],
    len: usize,
}

impl Name {
    pub(super) fn new(text: &str) -> Self {
        let mut bytes = [0; 32];
        let len = text.floor_char_boundary(bytes.len());
        bytes[..len].copy_from_slice(&text.as_bytes()[..len]);
        Self { bytes, len }
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), formatter)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

/// `Deserialize`, with somewhere to note a fault. It can't be named outside the crate, which seals [`Load`].
pub trait Readable: Sized {
    /// Whether its errors already name the field at fault.
    const NAMES_ITS_FAULTS: bool = true;

    fn read<'de, D: Deserializer<'de>>(deserializer: D, context: &ErrorContext) -> Result<Self, D::Error>;
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    Refused(Error),
    Unknown(&'static str, Name),
    Unreadable(&'static str),
}

/// Records the innermost fault, which is the first to be noted.
#[derive(Debug, Default)]
pub struct ErrorContext {
    fault: Cell<Option<Fault>>,
    /// Whether the caller gets the fault itself, and not only the format's error.
    pub(super) is_reported: bool,
}

impl ErrorContext {
    pub(crate) fn note(&self, fault: Fault) {
        self.fault.set(self.fault.get().or(Some(fault)));
    }

    /// Notes `fault`, and makes the format's error.
    pub(crate) fn raise<E: serde::de::Error>(&self, fault: Fault, message: impl fmt::Display) -> E {
        self.note(fault);
        E::custom(message)
    }
}
