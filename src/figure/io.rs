//! The figure's input and output.

use super::joints::{Joint, Joints};
use super::one_shot::OneShot;
use super::rig::FigureRig;
use super::targets::LimbTargets;
use crate::body::space::Pose;
use crate::config::settings::{Between, FRACTION, Finite, MAX_MAGNITUDE, Nested, Rule};
use crate::error::Error;
use crate::foot_ik::{Detail, FootIkOutput, Forecast, Striding};
use crate::frame::modes::{Mode, Move};
use crate::mass::Strain;
use crate::math::lerp;
use crate::moves::Holding;
use crate::moves::inner::ClimbOutput;
use crate::reflect::{Field, Placeholder, Reflect, Value, reflected, reflected_record};
use core::f32::consts::TAU;
use glam::{Quat, Vec3};

const SIGNED_ANGLE: Between = Between(-TAU, TAU);
/// A bone counts as not animated by the game when sin(angle from rest / 2) is under this.
const REST_TOLERANCE: f32 = 1e-3;

reflected_record! {
    /// The weight of each layer that a figure adds to its animation, from 0 to 1. Lower those that the game's clips
    /// cover.
    pub struct FigureWeights in "weights" {
        /// Procedural standing, walking, running, crouching and jumping. Treated as 1 when there is no animation.
        walk: f32 = 0.0, with_walk(f32), FRACTION;
        /// Procedural poses for what few games have clips of: swimming, wall runs, and limbs that hang free in a climb.
        moves: f32 = 1.0, with_moves(f32), FRACTION;
        /// IK of hands and feet to their holds, and the trunk posture that lets them reach.
        holds: f32 = 1.0, with_holds(f32), FRACTION;
        /// The trunk's lean into a turn, and its reactions to hits, shoves and pushing.
        lean: f32 = 1.0, with_lean(f32), FRACTION;
        /// The head's turn toward where the body is going.
        look: f32 = 1.0, with_look(f32), FRACTION;
        /// The figure's overall weight on the left arm. At 0 the game controls that arm, as for a torch: it takes no
        /// hold, and plays a [one-shot](FigureInput::one_shot) or else the game's own animation. A change blends in.
        left_arm: f32 = 1.0, with_left_arm(f32), FRACTION;
        /// The same for the right arm.
        right_arm: f32 = 1.0, with_right_arm(f32), FRACTION;
        /// For the left leg.
        left_leg: f32 = 1.0, with_left_leg(f32), FRACTION;
        /// For the right leg.
        right_leg: f32 = 1.0, with_right_leg(f32), FRACTION;
        /// For the spine.
        spine: f32 = 1.0, with_spine(f32), FRACTION;
        /// For the neck and the head.
        head: f32 = 1.0, with_head(f32), FRACTION;
    }
}

reflected! {
    /// One frame for a [`Figure`](super::Figure).
    /// [`CharacterOutput::figure_input`](crate::CharacterOutput::figure_input) makes one, and so does
    /// [`ClimbOutput::figure_input`], for a game that has its own walking.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct FigureInput {
        /// The visual root as it is drawn: at the soles.
        pub root: Pose,
        /// The joints as the game's clips have them, in world space, with no IK applied. With `None` the figure
        /// animates itself.
        pub animated: Option<Joints>,
        /// What the body is doing. In [`Mode::Host`] the animation is left as it is.
        pub mode: Mode,
        /// Which move, if any.
        pub action: Option<Move>,
        /// The body's velocity, relative to what carries it.
        pub velocity: Vec3,
        /// How far to lean into a turn, in radians: positive to the right.
        pub lean: f32,
        /// How far the body still has to turn, in radians: positive to the right. The head leads the turn.
        pub remaining_angle: f32,
        /// How far the soles are under water, or zero.
        pub water_depth: f32,
        /// The crouch or tuck: 1 - height / standing height.
        pub crouch: f32,
        /// The current move's holds, if any.
        pub holding: Option<Holding>,
        /// The hits, shoves and pushes to react to.
        pub strain: Strain,
        /// A clip of the set to play over the figure's own walk.
        pub one_shot: OneShot,
        /// A point for the head to turn to, as far as the neck allows.
        pub look_at: Option<Vec3>,
        /// A point to aim at: the spine turns so that the pose's forward direction points at it. Ignored during a move.
        pub aim_at: Option<Vec3>,
        /// Points for the left and right hands to grip, such as a rope. They override a move's holds.
        pub hand_targets: [Option<Vec3>; 2],
        /// How much to add to the animation.
        pub weights: FigureWeights,
        /// Each foot's [IK weight](crate::LegInput::weight) on the ground.
        pub foot_weights: [f32; 2],
        /// Each foot's [contact curve](crate::LegInput::contact).
        pub foot_contacts: [Option<f32>; 2],
        /// Each foot's [next step](crate::LegInput::forecast).
        pub foot_forecasts: [Option<Forecast>; 2],
        /// Stride warping for the game's clips. Ignored when the figure's own walk plays.
        pub striding: Striding,
        /// How many world queries to spend.
        pub detail: Detail,
    }
}

impl FigureInput {
    /// A body that stands at `root`, with no animation.
    pub fn new(root: Pose) -> Self {
        Self {
            root,
            animated: None,
            mode: Mode::Ground,
            action: None,
            velocity: Vec3::ZERO,
            lean: 0.0,
            remaining_angle: 0.0,
            water_depth: 0.0,
            crouch: 0.0,
            holding: None,
            strain: Strain::DEFAULT,
            one_shot: OneShot::default(),
            look_at: None,
            aim_at: None,
            hand_targets: [None; 2],
            weights: FigureWeights::DEFAULT,
            foot_weights: [1.0; 2],
            foot_contacts: [None; 2],
            foot_forecasts: [None; 2],
            striding: Striding::AsAnimated,
            detail: Detail::Full,
        }
    }

    /// Sets [`animated`](Self::animated).
    #[must_use]
    pub fn with_animated(self, animated: impl Into<Option<Joints>>) -> Self {
        Self { animated: animated.into(), ..self }
    }

    /// Sets [`velocity`](Self::velocity).
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Sets [`weights`](Self::weights).
    #[must_use]
    pub fn with_weights(self, weights: FigureWeights) -> Self {
        Self { weights, ..self }
    }

    /// Sets [`one_shot`](Self::one_shot).
    #[must_use]
    pub fn with_one_shot(self, one_shot: OneShot) -> Self {
        Self { one_shot, ..self }
    }

    /// For drawing between fixed steps: lerps from the previous step's input, `before`, to this one by `t`. Set the
    /// animation afterward.
    #[must_use]
    pub fn interpolated(&self, before: &Self, t: f32) -> Self {
        Self {
            root: before.root.lerp(&self.root, t),
            velocity: before.velocity.lerp(self.velocity, t),
            lean: lerp(before.lean, self.lean, t),
            water_depth: lerp(before.water_depth, self.water_depth, t),
            holding: self.holding.map(|now| before.holding.map_or(now, |before| now.interpolated(&before, t))),
            one_shot: self.one_shot.interpolated(&before.one_shot, t),
            ..*self
        }
    }

    /// Whether any bone of [`animated`](Self::animated) differs from the rest pose. A host that always passes its
    /// skeleton can use this to tell whether the game poses a suspended body or leaves that to the figure.
    pub fn is_posed_by_game(&self, rig: &FigureRig) -> bool {
        self.animates_any(rig, &Joint::ALL)
    }

    pub(super) fn animates_any(&self, rig: &FigureRig, joints: &[Joint]) -> bool {
        self.animated.as_ref().is_some_and(|animated| {
            let turn =
                |joint: Joint| animated[joint].rotation.conjugate() * self.root.rotation * rig.rest[joint].rotation;
            joints.iter().any(|&joint| turn(joint).xyz().length() > REST_TOLERANCE)
        })
    }

    /// Whether locomotion is wholly the figure's (procedural or from a set), with none of the game's animation blended
    /// in.
    pub(super) fn figure_drives_walk(&self) -> bool {
        self.animated.is_none() || self.weights.walk == 1.0
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        Nested.check("input.root", &self.root)?;
        self.animated
            .iter()
            .flat_map(|joints| &joints.0)
            .try_for_each(|joint| Nested.check("input.animated", joint))?;
        Finite.check("input.velocity", &self.velocity)?;
        SIGNED_ANGLE.check("input.lean", &self.lean)?;
        SIGNED_ANGLE.check("input.remaining_angle", &self.remaining_angle)?;
        Between(0.0, MAX_MAGNITUDE).check("input.water_depth", &self.water_depth)?;
        FRACTION.check("input.crouch", &self.crouch)?;
        self.holding.iter().try_for_each(Holding::check)?;
        self.strain.check_fields()?;
        self.one_shot.check_fields()?;
        Finite.check("input.look_at", &self.look_at)?;
        Finite.check("input.aim_at", &self.aim_at)?;
        self.hand_targets.iter().try_for_each(|target| Finite.check("input.hand_targets", target))?;
        self.foot_weights.iter().try_for_each(|weight| FRACTION.check("input.foot_weights", weight))?;
        self.foot_contacts.iter().try_for_each(|contact| FRACTION.check("input.foot_contacts", contact))?;
        self.foot_forecasts.iter().try_for_each(|forecast| Nested.check("input.foot_forecasts", forecast))?;
        self.striding.check()?;
        self.weights.check_fields()
    }
}

impl ClimbOutput {
    /// The input for a [`Figure`](super::Figure). While your own code walks the body, set its `root`, `mode` and
    /// `velocity` from that.
    pub fn figure_input(&self) -> FigureInput {
        let &Self { root, mode, action, water_depth, crouch, holding, body, .. } = self;
        let velocity = body.own_velocity();
        FigureInput { mode, action, velocity, water_depth, crouch, holding, ..FigureInput::new(root) }
    }
}

reflected! {
    /// One frame's result from a [`Figure`](super::Figure), in world space.
    ///
    /// Shift the pelvis bone by `pelvis_offset`. Then, parents first, give each bone the world rotation in `joints`.
    /// That equals correction × animated rotation or, with no animation, correction × root rotation × rest rotation.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct FigureOutput {
        /// What to add to the pelvis bone's position.
        pub pelvis_offset: Vec3,
        /// What to pre-multiply each bone's world rotation by.
        pub corrections: Joints<Quat>,
        /// The final joint poses.
        pub joints: Joints,
        /// The left and right hands' fingers.
        pub fingers: [Fingers; 2],
        /// A move's targets for the limbs, for a game with its own IK.
        pub limbs: LimbTargets,
        /// The foot IK result: footsteps, contacts and suggested stride warping. Its corrections are already in those
        /// above.
        pub feet: FootIkOutput,
    }
}

reflected! {
    /// How to pose one hand's fingers. [`Finger::rotation`](super::bones::Finger::rotation) applies it to a bone.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct Fingers {
        /// From 0 (rest pose) to 1 (a fist).
        pub curl: f32,
        /// The blend weight of that curl over the game's own animation, from 0 to 1.
        pub weight: f32,
    }
}

impl Fingers {
    /// Layers `curl` over these by `weight`, as in alpha compositing.
    pub(super) fn layered(self, curl: f32, weight: f32) -> Self {
        let total = lerp(self.weight, 1.0, weight);
        if weight > 0.0 { Self { curl: lerp(self.curl, curl, weight / total), weight: total } } else { self }
    }
}

/// In the order of [`Joint::ALL`].
const JOINT_NAMES: [&str; Joint::COUNT] = [
    "pelvis",
    "left_hip",
    "left_knee",
    "left_ankle",
    "right_hip",
    "right_knee",
    "right_ankle",
    "chest",
    "head",
    "left_shoulder",
    "left_elbow",
    "left_wrist",
    "right_shoulder",
    "right_elbow",
    "right_wrist",
];

impl<T: Reflect> Reflect for Joints<T> {
    fn reflect(&mut self, visit: &mut dyn FnMut(Value<'_>)) {
        let mut names = JOINT_NAMES.into_iter();
        let mut fields = self.0.each_mut().map(|value| Field { name: names.next().unwrap_or(""), doc: "", value });
        visit(Value::Struct { name: "Joints", fields: &mut fields });
    }
}

impl<T: Placeholder> Placeholder for Joints<T> {
    fn placeholder() -> Self {
        Self(Placeholder::placeholder())
    }
}
