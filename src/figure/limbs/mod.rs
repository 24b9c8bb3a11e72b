//! Limb placement: from what a move holds to targets for the hands, feet and trunk.
//!
//! An arm reach is the distance from shoulder to palm at full extension, and a leg reach that from hip to toe.

mod context;
mod cycle;
pub(crate) mod effector;
mod goals;
pub(crate) mod posture;
pub(crate) mod steps;
mod support;
pub(crate) mod swing;
mod timed_move;

use super::io::FigureInput;
use super::rig::FigureRig;
use super::targets::{LimbTargets, Posture};
use crate::animation::AnimationSet;
use crate::frame::modes::Move;
use crate::math::smoothing::approach;
use crate::motion::{Carried, Motion};
use crate::moves::{Holding, Holds};
use crate::query::{CheckedWorld, Surface};
use context::LimbContext;
use cycle::Cycle;
use effector::{ClipTime, Stance};
use glam::Vec3;
use posture::{Trunk, TrunkPosture};
use steps::Limbs;
use timed_move::TimedMove;

/// The time that a capsule takes to stand up after a tuck, in seconds.
const STANDING_UP: f32 = 0.3;

/// Limb placement's state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct LimbPlacer {
    pub limbs: Limbs,
    pub trunk_posture: TrunkPosture,
    /// The latest that a move gave. It is kept until the limbs have faded out.
    pub holding: Option<Holding>,
    /// The root's position on the last frame.
    pub last_root: Vec3,
    pub timed_move: Option<TimedMove>,
    pub cycle: Option<Cycle>,
    /// Key poses and clips include their own ducking, so the capsule's tuck adds no crouch for this many more seconds.
    pub hides_crouch: f32,
}

impl LimbPlacer {
    /// Advances by `dt`. `input` is the capsule's, and `stance` is the last frame's.
    pub(super) fn update(
        &mut self,
        rig: &FigureRig,
        set: Option<&AnimationSet>,
        input: &FigureInput,
        stance: Option<&Stance>,
        queries: &CheckedWorld,
        dt: f32,
    ) -> LimbTargets {
        let fading = self.holding.map(|last| Holding { holds: Holds::None, timeline: None, anchor: None, ..last });
        let is_at_rest = |placer: &Self| placer.trunk_posture.is_neutral() && placer.limbs.are_loose();
        let Some(holding) = input.holding.or(fading).filter(|it| it.holds != Holds::None || !is_at_rest(self)) else {
            *self = Self::default();
            return LimbTargets {
                posture: Posture { crouch: input.crouch, ..Posture::default() },
                ..Default::default()
            };
        };
        if dt > 0.0 {
            self.follow_surface(&holding, queries, dt);
        }
        let moved = self.holding.map_or(Vec3::ZERO, |_| input.root.position - self.last_root);
        queries.begin_step();
        let context = LimbContext::new(rig, set, input, &holding, queries, moved);
        if dt > 0.0 {
            self.place(&context, stance, dt);
            (self.holding, self.last_root) = (Some(holding), input.root.position);
        }
        let trunk = Trunk::new(&context, &self.trunk_posture);
        let [left_hand, right_hand, left_foot, right_foot] = self.limbs.targets();
        LimbTargets { hands: [left_hand, right_hand], feet: [left_foot, right_foot], posture: trunk.posture }
    }

    fn place(&mut self, context: &LimbContext, stance: Option<&Stance>, dt: f32) {
        self.timed_move = TimedMove::of(context, self.timed_move, stance, self.trunk_posture.angles.value, dt);
        let (cycle, cues) = Cycle::advance(self.cycle, context, dt).unzip();
        self.cycle = cycle;
        self.hides_crouch = approach(self.hides_crouch, 0.0, dt);
        if let Some(pose) = self.timed_move.as_mut().and_then(|timed_move| timed_move.pose(context, dt)) {
            self.trunk_posture.set_from_pose(context, pose.hips, pose.angles, dt);
            self.limbs.set_from_pose(context, &self.trunk_posture, &pose.limbs);
            self.hides_crouch = STANDING_UP * f32::from(context.action == Some(Move::Tuck));
        } else {
            self.trunk_posture.follow(context, cues.as_ref(), dt);
            match &cues {
                Some(cues) => self.limbs.follow_cues(context, &self.trunk_posture, &cues.limbs, dt),
                None => self.limbs.follow(context, &self.trunk_posture, dt),
            }
        }
        self.trunk_posture.clip_weight =
            approach(self.trunk_posture.clip_weight, f32::from(self.clip().is_some()), dt / context.sizes.fade_time);
    }

    /// The game's clip that is posing the move, if any.
    pub(super) fn clip(&self) -> Option<ClipTime> {
        self.timed_move.and_then(|timed_move| timed_move.clip).or(self.cycle.map(|cycle| cycle.clip))
    }

    /// Moves the stored points with the held surface. Its pose comes from the input, which may be interpolated between
    /// fixed steps.
    fn follow_surface(&mut self, holding: &Holding, queries: &CheckedWorld, dt: f32) {
        let Some(mut before) = self.holding.and_then(|last| last.anchor) else { return };
        let motion = match holding.anchor.filter(|now| now.surface == before.surface) {
            Some(now) => Some(before.motion_to(&now, queries.surface(now.surface).unwrap_or(Surface::FIXED), dt)),
            None => before.follow(queries, dt, f32::MAX),
        };
        motion.iter().for_each(|motion| self.carry(motion));
    }

    fn carry(&mut self, motion: &Motion) {
        self.limbs.carry(motion);
        self.last_root = motion.point(self.last_root);
    }

    pub(super) fn shift_origin(&mut self, offset: Vec3) {
        if let Some(holding) = &mut self.holding {
            holding.anchor.iter_mut().for_each(|anchor| anchor.shift(offset));
            self.carry(&Motion::translation(offset));
        }
    }
}
