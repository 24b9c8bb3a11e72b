//! Finds a link while the game runs: for a body that is off the navmesh, or that something new is in the way of.

use crate::Planner;
use crate::path::Path;
use clamber::pilot::{Finding, Link, LinkFinder, Waypoint};
use clamber::{Character, Error, Quat, SpatialQuery, Vec3};
use std::f32::consts::TAU;

/// The directions that are tried, in eighths of a turn from the one that is wanted.
const TURNS: [f32; 8] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];
/// The frames of the character that are played in one update: about a millisecond.
const SLICE: u32 = 150;

#[derive(Clone, Debug)]
pub(crate) struct Detour {
    from: Vec3,
    wanted: Vec3,
    tried: usize,
    finder: Option<Box<LinkFinder>>,
    best: Option<Path>,
}

impl Detour {
    pub fn new(from: Vec3, wanted: Vec3) -> Self {
        Self { from, wanted, tried: 0, finder: None, best: None }
    }

    /// Does a slice of the search. Once that is over, it gives the cheapest path that begins with a new link, if any.
    pub fn advance(
        &mut self,
        world: &dyn SpatialQuery,
        planner: &Planner,
        character: &Character,
        onward: impl Fn(&Link) -> Option<Path>,
    ) -> Result<Option<Option<Path>>, Error> {
        let Some(finder) = &mut self.finder else {
            let Some(turn) = TURNS.get(self.tried) else { return Ok(Some(self.best.take())) };
            let direction = Quat::from_axis_angle(planner.ground.grid.up(), turn * TAU / 8.0) * self.wanted;
            self.finder = Some(Box::new(LinkFinder::new(planner.config().links, character, self.from, direction)?));
            self.tried += 1;
            return Ok(None);
        };
        match finder.advance(world, |feet| planner.is_ground(feet), SLICE)? {
            Finding::Searching => {}
            Finding::Link(link) => {
                let path = onward(&link)
                    .map(|rest| Path::new(self.from, [vec![Waypoint::Link(link)], rest.waypoints].concat()));
                self.best =
                    self.best.take().into_iter().chain(path).min_by(|one, other| one.cost.total_cmp(&other.cost));
            }
            _ => self.finder = None,
        }
        Ok(None)
    }
}
