//! The core's figure, on a skeleton.

use crate::character::ClamberCharacter;
use crate::complaint::Complaint;
use crate::convert::{ToCore, ToEngine};
use crate::reflect::dictionary_of;
use crate::world::{Searcher, node_of};
use clamber::figure::bones::BoneMap;
use clamber::figure::{Joint, Joints};
use clamber::{Axes, Figure, FigureOutput, FigureWeights, FootIkConfig, Mode, Striding};
use godot::classes::{Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use std::error::Error;

/// How far the fingers of a hand that holds on are opened toward their rest pose.
const OPEN_HAND: f32 = 0.85;

/// Poses a skeleton after its animation: feet on the ground, hands on holds, and a walk for a model with no clips.
///
/// Make it a child of a [Skeleton3D] that is under a [ClamberCharacter]. The bones are found by the names of Godot's humanoid
/// profile, or by Mixamo's, Unreal's, Rigify's, KayKit's or VRoid's. A skeleton that faces +Z is turned round.
#[derive(GodotClass)]
#[class(init, base = SkeletonModifier3D)]
pub struct ClamberFigure {
    /// For other names: a map from [SkeletonProfileHumanoid]'s bones to the skeleton's.
    #[export]
    bone_map: Option<Gd<godot::classes::BoneMap>>,
    /// How much of standing, walking and jumping is by formula. Set it to 0 when the model has clips for those.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    walk_weight: f32,
    /// How much of swimming, wall runs and limbs that hang free is by formula.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    moves_weight: f32,
    /// How firmly hands and feet go to their holds.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    holds_weight: f32,
    /// How much the trunk leans into a turn.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    lean_weight: f32,
    /// How much the head looks to where the body is going.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    look_weight: f32,
    /// Whether the game follows [member advised_rate] and [member advised_speed]. Strides then fit the stairs.
    #[export]
    follows_advice: bool,
    /// Whether the character's reach is fitted to this skeleton's arms and legs.
    #[export]
    #[init(val = true)]
    fits_character: bool,
    /// What to multiply the walk clip's rate by, for the ground ahead.
    #[var(no_set)]
    #[init(val = 1.0)]
    advised_rate: f32,
    /// What to multiply the character's speed by.
    #[var(no_set)]
    #[init(val = 1.0)]
    advised_speed: f32,
    output: Option<FigureOutput>,
    bound: Option<Bound>,
    searcher: Searcher,
    complaints: [Complaint; 2],
    base: Base<SkeletonModifier3D>,
}

struct Bound {
    figure: Figure,
    bones: BoneMap,
    fingers: [Vec<usize>; 2],
    /// The skeleton that it was made for, and that one's version.
    skeleton: (InstanceId, u64),
}

#[godot_api]
impl ClamberFigure {
    /// A foot was planted: 0 is the left. `tag` is the ground's `clamber_tag`.
    #[signal]
    fn footstep(foot: i64, point: Vector3, normal: Vector3, ground: Option<Gd<Node3D>>, tag: u32);

    /// Every output of the last pose, in world space, such as `get_output().joints.head` or
    /// `get_output().feet.feet[0].planted`. Each call builds the dictionary. It is empty until the first pose.
    #[func]
    fn get_output(&self) -> VarDictionary {
        self.output.map(dictionary_of).unwrap_or_default()
    }
}

#[godot_api]
impl ISkeletonModifier3D for ClamberFigure {
    fn process_modification_with_delta(&mut self, delta: f64) {
        let (node, result) = (self.base().instance_id(), self.pose(delta as f32));
        let Some(output) = self.complaints[0].note(node, result).flatten() else { return };
        self.output = Some(output);
        (self.advised_rate, self.advised_speed) = (output.feet.pace.rate, output.feet.pace.speed);
        for (foot, output) in (0..).zip(&output.feet.feet) {
            if let Some(step) = output.footstep.filter(|step| step.planted) {
                let ground = node_of(step.surface);
                self.signals().footstep().emit(
                    foot,
                    step.point.engine(),
                    step.normal.engine(),
                    ground.as_ref(),
                    step.tag,
                );
            }
        }
    }
}

impl ClamberFigure {
    fn pose(&mut self, delta: f32) -> Result<Option<FigureOutput>, Box<dyn Error>> {
        let mut skeleton = self.base().get_skeleton().ok_or("it must be a child of a Skeleton3D")?;
        if skeleton.get_bone_count() == 0 {
            return Ok(None);
        }
        let mut above = std::iter::successors(skeleton.get_parent(), |node| node.get_parent());
        let character = above.find_map(|node| node.try_cast::<ClamberCharacter>().ok());
        let mut character = character.ok_or("its skeleton must be under a ClamberCharacter")?;
        if self.bound.as_ref().is_none_or(|bound| bound.skeleton != version_of(&skeleton)) {
            self.bound = None;
            let bound = self.bound.insert(self.bind(&mut skeleton, &character)?);
            character.bind_mut().rig = self.fits_character.then_some(*bound.figure.rig());
        }

        let engine = Engine::singleton();
        let is_drawn = !engine.is_in_physics_frame() && character.is_physics_interpolated_and_enabled();
        let share = if is_drawn { engine.get_physics_interpolation_fraction() as f32 } else { 1.0 };
        let (node, weights) = (self.base().instance_id(), self.weights());
        let (Some(bound), Some((mut input, feet))) = (&mut self.bound, character.bind().figure_input(share)) else {
            return Ok(None);
        };
        if input.mode == Mode::Host {
            bound.figure.reset();
            return Ok(None);
        }
        if *bound.figure.config() != feet {
            self.complaints[1].note(node, bound.figure.set_config(feet));
        }
        // The skeleton is wherever the character is drawn.
        let origin =
            input.root.engine() * character.get_global_transform().affine_inverse() * skeleton.get_global_transform();
        let bones = bound.bones.joints;
        input.animated =
            Some(Joints::from_fn(|joint| (origin * skeleton.get_bone_global_pose(bones[joint] as i32)).core()));
        input.weights = weights;
        input.striding = if self.follows_advice { Striding::AsAdvised } else { Striding::AsAnimated };

        let (mask, ignored) = character.bind().filter();
        let world = self.searcher.world(character.get_world_3d(), mask, ignored)?;
        let output = bound.figure.update(&if is_drawn { world.interpolated() } else { world }, &input, delta)?;
        bound.apply(&mut skeleton, origin, &output);
        Ok(Some(output))
    }

    fn weights(&self) -> FigureWeights {
        (FigureWeights::DEFAULT.with_walk(self.walk_weight).with_moves(self.moves_weight))
            .with_holds(self.holds_weight)
            .with_lean(self.lean_weight)
            .with_look(self.look_weight)
    }

    fn bind(&self, skeleton: &mut Gd<Skeleton3D>, character: &Gd<ClamberCharacter>) -> Result<Bound, Box<dyn Error>> {
        let name_of = |bone: i32| {
            let name = skeleton.get_bone_name(bone);
            let mapped = self.bone_map.as_ref().map(|map| map.find_profile_bone_name(&StringName::from(&name)));
            mapped.filter(|mapped| !mapped.is_empty()).map_or(name.to_string(), |mapped| mapped.to_string())
        };
        let names: Vec<String> = (0..skeleton.get_bone_count()).map(name_of).collect();
        let parents: Vec<_> =
            (0..skeleton.get_bone_count()).map(|bone| skeleton.get_bone_parent(bone).try_into().ok()).collect();
        let bones = BoneMap::find(&names, &parents).map_err(|error| {
            format!("its limbs were not found ({error}). Give it a `bone_map`: the bones are {}", names.join(", "))
        })?;

        let (root, resting) = (character.get_global_transform(), skeleton.clone());
        let in_root = || root.affine_inverse() * resting.get_global_transform();
        let rest = |bone: usize| (in_root() * resting.get_bone_global_rest(bone as i32)).core();
        if bones.faces_backward(&Axes::Y_UP, rest) {
            skeleton.set_global_transform(root * in_root().rotated(Vector3::UP, std::f32::consts::PI));
            skeleton.reset_physics_interpolation();
        }
        let figure = Figure::new(bones.rig(&Axes::Y_UP, rest)?, FootIkConfig::DEFAULT)?;
        let fingers = [0, 1].map(|side| bones.fingers(side, &names, &parents).collect());
        Ok(Bound { figure, bones, fingers, skeleton: version_of(skeleton) })
    }
}

fn version_of(skeleton: &Gd<Skeleton3D>) -> (InstanceId, u64) {
    (skeleton.instance_id(), skeleton.get_version())
}

impl Bound {
    fn apply(&self, skeleton: &mut Gd<Skeleton3D>, origin: Transform3D, output: &FigureOutput) {
        for joint in Joint::ALL {
            let (bone, posed) = (self.bones.joints[joint] as i32, output.joints[joint]);
            let parent = skeleton.get_bone_parent(bone);
            let above = if parent < 0 { origin } else { origin * skeleton.get_bone_global_pose(parent) };
            if joint == Joint::Pelvis {
                skeleton.set_bone_pose_position(bone, above.affine_inverse() * posed.position.engine());
            }
            skeleton.set_bone_pose_rotation(bone, (above.core().rotation.conjugate() * posed.rotation).engine());
        }
        for (fingers, open) in self.fingers.iter().zip(output.open_hands).filter(|(_, open)| *open > 0.0) {
            for bone in fingers.iter().map(|&bone| bone as i32) {
                let [now, rest] =
                    [skeleton.get_bone_pose(bone), skeleton.get_bone_rest(bone)].map(|it| it.core().rotation);
                skeleton.set_bone_pose_rotation(bone, now.slerp(rest, OPEN_HAND * open).engine());
            }
        }
    }
}
