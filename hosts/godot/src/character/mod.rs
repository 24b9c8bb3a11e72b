//! The character node.

mod body;
mod buttons;
mod custom_moves;
mod interpolation;
mod navigation;
mod network;
mod one_shot;
mod packet;
mod show;
mod signalled;
mod snapshot;
mod step;
mod sync;
mod timeline;
mod warning_log;
mod warnings;

pub use one_shot::SharedSet;

use crate::behavior::ClamberBehavior;
use crate::capsule::CapsuleNode;
use crate::convert::ToCore;
use crate::log::{ErrorLatch, Outcome, log_error};
use crate::reflect::dictionary_of;
use crate::routes::ClamberRoutes;
use crate::settings::ClamberSettings;
use crate::weak::Weak;
use crate::world::{BroadPhase, node_of};
use clamber::moves::scripted::ScriptState;
use clamber::{Character, CharacterConfig, CharacterOutput, FigureInput, FigureRig, Mode, SurfaceId, Vec3, WallStick};
use clamber_planner::Navigator;
use godot::classes::notify::Node3DNotification;
use godot::classes::{CharacterBody3D, Engine, ICharacterBody3D};
use godot::prelude::*;
use std::rc::Rc;

/// A character that walks, climbs and swims. Its origin is at its soles, and it faces -Z.
///
/// Set its input in `_physics_process`, and it steps straight afterward. It has its own capsule and moves itself, so it
/// needs no `move_and_slide`. Set its position to teleport it, its rotation to turn it, and its `velocity` to launch
/// it.
#[derive(GodotClass)]
#[class(tool, init, base = CharacterBody3D)]
pub struct ClamberCharacter {
    /// How it moves. With none, it has the defaults.
    #[export]
    #[var(set)]
    settings: Option<Gd<ClamberSettings>>,
    /// The camera that [member stick] is relative to. With none, it is the current camera.
    #[export]
    #[var(get, set)]
    camera: PhantomVar<Option<Gd<Node3D>>>,
    /// The routes that [method go_to] uses.
    #[export]
    #[var(get, set)]
    routes: PhantomVar<Option<Gd<ClamberRoutes>>>,
    /// What it faces. Movement: the way that it goes. Camera: the way that the camera looks, while it moves. Aim: that
    /// way always.
    #[export(enum = (Movement, Camera, Aim))]
    facing: i32,
    /// What climbing is allowed.
    #[export(flags = (Climb = 1, Hang = 2, Mantle = 4, Vault = 8))]
    #[init(val = 15)]
    permissions: u32,
    /// Behaviours layered on walking, such as a dash or a double jump. For a move that takes over the body, add a
    /// [ClamberMove] as a child.
    #[export]
    behaviors: Array<Option<Gd<ClamberBehavior>>>,

    /// Input: as `Input.get_vector(left, right, forward, back)` gives it. It steers on the ground and on walls.
    #[var]
    stick: Vector2,
    /// Input, while [member stick] is zero: where to go when not on a wall, in world space. Length 1 is full speed.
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
    /// Input: bit `i` fires trigger `i`, which starts one of [member behaviors]. A [ClamberMove] sees it too. The next
    /// step uses it up.
    #[var]
    triggers: i64,
    /// Input: ends the running behaviour, if its exit time has passed. The next step uses it up.
    #[var]
    stop_behavior: bool,
    /// Input: a change of velocity, such as a knock-back. The next step uses it up.
    #[var]
    impulse: Vector3,
    /// Input: extra motion, such as root motion, when not on a wall. The next step uses it up.
    #[var]
    displacement: Vector3,
    /// Input: extra velocity when not on a wall, until you change it. Unlike a displacement, it shows in [member speed].
    #[var]
    added_velocity: Vector3,
    /// Input: a sustained acceleration in m/s², such as wind, when not on a wall.
    #[var]
    force: Vector3,
    /// Input: a clip's progress from 0 to 1, which drives a mantle or a vault. Below 0, they are timed by the settings.
    #[var]
    #[init(val = -1.0)]
    clip_progress: f32,

    /// `ground`, `air`, `climb`, `reach`, `hang`, `mantle`, `vault`, `ladder`, `swim`, `wall_run`, `custom` in a
    /// [ClamberMove], or `host` while suspended.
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
    /// Why the move that the input asks for does not start, such as `unclimbable` or `overhang`, or empty.
    #[var(no_set)]
    refusal: StringName,
    /// The status of [method go_to]: `idle`, `planning`, `going`, `arrived` or `no_route`.
    #[var(no_set)]
    #[init(val = "idle".into())]
    navigation: StringName,
    /// The horizontal speed, relative to the surface that carries it.
    #[var(no_set)]
    speed: f32,
    /// The velocity relative to that surface, in local space, for a blend space: right (x), up (y) and forward (z).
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

    /// Its state, in about 100 to 250 bytes. Give it to a [MultiplayerSynchronizer] in place of the transform: a
    /// character that has it set becomes a puppet.
    #[var(get, set)]
    packet: PhantomVar<PackedByteArray>,
    /// Whether it is a remote proxy, which does not simulate, and interpolates between each [member packet] that it is
    /// given.
    #[var]
    is_puppet: bool,

    core: Option<Character>,
    output: Option<CharacterOutput>,
    /// The last two steps, for render interpolation.
    steps: Option<[FigureInput; 2]>,
    /// Counts teleports and loads.
    pub placements: u32,
    /// While a ragdoll has the body: its hips.
    ragdoll: Option<Weak<Node3D>>,
    /// Counts teleports only.
    teleports: u32,
    /// The `ClamberMove` children, cached until the children change.
    moves: Option<Vec<InstanceId>>,
    /// The running scripted move's node and state. The node is unknown after a load.
    move_state: Option<(Option<InstanceId>, ScriptState)>,
    /// True during the core's update, when a move's script may call back into this node.
    is_updating: bool,
    /// What the last step wrote to the node. Any difference is the game's edit.
    snapshot: Option<snapshot::NodeSnapshot>,
    written_velocity: Vector3,
    #[init(val = Vector3::UP)]
    written_up: Vector3,
    /// A `velocity` that a script has set, until a step applies it.
    pending_velocity: Option<Vector3>,
    is_turned_by_script: bool,
    /// The floor normal when the base class's floor state was last refreshed.
    base_floor: Option<Vec3>,
    pub playback: one_shot::Playback,
    presses: buttons::Presses,
    has_skipped_first_step: bool,
    wall_stick: WallStick,
    navigator: Navigator,
    /// What `navigation` was last set to by a step.
    navigation_status: &'static str,
    timeline: timeline::Timeline,
    interpolation: Option<interpolation::Interpolation>,
    /// Whether the latest impulse came from a script setting `velocity`, in which case the figure does not flinch.
    is_driven_by_velocity: bool,
    /// The pose that a puppet interpolates toward, from its last packet.
    target: Option<FigureInput>,
    signalled: signalled::Signalled,
    warning_log: warning_log::WarningLog,
    camera_node: Weak<Node3D>,
    routes_node: Weak<ClamberRoutes>,
    /// The figure that the climber's sizes are fitted to.
    rig: Option<FigureRig>,
    capsule: CapsuleNode,
    /// Created lazily on the main thread, as a scene may be built on another.
    broad_phase: Option<Rc<BroadPhase>>,
    settings_errors: ErrorLatch,
    step_errors: ErrorLatch,
    input_packet_errors: ErrorLatch,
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
    /// It landed, at this falling speed relative to the ground.
    #[signal]
    fn landed(speed: f32);
    /// It overlaps the world and has no way out. This repeats every step.
    #[signal]
    fn crushed();
    /// The stick reversed sharply at speed. The angle is in radians, positive to the right.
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
    /// A rigid body and the character struck each other hard, and exchanged this momentum. The contacts in
    /// [method get_output] say which, and where.
    #[signal]
    fn hit(impulse: f32);
    /// The behaviour at this index of [member behaviors] began.
    #[signal]
    fn behavior_entered(index: u8);
    /// The behaviour at this index ended.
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
        let header = self.header();
        self.core.and_then(|core| packet::pack(&header, &core.state()).ok()).unwrap_or_default()
    }

    #[func]
    fn set_packet(&mut self, packet: PackedByteArray) {
        // The sender has not stepped yet.
        let result = if packet.is_empty() { Ok(()) } else { self.receive_packet(&packet) };
        self.report(result);
    }

    #[func]
    fn _refresh_in_editor(&mut self) {
        let warning = self.config().validate().inspect_err(|error| log_error(self.base().instance_id(), error));
        if warning.is_ok() {
            self.apply_standing_capsule();
        }
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_jump(&mut self, is_down: bool) {
        self.presses.set_button(buttons::JUMP, &mut self.jump, is_down);
    }

    #[func]
    fn set_jump_away(&mut self, is_down: bool) {
        self.presses.set_button(buttons::JUMP_AWAY, &mut self.jump_away, is_down);
    }

    #[func]
    fn set_let_go(&mut self, is_down: bool) {
        self.presses.set_button(buttons::LET_GO, &mut self.let_go, is_down);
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

    /// Gives the body to the game, for a cut-scene, a ragdoll or a move of its own. Set its transform until
    /// [method resume].
    #[func]
    pub fn suspend(&mut self) {
        let result = self.with_world(|this, world| {
            let core = this.sync_from_node(world)?;
            core.suspend();
            let output = core.output();
            this.apply_output(output);
            Ok(())
        });
        self.report(result);
    }

    /// Carries on from where the node is, with its `velocity`.
    #[func]
    fn resume(&mut self) {
        let result = self.with_world(|this, world| {
            let (root, velocity) = (this.base().get_global_transform().core(), this.base().get_velocity().core());
            let output = this.sync_from_node(world)?.resume(world, root, velocity)?;
            this.pending_velocity = None;
            this.apply_output(output);
            Ok(())
        });
        self.report(result);
    }

    /// Sets [member stamina], from 0 to 1.
    #[func]
    fn refill_stamina(&mut self, stamina: f32) {
        let result = self.with_world(|this, world| Ok(this.sync_from_node(world)?.set_stamina(stamina)?));
        self.report(result);
    }

    /// Steps by `delta` seconds. It does this itself each physics frame: call it to resimulate after a rollback.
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
    /// Resumes a suspended body, at rest with its soles at `root`.
    pub fn stand_at(&mut self, root: clamber::Pose) -> Outcome {
        self.with_world(|this, world| {
            let output = this.sync_from_node(world)?.teleport(world, root.position, root.rotation * Vec3::NEG_Z)?;
            this.pending_velocity = None;
            this.snap_to_output(output);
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
    /// A script's `_physics_process` would override `physics_process`, so this uses the notification, which comes after
    /// the script's.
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
