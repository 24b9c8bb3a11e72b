//! Records a character's casts, for debug drawing.

use bevy::prelude::*;
use clamber::{Observation, Observed, SpatialQuery};
use std::cell::RefCell;

/// Makes `ClamberDebugPlugin` draw this character's probes, targets and refusals. Without it nothing is recorded.
#[derive(Component, Clone, Debug, Default)]
pub struct ClamberDebug {
    pub(crate) step_casts: Vec<Observation>,
    pub(crate) pose_casts: Vec<Observation>,
}

/// Runs `work` on `world`. If there is a `log`, replaces its contents with the casts made.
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
