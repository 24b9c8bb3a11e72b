//! The character, and the controllers that it is made of.

use super::convert::{durable_enums, durable_structs};
use crate::moves::{self, built_in, inner};
use crate::stored::{v1, v2, v3};
use crate::{motion, mover, query, sense, turn};
use glam::{Vec2, Vec3};

durable_structs! {
    v3::Character = crate::CharacterState { mover turn climb behavior is_suspended gait; |_|; |_| holds_heading: false, mass: Default::default(), strain: Default::default() }
    v1::Behavior = crate::behavior::BehaviorMachine { current elapsed has_flown }
    v1::Turn = crate::TurnState { forward up remaining chase_left yaw_rate lean idle pivoting anchor }
    v1::Anchor = query::Anchor { surface pose poseless; |_|; |_| loaded: query::Loaded(true) }

    v2::Mover = crate::MoverState {
        center facing up capsule velocity carried_velocity footing jump_wanted_for knock_back forced_velocity
        added_velocity is_jumping steep_contact pinned;
        |_|; |_| upset: None
    }
    v1::Ground = crate::Ground { point normal surface tag base perched }
    v2::SteepContact = mover::SteepContact { slide lasted apart_for }
    v2::Slide = crate::Slide { normal surface tag }

    v3::Climb = crate::ClimbState {
        mode center rotation up capsule velocity carried_velocity grounded anchor direction stamina refusal pinned
        uprightness jump_wanted_for knock_back departure water_depth has_crossed;
        |_|; |_| custom_holds: moves::Holds::None, stall: Default::default(), debounce: None
    }
    v2::Departure = moves::Departure { action reason velocity }
    v1::Watch = inner::EntryTimers { dwell regrab_in climb_down_for }

    v2::Transit = moves::TimedState {
        kind route turn duration progress lip tuck origin;
        |live| then: Durable::of(live.exit), end_paces: live.end_tangents;
        |stored| exit: stored.then.rebuild(), end_tangents: stored.end_paces, profile: moves::Profile::of(stored.kind)
    }
    v3::Wall = built_in::Wall { normal level cornering_for effort } ..built_in::Wall::new(Vec3::ZERO, Vec2::ZERO);
    v3::Hang = built_in::Hang { braced up_was_released effort; |live| lip: Durable::of(live.lip); |stored| }
        ..built_in::Hang::from_lip(stored.lip.rebuild());
    v2::Rungs = built_in::LadderSpan { foot along normal length half_width may_step_off effort }
    v2::Swimmer = built_in::Swimmer { is_at_surface } ..Default::default();
    v2::WallRunner = built_in::WallRunner { point normal time_left }
    v2::Status = moves::Status { action mode timing moves_over_wall braced }
    v2::Timing = moves::Timing { phase progress duration lip end }
    v1::Route = motion::Route { points len crossing }
    v1::Lip = sense::Lip { point inward normal }
    v1::Effort = moves::WallMotion { velocity leap }
    v1::Leap = moves::Leap { direction progress }
}

durable_enums! {
    v1::Idle = turn::Idle { Waiting(seconds), TurningInPlace }
    v1::Footing = mover::Footing { Ground(ground, anchor), Air { coyote_left }, Unknown }
    v3::Activity = built_in::Activity {
        Off(watch), Transit(transit), Wall(wall), Hang(hang), Righting { from, elapsed }, Custom { index, status, shift },
        Swim(swimmer), WallRun(runner), Ladder(rungs),
    }
    v1::Then = moves::ExitState { Wall(normal), Hang, Stand { velocity, reason } }
    v2::Origin = moves::Origin { Wall, Hang(lip) }
    v2::Mode = crate::Mode { Ground, Air, Climb, Hang, Mantle, Vault, Host, Swim, WallRun, Custom, Reach, Ladder }
    v2::Phase = crate::Phase { Approach, Cross, Land }
    v2::Gait = crate::Gait { Idle, Walk, Run, Sprint }
    v2::Refusal = crate::Refusal {
        TooHigh, TooLow, TooSteep, TooShallow, TooThin, TooFast, NoHeadroom, Blocked, Unclimbable, NothingToHold,
        NotPermitted, Exhausted, NotWanted, Overhang,
    }
}
