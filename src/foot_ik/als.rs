//! The foot and pelvis offsets of Advanced Locomotion System V4: all that
//! [`FootIkConfig::als`](super::FootIkConfig::als) runs. Reduced detail uses the foot offset, and an airborne body the
//! pelvis offset.

use super::frame::{FootFrame, Leg};
use super::ground::{ground_under, is_walkable, limited_tilt};
use super::placement::FootPlacement;
use crate::math::smoothing::decay;
use crate::query::Hit;
use glam::Vec3;

/// Casts one ray under the ankle, and smooths the foot's offset toward it. Returns the unsmoothed offset and the hit.
pub(super) fn rest_ankle(frame: &FootFrame, leg: &Leg, placement: &mut FootPlacement) -> (Vec3, Option<Hit>) {
    let (config, up) = (frame.config, frame.up);
    let ankle = leg.input.pose.ankle + placement.shift.value;
    let ground = ground_under(frame, ankle, leg.rig).filter(|hit| is_walkable(frame, hit));
    let foot_height = config.foot_height.unwrap_or(leg.rig.ankle_height);
    let target = ground.map_or(Vec3::ZERO, |hit| {
        let raised = if config.lift_along_normal { hit.normal } else { up / hit.normal.dot(up) };
        up * frame.height(hit.point) + (raised - up) * foot_height
    });
    let (tilt, t) =
        (ground.map_or(Vec3::ZERO, |hit| limited_tilt(frame, hit.normal)), decay(config.tilt_half_life, frame.dt));
    (placement.tilt, placement.flatness) =
        (placement.tilt.lerp(tilt, t), placement.flatness.map(|flat| flat * (1.0 - t)));
    let half_life =
        if placement.lift.dot(up) > target.dot(up) { config.lower_half_life } else { config.raise_half_life };
    placement.lift += (target - placement.lift) * decay(half_life, frame.dt);
    (target, ground)
}

/// The pelvis's next height and horizontal offset, smoothed toward the lowest of the feet's `targets`.
pub(super) fn follow_lowest_foot(
    frame: &FootFrame,
    (height, slide): (f32, Vec3),
    targets: impl Iterator<Item = Vec3>,
) -> (f32, Vec3) {
    let goal = targets.min_by(|one, other| one.dot(frame.up).total_cmp(&other.dot(frame.up))).unwrap_or_default();
    let t = decay(frame.pelvis_half_life(height, goal.dot(frame.up)), frame.dt);
    (height + (goal.dot(frame.up) - height) * t, slide + (frame.horizontal(goal) - slide) * t)
}
