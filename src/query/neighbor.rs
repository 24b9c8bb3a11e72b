//! The other characters, as the host reports them.

use super::SurfaceId;
use crate::body::space::Capsule;
use glam::Vec3;

/// Another character, in world space. [`Character::as_neighbor`](crate::Character::as_neighbor) describes one of
/// clamber's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Neighbor {
    /// Its collider.
    pub surface: SurfaceId,
    /// The centre of its capsule.
    pub center: Vec3,
    /// Its size.
    pub capsule: Capsule,
    /// In the unit of [`BodyConfig::mass`](crate::BodyConfig::mass).
    pub mass: f32,
    /// Its velocity.
    pub velocity: Vec3,
    /// The velocity that it would have with no other character in its way.
    pub desired_velocity: Vec3,
    /// Its facing direction, or zero. Pilots treat it as its intended direction of travel.
    pub forward: Vec3,
    /// Whether it is walking or falling. One that is in a move, such as a climb, neither pushes nor is pushed.
    pub is_pushable: bool,
}

impl Neighbor {
    /// One that stands still.
    pub fn new(surface: SurfaceId, center: impl Into<Vec3>, capsule: Capsule, mass: f32) -> Self {
        let [velocity, desired_velocity, forward] = [Vec3::ZERO; 3];
        Self { surface, center: center.into(), capsule, mass, velocity, desired_velocity, forward, is_pushable: true }
    }

    /// Sets [`velocity`](Self::velocity), and [`desired_velocity`](Self::desired_velocity) and [`forward`](Self::forward) to match.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vec3>) -> Self {
        let velocity = velocity.into();
        Self { velocity, desired_velocity: velocity, forward: velocity.normalize_or_zero(), ..self }
    }

    /// Whether its bounding sphere overlaps the given sphere.
    #[inline]
    pub fn is_within(&self, center: Vec3, radius: f32) -> bool {
        self.center.distance(center) <= radius + 0.5 * self.capsule.height
    }
}
