//! Animation sets, and the clips that a game plays from them.

use crate::memory::{Object, create, load, not_null, size_for};
use crate::status::{ClamberStatus, Outcome, guarded};
use clamber::{AnimationSet, OneShot};

/// A set of clips, in `clamber_animations_size()` bytes of the host's memory. Any number of figures and threads may
/// share it.
#[derive(Debug)]
pub struct ClamberAnimations;

impl Object for AnimationSet<'static> {
    const TAG: [u8; 8] = *b"clmbANIM";
}

pub(crate) unsafe fn load_animation_set(animations: *const ClamberAnimations) -> Outcome<AnimationSet<'static>> {
    // SAFETY: the caller's pointers are valid.
    unsafe { load("animations", animations) }
}

/// A playing one-shot clip, such as a roll. All zeros is none. It is state, so roll it back with the character.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberOneShot {
    pub is_playing: u8,
    /// Whether it plays only on the spine, head and arms, while the legs walk on.
    pub upper_body: u8,
    pub looping: u8,
    /// The clip's index in its set.
    pub clip: u32,
    /// How far into the clip it is, in seconds.
    pub time: f32,
    /// The playback rate multiplier.
    pub speed: f32,
}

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

/// Validates a set that `clamber animations` baked. `bytes` is not copied, so it must outlive the set and not change.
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
