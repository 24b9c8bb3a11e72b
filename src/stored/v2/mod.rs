//! Format `v2`, of release 0.2. It borrows the parts of `v1` that have not changed.

mod figure;
mod migrate;
mod pilot;

pub(super) use figure::{Feet, Figure};
pub(super) use pilot::Pilot;

use super::v1::{Anchor, Behavior, Effort, Footing, Hang, Limbs, Lip, Route, Then, Turn, Wall, Watch};
use super::wire::{wire_enums, wire_structs};
use crate::moves::{self, built_in};
use crate::smoothing::Spring;
use crate::{Capsule, Move, Pose, ReleaseReason, SurfaceId, mover};
use glam::{Quat, Vec2, Vec3};

wire_structs! {
    Character = crate::CharacterState {
        mover: Mover, turn: Turn, climb: Climb, behavior: Behavior, is_suspended: bool, gait: Gait,
    }
    Mover = crate::MoverState {
        center: Vec3, facing: Vec3, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        footing: Footing, jump_wanted_for: f32, knock_back: Vec3, forced_velocity: Vec3, added_velocity: Vec3,
        is_jumping: bool, steep_contact: Option<SteepContact>, pinned: Option<Vec3>,
    }
    SteepContact = mover::SteepContact { slide: Slide, lasted: f32, apart_for: f32 }
    Slide = crate::Slide { normal: Vec3, surface: SurfaceId, tag: u32 }
    Climb = crate::ClimbState {
        mode: Activity, center: Vec3, rotation: Quat, up: Vec3, capsule: Capsule, velocity: Vec3, carried_velocity: Vec3,
        grounded: bool, anchor: Option<Anchor>, direction: f32, stamina: f32, limbs: Limbs, carriage: Carriage,
        refusal: Option<Refusal>, pinned: Option<Vec3>, uprightness: Option<f32>, jump_wanted_for: f32,
        knock_back: Vec3, departure: Option<Departure>, water_depth: f32, search: Search,
    }
    Carriage = moves::inner::Carriage { bend: Spring<Vec3>, roll: Spring<f32>, weight: f32 }
    Transit = moves::Transit {
        kind: Move, route: Route, turn: [Quat; 2], duration: f32, progress: f32, end_paces: [f32; 2],
        lip: Option<Lip>, then: Then, tuck: Option<f32>, origin: Option<Origin>,
    }
    Search = moves::Search {
        stage: SearchStage, direction: Vec2, is_leap: bool, next: Candidate, fallback: Option<Candidate>,
        obstacle: Option<Refusal>, impasse: Option<Impasse>, has_crossed: bool,
    }
    Impasse = moves::Impasse { refusal: Refusal, ago: f32 }
    Candidate = moves::Candidate { side: u8, out: u8, along: u8, inward: u8 }
    Rungs = built_in::Rungs {
        foot: Vec3, along: Vec3, normal: Vec3, length: f32, half_width: f32, may_step_off: bool, effort: Effort,
    }
    Departure = moves::Departure { action: Move, reason: ReleaseReason, velocity: Vec3 }
    Status = moves::Status { action: Move, mode: Mode, timing: Option<Timing>, moves_over_wall: bool, braced: bool }
    Timing = moves::Timing { phase: Phase, progress: f32, duration: f32, lip: Option<Vec3>, end: Option<Pose> }
    Swimmer = built_in::Swimmer { is_at_surface: bool }
    WallRunner = built_in::WallRunner { point: Vec3, normal: Vec3, time_left: f32 }
}

wire_enums! {
    Activity = built_in::Activity {
        Off(watch: Watch), Transit(transit: Transit), Wall(wall: Wall), Hang(hang: Hang),
        Righting { from: Quat, elapsed: f32 }, Custom { index: u8, status: Status, shift: Vec3 },
        Swim(swimmer: Swimmer), WallRun(runner: WallRunner), Ladder(rungs: Rungs),
    }
    Origin = moves::Origin { Wall, Hang(lip: Lip) }
    SearchStage = moves::SearchStage { Idle, Running, Failed(ago: f32) }
    Mode = crate::Mode { Ground, Air, Climb, Hang, Mantle, Vault, Host, Swim, WallRun, Custom, Reach, Ladder }
    Phase = crate::Phase { Approach, Cross, Land }
    Gait = crate::Gait { Idle, Walk, Run, Sprint }
    Refusal = crate::Refusal {
        TooHigh, TooLow, TooSteep, TooShallow, TooThin, TooFast, NoHeadroom, Blocked, Unclimbable, NothingToHold,
        NotPermitted, Exhausted, NotWanted, Overhang,
    }
}
