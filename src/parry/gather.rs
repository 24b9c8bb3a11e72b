//! parry's shapes as gathered primitives.

use super::broad::mesh_triangle;
use super::sweeps::part_pose;
use crate::query::{Aabb, Primitive, Solid};
use glam::Vec3;
use parry3d::shape::{Shape, TriMesh, TypedShape};

/// For an adapter's [`gather`](crate::SpatialQuery::gather): passes `visit` one of parry's shapes, or the parts of a
/// compound that overlap `bounds`. Casts against them match [`cast_ray_on_shape`](super::cast_ray_on_shape) and
/// [`sweep_capsule_on_shape`](super::sweep_capsule_on_shape).
///
/// A mesh's revision is made from its address, size and bounds. After editing one in place,
/// [clear](crate::Nearby::clear) each cache.
pub fn gather_shape(shape: &dyn Shape, solid: &Solid, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) {
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => visit(solid, Primitive::Cuboid(cuboid.half_extents)),
        TypedShape::Ball(ball) => visit(solid, Primitive::Capsule([Vec3::ZERO; 2], ball.radius)),
        TypedShape::Capsule(it) => visit(solid, Primitive::Capsule([it.segment.a, it.segment.b], it.radius)),
        TypedShape::ConvexPolyhedron(hull) => {
            let (points, faces) = (hull.points(), hull.faces());
            visit(
                solid,
                Primitive::Hull { points: &|at| points.get(at).copied(), normals: &|at| Some(faces.get(at)?.normal) },
            );
        }
        TypedShape::Compound(compound) => {
            for index in compound.bvh().intersect_aabb(&parry_box(bounds.seen_from(&solid.pose))) {
                let (local, part) = &compound.shapes()[index as usize];
                let mut placed = *solid;
                placed.pose = part_pose(&solid.pose, Some(local));
                gather_shape(&**part, &placed, bounds, visit);
            }
        }
        TypedShape::TriMesh(mesh) => {
            let triangles = |bounds: Aabb, triangle: &mut dyn FnMut([Vec3; 3]) -> bool| {
                _ = mesh.bvh().intersect_aabb(&parry_box(bounds)).all(|index| triangle(mesh_triangle(mesh, index)));
            };
            visit(solid, Primitive::Mesh { revision: Some(fingerprint(mesh)), triangles: &triangles });
        }
        _ => {
            let bounds = shape.compute_aabb(&parry3d::math::Pose::from_parts(solid.pose.position, solid.pose.rotation));
            visit(solid, Primitive::Other(Aabb::new(bounds.mins, bounds.maxs)));
        }
    }
}

fn parry_box(bounds: Aabb) -> parry3d::bounding_volume::Aabb {
    parry3d::bounding_volume::Aabb::new(bounds.min, bounds.max)
}

fn fingerprint(mesh: &TriMesh) -> u64 {
    /// The 64-bit FNV prime.
    const PRIME: u64 = 0x0100_0000_01B3;
    let bounds = mesh.local_aabb();
    let places =
        [mesh.vertices().as_ptr().addr(), mesh.indices().as_ptr().addr(), mesh.indices().len()].map(|it| it as u64);
    let corners = [bounds.mins, bounds.maxs].into_iter().flat_map(|it| it.to_array().map(|it| u64::from(it.to_bits())));
    corners.chain(places).fold(0, |hash, part| (hash ^ part).wrapping_mul(PRIME))
}
