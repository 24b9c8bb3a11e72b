//! Continuous collision against moving surfaces, by relative motion.
//!
//! The host is queried only at the end of its step, when a fast wall may be halfway through the body, or past it. In
//! that wall's frame it is the body that moved, from `center + closing`, where
//! `closing = the wall's displacement - the body's`. Sliding from there to `center` ends on the correct side of it.

use super::collide::{Guide, collide_and_slide};
use super::fit::{MAX_HIDDEN_OVERLAPS, classify_crush, depenetrate, fit};
use super::planes::{Plane, Planes};
use super::query_capsule::QueryCapsule;
use super::scene::{Scene, Stuck, WorldStep};
use crate::query::{Anchor, Hit, Motion, Overlap, Probe, SurfaceId, Sweep};
use glam::Vec3;

/// The most surfaces tested for tunnelling in one frame.
const MAX_FAST_SURFACES: usize = 8;
/// How many faces a ray skips: the entry and exit faces of two parts.
const MAX_FACES: usize = 4;
/// A rotating surface's relative motion is swept in chords. Each has a sagitta of `1 - cos(pi / 8)`: 8% of the arc's radius.
const CHORDS_IN_A_TURN: u8 = 8;
const MAX_CHORD_ANGLE: f32 = core::f32::consts::TAU / CHORDS_IN_A_TURN as f32;

/// Updates `anchor`, and returns the motion of its surface, which is within `gap` of `shape` along `toward`. If that
/// seems to have teleported while another is exactly where it was, the level was rebuilt with new ids, and the anchor
/// switches to the other.
#[inline(always)]
pub(crate) fn follow(
    scene: &Scene,
    anchor: &mut Anchor,
    shape: &QueryCapsule,
    toward: Vec3,
    gap: f32,
    dt: f32,
) -> Option<Motion> {
    let before = *anchor;
    let motion = anchor.follow(&scene.queries, dt, shape.radius);
    if motion.map_or(before.loaded.0, |motion| motion.is_teleport)
        && let Some(hit) = scene.sweep(Probe::Fit, shape, toward, gap).hit()
    {
        let mut renamed = Anchor { surface: hit.surface, ..before };
        if let Some(motion) = renamed.follow(&scene.queries, dt, shape.radius).filter(|motion| !motion.is_teleport) {
            *anchor = renamed;
            return Some(motion);
        }
    }
    motion
}

/// Moves `shape` by its carrier's `motion` at `point`, and then resolves any other surface that has moved into it.
pub(crate) fn ride(
    scene: &Scene,
    shape: &mut QueryCapsule,
    carrier: SurfaceId,
    motion: &Motion,
    point: Vec3,
    dt: f32,
) -> Result<(), Stuck> {
    let mut carried = motion.point(point) - point;
    if motion.is_teleport && carried.length() > scene.body.max_inherited_speed * dt {
        // A teleport passes through whatever lies between.
        shape.center += core::mem::take(&mut carried);
    }
    resolve_world_motion(scene, shape, WorldStep { dt, carried, carrier: Some(carrier) }).map(drop)
}

/// Moves `shape` by `step.carried`, and puts it back in front of any surface that tunnelled through it. Returns the
/// last such contact. A slower surface leaves an overlap, which the next sweep finds and `recover` resolves.
#[inline]
pub(crate) fn resolve_world_motion(
    scene: &Scene,
    shape: &mut QueryCapsule,
    step: WorldStep,
) -> Result<Option<Overlap>, Stuck> {
    scene.world_step.set(step);
    shape.center += step.carried;
    let mut pushed = None;
    if let Some(obstacle) = obstacle_while_carried(scene, shape, step.carried) {
        pushed = resolve_tunneling(scene, shape, obstacle)?;
    }
    for surface in fast_surfaces(scene, shape, step.dt).into_iter().flatten() {
        pushed = resolve_tunneling(scene, shape, surface)?.or(pushed);
    }
    Ok(pushed)
}

/// The surface that `shape` ran into while it was displaced by `carried`.
fn obstacle_while_carried(scene: &Scene, shape: &QueryCapsule, carried: Vec3) -> Option<SurfaceId> {
    if carried.length_squared() <= 0.25 * shape.radius * shape.radius {
        return None;
    }
    let (direction, length) = carried.normalize_and_length();
    let comes_at_it = |surface: SurfaceId| scene.closing(surface, shape.center).dot(direction) < -0.5 * length;
    let inner = without_skin(scene, shape);
    let first = surface_of(sweep_from(scene, &inner, -carried, comes_at_it))?;
    // The carrier has moved into the path that the body took, and may hide the obstacle from that end.
    if comes_at_it(first) { Some(first) } else { surface_of(scene.sweep(Probe::Motion, &inner, -direction, length)) }
}

/// Sweeps `shape` to its position from `offset` away. The start is first pushed out of surfaces that are not targets.
fn sweep_from(scene: &Scene, shape: &QueryCapsule, mut offset: Vec3, is_target: impl Fn(SurfaceId) -> bool) -> Sweep {
    let mut answer = Sweep::Clear;
    for _ in 0..MAX_HIDDEN_OVERLAPS {
        let (direction, length) = (-offset.normalize_or(scene.up), offset.length());
        match scene.sweep(Probe::Motion, &shape.at(shape.center + offset), direction, length) {
            Sweep::Overlap(other) if !is_target(other.surface) => {
                offset += other.normal * (other.depth + scene.body.skin);
                answer = Sweep::Overlap(other);
            }
            // A start that was pushed may have gone into the target, or past it, and then proves nothing.
            Sweep::Clear => break,
            Sweep::Overlap(met) if met.depth >= shape.radius && answer != Sweep::Clear => break,
            met => return met,
        }
    }
    answer
}

/// The surfaces fast enough to have tunnelled through the body. They are sorted by id, so the host's order has no
/// effect.
fn fast_surfaces(scene: &Scene, shape: &QueryCapsule, dt: f32) -> [Option<SurfaceId>; MAX_FAST_SURFACES] {
    let (mut found, max_travel) = ([None; MAX_FAST_SURFACES], scene.body.max_inherited_speed * dt);
    if max_travel <= 2.0 * shape.radius || scene.pinned.get().is_some() {
        return found;
    }
    scene.queries.moving_surfaces(shape.center, max_travel + shape.half.length(), &mut |surface| {
        let is_fast = (shape.radius..=max_travel).contains(&scene.closing(surface, shape.center).length());
        if is_fast && !found.contains(&Some(surface)) {
            let mut next = Some(surface);
            for slot in &mut found {
                if next.is_some() && (slot.is_none() || next < *slot) {
                    core::mem::swap(slot, &mut next);
                }
            }
        }
    });
    found
}

/// If `surface` has cut deep into `shape`, or through it, puts the shape back in front of it. Returns the contact.
pub(super) fn resolve_tunneling(
    scene: &Scene,
    shape: &mut QueryCapsule,
    surface: SurfaceId,
) -> Result<Option<Overlap>, Stuck> {
    let Some(closing) = offset_before_crossing(scene, shape, surface) else { return Ok(None) };
    let (direction, length) = closing.normalize_and_length();
    let start =
        limit_by_others(scene, shape, surface, closing).and_then(|start| fit(scene, shape.at(start), shape.radius));
    let rested = start.and_then(|mut ahead| {
        let back = shape.center - ahead.center;
        // This slide is in the surface's own frame, where nothing moves.
        let step = scene.world_step.take();
        let slid = collide_and_slide(scene, &mut ahead, back, Guide::Free, depenetrate);
        scene.world_step.set(step);
        let wall = slid.ok()?.wall?;
        let behind = || scene.sweep(Probe::Fit, &ahead, -direction, scene.body.skin).hit();
        let is_it = |hit: &Hit| hit.surface == surface && hit.normal.dot(direction) > 0.0;
        let touched = Some(wall).filter(is_it).or_else(|| behind().filter(is_it))?;
        Some((ahead, Overlap::new(touched.normal, 0.0, surface)))
    });
    if let Some((ahead, contact)) = rested {
        *shape = ahead;
        return Ok(Some(contact));
    }
    // There is no room in front of it. Until it passes the body's axis, its overlap normal still points the right way.
    let axis = QueryCapsule { radius: scene.body.skin, ..*shape };
    if has_crossed(scene, &axis, surface, direction, length) {
        Err(classify_crush(scene, shape, surface, direction))
    } else {
        Ok(None)
    }
}

/// If `surface` hit `shape`: the offset, in the surface's frame, to where the shape was before that. The path there is
/// an arc if the surface turns, and one chord of a long arc would cut through the hub of something that is out of reach.
fn offset_before_crossing(scene: &Scene, shape: &QueryCapsule, surface: SurfaceId) -> Option<Vec3> {
    let closing = scene.closing(surface, shape.center);
    if scene.pinned.get().is_some() || closing.length() <= 0.5 * shape.radius {
        return None;
    }
    let angle = scene.surface(surface).map_or(0.0, |it| it.angular_velocity.length()) * scene.world_step.get().dt;
    // A character's capsule flips at once with its gravity, and sweeps through nothing on the way.
    if angle > MAX_CHORD_ANGLE && scene.is_character(surface) {
        return None;
    }
    let (inner, mut near) = (without_skin(scene, shape), Vec3::ZERO);
    for chord in 1..=CHORDS_IN_A_TURN {
        let fraction = f32::from(chord) * MAX_CHORD_ANGLE / angle.max(MAX_CHORD_ANGLE);
        let far = if fraction < 1.0 { scene.closing_in(fraction, surface, shape.center) } else { closing };
        let (direction, length) = (far - near).normalize_and_length();
        if has_crossed(scene, &inner.at(inner.center + near), surface, direction, length) {
            return Some(far);
        }
        near = (fraction < 1.0).then_some(far)?;
    }
    None
}

/// The collider without its skin, which clears the floor and any wall that the body rests against.
fn without_skin(scene: &Scene, shape: &QueryCapsule) -> QueryCapsule {
    QueryCapsule { radius: shape.radius - scene.body.skin, ..*shape }
}

/// Whether `surface` hit `shape` while moving `length` along `direction`.
fn has_crossed(scene: &Scene, shape: &QueryCapsule, surface: SurfaceId, direction: Vec3, length: f32) -> bool {
    match sweep_from(scene, shape, direction * length, |met| met == surface) {
        Sweep::Clear => false,
        Sweep::Hit(hit) if hit.surface == surface => true,
        // If it was at the body's axis all along, it has not moved as its velocity says.
        Sweep::Overlap(overlap) if overlap.surface == surface => overlap.depth < shape.radius,
        // Another surface is in front of it, so the cast proves nothing.
        _ => {
            let is_it = |met: SurfaceId| met == surface;
            let by_ray = |from: Vec3, direction: Vec3| ray_to(scene, is_it, from, direction, length).is_some();
            surface_of(scene.sweep(Probe::Motion, shape, direction, length)) == Some(surface)
                || by_ray(shape.center, direction)
                || by_ray(shape.center + direction * length, -direction)
        }
    }
}

/// The position nearest to `center + offset` that is in front of every other surface that rays find on the way.
fn limit_by_others(scene: &Scene, shape: &QueryCapsule, surface: SurfaceId, offset: Vec3) -> Option<Vec3> {
    let ((direction, length), mut planes) = (offset.normalize_and_length(), Planes::default());
    for origin in [shape.lower(), shape.center, shape.upper()] {
        if let Some(hit) = ray_to(scene, |met| met != surface, origin, direction, length + shape.radius) {
            let clearance = shape.radius + shape.half.dot(hit.normal).abs() + scene.slop;
            planes.push(Plane::through(hit.point - shape.center + hit.normal * clearance, hit.normal));
        }
    }
    planes.nearest(offset, scene.slop).map(|offset| shape.center + offset)
}

/// The first hit on a target surface, skipping others.
fn ray_to(
    scene: &Scene,
    is_target: impl Fn(SurfaceId) -> bool,
    origin: Vec3,
    direction: Vec3,
    length: f32,
) -> Option<Hit> {
    let mut covered = 0.0;
    for _ in 0..=MAX_FACES {
        let hit = scene.queries.ray(Probe::Motion, origin + direction * covered, direction, length - covered)?;
        if is_target(hit.surface) {
            return Some(hit);
        }
        covered += hit.distance + scene.slop;
    }
    None
}

fn surface_of(answer: Sweep) -> Option<SurfaceId> {
    match answer {
        Sweep::Clear => None,
        Sweep::Hit(Hit { surface, .. }) | Sweep::Overlap(Overlap { surface, .. }) => Some(surface),
    }
}
