//! The turn smoother alone.

use crate::codes::facing_from;
use crate::config::{ClamberConfig, Config};
use crate::memory::{Object, SizedStruct, Slot, change, create, read, size_for};
use crate::status::{ClamberStatus, guarded};
use crate::values::{ClamberEvents, ClamberQuat, ClamberVec3};
use crate::world::{ClamberWorld, with_host_world};
use clamber::{SurfaceId, TurnInput, TurnOutput, TurnSmoother, Vec3};

/// A turn smoother, in `clamber_turn_size()` bytes of the host's memory.
#[derive(Debug)]
pub struct ClamberTurn;

impl Object for TurnSmoother {
    const TAG: [u8; 8] = *b"clmbTURN";
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberTurnInput {
    pub size: u32,
    /// A `ClamberFacing`.
    pub facing: u32,
    /// The surface that it stands on, if `has_support`. The heading turns with it.
    pub support: u64,
    /// Where the player wants to go, and where the camera looks.
    pub movement: ClamberVec3,
    pub look: ClamberVec3,
    /// The axis to turn about. Zero means the config's up.
    pub up: ClamberVec3,
    /// The body's speed over the ground.
    pub speed: f32,
    pub has_support: u32,
    pub in_air: u16,
    /// Holds the heading, and drops a turn under way.
    pub frozen: u16,
}

/// The turn's state, for animation. Angles are in radians, positive to the right.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberTurning {
    pub forward: ClamberVec3,
    pub yaw_rate: f32,
    pub remaining_angle: f32,
    pub lean: f32,
    pub turning_in_place: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberTurnOutput {
    pub size: u32,
    pub rotation: ClamberQuat,
    pub turn: ClamberTurning,
    pub events: ClamberEvents,
    pub dt_capped: u32,
}

// SAFETY: plain numbers, with `size` first.
unsafe impl SizedStruct for ClamberTurnInput {}
unsafe impl SizedStruct for ClamberTurnOutput {}

impl ClamberTurning {
    pub(crate) fn new(
        &TurnOutput { forward, yaw_rate, remaining_angle, lean, turning_in_place, .. }: &TurnOutput,
    ) -> Self {
        Self { forward: forward.into(), yaw_rate, remaining_angle, lean, turning_in_place: turning_in_place.into() }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_turn_size() -> u32 {
    size_for::<TurnSmoother>()
}

/// Sets up a smoother that faces `forward`. Call it again to face another way at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_turn_init(
    turn: *mut ClamberTurn,
    size: u32,
    config: *const ClamberConfig,
    forward: ClamberVec3,
) -> ClamberStatus {
    guarded(|| unsafe {
        let config = Config::at(config)?.character;
        create("turn", turn, size, TurnSmoother::new(config.body.axes, config.turn, forward)?)
    })
}

/// Advances by `dt` seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_turn_update(
    turn: *mut ClamberTurn,
    world: *const ClamberWorld,
    input: *const ClamberTurnInput,
    dt: f32,
    output: *mut ClamberTurnOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (input, slot) = (read("input", input)?, Slot::new("output", output)?);
        let input = TurnInput::default()
            .with_movement(input.movement)
            .with_look(input.look)
            .with_facing(facing_from(input.facing)?)
            .with_may_turn(input.frozen == 0)
            .with_speed(input.speed)
            .with_grounded(input.in_air == 0)
            .with_support((input.has_support != 0).then_some(SurfaceId(input.support)))
            .with_up(Some(Vec3::from(input.up)).filter(|&up| up != Vec3::ZERO));
        let output = change("turn", turn, |turn: &mut TurnSmoother| {
            with_host_world(world, |world| turn.update(world, &input, dt))
        })?;
        let (turn, events) = (ClamberTurning::new(&output), ClamberEvents::new(&output.events));
        slot.fill(ClamberTurnOutput {
            size: 0,
            rotation: output.rotation.into(),
            turn,
            events,
            dt_capped: output.dt_capped.into(),
        });
        Ok(())
    })
}

/// Changes the settings at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_turn_set_config(
    turn: *mut ClamberTurn,
    config: *const ClamberConfig,
) -> ClamberStatus {
    guarded(|| unsafe {
        let config = Config::at(config)?.character;
        change("turn", turn, |turn: &mut TurnSmoother| turn.set_config(config.body.axes, config.turn))
    })
}
