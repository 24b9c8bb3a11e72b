//! Sliding through a world that may have moved into the body.

use super::collide::{Guide, Slid, collide_and_slide};
use super::fit::depenetrate;
use super::relative::keep_ahead_of;
use super::scene::{Scene, Stuck};
use super::shell::Shell;
use crate::query::Overlap;
use glam::Vec3;

/// Gets a shell that has `overlap` clear: ahead of what ran into it, or else by depenetration.
pub(crate) fn recover(scene: &Scene, shell: &mut Shell, overlap: Overlap) -> Result<(), Stuck> {
    match keep_ahead_of(scene, shell, overlap.surface)? {
        Some(_) => Ok(()),
        None => depenetrate(scene, shell, overlap),
    }
}

/// A shell that is stuck stays wherever it was squeezed to.
pub(crate) fn try_slide(scene: &Scene, shell: &mut Shell, delta: Vec3, guide: Guide) -> Result<Slid, Stuck> {
    collide_and_slide(scene, shell, delta, guide, recover)
}

/// Moves `shell` by as much of `delta` as the world allows. `None` means that it overlaps, with no way out.
pub fn slide(scene: &Scene, shell: &mut Shell, delta: Vec3, guide: Guide) -> Option<Slid> {
    try_slide(scene, shell, delta, guide).ok()
}
