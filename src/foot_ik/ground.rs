//! Ground probes: rays down under a foot, and which of their hits can be stood on.

use super::frame::FootFrame;
use super::rig::LegRig;
use crate::math::smoothing::turn_toward;
use crate::math::{flatten, heading, inverse_lerp_clamped, lerp, sqrt};
use crate::query::{Hit, Probe};
use glam::Vec3;

/// How far above and below the root ground is looked for, in leg lengths, on top of what a slope adds.
const PROBE_RANGE: f32 = 0.5;
/// Ground that rises by more than a riser, at this grade or more, is a wall.
const WALL_GRADE: f32 = 3.0;
/// A steep hit counts as a stone, not a wall, if the ground `STONE_DEPTH` behind it is under `STONE_HEIGHT` above the
/// root. Both are in leg lengths.
const STONE_DEPTH: f32 = 0.15;
const STONE_HEIGHT: f32 = 0.35;
/// How far to the side of the root the capsule's ground contact may be, in leg lengths.
const MAX_CONTACT_OFFSET: f32 = 0.25;
const MAX_BISECTIONS: usize = 8;

pub(super) fn is_walkable(frame: &FootFrame, hit: &Hit) -> bool {
    hit.normal.dot(frame.up) >= frame.floor_cos
}

/// How far above the root to look for ground under `point`.
pub(super) fn probe_range(frame: &FootFrame, point: Vec3, rig: &LegRig) -> f32 {
    PROBE_RANGE * rig.length + 1.6 * frame.horizontal(point - frame.root.position).length()
}

/// The ground on the vertical through `point`.
pub(super) fn ground_under(frame: &FootFrame, point: Vec3, rig: &LegRig) -> Option<Hit> {
    let (up, range) = (frame.up, probe_range(frame, point, rig));
    let (on_plane, below) = (point - up * frame.height(point), frame.config.probe_below.unwrap_or(range));
    let from = |above: f32| frame.queries.ray(Probe::Foot, on_plane + up * above, -up, above + below);
    let hit = from(frame.config.probe_above.unwrap_or(range))?;

    // A real step is solid under its top. If a low ray from the root passes under the hit, it was a bench or a
    // ceiling.
    let low = 0.12 * rig.length;
    if frame.config.probe_above.is_none() && frame.height(hit.point) > 2.0 * low {
        let (direction, distance) = (on_plane - frame.root.position).normalize_and_length();
        if frame.queries.ray(Probe::Foot, frame.root.position + up * low, direction, distance).is_none() {
            return from(low).filter(|floor| frame.height(floor.point) > -2.0 * low).or(Some(hit));
        }
    }
    Some(hit)
}

/// Whether the body could walk to this ground: false for the top of a wall or the bottom of a drop.
pub(super) fn is_connected(frame: &FootFrame, hit: &Hit, rig: &LegRig) -> bool {
    let riser = frame.config.max_riser * rig.length;
    let is_on_the_roots_slope =
        is_walkable(frame, hit) && rise_to(frame, hit, frame.root.position).abs() <= 0.25 * riser;
    if frame.height(hit.point).abs() <= riser || is_on_the_roots_slope {
        return true;
    }
    // A capsule on an edge is above the ground under its centre, so also look for its support on the hit's side.
    let under = |point: Vec3| {
        frame.queries.ray(Probe::Foot, point + frame.up * riser, -frame.up, 3.0 * riser).map(|hit| hit.point)
    };
    let (root, aside) =
        (frame.root.position, flatten(frame.horizontal(hit.point - frame.root.position), frame.forward));
    let starts = [root, root + aside.clamp_length_max(MAX_CONTACT_OFFSET * rig.length)].into_iter().filter_map(under);
    let start = starts.min_by(|one, other| frame.height(*one).abs().total_cmp(&frame.height(*other).abs()));
    let (mut near, mut far) = (start.unwrap_or(root), hit.point);
    // Bisection: a wall, if there is one, is in the half with the larger change of height.
    for _ in 0..MAX_BISECTIONS {
        let rise = (far - near).dot(frame.up).abs();
        if rise <= riser {
            return true;
        }
        let halfway = Some(near.midpoint(far)).filter(|_| rise < WALL_GRADE * frame.horizontal(far - near).length());
        let Some(Hit { point, .. }) = halfway.and_then(|point| ground_under(frame, point, rig)) else { break };
        let is_nearer = (point - near).dot(frame.up).abs() > (far - point).dot(frame.up).abs();
        (near, far) = if is_nearer { (near, point) } else { (point, far) };
    }
    false
}

/// Whether ground is too steep to stand on, and is not just the side of a stone.
pub(super) fn is_steep_face(frame: &FootFrame, hit: &Hit, rig: &LegRig) -> bool {
    let beyond = hit.point - frame.horizontal(hit.normal).normalize_or_zero() * (STONE_DEPTH * rig.length);
    let is_low = |top: Hit| frame.height(top.point) <= STONE_HEIGHT * rig.length;
    let is_a_stone = || is_low(*hit) && ground_under(frame, beyond, rig).is_some_and(is_low);
    !is_walkable(frame, hit) && !is_a_stone()
}

/// How far `point` must rise to lie on the ground that `hit` found near it.
pub(super) fn rise_to(frame: &FootFrame, hit: &Hit, point: Vec3) -> f32 {
    let normal = if is_walkable(frame, hit) { hit.normal } else { frame.up };
    (hit.point - point).dot(normal) / normal.dot(frame.up)
}

/// The least lift that puts one of heel and toe on the ground, and neither under it.
pub(super) fn rise_onto(frame: &FootFrame, points: [Vec3; 2], ground: [Option<Hit>; 2]) -> Option<f32> {
    (0..2).filter_map(|end| Some(rise_to(frame, &ground[end]?, points[end]))).reduce(f32::max)
}

/// Whether heel and toe hang over an edge, with the other on the ground.
pub(super) fn overhangs(frame: &FootFrame, points: [Vec3; 2], ground: [Option<Hit>; 2], rig: &LegRig) -> [bool; 2] {
    let [heel, toe] = [0, 1].map(|end| ground[end].map_or(f32::MIN, |hit| rise_to(frame, &hit, points[end])));
    let edge = frame.config.contact_height * rig.length;
    [heel < toe - edge, toe < heel - edge]
}

/// The ground under the heel and toe of a flat foot.
pub(super) fn ground_under_sole(frame: &FootFrame, heel: Vec3, forward: Vec3, rig: &LegRig) -> [Option<Hit>; 2] {
    [heel, heel + forward * rig.foot_length()].map(|point| ground_under(frame, point, rig))
}

/// The tilt of a sole on two ground hits: pitch from the line between them, and roll from their normals. Across a whole
/// riser the pitch comes from the normals too, so the foot lies on the tread and overhangs, as on real stairs.
pub(super) fn sole_tilt(frame: &FootFrame, ground: [Option<Hit>; 2], forward: Vec3) -> Vec3 {
    let normals = ground.iter().flatten().filter(|hit| is_walkable(frame, hit)).map(|hit| hit.normal);
    let normal = normals.sum::<Vec3>().normalize_or(frame.up);
    let [Some(heel), Some(toe)] = ground else { return limited_tilt(frame, normal) };
    let along = (toe.point - heel.point).normalize_or(forward);
    let [one, other] = [heel, toe].map(|hit| -hit.normal.dot(forward));
    let (measured, from_normals) = (along.dot(frame.up), along.dot(frame.up).clamp(one.min(other), one.max(other)));
    let pitch = lerp(measured, from_normals, inverse_lerp_clamped(0.3, 0.55, (measured - from_normals).abs()));
    let along = heading(along, frame.up).unwrap_or(forward) * sqrt(1.0 - pitch * pitch) + frame.up * pitch;
    limited_tilt(frame, flatten(normal, along).normalize_or(normal))
}

/// The tilt (`normal - up`), clamped to `max_tilt`.
pub(super) fn limited_tilt(frame: &FootFrame, normal: Vec3) -> Vec3 {
    if normal.dot(frame.up) >= frame.tilt_cos {
        return normal - frame.up;
    }
    turn_toward(frame.up, normal, 1.0, frame.config.max_tilt, Vec3::ZERO) * frame.up - frame.up
}
