//! Query results.

use crate::body::space::Pose;
use glam::Vec3;

/// The host's id for one rigid piece of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct SurfaceId(pub u64);

/// What a character may do on a surface. Combine with `|`. Every surface blocks, whatever it allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct Allows(u8);

impl Allows {
    /// It only blocks.
    pub const NOTHING: Self = Self(0);
    /// Climb its faces.
    pub const CLIMB: Self = Self(1);
    /// Hang from its ledges.
    pub const HANG: Self = Self(2);
    /// Mantle onto it and vault over it.
    pub const MANTLE: Self = Self(4);
    /// Stand on it. An unclimbable surface allows only this.
    pub const STAND: Self = Self(8);
    /// The default. It includes whatever later releases add, so take things away from it with
    /// [`without`](Self::without).
    pub const EVERYTHING: Self = Self(u8::MAX);

    /// Whether all of `other` is allowed.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// These flags, with those of `other` cleared.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Default for Allows {
    fn default() -> Self {
        Self::EVERYTHING
    }
}

impl core::ops::BitOr for Allows {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Where a cast met a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Hit {
    /// How far the cast travelled: a length, not a fraction.
    pub distance: f32,
    /// The point of contact, on the surface.
    pub point: Vec3,
    /// A unit vector that points back at the caster.
    pub normal: Vec3,
    /// What was hit.
    pub surface: SurfaceId,
    /// What it allows.
    pub allows: Allows,
    /// Anything the game likes, such as a material. It comes back in outputs.
    pub tag: u32,
}

impl Hit {
    /// A hit on a surface that allows everything.
    pub fn new(distance: f32, point: impl Into<Vec3>, normal: impl Into<Vec3>, surface: SurfaceId) -> Self {
        Self { distance, point: point.into(), normal: normal.into(), surface, allows: Allows::EVERYTHING, tag: 0 }
    }

    /// Sets [`allows`](Self::allows).
    #[must_use]
    pub fn with_allows(self, allows: Allows) -> Self {
        Self { allows, ..self }
    }

    /// Sets [`tag`](Self::tag).
    #[must_use]
    pub fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }

    /// The nearer of two hits. The result does not depend on their order.
    #[must_use]
    #[inline]
    pub fn or_nearer(self, other: Option<Self>) -> Self {
        other.and_then(|other| Sweep::Hit(self).or_nearer(Sweep::Hit(other)).hit()).unwrap_or(self)
    }
}

/// A capsule's penetration into a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Overlap {
    /// The depenetration direction: a unit vector.
    pub normal: Vec3,
    /// How far along `normal` the capsule must go to be clear.
    pub depth: f32,
    /// What it overlaps.
    pub surface: SurfaceId,
}

impl Overlap {
    /// An overlap from its parts.
    pub fn new(normal: impl Into<Vec3>, depth: f32, surface: SurfaceId) -> Self {
        Self { normal: normal.into(), depth, surface }
    }
}

/// The result of a capsule sweep. No variant will be added.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
pub enum Sweep {
    /// Nothing is in the way.
    Clear,
    /// The capsule touches something on its way.
    Hit(Hit),
    /// The capsule overlaps something where it starts.
    Overlap(Overlap),
}

impl Sweep {
    /// The hit, if it is one.
    pub fn hit(self) -> Option<Hit> {
        if let Self::Hit(hit) = self { Some(hit) } else { None }
    }

    /// Sets a hit's [`allows`](Hit::allows).
    #[must_use]
    pub fn with_allows(self, allows: Allows) -> Self {
        self.hit().map_or(self, |hit| Self::Hit(hit.with_allows(allows)))
    }

    /// Sets a hit's [`tag`](Hit::tag).
    #[must_use]
    pub fn with_tag(self, tag: u32) -> Self {
        self.hit().map_or(self, |hit| Self::Hit(hit.with_tag(tag)))
    }

    /// How far a sweep of `max_distance` gets. Other shapes need be tried no further than this.
    pub fn free_distance(&self, max_distance: f32) -> f32 {
        match self {
            Self::Clear => max_distance,
            Self::Hit(hit) => hit.distance,
            Self::Overlap(_) => 0.0,
        }
    }

    /// Merges the answers of two shapes: the deeper overlap, or else the nearer hit.
    #[must_use]
    pub fn or_nearer(self, other: Self) -> Self {
        let (ours, theirs) = (self.order(), other.order());
        if theirs < ours || (theirs == ours && other.tie_break() > self.tie_break()) { other } else { self }
    }

    /// Merges another shape's `answer` into this one, and shortens the sweep's `length` to just past the best hit, so
    /// that ties are still found and the order of the shapes does not matter. Returns the new length, as a tree visitor
    /// must.
    #[inline(always)]
    pub fn keep_nearer(&mut self, answer: Self, length: &mut f32) -> f32 {
        if !matches!(answer, Self::Clear) {
            *self = self.or_nearer(answer);
            *length = self.hit().map_or(0.0, |hit| hit.distance.next_up().min(*length));
        }
        *length
    }

    /// Between coincident surfaces the higher id wins: usually the one added later, on top of the other.
    #[cold]
    fn tie_break(&self) -> (SurfaceId, [[u32; 3]; 2]) {
        let (surface, vectors) = match *self {
            Self::Overlap(overlap) => (overlap.surface, [overlap.normal; 2]),
            Self::Hit(hit) => (hit.surface, [hit.normal, hit.point]),
            Self::Clear => Default::default(),
        };
        (surface, vectors.map(|vector| vector.to_array().map(f32::to_bits)))
    }

    fn order(&self) -> (u8, f32) {
        match self {
            Self::Overlap(overlap) => (0, -overlap.depth),
            Self::Hit(hit) => (1, hit.distance),
            Self::Clear => (2, 0.0),
        }
    }
}

/// A surface's pose and velocities. Changes in the pose carry whatever is attached; the velocities are used on first
/// contact and on letting go.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Surface {
    /// Any frame fixed to the surface.
    pub pose: Pose,
    /// The velocity of the pose's origin.
    pub linear_velocity: Vec3,
    /// The rotation's axis times its rate, in radians per second, in the sense of `Quat::from_scaled_axis`.
    pub angular_velocity: Vec3,
    /// The velocity of the surface's material while its pose stays put, as on a conveyor belt.
    pub conveyor_velocity: Vec3,
}

impl Surface {
    /// A surface that never moves.
    pub const FIXED: Self = Self::new(Pose::IDENTITY);

    /// A surface at rest at `pose`.
    pub const fn new(pose: Pose) -> Self {
        Self { pose, linear_velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO, conveyor_velocity: Vec3::ZERO }
    }

    /// A surface at `pose`, with the constant velocities that take it there from `before` in `dt` seconds. They are
    /// zero if `dt` is.
    pub fn moved(before: Pose, pose: Pose, dt: f32) -> Self {
        let per_second = if dt > 0.0 { 1.0 / dt } else { 0.0 };
        let turn = (pose.rotation * before.rotation.conjugate()).normalize();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        Self::new(pose)
            .with_linear_velocity((pose.position - before.position) * per_second)
            .with_angular_velocity(turn.to_scaled_axis() * per_second)
    }

    /// Sets [`linear_velocity`](Self::linear_velocity).
    #[must_use]
    pub fn with_linear_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { linear_velocity: velocity.into(), ..self }
    }

    /// Sets [`angular_velocity`](Self::angular_velocity).
    #[must_use]
    pub fn with_angular_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { angular_velocity: velocity.into(), ..self }
    }

    /// Sets [`conveyor_velocity`](Self::conveyor_velocity).
    #[must_use]
    pub fn with_conveyor_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { conveyor_velocity: velocity.into(), ..self }
    }

    /// The velocity of something that rests on the surface at `point`.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.linear_velocity + self.conveyor_velocity + self.angular_velocity.cross(point - self.pose.position)
    }
}
