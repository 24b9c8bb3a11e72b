//! The climber's state in `v1`.

use super::Anchor;
use crate::moves::{self, built_in, inner};
use crate::smoothing::Spring;
use crate::stored::wire::{wire_enums, wire_structs};
use crate::{Capsule, Move, ReleaseReason, motion, sense};
use glam::{Quat, Vec2, Vec3};

wire_structs! {
    #[serde(rename = "Fields")]
    Climb {
        mode: Mode, center: Vec3, rotation: Quat, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        grounded: bool, anchor: Option<Anchor>, direction: f32, stamina: f32, limbs: Limbs, carriage: Carriage,
    }
    Watch = inner::Watch { dwell: f32, regrab_in: f32, climb_down_for: f32 }
    Transit {
        kind: Move, route: Route, turn: [Quat; 2], duration: f32, progress: f32, end_paces: [f32; 2],
        lip: Option<Lip>, then: Then,
    }
    Route = motion::Route { points: [Vec3; 6], len: u8, crossing: u8 }
    Wall = built_in::Wall { normal: Vec3, level: Option<Vec3>, cornering_for: f32, headway: Headway, effort: Effort }
    Hang = built_in::Hang { lip: Lip, braced: bool, up_was_released: bool, headway: Headway, effort: Effort }
    Headway = built_in::Headway { from: Vec3, direction: Vec2, tried: f32, last_steps: [Vec3; 2] }
    Effort = moves::Effort { velocity: Vec2, leap: Option<Leap> }
    Leap = moves::Leap { direction: Vec2, progress: f32 }
    Lip = sense::Lip { point: Vec3, inward: Vec3, normal: Vec3 }
    Carriage { bend: Spring<Vec3>, weight: f32 }
    Limbs = inner::Limbs { limbs: [Limb; 4], last_pair: bool }
    Limb = inner::LimbState { position: Vec3, normal: Vec3, aimed_at: Vec3, weight: f32, action: Action }
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(in crate::stored) enum Mode {
    Off(Watch),
    Transit(Transit),
    Wall(Wall),
    Hang(Hang),
    Righting { from: Quat, elapsed: f32 },
}

wire_enums! {
    Then = moves::Then { Wall(normal: Vec3), Hang, Stand { velocity: Vec3, reason: ReleaseReason } }
    Action = inner::Action { Loose, Moving(progress: f32), Gripping }
}
