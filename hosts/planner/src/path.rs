//! A route from the search, made into waypoints that are good to walk.

use crate::NoRoute;
use crate::grid::RADIUS;
use crate::ground::Ground;
use crate::search::{Search, Step};
use clamber::Vec3;
use clamber::pilot::{Link, Waypoint};

/// How far off the navmesh a goal may be: a body that is sent to the foot of a wall stops this short of it.
const GOAL_REACH: f32 = 1.5 * RADIUS;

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
    pub(crate) fn find(
        ground: &Ground,
        search: &Search,
        from: Vec3,
        to: Vec3,
        filter: Option<&dyn Fn(&Link) -> bool>,
    ) -> Result<Self, NoRoute> {
        let grid = ground.grid;
        let goal = ground.under_feet(to).or_else(|| ground.locate(grid.of_world(to), GOAL_REACH, ground.height));
        let goal = goal.ok_or(NoRoute::GoalOffGround)?;
        let start = ground.under_feet(from).ok_or(NoRoute::StartOffGround)?;
        let route = search.route(&start, &goal, filter).ok_or(NoRoute::Unreachable)?;

        let (mut waypoints, mut walk) = (Vec::new(), vec![start.point]);
        let on_ground = |feet| ground.under_feet(feet).map_or(grid.of_world(feet), |place| place.point);
        let corners = |walk: Vec<Vec3>| smooth(ground, walk).map(|corner| Waypoint::Walk(grid.to_world(corner)));
        for step in &route {
            match *step {
                Step::Corner(corner) => walk.push(corner),
                Step::Link(index) => {
                    let link = search.links[index];
                    walk.push(on_ground(link.start));
                    waypoints.extend(corners(std::mem::replace(&mut walk, vec![on_ground(link.end)])));
                    waypoints.push(Waypoint::Link(link));
                }
            }
        }
        waypoints.extend(corners(walk));
        waypoints.push(Waypoint::Walk(grid.to_world(goal.point)));
        Ok(Self::new(from, waypoints))
    }

    pub(crate) fn new(from: Vec3, waypoints: Vec<Waypoint>) -> Self {
        let (_, cost) = waypoints.iter().fold((from, 0.0), |(at, cost), waypoint| {
            let link_cost = if let Waypoint::Link(link) = waypoint { link.cost } else { 0.0 };
            (waypoint.end(), cost + at.distance(waypoint.start()) + link_cost)
        });
        Self { waypoints, cost }
    }

    /// The same, up to a goal that is just off the navmesh.
    pub(crate) fn ending_at(mut self, from: Vec3, goal: Vec3) -> Self {
        self.waypoints.push(Waypoint::Walk(goal));
        Self::new(from, self.waypoints)
    }

    /// The links on the way, in order.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.waypoints.iter().filter_map(|waypoint| if let Waypoint::Link(link) = waypoint { Some(link) } else { None })
    }
}

/// The corners between a walk's two ends, without the kinks that A* leaves at the corners of tiles, and each moved off
/// the wall or the drop that it turns round.
fn smooth(ground: &Ground, walk: Vec<Vec3>) -> impl Iterator<Item = Vec3> + use<> {
    let mut kept = Vec::<Vec3>::new();
    for point in walk {
        while kept.len() >= 2 && ground.is_straight(kept[kept.len() - 2], point) {
            kept.pop();
        }
        kept.push(point);
    }
    for index in 1..kept.len().saturating_sub(1) {
        let [before, corner, after] = [kept[index - 1], kept[index], kept[index + 1]];
        let away = |from: Vec3| (corner - from).with_y(0.0).normalize_or_zero();
        let outward = (away(before) + away(after)).normalize_or_zero();
        let wider = [RADIUS, 0.5 * RADIUS].into_iter().find_map(|room| {
            // No further than half way across a narrow passage.
            ground.at(corner + outward * 2.0 * room)?;
            let moved = ground.at(corner + outward * room)?.point;
            (ground.is_straight(before, moved) && ground.is_straight(moved, after)).then_some(moved)
        });
        kept[index] = wider.unwrap_or(corner);
    }
    kept.pop();
    kept.into_iter().skip(1)
}
