//! Runs the core's foot solver alone, on a rig that has no arms or has four legs.

use super::component::ClamberSkeleton;
use super::pose::Pose;
use super::rig::Rig;
use super::solver::{Feet, leg_pose};
use crate::Footstep;
use crate::convert::{ToBevy, ToCore};
use bevy::prelude::*;
use clamber::{Error, FootIkInput, FootIkOutput, FootIkSolver, LegInput, Pace, SpatialQuery};

pub(super) struct Frame<'a> {
    pub entity: Entity,
    pub rig: &'a Rig,
    pub skeleton: &'a ClamberSkeleton,
    pub world: &'a dyn SpatialQuery,
    pub grounded: bool,
    pub poses_free_limbs: bool,
    pub dt: f32,
}

pub(super) fn place_feet(
    feet: &mut Feet,
    pose: &mut Pose,
    frame: &Frame,
    footsteps: &mut Vec<Footstep>,
) -> Result<Pace, Error> {
    match feet {
        Feet::Two(solver) => place(solver, pose, frame, footsteps),
        Feet::Four(solver) => place(solver, pose, frame, footsteps),
    }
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
