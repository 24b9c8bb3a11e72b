//! The pelvis and the chest track their rotations with limited acceleration, as the limbs on them can't absorb a sudden
//! turn.

use super::chain::rotation_between;
use super::limits::{NEGLIGIBLE, jolt_per_frame};
use crate::math::smoothing::decay;
use crate::math::{degrees, sqrt};
use glam::{Quat, Vec3};

/// The limit on the jolt that the rotation gives a shoulder, in leg lengths a second.
const JOLT: f32 = 1.8;
/// The fraction of that which is kept for braking as it catches up.
const BRAKING: f32 = 0.4;
/// The half-life of the lag, in seconds.
const HALF_LIFE: f32 = 0.03;
/// The furthest that it lags its goal.
const MAX_LAG: f32 = degrees(45.0);

/// In world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct TurnTracker {
    last_goal: Option<Quat>,
    /// `None` until it has two frames.
    velocity: Option<Vec3>,
    /// The goal's angular velocity, with spikes filtered out.
    goal_velocity: Vec3,
    /// From the goal, as a rotation vector.
    offset: Vec3,
}

impl TurnTracker {
    /// `levers` go from the pivot to the joints that it carries, in leg lengths. `strength` multiplies the limit.
    pub fn advance(&mut self, goal: Quat, levers: [Vec3; 2], strength: f32, dt: f32) {
        let Some(last) = self.last_goal.replace(goal) else { return };
        let moved = rotation_between(last, goal) / dt;
        let Some(before) = self.velocity else {
            (self.velocity, self.goal_velocity) = (Some(moved), moved);
            return;
        };
        let norm =
            |turn: Vec3| levers.map(|lever| turn.cross(lever).length()).into_iter().fold(0.1 * turn.length(), f32::max);
        let max_jolt = jolt_per_frame(JOLT * strength, dt);
        let toward = |from: Vec3, to: Vec3| from + (to - from) * (max_jolt / norm(to - from)).min(1.0);
        self.goal_velocity = toward(self.goal_velocity, moved);
        let closing = (decay(HALF_LIFE, dt) / dt).min(sqrt(2.0 * BRAKING * max_jolt / dt / norm(self.offset)));
        let velocity = toward(before, self.goal_velocity - self.offset * closing);
        let offset = (self.offset + (velocity - moved) * dt).clamp_length_max(MAX_LAG);
        (self.velocity, self.offset) = (Some(velocity), if offset.length() > NEGLIGIBLE { offset } else { Vec3::ZERO });
    }

    /// The rotation from the goal to the tracked orientation.
    pub fn offset(&self) -> Quat {
        Quat::from_scaled_axis(self.offset)
    }
}
