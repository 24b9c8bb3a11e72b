//! A game's own move, and its callbacks' inputs and outputs.

use crate::memory::SizedStruct;
use crate::values::{ClamberBody, ClamberVec2, ClamberVec3};
use std::ffi::c_void;

/// The most bytes of state that a move may have.
pub const CLAMBER_MAX_MOVE_STATE: u32 = 256;

/// A move of the game's own, such as a zip line. Its callbacks work on an aligned copy of the state.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberCustomMove {
    pub size: u32,
    /// Bit `1 << mode` is set for each `ClamberMode` that it may start from. Zero means GROUND and AIR.
    pub starts_from: u32,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// The move's mutable state, in your memory. Copy it along with the character, for rollback and saves.
    pub state: *mut c_void,
    /// To start the move, fills in the zeroed state and returns `CLAMBER_REFUSAL_NONE`. Otherwise returns another
    /// `ClamberRefusal`. Only `holds_surface` and `surface` are read from the answer.
    pub propose: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            state: *mut c_void,
            now: *const ClamberSituation,
            answer: *mut ClamberMoveAnswer,
        ) -> u32,
    >,
    /// Fills in the motion for a step of `now->dt` seconds, and returns a `ClamberNext`.
    pub step: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            state: *mut c_void,
            now: *const ClamberSituation,
            answer: *mut ClamberMoveAnswer,
        ) -> u32,
    >,
    /// Fills in the IK targets for the hands and feet, after the body has moved. If it is null, there are none.
    pub holds: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            state: *const c_void,
            body: *const ClamberBody,
            holds: *mut ClamberHolds,
        ),
    >,
    /// Up to `CLAMBER_MAX_MOVE_STATE`.
    pub state_size: u32,
    /// The state starts with this many points, and then this many directions or velocities, each a `ClamberVec3`. The
    /// library transforms them when the held surface moves, and on an origin shift.
    pub point_count: u16,
    pub vector_count: u16,
    /// `ClamberRule` bits. They may change from frame to frame.
    pub rules: u32,
    /// The direction that `jump_away` pushes the body in.
    pub push_off: ClamberVec3,
}

/// The input to a move's `propose` or `step`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberSituation {
    pub size: u32,
    /// For a proposal: a `ClamberMode`.
    pub mode: u32,
    /// The input's triggers. They are cleared after a frame's first step.
    pub triggers: u64,
    /// Its rotation is the figure's. A move works with `velocity - carried_velocity`.
    pub body: ClamberBody,
    pub dt: f32,
    /// The acceleration of a free fall. The library never applies it: a move that falls must do so itself.
    pub gravity: ClamberVec3,
    /// The stick in world space, no longer than 1.
    pub stick: ClamberVec3,
    /// The stick on a wall: x is right and y is up.
    pub wall_movement: ClamberVec2,
    /// From 1, rested, to 0.
    pub stamina: f32,
    /// Set while a press of jump is buffered.
    pub jump: u8,
    pub grab: u8,
    pub sprint: u8,
    pub crouch: u8,
}

/// What a move does in a step. The library zeroes it, and the callback fills it in.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberMoveAnswer {
    pub size: u32,
    /// Set to ride `surface` from now on, and to let go when that is gone.
    pub holds_surface: u32,
    pub surface: u64,
    /// The velocity to sweep the body at for this step, relative to that surface. It keeps what collisions leave of it.
    pub velocity: ClamberVec3,
    /// An extra displacement for this step, which does not affect the velocity.
    pub correction: ClamberVec3,
    /// Unless it is zero, the body turns upright to face this, at the config's `wall.turn_rate`.
    pub facing: ClamberVec3,
    /// The stamina that the step costs.
    pub stamina_cost: f32,
    /// With RELEASE: a `ClamberRelease`. NONE counts as FINISHED.
    pub release: u32,
    /// Set to stop at the first hit, rather than slide along it.
    pub stops: u16,
    /// Set to consume the buffered jump.
    pub takes_jump: u16,
}

/// A target for a palm or the tip of a toe, and the surface's unit normal there. A zero normal leaves the limb free.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberContact {
    pub point: ClamberVec3,
    pub normal: ClamberVec3,
}

/// The library zeroes it, and the callback fills it in.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberHolds {
    pub size: u32,
    pub left_hand: ClamberContact,
    pub right_hand: ClamberContact,
    pub left_foot: ClamberContact,
    pub right_foot: ClamberContact,
}

// SAFETY: plain numbers and pointers, with `size` first.
unsafe impl SizedStruct for ClamberCustomMove {}
unsafe impl SizedStruct for ClamberMoveAnswer {}
unsafe impl SizedStruct for ClamberHolds {}
