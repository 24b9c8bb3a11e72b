//! The convex solid round a cloud of points.

use clamber::Vec3;
use clamber::reexports::parry3d::shape::{ConvexPolyhedron, SharedShape};
use clamber::reexports::parry3d::transformation::try_convex_hull;

/// How far rounding may put a corner outside a face, as a share of its distance from that face's first corner.
const ROUNDING: f32 = 1e-6;

/// parry's hull of a long or flat cloud can lose corners. Casts go by the corners alone, so those are put back.
pub fn hull_of(points: &[Vec3]) -> Option<SharedShape> {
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
