//! The hips track their place with bounded acceleration too. A body has mass, where a capsule and IK have none.

use super::limits::{UNSEEN, per_frame};
use crate::math::smoothing::decay;
use crate::math::{lerp, sqrt};
use glam::Vec3;

// Lengths are in leg lengths.
/// The most that their velocity changes by in a sample: in a stride, and in a blow that would carry them past `MAX_LAG`.
/// Captured people reach 1.1 m/s as they start and stop.
const JOLT: [f32; 2] = [1.55, 3.2];
/// The furthest that they are from their place, and the share of that which a blow is planned to use.
const MAX_LAG: f32 = 0.32;
const PLANNED: f32 = 0.6;
/// The share of their acceleration that they plan to brake with as they catch up, and the half-life of that in seconds, in a
/// stride and from their furthest.
const BRAKING: f32 = 0.3;
const HALF_LIVES: [f32; 2] = [0.04, 0.2];
/// Further from their place than this, they are not just in a rough stride.
const ABSORBING: f32 = 0.07;
/// A step that is this far from where their velocity leads was a teleport.
const TELEPORT: f32 = 1.5;

/// In world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct HipTracker {
    pub last_goal: Option<Vec3>,
    /// `None` until it has two frames.
    velocity: Option<Vec3>,
    /// The goal's, without its jumps.
    goal_velocity: Vec3,
    /// From the goal to the hips.
    pub offset: Vec3,
    /// The latest change of their velocity.
    pub jolt: Vec3,
}

impl HipTracker {
    /// Whether they are taking a blow, such as a landing.
    pub fn is_absorbing(&self, length: f32) -> bool {
        self.offset.length() > ABSORBING * length
    }

    /// Without `has_mass` they keep to the goal, and only their jolt is noted. From a landing they rise slowly.
    pub fn advance(&mut self, goal: Vec3, [has_mass, is_landing]: [bool; 2], length: f32, dt: f32) {
        let Some(last) = self.last_goal.replace(goal) else { return };
        let moved = (goal - last) / dt;
        let Some(before) = self.velocity else {
            (self.velocity, self.goal_velocity) = (Some(moved), moved);
            return;
        };
        if (moved - before).length() * dt > TELEPORT * length {
            *self = Self { last_goal: Some(goal), ..Self::default() };
            return;
        }
        let [usual, hardest] = JOLT.map(|jolt| per_frame(jolt * length, dt));
        let stopping = moved.distance_squared(before) * dt / (2.0 * PLANNED * MAX_LAG * length);
        let most = match has_mass {
            true => (stopping * (1.0 + 2.0 * self.offset.length() / (MAX_LAG * length))).max(usual).min(hardest),
            false => f32::MAX,
        };
        self.goal_velocity = self.goal_velocity.move_towards(moved, most);
        let (direction, gap) = self.offset.normalize_and_length();
        let half_life = lerp(HALF_LIVES[0], HALF_LIVES[1], gap / (MAX_LAG * length) * f32::from(is_landing));
        let closing = (gap * decay(half_life, dt) / dt).min(sqrt(2.0 * BRAKING * usual / dt * gap));
        let velocity = before.move_towards(self.goal_velocity - direction * closing, most);
        let offset = (self.offset + (velocity - moved) * dt).clamp_length_max(MAX_LAG * length);
        let velocity = moved + (offset - self.offset) / dt;
        self.offset = if offset.length() > UNSEEN * length { offset } else { Vec3::ZERO };
        (self.velocity, self.jolt) = (Some(velocity), velocity - before);
    }
}
