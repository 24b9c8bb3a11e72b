//! Lower bounds on a capsule sweep's time of impact, by separating axes.

use super::beam::ROUNDING;
use crate::math::floats::Floats;
use crate::math::lanes::Lanes;
use crate::query::CapsuleSweep;
use glam::Vec3;

#[derive(Clone, Copy, Debug)]
pub(super) struct ImpactBound {
    a: Vec3,
    axis: Vec3,
    /// axis / |axis|², for projecting onto it.
    scaled_axis: Vec3,
    direction: Vec3,
    /// Inflated to cover rounding.
    radius: f32,
}

// The generic functions avoid closures: one that is not inlined would be compiled without AVX2.
impl ImpactBound {
    #[inline]
    pub fn new(cast: &CapsuleSweep) -> Self {
        let axis = cast.b - cast.a;
        let rounding = ROUNDING * (cast.a.abs().element_sum() + axis.abs().element_sum());
        let (scaled_axis, radius) = (axis / axis.length_squared().max(1e-30), cast.radius * 1.0001 + rounding + 1e-8);
        Self { a: cast.a, axis, scaled_axis, direction: cast.direction, radius }
    }

    /// For each of four boxes, a lower bound on the distance travelled before impact, and a key to visit them by. The
    /// key is that bound, but negative for a box that overlaps the capsule, and lowest for the one nearest to its axis.
    #[cfg(feature = "parry")]
    #[inline]
    pub fn to_boxes(self, mins: &Lanes, maxs: &Lanes, limit: f32) -> [glam::Vec4; 2] {
        use glam::Vec4;
        let (low, high) = (*mins - Lanes::splat(self.a), *maxs - Lanes::splat(self.a));
        let center = (low + high) * Vec4::splat(0.5);
        let radius = (low.l1_norm() + high.l1_norm()) * (2.0 * ROUNDING) + self.radius;
        let from_box = |point: Lanes| point - point.max(low).min(high);
        let time_along = |axis: Lanes| {
            let max_projection = |axis: Vec4, low: Vec4, high: Vec4| (axis * low).max(axis * high);
            let furthest = max_projection(axis.x, low.x, high.x)
                + max_projection(axis.y, low.y, high.y)
                + max_projection(axis.z, low.z, high.z);
            self.time_along(axis, furthest, radius)
        };
        let on_axis = self.nearest_on_axis(Lanes::ZERO, center);
        let axis = from_box(on_axis);
        let mut bound = time_along(axis);
        // A second axis, at the closest approach, culls the boxes that a long sweep passes beside.
        if limit > self.radius {
            let direction = Lanes::splat(self.direction);
            let passing = self.nearest_on_axis(direction * (center - on_axis).dot(direction).max(Vec4::ZERO), center);
            bound = bound.max(time_along(from_box(passing)));
        }
        [bound, bound.if_greater(Vec4::ZERO, bound, axis.dot(axis) - self.radius * self.radius)]
    }

    /// The travel needed to close the gap along `axis`, which bounds the time of impact whatever the axis. `furthest`
    /// is the shape's greatest projection on it, relative to `a`. `axis` need not be a unit vector.
    #[inline(always)]
    fn time_along<F: Floats>(&self, axis: Lanes<F>, furthest: F, radius: F) -> F {
        let zero = radius.filled(0.0);
        let gap = axis.dot(axis.filled(self.axis)).min(zero) - furthest - radius * axis.length();
        let closing = (axis.l1_norm() * ROUNDING - axis.dot(axis.filled(self.direction))).max(zero.filled(1e-30));
        gap.if_greater(zero, gap / closing, zero)
    }

    #[inline(always)]
    fn time_to_corners<F: Floats>(&self, axis: Lanes<F>, [p, q, r]: [Lanes<F>; 3], radius: F) -> F {
        self.time_along(axis, axis.dot(p).max(axis.dot(q)).max(axis.dot(r)), radius)
    }

    #[inline(always)]
    fn nearest_on_axis<F: Floats>(&self, start: Lanes<F>, point: Lanes<F>) -> Lanes<F> {
        start + start.filled(self.axis) * (point - start).dot(start.filled(self.scaled_axis)).saturated()
    }

    /// For each triangle, a lower bound on the distance travelled before impact. Clears the bit in `lanes` of each
    /// whose bound exceeds `limit`.
    #[inline(always)]
    pub fn to_triangles<F: Floats>(self, [p, q, r]: [Lanes<F>; 3], limit: f32, lanes: &mut u32) -> F {
        let (a, limit, zero) = (p.filled(self.a), p.x.filled(limit), p.x.filled(0.0));
        let corners @ [p, q, r] = [p - a, q - a, r - a];
        let radius = p.l1_norm().max(q.l1_norm()).max(r.l1_norm()) * (2.0 * ROUNDING) + self.radius;

        let normal = (q - p).cross(r - p);
        let side = zero.filled(1.0).copysign(normal.dot(p.filled(0.5 * self.axis) - p));
        let to_plane = self.time_to_corners(normal * side, corners, radius);
        *lanes &= !to_plane.greater_bits(limit);
        if *lanes == 0 {
            return zero;
        }
        // A second, tighter axis: from the triangle's nearest edge to the capsule, once that has reached the plane.
        let start = p.filled(self.direction) * to_plane;
        let near = self.nearest_on_axis(start, (p + q + r) * zero.filled(1.0 / 3.0));
        let on_rim = near + to_edge(near, p, q).or_shorter(to_edge(near, q, r)).or_shorter(to_edge(near, r, p));
        let impact_bound =
            self.time_to_corners(self.nearest_on_axis(start, on_rim) - on_rim, corners, radius).max(to_plane);
        *lanes &= !impact_bound.greater_bits(limit);
        // A NaN bound becomes zero, so it culls nothing.
        impact_bound.if_greater(zero, impact_bound, zero)
    }
}

#[inline(always)]
fn to_edge<F: Floats>(point: Lanes<F>, from: Lanes<F>, to: Lanes<F>) -> Lanes<F> {
    let (edge, offset) = (to - from, from - point);
    offset + edge * (-offset.dot(edge) / edge.dot(edge).max(edge.x.filled(1e-30))).saturated()
}
