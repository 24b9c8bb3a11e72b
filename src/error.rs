/// Why a call was refused. The controller's state is as it was before the call.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside its range, or is not a number.
    #[error("`{field}` is {value}, but must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// The setting or input at fault.
        field: &'static str,
        /// What was given. For a vector, the component at fault.
        value: f32,
        /// The least valid value.
        min: f32,
        /// The greatest valid value.
        max: f32,
    },
    /// A value breaks a rule that is not a range.
    #[error("`{field}` must be {expected}")]
    #[non_exhaustive]
    Invalid {
        /// The setting or input at fault.
        field: &'static str,
        /// What would be valid.
        expected: &'static str,
    },
    /// A name is not one of those that a setting may have.
    #[error("`{field}` must be one of {choices:?}")]
    #[non_exhaustive]
    NotAChoice {
        /// The setting at fault.
        field: &'static str,
        /// What would be valid.
        choices: &'static [&'static str],
    },
    /// The host's [`SpatialQuery`](crate::SpatialQuery) gave an answer that can't be used.
    #[error("the host answered with a bad `{field}`: it must be finite, and no larger than 1e9")]
    #[non_exhaustive]
    HostAnswer {
        /// The part of the answer at fault.
        field: &'static str,
    },
}

impl Error {
    /// The setting, input or part of an answer that is at fault.
    pub fn field(&self) -> &'static str {
        match *self {
            Self::OutOfRange { field, .. }
            | Self::Invalid { field, .. }
            | Self::NotAChoice { field, .. }
            | Self::HostAnswer { field } => field,
        }
    }
}

pub(crate) fn in_range(field: &'static str, value: f32, min: f32, max: f32) -> Result<(), Error> {
    if value >= min && value <= max { Ok(()) } else { Err(Error::OutOfRange { field, value, min, max }) }
}

pub(crate) fn require(holds: bool, field: &'static str, expected: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid { field, expected }) }
}
