//! Collide and slide.

use super::planes::{Plane, Planes};
use super::query_capsule::QueryCapsule;
use super::scene::{Scene, Stuck};
use crate::math::{flatten, sqrt};
use crate::query::{Allows, Hit, Overlap, Probe, Sweep};
use glam::Vec3;

/// Enough for a floor and a corner of three walls, and one more to finish the move.
const MAX_SWEEPS: usize = 5;
/// The most distance along a slope for each unit across it: 1 / cos 52 degrees. Speeds are level ones, so on steeper
/// ground, which a config may allow, a run would otherwise shoot up and down at several times its speed.
const MAX_STRETCH: f32 = 1.624;

/// The share of `along`, a move over a slope whose level part is `level`, that is really made.
pub(super) fn share_on_slope(level: Vec3, along: Vec3) -> f32 {
    let most = MAX_STRETCH * MAX_STRETCH * level.length_squared();
    if along.length_squared() > most { sqrt(most / along.length_squared()) } else { 1.0 }
}

/// How a slide answers the surfaces it meets.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Guide {
    /// Go as near to the goal as they allow.
    Free,
    /// The same, but gain no height from them, and stop on ground.
    Fall,
    /// Follow the surface underneath, as walking does.
    Along {
        /// The motion across this is kept, and the body rises and sinks along it.
        axis: Vec3,
        /// The normal of the surface underneath, at the start.
        floor: Vec3,
        /// A surface whose `normal · axis` is less than this is a wall.
        min_cos: f32,
        /// So is one that does not allow this.
        needs: Allows,
    },
}

/// What a slide met.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SlideResult {
    /// What limits the velocity afterwards.
    pub(crate) limits: Planes,
    /// The wall met most squarely.
    pub wall: Option<Hit>,
    /// The last floor met, and the normal to walk along. For a fall it may be a crease between steep faces.
    pub floor: Option<(Hit, Vec3)>,
}

/// Moves `shape` by as much of `delta` as the world allows. `get_clear` deals with an overlap at the start.
pub(super) fn collide_and_slide(
    scene: &Scene,
    shape: &mut QueryCapsule,
    delta: Vec3,
    guide: Guide,
    get_clear: impl Fn(&Scene, &mut QueryCapsule, Overlap) -> Result<(), Stuck>,
) -> Result<SlideResult, Stuck> {
    // Relative to the start, to keep precision far from the origin.
    let (mut origin, mut at) = (shape.center, Vec3::ZERO);
    let (mut walls, mut slid) = (Planes::default(), SlideResult::default());
    let mut floor =
        Plane { normal: if let Guide::Along { floor, .. } = guide { floor } else { scene.up }, offset: 0.0 };
    let mut goal = best_goal(scene, delta, at, guide, &walls, floor, &mut slid.limits);

    for _ in 0..MAX_SWEEPS {
        let (direction, length) = (goal - at).normalize_and_length();
        if length <= 1e-3 * scene.slop {
            break;
        }
        // Looking a skin ahead finds a wall that the shape rests on, however short the move.
        let hit = match scene.sweep(Probe::Motion, shape, direction, length + scene.body.skin) {
            Sweep::Overlap(overlap) => {
                get_clear(scene, shape, overlap)?;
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
        // Restore the contact gap gradually: all at once, it would shake a body that slides along a wall at a fine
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
        goal = best_goal(scene, delta, at, guide, &walls, floor, &mut slid.limits);
        if matches!(guide, Guide::Fall)
            && delta.dot(scene.up) < 0.0
            && let Some(normal) = crease_underfoot(scene, &walls)
        {
            // The contacts may be high on the body, and are no place to measure a step from.
            slid.floor = Some((Hit { point: shape.lower() - normal * (shape.radius + scene.slop), ..hit }, normal));
            break;
        }
    }
    Ok(slid)
}

/// The capsule's round end meets a low kerb at an angle that it could walk up. A ray along the floor, at the
/// height of a step, tells that from a slope: it meets a slope's walkable face, but a kerb's riser.
fn is_over_step_height(scene: &Scene, shape: &QueryCapsule, hit: &Hit, floor: Vec3) -> bool {
    let foot = shape.lower() - floor * (shape.radius + scene.slop);
    let (to_hit, limit) = (hit.point - foot, scene.body.step_height + 0.5 * scene.body.skin);
    let height = to_hit.dot(floor) / floor.dot(scene.up);
    let (along, distance) = (to_hit - scene.up * height).normalize_and_length();
    height > limit
        && distance > scene.slop
        && (scene.scout.ray(Probe::Step, foot + scene.up * limit, along, distance + scene.body.skin))
            .is_none_or(|ahead| !scene.is_level(ahead.normal))
}

/// The position nearest to the goal that satisfies every contact plane met so far.
#[inline(always)]
fn best_goal(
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
        // A gap too narrow for the slop on both sides still lets the shape along it, and a narrow wedge must not
        // spit it out.
        let reach = (target - at).length() + 4.0 * scene.slop;
        let yielding =
            || limits.filter_map(|plane| Some(Plane { offset: plane.offset.min(plane.normal.dot(at)), ..plane }));
        (limits.nearest(target, tolerance).filter(|goal| goal.distance(at) <= reach))
            .or_else(|| yielding().nearest(target, tolerance))
            .unwrap_or(at)
    };
    let unhindered = walls.as_slice().is_empty();
    if let Guide::Along { axis, needs, .. } = guide {
        let (mut across, upright) = (flatten(delta, axis), floor.normal.dot(axis));
        if !unhindered {
            *limits = walls.filter_map(|wall| wall.meeting(floor, axis));
            across = solve(limits, across, flatten(at, axis));
        }
        let goal = across - axis * (floor.gap(across) / upright);
        let level = flatten(goal - at, axis);
        let on_slope = level - axis * (level.dot(floor.normal) / upright);
        let share = if needs == Allows::STAND { share_on_slope(level, on_slope) } else { 1.0 };
        return if share < 1.0 { goal - on_slope * (1.0 - share) } else { goal };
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

/// Steep faces that meet in a gentle crease hold the body up as ground does. Gives the normal to walk along.
fn crease_underfoot(scene: &Scene, walls: &Planes) -> Option<Vec3> {
    let faces = walls.as_slice();
    if faces.len() < 2 || faces.iter().any(|face| scene.is_level(face.normal)) {
        return None;
    }
    (scene.up + walls.clip(-scene.up)).try_normalize().filter(|&normal| scene.is_level(normal))
}
