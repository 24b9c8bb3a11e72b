//! The core's figure, on a skeleton.

mod binding;
mod clips;
mod ragdoll;

use crate::character::{ClamberCharacter, SharedSet};
use crate::convert::{ToCore, ToEngine};
use crate::log::{ErrorLatch, Outcome, log_error};
use crate::reflect::dictionary_of;
use crate::tree::{global_transform, self_and_ancestors};
use crate::world::{BroadPhase, Filter, GodotWorld, Space, node_of};
use binding::{SkeletonBinding, in_root_space, misplaced_model_error, version_of, visibility};
use clamber::figure::{FigureUpdate, Joint, LevelOfDetail, Visibility};
use clamber::{FigureOutput, FigureWeights, Mode, OneShot, Striding, Vec3};
use clips::Source;
use godot::classes::{AnimationLibrary, Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

/// The figure resets after a teleport or a load that moves it further than this, in metres. A rollback's correction is
/// smaller.
const MAX_CORRECTION: f32 = 0.5;
/// A skeleton's scale is steady if it changes by no more than this fraction in a frame.
const STEADY_SCALE_TOLERANCE: f32 = 1e-4;
/// A skeleton is measured again once its scale is steady, and differs from the measured one by more than this fraction.
const REBIND_SCALE_TOLERANCE: f32 = 0.05;

/// Poses a skeleton after its animation: feet on the ground, hands on holds, and a walk that is procedural or from
/// [member animations].
///
/// Make it a child of a [Skeleton3D] that is under a [ClamberCharacter]. The bones are found by the names of Godot's
/// humanoid profile, by Mixamo's, Unreal's, Rigify's, KayKit's or VRoid's, or by the skeleton's shape. A model that
/// faces +Z is turned round.
#[derive(GodotClass)]
#[class(init, base = SkeletonModifier3D)]
pub struct ClamberFigure {
    /// For other bone names: a map from [SkeletonProfileHumanoid]'s bones to the skeleton's.
    #[export]
    bone_map: Option<Gd<godot::classes::BoneMap>>,
    /// This skeleton's clips. It walks, runs, jumps and swims with them, and needs no [AnimationTree].
    #[export]
    animations: Option<Gd<AnimationLibrary>>,
    /// Overrides the roles that are detected for clips. It maps a clip's name to `ground`, `crouch`, `jump`, `fall`,
    /// `land`, `swim`, `tread` or `other`.
    #[export]
    clip_roles: VarDictionary,
    /// A file that `clamber animations` baked from any humanoid's clips, in place of [member animations].
    #[export(file = "*.set")]
    baked_animations: GString,
    /// A node for the head to turn to.
    #[export]
    look_target: NodePath,
    /// A node for the spine to aim at.
    #[export]
    aim_target: NodePath,
    /// A node for the left hand to close on, such as one on a rope.
    #[export]
    left_hand_target: NodePath,
    /// The same for the right hand.
    #[export]
    right_hand_target: NodePath,
    /// The weight of the figure's own standing, walking and jumping. Set it to 0 when an [AnimationTree] plays those.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    walk_weight: f32,
    /// The weight of the procedural poses for swimming, wall runs, and limbs that hang free in a climb.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    moves_weight: f32,
    /// The weight of the IK of hands and feet to their holds, and of the trunk posture that lets them reach.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    holds_weight: f32,
    /// The weight of the trunk's lean into a turn, and of its reactions to hits, shoves and pushing.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    lean_weight: f32,
    /// The weight of the head's turn toward where the body is going.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    look_weight: f32,
    /// The figure's overall weight on the left arm. At 0 the game controls that arm, as for a torch: it takes no hold,
    /// and plays the clip from [method play] or else the game's own animation.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    left_arm_weight: f32,
    /// The same for the right arm.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    right_arm_weight: f32,
    /// The same for the left leg.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    left_leg_weight: f32,
    /// The same for the right leg.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    right_leg_weight: f32,
    /// The same for the spine.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    spine_weight: f32,
    /// The same for the neck and the head.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    head_weight: f32,
    /// Turns on stride warping, so that strides fit stairs. The game must then apply [member advised_rate] and
    /// [member advised_speed].
    #[export]
    follows_advice: bool,
    /// Whether the character's climbing sizes, such as its hang height, are fitted to this skeleton's arms and legs.
    #[export]
    #[init(val = true)]
    fits_character: bool,
    /// Whether it is posed less often, and with fewer rays, while it is small on screen or off screen.
    #[export]
    #[init(val = true)]
    level_of_detail: bool,
    /// Stride warping: the suggested multiplier of the walk clip's playback rate, for the ground ahead.
    #[var(no_set)]
    #[init(val = 1.0)]
    advised_rate: f32,
    /// Stride warping: the suggested multiplier of the character's speed.
    #[var(no_set)]
    #[init(val = 1.0)]
    advised_speed: f32,
    output: Option<FigureOutput>,
    binding: Option<SkeletonBinding>,
    /// `None` if there are no animations, or they were refused.
    set: Option<SharedSet>,
    /// What `set` was loaded from: `animations`, the hash of `clip_roles`, and `baked_animations`.
    set_key: (Option<InstanceId>, u32, GString),
    /// The `bone_map` that the binding was made with.
    bound_map: Option<InstanceId>,
    /// The skeleton's scale in the last frame.
    scale: f32,
    /// The simulator, while it is limp.
    ragdoll: Option<InstanceId>,
    /// Created lazily on the main thread, as a scene may be built on another.
    broad_phase: Option<BroadPhase>,
    pose_errors: ErrorLatch,
    settings_errors: ErrorLatch,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ClamberFigure {
    /// A foot was planted: 0 is the left. `tag` is the ground's `clamber_tag`.
    #[signal]
    fn footstep(foot: i64, point: Vector3, normal: Vector3, ground: Option<Gd<Node3D>>, tag: u32);

    /// The clip that [method play] started has ended, or a move has interrupted it.
    #[signal]
    fn finished(clip: StringName);

    /// Plays one of its clips over its walk. Unless `upper_body` is set, the clip's root motion moves the character,
    /// and the stick does not. If the clip is refused, it logs why and returns false.
    #[func]
    fn play(
        &mut self,
        clip: GString,
        #[opt(default = false)] upper_body: bool,
        #[opt(default = false)] looping: bool,
        #[opt(default = 1.0)] speed: f32,
    ) -> bool {
        let mut start = || -> Outcome {
            let (skeleton, mut character) = self.skeleton_and_character()?;
            let set = self.load_set(&skeleton).ok_or("it has no `animations`")?;
            let started = OneShot::new(&set.get(), &clip.to_string())?
                .with_upper_body(upper_body)
                .with_looping(looping)
                .with_speed(speed);
            started.validate()?;
            character.bind_mut().playback.one_shot = started;
            Ok(())
        };
        let result = start();
        self.report(&format!("`{clip}` is not played"), result)
    }

    /// Stops the clip that [method play] started, without emitting `finished`.
    #[func]
    fn stop(&mut self) {
        self.skeleton_and_character()
            .into_iter()
            .for_each(|(_, mut character)| character.bind_mut().playback.one_shot = OneShot::DEFAULT);
    }

    /// The name of the clip that [method play] started, or empty once it has ended.
    #[func]
    fn get_playing(&self) -> StringName {
        self.name_of(
            self.skeleton_and_character().ok().and_then(|(_, character)| character.bind().playback.one_shot.clip),
        )
    }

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
        let output = self.pose_errors.log_once(node, result).flatten();
        let finished = self
            .skeleton_and_character()
            .ok()
            .and_then(|(_, mut character)| character.bind_mut().playback.finished.take());
        if let Some(name) = finished.map(|clip| self.name_of(Some(clip))) {
            self.signals().finished().emit(&name);
        }
        let Some(output) = output else { return };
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
    /// Logs any error after `context`, and returns whether there was none.
    fn report(&self, context: &str, result: Outcome) -> bool {
        result.inspect_err(|error| log_error(self.base().instance_id(), format_args!("{context}: {error}"))).is_ok()
    }

    fn skeleton_and_character(&self) -> Result<(Gd<Skeleton3D>, Gd<ClamberCharacter>), &'static str> {
        let skeleton = self.base().get_parent().and_then(|parent| parent.try_cast::<Skeleton3D>().ok());
        let skeleton = skeleton.ok_or("it must be a child of a Skeleton3D")?;
        let character = self_and_ancestors(skeleton.clone().upcast()).find_map(|node| node.try_cast().ok());
        Ok((skeleton, character.ok_or("its skeleton must be under a ClamberCharacter")?))
    }

    fn name_of(&self, clip: Option<u32>) -> StringName {
        let clip = self.set.as_ref().zip(clip).and_then(|(set, clip)| set.get().clips().nth(clip as usize));
        clip.map_or("", |clip| clip.name).into()
    }

    /// The animation set, baked or read again if the properties that define it have changed.
    fn load_set(&mut self, skeleton: &Skeleton3D) -> Option<SharedSet> {
        let set_key =
            (self.animations.as_ref().map(Gd::instance_id), self.clip_roles.hash_u32(), self.baked_animations.clone());
        if std::mem::replace(&mut self.set_key, set_key) != self.set_key {
            let file = (!self.baked_animations.is_empty()).then(|| Source::File(self.baked_animations.to_string()));
            let library =
                |it| Source::of_library(it, &self.clip_roles, skeleton, |bone| self.bone_name(skeleton, bone));
            let loaded =
                file.or_else(|| self.animations.as_ref().map(library)).map(|source| source.load(skeleton)).transpose();
            let refuse =
                |error: &_| log_error(self.base().instance_id(), format_args!("its animations are refused: {error}"));
            self.set = loaded.inspect_err(refuse).ok().flatten();
        }
        self.set.clone()
    }

    fn bone_name(&self, skeleton: &Skeleton3D, bone: i32) -> String {
        let name = skeleton.get_bone_name(bone);
        let mapped = self.bone_map.as_ref().map(|map| map.find_profile_bone_name(&StringName::from(&name)));
        mapped.filter(|mapped| !mapped.is_empty()).map_or(name.to_string(), |mapped| mapped.to_string())
    }

    /// The world-space targets of the look, the aim, the left hand and the right hand.
    fn targets(&self, is_interpolated: bool) -> [Option<Vec3>; 4] {
        [&self.look_target, &self.aim_target, &self.left_hand_target, &self.right_hand_target].map(|path| {
            let node = (!path.is_empty()).then(|| self.base().try_get_node_as::<Node3D>(path))??;
            Some(global_transform(node, is_interpolated).origin.core())
        })
    }

    fn pose(&mut self, delta: f32) -> Outcome<Option<FigureOutput>> {
        if self.base().get_skeleton().is_some_and(|skeleton| skeleton.get_bone_count() == 0) {
            return Ok(None);
        }
        let (mut skeleton, mut character) = self.skeleton_and_character()?;
        let Some(update) = self.due_update(&mut skeleton, &character, delta)? else { return Ok(None) };
        let (space, delta) = (Space::of(&skeleton)?, update.dt);
        if !self.bind_skeleton(&skeleton, &character)? {
            return Ok(None);
        }
        let rig = self.binding.as_ref().filter(|_| self.fits_character).map(|binding| *binding.figure.rig());
        character.bind_mut().fit(rig);
        let set = self.load_set(&skeleton);
        character.bind_mut().playback.set_and_rig =
            set.clone().zip(self.binding.as_ref().map(|binding| *binding.figure.rig()));

        let engine = Engine::singleton();
        let is_interpolated = !engine.is_in_physics_frame() && character.is_physics_interpolated_and_enabled();
        let t = if is_interpolated { engine.get_physics_interpolation_fraction() as f32 } else { 1.0 };
        let (node, weights, [look_at, aim_at, hands @ ..]) =
            (self.base().instance_id(), self.weights(), self.targets(is_interpolated));
        let (Some(binding), Some((mut input, feet))) = (&mut self.binding, character.bind().figure_input(t)) else {
            return Ok(None);
        };
        if self.ragdoll.is_some() {
            if input.mode == Mode::Host {
                return Ok(None);
            }
            Self::abandon_ragdoll(self.ragdoll.take());
            binding.figure.reset();
        }
        if input.mode == Mode::Host {
            input.root = character.get_global_transform_interpolated().core();
        }
        if *binding.figure.config() != feet {
            self.settings_errors.log_once(node, binding.figure.set_config(feet));
        }
        let placements = character.bind().placements;
        let last = binding.last.replace((placements, input.root.position));
        let is_far = |place: Vec3| (place + input.velocity * delta).distance(input.root.position) > MAX_CORRECTION;
        if last.is_some_and(|(count, place)| count != placements && is_far(place)) {
            binding.figure.reset();
        }
        // The skeleton's world transform, under the interpolated root.
        let origin = input.root.engine() * in_root_space(&skeleton, &character);
        input.animated =
            Some(binding.bones.posed_joints(|bone| (origin * skeleton.get_bone_global_pose(bone as i32)).core()));
        // Leave a suspended body's pose alone if the game animates it.
        if input.mode == Mode::Host && (weights.walk < 1.0 || input.is_posed_by_game(binding.figure.rig())) {
            binding.figure.reset();
            return Ok(None);
        }
        (input.weights, input.look_at, input.aim_at, input.hand_targets) = (weights, look_at, aim_at, hands);
        input.detail = update.detail;
        input.striding = if self.follows_advice { Striding::AsAdvised } else { Striding::AsAnimated };

        let world = GodotWorld::new(
            self.broad_phase.get_or_insert_default(),
            space,
            Filter::of(character.upcast()),
            is_interpolated,
        );
        let output = match set {
            Some(set) => binding.figure.update_with_animations(&world, &set.get(), &input, delta),
            None => binding.figure.update(&world, &input, delta),
        };
        let output = output.map_err(|error| match error {
            clamber::Error::Invalid { field, .. } if field.starts_with("leg.") => misplaced_model_error(error),
            _ => error.to_string(),
        })?;
        binding.apply(&mut skeleton, origin, &output);
        Ok(Some(output))
    }

    /// The update that the level of detail calls for in this frame. With none due, it reapplies the last pose.
    fn due_update(
        &mut self,
        skeleton: &mut Gd<Skeleton3D>,
        character: &Gd<ClamberCharacter>,
        delta: f32,
    ) -> Result<Option<FigureUpdate>, clamber::Error> {
        let Some(binding) = self.binding.as_mut().filter(|binding| binding.skeleton == version_of(skeleton)) else {
            return LevelOfDetail::new(0).advance(Visibility::FULL, delta);
        };
        let is_continuous = binding.last.is_some_and(|(placements, _)| placements == character.bind().placements);
        let seen = match self.level_of_detail && is_continuous && self.ragdoll.is_none() {
            true => visibility(character, 2.0 * binding.figure.rig().rest()[Joint::Pelvis].position.y),
            false => Visibility::FULL,
        };
        let update = binding.lod.advance(seen, delta)?;
        if update.is_some() {
            binding.clear_held_pose()
        } else {
            binding.apply_held_pose(skeleton)
        }
        Ok(update)
    }

    /// Binds to a skeleton that is new, or has settled at a new scale. Returns whether it can be posed: a game may
    /// scale one to zero, to hide it or to grow it as it spawns.
    fn bind_skeleton(&mut self, skeleton: &Gd<Skeleton3D>, character: &Gd<ClamberCharacter>) -> Outcome<bool> {
        let scale = skeleton.get_global_basis().core().determinant().abs().cbrt();
        let is_near = |other: f32, tolerance: f32| (other - scale).abs() <= tolerance * scale;
        let is_steady = is_near(std::mem::replace(&mut self.scale, scale), STEADY_SCALE_TOLERANCE);
        if !scale.is_normal() || !skeleton.get_global_position().is_finite() {
            return Ok(false);
        }
        let is_current = |binding: &SkeletonBinding| {
            binding.skeleton == version_of(skeleton) && (!is_steady || is_near(binding.scale, REBIND_SCALE_TOLERANCE))
        };
        let map = self.bone_map.as_ref().map(Gd::instance_id);
        if std::mem::replace(&mut self.bound_map, map) != map || !self.binding.as_ref().is_some_and(is_current) {
            let names: Vec<String> =
                (0..skeleton.get_bone_count()).map(|bone| self.bone_name(skeleton, bone)).collect();
            (self.binding, self.set_key) = Default::default();
            let binding = SkeletonBinding::new(skeleton, &names, &character.clone().upcast(), scale);
            self.binding = binding.map(Some).or_else(|error| if is_steady { Err(error) } else { Ok(None) })?;
        }
        Ok(self.binding.is_some())
    }

    fn weights(&self) -> FigureWeights {
        (FigureWeights::DEFAULT.with_walk(self.walk_weight).with_moves(self.moves_weight))
            .with_holds(self.holds_weight)
            .with_lean(self.lean_weight)
            .with_look(self.look_weight)
            .with_left_arm(self.left_arm_weight)
            .with_right_arm(self.right_arm_weight)
            .with_left_leg(self.left_leg_weight)
            .with_right_leg(self.right_leg_weight)
            .with_spine(self.spine_weight)
            .with_head(self.head_weight)
    }
}
