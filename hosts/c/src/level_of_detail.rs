//! How often to update a figure, by its size on screen.

use crate::codes::ClamberDetail;
use crate::memory::{Object, SizedStruct, Slot, change, create, size_for};
use crate::status::{ClamberStatus, guarded};
use clamber::Detail;
use clamber::figure::{LevelOfDetail, Visibility};

/// Updates a figure less often when it is small or off screen. It is opaque, and `clamber_level_of_detail_size()` bytes
/// long.
#[derive(Debug)]
pub struct ClamberLevelOfDetail;

impl Object for LevelOfDetail {
    const TAG: [u8; 8] = *b"clmbLEVL";
}

/// Whether to update a figure in this frame. If not, keep its bones' root-relative poses.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberFigureUpdate {
    pub size: u32,
    pub is_due: u32,
    /// The time since its last update.
    pub dt: f32,
    /// A `ClamberDetail`, for its input.
    pub detail: u32,
}

// SAFETY: plain numbers, with `size` first.
unsafe impl SizedStruct for ClamberFigureUpdate {}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_level_of_detail_size() -> u32 {
    size_for::<LevelOfDetail>()
}

/// Give each figure a different `seed`, such as its index, so that a crowd's updates are spread over the frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_level_of_detail_init(
    level: *mut ClamberLevelOfDetail,
    size: u32,
    seed: u32,
) -> ClamberStatus {
    guarded(|| unsafe { create("level", level, size, LevelOfDetail::new(seed)) })
}

/// Advances by `dt` seconds. `screen_height` is the figure's height as a fraction of the screen's, if the camera were
/// facing it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_level_of_detail_advance(
    level: *mut ClamberLevelOfDetail,
    screen_height: f32,
    is_on_screen: u32,
    dt: f32,
    update: *mut ClamberFigureUpdate,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (slot, seen) = (Slot::new("update", update)?, Visibility::new(screen_height, is_on_screen != 0));
        let due = change("level", level, |level: &mut LevelOfDetail| level.advance(seen, dt))?;
        let detail =
            if due.is_some_and(|due| due.detail == Detail::Full) { ClamberDetail::Full } else { ClamberDetail::OneRay };
        let (is_due, dt) = (due.is_some().into(), due.map_or(0.0, |due| due.dt));
        slot.fill(ClamberFigureUpdate { is_due, dt, detail: detail as u32, ..ClamberFigureUpdate::zeroed() });
        Ok(())
    })
}
