//! Places where the navmesh could not be built. They are recorded, so that one failure does not fail the bake.

use crate::PlannerError;
use clamber::Vec3;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Skipped {
    near: Vec3,
    reason: String,
}

impl Skipped {
    pub fn new(near: Vec3, reason: String) -> Self {
        Self { near, reason }
    }

    pub fn to_error(&self) -> PlannerError {
        PlannerError::Navmesh { near: self.near, reason: self.reason.clone() }
    }
}

/// Runs a stage of rerecast, and turns a panic into an error. Its known limits are checked beforehand, but its clipping
/// and triangulation can still panic through rounding.
pub(crate) fn guarded<T>(stage: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<T, String> {
    let result = catch_unwind(AssertUnwindSafe(stage)).map_err(|_| "rerecast panicked")?;
    result.map_err(|error| error.to_string())
}
