//! What a foot's frame is worked out from.

use super::{Detail, FootIkConfig, LegInput, LegRig};
use crate::math::{flatten, heading};
use crate::query::Scout;
use crate::space::Pose;
use glam::Vec3;

/// Nothing on legs moves faster than this many leg lengths a second.
pub(super) const TOP_SPEED: f32 = 30.0;

/// What all the feet share this frame.
pub(super) struct Stage<'a> {
    pub scout: Scout<'a>,
    pub config: &'a FootIkConfig,
    pub root: Pose,
    pub up: Vec3,
    pub forward: Vec3,
    pub floor_cos: f32,
    pub tilt_cos: f32,
    pub detail: Detail,
    /// From 0 to 1: how strictly feet are kept out of the ground and in reach.
    pub firmness: f32,
    pub dt: f32,
}

impl Stage<'_> {
    /// Above the root.
    pub fn height(&self, point: Vec3) -> f32 {
        (point - self.root.position).dot(self.up)
    }

    /// On the vertical through `point`, this far above the root.
    pub fn at_height(&self, point: Vec3, height: f32) -> Vec3 {
        point + self.up * (height - self.height(point))
    }

    pub fn level(&self, vector: Vec3) -> Vec3 {
        flatten(vector, self.up)
    }

    /// The grade of a sole with this tilt: a level vector that points uphill, and is as long as the rise over the run.
    pub fn grade(&self, tilt: Vec3) -> Vec3 {
        -self.level(tilt) / (1.0 + tilt.dot(self.up)).max(0.2)
    }

    pub fn looks_ahead(&self) -> bool {
        self.config.look_ahead && self.probes_soles()
    }

    pub fn probes_soles(&self) -> bool {
        self.detail == Detail::Full && self.config.heel_and_toe
    }
}

/// How the pelvis is expected to move a hip this frame.
#[derive(Clone, Copy)]
pub(super) struct Carriage {
    pub offset: Vec3,
    /// The level part of it that comes from the body's tilt. The foot belongs that far from the animation's.
    pub home: Vec3,
}

/// A leg as animated this frame.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    pub rig: &'a LegRig,
    pub input: &'a LegInput,
    pub carriage: Carriage,
    /// From the ankle to heel and toe.
    pub sole: [Vec3; 2],
    /// Their heights above the clip's floor.
    pub clearance: [f32; 2],
    /// Level, along the foot.
    pub forward: Vec3,
    /// Where the heel would be if the foot rolled flat about its lower end.
    pub print: Vec3,
}

impl<'a> Leg<'a> {
    pub fn new(stage: &Stage, rig: &'a LegRig, input: &'a LegInput, carriage: Carriage) -> Self {
        let sole = rig.sole.map(|point| input.pose.foot_rotation * point);
        let forward = heading((input.pose.foot_rotation * rig.across).cross(stage.up), stage.up);
        let forward = forward.unwrap_or_else(|| stage.up.any_orthonormal_vector());
        let clearance = sole.map(|point| stage.height(input.pose.ankle) + point.dot(stage.up));
        let leg = Self { rig, input, carriage, sole, clearance, forward, print: Vec3::ZERO };
        Self { print: leg.print_of(leg.animated()), ..leg }
    }

    pub fn animated(&self) -> [Vec3; 2] {
        self.sole.map(|point| self.input.pose.ankle + point)
    }

    /// The velocity of something that `moved` this far. A frame that is all but empty must not make it huge.
    pub fn velocity(&self, stage: &Stage, moved: Vec3) -> Vec3 {
        (moved / stage.dt).clamp_length_max(TOP_SPEED * self.rig.length)
    }

    /// From the ankle to the hip.
    pub fn span(&self) -> Vec3 {
        self.input.pose.hip - self.input.pose.ankle
    }

    /// 0 if the clip has the heel lower, 1 if the toe.
    pub fn pivot(&self) -> usize {
        usize::from(self.clearance[1] < self.clearance[0])
    }

    /// The clearance of that end.
    pub fn lowest(&self) -> f32 {
        self.clearance[self.pivot()]
    }

    /// The print of a foot with its heel and toe at `points`.
    pub fn print_of(&self, points: [Vec3; 2]) -> Vec3 {
        points[self.pivot()] - self.forward * (self.pivot() as f32 * self.rig.foot_length())
    }

    /// From heel to toe, for a sole that lies along ground of this grade.
    pub fn along(&self, stage: &Stage, grade: Vec3) -> Vec3 {
        (self.forward + stage.up * grade.dot(self.forward)) * self.rig.foot_length()
    }
}
