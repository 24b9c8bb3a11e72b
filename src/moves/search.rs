//! What a search for the next hold remembers between frames.

use crate::frame::modes::Refusal;
use glam::Vec2;

/// A search that is spread over frames. The runner keeps it, and starts it afresh with each move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Search {
    /// How far it has got.
    pub stage: SearchStage,
    /// The way that it looks, as a unit vector: x is right and y is up.
    pub direction: Vec2,
    /// Whether a press of jump asked for it.
    pub is_leap: bool,
    /// The place to try next.
    pub next: Candidate,
    /// The best poor hold so far, to take if there is no good one.
    pub fallback: Option<Candidate>,
    /// What has been in its way.
    pub obstacle: Option<Refusal>,
    /// Why the body, which has been stopped since, could not get over what is ahead.
    pub impasse: Option<Impasse>,
    /// Whether the stick has stayed up since it took the body over a thin top. This alone outlasts a move.
    pub has_crossed: bool,
}

/// A refusal that stands for a while, so that a stopped body does not measure its obstacle on every frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Impasse {
    /// What was in the way.
    pub refusal: Refusal,
    /// How many seconds ago that was found.
    pub ago: f32,
}

/// How far a [`Search`] has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum SearchStage {
    /// Nothing has asked for one.
    #[default]
    Idle,
    /// There are places left to try.
    Running,
    /// It found nothing, this many seconds ago.
    Failed(f32),
}

/// A place that a [`Search`] tries, as whole steps from the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Candidate {
    /// Straight on, or shifted to one side.
    pub side: u8,
    /// Out from the wall.
    pub out: u8,
    /// Along the search's direction.
    pub along: u8,
    /// Back in toward the wall, and over its top.
    pub inward: u8,
}

impl Impasse {
    /// One that has just been found.
    pub fn new(refusal: Refusal) -> Self {
        Self { refusal, ago: 0.0 }
    }
}

impl Candidate {
    /// A candidate from its steps.
    pub fn new(side: u8, out: u8, along: u8, inward: u8) -> Self {
        Self { side, out, along, inward }
    }
}

impl Search {
    /// A fresh search along `direction`, beginning `along` steps from the body.
    #[must_use]
    pub fn restarted(self, direction: Vec2, is_leap: bool, along: u8) -> Self {
        let next = Candidate { along, ..Candidate::default() };
        Self { stage: SearchStage::Running, direction, is_leap, next, ..self.forgotten() }
    }

    /// Drops it, as the body has got somewhere or something else has changed.
    #[must_use]
    pub fn forgotten(self) -> Self {
        Self { has_crossed: self.has_crossed, ..Self::default() }
    }
}
