//! Adapts the shapes of Avian's version of parry to the core's exact casts.

use crate::convert::{ToBevy, ToCore};
use avian3d::parry::bounding_volume::Aabb;
use avian3d::parry::math::Pose as ParryPose;
use avian3d::parry::partitioning::{Bvh, TraversalAction};
use avian3d::parry::query::Ray;
use avian3d::parry::shape::{ConvexPolyhedron, Cuboid, Shape, SupportMap, TriMesh, TypedShape};
use clamber::gather::{self, Primitive, Solid};
use clamber::sweep::{Beam, RayCaster, Sweeper};
use clamber::{CapsuleSweep, Hit, Pose, RayCast, SurfaceId, Sweep, Vec3};

/// The nearest hit so far.
pub(super) struct RaySearch {
    cast: RayCast,
    pub best: Option<Hit>,
}

impl RaySearch {
    pub fn new(cast: &RayCast) -> Self {
        Self { cast: *cast, best: None }
    }

    pub fn try_shape(&mut self, shape: &dyn Shape, pose: &Pose, id: SurfaceId) {
        let mut ray = RayCaster::new(&self.cast, pose);
        if let Some(field) = shape.as_heightfield() {
            ray = ray.with_seams_of(field.scale().max_element());
        }
        let is_whole = !split(shape, ray.beam(), &mut |piece| match piece {
            Piece::Triangle(corners) => ray.triangle(corners),
            Piece::Part(part, local) => self.try_shape(part, &(*pose * local), id),
        });
        if let Some(cuboid) = shape.as_cuboid() {
            ray.cuboid(cuboid.half_extents.core());
        } else if let Some(([from, to], radius)) = as_capsule(shape) {
            ray.capsule(from, to, radius);
        } else if let Some(hull) = shape.as_convex_polyhedron() {
            // Only its points can be trusted: parry merges nearly coplanar faces, and scales normals as it does points.
            ray.convex(|direction| hull.local_support_point(direction.bevy()).core());
        } else if is_whole {
            let RayCast { origin, direction, max_distance, .. } = ray.remaining();
            let found =
                shape.cast_local_ray_and_get_normal(&Ray::new(origin.bevy(), direction.bevy()), max_distance, true);
            found.into_iter().for_each(|found| ray.offer(found.time_of_impact, found.normal.core()));
        }
        if let Some(hit) = ray.finish(id) {
            self.best = Some(hit.or_nearer(self.best));
        }
    }
}

/// The earliest contact so far, and the cast shortened to it.
pub(super) struct SweepSearch {
    cast: CapsuleSweep,
    pub best: Sweep,
}

impl SweepSearch {
    pub fn new(cast: &CapsuleSweep) -> Self {
        Self { cast: *cast, best: Sweep::Clear }
    }

    pub fn try_shape(&mut self, shape: &dyn Shape, pose: &Pose, id: SurfaceId) {
        let (border, shape): (f32, &dyn Shape) = match shape.as_typed_shape() {
            TypedShape::Ball(ball) => (ball.radius, shape),
            TypedShape::Capsule(capsule) => (capsule.radius, &capsule.segment),
            TypedShape::RoundCuboid(round) => (round.border_radius, &round.inner_shape),
            TypedShape::RoundConvexPolyhedron(round) => (round.border_radius, &round.inner_shape),
            _ => (0.0, shape),
        };
        let mut sweeper = Sweeper::new(&self.cast, pose).rounded(border);
        let is_whole = !split(shape, sweeper.beam(), &mut |piece| match piece {
            Piece::Triangle(corners) => sweeper.triangle(corners),
            Piece::Part(part, local) => self.try_shape(part, &(*pose * local), id),
        });
        match shape.as_typed_shape() {
            _ if !is_whole => {}
            TypedShape::Cuboid(cuboid) => sweeper.cuboid(cuboid.half_extents.core()),
            TypedShape::Ball(_) => sweeper.segment(Vec3::ZERO, Vec3::ZERO),
            TypedShape::Segment(segment) => sweeper.segment(segment.a.core(), segment.b.core()),
            TypedShape::HalfSpace(half_space) => sweeper.half_space(half_space.normal.core()),
            _ => shape
                .as_support_map()
                .into_iter()
                .for_each(|solid| convex(&mut sweeper, solid, shape.as_convex_polyhedron())),
        }
        self.best.keep_nearer(sweeper.finish(id), &mut self.cast.max_distance);
    }
}

/// Visits the primitives of `shape` that may overlap `bounds`. `revision` changes whenever the shape does.
pub(super) fn gather(
    shape: &dyn Shape,
    solid: &Solid,
    (bounds, revision): (gather::Aabb, u64),
    visit: &mut dyn FnMut(&Solid, Primitive),
) {
    if let Some((ends, radius)) = as_capsule(shape) {
        return visit(solid, Primitive::Capsule(ends, radius));
    }
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => visit(solid, Primitive::Cuboid(cuboid.half_extents.core())),
        TypedShape::ConvexPolyhedron(hull) => {
            let points = &|at: usize| Some(hull.points().get(at)?.core());
            visit(solid, Primitive::Hull { points, normals: &|at| Some(hull.faces().get(at)?.normal.core()) });
        }
        TypedShape::TriMesh(mesh) => {
            let triangles = |bounds: gather::Aabb, triangle: &mut dyn FnMut([Vec3; 3]) -> bool| {
                let bounds = Aabb::new(bounds.min.bevy(), bounds.max.bevy());
                _ = mesh.bvh().intersect_aabb(&bounds).all(|index| triangle(corners_of(mesh, index)));
            };
            visit(solid, Primitive::Mesh { revision: Some(revision), triangles: &triangles });
        }
        TypedShape::Compound(_) | TypedShape::Voxels(_) => {
            split(shape, Beam::of_box(bounds.seen_from(&solid.pose)), &mut |piece| {
                if let Piece::Part(part, local) = piece {
                    let mut placed = *solid;
                    placed.pose = solid.pose * local;
                    gather(part, &placed, (bounds, revision), visit);
                }
            });
        }
        _ => {
            let pose = ParryPose::from_parts(solid.pose.position.bevy(), solid.pose.rotation.bevy());
            let Aabb { mins, maxs } = shape.compute_aabb(&pose);
            visit(solid, Primitive::Other(gather::Aabb::new(mins.core(), maxs.core())));
        }
    }
}

/// A capsule's ends and radius. A ball counts as a capsule of zero length.
fn as_capsule(shape: &dyn Shape) -> Option<([Vec3; 2], f32)> {
    let ball = shape.as_ball().map(|ball| ([Vec3::ZERO; 2], ball.radius));
    ball.or(shape.as_capsule().map(|it| ([it.segment.a.core(), it.segment.b.core()], it.radius)))
}

fn corners_of(mesh: &TriMesh, index: u32) -> [Vec3; 3] {
    mesh.indices()[index as usize].map(|corner| mesh.vertices()[corner as usize].core())
}

/// How far it is from `point` along `up` to the outside of `shape`, if the point is inside.
pub(super) fn depth_in(shape: &dyn Shape, pose: &Pose, point: Vec3, up: Vec3) -> Option<f32> {
    /// The depth when `up` never leaves the shape, as in a half-space on its side. The core accepts no greater length.
    const BOTTOMLESS: f32 = 1e9;
    let ray = Ray::new(pose.inverse_transform_point(point).bevy(), (pose.rotation.conjugate() * up).bevy());
    let is_inside = (shape.is_convex() || shape.as_compound().is_some()) && shape.contains_local_point(ray.origin);
    is_inside.then(|| shape.cast_local_ray(&ray, BOTTOMLESS, false).unwrap_or(BOTTOMLESS))
}

fn convex(sweeper: &mut Sweeper, solid: &dyn SupportMap, hull: Option<&ConvexPolyhedron>) {
    let faces = hull.map_or(&[][..], ConvexPolyhedron::faces).iter().map(|face| face.normal.core());
    sweeper.convex(|direction| solid.local_support_point(direction.bevy()).core(), faces);
}

enum Piece<'a> {
    Triangle([Vec3; 3]),
    Part(&'a dyn Shape, Pose),
}

/// Visits the pieces of `shape` that `beam` may touch. Returns false for a shape that has no pieces.
fn split(shape: &dyn Shape, beam: Beam, visit: &mut dyn FnMut(Piece)) -> bool {
    let bounds = shape.compute_local_aabb();
    let march = |size: f32, region: &mut dyn FnMut(&Aabb)| {
        beam.march([bounds.mins.core(), bounds.maxs.core()], 4.0 * size, |[mins, maxs]| {
            region(&Aabb::new(mins.bevy(), maxs.bevy()));
            f32::MAX
        });
    };
    match shape.as_typed_shape() {
        TypedShape::Triangle(one) => visit(Piece::Triangle([one.a, one.b, one.c].map(ToCore::core))),
        TypedShape::TriMesh(mesh) => leaves(mesh.bvh(), beam, |index| visit(Piece::Triangle(corners_of(mesh, index)))),
        TypedShape::HeightField(field) => march(field.cell_width().max(field.cell_height()), &mut |region| {
            field.map_elements_in_local_aabb(region, &mut |_, one| {
                visit(Piece::Triangle([one.a, one.b, one.c].map(ToCore::core)))
            });
        }),
        TypedShape::Voxels(grid) => march(grid.voxel_size().max_element(), &mut |region| {
            for voxel in grid.voxels_intersecting_local_aabb(region).filter(|voxel| !voxel.state.is_empty()) {
                visit(Piece::Part(&Cuboid::new(0.5 * grid.voxel_size()), Pose::at(voxel.center.core())));
            }
        }),
        _ => {
            let Some(parts) = shape.as_composite_shape() else { return false };
            leaves(parts.bvh(), beam, |index| {
                parts.map_part_at(index, &mut |local, part, _| {
                    let local = local.map(|local| Pose::new(local.translation.core(), local.rotation.core()));
                    visit(Piece::Part(part, local.unwrap_or_default()));
                });
            });
        }
    }
    true
}

fn leaves(tree: &Bvh, beam: Beam, mut visit: impl FnMut(u32)) {
    tree.traverse(|node| {
        let is_near = beam.touches(node.mins().core(), node.maxs().core());
        node.leaf_data().into_iter().filter(|_| is_near).for_each(&mut visit);
        if is_near { TraversalAction::Continue } else { TraversalAction::Prune }
    });
}
