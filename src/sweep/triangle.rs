//! A segment against a triangle.

use super::segment;
use super::separation::Separation;
use glam::DVec3;

/// The normal scaled by twice the area, or `None` for a triangle that is degenerate to within `f32` rounding.
#[inline]
pub(super) fn area_normal([p, q, r]: [DVec3; 3]) -> Option<DVec3> {
    let normal = (q - p).cross(r - p);
    let size = (q - p).length_squared().max((r - p).length_squared());
    (normal.length_squared() > 4e-14 * size * size).then_some(normal)
}

pub(super) fn separation(a: DVec3, b: DVec3, corners: [DVec3; 3], normal: DVec3, tolerance: f64) -> Separation {
    let (height_a, height_b) = ((a - corners[0]).dot(normal), (b - corners[0]).dot(normal));
    let (near, far) = if height_a.abs() <= height_b.abs() { (a, b) } else { (b, a) };
    let mut pair = (near, nearest_point(near, corners));

    // The end nearer the plane is the closest point, unless the segment approaches the triangle from there.
    let mut pierces = false;
    if (far - near).dot(near - pair.1) < 0.0 {
        if height_a * height_b < 0.0 {
            let crossing = a.lerp(b, height_a / (height_a - height_b));
            pierces = nearest_point(crossing, corners).distance_squared(crossing) <= tolerance * tolerance;
        }
        for edge in 0..3 {
            let other = segment::nearest(a, b, corners[edge], corners[(edge + 1) % 3]);
            if other.0.distance_squared(other.1) < pair.0.distance_squared(pair.1) {
                pair = other;
            }
        }
    }
    Separation::between(pair.0, pair.1, tolerance).filter(|_| !pierces).unwrap_or_else(|| {
        // Depenetrate along the face normal, on the side that has more of the segment.
        let side = if height_a + height_b >= 0.0 { 1.0 } else { -1.0 };
        Separation { distance: (height_a * side).min(height_b * side).min(0.0), normal: normal * side, point: pair.1 }
    })
}

/// The point of the triangle nearest to `point`, by Voronoi region.
#[inline]
pub(super) fn nearest_point(point: DVec3, [p, q, r]: [DVec3; 3]) -> DVec3 {
    let (pq, pr, offset) = (q - p, r - p, point - p);
    let (qq, qr, rr) = (pq.length_squared(), pq.dot(pr), pr.length_squared());
    let (along_q, along_r) = (pq.dot(offset), pr.dot(offset));
    let (weight_q, weight_r, whole) = (rr * along_q - qr * along_r, qq * along_r - qr * along_q, qq * rr - qr * qr);
    let on_edge = |from: DVec3, edge: DVec3, along: f64, squared: f64| {
        if along <= 0.0 { from } else { from + edge * (along / squared).min(1.0) }
    };
    let beyond_pq = weight_r <= 0.0 && along_q > 0.0 && along_q < qq;
    let beyond_pr = weight_q <= 0.0 && along_r > 0.0 && along_r < rr;
    if weight_q > 0.0 && weight_r > 0.0 && weight_q + weight_r < whole {
        p + (pq * weight_q + pr * weight_r) * (1.0 / whole)
    } else if beyond_pq {
        on_edge(p, pq, along_q, qq)
    } else if beyond_pr {
        on_edge(p, pr, along_r, rr)
    } else if along_q <= 0.0 && along_r <= 0.0 {
        p
    } else {
        on_edge(q, r - q, (r - q).dot(point - q), (r - q).length_squared())
    }
}
