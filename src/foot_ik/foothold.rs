//! Moving a foot's landing place off edges.

use super::foot::{Foot, Leg, Stage};
use crate::query::Hit;
use glam::Vec3;

/// The gaps between the samples that a foot spans when its landing place is chosen.
const SPAN: usize = 4;
/// How many samples either way it may be moved.
const LEEWAY: usize = 3;
/// Ground that is this near to one plane, in leg lengths, has no edge.
const EVEN: f32 = 0.02;
/// What counts against a place, beside an edge under the foot, which counts 1 for each length of its height: an edge
/// just beyond an end, a riser there, and each length that the foot is moved.
const EDGE_BEYOND: f32 = 0.6;
const RISER_BEYOND: f32 = 0.8;
const SHIFT: f32 = 0.2;
/// The furthest that a foot is moved with ease, in leg lengths, and what each length past that counts.
const STRAIN: [f32; 2] = [0.25, 3.0];

impl Foot {
    /// Moves the landing place along the foot, if need be, so that neither heel nor toe is near an edge.
    pub fn choose_foothold(&mut self, stage: &Stage, leg: &Leg, natural: Vec3) -> [Option<Hit>; 2] {
        let (forward, spacing) = (leg.forward, leg.rig.foot_length() / SPAN as f32);
        let offset_of = |foothold: Vec3| (foothold - natural).dot(forward);
        let is_near = |foothold: &Vec3| stage.level(*foothold - natural).length() <= (LEEWAY + 1) as f32 * spacing;
        self.swing.foothold = self.swing.foothold.filter(is_near);

        if self.swing.foothold.is_none() {
            let ends = [-1.0, SPAN as f32 + 1.0]
                .map(|index| stage.ground_under(natural + forward * (index * spacing), leg.rig));
            if unevenness(ends[0], ends[1], leg) < EVEN * leg.rig.length {
                self.swing.placement = Vec3::ZERO;
                return ends;
            }
            let samples: [Option<Hit>; SPAN + 2 * LEEWAY + 3] = core::array::from_fn(|index| {
                stage.ground_under(natural + forward * ((index as f32 - (LEEWAY + 1) as f32) * spacing), leg.rig)
            });
            let cost = |heel: usize| {
                let shift = spacing * heel.abs_diff(LEEWAY + 1) as f32;
                let edge = |index: usize| unevenness(samples[index], samples[index + 1], leg);
                let under_the_foot: f32 = (heel..heel + SPAN).map(edge).sum();
                let near_an_end =
                    edge(heel) + edge(heel + SPAN - 1) + EDGE_BEYOND * (edge(heel - 1) + edge(heel + SPAN));
                // A riser just beyond either end has to be got over in no distance at all.
                let riser = |inner: usize, outer: usize| {
                    samples[inner]
                        .zip(samples[outer])
                        .map_or(0.0, |(inner, outer)| (outer.point - inner.point).dot(inner.normal).max(0.0))
                };
                under_the_foot
                    + near_an_end
                    + RISER_BEYOND * (riser(heel, heel - 1) + riser(heel + SPAN, heel + SPAN + 1))
                    + SHIFT * shift
                    + STRAIN[1] * (shift - STRAIN[0] * leg.rig.length).max(0.0)
            };
            let best =
                (1..=2 * LEEWAY + 1).min_by(|&one, &other| cost(one).total_cmp(&cost(other))).unwrap_or(LEEWAY + 1);
            self.swing.foothold = Some(natural + forward * ((best as f32 - (LEEWAY + 1) as f32) * spacing));
        }
        self.swing.placement = forward * self.swing.foothold.map_or(0.0, offset_of);
        stage.footprint(natural + self.swing.placement, forward, leg.rig)
    }
}

/// How far two samples of the ground are from lying in one plane.
fn unevenness(one: Option<Hit>, other: Option<Hit>, leg: &Leg) -> f32 {
    match (one, other) {
        (Some(one), Some(other)) => {
            (other.point - one.point).dot(one.normal).abs().max((other.point - one.point).dot(other.normal).abs())
        }
        (None, None) => 0.0,
        _ => 0.5 * leg.rig.length,
    }
}
