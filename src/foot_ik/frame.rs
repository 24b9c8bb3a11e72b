//! The inputs to one frame of the foot solver.

use super::config::FootIkConfig;
use super::io::{Detail, LegInput};
use super::rig::LegRig;
use crate::body::space::Pose;
use crate::math::{flatten, heading};
use crate::query::CheckedWorld;
use glam::Vec3;

/// A sanity limit on any speed, in leg lengths a second.
pub(super) const MAX_SPEED: f32 = 30.0;
/// The acceleration limit of a foot or the pelvis, in leg lengths a second squared: about 5 g.
pub(super) const MAX_ACCELERATION: f32 = 55.0;

/// What all the feet share this frame.
pub(super) struct FootFrame<'a> {
    pub queries: CheckedWorld<'a>,
    pub config: &'a FootIkConfig,
    pub root: Pose,
    pub up: Vec3,
    pub forward: Vec3,
    /// The cosines of the config's `walkable_angle` and `max_tilt`.
    pub floor_cos: f32,
    pub tilt_cos: f32,
    pub detail: Detail,
    /// Scales ground contact and leg extension limits. It ramps from 0 to 1 after a change of detail or config.
    pub constraint_weight: f32,
    /// Whether the body has just come down from the air.
    pub is_landing: bool,
    /// Whether the clip's feet clear the floor as soon as a contact ends. A host's raw motion capture may skim it.
    pub has_clean_contacts: bool,
    pub dt: f32,
}

impl FootFrame<'_> {
    /// The height of `point` above the root.
    pub fn height(&self, point: Vec3) -> f32 {
        (point - self.root.position).dot(self.up)
    }

    /// `point` moved vertically to `height` above the root.
    pub fn at_height(&self, point: Vec3, height: f32) -> Vec3 {
        point + self.up * (height - self.height(point))
    }

    pub fn horizontal(&self, vector: Vec3) -> Vec3 {
        flatten(vector, self.up)
    }

    /// The slope gradient of a sole with this tilt: a horizontal vector that points uphill, with length = rise / run.
    pub fn grade(&self, tilt: Vec3) -> Vec3 {
        -self.horizontal(tilt) / (1.0 + tilt.dot(self.up)).max(self.tilt_cos.max(self.floor_cos))
    }

    pub fn looks_ahead(&self) -> bool {
        self.config.look_ahead && self.probes_soles()
    }

    pub fn pelvis_half_life(&self, from: f32, to: f32) -> f32 {
        if to < from { self.config.pelvis_lower_half_life } else { self.config.pelvis_raise_half_life }
    }

    pub fn probes_soles(&self) -> bool {
        self.detail == Detail::Full && self.config.heel_and_toe
    }
}

/// How the body moves this frame, as one leg sees it.
#[derive(Clone, Copy, Default)]
pub(super) struct LegTravel {
    /// Horizontal, relative to the foot's surface, and low-pass filtered, as root motion speeds up and slows within a
    /// step.
    pub velocity: Vec3,
    /// The stride warping factor.
    pub stride_scale: f32,
    /// The hip's horizontal offset from the body's tilt. The foot's target moves with it.
    pub tilt_offset: Vec3,
    /// The hip's predicted total offset: the tilt's, plus the pelvis's.
    pub hip_offset: Vec3,
}

/// A leg as animated this frame.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    pub rig: &'a LegRig,
    pub input: &'a LegInput,
    pub travel: LegTravel,
    /// From the ankle to heel and toe.
    pub sole: [Vec3; 2],
    /// Their heights above the clip's floor.
    pub clearance: [f32; 2],
    /// The foot's horizontal forward direction.
    pub forward: Vec3,
    /// Stride warping plus `tilt_offset`: from the animated foot to its target on flat ground.
    pub warp: Vec3,
    /// The footprint: where the heel of that warped foot would be if it rolled flat about its lower end.
    pub footprint: Vec3,
}

impl<'a> Leg<'a> {
    pub fn new(frame: &FootFrame, rig: &'a LegRig, input: &'a LegInput, travel: LegTravel) -> Self {
        let sole = rig.sole.map(|point| input.pose.foot_rotation * point);
        let forward = heading((input.pose.foot_rotation * rig.across).cross(frame.up), frame.up);
        let forward = forward.unwrap_or_else(|| frame.up.any_orthonormal_vector());
        let clearance = sole.map(|point| frame.height(input.pose.ankle) + point.dot(frame.up));
        let leg = Self { rig, input, travel, sole, clearance, forward, warp: Vec3::ZERO, footprint: Vec3::ZERO };
        let footprint = leg.footprint_of(sole.map(|point| input.pose.ankle + point));
        let warp = leg.warp_of(frame, footprint + leg.heel_to_ankle());
        Self { warp, footprint: footprint + warp, ..leg }
    }

    /// Stride warping: offset = (stride scale - 1) × (ankle - hip) along the travel, plus `tilt_offset`.
    pub fn warp_of(&self, frame: &FootFrame, ankle: Vec3) -> Vec3 {
        let direction = self.travel.velocity.normalize_or(frame.forward);
        self.travel.tilt_offset
            + direction * ((self.travel.stride_scale - 1.0) * (ankle - self.input.pose.hip).dot(direction))
    }

    /// The horizontal offset from heel to ankle, for a flat foot.
    pub fn heel_to_ankle(&self) -> Vec3 {
        let [heel, toe] = self.rig.sole;
        self.forward * -heel.dot((toe - heel).normalize_or_zero())
    }

    /// The animated heel and toe with only stride warping applied.
    pub fn warped_sole(&self) -> [Vec3; 2] {
        self.sole.map(|point| self.input.pose.ankle + self.warp - self.travel.tilt_offset + point)
    }

    /// `moved / dt`, clamped so that a tiny `dt` can't make it huge.
    pub fn velocity(&self, frame: &FootFrame, moved: Vec3) -> Vec3 {
        (moved / frame.dt).clamp_length_max(MAX_SPEED * self.rig.length)
    }

    /// 0 if the clip has the heel lower, 1 if the toe.
    pub fn lower_end(&self) -> usize {
        usize::from(self.clearance[1] < self.clearance[0])
    }

    /// The lower end's height above the clip's floor.
    pub fn min_clearance(&self) -> f32 {
        self.clearance[self.lower_end()]
    }

    /// The footprint of a foot with its heel and toe at `points`.
    pub fn footprint_of(&self, points: [Vec3; 2]) -> Vec3 {
        points[self.lower_end()] - self.forward * (self.lower_end() as f32 * self.rig.foot_length())
    }

    /// From heel to toe, for a sole that lies along ground of this grade.
    pub fn heel_to_toe(&self, frame: &FootFrame, grade: Vec3) -> Vec3 {
        (self.forward + frame.up * grade.dot(self.forward)) * self.rig.foot_length()
    }
}

/// Where a foot was a frame ago.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct LastFrame {
    pub root: Pose,
    /// Heel and toe [after stride warping](Leg::warped_sole), and as solved.
    pub natural: [Vec3; 2],
    pub solved: [Vec3; 2],
    pub forward: Vec3,
    pub footprint: Vec3,
}

impl LastFrame {
    /// The footprint's horizontal motion since that frame.
    pub(super) fn moved(&self, frame: &FootFrame, leg: &Leg) -> Vec3 {
        frame.horizontal(leg.footprint - self.footprint)
    }

    pub(super) fn carry(&mut self, motion: &crate::query::Motion) {
        for point in
            [&mut self.root.position, &mut self.footprint].into_iter().chain(&mut self.natural).chain(&mut self.solved)
        {
            *point = motion.point(*point);
        }
        (self.forward, self.root.rotation) = (motion.vector(self.forward), motion.rotation(self.root.rotation));
    }
}
