//! What a smoother remembers between frames.

use crate::config::settings::{Finite, Rule};
use crate::error::{Error, require};
use crate::math::heading;
use crate::math::smoothing::Spring;
use crate::query::Anchor;
use glam::Vec3;

/// Everything about a [`TurnSmoother`](crate::TurnSmoother) that changes as it plays. Angles are about `up`, by the right-hand rule.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct TurnState {
    pub(crate) forward: Vec3,
    pub(crate) up: Vec3,
    /// The signed angle from `forward` to the goal, in radians. It may exceed π while chasing a circling goal.
    pub(crate) remaining: f32,
    /// Seconds left in which the goal counts as circling.
    pub(crate) chase_left: f32,
    pub(crate) yaw_rate: f32,
    pub(crate) lean: Spring<f32>,
    pub(crate) idle: Idle,
    pub(crate) pivoting: bool,
    pub(crate) anchor: Option<Anchor>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Idle {
    /// Seconds for which the camera has been past `in_place_angle`.
    Waiting(f32),
    TurningInPlace,
}

impl TurnState {
    pub(super) fn facing(forward: Vec3, up: Vec3) -> Result<Self, Error> {
        Finite.check("forward", &forward)?;
        let forward = heading(forward, up);
        require(forward.is_some(), "forward", "a direction across the up axis")?;
        Ok(Self {
            forward: forward.unwrap_or_default(),
            up,
            remaining: 0.0,
            chase_left: 0.0,
            yaw_rate: 0.0,
            lean: Spring::default(),
            idle: Idle::Waiting(0.0),
            pivoting: false,
            anchor: None,
        })
    }
}
