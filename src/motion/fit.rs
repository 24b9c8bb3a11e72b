//! Depenetration, and crush detection.

use super::planes::{Plane, Planes};
use super::query_capsule::QueryCapsule;
use super::scene::{Scene, Stuck};
use crate::query::{Overlap, Probe, SurfaceId};
use glam::Vec3;

/// The iteration limit. A host that gives approximate depths needs several for each surface.
const MAX_PUSHES: usize = Planes::CAPACITY;
/// The longest push in one step, as a multiple of the penetration depth.
const MAX_PUSH_PER_DEPTH: f32 = 4.0;
/// The clearance that [`fit_snugly`] leaves, in slops.
const SNUG_CLEARANCE: f32 = 0.1;
/// A `max_push` under this many slops is the sign of a short time step, as at over 80 Hz.
const SHORT_STEP_PUSH: f32 = 40.0;
/// A surface that moves under this many slops in a step is at rest. An engine derives a kinematic body's velocity from
/// its poses, with rounding errors.
const VELOCITY_ROUNDING: f32 = 0.01;
/// How many overlaps are stepped out of to find one that they hide: the crusher, the carrier, and a second part of
/// each.
pub(super) const MAX_HIDDEN_OVERLAPS: usize = 4;

/// The nearest place within `max_push` where the whole shape fits.
pub(crate) fn fit(scene: &Scene, shape: QueryCapsule, max_push: f32) -> Option<QueryCapsule> {
    match scene.overlap(&shape) {
        Some(overlap) => push_out(scene, shape, overlap, max_push, None),
        None => Some(shape),
    }
}

/// Like [`fit`], for a shape that penetrates a little further on every step. At short time steps it restores only part
/// of the slop: a push that restored all of it would come every few steps, as a sawtooth.
pub(super) fn fit_snugly(scene: &Scene, shape: QueryCapsule, max_push: f32) -> Option<QueryCapsule> {
    let fitted = fit(scene, shape, max_push)?;
    let spare = if max_push < SHORT_STEP_PUSH * scene.slop { (1.0 - SNUG_CLEARANCE) * scene.slop } else { 0.0 };
    let snug = fitted.at(fitted.center - (fitted.center - shape.center).clamp_length_max(spare));
    Some(if snug != fitted && scene.overlap(&snug).is_none() { snug } else { fitted })
}

/// Resolves `overlap`: by a push, or else by a push without the skin, or else by searching for a free spot.
pub(super) fn depenetrate(scene: &Scene, shape: &mut QueryCapsule, overlap: Overlap) -> Result<(), Stuck> {
    let (height, pin) = (2.0 * (shape.half.length() + shape.radius), scene.pinned.get());
    let closing = scene.closing(overlap.surface, shape.center);
    let is_still = closing.length() <= VELOCITY_ROUNDING * scene.slop;
    let has_stopped = is_still && scene.world_step.get().dt > 0.0;
    let is_buried =
        pin.is_none() && closing.dot(overlap.normal) < 0.5 * shape.radius && is_embedded(scene, shape, overlap);
    let stuck = |shape: &QueryCapsule| {
        if is_buried { Stuck::Inside } else { classify_crush(scene, shape, overlap.surface, overlap.normal) }
    };
    // Rays miss from inside a crusher, but a push shorter than the body's width can't tunnel through a wall.
    let max_push =
        if pin.is_some() && overlap.depth >= shape.radius { 2.0 * shape.radius } else { height + overlap.depth };
    let bare = QueryCapsule { radius: shape.radius.min(scene.body.capsule.radius) - 0.5 * scene.slop, ..*shape };
    let without_skin =
        || scene.overlap(&bare).map_or(Some(bare), |overlap| push_out(scene, bare, overlap, shape.radius, pin));
    // `pin` forbids a push against the crush normal. Once the surface has stopped, allow one of up to a radius, which
    // is too short to tunnel.
    let against_the_pin =
        || pin.filter(|_| has_stopped).and_then(|_| push_out(scene, *shape, overlap, shape.radius, None));
    // Reject a long push out of a wedge that overlaps only the skin, or that has just closed through it: restoring the
    // skin at once would be a pop.
    let has_just_closed = !is_still && overlap.depth <= scene.body.skin + closing.length();
    let is_acceptable = |out: &QueryCapsule| {
        out.center.distance(shape.center) <= overlap.depth + scene.body.skin
            || !has_just_closed && scene.overlap(&bare).is_some()
    };
    let freed = (push_out(scene, *shape, overlap, max_push, pin).filter(is_acceptable))
        .or_else(without_skin)
        .or_else(against_the_pin)
        .or_else(|| if is_buried { search_for_free_spot(scene, *shape, overlap, height) } else { None })
        .ok_or_else(|| stuck(shape))?;

    // Depenetration from a closing wedge would eject the body at speed, so that counts as a crush. Once nothing moves,
    // the body is pushed out a little in each step.
    let new_depth = if pin.is_some() { overlap.depth.min(closing.length()) } else { overlap.depth };
    let (push, max_push) = (freed.center - shape.center, MAX_PUSH_PER_DEPTH * new_depth + scene.body.skin);
    if push.length() > max_push && !is_buried {
        let stuck = stuck(shape);
        if has_stopped && matches!(stuck, Stuck::Pressed(_)) {
            shape.center += push.clamp_length_max(max_push);
        }
        return Err(stuck);
    }
    *shape = freed;
    Ok(())
}

/// Iterative depenetration: adds a plane for each overlap, and solves for the shortest push. With `pin`, the push may
/// go at most one skin against that normal.
fn push_out(
    scene: &Scene,
    shape: QueryCapsule,
    first: Overlap,
    max_push: f32,
    pin: Option<Vec3>,
) -> Option<QueryCapsule> {
    let (mut planes, mut push, mut overlap) = (Planes::default(), Vec3::ZERO, first);
    pin.into_iter().for_each(|pin| planes.push(Plane::through(pin * -scene.body.skin, pin)));
    for _ in 0..MAX_PUSHES {
        planes.push(Plane::through(push + overlap.normal * (overlap.depth + scene.slop), overlap.normal));
        push = planes.nearest(Vec3::ZERO, 0.05 * scene.slop).filter(|push| push.length() <= max_push)?;
        match scene.overlap(&shape.at(shape.center + push)) {
            Some(next) => overlap = next,
            None => return stays_on_its_side(scene, &shape, push, first).then(|| trim_push(scene, shape, push)),
        }
    }
    None
}

/// A host's depths may be overestimates, so after a long push, sweep back toward the start as far as is clear.
fn trim_push(scene: &Scene, shape: QueryCapsule, push: Vec3) -> QueryCapsule {
    let (pushed, (direction, length)) = (shape.at(shape.center + push), push.normalize_and_length());
    let mut drawn = pushed;
    let was_too_far = length > 0.5 * scene.body.skin
        && scene
            .advance(Probe::Fit, &mut drawn, -direction, length)
            .hit()
            .is_some_and(|hit| hit.distance > 2.0 * scene.slop);
    // A sweep may be blind to the backs of faces.
    if was_too_far && scene.overlap(&drawn).is_none() { drawn } else { pushed }
}

/// Tries fixed offsets up and sideways, for a body deep inside something whose shortest way out is blocked.
fn search_for_free_spot(scene: &Scene, shape: QueryCapsule, inside: Overlap, height: f32) -> Option<QueryCapsule> {
    let (across, along) = scene.up.any_orthonormal_pair();
    let pushes = [0.5, 1.0, 2.0]
        .into_iter()
        .flat_map(|heights| [scene.up, across, -across, along, -along].map(|direction| direction * (heights * height)));
    let mut clear = pushes.filter(|&push| scene.overlap(&shape.at(shape.center + push)).is_none());
    clear.find(|&push| stays_on_its_side(scene, &shape, push, inside)).map(|push| shape.at(shape.center + push))
}

/// Whether `shape` is deep inside something that it did not enter from any side: it spawned there, or a solid has
/// appeared round its centre.
fn is_embedded(scene: &Scene, shape: &QueryCapsule, overlap: Overlap) -> bool {
    let is_engulfed = || scene.overlap(&QueryCapsule::sphere(shape.center, scene.slop)).is_some();
    overlap.depth >= shape.radius && (scene.is_spawn || is_engulfed())
}

/// Rejects a push that tunnels: the centre may pass only through the surface that it is embedded in, or a crusher's.
fn stays_on_its_side(scene: &Scene, shape: &QueryCapsule, push: Vec3, from: Overlap) -> bool {
    let (direction, length) = push.normalize_and_length();
    let is_in_crusher = scene.pinned.get().is_some() && from.depth >= shape.radius;
    // Cast from both ends, as a ray may miss from inside a solid or behind a face.
    let is_open = |origin: Vec3, direction: Vec3| {
        (scene.queries.ray(Probe::Fit, origin, direction, length))
            .is_none_or(|hit| hit.surface == from.surface && (is_in_crusher || is_embedded(scene, shape, from)))
    };
    length < shape.radius || (is_open(shape.center, direction) && is_open(shape.center + push, -direction))
}

/// Decides what crushes `shape` when `surface` presses it along `normal`: that surface, or the body's carrier.
pub(super) fn classify_crush(scene: &Scene, shape: &QueryCapsule, surface: SurfaceId, normal: Vec3) -> Stuck {
    let carried = scene.world_step.get().carried;
    // On a ship the crusher moves with the deck, and so must the body.
    let goes_along = || scene.displacement_of(surface, shape.center).dot(carried) > 0.5 * carried.length_squared();
    if carried != Vec3::ZERO && (!goes_along() || overlaps_static(scene, shape)) {
        Stuck::CarriedInto(if carried.dot(normal) < 0.0 { -normal } else { normal })
    } else {
        Stuck::Pressed(normal)
    }
}

/// Whether `shape` overlaps anything stationary. A host reports only the deepest overlap, so this steps out of each to
/// find the next.
fn overlaps_static(scene: &Scene, shape: &QueryCapsule) -> bool {
    let (mut planes, mut push) = (Planes::default(), Vec3::ZERO);
    for _ in 0..MAX_HIDDEN_OVERLAPS {
        let Some(overlap) = scene.overlap(&shape.at(shape.center + push)) else { break };
        if scene.displacement_of(overlap.surface, shape.center) == Vec3::ZERO {
            return true;
        }
        let out = push + overlap.normal * (overlap.depth + scene.slop);
        planes.push(Plane::through(out, overlap.normal));
        push = planes.nearest(Vec3::ZERO, 0.05 * scene.slop).unwrap_or(out);
    }
    false
}
