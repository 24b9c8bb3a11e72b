//! The core's figure, on a skeleton.

use crate::character::ClamberCharacter;
use crate::complaint::Complaint;
use crate::convert::{ToCore, ToEngine, inverse, rigid_inverse};
use crate::family::{family, lineage};
use crate::reflect::dictionary_of;
use crate::world::{Filter, GodotWorld, Searcher, Space, node_of};
use clamber::figure::bones::BoneMap;
use clamber::figure::{Joint, Joints};
use clamber::{Axes, BodyConfig, ClimbConfig, Figure, FigureOutput, FigureWeights, FootIkConfig, Mode, Striding, Vec3};
use godot::classes::{Camera3D, Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use std::error::Error;

/// How far the fingers of a hand that holds on are opened toward their rest pose.
const OPEN_HAND: f32 = 0.85;
/// A character that is teleported or loaded further than this from its figure starts that afresh, in metres. A rollback is nearer.
const MAX_CORRECTION: f32 = 0.5;
/// The shares by which a skeleton's size may change in a frame and be steady, and in all and be the one that was measured.
const SAME_SIZE: [f32; 2] = [1e-4, 0.05];

/// Poses a skeleton after its animation: feet on the ground, hands on holds, and a walk for a model with no clips.
///
/// Make it a child of a [Skeleton3D] that is under a [ClamberCharacter]. The bones are found by the names of Godot's humanoid
/// profile, or by Mixamo's, Unreal's, Rigify's, KayKit's or VRoid's. A model that faces +Z is turned round.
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
    /// The skeleton's scale in the last frame.
    size: f32,
    /// It is made on the main thread, which a scene may not be.
    searcher: Option<Searcher>,
    complaints: [Complaint; 2],
    base: Base<SkeletonModifier3D>,
}

struct Bound {
    figure: Figure,
    bones: BoneMap,
    fingers: [Vec<usize>; 2],
    /// The skeleton that it was made for, and that one's version.
    skeleton: (InstanceId, u64),
    size: f32,
    /// The character's count of placements in the last frame, and where it would be now.
    last: Option<(u32, Vec3)>,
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
        let space = Space::of(&skeleton)?;
        let character = lineage(skeleton.clone().upcast()).find_map(|node| node.try_cast::<ClamberCharacter>().ok());
        let mut character = character.ok_or("its skeleton must be under a ClamberCharacter")?;
        if !self.measure(&mut skeleton, &character)? {
            return Ok(None);
        }
        let rig = self.bound.as_ref().filter(|_| self.fits_character).map(|bound| *bound.figure.rig());
        character.bind_mut().fit(rig);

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
        let placements = character.bind().placements;
        let last = bound.last.replace((placements, input.root.position));
        let is_far = |place: Vec3| (place + input.velocity * delta).distance(input.root.position) > MAX_CORRECTION;
        if last.is_some_and(|(count, place)| count != placements && is_far(place)) {
            bound.figure.reset();
        }
        // The skeleton is wherever the character is drawn.
        let origin = input.root.engine() * in_root(&skeleton, &character);
        let bones = bound.bones.joints;
        input.animated =
            Some(Joints::from_fn(|joint| (origin * skeleton.get_bone_global_pose(bones[joint] as i32)).core()));
        input.weights = weights;
        input.striding = if self.follows_advice { Striding::AsAdvised } else { Striding::AsAnimated };

        let world =
            GodotWorld::new(self.searcher.get_or_insert_default(), space, Filter::of(character.upcast()), is_drawn);
        let output = bound.figure.update(&world, &input, delta).map_err(|error| match error {
            clamber::Error::Invalid { field, .. } if field.starts_with("leg.") => misplaced(error),
            _ => error.to_string(),
        })?;
        bound.apply(&mut skeleton, origin, &output);
        Ok(Some(output))
    }

    /// Measures a skeleton that is new, or has settled at a new size. The answer is whether it can be posed: a game hides one, or
    /// grows it as it spawns, by a scale of zero.
    fn measure(
        &mut self,
        skeleton: &mut Gd<Skeleton3D>,
        character: &Gd<ClamberCharacter>,
    ) -> Result<bool, Box<dyn Error>> {
        let size = skeleton.get_global_basis().core().determinant().abs().cbrt();
        let is_near = |other: f32, share: f32| (other - size).abs() <= share * size;
        let is_steady = is_near(std::mem::replace(&mut self.size, size), SAME_SIZE[0]);
        if !size.is_normal() || !skeleton.get_global_position().is_finite() {
            return Ok(false);
        }
        let is_current =
            |bound: &Bound| bound.skeleton == version_of(skeleton) && (!is_steady || is_near(bound.size, SAME_SIZE[1]));
        if !self.bound.as_ref().is_some_and(is_current) {
            self.bound = None;
            self.bound = self
                .bind(skeleton, character)
                .map(Some)
                .or_else(|error| if is_steady { Err(error) } else { Ok(None) })?;
        }
        Ok(self.bound.is_some())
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

        let resting = skeleton.clone();
        let rest = |bone: usize| (in_root(&resting, character) * resting.get_bone_global_rest(bone as i32)).core();
        if bones.faces_backward(&Axes::Y_UP, rest) {
            let (mut model, root) = (model_of(skeleton, character), character.get_global_transform().core().engine());
            let turned = root * in_root(&model, character).rotated(Vector3::UP, std::f32::consts::PI);
            model.set_global_transform(turned);
            model.reset_physics_interpolation();
        }
        let rig = bones.rig(&Axes::Y_UP, rest).map_err(misplaced)?;
        rig.fit(ClimbConfig::DEFAULT, BodyConfig::DEFAULT.capsule.height).validate().map_err(misplaced)?;
        let figure = Figure::new(rig, FootIkConfig::DEFAULT).map_err(misplaced)?;
        let fingers = [0, 1].map(|side| bones.fingers(side, &names, &parents).collect());
        Ok(Bound { figure, bones, fingers, skeleton: version_of(skeleton), size: self.size, last: None })
    }
}

fn misplaced(error: clamber::Error) -> String {
    format!("its model must stand upright, with its soles at the character's origin: {error}")
}

/// With any scale of the character's.
fn in_root(node: &Node3D, character: &Node3D) -> Transform3D {
    rigid_inverse(character.get_global_transform().core().engine()) * node.get_global_transform()
}

/// The skeleton's highest ancestor under the character that is not a camera's pivot, or else the root of its imported scene.
fn model_of(skeleton: &Gd<Skeleton3D>, character: &Gd<ClamberCharacter>) -> Gd<Node3D> {
    let has_camera = |node: &Gd<Node>| family(node.clone()).any(|node| node.try_cast::<Camera3D>().is_ok());
    let under = lineage(skeleton.clone().upcast()).take_while(|node| character.is_ancestor_of(node));
    let parts = under.filter(|node| skeleton.get_owner().as_ref() == Some(node) || !has_camera(node));
    parts.filter_map(|node| node.try_cast().ok()).last().unwrap_or_else(|| skeleton.clone().upcast())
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
            if let Some(into_parent) = inverse(above).filter(|_| joint == Joint::Pelvis) {
                skeleton.set_bone_pose_position(bone, into_parent * posed.position.engine());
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
