//! What holds up a body in a timed move that has no key poses. Its capsule keeps a wide berth, so the figure leaves that path.

use super::poser::Poser;
use crate::frame::modes::Move;
use crate::moves::LEAP_LANDS;
use crate::query::{Probe, Sweep};
use glam::Vec3;

// Lengths are in hip heights.
/// How far from the line of the trunk and thighs a surface is within a limb's easy reach, and the furthest that they go to one.
const IN_REACH: f32 = 0.4;
const MAX_SHIFT: f32 = 0.6;
/// How far under the hips that line ends.
const THIGHS: f32 = 0.62;
/// The highest that a leap arcs over its route.
const MAX_ARC: f32 = 0.55;

/// The shift, in world space, that takes a trunk on a leap's arc, or else to within reach of the nearest surface.
pub(super) fn shift(poser: &Poser, [hips, shoulders]: [Vec3; 2]) -> Vec3 {
    let (Some(timeline), size) = (poser.timeline, poser.sizes.hip_height) else { return Vec3::ZERO };
    if poser.action == Some(Move::AimedLeap) && timeline.progress < LEAP_LANDS {
        let (share, time) = (timeline.progress / LEAP_LANDS, timeline.duration * LEAP_LANDS);
        return poser.up * (4.0 * share * (1.0 - share) * (poser.gravity() * time * time / 8.0).min(MAX_ARC * size));
    }
    let over_root = (hips - poser.root.position).dot(poser.basis.up);
    let knees = hips - poser.basis.up * (THIGHS * size).min(over_root - IN_REACH * size).max(0.0);
    let (center, half) = (knees.midpoint(shoulders), 0.5 * (shoulders - knees));
    match poser.scout.sweep(Probe::Hand, center, half, (IN_REACH + MAX_SHIFT) * size, poser.basis.forward, 0.0) {
        Sweep::Overlap(met) => met.normal * (met.depth - MAX_SHIFT * size).min(0.0),
        _ => Vec3::ZERO,
    }
}
