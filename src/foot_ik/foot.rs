//! One foot's update: follow its moving surface, then swing or stand.

use super::als;
use super::contact::is_planted;
use super::foothold::Foothold;
use super::frame::{FootFrame, LastFrame, Leg, LegTravel, MAX_SPEED};
use super::io::{Detail, Footstep, LegInput};
use super::placement::FootPlacement;
use super::rig::{LegPose, LegRig};
use super::sole::{self, Sole};
use super::stance::{self, Lock};
use super::stride::{PhaseEnd, Stride};
use super::swing::{Swing, SwingInput, floor_under};
use super::tiptoe::tiptoe_room;
use super::treads::FLAT_TOLERANCE;
use crate::math::inverse_lerp_clamped;
use crate::math::smoothing::decay;
use crate::query::{Anchor, Hit, Motion};
use glam::Vec3;

/// The least |thigh × shin|, in leg lengths squared, at which the direction of the knee's bend can be trusted.
const MIN_KNEE_BEND: f32 = 0.05;
/// The time over which `swing_weight` blends in after toe-off and out before landing, in seconds.
const ALOFT_BLEND_TIME: f32 = 0.1;

/// One foot's state. Points are in world space, and move with the anchor's surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Foot {
    pub placement: FootPlacement,
    pub planted: bool,
    pub lock: Lock,
    /// The horizontal offset that locking has added since the foot landed.
    pub pulled: Vec3,
    pub swing: Option<Swing>,
    pub stride: Stride,
    /// How far a swinging foot could be lowered, and still clear the ground.
    pub spare: f32,
    /// How far its ankle could still rise, with its toe on the ground.
    pub tiptoe: f32,
    /// A blend weight: 0 at either end of a swing, and 1 in between.
    pub swing_weight: f32,
    /// The ground's [grade](FootFrame::grade) between the two footholds of its latest swing.
    pub grade: Option<Vec3>,
    /// The horizontal offset from where the clip would land it to its chosen foothold.
    pub lead: Option<Vec3>,
    /// Whether the knee last bent against the rig's hinge axis, as a mirrored leg's does.
    pub folds_back: bool,
    pub anchor: Option<Anchor>,
    pub last: Option<LastFrame>,
}

/// What the pelvis and the output need from a foot's frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FootResult {
    /// The lift before smoothing.
    pub target: Vec3,
    /// A point on the floor under it.
    pub floor: Vec3,
    /// Whether it was placed with no smoothing, as there was no previous frame to blend from.
    pub is_snapped: bool,
    /// Whether it has only just lifted. Some clips put the toe down again at that point.
    pub may_skid: bool,
    /// How far the clip's ankle is ahead of the hip at landing and at lift-off.
    pub ends: [f32; 2],
    /// The end of its current swing or stance phase, and the predicted IK offset of the ankle then.
    pub ending: Option<(PhaseEnd, Vec3)>,
    pub footstep: Option<Footstep>,
}

/// What one foot's update needs to know about the body and the other feet.
#[derive(Clone, Copy)]
pub(super) struct OtherFeet {
    pub travel: LegTravel,
    /// Whether the others are all locked, so that this one may take a corrective step.
    pub may_step: bool,
    /// On stairs: the heel position one step on from the other foot's, and the tread's depth along the travel.
    pub next_tread: Option<(Vec3, f32)>,
}

impl Foot {
    pub fn carry(&mut self, motion: &Motion) {
        self.last.iter_mut().for_each(|last| last.carry(motion));
        self.swing.iter_mut().for_each(|swing| swing.carry(motion));
        self.grade = self.grade.map(|grade| motion.vector(grade));
    }

    /// The heel's position in stance, or its foothold in the second half of a swing.
    pub fn heel(&self) -> Option<Vec3> {
        match self.swing {
            Some(swing) if swing.progress > 0.5 => swing.foothold.map(|foothold| foothold.heel),
            Some(_) => None,
            None => self.last.map(|last| last.solved[0]),
        }
    }

    /// Moves the stored points with their surface. Returns the root's motion relative to that surface since the last
    /// frame.
    pub(super) fn follow_surface(&mut self, frame: &FootFrame, rig: &LegRig, input: &LegInput) -> Option<Vec3> {
        if input.weight == 0.0 {
            *self = Self::default();
        }
        if frame.detail == Detail::Off {
            return None;
        }
        match self.anchor.as_mut().map(|anchor| anchor.follow(&frame.queries, frame.dt, rig.length)) {
            Some(Some(motion)) if !motion.is_still => self.carry(&motion),
            Some(None) => (self.anchor, self.lock) = (None, Lock::Free),
            _ => {}
        }
        let moved = frame.root.position - self.last?.root.position;
        // Anything further was a teleport.
        if moved.length() > rig.length * (1.0 + MAX_SPEED * frame.dt) {
            *self = self.restarted();
        }
        self.last.map(|_| moved)
    }

    pub(super) fn update(
        &mut self,
        frame: &FootFrame,
        rig: &LegRig,
        input: &LegInput,
        other_feet: &OtherFeet,
    ) -> FootResult {
        if input.weight == 0.0 {
            return FootResult::default();
        }
        if frame.detail == Detail::Off {
            self.fade(frame);
            return FootResult::default();
        }
        self.detect_knee_direction(rig, &input.pose);
        let leg = &Leg::new(frame, rig, input, other_feet.travel);
        let (was_planted, is_snapped) =
            (self.planted, self.last.is_none() && frame.constraint_weight == 1.0 && frame.probes_soles());
        self.planted = is_planted(frame, leg, self.last.as_ref(), was_planted);
        let foot_velocity = self.last.map_or(Vec3::ZERO, |last| leg.velocity(frame, last.moved(frame, leg)));
        self.stride.observe(frame, leg, self.planted, self.planted != was_planted && self.last.is_some());
        let ending = self.stride.predict_phase_end(frame, leg, self.planted, foot_velocity);

        let mut result =
            FootResult { is_snapped, ends: [0, 1].map(|end| self.stride.end(leg, end)), ..FootResult::default() };
        let ground = if !frame.probes_soles() {
            self.tiptoe = 1.0;
            self.update_lock(frame, leg, other_feet);
            let (target, ground) = als::rest_ankle(frame, leg, &mut self.placement);
            (result.target, result.floor) = (target, frame.at_height(leg.footprint, self.placement.lift.dot(frame.up)));
            ground
        } else {
            self.place(frame, leg, other_feet, &ending, &mut result)
        };
        if self.planted {
            result.ending = Some((
                ending,
                self.placement.offset() - leg.warp + leg.warp_of(frame, frame.root.position + ending.ankle),
            ));
        }

        self.pulled = self.lock.pull(leg, &self.placement);
        let solved = self.placement.points(frame, leg).map(|point| point + self.placement.lift);
        let sole = solved.map(|point| point - input.pose.ankle - self.placement.offset());
        self.tiptoe *= tiptoe_room(rig, frame.up, sole, frame.grade(self.placement.tilt));
        // A foot that is first seen on the ground has taken no step.
        let has_stepped =
            self.planted != was_planted && (self.last.is_some() || frame.is_landing || frame.constraint_weight < 1.0);
        self.last = Some(LastFrame {
            root: frame.root,
            natural: leg.warped_sole(),
            solved,
            forward: leg.forward,
            footprint: leg.footprint,
        });
        if let Some(Hit { point, normal, surface, tag, .. }) = ground {
            Anchor::hold(&mut self.anchor, &frame.queries, surface);
            result.footstep = has_stepped.then_some(Footstep { planted: self.planted, point, normal, surface, tag });
        }
        result
    }

    /// Sets the foot's horizontal shift and then its lift. Returns the ground that supports it.
    fn place(
        &mut self,
        frame: &FootFrame,
        leg: &Leg,
        other_feet: &OtherFeet,
        ending: &PhaseEnd,
        result: &mut FootResult,
    ) -> Option<Hit> {
        // The foot keeps its height in the world, whatever the capsule did.
        let (up, root_rise) = (frame.up, self.last.map_or(0.0, |last| -frame.height(last.root.position)));
        self.swing.iter_mut().for_each(|swing| swing.offset -= up * root_rise);
        let lift =
            if result.is_snapped { self.snap_to_ground(frame, leg) } else { self.placement.lift.dot(up) - root_rise };
        let can_swing = self.last.is_some() || (result.is_snapped && leg.travel.velocity != Vec3::ZERO);
        let (lift, sole) = if !self.planted && frame.looks_ahead() && can_swing {
            self.update_swing(frame, leg, other_feet, ending, lift, result)
        } else {
            self.follow_ground(frame, leg, other_feet, ending, lift, result)
        };
        self.tiptoe = sole.filter(|_| self.planted).map_or(1.0, |sole| sole.toe_support(frame, leg, lift));
        self.tiptoe *= inverse_lerp_clamped(0.0, FLAT_TOLERANCE * leg.rig.length, leg.clearance[0] - leg.clearance[1]);
        let leftover = frame.horizontal(self.placement.lift) * (1.0 - decay(frame.config.air_half_life, frame.dt));
        self.placement.lift = leftover + up * lift;
        result.target = self.placement.lift;
        sole.and_then(|sole| sole.bearing(frame, leg))
    }

    /// Swing phase: moves toward a foothold. Returns the new lift, and the sole if it had to be probed.
    fn update_swing(
        &mut self,
        frame: &FootFrame,
        leg: &Leg,
        other_feet: &OtherFeet,
        ending: &PhaseEnd,
        lift: f32,
        result: &mut FootResult,
    ) -> (f32, Option<Sole>) {
        let (last, was_locked) = (self.last.as_ref(), self.lock.is_held());
        let moved = last.map(|last| last.moved(frame, leg));
        let swing = self.swing.get_or_insert_with(|| {
            let start = last.map_or(self.placement.points(frame, leg), |last| last.solved);
            let foot_velocity = leg.velocity(frame, moved.unwrap_or_default());
            Swing::begin(frame, leg, &self.placement, lift, (start, foot_velocity), last.filter(|_| was_locked))
        });
        let since_lift = self.stride.since_lift.unwrap_or_default() + frame.dt;
        let input = SwingInput { moved, ending, since_lift, grade: self.grade.unwrap_or_default() };
        let swung = swing.advance(frame, leg, &mut self.placement, &input, |natural| tread_bias(other_feet, natural));

        let near_the_floor = frame.config.contact_height * leg.rig.length;
        let is_well_clear = swung.is_over_a_plane && leg.min_clearance() > near_the_floor;
        let sole = (!is_well_clear).then(|| Sole::probe(frame, leg, &self.placement, last));
        let pushed = sole.map_or(Vec3::ZERO, |sole| sole.depenetration(frame, leg, swung.lift, last));
        let lift = swung.lift + pushed.dot(frame.up);
        swing.offset += pushed;
        self.placement.shift.value += frame.horizontal(pushed);

        self.swing_weight =
            (self.swing_weight + frame.dt / ALOFT_BLEND_TIME).min(ending.time_left / ALOFT_BLEND_TIME).min(1.0);
        self.spare = sole.map_or(swung.spare, |sole| swung.spare.min(sole.gap(frame, lift)));
        (self.lock, self.grade, self.lead) = (Lock::Free, Some(swung.grade), Some(frame.horizontal(swung.landing)));
        result.floor = swung.floor;
        result.ending = Some((*ending, swung.landing + leg.warp_of(frame, frame.root.position + ending.ankle)));
        result.may_skid =
            leg.input.contact.is_none() && swing.progress < 0.25 && leg.min_clearance() < 0.5 * near_the_floor;
        (lift, sole)
    }

    /// Stance phase, or a swing with no look-ahead: locks the foot or follows the ground under it. Returns the new
    /// lift, and the probed sole.
    fn follow_ground(
        &mut self,
        frame: &FootFrame,
        leg: &Leg,
        other_feet: &OtherFeet,
        ending: &PhaseEnd,
        lift: f32,
        result: &mut FootResult,
    ) -> (f32, Option<Sole>) {
        let (last, was_locked) = (self.last, self.lock.is_held());
        if !result.is_snapped && !was_locked {
            sole::align(frame, leg, &mut self.placement, decay(frame.config.tilt_half_life, frame.dt));
        }
        let (raised, last) = (self.update_lock(frame, leg, other_feet), last.as_ref());
        let mut sole = Sole::probe(frame, leg, &self.placement, last);
        sole.flatten(frame, leg, &mut self.placement);
        let pressed = last.filter(|_| self.lock.is_held()).and_then(|last| sole.press(frame, leg, last));
        let mut lift = pressed.unwrap_or_else(|| sole.follow(frame, leg, lift - raised, last) + raised);
        if result.is_snapped && self.planted && frame.has_clean_contacts {
            lift -= leg.min_clearance().max(0.0);
        }
        let pushed = sole.depenetration(frame, leg, lift, last);
        let lift = lift + pushed.dot(frame.up);
        self.placement.shift.value += if was_locked { Vec3::ZERO } else { frame.horizontal(pushed) };

        let floor = floor_under(frame, leg, &self.placement) + lift - raised;
        result.floor = frame.at_height(leg.footprint_of(self.placement.points(frame, leg)), floor);
        // With no look-ahead rays, the landing's height is extrapolated from the slope under the foot.
        let rise = frame.grade(self.placement.tilt).dot(ending.offset_to_landing(frame, leg, leg.travel.velocity));
        let landing = leg.warp + frame.up * (floor + sole.resting_lift(frame, leg) - lift + rise);
        result.ending = last.and(Some((*ending, landing)));
        (lift, Some(sole))
    }

    /// With nothing to blend from, snaps the foot to the ground, or to a foothold if the body is moving. Returns the
    /// lift.
    fn snap_to_ground(&mut self, frame: &FootFrame, leg: &Leg) -> f32 {
        let is_stepping = leg.travel.velocity != Vec3::ZERO && frame.looks_ahead();
        let foothold = is_stepping.then(|| Foothold::near(frame, leg, leg.footprint)).flatten();
        self.placement.shift.value =
            leg.warp + foothold.map_or(Vec3::ZERO, |hold| frame.horizontal(hold.heel - leg.footprint));
        sole::align(frame, leg, &mut self.placement, 1.0);
        self.grade.get_or_insert(frame.grade(self.placement.tilt));
        Sole::probe(frame, leg, &self.placement, None).resting_lift(frame, leg)
    }

    /// Locks a planted foot, and blends any other back to the animation. Returns the lift of a corrective step.
    fn update_lock(&mut self, frame: &FootFrame, leg: &Leg, other_feet: &OtherFeet) -> f32 {
        (self.swing, self.spare, self.swing_weight) =
            (None, 0.0, (self.swing_weight - frame.dt / ALOFT_BLEND_TIME).max(0.0));
        match self.last {
            Some(last) if self.planted && frame.config.locking => {
                return self.lock.hold(frame, leg, &mut self.placement, &last, other_feet.may_step);
            }
            None if frame.constraint_weight == 1.0 => {}
            _ => stance::release(frame, leg.warp, &mut self.placement),
        }
        self.lock = Lock::Free;
        0.0
    }

    fn detect_knee_direction(&mut self, rig: &LegRig, &LegPose { hip, knee, ankle, thigh_rotation, .. }: &LegPose) {
        let fold = (knee - hip).cross(ankle - knee).dot(thigh_rotation * rig.hinge);
        if fold.abs() > MIN_KNEE_BEND * rig.length * rig.length {
            self.folds_back = fold < 0.0;
        }
    }

    /// Keeps only what has been learnt of the rig and its stride.
    fn restarted(&self) -> Self {
        Self { stride: self.stride.restarted(), folds_back: self.folds_back, ..Self::default() }
    }

    fn fade(&mut self, frame: &FootFrame) {
        let (mut placement, left) = (self.placement, 1.0 - decay(frame.config.air_half_life, frame.dt));
        stance::release(frame, Vec3::ZERO, &mut placement);
        (placement.lift, placement.tilt) = (placement.lift * left, placement.tilt * left);
        placement.flatness = placement.flatness.map(|flatness| flatness * left);
        *self = Self { placement, ..self.restarted() };
    }
}

/// The offset from the clip's landing toward the next tread in the sequence, clamped to half a tread.
fn tread_bias(other_feet: &OtherFeet, natural: Vec3) -> Vec3 {
    let direction = other_feet.travel.velocity.normalize_or_zero();
    other_feet.next_tread.map_or(Vec3::ZERO, |(heel, tread)| {
        direction * (heel - natural).dot(direction).clamp(-0.5 * tread, 0.5 * tread)
    })
}
