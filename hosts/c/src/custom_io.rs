//! A game's own move, and what its callbacks are told and answer.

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
    /// Bit `1 << mode` is set for each `ClamberMode` that it is asked in. With none, on the ground and in the air.
    pub starts_from: u32,
    /// Passed to each callback.
    pub user: *mut c_void,
    /// All that changes as it plays, in your memory. Copy it along with the character, for rollback and saves.
    pub state: *mut c_void,
    /// Fills in a zeroed state and returns NONE to start, or else returns a `ClamberRefusal`. Of the answer, only the
    /// surface is read.
    pub propose: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            state: *mut c_void,
            now: *const ClamberSituation,
            answer: *mut ClamberMoveAnswer,
        ) -> u32,
    >,
    /// Says where the body goes in `now->dt` seconds, and returns a `ClamberNext`.
    pub step: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            state: *mut c_void,
            now: *const ClamberSituation,
            answer: *mut ClamberMoveAnswer,
        ) -> u32,
    >,
    /// Says where hands and feet belong, once the body has moved. With null, nowhere.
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
    /// The state starts with this many points, and then this many directions or velocities, each a `ClamberVec3`. They
    /// are carried with the surface that the move holds, and with a shift of the origin.
    pub point_count: u16,
    pub vector_count: u16,
    /// `ClamberRule` bits. They may change from frame to frame.
    pub rules: u32,
    /// The direction that `jump_away` pushes the body in.
    pub push_off: ClamberVec3,
}

/// What a move knows, for one proposal or step.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberSituation {
    pub size: u32,
    /// For a proposal: a `ClamberMode`.
    pub mode: u32,
    /// The input's. They are cleared after a frame's first step.
    pub triggers: u64,
    /// Its rotation is the figure's. Its velocity, less the carried one, is what the move works with.
    pub body: ClamberBody,
    pub dt: f32,
    /// The acceleration of a free fall. No move is given it unasked.
    pub gravity: ClamberVec3,
    /// In world space, and on a wall.
    pub stick: ClamberVec3,
    pub wall_movement: ClamberVec2,
    /// From 1, rested, to 0.
    pub stamina: f32,
    /// Set while a press of jump is waiting to be used.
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
    /// Relative to that surface. The body is swept at it for the step, and keeps what the world leaves of it.
    pub velocity: ClamberVec3,
    /// More motion for this step, which adds nothing to the velocity.
    pub correction: ClamberVec3,
    /// Unless it is zero, the body turns upright to face this, at the config's `wall.turn_rate`.
    pub facing: ClamberVec3,
    /// The stamina that the step costs.
    pub stamina_cost: f32,
    /// With RELEASE: a `ClamberRelease`. NONE counts as FINISHED.
    pub release: u32,
    /// Set to stop dead at the first thing that is met, rather than slide along it.
    pub stops: u16,
    /// Set to use up the press of jump.
    pub takes_jump: u16,
}

/// A place for a palm or the tip of a toe, and the unit normal of what it touches. With no normal the limb is free.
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

// SAFETY: plain numbers and pointers, after a size.
unsafe impl SizedStruct for ClamberCustomMove {}
unsafe impl SizedStruct for ClamberMoveAnswer {}
unsafe impl SizedStruct for ClamberHolds {}
