//! Capsule sweeps against parry's shapes, through the exact routines.

use super::broad::{mesh_triangle, visit_field, visit_tree};
use crate::body::space::Pose;
use crate::query::{CapsuleSweep, SurfaceId, Sweep};
use crate::sweep::{Beam, Sweeper, sweep_gathered};
use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;
use parry3d::shape::{ConvexPolyhedron, Shape, SupportMap, TypedShape, Voxels};

/// Sweeps a capsule against one of parry's shapes, exactly and without allocating.
/// A custom shape that is neither convex nor made of parts is never hit.
pub fn sweep_capsule_on_shape(cast: &CapsuleSweep, shape: &dyn Shape, pose: &Pose, id: SurfaceId) -> Sweep {
    let mut sweeper = Sweeper::new(cast, pose);
    let mut rounded = |border: f32, against: &dyn Fn(&mut Sweeper)| {
        sweeper = sweeper.rounded(border);
        against(&mut sweeper);
    };
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => sweeper.cuboid(cuboid.half_extents),
        TypedShape::TriMesh(mesh) => sweep_gathered(&mut sweeper, |beam, triangle| {
            visit_tree(beam, mesh.bvh(), |index| triangle(mesh_triangle(mesh, index)));
        }),
        TypedShape::HeightField(field) => {
            sweep_gathered(&mut sweeper, |beam, triangle| visit_field(beam, field, triangle))
        }
        TypedShape::Ball(ball) => rounded(ball.radius, &|sweeper| sweeper.segment(Vec3::ZERO, Vec3::ZERO)),
        TypedShape::Capsule(capsule) => {
            rounded(capsule.radius, &|sweeper| sweeper.segment(capsule.segment.a, capsule.segment.b));
        }
        TypedShape::RoundCuboid(round) => {
            rounded(round.border_radius, &|sweeper| sweeper.cuboid(round.inner_shape.half_extents));
        }
        TypedShape::RoundConvexPolyhedron(round) => {
            rounded(round.border_radius, &|sweeper| hull(sweeper, &round.inner_shape));
        }
        TypedShape::ConvexPolyhedron(polyhedron) => hull(&mut sweeper, polyhedron),
        TypedShape::Triangle(triangle) => sweeper.triangle([triangle.a, triangle.b, triangle.c]),
        TypedShape::Segment(segment) => sweeper.segment(segment.a, segment.b),
        TypedShape::HalfSpace(half_space) => sweeper.half_space(half_space.normal),
        TypedShape::Voxels(grid) => return voxels(cast, sweeper.beam(), grid, pose, id),
        _ => match (shape.as_support_map(), shape.as_composite_shape()) {
            (Some(solid), _) => sweeper.convex(|direction| solid.local_support_point(direction), core::iter::empty()),
            (None, Some(parts)) => {
                return nearest_in_tree(cast, sweeper.beam(), parts.bvh(), |cast, index| {
                    let mut answer = Sweep::Clear;
                    parts.map_part_at(index, &mut |local, part, _| {
                        answer = sweep_capsule_on_shape(cast, part, &part_pose(pose, local), id);
                    });
                    answer
                });
            }
            (None, None) => {}
        },
    }
    sweeper.finish(id)
}

pub(super) fn is_supported(shape: &dyn Shape) -> bool {
    !matches!(shape.as_typed_shape(), TypedShape::Custom(_))
        || shape.as_support_map().is_some()
        || shape.as_composite_shape().is_some()
}

pub(super) fn part_pose(whole: &Pose, local: Option<&parry3d::math::Pose>) -> Pose {
    local.map_or(*whole, |local| *whole * Pose::new(local.translation, local.rotation))
}

/// The first contact among a tree's leaves, each tried with a cast no longer than the best so far.
#[inline]
fn nearest_in_tree(cast: &CapsuleSweep, beam: Beam, tree: &Bvh, leaf: impl Fn(&CapsuleSweep, u32) -> Sweep) -> Sweep {
    let (mut cast, mut best) = (*cast, Sweep::Clear);
    visit_tree(beam, tree, |index| best.keep_nearer(leaf(&cast, index), &mut cast.max_distance));
    best
}

fn hull(sweeper: &mut Sweeper, hull: &ConvexPolyhedron) {
    sweeper.convex(|direction| hull.local_support_point(direction), hull.faces().iter().map(|face| face.normal));
}

fn voxels(cast: &CapsuleSweep, beam: Beam, grid: &Voxels, pose: &Pose, id: SurfaceId) -> Sweep {
    let (mut cast, mut best) = (*cast, Sweep::Clear);
    let bounds = grid.local_aabb();
    beam.march([bounds.mins, bounds.maxs], 4.0 * grid.voxel_size().max_element(), |[mins, maxs]| {
        for voxel in grid.voxels_intersecting_local_aabb(&Aabb::new(mins, maxs)).filter(|voxel| !voxel.state.is_empty())
        {
            let mut sweeper = Sweeper::new(&cast, &(*pose * Pose::at(voxel.center)));
            sweeper.cuboid(0.5 * grid.voxel_size());
            best.keep_nearer(sweeper.finish(id), &mut cast.max_distance);
        }
        cast.max_distance
    });
    best
}
