//! Format `v1`. It is released, so no name, type or order here may change.

mod climb;
mod feet;

pub(super) use climb::{Action, Climb, Effort, Hang, Leap, Limbs, Lip, Mode, Route, Then, Transit, Wall, Watch};
pub(super) use feet::{Feet, LockPhase, Pelvis};

use super::wire::{packed_wire_enums, packed_wire_structs, wire_structs};
use crate::smoothing::Spring;
use crate::{Capsule, Pose, SurfaceId};
use glam::Vec3;

/// A state under its version's tag.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(rename = "Versioned", rename_all = "snake_case")]
pub(super) enum Tagged<Fields> {
    V1(Fields),
}

wire_structs! {
    #[serde(rename = "Fields")]
    Character {
        mover: Tagged<Mover>, turn: Tagged<Turn>, climb: Tagged<Climb>, behavior: Tagged<Behavior>, is_suspended: bool,
    }
    #[serde(rename = "Fields")]
    Mover {
        center: Vec3, facing: Vec3, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        footing: Footing, jump_wanted_for: f32,
    }
}

packed_wire_structs! {
    #[serde(rename = "Fields")]
    Turn {
        forward: Vec3, up: Vec3, remaining: f32, chase_left: f32, yaw_rate: f32, lean: Spring<f32>, idle: Idle,
        pivoting: bool, anchor: Option<Anchor>,
    }
    #[serde(rename = "Fields")]
    Behavior { current: Option<u8>, elapsed: f32, has_flown: bool }
    Ground { point: Vec3, normal: Vec3, surface: SurfaceId, tag: u32, base: Vec3, perched: bool }
    Anchor { surface: SurfaceId, pose: Pose, poseless: bool }
}

packed_wire_enums! {
    Footing { Ground(ground: Ground, anchor: Anchor), Air { coyote_left: f32 }, Unknown }
    Idle { Waiting(seconds: f32), TurningInPlace }
}
