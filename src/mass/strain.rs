//! What hits and pushes are doing to the body, for its figure to show.

use crate::config::settings::Finite;
use crate::math::smoothing::decay;
use crate::reflect::reflected_record;
use glam::Vec3;

/// The half-life of a knock, in seconds, and the share of a hard hit under which it is forgotten.
const KNOCK_HALF_LIFE: f32 = 0.12;
const FORGOTTEN: f32 = 0.01;

reflected_record! {
    /// What hits and pushes are doing to a body. Each lasts for more than a step, so a figure can be drawn at any rate.
    #[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
    pub struct Strain in "strain" {
        /// The change of velocity from hits and impulses, fading by half every 0.12 s. The figure flinches along it.
        knock: Vec3 = Vec3::ZERO, with_knock(impl Into<Vec3>), Finite;
        /// The velocity that other characters force on it. The figure staggers with that.
        shove: Vec3 = Vec3::ZERO, with_shove(impl Into<Vec3>), Finite;
        /// The way that it is pushing a dynamic body: a unit vector, or zero. The figure leans on that with its hands.
        pushing: Vec3 = Vec3::ZERO, with_pushing(impl Into<Vec3>), Finite;
    }
}

impl Strain {
    /// The start of the next frame's. `hard_hit` is a speed.
    #[inline]
    pub(crate) fn faded(&self, hard_hit: f32, dt: f32) -> Self {
        let is_felt = self.knock != Vec3::ZERO && self.knock.length() > FORGOTTEN * hard_hit;
        Self::DEFAULT.with_knock(if is_felt { self.knock * (1.0 - decay(KNOCK_HALF_LIFE, dt)) } else { Vec3::ZERO })
    }
}
