//! A segment against any convex solid, known only by its farthest points.

use super::{Separation, triangle};
use glam::DVec3;

const MAX_STEPS: usize = 48;

/// The Gilbert-Johnson-Keerthi distance, or `None` when the segment reaches the solid.
pub(super) fn separation(a: DVec3, b: DVec3, support: &impl Fn(DVec3) -> DVec3, tolerance: f64) -> Option<Separation> {
    // Points of "segment minus solid": the nearest of them to the origin is the gap.
    let toward_origin = |from: DVec3| (if a.dot(from) <= b.dot(from) { a } else { b }) - support(from);
    let mut gap = toward_origin(a.midpoint(b).normalize_or(DVec3::Y));
    let mut face = [gap; 3];
    for _ in 0..MAX_STEPS {
        let distance = gap.length();
        if distance <= tolerance {
            return None;
        }
        let new = toward_origin(gap / distance);
        if distance - new.dot(gap) / distance <= 0.01 * tolerance {
            break;
        }
        if encloses_origin(face, new) {
            return None;
        }
        let [p, q, r] = face;
        let (nearer, kept) = [[new, p, q], [new, q, r], [new, r, p]]
            .map(|face| (nearest_to_origin(face), face))
            .into_iter()
            .min_by(|one, other| one.0.length_squared().total_cmp(&other.0.length_squared()))?;
        if nearer.length_squared() >= gap.length_squared() {
            break;
        }
        (gap, face) = (nearer, kept);
    }
    let normal = gap.try_normalize()?;
    Some(Separation { distance: gap.length(), normal, point: witness(a, b, gap, support) })
}

fn nearest_to_origin(face: [DVec3; 3]) -> DVec3 {
    if triangle::area_normal(face).is_some() {
        return triangle::nearest_point(DVec3::ZERO, face);
    }
    let on_edge = |end: DVec3| super::segment::nearest(DVec3::ZERO, DVec3::ZERO, face[0], end).1;
    let (one, other) = (on_edge(face[1]), on_edge(face[2]));
    if one.length_squared() <= other.length_squared() { one } else { other }
}

fn encloses_origin([p, q, r]: [DVec3; 3], s: DVec3) -> bool {
    let volumes = [p.cross(q).dot(r), q.cross(p).dot(s), r.cross(q).dot(s), p.cross(r).dot(s)];
    let solid = volumes.iter().sum::<f64>().abs() > 1e-12 * p.length() * q.length() * s.length();
    solid && (volumes.iter().all(|&volume| volume >= 0.0) || volumes.iter().all(|&volume| volume <= 0.0))
}

/// The point of the solid nearest to the segment, given the gap between them.
fn witness(a: DVec3, b: DVec3, gap: DVec3, support: &impl Fn(DVec3) -> DVec3) -> DVec3 {
    let lean = (b - a).dot(gap);
    if a == b || lean.abs() > 1e-3 * a.distance(b) * gap.length() {
        return (if lean >= 0.0 { a } else { b }) - gap;
    }
    // The segment lies square to the gap, so project back and forth between it and the solid.
    let mut point = support(gap);
    for _ in 0..4 {
        let on_segment = super::segment::nearest(a, b, point, point).0;
        if (on_segment - gap).distance_squared(point) <= 1e-8 * gap.length_squared() {
            break;
        }
        point = separation(on_segment, on_segment, support, 1e-5 * gap.length()).map_or(point, |found| found.point);
    }
    point
}

/// A short way out for a segment inside the solid. The depth is exact for the direction given.
#[cold]
pub(super) fn way_out(
    a: DVec3,
    b: DVec3,
    support: &impl Fn(DVec3) -> DVec3,
    face_normals: impl Iterator<Item = DVec3>,
) -> Separation {
    let along = |normal: DVec3| {
        let point = support(normal);
        Separation { distance: a.dot(normal).min(b.dot(normal)) - point.dot(normal), normal, point }
    };
    let shallower = |best: Separation, normal: DVec3| {
        let other = along(normal);
        if other.distance > best.distance { other } else { best }
    };
    let axes = || DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let mut best = axes().chain(face_normals).fold(along(DVec3::Y), shallower);
    for halvings in 0..16 {
        let (around, nudge) = (best.normal, 1.0 / f64::from(1 << (halvings / 2)));
        best = axes().filter_map(|axis| (around + axis * nudge).try_normalize()).fold(best, shallower);
    }
    best
}
