//! The pilot, which turns a path into a character's input.

use crate::character::{ClamberCharacter, ClamberCharacterInput};
use crate::codes::ClamberPilotStatus;
use crate::links::ClamberLink;
use crate::memory::{Object, SizedStruct, Slot, change, create, item, load, read, size_for};
use crate::saves::{restore, save};
use crate::status::{ClamberStatus, Failure, guarded};
use crate::values::ClamberPose;
use crate::world::{ClamberWorld, lend};
use clamber::pilot::{Pilot, PilotConfig, PilotStatus};
use clamber::{Character, Pose};
use std::cell::Cell;

/// A pilot, in `clamber_pilot_size()` bytes of the host's memory. To roll it back, copy those bytes.
#[derive(Debug)]
pub struct ClamberPilot;

impl Object for Pilot {
    const TAG: [u8; 8] = *b"clmbPILO";
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberPilotInput {
    pub size: u32,
    /// Pass the same path every frame.
    pub path_length: u32,
    pub path: *const ClamberLink,
    /// The share of full speed to walk at, and the seconds with no headway that count as blocked. Zero is 1.
    pub pace: f32,
    pub patience: f32,
    pub sprint: u32,
    /// If `has_frame`, the path is in a frame that is now at this pose, such as a ship's deck.
    pub has_frame: u32,
    pub frame: ClamberPose,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberPilotOutput {
    pub size: u32,
    /// A `ClamberPilotStatus`.
    pub status: u32,
    /// The index of the step of the path that is in hand, or that failed.
    pub waypoint: u32,
    /// Whether other characters are in its way. A failure is then no fault of the path.
    pub is_crowded: u32,
}

// SAFETY: plain numbers and a pointer, after a size.
unsafe impl SizedStruct for ClamberPilotInput {}
unsafe impl SizedStruct for ClamberPilotOutput {}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_pilot_size() -> u32 {
    size_for::<Pilot>()
}

/// Sets up a pilot at the start of a path. Call it again for each new path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_pilot_init(pilot: *mut ClamberPilot, size: u32) -> ClamberStatus {
    guarded(|| unsafe { create("pilot", pilot, size, Pilot::default()) })
}

/// Fills in `orders` for the character's next `dt` seconds. `orders` keeps its behaviours and moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_pilot_update(
    pilot: *mut ClamberPilot,
    character: *const ClamberCharacter,
    world: *const ClamberWorld,
    input: *const ClamberPilotInput,
    dt: f32,
    orders: *mut ClamberCharacterInput,
    output: *mut ClamberPilotOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (input, character) = (read("input", input)?, load::<Character, _>("character", character)?);
        let (before, slots) = (read("orders", orders)?, (Slot::new("orders", orders)?, Slot::new("output", output)?));
        let or_one = |given: f32| if given == 0.0 { 1.0 } else { given };
        let config = PilotConfig::DEFAULT.with_pace(or_one(input.pace)).with_patience(or_one(input.patience));
        let frame = if input.has_frame == 0 { Pose::IDENTITY } else { input.frame.into() };
        let refusal = Cell::new(None::<Failure>);
        let waypoint = |index: usize| {
            let given = || read("input.path", item("input.path", input.path, index)?)?.waypoint();
            (index < input.path_length as usize).then(given)?.map_err(|failure| refusal.set(Some(failure))).ok()
        };
        let piloted = change("pilot", pilot, |pilot: &mut Pilot| {
            pilot.set_config(config.with_sprint(input.sprint != 0))?;
            let piloted = lend(world, |world| pilot.update_by_index(world, &character, waypoint, &frame, dt));
            refusal.take().map_or(piloted, Err)
        })?;
        let status = match piloted.status {
            PilotStatus::Walking => ClamberPilotStatus::Walking,
            PilotStatus::OnLink => ClamberPilotStatus::OnLink,
            PilotStatus::Arrived => ClamberPilotStatus::Arrived,
            PilotStatus::PushedOff => ClamberPilotStatus::PushedOff,
            _ => ClamberPilotStatus::Blocked,
        };
        slots.0.fill(before.with_orders(&piloted.input));
        slots.1.fill(ClamberPilotOutput {
            size: 0,
            status: status as u32,
            waypoint: piloted.waypoint as u32,
            is_crowded: piloted.is_crowded.into(),
        });
        Ok(())
    })
}

/// Writes the pilot's place on its path, as `clamber_character_save` does. The path is the game's to store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_pilot_save(
    pilot: *const ClamberPilot,
    bytes: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe { save::<Pilot, _>("pilot", pilot, bytes, capacity, length) })
}

/// Gives a saved state to a pilot that has been set up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_pilot_load(pilot: *mut ClamberPilot, bytes: *const u8, length: u32) -> ClamberStatus {
    guarded(|| unsafe { restore::<Pilot, _>("pilot", pilot, bytes, length) })
}
