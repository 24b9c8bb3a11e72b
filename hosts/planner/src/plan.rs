//! One plan, from a body to a goal, in steps that are each a few microseconds of work.

use crate::graph::Site;
use crate::ladders::Rail;
use crate::landings::Landing;
use crate::link_search::{LinkSearch, Purpose};
use crate::path::PathQuery;
use crate::plan_context::PlanContext;
use crate::work::{FRAME_COST, LOCATE_COST};
use crate::{NoRoute, Planner};
use clamber::pilot::{Link, Waypoint};
use clamber::{Error, Mode, Quat, RayCast, Vec3};
use std::f32::consts::FRAC_PI_2;
use std::task::Poll;

/// How many directions are probed for a ladder round a goal.
const LADDER_PROBES: u8 = 4;

pub(crate) enum Outcome {
    Whole(Vec<Waypoint>),
    /// One link, from whose end to plan again.
    Partial(Link),
    NoRoute(NoRoute),
}

#[derive(Clone, Debug)]
enum Stage {
    Locating,
    /// Testing whether the body can stand exactly at the goal, which it may even where the navmesh has no polygon.
    TestingGoal,
    /// Probing for a ladder round a goal that is off the navmesh, with the count of directions tried.
    ProbingForLadder(u8),
    Choosing,
    /// Scanning for landings along the ladder that the body or the goal is on: the count of scans done, and the best
    /// link so far with its cost.
    ScanningLadder(Rail, u32, Option<(f32, Link)>),
    /// Searching the navmesh, with the waypoints to append to the result.
    Routing(Box<PathQuery>, Vec<Waypoint>),
    FindingLink(Box<LinkSearch>),
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// The id of the planner that its sites belong to.
    pub bake: u64,
    goal: Vec3,
    /// The waypoint that the body was walking to when it was blocked.
    pub blocked_toward: Option<Vec3>,
    pub from: Option<Site>,
    /// The goal's site, or one near it.
    to: Option<Site>,
    /// Whether the body can be at the goal itself.
    is_exact: bool,
    /// The ladder that the goal is on.
    rail: Option<Rail>,
    stage: Stage,
}

impl Plan {
    pub fn new(planner: &Planner, goal: Vec3, blocked_toward: Option<Vec3>) -> Self {
        let stage = Stage::Locating;
        Self { bake: planner.id, goal, blocked_toward, from: None, to: None, is_exact: false, rail: None, stage }
    }

    /// Whether both ends are on the navmesh, and nothing is known against a route.
    pub fn is_promising(&self) -> bool {
        self.from.is_some() && self.to.is_some() && self.blocked_toward.is_none() && self.link_search().is_none()
    }

    /// The purpose of the link search, if one is running. That takes far longer than a path search.
    pub fn link_search(&self) -> Option<Purpose> {
        if let Stage::FindingLink(search) = &self.stage { Some(search.purpose) } else { None }
    }

    /// Whether the goal has moved so far that finishing is pointless. Small moves are tolerated, or a plan for a moving
    /// goal would never finish.
    pub fn is_outdated(&self, goal: Vec3, feet: Vec3, radius: f32) -> bool {
        match self.link_search() {
            Some(Purpose::Off(_) | Purpose::Over(_)) => false,
            Some(Purpose::Onto(..)) => goal.distance(self.goal) > 2.0 * radius,
            None => goal.distance(self.goal) > 0.5 * feet.distance(self.goal).max(radius),
        }
    }

    /// Runs one step, and adds its cost, excluding casts, to `spent`. Returns the outcome once there is one.
    pub fn step(&mut self, now: &PlanContext, spent: &mut u32) -> Result<Option<Outcome>, Error> {
        let planner = now.planner;
        match &mut self.stage {
            Stage::Locating => {
                *spent += 2 * LOCATE_COST;
                (self.from, self.to) = (now.site(), now.site_over(self.goal));
                if self.is_cut_off(planner) && self.to.is_some_and(|to| planner.reachability.is_perch(to.cell)) {
                    self.to = None;
                }
                if self.is_cut_off(planner) && now.feet.distance(self.goal) >= now.radius {
                    return Ok(Some(Outcome::NoRoute(NoRoute::Unreachable)));
                }
                self.stage = Stage::TestingGoal;
            }
            Stage::TestingGoal => {
                *spent += FRAME_COST;
                self.is_exact = self.to.is_some_and(|to| planner.graph.is_water(to)) || self.can_stand(now)?;
                self.stage =
                    if self.is_exact || self.to.is_some() { Stage::Choosing } else { Stage::ProbingForLadder(0) };
            }
            Stage::ProbingForLadder(probes) => {
                let grid = planner.ground.grid;
                let direction = Quat::from_axis_angle(grid.up(), f32::from(*probes) * FRAC_PI_2) * grid.east();
                self.rail = Rail::probe(now.world, &planner.config, self.goal, direction);
                *probes += 1;
                if self.rail.is_some() || *probes == LADDER_PROBES {
                    self.stage = Stage::Choosing;
                }
            }
            Stage::Choosing => return Ok(self.choose(now, spent)),
            &mut Stage::ScanningLadder(rail, done, best) => return Ok(self.scan(now, (rail, done, best), spent)),
            Stage::Routing(query, tail) => match query.step(planner, &|link| now.allows(link), spent) {
                Poll::Pending => {}
                Poll::Ready(Some(mut waypoints)) => {
                    // The pilot walks to a link's start by itself.
                    if let Some(Waypoint::Link(_)) = tail.first() {
                        waypoints.pop();
                    }
                    waypoints.append(tail);
                    return Ok(Some(Outcome::Whole(waypoints)));
                }
                Poll::Ready(None) => return Ok(Some(Outcome::NoRoute(NoRoute::Unreachable))),
            },
            Stage::FindingLink(search) => {
                let Poll::Ready(link) = search.step(now, spent)? else { return Ok(None) };
                return Ok(match (search.purpose, link) {
                    (Purpose::Onto(goal, _), Some(link)) => self.route_to(now, link, Some(goal), spent),
                    (_, Some(link)) => Some(Outcome::Partial(link)),
                    (Purpose::Off(_), None) => Some(Outcome::NoRoute(NoRoute::StartOffGround)),
                    (Purpose::Over(_), None) => Some(Outcome::NoRoute(NoRoute::Blocked)),
                    (Purpose::Onto(..), None) => Some(Outcome::NoRoute(NoRoute::Unreachable)),
                });
            }
        }
        Ok(None)
    }

    fn is_cut_off(&self, planner: &Planner) -> bool {
        self.from.zip(self.to).is_some_and(|(from, to)| planner.reachability.is_cut_off(from.cell, to.cell))
    }

    fn can_stand(&self, now: &PlanContext) -> Result<bool, Error> {
        let placed = { *now.character }.teleport(now.world, self.goal, now.forward)?;
        Ok(placed.ground.is_some() && placed.root.position.distance(self.goal) < 0.5 * now.radius)
    }

    /// Whether the goal overhangs an edge, where a teleported capsule rests but a walking one rolls off.
    fn is_goal_over_edge(&self, now: &PlanContext) -> bool {
        let up = now.planner.ground.grid.up();
        now.world.cast_ray(&RayCast::new(self.goal + up * now.radius, -up, 2.0 * now.radius)).is_none()
    }

    /// Settles what to search for, now that both ends are known.
    fn choose(&mut self, now: &PlanContext, spent: &mut u32) -> Option<Outcome> {
        *spent += LOCATE_COST;
        let (planner, config, grid) = (now.planner, &now.planner.config, now.planner.ground.grid);
        let is_perch = self.is_exact && self.to.is_none();
        if self.to.is_none() && self.rail.is_none() {
            self.to = planner.site_near(self.goal);
            if self.to.is_none() && !is_perch {
                return Some(Outcome::NoRoute(NoRoute::GoalOffGround));
            }
        }
        if now.mode == Mode::Ladder {
            let Some(held) = Rail::probe(now.world, config, now.feet, now.forward) else {
                return Some(Outcome::NoRoute(NoRoute::StartOffGround));
            };
            if self.rail.is_some_and(|rail| rail.is_same(&held, now.radius)) {
                let link = held.stopping(config, held.holding(config, now.feet), held.nearest(config, self.goal));
                return Some(Outcome::Whole(vec![Waypoint::Link(link)]));
            }
            self.stage = Stage::ScanningLadder(held, 0, None);
            return None;
        }
        let is_beside = |to: &Site| grid.to_world(to.point).distance(self.goal) < 1.5 * now.radius;
        if self.is_exact && self.to.is_some_and(|to| is_beside(&to) && !planner.graph.is_water(to)) {
            self.is_exact = !self.is_goal_over_edge(now);
        }
        if self.is_exact && now.feet.distance(self.goal) < now.radius {
            return Some(Outcome::Whole(vec![Waypoint::Walk(self.goal)]));
        }
        let find_link = |search| Stage::FindingLink(Box::new(search));
        let to = self.to.filter(|to| !self.is_cut_off(planner) && (!is_perch || is_beside(to)));
        self.stage = match (self.from, to, self.rail, self.blocked_toward) {
            (None, ..) => find_link(LinkSearch::away(now, self.goal, Purpose::Off(self.to))),
            (_, _, Some(rail), _) => Stage::ScanningLadder(rail, 0, None),
            (Some(from), None, ..) if is_perch => find_link(LinkSearch::onto(self.goal, from)),
            (_, None, ..) => return Some(Outcome::NoRoute(NoRoute::Unreachable)),
            (_, Some(to), _, Some(toward)) => find_link(LinkSearch::away(now, toward, Purpose::Over(to))),
            (Some(from), Some(to), ..) => {
                let tail = Vec::from_iter(self.is_exact.then_some(Waypoint::Walk(self.goal)));
                Stage::Routing(Box::new(PathQuery::new(planner, from, to, spent)), tail)
            }
        };
        None
    }

    /// One scan for the best landing: to get off at, or else to get on from.
    fn scan(
        &mut self,
        now: &PlanContext,
        (rail, done, best): (Rail, u32, Option<(f32, Link)>),
        spent: &mut u32,
    ) -> Option<Outcome> {
        let planner = now.planner;
        if done < rail.scans(&planner.config) {
            let landings = rail.scan(now.world, &planner.config, &planner.ground, done);
            *spent += LOCATE_COST * (1 + landings.len() as u32);
            let links = landings.iter().filter_map(|landing| self.by_way_of(now, &rail, landing)).chain(best);
            self.stage = Stage::ScanningLadder(rail, done + 1, links.min_by(|one, other| one.0.total_cmp(&other.0)));
            return None;
        }
        match best {
            None => Some(Outcome::NoRoute(NoRoute::Unreachable)),
            Some((_, link)) if self.from.is_none() => Some(Outcome::Partial(link)),
            Some((_, link)) => self.route_to(now, link, None, spent),
        }
    }

    /// A lower bound on the journey's cost by way of `landing`, and the link between it and whichever end of the
    /// journey is on `rail`.
    fn by_way_of(&self, now: &PlanContext, rail: &Rail, landing: &Landing) -> Option<(f32, Link)> {
        let (planner, config, site) = (now.planner, &now.planner.config, now.planner.graph.site(landing.place)?);
        let between = |from: Site, to: Site| {
            (!planner.reachability.is_cut_off(from.cell, to.cell))
                .then(|| planner.landmarks.between(&planner.graph, from, to) * planner.ground.grid.voxel_size)
        };
        let (rest, link) = match self.from {
            Some(from) => {
                let mount = rail.mounting(config, landing, *rail.mounts(config, landing).first()?);
                (between(from, site)?, rail.stopping(config, mount, rail.nearest(config, self.goal)))
            }
            None => (
                self.to.map_or(Some(landing.feet.distance(self.goal)), |to| between(site, to))?,
                rail.leaving(config, rail.holding(config, now.feet), landing)?,
            ),
        };
        now.allows(&link).then_some((rest + link.cost, link))
    }

    /// Begins the search for the way to `link`, which the bake does not have.
    fn route_to(&mut self, now: &PlanContext, link: Link, then: Option<Vec3>, spent: &mut u32) -> Option<Outcome> {
        *spent += 2 * LOCATE_COST;
        let planner = now.planner;
        let Some((from, to)) = now.site().zip(planner.graph.under_feet(&planner.ground, link.start)) else {
            return Some(Outcome::NoRoute(NoRoute::Unreachable));
        };
        self.from = Some(from);
        self.stage = match self.blocked_toward {
            Some(toward) => Stage::FindingLink(Box::new(LinkSearch::away(now, toward, Purpose::Over(to)))),
            None => {
                let tail = [Waypoint::Link(link)].into_iter().chain(then.map(Waypoint::Walk)).collect();
                Stage::Routing(Box::new(PathQuery::new(planner, from, to, spent)), tail)
            }
        };
        None
    }
}
