//! The bit stream that packets and exact parts are written in. docs/networking.md has the format.

use crate::error::{Error, require};

/// The size of the ring of recent floats that a later one can refer back to.
const HISTORY_LEN: usize = 64;
/// The lowest of the 32 exponents in a float's short form, which covers magnitudes from 2^-19 to 2^13.
const MIN_EXPONENT: u32 = 127 - 19;
/// A float within this many ULPs of a recent one is written as a delta. A larger delta would save nothing.
const MAX_DELTA_ULPS: u32 = 1 << 9;
const SIGN: u32 = 1 << 31;

pub(super) const CUT_SHORT: Error = Error::Invalid { field: "bytes", expected: "a whole packet" };
pub(super) const DAMAGED: Error = Error::Invalid { field: "bytes", expected: "undamaged, but their checksum is wrong" };
pub(super) const UNKNOWN: Error = Error::Invalid { field: "bytes", expected: "a packet with no unknown code in it" };

/// The dictionary that writer and reader both build. A state repeats many values: each controller has the same up and
/// centre.
struct History {
    floats: [u32; HISTORY_LEN],
    count: usize,
    /// The predicted next float: the index after the last back-reference.
    next: usize,
    id: u64,
}

impl History {
    fn new() -> Self {
        let mut floats = [0; HISTORY_LEN];
        floats[1] = 1f32.to_bits();
        Self { floats, count: 2, next: 0, id: 0 }
    }

    fn known(&self) -> &[u32] {
        &self.floats[..self.count.min(HISTORY_LEN)]
    }

    /// The bits in a back-reference. One index past the last stands for the caller's guess.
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
        self.floats[self.count % HISTORY_LEN] = bits;
        self.count += 1;
    }
}

/// It goes on counting past the end of its buffer, so that only [`finish`](Self::finish) can fail.
pub(crate) struct Writer<'a> {
    buffer: &'a mut [u8],
    at: usize,
    history: History,
}

impl<'a> Writer<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, at: 0, history: History::new() }
    }

    /// Writes the low `width` bits of `value`, least significant first.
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

    /// A non-zero flag, 6 bits for the position of the top bit, and then the bits below it.
    pub fn large(&mut self, number: u64) {
        if self.flag(number != 0) {
            self.bits(number.ilog2().into(), 6);
            self.bits(number, number.ilog2());
        }
    }

    /// One bit if it repeats the last id.
    pub fn id(&mut self, id: u64) {
        let is_new = core::mem::replace(&mut self.history.id, id) != id;
        if self.flag(is_new) {
            self.large(id);
        }
    }

    /// Lossless. `guess` predicts its magnitude, and a close one makes it shorter.
    pub fn float(&mut self, number: f32, guess: f32) {
        let bits = number.to_bits();
        if !self.flag(bits != 0) {
            return;
        }
        let magnitude = bits & !SIGN;
        let is_next = self.history.known().get(self.history.next) == Some(&bits);
        let magnitudes = self.history.known().iter().map(|known| known & !SIGN).chain([guess.to_bits()]);
        let nearest = magnitudes.enumerate().min_by_key(|(_, known)| known.abs_diff(magnitude));
        let (index, near) = nearest.unwrap_or_default();
        if self.flag(is_next || near.abs_diff(magnitude) < MAX_DELTA_ULPS) {
            if self.flag(is_next) {
                self.history.next += 1;
                return;
            }
            self.bits(index as u64, self.history.index_width());
            self.flag(bits & SIGN != 0);
            self.small(2 * near.abs_diff(magnitude) - u32::from(magnitude < near));
            return self.history.refer_to(index, bits);
        }
        let exponent = (bits >> 23 & 255).wrapping_sub(MIN_EXPONENT);
        if self.flag(exponent < 32) {
            self.bits((bits & 0x7F_FFFF | exponent << 23 | (bits & SIGN) >> 3).into(), 29);
        } else {
            self.bits(bits.into(), 32);
        }
        self.history.remember(bits);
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
    history: History,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, history: History::new() }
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
            self.history.id = self.large()?;
        }
        Ok(self.history.id)
    }

    pub fn float(&mut self, guess: f32) -> Result<f32, Error> {
        if !self.flag()? {
            return Ok(0.0);
        }
        if self.flag()? {
            if self.flag()? {
                self.history.next += 1;
                return self
                    .history
                    .known()
                    .get(self.history.next - 1)
                    .map(|&bits| f32::from_bits(bits))
                    .ok_or(UNKNOWN);
            }
            let index = self.bits(self.history.index_width())? as usize;
            let near = self.history.known().iter().copied().chain([guess.to_bits()]).nth(index).ok_or(UNKNOWN)? & !SIGN;
            let (sign, zigzag_delta) = ((self.bits(1)? as u32) << 31, self.small()?);
            let magnitude = if zigzag_delta % 2 == 0 {
                near.checked_add(zigzag_delta / 2)
            } else {
                near.checked_sub(zigzag_delta.div_ceil(2))
            };
            let bits = magnitude.filter(|magnitude| magnitude & SIGN == 0).ok_or(UNKNOWN)? | sign;
            self.history.refer_to(index, bits);
            return Ok(f32::from_bits(bits));
        }
        let bits = if self.flag()? {
            let short = self.bits(29)? as u32;
            ((short & 0xFFF_FFFF) + (MIN_EXPONENT << 23)) | short << 3 & SIGN
        } else {
            self.bits(32)? as u32
        };
        self.history.remember(bits);
        Ok(f32::from_bits(bits))
    }

    /// Checks that the padding is zero, and returns the bytes after the packet.
    pub fn finish(mut self) -> Result<&'a [u8], Error> {
        let padding = self.bits((self.at.next_multiple_of(8) - self.at) as u32)?;
        require(padding == 0, "bytes", "a packet that ends in zeros")?;
        Ok(&self.bytes[self.at / 8..])
    }
}
