//! Rays against parry's shapes, with no leaks at seams.

use super::broad::{mesh_triangle, visit_field, visit_tree};
use super::sweeps::part_pose;
use crate::body::space::Pose;
use crate::query::{Hit, RayCast, SurfaceId};
use crate::sweep::RayCaster;
use glam::Vec3;
use parry3d::query::Ray;
use parry3d::shape::{Shape, SupportMap, TypedShape};

/// Casts a ray at one of parry's shapes, without allocating. Triangles are hit from both sides; a ray that starts
/// inside a solid misses it.
pub fn cast_ray_on_shape(cast: &RayCast, shape: &dyn Shape, pose: &Pose, id: SurfaceId) -> Option<Hit> {
    let mut ray = RayCaster::new(cast, pose);
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => ray.cuboid(cuboid.half_extents),
        TypedShape::Ball(ball) => ray.capsule(Vec3::ZERO, Vec3::ZERO, ball.radius),
        TypedShape::Capsule(capsule) => ray.capsule(capsule.segment.a, capsule.segment.b, capsule.radius),
        TypedShape::TriMesh(mesh) => visit_tree(ray.beam(), mesh.bvh(), |index| {
            ray.triangle(mesh_triangle(mesh, index));
            ray.remaining().max_distance
        }),
        TypedShape::HeightField(field) => {
            ray = ray.with_seams_of(field.scale().max_element());
            visit_field(ray.beam(), field, |corners| {
                ray.triangle(corners);
                ray.remaining().max_distance
            });
        }
        TypedShape::Triangle(triangle) => ray.triangle([triangle.a, triangle.b, triangle.c]),
        // Only its points can be trusted: parry merges nearly coplanar faces, and scales normals as it does points.
        TypedShape::ConvexPolyhedron(hull) => ray.convex(|direction| hull.local_support_point(direction)),
        _ => match shape.as_composite_shape() {
            Some(parts) => {
                let mut best = None;
                visit_tree(ray.beam(), parts.bvh(), |index| {
                    parts.map_part_at(index, &mut |local, part, _| {
                        let hit = cast_ray_on_shape(cast, part, &part_pose(pose, local), id);
                        best = hit.map(|hit| hit.or_nearer(best)).or(best);
                    });
                    best.map_or(cast.max_distance, |hit: Hit| hit.distance)
                });
                return best;
            }
            None => {
                let local = Ray::new(ray.remaining().origin, ray.remaining().direction);
                let found = shape.cast_local_ray_and_get_normal(&local, cast.max_distance, true)?;
                ray.offer(found.time_of_impact, found.normal);
            }
        },
    }
    ray.finish(id)
}
