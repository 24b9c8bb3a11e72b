//! What a foot's last stride says about its next.
//!
//! The solver sees no clip. It expects each swing and stance to last as long as the last, and to end with the leg
//! posed as it was then, scaled to the body's speed. Where strides have differed, it goes more by what the foot is
//! doing.

use super::last_frame::LastFrame;
use super::stage::{Leg, Stage};
use crate::math::{lerp, share_between, sqrt};
use crate::query::Motion;
use crate::smoothing::decay;
use glam::Vec3;

/// A swing shorter than this, in seconds, was a flicker of the contact.
const MIN_SWING: f32 = 0.12;
/// A swing or stance longer than this, in seconds, was not part of a stride.
const MAX_PHASE: f32 = 1.5;
/// How long a swing is taken to last until one has been seen, in seconds.
const FIRST_SWING: f32 = 0.45;
/// Swings that differ by this many seconds are not a looping clip's.
const IRREGULAR: f32 = 0.047;
/// Smooths the surge that root motion has within each step, in seconds.
const VELOCITY_HALF_LIFE: f32 = 0.035;
/// Hides the steps in the speed of a clip keyed at 30 Hz, in seconds.
const BRAKING_HALF_LIFE: f32 = 0.0096;
/// A foot lingers at either end of its swing. These are the shares of each half that it takes to cross.
const CROSSING_BEHIND: f32 = 0.57;
const CROSSING_AHEAD: f32 = 0.58;
/// How long a foot that is overdue is expected to go on for, in seconds.
const OVERDUE_TIME: f32 = 0.03;
/// A foot goes on for at least this many seconds at what it has over this many times the body's speed.
const FLIGHT_TIME: f32 = 0.081;
const FLIGHT_SPEED: f32 = 1.2;
/// A foot that is a leg's length off the floor takes at least this long to come down, in seconds.
const FALL_TIME: f32 = 0.31;
/// The furthest from the middle of its stride that a foot is expected to land, in leg lengths.
const MAX_HALF_STRIDE: f32 = 0.8;

/// The end of a swing or a stance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Phase {
    pub duration: f32,
    /// The leg's [print](Leg::print) and [span](Leg::span), in the root's space.
    pub print: Vec3,
    pub span: Vec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stride {
    pub swing: Option<Phase>,
    pub stance: Option<Phase>,
    /// How long the swing took from the middle of the stride, which is a sharper moment than the lift.
    pub second_half: Option<f32>,
    /// The body's, in the root's space.
    pub velocity: Vec3,
    /// From 0 to 1: how like the one before it was.
    pub regularity: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gait {
    pub last: Stride,
    /// The body's, level and over the foot's surface.
    pub velocity: Option<Vec3>,
    /// The time since the foot landed, lifted, and swung past the middle of its stride, where that was seen.
    pub since_landing: Option<f32>,
    pub since_lift: Option<f32>,
    pub since_middle: Option<f32>,
    /// Whether it is behind that middle.
    pub is_trailing: bool,
    /// How fast the animated foot is slowing.
    pub braking: f32,
}

impl Gait {
    /// Keeps only what it has learnt. The stride under way is not one to learn from.
    pub fn restarted(&self) -> Self {
        Self { last: self.last, ..Self::default() }
    }

    pub fn carry(&mut self, motion: &Motion) {
        self.velocity = self.velocity.map(|velocity| motion.vector(velocity));
    }

    pub fn velocity(&self) -> Vec3 {
        self.velocity.unwrap_or_default()
    }

    pub(super) fn watch(&mut self, stage: &Stage, leg: &Leg, last: &LastFrame, [was_planted, planted]: [bool; 2]) {
        let velocity = leg.velocity(stage, stage.level(stage.root.position - last.root));
        self.velocity = Some(self.velocity.unwrap_or(velocity).lerp(velocity, decay(VELOCITY_HALF_LIFE, stage.dt)));
        let (direction, body_speed) = self.velocity().normalize_and_length();
        let speed = leg.velocity(stage, last.moved(stage, leg)).length();
        let braking = last.velocity.map_or(0.0, |before| (before.length() - speed) / stage.dt);
        self.braking = lerp(self.braking, braking, decay(BRAKING_HALF_LIFE, stage.dt));
        for time in [&mut self.since_landing, &mut self.since_lift, &mut self.since_middle].into_iter().flatten() {
            *time = (*time + stage.dt).min(2.0 * MAX_PHASE);
        }

        let past_middle = (leg.print - self.middle_and_landing(stage, leg)[0]).dot(direction);
        if self.is_trailing && past_middle >= 0.0 && !planted {
            self.since_middle = Some((past_middle / (speed - body_speed).max(1e-6)).min(stage.dt));
        }
        self.is_trailing = past_middle < 0.0;
        // On its first frame a foot has no speed, and seems planted if it is low.
        if planted != was_planted && (planted || last.velocity.is_some()) {
            self.learn(stage, leg, last, planted);
        }
    }

    fn learn(&mut self, stage: &Stage, leg: &Leg, last: &LastFrame, has_landed: bool) {
        let to_root = stage.root.rotation.conjugate();
        // A lock holds the foot where it was on the frame before contact.
        let ended =
            |duration: f32| Phase { duration, print: to_root * (last.print - last.root), span: to_root * leg.span() };
        if !has_landed {
            let duration = self.since_landing.filter(|&time| time < MAX_PHASE);
            self.last.stance = Some(ended(duration.unwrap_or(self.last.stance.unwrap_or_default().duration)));
            self.since_lift = Some(0.0);
            return;
        }
        let (duration, second_half) = (self.since_lift.take(), self.since_middle.take());
        if duration.is_none_or(|time| time >= MIN_SWING) {
            self.since_landing = Some(0.0);
        }
        if let Some(duration) = duration.filter(|time| (MIN_SWING..MAX_PHASE).contains(time)) {
            let regularity = share_between(IRREGULAR, 0.0, (duration - self.swing_time()).abs());
            let (swing, velocity) = (Some(ended(duration)), to_root * self.velocity());
            self.last = Stride { swing, second_half, velocity, regularity, ..self.last };
        }
    }

    fn swing_time(&self) -> f32 {
        self.last.swing.map_or(FIRST_SWING, |swing| swing.duration)
    }

    /// Where the print would be now in the middle of its stride, and if it were landing.
    fn middle_and_landing(&self, stage: &Stage, leg: &Leg) -> [Vec3; 2] {
        let (direction, speed) = self.velocity().normalize_and_length();
        let (middle, half_stride) = match self.last.swing {
            Some(swing) => {
                let (then, speed_then) = self.last.velocity.normalize_and_length();
                let hip = || stage.root.inverse_transform_point(leg.input.pose.hip);
                let behind = self.last.stance.map_or_else(|| hip() * 2.0 - swing.print, |stance| stance.print);
                let half_stride = 0.5 * (swing.print - behind).dot(then).max(0.0);
                let scale = sqrt(speed / speed_then.max(0.1 * leg.rig.length));
                (stage.root.transform_point(swing.print - then * half_stride), half_stride * scale)
            }
            None => (leg.input.pose.hip, 0.3 * sqrt(speed * leg.rig.length)),
        };
        [middle, middle + direction * half_stride.min(MAX_HALF_STRIDE * leg.rig.length)]
    }

    /// Negative once it is overdue. `place` runs from -1, where the foot lifts, to 1, where it lands.
    fn time_to_land(&self, place: f32) -> f32 {
        let duration = self.swing_time();
        let second_half = self.last.second_half.unwrap_or(0.5 * duration);
        match (self.since_middle, self.since_lift) {
            (Some(elapsed), _) => second_half - elapsed,
            (None, Some(elapsed)) if self.is_trailing => (duration - elapsed).max(second_half),
            (None, Some(elapsed)) => duration - elapsed,
            (None, None) if self.is_trailing => lerp(second_half, duration, -CROSSING_BEHIND * place),
            (None, None) => second_half * (1.0 - CROSSING_AHEAD * place),
        }
    }

    /// From the animated print, which has this `velocity`, to where it should land, and in how many seconds.
    pub(super) fn way_to_landing(&self, stage: &Stage, leg: &Leg, velocity: Vec3) -> (Vec3, f32) {
        let ([middle, landing], length) = (self.middle_and_landing(stage, leg), leg.rig.length);
        let (direction, body_speed) = self.velocity().normalize_and_length();
        let place = (leg.print - middle).dot(direction) / (landing.distance(middle) + 0.01 * length);
        let mut time_left = self.time_to_land(place.clamp(-1.0, 1.0));
        let is_timed = self.since_lift.or(self.since_middle).is_some() && time_left > -stage.dt;
        let doubt = if is_timed { 1.0 - self.last.regularity } else { 1.0 };

        // Whatever the last stride did, a foot that is high or fast is not about to land, and one that is low and
        // slowing is.
        let height = leg.lowest() / length - stage.config.contact_height;
        if height > 0.0 {
            time_left = time_left.max(FALL_TIME * sqrt(height) * doubt);
        }
        let expected = stage.level(landing - leg.print) + self.velocity() * time_left.max(0.0);
        let is_late = time_left < 0.5 * self.swing_time();
        let has_passed_it = is_late && expected.dot(velocity) < 0.0;
        let overdue = if has_passed_it { 1.0 } else { share_between(0.0, -OVERDUE_TIME, time_left) };
        let mut to_go = expected.lerp(velocity * OVERDUE_TIME, overdue);
        let (heading, speed) = velocity.normalize_and_length();
        let flight = FLIGHT_TIME * (speed - FLIGHT_SPEED * body_speed) * doubt;
        if flight > 0.0 {
            to_go += heading * (flight - to_go.dot(heading)).max(0.0);
        }
        if is_late && height < 0.25 * stage.config.contact_height && self.braking > 0.0 {
            to_go = to_go.lerp(to_go.clamp_length_max(0.5 * speed * speed / self.braking), doubt);
        }
        (to_go, time_left.max(0.0))
    }

    /// How long a planted foot should stay down.
    pub fn time_to_lift(&self) -> Option<f32> {
        Some(self.last.stance?.duration - self.since_landing?).filter(|&time| time > 0.0)
    }

    /// The [span](Leg::span) that the clip should have when this stance or swing ends.
    pub(super) fn span_at_end(&self, stage: &Stage, leg: &Leg, planted: bool) -> Option<Vec3> {
        let phase = if planted { self.last.stance } else { self.last.swing }?;
        let then = stage.root.rotation * self.last.velocity;
        let likeness = (self.velocity().dot(then) / then.length_squared().max(1e-12)).clamp(0.0, 1.0);
        Some(leg.span().lerp(stage.root.rotation * phase.span, likeness))
    }
}
