//! Pelvis adjustment: a spring toward the clip's height over the ground, limited so that no leg overextends, now or at
//! its next landing or push-off.

use super::als;
use super::frame::{FootFrame, MAX_ACCELERATION};
use super::io::Detail;
use super::stride_warping::is_a_run;
use super::support::{Deadline, HeightLimits, MIN_HORIZON, Support};
use crate::math::smoothing::{Spring, approach, decay};
use crate::math::{lerp, tilt_rotation};
use glam::{Quat, Vec3};

/// The half-life of the horizontal offset, the slope estimate and the body's tilt, in seconds: a quarter of a step.
const HALF_LIFE: f32 = 0.1;
/// The longest stance that the downhill offset is scaled by, in leg lengths: a brisk walk's.
const MAX_STANCE_LENGTH: f32 = 0.8;
/// The horizontal offset never leaves a foot further than this from under its hip, in leg lengths: a leg at 45 degrees.
const MAX_FOOT_OFFSET: f32 = 0.7;
/// The rate of climb or descent at which the knees are kept fully flexed, in leg lengths a second.
const FULL_FLEX_CLIMB_RATE: f32 = 0.15;
/// A `flex` under this counts as flat ground.
const MIN_FLEX: f32 = 0.02;
/// The most that the rest height differs from the line through the footholds, in leg lengths: half of a riser.
const MAX_RAMP_DEVIATION: f32 = 0.1;
/// Under this [`stature`], a runner's hips count as low.
const LOW_RUN_STATURE: f32 = 0.93;
/// Under this [`stature`] the clip is a crouch, and the pelvis is not raised out of it.
const CROUCH_STATURE: f32 = 0.76;
/// The jerk assumed when planning for a landing or push-off, in leg lengths a second cubed: 1 g in a third of a step.
const JERK: f32 = 70.0;
/// A foot may land this many seconds sooner than expected, so the pelvis comes in to each landing on a shallow slope.
const EARLY_LANDING: f32 = 0.07;
/// The fastest that a leg's limits move the pelvis, in leg lengths a second. Past that the foot leaves the ground
/// instead.
const MAX_CORRECTION_SPEED: f32 = 2.5;
/// The furthest that the pelvis is lowered for a foot to stay down, in leg lengths under the mean ground height.
const MAX_DROP: f32 = 0.9;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Pelvis {
    /// The offset along the up axis. Its velocity is in world space, so a step of the capsule does not change it.
    pub height: Spring<f32>,
    /// The horizontal offset.
    pub slide: Spring<Vec3>,
    /// The body's up minus the world's up.
    pub tilt: Spring<Vec3>,
    /// The [grade](FootFrame::grade) of the ground that it is going over.
    pub grade: Vec3,
    /// From 0 to 1: how far the knees are kept from straightening. It rises with the rate of climb or descent.
    pub flex: f32,
    /// Whether it was snapped into place on the last frame, and so has no velocity yet.
    pub was_fresh: bool,
}

/// The root's motion in this frame, relative to the ground.
#[derive(Clone, Copy)]
pub(super) struct RootTravel {
    pub moved: Vec3,
    pub velocity: Vec3,
    /// The stride warping factor.
    pub stride_scale: f32,
    /// The mean of the animated hips.
    pub pivot: Vec3,
}

impl Pelvis {
    pub fn offset(&self, up: Vec3) -> Vec3 {
        up * self.height.value + self.slide.value
    }

    /// The predicted offset once the root has `moved`, at the springs' current velocities.
    pub(super) fn next_offset(&self, frame: &FootFrame, moved: Vec3) -> Vec3 {
        let velocity = frame.up * self.height.velocity + self.slide.velocity;
        self.offset(frame.up) + velocity * frame.dt - frame.up * moved.dot(frame.up)
    }

    pub fn rotation(&self, up: Vec3, weight: f32) -> Quat {
        tilt_rotation(up, self.tilt.value * weight)
    }

    pub fn is_on_a_grade(&self) -> bool {
        self.flex > MIN_FLEX
    }

    pub fn is_tilted(&self) -> bool {
        self.tilt.value != Vec3::ZERO
    }

    /// How far the body's tilt moves a hip that is at `arm` from the pivot.
    pub(super) fn tilt_offset(&self, frame: &FootFrame, arm: Vec3) -> Vec3 {
        if self.is_tilted() { self.rotation(frame.up, 1.0) * arm - arm } else { Vec3::ZERO }
    }

    pub(super) fn follow<const LEGS: usize>(&mut self, frame: &FootFrame, legs: &[Support; LEGS], travel: &RootTravel) {
        // After a fall the feet snap to the ground, but the pelvis must stay continuous.
        let is_snapped = !frame.is_landing && legs.iter().all(|leg| leg.result.is_snapped);
        if is_snapped || legs.iter().all(|leg| leg.input.weight == 0.0) {
            *self = Self::default();
        }
        let half_life = if is_snapped { 0.0 } else { HALF_LIFE };
        self.lean_with_ground(frame, legs, travel.pivot, 1.5 * half_life);
        if !frame.config.pelvis_spring || frame.detail == Detail::Off {
            let targets = legs.iter().map(|leg| leg.result.target);
            let (height, slide) = als::follow_lowest_foot(frame, (self.height.value, self.slide.value), targets);
            *self = Self { tilt: self.tilt, ..Self::default() };
            (self.height.value, self.slide.value) = (height, slide);
            return;
        }
        let length = legs.iter().map(|leg| leg.rig.length).fold(0.0, f32::max);
        if frame.looks_ahead() {
            let grades =
                legs.iter().filter(|leg| !(self.was_fresh && leg.foot.planted)).filter_map(|leg| leg.foot.grade);
            self.grade = self.grade.lerp(mean(grades), if self.was_fresh { 1.0 } else { decay(half_life, frame.dt) });
        } else {
            // With no footholds to go by, the grade is that of the root's path over the last leg's length.
            let (direction, run) = frame.horizontal(travel.moved).normalize_and_length();
            self.grade += (direction * travel.moved.dot(frame.up) - self.grade * run) / (run + length);
        }
        let climb = self.grade.length() * travel.velocity.length() / length;
        self.flex = lerp(self.flex, (climb / FULL_FLEX_CLIMB_RATE).min(1.0), decay(half_life, frame.dt));
        self.slide.step(self.slide_goal(frame, legs, travel, length), half_life, frame.dt);
        for leg in legs {
            let hip_offset = self.tilt_offset(frame, leg.input.pose.hip - travel.pivot) + self.offset(frame.up);
            self.slide.value -=
                leg.overextension(frame, hip_offset).clamp_length_max(MAX_CORRECTION_SPEED * length * frame.dt);
        }

        let is_running = LEGS == 2 && is_a_run(travel.velocity.length() / (travel.stride_scale * length));
        // A runner with low hips would land uphill in a squat, if the pelvis waited for the foot that pushes off.
        let is_low = stature(frame, legs, travel.pivot) < LOW_RUN_STATURE;
        let is_bounding = is_running && is_low && self.grade.dot(travel.velocity) > FULL_FLEX_CLIMB_RATE * length;
        let limits = legs.each_ref().map(|leg| {
            let hip_offset = self.tilt_offset(frame, leg.input.pose.hip - travel.pivot) + self.slide.value;
            let limits = leg.height_limits(frame, hip_offset, self.flex)?;
            Some(if is_bounding && leg.is_pushing_off() { limits.released() } else { limits })
        });
        self.step_height(frame, legs, &limits, travel, length, is_snapped);
        self.was_fresh = is_snapped && travel.velocity == Vec3::ZERO;
    }

    /// The horizontal offset: mean foothold offset - slope gradient × half a stance.
    ///
    /// Moving the hips downhill of the feet leaves the lower leg less stretched and the upper one less folded.
    fn slide_goal(&self, frame: &FootFrame, legs: &[Support], travel: &RootTravel, length: f32) -> Vec3 {
        let stance = mean(legs.iter().map(|leg| (leg.result.ends[0] - leg.result.ends[1]).max(0.0)));
        let upright = 1.0 - 0.5 * tilt_gain(frame, legs);
        let downhill = 0.5 * stance.min(MAX_STANCE_LENGTH * length) * travel.stride_scale * upright;
        let lead = mean(legs.iter().filter_map(|leg| leg.foot.lead)) * self.flex;
        let (goal, direction) =
            (lead - self.grade.clamp_length_max(1.0) * downhill, travel.velocity.normalize_or_zero());
        // The limit that each foot sets on that offset: at its landing (sign 1) or its push-off (sign -1).
        let room = |leg: &Support, end: usize, sign: f32| {
            let spare = (MAX_FOOT_OFFSET * length - sign * leg.result.ends[end] * travel.stride_scale).max(0.0);
            leg.foot.lead.unwrap_or_default().dot(direction) - sign * spare
        };
        let least = legs.iter().map(|leg| room(leg, 0, 1.0)).fold(f32::MIN, f32::max);
        let pushing_next = legs.iter().filter(|leg| leg.foot.swing.is_none_or(|swing| swing.progress > 0.5));
        let most = pushing_next.map(|leg| room(leg, 1, -1.0)).fold(f32::MAX, f32::min);
        // The push-off limit may pull the pelvis back. The landing limit never pushes it forward.
        let ahead = goal.dot(direction);
        goal + direction * (ahead.max(least.min(0.0)).min(most) - ahead)
    }

    /// Steps the height spring. It is in world space, so a step up of the capsule does not jolt it, and it has the
    /// slope's climb rate as feed-forward, so it does not lag on a ramp.
    fn step_height(
        &mut self,
        frame: &FootFrame,
        legs: &[Support],
        limits: &[Option<HeightLimits>],
        travel: &RootTravel,
        length: f32,
        is_snapped: bool,
    ) {
        let (climb, dt, limits) = (self.grade.dot(travel.velocity), frame.dt, limits.iter().flatten());
        // The mean of the feet's floor heights, each extrapolated along the slope to under the hips.
        let ground = mean(legs.iter().filter(|leg| leg.input.weight > 0.0).map(|leg| {
            frame.height(leg.result.floor) + self.grade.dot(travel.pivot + self.slide.value - leg.result.floor)
        }));
        // Stay near the root's level if a foot is on higher ground, or that leg would have to stretch up to its foot.
        let has_upper_leg =
            legs.len() > 2 || legs.iter().any(|leg| leg.foot.planted && frame.height(leg.result.floor) > 0.0);
        let level = if has_upper_leg {
            -frame.height(travel.pivot).max(0.0) - 0.5 * MAX_RAMP_DEVIATION * length
        } else {
            f32::MIN
        };
        let deepest = (ground - MAX_DROP * length).max(level);

        // Limits in order of priority: planted feet, then coming landings, then the bend of swinging knees.
        let planted = limits.clone().filter(|leg| leg.is_planted || is_snapped);
        let highest = planted.map(|leg| leg.highest).fold(f32::MAX, f32::min).max(deepest);
        let lowest = limits.clone().map(|leg| leg.lowest).fold(deepest, f32::max);
        // With stride warping on, the rest height stays near the line through the footholds.
        let max_deviation = if travel.stride_scale == 1.0 { 0.0 } else { MAX_RAMP_DEVIATION * length };
        let rest = approach(ground, self.neutral_height(frame, limits.clone(), ground, climb), max_deviation);
        let bearing = limits.clone().filter(|leg| leg.is_bearing);
        // Under this height both knees are deeply bent, which is a squat.
        let upright = limits.clone().map(|leg| leg.upright).fold(f32::MAX, f32::min);
        let upright =
            match self.is_on_a_grade() && legs.len() == 2 && stature(frame, legs, travel.pivot) > CROUCH_STATURE {
                // The spring lags on the way down.
                true => {
                    upright - (1.0 - self.flex) * MAX_RAMP_DEVIATION * length
                        + (-climb * MIN_HORIZON).clamp(0.0, MAX_RAMP_DEVIATION * length)
                }
                false => deepest,
            };
        let goal = bearing.map(|leg| leg.soft_limit).fold(rest, f32::min).max(lowest.max(upright).min(highest));

        let has_no_history = is_snapped || self.was_fresh;
        let velocity = if has_no_history { climb } else { self.height.velocity };
        let before = Spring { value: self.height.value - travel.moved.dot(frame.up), velocity };
        let mut eased = Spring { value: before.value + climb * dt, velocity: before.velocity - climb };
        eased.step(goal, if is_snapped { 0.0 } else { frame.pelvis_half_life(eased.value, goal) }, dt);
        self.height = Spring { value: eased.value, velocity: eased.velocity + climb };

        let (wanted, limit) = ((self.height.velocity - before.velocity) / dt, MAX_ACCELERATION * length);
        let above = |floor: f32| acceleration_to(before, floor, MIN_HORIZON.max(2.0 * dt)).clamp(-limit, limit);
        let folded = limits
            .clone()
            .filter(|leg| leg.is_planted)
            .map(|leg| leg.lowest.min(highest))
            .fold(deepest - length, f32::max);
        let in_time = |leg: &HeightLimits| {
            Some(max_acceleration(frame, before, &leg.next?, leg.is_planted, [climb, deepest], length))
        };
        // Cap the upward speed, so that it can stop without overshooting.
        let catching_up = (climb.max(0.0) + MAX_CORRECTION_SPEED * length - before.velocity) / dt;
        let allowed =
            limits.filter_map(in_time).fold(wanted.max(above(lowest)).min(catching_up), f32::min).max(above(folded));
        if allowed != wanted && !is_snapped {
            let velocity = before.velocity + allowed * dt;
            self.height = Spring { value: before.value + 0.5 * (before.velocity + velocity) * dt, velocity };
        }
        // A fully stretched leg is a hard constraint, which overrides the spring.
        let most = if has_no_history { f32::MAX } else { MAX_CORRECTION_SPEED * length * dt };
        let forced = (self.height.value - highest).max(0.0).min(most) * frame.constraint_weight;
        self.height.value -= forced;
        self.height.velocity -= if has_no_history { 0.0 } else { forced / frame.config.pelvis_lower_half_life.max(dt) };
    }

    /// The height at which the weight-bearing knees keep the clip's angle.
    fn neutral_height<'a>(
        &self,
        frame: &FootFrame,
        legs: impl Iterator<Item = &'a HeightLimits> + Clone,
        ground: f32,
        climb: f32,
    ) -> f32 {
        let bearing = legs.clone().filter(|leg| leg.is_bearing);
        if bearing.clone().next().is_some() {
            return if frame.probes_soles() && !self.is_tilted() {
                mean(bearing.map(|leg| leg.neutral))
            } else {
                ground
            };
        }
        // A runner going up lands on a bent knee, and pushes up from that.
        let landing = legs.filter_map(|leg| leg.next).min_by(|one, other| one.time_left.total_cmp(&other.time_left));
        let neutral = landing.map_or(ground, |next| next.neutral - climb * next.time_left);
        neutral.min(neutral.midpoint(ground))
    }

    /// Tilts the body toward a least-squares plane through the feet.
    fn lean_with_ground(&mut self, frame: &FootFrame, legs: &[Support], pivot: Vec3, half_life: f32) {
        let gain = tilt_gain(frame, legs);
        if gain == 0.0 && self.tilt == Spring::default() {
            return;
        }
        let place = |leg: &Support| leg.input.pose.ankle + leg.foot.placement.offset() - pivot;
        let middle = mean(legs.iter().map(place));
        let slope_along = |axis: Vec3| {
            let (mut rise, mut spread) = (0.0, 0.0);
            for leg in legs {
                let (arm, foot) = ((place(leg) - middle).dot(axis), leg.rig.foot_length());
                rise += arm * leg.foot.placement.lift.dot(frame.up);
                // Feet that are close together must not make a steep slope of a small bump.
                spread += arm * arm + foot * foot;
            }
            axis * (rise / spread).clamp(-1.0, 1.0)
        };
        let gradient = slope_along(frame.forward) + slope_along(frame.up.cross(frame.forward));
        let goal = (frame.up - gradient * gain).normalize_or(frame.up) - frame.up;
        self.tilt.step(goal, half_life, frame.dt);
    }
}

/// The config's `body_tilt`, which defaults to 0 for two legs and 1 for more.
fn tilt_gain(frame: &FootFrame, legs: &[Support]) -> f32 {
    frame.config.body_tilt.unwrap_or(f32::from(legs.len() > 2))
}

/// The animated hip height, as a fraction of the hip height on straight legs.
fn stature(frame: &FootFrame, legs: &[Support], hips: Vec3) -> f32 {
    frame.height(hips) / (legs[0].rig.length + legs[0].rig.ankle_height)
}

/// The constant acceleration that takes a body to `goal` in `time`: 2 (goal - x - v t) / t².
fn acceleration_to(from: Spring<f32>, goal: f32, time: f32) -> f32 {
    2.0 * (goal - from.value - from.velocity * time) / (time * time)
}

/// The greatest upward acceleration that still has the pelvis under the ceiling of a step that is `t` away: 2 (ceiling
/// - h - v t) / t² + [`JERK`] × (t - [`MIN_HORIZON`]).
fn max_acceleration(
    frame: &FootFrame,
    from: Spring<f32>,
    next: &Deadline,
    is_planted: bool,
    [climb, deepest]: [f32; 2],
    length: f32,
) -> f32 {
    let notice = MIN_HORIZON.max(2.0 * frame.dt);
    let under = |ceiling: f32, time: f32| {
        let time = time.max(notice);
        acceleration_to(from, ceiling - from.velocity * frame.dt, time) + JERK * length * (time - notice)
    };
    let ceiling = next.ceiling.max(deepest - (climb.abs() + MAX_CORRECTION_SPEED * length) * next.time_left);
    if is_planted || next.time_left <= EARLY_LANDING {
        return under(ceiling, next.time_left);
    }
    let slope = 0.5 * (MAX_CORRECTION_SPEED * length + (-climb).max(0.0));
    under(ceiling, next.time_left).min(under(ceiling + slope * EARLY_LANDING, next.time_left - EARLY_LANDING))
}

/// Zero if there are none.
pub(super) fn mean<T: Default + core::ops::Add<Output = T> + core::ops::Div<f32, Output = T>>(
    values: impl Iterator<Item = T>,
) -> T {
    let (sum, count) = values.fold((T::default(), 0.0f32), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}
