//! Step prediction: when and where the animation will next land a foot, or lift it.
//!
//! A host that knows its clip passes a forecast. Otherwise each step is predicted from the last one, scaled to the
//! body's speed, and the first from average human gait.

use super::frame::{FootFrame, HARDEST, Leg};
use super::pace::is_a_run;
use crate::math::smoothing::ease;
use crate::math::{inverse_lerp_clamped, lerp};
use glam::Vec3;

/// How long a swing lasts, in seconds. It is much the same from a stroll to a sprint.
const USUAL_SWING: f32 = 0.42;
/// A swing that lasts less than this share of that was a flicker of the contact, and one that lasts over its inverse
/// was not part of a stride.
const ODD_SWING: f32 = 0.3;
/// How far ahead of its hip a foot lands, and how far behind it lifts, in leg lengths, from a brisk walk upward.
const USUAL_REACH: [f32; 2] = [0.35, -0.45];
/// How much higher a runner's hip is at push-off than in the rest of the stance, in leg lengths.
const RUNNERS_BOUNCE: f32 = 0.05;
/// The speed of a brisk walk, in leg lengths a second. A slower one has a shorter stride.
const BRISK: f32 = 1.5;

/// What has been learnt of a foot's stride. It is the clip's own, before stride warping.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Stride {
    /// How long its last swing took, and how long this one has, in seconds.
    pub swing_time: Option<f32>,
    pub since_lift: Option<f32>,
    /// Whether the lift was not seen, so that `since_lift` is an estimate.
    pub is_guessed: bool,
    /// The same two times, from mid-swing. The foot passes that point fast, so it is timed more exactly than toe-off.
    pub second_half: Option<f32>,
    pub since_middle: Option<f32>,
    /// How far its ankle is ahead of that middle.
    pub past_middle: f32,
    /// From 0 to 1: how alike its last two second halves were.
    pub regularity: f32,
    /// Its ankle as it last landed and lifted: ahead of the hip (x) and under it (y), at the body's speed (z).
    pub ends: [Option<Vec3>; 2],
    /// The last stride's length, and the distance covered since the last landing.
    pub length: Option<f32>,
    pub since_landing: Option<f32>,
}

/// The end of a swing or a stance.
#[derive(Clone, Copy, Debug)]
pub(super) struct StrideEnd {
    pub time_left: f32,
    /// From the root to the animated ankle, less what the clip will have raised the hip by.
    pub ankle: Vec3,
}

impl Stride {
    /// Keeps only what it has learnt. The stride under way is not one to learn from.
    pub fn restarted(&self) -> Self {
        Self { since_lift: None, since_middle: None, past_middle: 0.0, since_landing: None, ..*self }
    }

    /// `has_changed` is whether the foot has just landed or lifted.
    pub(super) fn watch(&mut self, frame: &FootFrame, leg: &Leg, planted: bool, has_changed: bool) {
        let (direction, speed) = leg.travel.velocity.normalize_and_length();
        let clip_speed = speed / leg.travel.stride;
        self.since_lift = self.since_lift.map(|time| (time + frame.dt).min(USUAL_SWING / ODD_SWING));
        self.since_landing = self.since_landing.map(|way| way + clip_speed * frame.dt);
        self.since_landing = self.since_landing.filter(|way| *way < super::frame::TOP_SPEED * leg.rig.length);
        self.since_middle = self.since_middle.map(|time| (time + frame.dt).min(USUAL_SWING / ODD_SWING));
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
            // A foot that was first seen low down may have been in the middle of a swing.
            let has_stood = self.since_landing.is_some()
                || end.x < self.end(leg, 1) * 0.5
                || clip_speed < BRISK * leg.rig.length * 0.5;
            (self.ends[1], self.since_lift) =
                (self.since_landing.and(Some(end)).or(self.ends[1]), has_stood.then_some(0.0));
            self.is_guessed = self.since_landing.is_none();
            return;
        }
        let swing_time = self.since_lift.take().filter(|_| !core::mem::take(&mut self.is_guessed));
        // A foot that comes down behind the middle of its stride has only skidded.
        let has_swung = clip_speed < 0.5 * BRISK * leg.rig.length || past > 0.0;
        if has_swung && swing_time.is_none_or(|time| time > ODD_SWING * USUAL_SWING && time < USUAL_SWING / ODD_SWING) {
            let change = second_half.zip(self.second_half).map(|(now, before)| (now - before).abs());
            self.regularity = change.map_or(0.0, |change| inverse_lerp_clamped(USUAL_SWING / 8.0, 0.0, change));
            self.second_half = second_half.or(self.second_half);
            // Predicting a landing early shows less than predicting it late, so a longer swing is averaged with the one
            // before.
            let expected = swing_time.map(|time| time.min(time.midpoint(self.swing_time.unwrap_or(time))));
            (self.ends[0], self.swing_time) = (Some(end), expected.or(self.swing_time));
            self.length = self.since_landing.replace(0.0).or(self.length);
        }
    }

    /// How far the ankle is ahead of the hip at the landing (0) or the lift (1).
    pub(super) fn end(&self, leg: &Leg, end: usize) -> f32 {
        let (length, speed) = (leg.rig.length, leg.travel.velocity.length() / leg.travel.stride);
        let usual = Vec3::new(USUAL_REACH[end] * length, 0.0, BRISK * length);
        let seen = self.ends[end].unwrap_or(usual);
        // A stride grows with about the root of the speed, until the legs are at full stretch.
        let size = |speed: f32| crate::math::sqrt((speed / (BRISK * length)).min(1.0));
        seen.x * size(speed) / size(seen.z).max(0.5)
    }

    /// `pace` is the foot's velocity over the ground.
    pub(super) fn ending(&mut self, frame: &FootFrame, leg: &Leg, planted: bool, pace: Vec3) -> StrideEnd {
        let (pose, (direction, speed)) = (&leg.input.pose, leg.travel.velocity.normalize_and_length());
        let (ahead, end) = ((pose.ankle - pose.hip).dot(direction), self.end(leg, usize::from(planted)));
        let time_left = match leg.input.forecast {
            Some(forecast) => forecast.time_left,
            None if planted => (ahead - end) * leg.travel.stride / speed.max(f32::MIN_POSITIVE),
            None => {
                if self.since_lift.is_none() && speed > 0.0 {
                    // The lift was not seen, so estimate the phase from the foot's position. A foot is slow at either
                    // end.
                    let share = lerp(0.15, 0.75, inverse_lerp_clamped(self.end(leg, 1), end, ahead));
                    (self.since_lift, self.is_guessed) = (Some(share * self.swing_time.unwrap_or(USUAL_SWING)), true);
                }
                self.time_to_land(frame, leg, pace)
            }
        };
        let clip_speed = speed / (leg.travel.stride * leg.rig.length);
        let is_pushing_off = planted && is_a_run(clip_speed);
        let bounce = frame.up * (f32::from(is_pushing_off) * RUNNERS_BOUNCE * leg.rig.length);
        let level = frame.level(pose.ankle - frame.root.position) + direction * (end - ahead);
        let ankle = match (leg.input.forecast.and_then(|forecast| forecast.ankle), self.ends[usize::from(planted)]) {
            (Some(ankle), _) => frame.root.rotation * ankle - bounce,
            (None, Some(seen)) => level + frame.up * (frame.height(pose.hip) - seen.y),
            (None, None) => level + frame.up * leg.rig.ankle_height - bounce,
        };
        StrideEnd { time_left: time_left.clamp(0.0, USUAL_SWING / ODD_SWING), ankle }
    }

    fn time_to_land(&self, frame: &FootFrame, leg: &Leg, pace: Vec3) -> f32 {
        let (length, speed, config) = (leg.rig.length, leg.travel.velocity.length(), frame.config);
        let swing_time = self.swing_time.unwrap_or(USUAL_SWING);
        let half = self.second_half.unwrap_or(0.5 * swing_time);
        let by_lift = swing_time - self.since_lift.unwrap_or(0.0);
        let left = match self.since_middle {
            Some(elapsed) => half - elapsed,
            None if self.past_middle < 0.0 && speed > 0.0 => by_lift.max(half),
            None => by_lift,
        };
        // Unless the stride is regular and on time, a foot that is high or fast has to come down and stop first.
        let doubt = if self.since_middle.is_some() && left > -frame.dt { 1.0 - self.regularity } else { 1.0 };
        let to_stop = ((pace.length() - 0.5 * speed) / length - config.contact_speed) / HARDEST;
        let to_fall = crate::math::sqrt(2.0 * (leg.lowest() / length - config.contact_height) / HARDEST);
        left.max(doubt * to_stop.max(to_fall))
    }
}

impl StrideEnd {
    /// The ankle's position at that time after stride warping, relative to where the root is now.
    pub fn natural_ankle(&self, frame: &FootFrame, leg: &Leg) -> Vec3 {
        let ankle = frame.root.position + self.ankle;
        ankle + leg.warp_of(frame, ankle)
    }

    /// From a swinging foot's footprint to its predicted landing. `pace` is its velocity over the ground.
    ///
    /// Early in the swing this is the forecast. Near the end it blends to the foot's own stopping distance, about `pace
    /// × time left / 2`, which stays above zero while an overdue foot still moves.
    pub fn way_to_landing(&self, frame: &FootFrame, leg: &Leg, pace: Vec3) -> Vec3 {
        let landing = self.natural_ankle(frame, leg) - leg.heel_to_ankle() + leg.travel.velocity * self.time_left;
        let last_part = ODD_SWING * USUAL_SWING;
        let trusted = if leg.input.forecast.is_some() { 0.5 * last_part } else { last_part };
        let overdue = f32::from(leg.input.forecast.is_none()) * 0.25 * last_part;
        let by_pace = pace * lerp(0.5 * self.time_left, self.time_left, 0.25).max(overdue);
        frame
            .level(landing - leg.footprint)
            .lerp(by_pace, ease(inverse_lerp_clamped(1.5 * trusted, 0.5 * trusted, self.time_left)))
    }
}
