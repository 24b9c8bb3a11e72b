//! Other characters.

use crate::values::ClamberVec3;
use clamber::{Capsule, Neighbor, SurfaceId};

/// Another character, in world space. `clamber_character_as_neighbor` describes one of clamber's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberNeighbor {
    /// Its collider.
    pub surface: u64,
    /// The centre of its capsule.
    pub center: ClamberVec3,
    pub radius: f32,
    pub height: f32,
    pub mass: f32,
    pub velocity: ClamberVec3,
    /// The velocity that it would have with no other character in its way.
    pub desired_velocity: ClamberVec3,
    /// Its facing direction, or zero.
    pub forward: ClamberVec3,
    /// Whether it is in a move, such as a climb, and so neither pushes nor is pushed.
    pub is_busy: u32,
}

impl From<Neighbor> for ClamberNeighbor {
    fn from(
        Neighbor { surface, center, capsule, mass, velocity, desired_velocity, forward, is_pushable, .. }: Neighbor,
    ) -> Self {
        let [center, velocity, desired_velocity, forward] =
            [center, velocity, desired_velocity, forward].map(Into::into);
        let (Capsule { radius, height, .. }, is_busy) = (capsule, (!is_pushable).into());
        Self { surface: surface.0, center, radius, height, mass, velocity, desired_velocity, forward, is_busy }
    }
}

impl From<ClamberNeighbor> for Neighbor {
    fn from(given: ClamberNeighbor) -> Self {
        let mut it =
            Self::new(SurfaceId(given.surface), given.center, Capsule::new(given.radius, given.height), given.mass);
        [it.velocity, it.desired_velocity, it.forward] =
            [given.velocity, given.desired_velocity, given.forward].map(Into::into);
        it.is_pushable = given.is_busy == 0;
        it
    }
}
