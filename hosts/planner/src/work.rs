//! Work is counted, never timed, so that a replay does the same in the same frame. The unit is one step of A*, and the
//! other prices are roughly how many of those take as long.

use crate::PlannerError;
use clamber::{Observation, Observed, SpatialQuery, Vec3};
use std::cell::Cell;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// Following a line across one polygon.
pub(crate) const CELL: u32 = 2;
/// Finding the polygon at a point.
pub(crate) const LOCATE: u32 = 12;
/// One ray or sweep.
pub(crate) const CAST: u32 = 6;
/// Copying a character and playing a frame of it, but for the casts.
pub(crate) const FRAME: u32 = 12;

/// The steps that a planner's navigators share in a frame, which take under a millisecond, and the least and the most that
/// one of them gets.
const SHARED_STEPS: usize = 10_000;
const SHARE: [usize; 2] = [16, 4096];
const MAX_STEPS: u32 = 1_000_000;
/// The most steps that a search for a link is put off by: more than its dearest frame costs.
const STAGGER: u64 = 1024;

/// Counts the navigators that use a planner.
#[derive(Debug, Default)]
pub(crate) struct Crowd(Arc<()>);

/// A navigator's part of the work.
#[derive(Clone, Debug, Default)]
pub(crate) enum Share {
    /// It has yet to meet a planner.
    #[default]
    Unseated,
    /// Its clones, which are kept for rollback, count as one with it.
    Seat(Arc<Crowd>),
    Fixed(u32),
}

impl Share {
    pub fn fixed(steps: u32) -> Result<Self, PlannerError> {
        let expected = "from 1 to 1,000,000";
        (1..=MAX_STEPS)
            .contains(&steps)
            .then_some(Self::Fixed(steps))
            .ok_or(PlannerError::Invalid { field: "steps", expected })
    }

    /// The steps for an update. A newcomer gets the least, as it can't know how many more come in the same frame.
    pub fn steps(&self, crowd: &Crowd) -> u32 {
        match self {
            Self::Fixed(steps) => *steps,
            _ if !self.is_in(crowd) => SHARE[0] as u32,
            _ => (SHARED_STEPS / (Arc::strong_count(&crowd.0) - 1)).clamp(SHARE[0], SHARE[1]) as u32,
        }
    }

    pub fn join(&mut self, crowd: &Crowd) {
        if !matches!(self, Self::Fixed(_)) && !self.is_in(crowd) {
            *self = Self::Seat(Arc::new(Crowd(crowd.0.clone())));
        }
    }

    fn is_in(&self, crowd: &Crowd) -> bool {
        matches!(self, Self::Seat(seat) if Arc::ptr_eq(&seat.0, &crowd.0))
    }
}

/// The work that a navigator may still do. A step can't be cut short, so what it overruns by is owed by later updates.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    left: i64,
}

impl Budget {
    /// The budget for another update. Nothing is saved up.
    pub fn topped_up(self, steps: u32) -> Self {
        Self { left: self.left.min(0) + i64::from(steps) }
    }

    pub fn has_any(&self) -> bool {
        self.left > 0
    }

    pub fn spend(&mut self, steps: u32) {
        self.left -= i64::from(steps);
    }

    /// Waits for a while that depends on `feet`. A crowd with one goal plays the same trials, and would otherwise come
    /// to each dear frame of them together.
    pub fn stagger(&mut self, feet: Vec3) {
        self.spend((xxh3_64(feet.to_array().map(f32::to_le_bytes).as_flattened()) % STAGGER) as u32);
    }
}

/// Runs `job` on `world`, with a tally of what its casts cost.
pub(crate) fn counting<T>(world: &dyn SpatialQuery, job: impl FnOnce(&dyn SpatialQuery, &Cell<u32>) -> T) -> T {
    let tally = Cell::new(0);
    let world = Observed::new(world, |observation| {
        tally.set(tally.get() + if let Observation::Ray(..) | Observation::Sweep(..) = observation { CAST } else { 0 });
    });
    job(&world, &tally)
}
