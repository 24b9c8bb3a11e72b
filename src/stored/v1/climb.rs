//! The climber's state in `v1`.

use super::Anchor;
use crate::smoothing::Spring;
use crate::stored::wire::{packed_wire_enums, packed_wire_structs, wire_enums, wire_structs};
use crate::{Capsule, Move, ReleaseReason};
use glam::{Quat, Vec2, Vec3};

wire_structs! {
    #[serde(rename = "Fields")]
    Climb {
        mode: Mode, center: Vec3, rotation: Quat, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        grounded: bool, anchor: Option<Anchor>, direction: f32, stamina: f32, limbs: Limbs, carriage: Carriage,
    }
    Transit {
        kind: Move, route: Route, turn: [Quat; 2], duration: f32, progress: f32, end_paces: [f32; 2],
        lip: Option<Lip>, then: Then,
    }
    Carriage { bend: Spring<Vec3>, weight: f32 }
}

packed_wire_structs! {
    Watch { dwell: f32, regrab_in: f32, climb_down_for: f32 }
    Route { points: [Vec3; 6], len: u8, crossing: u8 }
    Wall { normal: Vec3, level: Option<Vec3>, cornering_for: f32, headway: Headway, effort: Effort }
    Hang { lip: Lip, braced: bool, up_was_released: bool, headway: Headway, effort: Effort }
    Headway { from: Vec3, direction: Vec2, tried: f32, last_steps: [Vec3; 2] }
    Effort { velocity: Vec2, leap: Option<Leap> }
    Leap { direction: Vec2, progress: f32 }
    Lip { point: Vec3, inward: Vec3, normal: Vec3 }
    Limbs { limbs: [Limb; 4], last_pair: bool }
    Limb { position: Vec3, normal: Vec3, aimed_at: Vec3, weight: f32, action: Action }
}

wire_enums! {
    Mode { Off(watch: Watch), Transit(transit: Transit), Wall(wall: Wall), Hang(hang: Hang), Righting { from: Quat, elapsed: f32 } }
}

packed_wire_enums! {
    Then { Wall(normal: Vec3), Hang, Stand { velocity: Vec3, reason: ReleaseReason } }
    Action { Loose, Moving(progress: f32), Gripping }
}
