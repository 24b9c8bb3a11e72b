//! The durable part of format `v3`: what a game or a player can observe. It borrows the parts of `v1` and `v2` that
//! held nothing else, which are all of the mover's, the turn's and the behaviours' states.

mod migrate;

use super::v1::{Action, Anchor, Behavior, Effort, Lip, Turn, Watch};
use super::v2::{Carriage, Course, Departure, Formula, Gait, LastFrame, Lock, Mover, Placement, Refusal};
use super::v2::{Rungs, Status, Swimmer, Transit, WallRunner};
use super::wire::{Exactly, packed_wire_enums, packed_wire_structs, wire_enums, wire_structs};
use crate::smoothing::Spring;
use crate::{Capsule, Detail, Pose};
use glam::{Quat, Vec3};

packed_wire_structs! {
    Character { mover: Mover, turn: Turn, climb: Climb, behavior: Behavior, is_suspended: bool, gait: Gait }
    Climb {
        mode: Activity, center: Vec3, rotation: Quat, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        grounded: bool, anchor: Option<Anchor>, direction: f32, stamina: f32,
        refusal: Option<Refusal>, pinned: Option<Vec3>, uprightness: Option<f32>, jump_wanted_for: f32,
        knock_back: Vec3, departure: Option<Departure>, water_depth: f32, has_crossed: bool,
    }
    Wall { normal: Vec3, level: Option<Vec3>, cornering_for: f32, effort: Effort }
    Hang { lip: Lip, braced: bool, up_was_released: bool, effort: Effort }
}

packed_wire_enums! {
    Activity {
        Off(watch: Watch), Transit(transit: Transit), Wall(wall: Wall), Hang(hang: Hang),
        Righting { from: Quat, elapsed: f32 }, Custom { index: u8, status: Status, shift: Vec3 },
        Swim(swimmer: Swimmer), WallRun(runner: WallRunner), Ladder(rungs: Rungs),
    }
}

wire_structs! {
    Feet<const LEGS> {
        feet: Exactly<Foot, LEGS>, pelvis: Pelvis, ground_ahead: GroundAhead, grounded: bool, detail: Option<Detail>,
        blend: f32,
    }
    Foot { placement: Placement, planted: bool, lock: Lock, anchor: Option<Anchor>, last: Option<LastFrame> }
    Pelvis { height: Spring<f32>, slide: Spring<Vec3>, tilt: Spring<Vec3>, flex: f32 }
    GroundAhead { velocity: Vec3, shortening: Spring<f32> }

    Figure { feet: Feet<2>, animation: Option<Animation> }
    Animation { formula: Formula, sway: Sway, drawn: Option<DrawnRoot>, placer: Option<Placer> }
    Placer { limbs: [Limb; 4], carriage: Carriage }
    Limb { position: Vec3, normal: Vec3, weight: f32, action: Action }
    DrawnRoot {
        last_root: Pose, last_velocity: Vec3, carrier: Vec3, offset: Vec3, velocity: Vec3, angle: f32, turn_rate: f32,
        trailing: f32,
    }
    Sway { weight: Spring<Vec3>, look: Spring<Vec3> }

    Pilot { waypoint: u32, stage: Stage }
    Walk { from: Vec3, stood_at: Vec3 }
    Crossing {
        elapsed: f32, has_left_ground: bool, has_jumped: bool, course: Course, traversed: u8, leapt_from: Option<Vec3>,
        held_at: f32,
    }
}

wire_enums! {
    Stage {
        Starting, Approaching(walk: Walk), Resting, Crossing(crossing: Crossing), Leaving(walk: Walk), Arrived, PushedOff,
        Blocked,
    }
}
