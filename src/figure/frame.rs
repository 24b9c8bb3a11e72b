//! What the stages of a figure's frame share.

use super::io::FigureInput;
use super::rig::FigureRig;
use super::targets::LimbTargets;
use crate::foot_ik::Detail;
use crate::frame::modes::Mode;
use crate::math::flatten;
use crate::query::Scout;
use glam::Vec3;

/// A run, in leg lengths a second.
pub(super) const RUNNING: f32 = 5.2;

/// The input at the drawn root, with a move's limb targets. It has every field of a [`FigureInput`].
pub(crate) struct DrawnInput {
    pub input: FigureInput,
    pub limbs: LimbTargets,
    /// Where a move's key poses put the hips, and how exactly, from 0 to 1.
    pub keyed_hips: (Vec3, f32),
    /// From 1 to 0, as a game's clip for a move takes over the spine's curve and sway, and the head.
    pub own_trunk: f32,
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
    pub scout: &'a Scout<'a>,
    /// The time that blends advance by.
    pub dt: f32,
}

impl FigureFrame<'_> {
    pub fn up(&self) -> Vec3 {
        self.input.root.rotation * self.rig.axes.up()
    }

    /// The length that limits of motion are in. At a walk it is the leg's, and otherwise that of a person of its build.
    pub fn scale(&self) -> f32 {
        let (leg, build) = (self.rig.leg_length(), self.rig.build());
        if self.input.mode == Mode::Ground { (self.level_speed() / RUNNING).max(leg).min(build) } else { build }
    }

    pub fn level_speed(&self) -> f32 {
        flatten(self.input.velocity, self.up()).length()
    }

    /// Whether to spend casts on keeping bones out of the level.
    pub fn may_ask(&self) -> bool {
        self.input.detail == Detail::Full && self.dt > 0.0
    }
}
