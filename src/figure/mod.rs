//! Full-body posing for any humanoid skeleton: foot IK, hands on holds, and locomotion from clips or procedural.

mod afloat;
pub(crate) mod animator;
mod basis;
pub mod bones;
mod clearance;
mod crouch;
pub(crate) mod drawn_root;
mod frame;
mod gaze;
mod get_up;
mod holds;
mod io;
mod joints;
mod level_of_detail;
mod limb;
pub(crate) mod limbs;
mod one_shot;
mod overrides;
mod pose_history;
pub(crate) mod procedural;
mod ragdoll;
mod reaction;
mod retarget;
mod rig;
mod skeleton;
pub(crate) mod source;
mod targets;
mod tracker;
pub(crate) mod trunk;

pub use io::{FigureInput, FigureOutput, FigureWeights, Fingers};
pub use joints::{Joint, Joints};
pub use level_of_detail::{FigureUpdate, LevelOfDetail, Visibility};
pub use one_shot::{OneShot, OneShotOutput};
pub use pose_history::BoneMotion;
pub use rig::FigureRig;
pub use targets::{LimbTarget, LimbTargets, Posture};

use crate::animation::{AnimationSet, Bones};
use crate::body::space::Pose;
use crate::config::settings::{Finite, Rule};
use crate::error::Error;
use crate::foot_ik::stride_warping::is_a_run;
use crate::foot_ik::{FootIkConfig, FootIkOutput, FootIkSolver, FootIkState};
use crate::frame::modes::Mode;
use crate::frame::time::{Frame, MAX_DT};
use crate::math::smoothing::smoothstep;
use crate::query::{CheckedWorld, SpatialQuery};
use frame::{DrawnInput, FigureFrame};
use get_up::GetUp;
use glam::Vec3;
use limbs::effector::Stance;
use pose_history::PoseHistory;
use source::{Animation, SourceFrame};
use tracker::{LimbTracker, LimitScale, TrackSettings};

/// The blend `dt` of a figure's first frame, which has nothing to blend from: long enough to settle every spring.
const FIRST_FRAME_DT: f32 = 100.0 * MAX_DT;
/// A palm counts as on its hold within this distance, in arm lengths.
const GRIP_TOLERANCE: f32 = 0.15;

/// Poses a skeleton with two legs and two arms. Call it after animation, with the pose as it will be drawn. It never
/// moves the body, so it may run at render time.
///
/// ```
/// use clamber::figure::Joint;
/// use clamber::{Axes, Character, CharacterConfig, CharacterInput, Figure, FigureRig, FootIkConfig, ParryWorld, Pose};
///
/// let mut world = ParryWorld::new();
/// world.add_box([9.0, 0.5, 9.0], Pose::at([0.0, -0.5, 0.0]))?;
/// world.add_box([2.0, 3.0, 1.0], Pose::at([0.0, 3.0, -2.0]))?;
/// let mut character = Character::new(CharacterConfig::default(), [0.0, 0.0, 0.0])?;
/// let mut figure = Figure::new(FigureRig::human(&Axes::Y_UP, 1.8)?, FootIkConfig::default())?;
///
/// let up_the_wall = CharacterInput::default().with_movement([0.0, 0.0, -1.0]).with_wall_movement([0.0, 1.0]);
/// let mut joints = *figure.rig().rest();
/// for _ in 0..120 {
///     let output = character.update(&world, &up_the_wall, 1.0 / 60.0)?;
///     joints = figure.update(&world, &output.figure_input(), 1.0 / 60.0)?.joints;
/// }
/// assert!(joints[Joint::LeftWrist].position.z < -0.85, "a hand is at the wall");
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    rig: FigureRig,
    feet: FootIkSolver,
    animation: Option<Animation>,
    getting_up: Option<GetUp>,
}

/// Everything about a [`Figure`] that changes as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct FigureState {
    pub(crate) feet: FootIkState,
    pub(crate) animation: Option<Animation>,
    pub(crate) getting_up: Option<GetUp>,
}

impl Figure {
    /// A figure for this rig. `feet` configures its foot IK.
    pub fn new(rig: FigureRig, feet: FootIkConfig) -> Result<Self, Error> {
        Ok(Self { rig, feet: FootIkSolver::new(rig.axes, feet, rig.soles)?, animation: None, getting_up: None })
    }

    /// Advances by `dt` seconds, and poses the joints. A `dt` of zero poses them without advancing.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        input: &FigureInput,
        dt: f32,
    ) -> Result<FigureOutput, Error> {
        self.advance(&world, None, input, dt)
    }

    /// As [`update`](Self::update), animated by a set of clips. Pass the same set every frame. It replaces the
    /// procedural walk, so for an input that is already [`animated`](FigureInput::animated) it plays only at a
    /// [`walk`](FigureWeights::walk) weight of 1.
    ///
    /// A set also moves the spine, neck, collar bones and toes of a rig that [has them](FigureRig::from_bones), so take
    /// that rig's pose from [`bones`](Self::bones).
    pub fn update_with_animations<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        animations: &AnimationSet,
        input: &FigureInput,
        dt: f32,
    ) -> Result<FigureOutput, Error> {
        self.advance(&world, Some(animations), input, dt)
    }

    /// The whole humanoid in world space, for the `joints` of the latest update. A missing bone copies its parent.
    pub fn bones(&self, joints: &Joints) -> Bones {
        let animator = self.animation.as_ref().and_then(|animation| animation.animator.as_ref());
        let minor = animator.map(|animator| &animator.minor);
        match &self.getting_up {
            Some(getting_up) => {
                self.rig.bones(joints, Some(&getting_up.minor(minor.unwrap_or(&self.rig.rest_minor()))))
            }
            None => self.rig.bones(joints, minor),
        }
    }

    /// Each bone's blend weight from the game's animation to [`bones`](Self::bones), from 0 to 1. It is 1 for every
    /// [`Joint`]. Other bones have weight only while the figure animates itself or gets up, and the game has not
    /// overridden their body part.
    pub fn bone_weights(&self) -> Bones<f32> {
        let overrides =
            self.animation.as_ref().filter(|animation| animation.animator.is_some()).map(|it| &it.overrides);
        let fallen = self.getting_up.as_ref().map_or(0.0, GetUp::ragdoll_weight);
        let mut weights =
            Bones::from_fn(|bone| overrides.map_or(0.0, |overrides| overrides.bone_weight(bone)).max(fallen));
        Joint::ALL.into_iter().for_each(|joint| weights[joint.bone()] = 1.0);
        weights
    }

    fn advance(
        &mut self,
        world: &dyn SpatialQuery,
        set: Option<&AnimationSet>,
        input: &FigureInput,
        dt: f32,
    ) -> Result<FigureOutput, Error> {
        let frame = Frame::new(dt)?;
        input.check()?;
        let normalized = |pose: Pose| Pose::new(pose.position, pose.rotation.normalize());
        let animated = input.animated.map(|joints| Joints(joints.0.map(normalized)));
        let crouch =
            if self.animation.as_ref().is_some_and(|it| it.placer.hides_crouch > 0.0) { 0.0 } else { input.crouch };
        let (capsule, rig, last_feet) =
            (&FigureInput { root: normalized(input.root), animated, crouch, ..*input }, &self.rig, self.feet.state());
        let (queries, mut animation, mut solver) =
            (CheckedWorld::new(world), self.animation.unwrap_or_default(), self.feet);
        // A state from format `v2` has no limb placement, so on a hold its limbs start in place, as a new figure's do.
        let is_holding = input.holding.is_some_and(|it| it.holds != crate::moves::Holds::None);
        let is_unplaced = is_holding && animation.history.is_none() && animation.placer == Default::default();
        let (step, blend_dt) = (
            if frame.is_paused() { 0.0 } else { frame.dt },
            if self.animation.is_some() && !is_unplaced { frame.dt } else { FIRST_FRAME_DT },
        );

        let stage = SourceFrame { rig, set, input: capsule, queries: &queries, feet: &last_feet, dt: step, blend_dt };
        animation.reaction.advance(rig, capsule, &queries, step);
        let limbs = animation.placer.update(rig, set, capsule, animation.stance.as_ref(), &queries, blend_dt);
        let standing =
            capsule.root.transform_point(rig.axes.up() * rig.rest.hips().dot(rig.axes.up()) * (1.0 - capsule.crouch));
        let (keyed_hips, keyed_hips_weight) =
            (standing + limbs.posture.offset, smoothstep(animation.placer.trunk_posture.pin_weight));
        let procedural_trunk_weight = 1.0 - smoothstep(animation.placer.trunk_posture.clip_weight);
        let drawn = DrawnInput {
            input: source::advance_drawn_root(&mut animation, &stage),
            limbs,
            keyed_hips,
            keyed_hips_weight,
            procedural_trunk_weight,
        };
        animation.overrides.advance(rig, capsule, blend_dt);
        let (mut joints, legs) = source::animate(&mut animation, &stage, &drawn);
        if !frame.is_paused() {
            let leans = input.mode == Mode::Ground && animation.animator.as_ref().is_some_and(|it| it.is_steady(set));
            animation.sway.advance(rig, &drawn, (input.velocity - drawn.velocity) * f32::from(leans), blend_dt);
        }
        let feet = solver.update_from(world, &legs, animation.animator.is_some(), dt)?;
        apply_foot_ik(&mut joints, &feet);
        let stage = FigureFrame { rig, input: &drawn, queries: &queries, dt: blend_dt };
        pose_trunk_and_limbs(
            &mut animation,
            &mut joints,
            &stage,
            (capsule, &feet, solver.state().pelvis.is_on_a_grade()),
            step,
        );
        let mut getting_up = self.getting_up;
        getting_up.take_if(|it| !it.apply(&mut joints, rig, capsule, &queries, step));
        PoseHistory::record(&mut animation.history, &joints, input.velocity - drawn.velocity, blend_dt);
        let (palms, toes) = (rig.palms(&joints), limbs.feet.map(|foot| foot.gripping));
        let is_on_hold =
            |side: usize| palms[side].distance(limbs.hands[side].position) < GRIP_TOLERANCE * rig.arms[side].length();
        let hands = [0, 1].map(|side| limbs.hands[side].gripping && is_on_hold(side));
        let held = [hands[0], hands[1], toes[0] || feet.feet[0].locked, toes[1] || feet.feet[1].locked];
        animation.stance = Some(Stance::of(rig, &joints, capsule.root.position, &drawn, held));
        let curls = animation.animator.as_ref().map(|animator| animator.curls);
        let fingers = [0, 1].map(|side| animation.overrides.fingers(&drawn, side, curls.map(|curls| curls[side])));

        queries.finish()?;
        let extent = |joint: &Pose| joint.position.abs() + joint.rotation.xyz().abs();
        joints.0.iter().try_for_each(|joint| Finite.check("joints", &extent(joint)))?;
        self.feet = solver;
        if !frame.is_paused() {
            (self.animation, self.getting_up) = (Some(animation), getting_up);
        }
        let before = animated.unwrap_or_else(|| rig.rest.transformed(&capsule.root));
        Ok(FigureOutput {
            pelvis_offset: joints[Joint::Pelvis].position - before[Joint::Pelvis].position,
            corrections: Joints::from_fn(|joint| {
                (joints[joint].rotation * before[joint].rotation.conjugate()).normalize()
            }),
            joints,
            fingers,
            limbs: drawn.limbs,
            feet,
        })
    }

    /// Clears the animation state. Call it after a teleport or a load, or a knee on a wall may keep its old bend
    /// direction.
    pub fn reset(&mut self) {
        self.feet.reset();
        (self.animation, self.getting_up) = (None, None);
    }

    /// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), Error> {
        let offset = offset.into();
        self.feet.shift_origin(offset)?;
        if let Some(animation) = &mut self.animation {
            animation.drawn.iter_mut().for_each(|drawn| drawn.last_root.position += offset);
            animation.trunk.hips.last_goal.iter_mut().for_each(|goal| *goal += offset);
            animation.placer.shift_origin(offset);
            animation.history.iter_mut().for_each(|history| history.shift_origin(offset));
        }
        self.getting_up.iter_mut().for_each(|getting_up| getting_up.shift_origin(offset));
        Ok(())
    }

    /// The skeleton.
    pub fn rig(&self) -> &FigureRig {
        &self.rig
    }

    /// The foot IK settings.
    pub fn config(&self) -> &FootIkConfig {
        self.feet.config()
    }

    /// Changes the foot IK settings at run time. The change blends in.
    pub fn set_config(&mut self, feet: FootIkConfig) -> Result<(), Error> {
        self.feet.set_config(feet)
    }

    /// A copy of the state, for rollback.
    pub fn state(&self) -> FigureState {
        FigureState { feet: self.feet.state(), animation: self.animation, getting_up: self.getting_up }
    }

    /// Restores a copied state.
    pub fn set_state(&mut self, state: FigureState) {
        self.feet.set_state(state.feet);
        (self.animation, self.getting_up) = (state.animation, state.getting_up);
    }
}

/// The stages after foot IK: trunk, limbs, then head. `capsule` is the input at the capsule's root, not the drawn one.
/// `step` is `dt`, or zero in a pause.
fn pose_trunk_and_limbs(
    animation: &mut Animation,
    joints: &mut Joints,
    frame: &FigureFrame,
    (capsule, feet, is_on_a_grade): (&FigureInput, &FootIkOutput, bool),
    step: f32,
) {
    let &FigureFrame { rig, input, dt, .. } = frame;
    let Animation { sway, overrides, gaze, reaction, trunk, trackers, animator, procedural, .. } = animation;
    let mut foot_ik_poses = Joint::LEGS.map(|[.., ankle]| joints[ankle]);
    sway.apply(joints, frame);
    if reaction.is_active() {
        reaction.apply(joints, frame, [0, 1].map(|side| overrides.figure_weight(side)));
    }
    overrides.blend_to_game(joints, rig, input, overrides::SPINE);
    gaze.aim(joints, animator.as_mut().map(|animator| &mut animator.minor), rig, input, dt);
    let limit_scale = |is_lower_body: bool| {
        let covers_part = one_shot::is_free(input.mode) && !(is_lower_body && input.one_shot.upper_body);
        if input.one_shot.is_playing() && covers_part { LimitScale::ONE_SHOT } else { LimitScale::USUAL }
    };
    // A game's clip is unfiltered on flat ground. On a slope or stairs IK has changed its legs, so they are tracked.
    let is_running = is_a_run(frame.horizontal_speed() / (feet.pace.stride * rig.leg_length()));
    let stepping = is_on_a_grade.then(|| LimitScale::on_a_grade(is_running, dt));
    trunk.apply(
        joints,
        frame,
        (input.figure_drives_walk() && overrides.figure_weight(overrides::SPINE) > 0.0)
            .then_some([true, false].map(limit_scale)),
        step,
    );
    if input.mode != Mode::Ground {
        // Dangling legs rise with a body that is raised to its hands.
        let raised = frame.up() * (input.limbs.posture.offset.dot(frame.up()).max(0.0) * input.weights.holds);
        for (side, foot) in foot_ik_poses.iter_mut().enumerate() {
            foot.position += (trunk.hips.offset + raised) * (1.0 - procedural.gait_weight());
            if input.figure_drives_walk() {
                foot.position -= frame.up()
                    * procedural.flight.push_off_drop(frame, joints, side, foot.position, procedural.leading);
            }
        }
    }

    let mut targets = overrides.targets(rig, input, capsule);
    for (side, hand) in targets[..2].iter_mut().enumerate().filter(|(side, _)| capsule.hand_targets[*side].is_none()) {
        hand.weight *= procedural.wall_run_hand_weight(side);
        let palm = reaction
            .palm(rig, &capsule.root, side)
            .map(|it| LimbTarget { weight: it.weight * overrides.figure_weight(side), ..it });
        *hand = palm.filter(|palm| palm.weight > hand.weight).unwrap_or(*hand);
    }
    holds::solve_limbs(frame, joints, &targets, foot_ik_poses, trackers.each_ref().map(LimbTracker::end));
    for (index, limb) in rig.arms.iter().chain(&rig.legs).enumerate() {
        overrides.blend_to_game(joints, rig, input, index);
        let is_in_a_move = !one_shot::is_free(input.mode) && input.weights.moves > 0.0;
        let is_own = (is_in_a_move || input.figure_drives_walk()) && overrides.figure_weight(index) > 0.0;
        // An arm that the game keeps for a one-shot must still stay out of the wall that is climbed.
        let is_kept_for_a_clip = is_in_a_move && !limb.is_leg() && overrides.is_kept_for_a_clip(input, index);
        let is_posed = is_own || is_kept_for_a_clip || targets[index].weight > 0.0 || overrides.is_driving(index);
        let is_planted = limb.is_leg() && feet.feet[index - 2].planted;
        let settings = TrackSettings {
            limit_scale: is_posed
                .then_some(if is_kept_for_a_clip { LimitScale::ONE_SHOT } else { limit_scale(limb.is_leg()) })
                .or(stepping.filter(|_| limb.is_leg() && overrides.figure_weight(index) > 0.0)),
            hip_jolt: trunk.hips.jolt,
            is_bracing: input.mode != Mode::Ground || trunk.hips.is_absorbing(frame.scale()),
            grip: targets[index].weight.max(f32::from(is_planted)),
        };
        trackers[index].apply(joints, frame, limb, settings, step);
    }
    sway.look(joints, rig, input);
    overrides.blend_to_game(joints, rig, input, overrides::HEAD);
    gaze.look(joints, rig, input, dt);
}

/// Applies the foot solver's corrections.
fn apply_foot_ik(joints: &mut Joints, feet: &FootIkOutput) {
    let animated = *joints;
    joints.turn(Joint::Pelvis, feet.pelvis_rotation);
    joints.shift(feet.pelvis_offset);
    for (leg, foot) in Joint::LEGS.into_iter().zip(&feet.feet) {
        for (joint, correction) in leg.into_iter().zip([foot.thigh, foot.shin, foot.foot]) {
            joints.orient(joint, correction * animated[joint].rotation);
        }
    }
}
