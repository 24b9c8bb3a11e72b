//! Picks a move's keys, and times them.

use super::curve::Curve;
use super::keys::{Body, Key};
use super::moves::{
    BACK_DOWN, CATCH_ON, CREST, DIVE_THROUGH, DROP_OVER, HOP_OVER, HOP_UP, HURDLE, LET_DOWN, MAX_KEYS, PULL_UP, RUN_UP,
    SCRAMBLE, STAND, STAY_LOW, STEP_UP, STRIDE_UP, VAULT,
};
use super::stage::Stage;
use super::warp::{AIR_HOP_DEPTH, CATCH_TIME, HOP_DEPTH, MAX_STEP_UP, MIN_RISE, Warp};
use crate::figure::limbs::effector::BodyKey;
use crate::math::{lerp, sqrt};

// Lengths are in hip heights, unless they are a limb's.
/// The fraction of a move that is added to a key's `base_time` for each hip height that the hips travel.
const TIME_PER_HIP_DISTANCE: f32 = 0.16;
/// The least fraction of a move for each hip height that a limb travels.
const MIN_TIME_PER_LIMB_DISTANCE: f32 = 0.26;
/// The least time for the drop from a top, as a fraction of a free fall from rest: it is already under way.
const MIN_DROP_TIME: f32 = 0.5;
/// The cap on that time, as a fraction of the move.
const MAX_DROP_FRACTION: f32 = 0.35;
/// A mantle of under this many seconds ends in a crouch, and the figure straightens up as it walks on.
const QUICK_MANTLE_TIME: f32 = 0.7;
/// The length of one bound of a scramble, and the most bounds in a move.
const BOUND: f32 = 0.62;
const MAX_BOUNDS: usize = 4;
/// The least time for one bound, and for getting onto the top and standing, in seconds.
const QUICKEST_BOUND: f32 = 0.11;
const CREST_TIME: f32 = 0.42;
/// The greatest fraction of a move that an airborne catch may take.
const LONGEST_CATCH: f32 = 0.35;
/// The fastest mean speed of a hand during that catch, in hip heights a second.
const CATCH_SPEED: f32 = 7.0;

impl Warp<'_> {
    /// The bounds up or down a slope. Up, they end on the left foot, and from a floor they start on the right.
    fn bounds(&self) -> impl Iterator<Item = Key> {
        let (is_down, travel) = (self.stage == Stage::Down, self.end_of_slope() - self.start.hips);
        let bounds = travel.length().min(2.0 * travel.y.abs()) / (BOUND * self.hip_height()) - f32::from(!is_down);
        let most = ((self.duration - CREST_TIME).max(0.0) / QUICKEST_BOUND) as usize;
        let step = if self.takes_off && !is_down { 2 } else { 1 };
        let count = (step * (libm::roundf(bounds / step as f32) as usize).min(most.min(MAX_BOUNDS) / step))
            .max(usize::from(is_down));
        (0..count).map(move |index| {
            let fraction = 1.0 / (count - index + usize::from(!is_down)) as f32;
            Key {
                body: Body::Slope(fraction),
                ..if is_down { BACK_DOWN[index % 2] } else { SCRAMBLE[(count - index) % 2] }
            }
        })
    }

    fn keys(&self) -> impl Iterator<Item = Key> {
        let scrambles = self.is_rounded() && !self.is_running_jump();
        let is_airborne = !self.takes_off && self.start.limbs.iter().all(|limb| !limb.is_held);
        let opening = match is_airborne && self.stage == Stage::Whole && !self.is_running_jump() {
            true => Some(CATCH_ON),
            false => (scrambles && self.stage != Stage::Down).then_some(PULL_UP[0]),
        };
        let stand: &[Key] = if self.duration < QUICK_MANTLE_TIME { &STAY_LOW } else { &STAND };
        let is_low = -self.start.hips.y < MAX_STEP_UP * self.hip_height();
        let is_knee_high =
            self.start.hips.y > if self.takes_off { HOP_DEPTH } else { AIR_HOP_DEPTH } * self.hip_height();
        let (first, last): (&[Key], &[Key]) = match (self.is_running_jump(), self.is_vault) {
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
        let (mut knots, mut count, mut limbs) = ([self.start; 1 + MAX_KEYS], 1, self.start.limbs);
        let (is_running_jump, mut time, mut caught_at) = (self.is_running_jump(), 0.0, 0.0);
        knots[0].time = 0.0;
        for key in self.keys() {
            let last = knots[count - 1];
            let (hips, angles) = self.trunk_at(&key, last.hips);
            let angles = self.ducked(angles, hips);
            limbs = [0, 1, 2, 3].map(|limb| self.effector(&key.limbs[limb], limb, hips, angles, &limbs[limb]));
            let is_needed = match key.body {
                Body::TakeOff => limbs[2].is_held,
                Body::Shoulders(..) if self.stage == Stage::Down => {
                    let margin = MIN_RISE * self.hip_height();
                    (self.landing.y + self.hip_height() + margin..last.hips.y - margin).contains(&hips.y)
                }
                Body::Shoulders(..) => hips.y > last.hips.y + MIN_RISE * self.hip_height(),
                _ => true,
            };
            if key.body == Body::Caught {
                (knots[count], count) = (BodyKey { time, hips, angles, limbs }, count + 1);
                let distance =
                    (0..2).map(|hand| limbs[hand].position.distance(last.limbs[hand].position)).fold(0.0, f32::max);
                caught_at =
                    (CATCH_TIME.max(distance / (CATCH_SPEED * self.hip_height())) / self.duration).min(LONGEST_CATCH);
            } else if is_needed && count <= MAX_KEYS {
                let limbs = if count == 1 && !self.takes_off && self.stage != Stage::Down {
                    self.staggered(limbs, hips, angles)
                } else {
                    limbs
                };
                let distance = if is_running_jump { (hips.z - last.hips.z).abs() } else { hips.distance(last.hips) };
                let furthest = limbs.iter().zip(last.limbs).map(|(to, from)| to.position.distance(from.position));
                let for_limbs = MIN_TIME_PER_LIMB_DISTANCE * furthest.fold(0.0, f32::max) * f32::from(!is_running_jump)
                    / self.hip_height();
                time += (key.base_time + TIME_PER_HIP_DISTANCE * distance / self.hip_height()).max(for_limbs);
                (knots[count], count) = (BodyKey { time, hips, angles, limbs }, count + 1);
            }
        }
        if self.is_vault && !is_running_jump && count > 2 {
            // It comes down no faster than it could fall.
            let [beyond, landed] = [knots[count - 2], knots[count - 1]];
            let fall = sqrt(2.0 * (beyond.hips.y - landed.hips.y).max(0.0) / self.context.gravity());
            time = time.max(beyond.time / (1.0 - (MIN_DROP_TIME * fall / self.duration).min(MAX_DROP_FRACTION)));
            knots[count - 1].time = time;
        }
        knots[1..].iter_mut().for_each(|knot| knot.time = lerp(caught_at, 1.0, knot.time / time.max(f32::EPSILON)));
        knots.iter_mut().for_each(|knot| knot.time = lerp(self.start.time, 1.0, knot.time));
        let duration = self.duration * f32::from(self.stage == Stage::Whole);
        let [start_velocity, end_velocity] = [self.start_velocity, self.exit_velocity].map(|it| it * duration);
        Curve { knots, count, start_velocity, end_velocity }
    }
}
