//! Picks the frames that a picture shows, in bounded memory however long the run.

use super::film::RATE;
use clamber::{Mode, Vec3};
use clamber_sandbox::posing::Posed;
use std::collections::VecDeque;

/// Seconds shown before and after a move.
const MARGIN: f64 = 0.3;
/// Maximum length of one sequence of moves, in seconds.
const MAX_SEQUENCE_TIME: f64 = 12.0;
/// A run with no move in it shows its first this many seconds.
const OPENING: f64 = 3.0;
/// Maximum length of a GIF, in seconds.
const MAX_FILM_TIME: f64 = 60.0;

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub posed: Posed,
    pub facing: Vec3,
}

impl Shot {
    fn is_in_a_move(&self) -> bool {
        !matches!(self.posed.mode, Mode::Ground | Mode::Air)
    }
}

#[derive(Debug)]
pub enum Shots {
    /// The frame nearest to each of these times.
    At(Vec<(f64, Option<Shot>)>),
    /// `count` evenly spaced frames from the sequence of moves that gains the most height. `usize::MAX` means one per
    /// GIF frame. `best` is the height gain and frames of the best sequence so far.
    Highlight { count: usize, opening: Vec<Shot>, current: VecDeque<Shot>, best: (f32, Vec<Shot>) },
}

impl Shots {
    pub fn new(span: Option<[f64; 2]>, count: usize) -> Self {
        match span {
            Some([from, to]) => {
                let count = if from == to { 1 } else { count };
                Self::At(fractions(count).map(|fraction| (from + (to - from) * fraction, None)).collect())
            }
            None => Self::Highlight { count, opening: Vec::new(), current: VecDeque::new(), best: (-1.0, Vec::new()) },
        }
    }

    /// Every frame of a film: of `span`, or else of the highlight.
    pub fn film(span: Option<[f64; 2]>) -> Self {
        let span = span.map(|[from, to]| [from, to.min(from + MAX_FILM_TIME)]);
        Self::new(span, span.map_or(usize::MAX, |[from, to]| ((to - from) * RATE).round() as usize + 1))
    }

    pub fn offer(&mut self, shot: Shot) {
        let now = shot.posed.time;
        match self {
            Self::At(wanted) => {
                for (time, nearest) in wanted {
                    if nearest.as_ref().is_none_or(|other| (now - *time).abs() < (other.posed.time - *time).abs()) {
                        *nearest = Some(shot);
                    }
                }
            }
            Self::Highlight { opening, current, best, .. } => {
                opening.extend((now <= OPENING).then_some(shot));
                let last_move = current.iter().rev().find(|shot| shot.is_in_a_move()).map(|shot| shot.posed.time);
                let is_too_long = current.front().is_some_and(|first| now - first.posed.time > MAX_SEQUENCE_TIME);
                if shot.posed.is_first || is_too_long || last_move.is_some_and(|time| now - time > MARGIN) {
                    keep_if_higher(std::mem::take(current), best);
                }
                while last_move.is_none() && current.front().is_some_and(|first| now - first.posed.time > MARGIN) {
                    current.pop_front();
                }
                current.push_back(shot);
            }
        }
    }

    pub fn chosen(self) -> Vec<Shot> {
        match self {
            Self::At(wanted) => wanted.into_iter().filter_map(|(_, nearest)| nearest).collect(),
            Self::Highlight { count, opening, current, mut best } => {
                keep_if_higher(current, &mut best);
                let frames = if best.1.is_empty() { opening } else { best.1 };
                let last = frames.len().saturating_sub(1) as f64;
                let seconds =
                    frames.first().zip(frames.last()).map_or(0.0, |(first, last)| last.posed.time - first.posed.time);
                // A GIF repeats frames if it must, to play in real time.
                let is_gif = count == usize::MAX && !frames.is_empty();
                let count = if is_gif { (seconds * RATE).round() as usize + 1 } else { count.min(frames.len()) };
                fractions(count).map(|fraction| frames[(fraction * last).round() as usize]).collect()
            }
        }
    }
}

/// `count` evenly spaced values from 0 to 1, or 0.5 if `count` is 1.
fn fractions(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| if count == 1 { 0.5 } else { index as f64 / (count - 1) as f64 })
}

fn keep_if_higher(sequence: VecDeque<Shot>, best: &mut (f32, Vec<Shot>)) {
    let mut heights = sequence.iter().filter(|shot| shot.is_in_a_move()).map(|shot| shot.posed.trunk[0].y);
    let gain = heights.next().map(|first| heights.fold(first, f32::max) - first);
    if let Some(gain) = gain.filter(|&gain| gain > best.0) {
        *best = (gain, sequence.into());
    }
}
