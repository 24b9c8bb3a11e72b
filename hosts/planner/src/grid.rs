//! The frame that the navmesh is built in: y is up, and the unit is one voxel's width.

use clamber::reexports::glam::{IVec2, Mat3, Vec2, Vec3Swizzles};
use clamber::{BodyConfig, Vec3};

/// The capsule's radius, in voxels. Recast advises two or three, and three finds a door a hand wider than the body.
pub(crate) const RADIUS: f32 = 3.0;
/// A voxel's height, in voxel widths. Whole-number heights are counted in these layers.
pub(crate) const LAYER: f32 = 0.5;
/// The voxels along a tile's side: 8 m for a person, which is more than a jump over level ground.
pub(crate) const TILE: i32 = 80;
/// The voxels round a tile that are built with it, so that its edges agree with its neighbours'.
pub(crate) const BORDER: i32 = 4;
/// How far outside a tile a triangle can change it: the border, and the capsule's radius beyond that.
pub(crate) const MARGIN: f32 = 8.0;
/// The side of the smallest patch that a tile is subdivided into, in voxels. No stair makes a full turn in half a
/// metre.
pub(crate) const SMALLEST_PATCH: i32 = TILE / 16;
/// The largest coordinate, in voxels. An `f32` this large is still exact, with bits to spare for fractions.
pub(crate) const EXTENT: f32 = (1 << 20) as f32;

/// A tile's column and row.
pub(crate) type TileKey = (i32, i32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    /// From the grid's axes to the world's.
    basis: Mat3,
    /// A voxel's width, in the world's unit.
    pub voxel_size: f32,
}

impl Grid {
    pub fn new(body: &BodyConfig) -> Self {
        let (right, up) = (body.axes.right(), body.axes.up());
        Self { basis: Mat3::from_cols(right, up, right.cross(up)), voxel_size: body.capsule.radius / RADIUS }
    }

    pub fn up(&self) -> Vec3 {
        self.basis.y_axis
    }

    /// An arbitrary horizontal direction.
    pub fn east(&self) -> Vec3 {
        self.basis.x_axis
    }

    /// The horizontal direction of `vector`. `None` within a milliradian of the up axis, where it would be rounding
    /// noise.
    pub fn heading(&self, vector: Vec3) -> Option<Vec3> {
        let across = (self.basis.transpose() * vector).with_y(0.0);
        across.try_normalize().filter(|_| across.length() > 1e-3 * vector.length()).map(|across| self.basis * across)
    }

    pub fn to_local(self, point: Vec3) -> Vec3 {
        self.basis.transpose() * point / self.voxel_size
    }

    pub fn to_world(self, point: Vec3) -> Vec3 {
        self.basis * point * self.voxel_size
    }

    pub fn middle_of(&self, (x, z): TileKey) -> Vec3 {
        self.to_world(Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5) * TILE as f32)
    }
}

/// An inclusive rectangle of tiles.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct TileRange {
    min: IVec2,
    max: IVec2,
}

impl TileRange {
    /// The tiles within `margin` of the box round `points`, which are in the grid's frame.
    pub fn around(points: impl IntoIterator<Item = Vec3>, margin: f32) -> Self {
        let empty = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let (min, max) = points.into_iter().fold(empty, |(min, max), at| (min.min(at.xz()), max.max(at.xz())));
        let tile = |at: Vec2| (at.clamp(Vec2::splat(-EXTENT), Vec2::splat(EXTENT)) / TILE as f32).floor().as_ivec2();
        Self { min: tile(min - margin), max: tile(max + margin) }
    }

    /// A tile, and the eight round it.
    pub fn neighbours(key: TileKey) -> Self {
        Self { min: IVec2::from(key) - 1, max: IVec2::from(key) + 1 }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn contains(self, key: TileKey) -> bool {
        IVec2::from(key).cmpge(self.min).all() && IVec2::from(key).cmple(self.max).all()
    }

    pub fn count(self) -> u64 {
        (self.max - self.min + 1).max(IVec2::ZERO).to_array().map(|side| side as u64).iter().product()
    }

    pub fn keys(self) -> impl Iterator<Item = TileKey> {
        (self.min.x..=self.max.x).flat_map(move |x| (self.min.y..=self.max.y).map(move |z| (x, z)))
    }
}
