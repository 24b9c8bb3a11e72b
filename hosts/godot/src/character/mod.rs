//! The character node.

mod body;
mod buttons;
mod follow;
mod habits;
mod network;
mod own_moves;
mod performance;
mod show;
mod step;
mod timeline;
mod written;

pub use performance::SharedSet;

use crate::behavior::ClamberBehavior;
use crate::capsule::CapsuleNode;
use crate::complaint::{Complaint, complain};
use crate::convert::ToCore;
use crate::reflect::dictionary_of;
use crate::routes::ClamberRoutes;
use crate::settings::ClamberSettings;
use crate::weak::Weak;
use crate::world::{Searcher, node_of};
use clamber::moves::scripted::ScriptState;
use clamber::{Character, CharacterConfig, CharacterOutput, FigureInput, FigureRig, Mode, SurfaceId, Vec3, WallStick};
use clamber_planner::Navigator;
use godot::classes::notify::Node3DNotification;
use godot::classes::{CharacterBody3D, Engine, ICharacterBody3D};
use godot::prelude::*;
use std::error::Error;
use std::rc::Rc;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// A character that walks, climbs and swims. Its origin is at its soles, and it faces -Z.
///
/// Set its input from `_physics_process`, and it steps straight afterward. It brings its own capsule and moves itself, so
/// it needs no `move_and_slide`. Set its position to teleport it, its rotation to turn it, and its `velocity` to launch it.
#[derive(GodotClass)]
#[class(tool, init, base = CharacterBody3D)]
pub struct ClamberCharacter {
    /// How it moves. With none, it has the defaults.
    #[export]
    #[var(set)]
    settings: Option<Gd<ClamberSettings>>,
    /// What [member stick] is seen from. With none, it is the current camera.
    #[export]
    #[var(get, set)]
    camera: PhantomVar<Option<Gd<Node3D>>>,
    /// The routes that [method go_to] uses.
    #[export]
    #[var(get, set)]
    routes: PhantomVar<Option<Gd<ClamberRoutes>>>,
    /// What it faces: where it goes, where the camera looks while it moves, or there always.
    #[export(enum = (Movement, Camera, Aim))]
    facing: i32,
    /// What climbing is allowed.
    #[export(flags = (Climb = 1, Hang = 2, Mantle = 4, Vault = 8))]
    #[init(val = 15)]
    permissions: u32,
    /// What adds to its walking, such as a dash or a double jump. For a move that takes the body, add a [ClamberMove] as a child.
    #[export]
    behaviors: Array<Option<Gd<ClamberBehavior>>>,

    /// Input: as `Input.get_vector(left, right, forward, back)` gives it. It steers on the ground and on walls.
    #[var]
    stick: Vector2,
    /// Input, while [member stick] is zero: where to go off the wall, in world space. Length 1 is full speed.
    #[var]
    movement: Vector3,
    /// Input, while [member stick] is zero: where to go on a wall. x is right and y is up.
    #[var]
    wall_movement: Vector2,
    /// Input: held to sprint.
    #[var]
    sprint: bool,
    /// Input: held to crouch, or in water to dive.
    #[var]
    crouch: bool,
    /// Input: held to catch a ledge and hang from it.
    #[var]
    grab: bool,
    /// Input: held to start a climb, mantle or vault at once.
    #[var]
    request: bool,
    /// Input: jumps, or on a wall leaps, each time it turns true.
    #[var(set)]
    jump: bool,
    /// Input: jumps off the wall, each time it turns true.
    #[var(set)]
    jump_away: bool,
    /// Input: lets go, or climbs down a nearby edge, each time it turns true.
    #[var(set)]
    let_go: bool,
    /// Input: bit `i` fires trigger `i`, which starts one of [member behaviors], and which a [ClamberMove] sees. The next step uses it up.
    #[var]
    triggers: i64,
    /// Input: ends the running behaviour, if its exit time has passed. The next step uses it up.
    #[var]
    stop_behavior: bool,
    /// Input: a change of velocity, such as a knock-back. The next step uses it up.
    #[var]
    impulse: Vector3,
    /// Input: extra motion off the wall, such as root motion. The next step uses it up.
    #[var]
    displacement: Vector3,
    /// Input: a sustained push off the wall, such as wind, in m/s².
    #[var]
    force: Vector3,
    /// Input: a clip's progress from 0 to 1, to pace a mantle or a vault by. Below 0, the settings time them.
    #[var]
    #[init(val = -1.0)]
    clip_progress: f32,

    /// `ground`, `air`, `climb`, `reach`, `hang`, `mantle`, `vault`, `ladder`, `swim`, `wall_run`, `custom` in a [ClamberMove], or `host`
    /// while suspended.
    #[var(no_set)]
    #[init(val = Mode::Ground.name().into())]
    mode: StringName,
    /// The move under way, such as `leap` or `top_out`, or empty.
    #[var(no_set)]
    action: StringName,
    /// How far a timed move has got, from 0 to 1.
    #[var(no_set)]
    progress: f32,
    /// Which clip fits on the ground: `idle`, `walk`, `run` or `sprint`.
    #[var(no_set)]
    gait: StringName,
    /// Why what the input asks for is not happening, such as `unclimbable` or `overhang`, or empty.
    #[var(no_set)]
    refusal: StringName,
    /// How a journey is going: `idle`, `planning`, `going`, `arrived` or `no_route`.
    #[var(no_set)]
    #[init(val = "idle".into())]
    navigation: StringName,
    /// The level speed, relative to what carries it.
    #[var(no_set)]
    speed: f32,
    /// That velocity for a blend space: to its own right (x), up (y) and forward (z).
    #[var(no_set)]
    local_velocity: Vector3,
    /// The velocity on a wall: x is right and y is up.
    #[var(no_set)]
    wall_velocity: Vector2,
    /// Whether it is shorter than standing.
    #[var(no_set)]
    crouched: bool,
    /// From 1, rested, to 0.
    #[var(no_set)]
    stamina: f32,
    /// How far the soles are under water.
    #[var(no_set)]
    water_depth: f32,

    /// Its state, in about 100 to 250 bytes. Give it to a [MultiplayerSynchronizer] in place of the transform: a character that has it
    /// set becomes a puppet.
    #[var(get, set)]
    packet: PhantomVar<PackedByteArray>,
    /// Whether it only shows each [member packet] that it is given, and moves smoothly between them.
    #[var]
    is_puppet: bool,

    core: Option<Character>,
    output: Option<CharacterOutput>,
    /// The last two steps, to draw between.
    steps: Option<[FigureInput; 2]>,
    /// How many times it has been teleported or loaded.
    pub placements: u32,
    /// The same, without the loads.
    teleports: u32,
    /// The children that are moves, until the children change.
    moves: Option<Vec<InstanceId>>,
    /// The state of the one that is running, and its node, which is unknown after a load.
    move_state: Option<(Option<InstanceId>, ScriptState)>,
    is_in_a_script: bool,
    /// What the last step left on the node. Anything else is the game's doing.
    written: Option<written::Written>,
    written_velocity: Vector3,
    #[init(val = Vector3::UP)]
    written_up: Vector3,
    /// What a script has set, until a step takes it up.
    wanted_velocity: Option<Vector3>,
    is_turned_by_script: bool,
    /// The floor's normal when the base class last looked.
    base_floor: Option<Vec3>,
    pub performance: performance::Performance,
    presses: buttons::Presses,
    has_waited: bool,
    wall_stick: WallStick,
    navigator: Navigator,
    /// What `navigation` was last set to by a step.
    navigation_status: &'static str,
    timeline: timeline::Timeline,
    glide: Option<network::Glide>,
    /// Whether its latest impulse came from a script that sets `velocity`, which is no hit to flinch at.
    is_driven_by_velocity: bool,
    /// Where a puppet's last packet puts it.
    target: Option<FigureInput>,
    announced: show::Announced,
    habits: habits::Habits,
    camera_node: Weak<Node3D>,
    routes_node: Weak<ClamberRoutes>,
    /// The figure that the climber's sizes are fitted to.
    rig: Option<FigureRig>,
    capsule: CapsuleNode,
    /// It is made on the main thread, which a scene may not be.
    searcher: Option<Rc<Searcher>>,
    /// Of the settings, of a step, and of an input's packet.
    complaints: [Complaint; 3],
    base: Base<CharacterBody3D>,
}

#[godot_api]
impl ClamberCharacter {
    /// [member mode] has changed.
    #[signal]
    fn mode_changed(mode: StringName, before: StringName);
    /// It jumped.
    #[signal]
    fn jumped();
    /// It left the ground without jumping.
    #[signal]
    fn left_ground();
    /// It came down on ground, at this speed.
    #[signal]
    fn landed(speed: f32);
    /// It overlaps the world and has no way out. This repeats every step.
    #[signal]
    fn crushed();
    /// The stick reversed sharply at speed. The angle is positive to the right.
    #[signal]
    fn pivoted(angle: f32);
    /// A turn on the spot began.
    #[signal]
    fn turned_in_place(angle: f32);
    /// It began a move: see [member action].
    #[signal]
    fn began(action: StringName);
    /// It let go, or finished its move.
    #[signal]
    fn released(reason: StringName);
    /// [member refusal] has a new reason.
    #[signal]
    fn refused(reason: StringName);
    /// Stamina ran out.
    #[signal]
    fn exhausted();
    /// A rigid body and the character struck each other hard, and exchanged this momentum. The contacts in [method get_output] say
    /// which, and where.
    #[signal]
    fn hit(impulse: f32);
    /// The one of [member behaviors] at this index began.
    #[signal]
    fn behavior_entered(index: u8);
    /// It ended.
    #[signal]
    fn behavior_exited(index: u8);
    /// [member navigation] has changed.
    #[signal]
    fn navigation_changed(navigation: StringName);

    #[func]
    fn set_settings(&mut self, settings: Option<Gd<ClamberSettings>>) {
        let refresh = self.base().callable("_refresh_in_editor");
        let is_editor = Engine::singleton().is_editor_hint();
        if let Some(mut old) = std::mem::replace(&mut self.settings, settings).filter(|_| is_editor) {
            old.disconnect("changed", &refresh);
        }
        if is_editor {
            self.settings.iter_mut().for_each(|settings| _ = settings.connect("changed", &refresh));
            self._refresh_in_editor();
        }
    }

    #[func]
    fn get_camera(&self) -> Option<Gd<Node3D>> {
        self.camera_node.get()
    }

    #[func]
    fn set_camera(&mut self, camera: Option<Gd<Node3D>>) {
        self.camera_node = Weak::to(camera.as_ref());
    }

    #[func]
    fn get_routes(&self) -> Option<Gd<ClamberRoutes>> {
        self.routes_node.get()
    }

    #[func]
    fn set_routes(&mut self, routes: Option<Gd<ClamberRoutes>>) {
        self.routes_node = Weak::to(routes.as_ref());
        self.fit(self.rig);
    }

    #[func]
    fn get_packet(&self) -> PackedByteArray {
        let heading = self.heading();
        self.core.and_then(|core| network::pack(&heading, &core.state()).ok()).unwrap_or_default()
    }

    #[func]
    fn set_packet(&mut self, packet: PackedByteArray) {
        // The sender has not stepped yet.
        let result = if packet.is_empty() { Ok(()) } else { self.follow_packet(&packet) };
        self.report(result);
    }

    #[func]
    fn _refresh_in_editor(&mut self) {
        let warning = self.config().validate().inspect_err(|error| complain(self.base().instance_id(), error));
        if warning.is_ok() {
            self.show_standing_capsule();
        }
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_jump(&mut self, is_down: bool) {
        self.presses.note(0, &mut self.jump, is_down);
    }

    #[func]
    fn set_jump_away(&mut self, is_down: bool) {
        self.presses.note(1, &mut self.jump_away, is_down);
    }

    #[func]
    fn set_let_go(&mut self, is_down: bool) {
        self.presses.note(2, &mut self.let_go, is_down);
    }

    /// Every output of the last step, such as `get_output().turn.lean` or `get_output().climb.traversal.lip`. What is
    /// absent is null. Each call builds the dictionary, so keep it for the frame. Until the first step, it is that of a
    /// character at rest at the origin.
    #[func]
    fn get_output(&self) -> VarDictionary {
        let unplayed = || Character::new(CharacterConfig::DEFAULT, Vec3::ZERO).ok().map(|core| core.output());
        self.output.or_else(unplayed).map(dictionary_of).unwrap_or_default()
    }

    /// The node that it stands on or holds, or null.
    #[func]
    fn get_surface(&self) -> Option<Gd<Node3D>> {
        node_of(self.surface_id()?)
    }

    /// Fires a trigger, from 0 to 63, in the next step. See [member triggers].
    #[func]
    fn trigger(&mut self, index: i64) {
        let bit = u32::try_from(index).ok().and_then(|index| 1_i64.checked_shl(index));
        let result =
            bit.map(|bit| self.triggers |= bit).ok_or(format!("`index` is {index}, but must be from 0 to 63").into());
        self.report(result);
    }

    /// Goes there over [member routes], in place of the stick and the buttons. A chaser may call it every frame.
    #[func]
    fn go_to(&mut self, place: Vector3) {
        let result = match self.routes_node.get() {
            Some(_) => self.navigator.set_goal(Some(place.core())).map_err(Into::into),
            None => Err("`routes` must be set before `go_to`".into()),
        };
        self.report(result);
    }

    /// Ends a journey, and gives the character back to its input.
    #[func]
    fn stop(&mut self) {
        let result = self.navigator.set_goal(None).map_err(Into::into);
        self.report(result);
    }

    /// Gives the body to the game, for a cut-scene, a ragdoll or a move of its own. Set its transform until [method resume].
    #[func]
    pub fn suspend(&mut self) {
        let result = self.with_world(|this, world| {
            let core = this.follow_node(world)?;
            core.suspend();
            let output = core.output();
            this.show(output);
            Ok(())
        });
        self.report(result);
    }

    /// Carries on from where the node is, with its `velocity`.
    #[func]
    fn resume(&mut self) {
        let result = self.with_world(|this, world| {
            let (root, velocity) = (this.base().get_global_transform().core(), this.base().get_velocity().core());
            let output = this.follow_node(world)?.resume(world, root, velocity)?;
            this.wanted_velocity = None;
            this.show(output);
            Ok(())
        });
        self.report(result);
    }

    /// Sets [member stamina], from 0 to 1.
    #[func]
    fn refill_stamina(&mut self, stamina: f32) {
        let result = self.with_world(|this, world| Ok(this.follow_node(world)?.set_stamina(stamina)?));
        self.report(result);
    }

    /// Steps by `delta` seconds. It does this itself each physics frame: call it to play frames again after a rollback.
    #[func]
    fn step(&mut self, delta: f32) {
        self.play(None, delta);
    }

    #[func]
    fn _step_by_itself(&mut self) {
        if self.base().is_inside_tree() {
            self.step_by_itself();
        }
    }
}

impl ClamberCharacter {
    /// Gives a suspended body back, at rest with its soles at `root`.
    pub fn stand_at(&mut self, root: clamber::Pose) -> Outcome {
        self.with_world(|this, world| {
            let output = this.follow_node(world)?.teleport(world, root.position, root.rotation * Vec3::NEG_Z)?;
            this.wanted_velocity = None;
            this.show_afresh(output);
            this.base_mut().reset_physics_interpolation();
            Ok(())
        })
    }

    fn is_suspended(&self) -> bool {
        self.output.is_some_and(|output| output.mode == Mode::Host)
    }

    fn surface_id(&self) -> Option<SurfaceId> {
        self.output.and_then(|now| now.climb.surface.or(now.ground.map(|ground| ground.surface)))
    }
}

#[godot_api]
impl ICharacterBody3D for ClamberCharacter {
    /// A script's `_physics_process` would replace this class's, and it runs before this notification.
    fn on_notification(&mut self, what: Node3DNotification) {
        let is_game = || !Engine::singleton().is_editor_hint();
        match what {
            Node3DNotification::ENTER_TREE => self.enter_tree(),
            Node3DNotification::CHILD_ORDER_CHANGED => self.moves = None,
            Node3DNotification::EXIT_TREE => self.exit_tree(),
            // Just before `_ready`, which may turn it off.
            Node3DNotification::POST_ENTER_TREE if is_game() && !self.base().is_node_ready() => {
                self.base_mut().set_physics_process(true);
            }
            Node3DNotification::PHYSICS_PROCESS if is_game() => self._step_by_itself(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.config().validate().err().iter().map(|error| GString::from(&error.to_string())).collect()
    }
}
