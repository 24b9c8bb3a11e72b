//! SIMD vectors of any width, so that one routine serves SSE, NEON and AVX2.

use core::ops::{Add, Div, Mul, Neg, Sub};
use glam::Vec4;

pub(crate) trait Floats:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// Splats `value` into a vector of the same width as `self`.
    fn filled(self, value: f32) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    /// Per lane: `if self > other { yes } else { no }`.
    fn if_greater(self, other: Self, yes: Self, no: Self) -> Self;
    /// Bit mask of the lanes where `self > other`.
    fn greater_bits(self, other: Self) -> u32;

    #[inline(always)]
    fn saturated(self) -> Self {
        self.max(self.filled(0.0)).min(self.filled(1.0))
    }
}

/// Per-lane square root of non-negative values, written so that it compiles to one instruction.
#[inline(always)]
pub(crate) fn sqrt_each(squares: Vec4) -> Vec4 {
    #[cfg(feature = "std")]
    return Vec4::from_array(squares.to_array().map(f32::sqrt));
    #[cfg(not(feature = "std"))]
    Vec4::from_array(squares.to_array().map(libm::sqrtf))
}

macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = |$this:ident| $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: $type)*) -> $result {
            let $this = self;
            $body
        }
    )*};
}

impl Floats for Vec4 {
    forward! {
        filled(value: f32) -> Self = |_it| Self::splat(value);
        min(other: Self) -> Self = |it| Self::min(it, other);
        max(other: Self) -> Self = |it| Self::max(it, other);
        abs() -> Self = |it| Self::abs(it);
        sqrt() -> Self = |it| sqrt_each(it);
        copysign(sign: Self) -> Self = |it| Self::copysign(it, sign);
        if_greater(other: Self, yes: Self, no: Self) -> Self = |it| Self::select(it.cmpgt(other), yes, no);
        greater_bits(other: Self) -> u32 = |it| it.cmpgt(other).bitmask();
    }
}

#[cfg(all(feature = "std", target_arch = "x86_64"))]
mod eight {
    use fearless_simd::{ExtractToken, Select, Simd, SimdBase, SimdFloat, SimdMask, f32x8};

    impl<S: Simd> super::Floats for f32x8<S> {
        forward! {
            filled(value: f32) -> Self = |it| Self::splat(it.token(), value);
            min(other: Self) -> Self = |it| SimdBase::min(it, other);
            max(other: Self) -> Self = |it| SimdBase::max(it, other);
            abs() -> Self = |it| SimdBase::abs(it);
            sqrt() -> Self = |it| SimdFloat::sqrt(it);
            copysign(sign: Self) -> Self = |it| SimdFloat::copysign(it, sign);
            if_greater(other: Self, yes: Self, no: Self) -> Self = |it| it.simd_gt(other).select(yes, no);
            greater_bits(other: Self) -> u32 = |it| it.simd_gt(other).to_bitmask() as u32;
        }
    }
}
