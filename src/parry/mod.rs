//! A ready collision world, on parry's shapes and bounding-volume trees.

mod broad;
mod rays;
mod sweeps;
mod wide_mesh;

pub use broad::visit_tree;
pub use rays::cast_ray_on_shape;
pub use sweeps::sweep_capsule_on_shape;

use crate::error::{Error, require};
use crate::query::{Allows, CapsuleSweep, Hit, RayCast, SpatialQuery, Surface, SurfaceId, Sweep};
use crate::settings::{Finite, Nested, Rule, is_tame};
use crate::space::Pose;
use crate::sweep::Beam;
use crate::time::Frame;
use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::shape::SharedShape;
use std::sync::Arc;
use std::vec::Vec;
use wide_mesh::WideMesh;

/// The fewest changes between rebuilds of the tree.
const MIN_CHANGES: usize = 16;

/// A collision world for games that have no physics engine. Changing it may allocate; querying it never does.
///
/// ```
/// use clamber::{Allows, ParryWorld, Pose, RayCast, SpatialQuery, Vec3};
///
/// let mut world = ParryWorld::new();
/// let glass = world.add_box([2.0, 2.0, 0.1], Pose::at([0.0, 2.0, -3.0]))?;
/// world.set_allows(glass, Allows::STAND)?;
///
/// let hit = world.cast_ray(&RayCast::new([0.0, 1.0, 0.0], Vec3::NEG_Z, 5.0)).unwrap();
/// assert_eq!((hit.surface, hit.allows), (glass, Allows::STAND));
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct ParryWorld {
    slots: Vec<Slot>,
    free_slots: Vec<u32>,
    tree: Bvh,
    changes_since_rebuild: usize,
}

#[derive(Clone)]
struct Slot {
    /// The slot's index in the low half, and how often it has been reused in the high half.
    id: SurfaceId,
    piece: Option<Piece>,
}

#[derive(Clone)]
struct Piece {
    shape: SharedShape,
    /// A mesh again, laid out for speed.
    wide: Option<Arc<WideMesh>>,
    surface: Surface,
    allows: Allows,
    tag: u32,
}

impl Piece {
    #[inline]
    fn cast_ray(&self, cast: &RayCast, id: SurfaceId) -> Option<Hit> {
        let hit = match &self.wide {
            Some(mesh) => mesh.cast_ray(cast, &self.surface.pose, id),
            None => cast_ray_on_shape(cast, &*self.shape, &self.surface.pose, id),
        };
        hit.map(|hit| hit.with_allows(self.allows).with_tag(self.tag))
    }

    #[inline]
    fn sweep_capsule(&self, cast: &CapsuleSweep, id: SurfaceId) -> Sweep {
        let answer = match &self.wide {
            Some(mesh) => mesh.sweep_capsule(cast, &self.surface.pose, id),
            None => sweep_capsule_on_shape(cast, &*self.shape, &self.surface.pose, id),
        };
        answer.with_allows(self.allows).with_tag(self.tag)
    }

    fn bounds(&self) -> Aabb {
        let pose = self.surface.pose;
        let bounds = self.shape.compute_aabb(&parry3d::math::Pose::from_parts(pose.position, pose.rotation));
        // A half-space's bounds overflow, which would poison the tree's areas.
        let limit = Vec3::splat(crate::settings::HUGE);
        Aabb::new(bounds.mins.max(-limit), bounds.maxs.min(limit))
    }
}

impl ParryWorld {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds any of parry's shapes, as a surface that allows everything.
    pub fn add(&mut self, shape: SharedShape, pose: Pose) -> Result<SurfaceId, Error> {
        Nested.check("pose", &pose)?;
        let bounds = shape.compute_local_aabb();
        require(bounds.mins.cmple(bounds.maxs).all(), "shape", "of a size that is a number, and not negative")?;
        require(sweeps::is_supported(&*shape), "shape", "one of parry's own, convex, or made of such parts")?;
        let index = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot { id: SurfaceId(self.slots.len() as u64), piece: None });
            self.slots.len() as u32 - 1
        });
        let surface = Surface::new(Pose { rotation: pose.rotation.normalize(), ..pose });
        let slot = &mut self.slots[index as usize];
        let wide = shape.as_trimesh().and_then(WideMesh::new).map(Arc::new);
        slot.piece = Some(Piece { shape, wide, surface, allows: Allows::EVERYTHING, tag: 0 });
        let id = slot.id;
        // A floor that is merely inserted swells every node above it, which every query then has to open.
        self.refresh(id, bounds.half_area() > 0.25 * self.tree.root_aabb().half_area());
        Ok(id)
    }

    /// Adds a box.
    pub fn add_box(&mut self, half_extents: impl Into<Vec3>, pose: Pose) -> Result<SurfaceId, Error> {
        let half = half_extents.into();
        require(is_tame(half) && half.min_element() >= 0.0, "half_extents", "from 0 to 1e9")?;
        self.add(SharedShape::cuboid(half.x, half.y, half.z), pose)
    }

    /// Adds a triangle mesh, solid from both sides. It need not be closed or tidy.
    pub fn add_mesh(&mut self, vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>, pose: Pose) -> Result<SurfaceId, Error> {
        vertices.iter().try_for_each(|vertex| Finite.check("vertices", vertex))?;
        let in_bounds = triangles.iter().flatten().all(|&index| (index as usize) < vertices.len());
        require(in_bounds, "triangles", "indices below the number of vertices")?;
        let mesh = SharedShape::trimesh(vertices, triangles);
        self.add(mesh.map_err(|_| Error::Invalid { field: "triangles", expected: "one triangle or more" })?, pose)
    }

    /// Removes a surface. Whoever holds on to it lets go.
    pub fn remove(&mut self, id: SurfaceId) -> Result<(), Error> {
        self.piece_mut(id)?;
        self.slots[id.0 as u32 as usize] = Slot { id: SurfaceId(id.0.wrapping_add(1 << 32)), piece: None };
        self.free_slots.push(id.0 as u32);
        self.tree.remove(id.0 as u32);
        Ok(())
    }

    /// Moves a surface to where it is at the end of a step of `dt` seconds, and works out its velocities.
    /// Call it every step, before the characters, and once more when it has stopped.
    pub fn move_to(&mut self, id: SurfaceId, pose: Pose, dt: f32) -> Result<(), Error> {
        Nested.check("pose", &pose)?;
        let per_second = if Frame::new(dt)?.is_paused() { 0.0 } else { 1.0 / dt };
        let before = self.piece_mut(id)?.surface;
        let turn = (pose.rotation * before.pose.rotation.conjugate()).normalize();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let linear_velocity = (pose.position - before.pose.position) * per_second;
        let angular_velocity = turn.to_scaled_axis() * per_second;
        self.set_surface(id, Surface { pose, linear_velocity, angular_velocity, ..before })
    }

    /// Sets a surface's pose and velocities outright.
    pub fn set_surface(&mut self, id: SurfaceId, mut surface: Surface) -> Result<(), Error> {
        Nested.check("surface.pose", &surface.pose)?;
        Finite.check("surface.linear_velocity", &surface.linear_velocity)?;
        Finite.check("surface.angular_velocity", &surface.angular_velocity)?;
        Finite.check("surface.conveyor_velocity", &surface.conveyor_velocity)?;
        surface.pose.rotation = surface.pose.rotation.normalize();
        self.piece_mut(id)?.surface = surface;
        self.refresh(id, false);
        Ok(())
    }

    /// Sets what a surface allows. [`Allows::STAND`] alone makes it unclimbable.
    pub fn set_allows(&mut self, id: SurfaceId, allows: Allows) -> Result<(), Error> {
        self.piece_mut(id).map(|piece| piece.allows = allows)
    }

    /// Sets the tag that hits on a surface carry.
    pub fn set_tag(&mut self, id: SurfaceId, tag: u32) -> Result<(), Error> {
        self.piece_mut(id).map(|piece| piece.tag = tag)
    }

    fn piece(&self, id: SurfaceId) -> Option<&Piece> {
        self.slots.get(id.0 as u32 as usize).filter(|slot| slot.id == id)?.piece.as_ref()
    }

    fn piece_mut(&mut self, id: SurfaceId) -> Result<&mut Piece, Error> {
        let slot = self.slots.get_mut(id.0 as u32 as usize).filter(|slot| slot.id == id);
        slot.and_then(|slot| slot.piece.as_mut())
            .ok_or(Error::Invalid { field: "id", expected: "a surface in this world" })
    }

    /// Brings the tree up to date, and now and then rebuilds it, as piecemeal changes leave it deep and loose.
    fn refresh(&mut self, id: SurfaceId, must_rebuild: bool) {
        let Some(bounds) = self.piece(id).map(Piece::bounds) else { return };
        self.tree.insert(bounds, id.0 as u32);
        self.changes_since_rebuild += 1;
        if must_rebuild || self.changes_since_rebuild > MIN_CHANGES + self.slots.len() / 8 {
            self.changes_since_rebuild = 0;
            self.tree.rebuild(&mut BvhWorkspace::default(), BvhBuildStrategy::Binned);
        }
    }

    /// A level that is all one mesh needs no tree above the mesh's own.
    #[inline]
    fn only_piece(&self) -> Option<(SurfaceId, &Piece)> {
        if self.slots.len() == 1 { self.leaf(0) } else { None }
    }

    fn leaf(&self, index: u32) -> Option<(SurfaceId, &Piece)> {
        let slot = self.slots.get(index as usize)?;
        Some((slot.id, slot.piece.as_ref()?))
    }
}

impl SpatialQuery for ParryWorld {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        if let Some((id, piece)) = self.only_piece() {
            return piece.cast_ray(cast, id);
        }
        let (mut cast, mut best) = (*cast, None);
        broad::visit_tree(Beam::of_ray(&cast), &self.tree, |index| {
            if let Some((id, piece)) = self.leaf(index)
                && let Some(hit) = piece.cast_ray(&cast, id)
            {
                (cast.max_distance, best) = (hit.distance, Some(hit));
            }
            cast.max_distance
        });
        best
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        if let Some((id, piece)) = self.only_piece() {
            return piece.sweep_capsule(cast, id);
        }
        sweeps::nearest_in_tree(cast, Beam::of_sweep(cast), &self.tree, |cast, index| {
            self.leaf(index).map_or(Sweep::Clear, |(id, piece)| piece.sweep_capsule(cast, id))
        })
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.piece(id).map(|piece| piece.surface)
    }
}

impl core::fmt::Debug for ParryWorld {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let surfaces = self.slots.len() - self.free_slots.len();
        formatter.debug_struct("ParryWorld").field("surfaces", &surfaces).finish_non_exhaustive()
    }
}
