//! Fixed-size storage for the solids and mesh triangles in a region.

use super::search::{Search, iter_vectors};
use crate::body::space::Pose;
use crate::query::{Aabb, Primitive, Solid, SpatialQuery, SurfaceId, Triangles, Vectors};
use crate::sweep::{Beam, PacketGroup};
use core::ops::Range;
use glam::{Mat3A, Vec3, Vec3A};

/// Room for a corner of 1 m voxels, and for 384 triangles: a room's worth, or terrain in cells of 0.25 m.
const MAX_SOLIDS: usize = 48;
const MAX_MESHES: usize = 12;
const MAX_GROUPS: usize = 24;
/// The corners and normals of a few boulders, or of two dozen wedges.
const MAX_HULL_VECTORS: usize = 384;
/// Rounding margin for a rotated shape's bounds, relative to its size plus its distance from the origin.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

#[derive(Clone, Copy, Debug)]
enum Shape {
    Cuboid(Vec3),
    Capsule([Vec3; 2], f32),
    /// Offsets into `hull_vectors`: start of the points, start of the normals, end of the normals.
    Hull([usize; 3]),
    /// An index into `meshes`.
    Mesh(usize),
    Other,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    bounds: Aabb,
    shape: Shape,
    solid: Solid,
}

/// Triangles are cached in the mesh's local space, so they stay valid while it moves.
#[derive(Clone, Debug)]
struct Mesh {
    key: (SurfaceId, Option<u64>),
    covered: Aabb,
    groups: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Store {
    entry_count: usize,
    mesh_count: usize,
    hull_vector_count: usize,
    hull_vectors: [Vec3; MAX_HULL_VECTORS],
    entries: [Entry; MAX_SOLIDS],
    meshes: [Mesh; MAX_MESHES],
    groups: [PacketGroup; MAX_GROUPS],
}

impl Store {
    const NOWHERE: Aabb = Aabb { min: Vec3::ZERO, max: Vec3::ZERO };
    pub const EMPTY: Self = Self {
        entry_count: 0,
        mesh_count: 0,
        hull_vector_count: 0,
        hull_vectors: [Vec3::ZERO; _],
        entries: [Entry { bounds: Self::NOWHERE, shape: Shape::Other, solid: Solid::new(SurfaceId(0), Pose::IDENTITY) };
            _],
        meshes: [const { Mesh { key: (SurfaceId(0), None), covered: Self::NOWHERE, groups: 0..0 } }; _],
        groups: [PacketGroup::EMPTY; _],
    };

    pub fn clear(&mut self) {
        (self.entry_count, self.mesh_count) = (0, 0);
    }

    /// Gathers `region`. Returns false if the host does not gather, or if the result does not fit.
    pub fn fill(&mut self, world: &dyn SpatialQuery, region: Aabb) -> bool {
        let (mut next_mesh, mut fits) = (0, true);
        (self.entry_count, self.hull_vector_count) = (0, 0);
        let has_gathered = world.gather(region, &mut |solid, primitive| {
            fits = fits && self.add(solid, primitive, &region, &mut next_mesh).is_some();
        });
        has_gathered && fits
    }

    #[inline]
    fn add(&mut self, solid: &Solid, primitive: Primitive, region: &Aabb, next_mesh: &mut usize) -> Option<()> {
        let world_bounds = |center: Vec3, half: Vec3, border: f32| {
            let rotation = Mat3A::from_quat(solid.pose.rotation);
            let (center, half) = (rotation * Vec3A::from(center), rotation.abs() * Vec3A::from(half.abs()) + border);
            let half = half + ROUNDING * (half + center.abs() + Vec3A::from(solid.pose.position.abs())).max_element();
            let center = center + Vec3A::from(solid.pose.position);
            Aabb::new(center - half, center + half)
        };
        let (shape, bounds) = match primitive {
            Primitive::Cuboid(half) => (Shape::Cuboid(half), world_bounds(Vec3::ZERO, half, 0.0)),
            Primitive::Capsule(ends @ [from, to], radius) => {
                (Shape::Capsule(ends, radius), world_bounds(from.midpoint(to), 0.5 * (to - from), radius))
            }
            Primitive::Hull { points, normals } => {
                let [min, max] =
                    iter_vectors(points).fold([Vec3::MAX, Vec3::MIN], |[min, max], it| [min.min(it), max.max(it)]);
                let bounds = world_bounds(min.midpoint(max), 0.5 * (max - min), 0.0);
                if min.x > max.x || !bounds.touches(region) {
                    return Some(());
                }
                // A hull that does not fit is left to the host.
                (self.cache_hull(points, normals).unwrap_or(Shape::Other), bounds)
            }
            Primitive::Other(bounds) => (Shape::Other, bounds),
            Primitive::Mesh { revision, triangles } => {
                let index = *next_mesh;
                *next_mesh += 1;
                self.cache_mesh(index, (solid.surface, revision), region.seen_from(&solid.pose), triangles)?;
                (Shape::Mesh(index), *region)
            }
        };
        if bounds.touches(region) {
            *self.entries.get_mut(self.entry_count)? = Entry { bounds, shape, solid: *solid };
            self.entry_count += 1;
        }
        Some(())
    }

    fn cache_hull(&mut self, points: Vectors, normals: Vectors) -> Option<Shape> {
        let mut ends = [self.hull_vector_count; 3];
        for (list, vectors) in [points, normals].into_iter().enumerate() {
            ends[list + 1] = ends[list];
            for vector in iter_vectors(vectors) {
                *self.hull_vectors.get_mut(ends[list + 1])? = vector;
                ends[list + 1] += 1;
            }
        }
        self.hull_vector_count = ends[2];
        Some(Shape::Hull(ends))
    }

    /// Hosts list meshes in a stable order, so a cached mesh is looked for only at its previous index.
    #[inline]
    fn cache_mesh(
        &mut self,
        index: usize,
        key: (SurfaceId, Option<u64>),
        needed: Aabb,
        triangles: Triangles,
    ) -> Option<()> {
        let cached = self.meshes[..self.mesh_count].get(index);
        if cached.is_some_and(|cached| key.1.is_some() && cached.key == key && cached.covered.contains(&needed)) {
            return Some(());
        }
        self.mesh_count = index;
        let start = self.meshes[..index].last().map_or(0, |before| before.groups.end);
        let count = PacketGroup::fill(&mut self.groups[start..], &needed, triangles)?;
        *self.meshes.get_mut(index)? = Mesh { key, covered: needed, groups: start..start + count };
        self.mesh_count += 1;
        Some(())
    }

    /// Returns false if the cast comes near a shape that only the host can cast against.
    #[inline]
    pub fn search(&self, world: &dyn SpatialQuery, beam: &Beam, bounds: &Aabb, search: &mut impl Search) -> bool {
        for Entry { shape, solid, bounds: own } in &self.entries[..self.entry_count] {
            match *shape {
                _ if !own.touches(bounds) || !search.passes_filter(world, solid) => {}
                Shape::Cuboid(half) => search.cuboid(solid, half),
                Shape::Capsule(ends, radius) => search.capsule(solid, ends, radius),
                Shape::Hull([start, middle, end]) => {
                    let [points, normals] =
                        [start..middle, middle..end].map(|it| self.hull_vectors[it].iter().copied());
                    search.hull(solid, points, normals);
                }
                Shape::Mesh(index) => search.groups(solid, &self.groups[self.meshes[index].groups.clone()]),
                Shape::Other if beam.touches(own.min, own.max) => return false,
                Shape::Other => {}
            }
        }
        true
    }
}
