//! A swinging foot's path: the upper convex hull of the ground between it and its foothold.

use super::frame::{FootFrame, Leg};
use super::treads::FLAT_TOLERANCE;
use crate::query::{Motion, Probe, Sweep};
use glam::Vec3;

/// A flight of stairs needs two: its first edge and its last. Rubble may need more.
const CORNERS: usize = 4;

/// Its points are heel positions of a flat foot, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct SwingPath {
    /// The last corner that was passed.
    pub from: Vec3,
    /// Those still ahead, nearest first.
    pub corners: [Option<Vec3>; CORNERS],
}

impl SwingPath {
    /// The hull over every edge that heel or toe would hit, for a sole of this `grade`. `None` if the straight line is
    /// clear.
    pub(super) fn over(frame: &FootFrame, leg: &Leg, [from, to]: [Vec3; 2], grade: Vec3) -> Option<Self> {
        let (margin, up, toe) = (FLAT_TOLERANCE * leg.rig.length, frame.up, leg.heel_to_toe(frame, grade));
        let (along, distance) = frame.horizontal(to - from).normalize_and_length();
        let [trailing, leading] = if toe.dot(along) < 0.0 { [toe, Vec3::ZERO] } else { [Vec3::ZERO, toe] };
        let highest_edge = |from: Vec3, to: Vec3| highest_edge(frame, leg, from, to);
        if distance < margin {
            return None;
        }
        highest_edge(from + trailing, to + leading)?;

        // Edges as (distance along the step, height). The foot's leading end rises before each, and its trailing end
        // drops after it.
        let edges = [(leading, -margin), (trailing, margin)].map(|(end, aside)| {
            // The first sweep finds the highest edge over the line. One on each side of that finds a flight's first and
            // last.
            let middle = highest_edge(from + end, to + end);
            let sides =
                middle.map_or([None; 2], |middle| [highest_edge(from + end, middle), highest_edge(middle, to + end)]);
            let place = |edge: Vec3| ((edge.dot(along) + aside).clamp(0.0, distance), edge.dot(up) + 0.5 * margin);
            [sides[0], middle, sides[1]].map(|edge| edge.map(|edge| place(edge - end - from)))
        });
        // Gift wrapping: the next corner is the edge that is seen at the steepest slope.
        let (mut corners, mut at) = ([None; CORNERS], (0.0, 0.0));
        for corner in &mut corners {
            let slope_to = |(ahead, height): (f32, f32)| (height - at.1) / (ahead - at.0).max(0.05 * margin);
            let is_ahead = |&edge: &(f32, f32)| edge > at && edge.0 - at.0 + (edge.1 - at.1).abs() > margin;
            let ahead = edges.into_iter().flatten().flatten().filter(is_ahead);
            let steepest = ahead.max_by(|&one, &other| slope_to(one).total_cmp(&slope_to(other)));
            let Some(next) = steepest.filter(|&edge| slope_to(edge) > slope_to((distance, (to - from).dot(up)))) else {
                break;
            };
            (*corner, at) = (Some(from + along * next.0 + up * next.1), next);
        }
        Some(Self { from, corners })
    }

    pub fn carry(&mut self, motion: &Motion) {
        self.from = motion.point(self.from);
        self.corners = self.corners.map(|corner| corner.map(|point| motion.point(point)));
    }

    /// Drops the corners that the foot has passed. `to_end` is from `at` to the foothold.
    pub(super) fn pass(&mut self, frame: &FootFrame, leg: &Leg, at: Vec3, to_end: Vec3) {
        while let Some(corner) = self.corners[0] {
            let next = self.corners[1].unwrap_or(at + to_end);
            let bisector = (corner - self.from).normalize_or_zero() + (next - corner).normalize_or_zero();
            let beyond = (at - corner).dot(frame.horizontal(to_end).normalize_or_zero());
            if (corner - at).dot(bisector) > 0.0 && beyond < 0.5 * leg.rig.foot_length() {
                break;
            }
            (self.from, self.corners[0]) = (corner, None);
            self.corners.rotate_left(1);
        }
    }

    /// The offset from `at` to the point at `fraction` of the remaining path.
    pub fn advance(&self, at: Vec3, to_end: Vec3, fraction: f32) -> Vec3 {
        let points = || self.corners.iter().flatten().map(|&corner| corner - at).chain([to_end]);
        let (_, length) = points().fold((Vec3::ZERO, 0.0), |(last, sum), point| (point, sum + point.distance(last)));
        let (mut reached, mut left) = (Vec3::ZERO, length * fraction);
        for point in points() {
            let segment = point.distance(reached);
            if segment > left && segment > 0.0 {
                return reached.lerp(point, left / segment);
            }
            (reached, left) = (point, left - segment);
        }
        to_end
    }
}

/// Sweeps a thin capsule, parallel to the line between two points, down onto the ground. Returns the contact if it is
/// above that line.
fn highest_edge(frame: &FootFrame, leg: &Leg, from: Vec3, to: Vec3) -> Option<Vec3> {
    let (margin, fall) = (FLAT_TOLERANCE * leg.rig.length, frame.config.max_riser * leg.rig.length);
    let center = from.midpoint(to) + frame.up * (1.5 * margin + fall);
    match frame.queries.sweep(Probe::Foot, center, (to - from) * 0.5, 0.5 * margin, -frame.up, fall) {
        Sweep::Overlap(_) => None,
        answer => answer.hit().map(|hit| hit.point),
    }
}
