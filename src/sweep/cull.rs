//! Culls triangles four or eight at a time in `f32`, so that the exact routines see only those that may be hit first.
//!
//! Every test is conservative, so culling never changes a result.

use super::beam::{Beam, ROUNDING};
use super::impact_bound::ImpactBound;
use super::{RayCaster, Sweeper};
use crate::math::lanes::{Lanes, lanes_of};
use glam::{Vec3, Vec4};

/// The corners of up to four triangles, one triangle to a SIMD lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TrianglePacket([Lanes; 3]);

impl TrianglePacket {
    pub const EMPTY: Self = Self([Lanes::ZERO; 3]);

    #[inline]
    pub fn new(triangles: &[[Vec3; 3]; 4]) -> Self {
        Self([0, 1, 2].map(|corner| Lanes::gather([0, 1, 2, 3].map(|lane| triangles[lane][corner]))))
    }

    #[inline(always)]
    pub fn triangle(&self, lane: usize) -> [Vec3; 3] {
        [self.0[0].lane(lane), self.0[1].lane(lane), self.0[2].lane(lane)]
    }

    /// The corners relative to `origin`, and each triangle's largest L1 norm, which scales the rounding margin.
    #[inline(always)]
    fn relative_to(&self, origin: Lanes) -> ([Lanes; 3], Vec4) {
        let [p, q, r] = [self.0[0] - origin, self.0[1] - origin, self.0[2] - origin];
        ([p, q, r], p.l1_norm().max(q.l1_norm()).max(r.l1_norm()))
    }
}

#[derive(Debug)]
pub(crate) struct RayCuller {
    origin: Lanes,
    direction: Lanes,
    slack: f32,
}

impl RayCuller {
    #[inline]
    pub fn new(ray: &RayCaster) -> Self {
        let cast = ray.remaining();
        Self {
            origin: Lanes::splat(cast.origin),
            direction: Lanes::splat(cast.direction),
            slack: 2.0 * ray.seam_tolerance(),
        }
    }

    /// Runs the exact test on each triangle in the mask `lanes` that the ray's line passes through or near.
    #[inline]
    pub fn test(&self, ray: &mut RayCaster, packet: &TrianglePacket, lanes: u32) {
        let ([p, q, r], size) = packet.relative_to(self.origin);
        let (across_p, across_q) = (self.direction.cross(p), self.direction.cross(q));
        let [one, two, three] = [across_p.dot(q), across_q.dot(r), -across_p.dot(r)];
        let slack = size * (size * (2.0 * ROUNDING) + self.slack);
        let misses = one.min(two).min(three).cmplt(-slack) & one.max(two).max(three).cmpgt(slack);
        lanes_of(lanes & !misses.bitmask()).for_each(|lane| ray.triangle(packet.triangle(lane)));
    }
}

/// How many packets are queued before their bounds are computed.
const QUEUE_SIZE: usize = 8;

/// Queues triangles, and tests them in order of their time-of-impact bounds, so that the first contact found culls most
/// of the rest.
#[derive(Debug)]
pub(crate) struct SweepCuller<'a> {
    bound: ImpactBound,
    packets: [(&'a TrianglePacket, u32); QUEUE_SIZE],
    len: usize,
}

impl<'a> SweepCuller<'a> {
    #[inline]
    pub fn new(sweeper: &Sweeper) -> Self {
        Self {
            bound: ImpactBound::new(&sweeper.remaining_to_beat()),
            packets: [(&TrianglePacket::EMPTY, 0); QUEUE_SIZE],
            len: 0,
        }
    }

    /// For each of four boxes, a lower bound on the distance travelled before impact, and a key to visit them by.
    #[cfg(feature = "parry")]
    #[inline]
    pub fn impact_bounds_of_boxes(&self, mins: &Lanes, maxs: &Lanes, limit: f32) -> [Vec4; 2] {
        self.bound.to_boxes(mins, maxs, limit)
    }

    /// Queues the triangles in the mask `lanes`. A full queue is flushed first.
    #[inline]
    pub fn push(&mut self, sweeper: &mut Sweeper, packet: &'a TrianglePacket, lanes: u32) {
        if self.len == QUEUE_SIZE {
            self.flush(sweeper);
        }
        self.packets[self.len % QUEUE_SIZE] = (packet, lanes);
        self.len += 1;
    }

    /// The time-of-impact bound of each queued triangle, or infinity if it exceeds `limit`.
    fn impact_bounds(&self, limit: f32) -> [Vec4; QUEUE_SIZE] {
        #[cfg(all(feature = "std", target_arch = "x86_64"))]
        if let Some(simd) = fearless_simd::Level::new().as_avx2() {
            return self.impact_bounds_x8(simd, limit);
        }
        self.impact_bounds_x4(limit)
    }

    fn impact_bounds_x4(&self, limit: f32) -> [Vec4; QUEUE_SIZE] {
        let mut all = [Vec4::INFINITY; QUEUE_SIZE];
        for (impact_bound, &(packet, mut lanes)) in all.iter_mut().zip(&self.packets[..self.len]) {
            *impact_bound =
                self.bound.to_triangles(packet.0, limit, &mut lanes) + INFINITY_IF_MASKED[lanes as usize & 15];
        }
        all
    }

    /// Sixteen at once are no faster, as a sweep seldom has that many.
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    fn impact_bounds_x8(&self, simd: fearless_simd::Avx2, limit: f32) -> [Vec4; QUEUE_SIZE] {
        use fearless_simd::{Avx2, Simd, SimdBase, SimdCombine, f32x4, f32x8};

        #[inline(always)]
        fn join(simd: Avx2, low: &Lanes, high: &Lanes) -> Lanes<f32x8<Avx2>> {
            Lanes {
                x: f32x4::load_array(simd, low.x.into()).combine(high.x.to_array()),
                y: f32x4::load_array(simd, low.y.into()).combine(high.y.to_array()),
                z: f32x4::load_array(simd, low.z.into()).combine(high.z.to_array()),
            }
        }

        let mut all = [Vec4::INFINITY; QUEUE_SIZE];
        simd.vectorize(
            #[inline(always)]
            || {
                for (impact_bound, pair) in all.as_chunks_mut().0.iter_mut().zip(self.packets[..self.len].chunks(2)) {
                    let (&(TrianglePacket(low), low_lanes), (TrianglePacket(high), high_lanes)) =
                        (&pair[0], pair.get(1).copied().unwrap_or((&TrianglePacket::EMPTY, 0)));
                    let corners =
                        [join(simd, &low[0], &high[0]), join(simd, &low[1], &high[1]), join(simd, &low[2], &high[2])];
                    let mut lanes = low_lanes | high_lanes << 4;
                    let bounds = self.bound.to_triangles(corners, limit, &mut lanes).to_array();
                    *impact_bound = [
                        Vec4::from_slice(&bounds) + INFINITY_IF_MASKED[lanes as usize & 15],
                        Vec4::from_slice(&bounds[4..]) + INFINITY_IF_MASKED[lanes as usize >> 4 & 15],
                    ];
                }
            },
        );
        all
    }

    /// Runs the exact test on the queued triangles, nearest first, and empties the queue.
    pub fn flush(&mut self, sweeper: &mut Sweeper) {
        if self.len == 0 {
            return;
        }
        let mut all = self.impact_bounds(sweeper.limit as f32);
        let queued = &mut all[..core::mem::take(&mut self.len)];
        loop {
            let next = queued.iter().copied().fold(Vec4::INFINITY, Vec4::min).min_element();
            if next == f32::INFINITY || f64::from(next) > sweeper.limit * 1.000_001 {
                break;
            }
            for (impact_bound, (packet, _)) in queued.iter_mut().zip(&self.packets) {
                let is_next = impact_bound.cmpeq(Vec4::splat(next));
                *impact_bound = Vec4::select(is_next, Vec4::INFINITY, *impact_bound);
                lanes_of(is_next.bitmask()).for_each(|lane| sweeper.triangle(packet.triangle(lane)));
            }
        }
        if sweeper.depth().is_some() {
            self.bound = ImpactBound::new(&sweeper.remaining_to_beat());
        }
    }
}

/// Indexed by a lane mask: 0 in the lanes that are set, and infinity in the others.
const INFINITY_IF_MASKED: [Vec4; 16] = {
    let (mut table, mut lanes, of_bit) = ([Vec4::ZERO; 16], 0, [f32::INFINITY, 0.0]);
    while lanes < 16 {
        table[lanes] = Vec4::new(of_bit[lanes & 1], of_bit[lanes >> 1 & 1], of_bit[lanes >> 2 & 1], of_bit[lanes >> 3]);
        lanes += 1;
    }
    table
};

/// Sweeps against all the triangles that `gather` lists. The callback returns the sweep's remaining length.
#[inline]
pub(crate) fn sweep_gathered(sweeper: &mut Sweeper, gather: impl FnOnce(Beam, &mut dyn FnMut([Vec3; 3]) -> f32)) {
    let try_now = |sweeper: &mut Sweeper, triangles: &[[Vec3; 3]; 4], count: usize| {
        let packet = TrianglePacket::new(triangles);
        let mut culler = SweepCuller::new(sweeper);
        culler.push(sweeper, &packet, (1 << count) - 1);
        culler.flush(sweeper);
    };
    let (mut pending, mut count) = ([[Vec3::ZERO; 3]; 4], 0);
    gather(sweeper.beam(), &mut |corners| {
        pending[count] = corners;
        count = (count + 1) % 4;
        if count == 0 {
            try_now(sweeper, &pending, 4);
        }
        sweeper.limit as f32
    });
    if count > 0 {
        try_now(sweeper, &pending, count);
    }
}

#[cfg(all(feature = "std", target_arch = "x86_64"))]
#[test]
fn eight_lanes_give_the_same_bits_as_four() {
    let Some(simd) = fearless_simd::Level::new().as_avx2() else { return };
    let mut rng = fastrand::Rng::with_seed(1);
    let mut point = || Vec3::from([0; 3].map(|_| 4.0 * rng.f32() - 2.0));
    for count in (1..=QUEUE_SIZE).cycle().take(400) {
        let cast = crate::CapsuleSweep::new(point(), point(), 0.3, point().normalize(), 1.0);
        let packets = [0; QUEUE_SIZE].map(|_| TrianglePacket::new(&[0; 4].map(|_| [point(), point(), point()])));
        let mut sweeper = Sweeper::new(&cast, &crate::Pose::IDENTITY);
        let mut culler = SweepCuller::new(&sweeper);
        packets.iter().take(count).zip(8..).for_each(|(packet, lanes)| culler.push(&mut sweeper, packet, lanes));
        assert_eq!(culler.impact_bounds_x8(simd, 1.0), culler.impact_bounds_x4(1.0));
    }
}
