//! The climber's state in `v1`.

use super::Anchor;
use crate::climb::{headway, limbs, posture, route, state};
use crate::smoothing::Spring;
use crate::stored::wire::{wire_enums, wire_structs};
use crate::{Capsule, Move, ReleaseReason};
use glam::{Quat, Vec2, Vec3};

wire_structs! {
    #[serde(rename = "Fields")]
    Climb {
        mode: Mode, center: Vec3, rotation: Quat, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        grounded: bool, anchor: Option<Anchor>, direction: f32, stamina: f32, limbs: Limbs, carriage: Carriage,
    }
    Watch = state::Watch { dwell: f32, regrab_in: f32, climb_down_for: f32 }
    Transit = state::Transit {
        kind: Move, route: Route, turn: [Quat; 2], duration: f32, progress: f32, end_paces: [f32; 2],
        lip: Option<Lip>, then: Then,
    }
    Route = route::Route { points: [Vec3; 6], len: u8, crossing: u8 }
    Wall = state::Wall { normal: Vec3, level: Option<Vec3>, cornering_for: f32, headway: Headway, effort: Effort }
    Hang = state::Hang { lip: Lip, braced: bool, up_was_released: bool, headway: Headway, effort: Effort }
    Headway = headway::Headway { from: Vec3, direction: Vec2, tried: f32, last_steps: [Vec3; 2] }
    Effort = state::Effort { velocity: Vec2, leap: Option<Leap> }
    Leap = state::Leap { direction: Vec2, progress: f32 }
    Lip = state::Lip { point: Vec3, inward: Vec3, normal: Vec3 }
    Limbs = limbs::Limbs { limbs: [Limb; 4], last_pair: bool }
    Limb = limbs::Limb { position: Vec3, normal: Vec3, aimed_at: Vec3, weight: f32, action: Action }
    Carriage = posture::Carriage { bend: Spring<Vec3>, weight: f32 }
}

wire_enums! {
    Mode = state::Mode {
        Off(watch: Watch), Transit(transit: Transit), Wall(wall: Wall), Hang(hang: Hang),
        Righting { from: Quat, elapsed: f32 },
    }
    Then = state::Then { Wall(normal: Vec3), Hang, Stand { velocity: Vec3, reason: ReleaseReason } }
    Action = limbs::Action { Loose, Moving(progress: f32), Gripping }
}
