//! Finds a link while the game runs, where the bake has none: off a perch, onto one, or over something new.

use crate::Planner;
use crate::grid::RADIUS;
use crate::path::Path;
use clamber::pilot::{FinderStatus, Link, LinkFinder, Waypoint};
use clamber::{CapsuleSweep, Character, Error, Quat, SpatialQuery, Sweep, Vec3};
use std::f32::consts::TAU;

/// The cost of each unit by which a path stops short of the goal: so much that getting nearer always wins.
const SHORTFALL_COST: f32 = 1e3;
/// The frames of the character that are played in one update: about a millisecond.
const SLICE: u32 = 150;
/// How far from a perch to set off for it, in radii: from the foot of its wall, and from a stride along its ledge.
const STAND_OFFS: [f32; 2] = [2.0, 4.0];

#[derive(Clone, Debug)]
pub(crate) struct Detour {
    from: Vec3,
    goal: Vec3,
    /// Whether the new link is the path's last step, rather than its first.
    ends_at_goal: bool,
    /// The spots and directions that are left to try.
    attempts: Vec<(Vec3, Vec3)>,
    finder: Option<Box<LinkFinder>>,
    best: Option<Path>,
}

fn all_round(up: Vec3, first: Vec3) -> impl Iterator<Item = Vec3> {
    (0..8u8).map(move |eighths| Quat::from_axis_angle(up, f32::from(eighths) * TAU / 8.0) * first)
}

/// Whether the first strides of a walk are free of what the bake does not know about.
fn is_clear(world: &dyn SpatialQuery, planner: &Planner, from: Vec3, to: Vec3) -> bool {
    let body = planner.config().character.body;
    let waist = from + body.axes.up() * (body.step_height + body.capsule.radius);
    (to - from).try_normalize().is_none_or(|direction| {
        let length = from.distance(to).min(2.0 * body.capsule.height);
        world.sweep_capsule(&CapsuleSweep::new(waist, waist, 0.5 * body.capsule.radius, direction, length))
            == Sweep::Clear
    })
}

impl Detour {
    /// A search for a link from where the body is, toward `wanted` and all round.
    pub fn away(planner: &Planner, from: Vec3, wanted: Vec3, goal: Vec3) -> Self {
        let attempts = all_round(planner.ground.grid.up(), wanted).map(|direction| (from, direction)).collect();
        Self { from, goal, ends_at_goal: false, attempts, finder: None, best: None }
    }

    /// A search for a link to `goal`, from the ground round it at any height.
    pub fn onto(planner: &Planner, from: Vec3, goal: Vec3, fallback: Option<Path>) -> Self {
        let (ground, grid) = (&planner.ground, planner.ground.grid);
        let around = all_round(Vec3::Y, Vec3::X).flat_map(|way| STAND_OFFS.map(|radii| way * radii * RADIUS));
        let spots = around.flat_map(|offset| ground.floors_at(grid.of_world(goal) + offset));
        let attempts = spots.map(|spot| (grid.to_world(spot), goal - grid.to_world(spot))).collect();
        Self { from, goal, ends_at_goal: true, attempts, finder: None, best: fallback }
    }

    /// Does a slice of the search, and says whether it is over.
    pub fn advance(
        &mut self,
        world: &dyn SpatialQuery,
        planner: &Planner,
        character: &Character,
        allows: &dyn Fn(&Link) -> bool,
    ) -> Result<bool, Error> {
        let Some(finder) = &mut self.finder else {
            let Some(&(spot, direction)) = self.attempts.last() else { return Ok(true) };
            let finder = LinkFinder::new(planner.config().links, character, spot, direction)?;
            self.finder = Some(Box::new(if self.ends_at_goal { finder.aiming_at(self.goal)? } else { finder }));
            self.attempts.pop();
            return Ok(false);
        };
        let near = 1.5 * character.output().body.capsule.radius;
        let is_end =
            |feet: Vec3| if self.ends_at_goal { feet.distance(self.goal) < near } else { planner.is_ground(feet) };
        match finder.advance(world, is_end, SLICE)? {
            FinderStatus::Searching => {}
            FinderStatus::Link(link) => {
                let paths = self.through(link, world, planner, allows).into_iter().chain(self.best.take());
                self.best = paths.min_by(|one, other| self.rank(one).total_cmp(&self.rank(other)));
            }
            _ => self.finder = None,
        }
        Ok(false)
    }

    fn rank(&self, path: &Path) -> f32 {
        path.cost + SHORTFALL_COST * path.waypoints.last().map_or(0.0, |last| last.end().distance(self.goal))
    }

    fn through(
        &self,
        link: Link,
        world: &dyn SpatialQuery,
        planner: &Planner,
        allows: &dyn Fn(&Link) -> bool,
    ) -> Option<Path> {
        let over = allows(&link).then(|| vec![Waypoint::Link(link)])?;
        let waypoints = if self.ends_at_goal {
            let mut before = planner.path_with(self.from, link.start, allows).ok()?.waypoints;
            before.pop();
            [before, over, vec![Waypoint::Walk(self.goal)]].concat()
        } else {
            match planner.path_with(link.end, self.goal, allows) {
                Ok(onward) if is_clear(world, planner, link.end, onward.waypoints.first()?.start()) => {
                    [over, onward.waypoints].concat()
                }
                // With no way on from there, this at least gets the body onto the navmesh.
                _ => (!planner.is_ground(self.from)).then_some(over)?,
            }
        };
        Some(Path::new(self.from, waypoints))
    }

    pub fn ends_at_goal(&self) -> bool {
        self.ends_at_goal
    }

    pub fn into_path(self) -> Option<Path> {
        self.best
    }
}
