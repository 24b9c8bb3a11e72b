//! The clip that a figure has been asked to play. It is the character's, as it moves the body and is saved with it.

use clamber::animation::OwnedAnimationSet;
use clamber::{Character, CharacterInput, Error, FigureRig, OneShot};
use std::sync::Arc;

pub type SharedSet = Arc<OwnedAnimationSet<Vec<u8>>>;

/// A one-shot that is playing, in a packet: its clip, time and speed, and whether it is on the upper body and loops.
pub type Packed = Option<(u32, [f32; 2], [bool; 2])>;

#[derive(Debug, Default)]
pub struct Performance {
    pub one_shot: OneShot,
    /// The figure's set and rig. The clip waits for them.
    pub repertoire: Option<(SharedSet, FigureRig)>,
    /// A clip that has ended, until the figure has said so.
    pub finished: Option<u32>,
}

impl Performance {
    /// Advances it, and applies it to a step's input.
    pub fn drive(&mut self, input: CharacterInput, core: &Character, delta: f32) -> Result<CharacterInput, Error> {
        let Some((set, rig)) = self.repertoire.as_ref().filter(|_| self.one_shot.is_playing()) else {
            return Ok(input);
        };
        let last = core.output();
        let played = self.one_shot.update(&set.get(), rig, &last.root, last.mode, delta)?;
        self.finished = played.finished.or(self.finished);
        Ok(input.with_one_shot(played))
    }

    pub fn packed(&self) -> Packed {
        let OneShot { clip, time, speed, upper_body, looping, .. } = self.one_shot;
        Some((clip?, [time, speed], [upper_body, looping]))
    }

    pub fn unpack(&mut self, packed: Packed) -> Result<(), Error> {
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
