//! The built-in moves: their settings, and planners that a game's own move can lead into.

// This file lists them, with their state and the order that they are asked in.

mod attach;
mod catch;
mod climb;
mod climb_down;
mod hang;
mod impasse;
mod intent;
mod ladder;
mod mantle;
pub(super) mod measure;
mod obstacle;
mod opening;
mod rise;
mod search;
mod stuck;
pub(super) mod swim;
mod vault;
pub(super) mod wall_run;
mod wall_step;

pub use catch::plan_catch;
pub use mantle::{plan_mantle, plan_top_out};
pub use opening::plan_opening;
pub use vault::plan_vault;

use swim::SwimConfig;
use wall_run::WallRunConfig;

pub(crate) use {climb::Wall, hang::Hang, ladder::LadderSpan, swim::Swimmer, wall_run::WallRunner};

use super::debounce::MoveKey;
use super::maneuver::{Maneuver, Start};
use super::running::{Running, StartFilter};
use super::situation::{EntryTimers, Situation};
use super::status::Status;
use super::timed::{FOLLOWER, Timed, TimedState};
use crate::config::climbing::{
    Entry, EntryConfig, LedgeConfig, LimbConfig, ReachConfig, StaminaConfig, Tuning, WallConfig,
};
use crate::config::settings::{ABOVE_ZERO, Any, Between, Nested, Rule, settings};
use crate::error::Error;
use crate::frame::modes::Move;
use crate::math::degrees;
use crate::motion::SweptBody;
use glam::{Quat, Vec2, Vec3};
use {climb::Climb, hang::Hanging, ladder::LadderClimb, swim::Swim, wall_run::WallRun};

settings! {
    /// Everything about climbing, by topic.
    pub struct ClimbConfig in "climb" {
        /// When moves start.
        entry: EntryConfig = EntryConfig::DEFAULT, with_entry(EntryConfig), Nested;
        /// Moving on a wall.
        wall: WallConfig = WallConfig::DEFAULT, with_wall(WallConfig), Nested;
        /// Hanging, mantling and vaulting.
        ledge: LedgeConfig = LedgeConfig::DEFAULT, with_ledge(LedgeConfig), Nested;
        /// Getting past trim, eaves, windows and gaps.
        reach: ReachConfig = ReachConfig::DEFAULT, with_reach(ReachConfig), Nested;
        /// Hand and foot targets.
        limbs: LimbConfig = LimbConfig::DEFAULT, with_limbs(LimbConfig), Nested;
        /// Tiring.
        stamina: StaminaConfig = StaminaConfig::DEFAULT, with_stamina(StaminaConfig), Nested;
        /// Swimming.
        swim: SwimConfig = SwimConfig::DEFAULT, with_swim(SwimConfig), Nested;
        /// Running along walls, and sliding down them.
        wall_run: WallRunConfig = WallRunConfig::DEFAULT, with_wall_run(WallRunConfig), Nested;
        /// The fastest that a climb, mantle or vault shifts the body, in m/s. Moves take longer rather than exceed it. Too low drags
        /// out vaults; too high reads as a pop.
        max_speed: f32 = 9.0, with_max_speed(f32), ABOVE_ZERO;
        /// The fastest that a mantle, attach or release turns the body, in rad/s. Too low drags; too high snaps.
        max_turn_rate: f32 = degrees(720.0), with_max_turn_rate(f32), Between(0.1, degrees(900.0));
        /// Keep the collider upright on walls, for a host whose capsule can't tilt. The visual root still tilts.
        upright_collider: bool = false, with_upright_collider(bool), Any;
    }
}

impl ClimbConfig {
    /// Plain wall climbing, as Unreal tutorials commonly build it: walls from 60 degrees, entered at once when running
    /// at them, and let go of when the top is blocked. There are no vaults, hangs or reaches, and mantles from the ground
    /// are on request.
    pub fn classic() -> Self {
        let entry = EntryConfig {
            dwell: 0.0,
            mantle: Entry::OnRequest,
            vault: Entry::Off,
            hang: Entry::Off,
            ..EntryConfig::DEFAULT
        };
        let wall =
            WallConfig { enter_angle: degrees(60.0), leave_angle: degrees(60.0), speed: 2.0, ..WallConfig::DEFAULT };
        let ledge =
            LedgeConfig { mantle_height: 2.0, let_go_when_blocked: true, keeps_pace: false, ..LedgeConfig::DEFAULT };
        Self { entry, wall, ledge, reach: ReachConfig::OFF, ..Self::DEFAULT }
    }

    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()?;
        Between(0.0, self.max_speed).check("climb.wall.speed", &self.wall.speed)
    }

    pub(crate) fn tuning(&self) -> Tuning<'_> {
        let Self { entry, wall, ledge, reach, limbs, stamina, max_speed, max_turn_rate, .. } = self;
        Tuning { entry, wall, ledge, reach, limbs, stamina, max_speed: *max_speed, max_turn_rate: *max_turn_rate }
    }
}

/// What the runner is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Activity {
    /// The host has the body.
    Off(EntryTimers),
    /// Falling, and coming upright.
    Righting {
        from: Quat,
        elapsed: f32,
    },
    /// The game's move at `index`. `shift` is an origin shift that has not yet been applied to its state.
    Custom {
        index: u8,
        status: Status,
        shift: Vec3,
    },
    Transit(TimedState),
    Wall(Wall),
    Hang(Hang),
    Swim(Swimmer),
    WallRun(WallRunner),
    Ladder(LadderSpan),
}

impl Activity {
    pub(super) fn custom(&self) -> Option<usize> {
        if let Self::Custom { index, .. } = self { Some(usize::from(*index)) } else { None }
    }

    /// Its key for debouncing, if it is a move that the player asks for.
    pub(super) fn key(&self) -> Option<MoveKey> {
        match *self {
            Self::Custom { index, .. } => Some(MoveKey::Custom(index)),
            Self::Transit(transit) => Some(MoveKey::BuiltIn(transit.kind)),
            Self::WallRun(_) => Some(MoveKey::BuiltIn(Move::WallRun)),
            Self::Ladder(_) => Some(MoveKey::BuiltIn(Move::Ladder)),
            _ => None,
        }
    }

    /// Whether the capsule may be resized during it. A plan was checked with the capsule that it began with, and a
    /// game's move may have tucked on purpose.
    pub(super) fn allows_resizing(&self) -> bool {
        matches!(self, Self::Wall(_) | Self::Hang(_) | Self::Swim(_) | Self::WallRun(_) | Self::Ladder(_))
    }

    /// Calls `work` with the running built-in move, if there is one.
    pub(super) fn with_running<T>(
        &mut self,
        config: &ClimbConfig,
        work: impl FnOnce(&mut dyn Running) -> T,
    ) -> Option<T> {
        Some(match self {
            Self::Off(_) | Self::Righting { .. } | Self::Custom { .. } => return None,
            Self::Transit(state) => work(&mut (&FOLLOWER, state)),
            Self::Wall(state) => work(&mut (&Climb(&config.wall), state)),
            Self::Hang(state) => work(&mut (&Hanging(&config.wall), state)),
            Self::Swim(state) => work(&mut (&Swim(&config.swim), state)),
            Self::WallRun(state) => work(&mut (&WallRun(&config.wall_run), state)),
            Self::Ladder(state) => work(&mut (&LadderClimb(&config.wall), state)),
        })
    }
}

/// The first built-in move that starts, and that `admit` lets through. They are asked after the game's own.
#[inline]
pub(super) fn first_to_start(
    config: &ClimbConfig,
    start_filter: StartFilter,
    body: &SweptBody,
    now: &mut Situation,
    admit: impl Fn(Start<Activity>) -> Option<Start<Activity>>,
) -> Option<Start<Activity>> {
    let timed = |start: Option<Start<TimedState>>| admit(start?.map(Activity::Transit));
    (start_filter.ask(&Swim(&config.swim), body, now).map(|start| start.map(Activity::Swim)))
        .or_else(|| timed(start_filter.ask(&Timed(climb_down::propose), body, now)))
        .or_else(|| timed(start_filter.ask(&Timed(catch::propose), body, now)))
        .or_else(|| timed(meet_obstacle(start_filter, body, now)))
        .or_else(|| admit(start_filter.ask(&LadderClimb(&config.wall), body, now)?.map(Activity::Ladder)))
        .or_else(|| admit(start_filter.ask(&WallRun(&config.wall_run), body, now)?.map(Activity::WallRun)))
}

/// The activity for a body arriving at a wall with this normal: a ladder climb if it holds a ladder, or else a wall
/// climb.
pub(super) fn on_wall(body: &mut SweptBody, now: &Situation, normal: Vec3, velocity: Vec2) -> Activity {
    match body.held().and_then(|held| ladder::take(body, now, held).ok()) {
        Some(Start { state, surface }) => {
            surface.into_iter().for_each(|surface| body.hold(surface));
            Activity::Ladder(state)
        }
        None => Activity::Wall(Wall::new(normal, velocity)),
    }
}

/// Proposes a vault, a mantle or an attach, under the same filter as any other timed move.
fn meet_obstacle(start_filter: StartFilter, body: &SweptBody, now: &mut Situation) -> Option<Start<TimedState>> {
    let plan;
    (plan, now.approach, now.stall) =
        start_filter.includes(&FOLLOWER, now.mode).then(|| obstacle::propose(body, now))?;
    now.has_crossed &= plan.is_err();
    now.note(plan.map(|plan| TimedState::start(&plan, body, &now.senses)))
}

/// The move that gets a body out of a place where it has no room to stand.
pub(super) fn try_climb_out(config: &ClimbConfig, body: &SweptBody, now: &mut Situation) -> Option<Start<Activity>> {
    now.note(Climb(&config.wall).propose(body, now)).map(|start| start.map(Activity::Wall))
}
