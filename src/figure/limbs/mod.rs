//! Limb placement: from what a move holds to targets for the hands, feet and trunk.

mod cycle;
pub(crate) mod mark;
mod passage;
mod places;
mod poser;
pub(crate) mod posture;
pub(crate) mod steps;
mod support;
pub(crate) mod swing;

use super::io::FigureInput;
use super::rig::FigureRig;
use super::targets::{LimbTargets, Posture};
use crate::animation::AnimationSet;
use crate::frame::modes::Move;
use crate::math::smoothing::approach;
use crate::motion::{Carried, Motion};
use crate::moves::{Holding, Holds};
use crate::query::{Scout, Surface};
use cycle::Cycle;
use glam::Vec3;
use mark::{ClipTime, Stance};
use passage::Passage;
use poser::Poser;
use posture::{Carriage, Trunk};
use steps::Limbs;

/// The time that a capsule takes to stand up after a tuck, in seconds.
const STANDING_UP: f32 = 0.3;

/// What the stage remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct LimbPlacer {
    pub limbs: Limbs,
    pub carriage: Carriage,
    /// The latest that a move gave, which lasts until the limbs have faded out, and where the root then was.
    pub holding: Option<Holding>,
    pub last_root: Vec3,
    pub passage: Option<Passage>,
    pub cycle: Option<Cycle>,
    /// Key poses and clips duck by themselves. For this many seconds more, the capsule's tuck is shown as no crouch.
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
        scout: &Scout,
        dt: f32,
    ) -> LimbTargets {
        let fading = self.holding.map(|last| Holding { holds: Holds::None, timeline: None, anchor: None, ..last });
        let is_at_rest = |placer: &Self| placer.carriage.is_neutral() && placer.limbs.are_loose();
        let Some(holding) = input.holding.or(fading).filter(|it| it.holds != Holds::None || !is_at_rest(self)) else {
            *self = Self::default();
            return LimbTargets {
                posture: Posture { crouch: input.crouch, ..Posture::default() },
                ..Default::default()
            };
        };
        if dt > 0.0 {
            self.ride(&holding, scout, dt);
        }
        let moved = self.holding.map_or(Vec3::ZERO, |_| input.root.position - self.last_root);
        scout.begin_step();
        let poser = Poser::new(rig, set, input, &holding, scout, moved);
        if dt > 0.0 {
            self.place(&poser, stance, dt);
            (self.holding, self.last_root) = (Some(holding), input.root.position);
        }
        let trunk = Trunk::new(&poser, &self.carriage);
        let [left_hand, right_hand, left_foot, right_foot] = self.limbs.targets();
        LimbTargets { hands: [left_hand, right_hand], feet: [left_foot, right_foot], posture: trunk.posture }
    }

    fn place(&mut self, poser: &Poser, stance: Option<&Stance>, dt: f32) {
        self.passage = Passage::of(poser, self.passage, stance, self.carriage.angles(), dt);
        let (cycle, cues) = Cycle::advance(self.cycle, poser, dt).unzip();
        self.cycle = cycle;
        self.hides_crouch = approach(self.hides_crouch, 0.0, dt);
        if let Some(pose) = self.passage.as_mut().and_then(|passage| passage.pose(poser, dt)) {
            self.carriage.take(poser, pose.hips, pose.angles, dt);
            self.limbs.take(poser, &self.carriage, &pose.limbs);
            self.hides_crouch = STANDING_UP * f32::from(poser.action == Some(Move::Tuck));
        } else {
            self.carriage.follow(poser, cues.as_ref(), dt);
            match &cues {
                Some(cues) => self.limbs.follow_cues(poser, &self.carriage, &cues.limbs, dt),
                None => self.limbs.follow(poser, &self.carriage, dt),
            }
        }
        self.carriage.played =
            approach(self.carriage.played, f32::from(self.clip().is_some()), dt / poser.sizes.fade_time);
    }

    /// The game's clip that the move is posed by.
    pub(super) fn clip(&self) -> Option<ClipTime> {
        self.passage.and_then(|passage| passage.clip).or(self.cycle.map(|cycle| cycle.clip))
    }

    /// Goes with the surface that was held. Its pose is taken from the input, which may be drawn between two steps.
    fn ride(&mut self, holding: &Holding, scout: &Scout, dt: f32) {
        let Some(mut before) = self.holding.and_then(|last| last.anchor) else { return };
        let motion = match holding.anchor.filter(|now| now.surface == before.surface) {
            Some(now) => Some(before.motion_to(&now, scout.surface(now.surface).unwrap_or(Surface::FIXED), dt)),
            None => before.follow(scout, dt, f32::MAX),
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
