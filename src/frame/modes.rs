//! The names of what a character does, and of why it starts and stops.

use crate::config::names::names;
use crate::reflect::reflect_enum;

/// What the character is doing, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Standing, walking or running.
    Ground,
    /// Jumping or falling.
    Air,
    /// On a wall: getting on, climbing, leaping, or lowering over an edge.
    Climb,
    /// Catching a ledge, or hanging from it.
    Hang,
    /// Getting onto something.
    Mantle,
    /// Getting over something.
    Vault,
    /// The game has the body: a ragdoll, a cut-scene.
    Host,
    /// In water too deep to wade.
    Swim,
    /// Running along a wall, or sliding down one.
    WallRun,
    /// In a move of the game's own.
    Custom,
    /// Between holds: past a protrusion, over a thin top, or across a gap.
    Reach,
    /// On a marked ladder.
    Ladder,
}

names! {
    Mode {
        Ground = "ground", Air = "air", Climb = "climb", Hang = "hang", Mantle = "mantle", Vault = "vault",
        Host = "host", Swim = "swim", WallRun = "wall_run", Custom = "custom", Reach = "reach", Ladder = "ladder",
    }
}

/// Something the climber does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Move {
    /// Getting onto a wall.
    Attach,
    /// Holding a wall and moving over it.
    Climb,
    /// A leap along a wall or ledge.
    Leap,
    /// Reaching for a ledge to hang from.
    Catch,
    /// Hanging from a ledge and moving along it.
    Hang,
    /// Lowering the body over a top edge.
    ClimbDown,
    /// Getting onto something no higher than `LedgeConfig::low_mantle_height`.
    LowMantle,
    /// Getting onto something higher.
    HighMantle,
    /// Getting onto the top from a wall or a hang.
    TopOut,
    /// Getting over something, to land on its far side.
    Vault,
    /// Floating, swimming or diving.
    Swim,
    /// Running along a wall.
    WallRun,
    /// Sliding down a wall.
    WallSlide,
    /// A move of the game's own. [`ClimbOutput::custom`](crate::ClimbOutput::custom) says which.
    Custom,
    /// Reaching past a protrusion or a recess, or between a ledge and a wall.
    Reach,
    /// Leaping to a hold across a gap, an unclimbable band or a protrusion.
    AimedLeap,
    /// Going over a thin top, to a hold on its far side.
    Cross,
    /// Tucking into an opening.
    Tuck,
    /// Climbing a marked ladder.
    Ladder,
}

names! {
    Move {
        Attach = "attach", Climb = "climb", Leap = "leap", Catch = "catch", Hang = "hang", ClimbDown = "climb_down",
        LowMantle = "low_mantle", HighMantle = "high_mantle", TopOut = "top_out", Vault = "vault", Swim = "swim",
        WallRun = "wall_run", WallSlide = "wall_slide", Custom = "custom", Reach = "reach", AimedLeap = "aimed_leap",
        Cross = "cross", Tuck = "tuck", Ladder = "ladder",
    }
}

impl Move {
    /// The mode that it is a part of. A leap along a ledge or a ladder is the exception: it stays in that mode.
    pub const fn mode(self) -> Mode {
        match self {
            Self::Attach | Self::Climb | Self::Leap | Self::ClimbDown => Mode::Climb,
            Self::Catch | Self::Hang => Mode::Hang,
            Self::LowMantle | Self::HighMantle | Self::TopOut | Self::Tuck => Mode::Mantle,
            Self::Reach | Self::AimedLeap | Self::Cross => Mode::Reach,
            Self::Ladder => Mode::Ladder,
            Self::Vault => Mode::Vault,
            Self::Swim => Mode::Swim,
            Self::WallRun | Self::WallSlide => Mode::WallRun,
            Self::Custom => Mode::Custom,
        }
    }
}

/// Why the climber let go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ReleaseReason {
    /// A mantle, top-out or vault ran to its end.
    Finished,
    /// The feet came down to the floor.
    ReachedFloor,
    /// The wall flattened into ground.
    TooShallow,
    /// The wall turned further over than the maximum angle.
    TooSteep,
    /// The input asked to let go.
    LetGo,
    /// The input asked to jump away.
    JumpedAway,
    /// The input's permissions no longer allow it.
    NotPermitted,
    /// There is nothing left to hold.
    NothingToHold,
    /// The surface was removed from the world.
    SurfaceGone,
    /// Something is in the way.
    Blocked,
    /// Stamina ran out.
    Exhausted,
}

names! {
    ReleaseReason {
        Finished = "finished", ReachedFloor = "reached_floor", TooShallow = "too_shallow", TooSteep = "too_steep",
        LetGo = "let_go", JumpedAway = "jumped_away", NotPermitted = "not_permitted",
        NothingToHold = "nothing_to_hold", SurfaceGone = "surface_gone", Blocked = "blocked", Exhausted = "exhausted",
    }
}

/// Why a move was not started, or why the body can't go on along the wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refusal {
    /// The top is out of reach.
    TooHigh,
    /// The wall is too short to climb, or the drop too short to climb down.
    TooLow,
    /// The top is too steep to stand on, or the wall leans out too far.
    TooSteep,
    /// The slope is too gentle to climb.
    TooShallow,
    /// The top is too thin to stand on, with nowhere to land beyond it.
    TooThin,
    /// The surface is passing too fast.
    TooFast,
    /// The body would not fit on top.
    NoHeadroom,
    /// Something is in the way.
    Blocked,
    /// The surface does not allow it.
    Unclimbable,
    /// The wall or ledge ends.
    NothingToHold,
    /// The config or the input's permissions rule it out, or it needs a request.
    NotPermitted,
    /// There is not enough stamina.
    Exhausted,
    /// The player is not asking for the move. This declines silently: it never appears in an output.
    NotWanted,
    /// Something overhead stands out too far to get past.
    Overhang,
}

names! {
    Refusal {
        TooHigh = "too_high", TooLow = "too_low", TooSteep = "too_steep", TooShallow = "too_shallow",
        TooThin = "too_thin", TooFast = "too_fast", NoHeadroom = "no_headroom", Blocked = "blocked",
        Unclimbable = "unclimbable", NothingToHold = "nothing_to_hold", NotPermitted = "not_permitted",
        Exhausted = "exhausted", NotWanted = "not_wanted", Overhang = "overhang",
    }
}

impl Refusal {
    /// `Ok(())` if `holds`, or else this refusal as the error.
    pub fn unless(self, holds: bool) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(self) }
    }
}

/// The stage of a move along a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Getting to the lip, or to the wall.
    Approach,
    /// Passing over the lip.
    Cross,
    /// Coming down.
    Land,
}

names! { Phase { Approach = "approach", Cross = "cross", Land = "land", } }

reflect_enum!(Mode, Move, ReleaseReason, Refusal, Phase);
