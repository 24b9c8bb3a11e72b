//! One foot's frame: follow its surface, swing or lock, and find its height.

use super::contact::Contact;
use super::gait::Gait;
use super::last_frame::LastFrame;
use super::lock::{Lock, Phase};
use super::stage::{Carriage, Leg, Stage, TOP_SPEED};
use super::swing::Swing;
use super::{Detail, Footstep, LegInput, LegPose, LegRig};
use crate::math::{signed_angle, tip};
use crate::query::{Anchor, Hit, Motion};
use crate::smoothing::decay;
use glam::{Quat, Vec3};

/// How far back along the root's path its grade is taken from, in leg lengths.
const GRADE_MEMORY: f32 = 0.7;

/// What the solver remembers of a foot. Points are in world space, carried by the anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Foot {
    /// What the ground adds to the animated ankle.
    pub lift: Vec3,
    /// How far the sole's normal is from up.
    pub tilt: Vec3,
    pub tilt_goal: Vec3,
    /// How much of the clearance that the clip gives it a steered foot could still give up.
    pub spare: f32,
    /// Whether the knee was last seen to fold against the rig's hinge, as a mirrored one does.
    pub folds_back: bool,
    pub contact: Contact,
    pub lock: Lock,
    pub gait: Gait,
    pub swing: Option<Swing>,
    /// The ground's [grade](Stage::grade) from end to end of its latest stride.
    pub grade: Option<Vec3>,
    pub anchor: Option<Anchor>,
    pub last: Option<LastFrame>,
}

/// When a stance or a swing should end, and what will then be added to the animated ankle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ending {
    pub time_left: f32,
    pub offset: Vec3,
}

/// What the pelvis and the output need from a foot's frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trodden {
    /// The lift before smoothing.
    pub target: Vec3,
    /// How far the root rose this frame, relative to the foot's surface.
    pub root_rise: f32,
    pub is_fresh: bool,
    /// With the [span](Leg::span) that the clip should have by then.
    pub ending: Option<(Ending, Vec3)>,
    pub footstep: Option<Footstep>,
}

impl Foot {
    pub fn offset(&self) -> Vec3 {
        self.lift + self.lock.shift.value
    }

    /// How fast its ground rises under the moving body.
    pub fn climb(&self) -> Option<f32> {
        Some(self.grade?.dot(self.gait.velocity()))
    }

    pub fn rotation(&self, up: Vec3) -> Quat {
        let tilt = tip(up, self.tilt);
        if self.lock.twist.value == 0.0 { tilt } else { tilt * Quat::from_axis_angle(up, self.lock.twist.value) }
    }

    /// Heel and toe with everything but the lift applied.
    pub(super) fn points(&self, stage: &Stage, leg: &Leg) -> [Vec3; 2] {
        let rotation = self.rotation(stage.up);
        leg.sole.map(|point| leg.input.pose.ankle + self.lock.shift.value + rotation * point)
    }

    pub fn carry(&mut self, motion: &Motion) {
        self.last.iter_mut().for_each(|last| last.carry(motion));
        self.swing.iter_mut().for_each(|swing| swing.carry(motion));
        self.gait.carry(motion);
        self.grade = self.grade.map(|grade| motion.vector(grade));
    }

    pub(super) fn tread(&mut self, stage: &Stage, rig: &LegRig, input: &LegInput, carriage: Carriage) -> Trodden {
        if input.weight == 0.0 {
            *self = Self::default();
            return Trodden::default();
        }
        if stage.detail == Detail::Off {
            self.fade(stage);
            return Trodden::default();
        }
        self.note_fold(rig, &input.pose);
        self.follow_surface(stage, rig);
        let root_rise = self.last.map_or(0.0, |last| -stage.height(last.root));
        let leg = Leg::new(stage, rig, input, Carriage { offset: carriage.offset - stage.up * root_rise, ..carriage });

        let (was_planted, is_fresh) = (self.contact.planted, self.is_fresh(stage));
        self.contact.feel(stage, &leg, self.last.as_ref(), &self.gait);
        let planted = self.contact.planted;
        if let Some(last) = &self.last {
            self.gait.watch(stage, &leg, last, [was_planted, planted]);
        }
        // A foot that is first seen on the ground has taken no step.
        let has_stepped = planted != was_planted && (self.last.is_some() || stage.firmness < 1.0);

        let (target, ground, ending) = self.place(stage, &leg, root_rise);
        self.last = Some(LastFrame {
            root: stage.root.position,
            animated: leg.animated(),
            solved: self.points(stage, &leg).map(|point| point + self.lift),
            forward: leg.forward,
            print: leg.print,
            velocity: self.last.map(|last| leg.velocity(stage, last.moved(stage, &leg))),
        });
        if let Some(ground) = ground {
            Anchor::hold(&mut self.anchor, &stage.scout, ground.surface);
        }
        let footstep = ground.filter(|_| has_stepped).map(|Hit { point, normal, surface, tag, .. }| Footstep {
            planted,
            point,
            normal,
            surface,
            tag,
        });
        let ending = ending.and_then(|ending| Some((ending, self.gait.span_at_end(stage, &leg, planted)?)));
        Trodden { target, root_rise, is_fresh, ending, footstep }
    }

    /// Moves the foot over the ground and then onto it. Gives its lift before smoothing, and that ground.
    fn place(&mut self, stage: &Stage, leg: &Leg, root_rise: f32) -> (Vec3, Option<Hit>, Option<Ending>) {
        let (planted, was_locked) = (self.contact.planted, self.lock.is_held());
        self.tilt += (self.tilt_goal - self.tilt) * decay(stage.config.tilt_half_life, stage.dt);
        self.spare = 0.0;
        // The foot keeps its height in the world, whatever the capsule did.
        let before = self.lift.dot(stage.up) - root_rise;
        if !stage.looks_ahead() {
            self.follow_root_grade(stage, leg, root_rise);
        }
        let steered = self.steer(stage, leg, before);
        if steered.is_some() {
            self.lock.release();
            self.lock.untwist(stage);
        } else if self.is_fresh(stage) {
            self.lock.shift.value = leg.carriage.home;
        } else {
            self.hold_or_release(stage, leg);
        }
        let (target, ground) = if stage.probes_soles() {
            self.rest_sole(stage, leg, before, steered.map(|(lift, _)| lift), was_locked)
        } else {
            self.rest_ankle(stage, leg)
        };
        let lifting = self.gait.time_to_lift().filter(|_| planted);
        let lifting = lifting.map(|time_left| Ending { time_left, offset: self.offset() });
        (target, ground, steered.map(|(_, landing)| landing).or(lifting))
    }

    fn hold_or_release(&mut self, stage: &Stage, leg: &Leg) {
        let (config, before) = (stage.config, self.lock);
        let max_shift = config.lock_distance * leg.rig.length;
        let Some(last) = self.last.filter(|_| self.contact.planted && config.locking) else {
            self.lock.release();
            return self.lock.ease_to(leg.carriage.home, stage);
        };
        let is_back = before.shift.value.distance(leg.carriage.home) <= 0.2 * max_shift
            && before.twist.value.abs() <= 0.2 * config.lock_twist;
        if before.phase != Phase::Broken || is_back {
            // The foot rolls about whichever end the clip has lower, so that end is the one to pin.
            self.lock.twist.value -= signed_angle(last.forward, leg.forward, stage.up);
            self.lock.shift.value += stage.level(last.solved[leg.pivot()] - self.points(stage, leg)[leg.pivot()]);
            self.lock.shift.velocity = leg.velocity(stage, self.lock.shift.value - before.shift.value);
            self.lock.twist.velocity = (self.lock.twist.value - before.twist.value) / stage.dt;
            let set_down = if let Phase::Held(shift) = before.phase { shift } else { before.shift.value };
            self.lock.phase = Phase::Held(set_down);

            let stride = |shift: Vec3| stage.level(leg.span() + leg.carriage.offset - shift).length();
            let is_in_reach =
                stride(self.lock.shift.value) <= (0.9 * leg.rig.length).max(stride(set_down) + 0.1 * leg.rig.length);
            if is_in_reach
                && self.lock.shift.value.distance(set_down) <= max_shift
                && self.lock.twist.value.abs() <= config.lock_twist
            {
                return;
            }
            self.lock = Lock { phase: Phase::Broken, ..before };
        }
        self.lock.ease_to(leg.carriage.home, stage);
    }

    /// With no landing to go by, the grade is that of the root's path.
    fn follow_root_grade(&mut self, stage: &Stage, leg: &Leg, root_rise: f32) {
        let Some(last) = &self.last else { return };
        let (direction, run) = stage.level(stage.root.position - last.root).normalize_and_length();
        let grade = self.grade.get_or_insert_default();
        *grade += (direction * root_rise - *grade * run) / (run + GRADE_MEMORY * leg.rig.length);
    }

    /// On the very first frame, or after a teleport, there is nothing to blend from.
    pub(super) fn is_fresh(&self, stage: &Stage) -> bool {
        self.last.is_none() && stage.firmness == 1.0 && stage.probes_soles()
    }

    fn note_fold(&mut self, rig: &LegRig, &LegPose { hip, knee, ankle, thigh_rotation, .. }: &LegPose) {
        let fold = (knee - hip).cross(ankle - knee).dot(thigh_rotation * rig.hinge);
        if fold.abs() > 0.05 * rig.length * rig.length {
            self.folds_back = fold < 0.0;
        }
    }

    /// Keeps only what has been learnt of the rig and its gait.
    fn restarted(&self) -> Self {
        Self { gait: self.gait.restarted(), folds_back: self.folds_back, ..Self::default() }
    }

    fn fade(&mut self, stage: &Stage) {
        let left = 1.0 - decay(stage.config.air_half_life, stage.dt);
        let mut lock = self.lock;
        lock.release();
        lock.ease_to(Vec3::ZERO, stage);
        *self = Self { lift: self.lift * left, tilt: self.tilt * left, lock, ..self.restarted() };
    }

    fn follow_surface(&mut self, stage: &Stage, rig: &LegRig) {
        match self.anchor.as_mut().map(|anchor| anchor.follow(&stage.scout, stage.dt, rig.length)) {
            Some(Some(motion)) if !motion.is_still => self.carry(&motion),
            Some(None) => {
                self.anchor = None;
                self.lock.release();
            }
            _ => {}
        }
        // Anything further was a teleport.
        if self
            .last
            .is_some_and(|last| last.root.distance(stage.root.position) > rig.length * (1.0 + TOP_SPEED * stage.dt))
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
