//! Takes a character to a goal: plans, pilots, and plans again.

use crate::detour::Detour;
use crate::{NoRoute, Path, Planner};
use clamber::math::heading;
use clamber::pilot::{Link, Pilot, PilotConfig, PilotStatus, Waypoint};
use clamber::{Character, CharacterInput, Error, Mode, SpatialQuery, Vec3};

/// The least time between plans for a goal that moves, which bounds the cost of a chase.
const REPLAN_TIME: f32 = 0.5;
/// How long it waits after finding no route, before it looks whether a door has opened or a bake has changed.
const RETRY_TIME: f32 = 5.0;
/// How many paths in a row may fail with no new ground gained.
const MAX_FAILURES: u8 = 6;

/// How a journey is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Navigation {
    /// There is no goal.
    #[default]
    Idle,
    /// It is waiting to stand somewhere that it can plan from, or looking for a way off it.
    Planning,
    /// It is on the way.
    Going,
    /// It stands at the goal.
    Arrived,
    /// It stays where it is, and tries again every few seconds and when the goal moves.
    NoRoute(NoRoute),
}

/// One frame's result from a [`Navigator`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavigatorOutput {
    /// What to give the character.
    pub input: CharacterInput,
    /// How the journey is going.
    pub status: Navigation,
}

/// A goal, and the path and [`Pilot`] that get a character there. Clone it to roll it back.
#[derive(Clone, Debug, Default)]
pub struct Navigator {
    pilot: Pilot,
    goal: Option<Vec3>,
    /// The goal that `path` was planned for.
    planned_for: Option<Vec3>,
    since_plan: f32,
    path: Path,
    status: Navigation,
    detour: Option<Detour>,
    failed_links: Vec<Link>,
    failures: u8,
    /// Where the last walk was blocked.
    blocked_at: Option<Vec3>,
}

impl Navigator {
    /// A navigator with no goal.
    pub fn new(config: PilotConfig) -> Result<Self, Error> {
        Ok(Self { pilot: Pilot::new(config)?, ..Self::default() })
    }

    /// Where to go, or `None` to stop. A chaser may set it every frame. A link that is under way is finished first.
    pub fn set_goal(&mut self, goal: Option<Vec3>) {
        self.goal = goal;
    }

    /// Where it is going.
    pub fn goal(&self) -> Option<Vec3> {
        self.goal
    }

    /// The path that it is following.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How the journey is going.
    pub fn status(&self) -> Navigation {
        self.status
    }

    /// The input for `character`'s next `dt` seconds.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        planner: &Planner,
        character: &Character,
        dt: f32,
    ) -> Result<NavigatorOutput, Error> {
        // This also checks `dt` and the world, before anything has changed.
        let mut pilot = self.pilot;
        let piloted = pilot.update(world, character, &self.path.waypoints, dt)?;
        let found = match &mut self.detour {
            Some(detour) => detour.advance(&world, planner, character, |link| {
                let is_fresh = |link: &Link| !self.failed_links.iter().any(|failed| is_same(failed, link, character));
                is_fresh(link).then(|| planner.path_with(link.end, self.planned_for?, is_fresh).ok())?
            })?,
            None => None,
        };
        let has_just_ended = self.status == Navigation::Going && piloted.status != PilotStatus::OnLink;
        let was_on_link = self.pilot.status() == PilotStatus::OnLink;
        (self.pilot, self.since_plan) = (pilot, self.since_plan + dt);
        match (found, piloted.status) {
            (Some(path), _) => self.follow(path.ok_or(self.reason_for_no_detour(planner, character))),
            (None, PilotStatus::Arrived) if has_just_ended => {
                (self.status, self.failures) = (Navigation::Arrived, 0);
                self.failed_links.clear();
            }
            (None, PilotStatus::PushedOff | PilotStatus::Blocked) if has_just_ended => {
                self.note_failure(piloted.status, piloted.waypoint, was_on_link, character);
            }
            _ => {}
        }
        let can_plan =
            matches!(character.output().mode, Mode::Ground | Mode::Swim) && piloted.status != PilotStatus::OnLink;
        if can_plan && self.wants_a_plan(character) {
            self.plan(planner, character);
        }
        Ok(NavigatorOutput { input: piloted.input, status: self.status })
    }

    fn reason_for_no_detour(&self, planner: &Planner, character: &Character) -> NoRoute {
        if planner.is_ground(character.output().root.position) { NoRoute::Blocked } else { NoRoute::Unreachable }
    }

    fn has_goal_moved(&self, character: &Character) -> bool {
        match (self.goal, self.planned_for) {
            (Some(goal), Some(old)) => goal.distance(old) > 0.25 * character.output().body.capsule.radius,
            (goal, old) => goal.is_some() != old.is_some(),
        }
    }

    fn wants_a_plan(&self, character: &Character) -> bool {
        let (now, has_goal_moved) = (character.output(), self.has_goal_moved(character));
        let is_due = self.since_plan >= REPLAN_TIME;
        let is_knocked_away = |end: &Waypoint| end.end().distance(now.root.position) > 2.0 * now.body.capsule.radius;
        match self.status {
            _ if self.goal.is_none() => has_goal_moved,
            Navigation::Idle => true,
            Navigation::Planning => self.detour.is_none(),
            Navigation::Going => has_goal_moved && is_due,
            Navigation::Arrived => has_goal_moved || is_due && self.path.waypoints.last().is_some_and(is_knocked_away),
            Navigation::NoRoute(_) => has_goal_moved && is_due || self.since_plan >= RETRY_TIME,
        }
    }

    fn note_failure(&mut self, status: PilotStatus, waypoint: usize, was_on_link: bool, character: &Character) {
        let now = character.output();
        (self.status, self.failures) = (Navigation::Planning, self.failures.saturating_add(1));
        match self.path.waypoints.get(waypoint) {
            Some(Waypoint::Link(link))
                if was_on_link || link.start.distance(now.root.position) < 2.0 * now.body.capsule.radius =>
            {
                self.failed_links.push(*link);
            }
            Some(waypoint) if status == PilotStatus::Blocked => self.blocked_at = Some(waypoint.start()),
            _ => {}
        }
    }

    fn plan(&mut self, planner: &Planner, character: &Character) {
        if self.has_goal_moved(character) || matches!(self.status, Navigation::NoRoute(_)) {
            self.failures = 0;
        }
        if matches!(self.status, Navigation::NoRoute(_)) {
            self.failed_links.clear();
        }
        (self.planned_for, self.since_plan, self.detour) = (self.goal, 0.0, None);
        let Some(goal) = self.goal else { return self.stand_by(Navigation::Idle) };
        if self.failures > MAX_FAILURES {
            return self.follow(Err(NoRoute::Blocked));
        }
        let feet = character.output().root.position;
        let path = if self.failed_links.is_empty() {
            planner.path(feet, goal)
        } else {
            planner.path_with(feet, goal, |link| !self.failed_links.contains(link))
        };
        let toward = |point| heading(point - feet, planner.ground.grid.up()).unwrap_or(character.output().turn.forward);
        self.detour = match (self.blocked_at.take(), &path) {
            (Some(point), Ok(_)) => Some(Detour::new(feet, toward(point))),
            (_, Err(NoRoute::StartOffGround)) => Some(Detour::new(feet, toward(goal))),
            _ => return self.follow(path),
        };
        self.stand_by(Navigation::Planning);
    }

    fn follow(&mut self, path: Result<Path, NoRoute>) {
        self.detour = None;
        self.stand_by(path.as_ref().map_or_else(|reason| Navigation::NoRoute(*reason), |_| Navigation::Going));
        self.path = path.unwrap_or_default();
    }

    fn stand_by(&mut self, status: Navigation) {
        (self.status, self.path) = (status, Path::default());
        self.pilot.restart();
    }
}

/// Whether two links are as good as one: a link that is found afresh never has quite the same numbers.
fn is_same(one: &Link, other: &Link, character: &Character) -> bool {
    let radius = character.output().body.capsule.radius;
    one.start.distance(other.start) < radius && one.end.distance(other.end) < radius
}
