//! The first stage: the animated pose, from the figure's own animator, from the game's player, or from a blend of the two.

use super::afloat;
use super::animator::{Animator, Sources};
use super::crouch;
use super::drawn_root::DrawnRoot;
use super::formula::Formula;
use super::frame::DrawnInput;
use super::gaze::Gaze;
use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::kept::Kept;
use super::limbs::LimbPlacer;
use super::limbs::mark::Stance;
use super::pose_history::PoseHistory;
use super::reaction::Reaction;
use super::rig::{FigureRig, leg_pose};
use super::tracker::{LimbTracker, TrunkTracker};
use super::trunk::Sway;
use crate::animation::AnimationSet;
use crate::foot_ik::{FootIkInput, FootIkState, LegInput, Striding};
use crate::frame::modes::Mode;
use crate::query::Scout;

/// What is remembered from the first frame on, beside the feet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Animation {
    pub formula: Formula,
    pub sway: Sway,
    pub placer: LimbPlacer,
    pub stance: Option<Stance>,
    pub kept: Kept,
    pub gaze: Gaze,
    pub reaction: Reaction,
    pub history: Option<PoseHistory>,
    pub trunk: TrunkTracker,
    /// The arms, and then the legs.
    pub trackers: [LimbTracker; 4],
    /// These are `None` while the game's own clips do the walking.
    pub drawn: Option<DrawnRoot>,
    pub animator: Option<Animator>,
}

/// What the stage reads in a frame.
pub(super) struct SourceFrame<'a> {
    pub rig: &'a FigureRig,
    pub set: Option<&'a AnimationSet<'a>>,
    /// At the capsule.
    pub input: &'a FigureInput,
    pub scout: &'a Scout<'a>,
    pub feet: &'a FootIkState,
    /// Zero in a pause.
    pub dt: f32,
    /// The time that blends advance by.
    pub blend_dt: f32,
}

/// Moves the drawn root on, and gives the input as it is drawn.
pub(super) fn draw(animation: &mut Animation, frame: &SourceFrame) -> FigureInput {
    let &SourceFrame { rig, input, dt, .. } = frame;
    if !input.walks_itself() {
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

/// The joints in world space, and the foot solver's input for them. `input` is as it is drawn.
pub(super) fn animate(animation: &mut Animation, frame: &SourceFrame, input: &DrawnInput) -> (Joints, FootIkInput) {
    let (&SourceFrame { rig, set, feet, dt, .. }, last_formula) = (frame, animation.formula);
    let (formula, advised) = (&mut animation.formula, feet.ground_ahead.stride());
    let scale = animation.animator.as_ref().and_then(|animator| animator.stride_scale(set, advised));
    let scale = scale.unwrap_or_else(|| formula.stride_scale(advised));
    if dt > 0.0 {
        formula.advance(rig, input, frame.scout, scale, [dt, frame.blend_dt]);
        animation
            .placer
            .passage
            .and_then(|passage| passage.exit_phase)
            .into_iter()
            .for_each(|it| formula.resume_at(it));
    }
    let move_clip = animation.placer.clip();
    let own = animation.animator.as_mut().zip(animation.drawn.as_ref()).map(|(animator, drawn)| {
        let sources = Sources { rig, set, drawn, input, formulas: [formula, &last_formula], scale, move_clip };
        if dt > 0.0 {
            animator.advance(&sources, frame.input, feet, dt);
        }
        animator.pose(&sources, feet, dt)
    });
    let built_in = || own.map_or_else(|| formula.joints(rig, input).transformed(&input.root), |(joints, _)| joints);
    let mut joints =
        input.animated.map_or_else(built_in, |clips| blend(clips, built_in, rig, input, formula.in_move()));
    afloat::float(
        &mut joints,
        rig,
        input,
        formula.in_water() * if input.walks_itself() { 1.0 } else { input.weights.moves },
    );
    // A move's posture folds the trunk itself.
    crouch::fit(&mut joints, rig, &input.root, formula.crouch() * (1.0 - input.limbs.posture.weight));

    let legs = [0, 1].map(|side| {
        let given = LegInput::DEFAULT.with_contact(input.foot_contacts[side]).with_forecast(input.foot_forecasts[side]);
        own.map_or(given, |(_, steps)| steps[side])
            .with_pose(leg_pose(&joints, side))
            .with_weight(input.foot_weights[side] * animation.kept.share(2 + side))
    });
    let striding = if own.is_some() { Striding::Scaled(scale) } else { input.striding };
    let on_ground = FootIkInput::new(input.root, legs).with_grounded(input.mode == Mode::Ground);
    (joints, on_ground.with_detail(input.detail).with_striding(striding).with_velocity(input.velocity))
}

/// The game's `clips`, blended toward the figure's own pose as the weights ask.
fn blend(clips: Joints, own: impl Fn() -> Joints, rig: &FigureRig, input: &DrawnInput, in_move: f32) -> Joints {
    let weights = input.weights;
    let share = weights.walk * (1.0 - in_move) + weights.moves * in_move;
    // A posture assumes an upright trunk, so the clip's trunk is blended out for as long as one lasts.
    let trunk_share = share.max(input.limbs.posture.weight * weights.holds);
    if trunk_share < 1e-4 {
        return clips;
    }
    let (mut joints, goal) = (clips, own());
    for joint in Joint::ALL.into_iter().filter(|&joint| rig.has(joint)) {
        let share = if matches!(joint, Joint::Pelvis | Joint::Chest) { trunk_share } else { share };
        // An arm with an IK target blends to it from the clip, not from the procedural pose.
        let has_hold = |side: usize| input.limbs.hands[side].weight * weights.holds > 0.0 && !input.walks_itself();
        let held = (0..2).find(|&side| has_hold(side) && Joint::ARMS[side].contains(&joint));
        let share = share * held.map_or(1.0, |side| 1.0 - input.limbs.hands[side].weight * weights.holds);
        joints.orient(joint, clips[joint].rotation.slerp(goal[joint].rotation, share));
    }
    joints.shift((goal.hips() - joints.hips()) * trunk_share);
    joints
}
