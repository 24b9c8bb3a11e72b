//! Collide and slide.

use super::planes::{Plane, Planes};
use super::query_capsule::QueryCapsule;
use super::scene::{Scene, Stuck};
use crate::math::{flatten, sqrt};
use crate::query::{Allows, Hit, Overlap, Probe, Sweep};
use glam::Vec3;

/// Enough for a floor and a corner of three walls, and one more to finish the move.
const MAX_SWEEPS: usize = 5;
/// The cap on slope distance / horizontal distance: 1 / cos 52 degrees. Speeds are horizontal, so on steeper ground,
/// which a config may allow, a run would otherwise shoot up and down at several times its speed.
const MAX_SLOPE_STRETCH: f32 = 1.624;

/// The scale that limits `along`, a move on a slope whose horizontal part is `level`, to [`MAX_SLOPE_STRETCH`].
pub(super) fn slope_speed_scale(level: Vec3, along: Vec3) -> f32 {
    let max_length_squared = MAX_SLOPE_STRETCH * MAX_SLOPE_STRETCH * level.length_squared();
    if along.length_squared() > max_length_squared { sqrt(max_length_squared / along.length_squared()) } else { 1.0 }
}

/// How a slide responds to the surfaces that it hits.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Guide {
    /// Slide as near to the goal as the surfaces allow.
    Free,
    /// Like `Free`, but never gain height by sliding, and stop on ground.
    Fall,
    /// Follow the surface underneath, as walking does.
    Along {
        /// Motion perpendicular to this axis is kept, and the body rises and sinks along it.
        axis: Vec3,
        /// The normal of the surface underneath, at the start.
        floor: Vec3,
        /// A surface whose `normal · axis` is less than this is a wall.
        min_cos: f32,
        /// A surface that does not allow this is also a wall.
        needs: Allows,
    },
}

/// What a slide met.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SlideResult {
    /// The contact planes, to clip the velocity against afterwards.
    pub(crate) limits: Planes,
    /// The wall hit most nearly head-on.
    pub wall: Option<Hit>,
    /// The last floor met, and the normal to walk along. For a fall it may be a crease between steep faces.
    pub floor: Option<(Hit, Vec3)>,
}

/// Moves `shape` by as much of `delta` as the world allows. `resolve_overlap` handles a sweep that starts overlapping.
pub(super) fn collide_and_slide(
    scene: &Scene,
    shape: &mut QueryCapsule,
    delta: Vec3,
    guide: Guide,
    resolve_overlap: impl Fn(&Scene, &mut QueryCapsule, Overlap) -> Result<(), Stuck>,
) -> Result<SlideResult, Stuck> {
    // Relative to the start, to keep precision far from the origin.
    let (mut origin, mut at) = (shape.center, Vec3::ZERO);
    let (mut walls, mut slid) = (Planes::default(), SlideResult::default());
    let mut floor =
        Plane { normal: if let Guide::Along { floor, .. } = guide { floor } else { scene.up }, offset: 0.0 };
    let mut goal = solve_goal(scene, delta, at, guide, &walls, floor, &mut slid.limits);

    for _ in 0..MAX_SWEEPS {
        let (direction, length) = (goal - at).normalize_and_length();
        if length <= 1e-3 * scene.slop {
            break;
        }
        // Sweeping one skin further finds a wall that the shape rests on, however short the move.
        let hit = match scene.sweep(Probe::Motion, shape, direction, length + scene.body.skin) {
            Sweep::Overlap(overlap) => {
                resolve_overlap(scene, shape, overlap)?;
                origin = shape.center - at;
                continue;
            }
            answer => answer.hit(),
        };
        let plane_of = |hit: &Hit| Plane::through(at + direction * hit.distance + hit.normal * scene.slop, hit.normal);
        let Some(hit) = hit.filter(|hit| hit.distance < length || plane_of(hit).gap(goal) < -0.05 * scene.slop) else {
            shape.center = origin + goal;
            break;
        };
        let mut plane = plane_of(&hit);
        at += direction * scene.clear_distance(&hit, direction).min(length);
        shape.center = origin + at;
        // Restore the contact gap gradually: all at once, it would jitter a body that slides along a wall at a shallow
        // angle.
        plane.offset = plane.offset.min(plane.normal.dot(at) + 0.02 * (length + scene.slop));

        match guide {
            Guide::Along { axis, min_cos, needs, .. }
                if hit.normal.dot(axis) >= min_cos
                    && hit.allows.contains(needs)
                    && !(needs == Allows::STAND && is_over_step_height(scene, shape, &hit, floor.normal)) =>
            {
                (floor, slid.floor) = (plane, Some((hit, hit.normal)));
            }
            Guide::Fall if scene.is_floor(&hit) => {
                slid.floor = Some((hit, hit.normal));
                break;
            }
            _ => {
                walls.push(plane);
                scene.note_wall(hit);
                slid.wall = slid.wall.filter(|wall| wall.normal.dot(delta) <= hit.normal.dot(delta)).or(Some(hit));
            }
        }
        goal = solve_goal(scene, delta, at, guide, &walls, floor, &mut slid.limits);
        if matches!(guide, Guide::Fall)
            && delta.dot(scene.up) < 0.0
            && let Some(normal) = crease_underfoot(scene, &walls)
        {
            // The contacts may be high on the body, so step height is measured from under the capsule instead.
            slid.floor = Some((Hit { point: shape.lower() - normal * (shape.radius + scene.slop), ..hit }, normal));
            break;
        }
    }
    Ok(slid)
}

/// Whether `hit` is the edge of a kerb higher than a step. The capsule's round end can touch that with a walkable
/// normal, as if it were a slope. A ray along the floor at step height tells them apart: it hits a slope's walkable
/// face, but a kerb's riser.
fn is_over_step_height(scene: &Scene, shape: &QueryCapsule, hit: &Hit, floor: Vec3) -> bool {
    let foot = shape.lower() - floor * (shape.radius + scene.slop);
    let (to_hit, limit) = (hit.point - foot, scene.body.step_height + 0.5 * scene.body.skin);
    let height = to_hit.dot(floor) / floor.dot(scene.up);
    let (along, distance) = (to_hit - scene.up * height).normalize_and_length();
    height > limit
        && distance > scene.slop
        && (scene.queries.ray(Probe::Step, foot + scene.up * limit, along, distance + scene.body.skin))
            .is_none_or(|ahead| !scene.is_walkable(ahead.normal))
}

/// The position nearest to the goal that satisfies every contact plane met so far.
#[inline(always)]
fn solve_goal(
    scene: &Scene,
    delta: Vec3,
    at: Vec3,
    guide: Guide,
    walls: &Planes,
    floor: Plane,
    limits: &mut Planes,
) -> Vec3 {
    let solve = |limits: &Planes, target: Vec3, at: Vec3| {
        let tolerance = 0.01 * scene.slop + 1e-6 * target.abs().max_element();
        // If the planes conflict or push too far, relax them to pass through `at`. A gap too narrow for the slop on
        // both sides must still let the shape along it, and a narrow wedge must not eject it.
        let max_distance = (target - at).length() + 4.0 * scene.slop;
        let relaxed =
            || limits.filter_map(|plane| Some(Plane { offset: plane.offset.min(plane.normal.dot(at)), ..plane }));
        (limits.nearest(target, tolerance).filter(|goal| goal.distance(at) <= max_distance))
            .or_else(|| relaxed().nearest(target, tolerance))
            .unwrap_or(at)
    };
    let unhindered = walls.as_slice().is_empty();
    if let Guide::Along { axis, needs, .. } = guide {
        let (mut across, floor_cos) = (flatten(delta, axis), floor.normal.dot(axis));
        if !unhindered {
            *limits = walls.filter_map(|wall| wall.horizontal_limit(floor, axis));
            across = solve(limits, across, flatten(at, axis));
        }
        let goal = across - axis * (floor.gap(across) / floor_cos);
        let level = flatten(goal - at, axis);
        let on_slope = level - axis * (level.dot(floor.normal) / floor_cos);
        let scale = if needs == Allows::STAND { slope_speed_scale(level, on_slope) } else { 1.0 };
        return if scale < 1.0 { goal - on_slope * (1.0 - scale) } else { goal };
    }
    if unhindered {
        return delta;
    }
    *limits = *walls;
    let mut capped = *walls;
    if matches!(guide, Guide::Fall) {
        capped.push(Plane::no_higher_than(delta, scene.up));
    }
    solve(&capped, delta, at)
}

/// Steep faces that meet in a crease of walkable slope support the body as ground does. Returns the normal to walk
/// along.
fn crease_underfoot(scene: &Scene, walls: &Planes) -> Option<Vec3> {
    let faces = walls.as_slice();
    if faces.len() < 2 || faces.iter().any(|face| scene.is_walkable(face.normal)) {
        return None;
    }
    (scene.up + walls.clip(-scene.up)).try_normalize().filter(|&normal| scene.is_walkable(normal))
}
