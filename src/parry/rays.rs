//! Rays against parry's shapes, with no leaks at seams.

use super::beam::{Beam, ROUNDING};
use super::sweeps::part_pose;
use crate::query::{Hit, RayCast, SurfaceId};
use crate::space::Pose;
use crate::sweep::area_normal;
use glam::{DVec3, Quat, Vec3};
use parry3d::query::Ray;
use parry3d::shape::{ConvexPolyhedron, Shape, TypedShape};

/// Casts a ray at one of parry's shapes, without allocating. Triangles are hit from both sides; a ray that starts
/// inside a solid misses it.
pub fn cast_ray_on_shape(cast: &RayCast, shape: &dyn Shape, pose: &Pose, id: SurfaceId) -> Option<Hit> {
    let mut local = *cast;
    local.origin -= pose.position;
    if pose.rotation != Quat::IDENTITY {
        let inverse = pose.rotation.conjugate();
        (local.origin, local.direction) = (inverse * local.origin, inverse * cast.direction);
    }
    let seam = ROUNDING * cast.origin.abs().max(local.origin.abs()).max_element().max(cast.max_distance.min(1e2));
    let mut ray = LocalRay {
        origin: local.origin.as_dvec3(),
        direction: local.direction.as_dvec3(),
        length: f64::from(cast.max_distance),
        seam: f64::from(seam),
        normal: None,
    };
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => ray.cuboid(cuboid.half_extents),
        TypedShape::TriMesh(mesh) => Beam::of_ray(&local).visit(mesh.bvh(), |index| {
            ray.triangle(mesh.indices()[index as usize].map(|corner| mesh.vertices()[corner as usize]))
        }),
        TypedShape::HeightField(field) => {
            // Each cell rounds its own corners, at the size of the whole field.
            ray.seam += f64::from(ROUNDING * field.scale().max_element());
            Beam::of_ray(&local).visit_field(field, |corners| ray.triangle(corners));
        }
        TypedShape::Triangle(triangle) => drop(ray.triangle([triangle.a, triangle.b, triangle.c])),
        TypedShape::ConvexPolyhedron(hull) => ray.hull(hull),
        _ => match shape.as_composite_shape() {
            Some(parts) => {
                let (mut cast, mut best) = (*cast, None);
                Beam::of_ray(&local).visit(parts.bvh(), |index| {
                    parts.map_part_at(index, &mut |local, part, _| {
                        best = cast_ray_on_shape(&cast, part, &part_pose(pose, local), id).or(best);
                    });
                    cast.max_distance = best.map_or(cast.max_distance, |hit: Hit| hit.distance);
                    cast.max_distance
                });
                return best;
            }
            None => {
                let found = shape.cast_local_ray_and_get_normal(
                    &Ray::new(local.origin, local.direction),
                    cast.max_distance,
                    true,
                );
                let found = found.filter(|found| found.time_of_impact > 0.0)?;
                (ray.length, ray.normal) = (f64::from(found.time_of_impact), Some(found.normal.as_dvec3()));
            }
        },
    }
    let (normal, distance) = (ray.normal?.try_normalize()?.as_vec3(), ray.length as f32);
    Some(Hit::new(distance, cast.point_at(distance), pose.rotation * normal, id))
}

/// A ray in a shape's space, which shortens to each nearer hit.
struct LocalRay {
    origin: DVec3,
    direction: DVec3,
    length: f64,
    /// How far outside an edge still counts, so that neighbours rounded apart leave no crack.
    seam: f64,
    normal: Option<DVec3>,
}

impl LocalRay {
    fn triangle(&mut self, corners: [Vec3; 3]) -> f32 {
        let corners = corners.map(|corner| corner.as_dvec3() - self.origin);
        if let Some(normal) = area_normal(corners) {
            let closing = normal.dot(self.direction);
            let distance = normal.dot(corners[0]) / closing;
            let point = self.direction * distance;
            let within = |edge: usize| {
                let along = corners[(edge + 1) % 3] - corners[edge];
                let inside = along.cross(point - corners[edge]).dot(normal);
                inside >= 0.0
                    || inside * inside <= self.seam * self.seam * along.length_squared() * normal.length_squared()
            };
            if distance >= 0.0 && distance <= self.length && (0..3).all(within) {
                (self.length, self.normal) = (distance, Some(normal * -closing.signum()));
            }
        }
        self.length as f32
    }

    fn cuboid(&mut self, half_extents: Vec3) {
        let half = half_extents.as_dvec3();
        self.clip((0..3).flat_map(|axis| [(DVec3::AXES[axis], half[axis]), (-DVec3::AXES[axis], half[axis])]));
    }

    fn hull(&mut self, hull: &ConvexPolyhedron) {
        self.clip(hull.faces().iter().map(|face| {
            let corner = hull.points()[hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize] as usize];
            (face.normal.as_dvec3(), face.normal.as_dvec3().dot(corner.as_dvec3()))
        }));
    }

    /// The solid behind all of these planes, each a unit normal and an offset.
    #[inline]
    fn clip(&mut self, planes: impl Iterator<Item = (DVec3, f64)>) {
        let (mut enter, mut exit, mut entry) = (0.0, self.length, None);
        for (normal, offset) in planes {
            let (height, closing) = (normal.dot(self.origin) - offset, -normal.dot(self.direction));
            let reached = (height - self.seam) / closing;
            if closing > 0.0 && reached > enter {
                (enter, entry) = (reached, Some((height / closing, normal)));
            } else if closing < 0.0 {
                exit = exit.min(reached);
            } else if closing == 0.0 && height > self.seam {
                return;
            }
        }
        if let Some((distance, normal)) = entry.filter(|_| enter <= exit) {
            (self.length, self.normal) = (distance.min(exit), Some(normal));
        }
    }
}
