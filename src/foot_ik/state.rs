//! What the foot solver remembers between frames.

use super::foot::Foot;
use super::io::Detail;
use super::pelvis::Pelvis;
use super::stride_warping::GroundAhead;

/// Everything about a [`FootIkSolver`](super::FootIkSolver) that changes as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct FootIkState<const LEGS: usize = 2> {
    pub(crate) feet: [Foot; LEGS],
    pub(crate) pelvis: Pelvis,
    pub(crate) ground_ahead: GroundAhead,
    /// Whether the body was on the ground.
    pub(crate) grounded: bool,
    /// The detail in use, if there has been a frame, and how far it has blended in.
    pub(crate) detail: Option<Detail>,
    pub(crate) blend: f32,
}

impl<const LEGS: usize> FootIkState<LEGS> {
    pub(super) fn new() -> Self {
        Self {
            feet: [Foot::default(); LEGS],
            pelvis: Pelvis::default(),
            ground_ahead: GroundAhead::default(),
            grounded: true,
            detail: None,
            blend: 1.0,
        }
    }
}
