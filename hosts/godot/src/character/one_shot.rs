//! Playback of a figure's one-shot clip. The character owns it, as its root motion moves the body and it is saved with
//! the body.

use clamber::animation::OwnedAnimationSet;
use clamber::{Character, CharacterInput, Error, FigureRig, OneShot};
use std::sync::Arc;

pub type SharedSet = Arc<OwnedAnimationSet<Vec<u8>>>;

/// A playing one-shot in a packet: `(clip, [time, speed], [upper_body, looping])`.
pub type PackedOneShot = Option<(u32, [f32; 2], [bool; 2])>;

#[derive(Debug, Default)]
pub struct Playback {
    pub one_shot: OneShot,
    /// The figure's set and rig. The clip does not advance until they are set.
    pub set_and_rig: Option<(SharedSet, FigureRig)>,
    /// A clip that has ended, until the figure emits `finished` for it.
    pub finished: Option<u32>,
}

impl Playback {
    /// Advances the clip, and applies its root motion to a step's input.
    pub fn drive(&mut self, input: CharacterInput, core: &Character, delta: f32) -> Result<CharacterInput, Error> {
        let Some((set, rig)) = self.set_and_rig.as_ref().filter(|_| self.one_shot.is_playing()) else {
            return Ok(input);
        };
        let last = core.output();
        let played = self.one_shot.update(&set.get(), rig, &last.root, last.mode, delta)?;
        self.finished = played.finished.or(self.finished);
        Ok(input.with_one_shot(played))
    }

    pub fn packed(&self) -> PackedOneShot {
        let OneShot { clip, time, speed, upper_body, looping, .. } = self.one_shot;
        Some((clip?, [time, speed], [upper_body, looping]))
    }

    pub fn unpack(&mut self, packed: PackedOneShot) -> Result<(), Error> {
        let one_shot = packed.map_or(OneShot::DEFAULT, |(clip, [time, speed], [upper_body, looping])| {
            OneShot::DEFAULT
                .with_clip(clip)
                .with_time(time)
                .with_speed(speed)
                .with_upper_body(upper_body)
                .with_looping(looping)
        });
        one_shot.validate().map(|()| self.one_shot = one_shot)
    }
}
