//! Depenetration: getting out of things.

use super::planes::{Plane, Planes};
use super::query_capsule::QueryCapsule;
use super::scene::{Scene, Stuck};
use crate::query::{Overlap, Probe, SurfaceId};
use glam::Vec3;

/// A host that gives rough depths needs several for each surface.
const MAX_PUSHES: usize = Planes::CAPACITY;
/// The most that a body is pushed in one go, as a multiple of how deep it is.
const MAX_LEVERAGE: f32 = 4.0;
/// In slops: the clearance that a snug fit leaves, and the allowed push under which a step is short, as it is over 80 Hz.
const SNUG: [f32; 2] = [0.1, 40.0];
/// The most overlaps that are stepped out of to find the next: the crusher, the carrier, and a part of each.
pub(super) const MAX_HIDDEN: usize = 4;

/// The nearest place within `max_push` where the whole shape fits.
pub(crate) fn fit(scene: &Scene, shape: QueryCapsule, max_push: f32) -> Option<QueryCapsule> {
    match scene.overlap(&shape) {
        Some(overlap) => push_out(scene, shape, overlap, max_push, None),
        None => Some(shape),
    }
}

/// The same, for a shape that is pressed in a little further on every step. If each push gave all of the slop back, it would
/// come only every few short steps, as a sawtooth. A small `max_push` is the sign of a short step.
pub(super) fn fit_snugly(scene: &Scene, shape: QueryCapsule, max_push: f32) -> Option<QueryCapsule> {
    let fitted = fit(scene, shape, max_push)?;
    let spare = if max_push < SNUG[1] * scene.slop { (1.0 - SNUG[0]) * scene.slop } else { 0.0 };
    let snug = fitted.at(fitted.center - (fitted.center - shape.center).clamp_length_max(spare));
    Some(if snug != fitted && scene.overlap(&snug).is_none() { snug } else { fitted })
}

/// Gets a shape that has `overlap` clear: by a push, by giving up its skin, or by a search.
pub(super) fn depenetrate(scene: &Scene, shape: &mut QueryCapsule, overlap: Overlap) -> Result<(), Stuck> {
    let (height, pin) = (2.0 * (shape.half.length() + shape.radius), scene.pinned.get());
    let closing = scene.closing(overlap.surface, shape.center);
    let is_buried =
        pin.is_none() && closing.dot(overlap.normal) < 0.5 * shape.radius && has_no_side(scene, shape, overlap);
    let stuck = |shape: &QueryCapsule| {
        if is_buried { Stuck::Inside } else { squeeze(scene, shape, overlap.surface, overlap.normal) }
    };
    // Rays are blind from inside a crusher, but a push of less than the body's width can't take it through a wall.
    let max_push =
        if pin.is_some() && overlap.depth >= shape.radius { 2.0 * shape.radius } else { height + overlap.depth };
    let bare = QueryCapsule { radius: shape.radius.min(scene.body.capsule.radius) - 0.5 * scene.slop, ..*shape };
    let without_skin =
        || scene.overlap(&bare).map_or(Some(bare), |overlap| push_out(scene, bare, overlap, shape.radius, pin));
    // A wedge that takes only the skin is no reason to be levered out of it.
    let is_worth_it = |out: &QueryCapsule| {
        out.center.distance(shape.center) <= overlap.depth + scene.body.skin || scene.overlap(&bare).is_some()
    };
    let freed = (push_out(scene, *shape, overlap, max_push, pin).filter(is_worth_it))
        .or_else(without_skin)
        .or_else(|| if is_buried { escape(scene, *shape, overlap, height) } else { None })
        .ok_or_else(|| stuck(shape))?;

    // Depenetration from a closing wedge would eject the body at speed, so that counts as a crush. Once nothing moves,
    // the body is pushed out a little in each step.
    let new_depth = if pin.is_some() { overlap.depth.min(closing.length()) } else { overlap.depth };
    let (push, max_push) = (freed.center - shape.center, MAX_LEVERAGE * new_depth + scene.body.skin);
    if push.length() > max_push && !is_buried {
        let stuck = stuck(shape);
        if scene.world_step.get().dt > 0.0 && closing == Vec3::ZERO && matches!(stuck, Stuck::Pressed(_)) {
            shape.center += push.clamp_length_max(max_push);
        }
        return Err(stuck);
    }
    *shape = freed;
    Ok(())
}

/// With `pin`, the push's component against that normal is removed.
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
            None => return stays_on_its_side(scene, &shape, push, first).then(|| draw_back(scene, shape, push)),
        }
    }
    None
}

/// A host's depths may be rough, so after a long push, sweep back toward the start as far as is clear.
fn draw_back(scene: &Scene, shape: QueryCapsule, push: Vec3) -> QueryCapsule {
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

/// For a body deep inside something, where the shortest way out is walled off.
fn escape(scene: &Scene, shape: QueryCapsule, inside: Overlap, height: f32) -> Option<QueryCapsule> {
    let (across, along) = scene.up.any_orthonormal_pair();
    let pushes = [0.5, 1.0, 2.0]
        .into_iter()
        .flat_map(|heights| [scene.up, across, -across, along, -along].map(|direction| direction * (heights * height)));
    let mut clear = pushes.filter(|&push| scene.overlap(&shape.at(shape.center + push)).is_none());
    clear.find(|&push| stays_on_its_side(scene, &shape, push, inside)).map(|push| shape.at(shape.center + push))
}

/// Whether `shape` is deep in something that it did not come to from either side: it was spawned there, or a solid has
/// appeared round its centre.
fn has_no_side(scene: &Scene, shape: &QueryCapsule, overlap: Overlap) -> bool {
    let is_engulfed = || scene.overlap(&QueryCapsule::sphere(shape.center, scene.slop)).is_some();
    overlap.depth >= shape.radius && (scene.is_spawn || is_engulfed())
}

/// A push must not take the centre through anything but the skin of what it is buried in, or of a crusher.
fn stays_on_its_side(scene: &Scene, shape: &QueryCapsule, push: Vec3, from: Overlap) -> bool {
    let (direction, length) = push.normalize_and_length();
    let is_in_crusher = scene.pinned.get().is_some() && from.depth >= shape.radius;
    // From both ends, as a ray may be blind from inside a solid or behind a face.
    let is_open = |origin: Vec3, direction: Vec3| {
        (scene.scout.ray(Probe::Fit, origin, direction, length))
            .is_none_or(|hit| hit.surface == from.surface && (is_in_crusher || has_no_side(scene, shape, from)))
    };
    length < shape.radius || (is_open(shape.center, direction) && is_open(shape.center + push, -direction))
}

/// Which is the crusher, when `surface` presses `shape` along `normal`: that surface, or what carries the body.
pub(super) fn squeeze(scene: &Scene, shape: &QueryCapsule, surface: SurfaceId, normal: Vec3) -> Stuck {
    let carried = scene.world_step.get().carried;
    // On a ship the crusher goes along with the deck, and so must the body.
    let goes_along = || scene.displacement_of(surface, shape.center).dot(carried) > 0.5 * carried.length_squared();
    if carried != Vec3::ZERO && (!goes_along() || is_against_fixed(scene, shape)) {
        Stuck::CarriedInto(if carried.dot(normal) < 0.0 { -normal } else { normal })
    } else {
        Stuck::Pressed(normal)
    }
}

/// A host reports only the deepest overlap, so this steps out of each to see what it hides.
fn is_against_fixed(scene: &Scene, shape: &QueryCapsule) -> bool {
    let (mut planes, mut push) = (Planes::default(), Vec3::ZERO);
    for _ in 0..MAX_HIDDEN {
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
