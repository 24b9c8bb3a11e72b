//! The planning budget. Work is counted, never timed, so that a replay does the same work in the same frame. The unit
//! is one step of A*, and the other costs are rough multiples of its time.

use crate::PlannerError;
use clamber::{Observation, Observed, SpatialQuery, Vec3};
use std::cell::Cell;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// Following a line across one polygon.
pub(crate) const CELL_COST: u32 = 2;
/// Finding the polygon at a point.
pub(crate) const LOCATE_COST: u32 = 12;
/// One ray or sweep.
pub(crate) const CAST_COST: u32 = 6;
/// Copying a character and simulating one frame, excluding casts.
pub(crate) const FRAME_COST: u32 = 12;

/// The steps that all of a planner's navigators share in a frame. They take under a millisecond.
const SHARED_STEPS: usize = 10_000;
/// Limits on one navigator's part of `SHARED_STEPS`.
const MIN_ALLOWANCE: usize = 16;
const MAX_ALLOWANCE: usize = 4096;
const MAX_STEPS: u32 = 1_000_000;
/// The longest delay before a link search, in steps: more than its most expensive frame costs.
const STAGGER: u64 = 1024;

/// Counts the navigators that use a planner, by reference count.
#[derive(Debug, Default)]
pub(crate) struct Crowd(Arc<()>);

/// How many steps a navigator gets in each update.
#[derive(Clone, Debug, Default)]
pub(crate) enum Allowance {
    /// Not yet counted by any planner.
    #[default]
    Unregistered,
    /// An equal part of a planner's steps. The outer `Arc` makes a navigator and its rollback clones count as one.
    Shared(Arc<Crowd>),
    Fixed(u32),
}

impl Allowance {
    pub fn fixed(steps: u32) -> Result<Self, PlannerError> {
        let expected = "from 1 to 1,000,000";
        (1..=MAX_STEPS)
            .contains(&steps)
            .then_some(Self::Fixed(steps))
            .ok_or(PlannerError::Invalid { field: "steps", expected })
    }

    /// The steps for an update. A newcomer gets the minimum, as it can't know how many more join in the same frame.
    pub fn steps(&self, crowd: &Crowd) -> u32 {
        match self {
            Self::Fixed(steps) => *steps,
            _ if !self.is_in(crowd) => MIN_ALLOWANCE as u32,
            _ => (SHARED_STEPS / (Arc::strong_count(&crowd.0) - 1)).clamp(MIN_ALLOWANCE, MAX_ALLOWANCE) as u32,
        }
    }

    pub fn join(&mut self, crowd: &Crowd) {
        if !matches!(self, Self::Fixed(_)) && !self.is_in(crowd) {
            *self = Self::Shared(Arc::new(Crowd(crowd.0.clone())));
        }
    }

    fn is_in(&self, crowd: &Crowd) -> bool {
        matches!(self, Self::Shared(own) if Arc::ptr_eq(&own.0, &crowd.0))
    }
}

/// The steps that a navigator has left. A step can't be cut short, so any overrun is deducted from later updates.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    left: i64,
}

impl Budget {
    /// The budget for another update. Unused steps do not carry over.
    pub fn topped_up(self, steps: u32) -> Self {
        Self { left: self.left.min(0) + i64::from(steps) }
    }

    pub fn has_any(&self) -> bool {
        self.left > 0
    }

    pub fn spend(&mut self, steps: u32) {
        self.left -= i64::from(steps);
    }

    /// Adds a pseudo-random delay, seeded by `feet`. A crowd with one goal runs the same trials, and would otherwise
    /// hit each expensive frame together.
    pub fn stagger(&mut self, feet: Vec3) {
        self.spend((xxh3_64(feet.to_array().map(f32::to_le_bytes).as_flattened()) % STAGGER) as u32);
    }
}

/// Runs `job` on `world`, with a tally of what its casts cost.
pub(crate) fn counting<T>(world: &dyn SpatialQuery, job: impl FnOnce(&dyn SpatialQuery, &Cell<u32>) -> T) -> T {
    let tally = Cell::new(0);
    let world = Observed::new(world, |observation| {
        tally.set(
            tally.get() + if let Observation::Ray(..) | Observation::Sweep(..) = observation { CAST_COST } else { 0 },
        );
    });
    job(&world, &tally)
}
