//! A move's warped keys, and the splines through them.

use super::moves::MAX_KEYS;
use crate::figure::limbs::effector::{BodyKey, EffectorPose};
use crate::math::smoothing::smoothstep;
use crate::math::{inverse_lerp_clamped, lerp, power, sin};
use core::f32::consts::PI;
use glam::Vec3;

/// The height of a limb's arc onto a contact, as a fraction of the distance that it moves.
const STEP_HEIGHT: f32 = 0.12;
/// Time scales for a limb that is getting onto a top: for its rise, and for pulling out from under a jut.
const RISES_FIRST: f32 = 1.3;
const PULLS_OUT: f32 = 2.5;
/// How far out a hand and a foot come, for each unit that their hold is past the lip.
const OUT_BY: [f32; 2] = [1.0, 0.5];
/// How far the fingers turn up meanwhile: the length of the up vector that is added to their direction.
const FINGERS_UP: f32 = 2.5;
/// The greatest tangent at either end, as a multiple of that segment's mean speed.
const MAX_END_TANGENT: f32 = 2.5;

pub(super) struct Curve {
    /// The pose that the move started from, and then its keys.
    pub knots: [BodyKey; 1 + MAX_KEYS],
    pub count: usize,
    /// The hips' velocities, per unit of progress. The end's vertical part is ignored: the last segment's slope is
    /// used.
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

    pub fn at(&self, time: f32) -> BodyKey {
        let knots = &self.knots[..self.count];
        let index = knots.iter().rposition(|knot| knot.time <= time).unwrap_or(0).min(knots.len().saturating_sub(2));
        let (from, to) = (&knots[index], &knots[(index + 1).min(knots.len() - 1)]);
        let t = ((time - from.time) / (to.time - from.time).max(f32::EPSILON)).clamp(0.0, 1.0);
        let ends = [self.start_velocity, self.end_velocity];
        let limb = |limb: usize| {
            let (from, to) = (from.limbs[limb], to.limbs[limb]);
            let is_still = |at: usize| knots[at].limbs[limb].is_held;
            let along = |t: f32| self.hermite(index, t, ends, |knot| knot.limbs[limb].position, is_still);
            let is_getting_on =
                from.position.y < 0.0 && to.is_held && to.position.z > 0.0 && to.position.y > from.position.y;
            let position = if is_getting_on && !self.is_over(index) {
                round_the_edge(along, t, OUT_BY[limb / 2])
            } else {
                along(t)
            };
            let distance = from.position.distance(to.position) * f32::from(to.is_held);
            let lift = to.normal * (STEP_HEIGHT * distance * power(sin(PI * t * t.midpoint(1.0)), 2));
            let is_held = to.is_held && (t == 1.0 || distance == 0.0);
            let turned = from.turned_toward(&to, smoothstep(t));
            // Fingers point up the face until they are over the lip.
            let is_rising = is_getting_on && limb < 2;
            let raised = Vec3::Y * (FINGERS_UP * sin(PI * t) * f32::from(is_rising));
            let (pointing, normal) = (turned.pointing + raised, turned.normal - Vec3::Z * raised.y);
            EffectorPose {
                position: position + lift,
                is_held,
                pointing: pointing.normalize_or(to.pointing),
                normal: normal.normalize_or(to.normal),
                ..turned
            }
        };
        BodyKey {
            time,
            hips: self.hermite(index, t, ends, |knot| knot.hips, |_| false),
            angles: self.hermite(index, t, [Vec3::ZERO; 2], |knot| knot.angles, |_| false),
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
        t: f32,
        [start_velocity, end_velocity]: [Vec3; 2],
        value: impl Fn(&BodyKey) -> Vec3,
        is_still: impl Fn(usize) -> bool,
    ) -> Vec3 {
        let knots = &self.knots[..self.count];
        let Some([from, to]) = knots.get(index..=index + 1) else { return value(&knots[0]) };
        let span = |at: usize| (knots[at + 1].time - knots[at].time).max(f32::EPSILON);
        let slope = |at: usize| (value(&knots[at + 1]) - value(&knots[at])) / span(at);
        let tangent = |at: usize| match at {
            _ if is_still(at) => Vec3::ZERO,
            0 => start_velocity.clamp_length_max(MAX_END_TANGENT * slope(0).length()),
            _ if at + 1 == knots.len() => {
                end_velocity.clamp_length_max(MAX_END_TANGENT * slope(at - 1).length()).with_y(slope(at - 1).y)
            }
            _ => {
                let (before, after) = (slope(at - 1), slope(at));
                let mean = before.lerp(after, span(at - 1) / (span(at - 1) + span(at)));
                let most = 3.0 * before.abs().min(after.abs());
                Vec3::select((before * after).cmpgt(Vec3::ZERO), mean.min(most).max(-most), Vec3::ZERO)
            }
        };
        let left = 1.0 - t;
        value(from).lerp(value(to), smoothstep(t))
            + (tangent(index) * left - tangent(index + 1) * t) * (t * left * span(index))
    }
}

/// The straight line from the face to the top goes through the edge. So a limb pulls out from under any jut, and rises
/// first.
fn round_the_edge(along: impl Fn(f32) -> Vec3, t: f32, out_by: f32) -> Vec3 {
    let (from, to) = (along(0.0), along(1.0));
    let height = along((RISES_FIRST * t).min(1.0)).y;
    let position = along(t * t.midpoint(1.0)).with_y(height);
    let out = lerp(from.z, from.z.min(-out_by * to.z), smoothstep(PULLS_OUT * t));
    let is_under = inverse_lerp_clamped(0.0, to.z, to.y - height);
    position.with_z(lerp(position.z, position.z.min(out), is_under))
}
