//! Keeps a character's casts, to be drawn.

use bevy::prelude::*;
use clamber::{Observation, Observed, SpatialQuery};
use std::cell::RefCell;

/// On a character, has `ClamberDebugPlugin` draw its probes, targets and refusals. Without it nothing is recorded.
#[derive(Component, Clone, Debug, Default)]
pub struct ClamberDebug {
    pub(crate) of_step: Vec<Observation>,
    pub(crate) of_feet: Vec<Observation>,
}

/// Does `work` on `world`, and if there is a `log`, replaces it with the casts made.
pub(crate) fn recording<T>(
    world: &impl SpatialQuery,
    log: Option<&mut Vec<Observation>>,
    work: impl FnOnce(&dyn SpatialQuery) -> T,
) -> T {
    let Some(log) = log else { return work(world) };
    log.clear();
    let log = RefCell::new(log);
    work(&Observed::new(world, |seen| log.borrow_mut().push(seen)))
}
