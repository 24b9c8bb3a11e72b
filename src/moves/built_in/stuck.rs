//! Stuck detection and hysteresis, so that the body comes to rest in a dead end and does not jitter.

use crate::motion::{Carried, Motion, SweptBody};
use glam::{Vec2, Vec3};

/// The cosine within which the stick is still pushing the same way: 26 degrees.
const SAME_STICK_COS: f32 = 0.9;
/// The displacement that counts as progress, in radii.
const MIN_PROGRESS: f32 = 0.5;
/// The requested travel with no such progress, in radii, after which the body is stuck. Turning into an inner corner
/// takes about two.
const STUCK_TRAVEL: f32 = 2.2;
/// What each reversal adds to that travel, in radii, so that four of them make the body stuck.
const REVERSAL_COST: f32 = 0.6;
/// A step shorter than this, in radii, is rounding and has no direction.
const MIN_STEP: f32 = 5e-4;
/// The least time between two reversals, in seconds. Any quicker reads as a shake, and not as a change of hold.
const REVERSAL_INTERVAL: f32 = 0.17;
/// How far ahead of the centre the hands are taken to be, in radii.
const HANDS_AHEAD: f32 = 1.67;

/// Tracks whether holding the stick in one direction is moving the body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct StuckDetector {
    pub from: Vec3,
    pub direction: Vec2,
    /// How far the body has tried to go since it was at `from`.
    pub tried: f32,
    /// The last motion of the feet, the head and the hands.
    pub last_steps: [Vec3; 3],
    /// How long until one of those may reverse again, in seconds.
    pub reverses_in: f32,
}

/// How the feet, the head and the hands move from one pose to another, where that is more than rounding.
fn steps_between(before: &SweptBody, after: &SweptBody) -> [Option<Vec3>; 3] {
    let (radius, moved) = (after.capsule().radius, after.center() - before.center());
    let swung = after.query_capsule().half - before.query_capsule().half;
    let turned = (after.forward() - before.forward()) * (HANDS_AHEAD * radius);
    [moved - swung, moved + swung, moved + turned]
        .map(|step| Some(step).filter(|step| step.length() > MIN_STEP * radius))
}

impl StuckDetector {
    /// Adds `travel`, and returns whether the body is stuck. In a dead end it would otherwise turn from face to face
    /// for ever.
    pub fn is_stuck(&mut self, center: Vec3, travel: Vec2, radius: f32) -> bool {
        let direction = travel.normalize_or_zero();
        // The player may reverse as often as they like.
        if direction != self.direction && direction.dot(self.direction) < SAME_STICK_COS {
            self.reverses_in = 0.0;
        }
        if direction.dot(self.direction) < SAME_STICK_COS || center.distance(self.from) > MIN_PROGRESS * radius {
            *self = Self { from: center, direction, tried: 0.0, ..*self };
        }
        self.tried += travel.length();
        self.tried > STUCK_TRAVEL * radius
    }

    /// Whether the step of `travel` was the first since the body last got somewhere.
    pub fn is_fresh(&self, travel: Vec2) -> bool {
        self.tried <= travel.length()
    }

    fn reverses(&self, steps: [Option<Vec3>; 3]) -> bool {
        self.last_steps.iter().zip(steps).any(|(last, step)| step.is_some_and(|step| step.dot(*last) < 0.0))
    }

    /// Whether a step would double back too soon after the last one that did.
    pub fn would_shake(&self, before: &SweptBody, after: &SweptBody) -> bool {
        self.reverses_in > 0.0 && self.reverses(steps_between(before, after))
    }

    /// Records a step. A reversal also counts toward being stuck.
    pub fn note_step(&mut self, before: &SweptBody, after: &SweptBody, dt: f32) {
        let steps = steps_between(before, after);
        self.reverses_in = (self.reverses_in - dt).max(0.0);
        if self.reverses(steps) {
            (self.tried, self.reverses_in) = (self.tried + REVERSAL_COST * after.capsule().radius, REVERSAL_INTERVAL);
        }
        self.last_steps = core::array::from_fn(|part| steps[part].unwrap_or(self.last_steps[part]));
    }
}

impl Carried for StuckDetector {
    fn carry(&mut self, motion: &Motion) {
        self.from = motion.point(self.from);
    }
}
