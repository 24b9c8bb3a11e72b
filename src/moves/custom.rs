//! A game's own moves, and the validation of what they return.

use super::holds::{Contact, Holds};
use super::maneuver::{Maneuver, Next, Rules, Start};
use super::plan::{ExitState, Origin, Plan};
use super::running::{Running, StartFilter};
use super::situation::Situation;
use super::status::Status;
use crate::config::settings::{ABOVE_ZERO, FRACTION, Finite, Nested, Rule, SECONDS, Unit};
use crate::error::{Error, in_range};
use crate::frame::modes::{Move, ReleaseReason};
use crate::motion::{Carried, Motion, SweptBody};
use crate::sense::Lip;

/// The most moves of a game's own that a character can have.
pub const MAX_CUSTOM_MOVES: usize = 64;

/// A game's own move and its state, kept in the game's memory. Pass the same ones, in the same order, to every
/// [`update_with_moves`](crate::Character::update_with_moves).
pub struct CustomMove<M: Maneuver> {
    /// Its settings. Change them at any time.
    pub maneuver: M,
    state: Option<M::State>,
    /// The state at the start of the frame, to go back to after an error.
    checkpoint: Option<M::State>,
}

impl<M: Maneuver> CustomMove<M> {
    /// One that is not running.
    pub const fn new(maneuver: M) -> Self {
        Self { maneuver, state: None, checkpoint: None }
    }

    /// A copy of its state while it runs. Keep it beside the character's, for rollback and saves.
    pub fn state(&self) -> Option<M::State> {
        self.state
    }

    /// Goes back to a copied state. A character that is in this move lets go if it finds none.
    pub fn set_state(&mut self, state: Option<M::State>) {
        self.state = state;
    }
}

impl<M: Maneuver + Clone> Clone for CustomMove<M> {
    fn clone(&self) -> Self {
        Self { maneuver: self.maneuver.clone(), ..*self }
    }
}

impl<M: Maneuver + Copy> Copy for CustomMove<M> {}

impl<M: Maneuver<State: PartialEq> + PartialEq> PartialEq for CustomMove<M> {
    fn eq(&self, other: &Self) -> bool {
        self.maneuver == other.maneuver && self.state == other.state
    }
}

impl<M: Maneuver> core::fmt::Debug for CustomMove<M> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_struct("CustomMove").field("is_running", &self.state.is_some()).finish_non_exhaustive()
    }
}

/// Any [`CustomMove`], so that moves of different types go in one slice.
pub trait AnyMove: Slot {}

impl<M: Maneuver> AnyMove for CustomMove<M> {}

/// `pub` only because it is a supertrait of [`AnyMove`]. It is not exported.
pub trait Slot: Running {
    fn try_start(&mut self, start_filter: StartFilter, body: &SweptBody, now: &mut Situation) -> Option<Start<()>>;
    fn is_voluntary(&self) -> bool;
    fn stop(&mut self);
    fn save(&mut self);
    fn restore(&mut self);
}

impl<M: Maneuver> Slot for CustomMove<M> {
    fn try_start(&mut self, start_filter: StartFilter, body: &SweptBody, now: &mut Situation) -> Option<Start<()>> {
        start_filter.ask(&self.maneuver, body, now).map(|start| start.map(|state| self.state = Some(state)))
    }

    fn is_voluntary(&self) -> bool {
        self.maneuver.is_voluntary()
    }

    fn stop(&mut self) {
        self.state = None;
    }

    fn save(&mut self) {
        self.checkpoint = self.state;
    }

    fn restore(&mut self) {
        self.state = self.checkpoint;
    }
}

impl<M: Maneuver> Running for CustomMove<M> {
    fn step(&mut self, body: &mut SweptBody, now: &mut Situation) -> Next {
        self.state
            .as_mut()
            .map_or(Next::fall(ReleaseReason::NotPermitted), |state| self.maneuver.step(state, body, now))
    }

    fn holds(&self, body: &SweptBody) -> Holds {
        self.state.as_ref().map_or(Holds::None, |state| self.maneuver.holds(state, body))
    }

    fn rules(&self, body: &SweptBody, now: &Situation) -> Rules {
        let lost = Rules::LOOSE.with_permitted(false);
        self.state.as_ref().map_or(lost, |state| self.maneuver.rules(state, body, now))
    }

    fn status(&self) -> Status {
        self.state.as_ref().map_or(Status::of(Move::Custom), |state| self.maneuver.status(state))
    }

    fn carry(&mut self, motion: &Motion) {
        self.state.carry(motion);
    }
}

/// Saves every move's state at the start of a frame.
#[inline]
pub(crate) fn checkpoint(moves: &mut [&mut dyn AnyMove]) -> Result<(), Error> {
    in_range("moves.len()", moves.len() as f32, 0.0, MAX_CUSTOM_MOVES as f32)?;
    moves.iter_mut().for_each(|custom| custom.save());
    Ok(())
}

/// Restores the saved states, after an error.
pub(crate) fn roll_back(moves: &mut [&mut dyn AnyMove]) {
    moves.iter_mut().for_each(|custom| custom.restore());
}

/// A value that a game's move returns. It is validated like any other input.
pub(crate) trait Validate {
    fn check(&self) -> Result<(), Error>;
}

impl Validate for Next {
    fn check(&self) -> Result<(), Error> {
        match self {
            Self::Continue => Ok(()),
            Self::Finish { velocity } | Self::Release { velocity, .. } => Finite.check("next.velocity", velocity),
            Self::Follow(plan) => plan.check(),
            Self::Climb { normal, velocity, spare_time } => {
                Unit.check("next.normal", normal)?;
                Finite.check("next.velocity", velocity)?;
                SECONDS.check("next.spare_time", spare_time)
            }
            Self::Hang(lip) => lip.check(),
        }
    }
}

impl Validate for Plan {
    fn check(&self) -> Result<(), Error> {
        self.route.points.iter().try_for_each(|point| Finite.check("plan.route", point))?;
        Unit.check("plan.rotation", &self.rotation)?;
        SECONDS.check("plan.duration", &self.duration)?;
        self.lip.iter().try_for_each(Lip::check)?;
        ABOVE_ZERO.check("plan.tuck", &self.tuck)?;
        if let Some(Origin::Hang(lip)) = self.origin {
            lip.check()?;
        }
        match self.exit {
            ExitState::Wall(normal) => Unit.check("plan.exit", &normal),
            ExitState::Stand { velocity, .. } => Finite.check("plan.exit", &velocity),
            ExitState::Hang => Ok(()),
        }
    }
}

impl Validate for Lip {
    fn check(&self) -> Result<(), Error> {
        Finite.check("lip.point", &self.point)?;
        Unit.check("lip.inward", &self.inward).and(Unit.check("lip.normal", &self.normal))
    }
}

impl Validate for Holds {
    fn check(&self) -> Result<(), Error> {
        match self {
            Self::None | Self::Wall { .. } => Ok(()),
            Self::Ledge { lip, .. } | Self::Crossing { lip, .. } => lip.check(),
            Self::At { hands, feet } => hands.iter().chain(feet).flatten().try_for_each(|Contact { point, normal }| {
                Finite.check("holds.point", point).and(Unit.check("holds.normal", normal))
            }),
        }
    }
}

impl Validate for Status {
    fn check(&self) -> Result<(), Error> {
        let Some(timing) = self.timing else { return Ok(()) };
        FRACTION.check("timing.progress", &timing.progress)?;
        SECONDS.check("timing.duration", &timing.duration)?;
        Finite.check("timing.lip", &timing.lip)?;
        timing.end.iter().try_for_each(|end| Nested.check("timing.end", end))
    }
}

impl Validate for Rules {
    fn check(&self) -> Result<(), Error> {
        Finite.check("rules.push_off", &self.push_off)
    }
}
