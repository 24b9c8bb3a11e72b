//! The figure. `js/figure.ts` is the other end.

use crate::animations::{RawAnimations, SharedSet};
use crate::character::RawCharacter;
use crate::config::RawConfig;
use crate::error::{attempt, succeeds};
use crate::message::{messages, receive, schema, send};
use crate::skeleton;
use crate::tape::Tape;
use crate::world::RawWorld;
use clamber::animation::{Bone, Bones};
use clamber::figure::bones::{BoneMap, Finger};
use clamber::figure::{Joint, Joints, LevelOfDetail, Visibility};
use clamber::{
    Detail, Figure, FigureInput, FigureOutput, FigureRig, FigureWeights, ParryWorld, Pose, Quat, Striding, Vec3,
};
use std::sync::atomic::{AtomicU32, Ordering};
use wasm_bindgen::prelude::*;

messages! {
    #[derive(Default)]
    struct PoseCall {
        dt: f32,
        weights: FigureWeights,
        foot_weight: f32,
        follows_advice: bool,
        look_at: Option<Vec3>,
        aim_at: Option<Vec3>,
        hand_targets: [Option<Vec3>; 2],
        animated: Option<Joints>,
    }

    struct PoseResult {
        output: FigureOutput,
        left: Side,
        right: Side,
        humanoid: [PosedBone; Bone::COUNT],
    }

    struct PosedBone {
        /// In world space.
        rotation: Quat,
        /// Its blend weight over the game's own animation, from 0 to 1.
        weight: f32,
    }

    struct Side {
        /// The point that touches a hold.
        palm: Vec3,
        /// The back end of the sole's underside.
        heel: Vec3,
        /// Its front end.
        toe: Vec3,
        /// Whether the foot was planted in the last update.
        stepped: bool,
        /// The tag of the ground that it was planted on.
        step_tag: u32,
    }
}

impl PoseResult {
    fn new(figure: &Figure, output: FigureOutput) -> Self {
        let (rig, bones, weights) = (figure.rig(), figure.bones(&output.joints), figure.bone_weights());
        let (palms, soles) = (rig.palms(&output.joints), rig.soles(&output.joints));
        let [left, right] = [0, 1].map(|side| {
            let ([heel, toe], step) = (soles[side], output.feet.feet[side].footstep.filter(|step| step.planted));
            let (stepped, step_tag) = (step.is_some(), step.map_or(0, |step| step.tag));
            Side { palm: palms[side], heel, toe, stepped, step_tag }
        });
        let humanoid = Bone::ALL.map(|bone| PosedBone { rotation: bones[bone].rotation, weight: weights[bone] });
        Self { output, left, right, humanoid }
    }
}

#[wasm_bindgen]
pub fn figure_schema() -> Option<String> {
    let mut figure = RawFigure::human(&RawConfig::default())?.core;
    let output = attempt(|| Ok(figure.update(&ParryWorld::new(), &FigureInput::new(Pose::IDENTITY), 0.0)?))?;
    Some(schema(&mut [&mut PoseCall::default()], &mut [&mut PoseResult::new(&figure, output)]))
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawFigure {
    core: Figure,
    /// If it was built from a skeleton: the bone map, and whether the skeleton faces backward.
    skeleton: Option<(BoneMap, bool)>,
    fingers: Vec<Finger>,
    set: Option<SharedSet>,
    lod: LevelOfDetail,
    detail: Detail,
}

#[wasm_bindgen]
impl RawFigure {
    pub fn human(config: &RawConfig) -> Option<Self> {
        let rig = FigureRig::human(&config.character.body.axes, config.character.body.capsule.height);
        attempt(|| Ok(Self::new(Figure::new(rig?, config.feet)?)))
    }

    /// `rest` has seven numbers for each bone: its pose in the root's space. A root's parent is -1.
    pub fn of_bones(config: &RawConfig, names: Vec<String>, parents: &[i32], rest: &[f32]) -> Option<Self> {
        let parents: Vec<Option<usize>> = parents.iter().map(|&parent| parent.try_into().ok()).collect();
        let (axes, (rest, _)) = (config.character.body.axes, rest.as_chunks::<7>());
        let rest_pose = |bone: usize| {
            rest.get(bone).map_or(Pose::IDENTITY, |&[x, y, z, rotation @ ..]| Pose::from_arrays([x, y, z], rotation))
        };
        attempt(|| {
            let bones = clamber_import::find_bones(&names, &parents, rest_pose)
                .map_err(|error| format!("the limbs were not found: {error}"))?;
            let is_backward = bones.faces_backward(&axes, rest_pose);
            let turn =
                Pose::new([0.0; 3], axes.orient(axes.forward() * if is_backward { -1.0 } else { 1.0 }, axes.up()));
            let rig = bones.rig(&axes, |bone| turn * rest_pose(bone))?;
            skeleton::check(rig.rest(), &config.character.body)?;
            let core = Figure::new(rig, config.feet)?;
            let fingers = bones.fingers(&rig, &names, &parents, |bone| turn * rest_pose(bone)).collect();
            Ok(Self { skeleton: Some((bones, is_backward)), fingers, ..Self::new(core) })
        })
    }

    /// In order: 1 if the skeleton faces backward, a bone index for each joint, and one for each humanoid bone (or -1).
    pub fn found(&self) -> Vec<i32> {
        let Some((map, is_backward)) = self.skeleton else { return Vec::new() };
        let bones =
            map.joints.0.map(Some).into_iter().chain(map.bones.0).map(|bone| bone.map_or(-1, |bone| bone as i32));
        [is_backward.into()].into_iter().chain(bones).collect()
    }

    /// Five numbers for each finger bone: side, bone index and bend (x, y, z).
    pub fn fingers(&self) -> Vec<f32> {
        self.fingers.iter().flat_map(|it| [it.side as f32, it.bone as f32, it.bend.x, it.bend.y, it.bend.z]).collect()
    }

    pub fn set_animations(&mut self, animations: &RawAnimations, character: &mut RawCharacter) {
        self.set = Some(animations.set.clone());
        character.animations = Some((animations.set.clone(), *self.core.rig()));
    }

    /// Fits the climbing config to this figure's limb lengths.
    pub fn fit(&self, config: &mut RawConfig) {
        let character = &mut config.character;
        character.climb = self.core.rig().fit(character.climb, character.body.capsule.height);
    }

    pub fn reset(&mut self) {
        self.core.reset();
    }

    /// Tape out: each bone's pose and velocities. Returns false before the first update.
    pub fn ragdoll(&self) -> bool {
        let tape = &mut Tape::default();
        let motions = self.core.ragdoll();
        for it in motions.iter().flat_map(|motions| &motions.0) {
            tape.put_pose(it.pose).put_vector(it.linear_velocity).put_vector(it.angular_velocity);
        }
        motions.is_some()
    }

    /// Tape in: the ragdoll's bodies. Tape out: every bone's pose.
    pub fn limp(&self) -> bool {
        succeeds(|| {
            let (bones, tape) = (self.core.limp(&read_bodies())?, &mut Tape::default());
            bones.0.into_iter().for_each(|bone| _ = tape.put_pose(bone));
            Ok(())
        })
    }

    /// Tape in: the ragdoll's bodies. Tape out: the position and forward direction of the root to stand at.
    pub fn get_up(&mut self, character: &RawCharacter) -> bool {
        succeeds(|| {
            let root = self.core.get_up(&read_bodies(), character.last_output.body.up)?;
            Tape::default().put_vector(root.position).put_vector(root.rotation * character.forward_axis());
            Ok(())
        })
    }

    pub fn is_getting_up(&self) -> bool {
        self.core.is_getting_up()
    }

    /// Whether the level of detail calls for an update. Tape in: `dt`, screen height, and whether it is on screen.
    /// Tape out, if due: the `dt` accumulated since the last update.
    pub fn is_due(&mut self, wakes: bool) -> Option<bool> {
        let tape = &mut Tape::default();
        let (dt, visibility) = (tape.number(), Visibility::new(tape.number(), tape.flag()));
        let mut lod = self.lod;
        if wakes {
            lod.wake();
        }
        let due = attempt(|| Ok(lod.advance(visibility, dt)?))?;
        (self.lod, self.detail) = (lod, due.map_or(self.detail, |due| due.detail));
        Some(due.inspect(|due| _ = Tape::default().put(due.dt)).is_some())
    }

    pub fn update(&mut self, world: &RawWorld, character: &RawCharacter, is_probed: bool, restarts: bool) -> bool {
        succeeds(|| {
            let PoseCall { dt, weights, foot_weight, follows_advice, look_at, aim_at, hand_targets, animated } =
                receive()?;
            let animated = animated.map(|joints| self.with_missing_hands(joints));
            let mut input = character.last_output.figure_input().with_weights(weights).with_animated(animated);
            (input.one_shot, input.look_at, input.aim_at, input.hand_targets) =
                (character.one_shot, look_at, aim_at, hand_targets);
            (input.foot_weights, input.detail) = ([foot_weight; 2], self.detail);
            input.striding = if follows_advice { Striding::AsAdvised } else { Striding::AsAnimated };
            let output = world.transact(&character.query_context, is_probed, &mut self.core, |figure, world| {
                if restarts {
                    figure.reset();
                }
                Ok(match &self.set {
                    Some(set) => figure.update_with_animations(world, &set.get(), &input, dt),
                    None => figure.update(world, &input, dt),
                }?)
            })?;
            send(PoseResult::new(&self.core, output));
            Ok(())
        })
    }
}

fn read_bodies() -> Bones<Option<Pose>> {
    let tape = &mut Tape::default();
    Bones::from_fn(|_| tape.flag().then(|| tape.pose()))
}

impl RawFigure {
    fn new(core: Figure) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let lod = LevelOfDetail::new(COUNT.fetch_add(1, Ordering::Relaxed));
        Self { core, skeleton: None, fingers: Vec::new(), set: None, lod, detail: Detail::Full }
    }

    /// A wrist with no bone of its own follows its forearm rigidly.
    fn with_missing_hands(&self, mut joints: Joints) -> Joints {
        let (rest, lacks) = (self.core.rig().rest(), |wrist: Joint| {
            self.skeleton.is_some_and(|(map, _)| map.bones[wrist.bone()].is_none())
        });
        for [_, elbow, wrist] in Joint::ARMS.into_iter().filter(|arm| lacks(arm[2])) {
            joints[wrist] = joints[elbow] * rest[elbow].inverse() * rest[wrist];
        }
        joints
    }
}
