//! The arch that takes a swinging foot over the edges between two footholds.
//!
//! It stands on the straight line between them, along that line's normal. So going up stairs the foot rises before it
//! goes forward, and going down it goes forward before it drops.

use super::stage::{Leg, Stage};
use super::treads::EVEN;
use crate::math::{heading, sqrt};
use crate::query::{Motion, Probe, Sweep};
use glam::Vec3;

/// The least share of the way that the arch takes to rise or to come down. Any less is a jerk.
const SHORTEST_RAMP: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arch {
    /// From the line to the top of the arch.
    pub crown: Vec3,
    /// The shares of the way over which it rises, and comes down.
    pub ramps: [f32; 2],
}

impl Arch {
    pub const FLAT: Self = Self { crown: Vec3::ZERO, ramps: [0.5; 2] };

    /// The lowest that clears all that heel or toe would meet, between the heel and toe of one flat foot and another.
    pub(super) fn over(stage: &Stage, leg: &Leg, [from, to]: [[Vec3; 2]; 2]) -> Self {
        let (margin, (along, length)) = (EVEN * leg.rig.length, (to[0] - from[0]).normalize_and_length());
        let Some(normal) = heading(stage.up, along).filter(|_| length > margin) else { return Self::FLAT };
        let crest = |from: Vec3, to: Vec3| crest(stage, leg, from, to);
        let leading = usize::from(leg.forward.dot(along) >= 0.0);
        if along.dot(stage.up).abs() * length < margin && crest(from[1 - leading], to[leading]).is_none() {
            return Self::FLAT;
        }
        // On a flight of stairs the first plank finds any one edge, and those either side of it the first and the last.
        let edges = [0, 1].map(|end| {
            let (from, to) = (from[end], to[end]);
            let middle = crest(from, to);
            let sides = middle.map_or([None; 2], |middle| [crest(from, middle), crest(middle, to)]);
            let place = |edge: Vec3| {
                let share = ((edge - from).dot(along) / length).clamp(0.0, 1.0);
                (share, (edge - from.lerp(to, share)).dot(normal).max(0.0))
            };
            [sides[0], middle, sides[1]].map(|edge| edge.map(place))
        });
        let edges = || edges.into_iter().flatten().flatten();
        if edges().next().is_none() {
            return Self::FLAT;
        }
        let height = edges().map(|(_, height)| height).fold(0.0, f32::max) + margin;
        let ramp = |share_of: fn(f32) -> f32| {
            let longest = |(share, edge): (f32, f32)| {
                share_of(share) / (1.0 - sqrt(1.0 - edge / (height - 0.5 * margin))).max(f32::EPSILON)
            };
            edges().map(longest).fold(0.5, f32::min).max(SHORTEST_RAMP)
        };
        Self { crown: normal * height, ramps: [ramp(|share| share), ramp(|share| 1.0 - share)] }
    }

    /// From the line to the arch, `share` of the way along. Each ramp is a parabola, 1 - (1 - x)².
    pub fn at(&self, share: f32) -> Vec3 {
        let ramp = |x: f32| x.min(1.0) * (2.0 - x.min(1.0));
        self.crown * (ramp(share / self.ramps[0]) * ramp((1.0 - share) / self.ramps[1]))
    }

    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        let ramps = [0, 1].map(|end| crate::math::lerp(self.ramps[end], other.ramps[end], share));
        Self { crown: self.crown.lerp(other.crown, share), ramps }
    }

    pub fn carry(&mut self, motion: &Motion) {
        self.crown = motion.vector(self.crown);
    }
}

/// Lowers a plank onto the ground between two points. Gives where it comes to rest, if that is above them.
fn crest(stage: &Stage, leg: &Leg, from: Vec3, to: Vec3) -> Option<Vec3> {
    let (margin, fall) = (EVEN * leg.rig.length, stage.config.max_riser * leg.rig.length);
    let center = from.midpoint(to) + stage.up * (1.5 * margin + fall);
    match stage.scout.sweep(Probe::Foot, center, (to - from) * 0.5, 0.5 * margin, -stage.up, fall) {
        Sweep::Overlap(_) => None,
        answer => answer.hit().map(|hit| hit.point),
    }
}
