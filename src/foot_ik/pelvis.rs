//! Pelvis: as high as the clip has it over the ground, and low enough for every foot, now and at its next step.

use super::foot::{Foot, Trodden};
use super::io::{Detail, LegInput};
use super::reach::Reach;
use super::rig::LegRig;
use super::stage::Stage;
use crate::math::{lerp, share_between, sqrt, tip};
use crate::smoothing::{Spring, approach, decay, ease};
use glam::{Quat, Vec3};

/// How far downhill of its feet a moving body is carried on a grade of one: what it covers in this many seconds, up to
/// this many leg lengths. That turns the stride toward the slope, so one leg is less stretched and the other less folded.
const DOWNHILL: [f32; 2] = [0.15, 0.35];
/// The furthest from under its hip that this leaves a foot, in leg lengths.
const TRAILING: f32 = 0.6;
/// A foot on the ground, or coming in to it, that is further than this from under its hip holds it back.
const FURTHEST: f32 = 0.8;
/// The half-life of the downhill shift, of the ground's grade and of the body's tilt, in seconds: a quarter of a step.
const HALF_LIFE: f32 = 0.1;
/// The pelvis eases toward the height that a step will need, from and to this many of its half-lives before that step.
const NOTICE: [f32; 2] = [3.5, 1.5];
/// The rate of climb or descent at which the knees are kept fully flexed, in leg lengths a second.
const FLEXED: f32 = 0.15;
/// The furthest that it rests from the ramp through its footholds, in leg lengths: half of a riser.
const OFF_RAMP: f32 = 0.1;
/// The furthest that its goal is put from it on the level, in leg lengths. With the default half-lives that is 5 g.
const MAX_PULL: f32 = 0.1;
/// Off the flat it stays lower for a step that is in doubt, by this many leg lengths for each second of that.
const CAUTION: f32 = 0.3;
/// The fastest that a leg pulls it down, in leg lengths a second. Past that the foot leaves the ground instead.
const MAX_FORCED: f32 = 2.5;
/// The furthest that it is lowered to keep a foot in reach, in leg lengths under the ground's mean.
const MAX_DROP: f32 = 0.9;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pelvis {
    /// Along the up axis. Its velocity is relative to the ground's grade, and not to the root.
    pub height: Spring<f32>,
    /// Across it.
    pub slide: Spring<Vec3>,
    /// How far the body's up is from the world's.
    pub tilt: Spring<Vec3>,
    /// The [grade](Stage::grade) of the ground that it is going over.
    pub grade: Vec3,
    /// From 0 to 1: how far the knees are kept bent, as they are on the move over anything but the flat.
    pub flex: f32,
    /// Whether it was put in place on the last frame, with no velocity to go by.
    pub was_fresh: bool,
}

/// One leg, once its foot has been placed.
pub(super) struct Support<'a> {
    pub rig: &'a LegRig,
    pub input: &'a LegInput,
    pub foot: &'a Foot,
    pub trodden: Trodden,
}

/// How the root moves this frame, over the ground.
#[derive(Clone, Copy)]
pub(super) struct Ride {
    pub moved: Vec3,
    pub velocity: Vec3,
    /// What the clip's stride is scaled by.
    pub stride: f32,
    /// The mean of the animated hips.
    pub pivot: Vec3,
}

impl Pelvis {
    pub fn offset(&self, up: Vec3) -> Vec3 {
        up * self.height.value + self.slide.value
    }

    pub fn rotation(&self, up: Vec3, weight: f32) -> Quat {
        tip(up, self.tilt.value * weight)
    }

    pub fn is_tilted(&self) -> bool {
        self.tilt.value != Vec3::ZERO
    }

    /// How far its tilt moves a hip that is `arm` from its pivot.
    pub(super) fn turned(&self, stage: &Stage, arm: Vec3) -> Vec3 {
        if self.is_tilted() { self.rotation(stage.up, 1.0) * arm - arm } else { Vec3::ZERO }
    }

    pub(super) fn follow(&mut self, stage: &Stage, legs: &[Support], ride: &Ride) {
        let is_fresh = legs.iter().all(|leg| leg.trodden.is_fresh);
        if is_fresh || legs.iter().all(|leg| leg.input.weight == 0.0) {
            *self = Self::default();
        }
        let half_life = if is_fresh { 0.0 } else { HALF_LIFE };
        self.lean_with_ground(stage, legs, ride.pivot, 1.5 * half_life);
        if !stage.config.pelvis_spring || stage.detail == Detail::Off {
            return self.ease_after_lowest_foot(stage, legs);
        }
        let length = legs.iter().map(|leg| leg.rig.length).fold(0.0, f32::max);
        if stage.looks_ahead() {
            let grades =
                legs.iter().filter(|leg| !(self.was_fresh && leg.foot.planted)).filter_map(|leg| leg.foot.grade);
            self.grade = self.grade.lerp(mean(grades), if self.was_fresh { 1.0 } else { decay(half_life, stage.dt) });
        } else {
            // With no footholds to go by, the grade is that of the root's path over the last leg's length.
            let (direction, run) = stage.level(ride.moved).normalize_and_length();
            self.grade += (direction * ride.moved.dot(stage.up) - self.grade * run) / (run + length);
        }
        let climb = self.grade.length() * ride.velocity.length() / length;
        self.flex = lerp(self.flex, (climb / FLEXED).min(1.0), decay(half_life, stage.dt));
        let downhill = (DOWNHILL[0] * ride.velocity.length()).min(DOWNHILL[1] * length);
        let upright = 1.0 - 0.5 * stage.config.body_tilt.unwrap_or(f32::from(legs.len() > 2));
        // It goes along with feet that are moved to their footholds, and never so far that one is out of reach.
        let direction = ride.velocity.normalize_or_zero();
        let lead = mean(legs.iter().filter_map(|leg| leg.foot.lead)) * self.flex;
        let slide = lead - self.grade.clamp_length_max(1.0) * (downhill * upright);
        let room = |end: usize| {
            let reach = legs.iter().filter_map(|leg| leg.foot.stride.ends[end]).map(|end| end.x.abs() * ride.stride);
            (TRAILING * length - reach.fold(0.0, f32::max)).max(0.0)
        };
        let ahead = (slide - lead).dot(direction);
        self.slide.step(slide + direction * (ahead.clamp(-room(0), room(1)) - ahead), half_life, stage.dt);
        for Support { rig, input, foot, .. } in
            legs.iter().filter(|leg| leg.foot.planted || leg.foot.swing.is_some_and(|swing| swing.arrival > 0.0))
        {
            let span = input.pose.hip + self.offset(stage.up) + self.turned(stage, input.pose.hip - ride.pivot)
                - input.pose.ankle
                - foot.placement.offset();
            let (over_hip, span) = (span.dot(stage.up).min(0.0), stage.level(span));
            let furthest = (FURTHEST * rig.length).max(stage.level(input.pose.hip - input.pose.ankle).length());
            let excess = span - span.clamp_length_max(sqrt(furthest * furthest - over_hip * over_hip));
            self.slide.value -= excess.clamp_length_max(MAX_FORCED * length * stage.dt) * input.weight;
        }
        self.ride(stage, legs, ride, length, is_fresh);
        self.was_fresh = is_fresh && ride.velocity == Vec3::ZERO;
    }

    fn ease_after_lowest_foot(&mut self, stage: &Stage, legs: &[Support]) {
        let targets = legs.iter().map(|leg| leg.trodden.target);
        let goal = targets.min_by(|one, other| one.dot(stage.up).total_cmp(&other.dot(stage.up))).unwrap_or_default();
        let (height, slide) = (self.height.value, self.slide.value);
        let share = decay(half_life(stage, height, goal.dot(stage.up)), stage.dt);
        self.height = Spring { value: height + (goal.dot(stage.up) - height) * share, velocity: 0.0 };
        self.slide = Spring { value: slide + (stage.level(goal) - slide) * share, velocity: Vec3::ZERO };
        (self.grade, self.flex) = (Vec3::ZERO, 0.0);
    }

    /// The spring lives in the world, so a step of the capsule does not move it. It goes along with the grade, so that it
    /// does not lag on a slope.
    fn ride(&mut self, stage: &Stage, legs: &[Support], ride: &Ride, length: f32, is_fresh: bool) {
        let (climb, lag) = (self.grade.dot(ride.velocity), stage.config.pelvis_lower_half_life);
        let weighted = || legs.iter().filter(|leg| leg.input.weight > 0.0);
        let carried = |leg: &Support| self.turned(stage, leg.input.pose.hip - ride.pivot) + self.slide.value;
        let reach = |leg: &Support| Reach::of(leg.rig, &leg.input.pose, stage.up, stage.config, self.flex);
        // Each foot's floor, carried along the grade to under the hips.
        let ground = mean(weighted().map(|leg| {
            stage.height(leg.trodden.floor) + self.grade.dot(ride.pivot + self.slide.value - leg.trodden.floor)
        }));
        // It never sinks far below the root's level, where an upper leg would be reaching up for its foot.
        let has_upper_leg =
            legs.len() > 2 || legs.iter().any(|leg| leg.foot.planted && stage.height(leg.trodden.floor) > 0.0);
        let level = if has_upper_leg { -stage.height(ride.pivot).max(0.0) - 0.5 * OFF_RAMP * length } else { f32::MIN };
        let deepest = (ground - MAX_DROP * length).max(level);
        // For each leg, now or as it lands: the height that leaves its knee as the clip has it, and the most that it allows.
        let heights = |reach: Reach, change: Vec3| [reach.slack(change), reach.room_up(change)];
        let now = |leg: &Support| heights(reach(leg), carried(leg) - leg.foot.placement.offset() * leg.input.weight);
        let coming = |leg: &Support| {
            let (ending, offset) = leg.trodden.ending?;
            let reach = reach(leg).posed(leg.input.pose.hip - stage.root.position - ending.ankle);
            let heights = heights(reach, carried(leg) - offset * leg.input.weight);
            Some((
                heights.map(|height| height - climb * ending.time_left - ending.doubt * self.flex * CAUTION * length),
                ending.time_left - ending.doubt,
            ))
        };
        let bearing =
            || weighted().filter(|leg| leg.foot.planted || leg.trodden.ending.is_none() || leg.trodden.may_skid);
        let next_landing = weighted().filter_map(coming).min_by(|one, other| one.1.total_cmp(&other.1));
        let rest = match bearing().next() {
            Some(_) if stage.probes_soles() && !self.is_tilted() => mean(bearing().map(|leg| now(leg)[0])),
            // A runner going up lands on a bent knee, and pushes up from that.
            None => next_landing.map_or(ground, |([at_ease, _], _)| at_ease.min(0.5 * (at_ease + ground))),
            Some(_) => ground,
        };
        // Over more than a riser a step, it goes along the ramp.
        let rest = approach(ground, rest, OFF_RAMP * length);

        // What the legs allow now: the feet on the ground come first, then the steps ahead, then the swinging knees.
        let limits = |leg: &Support| {
            let (foot, change) = (leg.foot, carried(leg) - leg.foot.placement.offset() * leg.input.weight);
            (
                -reach(leg).room_down(change) - foot.spare,
                reach(leg).room_when_taut(change) + foot.tiptoe * (1.0 - foot.aloft),
            )
        };
        let planted = || weighted().filter(|leg| leg.foot.planted).map(limits);
        let highest = planted().map(|(_, highest)| highest).fold(f32::MAX, f32::min).max(deepest);
        let lowest = planted().map(|(lowest, _)| lowest).fold(deepest, f32::max).min(highest);

        let unfolded = weighted().map(|leg| limits(leg).0).fold(deepest, f32::max).min(highest);
        let mut goal = bearing().map(|leg| now(leg)[1]).fold(rest, f32::min).max(unfolded);
        for ([_, ceiling], time_left) in weighted().filter_map(coming) {
            let urgency = ease(share_between(NOTICE[0] * lag, NOTICE[1] * lag, time_left));
            goal = goal.min(lerp(rest.max(unfolded), ceiling, urgency));
        }

        let before = self.height.value - ride.moved.dot(stage.up);
        let mut eased = Spring { value: before + climb * stage.dt, velocity: self.height.velocity };
        let pull = if is_fresh { f32::MAX } else { MAX_PULL * length + climb.abs() * lag };
        let goal = approach(eased.value, goal.max(lowest), pull);
        eased.step(goal, if is_fresh { 0.0 } else { half_life(stage, eased.value, goal) }, stage.dt);
        // A leg at the end of its travel moves the pelvis, whatever the spring says.
        let most = if is_fresh || self.was_fresh { f32::MAX } else { (MAX_FORCED * length + climb.abs()) * stage.dt };
        let forced = (eased.value.min(highest).max(lowest) - eased.value).clamp(-most, most) * stage.firmness;
        self.height = Spring { value: eased.value + forced, velocity: eased.velocity + forced / lag.max(stage.dt) };
    }

    /// Fits a plane to the feet, by least squares.
    fn lean_with_ground(&mut self, stage: &Stage, legs: &[Support], pivot: Vec3, half_life: f32) {
        let share = stage.config.body_tilt.unwrap_or(f32::from(legs.len() > 2));
        if share == 0.0 && self.tilt == Spring::default() {
            return;
        }
        let place = |leg: &Support| leg.input.pose.ankle + leg.foot.placement.offset() - pivot;
        let middle = mean(legs.iter().map(place));
        let slope_along = |axis: Vec3| {
            let (mut rise, mut spread) = (0.0, 0.0);
            for leg in legs {
                let (arm, foot) = ((place(leg) - middle).dot(axis), leg.rig.foot_length());
                rise += arm * leg.foot.placement.lift.dot(stage.up);
                // Feet that are close together must not make a steep slope of a small bump.
                spread += arm * arm + foot * foot;
            }
            axis * (rise / spread).clamp(-1.0, 1.0)
        };
        let gradient = slope_along(stage.forward) + slope_along(stage.up.cross(stage.forward));
        let goal = (stage.up - gradient * share).normalize_or(stage.up) - stage.up;
        self.tilt.step(goal, half_life, stage.dt);
    }
}

fn half_life(stage: &Stage, from: f32, to: f32) -> f32 {
    if to < from { stage.config.pelvis_lower_half_life } else { stage.config.pelvis_raise_half_life }
}

/// Zero if there are none.
pub(super) fn mean<T: Default + core::ops::Add<Output = T> + core::ops::Div<f32, Output = T>>(
    values: impl Iterator<Item = T>,
) -> T {
    let (sum, count) = values.fold((T::default(), 0.0f32), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}
