//! The bit stream that packets and exact parts are written in. docs/networking.md has the format.

use crate::error::{Error, require};

/// How many of the latest floats a later one can refer back to.
const REMEMBERED: usize = 64;
/// The least of the 32 exponents that a float's short form has: sizes from 2^-19 to 2^13.
const LEAST_EXPONENT: u32 = 127 - 19;
/// The most steps of rounding by which a float is written as near another. Further off, that is no shorter.
const NEAR: u32 = 1 << 9;
const SIGN: u32 = 1 << 31;

pub(super) const CUT_SHORT: Error = Error::Invalid { field: "bytes", expected: "a whole packet" };
pub(super) const DAMAGED: Error = Error::Invalid { field: "bytes", expected: "undamaged, but their checksum is wrong" };
pub(super) const UNKNOWN: Error = Error::Invalid { field: "bytes", expected: "a packet with no unknown code in it" };

/// What both ends know of the packet so far. A state repeats itself a lot: its parts each hold the same up and centre.
struct Seen {
    floats: [u32; REMEMBERED],
    count: usize,
    /// The float after the last that was referred to, which the next one is likely to be.
    next: usize,
    id: u64,
}

impl Seen {
    fn new() -> Self {
        let mut floats = [0; REMEMBERED];
        floats[1] = 1f32.to_bits();
        Self { floats, count: 2, next: 0, id: 0 }
    }

    fn known(&self) -> &[u32] {
        &self.floats[..self.count.min(REMEMBERED)]
    }

    /// The index after the last stands for the guess.
    fn index_width(&self) -> u32 {
        usize::BITS - self.known().len().leading_zeros()
    }

    fn refer_to(&mut self, index: usize, bits: u32) {
        self.next = index + 1;
        if self.known().get(index).is_none_or(|known| (known ^ bits) & !SIGN != 0) {
            self.remember(bits);
        }
    }

    fn remember(&mut self, bits: u32) {
        self.floats[self.count % REMEMBERED] = bits;
        self.count += 1;
    }
}

/// It goes on counting past the end of its buffer, so that only [`finish`](Self::finish) can fail.
pub(crate) struct Writer<'a> {
    buffer: &'a mut [u8],
    at: usize,
    seen: Seen,
}

impl<'a> Writer<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, at: 0, seen: Seen::new() }
    }

    /// The low `width` bits of `value`, least first.
    pub fn bits(&mut self, value: u64, width: u32) {
        for bit in 0..width {
            if let Some(byte) = self.buffer.get_mut(self.at / 8) {
                *byte = if self.at.is_multiple_of(8) { 0 } else { *byte } | ((value >> bit) as u8 & 1) << (self.at % 8);
            }
            self.at += 1;
        }
    }

    /// Gives the flag back, to branch on.
    pub fn flag(&mut self, flag: bool) -> bool {
        self.bits(flag.into(), 1);
        flag
    }

    /// Elias gamma: 0 takes one bit, 1 and 2 take three, and so on.
    pub fn small(&mut self, number: u32) {
        let (number, width) = (u64::from(number) + 1, (u64::from(number) + 1).ilog2());
        self.bits(1 << width, width + 1);
        self.bits(number, width);
    }

    pub fn large(&mut self, number: u64) {
        if self.flag(number != 0) {
            self.bits(number.ilog2().into(), 6);
            self.bits(number, number.ilog2());
        }
    }

    pub fn id(&mut self, id: u64) {
        let is_new = core::mem::replace(&mut self.seen.id, id) != id;
        if self.flag(is_new) {
            self.large(id);
        }
    }

    /// `guess` is what its size may well be.
    pub fn float(&mut self, number: f32, guess: f32) {
        let bits = number.to_bits();
        if !self.flag(bits != 0) {
            return;
        }
        let size = bits & !SIGN;
        let is_next = self.seen.known().get(self.seen.next) == Some(&bits);
        let sizes = self.seen.known().iter().map(|known| known & !SIGN).chain([guess.to_bits()]);
        let nearest = sizes.enumerate().min_by_key(|(_, known)| known.abs_diff(size));
        let (index, near) = nearest.unwrap_or_default();
        if self.flag(is_next || near.abs_diff(size) < NEAR) {
            if self.flag(is_next) {
                self.seen.next += 1;
                return;
            }
            self.bits(index as u64, self.seen.index_width());
            self.flag(bits & SIGN != 0);
            self.small(2 * near.abs_diff(size) - u32::from(size < near));
            return self.seen.refer_to(index, bits);
        }
        let exponent = (bits >> 23 & 255).wrapping_sub(LEAST_EXPONENT);
        if self.flag(exponent < 32) {
            self.bits((bits & 0x7F_FFFF | exponent << 23 | (bits & SIGN) >> 3).into(), 29);
        } else {
            self.bits(bits.into(), 32);
        }
        self.seen.remember(bits);
    }

    pub fn finish(self) -> Result<&'a [u8], Error> {
        self.buffer
            .get(..self.at.div_ceil(8))
            .ok_or(Error::Invalid { field: "buffer", expected: "long enough for the packet" })
    }
}

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    seen: Seen,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, seen: Seen::new() }
    }

    pub fn bits(&mut self, width: u32) -> Result<u64, Error> {
        (0..width).try_fold(0, |value, bit| {
            let set = self.bytes.get(self.at / 8).ok_or(CUT_SHORT)? >> (self.at % 8) & 1;
            self.at += 1;
            Ok(value | u64::from(set) << bit)
        })
    }

    pub fn flag(&mut self) -> Result<bool, Error> {
        Ok(self.bits(1)? == 1)
    }

    pub fn small(&mut self) -> Result<u32, Error> {
        for width in 0..=32 {
            if self.flag()? {
                return u32::try_from((1 << width | self.bits(width)?) - 1).map_err(|_| UNKNOWN);
            }
        }
        Err(UNKNOWN)
    }

    pub fn large(&mut self) -> Result<u64, Error> {
        if !self.flag()? {
            return Ok(0);
        }
        let width = self.bits(6)? as u32;
        Ok(1 << width | self.bits(width)?)
    }

    pub fn id(&mut self) -> Result<u64, Error> {
        if self.flag()? {
            self.seen.id = self.large()?;
        }
        Ok(self.seen.id)
    }

    pub fn float(&mut self, guess: f32) -> Result<f32, Error> {
        if !self.flag()? {
            return Ok(0.0);
        }
        if self.flag()? {
            if self.flag()? {
                self.seen.next += 1;
                return self.seen.known().get(self.seen.next - 1).map(|&bits| f32::from_bits(bits)).ok_or(UNKNOWN);
            }
            let index = self.bits(self.seen.index_width())? as usize;
            let near = self.seen.known().iter().copied().chain([guess.to_bits()]).nth(index).ok_or(UNKNOWN)? & !SIGN;
            let (sign, steps) = ((self.bits(1)? as u32) << 31, self.small()?);
            let size = if steps % 2 == 0 { near.checked_add(steps / 2) } else { near.checked_sub(steps.div_ceil(2)) };
            let bits = size.filter(|size| size & SIGN == 0).ok_or(UNKNOWN)? | sign;
            self.seen.refer_to(index, bits);
            return Ok(f32::from_bits(bits));
        }
        let bits = if self.flag()? {
            let short = self.bits(29)? as u32;
            ((short & 0xFFF_FFFF) + (LEAST_EXPONENT << 23)) | short << 3 & SIGN
        } else {
            self.bits(32)? as u32
        };
        self.seen.remember(bits);
        Ok(f32::from_bits(bits))
    }

    /// The bytes after the packet, whose last one is filled up with zeros.
    pub fn finish(mut self) -> Result<&'a [u8], Error> {
        let padding = self.bits((self.at.next_multiple_of(8) - self.at) as u32)?;
        require(padding == 0, "bytes", "a packet that ends in zeros")?;
        Ok(&self.bytes[self.at / 8..])
    }
}
