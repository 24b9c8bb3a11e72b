//! A clip as it will be stored.

use clamber::Vec3;
use clamber::animation::layout::Keyframe;

/// One usable segment of a take.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub loops: bool,
    pub rate: f32,
    pub keyframes: Vec<Keyframe>,
    /// See [`Clip::hold`](clamber::animation::Clip::hold).
    pub hold: [u32; 2],
    /// For a move: where in its clip it starts, in seconds.
    pub start: f32,
}

impl Piece {
    pub fn duration(&self) -> f32 {
        (self.keyframes.len() - usize::from(!self.loops)) as f32 / self.rate
    }

    pub fn mean_velocity(&self) -> Vec3 {
        self.keyframes.iter().map(|keyframe| keyframe.velocity).sum::<Vec3>() / self.keyframes.len() as f32
    }
}
