//! A segment against a box.

use super::separation::Separation;
use glam::DVec3;

#[inline(always)]
pub(super) fn separation(a: DVec3, b: DVec3, half: DVec3, tolerance: f64) -> Separation {
    let on_segment = nearest_on_segment(a, b, half);
    Separation::between(on_segment, on_segment.min(half).max(-half), tolerance)
        .unwrap_or_else(|| penetration(a, b, half))
}

/// The derivative of the squared distance along the segment is non-decreasing, and linear between crossings of the
/// box's planes. So bracket its root between two crossings, and interpolate.
#[inline(always)]
fn nearest_on_segment(a: DVec3, b: DVec3, half: DVec3) -> DVec3 {
    let along = b - a;
    let slope = |t: f64| {
        let point = a + along * t;
        along.dot(point - point.min(half).max(-half))
    };
    let mut low = (0.0, slope(0.0));
    if low.1 >= 0.0 {
        return a;
    }
    let mut high = (1.0, slope(1.0));
    if high.1 <= 0.0 {
        return b;
    }
    let inv_along = along.recip();
    for t in [(half - a) * inv_along, (-half - a) * inv_along].into_iter().flat_map(|crossings| crossings.to_array()) {
        if t > low.0 && t < high.0 {
            let here = (t, slope(t));
            *(if here.1 < 0.0 { &mut low } else { &mut high }) = here;
        }
    }
    a + along * (low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1))
}

/// The minimum penetration, by separating axes: the face normals, and each edge × the segment.
#[cold]
fn penetration(a: DVec3, b: DVec3, half: DVec3) -> Separation {
    let across_edges = DVec3::AXES.map(|edge| edge.cross(b - a).try_normalize());
    let mut best = Separation { distance: f64::NEG_INFINITY, normal: DVec3::Y, point: a };
    for axis in [DVec3::Y, DVec3::X, DVec3::Z].into_iter().chain(across_edges.into_iter().flatten()) {
        for normal in [axis, -axis] {
            let distance = a.dot(normal).min(b.dot(normal)) - half.dot(normal.abs());
            if distance > best.distance {
                best = Separation { distance, normal, point: a };
            }
        }
    }
    best
}
