//! Animation sets, and the clips that a game plays from them.

use crate::character::ClamberCharacterInput;
use crate::climber::forbid_bits;
use crate::codes::mode_from;
use crate::figure::ClamberFigure;
use crate::memory::{Object, SizedStruct, Slot, create, load, not_null, read, size_for, text, write};
use crate::status::{ClamberStatus, Outcome, bad_value, guarded};
use crate::values::{ClamberPose, ClamberVec3};
use clamber::{AnimationSet, Figure, OneShot, Permissions, Vec3};
use std::ffi::c_char;

/// A set of clips, in `clamber_animations_size()` bytes of the host's memory. Any number of figures and threads may share it.
#[derive(Debug)]
pub struct ClamberAnimations;

impl Object for AnimationSet<'static> {
    const TAG: [u8; 8] = *b"clmbANIM";
}

pub(crate) unsafe fn set_at(animations: *const ClamberAnimations) -> Outcome<AnimationSet<'static>> {
    // SAFETY: the caller's promise.
    unsafe { load("animations", animations) }
}

/// One clip as it plays, such as a roll. All zeros is none. It is state, so roll it back with the character.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberOneShot {
    pub is_playing: u8,
    /// Whether it has only the spine, the head and the arms, and whether it repeats.
    pub upper_body: u8,
    pub looping: u8,
    /// The clip's index in its set, the seconds into it, and what its rate is multiplied by.
    pub clip: u32,
    pub time: f32,
    pub speed: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberOneShotOutput {
    pub size: u32,
    /// The clip's root motion, in world space.
    pub displacement: ClamberVec3,
    /// Whether a clip has the whole body, so that the stick should not move it.
    pub has_body: u32,
    /// The index of a clip that has just ended, or -1.
    pub finished: i32,
}

// SAFETY: plain numbers, after a size.
unsafe impl SizedStruct for ClamberOneShotOutput {}

impl From<ClamberOneShot> for OneShot {
    fn from(ClamberOneShot { is_playing, upper_body, looping, clip, time, speed }: ClamberOneShot) -> Self {
        let playing = Self::DEFAULT.with_clip(clip).with_time(time).with_speed(speed);
        if is_playing == 0 {
            Self::DEFAULT
        } else {
            playing.with_upper_body(upper_body != 0).with_looping(looping != 0)
        }
    }
}

impl From<OneShot> for ClamberOneShot {
    fn from(OneShot { clip, time, speed, upper_body, looping, .. }: OneShot) -> Self {
        let [is_playing, upper_body, looping] = [clip.is_some(), upper_body, looping].map(u8::from);
        Self { is_playing, upper_body, looping, clip: clip.unwrap_or(0), time, speed }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_animations_size() -> u32 {
    size_for::<AnimationSet>()
}

/// Checks a set that `clamber animations` baked. Its `bytes` are used in place, so they must stay there, unchanged, while it is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_animations_init(
    animations: *mut ClamberAnimations,
    size: u32,
    bytes: *const u8,
    length: u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        not_null("bytes", bytes)?;
        create("animations", animations, size, AnimationSet::new(std::slice::from_raw_parts(bytes, length as usize))?)
    })
}

/// Starts the clip of this name, on the whole body, once, at its own speed. Change those afterward.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_one_shot_start(
    one_shot: *mut ClamberOneShot,
    animations: *const ClamberAnimations,
    name: *const c_char,
) -> ClamberStatus {
    guarded(|| unsafe { write("one_shot", one_shot, OneShot::new(&set_at(animations)?, text("name", name)?)?.into()) })
}

/// Advances it by `dt` seconds. Call it before the character's update, with that one's last `root` and `ClamberMode`. The figure
/// gives only its size.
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
        let mode =
            mode_from(mode).ok_or_else(|| bad_value(format_args!("`mode` is {mode}, but must be a `ClamberMode`")))?;
        let played = playing.update(&set_at(animations)?, figure.rig(), &root.into(), mode, dt)?;
        let (displacement, finished) = (played.displacement.into(), played.finished.map_or(-1, |clip| clip as i32));
        slot.fill(ClamberOneShotOutput { size: 0, displacement, has_body: played.has_body.into(), finished });
        write("one_shot", one_shot, playing.into())
    })
}

/// Adds the root motion to one frame's `input`. While a clip has the whole body, it takes away the stick, the jump and every move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_one_shot_apply(
    output: *const ClamberOneShotOutput,
    input: *mut ClamberCharacterInput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (played, mut orders, slot) = (read("output", output)?, read("input", input)?, Slot::new("input", input)?);
        orders.displacement = (Vec3::from(orders.displacement) + Vec3::from(played.displacement)).into();
        if played.has_body != 0 {
            (orders.movement, orders.jump, orders.climb.forbids) =
                (Vec3::ZERO.into(), 0, forbid_bits(Permissions::NONE));
        }
        slot.fill(orders);
        Ok(())
    })
}
