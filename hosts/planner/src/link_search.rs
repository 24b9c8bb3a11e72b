//! Finds a link at run time where the bake has none: off or onto a perch (a ledge too small for the bake), or over a
//! new obstacle.

use crate::graph::Site;
use crate::grid::{EXTENT, RADIUS};
use crate::path::PathQuery;
use crate::plan_context::PlanContext;
use crate::work::{FRAME_COST, LOCATE_COST};
use clamber::pilot::{FinderStatus, Link, LinkFinder};
use clamber::{CapsuleSweep, Error, Quat, Sweep, Vec3};
use std::f32::consts::TAU;
use std::task::Poll;

/// Distances from a perch to start trials at, in radii: the foot of its wall, and a stride along its ledge.
const STAND_OFFS: [f32; 2] = [2.0, 4.0];
/// Headings to try, in eighths of a turn. They are popped from the end, so the smallest turn goes first.
const TURNS: [f32; 8] = [4.0, -3.0, 3.0, -2.0, 2.0, -1.0, 1.0, 0.0];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    /// Get back onto the navmesh, preferably where this site is reachable from.
    Off(Option<Site>),
    /// Get over whatever blocks the way to this site.
    Over(Site),
    /// Get to this goal, from ground that is reachable from this site.
    Onto(Vec3, Site),
}

#[derive(Clone, Debug)]
pub(crate) struct LinkSearch {
    pub purpose: Purpose,
    /// The offsets from the goal that are yet to be scanned for spots.
    offsets: Vec<Vec3>,
    /// The spots and directions that are left to try, with the likeliest last.
    attempts: Vec<(Vec3, Vec3)>,
    finder: Option<Box<LinkFinder>>,
    /// A link that was found, and the search for the way on from it.
    onward: Option<(Link, PathQuery)>,
    /// With no way on, this at least gets the body onto the navmesh.
    fallback: Option<Link>,
}

fn headings_around(up: Vec3, first: Vec3) -> impl Iterator<Item = Vec3> {
    TURNS.into_iter().map(move |eighths| Quat::from_axis_angle(up, eighths * TAU / 8.0) * first)
}

/// Whether the start of a walk is free of obstacles that the bake does not know about.
fn is_clear(now: &PlanContext, from: Vec3, to: Vec3) -> bool {
    let body = &now.planner.config.character.body;
    let waist = from + body.axes.up() * (body.step_height + body.capsule.radius);
    (to - from).try_normalize().is_none_or(|direction| {
        let length = from.distance(to).min(2.0 * body.capsule.height);
        now.world.sweep_capsule(&CapsuleSweep::new(waist, waist, 0.5 * body.capsule.radius, direction, length))
            == Sweep::Clear
    })
}

impl LinkSearch {
    fn new(purpose: Purpose, offsets: Vec<Vec3>, attempts: Vec<(Vec3, Vec3)>) -> Self {
        Self { purpose, offsets, attempts, finder: None, onward: None, fallback: None }
    }

    /// A search for a link from where the body is, toward `wanted` and then all round.
    pub fn away(now: &PlanContext, wanted: Vec3, purpose: Purpose) -> Self {
        let grid = now.planner.ground.grid;
        let first = grid.heading(wanted - now.feet).or(grid.heading(now.forward)).unwrap_or(grid.east());
        Self::new(
            purpose,
            Vec::new(),
            headings_around(grid.up(), first).map(|direction| (now.feet, direction)).collect(),
        )
    }

    /// A search for a link to `goal`, from the ground round it.
    pub fn onto(goal: Vec3, from: Site) -> Self {
        let around = headings_around(Vec3::Y, Vec3::X).flat_map(|way| STAND_OFFS.map(|radii| way * radii * RADIUS));
        Self::new(Purpose::Onto(goal, from), around.collect(), Vec::new())
    }

    /// Runs one step. When ready, gives the first suitable link.
    pub fn step(&mut self, now: &PlanContext, spent: &mut u32) -> Result<Poll<Option<Link>>, Error> {
        if let Some((link, query)) = &mut self.onward {
            let Poll::Ready(path) = query.step(now.planner, &|link| now.allows(link), spent) else {
                return Ok(Poll::Pending);
            };
            if path.and_then(|path| path.first().copied()).is_some_and(|first| is_clear(now, link.end, first.start())) {
                return Ok(Poll::Ready(Some(*link)));
            }
            self.onward = None;
        } else if let Some(finder) = &mut self.finder {
            *spent += FRAME_COST;
            let is_end = |feet: Vec3| match self.purpose {
                Purpose::Onto(goal, _) => feet.distance(goal) < 1.5 * now.radius,
                Purpose::Off(_) | Purpose::Over(_) => now.planner.is_ground(feet),
            };
            match finder.advance(now.world, is_end, 1)? {
                FinderStatus::Link(link) if now.allows(&link) && self.accepts(link, now, spent) => {
                    return Ok(Poll::Ready(Some(link)));
                }
                FinderStatus::Searching | FinderStatus::Link(_) => {}
                _ => self.finder = None,
            }
        } else if let (Some(offset), Purpose::Onto(goal, from)) = (self.offsets.pop(), self.purpose) {
            *spent += 2 * LOCATE_COST;
            self.add_spots(now, goal, offset, from);
        } else {
            let Some(&(spot, direction)) = self.attempts.last() else { return Ok(Poll::Ready(self.fallback)) };
            *spent += FRAME_COST;
            let finder = LinkFinder::new(now.planner.config.links, now.character, spot, direction)?.ending_afloat();
            let finder = if let Purpose::Onto(goal, _) = self.purpose { finder.aiming_at(goal)? } else { finder };
            self.finder = Some(Box::new(finder));
            self.attempts.pop();
        }
        Ok(Poll::Pending)
    }

    /// Adds the nearest floor below the goal and the nearest above, at `offset` from it, that the body can get to.
    fn add_spots(&mut self, now: &PlanContext, goal: Vec3, offset: Vec3, from: Site) {
        let (planner, grid) = (now.planner, now.planner.ground.grid);
        let point = grid.to_local(goal) + offset;
        for heights in [[-2.0 * EXTENT, 0.0], [0.0, planner.config.links.max_drop / grid.voxel_size]] {
            let sites = planner.ground.places_over(point, heights).filter_map(|place| planner.graph.site(place));
            let spots =
                sites.filter(|site| !planner.reachability.is_cut_off(from.cell, site.cell)).map(|site| site.point);
            let nearest = spots.min_by(|one, other| one.distance(point).total_cmp(&other.distance(point)));
            self.attempts.extend(nearest.map(|spot| grid.to_world(spot)).zip(grid.heading(grid.to_world(-offset))));
        }
        self.attempts.sort_by(|one, other| other.0.distance(goal).total_cmp(&one.0.distance(goal)));
    }

    /// Whether `link` is known to suit the purpose. If that takes a path search, this starts one and returns false.
    fn accepts(&mut self, link: Link, now: &PlanContext, spent: &mut u32) -> bool {
        *spent += LOCATE_COST;
        let planner = now.planner;
        let site_at = |feet| planner.graph.under_feet(&planner.ground, feet);
        let leads = |from: Site, to: Site| !planner.reachability.is_cut_off(from.cell, to.cell);
        match self.purpose {
            Purpose::Onto(_, from) => site_at(link.start).is_some_and(|start| leads(from, start)),
            Purpose::Off(to) => {
                self.fallback.get_or_insert(link);
                site_at(link.end).is_some_and(|end| to.is_none_or(|to| leads(end, to)))
            }
            Purpose::Over(to) => {
                let end = site_at(link.end).filter(|&end| leads(end, to));
                self.onward = end.map(|end| (link, PathQuery::new(planner, end, to, spent)));
                false
            }
        }
    }
}
