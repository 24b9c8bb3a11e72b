//! What the stages of a figure's frame share.

use super::io::FigureInput;
use super::rig::FigureRig;
use super::targets::LimbTargets;
use crate::foot_ik::Detail;
use crate::frame::modes::Mode;
use crate::math::flatten;
use crate::query::CheckedWorld;
use glam::Vec3;

/// Running speed, in leg lengths a second.
pub(super) const RUNNING: f32 = 5.2;

/// The input at the drawn root, with a move's limb targets. It derefs to the [`FigureInput`].
pub(crate) struct DrawnInput {
    pub input: FigureInput,
    pub limbs: LimbTargets,
    /// Where a move's key poses put the hips, in world space.
    pub keyed_hips: Vec3,
    /// How firmly the hips are pinned there, from 0 to 1.
    pub keyed_hips_weight: f32,
    /// The weight of the procedural spine curl, sway and head look. It falls to 0 as a move's clip takes over.
    pub procedural_trunk_weight: f32,
}

impl core::ops::Deref for DrawnInput {
    type Target = FigureInput;

    fn deref(&self) -> &FigureInput {
        &self.input
    }
}

pub(super) struct FigureFrame<'a> {
    pub rig: &'a FigureRig,
    pub input: &'a DrawnInput,
    pub queries: &'a CheckedWorld<'a>,
    /// The time that blends advance by.
    pub dt: f32,
}

impl FigureFrame<'_> {
    pub fn up(&self) -> Vec3 {
        self.input.root.rotation * self.rig.axes.up()
    }

    /// The unit of length for motion limits: the rig's `build`, falling to its leg length at low speeds on the ground.
    pub fn scale(&self) -> f32 {
        let (leg, build) = (self.rig.leg_length(), self.rig.body_size());
        if self.input.mode == Mode::Ground { (self.horizontal_speed() / RUNNING).max(leg).min(build) } else { build }
    }

    /// Horizontal speed.
    pub fn horizontal_speed(&self) -> f32 {
        flatten(self.input.velocity, self.up()).length()
    }

    /// Whether to spend casts on keeping bones out of the level.
    pub fn may_query(&self) -> bool {
        self.input.detail == Detail::Full && self.dt > 0.0
    }
}
