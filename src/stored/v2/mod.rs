//! Format `v2`, which is not released yet. It borrows the parts of `v1` that have not changed.

mod migrate;

use super::v1::{Anchor, Behavior, Carriage, Footing, Limbs, Mode, Turn};
use super::wire::{wire_enums, wire_structs};
use crate::{Capsule, SurfaceId, mover};
use glam::{Quat, Vec3};

wire_structs! {
    Character = crate::CharacterState {
        mover: Mover, turn: Turn, climb: Climb, behavior: Behavior, is_suspended: bool, gait: Gait,
    }
    Mover = crate::MoverState {
        center: Vec3, facing: Vec3, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        footing: Footing, jump_wanted_for: f32, knock_back: Vec3, forced_velocity: Vec3, is_jumping: bool,
        steep_contact: Option<SteepContact>, pinned: Option<Vec3>,
    }
    SteepContact = mover::SteepContact { slide: Slide, lasted: f32, apart_for: f32 }
    Slide = crate::Slide { normal: Vec3, surface: SurfaceId, tag: u32 }
    Climb = crate::ClimbState {
        mode: Mode, center: Vec3, rotation: Quat, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        grounded: bool, anchor: Option<Anchor>, direction: f32, stamina: f32, limbs: Limbs, carriage: Carriage,
        refusal: Option<Refusal>, pinned: Option<Vec3>,
    }
}

wire_enums! {
    Gait = crate::Gait { Idle, Walk, Run, Sprint }
    Refusal = crate::Refusal {
        TooHigh, TooLow, TooSteep, TooShallow, TooThin, TooFast, NoHeadroom, Blocked, Unclimbable, NothingToHold,
        NotPermitted, Exhausted,
    }
}
