//! Foothold search: the nearest place to the clip's landing where a whole foot fits between edges.

use super::frame::{FootFrame, Leg};
use super::ground::{
    ground_under, ground_under_sole, is_connected, is_steep_face, is_walkable, overhangs, rise_onto, sole_tilt,
};
use super::treads::{self, Edge, FLAT_TOLERANCE};
use crate::math::flatten;
use crate::query::{Hit, Motion};
use glam::Vec3;

/// The furthest that a foot is moved to a foothold, in leg lengths: over half of a tread.
const MAX_SHIFT: f32 = 0.3;
/// The gap between foot and riser, as a fraction of the riser's height, so that the foot can swing up past it. If that
/// would make the toe overhang, it shrinks to `MIN_GAP` leg lengths.
const RISER_GAP: f32 = 0.5;
const MIN_GAP: f32 = 0.025;
/// A foot with no ground under it moves in by this many times its offset from the root's path. More than 1, as that
/// path may run along the very edge. A capsule on an edge has its centre over the drop, so the second try crosses to
/// the other foot's side.
const INWARD_SHIFTS: [f32; 2] = [1.25, 2.5];
/// The most casts that one foothold test takes.
const CASTS_PER_TEST: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Foothold {
    /// The heel's position, for a foot lying flat on it.
    pub heel: Vec3,
    /// The sole's normal minus up.
    pub tilt: Vec3,
    /// Whether the foot must land exactly here. On even ground the landing follows the animation instead.
    pub is_fixed: bool,
    /// If it is not fixed: the sideways offset from the clip's landing.
    pub aside: Vec3,
    /// Whether the heel and the toe are over an edge.
    pub overhangs: [bool; 2],
}

impl Foothold {
    /// The foothold nearest to `natural`, where the clip would put the heel. With none, as beside a wall or on a narrow
    /// ledge, the foot moves in to the root's path, which has ground under it.
    pub(super) fn near(frame: &FootFrame, leg: &Leg, natural: Vec3) -> Option<Self> {
        let aside = flatten(frame.horizontal(natural - frame.root.position), leg.travel.velocity.normalize_or_zero());
        let own = Self::search(frame, leg, natural);
        // Beside a ramp, the floor is in range now but will be far below the body by the time the foot lands.
        let is_left_below = |hold: &Self| {
            let step_down = 0.5 * frame.config.max_riser * leg.rig.length + frame.grade(hold.tilt).dot(-aside).max(0.0);
            let is_over = |hit: Hit| is_walkable(frame, &hit) && (hit.point - hold.heel).dot(frame.up) > step_down;
            let under = |factor: f32| ground_under(frame, hold.heel - hold.aside - aside * factor, leg.rig);
            // Also make the second try if the root is above the foothold's plane: no slope explains that height.
            let tries =
                if hold.height_at(frame, frame.root.position) < -FLAT_TOLERANCE * leg.rig.length { 2 } else { 1 };
            INWARD_SHIFTS.into_iter().take(tries).filter_map(under).any(is_over)
        };
        if own.is_some_and(|hold| hold.is_fixed || !is_left_below(&hold)) {
            return own;
        }
        let shifted_inward = |factor: f32| {
            let hold = (frame.queries.casts_left() >= CASTS_PER_TEST)
                .then(|| Self::search(frame, leg, natural - aside * factor))??;
            Some(Self { aside: -aside * factor, ..hold })
        };
        let nearer = shifted_inward(INWARD_SHIFTS[0]);
        nearer.filter(|hold| !is_left_below(hold)).or_else(|| shifted_inward(INWARD_SHIFTS[1])).or(nearer).or(own)
    }

    /// Searches along the foot's forward direction, up to [`MAX_SHIFT`] either way from `natural`.
    fn search(frame: &FootFrame, leg: &Leg, natural: Vec3) -> Option<Self> {
        let (length, foot) = (leg.rig.length, leg.rig.foot_length());
        let margin = 0.5 * MAX_SHIFT * length;
        let ends = [-margin, foot + margin].map(|ahead| ground_under(frame, natural + leg.forward * ahead, leg.rig));
        if treads::rise(ends).abs() < FLAT_TOLERANCE * length {
            return Self::from_hits(frame, leg, natural, ends, false);
        }
        let (start, span) = (natural - leg.forward * (MAX_SHIFT * length), foot + 2.0 * MAX_SHIFT * length);
        let edges = treads::find_edges(frame, leg.rig, start, leg.forward, span);
        let mut places = [None; 13];
        let mut before = None;
        for (place, after) in places.iter_mut().zip(edges.into_iter().flatten().map(Some).chain([None])) {
            *place =
                fit_on_tread(frame, leg, [core::mem::replace(&mut before, after), after], span, MAX_SHIFT * length);
        }
        // Try the nearest two treads, and then the clip's own landing, as on rubble.
        let shift_to = |place: &Option<f32>| place.map_or(f32::MAX, |at| (at - MAX_SHIFT * length).abs());
        places.sort_unstable_by(|one, other| shift_to(one).total_cmp(&shift_to(other)));
        let mut heels = places.into_iter().flatten().take(2).map(|at| start + leg.forward * at).chain([natural]);
        heels.find_map(|heel| {
            Self::from_hits(frame, leg, heel, ground_under_sole(frame, heel, leg.forward, leg.rig), true)
        })
    }

    fn from_hits(frame: &FootFrame, leg: &Leg, heel: Vec3, ground: [Option<Hit>; 2], is_fixed: bool) -> Option<Self> {
        let tilt = sole_tilt(frame, ground, leg.forward);
        let points = [heel, heel + leg.heel_to_toe(frame, frame.grade(tilt))];
        let rise = rise_onto(frame, points, ground)?;
        let overhangs = overhangs(frame, points, ground, leg.rig);
        let bears = |end: usize| ground[end].filter(|_| !overhangs[end]);
        let can_be_stood_on = ground.iter().flatten().any(|hit| !is_steep_face(frame, hit, leg.rig))
            && (0..2).filter_map(bears).all(|hit| is_connected(frame, &hit, leg.rig));
        can_be_stood_on.then_some(Self { heel: heel + frame.up * rise, tilt, is_fixed, aside: Vec3::ZERO, overhangs })
    }

    /// The height of the foothold's plane at `point`, relative to the root.
    pub(super) fn height_at(&self, frame: &FootFrame, point: Vec3) -> f32 {
        frame.height(self.heel) + frame.grade(self.tilt).dot(point - self.heel)
    }

    pub fn carry(&mut self, motion: &Motion) {
        (self.heel, self.tilt) = (motion.point(self.heel), motion.vector(self.tilt));
        self.aside = motion.vector(self.aside);
    }
}

/// The nearest heel position to `natural` on the tread between two edges, as a distance along the scanned line. An edge
/// of `None` is that line's end.
fn fit_on_tread(
    frame: &FootFrame,
    leg: &Leg,
    [behind, ahead]: [Option<Edge>; 2],
    span: f32,
    natural: f32,
) -> Option<f32> {
    let (length, foot) = (leg.rig.length, leg.rig.foot_length());
    let [from, to] = [behind.map_or(0.0, |edge| edge.at), ahead.map_or(span, |edge| edge.at)];
    let risers = [behind.map_or(0.0, |edge| -edge.rise), ahead.map_or(0.0, |edge| edge.rise)];
    let min_gap = MIN_GAP * length;
    let gaps = risers.map(|riser| (RISER_GAP * riser.min(0.5 * frame.config.max_riser * length)).max(1.5 * min_gap));
    let [earliest, latest] = [from + gaps[0], to - gaps[1] - foot];
    let heel = match risers.map(|riser| riser > 0.0) {
        _ if earliest <= latest => natural.clamp(earliest, latest),
        // Going up, the ball of the foot is on the tread and the heel overhangs. Going down, the toe stays on if it
        // can.
        [false, true] => latest.max(from - 0.4 * foot).min(to - min_gap - foot),
        [true, false] => latest.max(from + 2.0 * min_gap),
        [false, false] => 0.5 * (from + to - foot),
        [true, true] => return None,
    };
    let is_supported = to.min(heel + foot) - from.max(heel) >= 0.25 * foot;
    (is_supported && (heel - natural).abs() <= MAX_SHIFT * length).then_some(heel)
}
