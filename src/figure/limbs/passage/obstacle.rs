//! The obstacle's own space, and its shape as a few rays find it.

use crate::figure::basis::Basis;
use crate::math::{atan2, degrees, inverse_lerp_clamped, lerp};
use crate::query::{Probe, Scout};
use glam::Vec3;

/// How far under the lip the face is measured, in hip heights.
const DEPTHS: [f32; 6] = [0.0, 0.06, 0.14, 0.3, 0.75, 1.4];
/// How far from sheer a face with no lip to pull on is: as a whole, and in its lower part.
const ROUNDED: [f32; 2] = [degrees(22.0), degrees(10.0)];

/// Its origin is where the way crosses the lip, and it faces along that way. A mirrored one turns a move into its twin.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub origin: Vec3,
    pub basis: Basis,
}

impl Space {
    pub fn point(&self, parts: Vec3) -> Vec3 {
        self.origin + self.basis.vector(parts)
    }

    pub fn parts(&self, point: Vec3) -> Vec3 {
        self.basis.parts(point - self.origin)
    }

    /// A point and its normal.
    pub fn ray(&self, scout: &Scout, probe: Probe, from: Vec3, direction: Vec3, length: f32) -> Option<(Vec3, Vec3)> {
        let hit = scout.ray(probe, self.point(from), self.basis.vector(direction), length)?;
        Some((self.parts(hit.point), self.basis.parts(hit.normal)))
    }
}

/// The face under a lip, which stands out from it on a rock or a slab.
#[derive(Clone, Copy)]
pub(super) struct Face {
    size: f32,
    /// Where it is at each of [`DEPTHS`]. An overhang counts as sheer.
    profile: [f32; DEPTHS.len()],
}

impl Face {
    /// The rays start at `column`, which is how far forward the body was.
    pub fn measure(scout: &Scout, space: &Space, column: f32, size: f32) -> Self {
        let mut last = 0.0f32;
        let profile = DEPTHS.map(|depth| {
            let from = Vec3::new(0.0, -depth * size, column);
            let hit = (depth > 0.0).then(|| space.ray(scout, Probe::Hand, from, Vec3::Z, -column)).flatten();
            last = hit.map_or(last, |(point, _)| last.min(point.z));
            last
        });
        Self { size, profile }
    }

    /// How far forward it is at a height.
    pub fn at(&self, height: f32) -> f32 {
        let share = |at: usize| inverse_lerp_clamped(DEPTHS[at - 1], DEPTHS[at], -height / self.size);
        (1..DEPTHS.len()).fold(0.0, |face, at| lerp(face, self.profile[at], share(at)))
    }

    /// Whether it slopes all the way down, as a slab or a boulder does. A roof's slope ends at its eave.
    pub fn is_rounded(&self) -> bool {
        let lower = atan2(self.profile[3] - self.profile[4], (DEPTHS[4] - DEPTHS[3]) * self.size);
        self.lean() > ROUNDED[0] && lower > ROUNDED[1]
    }

    /// Its angle from sheer, over a trunk's length under the lip.
    pub fn lean(&self) -> f32 {
        atan2(-self.profile[4], DEPTHS[4] * self.size)
    }
}
