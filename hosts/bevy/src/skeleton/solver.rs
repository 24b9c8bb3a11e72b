//! Chooses and builds the core's solver for a rig: a whole figure for a biped, and otherwise foot IK alone.

use super::pose::Pose;
use super::rig::Rig;
use crate::FootIkConfig;
use crate::convert::{ToBevy, ToCore};
use bevy::prelude::*;
use clamber::animation::{Bone, Bones};
use clamber::figure::bones::{BoneMap, Finger};
use clamber::{Axes, Error, Figure, FootIkSolver, LegPose, LegRig};

pub(super) enum Solver {
    Biped(Box<Biped>),
    Feet(Feet),
}

impl Solver {
    pub fn new(rig: &Rig, scale: f32) -> Result<Self, Error> {
        let mut locals: Vec<Transform> = rig.joints.iter().map(|joint| joint.rest).collect();
        match Biped::new(
            rig,
            &Pose { joints: &rig.joints, locals: &mut locals, root: Transform::from_scale(Vec3::splat(scale)) },
        )? {
            Some(biped) => Ok(Self::Biped(biped.into())),
            None => Feet::new(rig).map(Self::Feet),
        }
    }

    pub fn reset(&mut self) {
        match self {
            Self::Biped(biped) => biped.figure.reset(),
            Self::Feet(feet) => feet.reset(),
        }
    }
}

/// A figure for a rig with two legs and two arms, and the joint for each of its bones.
pub(super) struct Biped {
    pub figure: Figure,
    pub map: BoneMap,
    pub fingers: Vec<Finger>,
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

    /// Writes world-space bones to `pose`, blending each rotation from the animated one by its weight.
    pub fn write_bones(&self, pose: &mut Pose, posed: &Bones, weights: &Bones<f32>) {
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
}

pub(super) enum Feet {
    Two(Box<FootIkSolver<2>>),
    Four(Box<FootIkSolver<4>>),
}

impl Feet {
    pub fn new(rig: &Rig) -> Result<Self, Error> {
        let leg =
            |index: usize| LegRig::from_rest(&Axes::Y_UP, &leg_pose(rig.legs[index].rest), rig.legs[index].toe.core());
        Ok(match rig.legs.len() {
            2 => Self::Two(FootIkSolver::new(Axes::Y_UP, default(), [leg(0)?, leg(1)?])?.into()),
            _ => Self::Four(FootIkSolver::new(Axes::Y_UP, default(), [leg(0)?, leg(1)?, leg(2)?, leg(3)?])?.into()),
        })
    }

    pub fn configure(&mut self, config: &FootIkConfig) -> Result<(), Error> {
        match self {
            Self::Two(solver) => solver.set_config((*config).into()),
            Self::Four(solver) => solver.set_config((*config).into()),
        }
    }

    pub fn reset(&mut self) {
        match self {
            Self::Two(solver) => solver.reset(),
            Self::Four(solver) => solver.reset(),
        }
    }
}

pub(super) fn leg_pose([thigh, shin, foot]: [Transform; 3]) -> LegPose {
    LegPose::new(thigh.core(), shin.translation.core(), foot.core())
}
