//! What a move tells the game.

use crate::body::space::Pose;
use crate::frame::modes::{Mode, Move, Phase};
use crate::motion::{Carried, Motion};
use glam::Vec3;

/// How a move shows in the outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
#[non_exhaustive]
pub struct Status {
    /// What it is doing. A game's move may borrow a built-in one's name, to have the same clips played.
    pub action: Move,
    /// The mode that this is a part of.
    pub mode: Mode,
    /// Its progress, if it has a fixed duration.
    pub timing: Option<Timing>,
    /// Whether the outputs give its speed and direction over a wall, for a blend space.
    pub moves_over_wall: bool,
    /// Whether a hanging body has its feet on the wall.
    pub braced: bool,
}

impl Status {
    /// `action` in its usual mode, with no timing and no flags.
    pub const fn of(action: Move) -> Self {
        Self { action, mode: action.mode(), timing: None, moves_over_wall: false, braced: false }
    }

    /// Sets [`mode`](Self::mode).
    #[must_use]
    pub const fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Sets [`timing`](Self::timing).
    #[must_use]
    pub fn with_timing(self, timing: impl Into<Option<Timing>>) -> Self {
        Self { timing: timing.into(), ..self }
    }

    /// Sets [`moves_over_wall`](Self::moves_over_wall).
    #[must_use]
    pub const fn with_moves_over_wall(self, moves_over_wall: bool) -> Self {
        Self { moves_over_wall, ..self }
    }

    /// Sets [`braced`](Self::braced).
    #[must_use]
    pub const fn with_braced(self, braced: bool) -> Self {
        Self { braced, ..self }
    }
}

impl Carried for Status {
    fn carry(&mut self, motion: &Motion) {
        if let Some(Timing { lip, end, .. }) = &mut self.timing {
            *lip = lip.map(|lip| motion.point(lip));
            *end = end.map(|end| Pose::new(motion.point(end.position), motion.rotation(end.rotation)));
        }
    }
}

/// The progress of a move that takes a set time. It becomes the outputs' [`Traversal`](crate::Traversal).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
#[non_exhaustive]
pub struct Timing {
    /// Its stage.
    pub phase: Phase,
    /// From 0 to 1.
    pub progress: f32,
    /// How long the whole takes, in seconds.
    pub duration: f32,
    /// The point on an edge that the hands go to.
    pub lip: Option<Vec3>,
    /// The body's centre and rotation at the end.
    pub end: Option<Pose>,
}

impl Timing {
    /// At `progress` (0 to 1) through `duration` seconds, in [`Phase::Approach`].
    pub const fn new(progress: f32, duration: f32) -> Self {
        Self { phase: Phase::Approach, progress, duration, lip: None, end: None }
    }
}
