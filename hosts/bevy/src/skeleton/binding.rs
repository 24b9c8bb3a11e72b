//! What a skeleton keeps between frames.

use super::fit::Fit;
use super::names::BoneNames;
use super::rig::{RestPoses, Rig};
use super::solver::Solver;
use crate::messages::ErrorLatches;
use crate::{FootIkConfig, Footstep, Problem};
use bevy::prelude::*;
use clamber::Nearby;
use clamber::figure::LevelOfDetail;

/// A skeleton's link to its bone entities, which is rebuilt when they change.
#[derive(Component, Default)]
pub(crate) struct Binding {
    pub(super) bound: Option<Bound>,
    /// `rest_poses` and `fit` are carried over to the next binding.
    pub(super) rest_poses: RestPoses,
    pub(super) fit: Option<Fit>,
    /// Seconds spent without finding the bones.
    pub(super) waited: f32,
    pub(super) reported: Option<Problem>,
}

impl Binding {
    /// The rig that the character's config is fitted to.
    #[cfg(feature = "planner")]
    pub fn fitted_rig(&self) -> Option<&clamber::FigureRig> {
        self.fit.as_ref().map(|fit| &fit.rig)
    }
}

pub(super) struct Bound {
    pub rig: Rig,
    pub solver: Solver,
    /// The scale and the names that it was bound with. A change to either binds it again.
    pub scale: f32,
    pub names: Option<BoneNames>,
    /// The character's count of teleports, as last seen.
    pub teleports: u32,
    /// The config last passed to `solver`, valid or not. Change ticks would miss one set while there were no bones to
    /// solve.
    pub last_config: Option<FootIkConfig>,
    /// Each joint's local transform before and after IK. `posed` is empty once the bones are restored.
    pub animated: Vec<Transform>,
    pub posed: Vec<Transform>,
    /// The last solved pose, reused on the frames that the level of detail skips.
    pub last_solved: Vec<Transform>,
    pub lod: LevelOfDetail,
    pub nearby: Box<Nearby>,
    pub footsteps: Vec<Footstep>,
    pub errors: ErrorLatches,
}
