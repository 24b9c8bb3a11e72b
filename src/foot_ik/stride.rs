//! Step prediction: when and where the animation will next land a foot, or lift it.
//!
//! A host that knows its clip passes a forecast. Otherwise each step is predicted from the last one, scaled to the
//! body's speed, and the first from average human gait.

use super::frame::{FootFrame, Leg, MAX_ACCELERATION};
use super::stride_warping::is_a_run;
use crate::math::smoothing::smoothstep;
use crate::math::{inverse_lerp_clamped, lerp};
use glam::Vec3;

/// How long a swing lasts, in seconds. It is much the same from a stroll to a sprint.
const DEFAULT_SWING_TIME: f32 = 0.42;
/// A swing shorter than this × the default was a flicker of the contact. One longer than the default / this was not
/// part of a stride.
const OUTLIER_RATIO: f32 = 0.3;
/// How far ahead of its hip a foot lands, and how far behind it lifts, in leg lengths, from a brisk walk upward.
const DEFAULT_ENDS: [f32; 2] = [0.35, -0.45];
/// How much higher a runner's hip is at push-off than in the rest of the stance, in leg lengths.
const RUNNERS_BOUNCE: f32 = 0.05;
/// The speed of a brisk walk, in leg lengths a second. A slower one has a shorter stride.
const BRISK_WALK_SPEED: f32 = 1.5;

/// What has been learnt of a foot's stride. It is the clip's own, before stride warping.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Stride {
    /// The duration of the last swing, and the time since lift-off, in seconds.
    pub swing_time: Option<f32>,
    pub since_lift: Option<f32>,
    /// Whether the lift was not seen, so that `since_lift` is an estimate.
    pub is_guessed: bool,
    /// The same two times, from mid-swing. The foot passes that point fast, so it is timed more exactly than toe-off.
    pub second_half: Option<f32>,
    pub since_middle: Option<f32>,
    /// How far the ankle is ahead of its mid-swing position.
    pub past_middle: f32,
    /// From 0 to 1: how closely the last two `second_half` times agree.
    pub regularity: f32,
    /// At the last landing and lift-off: the ankle's distance ahead of the hip (x) and under it (y), and the unwarped
    /// speed (z).
    pub ends: [Option<Vec3>; 2],
    /// The last stride's length, and the distance covered since the last landing.
    pub length: Option<f32>,
    pub since_landing: Option<f32>,
}

/// The predicted end of a swing or stance phase.
#[derive(Clone, Copy, Debug)]
pub(super) struct PhaseEnd {
    pub time_left: f32,
    /// From the root to the animated ankle at that time, minus the clip's rise of the hip by then.
    pub ankle: Vec3,
}

impl Stride {
    /// Keeps what has been learnt, and discards the timing of the stride in progress.
    pub fn restarted(&self) -> Self {
        Self { since_lift: None, since_middle: None, past_middle: 0.0, since_landing: None, ..*self }
    }

    /// `has_changed` is whether the foot has just landed or lifted.
    pub(super) fn observe(&mut self, frame: &FootFrame, leg: &Leg, planted: bool, has_changed: bool) {
        let (direction, speed) = leg.travel.velocity.normalize_and_length();
        let clip_speed = speed / leg.travel.stride_scale;
        self.since_lift = self.since_lift.map(|time| (time + frame.dt).min(DEFAULT_SWING_TIME / OUTLIER_RATIO));
        self.since_landing = self.since_landing.map(|distance| distance + clip_speed * frame.dt);
        self.since_landing = self.since_landing.filter(|distance| *distance < super::frame::MAX_SPEED * leg.rig.length);
        self.since_middle = self.since_middle.map(|time| (time + frame.dt).min(DEFAULT_SWING_TIME / OUTLIER_RATIO));
        let (ankle, middle) = (leg.input.pose.ankle, self.end(leg, 0).midpoint(self.end(leg, 1)));
        let to_ankle = ankle - leg.input.pose.hip;
        let end = Vec3::new(to_ankle.dot(direction), -to_ankle.dot(frame.up), clip_speed);
        let past = end.x - middle;
        if self.past_middle < 0.0 && past >= 0.0 && !planted {
            self.since_middle = Some(frame.dt * past / (past - self.past_middle));
        }
        self.past_middle = past;
        let second_half = if planted { self.since_middle.take() } else { None };
        if !has_changed {
            return;
        }
        if !planted {
            // A foot that was first seen near the floor may really have been in mid-swing.
            let has_stood = self.since_landing.is_some()
                || end.x < self.end(leg, 1) * 0.5
                || clip_speed < BRISK_WALK_SPEED * leg.rig.length * 0.5;
            (self.ends[1], self.since_lift) =
                (self.since_landing.and(Some(end)).or(self.ends[1]), has_stood.then_some(0.0));
            self.is_guessed = self.since_landing.is_none();
            return;
        }
        let swing_time = self.since_lift.take().filter(|_| !core::mem::take(&mut self.is_guessed));
        // A foot that comes down behind the middle of its stride has only skidded.
        let has_swung = clip_speed < 0.5 * BRISK_WALK_SPEED * leg.rig.length || past > 0.0;
        if has_swung
            && swing_time.is_none_or(|time| {
                time > OUTLIER_RATIO * DEFAULT_SWING_TIME && time < DEFAULT_SWING_TIME / OUTLIER_RATIO
            })
        {
            let change = second_half.zip(self.second_half).map(|(now, before)| (now - before).abs());
            self.regularity = change.map_or(0.0, |change| inverse_lerp_clamped(DEFAULT_SWING_TIME / 8.0, 0.0, change));
            self.second_half = second_half.or(self.second_half);
            // An early prediction is less visible than a late one, so a longer swing is averaged with the one before.
            let expected = swing_time.map(|time| time.min(time.midpoint(self.swing_time.unwrap_or(time))));
            (self.ends[0], self.swing_time) = (Some(end), expected.or(self.swing_time));
            self.length = self.since_landing.replace(0.0).or(self.length);
        }
    }

    /// How far the ankle is ahead of the hip at the landing (0) or the lift (1).
    pub(super) fn end(&self, leg: &Leg, end: usize) -> f32 {
        let (length, speed) = (leg.rig.length, leg.travel.velocity.length() / leg.travel.stride_scale);
        let usual = Vec3::new(DEFAULT_ENDS[end] * length, 0.0, BRISK_WALK_SPEED * length);
        let seen = self.ends[end].unwrap_or(usual);
        // Stride length grows roughly as √speed, until the legs are at full stretch.
        let size = |speed: f32| crate::math::sqrt((speed / (BRISK_WALK_SPEED * length)).min(1.0));
        seen.x * size(speed) / size(seen.z).max(0.5)
    }

    /// `foot_velocity` is relative to the ground.
    pub(super) fn predict_phase_end(
        &mut self,
        frame: &FootFrame,
        leg: &Leg,
        planted: bool,
        foot_velocity: Vec3,
    ) -> PhaseEnd {
        let (pose, (direction, speed)) = (&leg.input.pose, leg.travel.velocity.normalize_and_length());
        let (ahead, end) = ((pose.ankle - pose.hip).dot(direction), self.end(leg, usize::from(planted)));
        let time_left = match leg.input.forecast {
            Some(forecast) => forecast.time_left,
            None if planted => (ahead - end) * leg.travel.stride_scale / speed.max(f32::MIN_POSITIVE),
            None => {
                if self.since_lift.is_none() && speed > 0.0 {
                    // The lift was not seen, so estimate the phase from the foot's position. A foot is slow at either
                    // end.
                    let phase = lerp(0.15, 0.75, inverse_lerp_clamped(self.end(leg, 1), end, ahead));
                    (self.since_lift, self.is_guessed) =
                        (Some(phase * self.swing_time.unwrap_or(DEFAULT_SWING_TIME)), true);
                }
                self.time_to_land(frame, leg, foot_velocity)
            }
        };
        let clip_speed = speed / (leg.travel.stride_scale * leg.rig.length);
        let is_pushing_off = planted && is_a_run(clip_speed);
        let bounce = frame.up * (f32::from(is_pushing_off) * RUNNERS_BOUNCE * leg.rig.length);
        let level = frame.horizontal(pose.ankle - frame.root.position) + direction * (end - ahead);
        let ankle = match (leg.input.forecast.and_then(|forecast| forecast.ankle), self.ends[usize::from(planted)]) {
            (Some(ankle), _) => frame.root.rotation * ankle - bounce,
            (None, Some(seen)) => level + frame.up * (frame.height(pose.hip) - seen.y),
            (None, None) => level + frame.up * leg.rig.ankle_height - bounce,
        };
        PhaseEnd { time_left: time_left.clamp(0.0, DEFAULT_SWING_TIME / OUTLIER_RATIO), ankle }
    }

    fn time_to_land(&self, frame: &FootFrame, leg: &Leg, foot_velocity: Vec3) -> f32 {
        let (length, speed, config) = (leg.rig.length, leg.travel.velocity.length(), frame.config);
        let swing_time = self.swing_time.unwrap_or(DEFAULT_SWING_TIME);
        let half = self.second_half.unwrap_or(0.5 * swing_time);
        let by_lift = swing_time - self.since_lift.unwrap_or(0.0);
        let left = match self.since_middle {
            Some(elapsed) => half - elapsed,
            None if self.past_middle < 0.0 && speed > 0.0 => by_lift.max(half),
            None => by_lift,
        };
        // Unless the stride is regular and on time, a foot that is high or fast has to come down and stop first.
        let uncertainty = if self.since_middle.is_some() && left > -frame.dt { 1.0 - self.regularity } else { 1.0 };
        let to_stop = ((foot_velocity.length() - 0.5 * speed) / length - config.contact_speed) / MAX_ACCELERATION;
        let to_fall =
            crate::math::sqrt(2.0 * (leg.min_clearance() / length - config.contact_height) / MAX_ACCELERATION);
        left.max(uncertainty * to_stop.max(to_fall))
    }
}

impl PhaseEnd {
    /// The ankle's position at that time after stride warping, relative to where the root is now.
    pub fn warped_ankle(&self, frame: &FootFrame, leg: &Leg) -> Vec3 {
        let ankle = frame.root.position + self.ankle;
        ankle + leg.warp_of(frame, ankle)
    }

    /// From a swinging foot's footprint to its predicted landing. `foot_velocity` is relative to the ground.
    ///
    /// Early in the swing this is the forecast. Near the end it blends to the foot's own stopping distance, about
    /// `foot_velocity × time left / 2`, which stays above zero while an overdue foot still moves.
    pub fn offset_to_landing(&self, frame: &FootFrame, leg: &Leg, foot_velocity: Vec3) -> Vec3 {
        let landing = self.warped_ankle(frame, leg) - leg.heel_to_ankle() + leg.travel.velocity * self.time_left;
        let last_part = OUTLIER_RATIO * DEFAULT_SWING_TIME;
        let trusted = if leg.input.forecast.is_some() { 0.5 * last_part } else { last_part };
        let overdue = f32::from(leg.input.forecast.is_none()) * 0.25 * last_part;
        let stopping_offset = foot_velocity * lerp(0.5 * self.time_left, self.time_left, 0.25).max(overdue);
        frame
            .horizontal(landing - leg.footprint)
            .lerp(stopping_offset, smoothstep(inverse_lerp_clamped(1.5 * trusted, 0.5 * trusted, self.time_left)))
    }
}
