//! The convex hull of a cloud of points.

use crate::config::settings::MAX_MAGNITUDE;
use glam::Vec3;
use parry3d::shape::{ConvexPolyhedron, SharedShape};
use parry3d::transformation::try_convex_hull;
use std::vec::Vec;

/// How far rounding may put a point outside a face, relative to its distance from that face's first corner.
const ROUNDING: f32 = 1e-6;

/// The convex hull of `points`, or `None` if they are collinear or not finite. parry's own function panics on those,
/// and can drop vertices of a long or flat cloud. Casts use only the vertices, so this adds the dropped ones back.
pub fn convex_hull(points: &[Vec3]) -> Option<SharedShape> {
    if points.len() < 3 || !points.iter().all(|point| point.abs().cmplt(Vec3::splat(MAX_MAGNITUDE)).all()) {
        return None;
    }
    let (mut corners, triangles) = try_convex_hull(points).ok()?;
    let plane = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| corners[corner as usize]);
        (a, (b - a).cross(c - a).normalize_or_zero())
    };
    let planes: Vec<(Vec3, Vec3)> = triangles.iter().map(plane).collect();
    let is_outside = |point: Vec3| {
        planes.iter().any(|&(on, normal)| (point - on).dot(normal) > ROUNDING * (point - on).abs().max_element())
    };
    let lost: Vec<Vec3> =
        points.iter().copied().filter(|point| !corners.contains(point) && is_outside(*point)).collect();
    corners.extend(lost);
    ConvexPolyhedron::from_convex_mesh(corners, &triangles).map(SharedShape::new)
}
