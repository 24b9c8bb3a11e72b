//! The messages that the plugin sends.

use bevy::prelude::*;

/// Something that a character did: a jump, a landing, the start of a climb.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClamberEvent {
    /// The character.
    pub entity: Entity,
    /// What happened.
    pub event: clamber::Event,
}

/// A foot coming down or going up, for sounds and decals.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// The character.
    pub entity: Entity,
    /// Which leg, in the order of its [`BoneNames`](crate::BoneNames). A biped's left is 0.
    pub leg: usize,
    /// True as it is planted, false as it lifts.
    pub planted: bool,
    /// The point on the ground, in world space.
    pub point: Vec3,
    /// The ground's normal there.
    pub normal: Vec3,
    /// The collider under the foot.
    pub surface: Entity,
}

/// A clip that [`ClamberAnimations::play`](crate::ClamberAnimations::play) started has finished, or a move has
/// interrupted it.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipFinished {
    /// The character.
    pub entity: Entity,
    /// The clip's name.
    pub name: String,
}

/// Something is wrong with a character. It is sent, and logged, when the problem first appears.
#[derive(Message, Clone, Debug, PartialEq, thiserror::Error)]
#[error("{entity}: {problem}")]
#[non_exhaustive]
pub struct ClamberError {
    /// The character.
    pub entity: Entity,
    /// What is wrong.
    pub problem: Problem,
}

/// What can be wrong with a character.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// A setting, an input or a pose was refused.
    #[error(transparent)]
    Refused(#[from] clamber::Error),
    /// Bones were not found among the character's descendants.
    #[error("no bones are named {missing:?}; the names that exist are {existing:?}")]
    #[non_exhaustive]
    MissingBones {
        /// The names looked for. With no [`BoneNames`](crate::BoneNames), those of the closest known naming convention.
        missing: Vec<String>,
        /// The names of all the descendants.
        existing: Vec<String>,
    },
    /// The bones were found, but are not joined as limbs on one body.
    #[error("the skeleton does not fit: {0}")]
    BadSkeleton(String),
    /// Its clips could not be baked, or one could not be played.
    #[error("its clips are refused: {0}")]
    BadClips(String),
    /// Routes could not be baked, or a goal was refused.
    #[cfg(feature = "planner")]
    #[error(transparent)]
    Planner(clamber_planner::PlannerError),
}

/// Reports an error once, when it first appears, however many frames repeat it. Errors are compared by field.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ErrorLatch {
    sent: Option<&'static str>,
    latest: Option<clamber::Error>,
}

impl ErrorLatch {
    pub fn record<T>(&mut self, result: Result<T, clamber::Error>) -> Option<T> {
        self.latest = result.as_ref().err().copied();
        result.ok()
    }

    fn take_unreported(&mut self, entity: Entity) -> Option<ClamberError> {
        let sent = std::mem::replace(&mut self.sent, self.latest.map(|error| error.field()));
        self.latest.filter(|_| sent != self.sent).map(|error| ClamberError { entity, problem: error.into() })
    }
}

/// A controller's errors: from setting its config, and from updating it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ErrorLatches {
    pub config: ErrorLatch,
    pub update: ErrorLatch,
}

impl ErrorLatches {
    pub fn take_unreported(&mut self, entity: Entity) -> impl Iterator<Item = ClamberError> {
        [&mut self.config, &mut self.update].into_iter().filter_map(move |latch| latch.take_unreported(entity))
    }
}

pub(crate) fn log_errors(mut errors: MessageReader<ClamberError>) {
    errors.read().for_each(|error| error!("{error}"));
}
