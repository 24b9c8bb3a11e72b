//! Ground contact and depenetration of a sole, from one ray under the heel and one under the toe.

use super::frame::{FootFrame, LastFrame, Leg};
use super::ground::{
    ground_under, ground_under_sole, is_connected, is_steep_face, overhangs, rise_onto, rise_to, sole_tilt,
};
use super::placement::FootPlacement;
use super::treads::FLAT_TOLERANCE;
use crate::math::smoothing::{approach, decay};
use crate::math::{inverse_lerp_clamped, lerp};
use crate::query::Hit;
use glam::Vec3;

/// How fast a foot is raised or lowered, in leg lengths a second, on top of its horizontal speed. That is faster than
/// any slope needs, so only a step in the ground is smoothed.
const LIFT_SPEED: f32 = 2.0;

/// Heel and toe with everything but the lift applied, and the ground that each could rest on.
#[derive(Clone, Copy)]
pub(super) struct Sole {
    points: [Vec3; 2],
    pub ground: [Option<Hit>; 2],
}

impl Sole {
    pub fn probe(frame: &FootFrame, leg: &Leg, placement: &FootPlacement, last: Option<&LastFrame>) -> Self {
        let points = placement.points(frame, leg);
        // Ground that the foot already stands on stays valid, wherever the root has moved to.
        let is_on = |hit: &Hit, end: usize| {
            let near = frame.config.contact_height * leg.rig.length;
            last.is_some_and(|last| (hit.point - last.solved[end]).dot(frame.up).abs() < 2.0 * near)
        };
        // A face that is too steep to stand on is not climbed, but a foot may come down on it.
        let is_under =
            |hit: &Hit, end: usize| last.is_some_and(|last| (hit.point - last.solved[end]).dot(frame.up) < 0.0);
        let bears = |hit: &Hit, end: usize| {
            is_on(hit, end)
                || ((is_under(hit, end) || !is_steep_face(frame, hit, leg.rig)) && is_connected(frame, hit, leg.rig))
        };
        Self {
            points,
            ground: [0, 1].map(|end| ground_under(frame, points[end], leg.rig).filter(|hit| bears(hit, end))),
        }
    }

    /// The lift that gives the lower end of the sole the same clearance over the ground as it has over the clip's
    /// floor.
    pub fn resting_lift(&self, frame: &FootFrame, leg: &Leg) -> f32 {
        rise_onto(frame, self.points, self.ground).map_or(0.0, |rise| rise + leg.min_clearance())
    }

    /// Blends out the clip's foot roll where the heel or toe overhangs an edge.
    pub fn flatten(&mut self, frame: &FootFrame, leg: &Leg, placement: &mut FootPlacement) {
        let flat = [self.points[0], self.points[0] + leg.heel_to_toe(frame, frame.grade(placement.tilt))];
        let (overhangs, t) =
            (overhangs(frame, flat, self.ground, leg.rig), decay(frame.config.tilt_half_life, frame.dt));
        for (flatness, _) in placement.flatness.iter_mut().zip(overhangs).filter(|(_, overhangs)| *overhangs) {
            *flatness = lerp(*flatness, 1.0, t);
        }
        if overhangs.contains(&true) {
            let points = placement.points(frame, leg);
            placement.shift.value += frame.horizontal(self.points[leg.lower_end()] - points[leg.lower_end()]);
            self.points = placement.points(frame, leg);
        }
    }

    /// A weight: 1 if the foot stands on its toe, and 0 if it is on its heel with the toe in the air.
    pub fn toe_support(&self, frame: &FootFrame, leg: &Leg, lift: f32) -> f32 {
        let gap = self.ground[1].map_or(f32::MAX, |hit| lift - rise_to(frame, &hit, self.points[1]));
        inverse_lerp_clamped(FLAT_TOLERANCE * leg.rig.length, 0.0, gap - self.gap(frame, lift))
    }

    /// The ground under the clip's lower end, or under the other end if that one overhangs an edge.
    pub fn bearing(&self, frame: &FootFrame, leg: &Leg) -> Option<Hit> {
        let overhangs = overhangs(frame, self.points, self.ground, leg.rig)[leg.lower_end()];
        self.ground[leg.lower_end()].filter(|_| !overhangs).or(self.ground[1 - leg.lower_end()])
    }

    /// How far the nearer end is over the ground, at this lift.
    pub fn gap(&self, frame: &FootFrame, lift: f32) -> f32 {
        rise_onto(frame, self.points, self.ground).map_or(f32::MAX, |touching| (lift - touching).max(0.0))
    }

    /// The least lift that keeps one end out of the ground, allowing for penetration that the clip itself has: that
    /// end's own, or a quarter of the other end's.
    fn least_lift(&self, frame: &FootFrame, leg: &Leg, end: usize) -> f32 {
        self.ground[end].map_or(f32::MIN, |hit| {
            rise_to(frame, &hit, self.points[end]) + leg.clearance[end].min(0.25 * leg.min_clearance()).min(0.0)
        })
    }

    /// Eases the lift from `before` toward the ground's height: quickly near the floor, and slowly high in a swing.
    pub fn follow(&self, frame: &FootFrame, leg: &Leg, before: f32, last: Option<&LastFrame>) -> f32 {
        let (config, resting, max_step) = (frame.config, self.resting_lift(frame, leg), max_step(frame, leg, last));
        let grounded = inverse_lerp_clamped(
            2.0,
            1.0,
            leg.min_clearance() / (config.contact_height * leg.rig.length).max(f32::MIN_POSITIVE),
        );
        let half_life = lerp(config.raise_half_life, config.lower_half_life, grounded * frame.constraint_weight);
        let eased = (resting - before).abs() * decay(half_life, frame.dt);
        approach(before, resting, (eased * frame.constraint_weight).max(max_step * grounded * frame.constraint_weight))
    }

    /// The lift of a locked foot. With contacts from the host, any gap that the clip leaves under it is closed. A
    /// detected contact may be early, so it keeps the clip's gap.
    pub fn press(&self, frame: &FootFrame, leg: &Leg, last: &LastFrame) -> Option<f32> {
        let max_step = max_step(frame, leg, Some(last));
        let (touching, gap) =
            (rise_onto(frame, self.points, self.ground)?, -rise_onto(frame, last.solved, self.ground)?);
        let eased = (gap.abs() * decay(frame.config.lower_half_life, frame.dt)).min(max_step);
        // A foot that landed early has no time to ease down. A leading foot is about to take weight, so it drops
        // faster.
        let is_leading = (leg.input.pose.ankle - leg.input.pose.hip).dot(leg.travel.velocity) > 0.0;
        let late = (gap - leg.min_clearance().max(0.0)).min(if is_leading { 2.0 * max_step } else { max_step });
        let (goal, least_step) = match leg.input.contact {
            // Easing onto the floor would be seen as a slide.
            Some(_) => (
                (leg.min_clearance() + 0.5 * FLAT_TOLERANCE * leg.rig.length).min(0.0),
                max_step * f32::from(frame.has_clean_contacts),
            ),
            None => (leg.min_clearance(), leg.travel.velocity.length() / leg.travel.stride_scale * frame.dt),
        };
        Some(touching + approach(gap, goal, eased.max(late).max(least_step) * frame.constraint_weight))
    }

    /// Depenetration: the offset that takes a foot at `lift` out of the ground. An end that has run into a riser is
    /// held back horizontally while it rises, and does not pop up.
    pub fn depenetration(&self, frame: &FootFrame, leg: &Leg, lift: f32, last: Option<&LastFrame>) -> Vec3 {
        let depth = [0, 1].map(|end| (self.least_lift(frame, leg, end) - lift).max(0.0));
        let end = usize::from(depth[1] > depth[0]);
        let Some(last) = last else { return frame.up * (depth[end] * frame.constraint_weight) };
        let to_last = last.solved[end] - self.points[end] - frame.up * lift;
        let max_step = max_step(frame, leg, Some(last));
        let most = to_last.dot(frame.up).max(0.0) + max_step;
        if depth[end] <= most {
            return frame.up * (depth[end] * frame.constraint_weight);
        }
        let was_clear = ground_under(frame, last.solved[end], leg.rig)
            .is_none_or(|hit| (hit.point - last.solved[end]).dot(frame.up) < max_step);
        (if was_clear { frame.horizontal(to_last) } else { Vec3::ZERO } + frame.up * most) * frame.constraint_weight
    }
}

/// The most that a foot's height should change in this frame.
fn max_step(frame: &FootFrame, leg: &Leg, last: Option<&LastFrame>) -> f32 {
    let travelled =
        last.map_or(0.0, |last| last.moved(frame, leg).length().max(leg.travel.velocity.length() * frame.dt));
    LIFT_SPEED * leg.rig.length * frame.dt + travelled
}

/// Lerps the sole's tilt toward the ground under its footprint, by `t`.
pub(super) fn align(frame: &FootFrame, leg: &Leg, placement: &mut FootPlacement, t: f32) {
    let heel = leg.footprint_of(placement.points(frame, leg));
    let ground = ground_under_sole(frame, heel, leg.forward, leg.rig);
    let tilt = sole_tilt(frame, ground, leg.forward);
    let overhangs = overhangs(frame, [heel, heel + leg.heel_to_toe(frame, frame.grade(tilt))], ground, leg.rig);
    placement.tilt = placement.tilt.lerp(tilt, t);
    placement.flatness = [0, 1].map(|end| lerp(placement.flatness[end], f32::from(overhangs[end]), t));
}
