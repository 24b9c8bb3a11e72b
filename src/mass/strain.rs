//! Hits and pushes, for the figure's reactions.

use crate::config::settings::Finite;
use crate::math::smoothing::decay;
use crate::reflect::reflected_record;
use glam::Vec3;

/// In seconds.
const KNOCK_HALF_LIFE: f32 = 0.12;
/// A knock under this fraction of a hard hit is dropped to zero.
const MIN_KNOCK_FRACTION: f32 = 0.01;

reflected_record! {
    /// What hits and pushes are doing to a body. Each lasts for more than a step, so a figure can be drawn at any rate.
    #[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
    pub struct Strain in "strain" {
        /// The change of velocity from hits and impulses, fading by half every 0.12 s. The figure flinches along it.
        knock: Vec3 = Vec3::ZERO, with_knock(impl Into<Vec3>), Finite;
        /// The velocity that other characters force on it. The figure staggers with that.
        shove: Vec3 = Vec3::ZERO, with_shove(impl Into<Vec3>), Finite;
        /// The direction in which it is pushing a dynamic body: a unit vector, or zero. The figure leans on that with
        /// its hands.
        pushing: Vec3 = Vec3::ZERO, with_pushing(impl Into<Vec3>), Finite;
    }
}

impl Strain {
    /// The next frame's starting value: the knock decayed, and the rest cleared. `hard_hit` is a speed.
    #[inline]
    pub(crate) fn faded(&self, hard_hit: f32, dt: f32) -> Self {
        let is_felt = self.knock != Vec3::ZERO && self.knock.length() > MIN_KNOCK_FRACTION * hard_hit;
        Self::DEFAULT.with_knock(if is_felt { self.knock * (1.0 - decay(KNOCK_HALF_LIFE, dt)) } else { Vec3::ZERO })
    }
}
