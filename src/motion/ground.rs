//! Finding ground, and walking over it: slopes, edges and steps.

use super::collide::{Guide, slope_speed_scale};
use super::planes::{Plane, Planes};
use super::query_capsule::QueryCapsule;
use super::scene::{SAME_WALL, Scene, Stuck};
use super::slide::{recover, try_slide};
use crate::math::{flatten, heading};
use crate::query::{Allows, Hit, Motion, Probe, SurfaceId, Sweep};
use glam::Vec3;

/// The least depth of a stair tread, in capsule radii. Anything narrower is a bump on a wall.
const MIN_TREAD: f32 = 1.0 / 3.0;
/// The largest rise / run between two step edges: 68 degrees. Steeper stairs count as a ladder, and are not walked up.
const MAX_STAIR_GRADE: f32 = 2.5;
/// A foothold at more than this angle from the direction of travel is behind the body, not beside it: cos 120 degrees.
const BEHIND_COS: f32 = -0.5;

/// What the body stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Ground {
    /// Where the capsule rests on it.
    pub point: Vec3,
    /// The slope walked along. It is always walkable, even on an edge.
    pub normal: Vec3,
    /// Which surface.
    pub surface: SurfaceId,
    /// The host's tag.
    pub tag: u32,
    /// The last solid foothold, which step heights are measured from.
    pub(crate) base: Vec3,
    /// Whether the capsule rests on a step's edge, with a contact normal that is too steep to be walkable.
    pub(crate) perched: bool,
}

impl Ground {
    pub(crate) fn new(hit: &Hit, normal: Vec3) -> Self {
        Self { point: hit.point, normal, surface: hit.surface, tag: hit.tag, base: hit.point, perched: false }
    }

    /// Whether the capsule only rests on the edge of a step.
    pub fn is_perched(&self) -> bool {
        self.perched
    }

    /// The velocity along this slope for the horizontal `velocity`, scaled down on very steep ground.
    pub(crate) fn follow(&self, velocity: Vec3, up: Vec3) -> Vec3 {
        let along = self.along(velocity, up);
        along * slope_speed_scale(velocity, along)
    }

    /// Projects the horizontal vector `level` along `up` onto this slope.
    pub(crate) fn along(&self, level: Vec3, up: Vec3) -> Vec3 {
        level + up * (-level.dot(self.normal) / self.normal.dot(up).max(0.1))
    }

    pub(crate) fn carry(&mut self, motion: &Motion) {
        (self.point, self.base) = (motion.point(self.point), motion.point(self.base));
    }
}

/// What a downward sweep finds.
enum Below {
    Ground(Ground),
    Steep,
    Nothing,
}

/// Walks `shape` by the horizontal `delta`. Returns the new ground, and the wall planes to clip the velocity against.
pub(crate) fn walk(
    scene: &Scene,
    shape: &mut QueryCapsule,
    from: &Ground,
    delta: Vec3,
) -> Result<(Option<Ground>, Planes), Stuck> {
    let start = *shape;
    let mut slid = try_slide(scene, shape, delta, along(scene, from.normal))?;
    if slid.wall.is_some_and(|wall| may_be_step(scene, shape, from, &wall, &slid.limits))
        && let Some((stepped, ground, limits)) =
            step_up(scene, start, from, delta).or_else(|| step_up_along_a_side(scene, start, from, delta, &slid.limits))
        && (stepped.center - shape.center).dot(delta) > 0.0
    {
        *shape = stepped;
        return Ok((Some(ground), limits));
    }
    // Over a crest the slide overshoots along the old slope, which must not count against the snap.
    let max_drop = scene.body.snap_distance + scene.rise(start.center, shape.center).max(0.0);
    let ground = snap_to_ground(scene, shape, max_drop, from.base, delta)?.map(|(ground, face)| {
        // A face only a little steeper than the floor is hit by the downward sweep, not the slide, so add its plane
        // here.
        let floor = Plane::through(Vec3::ZERO, ground.normal);
        if let Some(line) =
            face.and_then(|face| Plane::through(Vec3::ZERO, face.normal).horizontal_limit(floor, scene.up))
        {
            slid.limits.push(line);
        }
        ground
    });
    Ok((ground, slid.limits))
}

/// The guide for walking on ground whose normal is `floor`.
pub(crate) fn along(scene: &Scene, floor: Vec3) -> Guide {
    Guide::Along { axis: scene.up, floor, min_cos: scene.floor_cos, needs: Allows::STAND }
}

/// Early out: one ray just above step height saves three sweeps at every real wall. In a corner, either side may be the
/// step.
fn may_be_step(scene: &Scene, shape: &QueryCapsule, from: &Ground, wall: &Hit, limits: &Planes) -> bool {
    let over = scene.body.step_height + 2.0 * scene.slop;
    let Some(inward) = heading(-wall.normal, scene.up) else { return false };
    let origin = shape.center + scene.up * (over - scene.rise(from.base, shape.center));
    let is_open = |inward: Vec3| {
        (scene.queries.ray(Probe::Step, origin, inward, shape.radius + scene.body.skin))
            .is_none_or(|hit| scene.is_walkable(hit.normal))
    };
    let sides = limits.as_slice().iter().filter_map(|side| heading(-side.normal, scene.up));
    (scene.rise(from.base, wall.point) <= over && wall.normal.dot(scene.up) > -0.5 && is_open(inward))
        || sides.filter(|side| side.dot(inward) < SAME_WALL).any(is_open)
}

fn step_up(
    scene: &Scene,
    mut shape: QueryCapsule,
    from: &Ground,
    delta: Vec3,
) -> Option<(QueryCapsule, Ground, Planes)> {
    let (start, soles, max_rise) = (shape.center, scene.soles(&shape), scene.body.step_height + scene.slop);
    let lift = max_rise + scene.rise(soles, from.base).max(0.0);
    scene.advance(Probe::Step, &mut shape, scene.up, lift);
    let slid = try_slide(scene, &mut shape, delta, along(scene, scene.up)).ok()?;
    let max_drop = scene.rise(start, shape.center) + scene.body.snap_distance;
    let Ok(Below::Ground(ground)) = lower_onto(scene, &mut shape, max_drop, from.base, delta) else { return None };
    let rise = scene.rise(from.base, ground.point);
    let [last, next] = [from.base, ground.point].map(|foothold| flatten(foothold - start, scene.up));
    // Two edges that meet in a corner are far apart, so measure the run as how much further from the body the second
    // is.
    let is_stacked = last.dot(delta) > BEHIND_COS * last.length() * delta.length();
    let across = if is_stacked { next.length() - last.length() } else { next.distance(last) };
    // A ramp that ends in a riser also puts one foothold close under the next, but has ground under the body. So do two
    // edges that are both within a step of the floor. Neither is a ladder.
    let is_on_an_edge = || {
        let depth = (shape.radius + scene.body.skin) / from.normal.dot(scene.up).max(0.1) + scene.body.skin;
        let to_a_step_below = scene.rise(ground.point, start - shape.half) + max_rise;
        scene.queries.ray(Probe::Step, start - shape.half, -scene.up, depth.max(to_a_step_below)).is_none()
    };
    let is_ladder = || rise > MAX_STAIR_GRADE * across + scene.slop && is_on_an_edge();
    (rise <= max_rise && !is_ladder()).then_some((shape, ground, slid.limits))
}

/// In a corner the lifted body can come down on the side that is too high. Sliding along that side finds the other.
fn step_up_along_a_side(
    scene: &Scene,
    shape: QueryCapsule,
    from: &Ground,
    delta: Vec3,
    corner: &Planes,
) -> Option<(QueryCapsule, Ground, Planes)> {
    let [first, .., last] = corner.as_slice() else { return None };
    [first, last].into_iter().filter(|_| first.normal.dot(last.normal) < SAME_WALL).find_map(|side| {
        let (stepped, ground, mut limits) = step_up(scene, shape, from, flatten(delta, side.normal))?;
        limits.push(*side);
        (scene.rise(shape.center, stepped.center) > 0.0).then_some((stepped, ground, limits))
    })
}

/// Snaps `shape` down onto ground within `max_drop`, if there is any. The last foothold `base` and the move `delta`
/// decide whether a step's edge counts as ground.
pub(crate) fn find_ground(
    scene: &Scene,
    shape: &mut QueryCapsule,
    max_drop: f32,
    base: Vec3,
    delta: Vec3,
) -> Option<Ground> {
    snap_to_ground(scene, shape, max_drop, base, delta).ok()?.map(|(ground, _)| ground)
}

/// Like [`find_ground`], but also returns any steep face that the shape slid off on the way.
pub(crate) fn snap_to_ground(
    scene: &Scene,
    shape: &mut QueryCapsule,
    max_drop: f32,
    base: Vec3,
    delta: Vec3,
) -> Result<Option<(Ground, Option<Hit>)>, Stuck> {
    match lower_onto(scene, shape, max_drop, base, delta)? {
        Below::Ground(ground) => Ok(Some((ground, None))),
        Below::Nothing => Ok(None),
        Below::Steep => slide_off_steep(scene, shape, max_drop),
    }
}

fn lower_onto(scene: &Scene, shape: &mut QueryCapsule, max_drop: f32, base: Vec3, delta: Vec3) -> Result<Below, Stuck> {
    let length = max_drop + 2.0 * scene.slop;
    let mut answer = scene.sweep(Probe::Ground, shape, -scene.up, length);
    if let Sweep::Overlap(overlap) = answer {
        recover(scene, shape, overlap)?;
        answer = scene.sweep(Probe::Ground, shape, -scene.up, length);
    }
    let Some(hit) = answer.hit() else { return Ok(Below::Nothing) };
    let resting = shape.at(shape.center - scene.up * (hit.distance - scene.slop / hit.normal.dot(scene.up).max(0.25)));
    let ground = if scene.is_floor(&hit) {
        Some(Ground::new(&hit, hit.normal))
    } else {
        perch(scene, &resting, &hit, base, delta)
    };
    let Some(ground) = ground else { return Ok(Below::Steep) };
    *shape = resting;
    Ok(Below::Ground(ground))
}

/// Slides down a steep contact, to ground at its foot or a second steep face to wedge against. Also returns that
/// contact.
fn slide_off_steep(
    scene: &Scene,
    shape: &mut QueryCapsule,
    max_drop: f32,
) -> Result<Option<(Ground, Option<Hit>)>, Stuck> {
    let mut settled = *shape;
    let slid = try_slide(scene, &mut settled, -scene.up * (max_drop + 2.0 * scene.slop), Guide::Fall)?;
    let is_near = flatten(settled.center - shape.center, scene.up).length() <= 0.5 * shape.radius;
    let Some((hit, normal)) = slid.floor.filter(|_| is_near) else { return Ok(None) };
    *shape = settled;
    Ok(Some((Ground::new(&hit, normal), slid.wall)))
}

/// Stands on a steep contact if it is a step's edge: low, with a tread beyond it, and either ahead of the body or with
/// ground below. A cliff edge behind the body does not count.
fn perch(scene: &Scene, shape: &QueryCapsule, edge: &Hit, base: Vec3, delta: Vec3) -> Option<Ground> {
    let inward = heading(-edge.normal, scene.up)?;
    let (rise, step) = (scene.rise(base, edge.point), scene.body.step_height + scene.slop);
    if !edge.allows.contains(Allows::STAND) || rise > step || edge.normal.dot(scene.up) <= 0.0 {
        return None;
    }
    let tread = MIN_TREAD * shape.radius;
    let over_axis = |height: f32| shape.center + scene.up * (height - scene.rise(edge.point, shape.center));
    let ray_origin = over_axis(shape.radius);
    let (ray_direction, distance) = (edge.point + inward * tread - ray_origin).normalize_and_length();
    let beyond = scene.queries.ray(Probe::Ground, ray_origin, ray_direction, distance + tread);

    let mut foothold = edge.point;
    if let Some(face) = beyond.filter(|face| !scene.is_walkable(face.normal) && face.normal.dot(inward) < 0.0) {
        // Still on a steep face: a chamfer, if it ends within a step of the last foothold.
        let run = (step - rise) * face.normal.dot(scene.up).max(0.0) / -face.normal.dot(inward).min(-0.1);
        let length = (edge.point - shape.center).dot(inward) + run + tread;
        let origin = over_axis(step + scene.slop - rise);
        if rise < -step || scene.queries.ray(Probe::Ground, origin, inward, length).is_some() {
            return None;
        }
        let top = scene.queries.ray(Probe::Ground, origin + inward * length, -scene.up, step - rise + tread);
        top.filter(|top| scene.is_floor(top))?;
        foothold = base;
    } else if !beyond
        .is_some_and(|top| scene.is_walkable(top.normal) && scene.rise(edge.point, top.point).abs() < tread)
    {
        // Too thin for the ray to hit. A rail can be stood on, but not stepped up from; a steep ridge allows neither.
        if !has_level_top(scene, edge, tread) {
            return None;
        }
        foothold = base;
    }
    let is_ahead = delta.dot(inward) > 0.1 * delta.length();
    (is_ahead || scene.has_ground_below(shape)).then(|| Ground {
        base: foothold,
        perched: true,
        ..Ground::new(edge, scene.up)
    })
}

/// Casts a small sphere down onto an edge from `height` above it. The normal is up on a level edge, however thin, and
/// tilts on a sloping one.
fn has_level_top(scene: &Scene, edge: &Hit, height: f32) -> bool {
    let toe = QueryCapsule::sphere(edge.point + scene.up * height, 0.25 * height);
    scene.sweep(Probe::Ground, &toe, -scene.up, height).hit().is_some_and(|top| scene.is_floor(&top))
}
