//! Saved games for `tests/stored`: their layout, and how one is resumed.

use crate::level::{Movement, Shape};
use crate::{Host, Level, ParryHost, Piece};
use clamber::{
    Allows, Character, CharacterConfig, CharacterInput, CharacterState, FigureState, FootIkState, Pose, Vec3,
};

pub const DT: f32 = 1.0 / 60.0;
/// Long enough to finish the phase that a save is in.
const FRAMES_PLAYED_ON: usize = 30;

/// A box's half extents, pose, velocity, spin and period. Each file stores its own level, so that changes to the
/// testbed's levels do not affect it.
pub type SavedBox = (Vec3, Pose, Vec3, Vec3, f32);
/// A description, the level's time, the states, the input held from then on, and the expected position of the soles.
pub type SavedGame = (String, f64, CharacterState, FootIkState, CharacterInput, Vec3);
pub type SavedGames = (CharacterConfig, Vec<SavedBox>, Vec<SavedGame>);
/// What a box allows, its friction, its current if it is water, and whether it is a ladder.
pub type SavedMarks = (Allows, f32, Option<Vec3>, bool);
/// From `v2` on a file also has each box's marks, and the figure of each game.
pub type MarkedGames = (SavedGames, Vec<SavedMarks>, Vec<FigureState>);

pub fn marks_of(level: &Level) -> Vec<SavedMarks> {
    level.pieces.iter().map(|piece| (piece.allows, piece.friction, piece.water, piece.is_ladder)).collect()
}

pub fn marked(level: Level, marks: &[SavedMarks]) -> Level {
    let marked = level.pieces.into_iter().zip(marks);
    Level::new(marked.map(|(piece, &(allows, friction, water, is_ladder))| Piece {
        allows,
        friction,
        water,
        is_ladder,
        ..piece
    }))
}

pub fn boxes_of(level: &Level) -> Vec<SavedBox> {
    let saved = |piece: &Piece| {
        let (Shape::Box(half), Movement { velocity, spin, period }) = (&piece.shape, piece.movement) else {
            return None;
        };
        Some((*half, piece.pose, velocity, spin, period))
    };
    level.pieces.iter().filter_map(saved).collect()
}

pub fn level_of(boxes: &[SavedBox]) -> Level {
    Level::new(boxes.iter().map(|&(half, pose, velocity, spin, period)| Piece {
        movement: Movement { velocity, spin, period },
        ..Piece::new(Shape::Box(half), pose)
    }))
}

/// Resumes a save at `time`. Yields the position of the soles on each frame, starting half a second later.
pub fn play_on(
    mut character: Character,
    level: &Level,
    time: f64,
    input: CharacterInput,
) -> impl Iterator<Item = Vec3> {
    let mut host = ParryHost::new(level);
    let soles_after = move |frame: u32| {
        let time = time + f64::from(frame) * f64::from(DT);
        let moving = level.pieces.iter().enumerate().filter(|(_, piece)| piece.moves());
        host.step(&moving.map(|(index, piece)| (index, piece.pose_at(time))).collect::<Vec<_>>(), DT);
        if frame > 0 {
            character.update(&host.world, &input, DT).expect("a valid update");
        }
        character.output().root.position
    };
    (0..).map(soles_after).skip(FRAMES_PLAYED_ON)
}

/// An input with all that a game may add to a player's.
pub fn pushed_input() -> CharacterInput {
    (CharacterInput::default().with_impulse(Vec3::X).with_force(Vec3::Y).with_displacement(Vec3::Z))
        .with_added_velocity([1.0, 2.0, 3.0])
        .with_drive(clamber::Drive::Progress(0.5))
}
