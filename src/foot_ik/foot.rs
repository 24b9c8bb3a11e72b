//! One foot's frame: ride its surface, then swing or stand.

use super::contact::is_planted;
use super::foothold::Foothold;
use super::frame::{FootFrame, LastFrame, Leg, LegTravel, TOP_SPEED};
use super::io::{Detail, Footstep, LegInput};
use super::placement::FootPlacement;
use super::rig::{LegPose, LegRig};
use super::sole::{self, Sole};
use super::stance::{self, Lock};
use super::stride::{Stride, StrideEnd};
use super::swing::{Cue, Swing, floor_under};
use super::tiptoe::tiptoe_room;
use super::treads::EVEN;
use crate::math::share_between;
use crate::query::{Anchor, Hit, Motion};
use crate::smoothing::decay;
use glam::Vec3;

/// How far a knee is bent, as its lever in leg lengths squared, before the way that it folds is believed.
const CLEARLY_BENT: f32 = 0.05;
/// How long a foot takes to leave the ground and to come in to it, in seconds.
const LEAVING: f32 = 0.1;

/// What the solver remembers of a foot. Points are in world space, carried by the anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Foot {
    pub placement: FootPlacement,
    pub planted: bool,
    pub lock: Lock,
    pub swing: Option<Swing>,
    pub stride: Stride,
    /// How far a swinging foot could be lowered, and still clear the ground.
    pub spare: f32,
    /// How far its ankle could still rise, with its toe on the ground.
    pub tiptoe: f32,
    /// From 0, at either end of a swing, to 1.
    pub aloft: f32,
    /// The ground's [grade](FootFrame::grade) from end to end of its latest swing.
    pub grade: Option<Vec3>,
    /// From its natural landing to its foothold.
    pub lead: Option<Vec3>,
    /// Whether the knee was last seen to fold against the rig's hinge, as a mirrored one does.
    pub folds_back: bool,
    pub anchor: Option<Anchor>,
    pub last: Option<LastFrame>,
}

/// What the pelvis and the output need from a foot's frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trodden {
    /// The lift before smoothing.
    pub target: Vec3,
    /// A point on the floor under it.
    pub floor: Vec3,
    pub is_fresh: bool,
    /// Whether it has only just left, and may be stood on again, as some clips have it.
    pub may_skid: bool,
    /// How far ahead of its hip the clip lands it, and lifts it.
    pub ends: [f32; 2],
    /// When its swing or stance ends, and what will then be added to its animated ankle.
    pub ending: Option<(StrideEnd, Vec3)>,
    pub footstep: Option<Footstep>,
}

/// What a foot is told of the others.
#[derive(Clone, Copy)]
pub(super) struct Company {
    pub travel: LegTravel,
    /// Whether they are all locked, so that it can be spared.
    pub may_step: bool,
    /// Where its heel would keep the rhythm of a flight of stairs, and the length of a tread along the travel.
    pub rhythm: Option<(Vec3, f32)>,
}

impl Foot {
    pub fn carry(&mut self, motion: &Motion) {
        self.last.iter_mut().for_each(|last| last.carry(motion));
        self.swing.iter_mut().for_each(|swing| swing.carry(motion));
        self.grade = self.grade.map(|grade| motion.vector(grade));
    }

    /// Where it stands, or is about to.
    pub fn heel(&self) -> Option<Vec3> {
        match self.swing {
            Some(swing) if swing.progress > 0.5 => swing.foothold.map(|foothold| foothold.heel),
            Some(_) => None,
            None => self.last.map(|last| last.solved[0]),
        }
    }

    /// Goes along with its surface. Gives how far the root has moved over that since the last frame.
    pub(super) fn ride(&mut self, stage: &FootFrame, rig: &LegRig, input: &LegInput) -> Option<Vec3> {
        if input.weight == 0.0 {
            *self = Self::default();
        }
        if stage.detail == Detail::Off {
            return None;
        }
        match self.anchor.as_mut().map(|anchor| anchor.follow(&stage.scout, stage.dt, rig.length)) {
            Some(Some(motion)) if !motion.is_still => self.carry(&motion),
            Some(None) => (self.anchor, self.lock) = (None, Lock::Free),
            _ => {}
        }
        let moved = stage.root.position - self.last?.root.position;
        // Anything further was a teleport.
        if moved.length() > rig.length * (1.0 + TOP_SPEED * stage.dt) {
            *self = self.restarted();
        }
        self.last.map(|_| moved)
    }

    pub(super) fn tread(&mut self, stage: &FootFrame, rig: &LegRig, input: &LegInput, company: &Company) -> Trodden {
        if input.weight == 0.0 {
            return Trodden::default();
        }
        if stage.detail == Detail::Off {
            self.fade(stage);
            return Trodden::default();
        }
        self.note_fold(rig, &input.pose);
        let leg = &Leg::new(stage, rig, input, company.travel);
        let (was_planted, is_fresh) =
            (self.planted, self.last.is_none() && stage.firmness == 1.0 && stage.probes_soles());
        self.planted = is_planted(stage, leg, self.last.as_ref(), was_planted);
        let pace = self.last.map_or(Vec3::ZERO, |last| leg.velocity(stage, last.moved(stage, leg)));
        self.stride.watch(stage, leg, self.planted, self.planted != was_planted && self.last.is_some());
        let ending = self.stride.ending(stage, leg, self.planted, pace);

        let mut trodden = Trodden { is_fresh, ends: [0, 1].map(|end| self.stride.end(leg, end)), ..Trodden::default() };
        let ground = if !stage.probes_soles() {
            self.tiptoe = 1.0;
            self.stand(stage, leg, company);
            let (target, ground) = sole::rest_ankle(stage, leg, &mut self.placement);
            (trodden.target, trodden.floor) = (target, stage.at_height(leg.print, self.placement.lift.dot(stage.up)));
            ground
        } else {
            self.place(stage, leg, company, &ending, &mut trodden)
        };
        if self.planted {
            trodden.ending = Some((
                ending,
                self.placement.offset() - leg.home + leg.home_of(stage, stage.root.position + ending.ankle),
            ));
        }

        let solved = self.placement.points(stage, leg).map(|point| point + self.placement.lift);
        self.tiptoe *=
            tiptoe_room(rig, stage.up, solved.map(|point| point - input.pose.ankle - self.placement.offset()));
        // A foot that is first seen on the ground has taken no step.
        let has_stepped =
            self.planted != was_planted && (self.last.is_some() || stage.is_landing || stage.firmness < 1.0);
        self.last = Some(LastFrame {
            root: stage.root,
            natural: leg.natural(),
            solved,
            forward: leg.forward,
            print: leg.print,
        });
        if let Some(Hit { point, normal, surface, tag, .. }) = ground {
            Anchor::hold(&mut self.anchor, &stage.scout, surface);
            trodden.footstep = has_stepped.then_some(Footstep { planted: self.planted, point, normal, surface, tag });
        }
        trodden
    }

    /// Moves the foot over the ground and then onto it. Gives that ground.
    fn place(
        &mut self,
        stage: &FootFrame,
        leg: &Leg,
        company: &Company,
        ending: &StrideEnd,
        trodden: &mut Trodden,
    ) -> Option<Hit> {
        // The foot keeps its height in the world, whatever the capsule did.
        let (up, root_rise) = (stage.up, self.last.map_or(0.0, |last| -stage.height(last.root.position)));
        self.swing.iter_mut().for_each(|swing| swing.offset -= up * root_rise);
        let lift = if trodden.is_fresh { self.set_down(stage, leg) } else { self.placement.lift.dot(up) - root_rise };
        let is_under_way = self.last.is_some() || (trodden.is_fresh && leg.travel.velocity != Vec3::ZERO);
        let (lift, sole) = if !self.planted && stage.looks_ahead() && is_under_way {
            self.fly(stage, leg, company, ending, lift, trodden)
        } else {
            self.rest(stage, leg, company, ending, lift, trodden)
        };
        self.tiptoe = sole.filter(|_| self.planted).map_or(1.0, |sole| sole.toe_support(stage, leg, lift));
        self.tiptoe *= share_between(0.0, EVEN * leg.rig.length, leg.clearance[0] - leg.clearance[1]);
        let leftover = stage.level(self.placement.lift) * (1.0 - decay(stage.config.air_half_life, stage.dt));
        self.placement.lift = leftover + up * lift;
        trodden.target = self.placement.lift;
        sole.and_then(|sole| sole.bearing(stage, leg))
    }

    /// Swings toward a foothold. Gives the new lift, and the sole if it had to be probed.
    fn fly(
        &mut self,
        stage: &FootFrame,
        leg: &Leg,
        company: &Company,
        ending: &StrideEnd,
        lift: f32,
        trodden: &mut Trodden,
    ) -> (f32, Option<Sole>) {
        let (last, was_locked) = (self.last.as_ref(), self.lock.is_held());
        let moved = last.map(|last| last.moved(stage, leg));
        let swing = self.swing.get_or_insert_with(|| {
            let start = last.map_or(self.placement.points(stage, leg), |last| last.solved);
            let pace = leg.velocity(stage, moved.unwrap_or_default());
            Swing::begin(stage, leg, &self.placement, lift, (start, pace), was_locked)
        });
        let since_lift = self.stride.since_lift.unwrap_or_default() + stage.dt;
        let cue = Cue { moved, ending, since_lift, grade: self.grade.unwrap_or_default() };
        let flight = swing.advance(stage, leg, &mut self.placement, &cue, |natural| nudge(company, natural));

        let near_the_floor = stage.config.contact_height * leg.rig.length;
        let is_well_clear = flight.is_over_a_plane && leg.lowest() > near_the_floor;
        let sole = (!is_well_clear).then(|| Sole::probe(stage, leg, &self.placement, last));
        let pushed = sole.map_or(Vec3::ZERO, |sole| sole.keep_out(stage, leg, flight.lift, last));
        let lift = flight.lift + pushed.dot(stage.up);
        swing.offset += pushed;
        self.placement.shift.value += stage.level(pushed);

        self.aloft = (self.aloft + stage.dt / LEAVING).min(ending.time_left / LEAVING).min(1.0);
        self.spare = sole.map_or(flight.spare, |sole| flight.spare.min(sole.gap(stage, lift)));
        (self.lock, self.grade, self.lead) = (Lock::Free, Some(flight.grade), Some(stage.level(flight.landing)));
        trodden.floor = flight.floor;
        trodden.ending = Some((*ending, flight.landing + leg.home_of(stage, stage.root.position + ending.ankle)));
        trodden.may_skid = leg.input.contact.is_none() && swing.progress < 0.25 && leg.lowest() < 0.5 * near_the_floor;
        (lift, sole)
    }

    /// Locks the foot to the ground under it, or follows that ground. Gives the new lift, and the probed sole.
    fn rest(
        &mut self,
        stage: &FootFrame,
        leg: &Leg,
        company: &Company,
        ending: &StrideEnd,
        lift: f32,
        trodden: &mut Trodden,
    ) -> (f32, Option<Sole>) {
        let (last, was_locked) = (self.last, self.lock.is_held());
        if !trodden.is_fresh && !was_locked {
            sole::lay(stage, leg, &mut self.placement, decay(stage.config.tilt_half_life, stage.dt));
        }
        let (raised, last) = (self.stand(stage, leg, company), last.as_ref());
        let mut sole = Sole::probe(stage, leg, &self.placement, last);
        sole.flatten(stage, leg, &mut self.placement);
        let pressed = last.filter(|_| self.lock.is_held()).and_then(|last| sole.press(stage, leg, last));
        let lift = pressed.unwrap_or_else(|| sole.follow(stage, leg, lift - raised, last) + raised);
        let pushed = sole.keep_out(stage, leg, lift, last);
        let lift = lift + pushed.dot(stage.up);
        self.placement.shift.value += if was_locked { Vec3::ZERO } else { stage.level(pushed) };

        let floor = floor_under(stage, leg, &self.placement) + lift - raised;
        trodden.floor = stage.at_height(leg.print_of(self.placement.points(stage, leg)), floor);
        // With no look ahead, the ground under a swinging foot is taken to go on as it is.
        let rise = stage.grade(self.placement.tilt).dot(ending.way_to_landing(stage, leg, leg.travel.velocity));
        let landing = leg.home + stage.up * (floor + sole.resting_lift(stage, leg) - lift + rise);
        trodden.ending = last.and(Some((*ending, landing)));
        (lift, Some(sole))
    }

    /// With nothing to blend from, puts the foot straight on the ground: on a foothold, if the body is on the move.
    fn set_down(&mut self, stage: &FootFrame, leg: &Leg) -> f32 {
        let is_stepping = leg.travel.velocity != Vec3::ZERO && stage.looks_ahead();
        let foothold = is_stepping.then(|| Foothold::near(stage, leg, leg.print)).flatten();
        self.placement.shift.value = leg.home + foothold.map_or(Vec3::ZERO, |hold| stage.level(hold.heel - leg.print));
        sole::lay(stage, leg, &mut self.placement, 1.0);
        self.grade.get_or_insert(stage.grade(self.placement.tilt));
        Sole::probe(stage, leg, &self.placement, None).resting_lift(stage, leg)
    }

    /// Locks a planted foot, and lets any other go back to the animation. Gives how high a step has it.
    fn stand(&mut self, stage: &FootFrame, leg: &Leg, company: &Company) -> f32 {
        (self.swing, self.spare, self.aloft) = (None, 0.0, (self.aloft - stage.dt / LEAVING).max(0.0));
        match self.last {
            Some(last) if self.planted && stage.config.locking => {
                return self.lock.hold(stage, leg, &mut self.placement, &last, company.may_step);
            }
            None if stage.firmness == 1.0 => {}
            _ => stance::release(stage, leg.home, &mut self.placement),
        }
        self.lock = Lock::Free;
        0.0
    }

    fn note_fold(&mut self, rig: &LegRig, &LegPose { hip, knee, ankle, thigh_rotation, .. }: &LegPose) {
        let fold = (knee - hip).cross(ankle - knee).dot(thigh_rotation * rig.hinge);
        if fold.abs() > CLEARLY_BENT * rig.length * rig.length {
            self.folds_back = fold < 0.0;
        }
    }

    /// Keeps only what has been learnt of the rig and its stride.
    fn restarted(&self) -> Self {
        Self { stride: self.stride.restarted(), folds_back: self.folds_back, ..Self::default() }
    }

    fn fade(&mut self, stage: &FootFrame) {
        let (mut placement, left) = (self.placement, 1.0 - decay(stage.config.air_half_life, stage.dt));
        stance::release(stage, Vec3::ZERO, &mut placement);
        (placement.lift, placement.tilt) = (placement.lift * left, placement.tilt * left);
        placement.flatness = placement.flatness.map(|flatness| flatness * left);
        *self = Self { placement, ..self.restarted() };
    }
}

/// The way from a natural landing toward the tread that is next in the rhythm, by up to half of a tread.
fn nudge(company: &Company, natural: Vec3) -> Vec3 {
    let direction = company.travel.velocity.normalize_or_zero();
    company.rhythm.map_or(Vec3::ZERO, |(heel, tread)| {
        direction * (heel - natural).dot(direction).clamp(-0.5 * tread, 0.5 * tread)
    })
}
