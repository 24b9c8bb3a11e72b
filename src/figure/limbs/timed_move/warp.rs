//! What a move is warped to: the real lip, face, floors and body.

use super::obstacle::{Face, Space};
use super::stage::Stage;
use crate::figure::limbs::context::LimbContext;
use crate::figure::limbs::effector::BodyKey;
use crate::math::{cos, sin};
use crate::query::Probe;
use glam::Vec3;

// Lengths are in hip heights, unless they are a limb's.
/// A key that raises the hips by less than this is skipped.
pub(super) const MIN_RISE: f32 = 0.08;
/// A lip that is less than this over the hips is stepped onto, and a higher one is pulled up to.
pub(super) const MAX_STEP_UP: f32 = 0.5;
/// A lip that is more than this under the hips needs no hand.
pub(super) const HOP_DEPTH: f32 = 0.28;
/// The same for a body in the air, which can stoop.
pub(super) const AIR_HOP_DEPTH: f32 = 0.6;
/// How high a vaulter's hips pass over the lip, and how far past it that is.
pub(super) const APEX_HEIGHT: f32 = 0.33;
pub(super) const APEX_PAST_LIP: f32 = 0.12;
/// A running jump needs a run-up of this plus half of its rise.
const LEAST_RUN_UP: f32 = 0.45;
/// The longest that one lasts, in seconds.
const LONGEST_FLIGHT: f32 = 1.0;
/// How long a body in the air takes to meet the obstacle, in seconds.
pub(super) const CATCH_TIME: f32 = 0.11;
/// Where a catch touches the top: outward and past the lip, in limb lengths.
pub(super) const FIRST_HOLD_OUT: f32 = 0.08;
pub(super) const FIRST_HOLD_INSET: f32 = 0.14;

/// Positions are in the obstacle's space.
#[derive(Clone, Copy)]
pub(super) struct Warp<'a> {
    pub context: &'a LimbContext<'a>,
    pub space: Space,
    pub face: Face,
    pub start: BodyKey,
    pub start_velocity: Vec3,
    pub stage: Stage,
    /// The root at the end.
    pub landing: Vec3,
    /// The point on the lip at x = 1. The lip may rise, as a gable's does, and the move may cross it at an angle.
    pub along_lip: Vec3,
    /// Whether it starts from a floor.
    pub takes_off: bool,
    /// Whether it comes down beyond the lip.
    pub is_vault: bool,
    /// The height of an opening that it tucks through.
    pub headroom: Option<f32>,
    pub exit_velocity: Vec3,
    pub duration: f32,
}

impl Warp<'_> {
    pub fn hip_height(&self) -> f32 {
        self.context.sizes.hip_height
    }

    pub fn trunk_length(&self) -> f32 {
        self.context.sizes.shoulder_height - self.hip_height()
    }

    pub fn is_running_jump(&self) -> bool {
        let rise = (APEX_HEIGHT * self.hip_height() - self.start.hips.y).max(0.0);
        let has_run_up = -self.start.hips.z > LEAST_RUN_UP * self.hip_height() + 0.5 * rise;
        (self.is_vault || self.exit_velocity != Vec3::ZERO) && self.duration < LONGEST_FLIGHT && has_run_up
    }

    /// Whether the face is a slab or a boulder's, with no lip to pull on.
    pub fn is_rounded(&self) -> bool {
        self.face.is_rounded() && !self.is_vault
    }

    pub fn limb_length(&self, limb: usize) -> f32 {
        [self.context.sizes.arm_reach, self.context.sizes.leg_reach][limb / 2]
    }

    /// The top's rise / run, from the lip to the landing.
    pub fn slope(&self) -> f32 {
        if self.is_vault { 0.0 } else { self.landing.y.max(0.0) / self.landing.z.max(self.context.capsule.radius) }
    }

    /// The point on the top that is `x` along the lip and `z` past it.
    pub fn on_top(&self, x: f32, z: f32) -> Vec3 {
        self.along_lip * x + Vec3::new(0.0, self.slope(), 1.0) * z
    }

    /// The point and normal of an upward-facing surface within `range` above or below `point`.
    pub fn floor_near(&self, probe: Probe, point: Vec3, range: f32) -> Option<(Vec3, Vec3)> {
        self.ray(probe, point + Vec3::Y * range, Vec3::NEG_Y, 2.0 * range).filter(|(_, normal)| normal.y > 0.5)
    }

    pub fn ray(&self, probe: Probe, from: Vec3, direction: Vec3, length: f32) -> Option<(Vec3, Vec3)> {
        self.space.ray(self.context.queries, probe, from, direction, length)
    }
}

/// The unit vector from the hips to the shoulders, for a trunk's angles.
pub(super) fn spine(angles: Vec3) -> Vec3 {
    Vec3::new(sin(angles.z), cos(angles.z) * cos(angles.x), cos(angles.z) * sin(angles.x))
}
