//! Structure-of-arrays 3D vectors, one per SIMD lane.

use super::floats::Floats;
use core::ops::{Add, Mul, Sub};
use glam::{Vec3, Vec4};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lanes<F = Vec4> {
    pub x: F,
    pub y: F,
    pub z: F,
}

impl Lanes {
    pub const ZERO: Self = Self { x: Vec4::ZERO, y: Vec4::ZERO, z: Vec4::ZERO };

    #[inline(always)]
    pub fn splat(vector: Vec3) -> Self {
        Self { x: Vec4::splat(vector.x), y: Vec4::splat(vector.y), z: Vec4::splat(vector.z) }
    }

    #[inline(always)]
    pub fn gather([a, b, c, d]: [Vec3; 4]) -> Self {
        Self { x: Vec4::new(a.x, b.x, c.x, d.x), y: Vec4::new(a.y, b.y, c.y, d.y), z: Vec4::new(a.z, b.z, c.z, d.z) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.as_ref()[lane & 3], self.y.as_ref()[lane & 3], self.z.as_ref()[lane & 3])
    }

    pub fn set(&mut self, lane: usize, vector: Vec3) {
        (self.x[lane & 3], self.y[lane & 3], self.z[lane & 3]) = (vector.x, vector.y, vector.z);
    }

    #[cfg(feature = "parry")]
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[cfg(feature = "parry")]
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    /// Bit mask of the lanes where every component is `<=` that of `limit`.
    #[inline(always)]
    pub fn is_within(&self, limit: &Self) -> u32 {
        (self.x.cmple(limit.x) & self.y.cmple(limit.y) & self.z.cmple(limit.z)).bitmask()
    }
}

impl<F: Floats> Lanes<F> {
    /// Splats `vector` into lanes of the same width as `self`.
    #[inline(always)]
    pub fn filled(self, vector: Vec3) -> Self {
        Self { x: self.x.filled(vector.x), y: self.x.filled(vector.y), z: self.x.filled(vector.z) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (Self { x, y, z }, o) = (self, other);
        Self { x: y * o.z - z * o.y, y: z * o.x - x * o.z, z: x * o.y - y * o.x }
    }

    /// The L1 norm, `|x| + |y| + |z|`: an upper bound on the length.
    #[inline(always)]
    pub fn l1_norm(self) -> F {
        self.x.abs() + self.y.abs() + self.z.abs()
    }

    #[inline(always)]
    pub fn length(self) -> F {
        self.dot(self).sqrt()
    }

    /// In each lane, whichever is shorter.
    #[inline(always)]
    pub fn or_shorter(self, other: Self) -> Self {
        let (own, others) = (self.dot(self), other.dot(other));
        Self {
            x: own.if_greater(others, other.x, self.x),
            y: own.if_greater(others, other.y, self.y),
            z: own.if_greater(others, other.z, self.z),
        }
    }
}

/// The indices of the set bits in a 4-lane mask.
#[inline(always)]
pub(crate) fn lanes_of(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize & 3);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

impl<F: Floats> Add for Lanes<F> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<F: Floats> Sub for Lanes<F> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<F: Floats> Mul<F> for Lanes<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
