//! Format `v1`. It is released, so no name, type or order here may change. Only the conversions may.

mod climb;
mod feet;

pub(super) use climb::{Climb, Effort, Hang, Limbs, Lip, Mode, Route, Then, Transit, Wall, Watch};
pub(super) use feet::{Feet, LockPhase, Pelvis};

use super::wire::{Wire, wire_enums, wire_structs};
use crate::query::Loaded;
use crate::smoothing::Spring;
use crate::{Capsule, Pose, SurfaceId, mover, query, turn};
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
    #[serde(rename = "Fields")]
    Turn = crate::TurnState {
        forward: Vec3, up: Vec3, remaining: f32, chase_left: f32, yaw_rate: f32, lean: Spring<f32>, idle: Idle,
        pivoting: bool, anchor: Option<Anchor>,
    }
    #[serde(rename = "Fields")]
    Behavior = crate::BehaviorMachine { current: Option<u8>, elapsed: f32, has_flown: bool }
    Ground = crate::Ground { point: Vec3, normal: Vec3, surface: SurfaceId, tag: u32, base: Vec3, perched: bool }
    Anchor { surface: SurfaceId, pose: Pose, poseless: bool }
}

wire_enums! {
    Footing = mover::Footing { Ground(ground: Ground, anchor: Anchor), Air { coyote_left: f32 }, Unknown }
    Idle = turn::Idle { Waiting(seconds: f32), TurningInPlace }
}

super::packed::packed_struct!(Anchor { surface pose poseless });

impl Wire for Anchor {
    type Live = query::Anchor;

    fn of(query::Anchor { surface, pose, poseless, loaded: _ }: query::Anchor) -> Self {
        Self { surface, pose, poseless }
    }

    fn live(self) -> query::Anchor {
        query::Anchor { surface: self.surface, pose: self.pose, poseless: self.poseless, loaded: Loaded(true) }
    }
}
