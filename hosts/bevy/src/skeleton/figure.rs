//! Runs the core's figure on a pose.

use super::feet::{Frame, footsteps_of};
use super::pose::Pose;
use super::rig::Rig;
use crate::convert::{ToBevy, ToCore};
use crate::{Footstep, Mode};
use bevy::prelude::*;
use clamber::figure::{Joint, Joints};
use clamber::{Axes, Error, Figure, FigureInput, FigureRig, Pace};

/// How far the fingers of a hand that holds on are opened toward their rest pose.
const OPEN_HAND: f32 = 0.85;

/// A figure for a rig with two legs and two arms, and the bone for each of its joints.
pub(super) struct Biped {
    pub figure: Figure,
    bones: Joints<usize>,
}

impl Biped {
    /// `rest` is the rig's rest pose, at the origin.
    pub fn new(rig: &Rig, rest: &Pose) -> Option<Result<Self, Error>> {
        let ([left_leg, right_leg], [left_arm, right_arm]) = (&rig.legs[..], &rig.arms[..]) else { return None };
        let chest = rig.spine.unwrap_or(rig.pelvis);
        let mut bones = Joints([rig.pelvis; Joint::COUNT]);
        (bones[Joint::Chest], bones[Joint::Head]) = (chest, rig.head.unwrap_or(chest));
        let limbs = [left_leg.joints, right_leg.joints, *left_arm, *right_arm].into_iter().flatten();
        for (joint, bone) in Joint::LEGS.into_iter().chain(Joint::ARMS).flatten().zip(limbs) {
            bones[joint] = bone;
        }
        let rest = Joints::from_fn(|joint| rest.world(bones[joint]).core());
        let rig = FigureRig::from_rest(&Axes::Y_UP, &rest, [left_leg.toe.core(), right_leg.toe.core()]);
        Some(rig.and_then(|rig| Figure::new(rig, default())).map(|figure| Self { figure, bones }))
    }

    /// `character` is what a [`Clamber`](crate::Clamber) has to say, if there is one.
    pub fn pose(
        &mut self,
        pose: &mut Pose,
        frame: &Frame,
        character: Option<FigureInput>,
        footsteps: &mut Vec<Footstep>,
    ) -> Result<Pace, Error> {
        let (skeleton, bones) = (frame.skeleton, self.bones);
        let mut input = character.unwrap_or(FigureInput::new(pose.root.core()));
        input.root = pose.root.core();
        input.mode = if character.is_some() || frame.grounded { input.mode } else { Mode::Air };
        input.animated = Some(Joints::from_fn(|joint| pose.world(bones[joint]).core()));
        input.weights = skeleton.weights;
        input.weights.moves *= f32::from(frame.poses_free_limbs);
        input.foot_weights = [0, 1].map(|leg| skeleton.foot_weights[leg]);
        input.foot_contacts = [0, 1].map(|leg| skeleton.foot_contacts[leg]);
        input.foot_forecasts = [0, 1].map(|leg| skeleton.foot_forecasts[leg]);
        (input.striding, input.detail) = (skeleton.striding, skeleton.detail);
        let output = self.figure.update(frame.world, &input, frame.dt)?;

        pose.displace(bones[Joint::Pelvis], Vec3::ZERO, Quat::IDENTITY, output.pelvis_offset.bevy());
        Joint::ALL.into_iter().for_each(|joint| pose.set_rotation(bones[joint], output.joints[joint].rotation.bevy()));
        for (fingers, open) in frame.rig.fingers.iter().zip(output.open_hands).filter(|(_, open)| *open > 0.0) {
            fingers.iter().for_each(|&finger| pose.relax(finger, OPEN_HAND * open));
        }
        footsteps.extend(footsteps_of(frame.entity, &output.feet));
        Ok(output.feet.pace)
    }
}
