//! One plan, from a body to a goal, in steps that are each a few microseconds of work.

use crate::detour::{Detour, Purpose};
use crate::graph::Site;
use crate::ladders::Rail;
use crate::landings::Landing;
use crate::path::PathQuery;
use crate::work::{FRAME, LOCATE};
use crate::{NoRoute, Planner, water};
use clamber::pilot::{Link, Waypoint};
use clamber::{Character, Error, Mode, Quat, RayCast, SpatialQuery, Vec3};
use std::f32::consts::FRAC_PI_2;
use std::task::Poll;

/// The directions in which a goal is felt round for a ladder.
const QUARTERS: u8 = 4;

/// What a step may look at.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub world: &'a dyn SpatialQuery,
    pub planner: &'a Planner,
    pub character: &'a Character,
    pub feet: Vec3,
    pub forward: Vec3,
    pub radius: f32,
    pub mode: Mode,
    pub failed_links: &'a [Link],
}

impl Situation<'_> {
    /// A link that is found afresh never has quite the numbers of one that failed.
    pub fn allows(&self, link: &Link) -> bool {
        let is_near = |one: Vec3, other: Vec3| one.distance(other) < self.radius;
        // A climber that fails to get off a ladder tries again from another rung.
        let is_same = |failed: &Link| {
            is_near(failed.end, link.end) && (is_near(failed.start, link.start) || self.mode == Mode::Ladder)
        };
        !self.failed_links.iter().any(is_same)
    }

    /// The site of soles at `feet`, or of the surface over them if they are a diver's.
    fn site_over(&self, feet: Vec3) -> Option<Site> {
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

pub(crate) enum Outcome {
    Whole(Vec<Waypoint>),
    /// One link, from whose end to plan again.
    Partial(Link),
    NoRoute(NoRoute),
}

#[derive(Clone, Debug)]
enum Stage {
    Locating,
    /// Whether the body can stand right at the goal, which it may where the navmesh has no room for a polygon.
    Standing,
    /// Round a goal that is off the navmesh, for a ladder.
    Feeling(u8),
    Choosing,
    /// Along the ladder that the body or the goal is on: how many scans are done, and the best link so far.
    Scanning(Rail, u32, Option<(f32, Link)>),
    /// With the waypoints that follow the search's own.
    Routing(Box<PathQuery>, Vec<Waypoint>),
    Detouring(Box<Detour>),
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// The planner that its sites are in.
    pub bake: u64,
    goal: Vec3,
    /// Where a walk that was blocked led.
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
        self.from.is_some() && self.to.is_some() && self.blocked_toward.is_none() && self.detour().is_none()
    }

    /// What it is looking for a new link for, which takes far longer than a search.
    pub fn detour(&self) -> Option<Purpose> {
        if let Stage::Detouring(detour) = &self.stage { Some(detour.purpose) } else { None }
    }

    /// Whether the goal has gone so far that finishing is of no use. A plan for one that only shifts is let finish, or
    /// none ever would.
    pub fn is_outdated(&self, goal: Vec3, feet: Vec3, radius: f32) -> bool {
        match self.detour() {
            Some(Purpose::Off(_) | Purpose::Over(_)) => false,
            Some(Purpose::Onto(..)) => goal.distance(self.goal) > 2.0 * radius,
            None => goal.distance(self.goal) > 0.5 * feet.distance(self.goal).max(radius),
        }
    }

    /// One step, which is added to `spent` but for its casts. It gives the outcome once there is one.
    pub fn step(&mut self, now: &Situation, spent: &mut u32) -> Result<Option<Outcome>, Error> {
        let planner = now.planner;
        match &mut self.stage {
            Stage::Locating => {
                *spent += 2 * LOCATE;
                (self.from, self.to) = (now.site(), now.site_over(self.goal));
                if self.is_cut_off(planner) && self.to.is_some_and(|to| planner.reach.is_perch(to.cell)) {
                    self.to = None;
                }
                if self.is_cut_off(planner) && now.feet.distance(self.goal) >= now.radius {
                    return Ok(Some(Outcome::NoRoute(NoRoute::Unreachable)));
                }
                self.stage = Stage::Standing;
            }
            Stage::Standing => {
                *spent += FRAME;
                self.is_exact = self.to.is_some_and(|to| planner.graph.is_water(to)) || self.can_stand(now)?;
                self.stage = if self.is_exact || self.to.is_some() { Stage::Choosing } else { Stage::Feeling(0) };
            }
            Stage::Feeling(quarters) => {
                let grid = planner.ground.grid;
                let direction = Quat::from_axis_angle(grid.up(), f32::from(*quarters) * FRAC_PI_2) * grid.east();
                self.rail = Rail::felt(now.world, &planner.config, self.goal, direction);
                *quarters += 1;
                if self.rail.is_some() || *quarters == QUARTERS {
                    self.stage = Stage::Choosing;
                }
            }
            Stage::Choosing => return Ok(self.choose(now, spent)),
            &mut Stage::Scanning(rail, done, best) => return Ok(self.scan(now, (rail, done, best), spent)),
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
            Stage::Detouring(detour) => {
                let Poll::Ready(link) = detour.step(now, spent)? else { return Ok(None) };
                return Ok(match (detour.purpose, link) {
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
        self.from.zip(self.to).is_some_and(|(from, to)| planner.reach.is_cut_off(from.cell, to.cell))
    }

    fn can_stand(&self, now: &Situation) -> Result<bool, Error> {
        let placed = { *now.character }.teleport(now.world, self.goal, now.forward)?;
        Ok(placed.ground.is_some() && placed.root.position.distance(self.goal) < 0.5 * now.radius)
    }

    /// Whether the goal is past an edge, where a capsule that is put there rests but one that walks there rolls off.
    fn is_on_a_brink(&self, now: &Situation) -> bool {
        let up = now.planner.ground.grid.up();
        now.world.cast_ray(&RayCast::new(self.goal + up * now.radius, -up, 2.0 * now.radius)).is_none()
    }

    /// Settles what to search for, now that both ends are known.
    fn choose(&mut self, now: &Situation, spent: &mut u32) -> Option<Outcome> {
        *spent += LOCATE;
        let (planner, config, grid) = (now.planner, &now.planner.config, now.planner.ground.grid);
        let is_perch = self.is_exact && self.to.is_none();
        if self.to.is_none() && self.rail.is_none() {
            self.to = planner.site_near(self.goal);
            if self.to.is_none() && !is_perch {
                return Some(Outcome::NoRoute(NoRoute::GoalOffGround));
            }
        }
        if now.mode == Mode::Ladder {
            let Some(held) = Rail::felt(now.world, config, now.feet, now.forward) else {
                return Some(Outcome::NoRoute(NoRoute::StartOffGround));
            };
            if self.rail.is_some_and(|rail| rail.is_same(&held, now.radius)) {
                let link = held.stopping(config, held.holding(config, now.feet), held.nearest(config, self.goal));
                return Some(Outcome::Whole(vec![Waypoint::Link(link)]));
            }
            self.stage = Stage::Scanning(held, 0, None);
            return None;
        }
        let is_beside = |to: &Site| grid.to_world(to.point).distance(self.goal) < 1.5 * now.radius;
        if self.is_exact && self.to.is_some_and(|to| is_beside(&to) && !planner.graph.is_water(to)) {
            self.is_exact = !self.is_on_a_brink(now);
        }
        if self.is_exact && now.feet.distance(self.goal) < now.radius {
            return Some(Outcome::Whole(vec![Waypoint::Walk(self.goal)]));
        }
        let detour = |detour| Stage::Detouring(Box::new(detour));
        let to = self.to.filter(|to| !self.is_cut_off(planner) && (!is_perch || is_beside(to)));
        self.stage = match (self.from, to, self.rail, self.blocked_toward) {
            (None, ..) => detour(Detour::away(now, self.goal, Purpose::Off(self.to))),
            (_, _, Some(rail), _) => Stage::Scanning(rail, 0, None),
            (Some(from), None, ..) if is_perch => detour(Detour::onto(self.goal, from)),
            (_, None, ..) => return Some(Outcome::NoRoute(NoRoute::Unreachable)),
            (_, Some(to), _, Some(toward)) => detour(Detour::away(now, toward, Purpose::Over(to))),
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
        now: &Situation,
        (rail, done, best): (Rail, u32, Option<(f32, Link)>),
        spent: &mut u32,
    ) -> Option<Outcome> {
        let planner = now.planner;
        if done < rail.scans(&planner.config) {
            let landings = rail.scan(now.world, &planner.config, &planner.ground, done);
            *spent += LOCATE * (1 + landings.len() as u32);
            let links = landings.iter().filter_map(|landing| self.by_way_of(now, &rail, landing)).chain(best);
            self.stage = Stage::Scanning(rail, done + 1, links.min_by(|one, other| one.0.total_cmp(&other.0)));
            return None;
        }
        match best {
            None => Some(Outcome::NoRoute(NoRoute::Unreachable)),
            Some((_, link)) if self.from.is_none() => Some(Outcome::Partial(link)),
            Some((_, link)) => self.route_to(now, link, None, spent),
        }
    }

    /// The link between `landing` and the end of the journey that is on `rail`, and the least that the journey costs.
    fn by_way_of(&self, now: &Situation, rail: &Rail, landing: &Landing) -> Option<(f32, Link)> {
        let (planner, config, site) = (now.planner, &now.planner.config, now.planner.graph.site(landing.place)?);
        let between = |from: Site, to: Site| {
            (!planner.reach.is_cut_off(from.cell, to.cell))
                .then(|| planner.landmarks.between(&planner.graph, from, to) * planner.ground.grid.cell)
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
    fn route_to(&mut self, now: &Situation, link: Link, then: Option<Vec3>, spent: &mut u32) -> Option<Outcome> {
        *spent += 2 * LOCATE;
        let planner = now.planner;
        let Some((from, to)) = now.site().zip(planner.graph.under_feet(&planner.ground, link.start)) else {
            return Some(Outcome::NoRoute(NoRoute::Unreachable));
        };
        self.from = Some(from);
        self.stage = match self.blocked_toward {
            Some(toward) => Stage::Detouring(Box::new(Detour::away(now, toward, Purpose::Over(to)))),
            None => {
                let tail = [Waypoint::Link(link)].into_iter().chain(then.map(Waypoint::Walk)).collect();
                Stage::Routing(Box::new(PathQuery::new(planner, from, to, spent)), tail)
            }
        };
        None
    }
}
