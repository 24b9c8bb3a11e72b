//! One foot's frame: follow its surface, lock or release, and find its height.

use super::lock::Lock;
use super::swing::Swing;
use super::{Detail, FootIkConfig, Footstep, LegInput, LegPose, LegRig};
use crate::math::{flatten, heading, tip};
use crate::query::{Anchor, Hit, Motion, Scout};
use crate::smoothing::decay;
use crate::space::Pose;
use glam::{Quat, Vec3};

/// What the solver remembers of a foot. Points are in world space, carried by the anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct Foot {
    /// What the ground adds to the animated ankle.
    pub lift: Vec3,
    /// How far the sole's normal is from up.
    pub tilt: Vec3,
    pub tilt_goal: Vec3,
    /// How far the foot could come down from its lift before it met the ground.
    pub spare: f32,
    /// Whether the knee was last seen to fold against the rig's hinge, as a mirrored one does.
    pub folds_back: bool,
    pub lock: Lock,
    pub swing: Swing,
    pub planted: bool,
    pub anchor: Option<Anchor>,
    pub last: Option<LastFrame>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(super) struct LastFrame {
    pub root: Vec3,
    /// Heel and toe as animated.
    pub animated: [Vec3; 2],
    /// Heel and toe as solved.
    pub solved: [Vec3; 2],
    pub forward: Vec3,
    /// Its [print](Leg::print), in the root's space.
    pub print: Vec3,
}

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

    pub fn level(&self, vector: Vec3) -> Vec3 {
        flatten(vector, self.up)
    }

    pub fn probes_soles(&self) -> bool {
        self.detail == Detail::Full && self.config.heel_and_toe
    }
}

/// A leg as animated this frame.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    pub rig: &'a LegRig,
    pub input: &'a LegInput,
    /// From the ankle to heel and toe.
    pub sole: [Vec3; 2],
    /// Their heights above the clip's floor.
    pub clearance: [f32; 2],
    /// Level, along the foot.
    pub forward: Vec3,
}

impl<'a> Leg<'a> {
    fn new(stage: &Stage, rig: &'a LegRig, input: &'a LegInput) -> Self {
        let sole = rig.sole.map(|point| input.pose.foot_rotation * point);
        let forward = heading((input.pose.foot_rotation * rig.across).cross(stage.up), stage.up);
        let clearance = sole.map(|point| stage.height(input.pose.ankle) + point.dot(stage.up));
        Self { rig, input, sole, clearance, forward: forward.unwrap_or(stage.up.any_orthonormal_vector()) }
    }

    pub fn animated(&self) -> [Vec3; 2] {
        self.sole.map(|point| self.input.pose.ankle + point)
    }

    /// 0 if the clip has the heel lower, 1 if the toe.
    pub fn pivot(&self) -> usize {
        usize::from(self.clearance[1] < self.clearance[0])
    }

    /// Where the heel would be if the foot rolled flat about its lower end.
    pub fn print(&self, points: [Vec3; 2], forward: Vec3) -> Vec3 {
        points[self.pivot()] - forward * (self.pivot() as f32 * self.rig.foot_length())
    }
}

/// What the pelvis and the output need from a foot's frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trodden {
    /// The lift before smoothing.
    pub target: Vec3,
    /// How far the root rose this frame, relative to the foot's surface.
    pub root_rise: f32,
    pub is_fresh: bool,
    pub footstep: Option<Footstep>,
}

impl Foot {
    pub fn offset(&self) -> Vec3 {
        self.lift + self.lock.shift.value + self.swing.lead
    }

    pub fn rotation(&self, up: Vec3) -> Quat {
        let tilt = tip(up, self.tilt);
        if self.lock.twist.value == 0.0 { tilt } else { tilt * Quat::from_axis_angle(up, self.lock.twist.value) }
    }

    /// Heel and toe with everything but the lift applied.
    pub fn points(&self, stage: &Stage, leg: &Leg) -> [Vec3; 2] {
        let rotation = self.rotation(stage.up);
        leg.sole.map(|point| leg.input.pose.ankle + self.lock.shift.value + self.swing.lead + rotation * point)
    }

    pub fn carry(&mut self, motion: &Motion) {
        if let Some(last) = &mut self.last {
            (last.root, last.forward) = (motion.point(last.root), motion.vector(last.forward));
            (last.animated, last.solved) =
                (last.animated.map(|point| motion.point(point)), last.solved.map(|point| motion.point(point)));
        }
        self.swing.carry(motion);
    }

    pub fn tread(&mut self, stage: &Stage, rig: &LegRig, input: &LegInput) -> Trodden {
        if input.weight == 0.0 {
            *self = Self::default();
            return Trodden::default();
        }
        if stage.detail == Detail::Off {
            self.fade(stage);
            return Trodden::default();
        }
        let leg = Leg::new(stage, rig, input);
        let LegPose { hip, knee, ankle, thigh_rotation, .. } = input.pose;
        let fold = (knee - hip).cross(ankle - knee).dot(thigh_rotation * rig.hinge);
        if fold.abs() > 0.05 * rig.length * rig.length {
            self.folds_back = fold < 0.0;
        }
        self.spare = 0.0;
        self.follow_surface(stage, rig);
        let root_rise = self.last.map_or(0.0, |last| -stage.height(last.root));
        let (was_planted, was_locked) = (self.planted, self.lock.is_held());
        self.planted = self.is_in_contact(stage, &leg);
        if self.planted {
            self.lock.shift.value += core::mem::take(&mut self.swing.lead);
        }
        self.swing.keep_time(stage, self.last, was_planted, self.planted);
        let is_fresh = self.is_fresh(stage);
        // A foot that is first seen on the ground has taken no step.
        let has_stepped = self.planted != was_planted && (self.last.is_some() || stage.firmness < 1.0);

        self.tilt += (self.tilt_goal - self.tilt) * decay(stage.config.tilt_half_life, stage.dt);
        self.hold_or_release(stage, &leg);
        let (target, ground) = if stage.probes_soles() {
            self.rest_sole(stage, &leg, root_rise, was_locked)
        } else {
            self.rest_ankle(stage, &leg)
        };

        let solved = self.points(stage, &leg).map(|point| point + self.lift);
        let (animated, forward) = (leg.animated(), leg.forward);
        let print = stage.root.inverse_transform_point(leg.print(animated, forward));
        self.last = Some(LastFrame { root: stage.root.position, animated, solved, forward, print });
        if let Some(ground) = ground {
            Anchor::hold(&mut self.anchor, &stage.scout, ground.surface);
        }
        let footstep = ground.filter(|_| has_stepped).map(|Hit { point, normal, surface, tag, .. }| Footstep {
            planted: self.planted,
            point,
            normal,
            surface,
            tag,
        });
        Trodden { target, root_rise, is_fresh, footstep }
    }

    /// On the very first frame, or after a teleport, there is nothing to blend from.
    pub fn is_fresh(&self, stage: &Stage) -> bool {
        self.last.is_none() && stage.firmness == 1.0 && stage.probes_soles()
    }

    /// Keeps only what has been learnt of the rig and its gait.
    fn restarted(&self) -> Self {
        Self { swing: self.swing.restarted(), folds_back: self.folds_back, ..Self::default() }
    }

    fn fade(&mut self, stage: &Stage) {
        let left = 1.0 - decay(stage.config.air_half_life, stage.dt);
        let mut lock = self.lock;
        lock.shift.value += self.swing.lead;
        lock.release();
        lock.return_to(Vec3::ZERO, stage);
        *self = Self { lift: self.lift * left, tilt: self.tilt * left, lock, ..self.restarted() };
    }

    fn follow_surface(&mut self, stage: &Stage, rig: &LegRig) {
        match self.anchor.as_mut().map(|anchor| anchor.follow(&stage.scout, stage.dt)) {
            Some(Some(motion)) if !motion.is_still => self.carry(&motion),
            Some(None) => {
                self.anchor = None;
                self.lock.release();
            }
            _ => {}
        }
        // Nothing on legs covers this much in a frame, so it was a teleport.
        if self.last.is_some_and(|last| last.root.distance(stage.root.position) > rig.length * (1.0 + 30.0 * stage.dt))
        {
            *self = self.restarted();
        }
    }

    /// One ray under the ankle, and an offset that eases after it.
    fn rest_ankle(&mut self, stage: &Stage, leg: &Leg) -> (Vec3, Option<Hit>) {
        let (config, up) = (stage.config, stage.up);
        let ankle = leg.input.pose.ankle + self.lock.shift.value;
        let ground = stage.ground_under(ankle, leg.rig).filter(|hit| stage.is_walkable(hit));
        let foot_height = config.foot_height.unwrap_or(leg.rig.ankle_height);
        let target = ground.map_or(Vec3::ZERO, |hit| {
            let raised = if config.lift_along_normal { hit.normal } else { up / hit.normal.dot(up) };
            up * stage.height(hit.point) + (raised - up) * foot_height
        });
        self.tilt_goal = ground.map_or(Vec3::ZERO, |hit| stage.limited_tilt(hit.normal));
        let half_life =
            if self.lift.dot(up) > target.dot(up) { config.lower_half_life } else { config.raise_half_life };
        self.lift += (target - self.lift) * decay(half_life, stage.dt);
        (target, ground)
    }
}
