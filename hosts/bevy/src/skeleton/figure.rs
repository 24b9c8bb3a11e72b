//! Runs the core's figure on a pose.

use super::feet::{Frame, footsteps_of};
use super::limbs::ClamberLimbs;
use super::pose::Pose;
use super::rig::Rig;
use crate::convert::{ToBevy, ToCore};
use crate::{Footstep, Mode};
use bevy::prelude::*;
use clamber::animation::{Bone, Bones};
use clamber::figure::bones::{BoneMap, Finger};
use clamber::{AnimationSet, Axes, Error, Figure, FigureInput, FigureOutput, Pace};

/// A figure for a rig with two legs and two arms, and the joint for each of its bones.
pub(super) struct Biped {
    pub figure: Figure,
    map: BoneMap,
    fingers: Vec<Finger>,
}

impl Biped {
    /// `rest` is the rig's rest pose, at the origin.
    pub fn new(rig: &Rig, rest: &Pose) -> Result<Option<Self>, Error> {
        if (rig.legs.len(), rig.arms.len()) != (2, 2) {
            return Ok(None);
        }
        let mut limbs = Bones::default();
        for (side, (leg, arm)) in rig.legs.iter().zip(&rig.arms).enumerate() {
            let joints = leg.joints.map(Some).into_iter().chain([leg.toe_joint]).zip(Bone::LEGS[side]);
            let arm = arm.iter().copied().map(Some).zip(Bone::ARMS[side].into_iter().skip(1));
            joints.chain(arm).for_each(|(joint, bone)| limbs[bone] = joint);
        }
        let (parents, rest): (Vec<_>, _) =
            (rig.joints.iter().map(|it| it.parent).collect(), |joint| rest.world(joint).core());
        let map = BoneMap::from_limbs(&limbs, &rig.names, &parents)?;
        let figure = Figure::new(map.rig(&Axes::Y_UP, rest)?, default())?;
        let fingers = map.fingers(figure.rig(), &rig.names, &parents, rest).collect();
        Ok(Some(Self { figure, map, fingers }))
    }

    /// `character` is what a [`Clamber`](crate::Clamber) has to say, if there is one.
    pub fn pose(
        &mut self,
        pose: &mut Pose,
        frame: &Frame,
        character: Option<FigureInput>,
        set: Option<AnimationSet>,
        footsteps: &mut Vec<Footstep>,
    ) -> Result<(Pace, ClamberLimbs), Error> {
        let skeleton = frame.skeleton;
        let mut input = character.unwrap_or(FigureInput::new(pose.root.core()));
        input.root = pose.root.core();
        input.mode = if character.is_some() || frame.grounded { input.mode } else { Mode::Air };
        input.animated = Some(self.map.posed_joints(|joint| pose.world(joint).core()));
        input.weights = skeleton.weights;
        input.weights.moves *= f32::from(frame.poses_free_limbs);
        // A body that the game has suspended is the game's to pose, if it will.
        let is_taken = input.mode == Mode::Host && input.is_posed_by_game(self.figure.rig());
        input.weights.walk = if set.is_some() && !is_taken { 1.0 } else { input.weights.walk };
        input.foot_weights = [0, 1].map(|leg| skeleton.foot_weights[leg]);
        input.foot_contacts = [0, 1].map(|leg| skeleton.foot_contacts[leg]);
        input.foot_forecasts = [0, 1].map(|leg| skeleton.foot_forecasts[leg]);
        (input.striding, input.detail) = (skeleton.striding, skeleton.detail);
        (input.look_at, input.aim_at) = (skeleton.look_at.map(ToCore::core), skeleton.aim_at.map(ToCore::core));
        input.hand_targets = skeleton.hand_targets.map(|target| target.map(ToCore::core));
        let output = match set {
            Some(set) => self.figure.update_with_animations(frame.world, &set, &input, frame.dt),
            None => self.figure.update(frame.world, &input, frame.dt),
        }?;
        self.apply(pose, &output);
        footsteps.extend(footsteps_of(frame.entity, &output.feet));
        Ok((output.feet.pace, ClamberLimbs::new(&output.limbs)))
    }

    pub fn show(&self, pose: &mut Pose, posed: &Bones, weights: &Bones<f32>) {
        for (bone, joint) in Bone::ALL.into_iter().filter_map(|bone| Some((bone, self.map.bones[bone]?))) {
            if bone == Bone::Hips {
                pose.displace(
                    joint,
                    Vec3::ZERO,
                    Quat::IDENTITY,
                    posed[bone].position.bevy() - pose.world(joint).translation,
                );
            }
            if weights[bone] > 0.0 {
                let animated = pose.locals[joint].rotation;
                pose.set_rotation(joint, posed[bone].rotation.bevy());
                pose.locals[joint].rotation = pose.locals[joint].rotation.lerp(animated, 1.0 - weights[bone]);
            }
        }
    }

    fn apply(&self, pose: &mut Pose, output: &FigureOutput) {
        self.show(pose, &self.figure.bones(&output.joints), &self.figure.bone_weights());
        for finger in self.fingers.iter().filter(|finger| output.fingers[finger.side].weight > 0.0) {
            let (rest, now) = (pose.joints[finger.bone].rest.rotation, &mut pose.locals[finger.bone].rotation);
            *now = finger.rotation(rest.core(), now.core(), &output.fingers).bevy();
        }
    }
}
