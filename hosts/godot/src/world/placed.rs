//! One of a collider's shapes at its world pose, and casts against it.

use clamber::parry::{cast_ray_on_shape, sweep_capsule_on_shape, visit_tree};
use clamber::reexports::parry3d::math::Pose as ParryPose;
use clamber::reexports::parry3d::shape::{SharedShape, TriMesh};
use clamber::sweep::{Beam, RayCaster, Sweeper};
use clamber::{CapsuleSweep, Hit, Pose, RayCast, SurfaceId, Sweep, Vec3};

#[derive(Clone, Debug)]
pub struct PlacedShape {
    pub shape: SharedShape,
    pub pose: Pose,
    /// World-space `[min, max]`. A half-space has none.
    pub bounds: Option<[Vec3; 2]>,
    /// Whether it is a mesh whose faces block only from the side on which they run clockwise.
    is_one_sided: bool,
}

impl PlacedShape {
    pub fn new(shape: SharedShape, pose: Pose, is_one_sided: bool) -> Self {
        let bounds = shape.as_halfspace().is_none().then(|| shape.compute_aabb(&parry_pose(pose)));
        Self { shape, pose, bounds: bounds.map(|bounds| [bounds.mins, bounds.maxs]), is_one_sided }
    }

    pub fn is_near(&self, beam: &Beam) -> bool {
        self.bounds.is_none_or(|[min, max]| beam.touches(min, max))
    }

    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        self.shape.project_point(&parry_pose(self.pose), point, false).point
    }

    fn one_sided_mesh(&self) -> Option<&TriMesh> {
        self.shape.as_trimesh().filter(|_| self.is_one_sided)
    }

    pub fn cast_ray(&self, cast: &RayCast, id: SurfaceId) -> Option<Hit> {
        let Some(mesh) = self.one_sided_mesh() else { return cast_ray_on_shape(cast, &*self.shape, &self.pose, id) };
        let mut ray = RayCaster::new(cast, &self.pose);
        let origin = ray.remaining().origin;
        visit_tree(ray.beam(), mesh.bvh(), |index| {
            face_toward(mesh, index, origin).into_iter().for_each(|corners| ray.triangle(corners));
            ray.remaining().max_distance
        });
        ray.finish(id)
    }

    pub fn sweep_capsule(&self, cast: &CapsuleSweep, id: SurfaceId) -> Sweep {
        let Some(mesh) = self.one_sided_mesh() else {
            return sweep_capsule_on_shape(cast, &*self.shape, &self.pose, id);
        };
        let mut sweeper = Sweeper::new(cast, &self.pose);
        let center = sweeper.remaining().center();
        visit_tree(sweeper.beam(), mesh.bvh(), |index| {
            face_toward(mesh, index, center).into_iter().for_each(|corners| sweeper.triangle(corners));
            sweeper.remaining().max_distance
        });
        sweeper.finish(id)
    }
}

/// A face's corners, unless its back is to `point`.
fn face_toward(mesh: &TriMesh, index: u32, point: Vec3) -> Option<[Vec3; 3]> {
    let face = mesh.triangle(index);
    ((face.c - face.a).cross(face.b - face.a).dot(point - face.a) >= 0.0).then_some([face.a, face.b, face.c])
}

fn parry_pose(pose: Pose) -> ParryPose {
    ParryPose::from_parts(pose.position, pose.rotation)
}
