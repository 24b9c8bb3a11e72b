//! How a plan is played: its easing, turn and contacts. Playback branches on these, never on the move's name.

use super::wall_motion::LEAP_CATCH_PROGRESS;
use crate::frame::modes::Move;

/// The progress by which a move over a lip has turned: it must be upright before it crosses.
const TURNED_BY: f32 = 0.5;
/// A reach passes its jut upright. It is upright by the first progress, and turns to its next hold from the second.
const REACH_UPRIGHT_BY: f32 = 0.3;
const REACH_TURNS_FROM: f32 = 0.55;
/// The progress window in which a body crossing a thin top turns round: while it is over the top, with its hands on it.
const TURNS_ON_TOP: [f32; 2] = [0.3, 0.62];

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Profile {
    pub easing: Easing,
    pub turn: Turn,
    pub contacts: Contacts,
    pub commitment: Commitment,
    /// Whether it is a move in its own right, which gives an event and may be driven by a clip.
    pub has_clip: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Easing {
    /// From the speed that the body has, to a stop. A plan that exits on the run is linear instead.
    Out,
    /// From a push off, to a stop.
    Launched,
    Linear,
}

/// When the body turns. Each window is a `[start, end]` of the move's progress.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Turn {
    /// The progress by which the body has come upright, if it does so first.
    pub upright_by: Option<f32>,
    /// When it then turns round, still upright.
    pub about_face: Option<[f32; 2]>,
    /// When it turns to the plan's rotation.
    pub window: [f32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Contacts {
    /// The hands go to the lip or, if there is none, to the wall that the plan ends on.
    Lip,
    /// From hold to hold by way of the lip, with every limb in the air until this progress.
    HoldToHold { airborne_until: f32 },
    /// The near edge of a thin top, and then the far one.
    BothEdges,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Commitment {
    /// It runs to its end.
    Full,
    /// It runs to its end if it ends standing. If it ends on a hold, the player can let go.
    ToStanding,
    /// It is a part of a climb: it spends stamina, and can be let go of.
    None,
}

impl Profile {
    /// The profile of a built-in move.
    pub const fn of(action: Move) -> Self {
        const OVER_A_LIP: Profile = Profile {
            easing: Easing::Out,
            turn: Turn { upright_by: None, about_face: None, window: [0.0, TURNED_BY] },
            contacts: Contacts::Lip,
            commitment: Commitment::ToStanding,
            has_clip: true,
        };
        const ONTO_A_HOLD: Profile = Profile { turn: Turn { window: [0.0, 1.0], ..OVER_A_LIP.turn }, ..OVER_A_LIP };
        const REACH: Profile = Profile {
            turn: Turn { upright_by: Some(REACH_UPRIGHT_BY), about_face: None, window: [REACH_TURNS_FROM, 1.0] },
            contacts: Contacts::HoldToHold { airborne_until: 0.0 },
            commitment: Commitment::None,
            ..OVER_A_LIP
        };
        match action {
            Move::Attach | Move::Catch => ONTO_A_HOLD,
            Move::Climb => Self { has_clip: false, ..ONTO_A_HOLD },
            // `let_go` starts it, so must not also cancel it.
            Move::ClimbDown => Self { commitment: Commitment::Full, ..OVER_A_LIP },
            Move::Vault => Self { easing: Easing::Linear, ..OVER_A_LIP },
            Move::Reach => REACH,
            Move::AimedLeap => Self {
                easing: Easing::Launched,
                contacts: Contacts::HoldToHold { airborne_until: LEAP_CATCH_PROGRESS },
                ..REACH
            },
            Move::Cross => Self {
                turn: Turn { about_face: Some(TURNS_ON_TOP), ..REACH.turn },
                contacts: Contacts::BothEdges,
                ..REACH
            },
            _ => OVER_A_LIP,
        }
    }

    /// Whether it ends on the far side of a thin top.
    pub fn crosses(&self) -> bool {
        self.contacts == Contacts::BothEdges
    }
}

impl Turn {
    /// The fraction of the move's progress that its main turn takes.
    pub fn main_fraction(&self) -> f32 {
        let [start, end] = self.about_face.unwrap_or(self.window);
        end - start
    }
}
