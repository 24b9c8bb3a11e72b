//! Footholds: the nearest place to the animation's where a whole foot fits between edges.

use super::frame::{FootFrame, Leg};
use super::ground::{
    ground_under, ground_under_sole, is_a_face, is_walkable, is_within_a_walk, overhangs, rise_onto, sole_tilt,
};
use super::treads::{self, EVEN, Edge};
use crate::math::flatten;
use crate::query::{Hit, Motion};
use glam::Vec3;

/// The furthest that a foot is moved to a foothold, in leg lengths: over half of a tread.
const MAX_SHIFT: f32 = 0.3;
/// The gap between foot and riser, as a share of the riser's height, so that the foot can swing up past it. If that
/// would make the toe overhang, it shrinks to `LEAST_GAP` leg lengths.
const RISER_GAP: f32 = 0.5;
const LEAST_GAP: f32 = 0.025;
/// A foot with no ground under it moves in by this many times its offset from the root's path. More than 1, as that
/// path may run along the very edge. A capsule on an edge has its centre over the drop, so the second try crosses to the
/// other foot's side.
const COME_IN: [f32; 2] = [1.25, 2.5];
/// The most casts that one try takes.
const TRY_CASTS: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Foothold {
    /// The heel of a foot that lies flat on it.
    pub heel: Vec3,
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
        let aside = flatten(frame.level(natural - frame.root.position), leg.travel.velocity.normalize_or_zero());
        let own = Self::at(frame, leg, natural);
        // Beside a ramp, the floor is in range now but will be far below the body by the time the foot lands.
        let is_left_below = |hold: &Self| {
            let step_down = 0.5 * frame.config.max_riser * leg.rig.length + frame.grade(hold.tilt).dot(-aside).max(0.0);
            let is_over = |hit: Hit| is_walkable(frame, &hit) && (hit.point - hold.heel).dot(frame.up) > step_down;
            let under = |share: f32| ground_under(frame, hold.heel - hold.aside - aside * share, leg.rig);
            // The root is higher than a foot that is left below it, unless a slope accounts for that.
            let tries = if hold.height_at(frame, frame.root.position) < -EVEN * leg.rig.length { 2 } else { 1 };
            COME_IN.into_iter().take(tries).filter_map(under).any(is_over)
        };
        if own.is_some_and(|hold| hold.is_fixed || !is_left_below(&hold)) {
            return own;
        }
        let come_in = |share: f32| {
            let hold =
                (frame.scout.casts_left() >= TRY_CASTS).then(|| Self::at(frame, leg, natural - aside * share))??;
            Some(Self { aside: -aside * share, ..hold })
        };
        let nearer = come_in(COME_IN[0]);
        nearer.filter(|hold| !is_left_below(hold)).or_else(|| come_in(COME_IN[1])).or(nearer).or(own)
    }

    fn at(frame: &FootFrame, leg: &Leg, natural: Vec3) -> Option<Self> {
        let (length, foot) = (leg.rig.length, leg.rig.foot_length());
        let margin = 0.5 * MAX_SHIFT * length;
        let ends = [-margin, foot + margin].map(|ahead| ground_under(frame, natural + leg.forward * ahead, leg.rig));
        if treads::rise(ends).abs() < EVEN * length {
            return Self::on(frame, leg, natural, ends, false);
        }
        let (start, span) = (natural - leg.forward * (MAX_SHIFT * length), foot + 2.0 * MAX_SHIFT * length);
        let edges = treads::survey(frame, leg.rig, start, leg.forward, span);
        let mut places = [None; 13];
        let mut before = None;
        for (place, after) in places.iter_mut().zip(edges.into_iter().flatten().map(Some).chain([None])) {
            *place = fit(frame, leg, [core::mem::replace(&mut before, after), after], span, MAX_SHIFT * length);
        }
        // The nearest two, and then wherever the foot comes to rest, as on rubble.
        let way = |place: &Option<f32>| place.map_or(f32::MAX, |at| (at - MAX_SHIFT * length).abs());
        places.sort_unstable_by(|one, other| way(one).total_cmp(&way(other)));
        let mut heels = places.into_iter().flatten().take(2).map(|at| start + leg.forward * at).chain([natural]);
        heels.find_map(|heel| Self::on(frame, leg, heel, ground_under_sole(frame, heel, leg.forward, leg.rig), true))
    }

    fn on(frame: &FootFrame, leg: &Leg, heel: Vec3, ground: [Option<Hit>; 2], is_fixed: bool) -> Option<Self> {
        let tilt = sole_tilt(frame, ground, leg.forward);
        let points = [heel, heel + leg.along(frame, frame.grade(tilt))];
        let rise = rise_onto(frame, points, ground)?;
        let overhangs = overhangs(frame, points, ground, leg.rig);
        let bears = |end: usize| ground[end].filter(|_| !overhangs[end]);
        let can_be_stood_on = ground.iter().flatten().any(|hit| !is_a_face(frame, hit, leg.rig))
            && (0..2).filter_map(bears).all(|hit| is_within_a_walk(frame, &hit, leg.rig));
        can_be_stood_on.then_some(Self { heel: heel + frame.up * rise, tilt, is_fixed, aside: Vec3::ZERO, overhangs })
    }

    /// The height of its plane over the root, at `point`.
    pub(super) fn height_at(&self, frame: &FootFrame, point: Vec3) -> f32 {
        frame.height(self.heel) + frame.grade(self.tilt).dot(point - self.heel)
    }

    pub fn carry(&mut self, motion: &Motion) {
        (self.heel, self.tilt) = (motion.point(self.heel), motion.vector(self.tilt));
        self.aside = motion.vector(self.aside);
    }
}

/// The nearest place to `natural` for a heel on the tread between two edges. `None` is the end of the survey.
fn fit(frame: &FootFrame, leg: &Leg, [behind, ahead]: [Option<Edge>; 2], span: f32, natural: f32) -> Option<f32> {
    let (length, foot) = (leg.rig.length, leg.rig.foot_length());
    let [from, to] = [behind.map_or(0.0, |edge| edge.at), ahead.map_or(span, |edge| edge.at)];
    let risers = [behind.map_or(0.0, |edge| -edge.rise), ahead.map_or(0.0, |edge| edge.rise)];
    let least = LEAST_GAP * length;
    let gaps = risers.map(|riser| (RISER_GAP * riser.min(0.5 * frame.config.max_riser * length)).max(1.5 * least));
    let [earliest, latest] = [from + gaps[0], to - gaps[1] - foot];
    let heel = match risers.map(|riser| riser > 0.0) {
        _ if earliest <= latest => natural.clamp(earliest, latest),
        // Going up, the ball of the foot is on the tread and the heel overhangs. Going down, the toe stays on if it can.
        [false, true] => latest.max(from - 0.4 * foot).min(to - least - foot),
        [true, false] => latest.max(from + 2.0 * least),
        [false, false] => 0.5 * (from + to - foot),
        [true, true] => return None,
    };
    let is_borne = to.min(heel + foot) - from.max(heel) >= 0.25 * foot;
    (is_borne && (heel - natural).abs() <= MAX_SHIFT * length).then_some(heel)
}
