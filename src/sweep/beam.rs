//! The broad-phase test: which boxes a cast can touch.

use crate::query::{Aabb, CapsuleSweep, RayCast};
use glam::{Vec3, Vec3A};

/// A few ULPs of `f32`, as a relative error.
pub(super) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A swept AABB that contains a cast, with a margin for rounding. Test a tree's nodes against it.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    low: Vec3A,
    high: Vec3A,
    direction: Vec3A,
    inv_direction: Vec3A,
    length: f32,
}

impl Beam {
    /// Around a ray.
    #[inline]
    pub fn of_ray(cast: &RayCast) -> Self {
        Self::new(cast.origin.into(), cast.origin.into(), 0.0, cast.direction.into(), cast.max_distance)
    }

    /// Around a capsule sweep.
    #[inline]
    pub fn of_sweep(cast: &CapsuleSweep) -> Self {
        Self::new(cast.a.into(), cast.b.into(), cast.radius, cast.direction.into(), cast.max_distance)
    }

    /// Around a box that stays where it is.
    #[inline]
    pub fn of_box(bounds: Aabb) -> Self {
        Self::new(bounds.min.into(), bounds.max.into(), 0.0, Vec3A::Y, 0.0)
    }

    #[inline]
    pub(super) fn new(a: Vec3A, b: Vec3A, radius: f32, direction: Vec3A, length: f32) -> Self {
        // The factor covers the sweep's contact tolerance, which is 1e-5 × radius.
        let margin = 1.0001 * radius + ROUNDING * (a.abs().max_element() + radius + length.min(1e4));
        let is_parallel = direction.abs().cmplt(Vec3A::splat(1e-20));
        let inv_direction = Vec3A::select(is_parallel, Vec3A::splat(1e20), direction.recip());
        Self { low: a.min(b) - margin, high: a.max(b) + margin, direction, inv_direction, length }
    }

    /// Cuts it short, once something has been hit.
    #[inline]
    pub fn shorten(&mut self, length: f32) {
        self.length = length;
    }

    /// The minimum and maximum corners of the box round the whole sweep.
    #[inline]
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds_between(0.0, self.length, 0.0)
    }

    /// Whether it meets the box between two corners.
    #[inline(always)]
    pub fn touches(&self, mins: Vec3, maxs: Vec3) -> bool {
        let (enter, exit) = self.slab_interval(mins, maxs);
        enter <= exit
    }

    /// Its bounds, if they fit it tightly, as for a short or axis-aligned beam. An AABB test is far cheaper than the
    /// slab test.
    #[cfg(feature = "parry")]
    #[inline(always)]
    pub(crate) fn tight_bounds(&self) -> Option<[Vec3A; 2]> {
        let travel = (self.direction * self.length).abs();
        let sideways = travel.element_sum() - travel.max_element();
        (sideways <= (self.high - self.low).max_element().max(0.01 * self.length))
            .then(|| self.bounds().map(Vec3A::from))
    }

    /// For a grid: calls `region` on boxes about `size` long that cover the beam inside `bounds`, from near to far.
    /// `region` returns the beam's new length, so that a hit ends the march.
    pub fn march(mut self, [mins, maxs]: [Vec3; 2], size: f32, mut region: impl FnMut([Vec3; 2]) -> f32) {
        let pad = ROUNDING * (maxs - mins).max_element();
        let (enter, exit) = self.slab_interval(mins - pad, maxs + pad);
        let pieces = (((exit - enter) / size) as u32).min(4096) + 1;
        let at = |piece: u32| enter + (exit - enter) * piece as f32 / pieces as f32;
        for piece in 0..pieces {
            if enter > exit || at(piece) > self.length {
                return;
            }
            self.length = region(self.bounds_between(at(piece), at(piece + 1), pad));
        }
    }

    #[inline]
    fn bounds_between(&self, from: f32, to: f32, pad: f32) -> [Vec3; 2] {
        let (from, to) = (self.direction * from, self.direction * to);
        [(self.low + from.min(to) - pad).into(), (self.high + from.max(to) + pad).into()]
    }

    /// The slab test: the distances at which the beam enters and exits a box. It misses if enter > exit.
    #[inline(always)]
    fn slab_interval(&self, mins: Vec3, maxs: Vec3) -> (f32, f32) {
        let (one, other) =
            ((Vec3A::from(mins) - self.high) * self.inv_direction, (Vec3A::from(maxs) - self.low) * self.inv_direction);
        (one.min(other).max(Vec3A::ZERO).max_element(), one.max(other).min(Vec3A::splat(self.length)).min_element())
    }
}

#[cfg(feature = "parry")]
mod wide {
    use super::{Beam, Vec3};
    use crate::math::lanes::Lanes;
    use glam::Vec4;

    /// A beam, to test against four boxes at once.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct WideBeam {
        low: Lanes,
        high: Lanes,
        inv_direction: Lanes,
        length: Vec4,
    }

    impl Beam {
        #[inline(always)]
        pub(crate) fn wide(&self) -> WideBeam {
            let [low, high, inv_direction] =
                [self.low, self.high, self.inv_direction].map(|part| Lanes::splat(Vec3::from(part)));
            WideBeam { low, high, inv_direction, length: Vec4::splat(self.length) }
        }
    }

    impl WideBeam {
        #[inline(always)]
        pub fn shorten(&mut self, length: f32) {
            self.length = Vec4::splat(length);
        }

        /// A bit for each box that it meets.
        #[inline(always)]
        pub fn touches(&self, mins: &Lanes, maxs: &Lanes) -> u32 {
            let (one, other, inv_direction) = (*mins - self.high, *maxs - self.low, self.inv_direction);
            let [x, y, z] = [
                (one.x, other.x, inv_direction.x),
                (one.y, other.y, inv_direction.y),
                (one.z, other.z, inv_direction.z),
            ]
            .map(|(one, other, inv_direction)| {
                ((one * inv_direction).min(other * inv_direction), (one * inv_direction).max(other * inv_direction))
            });
            x.0.max(y.0).max(z.0.max(Vec4::ZERO)).cmple(x.1.min(y.1).min(z.1.min(self.length))).bitmask()
        }
    }
}
