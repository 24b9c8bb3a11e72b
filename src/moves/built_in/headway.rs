//! Stuck detection, so that the body comes to rest in a dead end and does not jitter.

use crate::motion::{Carried, Motion};
use glam::{Vec2, Vec3};

/// The cosine within which the stick is still pushing the same way: 26 degrees.
const SAME_PUSH: f32 = 0.9;
/// How far the body must get for a push to be working, in radii.
const PROGRESS: f32 = 0.5;
/// The travel asked for with no such progress, in radii, after which it is stuck. Turning into an inner corner takes
/// about two.
const PATIENCE: f32 = 2.2;
/// What each reversal of direction adds to that travel, so that the fourth one ends it.
const REVERSAL_COST: f32 = 0.6;
/// A step shorter than this, in radii, is rounding and has no direction.
const MIN_STEP: f32 = 1e-3;

/// Whether pushing one way is getting the body anywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Headway {
    pub from: Vec3,
    pub direction: Vec2,
    /// How far the body has tried to go since it was at `from`.
    pub tried: f32,
    /// The last motion of the centre, and of the facing.
    pub last_steps: [Vec3; 2],
}

impl Headway {
    /// In a dead end, turning from one face to the next would go on for ever.
    pub fn is_stuck(&mut self, center: Vec3, travel: Vec2, radius: f32) -> bool {
        let direction = travel.normalize_or_zero();
        if direction.dot(self.direction) < SAME_PUSH || center.distance(self.from) > PROGRESS * radius {
            *self = Self { from: center, direction, tried: 0.0, ..*self };
        }
        self.tried += travel.length();
        self.tried > PATIENCE * radius
    }

    /// Whether the step of `travel` was the first since the body last got somewhere.
    pub fn is_fresh(&self, travel: Vec2) -> bool {
        self.tried <= travel.length()
    }

    /// Counts reversals toward being stuck, so that the body stops before it is seen to jitter.
    pub fn note_steps(&mut self, steps: [Vec3; 2], radius: f32) {
        let mut has_reversed = false;
        for (last, step) in self.last_steps.iter_mut().zip(steps).filter(|(_, step)| step.length() > MIN_STEP * radius)
        {
            has_reversed |= core::mem::replace(last, step).dot(step) < 0.0;
        }
        self.tried += f32::from(has_reversed) * REVERSAL_COST * radius;
    }
}

impl Carried for Headway {
    fn carry(&mut self, motion: &Motion) {
        self.from = motion.point(self.from);
    }
}
