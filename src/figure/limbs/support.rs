//! Keeps the body from floating in a timed move that has no key poses. The capsule's route stays well clear of the
//! level, so the figure is shifted off it.

use super::context::LimbContext;
use crate::frame::modes::Move;
use crate::moves::LEAP_CATCH_PROGRESS;
use crate::query::{Probe, Sweep};
use glam::Vec3;

// Lengths are in hip heights.
/// The gap from the trunk and thighs to a surface that the limbs can easily cover.
const SURFACE_GAP: f32 = 0.4;
/// The furthest that the body is shifted to get that close.
const MAX_SHIFT: f32 = 0.6;
/// How far under the hips the thighs end.
const THIGHS: f32 = 0.62;
/// The highest that a leap arcs over its route.
const MAX_ARC: f32 = 0.55;

/// The world-space shift that puts the trunk on a leap's arc, or else within [`SURFACE_GAP`] of the nearest surface.
pub(super) fn shift(context: &LimbContext, [hips, shoulders]: [Vec3; 2]) -> Vec3 {
    let (Some(timeline), hip_height) = (context.timeline, context.sizes.hip_height) else { return Vec3::ZERO };
    if context.action == Some(Move::AimedLeap) && timeline.progress < LEAP_CATCH_PROGRESS {
        let (t, time) = (timeline.progress / LEAP_CATCH_PROGRESS, timeline.duration * LEAP_CATCH_PROGRESS);
        return context.up * (4.0 * t * (1.0 - t) * (context.gravity() * time * time / 8.0).min(MAX_ARC * hip_height));
    }
    let over_root = (hips - context.root.position).dot(context.basis.up);
    let knees = hips - context.basis.up * (THIGHS * hip_height).min(over_root - SURFACE_GAP * hip_height).max(0.0);
    let (center, half) = (knees.midpoint(shoulders), 0.5 * (shoulders - knees));
    match context.queries.sweep(
        Probe::Hand,
        center,
        half,
        (SURFACE_GAP + MAX_SHIFT) * hip_height,
        context.basis.forward,
        0.0,
    ) {
        Sweep::Overlap(overlap) => overlap.normal * (overlap.depth - MAX_SHIFT * hip_height).min(0.0),
        _ => Vec3::ZERO,
    }
}
