//! The first stage: the animated pose, from the figure's own animator, from the game's animation, or from a blend of
//! the two.

use super::afloat;
use super::animator::{Animator, Sources};
use super::crouch;
use super::drawn_root::DrawnRoot;
use super::frame::DrawnInput;
use super::gaze::Gaze;
use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::limbs::LimbPlacer;
use super::limbs::effector::Stance;
use super::overrides::Overrides;
use super::pose_history::PoseHistory;
use super::procedural::ProceduralPose;
use super::reaction::Reaction;
use super::rig::{FigureRig, leg_pose};
use super::tracker::{LimbTracker, TrunkTracker};
use super::trunk::Sway;
use crate::animation::AnimationSet;
use crate::foot_ik::{FootIkInput, FootIkState, LegInput, Striding};
use crate::frame::modes::Mode;
use crate::query::CheckedWorld;

/// All of a figure's animation state, apart from foot IK's. It is created on the first frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Animation {
    /// Named as in the stored format.
    pub procedural: ProceduralPose,
    pub sway: Sway,
    pub placer: LimbPlacer,
    pub stance: Option<Stance>,
    pub overrides: Overrides,
    pub gaze: Gaze,
    pub reaction: Reaction,
    pub history: Option<PoseHistory>,
    pub trunk: TrunkTracker,
    /// The arms, and then the legs.
    pub trackers: [LimbTracker; 4],
    /// These two are `None` while the game's own clips drive locomotion.
    pub drawn: Option<DrawnRoot>,
    pub animator: Option<Animator>,
}

/// What the stage reads in a frame.
pub(super) struct SourceFrame<'a> {
    pub rig: &'a FigureRig,
    pub set: Option<&'a AnimationSet<'a>>,
    /// At the capsule's root, not the drawn one.
    pub input: &'a FigureInput,
    pub queries: &'a CheckedWorld<'a>,
    pub feet: &'a FootIkState,
    /// Zero in a pause.
    pub dt: f32,
    /// The time that blends advance by.
    pub blend_dt: f32,
}

/// Advances the drawn root, and returns the input moved to it.
pub(super) fn advance_drawn_root(animation: &mut Animation, frame: &SourceFrame) -> FigureInput {
    let &SourceFrame { rig, input, dt, .. } = frame;
    if !input.figure_drives_walk() {
        (animation.drawn, animation.animator) = (None, None);
        return *input;
    }
    animation
        .drawn
        .iter_mut()
        .filter(|_| dt > 0.0)
        .for_each(|drawn| drawn.advance(rig, input, frame.feet.pelvis.grade, dt));
    animation.animator.get_or_insert_default().use_set(frame.set);
    let mut drawn = animation.drawn.get_or_insert_with(|| DrawnRoot::new(rig, input)).apply(rig, input);
    drawn.root.position += animation.reaction.setback(rig);
    drawn
}

/// The animated joints in world space, and the foot IK input for them.
pub(super) fn animate(animation: &mut Animation, frame: &SourceFrame, input: &DrawnInput) -> (Joints, FootIkInput) {
    let (&SourceFrame { rig, set, feet, dt, .. }, last_procedural) = (frame, animation.procedural);
    let (procedural, suggested) = (&mut animation.procedural, feet.ground_ahead.stride());
    let stride_scale = animation.animator.as_ref().and_then(|animator| animator.stride_scale(set, suggested));
    let stride_scale = stride_scale.unwrap_or_else(|| procedural.stride_scale(suggested));
    if dt > 0.0 {
        procedural.advance(rig, input, frame.queries, stride_scale, dt, frame.blend_dt);
        animation
            .placer
            .timed_move
            .and_then(|timed_move| timed_move.exit_phase)
            .into_iter()
            .for_each(|it| procedural.resume_at(it));
    }
    let move_clip = animation.placer.clip();
    let own = animation.animator.as_mut().zip(animation.drawn.as_ref()).map(|(animator, drawn)| {
        let sources =
            Sources { rig, set, drawn, input, procedural, last_procedural: &last_procedural, stride_scale, move_clip };
        if dt > 0.0 {
            animator.advance(&sources, frame.input, feet, dt);
        }
        animator.pose(&sources, feet, dt)
    });
    let own_joints =
        || own.map_or_else(|| procedural.joints(rig, input).transformed(&input.root), |(joints, _)| joints);
    let mut joints =
        input.animated.map_or_else(own_joints, |clips| blend(clips, own_joints, rig, input, procedural.move_weight()));
    afloat::float(
        &mut joints,
        rig,
        input,
        procedural.swim_weight() * if input.figure_drives_walk() { 1.0 } else { input.weights.moves },
    );
    // A move's posture already bends the trunk, so fade the crouch out under it.
    crouch::fit(&mut joints, rig, &input.root, procedural.crouch() * (1.0 - input.limbs.posture.weight));

    let legs = [0, 1].map(|side| {
        let given = LegInput::DEFAULT.with_contact(input.foot_contacts[side]).with_forecast(input.foot_forecasts[side]);
        own.map_or(given, |(_, steps)| steps[side])
            .with_pose(leg_pose(&joints, side))
            .with_weight(input.foot_weights[side] * animation.overrides.figure_weight(2 + side))
    });
    let striding = if own.is_some() { Striding::Scaled(stride_scale) } else { input.striding };
    let on_ground = FootIkInput::new(input.root, legs).with_grounded(input.mode == Mode::Ground);
    (joints, on_ground.with_detail(input.detail).with_striding(striding).with_velocity(input.velocity))
}

/// The game's `clips`, blended toward the figure's own pose as the weights ask.
fn blend(clips: Joints, own: impl Fn() -> Joints, rig: &FigureRig, input: &DrawnInput, move_weight: f32) -> Joints {
    let weights = input.weights;
    let weight = weights.walk * (1.0 - move_weight) + weights.moves * move_weight;
    // A posture assumes an upright trunk, so the clip's trunk is blended out for as long as one lasts.
    let trunk_weight = weight.max(input.limbs.posture.weight * weights.holds);
    if trunk_weight < 1e-4 {
        return clips;
    }
    let (mut joints, goal) = (clips, own());
    for joint in Joint::ALL.into_iter().filter(|&joint| rig.has(joint)) {
        let weight = if matches!(joint, Joint::Pelvis | Joint::Chest) { trunk_weight } else { weight };
        // An arm with an IK target blends to it from the clip, not from the procedural pose.
        let has_hold =
            |side: usize| input.limbs.hands[side].weight * weights.holds > 0.0 && !input.figure_drives_walk();
        let held = (0..2).find(|&side| has_hold(side) && Joint::ARMS[side].contains(&joint));
        let weight = weight * held.map_or(1.0, |side| 1.0 - input.limbs.hands[side].weight * weights.holds);
        joints.orient(joint, clips[joint].rotation.slerp(goal[joint].rotation, weight));
    }
    joints.shift((goal.hips() - joints.hips()) * trunk_weight);
    joints
}
