//! Culls triangles four at a time in `f32`, so that the exact routines see only those that may be hit first.
//!
//! Every test errs toward keeping a triangle, so the answers are the exact routines' own.

use super::beam::{Beam, ROUNDING};
use super::{RayCaster, Sweeper};
use crate::math::lanes::{Lanes, lanes_of};
use glam::{Vec3, Vec4};

/// The corners of up to four triangles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad([Lanes; 3]);

impl Quad {
    pub const EMPTY: Self = Self([Lanes::ZERO; 3]);

    #[inline]
    pub fn new(triangles: &[[Vec3; 3]; 4]) -> Self {
        Self([0, 1, 2].map(|corner| Lanes::gather([0, 1, 2, 3].map(|lane| triangles[lane][corner]))))
    }

    #[inline(always)]
    pub fn triangle(&self, lane: usize) -> [Vec3; 3] {
        [self.0[0].lane(lane), self.0[1].lane(lane), self.0[2].lane(lane)]
    }

    #[inline(always)]
    fn seen_from(&self, origin: Lanes) -> ([Lanes; 3], Vec4) {
        let [p, q, r] = [self.0[0] - origin, self.0[1] - origin, self.0[2] - origin];
        ([p, q, r], p.taxicab().max(q.taxicab()).max(r.taxicab()))
    }
}

#[derive(Debug)]
pub(crate) struct RaySieve {
    origin: Lanes,
    direction: Lanes,
    slack: f32,
}

impl RaySieve {
    #[inline]
    pub fn new(ray: &RayCaster) -> Self {
        let cast = ray.remaining();
        Self { origin: Lanes::splat(cast.origin), direction: Lanes::splat(cast.direction), slack: 2.0 * ray.seam() }
    }

    /// Tries the triangles whose bits are set in `lanes`, and that the ray's line passes through or near.
    #[inline]
    pub fn sift(&self, ray: &mut RayCaster, quad: &Quad, lanes: u32) {
        let ([p, q, r], size) = quad.seen_from(self.origin);
        let (across_p, across_q) = (self.direction.cross(p), self.direction.cross(q));
        let [one, two, three] = [across_p.dot(q), across_q.dot(r), -across_p.dot(r)];
        let slack = size * (size * (2.0 * ROUNDING) + self.slack);
        let misses = one.min(two).min(three).cmplt(-slack) & one.max(two).max(three).cmpgt(slack);
        lanes_of(lanes & !misses.bitmask()).for_each(|lane| ray.triangle(quad.triangle(lane)));
    }
}

/// Keeps a shortlist, and tries it soonest first, so that the first contact found rules out most of the rest.
#[derive(Debug)]
pub(crate) struct SweepSieve<'a> {
    a: Lanes,
    axis: Lanes,
    /// The axis over its squared length.
    per_axis: Lanes,
    direction: Lanes,
    /// With room for rounding.
    radius: f32,
    /// For each triangle of each quad, a distance that the capsule surely travels before touching it.
    soonest: [Vec4; 8],
    quads: [Option<&'a Quad>; 8],
    len: usize,
}

impl<'a> SweepSieve<'a> {
    #[inline]
    pub fn new(sweeper: &Sweeper) -> Self {
        let cast = sweeper.remaining();
        let axis = cast.b - cast.a;
        let rounding = ROUNDING * (cast.a.abs().element_sum() + axis.abs().element_sum());
        Self {
            a: Lanes::splat(cast.a),
            axis: Lanes::splat(axis),
            per_axis: Lanes::splat(axis / axis.length_squared().max(1e-30)),
            direction: Lanes::splat(cast.direction),
            radius: cast.radius * 1.0001 + rounding + 1e-8,
            soonest: [Vec4::INFINITY; 8],
            quads: [None; 8],
            len: 0,
        }
    }

    /// Whatever the axis, the capsule can't touch a shape until the gap along it has closed. `furthest` is the most that
    /// the shape reaches along it, from `a`. It need not be a unit vector.
    #[inline(always)]
    fn time_along(&self, axis: Lanes, furthest: Vec4, radius: Vec4) -> Vec4 {
        let gap = axis.dot(self.axis).min(Vec4::ZERO) - furthest - radius * axis.length();
        let closing = (axis.taxicab() * ROUNDING - axis.dot(self.direction)).max(Vec4::splat(1e-30));
        Vec4::select(gap.cmpgt(Vec4::ZERO), gap / closing, Vec4::ZERO)
    }

    /// For each of four boxes, a distance that the capsule surely travels before touching it.
    #[cfg(feature = "parry")]
    #[inline]
    pub fn soonest_at(&self, mins: &Lanes, maxs: &Lanes) -> Vec4 {
        let (low, high) = (*mins - self.a, *maxs - self.a);
        let on_axis = self.axis * ((low + high).dot(self.per_axis) * 0.5).max(Vec4::ZERO).min(Vec4::ONE);
        let axis = on_axis - on_axis.max(low).min(high);
        let reach = |axis: Vec4, low: Vec4, high: Vec4| (axis * low).max(axis * high);
        let furthest = reach(axis.x, low.x, high.x) + reach(axis.y, low.y, high.y) + reach(axis.z, low.z, high.z);
        self.time_along(axis, furthest, (low.taxicab() + high.taxicab()) * (2.0 * ROUNDING) + self.radius)
    }

    /// Shortlists those of the triangles whose bits are set in `lanes` that may be touched.
    #[inline]
    pub fn sift(&mut self, sweeper: &mut Sweeper, quad: &'a Quad, mut lanes: u32) {
        let ([p, q, r], size) = quad.seen_from(self.a);
        let (radius, limit) = (size * (2.0 * ROUNDING) + self.radius, Vec4::splat(sweeper.limit as f32));
        let time_along = |axis: Lanes| self.time_along(axis, axis.dot(p).max(axis.dot(q)).max(axis.dot(r)), radius);

        let normal = (q - p).cross(r - p);
        let to_plane = time_along(normal * Vec4::ONE.copysign(normal.dot(self.axis * Vec4::splat(0.5) - p)));
        lanes &= !to_plane.cmpgt(limit).bitmask();
        if lanes == 0 {
            return;
        }
        // Where the capsule meets the plane, the way from the triangle's rim to it is a better axis.
        let start = self.direction * to_plane;
        let on_axis_near =
            |point: Lanes| start + self.axis * (point - start).dot(self.per_axis).max(Vec4::ZERO).min(Vec4::ONE);
        let near = on_axis_near((p + q + r) * Vec4::splat(1.0 / 3.0));
        let to_edge = |from: Lanes, to: Lanes| {
            let (edge, offset) = (to - from, from - near);
            offset + edge * (-offset.dot(edge) / edge.dot(edge).max(Vec4::splat(1e-30))).max(Vec4::ZERO).min(Vec4::ONE)
        };
        let on_rim = near + to_edge(p, q).or_shorter(to_edge(q, r)).or_shorter(to_edge(r, p));
        let soonest = time_along(on_axis_near(on_rim) - on_rim).max(to_plane);

        lanes &= !soonest.cmpgt(limit).bitmask();
        if lanes == 0 {
            return;
        }
        if self.len == self.quads.len() {
            self.finish(sweeper);
        }
        // A distance that is not a number rules nothing out.
        let soonest = Vec4::select(soonest.cmpgt(Vec4::ZERO), soonest, Vec4::ZERO);
        (self.soonest[self.len], self.quads[self.len]) = (soonest + LEFT_OUT[lanes as usize & 15], Some(quad));
        self.len += 1;
    }

    pub fn finish(&mut self, sweeper: &mut Sweeper) {
        let listed = &mut self.soonest[..core::mem::take(&mut self.len)];
        loop {
            let next = listed.iter().copied().fold(Vec4::INFINITY, Vec4::min).min_element();
            if next == f32::INFINITY || f64::from(next) > sweeper.limit * 1.000_001 {
                return;
            }
            for (soonest, quad) in listed.iter_mut().zip(self.quads.iter().flatten()) {
                let is_next = soonest.cmpeq(Vec4::splat(next));
                *soonest = Vec4::select(is_next, Vec4::INFINITY, *soonest);
                lanes_of(is_next.bitmask()).for_each(|lane| sweeper.triangle(quad.triangle(lane)));
            }
        }
    }
}

/// For each set of lanes, infinity in those that are not in it.
const LEFT_OUT: [Vec4; 16] = {
    let (mut table, mut lanes, of_bit) = ([Vec4::ZERO; 16], 0, [f32::INFINITY, 0.0]);
    while lanes < 16 {
        table[lanes] = Vec4::new(of_bit[lanes & 1], of_bit[lanes >> 1 & 1], of_bit[lanes >> 2 & 1], of_bit[lanes >> 3]);
        lanes += 1;
    }
    table
};

/// Sweeps against all the triangles that `gather` gives. Each one is answered with how long the sweep still has to be.
#[inline]
pub(crate) fn sweep_gathered(sweeper: &mut Sweeper, gather: impl FnOnce(Beam, &mut dyn FnMut([Vec3; 3]) -> f32)) {
    let try_now = |sweeper: &mut Sweeper, triangles: &[[Vec3; 3]; 4], count: usize| {
        let quad = Quad::new(triangles);
        let mut sieve = SweepSieve::new(sweeper);
        sieve.sift(sweeper, &quad, (1 << count) - 1);
        sieve.finish(sweeper);
    };
    let (mut waiting, mut count) = ([[Vec3::ZERO; 3]; 4], 0);
    gather(sweeper.beam(), &mut |corners| {
        waiting[count] = corners;
        count = (count + 1) % 4;
        if count == 0 {
            try_now(sweeper, &waiting, 4);
        }
        sweeper.limit as f32
    });
    if count > 0 {
        try_now(sweeper, &waiting, count);
    }
}
