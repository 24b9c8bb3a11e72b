//! The state of a blocked body: its search for the next hold, and its cached refusal.

use crate::frame::modes::Refusal;
use glam::Vec2;

/// The runner resets it when a move begins, and the moves reset it when the body makes progress.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Stall {
    pub search: Search,
    pub impasse: Option<CachedRefusal>,
}

/// The search for the next hold, which is time-sliced over frames. A direction's x is right and its y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Search {
    #[default]
    Idle,
    Running(Scan),
    /// It failed `ago` seconds back, blocked by `obstacle`. The host does not report changes to static geometry, so a
    /// `retry` runs in the background.
    Failed {
        direction: Vec2,
        obstacle: Option<Refusal>,
        ago: f32,
        retry: Option<Scan>,
    },
}

/// A search's cursor, and its best result so far.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Scan {
    /// A unit vector.
    pub direction: Vec2,
    /// Whether a press of jump asked for it.
    pub is_leap: bool,
    pub next: Candidate,
    /// A poor hold, to take if there is no good one.
    pub fallback: Option<Candidate>,
    pub obstacle: Option<Refusal>,
}

/// A position that a search tries, as grid indices relative to the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Candidate {
    /// An index into `Side::ALL`: straight on, or shifted or turned to one side.
    pub side: u8,
    /// Out from the wall.
    pub out: u8,
    /// Along the search's direction.
    pub along: u8,
    /// Back in toward the wall, and over its top.
    pub inward: u8,
}

/// A cached refusal, so that a stopped body does not measure its obstacle on every frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct CachedRefusal {
    pub refusal: Refusal,
    /// Its age, in seconds.
    pub ago: f32,
}

impl Stall {
    /// With a fresh search along `direction`, which begins `along` steps from the body.
    pub fn searching(direction: Vec2, is_leap: bool, along: u8) -> Self {
        Self { search: Search::Running(Scan::new(direction, is_leap, along)), impasse: None }
    }
}

impl Search {
    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running(_))
    }

    pub fn has_failed(&self) -> bool {
        matches!(self, Self::Failed { .. })
    }

    /// The leap's direction, if the running search is aiming one.
    pub fn leap(&self) -> Option<Vec2> {
        match self {
            Self::Running(scan) if scan.is_leap => Some(scan.direction),
            _ => None,
        }
    }

    pub fn obstacle(&self) -> Option<Refusal> {
        match *self {
            Self::Idle => None,
            Self::Running(Scan { obstacle, .. }) | Self::Failed { obstacle, .. } => obstacle,
        }
    }
}

impl Scan {
    pub fn new(direction: Vec2, is_leap: bool, along: u8) -> Self {
        Self { direction, is_leap, next: Candidate { along, ..Candidate::default() }, fallback: None, obstacle: None }
    }

    pub fn failed(self) -> Search {
        Search::Failed { direction: self.direction, obstacle: self.obstacle, ago: 0.0, retry: None }
    }
}
