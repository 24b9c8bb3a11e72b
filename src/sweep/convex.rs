//! A segment against any convex solid, given by its support function.

use super::separation::Separation;
use super::triangle;
use glam::DVec3;

const MAX_STEPS: usize = 48;

/// A point of the Minkowski difference, segment − solid. The one nearest to the origin gives the distance between them.
#[derive(Clone, Copy)]
struct MinkowskiPoint {
    offset: DVec3,
    on_segment: DVec3,
}

/// The GJK (Gilbert-Johnson-Keerthi) distance, or `None` when the segment touches or enters the solid.
pub(super) fn separation(a: DVec3, b: DVec3, support: &impl Fn(DVec3) -> DVec3, tolerance: f64) -> Option<Separation> {
    let support_toward_origin = |from: DVec3| {
        let on_segment = if a.dot(from) <= b.dot(from) { a } else { b };
        MinkowskiPoint { offset: on_segment - support(from), on_segment }
    };
    let mut gap = support_toward_origin(a.midpoint(b).normalize_or(DVec3::Y));
    let mut simplex = [gap; 3];
    for _ in 0..MAX_STEPS {
        let distance = gap.offset.length();
        if distance <= tolerance {
            return None;
        }
        let new = support_toward_origin(gap.offset / distance);
        if distance - new.offset.dot(gap.offset) / distance <= 0.01 * tolerance {
            break;
        }
        if encloses_origin(simplex.map(|corner| corner.offset), new.offset) {
            return None;
        }
        let [p, q, r] = simplex;
        let (nearer, kept) = [[new, p, q], [new, q, r], [new, r, p]]
            .map(|simplex| (nearest_to_origin(simplex), simplex))
            .into_iter()
            .min_by(|one, other| one.0.offset.length_squared().total_cmp(&other.0.offset.length_squared()))?;
        if nearer.offset.length_squared() >= gap.offset.length_squared() {
            break;
        }
        (gap, simplex) = (nearer, kept);
    }
    Separation::between(gap.on_segment, gap.on_segment - gap.offset, tolerance)
}

fn nearest_to_origin([p, q, r]: [MinkowskiPoint; 3]) -> MinkowskiPoint {
    let corners = [p.offset, q.offset, r.offset];
    if let Some(normal) = triangle::area_normal(corners) {
        let offset = triangle::nearest_point(DVec3::ZERO, corners);
        let weight = |from: DVec3, to: DVec3| (to - from).cross(offset - from).dot(normal) / normal.length_squared();
        let (toward_q, toward_r) = (weight(r.offset, p.offset), weight(p.offset, q.offset));
        let on_segment =
            p.on_segment + (q.on_segment - p.on_segment) * toward_q + (r.on_segment - p.on_segment) * toward_r;
        return MinkowskiPoint { offset, on_segment };
    }
    let [one, other] = [q, r].map(|end| {
        let along = end.offset - p.offset;
        let t = (-p.offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        MinkowskiPoint { offset: p.offset + along * t, on_segment: p.on_segment.lerp(end.on_segment, t) }
    });
    if one.offset.length_squared() <= other.offset.length_squared() { one } else { other }
}

fn encloses_origin([p, q, r]: [DVec3; 3], s: DVec3) -> bool {
    let volumes = [p.cross(q).dot(r), q.cross(p).dot(s), r.cross(q).dot(s), p.cross(r).dot(s)];
    let solid = volumes.iter().sum::<f64>().abs() > 1e-12 * p.length() * q.length() * s.length();
    solid && (volumes.iter().all(|&volume| volume >= 0.0) || volumes.iter().all(|&volume| volume <= 0.0))
}

/// Approximates the minimum penetration of a segment inside the solid, by a local search over directions. The depth is
/// exact for the normal that is returned.
#[cold]
pub(super) fn penetration(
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
