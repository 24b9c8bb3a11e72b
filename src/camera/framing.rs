//! Chooses the camera's yaw and pitch, by a fan of sphere casts from the head and from its predicted position.

use super::boom::Boom;
use super::caster::SphereCaster;
use super::config::{CameraConfig, CameraInput};
use crate::math::{angle_between, degrees, heading, inverse_lerp_clamped};
use glam::Vec3;

/// The fan's candidates, cheapest first. Each yaw is tried to both sides.
const YAW_OFFSETS: [f32; 7] =
    [0.0, degrees(15.0), degrees(35.0), degrees(60.0), degrees(90.0), degrees(130.0), degrees(175.0)];
const PITCH_OFFSETS: [f32; 5] = [0.0, degrees(-15.0), degrees(25.0), degrees(55.0), degrees(-45.0)];

// A cost of 1 is that of a fully blocked boom.
/// With this fraction of the boom clear, the occlusion cost is zero.
const ENOUGH_CLEARANCE: f32 = 0.85;
/// Per radian. Yaw changes what the stick means, so it costs more than pitch.
const YAW_COST: f32 = 0.13;
const PITCH_COST: f32 = 0.11;
/// Hysteresis: continuing a turn costs this fraction of starting one. Less hysteresis would dither between two sides.
const CONTINUE_DISCOUNT: f32 = 0.6;
/// The weight of the worst occlusion passed on the way to a candidate.
const PATH_WEIGHT: f32 = 0.3;
/// Per radian past `FREE_WALL_ANGLE` between the view and a climber's facing.
const WALL_COST: f32 = 0.35;
const FREE_WALL_ANGLE: f32 = degrees(45.0);
/// The extra downward pitch in a fall, to show the landing.
const FALL_PITCH: f32 = degrees(30.0);
/// The fall speeds over which that blends in, in boom lengths per second. A jump stays under the first.
const FALL_SPEED_START: f32 = 1.8;
const FALL_SPEED_FULL: f32 = 3.2;

/// The target framing: the yaw still to turn, and the absolute pitch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shot {
    pub yaw: f32,
    pub pitch: f32,
}

pub(super) struct Framing<'a> {
    pub config: &'a CameraConfig,
    pub input: &'a CameraInput,
    pub caster: &'a SphereCaster<'a>,
    pub boom: Boom,
    pub predicted_head: Vec3,
}

impl Framing<'_> {
    /// The cheapest candidate, given the preferred `pitch`. Branch and bound: two casts in the open, and at most 130.
    pub fn best_shot(&self, pitch: f32, last: Shot) -> Shot {
        let fall = (self.input.carried_velocity - self.input.velocity).dot(self.boom.up) / self.config.distance;
        let preferred = pitch + FALL_PITCH * inverse_lerp_clamped(FALL_SPEED_START, FALL_SPEED_FULL, fall);
        let mut best = (f32::INFINITY, last);
        for pitch_offset in PITCH_OFFSETS {
            self.caster.renew_budget();
            let pitch = (preferred + pitch_offset).clamp(self.config.min_pitch, self.config.max_pitch);
            let is_same_pitch = (last.pitch - preferred) * pitch_offset > 0.5 * pitch_offset * pitch_offset;
            let pitch_cost = PITCH_COST * pitch_offset.abs() * if is_same_pitch { CONTINUE_DISCOUNT } else { 1.0 };
            let mut worst = [0.0; 2];
            for (yaw_offset, side) in
                YAW_OFFSETS.into_iter().flat_map(|yaw_offset| [(yaw_offset, 0), (-yaw_offset, 1)]).skip(1)
            {
                let yaw_cost =
                    YAW_COST * yaw_offset.abs() * if yaw_offset * last.yaw > 0.0 { CONTINUE_DISCOUNT } else { 1.0 };
                if pitch_cost + yaw_cost + PATH_WEIGHT * worst[side] >= best.0 {
                    continue;
                }
                let boom = self.boom.turned(yaw_offset, pitch);
                let occlusion = self.occlusion(&boom);
                worst[side] = occlusion.max(worst[side]);
                worst[0] = if yaw_offset == 0.0 { occlusion } else { worst[0] };
                let cost = pitch_cost + yaw_cost + self.wall_cost(&boom) + occlusion + PATH_WEIGHT * worst[side];
                if cost < best.0 {
                    best = (cost, Shot { yaw: yaw_offset, pitch });
                }
            }
        }
        best.1
    }

    /// The occlusion cost: 0 with room to spare, and 1 when the boom is fully blocked.
    fn occlusion(&self, boom: &Boom) -> f32 {
        let from = |head: Vec3| {
            let lost = 1.0 - (self.caster.clearance(head, boom.vector()) / ENOUGH_CLEARANCE).min(1.0);
            lost * lost
        };
        from(self.input.head).midpoint(from(self.predicted_head))
    }

    fn wall_cost(&self, boom: &Boom) -> f32 {
        let facing = heading(self.input.facing, boom.up).filter(|_| self.input.is_on_wall);
        facing.map_or(0.0, |facing| WALL_COST * (angle_between(boom.heading, facing) - FREE_WALL_ANGLE).max(0.0))
    }
}
