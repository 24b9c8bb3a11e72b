//! Invariants that a loaded state must satisfy, beyond its numbers being finite and within 1e9.

use crate::behavior::BehaviorMachine;
use crate::config::settings::{Between, FRACTION, MAX_MAGNITUDE, Nested, Rule, Unit};
use crate::error::{Error, in_range};
use crate::moves::built_in::Activity;
use crate::moves::inner::Validate;
use crate::query::Anchor;
use crate::{CharacterState, ClimbState, FootIkState, MoverState, TurnState};

pub(super) trait Checked: Sized {
    fn check_loaded(&self) -> Result<(), Error>;

    fn checked(self) -> Result<Self, Error> {
        self.check_loaded().map(|()| self)
    }
}

impl Checked for CharacterState {
    fn check_loaded(&self) -> Result<(), Error> {
        self.mover.check_loaded()?;
        self.turn.check_loaded()?;
        self.climb.check_loaded()?;
        self.behavior.check_loaded()
    }
}

impl Checked for Option<Anchor> {
    fn check_loaded(&self) -> Result<(), Error> {
        self.map_or(Ok(()), |anchor| Nested.check("anchor.pose", &anchor.pose))
    }
}

impl Checked for MoverState {
    fn check_loaded(&self) -> Result<(), Error> {
        Unit.check("up", &self.up)?;
        Unit.check("facing", &self.facing)?;
        Unit.check("pinned", &self.pinned)?;
        Unit.check("slide.normal", &self.steep_contact.map(|contact| contact.slide.normal))?;
        if let crate::mover::Footing::Ground(ground, anchor) = self.footing {
            Unit.check("ground.normal", &ground.normal)?;
            Some(anchor).check_loaded()?;
        }
        Nested.check("capsule", &self.capsule)
    }
}

impl Checked for TurnState {
    fn check_loaded(&self) -> Result<(), Error> {
        Unit.check("up", &self.up)?;
        Unit.check("forward", &self.forward)?;
        self.anchor.check_loaded()
    }
}

impl Checked for ClimbState {
    fn check_loaded(&self) -> Result<(), Error> {
        Unit.check("up", &self.up)?;
        Unit.check("rotation", &self.rotation)?;
        Unit.check("pinned", &self.pinned)?;
        Nested.check("capsule", &self.capsule)?;
        FRACTION.check("stamina", &self.stamina)?;
        FRACTION.check("uprightness", &self.uprightness)?;
        self.anchor.check_loaded()?;
        self.custom_holds.check()?;
        match self.mode {
            Activity::Transit(transit) => {
                transit.turn.iter().try_for_each(|turn| Unit.check("turn", turn))?;
                FRACTION.check("progress", &transit.progress)?;
                Between(1e-6, MAX_MAGNITUDE).check("duration", &transit.duration)?;
                in_range("route.len", transit.route.len.into(), 1.0, transit.route.points.len() as f32)
            }
            Activity::Righting { from, .. } => Unit.check("from", &from),
            Activity::Wall(wall) => Unit.check("normal", &wall.normal),
            Activity::Hang(hang) => Unit.check("inward", &hang.lip.inward),
            Activity::Ladder(rungs) => Unit.check("along", &rungs.along).and(Unit.check("normal", &rungs.normal)),
            Activity::Custom { status, .. } => status.check(),
            // Other moves need only the range check on their numbers.
            _ => Ok(()),
        }
    }
}

impl Checked for BehaviorMachine {
    fn check_loaded(&self) -> Result<(), Error> {
        in_range("current", self.current.map_or(0.0, f32::from), 0.0, 62.0)
    }
}

impl<const LEGS: usize> Checked for FootIkState<LEGS> {
    fn check_loaded(&self) -> Result<(), Error> {
        self.feet.iter().try_for_each(|foot| foot.anchor.check_loaded())?;
        FRACTION.check("blend", &self.blend)
    }
}

impl Checked for crate::FigureState {
    fn check_loaded(&self) -> Result<(), Error> {
        self.feet.check_loaded()?;
        let Some(animation) = self.animation else { return Ok(()) };
        animation.placer.holding.iter().try_for_each(crate::moves::Holding::check)?;
        FRACTION.check("phase", &animation.procedural.phase)?;
        FRACTION.check("leading", &animation.procedural.leading)?;
        FRACTION.check("straightened", &animation.sway.straightened)
    }
}

impl Checked for crate::pilot::PilotState {
    /// The range check on its numbers is enough: an index past the path's end counts as arrival.
    fn check_loaded(&self) -> Result<(), Error> {
        Ok(())
    }
}
