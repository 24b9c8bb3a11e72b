//! A segment against any convex solid, known only by its farthest points.

use super::separation::Separation;
use super::triangle;
use glam::DVec3;

const MAX_STEPS: usize = 48;

/// A point of "segment minus solid". The nearest of these to the origin is the gap between the two.
#[derive(Clone, Copy)]
struct Difference {
    offset: DVec3,
    on_segment: DVec3,
}

/// The Gilbert-Johnson-Keerthi distance, or `None` when the segment reaches the solid.
pub(super) fn separation(a: DVec3, b: DVec3, support: &impl Fn(DVec3) -> DVec3, tolerance: f64) -> Option<Separation> {
    let toward_origin = |from: DVec3| {
        let on_segment = if a.dot(from) <= b.dot(from) { a } else { b };
        Difference { offset: on_segment - support(from), on_segment }
    };
    let mut gap = toward_origin(a.midpoint(b).normalize_or(DVec3::Y));
    let mut face = [gap; 3];
    for _ in 0..MAX_STEPS {
        let distance = gap.offset.length();
        if distance <= tolerance {
            return None;
        }
        let new = toward_origin(gap.offset / distance);
        if distance - new.offset.dot(gap.offset) / distance <= 0.01 * tolerance {
            break;
        }
        if encloses_origin(face.map(|corner| corner.offset), new.offset) {
            return None;
        }
        let [p, q, r] = face;
        let (nearer, kept) = [[new, p, q], [new, q, r], [new, r, p]]
            .map(|face| (nearest_to_origin(face), face))
            .into_iter()
            .min_by(|one, other| one.0.offset.length_squared().total_cmp(&other.0.offset.length_squared()))?;
        if nearer.offset.length_squared() >= gap.offset.length_squared() {
            break;
        }
        (gap, face) = (nearer, kept);
    }
    Separation::between(gap.on_segment, gap.on_segment - gap.offset, tolerance)
}

fn nearest_to_origin([p, q, r]: [Difference; 3]) -> Difference {
    let corners = [p.offset, q.offset, r.offset];
    if let Some(normal) = triangle::area_normal(corners) {
        let offset = triangle::nearest_point(DVec3::ZERO, corners);
        let weight = |from: DVec3, to: DVec3| (to - from).cross(offset - from).dot(normal) / normal.length_squared();
        let (toward_q, toward_r) = (weight(r.offset, p.offset), weight(p.offset, q.offset));
        let on_segment =
            p.on_segment + (q.on_segment - p.on_segment) * toward_q + (r.on_segment - p.on_segment) * toward_r;
        return Difference { offset, on_segment };
    }
    let [one, other] = [q, r].map(|end| {
        let along = end.offset - p.offset;
        let share = (-p.offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        Difference { offset: p.offset + along * share, on_segment: p.on_segment.lerp(end.on_segment, share) }
    });
    if one.offset.length_squared() <= other.offset.length_squared() { one } else { other }
}

fn encloses_origin([p, q, r]: [DVec3; 3], s: DVec3) -> bool {
    let volumes = [p.cross(q).dot(r), q.cross(p).dot(s), r.cross(q).dot(s), p.cross(r).dot(s)];
    let solid = volumes.iter().sum::<f64>().abs() > 1e-12 * p.length() * q.length() * s.length();
    solid && (volumes.iter().all(|&volume| volume >= 0.0) || volumes.iter().all(|&volume| volume <= 0.0))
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
