//! Resting a sole on the ground, and keeping it out of it, from a ray under heel and toe.

use super::frame::{FootFrame, LastFrame, Leg};
use super::placement::FootPlacement;
use super::treads::EVEN;
use crate::math::{lerp, share_between};
use crate::query::Hit;
use crate::smoothing::{approach, decay};
use glam::Vec3;

/// How fast a foot is raised or lowered, in leg lengths a second, on top of its speed over the ground. It outruns any
/// real slope, so there the foot is exact, and only a jump in the ground is spread out.
const LIFT_SPEED: f32 = 2.0;

/// Heel and toe with everything but the lift applied, and the ground that each could rest on.
#[derive(Clone, Copy)]
pub(super) struct Sole {
    points: [Vec3; 2],
    pub ground: [Option<Hit>; 2],
}

impl Sole {
    pub fn probe(stage: &FootFrame, leg: &Leg, placement: &FootPlacement, last: Option<&LastFrame>) -> Self {
        let points = placement.points(stage, leg);
        // Ground that the foot is already on bears it, wherever the body has got to.
        let is_on = |hit: &Hit, end: usize| {
            let near = stage.config.contact_height * leg.rig.length;
            last.is_some_and(|last| (hit.point - last.solved[end]).dot(stage.up).abs() < 2.0 * near)
        };
        // A face that is too steep to stand on is not climbed, but a foot may come down on it.
        let is_under =
            |hit: &Hit, end: usize| last.is_some_and(|last| (hit.point - last.solved[end]).dot(stage.up) < 0.0);
        let bears = |hit: &Hit, end: usize| {
            is_on(hit, end)
                || ((is_under(hit, end) || !stage.is_a_face(hit, leg.rig)) && stage.is_within_a_walk(hit, leg.rig))
        };
        Self {
            points,
            ground: [0, 1].map(|end| stage.ground_under(points[end], leg.rig).filter(|hit| bears(hit, end))),
        }
    }

    /// The lift that leaves the nearer end as far from the ground as the clip has the foot from its floor.
    pub fn resting_lift(&self, stage: &FootFrame, leg: &Leg) -> f32 {
        stage.rise_onto(self.points, self.ground).map_or(0.0, |rise| rise + leg.lowest())
    }

    /// Takes the roll out of a foot that has come to hang over an edge.
    pub fn flatten(&mut self, stage: &FootFrame, leg: &Leg, placement: &mut FootPlacement) {
        let flat = [self.points[0], self.points[0] + leg.along(stage, stage.grade(placement.tilt))];
        let (overhangs, share) =
            (stage.overhangs(flat, self.ground, leg.rig), decay(stage.config.tilt_half_life, stage.dt));
        for (flatness, _) in placement.flatness.iter_mut().zip(overhangs).filter(|(_, overhangs)| *overhangs) {
            *flatness = lerp(*flatness, 1.0, share);
        }
        if overhangs.contains(&true) {
            let points = placement.points(stage, leg);
            placement.shift.value += stage.level(self.points[leg.pivot()] - points[leg.pivot()]);
            self.points = placement.points(stage, leg);
        }
    }

    /// From 0 to 1: how surely the foot is standing on its toe, and not on its heel with the toe in the air.
    pub fn toe_support(&self, stage: &FootFrame, leg: &Leg, lift: f32) -> f32 {
        let gap = self.ground[1].map_or(f32::MAX, |hit| lift - stage.rise_to(&hit, self.points[1]));
        share_between(EVEN * leg.rig.length, 0.0, gap - self.gap(stage, lift))
    }

    /// The ground under the end that the clip stands on, unless that hangs over an edge.
    pub fn bearing(&self, stage: &FootFrame, leg: &Leg) -> Option<Hit> {
        let overhangs = stage.overhangs(self.points, self.ground, leg.rig)[leg.pivot()];
        self.ground[leg.pivot()].filter(|_| !overhangs).or(self.ground[1 - leg.pivot()])
    }

    /// How far the nearer end is over the ground, at this lift.
    pub fn gap(&self, stage: &FootFrame, lift: f32) -> f32 {
        stage.rise_onto(self.points, self.ground).map_or(f32::MAX, |touching| (lift - touching).max(0.0))
    }

    /// The least lift that keeps one end out of the ground, or as far in as the clip has it. Where the other end
    /// overhangs, this one takes some of the weight that presses it into the floor.
    fn least_lift(&self, stage: &FootFrame, leg: &Leg, end: usize) -> f32 {
        self.ground[end].map_or(f32::MIN, |hit| {
            stage.rise_to(&hit, self.points[end]) + leg.clearance[end].min(0.25 * leg.lowest()).min(0.0)
        })
    }

    /// The lift of a foot that follows the ground under it from `before`. One that is well off the floor is in no hurry.
    pub fn follow(&self, stage: &FootFrame, leg: &Leg, before: f32, last: Option<&LastFrame>) -> f32 {
        let (config, resting, max_step) = (stage.config, self.resting_lift(stage, leg), max_step(stage, leg, last));
        let grounded =
            share_between(2.0, 1.0, leg.lowest() / (config.contact_height * leg.rig.length).max(f32::MIN_POSITIVE));
        let half_life = lerp(config.raise_half_life, config.lower_half_life, grounded * stage.firmness);
        let eased = (resting - before).abs() * decay(half_life, stage.dt);
        approach(before, resting, (eased * stage.firmness).max(max_step * grounded * stage.firmness))
    }

    /// The lift of a locked foot. If the host says that it is planted, whatever gap the clip leaves under it is pressed out,
    /// so that it stands still on the ground. A contact that was only detected may have come early, and keeps its gap.
    pub fn press(&self, stage: &FootFrame, leg: &Leg, last: &LastFrame) -> Option<f32> {
        let max_step = max_step(stage, leg, Some(last));
        let (touching, gap) = (stage.rise_onto(self.points, self.ground)?, -stage.rise_onto(last.solved, self.ground)?);
        let eased = (gap.abs() * decay(stage.config.lower_half_life, stage.dt)).min(max_step);
        // A foot that has landed sooner than was expected has no time to ease. Out in front, it is about to take the weight.
        let is_leading = (leg.input.pose.ankle - leg.input.pose.hip).dot(leg.travel.velocity) > 0.0;
        let late = (gap - leg.lowest().max(0.0)).min(if is_leading { 2.0 * max_step } else { max_step });
        let (goal, least_step) = match leg.input.contact {
            Some(_) => ((leg.lowest() + 0.5 * EVEN * leg.rig.length).min(0.0), 0.0),
            None => (leg.lowest(), leg.travel.velocity.length() / leg.travel.stride * stage.dt),
        };
        Some(touching + approach(gap, goal, eased.max(late).max(least_step) * stage.firmness))
    }

    /// Raises a foot at `lift` out of the ground. An end that has run into a riser, and would have to jump, waits where it
    /// was while it rises. Gives the change.
    pub fn keep_out(&self, stage: &FootFrame, leg: &Leg, lift: f32, last: Option<&LastFrame>) -> Vec3 {
        let sunk = [0, 1].map(|end| (self.least_lift(stage, leg, end) - lift).max(0.0));
        let end = usize::from(sunk[1] > sunk[0]);
        let Some(last) = last else { return stage.up * (sunk[end] * stage.firmness) };
        let to_last = last.solved[end] - self.points[end] - stage.up * lift;
        let max_step = max_step(stage, leg, Some(last));
        let most = to_last.dot(stage.up).max(0.0) + max_step;
        if sunk[end] <= most {
            return stage.up * (sunk[end] * stage.firmness);
        }
        let was_clear = stage
            .ground_under(last.solved[end], leg.rig)
            .is_none_or(|hit| (hit.point - last.solved[end]).dot(stage.up) < max_step);
        (if was_clear { stage.level(to_last) } else { Vec3::ZERO } + stage.up * most) * stage.firmness
    }
}

/// The most that a foot's height should change in this frame.
fn max_step(stage: &FootFrame, leg: &Leg, last: Option<&LastFrame>) -> f32 {
    let travelled =
        last.map_or(0.0, |last| last.moved(stage, leg).length().max(leg.travel.velocity.length() * stage.dt));
    LIFT_SPEED * leg.rig.length * stage.dt + travelled
}

/// Lays the sole along the ground under its print, by `share` of the way.
pub(super) fn lay(stage: &FootFrame, leg: &Leg, placement: &mut FootPlacement, share: f32) {
    let heel = leg.print_of(placement.points(stage, leg));
    let print = stage.footprint(heel, leg.forward, leg.rig);
    let tilt = stage.sole_tilt(print, leg.forward);
    let overhangs = stage.overhangs([heel, heel + leg.along(stage, stage.grade(tilt))], print, leg.rig);
    placement.tilt = placement.tilt.lerp(tilt, share);
    placement.flatness = [0, 1].map(|end| lerp(placement.flatness[end], f32::from(overhangs[end]), share));
}

/// One ray under the ankle, and an offset that eases after it. Gives the offset before easing, and the ground.
pub(super) fn rest_ankle(stage: &FootFrame, leg: &Leg, placement: &mut FootPlacement) -> (Vec3, Option<Hit>) {
    let (config, up) = (stage.config, stage.up);
    let ankle = leg.input.pose.ankle + placement.shift.value;
    let ground = stage.ground_under(ankle, leg.rig).filter(|hit| stage.is_walkable(hit));
    let foot_height = config.foot_height.unwrap_or(leg.rig.ankle_height);
    let target = ground.map_or(Vec3::ZERO, |hit| {
        let raised = if config.lift_along_normal { hit.normal } else { up / hit.normal.dot(up) };
        up * stage.height(hit.point) + (raised - up) * foot_height
    });
    let (tilt, share) =
        (ground.map_or(Vec3::ZERO, |hit| stage.limited_tilt(hit.normal)), decay(config.tilt_half_life, stage.dt));
    (placement.tilt, placement.flatness) =
        (placement.tilt.lerp(tilt, share), placement.flatness.map(|flat| flat * (1.0 - share)));
    let half_life =
        if placement.lift.dot(up) > target.dot(up) { config.lower_half_life } else { config.raise_half_life };
    placement.lift += (target - placement.lift) * decay(half_life, stage.dt);
    (target, ground)
}
