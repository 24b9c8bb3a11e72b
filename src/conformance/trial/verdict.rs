//! What a trial does to a move, and what it finds.

use crate::Error;
use core::fmt;

macro_rules! disturbances {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Something that a game may do in the middle of a move.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Disturbance {
            $($(#[$doc])* $name,)*
        }

        impl Disturbance {
            /// All of them, in the order that they are tried.
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

disturbances! {
    /// The script alone.
    Nothing,
    /// An impulse, alone and with `let_go`.
    Impulse,
    /// A press of jump.
    BufferedPress,
    /// The world sets off sideways and up.
    SurfaceMoves,
    /// It starts to spin about the up axis.
    SurfaceTurns,
    /// It is gone.
    SurfaceVanishes,
    /// A wall comes at the body from behind, the side or the front.
    SurfaceClosesIn,
    /// The up axis is turned by 20 degrees, and the player lets go.
    UpChanges,
    /// The config's capsule grows, and `upright_collider` is switched.
    CapsuleChanges,
    /// The game moves its origin.
    OriginShifts,
    /// Every frame is played again.
    Rollback,
    /// Frames of a quarter of a second, and one of almost none.
    Hitch,
    /// The host returns NaN, and then finite nonsense.
    LyingHost,
    /// Stamina is turned on, with none left.
    StaminaRunsOut,
}

/// What went wrong. Printed, it says what to look at.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is explained by its text")]
pub enum Flaw {
    #[error("the script did not start the move in 20 seconds")]
    NeverStarted,
    #[error("an update failed: {0}")]
    Refused(Error),
    #[error("the body is inside the world, and does not say that it is crushed")]
    Inside,
    #[error("the body went through a surface")]
    Tunnelled,
    #[error("the body jumped further than its velocity explains. Limit a correction to a speed times `dt`")]
    Popped,
    #[error("the body tilted in one frame. Limit `turn` to a rate times `dt`")]
    Snapped,
    #[error("the body did not leave with an impulse that came with `let_go`")]
    ImpulseLost,
    #[error("a press of jump did nothing. Call `take_jump` only for a press that is used")]
    PressLost,
    #[error("the move did not go along with the world. Keep points and directions in the state, and `carry` each")]
    LeftBehind,
    #[error("the move went on after its surface was gone")]
    HeldNothing,
    #[error("the body was handed back leaning")]
    NotUpright,
    #[error("a frame gave another result when it was played again. Keep all that changes in the state")]
    Diverged,
    #[error("the move started again with no stamina. Call `check_stamina` in `propose`")]
    Tireless,
}

impl Flaw {
    pub(super) fn unless(self, holds: bool) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(self) }
    }
}

/// The first flaw under each disturbance. Print it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Verdict {
    /// With the frame after which the disturbance came.
    flaws: [Option<(u32, Flaw)>; Disturbance::ALL.len()],
}

impl Verdict {
    pub(super) const CLEAN: Self = Self { flaws: [None; Disturbance::ALL.len()] };

    pub(super) fn add(&mut self, disturbance: Disturbance, frame: u32, flaw: Flaw) {
        self.flaws[disturbance as usize].get_or_insert((frame, flaw));
    }

    /// Whether there are none.
    pub fn passed(&self) -> bool {
        *self == Self::CLEAN
    }

    /// The flaw that `disturbance` brought out, if any.
    pub fn flaw(&self, disturbance: Disturbance) -> Option<Flaw> {
        self.flaws[disturbance as usize].map(|(_, flaw)| flaw)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.passed() {
            return formatter.write_str("The move withstood every disturbance.");
        }
        let mut found = Disturbance::ALL.iter().zip(self.flaws).filter_map(|(what, found)| Some((what, found?)));
        found.try_for_each(|(what, (frame, flaw))| writeln!(formatter, "{what:?}, from frame {frame}: {flaw}."))
    }
}
