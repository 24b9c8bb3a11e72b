//! Carrying the body over its feet.

use super::Detail;
use super::stage::{Carriage, Stage};
use super::support::{Limits, Support};
use crate::math::tip;
use crate::smoothing::{Spring, decay};
use glam::{Quat, Vec3};

/// How far downhill of its feet a moving body is carried on a grade of one: this many leg lengths, and what it covers
/// in this many seconds, up to this many more. The lower leg is then nearer upright, and the upper less folded.
const DOWNHILL: f32 = 0.23;
const DOWNHILL_TIME: f32 = 0.092;
const DOWNHILL_MOST: f32 = 0.18;
/// The share by which it goes along with feet that have been moved from the animation's places there.
const FOLLOW: f32 = 0.88;
/// A body that tilts with the ground needs less of both: they are divided by one more than this times the tilt.
const TILTED: f32 = 0.8;
/// The half-life of both, and of its tilt, in seconds.
const SLIDE_HALF_LIFE: f32 = 0.089;
const TILT_HALF_LIFE: f32 = 0.15;
/// A leg that forces the pelvis down also slows it by that distance over this many seconds.
const JOLT_TIME: f32 = 0.049;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pelvis {
    /// Along the up axis. Its velocity is over the ground, not relative to the root.
    pub height: Spring<f32>,
    /// Across it.
    pub slide: Spring<Vec3>,
    /// How far the body's up is from the world's.
    pub tilt: Spring<Vec3>,
    /// Whether it was put in place on the last frame, with no velocity to go by.
    pub was_fresh: bool,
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

    /// How it should move a hip that is `arm` from its pivot this frame, if the root does not rise.
    pub(super) fn carriage(&self, stage: &Stage, arm: Vec3) -> Carriage {
        let (turned, velocity) = (self.turned(stage, arm), stage.up * self.height.velocity + self.slide.velocity);
        Carriage { offset: turned + self.offset(stage.up) + velocity * stage.dt, home: stage.level(turned) }
    }

    /// How far its tilt alone moves that hip.
    fn turned(&self, stage: &Stage, arm: Vec3) -> Vec3 {
        if self.is_tilted() { self.rotation(stage.up, 1.0) * arm - arm } else { Vec3::ZERO }
    }

    pub(super) fn follow(&mut self, stage: &Stage, legs: &[Support], pivot: Vec3) {
        if legs.iter().all(|leg| leg.input.weight == 0.0) {
            *self = Self::default();
            return;
        }
        let is_fresh = legs.iter().all(|leg| leg.trodden.is_fresh);
        if is_fresh {
            *self = Self::default();
        }
        self.lean_with_ground(stage, legs, pivot, is_fresh);
        if stage.config.pelvis_spring && stage.detail != Detail::Off {
            self.slide_downhill(stage, legs, pivot);
            self.ride(stage, legs, pivot, is_fresh);
        } else {
            self.ease_after_lowest_foot(stage, legs);
        }
        self.was_fresh = is_fresh;
    }

    fn ease_after_lowest_foot(&mut self, stage: &Stage, legs: &[Support]) {
        let targets = legs.iter().map(|leg| leg.trodden.target);
        let goal = targets.min_by(|one, other| one.dot(stage.up).total_cmp(&other.dot(stage.up))).unwrap_or_default();
        let (height, slide) = (self.height.value, self.slide.value);
        let share = decay(half_life(stage, height, goal.dot(stage.up)), stage.dt);
        self.height = Spring { value: height + (goal.dot(stage.up) - height) * share, velocity: 0.0 };
        self.slide = Spring { value: slide + (stage.level(goal) - slide) * share, velocity: Vec3::ZERO };
    }

    fn slide_downhill(&mut self, stage: &Stage, legs: &[Support], pivot: Vec3) {
        let goal = mean(legs.iter().filter_map(|Support { rig, input, foot, trodden }| {
            let (grade, speed) = (foot.grade?.clamp_length_max(1.0), foot.gait.velocity().length());
            let pace = (speed / rig.length).min(1.0);
            let downhill = DOWNHILL * rig.length * pace + (DOWNHILL_TIME * speed).min(DOWNHILL_MOST * rig.length);
            let offset = trodden.ending.map_or(foot.offset(), |(ending, _)| ending.offset);
            let moved = stage.level(offset - self.turned(stage, input.pose.hip - pivot));
            Some(moved * (FOLLOW * pace * (2.0 * grade.length()).min(1.0)) - grade * downhill)
        }));
        self.slide.step(goal / (1.0 + TILTED * self.tilt.value.length()), SLIDE_HALF_LIFE, stage.dt);
    }

    /// The spring lives in the world, so a step of the capsule does not move it. It goes along with the feet's grade,
    /// so that it does not lag on a slope.
    fn ride(&mut self, stage: &Stage, legs: &[Support], pivot: Vec3, is_fresh: bool) {
        let root_rise = mean(legs.iter().map(|leg| leg.trodden.root_rise));
        let ground = mean(legs.iter().map(|leg| leg.foot.lift.dot(stage.up)));
        let climb = mean(legs.iter().filter_map(|leg| leg.foot.climb()));
        let velocity = if self.was_fresh { climb } else { self.height.velocity };
        let before = Spring { value: self.height.value - root_rise, velocity };
        let carried = |leg: &Support| self.turned(stage, leg.input.pose.hip - pivot) + self.slide.value;
        let limits = Limits::of(stage, legs, carried, [ground, stage.height(pivot)], before);

        let goal = limits.rest(ground);
        let mut eased = Spring { value: before.value + climb * stage.dt, velocity: before.velocity - climb };
        eased.step(goal, if is_fresh { 0.0 } else { half_life(stage, eased.value, goal) }, stage.dt);
        self.height = Spring { value: eased.value, velocity: eased.velocity + climb };
        let wanted = (self.height.velocity - before.velocity) / stage.dt;
        let allowed = limits.allow(stage, wanted, before);
        if allowed != wanted && !is_fresh {
            let velocity = before.velocity + allowed * stage.dt;
            self.height = Spring { value: before.value + 0.5 * (before.velocity + velocity) * stage.dt, velocity };
        }
        let excess = limits.excess(self.height.value, if is_fresh { 1.0 } else { stage.dt }) * stage.firmness;
        self.height.value -= excess;
        self.height.velocity -= excess / JOLT_TIME.max(stage.dt);
    }

    /// Fits a plane to the feet, by least squares.
    fn lean_with_ground(&mut self, stage: &Stage, legs: &[Support], pivot: Vec3, is_fresh: bool) {
        let share = stage.config.body_tilt.unwrap_or(f32::from(legs.len() > 2));
        if share == 0.0 && self.tilt == Spring::default() {
            return;
        }
        let place = |leg: &Support| leg.input.pose.ankle + leg.foot.offset() - pivot;
        let middle = mean(legs.iter().map(place));
        let slope_along = |axis: Vec3| {
            let (mut rise, mut spread) = (0.0, 0.0);
            for leg in legs {
                let arm = (place(leg) - middle).dot(axis);
                rise += arm * leg.foot.lift.dot(stage.up);
                // Feet that are close together must not make a steep slope of a small bump.
                spread += arm * arm + 0.03 * leg.rig.length * leg.rig.length;
            }
            axis * (rise / spread).clamp(-1.0, 1.0)
        };
        let gradient = slope_along(stage.forward) + slope_along(stage.up.cross(stage.forward));
        let goal = (stage.up - gradient * share).normalize_or(stage.up) - stage.up;
        self.tilt.step(goal, if is_fresh { 0.0 } else { TILT_HALF_LIFE }, stage.dt);
    }
}

fn half_life(stage: &Stage, from: f32, to: f32) -> f32 {
    if to < from { stage.config.pelvis_lower_half_life } else { stage.config.pelvis_raise_half_life }
}

/// Zero if there are none.
fn mean<T: Default + core::ops::Add<Output = T> + core::ops::Div<f32, Output = T>>(
    values: impl Iterator<Item = T>,
) -> T {
    let (sum, count) = values.fold((T::default(), 0.0f32), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}
