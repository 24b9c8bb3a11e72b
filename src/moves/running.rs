//! A type-erased move and its state.

use super::holds::Holds;
use super::maneuver::{Maneuver, Next, Rules, Start};
use super::situation::Situation;
use super::status::Status;
use crate::frame::modes::Mode;
use crate::motion::{Carried, Motion, SweptBody};

/// `pub` only because a public trait's bounds name it. It is not exported.
pub trait Running {
    fn step(&mut self, body: &mut SweptBody, now: &mut Situation) -> Next;
    fn holds(&self, body: &SweptBody) -> Holds;
    fn rules(&self, body: &SweptBody, now: &Situation) -> Rules;
    fn status(&self) -> Status;
    fn carry(&mut self, motion: &Motion);
}

impl<M: Maneuver> Running for (&M, &mut M::State) {
    fn step(&mut self, body: &mut SweptBody, now: &mut Situation) -> Next {
        self.0.step(self.1, body, now)
    }

    fn holds(&self, body: &SweptBody) -> Holds {
        self.0.holds(self.1, body)
    }

    fn rules(&self, body: &SweptBody, now: &Situation) -> Rules {
        self.0.rules(self.1, body, now)
    }

    fn status(&self) -> Status {
        self.0.status(self.1)
    }

    fn carry(&mut self, motion: &Motion) {
        self.1.carry(motion);
    }
}

/// Which moves are asked whether they start.
#[derive(Clone, Copy, Debug)]
pub struct StartFilter {
    /// Also include moves that start from the air, because the running move `gives_way`.
    pub includes_air_moves: bool,
    pub includes_voluntary: bool,
}

impl StartFilter {
    #[inline]
    pub fn includes(self, maneuver: &impl Maneuver, mode: Mode) -> bool {
        (self.includes_voluntary || !maneuver.is_voluntary())
            && (maneuver.starts_from(mode) || (self.includes_air_moves && maneuver.starts_from(Mode::Air)))
    }

    /// Calls `propose` if `maneuver` passes the filter, and records its refusal for the output.
    #[inline]
    pub fn ask<M: Maneuver>(self, maneuver: &M, body: &SweptBody, now: &mut Situation) -> Option<Start<M::State>> {
        if self.includes(maneuver, now.mode) { now.note(maneuver.propose(body, now)) } else { None }
    }
}
