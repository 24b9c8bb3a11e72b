//! The host's answer about water.

use super::SurfaceId;
use glam::Vec3;

/// The water at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Water {
    /// From the point up to the top of the volume that it is in.
    pub depth: f32,
    /// The volume, as a surface. A swimmer rides it, so a pool on a ship goes with the ship.
    pub surface: SurfaceId,
    /// How fast the water flows through that volume, in world axes.
    pub current: Vec3,
}

impl Water {
    /// Still water.
    pub fn new(depth: f32, surface: SurfaceId) -> Self {
        Self { depth, surface, current: Vec3::ZERO }
    }

    /// Sets [`current`](Self::current).
    #[must_use]
    pub fn with_current(self, current: impl Into<Vec3>) -> Self {
        Self { current: current.into(), ..self }
    }

    /// The deeper of two volumes that overlap. The order that they are found in makes no difference.
    #[must_use]
    pub fn or_deeper(self, other: Self) -> Self {
        if (other.depth, other.surface) > (self.depth, self.surface) { other } else { self }
    }
}
