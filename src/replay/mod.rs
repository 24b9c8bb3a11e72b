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

mod error;
mod tape;

pub use error::ReplayError;
pub use tape::{Playback, Tape};

use crate::stored::numbers::CRC;
use crate::{Behavior, BehaviorTable, Character, CharacterConfig, CharacterInput, CharacterOutput, CharacterState};
use crate::{Error, SpatialQuery, Vec3};
use std::vec::Vec;

/// A file is one of these headers, then its frames in postcard, then a CRC-32. In `v3` that covers the header and the
/// frames, and in `v2` only the frames. `v1` has none.
const V1_HEADER: &[u8] = b"clamber recording 1\n";
const V2_HEADER: &[u8] = b"clamber recording 2\n";
const V3_HEADER: &[u8] = b"clamber recording 3\n";

/// A [`Character`]'s frames: its inputs, and everything that the host told it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    frames: Vec<StoredFrame>,
    /// The character as the last frame left it.
    last: Option<Character>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
struct StoredFrame {
    /// A full snapshot: on the first frame, and after the game has changed the character, as a teleport does.
    restart: Option<(CharacterConfig, CharacterState)>,
    behaviors: Vec<Behavior>,
    input: CharacterInput,
    dt: f32,
    tape: Tape,
}

/// What the game gave a character on one frame of a [`Recording`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecordedFrame<'a> {
    /// The settings that it had.
    pub config: &'a CharacterConfig,
    /// The state that the frame began from: on the first frame, and after the game has changed the character.
    pub state: Option<&'a CharacterState>,
    /// The game's own behaviours.
    pub behaviors: &'a [Behavior],
    /// The input.
    pub input: &'a CharacterInput,
    /// In seconds.
    pub dt: f32,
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
        self.frames.push(StoredFrame { restart, behaviors: behaviors.as_slice().to_vec(), input: *input, dt, tape });
        self.last = Some(*character);
        result
    }

    /// Replays each frame with no host. Once a frame [diverges](ReplayError::Diverged), so does every frame until the
    /// next full snapshot of the state.
    pub fn replay(&self) -> impl Iterator<Item = Result<CharacterOutput, ReplayError>> {
        let mut playing = Err(ReplayError::Unreadable);
        self.frames.iter().map(move |frame| {
            if let Some((config, state)) = frame.restart {
                let mut character = Character::new(config, Vec3::ZERO)?;
                character.set_state(state);
                playing = Ok(character);
            }
            let character = playing.as_mut().map_err(|error| *error)?;
            let host = frame.tape.play();
            let result =
                character.update_with_behaviors(&host, &BehaviorTable::new(&frame.behaviors)?, &frame.input, frame.dt);
            host.finish_frame(character.climber().has_body()).inspect_err(|&error| playing = Err(error))?;
            Ok(result?)
        })
    }

    /// The first frame, counted from 0, that this build does not play as it was recorded.
    pub fn parted_at(&self) -> Option<usize> {
        self.replay().position(|result| result == Err(ReplayError::Diverged))
    }

    /// What the game gave the character on each frame. All of it is there, whichever release recorded it.
    pub fn frames(&self) -> impl Iterator<Item = RecordedFrame<'_>> {
        self.frames.iter().scan(None, |config, StoredFrame { restart, behaviors, input, dt, .. }| {
            *config = restart.as_ref().map(|restart| &restart.0).or(*config);
            let state = restart.as_ref().map(|restart| &restart.1);
            Some(RecordedFrame { config: (*config)?, state, behaviors, input, dt: *dt })
        })
    }

    /// The recording as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(&self.frames, V3_HEADER.to_vec()).unwrap_or_else(|_| V3_HEADER.to_vec());
        bytes.extend(CRC.checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a file from this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        let checked = || {
            let (file, checksum) = bytes.split_last_chunk()?;
            let v2 = file.strip_prefix(V2_HEADER);
            let frames = v2.or(file.strip_prefix(V3_HEADER))?;
            (CRC.checksum(v2.unwrap_or(file)) == u32::from_le_bytes(*checksum)).then_some(frames)
        };
        match bytes.strip_prefix(V1_HEADER).or_else(checked).map(postcard::take_from_bytes) {
            Some(Ok((frames, []))) if bytes.starts_with(V3_HEADER) => Ok(Self { frames, last: None }),
            Some(Ok((frames, []))) => Ok(Self { frames, last: None }.with_old_limits(bytes.starts_with(V1_HEADER))),
            _ => Err(ReplayError::Unreadable),
        }
    }

    /// Turns off the features that the recording's release did not have, and so has no settings for.
    fn with_old_limits(mut self, is_v1: bool) -> Self {
        for (CharacterConfig { climb, .. }, _) in self.frames.iter_mut().filter_map(|frame| frame.restart.as_mut()) {
            climb.wall.knock_off = crate::config::settings::MAX_MAGNITUDE;
            if is_v1 {
                (climb.reach, climb.ledge.keeps_pace) = (crate::ReachConfig::OFF, false);
                climb.entry.max_fall_speed = crate::config::settings::MAX_LENGTH;
            }
        }
        self
    }
}
