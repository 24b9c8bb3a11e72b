//! Runs the core's foot solver on a pose that is only legs, or has four.

use super::ClamberSkeleton;
use super::pose::Pose;
use super::rig::Rig;
use crate::convert::{ToBevy, ToCore};
use crate::{FootIkConfig, Footstep};
use bevy::prelude::*;
use clamber::{Axes, Error, FootIkInput, FootIkOutput, FootIkSolver, LegInput, LegPose, LegRig, Pace, SpatialQuery};

pub(super) enum Feet {
    Two(Box<FootIkSolver<2>>),
    Four(Box<FootIkSolver<4>>),
}

pub(super) struct Frame<'a> {
    pub entity: Entity,
    pub rig: &'a Rig,
    pub skeleton: &'a ClamberSkeleton,
    pub world: &'a dyn SpatialQuery,
    pub grounded: bool,
    pub poses_free_limbs: bool,
    pub dt: f32,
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

    pub fn place(&mut self, pose: &mut Pose, frame: &Frame, footsteps: &mut Vec<Footstep>) -> Result<Pace, Error> {
        match self {
            Self::Two(solver) => place(solver, pose, frame, footsteps),
            Self::Four(solver) => place(solver, pose, frame, footsteps),
        }
    }
}

fn leg_pose([thigh, shin, foot]: [Transform; 3]) -> LegPose {
    LegPose::new(thigh.core(), shin.translation.core(), foot.core())
}

fn place<const LEGS: usize>(
    solver: &mut FootIkSolver<LEGS>,
    pose: &mut Pose,
    &Frame { entity, rig, skeleton, world, grounded, dt, .. }: &Frame,
    footsteps: &mut Vec<Footstep>,
) -> Result<Pace, Error> {
    let animated: [[Transform; 3]; LEGS] =
        std::array::from_fn(|leg| rig.legs[leg].joints.map(|joint| pose.world(joint)));
    let legs: [LegInput; LEGS] = std::array::from_fn(|leg| {
        LegInput::from(leg_pose(animated[leg]))
            .with_weight(skeleton.foot_weights[leg])
            .with_contact(skeleton.foot_contacts[leg])
            .with_forecast(skeleton.foot_forecasts[leg])
    });
    let input = FootIkInput::new(pose.root.core(), legs).with_grounded(grounded).with_detail(skeleton.detail);
    let output = solver.update(world, &input.with_striding(skeleton.striding), dt)?;

    pose.displace(rig.pelvis, output.pelvis_pivot.bevy(), output.pelvis_rotation.bevy(), output.pelvis_offset.bevy());
    for (leg, foot) in output.feet.iter().enumerate() {
        for (bone, correction) in [foot.thigh, foot.shin, foot.foot].into_iter().enumerate() {
            pose.set_rotation(rig.legs[leg].joints[bone], correction.bevy() * animated[leg][bone].rotation);
        }
    }
    footsteps.extend(footsteps_of(entity, &output));
    Ok(output.pace)
}

pub(super) fn footsteps_of<const LEGS: usize>(
    entity: Entity,
    output: &FootIkOutput<LEGS>,
) -> impl Iterator<Item = Footstep> {
    output.feet.iter().enumerate().filter_map(move |(leg, foot)| {
        let step = foot.footstep?;
        let (point, normal, surface) = (step.point.bevy(), step.normal.bevy(), step.surface.bevy());
        Some(Footstep { entity, leg, planted: step.planted, point, normal, surface })
    })
}
