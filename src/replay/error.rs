//! What can go wrong in a replay.

use crate::Error;

/// Why a recording can't be read or played on.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The bytes are not a whole recording.
    #[error("this is not a clamber recording, or it is damaged")]
    Unreadable,
    /// The library's queries differ from the recorded ones, so this is another version or build of it.
    /// [`Recording::parted_at`](super::Recording::parted_at) gives the frame.
    #[error(
        "the library's questions differ from the recorded ones; replay with the version and features that recorded"
    )]
    Diverged,
    /// The frame was refused, as it was when it was recorded.
    #[error(transparent)]
    Refused(#[from] Error),
}
