//! The obstacle's local space, and the profile of its face, measured by a few rays.

use crate::figure::basis::Basis;
use crate::math::{atan2, degrees, inverse_lerp_clamped, lerp};
use crate::query::{CheckedWorld, Probe};
use glam::Vec3;

/// How far under the lip the face is measured, in hip heights.
const DEPTHS: [f32; 6] = [0.0, 0.06, 0.14, 0.3, 0.75, 1.4];
/// A face counts as rounded, with no lip to pull on, past these angles from vertical: overall, and in its lower part.
const MIN_ROUNDED_LEAN: f32 = degrees(22.0);
const MIN_ROUNDED_LOWER_LEAN: f32 = degrees(10.0);

/// The origin is where the move crosses the lip, and z is along the travel. Negating `right` mirrors the move.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub origin: Vec3,
    pub basis: Basis,
}

impl Space {
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.origin + self.basis.vector(local)
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        self.basis.to_local(point - self.origin)
    }

    /// A ray cast in this space. Returns the hit's point and normal.
    pub fn ray(
        &self,
        queries: &CheckedWorld,
        probe: Probe,
        from: Vec3,
        direction: Vec3,
        length: f32,
    ) -> Option<(Vec3, Vec3)> {
        let hit = queries.ray(probe, self.point(from), self.basis.vector(direction), length)?;
        Some((self.local(hit.point), self.basis.to_local(hit.normal)))
    }
}

/// The profile of the face under a lip. On a rock or a slab it sticks out in front of the lip.
#[derive(Clone, Copy)]
pub(super) struct Face {
    hip_height: f32,
    /// Its z at each of [`DEPTHS`]. An overhang counts as vertical.
    profile: [f32; DEPTHS.len()],
}

impl Face {
    /// The rays start at z = `column`, where the body started.
    pub fn measure(queries: &CheckedWorld, space: &Space, column: f32, hip_height: f32) -> Self {
        let mut last = 0.0f32;
        let profile = DEPTHS.map(|depth| {
            let from = Vec3::new(0.0, -depth * hip_height, column);
            let hit = (depth > 0.0).then(|| space.ray(queries, Probe::Hand, from, Vec3::Z, -column)).flatten();
            last = hit.map_or(last, |(point, _)| last.min(point.z));
            last
        });
        Self { hip_height, profile }
    }

    /// The face's z at a height relative to the lip.
    pub fn at(&self, height: f32) -> f32 {
        let t = |at: usize| inverse_lerp_clamped(DEPTHS[at - 1], DEPTHS[at], -height / self.hip_height);
        (1..DEPTHS.len()).fold(0.0, |face, at| lerp(face, self.profile[at], t(at)))
    }

    /// Whether it slopes all the way down, as a slab or a boulder does. A roof's slope ends at its eave.
    pub fn is_rounded(&self) -> bool {
        let lower = atan2(self.profile[3] - self.profile[4], (DEPTHS[4] - DEPTHS[3]) * self.hip_height);
        self.lean() > MIN_ROUNDED_LEAN && lower > MIN_ROUNDED_LOWER_LEAN
    }

    /// Its angle from vertical, over a trunk's length under the lip.
    pub fn lean(&self) -> f32 {
        atan2(-self.profile[4], DEPTHS[4] * self.hip_height)
    }
}
