//! What the stages of a figure's frame share.

use super::io::FigureInput;
use super::rig::FigureRig;
use crate::foot_ik::Detail;
use crate::query::Scout;

pub(super) struct FigureFrame<'a> {
    pub rig: &'a FigureRig,
    pub input: &'a FigureInput,
    pub scout: &'a Scout<'a>,
    /// The time that blends advance by.
    pub dt: f32,
}

impl FigureFrame<'_> {
    /// Whether to spend casts on keeping bones out of the level.
    pub fn may_ask(&self) -> bool {
        self.input.detail == Detail::Full && self.dt > 0.0
    }
}
