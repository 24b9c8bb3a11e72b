//! Chooses where to swing to, by a fan of probes from the head and from where it is about to be.

use super::boom::Boom;
use super::config::{CameraConfig, CameraInput};
use super::sight::Sight;
use crate::math::{angle_between, degrees, heading, inverse_lerp_clamped};
use glam::Vec3;

/// The fan's swings to each side, and its changes of pitch, cheapest first.
const SWINGS: [f32; 7] =
    [0.0, degrees(15.0), degrees(35.0), degrees(60.0), degrees(90.0), degrees(130.0), degrees(175.0)];
const LIFTS: [f32; 5] = [0.0, degrees(-15.0), degrees(25.0), degrees(55.0), degrees(-45.0)];

// Costs are relative to that of an eye at the head.
/// With this share of the boom clear, a view is not crowded at all.
const ROOMY: f32 = 0.85;
/// For each radian. A swing changes what the stick means, so it costs more than a lift.
const SWING_COST: f32 = 0.13;
const LIFT_COST: f32 = 0.11;
/// What going on with a swing or a lift costs, as a share of starting one. Less would dither between two sides.
const COMMITMENT: f32 = 0.6;
/// The share of its crowding that counts, for the worst view on the way.
const PASSING: f32 = 0.3;
/// For each radian past `BESIDE_WALL` between the view and the way that a climber faces.
const WALL_COST: f32 = 0.35;
const BESIDE_WALL: f32 = degrees(45.0);
/// The view tips down by this much to show a landing, between these speeds of fall in booms a second. A jump's stays under the first.
const FALL_LIFT: f32 = degrees(30.0);
const FALL_SPEEDS: [f32; 2] = [1.8, 3.2];

/// A swing that is still to be made, and the pitch to end at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shot {
    pub yaw: f32,
    pub pitch: f32,
}

pub(super) struct Framing<'a> {
    pub config: &'a CameraConfig,
    pub input: &'a CameraInput,
    pub sight: &'a Sight<'a>,
    pub boom: Boom,
    pub foreseen_head: Vec3,
}

impl Framing<'_> {
    /// `pitch` is the one to prefer. It is branch and bound: in the open it makes two casts, and at most 130.
    pub fn best_shot(&self, pitch: f32, last: Shot) -> Shot {
        let fall = (self.input.carried_velocity - self.input.velocity).dot(self.boom.up) / self.config.distance;
        let preferred = pitch + FALL_LIFT * inverse_lerp_clamped(FALL_SPEEDS[0], FALL_SPEEDS[1], fall);
        let mut best = (f32::INFINITY, last);
        for lift in LIFTS {
            self.sight.renew_budget();
            let pitch = (preferred + lift).clamp(self.config.min_pitch, self.config.max_pitch);
            let is_same_lift = (last.pitch - preferred) * lift > 0.5 * lift * lift;
            let lift_cost = LIFT_COST * lift.abs() * if is_same_lift { COMMITMENT } else { 1.0 };
            let mut worst = [0.0; 2];
            for (swing, side) in SWINGS.into_iter().flat_map(|swing| [(swing, 0), (-swing, 1)]).skip(1) {
                let swing_cost = SWING_COST * swing.abs() * if swing * last.yaw > 0.0 { COMMITMENT } else { 1.0 };
                if lift_cost + swing_cost + PASSING * worst[side] >= best.0 {
                    continue;
                }
                let boom = self.boom.turned(swing, pitch);
                let crowding = self.crowding(&boom);
                worst[side] = crowding.max(worst[side]);
                worst[0] = if swing == 0.0 { crowding } else { worst[0] };
                let cost = lift_cost + swing_cost + self.wall_cost(&boom) + crowding + PASSING * worst[side];
                if cost < best.0 {
                    best = (cost, Shot { yaw: swing, pitch });
                }
            }
        }
        best.1
    }

    /// From 0, with room to spare, to 1.
    fn crowding(&self, boom: &Boom) -> f32 {
        let from = |head: Vec3| {
            let lost = 1.0 - (self.sight.clearance(head, boom.vector()) / ROOMY).min(1.0);
            lost * lost
        };
        from(self.input.head).midpoint(from(self.foreseen_head))
    }

    fn wall_cost(&self, boom: &Boom) -> f32 {
        let facing = heading(self.input.facing, boom.up).filter(|_| self.input.is_on_wall);
        facing.map_or(0.0, |facing| WALL_COST * (angle_between(boom.heading, facing) - BESIDE_WALL).max(0.0))
    }
}
