//! The rigid bodies that the host simulates.

use super::SurfaceId;
use glam::{Mat3, Vec3};

/// A simulated rigid body, in world space. All colliders of one body report the same values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct DynamicBody {
    /// In the unit of [`BodyConfig::mass`](crate::BodyConfig::mass), which is kilograms by default.
    pub mass: f32,
    /// Its centre of mass.
    pub center: Vec3,
    /// The columns of its world-space inverse inertia tensor. They are zero for a body that can't rotate.
    pub inverse_inertia: [Vec3; 3],
    /// The magnitude of the engine's gravity, which sets a character's weight on the body. The character's own gravity
    /// is usually stronger, for snappier jumps.
    pub gravity: f32,
}

impl DynamicBody {
    /// A body that can't rotate.
    pub fn new(mass: f32, center: impl Into<Vec3>, gravity: f32) -> Self {
        Self { mass, center: center.into(), inverse_inertia: [Vec3::ZERO; 3], gravity }
    }

    /// Sets [`inverse_inertia`](Self::inverse_inertia).
    #[must_use]
    pub fn with_inverse_inertia(self, columns: [impl Into<Vec3>; 3]) -> Self {
        Self { inverse_inertia: columns.map(Into::into), ..self }
    }

    /// The change in velocity at `point` from an `impulse` applied at `at`.
    pub(crate) fn response(&self, impulse: Vec3, at: Vec3, point: Vec3) -> Vec3 {
        let [x, y, z] = self.inverse_inertia;
        let spin = Mat3::from_cols(x, y, z) * (at - self.center).cross(impulse);
        impulse / self.mass + spin.cross(point - self.center)
    }

    /// The inverse effective mass at `point`, along the unit vector `direction`.
    pub(crate) fn inverse_mass_at(&self, point: Vec3, direction: Vec3) -> f32 {
        self.response(direction, point, point).dot(direction).max(1.0 / self.mass)
    }
}

/// Which surfaces a sweep can hit. A host that reports no [dynamic body](super::SpatialQuery::dynamic_body) may ignore
/// it.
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
    /// Whether a surface passes the filter. `mass` returns `None` if it is not a dynamic body.
    #[inline]
    pub fn admits(&self, id: SurfaceId, mass: impl FnOnce() -> Option<f32>) -> bool {
        match *self {
            Self::All => true,
            Self::HeavierThan(least) => mass().is_none_or(|mass| mass > least),
            Self::Only(only) => id == only,
        }
    }
}
