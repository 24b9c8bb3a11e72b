//! The core's figure, on a skeleton.

mod bound;
mod clips;
mod ragdoll;

use crate::character::{ClamberCharacter, SharedSet};
use crate::complaint::{Complaint, complain};
use crate::convert::{ToCore, ToEngine};
use crate::family::lineage;
use crate::reflect::dictionary_of;
use crate::world::{Filter, GodotWorld, Searcher, Space, node_of};
use bound::{Bound, in_root, misplaced, version_of, visibility};
use clamber::figure::{FigureUpdate, Joint, LevelOfDetail, Visibility};
use clamber::{FigureOutput, FigureWeights, Mode, OneShot, Striding, Vec3};
use clips::Source;
use godot::classes::{AnimationLibrary, Engine, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use std::error::Error;

/// A character that is teleported or loaded further than this from its figure starts that afresh, in metres. A rollback is nearer.
const MAX_CORRECTION: f32 = 0.5;
/// The shares by which a skeleton's size may change in a frame and be steady, and in all and be the one that was measured.
const SAME_SIZE: [f32; 2] = [1e-4, 0.05];

/// Poses a skeleton after its animation: feet on the ground, hands on holds, and a walk from [member animations] or from no clips.
///
/// Make it a child of a [Skeleton3D] that is under a [ClamberCharacter]. The bones are found by the names of Godot's humanoid
/// profile, by Mixamo's, Unreal's, Rigify's, KayKit's or VRoid's, or by the skeleton's shape. A model that faces +Z is turned round.
#[derive(GodotClass)]
#[class(init, base = SkeletonModifier3D)]
pub struct ClamberFigure {
    /// For other names: a map from [SkeletonProfileHumanoid]'s bones to the skeleton's.
    #[export]
    bone_map: Option<Gd<godot::classes::BoneMap>>,
    /// This skeleton's clips. It walks, runs, jumps and swims with them, and needs no [AnimationTree].
    #[export]
    animations: Option<Gd<AnimationLibrary>>,
    /// From the name of one of those to what it is for, whatever it would be taken for: `ground`, `crouch`, `jump`, `fall`, `land`,
    /// `swim`, `tread` or `other`.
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
    /// How much of standing, walking and jumping is the figure's. Set it to 0 when an [AnimationTree] plays those.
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
    /// At 0 the game keeps the left arm, as for a torch: it takes no hold, and is as [method play] or the game's animation has it.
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
    /// The same for the head.
    #[export(range = (0.0, 1.0))]
    #[init(val = 1.0)]
    head_weight: f32,
    /// Whether the game follows [member advised_rate] and [member advised_speed]. Strides then fit the stairs.
    #[export]
    follows_advice: bool,
    /// Whether the character's reach is fitted to this skeleton's arms and legs.
    #[export]
    #[init(val = true)]
    fits_character: bool,
    /// Whether it is posed less often, and with fewer rays, while it is small in its viewport or out of that.
    #[export]
    #[init(val = true)]
    level_of_detail: bool,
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
    /// The set, and what it was asked for with. It is `None` if that was refused.
    set: Option<SharedSet>,
    asked: (Option<InstanceId>, u32, GString),
    /// The skeleton's scale in the last frame.
    size: f32,
    is_limp: bool,
    /// It is made on the main thread, which a scene may not be.
    searcher: Option<Searcher>,
    complaints: [Complaint; 2],
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ClamberFigure {
    /// A foot was planted: 0 is the left. `tag` is the ground's `clamber_tag`.
    #[signal]
    fn footstep(foot: i64, point: Vector3, normal: Vector3, ground: Option<Gd<Node3D>>, tag: u32);

    /// The clip that [method play] started has ended, by itself or as a move took the body.
    #[signal]
    fn finished(clip: StringName);

    /// Plays one of its clips over its own walk. On the whole body, the clip's root motion moves the character, and the stick does
    /// not. If it is refused, the log says why, and the answer is false.
    #[func]
    fn play(
        &mut self,
        clip: GString,
        #[opt(default = false)] upper_body: bool,
        #[opt(default = false)] looping: bool,
        #[opt(default = 1.0)] speed: f32,
    ) -> bool {
        let mut start = || -> Result<(), Box<dyn Error>> {
            let (skeleton, mut character) = self.family()?;
            let set = self.load_set(&skeleton).ok_or("it has no `animations`")?;
            let started = OneShot::new(&set.get(), &clip.to_string())?
                .with_upper_body(upper_body)
                .with_looping(looping)
                .with_speed(speed);
            started.validate()?;
            character.bind_mut().performance.one_shot = started;
            Ok(())
        };
        start()
            .inspect_err(|error| complain(self.base().instance_id(), format_args!("`{clip}` is not played: {error}")))
            .is_ok()
    }

    /// Ends that clip, with no signal.
    #[func]
    fn stop(&mut self) {
        self.family()
            .into_iter()
            .for_each(|(_, mut character)| character.bind_mut().performance.one_shot = OneShot::DEFAULT);
    }

    /// The name of that clip, or empty.
    #[func]
    fn get_playing(&self) -> StringName {
        self.name_of(self.family().ok().and_then(|(_, character)| character.bind().performance.one_shot.clip))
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
        let output = self.complaints[0].note(node, result).flatten();
        let finished =
            self.family().ok().and_then(|(_, mut character)| character.bind_mut().performance.finished.take());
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
    fn family(&self) -> Result<(Gd<Skeleton3D>, Gd<ClamberCharacter>), &'static str> {
        let skeleton = self.base().get_parent().and_then(|parent| parent.try_cast::<Skeleton3D>().ok());
        let skeleton = skeleton.ok_or("it must be a child of a Skeleton3D")?;
        let character = lineage(skeleton.clone().upcast()).find_map(|node| node.try_cast().ok());
        Ok((skeleton, character.ok_or("its skeleton must be under a ClamberCharacter")?))
    }

    fn name_of(&self, clip: Option<u32>) -> StringName {
        let clip = self.set.as_ref().zip(clip).and_then(|(set, clip)| set.get().clips().nth(clip as usize));
        clip.map_or("", |clip| clip.name).into()
    }

    /// Bakes or reads it again if its properties have changed.
    fn load_set(&mut self, skeleton: &Skeleton3D) -> Option<SharedSet> {
        let asked =
            (self.animations.as_ref().map(Gd::instance_id), self.clip_roles.hash_u32(), self.baked_animations.clone());
        if std::mem::replace(&mut self.asked, asked) != self.asked {
            let file = (!self.baked_animations.is_empty()).then(|| Source::File(self.baked_animations.to_string()));
            let library =
                |it| Source::of_library(it, &self.clip_roles, skeleton, |bone| self.bone_name(skeleton, bone));
            let loaded =
                file.or_else(|| self.animations.as_ref().map(library)).map(|source| source.load(skeleton)).transpose();
            let refuse =
                |error: &_| complain(self.base().instance_id(), format_args!("its animations are refused: {error}"));
            self.set = loaded.inspect_err(refuse).ok().flatten();
        }
        self.set.clone()
    }

    fn bone_name(&self, skeleton: &Skeleton3D, bone: i32) -> String {
        let name = skeleton.get_bone_name(bone);
        let mapped = self.bone_map.as_ref().map(|map| map.find_profile_bone_name(&StringName::from(&name)));
        mapped.filter(|mapped| !mapped.is_empty()).map_or(name.to_string(), |mapped| mapped.to_string())
    }

    /// Where the look, the aim and each hand are sent.
    fn targets(&self, is_drawn: bool) -> [Option<Vec3>; 4] {
        [&self.look_target, &self.aim_target, &self.left_hand_target, &self.right_hand_target].map(|path| {
            let mut node = (!path.is_empty()).then(|| self.base().try_get_node_as::<Node3D>(path))??;
            let place = if is_drawn { node.get_global_transform_interpolated() } else { node.get_global_transform() };
            Some(place.origin.core())
        })
    }

    fn pose(&mut self, delta: f32) -> Result<Option<FigureOutput>, Box<dyn Error>> {
        if self.base().get_skeleton().is_some_and(|skeleton| skeleton.get_bone_count() == 0) {
            return Ok(None);
        }
        let (mut skeleton, mut character) = self.family()?;
        let Some(update) = self.due_update(&mut skeleton, &character, delta)? else { return Ok(None) };
        let (space, delta) = (Space::of(&skeleton)?, update.dt);
        if !self.measure(&skeleton, &character)? {
            return Ok(None);
        }
        let rig = self.bound.as_ref().filter(|_| self.fits_character).map(|bound| *bound.figure.rig());
        character.bind_mut().fit(rig);
        let set = self.load_set(&skeleton);
        character.bind_mut().performance.repertoire =
            set.clone().zip(self.bound.as_ref().map(|bound| *bound.figure.rig()));

        let engine = Engine::singleton();
        let is_drawn = !engine.is_in_physics_frame() && character.is_physics_interpolated_and_enabled();
        let share = if is_drawn { engine.get_physics_interpolation_fraction() as f32 } else { 1.0 };
        let (node, weights, [look_at, aim_at, hands @ ..]) =
            (self.base().instance_id(), self.weights(), self.targets(is_drawn));
        let (Some(bound), Some((mut input, feet))) = (&mut self.bound, character.bind().figure_input(share)) else {
            return Ok(None);
        };
        self.is_limp &= input.mode == Mode::Host;
        if self.is_limp {
            return Ok(None);
        }
        if input.mode == Mode::Host {
            input.root = character.get_global_transform_interpolated().core();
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
        input.animated =
            Some(bound.bones.posed_joints(|bone| (origin * skeleton.get_bone_global_pose(bone as i32)).core()));
        // A suspended body is the game's to pose, if it will.
        if input.mode == Mode::Host && (weights.walk < 1.0 || input.is_posed_by_game(bound.figure.rig())) {
            bound.figure.reset();
            return Ok(None);
        }
        (input.weights, input.look_at, input.aim_at, input.hand_targets) = (weights, look_at, aim_at, hands);
        input.detail = update.detail;
        input.striding = if self.follows_advice { Striding::AsAdvised } else { Striding::AsAnimated };

        let world =
            GodotWorld::new(self.searcher.get_or_insert_default(), space, Filter::of(character.upcast()), is_drawn);
        let output = match set {
            Some(set) => bound.figure.update_with_animations(&world, &set.get(), &input, delta),
            None => bound.figure.update(&world, &input, delta),
        };
        let output = output.map_err(|error| match error {
            clamber::Error::Invalid { field, .. } if field.starts_with("leg.") => misplaced(error),
            _ => error.to_string(),
        })?;
        bound.apply(&mut skeleton, origin, &output);
        Ok(Some(output))
    }

    /// With none due, the last pose is put back on the bones.
    fn due_update(
        &mut self,
        skeleton: &mut Gd<Skeleton3D>,
        character: &Gd<ClamberCharacter>,
        delta: f32,
    ) -> Result<Option<FigureUpdate>, clamber::Error> {
        let Some(bound) = self.bound.as_mut().filter(|bound| bound.skeleton == version_of(skeleton)) else {
            return LevelOfDetail::new(0).advance(Visibility::FULL, delta);
        };
        let has_stayed = bound.last.is_some_and(|(placements, _)| placements == character.bind().placements);
        let seen = match self.level_of_detail && has_stayed && !self.is_limp {
            true => visibility(character, 2.0 * bound.figure.rig().rest()[Joint::Pelvis].position.y),
            false => Visibility::FULL,
        };
        let update = bound.level.advance(seen, delta)?;
        if update.is_some() {
            bound.release()
        } else {
            bound.hold(skeleton)
        }
        Ok(update)
    }

    /// Measures a skeleton that is new, or has settled at a new size. The answer is whether it can be posed: a game hides one, or
    /// grows it as it spawns, by a scale of zero.
    fn measure(&mut self, skeleton: &Gd<Skeleton3D>, character: &Gd<ClamberCharacter>) -> Result<bool, Box<dyn Error>> {
        let size = skeleton.get_global_basis().core().determinant().abs().cbrt();
        let is_near = |other: f32, share: f32| (other - size).abs() <= share * size;
        let is_steady = is_near(std::mem::replace(&mut self.size, size), SAME_SIZE[0]);
        if !size.is_normal() || !skeleton.get_global_position().is_finite() {
            return Ok(false);
        }
        let is_current =
            |bound: &Bound| bound.skeleton == version_of(skeleton) && (!is_steady || is_near(bound.size, SAME_SIZE[1]));
        if !self.bound.as_ref().is_some_and(is_current) {
            let names: Vec<String> =
                (0..skeleton.get_bone_count()).map(|bone| self.bone_name(skeleton, bone)).collect();
            (self.bound, self.asked) = Default::default();
            let bound = Bound::new(skeleton, &names, &character.clone().upcast(), size);
            self.bound = bound.map(Some).or_else(|error| if is_steady { Err(error) } else { Ok(None) })?;
        }
        Ok(self.bound.is_some())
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
