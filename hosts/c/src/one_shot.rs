//! Playing a one-shot clip, and applying its root motion to a character's input.

use crate::animations::{ClamberAnimations, ClamberOneShot, load_animation_set};
use crate::character::ClamberCharacterInput;
use crate::climber::forbid_bits;
use crate::codes::checked_mode;
use crate::figure::ClamberFigure;
use crate::memory::{SizedStruct, Slot, load, not_null, read, read_str, write};
use crate::status::{ClamberStatus, guarded};
use crate::values::{ClamberPose, ClamberVec3};
use clamber::{Figure, OneShot, Permissions, Vec3};
use std::ffi::c_char;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberOneShotOutput {
    pub size: u32,
    /// The clip's root motion over this step, as a velocity in world space.
    pub velocity: ClamberVec3,
    /// Whether a full-body clip is playing, so that the stick should not move the character.
    pub is_full_body: u32,
    /// The index of a clip that has just ended, or -1.
    pub finished: i32,
}

// SAFETY: plain numbers, with `size` first.
unsafe impl SizedStruct for ClamberOneShotOutput {}

/// Starts the named clip: full-body, not looping, at speed 1. Change those fields afterward.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_one_shot_start(
    one_shot: *mut ClamberOneShot,
    animations: *const ClamberAnimations,
    name: *const c_char,
) -> ClamberStatus {
    guarded(|| unsafe {
        write("one_shot", one_shot, OneShot::new(&load_animation_set(animations)?, read_str("name", name)?)?.into())
    })
}

/// Advances it by `dt` seconds. Call it before the character's update, with the `root` and `ClamberMode` of the
/// character's last output. The figure is read only for its size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_one_shot_update(
    one_shot: *mut ClamberOneShot,
    animations: *const ClamberAnimations,
    figure: *const ClamberFigure,
    root: ClamberPose,
    mode: u32,
    dt: f32,
    output: *mut ClamberOneShotOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        not_null("one_shot", one_shot)?;
        let (slot, figure, mut playing): (_, Figure, OneShot) =
            (Slot::new("output", output)?, load("figure", figure)?, one_shot.read_unaligned().into());
        let mode = checked_mode("mode", mode)?;
        let played = playing.update(&load_animation_set(animations)?, figure.rig(), &root.into(), mode, dt)?;
        let (velocity, finished) = (played.velocity.into(), played.finished.map_or(-1, |clip| clip as i32));
        slot.fill(ClamberOneShotOutput { size: 0, velocity, is_full_body: played.is_full_body.into(), finished });
        write("one_shot", one_shot, playing.into())
    })
}

/// Adds the root motion to one frame's `input`. While a full-body clip plays, it also clears `movement` and `jump`, and
/// forbids all climbing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_one_shot_apply(
    output: *const ClamberOneShotOutput,
    input: *mut ClamberCharacterInput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (played, mut changed, slot) = (read("output", output)?, read("input", input)?, Slot::new("input", input)?);
        changed.added_velocity = (Vec3::from(changed.added_velocity) + Vec3::from(played.velocity)).into();
        if played.is_full_body != 0 {
            (changed.movement, changed.jump, changed.climb.forbids) =
                (Vec3::ZERO.into(), 0, forbid_bits(Permissions::NONE));
        }
        slot.fill(changed);
        Ok(())
    })
}
