//! A path, and the time-sliced query that makes one: A*, string pulling, then smoothing into waypoints.

use crate::funnel::{Funnel, Step};
use crate::graph::Site;
use crate::grid::RADIUS;
use crate::search::Search;
use crate::work::CELL_COST;
use crate::{NoRoute, Planner};
use clamber::Vec3;
use clamber::pilot::{Link, Waypoint};
use clamber::reexports::glam::Vec3Swizzles;
use std::task::{Poll, ready};

/// A way from one place to another.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// What to give a [`Pilot`](clamber::pilot::Pilot). The last is the goal.
    pub waypoints: Vec<Waypoint>,
    /// The length of its walks, and the costs of its links.
    pub cost: f32,
}

impl Path {
    pub(crate) fn new(from: Vec3, waypoints: Vec<Waypoint>) -> Self {
        let (_, cost) = waypoints.iter().fold((from, 0.0), |(at, cost), waypoint| {
            let link_cost = if let Waypoint::Link(link) = waypoint { link.cost } else { 0.0 };
            (waypoint.end(), cost + at.distance(waypoint.start()) + link_cost)
        });
        Self { waypoints, cost }
    }

    /// The links on the way, in order.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.waypoints.iter().filter_map(|waypoint| if let Waypoint::Link(link) = waypoint { Some(link) } else { None })
    }
}

impl Planner {
    /// A quick path between two points where a character's soles could be, as it stands or floats. A goal in the air is
    /// brought down to ground that is within a body's height.
    ///
    /// It does the whole search at once. A [`Navigator`](crate::Navigator) spreads one over frames.
    pub fn path(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Result<Path, NoRoute> {
        self.path_with(from, to, |_| true)
    }

    /// As [`path`](Self::path), using only the links that `allows` accepts: none that swims, say, or that needs more
    /// stamina than is left.
    pub fn path_with(
        &self,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        allows: impl Fn(&Link) -> bool,
    ) -> Result<Path, NoRoute> {
        let (from, to, site_at) = (from.into(), to.into(), |feet| self.graph.under_feet(&self.ground, feet));
        let goal = site_at(to).or_else(|| self.site_near(to)).ok_or(NoRoute::GoalOffGround)?;
        let start = site_at(from).ok_or(NoRoute::StartOffGround)?;
        if self.reachability.is_cut_off(start.cell, goal.cell) {
            return Err(NoRoute::Unreachable);
        }
        let mut query = PathQuery::new(self, start, goal, &mut 0);
        loop {
            if let Poll::Ready(waypoints) = query.step(self, &allows, &mut 0) {
                return waypoints.map(|waypoints| Path::new(from, waypoints)).ok_or(NoRoute::Unreachable);
            }
        }
    }
}

#[derive(Clone, Debug)]
enum Stage {
    Searching(Search),
    StringPulling(Funnel),
}

#[derive(Clone, Debug)]
pub(crate) struct PathQuery {
    from: Site,
    goal: Site,
    stage: Stage,
    /// The walk since the last link, from its start.
    walk: Vec<Site>,
    /// The step that is being added to it.
    pending: Option<Step>,
    /// How many of a finished walk's corners have become waypoints.
    widened: Option<usize>,
    waypoints: Vec<Waypoint>,
}

impl PathQuery {
    pub fn new(planner: &Planner, from: Site, goal: Site, spent: &mut u32) -> Self {
        let cell = &planner.graph.cells[goal.cell];
        *spent += (cell.exits.len() + cell.entries.len()) as u32;
        let stage = Stage::Searching(Search::new(&planner.graph, &planner.landmarks, from, goal, f32::MAX));
        Self { from, goal, stage, walk: vec![from], pending: None, widened: None, waypoints: Vec::new() }
    }

    /// Runs one step, and adds its cost to `spent`. When ready, gives the waypoints, or `None` if there is no route.
    pub fn step(
        &mut self,
        planner: &Planner,
        allows: &dyn Fn(&Link) -> bool,
        spent: &mut u32,
    ) -> Poll<Option<Vec<Waypoint>>> {
        *spent += 1;
        match (&mut self.stage, self.pending) {
            (Stage::Searching(search), _) => {
                let Some(route) = ready!(search.step(&planner.graph, &planner.landmarks, allows)) else {
                    return Poll::Ready(None);
                };
                self.stage = Stage::StringPulling(Funnel::new(self.from, route, self.goal));
            }
            (Stage::StringPulling(funnel), None) => self.pending = Some(ready!(funnel.step(&planner.graph))),
            (Stage::StringPulling(_), Some(step)) => {
                let mut crossed = 0;
                let is_done = self.add(step, planner, &mut crossed);
                *spent += crossed * CELL_COST;
                if is_done {
                    return Poll::Ready(Some(std::mem::take(&mut self.waypoints)));
                }
            }
        }
        Poll::Pending
    }

    /// Does part of the work of adding `step`, and returns whether the path is complete.
    fn add(&mut self, step: Step, planner: &Planner, crossed: &mut u32) -> bool {
        let (ground, graph) = (&planner.ground, &planner.graph);
        let (Step::Corner(site) | Step::Link(_, [site, _]) | Step::Goal(site)) = step;
        let walk_to = |site: Site| Waypoint::Walk(ground.grid.to_world(site.point));
        match (self.widened, step) {
            (None, _) => match self.walk[..] {
                // A* leaves kinks at the corners of tiles.
                [.., before, _] if graph.is_straight(ground, before, site.point, crossed) => _ = self.walk.pop(),
                _ => {
                    self.walk.push(site);
                    if let Step::Corner(_) = step { self.pending = None } else { self.widened = Some(0) }
                }
            },
            (Some(done), _) if done + 2 < self.walk.len() => {
                let around = [0, 1, 2].map(|index| self.walk[done + index]);
                self.walk[done + 1] = widen(planner, around, crossed);
                self.waypoints.push(walk_to(self.walk[done + 1]));
                self.widened = Some(done + 1);
            }
            (Some(_), Step::Link(link, [_, landing])) => {
                self.waypoints.push(Waypoint::Link(graph.links[link]));
                (self.walk, self.pending, self.widened) = (vec![landing], None, None);
            }
            (Some(_), _) => {
                self.waypoints.push(walk_to(site));
                return true;
            }
        }
        false
    }
}

/// Moves a corner off the wall or the drop that it turns round.
fn widen(planner: &Planner, [before, corner, after]: [Site; 3], crossed: &mut u32) -> Site {
    let (ground, graph) = (&planner.ground, &planner.graph);
    let away = |from: Site| (corner.point - from.point).xz().normalize_or_zero();
    let outward = (away(before) + away(after)).normalize_or_zero();
    let wider = [RADIUS, 0.5 * RADIUS].into_iter().find_map(|room| {
        // No further than half way across a narrow passage.
        graph.raycast(ground, corner, corner.point.xz() + outward * 2.0 * room, crossed)?;
        let moved = graph.raycast(ground, corner, corner.point.xz() + outward * room, crossed)?;
        (graph.is_straight(ground, before, moved.point, crossed)
            && graph.is_straight(ground, moved, after.point, crossed))
        .then_some(moved)
    });
    wider.unwrap_or(corner)
}
