//! What a move is warped to: the real lip, face, floors and body.

use super::obstacle::{Face, Space};
use super::stage::Stage;
use crate::figure::limbs::mark::Knot;
use crate::figure::limbs::poser::Poser;
use crate::math::{cos, sin};
use crate::query::Probe;
use glam::{Vec2, Vec3};

// Lengths are in hip heights, unless they are a limb's.
/// The least that a key raises the hips, or it is left out.
pub(super) const LEAST_RISE: f32 = 0.08;
/// A lip that is less than this over the hips is stepped onto, and a higher one is pulled up to.
pub(super) const STEPPED: f32 = 0.5;
/// A lip that is more than this under the hips needs no hand.
pub(super) const HOPPED: f32 = 0.28;
/// The same for a body in the air, which can stoop.
pub(super) const UNDERFOOT: f32 = 0.6;
/// How high a vaulter's hips pass over the lip, and how far past it that is.
pub(super) const APEX: Vec2 = Vec2::new(0.33, 0.12);
/// The run-up that a flight needs, beside half of its rise, and the longest that one lasts, in seconds.
const LEAST_RUN_UP: f32 = 0.45;
const LONGEST_FLIGHT: f32 = 1.0;
/// How long a body in the air takes to meet the obstacle, in seconds.
pub(super) const CATCH_TIME: f32 = 0.11;
/// Where a catch touches the top: outward and past the lip, in the limb's reach.
pub(super) const FIRST_HOLD: Vec2 = Vec2::new(0.08, 0.14);

/// All places are in the obstacle's space.
#[derive(Clone, Copy)]
pub(super) struct Warp<'a> {
    pub poser: &'a Poser<'a>,
    pub space: Space,
    pub face: Face,
    pub start: Knot,
    pub start_velocity: Vec3,
    pub stage: Stage,
    /// The root at the end.
    pub landing: Vec3,
    /// Where the lip is, a unit to the right. It may rise, as a gable's does, and the way over it may be slantwise.
    pub along_lip: Vec3,
    /// Whether it sets out from a floor.
    pub takes_off: bool,
    /// Whether it comes down beyond the lip.
    pub is_vault: bool,
    /// The height of an opening that it tucks through.
    pub headroom: Option<f32>,
    pub exit_velocity: Vec3,
    pub duration: f32,
}

impl Warp<'_> {
    pub fn size(&self) -> f32 {
        self.poser.sizes.hip_height
    }

    pub fn trunk(&self) -> f32 {
        self.poser.sizes.shoulder_height - self.size()
    }

    pub fn flies(&self) -> bool {
        let rise = (APEX.x * self.size() - self.start.hips.y).max(0.0);
        let has_run_up = -self.start.hips.z > LEAST_RUN_UP * self.size() + 0.5 * rise;
        (self.is_vault || self.exit_velocity != Vec3::ZERO) && self.duration < LONGEST_FLIGHT && has_run_up
    }

    /// Whether the face is a slab or a boulder's, with no lip to pull on.
    pub fn is_rounded(&self) -> bool {
        self.face.is_rounded() && !self.is_vault
    }

    pub fn reach(&self, limb: usize) -> f32 {
        [self.poser.sizes.arm_reach, self.poser.sizes.leg_reach][limb / 2]
    }

    pub fn slope(&self) -> f32 {
        if self.is_vault { 0.0 } else { self.landing.y.max(0.0) / self.landing.z.max(self.poser.capsule.radius) }
    }

    pub fn ray(&self, probe: Probe, from: Vec3, direction: Vec3, length: f32) -> Option<(Vec3, Vec3)> {
        self.space.ray(self.poser.scout, probe, from, direction, length)
    }
}

/// The way from the hips to the shoulders, for a trunk's angles.
pub(super) fn spine(angles: Vec3) -> Vec3 {
    Vec3::new(sin(angles.z), cos(angles.z) * cos(angles.x), cos(angles.z) * sin(angles.x))
}
