//! Inputs and states as a few bytes, for a network. It needs no allocator.
//!
//! ```
//! use clamber::packet::{Pack, quantize};
//! use clamber::CharacterInput;
//!
//! // The client plays the very input that the server will get.
//! let input = quantize(&CharacterInput::default().with_movement([0.3, 0.0, -0.8]).with_jump(true));
//! let mut buffer = [0; CharacterInput::MAX_PACKED];
//! let mut sent = input.pack(&mut buffer)?;
//! assert_eq!(CharacterInput::unpack(&mut sent)?, input);
//! # Ok::<(), clamber::Error>(())
//! ```

use super::bits::{CUT_SHORT, DAMAGED, Reader, Writer};
use super::checks::Checked;
use super::durable::Durable;
use super::exact::{self, Exact};
use super::numbers::{CRC, check_numbers};
use super::packed::{Packed, packed_enums};
use super::states::migrate;
use super::{v1, v2, v3};
use crate::error::{Error, require};
use crate::{CharacterInput, CharacterState, ClimbState, Drive, Facing, MoverState, Permissions, TurnState};
use glam::Vec3;

/// The low four bits of a packet's first byte. The high four give the type that it holds.
const VERSION: u8 = 3;
/// The first version that had packets.
const OLDEST: u8 = 2;
/// A state's header is that byte, a 2-byte payload length, and a CRC-32 of the rest of the packet.
const STATE_HEADER_LEN: usize = 7;
/// The bits in each component of `movement`, `wall_movement` and `look`: steps of 0.11, 0.45 and 0.03 degrees.
const MOVEMENT_BITS: u32 = 10;
const WALL_BITS: u32 = 8;
const LOOK_BITS: u32 = 12;

/// A type that can be sent as a packet. Within one release a state round-trips bit for bit, and an input comes back as
/// [`quantize`] gives it.
pub trait Pack: Sized + sealed::Sealed {
    /// A buffer this long holds any value of the type.
    const MAX_PACKED: usize;

    /// Writes it at the start of `buffer`, and returns the bytes written.
    fn pack<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error>;

    /// Reads one from the start of `bytes`, checks it, and moves `bytes` past it, so that packets can lie end to end.
    fn unpack(bytes: &mut &[u8]) -> Result<Self, Error>;
}

mod sealed {
    pub trait Sealed {}
}

/// The version of the packet at the start of `bytes`, and what follows its first byte.
fn open(bytes: &[u8], kind: u8) -> Result<(u8, &[u8]), Error> {
    let (first, rest) = bytes.split_first().ok_or(CUT_SHORT)?;
    require((OLDEST..=VERSION).contains(&(first & 15)), "bytes", "a packet of version 2 or 3")?;
    require(first >> 4 == kind, "bytes", "a packet of the type that is asked for")?;
    Ok((first & 15, rest))
}

fn checksum(kind: u8, length: [u8; 2], parts: &[u8]) -> [u8; 4] {
    let mut sum = CRC.digest();
    [&[VERSION | kind << 4][..], &length, parts].into_iter().for_each(|bytes| sum.update(bytes));
    sum.finalize().to_le_bytes()
}

fn pack_state<Fields: Durable<Live: Exact> + Packed>(
    state: Fields::Live,
    kind: u8,
    buffer: &mut [u8],
) -> Result<&[u8], Error> {
    let (durable, mut writer) = (Fields::of(state), Writer::new(buffer));
    writer.bits((VERSION | kind << 4).into(), 8 * STATE_HEADER_LEN as u32);
    durable.put(&mut writer);
    exact::write(&state, &durable.rebuild(), &mut writer);
    let end = writer.finish()?.len();
    let (header, parts) = buffer[..end].split_at_mut(STATE_HEADER_LEN);
    let length = (parts.len() as u16).to_le_bytes();
    header[1..3].copy_from_slice(&length);
    header[3..].copy_from_slice(&checksum(kind, length, parts));
    Ok(&buffer[..end])
}

/// Returns the state, and the bytes after it.
fn unpack_state<Old, Fields>(bytes: &[u8], kind: u8) -> Result<(Fields::Live, &[u8]), Error>
where
    Old: Packed + serde::Serialize,
    Fields: Packed + serde::Serialize + From<Old> + Durable<Live: Exact>,
{
    let (version, bytes) = open(bytes, kind)?;
    if version == OLDEST {
        let mut reader = Reader::new(bytes);
        return Ok((migrate::<Old, Fields>(Old::take(&mut reader)?)?, reader.finish()?));
    }
    let (&length, bytes) = bytes.split_first_chunk().ok_or(CUT_SHORT)?;
    let (&sum, bytes) = bytes.split_first_chunk().ok_or(CUT_SHORT)?;
    let (parts, rest) = bytes.split_at_checked(u16::from_le_bytes(length).into()).ok_or(CUT_SHORT)?;
    if sum != checksum(kind, length, parts) {
        return Err(DAMAGED);
    }
    let mut reader = Reader::new(parts);
    let durable = Fields::take(&mut reader)?;
    check_numbers(&durable)?;
    Ok((exact::read(durable.rebuild(), reader)?, rest))
}

macro_rules! packed_states {
    ($($state:ty: $old:ty, $durable:ty, $kind:literal, $most:literal;)*) => {$(
        impl sealed::Sealed for $state {}

        impl Pack for $state {
            const MAX_PACKED: usize = $most;

            fn pack<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
                pack_state::<$durable>(*self, $kind, buffer)
            }

            fn unpack(bytes: &mut &[u8]) -> Result<Self, Error> {
                let (state, rest) = unpack_state::<$old, $durable>(bytes, $kind)?;
                state.checked().inspect(|_| *bytes = rest)
            }
        }
    )*};
}

// A float takes at most 36 bits, in either the durable or the exact part, and a whole state has under 250 of them.
packed_states! {
    CharacterState: v2::Character, v3::Character, 1, 1200;
    MoverState: v2::Mover, v2::Mover, 2, 320;
    ClimbState: v2::Climb, v3::Climb, 3, 800;
    TurnState: v1::Turn, v1::Turn, 4, 128;
}

/// Rounds the sticks and the look as a packet does. Play this on the client, so that both ends agree.
///
/// A stick with a component over 1 is scaled down, and the look keeps only its direction. All else is exact.
#[must_use]
pub fn quantize(input: &CharacterInput) -> CharacterInput {
    let [movement, wall, look] = to_steps(input).map(|(steps, width)| from_steps(steps, width));
    if input.check_fields().is_ok() {
        CharacterInput { movement, wall_movement: wall.truncate(), look, ..*input }
    } else {
        *input
    }
}

fn max_steps(width: u32) -> f32 {
    ((1 << (width - 1)) - 1) as f32
}

fn to_steps(input: &CharacterInput) -> [([i32; 3], u32); 3] {
    let steps = |vector: Vec3, least_size: f32, width: u32| {
        let scaled = vector / vector.abs().max_element().max(least_size) * max_steps(width);
        (scaled.to_array().map(|part| libm::roundf(part) as i32), width)
    };
    // The smallest subnormal, so that even the shortest look is scaled up to full range.
    let (wall, any_size) = (input.wall_movement.extend(0.0), f32::from_bits(1));
    [steps(input.movement, 1.0, MOVEMENT_BITS), steps(wall, 1.0, WALL_BITS), steps(input.look, any_size, LOOK_BITS)]
}

fn from_steps(steps: [i32; 3], width: u32) -> Vec3 {
    Vec3::from(steps.map(|part| part as f32 / max_steps(width)))
}

packed_enums! {
    Facing { Movement, Camera, Aim }
    Drive { Time, Progress(progress), Displacement(displacement) }
}

fn buttons(input: &mut CharacterInput) -> [&mut bool; 13] {
    let CharacterInput { sprint, crouch, grab, request, jump, jump_held, jump_away, let_go, stop_behavior, .. } = input;
    let Permissions { climb, hang, mantle, vault } = &mut input.permissions;
    [sprint, crouch, grab, request, jump, jump_held, jump_away, let_go, stop_behavior, climb, hang, mantle, vault]
}

impl sealed::Sealed for CharacterInput {}

impl Pack for CharacterInput {
    const MAX_PACKED: usize = 96;

    fn pack<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
        self.check_fields()?;
        let mut writer = Writer::new(buffer);
        writer.bits(VERSION.into(), 8);
        for ((steps, width), parts) in to_steps(self).into_iter().zip([3, 2, 3]) {
            if writer.flag(steps != [0; 3]) {
                steps.into_iter().take(parts).for_each(|part| writer.bits(part as u64, width));
            }
        }
        buttons(&mut { *self }).into_iter().for_each(|button| button.put(&mut writer));
        self.facing.put(&mut writer);
        writer.large(self.triggers);
        let pushes = ([self.impulse, self.force, self.displacement], self.drive);
        (pushes != ([Vec3::ZERO; 3], Drive::Time)).then_some(pushes).put(&mut writer);
        (self.added_velocity != Vec3::ZERO).then_some(self.added_velocity).put(&mut writer);
        writer.finish()
    }

    fn unpack(bytes: &mut &[u8]) -> Result<Self, Error> {
        let (version, payload) = open(bytes, 0)?;
        let mut reader = Reader::new(payload);
        let mut vector = |parts: usize, width: u32| {
            let (mut steps, unused) = ([0; 3], 32 - width);
            for part in steps.iter_mut().take(if reader.flag()? { parts } else { 0 }) {
                *part = (reader.bits(width)? as i32) << unused >> unused;
            }
            Ok::<_, Error>(from_steps(steps, width))
        };
        let (movement, wall, look) = (vector(3, MOVEMENT_BITS)?, vector(2, WALL_BITS)?, vector(3, LOOK_BITS)?);
        let mut input = Self { movement, wall_movement: wall.truncate(), look, ..Self::DEFAULT };
        buttons(&mut input).into_iter().try_for_each(|button| reader.flag().map(|flag| *button = flag))?;
        (input.facing, input.triggers) = (Facing::take(&mut reader)?, reader.large()?);
        ([input.impulse, input.force, input.displacement], input.drive) =
            <Option<_> as Packed>::take(&mut reader)?.unwrap_or_default();
        if version > OLDEST {
            input.added_velocity = <Option<_> as Packed>::take(&mut reader)?.unwrap_or_default();
        }
        input.check_fields()?;
        *bytes = reader.finish()?;
        Ok(quantize(&input))
    }
}
