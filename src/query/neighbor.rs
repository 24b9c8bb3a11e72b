//! What a host says of the other characters.

use super::SurfaceId;
use crate::body::space::Capsule;
use glam::Vec3;

/// Another character, in world space. [`Character::as_neighbor`](crate::Character::as_neighbor) describes one of clamber's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Neighbor {
    /// Its collider.
    pub surface: SurfaceId,
    /// The middle of that.
    pub center: Vec3,
    /// Its size.
    pub capsule: Capsule,
    /// In the unit of [`BodyConfig::mass`](crate::BodyConfig::mass).
    pub mass: f32,
    /// How it moves.
    pub velocity: Vec3,
    /// How it would move with no other character in its way.
    pub drive: Vec3,
    /// The way that it faces, or zero. Pilots take that for the way that it means to go.
    pub forward: Vec3,
    /// Whether it walks or falls. One that is in a move neither shoves nor gives way.
    pub is_free: bool,
}

impl Neighbor {
    /// One that stands still.
    pub fn new(surface: SurfaceId, center: impl Into<Vec3>, capsule: Capsule, mass: f32) -> Self {
        let [velocity, drive, forward] = [Vec3::ZERO; 3];
        Self { surface, center: center.into(), capsule, mass, velocity, drive, forward, is_free: true }
    }

    /// Sets [`velocity`](Self::velocity), and [`drive`](Self::drive) and [`forward`](Self::forward) to match.
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vec3>) -> Self {
        let velocity = velocity.into();
        Self { velocity, drive: velocity, forward: velocity.normalize_or_zero(), ..self }
    }

    /// Whether it may reach into a ball.
    #[inline]
    pub fn is_within(&self, center: Vec3, radius: f32) -> bool {
        self.center.distance(center) <= radius + 0.5 * self.capsule.height
    }
}
