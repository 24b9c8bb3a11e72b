//! What a host lists when it is asked to [gather](super::SpatialQuery::gather).

use super::{Allows, Purpose, SurfaceId};
use crate::body::space::Pose;
use glam::{Mat3A, Quat, Vec3, Vec3A};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    /// The minimum corner.
    pub min: Vec3,
    /// The maximum corner.
    pub max: Vec3,
}

impl Aabb {
    /// From its corners.
    #[inline]
    pub fn new(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// Whether the two overlap or touch.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub(crate) fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// A box in the local space of `pose` that contains this one, with a margin for rounding.
    #[inline]
    pub fn seen_from(&self, pose: &Pose) -> Self {
        let (mut center, mut half) =
            (Vec3A::from(self.min.midpoint(self.max) - pose.position), Vec3A::from(self.max - self.min) * 0.5);
        let size = (center.abs() + half + Vec3A::from(pose.position.abs())).element_sum();
        if pose.rotation != Quat::IDENTITY {
            let turn = Mat3A::from_quat(pose.rotation.conjugate());
            (center, half) = (turn * center, turn.abs() * half);
        }
        half += 16.0 * f32::EPSILON * size;
        Self::new(center - half, center + half)
    }
}

/// One rigid shape that blocks the character. Each part of a compound is its own solid, with the same surface id.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solid {
    /// The id that its hits report.
    pub surface: SurfaceId,
    /// Where its shape is.
    pub pose: Pose,
    /// What it allows.
    pub allows: Allows,
    /// Its hits' [tag](super::Hit::tag).
    pub tag: u32,
    /// A bit mask of the purposes whose casts ignore it.
    hidden: u8,
}

impl Solid {
    /// One that allows everything, and that every cast sees.
    #[inline]
    pub const fn new(surface: SurfaceId, pose: Pose) -> Self {
        Self { surface, pose, allows: Allows::EVERYTHING, tag: 0, hidden: 0 }
    }

    /// Sets [`allows`](Self::allows).
    #[must_use]
    #[inline]
    pub fn with_allows(self, allows: Allows) -> Self {
        Self { allows, ..self }
    }

    /// Sets [`tag`](Self::tag).
    #[must_use]
    #[inline]
    pub fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }

    /// Lets casts with this purpose through it, as the feet go through a ramp that is laid over stairs.
    #[must_use]
    #[inline]
    pub fn hidden_from(self, purpose: Purpose) -> Self {
        Self { hidden: self.hidden | 1 << purpose as u8, ..self }
    }

    #[inline]
    pub(crate) fn is_seen_by(&self, purpose: Purpose) -> bool {
        self.hidden & 1 << purpose as u8 == 0
    }
}

/// Calls its second argument with each triangle of a mesh that overlaps a box, all in the mesh's local space. Extra
/// triangles do no harm. It may stop once the callback returns false.
pub type Triangles<'a> = &'a dyn Fn(Aabb, &mut dyn FnMut([Vec3; 3]) -> bool);

/// Returns the vector at an index, or `None` past the last.
pub type Vectors<'a> = &'a dyn Fn(usize) -> Option<Vec3>;

/// The shape of a [`Solid`], in its local space.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Primitive<'a> {
    /// A box on the origin, by its half extents.
    Cuboid(Vec3),
    /// The centres of its end spheres, and its radius. With equal ends it is a ball.
    Capsule([Vec3; 2], f32),
    /// The convex hull of some points.
    Hull {
        /// Its corners.
        points: Vectors<'a>,
        /// Its faces' normals, if they are known. They make the depth of a deep overlap exact.
        normals: Vectors<'a>,
    },
    /// Triangles, which are solid from both sides.
    Mesh {
        /// The triangles are cached while the surface id and this number stay the same, so change it when they change.
        /// With `None` they are read again every frame.
        revision: Option<u64>,
        /// Lists them.
        triangles: Triangles<'a>,
    },
    /// Any other shape, by its world-space bounds. A cast that enters those is left to the host.
    Other(Aabb),
}

impl core::fmt::Debug for Primitive<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Cuboid(half) => formatter.debug_tuple("Cuboid").field(half).finish(),
            Self::Capsule(ends, radius) => formatter.debug_tuple("Capsule").field(ends).field(radius).finish(),
            Self::Hull { .. } => formatter.debug_struct("Hull").finish_non_exhaustive(),
            Self::Mesh { revision, .. } => {
                formatter.debug_struct("Mesh").field("revision", revision).finish_non_exhaustive()
            }
            Self::Other(bounds) => formatter.debug_tuple("Other").field(bounds).finish(),
        }
    }
}
