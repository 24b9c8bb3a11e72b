//! What is remembered of a swing.

use super::plan::Plan;
use super::stage::Leg;
use crate::query::Motion;
use glam::Vec3;

/// A foot that is this far over a route on a plane, in leg lengths, need not be probed under.
const WELL_CLEAR: f32 = 0.06;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Swing {
    pub plan: Option<Plan>,
    /// Where its route began.
    pub start: Vec3,
    /// Set if it was steered on the last frame.
    pub flight: Option<Flight>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Flight {
    /// How fast its place on the route is rising, and how far that place is above its lift.
    pub climb: f32,
    pub over_lift: f32,
    /// The share of its clearance that it has given up.
    pub tuck: f32,
}

impl Swing {
    pub fn carry(&mut self, motion: &Motion) {
        self.start = motion.point(self.start);
        self.plan.iter_mut().for_each(|plan| plan.carry(motion));
    }

    pub(super) fn is_well_clear(&self, leg: &Leg) -> bool {
        let is_on_a_plane = self.flight.is_some() && self.plan.is_some_and(|plan| !plan.is_fixed);
        is_on_a_plane && leg.lowest() - self.tucked(leg) > WELL_CLEAR * leg.rig.length
    }

    /// How far the foot is under its route, using up the clearance that the clip gives it.
    pub(super) fn tucked(&self, leg: &Leg) -> f32 {
        self.flight.map_or(0.0, |flight| flight.tuck * leg.lowest().max(0.0))
    }
}
