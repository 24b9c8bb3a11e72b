//! What a host says of the rigid bodies that it simulates.

use super::SurfaceId;
use glam::{Mat3, Vec3};

/// A rigid body that forces move, in world space. The colliders of one body all give the same answer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct DynamicBody {
    /// In the unit of [`BodyConfig::mass`](crate::BodyConfig::mass), which is kilograms by default.
    pub mass: f32,
    /// Its centre of mass.
    pub center: Vec3,
    /// The columns of its inverse inertia tensor. They are zero for a body that can't turn.
    pub inverse_inertia: [Vec3; 3],
    /// The strength of the engine's gravity, which a character weighs by. Its own is usually stronger, for snappier jumps.
    pub gravity: f32,
}

impl DynamicBody {
    /// One that can't turn.
    pub fn new(mass: f32, center: impl Into<Vec3>, gravity: f32) -> Self {
        Self { mass, center: center.into(), inverse_inertia: [Vec3::ZERO; 3], gravity }
    }

    /// Sets [`inverse_inertia`](Self::inverse_inertia).
    #[must_use]
    pub fn with_inverse_inertia(self, columns: [impl Into<Vec3>; 3]) -> Self {
        Self { inverse_inertia: columns.map(Into::into), ..self }
    }

    /// How the velocity at `point` changes with an `impulse` at another place.
    pub(crate) fn response(&self, impulse: Vec3, at: Vec3, point: Vec3) -> Vec3 {
        let [x, y, z] = self.inverse_inertia;
        let spin = Mat3::from_cols(x, y, z) * (at - self.center).cross(impulse);
        impulse / self.mass + spin.cross(point - self.center)
    }

    /// One over its effective mass, at a point and along a unit vector.
    pub(crate) fn compliance(&self, point: Vec3, direction: Vec3) -> f32 {
        self.response(direction, point, point).dot(direction).max(1.0 / self.mass)
    }
}

/// Which surfaces a sweep is for. A host that reports no [dynamic body](super::SpatialQuery::dynamic_body) may ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SweepFilter {
    /// All that block.
    #[default]
    All,
    /// All but the dynamic bodies of this mass or less.
    HeavierThan(f32),
    /// This one alone.
    Only(SurfaceId),
}

impl SweepFilter {
    /// Whether the sweep is for a surface. `mass` is `None` for one that is not a dynamic body.
    #[inline]
    pub fn admits(&self, id: SurfaceId, mass: impl FnOnce() -> Option<f32>) -> bool {
        match *self {
            Self::All => true,
            Self::HeavierThan(least) => mass().is_none_or(|mass| mass > least),
            Self::Only(only) => id == only,
        }
    }
}
