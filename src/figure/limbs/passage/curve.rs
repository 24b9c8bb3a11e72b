//! A move's warped keys, and the curves through them.

use super::moves::MOST_KEYS;
use crate::figure::limbs::mark::{Knot, Mark};
use crate::math::smoothing::ease;
use crate::math::{inverse_lerp_clamped, lerp, power, sin};
use core::f32::consts::PI;
use glam::Vec3;

/// How far a limb comes onto a contact from off it, as a share of its way there.
const STEP_HEIGHT: f32 = 0.12;
/// How many times as fast it rises on its way onto a top, and comes out from under a jut.
const RISES_FIRST: f32 = 1.3;
const COMES_OUT: f32 = 2.5;
/// How far out a hand and a foot come, for each unit that their hold is past the lip.
const OUT_BY: [f32; 2] = [1.0, 0.5];
/// How far the fingers then turn up, for each unit of their own way.
const FINGERS_UP: f32 = 2.5;
/// The most that the speed at either end is, in means.
const FASTEST_END: f32 = 2.5;

pub(super) struct Curve {
    /// The pose that the move set out from, and then its keys.
    pub knots: [Knot; 1 + MOST_KEYS],
    pub count: usize,
    /// The hips', in a whole move. The last is on the level: they go on rising or falling as they were.
    pub start_velocity: Vec3,
    pub end_velocity: Vec3,
}

impl Curve {
    /// The foot that has the weight at the end, if only one is down, and whether it has only just landed.
    pub fn last_step(&self) -> Option<(usize, bool)> {
        let [before, last] = self.knots[..self.count].last_chunk()?;
        let side = last.standing_foot()?;
        Some((side, !before.limbs[2 + side].is_held))
    }

    pub fn at(&self, time: f32) -> Knot {
        let knots = &self.knots[..self.count];
        let index = knots.iter().rposition(|knot| knot.time <= time).unwrap_or(0).min(knots.len().saturating_sub(2));
        let (from, to) = (&knots[index], &knots[(index + 1).min(knots.len() - 1)]);
        let share = ((time - from.time) / (to.time - from.time).max(f32::EPSILON)).clamp(0.0, 1.0);
        let ends = [self.start_velocity, self.end_velocity];
        let limb = |limb: usize| {
            let (from, to) = (from.limbs[limb], to.limbs[limb]);
            let is_still = |at: usize| knots[at].limbs[limb].is_held;
            let along = |share: f32| self.hermite(index, share, ends, |knot| knot.limbs[limb].position, is_still);
            let is_getting_on =
                from.position.y < 0.0 && to.is_held && to.position.z > 0.0 && to.position.y > from.position.y;
            let position = if is_getting_on && !self.is_over(index) {
                round_the_edge(along, share, OUT_BY[limb / 2])
            } else {
                along(share)
            };
            let way = from.position.distance(to.position) * f32::from(to.is_held);
            let lift = to.normal * (STEP_HEIGHT * way * power(sin(PI * share * share.midpoint(1.0)), 2));
            let is_held = to.is_held && (share == 1.0 || way == 0.0);
            let turned = from.turned_toward(&to, ease(share));
            // Fingers point up the face until they are over the lip.
            let is_rising = is_getting_on && limb < 2;
            let raised = Vec3::Y * (FINGERS_UP * sin(PI * share) * f32::from(is_rising));
            let (pointing, normal) = (turned.pointing + raised, turned.normal - Vec3::Z * raised.y);
            Mark {
                position: position + lift,
                is_held,
                pointing: pointing.normalize_or(to.pointing),
                normal: normal.normalize_or(to.normal),
                ..turned
            }
        };
        Knot {
            time,
            hips: self.hermite(index, share, ends, |knot| knot.hips, |_| false),
            angles: self.hermite(index, share, [Vec3::ZERO; 2], |knot| knot.angles, |_| false),
            limbs: [0, 1, 2, 3].map(limb),
        }
    }

    fn is_over(&self, index: usize) -> bool {
        self.knots[index].hips.z > 0.0
    }

    /// A monotone cubic, which never overshoots a key into the obstacle.
    fn hermite(
        &self,
        index: usize,
        share: f32,
        [start_velocity, end_velocity]: [Vec3; 2],
        value: impl Fn(&Knot) -> Vec3,
        is_still: impl Fn(usize) -> bool,
    ) -> Vec3 {
        let knots = &self.knots[..self.count];
        let Some([from, to]) = knots.get(index..=index + 1) else { return value(&knots[0]) };
        let span = |at: usize| (knots[at + 1].time - knots[at].time).max(f32::EPSILON);
        let slope = |at: usize| (value(&knots[at + 1]) - value(&knots[at])) / span(at);
        let tangent = |at: usize| match at {
            _ if is_still(at) => Vec3::ZERO,
            0 => start_velocity.clamp_length_max(FASTEST_END * slope(0).length()),
            _ if at + 1 == knots.len() => {
                end_velocity.clamp_length_max(FASTEST_END * slope(at - 1).length()).with_y(slope(at - 1).y)
            }
            _ => {
                let (before, after) = (slope(at - 1), slope(at));
                let mean = before.lerp(after, span(at - 1) / (span(at - 1) + span(at)));
                let most = 3.0 * before.abs().min(after.abs());
                Vec3::select((before * after).cmpgt(Vec3::ZERO), mean.min(most).max(-most), Vec3::ZERO)
            }
        };
        let left = 1.0 - share;
        value(from).lerp(value(to), ease(share))
            + (tangent(index) * left - tangent(index + 1) * share) * (share * left * span(index))
    }
}

/// The straight way from the face to the top is through the edge. So a limb comes out from under any jut, and rises first.
fn round_the_edge(along: impl Fn(f32) -> Vec3, share: f32, out_by: f32) -> Vec3 {
    let (from, to) = (along(0.0), along(1.0));
    let height = along((RISES_FIRST * share).min(1.0)).y;
    let position = along(share * share.midpoint(1.0)).with_y(height);
    let out = lerp(from.z, from.z.min(-out_by * to.z), ease(COMES_OUT * share));
    let is_under = inverse_lerp_clamped(0.0, to.z, to.y - height);
    position.with_z(lerp(position.z, position.z.min(out), is_under))
}
