//! Work is counted, never timed, so that a replay does the same in the same frame. The unit is one step of A*, and the
//! other prices are roughly how many of those take as long.

use crate::PlannerError;
use clamber::{Observation, Observed, SpatialQuery, Vec3};
use std::cell::Cell;
use xxhash_rust::xxh3::xxh3_64;

/// Following a line across one polygon.
pub(crate) const CELL: u32 = 2;
/// Finding the polygon at a point.
pub(crate) const LOCATE: u32 = 12;
/// One ray or sweep.
pub(crate) const CAST: u32 = 6;
/// Copying a character and playing a frame of it, but for the casts.
pub(crate) const FRAME: u32 = 12;

/// An update's steps: about half of the 10 µs that each of 200 navigators has in 2 ms. The pilot needs the rest.
const DEFAULT_STEPS: u32 = 64;
const MAX_STEPS: u32 = 1_000_000;
/// The most steps that a search for a link is put off by: more than its dearest frame costs.
const STAGGER: u64 = 1024;

/// The work that a navigator may do. A step can't be cut short, so what it overruns by is owed by later updates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    steps: u32,
    left: i64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: DEFAULT_STEPS, left: 0 }
    }
}

impl Budget {
    pub fn set(&mut self, steps: u32) -> Result<(), PlannerError> {
        if !(1..=MAX_STEPS).contains(&steps) {
            return Err(PlannerError::Invalid { field: "steps", expected: "from 1 to 1,000,000" });
        }
        self.steps = steps;
        Ok(())
    }

    /// The budget for another update. Nothing is saved up.
    pub fn topped_up(self) -> Self {
        Self { left: self.left.min(0) + i64::from(self.steps), ..self }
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
