//! The least change that keeps the trunk out of the level.

use super::joints::{Joint, Joints};
use crate::query::{Hit, Probe, Scout};
use glam::Vec3;

/// How far the flesh of the head and shoulders stands out from their joints, as a share of the way from the hips.
const TRUNK_MARGIN: f32 = 0.18;
/// The changes that are tried in turn, and the halvings of the last, so that the trunk slides along an obstacle.
const SHARES: [f32; 4] = [0.08, 0.24, 0.54, 1.0];
const REFINEMENTS: usize = 3;

fn ray_between(scout: &Scout, probe: Probe, from: Vec3, to: Vec3) -> Option<Hit> {
    let (direction, length) = (to - from).normalize_and_length();
    scout.ray(probe, from, direction, length)
}

/// Whether the head and shoulders are out of the level.
pub(super) fn is_trunk_clear(scout: &Scout, joints: &Joints) -> bool {
    let hips = joints.hips();
    let ends = [Joint::Head, Joint::LeftShoulder, Joint::RightShoulder].map(|joint| joints[joint].position);
    ends.into_iter().all(|end| ray_between(scout, Probe::Hand, hips, hips.lerp(end, 1.0 + TRUNK_MARGIN)).is_none())
}

/// The least value from `wanted` up to 1 that `is_clear`, by stepping and then bisection. With none it is `wanted`.
pub(super) fn least_share(is_clear: impl Fn(f32) -> bool, wanted: f32) -> f32 {
    if is_clear(wanted) {
        return wanted;
    }
    let mut blocked = wanted;
    for clear in SHARES.map(|share| (wanted + share).min(1.0)) {
        if is_clear(clear) {
            let halve = |(blocked, clear): (f32, f32), _| {
                let halfway = 0.5 * (blocked + clear);
                if is_clear(halfway) { (blocked, halfway) } else { (halfway, clear) }
            };
            return (0..REFINEMENTS).fold((blocked, clear), halve).1;
        }
        blocked = clear;
    }
    wanted
}
