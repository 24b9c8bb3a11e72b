//! The whole character.

use crate::climber::{ClamberClimbOrders, ClamberClimbing};
use crate::codes::{facing_code, facing_from, gait_code, mode_code};
use crate::config::{ClamberConfig, Config};
use crate::custom::HostMoves;
use crate::custom_io::ClamberCustomMove;
use crate::memory::{Object, SizedStruct, Slot, change, create, item_at, load, read, size_for, write};
use crate::neighbor::ClamberNeighbor;
use crate::status::{ClamberStatus, Outcome, bad_value, guarded};
use crate::turn::ClamberTurning;
use crate::values::{ClamberBody, ClamberBodyContact, ClamberEvents, ClamberPose, ClamberStrain, ClamberVec3};
use crate::world::{ClamberWorld, with_host_world};
use clamber::moves::AnyMove;
use clamber::{Behavior, BehaviorTable, Character, CharacterInput, CharacterOutput, Error, SpatialQuery, SurfaceId};

const MAX_BEHAVIORS: usize = 63;

/// A character, in `clamber_character_size()` bytes of the host's memory. To roll it back, copy those bytes.
#[derive(Debug)]
pub struct ClamberCharacter;

impl Object for Character {
    const TAG: [u8; 8] = *b"clmbCHAR";
}

/// One behaviour of the game's own, such as a dash. Others refer to it by its index.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberBehavior {
    pub size: u32,
    /// Which bit of the input's `triggers` starts it.
    pub trigger: u8,
    /// Whether it may start only by interrupting another.
    pub only_follows: u8,
    /// Whether landing, or taking hold of a wall, ends it.
    pub ends_on_landing: u8,
    pub forbids_moving: u8,
    /// Bit `i` is set if it may interrupt the behaviour at index `i`.
    pub predecessors: u64,
    /// For this many seconds nothing can interrupt it.
    pub exit_time: f32,
    /// After this many seconds it ends. Zero means no limit.
    pub duration: f32,
    /// The velocity that it adds, in the body's local space: right (x), up (y) and forward (z).
    pub velocity: ClamberVec3,
    /// Unless it is zero, the upward speed that the body is given at the start.
    pub launch_speed: f32,
    pub forbids_turning: u32,
    pub forbids_climbing: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberCharacterInput {
    pub size: u32,
    /// Where to go when not on a wall, in world space. Length 1 is full speed.
    pub movement: ClamberVec3,
    /// Where the camera looks. Only strafing and aiming need it.
    pub look: ClamberVec3,
    /// A `ClamberFacing`.
    pub facing: u32,
    /// Held to sprint.
    pub sprint: u8,
    /// Held to crouch. In water it dives.
    pub crouch: u8,
    /// Set on the frame that jump is pressed. On a wall it leaps.
    pub jump: u8,
    /// Ends the running behaviour, if its exit time has passed.
    pub stop_behavior: u8,
    /// A change of velocity, such as a knock-back. A climber withstands one under the wall's `knock_off`; with `let_go`
    /// it ends any move.
    pub impulse: ClamberVec3,
    /// Extra motion for this frame, such as root motion, when not on a wall.
    pub displacement: ClamberVec3,
    /// Extra velocity for this frame, when not on a wall. Unlike a displacement, it is a part of the output's velocity.
    pub added_velocity: ClamberVec3,
    pub climb: ClamberClimbOrders,
    /// Up to 63. Pass the same behaviours every frame.
    pub behavior_count: u32,
    /// Bit `i` is set on the frame that trigger `i` fires.
    pub triggers: u64,
    pub behaviors: *const ClamberBehavior,
    /// Held while jump is down. It matters with a `mover.jump_cut`, and in water it swims up.
    pub jump_held: u32,
    /// A sustained acceleration, such as wind or a current, when not on a wall.
    pub force: ClamberVec3,
    /// The game's own moves: up to 64, tried in this order before the built-in ones. Pass the same moves every frame.
    pub moves: *const ClamberCustomMove,
    pub move_count: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberCharacterOutput {
    pub size: u32,
    /// A `ClamberMode`.
    pub mode: u32,
    /// A `ClamberGait`.
    pub gait: u32,
    pub body: ClamberBody,
    /// Where to draw the character: at the soles.
    pub root: ClamberPose,
    /// The horizontal speed, relative to the surface that carries it.
    pub speed: f32,
    /// The velocity relative to that surface, in local space, for a blend space: right (x), up (y) and forward (z).
    pub local_velocity: ClamberVec3,
    pub crouched: u32,
    /// Whether `dt` was clamped to 0.25 s.
    pub dt_capped: u32,
    pub turn: ClamberTurning,
    pub events: ClamberEvents,
    /// The running behaviour's index, or -1.
    pub behavior: i32,
    /// How long that has run, in seconds.
    pub behavior_elapsed: f32,
    /// What it stands on, in mode GROUND.
    pub ground_point: ClamberVec3,
    pub ground_normal: ClamberVec3,
    pub ground_tag: u32,
    pub ground_surface: u64,
    /// Whether it is sliding down a slope that is too steep to stand on, in mode AIR. The `slide_` fields describe that
    /// slope.
    pub sliding: u32,
    pub slide_normal: ClamberVec3,
    pub slide_tag: u32,
    pub slide_surface: u64,
    pub climb: ClamberClimbing,
    /// What it touched, dynamic bodies first. Only the first `contact_count` are valid.
    pub contacts: [ClamberBodyContact; 8],
    pub contact_count: u32,
    pub strain: ClamberStrain,
}

const _: () = assert!(clamber::BodyContacts::CAPACITY == 8, "the header gives the number");

// SAFETY: plain numbers and pointers, with `size` first.
unsafe impl SizedStruct for ClamberBehavior {}
unsafe impl SizedStruct for ClamberCharacterInput {}
unsafe impl SizedStruct for ClamberCharacterOutput {}

impl From<ClamberBehavior> for Behavior {
    fn from(given: ClamberBehavior) -> Self {
        let (mut behavior, if_set) = (Self::new(given.trigger), |value: f32| (value != 0.0).then_some(value));
        (behavior.predecessors, behavior.velocity) = (given.predecessors, given.velocity.into());
        [behavior.exit_time, behavior.duration, behavior.launch_speed] =
            [given.exit_time, given.duration, given.launch_speed].map(if_set);
        behavior
            .with_from_rest(given.only_follows == 0)
            .with_ends_on_landing(given.ends_on_landing != 0)
            .with_allows_moving(given.forbids_moving == 0)
            .with_allows_turning(given.forbids_turning == 0)
            .with_allows_climbing(given.forbids_climbing == 0)
    }
}

impl ClamberCharacterInput {
    /// Overwrites every field from `input`, except the behaviours and moves, which that does not hold.
    pub(crate) fn with_core_input(self, input: &CharacterInput) -> Self {
        Self {
            movement: input.movement.into(),
            look: input.look.into(),
            facing: facing_code(input.facing),
            sprint: input.sprint.into(),
            crouch: input.crouch.into(),
            jump: input.jump.into(),
            stop_behavior: input.stop_behavior.into(),
            impulse: input.impulse.into(),
            displacement: input.displacement.into(),
            added_velocity: input.added_velocity.into(),
            climb: ClamberClimbOrders::new(input),
            triggers: input.triggers,
            jump_held: input.jump_held.into(),
            force: input.force.into(),
            ..self
        }
    }

    pub(crate) fn core_input(&self) -> Outcome<CharacterInput> {
        let ((permissions, drive), climb) = (self.climb.permissions_and_drive()?, self.climb);
        Ok(CharacterInput::default()
            .with_movement(self.movement)
            .with_wall_movement(climb.wall_movement)
            .with_look(self.look)
            .with_facing(facing_from(self.facing)?)
            .with_sprint(self.sprint != 0)
            .with_crouch(self.crouch != 0)
            .with_grab(climb.grab != 0)
            .with_request(climb.request != 0)
            .with_jump(self.jump != 0)
            .with_jump_away(climb.jump_away != 0)
            .with_let_go(climb.let_go != 0)
            .with_jump_held(self.jump_held != 0)
            .with_impulse(self.impulse)
            .with_force(self.force)
            .with_displacement(self.displacement)
            .with_added_velocity(self.added_velocity)
            .with_drive(drive)
            .with_permissions(permissions)
            .with_triggers(self.triggers)
            .with_stop_behavior(self.stop_behavior != 0))
    }
}

impl ClamberCharacterOutput {
    fn new(output: &CharacterOutput) -> Self {
        Self {
            size: 0,
            mode: mode_code(output.mode),
            gait: gait_code(output.gait),
            body: output.body.into(),
            root: output.root.into(),
            speed: output.speed,
            local_velocity: output.local_velocity.into(),
            crouched: output.crouched.into(),
            dt_capped: output.dt_capped.into(),
            turn: ClamberTurning::new(&output.turn),
            events: ClamberEvents::new(&output.events),
            behavior: output.behavior.current.map_or(-1, i32::from),
            behavior_elapsed: output.behavior.elapsed,
            ground_point: output.ground.map(|ground| ground.point.into()).unwrap_or_default(),
            ground_normal: output.ground.map(|ground| ground.normal.into()).unwrap_or_default(),
            ground_tag: output.ground.map_or(0, |ground| ground.tag),
            ground_surface: output.ground.map_or(0, |ground| ground.surface.0),
            climb: ClamberClimbing::new(&output.climb),
            sliding: output.slide.is_some().into(),
            slide_normal: output.slide.map(|slide| slide.normal.into()).unwrap_or_default(),
            slide_tag: output.slide.map_or(0, |slide| slide.tag),
            slide_surface: output.slide.map_or(0, |slide| slide.surface.0),
            contacts: std::array::from_fn(|index| output.contacts.get(index).map(|&it| it.into()).unwrap_or_default()),
            contact_count: output.contacts.len() as u32,
            strain: output.strain.into(),
        }
    }
}

/// Runs `work` on a character with the host's world, and writes the output.
unsafe fn modify_with_world(
    character: *mut ClamberCharacter,
    world: *const ClamberWorld,
    output: *mut ClamberCharacterOutput,
    work: impl FnOnce(&mut Character, &dyn SpatialQuery) -> Result<CharacterOutput, Error>,
) -> Outcome {
    // SAFETY: the caller's pointers are valid.
    unsafe {
        let slot = Slot::new("output", output)?;
        let output =
            change("character", character, |character| with_host_world(world, |world| work(character, world)))?;
        slot.fill(ClamberCharacterOutput::new(&output));
    }
    Ok(())
}

pub(crate) struct UpdateArgs<'a, 'moves> {
    pub behaviors: &'a BehaviorTable<'a>,
    pub moves: &'a mut [&'moves mut dyn AnyMove],
    pub input: &'a CharacterInput,
}

/// Converts the input, calls `step` to do the update, and writes the output.
pub(crate) unsafe fn update(
    character: *mut ClamberCharacter,
    world: *const ClamberWorld,
    input: *const ClamberCharacterInput,
    output: *mut ClamberCharacterOutput,
    step: impl FnOnce(&mut Character, &dyn SpatialQuery, UpdateArgs) -> Result<CharacterOutput, Error>,
) -> Outcome {
    // SAFETY: the caller's pointers are valid.
    unsafe {
        let (input, mut behaviors) = (read("input", input)?, [Behavior::new(0); MAX_BEHAVIORS]);
        let too_many = || bad_value(format_args!("`input.behavior_count` must be from 0 to {MAX_BEHAVIORS}"));
        let behaviors = behaviors.get_mut(..input.behavior_count as usize).ok_or_else(too_many)?;
        for (index, behavior) in behaviors.iter_mut().enumerate() {
            *behavior = read("input.behaviors", item_at("input.behaviors", input.behaviors, index)?)?.into();
        }
        let (table, core_input) = (BehaviorTable::new(behaviors)?, input.core_input()?);
        let (slot, moves) = (Slot::new("output", output)?, HostMoves { first: input.moves, count: input.move_count });
        let output = change("character", character, |character: &mut Character| {
            moves.run(world, character.climber().running_custom(), |world, moves| {
                step(character, world, UpdateArgs { behaviors: &table, moves, input: &core_input })
            })
        })?;
        slot.fill(ClamberCharacterOutput::new(&output));
    }
    Ok(())
}

unsafe fn edit(character: *mut ClamberCharacter, work: impl FnOnce(&mut Character) -> Result<(), Error>) -> Outcome {
    // SAFETY: the caller's pointers are valid.
    unsafe { change("character", character, work) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_character_size() -> u32 {
    size_for::<Character>()
}

/// Sets up a character with its soles at `feet`, facing forward. The config is copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_init(
    character: *mut ClamberCharacter,
    size: u32,
    config: *const ClamberConfig,
    feet: ClamberVec3,
) -> ClamberStatus {
    guarded(|| unsafe { create("character", character, size, Character::new(Config::at(config)?.character, feet)?) })
}

/// Advances by `dt` seconds. With zero it only outputs the current state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_update(
    character: *mut ClamberCharacter,
    world: *const ClamberWorld,
    input: *const ClamberCharacterInput,
    dt: f32,
    output: *mut ClamberCharacterOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        update(character, world, input, output, |character, world, args| {
            character.update_with_moves(world, args.behaviors, args.moves, args.input, dt)
        })
    })
}

/// Puts the character at rest with its soles at `feet`, clear of the world and on any ground that is near.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_teleport(
    character: *mut ClamberCharacter,
    world: *const ClamberWorld,
    feet: ClamberVec3,
    facing: ClamberVec3,
    output: *mut ClamberCharacterOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        modify_with_world(character, world, output, |character, world| character.teleport(world, feet, facing))
    })
}

/// Cancels any climb, and continues from `body`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_place(
    character: *mut ClamberCharacter,
    world: *const ClamberWorld,
    body: ClamberBody,
    output: *mut ClamberCharacterOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        modify_with_world(character, world, output, |character, world| character.place(world, body.into()))
    })
}

/// Hands control of the body to the game. Updates do nothing until it is placed or teleported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_suspend(character: *mut ClamberCharacter) -> ClamberStatus {
    let suspend = |character: &mut Character| {
        character.suspend();
        Ok(())
    };
    guarded(|| unsafe { edit(character, suspend) })
}

/// Moves a suspended body, upright and with no collision, so that its output and its figure follow a ragdoll, a vehicle
/// or a cut-scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_follow(
    character: *mut ClamberCharacter,
    root: ClamberPose,
    velocity: ClamberVec3,
) -> ClamberStatus {
    guarded(|| unsafe { edit(character, |character| character.follow(root.into(), velocity).map(drop)) })
}

/// Describes it for other characters' `neighbors` callbacks. `surface` is its collider's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_as_neighbor(
    character: *const ClamberCharacter,
    surface: u64,
    neighbor: *mut ClamberNeighbor,
) -> ClamberStatus {
    guarded(|| unsafe {
        let character: Character = load("character", character)?;
        write("neighbor", neighbor, character.as_neighbor(SurfaceId(surface)).into())
    })
}

/// Changes the settings at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_set_config(
    character: *mut ClamberCharacter,
    config: *const ClamberConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        Config::at(config).and_then(|config| edit(character, |character| character.set_config(config.character)))
    })
}

/// Turns it to face `forward` at once, and changes nothing else. It keeps this heading through the next update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_set_heading(
    character: *mut ClamberCharacter,
    forward: ClamberVec3,
) -> ClamberStatus {
    guarded(|| unsafe { edit(character, |character| character.set_heading(forward)) })
}

/// Changes the direction opposite to gravity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_set_up(character: *mut ClamberCharacter, up: ClamberVec3) -> ClamberStatus {
    guarded(|| unsafe { edit(character, |character| character.set_up(up)) })
}

/// Sets stamina, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_set_stamina(
    character: *mut ClamberCharacter,
    stamina: f32,
) -> ClamberStatus {
    guarded(|| unsafe { edit(character, |character| character.set_stamina(stamina)) })
}

/// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_character_shift_origin(
    character: *mut ClamberCharacter,
    offset: ClamberVec3,
) -> ClamberStatus {
    guarded(|| unsafe { edit(character, |character| character.shift_origin(offset)) })
}
