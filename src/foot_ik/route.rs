//! The way over the ground from a foot to its landing place.

use super::stage::{Leg, Stage};
use crate::math::share_between;
use crate::query::{Motion, Probe, Sweep};
use glam::Vec3;

/// How far a foot keeps from an edge along the way, and over it, in leg lengths.
const MARGIN_ALONG: f32 = 0.02;
const MARGIN_OVER: f32 = 0.005;
/// Ground that stands this far out of the straight way, in leg lengths, is an obstacle, and is fully rough.
const MIN_CREST: f32 = 0.019;
const ROUGH_CREST: f32 = 0.5;
/// A foot that is this far past a corner, in leg lengths, does not turn back for it.
const LEFT_BEHIND: f32 = 0.12;
const CORNERS: usize = 4;

/// Its points are places for the heel of a flat foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Route {
    /// The last corner that was passed.
    pub from: Vec3,
    /// Those still ahead, nearest first.
    pub corners: [Option<Vec3>; CORNERS],
    /// From 0, on a plane, to 1.
    pub roughness: f32,
}

/// A wall or a drop is in the way.
pub(super) struct Blocked;

impl Route {
    /// Stretches a string from `from` to `to`, over all that heel or toe would meet. The sole has this `grade`.
    pub(super) fn find(stage: &Stage, leg: &Leg, [from, to]: [Vec3; 2], grade: Vec3) -> Result<Self, Blocked> {
        let (length, up, toe) = (leg.rig.length, stage.up, leg.along(stage, grade));
        let (along, distance) = stage.level(to - from).normalize_and_length();
        let [trailing, leading] = if toe.dot(along) < 0.0 { [toe, Vec3::ZERO] } else { [Vec3::ZERO, toe] };
        let crest = |from: Vec3, to: Vec3| crest(stage, leg, from, to);
        let mut route = Self { from, ..Self::default() };
        if distance < MIN_CREST * length || crest(from + trailing, to + leading)?.is_none() {
            return Ok(route);
        }

        // On a flight of stairs the first plank finds any one edge, and those either side of it the first and the last.
        let mut edges = [None; 6];
        for (found, end) in edges.chunks_mut(3).zip([leading, trailing]) {
            if let Some(middle) = crest(from + end, to + end)? {
                found.copy_from_slice(&[crest(from + end, middle)?, Some(middle), crest(middle, to + end)?]);
            }
        }
        let rise = (to - from).dot(up);
        let places: [Option<(f32, f32)>; 6] = core::array::from_fn(|index| {
            let (end, side) = if index < 3 { (leading, -1.0) } else { (trailing, 1.0) };
            let place = edges[index]? - end - from;
            let prominence = (place.dot(up) - rise * place.dot(along) / distance) / length;
            route.roughness = route.roughness.max(share_between(MIN_CREST, ROUGH_CREST, prominence));
            Some((
                (place.dot(along) + side * MARGIN_ALONG * length).clamp(0.0, distance),
                place.dot(up) + MARGIN_OVER * length,
            ))
        });
        let mut at = (0.0, 0.0);
        for corner in &mut route.corners {
            let slope_to = |(ahead, height): (f32, f32)| (height - at.1) / (ahead - at.0).max(1e-3 * length);
            // Two planks may find one edge.
            let is_apart = |(ahead, height): (f32, f32)| ahead - at.0 + (height - at.1).abs() > MIN_CREST * length;
            let ahead = places.into_iter().flatten().filter(|&place| place > at && is_apart(place));
            let steepest = ahead.max_by(|&one, &other| slope_to(one).total_cmp(&slope_to(other)));
            let Some(next) = steepest.filter(|&place| slope_to(place) > slope_to((distance, rise))) else { break };
            (*corner, at) = (Some(from + along * next.0 + up * next.1), next);
        }
        Ok(route)
    }

    pub fn carry(&mut self, motion: &Motion) {
        self.from = motion.point(self.from);
        self.corners = self.corners.map(|corner| corner.map(|point| motion.point(point)));
    }

    /// Forgets the corners that a foot has gone round. `whole` is from where it is `at` to the end.
    pub(super) fn pass(&mut self, stage: &Stage, leg: &Leg, at: Vec3, whole: Vec3) {
        while let Some(corner) = self.corners[0] {
            let next = self.corners[1].unwrap_or(at + whole);
            let onward = (corner - self.from).normalize_or_zero() + (next - corner).normalize_or_zero();
            let beyond = (at - corner).dot(stage.level(whole).normalize_or_zero());
            if (corner - at).dot(onward) > 0.0 && beyond < LEFT_BEHIND * leg.rig.length {
                break;
            }
            (self.from, self.corners[0]) = (corner, None);
            self.corners.rotate_left(1);
        }
    }

    /// From `at` to the point that is `share` of the rest of the way.
    pub fn advance(&self, at: Vec3, whole: Vec3, share: f32) -> Vec3 {
        let points = || self.corners.iter().flatten().map(|&corner| corner - at).chain([whole]);
        let (_, length) = points().fold((Vec3::ZERO, 0.0), |(last, sum), point| (point, sum + point.distance(last)));
        let (mut reached, mut left) = (Vec3::ZERO, length * share);
        for point in points() {
            let stretch = point.distance(reached);
            if stretch > left && stretch > 0.0 {
                return reached.lerp(point, left / stretch);
            }
            (reached, left) = (point, left - stretch);
        }
        whole
    }
}

/// Lowers a plank onto the ground between two points. Gives where it comes to rest, if that is above them.
fn crest(stage: &Stage, leg: &Leg, from: Vec3, to: Vec3) -> Result<Option<Vec3>, Blocked> {
    let (radius, fall) = (0.01 * leg.rig.length, stage.config.max_riser * leg.rig.length);
    let center = from.midpoint(to) + stage.up * (MIN_CREST * leg.rig.length + radius + fall);
    match stage.scout.sweep(Probe::Foot, center, (to - from) * 0.5, radius, -stage.up, fall) {
        Sweep::Overlap(_) => Err(Blocked),
        answer => Ok(answer.hit().map(|hit| hit.point)),
    }
}
