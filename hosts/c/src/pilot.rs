//! The pilot, which turns a path into a character's input.

use crate::character::{ClamberCharacter, ClamberCharacterInput};
use crate::codes::ClamberPilotStatus;
use crate::links::ClamberLink;
use crate::memory::{Object, SizedStruct, Slot, change, create, item_at, load, read, size_for};
use crate::saves::{restore, save};
use crate::status::{ClamberStatus, Failure, guarded};
use crate::values::{ClamberPose, nonzero_or};
use crate::world::{ClamberWorld, with_host_world};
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
    /// Walking speed, as a fraction of full speed. Zero means 1.
    pub pace: f32,
    /// Seconds without progress before the path counts as BLOCKED. Zero means 1.
    pub patience: f32,
    /// How far short of the path's end it stops.
    pub stop_distance: f32,
    pub sprint: u32,
    /// If `has_frame`, the path is in the local space of `frame`, such as the current pose of a ship's deck.
    pub has_frame: u32,
    pub frame: ClamberPose,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberPilotOutput {
    pub size: u32,
    /// A `ClamberPilotStatus`.
    pub status: u32,
    /// The index of the current waypoint, or of the one that failed.
    pub waypoint: u32,
    /// Whether other characters are in its way. If so, a failure does not mean that the path is bad.
    pub is_crowded: u32,
}

// SAFETY: plain numbers and a pointer, with `size` first.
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
        let (before, orders_slot) = (read("orders", orders)?, Slot::new("orders", orders)?);
        let output_slot = Slot::new("output", output)?;
        let config =
            PilotConfig::DEFAULT.with_pace(nonzero_or(input.pace, 1.0)).with_patience(nonzero_or(input.patience, 1.0));
        let frame = if input.has_frame == 0 { Pose::IDENTITY } else { input.frame.into() };
        let path_error = Cell::new(None::<Failure>);
        let waypoint = |index: usize| {
            let given = || read("input.path", item_at("input.path", input.path, index)?)?.waypoint();
            (index < input.path_length as usize).then(given)?.map_err(|failure| path_error.set(Some(failure))).ok()
        };
        let piloted = change("pilot", pilot, |pilot: &mut Pilot| {
            pilot.set_config(config.with_sprint(input.sprint != 0).with_stop_distance(input.stop_distance))?;
            let piloted =
                with_host_world(world, |world| pilot.update_by_index(world, &character, waypoint, &frame, dt));
            path_error.take().map_or(piloted, Err)
        })?;
        let status = match piloted.status {
            PilotStatus::Walking => ClamberPilotStatus::Walking,
            PilotStatus::OnLink => ClamberPilotStatus::OnLink,
            PilotStatus::Arrived => ClamberPilotStatus::Arrived,
            PilotStatus::PushedOff => ClamberPilotStatus::PushedOff,
            _ => ClamberPilotStatus::Blocked,
        };
        orders_slot.fill(before.with_core_input(&piloted.input));
        output_slot.fill(ClamberPilotOutput {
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

/// Loads a saved state into a pilot that has been set up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_pilot_load(pilot: *mut ClamberPilot, bytes: *const u8, length: u32) -> ClamberStatus {
    guarded(|| unsafe { restore::<Pilot, _>("pilot", pilot, bytes, length) })
}
