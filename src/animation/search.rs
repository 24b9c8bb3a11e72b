//! Motion matching's nearest-neighbour search: branch and bound over an AABB tree.

use super::clip::Playhead;
use super::features::Features;
use super::layout::{PlayheadRecord, read_playhead};
use core::ops::Range;

type Row = [u8; Features::COUNT];

/// A search's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The frame.
    pub playhead: Playhead,
    /// Its [distance](Features::distance) from the query.
    pub cost: u32,
}

/// The [tree](super::layout) and its entries.
#[derive(Clone, Copy, Default)]
pub(super) struct Index<'a> {
    pub features: &'a [Row],
    pub playheads: &'a [PlayheadRecord],
    pub boxes: &'a [[Row; 2]],
}

impl Index<'_> {
    pub fn search(&self, query: &Features, below: u32) -> Option<Match> {
        let mut best = (below.checked_sub(1)?, usize::MAX);
        self.descend(query, 0, 0..self.features.len(), &mut best);
        Some(Match { playhead: read_playhead(self.playheads.get(best.1)?), cost: best.0 })
    }

    /// `best` is the lowest `(cost, entry index)` so far.
    fn descend(&self, query: &Features, node: usize, entries: Range<usize>, best: &mut (u32, usize)) {
        let Some([first, second]) = self.boxes.get(2 * node + 1..2 * node + 3) else {
            for (row, entry) in self.features[entries.clone()].iter().zip(entries) {
                *best = (query.distance(&Features(*row)), entry).min(*best);
            }
            return;
        };
        let middle = entries.start.midpoint(entries.end);
        let mut children = [
            (distance_to_box(query, first), 2 * node + 1, entries.start..middle),
            (distance_to_box(query, second), 2 * node + 2, middle..entries.end),
        ];
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (lower_bound, child, entries) in children {
            if lower_bound <= best.0 {
                self.descend(query, child, entries, best);
            }
        }
    }
}

fn distance_to_box(query: &Features, [low, high]: &[Row; 2]) -> u32 {
    query.distance(&Features(core::array::from_fn(|axis| query.0[axis].max(low[axis]).min(high[axis]))))
}
