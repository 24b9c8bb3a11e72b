//! Recording a character's frames to a file, to send with a bug report.

use crate::character::{ClamberCharacter, ClamberCharacterInput, ClamberCharacterOutput, update};
use crate::memory::{not_null, read, read_str};
use crate::status::{ClamberStatus, Failure, bad_value, guarded};
use crate::world::ClamberWorld;
use clamber::replay::Recording;
use std::ffi::c_char;

/// A character's inputs and query results. It grows, so it is the only object that the library allocates.
#[derive(Debug)]
pub struct ClamberRecording(Recording);

/// An empty recording. Free it with `clamber_recording_free`.
#[unsafe(no_mangle)]
pub extern "C" fn clamber_recording_new() -> *mut ClamberRecording {
    Box::into_raw(Box::new(ClamberRecording(Recording::new())))
}

/// `clamber_character_update`, recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_recording_update(
    recording: *mut ClamberRecording,
    character: *mut ClamberCharacter,
    world: *const ClamberWorld,
    input: *const ClamberCharacterInput,
    dt: f32,
    output: *mut ClamberCharacterOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        not_null("recording", recording)?;
        if read("input", input)?.move_count > 0 {
            return Err(bad_value(
                "`input.move_count` must be 0: a recording can't hold the code of a game's own moves",
            ));
        }
        update(character, world, input, output, |character, world, args| {
            (*recording).0.update_with_behaviors(character, world, args.behaviors, args.input, dt)
        })
    })
}

/// Writes the recording to a file, whose path is UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_recording_save(
    recording: *const ClamberRecording,
    path: *const c_char,
) -> ClamberStatus {
    guarded(|| unsafe {
        let path = not_null("recording", recording).and_then(|()| read_str("path", path))?;
        std::fs::write(path, (*recording).0.to_bytes())
            .map_err(|error| Failure(ClamberStatus::Io, format!("{path}: {error}")))
    })
}

/// It does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_recording_free(recording: *mut ClamberRecording) {
    if !recording.is_null() {
        // SAFETY: it came from `clamber_recording_new`.
        drop(unsafe { Box::from_raw(recording) });
    }
}
