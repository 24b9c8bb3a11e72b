//! A swinging foot: where it will land, and how to get there over what is in the way.
//!
//! The solver sees no clip, so it expects each swing to last as long as the last one did, and to end at the same place
//! relative to the root.

use super::foot::{Foot, LastFrame, Leg, Stage};
use crate::math::share_between;
use crate::query::{Hit, Motion, Probe};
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
/// The gaps between the samples that a foot spans when its landing place is chosen.
const SPAN: usize = 4;
/// How many samples either way it may be moved.
const LEEWAY: usize = 3;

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
    foothold: Option<Vec3>,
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
        let (animated, points) = (leg.animated(), self.points(stage, leg));
        let moved = stage.level(animated[0] + animated[1] - last.animated[0] - last.animated[1]) * 0.5;
        let heel = leg.print(animated, leg.forward);
        let blind = moved * (BLIND_HORIZON / stage.dt);
        let to_go = self.swing.last.map_or(blind * 2.0, |(duration, landed_at)| {
            let time_left = (duration - self.swing.elapsed).max(0.0);
            let root_velocity = (stage.root.position - last.root) / stage.dt;
            let expected = stage.level(stage.root.transform_point(landed_at) + root_velocity * time_left - heel);
            let has_passed_it = time_left < 0.5 * duration && expected.dot(moved) < 0.0;
            let overdue = if has_passed_it {
                1.0
            } else {
                share_between(0.0, 0.5 * BLIND_HORIZON, self.swing.elapsed - duration)
            };
            expected.lerp(blind * 0.3, overdue)
        });

        // Whatever the last step did, a foot at full speed is not about to land.
        let body_moved = stage.level(stage.root.position - last.root).length();
        let is_flying = moved.length() > 2.0 * body_moved + 0.5 * leg.rig.length * stage.dt;
        let to_go = if is_flying && to_go.dot(blind) < 1.5 * blind.length_squared() { blind * 1.5 } else { to_go };
        let to_go = self.swing.within_stopping_distance(stage, leg, to_go, moved.length() / stage.dt);

        let print = self.choose_foothold(stage, leg, heel + to_go);
        self.tilt_goal = stage.sole_tilt(print, leg.forward);
        // A clip skims the floor as it lands, which leaves no time to drop once an edge is passed. So get past it
        // early.
        self.swing.lead_goal = (to_go * 0.7).clamp_length_max(0.15 * leg.rig.length) * self.swing.hurry;
        let to_go = to_go + self.swing.placement - self.lock.shift.value - self.swing.lead;
        let landing = stage.resting_lift(leg, points.map(|point| point + to_go), print)?;

        let slope_drop = print
            .iter()
            .flatten()
            .map(|hit| hit.normal.dot(to_go) / hit.normal.dot(stage.up).max(0.5))
            .fold(0.0, f32::max);
        let step_down = resting.map_or(0.0, |resting| resting - landing - slope_drop);
        let hurry = share_between(0.03, 0.12, step_down / leg.rig.length).min(self.swing.hurry + stage.dt / HURRY_TIME);
        self.swing.hurry = self.swing.hurry.max(hurry);
        self.swing.landing = self.swing.last.map(|(duration, _)| {
            // A foot that is put further out needs the hip lower.
            (landing - 0.6 * self.swing.placement.length(), (duration - self.swing.elapsed).max(0.0))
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
            lift = lift.max(toward(height - tilted_by, 0.8 * distance - 0.1 * leg.rig.foot_length()));
            plank[1] = (point, height);
        }
        // Ground that is still underfoot holds the foot up until it has passed.
        Some(lift.max(resting.map_or(lift, |resting| resting.min(before))))
    }

    /// Moves the landing place along the foot, if need be, so that neither heel nor toe is near an edge.
    fn choose_foothold(&mut self, stage: &Stage, leg: &Leg, natural: Vec3) -> [Option<Hit>; 2] {
        let (forward, spacing) = (leg.forward, leg.rig.foot_length() / SPAN as f32);
        let offset_of = |foothold: Vec3| (foothold - natural).dot(forward);
        let is_near = |foothold: &Vec3| stage.level(*foothold - natural).length() <= (LEEWAY + 1) as f32 * spacing;
        self.swing.foothold = self.swing.foothold.filter(is_near);

        if self.swing.foothold.is_none() {
            let ends = [-1.0, SPAN as f32 + 1.0]
                .map(|index| stage.ground_under(natural + forward * (index * spacing), leg.rig));
            if unevenness(ends[0], ends[1], leg) < 0.02 * leg.rig.length {
                self.swing.placement = Vec3::ZERO;
                return ends;
            }
            let samples: [Option<Hit>; SPAN + 2 * LEEWAY + 3] = core::array::from_fn(|index| {
                stage.ground_under(natural + forward * ((index as f32 - (LEEWAY + 1) as f32) * spacing), leg.rig)
            });
            let cost = |heel: usize| {
                let shift = spacing * heel.abs_diff(LEEWAY + 1) as f32;
                let edge = |index: usize| unevenness(samples[index], samples[index + 1], leg);
                let under_the_foot: f32 = (heel..heel + SPAN).map(edge).sum();
                let near_an_end = edge(heel) + edge(heel + SPAN - 1) + 0.6 * (edge(heel - 1) + edge(heel + SPAN));
                // A riser just beyond either end has to be got over in no distance at all.
                let riser = |inner: usize, outer: usize| {
                    samples[inner]
                        .zip(samples[outer])
                        .map_or(0.0, |(inner, outer)| (outer.point - inner.point).dot(inner.normal).max(0.0))
                };
                under_the_foot
                    + near_an_end
                    + 0.8 * (riser(heel, heel - 1) + riser(heel + SPAN, heel + SPAN + 1))
                    + 0.2 * shift
                    + 3.0 * (shift - 0.25 * leg.rig.length).max(0.0)
            };
            let best =
                (1..=2 * LEEWAY + 1).min_by(|&one, &other| cost(one).total_cmp(&cost(other))).unwrap_or(LEEWAY + 1);
            self.swing.foothold = Some(natural + forward * ((best as f32 - (LEEWAY + 1) as f32) * spacing));
        }
        self.swing.placement = forward * self.swing.foothold.map_or(0.0, offset_of);
        stage.footprint(natural + self.swing.placement, forward, leg.rig)
    }
}

/// How far two samples of the ground are from lying in one plane.
fn unevenness(one: Option<Hit>, other: Option<Hit>, leg: &Leg) -> f32 {
    match (one, other) {
        (Some(one), Some(other)) => {
            (other.point - one.point).dot(one.normal).abs().max((other.point - one.point).dot(other.normal).abs())
        }
        (None, None) => 0.0,
        _ => 0.5 * leg.rig.length,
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
