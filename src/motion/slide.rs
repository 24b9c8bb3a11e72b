//! Sliding through a world that may have moved into the body.

use super::collide::{Guide, SlideResult, collide_and_slide};
use super::fit::depenetrate;
use super::query_capsule::QueryCapsule;
use super::relative::resolve_tunneling;
use super::scene::{Scene, Stuck};
use crate::query::Overlap;
use glam::Vec3;

/// Resolves `overlap`: by relative motion if the surface moved into the shape, or else by depenetration.
pub(crate) fn recover(scene: &Scene, shape: &mut QueryCapsule, overlap: Overlap) -> Result<(), Stuck> {
    match resolve_tunneling(scene, shape, overlap.surface)? {
        Some(_) => Ok(()),
        None => depenetrate(scene, shape, overlap),
    }
}

/// Collide and slide. On `Err`, the shape stays wherever it was squeezed to.
pub(crate) fn try_slide(
    scene: &Scene,
    shape: &mut QueryCapsule,
    delta: Vec3,
    guide: Guide,
) -> Result<SlideResult, Stuck> {
    collide_and_slide(scene, shape, delta, guide, recover)
}

/// Moves `shape` by as much of `delta` as the world allows. `None` means that it overlaps, with no way out.
pub(crate) fn slide(scene: &Scene, shape: &mut QueryCapsule, delta: Vec3, guide: Guide) -> Option<SlideResult> {
    try_slide(scene, shape, delta, guide).ok()
}
