//! The hips follow their goal with limited acceleration. That gives the body inertia, which a capsule and IK lack.

use super::limits::{NEGLIGIBLE, jolt_per_frame};
use crate::math::smoothing::decay;
use crate::math::{lerp, sqrt};
use glam::Vec3;

// Lengths are in leg lengths.
/// The jolt limit in normal locomotion, in leg lengths a second. Motion capture shows 1.1 m/s in starts and stops.
const STRIDE_JOLT: f32 = 1.55;
/// The limit in an impact that would otherwise carry the hips past [`MAX_LAG`].
const IMPACT_JOLT: f32 = 3.2;
/// The furthest that the hips lag their goal.
const MAX_LAG: f32 = 0.32;
/// The fraction of that which an impact is planned to use.
const PLANNED_LAG: f32 = 0.6;
/// The fraction of the acceleration limit that is kept for braking as they catch up.
const BRAKING: f32 = 0.3;
/// The half-life of the lag, in seconds.
const HALF_LIFE: f32 = 0.04;
/// The same at [`MAX_LAG`] after a landing.
const LANDING_HALF_LIFE: f32 = 0.2;
/// A lag over this is an impact, and not just a rough stride.
const IMPACT_LAG: f32 = 0.07;
/// A goal that is this far from where their velocity predicts was a teleport.
const TELEPORT_DISTANCE: f32 = 1.5;

/// In world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct HipTracker {
    pub last_goal: Option<Vec3>,
    /// `None` until it has two frames.
    velocity: Option<Vec3>,
    /// The goal's velocity, with spikes filtered out.
    goal_velocity: Vec3,
    /// From the goal to the hips.
    pub offset: Vec3,
    /// The change of their velocity in the last frame.
    pub jolt: Vec3,
}

impl HipTracker {
    /// Whether they are absorbing an impact, such as a landing.
    pub fn is_absorbing(&self, length: f32) -> bool {
        self.offset.length() > IMPACT_LAG * length
    }

    /// Without `has_mass` they stay on the goal, and only their jolt is recorded. After a landing they recover slowly.
    pub fn advance(&mut self, goal: Vec3, has_mass: bool, is_landing: bool, length: f32, dt: f32) {
        let Some(last) = self.last_goal.replace(goal) else { return };
        let moved = (goal - last) / dt;
        let Some(before) = self.velocity else {
            (self.velocity, self.goal_velocity) = (Some(moved), moved);
            return;
        };
        if (moved - before).length() * dt > TELEPORT_DISTANCE * length {
            *self = Self { last_goal: Some(goal), ..Self::default() };
            return;
        }
        let [usual, hardest] = [STRIDE_JOLT, IMPACT_JOLT].map(|jolt| jolt_per_frame(jolt * length, dt));
        let stopping = moved.distance_squared(before) * dt / (2.0 * PLANNED_LAG * MAX_LAG * length);
        let max_jolt = match has_mass {
            true => (stopping * (1.0 + 2.0 * self.offset.length() / (MAX_LAG * length))).max(usual).min(hardest),
            false => f32::MAX,
        };
        self.goal_velocity = self.goal_velocity.move_towards(moved, max_jolt);
        let (direction, gap) = self.offset.normalize_and_length();
        let half_life = lerp(HALF_LIFE, LANDING_HALF_LIFE, gap / (MAX_LAG * length) * f32::from(is_landing));
        let closing = (gap * decay(half_life, dt) / dt).min(sqrt(2.0 * BRAKING * usual / dt * gap));
        let velocity = before.move_towards(self.goal_velocity - direction * closing, max_jolt);
        let offset = (self.offset + (velocity - moved) * dt).clamp_length_max(MAX_LAG * length);
        let velocity = moved + (offset - self.offset) / dt;
        self.offset = if offset.length() > NEGLIGIBLE * length { offset } else { Vec3::ZERO };
        (self.velocity, self.jolt) = (Some(velocity), velocity - before);
    }
}
