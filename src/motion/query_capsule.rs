//! The capsule that is swept.

use glam::Vec3;

/// The collider grown by most of its skin. The rest, the slop, is kept between it and the world, so that a sweep from
/// a resting place starts clear, and a grazing one can never wear the skin away.
///
/// It is only a shape to ask questions with: moving one moves no body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QueryCapsule {
    /// Its middle.
    pub center: Vec3,
    /// From the centre to the upper sphere's.
    pub half: Vec3,
    /// Of both ends.
    pub radius: f32,
}

impl QueryCapsule {
    /// A ball.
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
