//! A whole body, posed on any skeleton: feet on the ground, hands on holds, and a walk for a game that has no clips.

pub(crate) mod animator;
mod basis;
pub mod bones;
mod clearance;
mod crouch;
pub(crate) mod drawn_root;
pub(crate) mod formula;
mod frame;
pub(crate) mod holds;
mod io;
mod joints;
mod limb;
mod retarget;
mod rig;
mod skeleton;
pub(crate) mod trunk;

pub use io::{FigureInput, FigureOutput, FigureWeights};
pub use joints::{Joint, Joints};
pub use rig::FigureRig;

use crate::animation::{AnimationSet, Bones};
use crate::body::space::Pose;
use crate::config::settings::{Finite, Rule};
use crate::error::Error;
use crate::foot_ik::{FootIkConfig, FootIkInput, FootIkOutput, FootIkSolver, FootIkState, LegInput, Striding};
use crate::frame::modes::Mode;
use crate::frame::time::{Frame, MAX_DT};
use crate::query::{Scout, SpatialQuery};
use animator::{Animator, Sources};
use drawn_root::DrawnRoot;
use formula::Formula;
use frame::FigureFrame;
use glam::Vec3;
use holds::LimbMemory;
use rig::leg_pose;
use trunk::Sway;

/// Long enough for every spring to settle, in seconds. A figure's first frame has nothing to blend from.
const SETTLED: f32 = 100.0 * MAX_DT;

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
}

/// Everything about a [`Figure`] that changes as it plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct FigureState {
    pub(crate) feet: FootIkState,
    pub(crate) animation: Option<Animation>,
}

/// What is remembered from the first frame on, beside the feet. It is all relative to the root.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Animation {
    pub formula: Formula,
    pub sway: Sway,
    pub grips: [LimbMemory; 4],
    /// These are `None` under the game's own animation.
    pub drawn: Option<DrawnRoot>,
    pub animator: Option<Animator>,
}

impl Figure {
    /// A figure for this rig. `feet` is how its feet meet the ground.
    pub fn new(rig: FigureRig, feet: FootIkConfig) -> Result<Self, Error> {
        Ok(Self { rig, feet: FootIkSolver::new(rig.axes, feet, rig.soles)?, animation: None })
    }

    /// Advances by `dt` seconds, and poses the joints. With a `dt` of zero it poses them as it stands.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        input: &FigureInput,
        dt: f32,
    ) -> Result<FigureOutput, Error> {
        self.advance(&world, None, input, dt)
    }

    /// The same, animated by a set of clips. Pass the same set every frame. An input that is already
    /// [`animated`](FigureInput::animated) is posed from that instead.
    ///
    /// A set also moves the spine, neck, collar bones and toes of a rig that [has them](FigureRig::from_bones), so take that
    /// rig's pose from [`bones`](Self::bones).
    pub fn update_with_animations<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        animations: &AnimationSet,
        input: &FigureInput,
        dt: f32,
    ) -> Result<FigureOutput, Error> {
        self.advance(&world, Some(animations), input, dt)
    }

    /// The whole humanoid in world space, for the output of the latest update. A bone that the rig lacks is its parent again.
    pub fn bones(&self, output: &FigureOutput) -> Bones {
        let animator = self.animation.as_ref().and_then(|animation| animation.animator.as_ref());
        self.rig.bones(&output.joints, animator.map(|animator| &animator.minor))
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
        let unit = |pose: Pose| Pose::new(pose.position, pose.rotation.normalize());
        let animated = input.animated.map(|joints| Joints(joints.0.map(unit)));
        let (capsule, rig) = (&FigureInput { root: unit(input.root), animated, ..*input }, &self.rig);
        let (scout, mut animation, mut solver) = (Scout::new(world), self.animation.unwrap_or_default(), self.feet);
        let (is_first, advised) = (self.animation.is_none(), solver.state().ground_ahead.stride());
        let blend_dt = if is_first { SETTLED } else { frame.dt };

        let (is_own, mut drawn) = (animated.is_none(), animation.drawn.unwrap_or_else(|| DrawnRoot::new(rig, capsule)));
        let mut animator = is_own.then(|| animation.animator.unwrap_or_default());
        animator.iter_mut().for_each(|animator| animator.use_set(set));
        if animation.drawn.is_some() && !frame.is_paused() {
            drawn.advance(rig, capsule, frame.dt);
        }
        let input = &if is_own { drawn.apply(rig, capsule) } else { *capsule };
        let scale = animator.as_ref().and_then(|animator| animator.stride_scale(set, advised));
        let (scale, last_formula) =
            (scale.unwrap_or_else(|| animation.formula.stride_scale(advised)), animation.formula);
        if !frame.is_paused() {
            animation.formula.advance(rig, input, &scout, scale, [frame.dt, blend_dt]);
            animation.sway.advance(rig, input, blend_dt);
        }

        let (formula, before) = (&animation.formula, animated.unwrap_or_else(|| rig.rest.transformed(&capsule.root)));
        let (mut joints, steps) = match &mut animator {
            Some(animator) => {
                let (sources, feet) = (
                    Sources { rig, set, drawn: &drawn, input, formulas: [formula, &last_formula], scale },
                    solver.state(),
                );
                if !frame.is_paused() {
                    animator.advance(&sources, capsule, &feet, frame.dt);
                }
                animator.pose(&sources, &feet, frame.dt)
            }
            None => (self.blend_to_built_in(before, formula, input), given_steps(rig, formula, input, scale)),
        };
        // A move's posture folds the trunk itself.
        crouch::fit(&mut joints, rig, &input.root, formula.crouch() * (1.0 - input.posture.weight));
        (animation.animator, animation.drawn) = (animator, is_own.then_some(drawn));
        let feet = solver.update(world, &foot_input(&joints, steps, input, scale), dt)?;
        stand(&mut joints, &feet);
        let stood = Joint::LEGS.map(|[.., ankle]| joints[ankle]);
        let stage = FigureFrame { rig, input, scout: &scout, dt: blend_dt };
        animation.sway.carry(&mut joints, &stage);
        holds::take(&stage, &mut joints, &mut animation.grips, stood);
        animation.sway.look(&mut joints, rig, input);

        scout.finish()?;
        let extent = |joint: &Pose| joint.position.abs() + joint.rotation.xyz().abs();
        joints.0.iter().try_for_each(|joint| Finite.check("joints", &extent(joint)))?;
        (self.feet, self.animation) = (solver, if frame.is_paused() { self.animation } else { Some(animation) });
        Ok(FigureOutput {
            pelvis_offset: joints[Joint::Pelvis].position - before[Joint::Pelvis].position,
            corrections: Joints::from_fn(|joint| {
                (joints[joint].rotation * before[joint].rotation.conjugate()).normalize()
            }),
            joints,
            open_hands: input.hands.map(|hand| hand.weight * input.weights.holds),
            feet,
        })
    }

    /// The game's animation, blended toward the formula's as the weights ask.
    fn blend_to_built_in(&self, mut joints: Joints, formula: &Formula, input: &FigureInput) -> Joints {
        let (weights, in_move) = (input.weights, formula.in_move());
        let share = weights.walk * (1.0 - in_move) + weights.moves * in_move;
        // A posture assumes an upright trunk, so the clip's trunk is blended out for as long as one lasts.
        let trunk_share = share.max(input.posture.weight * weights.holds);
        if trunk_share < 1e-4 {
            return joints;
        }
        let (clips, goal) = (joints, formula.joints(&self.rig, input).transformed(&input.root));
        for joint in Joint::ALL.into_iter().filter(|&joint| self.rig.has(joint)) {
            let share = if matches!(joint, Joint::Pelvis | Joint::Chest) { trunk_share } else { share };
            // An arm with an IK target blends to it from the clip, not from the procedural pose.
            let has_hold = |side: usize| input.hands[side].weight * weights.holds > 0.0 && !input.is_by_formula();
            let held = (0..2).find(|&side| has_hold(side) && Joint::ARMS[side].contains(&joint));
            let share = share * held.map_or(1.0, |side| 1.0 - input.hands[side].weight * weights.holds);
            joints.orient(joint, clips[joint].rotation.slerp(goal[joint].rotation, share));
        }
        joints.shift((goal.hips() - joints.hips()) * trunk_share);
        joints
    }

    /// Forgets all that it has played. Call it after a teleport or a load, or a knee may keep its old side on a wall.
    pub fn reset(&mut self) {
        self.feet.reset();
        self.animation = None;
    }

    /// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), Error> {
        let offset = offset.into();
        self.feet.shift_origin(offset)?;
        if let Some(drawn) = self.animation.as_mut().and_then(|animation| animation.drawn.as_mut()) {
            drawn.last_root.position += offset;
        }
        Ok(())
    }

    /// The skeleton.
    pub fn rig(&self) -> &FigureRig {
        &self.rig
    }

    /// The settings of its feet.
    pub fn config(&self) -> &FootIkConfig {
        self.feet.config()
    }

    /// Swaps those while playing. The change blends in.
    pub fn set_config(&mut self, feet: FootIkConfig) -> Result<(), Error> {
        self.feet.set_config(feet)
    }

    /// A copy of the state, for rollback.
    pub fn state(&self) -> FigureState {
        FigureState { feet: self.feet.state(), animation: self.animation }
    }

    /// Goes back to a copied state.
    pub fn set_state(&mut self, state: FigureState) {
        self.feet.set_state(state.feet);
        self.animation = state.animation;
    }
}

/// Each foot's contact and forecast, under the game's own animation.
fn given_steps(rig: &FigureRig, formula: &Formula, input: &FigureInput, scale: f32) -> [LegInput; 2] {
    [0, 1].map(|side| match input.is_by_formula() {
        true => formula.with_step(rig, LegInput::DEFAULT, side, scale),
        false => LegInput::DEFAULT.with_contact(input.foot_contacts[side]).with_forecast(input.foot_forecasts[side]),
    })
}

fn foot_input(joints: &Joints, steps: [LegInput; 2], input: &FigureInput, scale: f32) -> FootIkInput {
    let legs = [0, 1].map(|side| steps[side].with_pose(leg_pose(joints, side)).with_weight(input.foot_weights[side]));
    let striding = if input.is_by_formula() { Striding::Scaled(scale) } else { input.striding };
    let on_ground = FootIkInput::new(input.root, legs).with_grounded(input.mode == Mode::Ground);
    on_ground.with_detail(input.detail).with_striding(striding).with_velocity(input.velocity)
}

/// Applies the foot solver's corrections.
fn stand(joints: &mut Joints, feet: &FootIkOutput) {
    let animated = *joints;
    joints.turn(Joint::Pelvis, feet.pelvis_rotation);
    joints.shift(feet.pelvis_offset);
    for (leg, foot) in Joint::LEGS.into_iter().zip(&feet.feet) {
        for (joint, correction) in leg.into_iter().zip([foot.thigh, foot.shin, foot.foot]) {
            joints.orient(joint, correction * animated[joint].rotation);
        }
    }
}
