//! Which keys a move is made of, and when it comes to each.

use super::curve::Curve;
use super::keys::{Body, Key};
use super::moves::{
    BACK_DOWN, CATCH_ON, CREST, DIVE_THROUGH, DROP_OVER, HOP_OVER, HOP_UP, HURDLE, LET_DOWN, MOST_KEYS, PULL_UP,
    RUN_UP, SCRAMBLE, STAND, STAY_LOW, STEP_UP, STRIDE_UP, VAULT,
};
use super::stage::Stage;
use super::warp::{CATCH_TIME, HOPPED, LEAST_RISE, STEPPED, UNDERFOOT, Warp};
use crate::figure::limbs::mark::Knot;
use crate::math::{lerp, sqrt};

// Lengths are in hip heights, unless they are a limb's.
/// The share of a move that its hips take to go one hip height, beside each key's beat, and the least that a limb does.
const PER_DISTANCE: [f32; 2] = [0.16, 0.26];
/// The least time that a drop from a top takes: in falls from rest, as it is already under way, or in whole moves.
const DROPS_IN: [f32; 2] = [0.5, 0.35];
/// A mantle of under this many seconds ends in a crouch, and the figure straightens up as it walks on.
const HURRIED: f32 = 0.7;
/// The length of a bound on a slope, and the most that a move has.
const BOUND: f32 = 0.62;
const MOST_BOUNDS: usize = 4;
/// The least time for one, and for getting onto the top and standing, in seconds.
const QUICKEST_BOUND: f32 = 0.11;
const CRESTING: f32 = 0.42;
/// The most of a move that a catch may be.
const LONGEST_CATCH: f32 = 0.35;
/// The fastest mean speed of a hand on its way there, in hip heights a second.
const CATCH_SPEED: f32 = 7.0;

impl Warp<'_> {
    /// The bounds up or down a slope. Up, they end on the left foot, and from a floor they start on the right.
    fn bounds(&self) -> impl Iterator<Item = Key> {
        let (is_down, way) = (self.stage == Stage::Down, self.end_of_slope() - self.start.hips);
        let bounds = way.length().min(2.0 * way.y.abs()) / (BOUND * self.size()) - f32::from(!is_down);
        let most = ((self.duration - CRESTING).max(0.0) / QUICKEST_BOUND) as usize;
        let step = if self.takes_off && !is_down { 2 } else { 1 };
        let count = (step * (libm::roundf(bounds / step as f32) as usize).min(most.min(MOST_BOUNDS) / step))
            .max(usize::from(is_down));
        (0..count).map(move |index| {
            let share = 1.0 / (count - index + usize::from(!is_down)) as f32;
            Key {
                body: Body::Slope(share),
                ..if is_down { BACK_DOWN[index % 2] } else { SCRAMBLE[(count - index) % 2] }
            }
        })
    }

    fn keys(&self) -> impl Iterator<Item = Key> {
        let scrambles = self.is_rounded() && !self.flies();
        let is_airborne = !self.takes_off && self.start.limbs.iter().all(|limb| !limb.is_held);
        let opening = match is_airborne && self.stage == Stage::Whole && !self.flies() {
            true => Some(CATCH_ON),
            false => (scrambles && self.stage != Stage::Down).then_some(PULL_UP[0]),
        };
        let stand: &[Key] = if self.duration < HURRIED { &STAY_LOW } else { &STAND };
        let is_low = -self.start.hips.y < STEPPED * self.size();
        let is_knee_high = self.start.hips.y > if self.takes_off { HOPPED } else { UNDERFOOT } * self.size();
        let (first, last): (&[Key], &[Key]) = match (self.flies(), self.is_vault) {
            _ if scrambles && self.stage == Stage::Down => (&[], &[]),
            _ if scrambles => (&[CREST], if self.stage == Stage::Up { &[] } else { stand }),
            _ if self.stage == Stage::Up => (&PULL_UP, &[]),
            _ if self.stage == Stage::Down => (&LET_DOWN, &[]),
            (true, true) if self.headroom.is_some() => (&DIVE_THROUGH, &[]),
            (true, true) => (if self.hurdles() { &HURDLE } else { &VAULT }, &[]),
            (true, false) => (if self.hurdles() { &STRIDE_UP } else { &RUN_UP }, &[]),
            (false, _) if is_knee_high => (&HOP_UP, if self.is_vault { &HOP_OVER } else { &STAND[1..] }),
            (false, _) => (if is_low { &STEP_UP } else { &PULL_UP }, if self.is_vault { &DROP_OVER } else { stand }),
        };
        opening.into_iter().chain(self.bounds().filter(move |_| scrambles)).chain(first.iter().chain(last).copied())
    }

    pub fn curve(&self) -> Curve {
        let (mut knots, mut count, mut limbs) = ([self.start; 1 + MOST_KEYS], 1, self.start.limbs);
        let (flies, mut time, mut caught_at) = (self.flies(), 0.0, 0.0);
        knots[0].time = 0.0;
        for key in self.keys() {
            let last = knots[count - 1];
            let (hips, angles) = self.trunk_at(&key, last.hips);
            let angles = self.ducked(angles, hips);
            limbs = [0, 1, 2, 3].map(|limb| self.mark(&key.limbs[limb], limb, hips, angles, &limbs[limb]));
            let is_needed = match key.body {
                Body::TakeOff => limbs[2].is_held,
                Body::Shoulders(..) if self.stage == Stage::Down => {
                    let margin = LEAST_RISE * self.size();
                    (self.landing.y + self.size() + margin..last.hips.y - margin).contains(&hips.y)
                }
                Body::Shoulders(..) => hips.y > last.hips.y + LEAST_RISE * self.size(),
                _ => true,
            };
            if key.body == Body::Caught {
                (knots[count], count) = (Knot { time, hips, angles, limbs }, count + 1);
                let way =
                    (0..2).map(|hand| limbs[hand].position.distance(last.limbs[hand].position)).fold(0.0, f32::max);
                caught_at = (CATCH_TIME.max(way / (CATCH_SPEED * self.size())) / self.duration).min(LONGEST_CATCH);
            } else if is_needed && count <= MOST_KEYS {
                let limbs = if count == 1 && !self.takes_off && self.stage != Stage::Down {
                    self.staggered(limbs, hips, angles)
                } else {
                    limbs
                };
                let way = if flies { (hips.z - last.hips.z).abs() } else { hips.distance(last.hips) };
                let furthest = limbs.iter().zip(last.limbs).map(|(to, from)| to.position.distance(from.position));
                let for_limbs = PER_DISTANCE[1] * furthest.fold(0.0, f32::max) * f32::from(!flies) / self.size();
                time += (key.beat + PER_DISTANCE[0] * way / self.size()).max(for_limbs);
                (knots[count], count) = (Knot { time, hips, angles, limbs }, count + 1);
            }
        }
        if self.is_vault && !flies && count > 2 {
            // It comes down no faster than it could fall.
            let [beyond, landed] = [knots[count - 2], knots[count - 1]];
            let fall = sqrt(2.0 * (beyond.hips.y - landed.hips.y).max(0.0) / self.poser.gravity());
            time = time.max(beyond.time / (1.0 - (DROPS_IN[0] * fall / self.duration).min(DROPS_IN[1])));
            knots[count - 1].time = time;
        }
        knots[1..].iter_mut().for_each(|knot| knot.time = lerp(caught_at, 1.0, knot.time / time.max(f32::EPSILON)));
        knots.iter_mut().for_each(|knot| knot.time = lerp(self.start.time, 1.0, knot.time));
        let duration = self.duration * f32::from(self.stage == Stage::Whole);
        let [start_velocity, end_velocity] = [self.start_velocity, self.exit_velocity].map(|it| it * duration);
        Curve { knots, count, start_velocity, end_velocity }
    }
}
