//! A segment against a segment.

use super::separation::Separation;
use glam::DVec3;

/// The nearest points of the segments `ab` and `pq`, in that order.
#[inline]
pub(super) fn nearest(a: DVec3, b: DVec3, p: DVec3, q: DVec3) -> (DVec3, DVec3) {
    let (first, second, apart) = (b - a, q - p, a - p);
    let (ff, ss, fs) = (first.length_squared(), second.length_squared(), first.dot(second));
    let (fa, sa) = (first.dot(apart), second.dot(apart));
    let clamped_ratio = |numerator: f64, denominator: f64| {
        if denominator > 0.0 { (numerator / denominator).clamp(0.0, 1.0) } else { 0.0 }
    };
    let along_first = clamped_ratio(fs * sa - fa * ss, ff * ss - fs * fs);
    let along_second = clamped_ratio(fs * along_first + sa, ss);
    let along_first = clamped_ratio(fs * along_second - fa, ff);
    (a + first * along_first, p + second * along_second)
}

pub(super) fn separation(a: DVec3, b: DVec3, p: DVec3, q: DVec3, tolerance: f64) -> Separation {
    let (on_axis, point) = nearest(a, b, p, q);
    Separation::between(on_axis, point, tolerance).unwrap_or_else(|| {
        // The segments intersect, so separate them along a direction perpendicular to both.
        let along = (b - a).try_normalize().or((q - p).try_normalize()).unwrap_or(DVec3::X);
        let normal = along.cross(q - p).try_normalize().unwrap_or(along.any_orthonormal_vector());
        Separation { distance: 0.0, normal, point }
    })
}
