//! Shapes as volumes of water.

use crate::body::space::Pose;
use crate::config::settings::MAX_MAGNITUDE;
use glam::Vec3;
use parry3d::query::Ray;
use parry3d::shape::Shape;

/// How far it is from `point` along `up` to the outside of `shape` at `pose`, if the point is inside. A mesh or a
/// height field has no inside.
pub fn water_depth_in_shape(point: Vec3, up: Vec3, shape: &dyn Shape, pose: &Pose) -> Option<f32> {
    let ray = Ray::new(pose.inverse_transform_point(point), pose.rotation.conjugate() * up);
    (has_inside(shape) && shape.contains_local_point(ray.origin))
        .then(|| shape.cast_local_ray(&ray, MAX_MAGNITUDE, false).unwrap_or(MAX_MAGNITUDE))
}

pub(super) fn has_inside(shape: &dyn Shape) -> bool {
    shape.is_convex() || shape.as_compound().is_some()
}
