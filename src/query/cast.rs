//! Ray and sweep queries.

use super::SweepFilter;
use glam::Vec3;

/// Which part of the character is asking. A host can show the body a ramp and the feet the real stairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// Where the collider may go.
    #[default]
    Body,
    /// Where a foot is drawn.
    Foot,
    /// Where a hand is drawn.
    Hand,
    /// Where a camera may go. Let it through characters, and through whatever else should not push it, such as foliage.
    Camera,
}

/// What a cast is looking for: a label for debug drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Probe {
    /// The body's own motion.
    #[default]
    Motion,
    /// Whether the body fits somewhere.
    Fit,
    /// Ground to stand on.
    Ground,
    /// A way up a step.
    Step,
    /// Something ahead to get over or up.
    Obstacle,
    /// The wall being climbed.
    Wall,
    /// A lip to grab or cross.
    Ledge,
    /// The route of a mantle or vault.
    Route,
    /// A place for a foot.
    Foot,
    /// A place for a hand.
    Hand,
    /// Room for a camera.
    Camera,
}

impl Probe {
    pub(crate) fn purpose(self) -> Purpose {
        match self {
            Self::Foot => Purpose::Foot,
            Self::Hand => Purpose::Hand,
            Self::Camera => Purpose::Camera,
            _ => Purpose::Body,
        }
    }
}

/// A ray of limited length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayCast {
    /// Where it starts.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
    /// How far it goes.
    pub max_distance: f32,
    /// Which part of the character is asking.
    pub purpose: Purpose,
    /// A label for debug drawing.
    pub probe: Probe,
}

impl RayCast {
    /// A ray for the body.
    pub fn new(origin: impl Into<Vec3>, direction: impl Into<Vec3>, max_distance: f32) -> Self {
        let (origin, direction) = (origin.into(), direction.into());
        Self { origin, direction, max_distance, purpose: Purpose::Body, probe: Probe::Motion }
    }

    /// Sets [`purpose`](Self::purpose).
    #[must_use]
    pub fn with_purpose(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    /// The point `distance` along the ray.
    pub fn point_at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// A capsule moving in a straight line. It may have any orientation, and is a sphere when `a` equals `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CapsuleSweep {
    /// The centre of one end sphere, at the start.
    pub a: Vec3,
    /// The centre of the other.
    pub b: Vec3,
    /// The radius of both.
    pub radius: f32,
    /// A unit vector, even when `max_distance` is zero.
    pub direction: Vec3,
    /// How far it goes. Zero makes it an overlap test.
    pub max_distance: f32,
    /// Which part of the character is asking.
    pub purpose: Purpose,
    /// A label for debug drawing.
    pub probe: Probe,
    /// Which surfaces it can hit.
    pub filter: SweepFilter,
}

impl CapsuleSweep {
    /// A sweep for the body.
    pub fn new(
        a: impl Into<Vec3>,
        b: impl Into<Vec3>,
        radius: f32,
        direction: impl Into<Vec3>,
        max_distance: f32,
    ) -> Self {
        let (a, b, direction) = (a.into(), b.into(), direction.into());
        Self {
            a,
            b,
            radius,
            direction,
            max_distance,
            purpose: Purpose::Body,
            probe: Probe::Motion,
            filter: SweepFilter::All,
        }
    }

    /// Sets [`purpose`](Self::purpose).
    #[must_use]
    pub fn with_purpose(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    /// Sets [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: SweepFilter) -> Self {
        Self { filter, ..self }
    }

    /// The middle of the capsule, at the start.
    pub fn center(&self) -> Vec3 {
        self.a.midpoint(self.b)
    }
}
