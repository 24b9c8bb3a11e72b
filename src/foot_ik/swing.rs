//! A swinging foot: where it will land, and how to get there over what is in the way.
//!
//! The solver sees no clip, so it expects each swing to last as long as the last one did, and to end at the same place
//! relative to the root.

use super::foot::{Foot, LastFrame, Leg, Stage};
use crate::math::share_between;
use crate::query::{Motion, Probe};
use crate::smoothing::decay;
use glam::Vec3;

/// How far ahead, in seconds, a foot is expected to land when there is no better guess.
const BLIND_HORIZON: f32 = 0.06;
/// Enough smoothing, in seconds, to hide the steps in the speed of a clip keyed at 30 Hz.
const BRAKING_HALF_LIFE: f32 = 0.012;
/// How long a foot takes to get ahead of the animation, in seconds.
const HURRY_TIME: f32 = 0.2;
/// Longer than this, in seconds, a foot in the air was not taking a step.
const MAX_SWING: f32 = 1.5;
/// The share of the way to its landing that a hurrying foot gets ahead by, and the most that is, in leg lengths.
const LEAD: [f32; 2] = [0.7, 0.15];
/// The steps down, in leg lengths, at which a foot starts to hurry and hurries in full.
const HURRY_DROP: [f32; 2] = [0.03, 0.12];
/// How much lower the hip must be for each length that a foot is placed from its natural landing.
const DROP_PER_PLACEMENT: f32 = 0.6;
/// A foot is up to an obstacle's height after this share of the way there, less this many foot lengths.
const CLEARANCE: [f32; 2] = [0.8, 0.1];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct Swing {
    elapsed: f32,
    /// The animated foot's speed over the ground, and how fast that is falling.
    speed: f32,
    braking: f32,
    /// How long the last swing took, and where its heel came down in the root's space.
    last: Option<(f32, Vec3)>,
    /// The place chosen for the heel, when the animation's own was on an edge.
    pub foothold: Option<Vec3>,
    /// From the animation's landing place to that one.
    pub placement: Vec3,
    /// How far a foot that is stepping down runs ahead of the animation, where that is heading, and how much the foot
    /// needs it, from 0 to 1.
    pub lead: Vec3,
    lead_goal: Vec3,
    hurry: f32,
    /// How high the pelvis may be for it to land, and in how many seconds.
    pub landing: Option<(f32, f32)>,
}

impl Swing {
    /// Keeps only what it has learnt of the gait. The swing under way, if any, is not one to learn from.
    pub fn restarted(&self) -> Self {
        Self { last: self.last, elapsed: MAX_SWING, ..Self::default() }
    }

    pub fn carry(&mut self, motion: &Motion) {
        self.foothold = self.foothold.map(|point| motion.point(point));
    }

    pub fn keep_time(&mut self, stage: &Stage, before: Option<LastFrame>, was_planted: bool, planted: bool) {
        self.landing = None;
        self.lead += (core::mem::take(&mut self.lead_goal) - self.lead) * decay(BRAKING_HALF_LIFE, stage.dt);
        if !planted {
            self.elapsed += stage.dt;
        } else if !was_planted {
            // A lock holds the foot where it was on the frame before contact.
            let step = before.filter(|_| self.elapsed > 2.0 * BLIND_HORIZON && self.elapsed < MAX_SWING);
            *self = Self { last: step.map(|before| (self.elapsed, before.print)).or(self.last), ..Self::default() };
        }
    }

    /// From the animated `heel` to where it is expected to land.
    fn way_to_landing(&mut self, stage: &Stage, leg: &Leg, last: &LastFrame, heel: Vec3) -> Vec3 {
        let animated = leg.animated();
        let moved = stage.level(animated[0] + animated[1] - last.animated[0] - last.animated[1]) * 0.5;
        let blind = moved * (BLIND_HORIZON / stage.dt);
        let to_go = self.last.map_or(blind * 2.0, |(duration, landed_at)| {
            let time_left = (duration - self.elapsed).max(0.0);
            let root_velocity = (stage.root.position - last.root) / stage.dt;
            let expected = stage.level(stage.root.transform_point(landed_at) + root_velocity * time_left - heel);
            let has_passed_it = time_left < 0.5 * duration && expected.dot(moved) < 0.0;
            let overdue =
                if has_passed_it { 1.0 } else { share_between(0.0, 0.5 * BLIND_HORIZON, self.elapsed - duration) };
            expected.lerp(blind * 0.3, overdue)
        });

        // Whatever the last step did, a foot at full speed is not about to land.
        let body_moved = stage.level(stage.root.position - last.root).length();
        let is_flying = moved.length() > 2.0 * body_moved + 0.5 * leg.rig.length * stage.dt;
        let to_go = if is_flying && to_go.dot(blind) < 1.5 * blind.length_squared() { blind * 1.5 } else { to_go };
        self.within_stopping_distance(stage, leg, to_go, moved.length() / stage.dt)
    }

    /// A foot that is low and slowing is about to land, whatever the last step did.
    fn within_stopping_distance(&mut self, stage: &Stage, leg: &Leg, to_go: Vec3, speed: f32) -> Vec3 {
        let braking = (core::mem::replace(&mut self.speed, speed) - speed) / stage.dt;
        self.braking += (braking - self.braking) * decay(BRAKING_HALF_LIFE, stage.dt);
        let is_low = leg.clearance[leg.pivot()] < 1.5 * stage.config.contact_height * leg.rig.length;
        let is_late = self.last.is_none_or(|(duration, _)| self.elapsed > 0.5 * duration);
        if is_low && is_late && self.braking > 0.0 {
            to_go.clamp_length_max(0.5 * speed * speed / self.braking)
        } else {
            to_go
        }
    }

    /// The time since it lifted or until it should land, whichever is less.
    pub fn time_from_ground(&self) -> f32 {
        self.last.map_or(0.0, |(duration, _)| self.elapsed.min(duration - self.elapsed).max(0.0))
    }
}

impl Foot {
    /// This frame's lift on the way from `before` to the landing place, or `None` if no ground is seen there.
    pub fn plan_swing(&mut self, stage: &Stage, leg: &Leg, before: f32, resting: Option<f32>) -> Option<f32> {
        let last = self.last?;
        let (heel, points) = (leg.print(leg.animated(), leg.forward), self.points(stage, leg));
        let to_go = self.swing.way_to_landing(stage, leg, &last, heel);
        let print = self.choose_foothold(stage, leg, heel + to_go);
        self.tilt_goal = stage.sole_tilt(print, leg.forward);
        // A clip skims the floor as it lands, which leaves no time to drop once an edge is passed. So get past it
        // early.
        self.swing.lead_goal = (to_go * LEAD[0]).clamp_length_max(LEAD[1] * leg.rig.length) * self.swing.hurry;
        let to_go = to_go + self.swing.placement - self.lock.shift.value - self.swing.lead;
        let landing = stage.resting_lift(leg, points.map(|point| point + to_go), print)?;

        let slope_drop = print
            .iter()
            .flatten()
            .map(|hit| hit.normal.dot(to_go) / hit.normal.dot(stage.up).max(0.5))
            .fold(0.0, f32::max);
        let step_down = resting.map_or(0.0, |resting| resting - landing - slope_drop);
        let hurry = share_between(HURRY_DROP[0], HURRY_DROP[1], step_down / leg.rig.length)
            .min(self.swing.hurry + stage.dt / HURRY_TIME);
        self.swing.hurry = self.swing.hurry.max(hurry);
        self.swing.landing = self.swing.last.map(|(duration, _)| {
            // A foot that is put further out needs the hip lower.
            (landing - DROP_PER_PLACEMENT * self.swing.placement.length(), (duration - self.swing.elapsed).max(0.0))
        });

        let gained = (points[0] + points[1] - last.solved[0] - last.solved[1]).dot(to_go.normalize_or_zero()) * 0.5;
        let step = gained.max(0.2 * leg.rig.length * stage.dt);
        let toward = |goal: f32, distance: f32| before + (goal - before) * step / (step + distance.max(0.0));
        let mut lift = toward(landing, to_go.length());
        let end = usize::from((points[1] - points[0]).dot(to_go) >= 0.0);
        let (lead, tilted_by) = (points[end], stage.height(points[end]) - leg.clearance[end]);
        let mut plank = [(lead, before + tilted_by), (lead + to_go, landing + tilted_by)];
        for _ in 0..2 {
            let Some((point, height)) = highest_under(stage, leg, plank) else { break };
            let distance = stage.level(point - lead).length();
            lift = lift.max(toward(height - tilted_by, CLEARANCE[0] * distance - CLEARANCE[1] * leg.rig.foot_length()));
            plank[1] = (point, height);
        }
        // Ground that is still underfoot holds the foot up until it has passed.
        Some(lift.max(resting.map_or(lift, |resting| resting.min(before))))
    }
}

/// Lowers a plank onto the ground between two points, each with a height above the root. Gives where it comes to
/// rest, if that is above the line between them.
fn highest_under(stage: &Stage, leg: &Leg, ends: [(Vec3, f32); 2]) -> Option<(Vec3, f32)> {
    let (radius, raised) = (0.01 * leg.rig.length, 0.4 * leg.rig.length);
    let [from, to] = ends.map(|(point, height)| point + stage.up * (height + raised + radius - stage.height(point)));
    let answer =
        stage.scout.sweep(Probe::Foot, from.midpoint(to), (to - from) * 0.5, radius, -stage.up, raised - radius);
    answer.hit().map(|hit| (hit.point, stage.height(hit.point)))
}
