//! A segment against a segment.

use super::separation::Separation;
use glam::DVec3;

/// The nearest points of the segments `ab` and `pq`, in that order.
#[inline]
pub(super) fn nearest(a: DVec3, b: DVec3, p: DVec3, q: DVec3) -> (DVec3, DVec3) {
    let (first, second, apart) = (b - a, q - p, a - p);
    let (ff, ss, fs) = (first.length_squared(), second.length_squared(), first.dot(second));
    let (fa, sa) = (first.dot(apart), second.dot(apart));
    let share = |top: f64, bottom: f64| if bottom > 0.0 { (top / bottom).clamp(0.0, 1.0) } else { 0.0 };
    let along_first = share(fs * sa - fa * ss, ff * ss - fs * fs);
    let along_second = share(fs * along_first + sa, ss);
    let along_first = share(fs * along_second - fa, ff);
    (a + first * along_first, p + second * along_second)
}

pub(super) fn separation(a: DVec3, b: DVec3, p: DVec3, q: DVec3, tolerance: f64) -> Separation {
    let (on_axis, point) = nearest(a, b, p, q);
    Separation::between(on_axis, point, tolerance).unwrap_or_else(|| {
        // The axes cross, so any direction across both is a way out.
        let along = (b - a).try_normalize().or((q - p).try_normalize()).unwrap_or(DVec3::X);
        let normal = along.cross(q - p).try_normalize().unwrap_or(along.any_orthonormal_vector());
        Separation { distance: 0.0, normal, point }
    })
}
