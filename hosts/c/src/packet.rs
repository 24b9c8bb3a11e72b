//! Inputs and a character's state as a few bytes, for a network.

use crate::character::{ClamberCharacter, ClamberCharacterInput};
use crate::memory::{Slot, change, load, not_null, read, write};
use crate::status::{ClamberStatus, Outcome, guarded};
use clamber::packet::{Pack, quantize};
use clamber::{Character, CharacterInput, CharacterState};

/// A buffer this long holds any input's packet. One with only a player's sticks and buttons takes at most 16 bytes.
pub const CLAMBER_MAX_PACKED_INPUT: u32 = 96;
/// A buffer this long holds any character's packet.
pub const CLAMBER_MAX_PACKED_CHARACTER: u32 = 1200;
const _: () = assert!(CLAMBER_MAX_PACKED_INPUT as usize == CharacterInput::MAX_PACKED);
const _: () = assert!(CLAMBER_MAX_PACKED_CHARACTER as usize == CharacterState::MAX_PACKED);

unsafe fn pack(value: &impl Pack, bytes: *mut u8, capacity: u32, length: *mut u32) -> Outcome {
    not_null("bytes", bytes)?;
    let mut buffer = [0; CharacterState::MAX_PACKED];
    let packet = value.pack(&mut buffer[..CharacterState::MAX_PACKED.min(capacity as usize)])?;
    // SAFETY: the caller's pointers are valid, and the packet is no longer than `capacity`.
    unsafe {
        write("length", length, packet.len() as u32)?;
        bytes.copy_from_nonoverlapping(packet.as_ptr(), packet.len());
    }
    Ok(())
}

/// Passes the unpacked value to `apply`, and sets `used` only if that succeeds.
unsafe fn unpack<T: Pack>(bytes: *const u8, length: u32, used: *mut u32, apply: impl FnOnce(T) -> Outcome) -> Outcome {
    not_null("bytes", bytes)?;
    // SAFETY: the caller's bytes are that long.
    let mut rest = unsafe { std::slice::from_raw_parts(bytes, length as usize) };
    apply(T::unpack(&mut rest)?)?;
    // SAFETY: the caller's pointers are valid.
    if used.is_null() { Ok(()) } else { unsafe { write("used", used, length - rest.len() as u32) } }
}

/// Rounds the sticks and the look as a packet does. Play the result on the client, so that both ends agree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_input_quantize(input: *mut ClamberCharacterInput) -> ClamberStatus {
    guarded(|| unsafe {
        let before = read("input", input)?;
        Slot::new("input", input)?.fill(before.with_core_input(&quantize(&before.core_input()?)));
        Ok(())
    })
}

/// Writes an input, except for its behaviours and moves, and sets `length`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_input_pack(
    input: *const ClamberCharacterInput,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe { pack(&read("input", input)?.core_input()?, bytes, capacity, length) })
}

/// Reads the packet at the start of `bytes`. `input` keeps its behaviours and moves. `used` gets the packet's length,
/// unless it is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_input_unpack(
    input: *mut ClamberCharacterInput,
    bytes: *const u8,
    length: u32,
    used: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        unpack(bytes, length, used, |unpacked| {
            Slot::new("input", input)?.fill(read("input", input)?.with_core_input(&unpacked));
            Ok(())
        })
    })
}

/// Writes a character's state, but not its config, and sets `length`. It has no checksum: for storage, use
/// `clamber_character_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_pack(
    character: *const ClamberCharacter,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe { pack(&load::<Character, _>("character", character)?.state(), bytes, capacity, length) })
}

/// Unpacks the state at the start of `bytes` into a character that has been set up. `used` is as for an input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_unpack(
    character: *mut ClamberCharacter,
    bytes: *const u8,
    length: u32,
    used: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        unpack(bytes, length, used, |state| {
            change("character", character, |character: &mut Character| -> Outcome {
                character.set_state(state);
                Ok(())
            })
        })
    })
}
