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

use super::bits::{Reader, Writer};
use super::checks::Checked;
use super::numbers::check_numbers;
use super::packed::{Packed, packed_enums};
use super::v2;
use super::wire::Wire;
use crate::error::{Error, require};
use crate::{CharacterInput, CharacterState, ClimbState, Drive, Facing, MoverState, Permissions, TurnState};
use glam::Vec3;

/// The low half of a packet's first byte. The high half says what it holds.
const VERSION: u64 = 2;
/// The bits in each component of `movement`, `wall_movement` and `look`: steps of 0.11, 0.45 and 0.03 degrees.
const MOVEMENT_BITS: u32 = 10;
const WALL_BITS: u32 = 8;
const LOOK_BITS: u32 = 12;

/// What can be sent. A state comes back to the bit, and an input as [`quantize`] gives it.
pub trait Pack: Sized + sealed::Sealed {
    /// A buffer this long holds any.
    const MAX_PACKED: usize;

    /// Writes it at the start of `buffer`, and gives the bytes that it took.
    fn pack<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error>;

    /// Reads one from the start of `bytes`, checks it, and moves `bytes` past it, so that packets can lie end to end.
    fn unpack(bytes: &mut &[u8]) -> Result<Self, Error>;
}

mod sealed {
    pub trait Sealed {}
}

fn begin(buffer: &mut [u8], kind: u64) -> Writer<'_> {
    let mut writer = Writer::new(buffer);
    writer.bits(VERSION | kind << 4, 8);
    writer
}

fn read<T>(bytes: &mut &[u8], kind: u64, take: impl FnOnce(&mut Reader) -> Result<T, Error>) -> Result<T, Error> {
    let mut reader = Reader::new(bytes);
    require(reader.bits(4)? == VERSION, "bytes", "a packet of version 2")?;
    require(reader.bits(4)? == kind, "bytes", "a packet of the type that is asked for")?;
    let value = take(&mut reader)?;
    *bytes = reader.finish()?;
    Ok(value)
}

macro_rules! packed_states {
    ($($state:ty: $wire:ty, $kind:literal, $most:literal;)*) => {$(
        impl sealed::Sealed for $state {}

        impl Pack for $state {
            const MAX_PACKED: usize = $most;

            fn pack<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
                let mut writer = begin(buffer, $kind);
                <$wire>::of(*self).put(&mut writer);
                writer.finish()
            }

            fn unpack(bytes: &mut &[u8]) -> Result<Self, Error> {
                read(bytes, $kind, |reader| {
                    let stored = <$wire>::take(reader)?;
                    let state = stored.live();
                    check_numbers(&stored).and_then(|()| state.check_loaded()).map(|()| state)
                })
            }
        }
    )*};
}

// A float takes at most 35 bits, and a whole state has under 250 of them.
packed_states! {
    CharacterState: v2::Character, 1, 1200;
    MoverState: v2::Mover, 2, 320;
    ClimbState: v2::Climb, 3, 800;
    TurnState: super::v1::Turn, 4, 128;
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

fn most_steps(width: u32) -> f32 {
    ((1 << (width - 1)) - 1) as f32
}

fn to_steps(input: &CharacterInput) -> [([i32; 3], u32); 3] {
    let steps = |vector: Vec3, least_size: f32, width: u32| {
        let scaled = vector / vector.abs().max_element().max(least_size) * most_steps(width);
        (scaled.to_array().map(|part| libm::roundf(part) as i32), width)
    };
    let (wall, any_size) = (input.wall_movement.extend(0.0), f32::MIN_POSITIVE);
    [steps(input.movement, 1.0, MOVEMENT_BITS), steps(wall, 1.0, WALL_BITS), steps(input.look, any_size, LOOK_BITS)]
}

fn from_steps(steps: [i32; 3], width: u32) -> Vec3 {
    Vec3::from(steps.map(|part| part as f32 / most_steps(width)))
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
    const MAX_PACKED: usize = 80;

    fn pack<'a>(&self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
        self.check_fields()?;
        let mut writer = begin(buffer, 0);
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
        writer.finish()
    }

    fn unpack(bytes: &mut &[u8]) -> Result<Self, Error> {
        read(bytes, 0, |reader| {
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
            (input.facing, input.triggers) = (Facing::take(reader)?, reader.large()?);
            ([input.impulse, input.force, input.displacement], input.drive) =
                <Option<_> as Packed>::take(reader)?.unwrap_or_default();
            input.check_fields().map(|()| quantize(&input))
        })
    }
}
