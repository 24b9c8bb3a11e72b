//! The climb controller alone, for a game that has its own walking.

use crate::codes::{ClamberControl, ClamberForbid, mode_code, move_code, phase_code, refusal_code};
use crate::config::{ClamberConfig, Config};
use crate::custom::HostMoves;
use crate::custom_io::ClamberCustomMove;
use crate::memory::{Object, SizedStruct, Slot, change, create, read, size_for};
use crate::status::{ClamberStatus, Outcome, bad_value, from_code, guarded};
use crate::values::{ClamberBody, ClamberEvents, ClamberPose, ClamberVec2, ClamberVec3};
use crate::world::ClamberWorld;
use clamber::moves::Holding;
use clamber::{Body, ClimbController, ClimbInput, ClimbOutput, Control, Drive, Error, Permissions};

/// A climber, in `clamber_climber_size()` bytes of the host's memory.
#[derive(Debug)]
pub struct ClamberClimber;

impl Object for ClimbController {
    const TAG: [u8; 8] = *b"clmbCLMB";
}

/// The climbing input that a character and a climber share.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberClimbOrders {
    /// The stick on a wall: x is right and y is up. Length 1 is full speed.
    pub wall_movement: ClamberVec2,
    /// Held to start a climb, mantle or vault at once.
    pub request: u8,
    /// Held to catch a ledge and hang from it.
    pub grab: u8,
    /// Set on the frame that jumping off the wall is pressed.
    pub jump_away: u8,
    /// Set on the frame that letting go is pressed. On the ground it climbs down a nearby edge.
    pub let_go: u8,
    /// `ClamberForbid` bits for what the game does not allow this frame.
    pub forbids: u32,
    /// A `ClamberDrive`.
    pub drive: u32,
    /// With PROGRESS: the clip's progress, from 0 to 1.
    pub drive_progress: f32,
    /// With DISPLACEMENT: the clip's root motion for this frame.
    pub drive_displacement: ClamberVec3,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberClimberInput {
    pub size: u32,
    /// The body after your own walking this frame. It is ignored while the climber has the body.
    pub body: ClamberBody,
    /// The velocity that the player is asking for, whether or not a wall is stopping it.
    pub wanted_velocity: ClamberVec3,
    /// Set on the frame that jump is pressed. On a wall it leaps.
    pub jump: u32,
    pub climb: ClamberClimbOrders,
    /// These three are held. In water, `sprint` swims fast, `crouch` dives and `jump_held` swims up.
    pub sprint: u8,
    pub crouch: u8,
    pub jump_held: u8,
    /// Set to make a move that is under way turn to `body.up`, for gravity that changes direction.
    pub follows_up: u8,
    /// The stick in world space, for a swimmer. If it is zero, the direction of `wanted_velocity` is used.
    pub movement: ClamberVec3,
    /// The way that a swimmer faces. Zero faces the stick.
    pub look: ClamberVec3,
    /// A change of velocity, while the climber has the body.
    pub impulse: ClamberVec3,
    /// A sustained acceleration, while the climber has the body.
    pub force: ClamberVec3,
    /// The game's own buttons and moves, as for a character.
    pub triggers: u64,
    pub moves: *const ClamberCustomMove,
    pub move_count: u32,
    /// Unless it is zero, the height that the capsule may be tucked to, to enter an opening. Your own walking must then
    /// take over the output's height, and stand up when there is room.
    pub tuck_height: f32,
    /// Unless it is zero, how long a press of jump waits for a move that can use it, in seconds. Zero means 0.12.
    pub jump_buffer: f32,
}

/// The current move's holds, to pass to a figure. It is opaque, and its format is not stable, so do not save it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberHolding {
    /// Zero, outside a move.
    pub length: u32,
    pub bytes: [u8; 384],
}

impl Default for ClamberHolding {
    fn default() -> Self {
        Self { length: 0, bytes: [0; Holding::MAX_BYTES] }
    }
}

impl ClamberHolding {
    fn new(holding: Option<&Holding>) -> Self {
        let mut packed = Self::default();
        packed.length =
            holding.and_then(|it| it.to_bytes(&mut packed.bytes).ok()).map_or(0, |bytes| bytes.len() as u32);
        packed
    }

    pub(crate) fn unpacked(&self) -> Result<Option<Holding>, Error> {
        (self.length > 0)
            .then(|| Holding::from_bytes(self.bytes.get(..self.length as usize).unwrap_or_default()))
            .transpose()
    }
}

/// The climb's state, for animation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberClimbing {
    /// The surface being held, if `action` is not NONE.
    pub surface: u64,
    /// A `ClamberMove`.
    pub action: u32,
    /// The index of the game's own move that is running, or -1.
    pub custom: i32,
    /// A `ClamberPhase`. It is NONE unless the move is timed.
    pub phase: u32,
    /// A timed move's progress, from 0 to 1.
    pub progress: f32,
    /// How long the whole timed move takes, in seconds.
    pub duration: f32,
    /// Whether `lip` and `landing` are valid.
    pub has_lip: u8,
    pub has_landing: u8,
    /// Whether the body is on a wall or a ladder.
    pub is_climbing: u8,
    /// Whether a hanging body has its feet on the wall.
    pub braced: u8,
    /// The point on the edge that the hands go to.
    pub lip: ClamberVec3,
    /// Where the visual root ends up.
    pub landing: ClamberPose,
    /// The way that the root faces.
    pub facing: ClamberVec3,
    /// The velocity on the wall: x is right and y is up.
    pub wall_velocity: ClamberVec2,
    /// The length of `wall_velocity`, for a blend space.
    pub speed: f32,
    /// Its direction, from -180 to 180: 0 is up and 90 is right. At rest it keeps its last value.
    pub direction_degrees: f32,
    /// The crouch or tuck: 1 - height / standing height.
    pub crouch: f32,
    /// From 1, rested, to 0.
    pub stamina: f32,
    /// How far the soles are under water, or zero.
    pub water_depth: f32,
    /// A `ClamberRefusal`.
    pub refusal: u32,
    pub holding: ClamberHolding,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberClimberOutput {
    pub size: u32,
    /// A `ClamberControl`.
    pub control: u32,
    /// A `ClamberMode`.
    pub mode: u32,
    pub body: ClamberBody,
    /// Where to draw the character: at the soles.
    pub root: ClamberPose,
    pub events: ClamberEvents,
    /// Whether `dt` was clamped to 0.25 s.
    pub dt_capped: u32,
    /// With HAND_BACK: the jump buffer time that is left, in seconds, for a press that no move used.
    pub jump_wanted_for: f32,
    pub climb: ClamberClimbing,
}

// SAFETY: plain numbers and pointers, with `size` first.
unsafe impl SizedStruct for ClamberClimberInput {}
unsafe impl SizedStruct for ClamberClimberOutput {}

// SAFETY: only unsafe functions dereference its pointer, and their caller is responsible for that.
unsafe impl Send for ClamberClimberInput {}
unsafe impl Sync for ClamberClimberInput {}

pub(crate) fn forbid_bits(Permissions { climb, hang, mantle, vault, .. }: Permissions) -> u32 {
    use ClamberForbid::{Climb, Hang, Mantle, Vault};
    let allowed = [(climb, Climb), (hang, Hang), (mantle, Mantle), (vault, Vault)];
    allowed.into_iter().filter(|(is_allowed, _)| !is_allowed).map(|(_, bit)| bit as u32).sum()
}

pub(crate) fn permissions_from(field: &str, forbids: u32) -> Outcome<Permissions> {
    use ClamberForbid::{Climb, Hang, Mantle, Vault};
    if forbids > 15 {
        return Err(bad_value(format_args!("`{field}` is {forbids}, but must be from 0 to 15")));
    }
    let [climb, hang, mantle, vault] = [Climb, Hang, Mantle, Vault].map(|bit| forbids & bit as u32 == 0);
    Ok(Permissions::default().with_climb(climb).with_hang(hang).with_mantle(mantle).with_vault(vault))
}

impl ClamberClimbOrders {
    pub(crate) fn new(input: &clamber::CharacterInput) -> Self {
        let (drive, drive_progress, displacement) = match input.drive {
            Drive::Progress(progress) => (1, progress, clamber::Vec3::ZERO),
            Drive::Displacement(displacement) => (2, 0.0, displacement),
            _ => (0, 0.0, clamber::Vec3::ZERO),
        };
        Self {
            wall_movement: input.wall_movement.into(),
            request: input.request.into(),
            grab: input.grab.into(),
            jump_away: input.jump_away.into(),
            let_go: input.let_go.into(),
            forbids: forbid_bits(input.permissions),
            drive,
            drive_progress,
            drive_displacement: displacement.into(),
        }
    }

    pub(crate) fn permissions_and_drive(&self) -> Outcome<(Permissions, Drive)> {
        let permissions = permissions_from("input.climb.forbids", self.forbids)?;
        let drives =
            [Drive::Time, Drive::Progress(self.drive_progress), Drive::Displacement(self.drive_displacement.into())];
        Ok((permissions, from_code("input.climb.drive", self.drive, &drives)?))
    }
}

impl ClamberClimbing {
    pub(crate) fn new(output: &ClimbOutput) -> Self {
        let timed = output.traversal;
        let (lip, landing) = (timed.and_then(|timed| timed.lip), timed.and_then(|timed| timed.landing));
        Self {
            surface: output.surface.unwrap_or_default().0,
            action: move_code(output.action),
            custom: output.custom.map_or(-1, |index| index as i32),
            phase: phase_code(timed.map(|timed| timed.phase)),
            progress: timed.map_or(0.0, |timed| timed.progress),
            duration: timed.map_or(0.0, |timed| timed.duration),
            has_lip: lip.is_some().into(),
            has_landing: landing.is_some().into(),
            is_climbing: output.is_climbing.into(),
            braced: output.braced.into(),
            lip: lip.unwrap_or_default().into(),
            landing: landing.unwrap_or_default().into(),
            facing: output.facing.into(),
            wall_velocity: output.wall_velocity.into(),
            speed: output.speed,
            direction_degrees: output.direction_degrees,
            crouch: output.crouch,
            holding: ClamberHolding::new(output.holding.as_ref()),
            stamina: output.stamina,
            water_depth: output.water_depth,
            refusal: refusal_code(output.refusal),
        }
    }
}

unsafe fn edit(climber: *mut ClamberClimber, work: impl FnOnce(&mut ClimbController) -> Result<(), Error>) -> Outcome {
    // SAFETY: the caller's pointers are valid.
    unsafe { change("climber", climber, work) }
}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_climber_size() -> u32 {
    size_for::<ClimbController>()
}

/// Sets up a climber, with the host in control of the body. Call it again to cancel a climb, as for a teleport.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_climber_init(
    climber: *mut ClamberClimber,
    size: u32,
    config: *const ClamberConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        let config = Config::at(config)?.character;
        create("climber", climber, size, ClimbController::new(config.body, config.climb)?)
    })
}

/// Advances by `dt` seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_climber_update(
    climber: *mut ClamberClimber,
    world: *const ClamberWorld,
    input: *const ClamberClimberInput,
    dt: f32,
    output: *mut ClamberClimberOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (input, slot) = (read("input", input)?, Slot::new("output", output)?);
        let ((permissions, drive), climb) = (input.climb.permissions_and_drive()?, input.climb);
        let core_input = ClimbInput::default()
            .with_wanted_velocity(input.wanted_velocity)
            .with_wall_movement(climb.wall_movement)
            .with_request(climb.request != 0)
            .with_grab(climb.grab != 0)
            .with_jump(input.jump != 0)
            .with_jump_away(climb.jump_away != 0)
            .with_let_go(climb.let_go != 0)
            .with_permissions(permissions)
            .with_drive(drive)
            .with_sprint(input.sprint != 0)
            .with_crouch(input.crouch != 0)
            .with_jump_held(input.jump_held != 0)
            .with_up((input.follows_up != 0).then(|| input.body.up.into()))
            .with_movement(input.movement)
            .with_look(input.look)
            .with_impulse(input.impulse)
            .with_force(input.force)
            .with_tuck_height((input.tuck_height != 0.0).then_some(input.tuck_height))
            .with_jump_buffer(if input.jump_buffer == 0.0 {
                ClimbInput::DEFAULT.jump_buffer
            } else {
                input.jump_buffer
            })
            .with_triggers(input.triggers);
        let moves = HostMoves { first: input.moves, count: input.move_count };
        let output = change("climber", climber, |climber: &mut ClimbController| {
            let body = (!climber.has_body()).then(|| Body::from(input.body));
            moves.run(world, climber.running_custom(), |world, moves| {
                climber.update_with_moves(world, moves, &core_input.with_body(body), dt)
            })
        })?;
        slot.fill(ClamberClimberOutput {
            size: 0,
            control: match output.control {
                Control::Host => ClamberControl::Host,
                Control::Climber => ClamberControl::Climber,
                Control::HandBack => ClamberControl::HandBack,
            } as u32,
            body: output.body.into(),
            root: output.root.into(),
            events: ClamberEvents::new(&output.events),
            dt_capped: output.dt_capped.into(),
            climb: ClamberClimbing::new(&output),
            jump_wanted_for: output.jump_wanted_for,
            mode: mode_code(output.mode),
        });
        Ok(())
    })
}

/// Changes the settings at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_climber_set_config(
    climber: *mut ClamberClimber,
    config: *const ClamberConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        let config = Config::at(config)?.character;
        edit(climber, |climber| climber.set_config(config.body, config.climb))
    })
}

/// Sets stamina, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_climber_set_stamina(climber: *mut ClamberClimber, stamina: f32) -> ClamberStatus {
    guarded(|| unsafe { edit(climber, |climber| climber.set_stamina(stamina)) })
}

/// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_climber_shift_origin(
    climber: *mut ClamberClimber,
    offset: ClamberVec3,
) -> ClamberStatus {
    guarded(|| unsafe { edit(climber, |climber| climber.shift_origin(offset)) })
}
