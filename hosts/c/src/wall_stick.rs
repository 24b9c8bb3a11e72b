//! From a camera-relative stick to movement on a wall.

use crate::character::ClamberCharacter;
use crate::climber::ClamberClimber;
use crate::memory::{SizedStruct, Slot, has_tag, load, read};
use crate::status::{ClamberStatus, guarded};
use crate::values::{ClamberVec2, ClamberVec3};
use clamber::{Character, ClimbController, Vec2, WallStick};
use std::ffi::c_void;

/// A player's stick. Keep it between frames, and set `stick` and `camera_forward` every frame.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberWallStick {
    pub size: u32,
    /// Right (x) and away (y) on the screen.
    pub stick: ClamberVec2,
    /// Where the camera looks, in world space.
    pub camera_forward: ClamberVec3,
    /// The result, for the input's `climb.wall_movement`.
    pub wall_movement: ClamberVec2,
    /// State: the stick direction that is being held, and the direction on the wall that it maps to.
    pub push: ClamberVec2,
    pub meaning: ClamberVec2,
}

// SAFETY: plain numbers, with `size` first.
unsafe impl SizedStruct for ClamberWallStick {}

/// Sets `wall_movement`, for a character or a climber. A new push toward the wall climbs up, wherever the camera is,
/// and that mapping is latched until the stick is released or turned, so one push goes round corners and under eaves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_wall_stick_update(
    wall_stick: *mut ClamberWallStick,
    character_or_climber: *const c_void,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (given, slot) = (read("wall_stick", wall_stick)?, Slot::new("wall_stick", wall_stick)?);
        let climber: ClimbController = match has_tag::<Character, _>(character_or_climber) {
            true => *load::<Character, ClamberCharacter>("character", character_or_climber.cast())?.climber(),
            false => load::<_, ClamberClimber>("character_or_climber", character_or_climber.cast())?,
        };
        let [stick, push, meaning] = [given.stick, given.push, given.meaning].map(Vec2::from);
        let mut state = WallStick::default();
        (state.push, state.meaning) = (push, meaning);
        let on_wall = state.update(stick, given.camera_forward, &climber.body_config().axes, &climber.output())?;
        let [wall_movement, push, meaning] = [on_wall, state.push, state.meaning].map(ClamberVec2::from);
        slot.fill(ClamberWallStick { wall_movement, push, meaning, ..given });
        Ok(())
    })
}
