//! Resting a whole sole on the ground, from a ray under heel and toe.

use super::foot::Foot;
use super::stage::{Leg, Stage};
use crate::math::share_between;
use crate::query::Hit;
use crate::smoothing::{approach, decay};
use glam::Vec3;

/// How fast a foot is raised or lowered, in leg lengths a second, on top of its speed over the ground. It outruns any
/// real slope, so there the foot is exact, and only a jump in the ground is spread out.
const LIFT_SPEED: f32 = 1.8;
/// As multiples of that: the fastest that a foot eases to its rest, the most that a steered one is jumped up by rather
/// than be stopped at an edge, and the fastest that one creeps up ground that is too steep to stand on.
const HASTE: f32 = 1.3;
const STUB: f32 = 0.6;
const UP_A_FACE: f32 = 0.25;
/// How far into such ground a foot is still only touching it, in leg lengths.
const TOUCHING: f32 = 0.054;
/// A planted foot that is this near to ground, in leg lengths, stays on it wherever the body has got to.
const RESTING: f32 = 0.15;
/// What each leg length of clearance adds to the half-life of a foot that is not steered, in seconds.
const ALOFT_HALF_LIFE: f32 = 0.2;
/// The furthest that a foot is held back by a riser and by a wall, in leg lengths. Past that it goes through.
const HELD_BY_RISER: f32 = 0.7;
const HELD_BY_WALL: f32 = 0.3;

/// Heel and toe with everything but the lift applied, and the ground under each.
#[derive(Clone, Copy, Default)]
struct Sole {
    points: [Vec3; 2],
    ground: [Option<Hit>; 2],
}

impl Sole {
    /// The least lift that keeps one end out of the ground, or as far in as the clip has it. Where the other end
    /// overhangs, this one takes some of the weight that presses it into the floor.
    fn least_lift(&self, stage: &Stage, leg: &Leg, end: usize) -> f32 {
        self.ground[end].map_or(f32::MIN, |hit| {
            stage.rise_to(&hit, self.points[end]) + leg.clearance[end].min(leg.lowest() / 3.0).min(0.0)
        })
    }
}

impl Foot {
    fn probe_sole(&self, stage: &Stage, leg: &Leg) -> Sole {
        let points = self.points(stage, leg);
        Sole { points, ground: points.map(|point| stage.ground_under(point, leg.rig)) }
    }

    fn aim_tilt(&mut self, stage: &Stage, leg: &Leg) {
        let print = stage.footprint(leg.print_of(self.points(stage, leg)), leg.forward, leg.rig);
        self.tilt_goal = stage.sole_tilt(print, leg.forward);
    }

    /// Puts the foot at its `steered` lift, or else keeps its lower end as far from the ground as the clip has it from
    /// its floor. `before` is the lift that would leave it where it was.
    pub(super) fn rest_sole(
        &mut self,
        stage: &Stage,
        leg: &Leg,
        before: f32,
        steered: Option<f32>,
        was_locked: bool,
    ) -> (Vec3, Option<Hit>) {
        let (is_fresh, planted, length) = (self.is_fresh(stage), self.contact.planted, leg.rig.length);
        if is_fresh {
            self.aim_tilt(stage, leg);
            self.tilt = self.tilt_goal;
        }
        let travelled = self.last.map_or(0.0, |last| {
            let (body, foot) = (stage.root.position - last.root, leg.animated()[0] - last.animated[0]);
            stage.level(body).length().max(stage.level(foot).length() * f32::from(!planted))
        });
        let max_step = LIFT_SPEED * length * stage.dt + 1.2 * travelled;
        let highest = steered.map_or(before + max_step, |steered| steered.max(before) + STUB * max_step);

        let is_clear = self.swing.as_ref().is_some_and(|swing| swing.is_well_clear(leg));
        let mut sole = if is_clear { Sole::default() } else { self.probe_sole(stage, leg) };
        if steered.is_none() && !(was_locked && self.lock.is_held()) {
            self.aim_tilt(stage, leg);
        }
        let is_stubbed = self.stop_at_riser(stage, leg, &mut sole, highest, max_step);
        sole.ground =
            core::array::from_fn(|end| sole.ground[end].filter(|hit| self.can_rest_on(stage, leg, hit, end, max_step)));

        let resting = stage.resting_lift(leg, sole.points, sole.ground).unwrap_or(0.0);
        let wanted = match steered {
            Some(steered) => steered,
            None if is_fresh => resting,
            None if is_stubbed && !planted => highest,
            None => {
                // A foot that is well off the floor is in no hurry to follow the ground.
                let aloft = if planted { 0.0 } else { (leg.lowest() / length).max(0.0) };
                let share =
                    decay(stage.config.lower_half_life / stage.firmness.max(0.3) + ALOFT_HALF_LIFE * aloft, stage.dt);
                let least_step = max_step * stage.firmness * share_between(stage.config.contact_height, 0.0, aloft);
                approach(before, resting, ((resting - before).abs() * share).min(HASTE * max_step).max(least_step))
            }
        };
        let least = sole.least_lift(stage, leg, 0).max(sole.least_lift(stage, leg, 1));
        if let Some(swing) = self.swing.as_mut().filter(|_| steered.is_some()) {
            self.spare = (wanted - least).min(leg.lowest() - swing.tucked(leg)).max(0.0);
            swing.plan.iter_mut().filter(|_| is_stubbed).for_each(|plan| plan.made_for = None);
        }
        let sunk = (least - wanted).max(0.0).min(if is_fresh { f32::MAX } else { max_step });
        let leftover = stage.level(self.lift) * (1.0 - decay(stage.config.air_half_life, stage.dt));
        self.lift = leftover + stage.up * (wanted + sunk * stage.firmness);
        (self.lift, sole.ground[leg.pivot()].or(sole.ground[1 - leg.pivot()]))
    }

    /// Whether heel or toe goes on top of this ground. Otherwise it hangs over it, or stays in it.
    fn can_rest_on(&self, stage: &Stage, leg: &Leg, hit: &Hit, end: usize, max_step: f32) -> bool {
        let Some(last) = self.last else { return stage.is_within_a_walk(hit, leg.rig) };
        let (above, length) = ((hit.point - last.solved[end]).dot(stage.up), leg.rig.length);
        let is_a_climb = above > UP_A_FACE * max_step + TOUCHING * length && stage.is_a_face(hit, leg.rig);
        let is_on_it = self.contact.planted && above.abs() < RESTING * length;
        above <= stage.config.max_riser * length && !is_a_climb && (is_on_it || stage.is_within_a_walk(hit, leg.rig))
    }

    /// An end that has run into a riser, and would have to jump above `highest`, stays where it was instead. Gives
    /// whether it has, and could go on by rising.
    fn stop_at_riser(&mut self, stage: &Stage, leg: &Leg, sole: &mut Sole, highest: f32, max_step: f32) -> bool {
        let Some(last) = self.last.filter(|_| stage.firmness == 1.0) else { return false };
        let is_stuck = |foot: &Self, sole: &Sole, end: usize| {
            let least = sole.least_lift(stage, leg, end);
            let is_a_face = |hit: Hit| !stage.is_walkable(&hit) && !foot.can_rest_on(stage, leg, &hit, end, max_step);
            least > highest || (least > foot.lift.dot(stage.up) && sole.ground[end].is_some_and(is_a_face))
        };
        let Some(end) = (0..2).find(|&end| is_stuck(self, sole, end)) else { return false };
        let is_a_step = sole.ground[end].is_some_and(|hit| self.can_rest_on(stage, leg, &hit, end, 0.0));
        let before = self.lock.shift;
        self.lock.shift.value += stage.level(last.solved[end] - sole.points[end]);
        self.lock.shift.velocity = Vec3::ZERO;
        let stopped = self.probe_sole(stage, leg);
        let helps = !(0..2).any(|end| is_stuck(self, &stopped, end));
        if helps
            && self.lock.shift.value.length() <= leg.rig.length * if is_a_step { HELD_BY_RISER } else { HELD_BY_WALL }
        {
            *sole = stopped;
            return is_a_step;
        }
        self.lock.shift = before;
        false
    }
}
