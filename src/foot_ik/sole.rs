//! Resting a whole sole on the ground, from a ray under heel and toe.

use super::foot::{Foot, Leg, Stage};
use crate::query::Hit;
use crate::smoothing::{approach, decay};
use glam::Vec3;

/// How fast a foot is raised or lowered, in leg lengths a second, on top of its speed over the ground. It outruns any
/// real slope, so there the foot is exact, and only a jump in the ground is spread out.
const LIFT_SPEED: f32 = 3.0;

/// Heel and toe with everything but the lift applied, and the ground under each.
#[derive(Clone, Copy)]
struct Sole {
    points: [Vec3; 2],
    ground: [Option<Hit>; 2],
}

impl Sole {
    /// The least lift that keeps one end out of the ground, or as far in as the clip has it.
    fn least_lift(&self, stage: &Stage, leg: &Leg, end: usize) -> f32 {
        self.ground[end].map_or(f32::MIN, |hit| stage.rise_to(&hit, self.points[end]) + leg.clearance[end].min(0.0))
    }
}

impl Foot {
    fn probe_sole(&self, stage: &Stage, leg: &Leg) -> Sole {
        let points = self.points(stage, leg);
        Sole { points, ground: points.map(|point| stage.ground_under(point, leg.rig)) }
    }

    fn aim_tilt(&mut self, stage: &Stage, leg: &Leg) {
        let print = stage.footprint(leg.print(self.points(stage, leg), leg.forward), leg.forward, leg.rig);
        self.tilt_goal = stage.sole_tilt(print, leg.forward);
    }

    /// The foot's lower end is kept as far from the ground as the clip has it from its floor.
    pub fn rest_sole(&mut self, stage: &Stage, leg: &Leg, root_rise: f32, was_locked: bool) -> (Vec3, Option<Hit>) {
        if self.is_fresh(stage) {
            self.aim_tilt(stage, leg);
            self.tilt = self.tilt_goal;
        }
        // The foot keeps its height in the world, whatever the capsule did.
        let before = self.lift.dot(stage.up) - root_rise;
        let travelled = self.last.map_or(0.0, |last| {
            let (body, foot) = (stage.root.position - last.root, leg.animated()[0] - last.animated[0]);
            stage.level(body).length().max(stage.level(foot).length() * f32::from(!self.planted))
        });
        let max_step = LIFT_SPEED * leg.rig.length * stage.dt + 1.2 * travelled;
        let highest = before + max_step;

        let mut sole = self.probe_sole(stage, leg);
        let resting = stage.resting_lift(leg, sole.points, sole.ground);
        let swings = !self.planted && stage.config.look_ahead;
        let planned = swings.then(|| self.plan_swing(stage, leg, before, resting)).flatten();
        if planned.is_none() && !(was_locked && self.lock.is_held()) {
            self.aim_tilt(stage, leg);
        }
        let stubbed = self.stop_at_riser(stage, leg, &mut sole, highest);

        let resting = stage.resting_lift(leg, sole.points, sole.ground).unwrap_or(0.0);
        let wanted = match planned {
            _ if self.is_fresh(stage) => resting,
            _ if stubbed && !self.planted => highest,
            Some(planned) => approach(before, planned, max_step),
            None => {
                let eased =
                    (resting - before).abs() * decay(stage.config.lower_half_life / stage.firmness.max(0.3), stage.dt);
                approach(before, resting, eased.max(max_step * stage.firmness))
            }
        };
        let least = sole.least_lift(stage, leg, 0).max(sole.least_lift(stage, leg, 1));
        let sunk = (least - wanted).max(0.0);
        self.spare = if planned.is_some() { (wanted - least).clamp(0.0, leg.rig.length) } else { 0.0 };
        let leftover = stage.level(self.lift) * (1.0 - decay(stage.config.air_half_life, stage.dt));
        self.lift = leftover + stage.up * (wanted + sunk * stage.firmness);
        (self.lift, sole.ground[leg.pivot()].or(sole.ground[1 - leg.pivot()]))
    }

    /// An end that has run into a riser, and would have to jump above `highest`, stays where it was instead.
    fn stop_at_riser(&mut self, stage: &Stage, leg: &Leg, sole: &mut Sole, highest: f32) -> bool {
        let Some(last) = self.last.filter(|_| stage.firmness == 1.0) else { return false };
        let Some(end) = (0..2).find(|&end| sole.least_lift(stage, leg, end) > highest) else { return false };
        let before = self.lock.shift;
        self.lock.shift.value += stage.level(last.solved[end] - sole.points[end]);
        self.lock.shift.velocity = Vec3::ZERO;
        let stopped = self.probe_sole(stage, leg);
        let helps = (0..2).all(|end| stopped.least_lift(stage, leg, end) <= highest);
        if helps && self.lock.shift.value.length() <= leg.rig.length {
            *sole = stopped;
            return true;
        }
        self.lock.shift = before;
        false
    }
}
