//! Carrying the body over its feet.

use super::foot::{Foot, Stage, Trodden};
use super::{Detail, LegInput, LegRig};
use crate::math::{arc, sqrt};
use crate::smoothing::{Spring, decay};
use glam::{Quat, Vec3};

/// The half-life over which a steady rise or fall of the ground is learnt, in seconds.
const SLOPE_HALF_LIFE: f32 = 0.2;
/// The furthest the pelvis is lowered to keep a foot in reach, in leg lengths.
const MAX_DROP: f32 = 0.8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pelvis {
    /// Along the up axis.
    pub height: Spring<f32>,
    /// Across it.
    pub slide: Vec3,
    /// How far the body's up is from the world's.
    tilt: Spring<Vec3>,
    /// The feet's mean lift last frame, and how fast the ground under them has been rising.
    ground: Option<f32>,
    climb_rate: f32,
}

/// One leg, once its foot has been placed.
pub(super) struct Support<'a> {
    pub rig: &'a LegRig,
    pub input: &'a LegInput,
    pub foot: &'a Foot,
    pub trodden: Trodden,
}

impl Pelvis {
    pub fn rotation(&self, up: Vec3, weight: f32) -> Quat {
        if self.tilt.value == Vec3::ZERO {
            Quat::IDENTITY
        } else {
            arc(up, (up + self.tilt.value * weight).normalize_or(up))
        }
    }

    pub fn follow(&mut self, stage: &Stage, legs: &[Support], pivot: Vec3) {
        let (config, up) = (stage.config, stage.up);
        if legs.iter().all(|leg| leg.input.weight == 0.0) {
            *self = Self::default();
            return;
        }
        self.lean_with_ground(stage, legs, pivot);
        let half_life = |goal: f32, now: f32| {
            if goal < now { config.pelvis_lower_half_life } else { config.pelvis_raise_half_life }
        };
        if !config.pelvis_spring || stage.detail == Detail::Off {
            let lowest =
                legs.iter().map(|leg| leg.trodden.target).min_by(|one, other| one.dot(up).total_cmp(&other.dot(up)));
            let goal = lowest.unwrap_or_default();
            let share = decay(half_life(goal.dot(up), self.height.value), stage.dt);
            self.height =
                Spring { value: self.height.value + (goal.dot(up) - self.height.value) * share, velocity: 0.0 };
            self.slide += (stage.level(goal) - self.slide) * share;
            (self.ground, self.climb_rate) = (None, 0.0);
            return;
        }

        // The spring lives in the world, so a step of the capsule does not move it; it goes along with a steady slope,
        // so that it does not lag there.
        let count = legs.len() as f32;
        let root_rise = legs.iter().map(|leg| leg.trodden.root_rise).sum::<f32>() / count;
        let ground = legs.iter().map(|leg| leg.foot.lift.dot(up)).sum::<f32>() / count;
        let ground_rise = self.ground.replace(ground).map_or(0.0, |before| ground - before + root_rise);
        self.climb_rate += (ground_rise / stage.dt - self.climb_rate) * decay(SLOPE_HALF_LIFE, stage.dt);
        self.height.value += self.climb_rate * stage.dt - root_rise;

        let (highest, lowest) = self.reach_limits(stage, legs, pivot, ground);
        let goal = ground.min(highest);
        self.height.step(goal, half_life(goal, self.height.value), stage.dt);
        let excess = self.height.value - self.height.value.max(lowest).min(highest);
        if excess != 0.0 {
            self.height.value -= excess * stage.firmness;
            self.height.velocity = if excess * self.height.velocity > 0.0 { 0.0 } else { self.height.velocity };
        }
        self.slide *= 1.0 - decay(config.pelvis_raise_half_life, stage.dt);
    }

    /// The highest that the pelvis can be with every foot in reach, and the lowest that it may go.
    fn reach_limits(&self, stage: &Stage, legs: &[Support], pivot: Vec3, ground: f32) -> (f32, f32) {
        let rotation = self.rotation(stage.up, 1.0);
        let limit = |leg: &Support| {
            let pose = &leg.input.pose;
            let stretched =
                (pose.hip.distance(pose.knee) + pose.knee.distance(pose.ankle)) * (1.0 - stage.config.softness);
            let animated = pose.hip - pose.ankle;
            let hip_moved = rotation * (pose.hip - pivot) - (pose.hip - pivot);
            let span = animated + hip_moved - leg.foot.offset() * leg.input.weight;
            let reach_squared = animated.length_squared().max(stretched * stretched);
            sqrt(reach_squared - stage.level(span).length_squared()) - span.dot(stage.up)
        };
        let lowest = ground - MAX_DROP * legs.iter().map(|leg| leg.rig.length).fold(0.0, f32::max);
        (legs.iter().map(limit).fold(f32::MAX, f32::min).max(lowest), lowest)
    }

    /// Fits a plane to the feet's lifts, by least squares over where the hips are.
    fn lean_with_ground(&mut self, stage: &Stage, legs: &[Support], pivot: Vec3) {
        let share = stage.config.body_tilt.unwrap_or(f32::from(legs.len() > 2));
        if share == 0.0 && self.tilt == Spring::default() {
            return;
        }
        let slope_along = |axis: Vec3| {
            let (mut rise, mut spread) = (0.0, 0.0);
            for leg in legs {
                let arm = (leg.input.pose.hip - pivot).dot(axis);
                rise += arm * leg.foot.lift.dot(stage.up);
                // Hips that are close together must not make a steep slope of a small bump.
                spread += arm * arm + 0.04 * leg.rig.length * leg.rig.length;
            }
            axis * (rise / spread).clamp(-1.0, 1.0)
        };
        let gradient = slope_along(stage.forward) + slope_along(stage.up.cross(stage.forward));
        let goal = (stage.up - gradient * share).normalize_or(stage.up) - stage.up;
        self.tilt.step(goal, 1.5 * stage.config.pelvis_raise_half_life, stage.dt);
    }
}
