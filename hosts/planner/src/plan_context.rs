//! What a plan and its link searches know of the level and the body.

use crate::graph::Site;
use crate::{Planner, water};
use clamber::pilot::Link;
use clamber::{Character, Mode, SpatialQuery, Vec3};

/// The read-only inputs to a planning step.
#[derive(Clone, Copy)]
pub(crate) struct PlanContext<'a> {
    pub world: &'a dyn SpatialQuery,
    pub planner: &'a Planner,
    pub character: &'a Character,
    pub feet: Vec3,
    pub forward: Vec3,
    pub radius: f32,
    pub mode: Mode,
    pub failed_links: &'a [Link],
}

impl PlanContext<'_> {
    /// Whether `link` differs from every failed one. The match is approximate, as a link that is found again never has
    /// quite the same numbers.
    pub fn allows(&self, link: &Link) -> bool {
        let is_near = |one: Vec3, other: Vec3| one.distance(other) < self.radius;
        // A climber that fails to get off a ladder tries again from another rung.
        let is_same = |failed: &Link| {
            is_near(failed.end, link.end) && (is_near(failed.start, link.start) || self.mode == Mode::Ladder)
        };
        !self.failed_links.iter().any(is_same)
    }

    /// The site under soles at `feet`. For a diver, it is the site at the surface above.
    pub fn site_over(&self, feet: Vec3) -> Option<Site> {
        let (planner, character) = (self.planner, &self.planner.config.character);
        let sunk = water::depth_at(self.world, character, feet).map_or(0.0, |depth| depth - water::draft(character));
        planner.graph.under_feet(&planner.ground, feet + planner.ground.grid.up() * sunk.max(0.0))
    }

    /// The site that the body stands or swims at.
    pub fn site(&self) -> Option<Site> {
        match self.mode {
            Mode::Ladder => None,
            Mode::Swim => self.site_over(self.feet),
            _ => self.planner.graph.under_feet(&self.planner.ground, self.feet),
        }
    }
}
