//! Keeps the trunk and head from penetrating the level, by the smallest correction.

use super::frame::FigureFrame;
use super::joints::{Joint, Joints};
use crate::query::{CheckedWorld, Hit, Probe, Sweep};
use glam::Vec3;

/// How far the rays extend past the head and shoulder joints to allow for flesh, as a fraction of their length.
const TRUNK_MARGIN: f32 = 0.18;
/// The increments that `smallest_clear` tries in turn.
const SEARCH_STEPS: [f32; 4] = [0.08, 0.24, 0.54, 1.0];
/// Bisection steps after that, so that the trunk slides along an obstacle instead of stepping.
const REFINEMENTS: usize = 3;

/// Radius of the hips' capsule, as a fraction of the distance between the hip joints.
const HIP_RADIUS: f32 = 0.45;
/// Radius of the shoulders' capsule, as a fraction of the distance between the shoulder joints.
const SHOULDER_RADIUS: f32 = 0.17;
/// The largest depenetration, in `FigureRig::build` lengths.
const MAX_PUSH: f32 = 0.3;

/// The shift that takes the hips, shoulders and head out of the level. Each shape is swept to its place from the
/// collider's axis, which is known to be clear, so that it comes out on the correct side.
pub(super) fn depenetration(frame: &FigureFrame, joints: &Joints) -> Vec3 {
    let (rig, input) = (frame.rig, frame.input);
    let Some(holding) = input.holding else { return Vec3::ZERO };
    let (center, axis, half) = (input.root.transform_point(holding.center), frame.up(), holding.capsule.half_segment());
    let capsule_across = |[left, right]: [[Joint; 3]; 2], radius_ratio: f32| {
        let (left, right) = (joints[left[0]].position, joints[right[0]].position);
        (left.midpoint(right), 0.5 * (right - left), radius_ratio * left.distance(right))
    };
    let (radius, rest) = (rig.head_radius(holding.standing_height), rig.rest[Joint::Head]);
    let crown = rest.position + rig.axes.up() * (holding.standing_height - radius - rest.position.dot(rig.axes.up()));
    let head = (joints[Joint::Head].transform_point(rest.inverse_transform_point(crown)), Vec3::ZERO, radius);
    let push = |push: Vec3, (place, half_width, radius): (Vec3, Vec3, f32)| {
        let from = center + axis * (place + push - center).dot(axis).clamp(-half, half);
        let (direction, distance) = (place + push - from).normalize_and_length();
        match frame.queries.sweep(Probe::Hand, from, half_width, radius, direction, distance) {
            Sweep::Hit(hit) => push - hit.normal * ((distance - hit.distance) * direction.dot(hit.normal)),
            Sweep::Overlap(overlap) => {
                push + overlap.normal * (overlap.depth - distance * direction.dot(overlap.normal)).max(0.0)
            }
            _ => push,
        }
    };
    let shapes = [capsule_across(Joint::LEGS, HIP_RADIUS), capsule_across(Joint::ARMS, SHOULDER_RADIUS), head];
    shapes.into_iter().filter(|shape| shape.2 > 0.0).fold(Vec3::ZERO, push).clamp_length_max(MAX_PUSH * rig.body_size())
}

pub(super) fn ray_between(queries: &CheckedWorld, probe: Probe, from: Vec3, to: Vec3) -> Option<Hit> {
    let (direction, length) = (to - from).normalize_and_length();
    queries.ray(probe, from, direction, length)
}

/// Whether the head and shoulders are out of the level.
pub(super) fn is_trunk_clear(queries: &CheckedWorld, joints: &Joints) -> bool {
    let hips = joints.hips();
    let ends = [Joint::Head, Joint::LeftShoulder, Joint::RightShoulder].map(|joint| joints[joint].position);
    ends.into_iter().all(|end| ray_between(queries, Probe::Hand, hips, hips.lerp(end, 1.0 + TRUNK_MARGIN)).is_none())
}

/// The smallest value in `wanted..=1` that `is_clear`, by stepping and then bisection. Falls back to `wanted`.
pub(super) fn smallest_clear(is_clear: impl Fn(f32) -> bool, wanted: f32) -> f32 {
    if is_clear(wanted) {
        return wanted;
    }
    let mut blocked = wanted;
    for clear in SEARCH_STEPS.map(|step| (wanted + step).min(1.0)) {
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
