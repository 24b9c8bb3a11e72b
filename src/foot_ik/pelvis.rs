//! Carrying the body over its feet.

use super::foot::{Foot, Stage, Trodden};
use super::{Detail, FootIkConfig, LegInput, LegPose, LegRig};
use crate::math::{flatten, sqrt, tip};
use crate::smoothing::{Spring, decay};
use glam::{Quat, Vec3};

/// The half-life over which a steady rise or fall of the ground is learnt, in seconds.
const SLOPE_HALF_LIFE: f32 = 0.2;
/// The furthest the pelvis is lowered to keep a foot in reach, in leg lengths.
const MAX_DROP: f32 = 0.8;
/// How much further a leg is folded, in leg lengths, before another foot is left out of reach instead.
const FOLD_MARGIN: f32 = 0.04;
/// How fast a swinging foot may fall behind its target and must catch up again, in leg lengths a second.
const TRAIL_SPEED: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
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

/// How far a hip could move with its ankle kept where it is. Either is negative once it has gone too far.
pub(super) struct Room {
    /// Before the leg is at full stretch.
    pub up: f32,
    /// Before it is so folded that the knee whips round.
    pub down: f32,
}

impl Room {
    /// `span` is from the ankle to the hip. The animation's own pose is never too stretched or too folded.
    pub fn of(rig: &LegRig, pose: &LegPose, span: Vec3, up: Vec3, config: &FootIkConfig) -> Self {
        let (animated, across, above) = (pose.hip - pose.ankle, flatten(span, up).length(), span.dot(up));
        let stretched = (pose.hip.distance(pose.knee) + pose.knee.distance(pose.ankle)) * (1.0 - config.softness);
        let highest = sqrt(animated.length_squared().max(stretched * stretched) - across * across);
        let lowest =
            (config.min_extension * rig.length).min(animated.dot(up)) - 1.5 * (across - 0.08 * rig.length).max(0.0);
        Self { up: highest.max(animated.dot(up).min(0.3 * rig.length)) - above, down: above - lowest }
    }
}

impl Pelvis {
    pub fn rotation(&self, up: Vec3, weight: f32) -> Quat {
        tip(up, self.tilt.value * weight)
    }

    pub fn follow(&mut self, stage: &Stage, legs: &[Support], pivot: Vec3) {
        let (config, up) = (stage.config, stage.up);
        if legs.iter().all(|leg| leg.input.weight == 0.0) {
            *self = Self::default();
            return;
        }
        let is_fresh = legs.iter().all(|leg| leg.trodden.is_fresh);
        if is_fresh {
            *self = Self::default();
        }
        self.lean_with_ground(stage, legs, pivot, is_fresh);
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

        let [lowest, comfortable, highest] = self.reach_limits(stage, legs, pivot, ground);
        let leg_length = legs.iter().map(|leg| leg.rig.length).fold(0.0, f32::max);
        // On the way down, straightening a leg may slow the descent, but must not bob the body back up.
        let is_descending = self.climb_rate < -0.2 * leg_length;
        let level =
            if is_descending { self.height.value - self.climb_rate * config.pelvis_raise_half_life } else { f32::MAX };
        let goal = ground.min(comfortable).min(level).max(lowest.min(highest));
        let lowest = lowest.min(highest.max(lowest - FOLD_MARGIN * leg_length));
        self.height.step(goal, if is_fresh { 0.0 } else { half_life(goal, self.height.value) }, stage.dt);
        let excess = self.height.value - self.height.value.min(highest).max(lowest);
        if excess != 0.0 {
            self.height.value -= excess * stage.firmness;
            self.height.velocity = if excess * self.height.velocity > 0.0 { 0.0 } else { self.height.velocity };
        }
        self.slide *= 1.0 - decay(config.pelvis_raise_half_life, stage.dt);
    }

    /// The lowest that the pelvis may go without folding a leg flat, the highest with every foot in reach, and the
    /// highest if feet in mid-swing may trail.
    fn reach_limits(&self, stage: &Stage, legs: &[Support], pivot: Vec3, ground: f32) -> [f32; 3] {
        let rotation = self.rotation(stage.up, 1.0);
        let [mut lowest, mut comfortable, mut highest] = [f32::MIN, f32::MAX, f32::MAX];
        for Support { rig, input, foot, .. } in legs {
            let pose = &input.pose;
            let span = pivot + rotation * (pose.hip - pivot) - pose.ankle - foot.offset() * input.weight;
            let room = Room::of(rig, pose, span, stage.up, stage.config);
            let limit = room.up.max(ground - MAX_DROP * rig.length);
            let slack = TRAIL_SPEED * rig.length * foot.swing.time_from_ground();
            (comfortable, highest) = (comfortable.min(limit + 0.25 * slack), highest.min(limit + slack));
            if let Some((lift, time_left)) = foot.swing.landing {
                // Going downhill, the body starts down in good time for the foot that is about to land.
                let descent = 0.3 * rig.length + (-self.climb_rate).max(0.0);
                comfortable = comfortable.min(lift.max(ground - MAX_DROP * rig.length) + descent * time_left);
            }
            lowest = lowest.max(-room.down - foot.spare);
        }
        [lowest, comfortable, highest]
    }

    /// Fits a plane to the feet's lifts, by least squares over where the hips are.
    fn lean_with_ground(&mut self, stage: &Stage, legs: &[Support], pivot: Vec3, is_fresh: bool) {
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
        self.tilt.step(goal, if is_fresh { 0.0 } else { 1.5 * stage.config.pelvis_raise_half_life }, stage.dt);
    }
}
