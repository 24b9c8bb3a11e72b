//! Format `v2`, of release 0.2, so no name, type or order here may change. It borrows the parts of `v1` that have not
//! changed.

mod figure;
mod migrate;
mod pilot;

pub(super) use figure::{
    Animation, Feet, Figure, Foot, Formula, GroundAhead, LastFrame, Lock, Pelvis, Placement, Sway,
};
pub(super) use pilot::{Course, Crossing, Pilot, Stage, Walk};

use super::v1::{Anchor, Behavior, Effort, Footing, Hang, Limbs, Lip, Route, Then, Turn, Wall, Watch};
use super::wire::{packed_wire_enums, packed_wire_structs};
use crate::smoothing::Spring;
use crate::{Capsule, Move, Pose, ReleaseReason, SurfaceId};
use glam::{Quat, Vec2, Vec3};

packed_wire_structs! {
    Character {
        mover: Mover, turn: Turn, climb: Climb, behavior: Behavior, is_suspended: bool, gait: Gait,
    }
    Mover {
        center: Vec3, facing: Vec3, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        footing: Footing, jump_wanted_for: f32, knock_back: Vec3, forced_velocity: Vec3, added_velocity: Vec3,
        is_jumping: bool, steep_contact: Option<SteepContact>, pinned: Option<Vec3>,
    }
    SteepContact { slide: Slide, lasted: f32, apart_for: f32 }
    Slide { normal: Vec3, surface: SurfaceId, tag: u32 }
    Climb {
        mode: Activity, center: Vec3, rotation: Quat, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        grounded: bool, anchor: Option<Anchor>, direction: f32, stamina: f32, limbs: Limbs, carriage: Carriage,
        refusal: Option<Refusal>, pinned: Option<Vec3>, uprightness: Option<f32>, jump_wanted_for: f32,
        knock_back: Vec3, departure: Option<Departure>, water_depth: f32, search: Search,
    }
    Carriage { bend: Spring<Vec3>, roll: Spring<f32>, weight: f32 }
    Transit {
        kind: Move, route: Route, turn: [Quat; 2], duration: f32, progress: f32, end_paces: [f32; 2],
        lip: Option<Lip>, then: Then, tuck: Option<f32>, origin: Option<Origin>,
    }
    Search {
        stage: SearchStage, direction: Vec2, is_leap: bool, next: Candidate, fallback: Option<Candidate>,
        obstacle: Option<Refusal>, impasse: Option<Impasse>, has_crossed: bool,
    }
    Impasse { refusal: Refusal, ago: f32 }
    Candidate { side: u8, out: u8, along: u8, inward: u8 }
    Rungs {
        foot: Vec3, along: Vec3, normal: Vec3, length: f32, half_width: f32, may_step_off: bool, effort: Effort,
    }
    Departure { action: Move, reason: ReleaseReason, velocity: Vec3 }
    Status { action: Move, mode: Mode, timing: Option<Timing>, moves_over_wall: bool, braced: bool }
    Timing { phase: Phase, progress: f32, duration: f32, lip: Option<Vec3>, end: Option<Pose> }
    Swimmer { is_at_surface: bool }
    WallRunner { point: Vec3, normal: Vec3, time_left: f32 }
}

packed_wire_enums! {
    Activity {
        Off(watch: Watch), Transit(transit: Transit), Wall(wall: Wall), Hang(hang: Hang),
        Righting { from: Quat, elapsed: f32 }, Custom { index: u8, status: Status, shift: Vec3 },
        Swim(swimmer: Swimmer), WallRun(runner: WallRunner), Ladder(rungs: Rungs),
    }
    Origin { Wall, Hang(lip: Lip) }
    SearchStage { Idle, Running, Failed(ago: f32) }
    Mode { Ground, Air, Climb, Hang, Mantle, Vault, Host, Swim, WallRun, Custom, Reach, Ladder }
    Phase { Approach, Cross, Land }
    Gait { Idle, Walk, Run, Sprint }
    Refusal {
        TooHigh, TooLow, TooSteep, TooShallow, TooThin, TooFast, NoHeadroom, Blocked, Unclimbable, NothingToHold,
        NotPermitted, Exhausted, NotWanted, Overhang,
    }
}
