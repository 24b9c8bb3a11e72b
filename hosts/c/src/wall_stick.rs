//! From a camera-relative stick to movement on a wall.

use crate::character::ClamberCharacter;
use crate::climber::ClamberClimber;
use crate::memory::{SizedStruct, Slot, holds, load, read};
use crate::status::{ClamberStatus, guarded};
use crate::values::{ClamberVec2, ClamberVec3};
use clamber::{Character, ClimbController, Vec2, WallStick};
use std::ffi::c_void;

/// A player's stick. Keep it from frame to frame, and set the first two fields in each.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberWallStick {
    pub size: u32,
    /// Right (x) and away (y) on the screen, and where the camera looks, in world space.
    pub stick: ClamberVec2,
    pub camera_forward: ClamberVec3,
    /// The result, for the input's `climb.wall_movement`.
    pub wall_movement: ClamberVec2,
    /// The push that is being held, and what it means on the wall.
    pub push: ClamberVec2,
    pub meaning: ClamberVec2,
}

// SAFETY: plain numbers, after a size.
unsafe impl SizedStruct for ClamberWallStick {}

/// Sets `wall_movement`, for a character or a climber. A new push toward the wall climbs up, wherever the camera is, and
/// keeps its meaning round corners and under eaves until it is let go.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_wall_stick_update(
    wall_stick: *mut ClamberWallStick,
    character_or_climber: *const c_void,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (given, slot) = (read("wall_stick", wall_stick)?, Slot::new("wall_stick", wall_stick)?);
        let climber: ClimbController = match holds::<Character, _>(character_or_climber) {
            true => *load::<Character, ClamberCharacter>("character", character_or_climber.cast())?.climber(),
            false => load::<_, ClamberClimber>("character_or_climber", character_or_climber.cast())?,
        };
        let [stick, push, meaning] = [given.stick, given.push, given.meaning].map(|it| Vec2::new(it.x, it.y));
        let mut kept = WallStick::default();
        (kept.push, kept.meaning) = (push, meaning);
        let on_wall = kept.update(stick, given.camera_forward, &climber.body_config().axes, &climber.output())?;
        let [wall_movement, push, meaning] =
            [on_wall, kept.push, kept.meaning].map(|Vec2 { x, y }| ClamberVec2 { x, y });
        slot.fill(ClamberWallStick { wall_movement, push, meaning, ..given });
        Ok(())
    })
}
