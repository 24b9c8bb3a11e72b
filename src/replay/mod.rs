//! Records a host's answers and plays them back, so that a bug met in any engine can be sent as one file.
//!
//! ```
//! use clamber::{Character, CharacterConfig, CharacterInput, ParryWorld, Vec3, replay::Recording};
//!
//! let (world, mut character) = (ParryWorld::new(), Character::new(CharacterConfig::default(), Vec3::ZERO)?);
//! let mut recording = Recording::new();
//! let played = recording.update(&mut character, &world, &CharacterInput::default(), 1.0 / 60.0)?;
//! let file = recording.to_bytes();
//!
//! // On another machine, with no engine:
//! assert_eq!(Recording::from_bytes(&file)?.replay().last(), Some(Ok(played)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod tape;

pub use tape::{Playback, Recorder, Tape};

use crate::{Behavior, BehaviorTable, Character, CharacterConfig, CharacterInput, CharacterOutput, CharacterState};
use crate::{Error, SpatialQuery, Vec3};
use std::vec::Vec;

const MAGIC: &[u8] = b"clamber recording 1\n";

/// Why a recording can't be read or played on.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The bytes are not a whole recording.
    #[error("this is not a clamber recording, or it is damaged")]
    Unreadable,
    /// The library asked something other than what was recorded, so it is another version of it, or another build.
    #[error(
        "the library's questions differ from the recorded ones; replay with the version and features that recorded"
    )]
    Diverged,
    /// The frame was refused, as it was when it was recorded.
    #[error(transparent)]
    Refused(#[from] Error),
}

/// A [`Character`]'s frames: its inputs, and everything that the host told it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    frames: Vec<Frame>,
    /// The character as the last frame left it.
    last: Option<Character>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct Frame {
    /// On the first frame, and after the game has changed the character, as a teleport does.
    restart: Option<(CharacterConfig, CharacterState)>,
    behaviors: Vec<Behavior>,
    input: CharacterInput,
    dt: f32,
    tape: Tape,
}

impl Recording {
    /// An empty recording. It can start at any frame of a game.
    pub fn new() -> Self {
        Self::default()
    }

    /// [`Character::update`], recorded.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        character: &mut Character,
        world: &W,
        input: &CharacterInput,
        dt: f32,
    ) -> Result<CharacterOutput, Error> {
        self.update_with_behaviors(character, world, &BehaviorTable::EMPTY, input, dt)
    }

    /// [`Character::update_with_behaviors`], recorded. A frame whose input is invalid is left out.
    pub fn update_with_behaviors<W: SpatialQuery + ?Sized>(
        &mut self,
        character: &mut Character,
        world: &W,
        behaviors: &BehaviorTable,
        input: &CharacterInput,
        dt: f32,
    ) -> Result<CharacterOutput, Error> {
        input.check_fields()?;
        let restart = (self.last != Some(*character)).then(|| (character.config(), character.state()));
        let mut tape = Tape::new();
        let result = character.update_with_behaviors(&tape.record(world), behaviors, input, dt);
        self.frames.push(Frame { restart, behaviors: behaviors.as_slice().to_vec(), input: *input, dt, tape });
        self.last = Some(*character);
        result
    }

    /// Each frame's result again, with no host.
    pub fn replay(&self) -> impl Iterator<Item = Result<CharacterOutput, ReplayError>> {
        let mut character = None;
        self.frames.iter().map(move |frame| {
            if let Some((config, state)) = frame.restart {
                character.insert(Character::new(config, Vec3::ZERO)?).set_state(state);
            }
            let (character, host) = (character.as_mut().ok_or(ReplayError::Unreadable)?, frame.tape.play());
            let result =
                character.update_with_behaviors(&host, &BehaviorTable::new(&frame.behaviors)?, &frame.input, frame.dt);
            host.finish().and_then(|()| Ok(result?))
        })
    }

    /// Each frame's `dt`, in seconds.
    pub fn frame_times(&self) -> impl Iterator<Item = f32> {
        self.frames.iter().map(|frame| frame.dt)
    }

    /// The recording as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(&self.frames, MAGIC.to_vec()).unwrap_or_default()
    }

    /// Reads a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        let frames = bytes.strip_prefix(MAGIC).and_then(|rest| postcard::from_bytes(rest).ok());
        Ok(Self { frames: frames.ok_or(ReplayError::Unreadable)?, last: None })
    }
}
