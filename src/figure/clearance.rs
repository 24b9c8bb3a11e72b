//! The least change that keeps the trunk out of the level.

use super::frame::FigureFrame;
use super::joints::{Joint, Joints};
use crate::query::{Hit, Probe, Scout, Sweep};
use glam::Vec3;

/// How far the flesh of the head and shoulders stands out from their joints, as a share of the way from the hips.
const TRUNK_MARGIN: f32 = 0.18;
/// The changes that are tried in turn, and the halvings of the last, so that the trunk slides along an obstacle.
const SHARES: [f32; 4] = [0.08, 0.24, 0.54, 1.0];
const REFINEMENTS: usize = 3;

/// The radius of the flesh round the hip joints and the shoulders, in the distances between them, and the furthest that the body is
/// pushed for it, in leg lengths of its build.
const FLESH: [f32; 2] = [0.45, 0.17];
const MAX_PUSH: f32 = 0.3;

/// How far to shift the body for its hips, its shoulders and its whole head to be out of the level. Each is swept to its place from
/// the collider's axis, which is clear, so that it comes out on the right side.
pub(super) fn way_out(frame: &FigureFrame, joints: &Joints) -> Vec3 {
    let (rig, input) = (frame.rig, frame.input);
    let Some(holding) = input.holding else { return Vec3::ZERO };
    let (center, axis, half) = (input.root.transform_point(holding.center), frame.up(), holding.capsule.half_segment());
    let across = |[left, right]: [[Joint; 3]; 2], flesh: f32| {
        let (left, right) = (joints[left[0]].position, joints[right[0]].position);
        (left.midpoint(right), 0.5 * (right - left), flesh * left.distance(right))
    };
    let (radius, rest) = (rig.head_radius(holding.standing_height), rig.rest[Joint::Head]);
    let crown = rest.position + rig.axes.up() * (holding.standing_height - radius - rest.position.dot(rig.axes.up()));
    let head = (joints[Joint::Head].transform_point(rest.inverse_transform_point(crown)), Vec3::ZERO, radius);
    let push = |push: Vec3, (place, half_width, radius): (Vec3, Vec3, f32)| {
        let from = center + axis * (place + push - center).dot(axis).clamp(-half, half);
        let (direction, distance) = (place + push - from).normalize_and_length();
        match frame.scout.sweep(Probe::Hand, from, half_width, radius, direction, distance) {
            Sweep::Hit(hit) => push - hit.normal * ((distance - hit.distance) * direction.dot(hit.normal)),
            Sweep::Overlap(met) => push + met.normal * (met.depth - distance * direction.dot(met.normal)).max(0.0),
            _ => push,
        }
    };
    let parts = [across(Joint::LEGS, FLESH[0]), across(Joint::ARMS, FLESH[1]), head];
    parts.into_iter().filter(|part| part.2 > 0.0).fold(Vec3::ZERO, push).clamp_length_max(MAX_PUSH * rig.build())
}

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
