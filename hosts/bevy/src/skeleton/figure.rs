//! Runs the core's figure on a pose.

use super::feet::{Frame, footsteps_of};
use super::limbs::ClamberLimbs;
use super::pose::Pose;
use super::solver::Biped;
use crate::Footstep;
use crate::convert::{ToBevy, ToCore};
use clamber::{AnimationSet, Error, FigureInput, FigureOutput, Mode, Pace};

/// `character` is the input from the entity's [`Clamber`](crate::Clamber), if it has one.
pub(super) fn pose_biped(
    biped: &mut Biped,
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
    input.animated = Some(biped.map.posed_joints(|joint| pose.world(joint).core()));
    input.weights = skeleton.weights;
    input.weights.moves *= f32::from(frame.poses_free_limbs);
    // The set's clips don't play on a suspended body that the game is animating.
    let is_posed_by_game = input.mode == Mode::Host && input.is_posed_by_game(biped.figure.rig());
    input.weights.walk = if set.is_some() && !is_posed_by_game { 1.0 } else { input.weights.walk };
    input.foot_weights = [0, 1].map(|leg| skeleton.foot_weights[leg]);
    input.foot_contacts = [0, 1].map(|leg| skeleton.foot_contacts[leg]);
    input.foot_forecasts = [0, 1].map(|leg| skeleton.foot_forecasts[leg]);
    (input.striding, input.detail) = (skeleton.striding, skeleton.detail);
    (input.look_at, input.aim_at) = (skeleton.look_at.map(ToCore::core), skeleton.aim_at.map(ToCore::core));
    input.hand_targets = skeleton.hand_targets.map(|target| target.map(ToCore::core));
    let output = match set {
        Some(set) => biped.figure.update_with_animations(frame.world, &set, &input, frame.dt),
        None => biped.figure.update(frame.world, &input, frame.dt),
    }?;
    apply(biped, pose, &output);
    footsteps.extend(footsteps_of(frame.entity, &output.feet));
    Ok((output.feet.pace, ClamberLimbs::new(&output.limbs)))
}

fn apply(biped: &Biped, pose: &mut Pose, output: &FigureOutput) {
    biped.write_bones(pose, &biped.figure.bones(&output.joints), &biped.figure.bone_weights());
    for finger in biped.fingers.iter().filter(|finger| output.fingers[finger.side].weight > 0.0) {
        let (rest, now) = (pose.joints[finger.bone].rest.rotation, &mut pose.locals[finger.bone].rotation);
        *now = finger.rotation(rest.core(), now.core(), &output.fingers).bevy();
    }
}
