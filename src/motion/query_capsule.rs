//! The capsule that is swept.

use glam::Vec3;

/// The collider inflated by most of its skin. The rest, the slop, is kept as a gap between it and the world, so that a
/// sweep from rest starts clear, and grazing sweeps can't erode the skin.
///
/// It is only a query shape: moving one moves no body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueryCapsule {
    /// The centre, in world space.
    pub center: Vec3,
    /// From the centre to the upper sphere's centre.
    pub half: Vec3,
    /// The inflated radius.
    pub radius: f32,
}

impl QueryCapsule {
    /// A sphere: a capsule with no segment.
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { center, half: Vec3::ZERO, radius }
    }

    /// The same shape somewhere else.
    #[must_use]
    pub fn at(self, center: Vec3) -> Self {
        Self { center, ..self }
    }

    /// The centre of the lower sphere.
    pub fn lower(&self) -> Vec3 {
        self.center - self.half
    }

    /// The centre of the upper sphere.
    pub fn upper(&self) -> Vec3 {
        self.center + self.half
    }
}
