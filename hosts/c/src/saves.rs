//! Saving a controller's state as bytes that load on any platform, and in every later release.

use crate::character::ClamberCharacter;
use crate::climber::ClamberClimber;
use crate::memory::{Object, change, load, not_null, write};
use crate::status::{ClamberStatus, Failure, Outcome, bad_value, guarded};
use crate::turn::ClamberTurn;
use clamber::stored::Load;
use clamber::{Character, ClimbController, Figure, FootIkSolver, FootIkState, TurnSmoother};

/// A save is this header, the controller's tag, its state in postcard, and a CRC-32 of all that.
const HEADER: &[u8] = b"clamber save\n";

pub(crate) trait Saved: Object {
    type State: serde::Serialize + Load;
    fn saved(&self) -> Self::State;
    fn restore(&mut self, state: Self::State);
}

macro_rules! saved {
    ($([$($generics:tt)*] $controller:ty: $state:ty;)*) => {$(
        impl<$($generics)*> Saved for $controller {
            type State = $state;

            fn saved(&self) -> $state {
                self.state()
            }

            fn restore(&mut self, state: $state) {
                self.set_state(state);
            }
        }
    )*};
}

saved! {
    [] Character: clamber::CharacterState;
    [] ClimbController: clamber::ClimbState;
    [] Figure: clamber::FigureState;
    [] clamber::pilot::Pilot: clamber::pilot::PilotState;
    [] TurnSmoother: clamber::TurnState;
    [const LEGS: usize] FootIkSolver<LEGS>: FootIkState<LEGS>;
}

pub(crate) unsafe fn save<T: Saved, Handle>(
    name: &str,
    memory: *const Handle,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> Outcome {
    // SAFETY: the caller's pointers are valid, and the copy is no longer than `capacity`.
    unsafe {
        let state = load::<T, _>(name, memory)?.saved();
        let mut save = postcard::to_extend(&state, [HEADER, &T::TAG].concat()).map_err(bad_value)?;
        save.extend(crc32fast::hash(&save).to_le_bytes());
        write("length", length, save.len() as u32)?;
        if bytes.is_null() && capacity == 0 {
            return Ok(());
        }
        not_null("bytes", bytes)?;
        if save.len() > capacity as usize {
            return Err(Failure(
                ClamberStatus::BadSize,
                format!("`capacity` is {capacity}, but the save needs {}", save.len()),
            ));
        }
        bytes.copy_from_nonoverlapping(save.as_ptr(), save.len());
    }
    Ok(())
}

pub(crate) unsafe fn restore<T: Saved, Handle>(
    name: &str,
    memory: *mut Handle,
    bytes: *const u8,
    length: u32,
) -> Outcome {
    not_null("bytes", bytes)?;
    // SAFETY: the caller's bytes are that long.
    let bytes = unsafe { std::slice::from_raw_parts(bytes, length as usize) };
    let refuse = |why: &str| bad_value(format_args!("`bytes` {why}"));
    if !bytes.starts_with(HEADER) {
        return Err(refuse("did not come from a save function"));
    }
    let verified =
        bytes.split_last_chunk().filter(|(save, checksum)| crc32fast::hash(save) == u32::from_le_bytes(**checksum));
    let tagged =
        verified.and_then(|(save, _)| save.strip_prefix(HEADER)).ok_or_else(|| refuse("are damaged, or cut short"))?;
    let stored =
        tagged.strip_prefix(&T::TAG).ok_or_else(|| refuse(&format!("were not saved from a `{name}` like this one")))?;
    let state = T::State::load(&mut postcard::Deserializer::from_bytes(stored))
        .map_err(|error| refuse(&format!("are from a later release, or are not valid: {error}")))?;
    let set = |controller: &mut T| -> Outcome {
        controller.restore(state);
        Ok(())
    };
    // SAFETY: the caller's pointers are valid.
    unsafe { change(name, memory, set) }
}

/// Writes the state, but not the config, as bytes that load on any platform and in any later release. It sets `length`
/// even if `capacity` is too small. Pass null and 0 to get only the length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_save(
    character: *const ClamberCharacter,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe { save::<Character, _>("character", character, bytes, capacity, length) })
}

/// Loads a saved state into a character that has been set up. It keeps its own config.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_load(
    character: *mut ClamberCharacter,
    bytes: *const u8,
    length: u32,
) -> ClamberStatus {
    guarded(|| unsafe { restore::<Character, _>("character", character, bytes, length) })
}

/// As `clamber_character_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_climber_save(
    climber: *const ClamberClimber,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe { save::<ClimbController, _>("climber", climber, bytes, capacity, length) })
}

/// As `clamber_character_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_climber_load(
    climber: *mut ClamberClimber,
    bytes: *const u8,
    length: u32,
) -> ClamberStatus {
    guarded(|| unsafe { restore::<ClimbController, _>("climber", climber, bytes, length) })
}

/// As `clamber_character_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_turn_save(
    turn: *const ClamberTurn,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe { save::<TurnSmoother, _>("turn", turn, bytes, capacity, length) })
}

/// As `clamber_character_load`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_turn_load(turn: *mut ClamberTurn, bytes: *const u8, length: u32) -> ClamberStatus {
    guarded(|| unsafe { restore::<TurnSmoother, _>("turn", turn, bytes, length) })
}
