//! Culls triangles four or eight at a time in `f32`, so that the exact routines see only those that may be hit first.
//!
//! Every test errs toward keeping a triangle, so the answers are the exact routines' own.

use super::beam::{Beam, ROUNDING};
use super::impact_bound::ImpactBound;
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

/// How many quads wait to be bounded together.
const LISTED: usize = 8;

/// Keeps a shortlist, and tries it soonest first, so that the first contact found rules out most of the rest.
#[derive(Debug)]
pub(crate) struct SweepSieve<'a> {
    bound: ImpactBound,
    quads: [(&'a Quad, u32); LISTED],
    len: usize,
}

impl<'a> SweepSieve<'a> {
    #[inline]
    pub fn new(sweeper: &Sweeper) -> Self {
        Self { bound: ImpactBound::new(&sweeper.remaining()), quads: [(&Quad::EMPTY, 0); LISTED], len: 0 }
    }

    /// For each of four boxes, a distance that the capsule surely travels before touching it.
    #[cfg(feature = "parry")]
    #[inline]
    pub fn soonest_at(&self, mins: &Lanes, maxs: &Lanes) -> Vec4 {
        self.bound.to_boxes(mins, maxs)
    }

    /// Lists the triangles whose bits are set in `lanes`.
    #[inline]
    pub fn sift(&mut self, sweeper: &mut Sweeper, quad: &'a Quad, lanes: u32) {
        if self.len == LISTED {
            self.finish(sweeper);
        }
        self.quads[self.len % LISTED] = (quad, lanes);
        self.len += 1;
    }

    /// The bound for each listed triangle, or infinity for one that is past `limit`.
    fn soonest(&self, limit: f32) -> [Vec4; LISTED] {
        #[cfg(all(feature = "std", target_arch = "x86_64"))]
        if let Some(simd) = fearless_simd::Level::new().as_avx2() {
            return self.soonest_by_eights(simd, limit);
        }
        self.soonest_by_fours(limit)
    }

    fn soonest_by_fours(&self, limit: f32) -> [Vec4; LISTED] {
        let mut all = [Vec4::INFINITY; LISTED];
        for (soonest, &(quad, mut lanes)) in all.iter_mut().zip(&self.quads[..self.len]) {
            *soonest = self.bound.to_triangles(quad.0, limit, &mut lanes) + LEFT_OUT[lanes as usize & 15];
        }
        all
    }

    /// Sixteen at once are no faster, as a sweep seldom has that many.
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    fn soonest_by_eights(&self, simd: fearless_simd::Avx2, limit: f32) -> [Vec4; LISTED] {
        use fearless_simd::{Avx2, Simd, SimdBase, SimdCombine, f32x4, f32x8};

        #[inline(always)]
        fn join(simd: Avx2, low: &Lanes, high: &Lanes) -> Lanes<f32x8<Avx2>> {
            Lanes {
                x: f32x4::load_array(simd, low.x.into()).combine(high.x.to_array()),
                y: f32x4::load_array(simd, low.y.into()).combine(high.y.to_array()),
                z: f32x4::load_array(simd, low.z.into()).combine(high.z.to_array()),
            }
        }

        let mut all = [Vec4::INFINITY; LISTED];
        simd.vectorize(
            #[inline(always)]
            || {
                for (soonest, pair) in all.as_chunks_mut().0.iter_mut().zip(self.quads[..self.len].chunks(2)) {
                    let (&(Quad(low), low_lanes), (Quad(high), high_lanes)) =
                        (&pair[0], pair.get(1).copied().unwrap_or((&Quad::EMPTY, 0)));
                    let corners =
                        [join(simd, &low[0], &high[0]), join(simd, &low[1], &high[1]), join(simd, &low[2], &high[2])];
                    let mut lanes = low_lanes | high_lanes << 4;
                    let bounds = self.bound.to_triangles(corners, limit, &mut lanes).to_array();
                    *soonest = [
                        Vec4::from_slice(&bounds) + LEFT_OUT[lanes as usize & 15],
                        Vec4::from_slice(&bounds[4..]) + LEFT_OUT[lanes as usize >> 4 & 15],
                    ];
                }
            },
        );
        all
    }

    pub fn finish(&mut self, sweeper: &mut Sweeper) {
        if self.len == 0 {
            return;
        }
        let mut all = self.soonest(sweeper.limit as f32);
        let listed = &mut all[..core::mem::take(&mut self.len)];
        loop {
            let next = listed.iter().copied().fold(Vec4::INFINITY, Vec4::min).min_element();
            if next == f32::INFINITY || f64::from(next) > sweeper.limit * 1.000_001 {
                return;
            }
            for (soonest, (quad, _)) in listed.iter_mut().zip(&self.quads) {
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

#[cfg(all(feature = "std", target_arch = "x86_64"))]
#[test]
fn eight_lanes_give_the_same_bits_as_four() {
    let Some(simd) = fearless_simd::Level::new().as_avx2() else { return };
    let mut rng = fastrand::Rng::with_seed(1);
    let mut point = || Vec3::from([0; 3].map(|_| 4.0 * rng.f32() - 2.0));
    for count in (1..=LISTED).cycle().take(400) {
        let cast = crate::CapsuleSweep::new(point(), point(), 0.3, point().normalize(), 1.0);
        let quads = [0; LISTED].map(|_| Quad::new(&[0; 4].map(|_| [point(), point(), point()])));
        let mut sweeper = Sweeper::new(&cast, &crate::Pose::IDENTITY);
        let mut sieve = SweepSieve::new(&sweeper);
        quads.iter().take(count).zip(8..).for_each(|(quad, lanes)| sieve.sift(&mut sweeper, quad, lanes));
        assert_eq!(sieve.soonest_by_eights(simd, 1.0), sieve.soonest_by_fours(1.0));
    }
}
