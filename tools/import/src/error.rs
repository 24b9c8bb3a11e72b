/// Why an asset was refused. A [`Baker`](crate::Baker) is as it was before the call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// A file can't be opened.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// A file is not of its format, or an asset's parts do not agree.
    #[error("{0}")]
    Malformed(String),
    /// Something is past a stated size.
    #[error("{what} is {size}, but must be at most {max}")]
    TooLarge {
        /// What was measured.
        what: String,
        /// Its size.
        size: u64,
        /// The limit.
        max: u64,
    },
    /// A transform has NaN or an infinity, or has no rotation.
    #[error("{place} has a transform for `{bone}` that is not finite, or whose quaternion is zero")]
    NotFinite {
        /// The rest pose, or a clip and a time.
        place: String,
        /// The bone's name.
        bone: String,
    },
    /// The skeleton is not a biped's.
    #[error("it has no humanoid: {0}")]
    NoHumanoid(String),
    /// A tag names no clip.
    #[error("no clip is named `{0}`")]
    UnknownClip(String),
    /// A tag can't be read, or does not fit its clip.
    #[error("a tag is wrong: {0}")]
    BadTag(String),
    /// There is nothing to bake.
    #[error("there are no clips")]
    NoClips,
}

pub(crate) fn at_most(what: impl Into<String>, size: usize, max: usize) -> Result<(), ImportError> {
    match size <= max {
        true => Ok(()),
        false => Err(ImportError::TooLarge { what: what.into(), size: size as u64, max: max as u64 }),
    }
}

pub(crate) fn malformed(cause: impl ToString) -> ImportError {
    ImportError::Malformed(cause.to_string())
}
