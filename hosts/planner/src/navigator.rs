//! Takes a character to a goal: plans, pilots, and plans again.

use crate::detour::Detour;
use crate::{NoRoute, Path, Planner, PlannerError};
use clamber::pilot::{Link, Pilot, PilotConfig, PilotOutput, PilotStatus, Waypoint};
use clamber::{Character, CharacterInput, Error, Mode, SpatialQuery, Vec3};

/// The least time between plans for a goal that moves, which bounds the cost of a chase.
const REPLAN_TIME: f32 = 0.5;
/// How long it waits after finding no route, before it looks whether a door has opened or a bake has changed.
const RETRY_TIME: f32 = 5.0;
/// How many paths to one goal may fail.
const MAX_FAILURES: u8 = 8;

/// How a journey is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Navigation {
    /// There is no goal.
    #[default]
    Idle,
    /// It is waiting to stand somewhere that it can plan from, or looking for a link that the bake does not have.
    Planning,
    /// It is on the way.
    Going,
    /// It stands at the goal.
    Arrived,
    /// It stays where it is, and tries again every few seconds and when the goal moves.
    NoRoute(NoRoute),
}

impl Navigation {
    /// Its name in lower case, for a log or a script.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Planning => "planning",
            Self::Going => "going",
            Self::Arrived => "arrived",
            Self::NoRoute(_) => "no_route",
        }
    }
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
    /// Whether the path only gets the body onto the navmesh, to plan again from there.
    is_partial: bool,
    status: Navigation,
    /// A search that is under way, and what to say if it finds nothing.
    detour: Option<(Detour, NoRoute)>,
    failed_links: Vec<Link>,
    failures: u8,
    /// Where a walk that was blocked led.
    blocked_toward: Option<Vec3>,
}

impl Navigator {
    /// A navigator with no goal.
    pub fn new(config: PilotConfig) -> Result<Self, Error> {
        Ok(Self { pilot: Pilot::new(config)?, ..Self::default() })
    }

    /// Changes how it walks.
    pub fn set_config(&mut self, config: PilotConfig) -> Result<(), Error> {
        self.pilot.set_config(config)
    }

    /// Where to go, or `None` to stop. A chaser may set it every frame. A link that is under way is finished first.
    pub fn set_goal(&mut self, goal: Option<Vec3>) -> Result<(), PlannerError> {
        if goal.is_some_and(|goal| !goal.abs().cmple(Vec3::splat(1e9)).all()) {
            return Err(PlannerError::Invalid { field: "goal", expected: "finite, and no larger than 1e9" });
        }
        self.goal = goal;
        Ok(())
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

    /// The input for `character`'s next `dt` seconds. An error leaves the navigator as it was.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        planner: &Planner,
        character: &Character,
        dt: f32,
    ) -> Result<NavigatorOutput, Error> {
        let (mut pilot, now) = (self.pilot, character.output());
        let radius = now.body.capsule.radius;
        let piloted = pilot.update(world, character, &self.path.waypoints, dt)?;
        let has_goal_moved = match (self.goal, self.planned_for) {
            (Some(goal), Some(old)) => !goal.abs_diff_eq(old, 0.25 * radius),
            (goal, old) => goal.is_some() != old.is_some(),
        };
        let can_plan = matches!(now.mode, Mode::Ground | Mode::Swim) && piloted.status != PilotStatus::OnLink;

        if can_plan && self.wants_a_plan(has_goal_moved, now.root.position, radius) {
            let goal = self.goal.map(|goal| Goal::new(&world, character, goal)).transpose()?;
            if has_goal_moved || matches!(self.status, Navigation::NoRoute(_)) {
                self.failures = 0;
            }
            self.plan(planner, character, goal);
        } else if let Some((detour, _)) = &mut self.detour {
            if detour.advance(&world, planner, character, &|link| is_untried(&self.failed_links, link, radius))? {
                self.end_detour();
            }
        } else {
            if self.status == Navigation::Going {
                self.note(&piloted, now.root.position, radius);
            }
            self.pilot = pilot;
        }
        self.since_plan += dt;
        Ok(NavigatorOutput { input: piloted.input, status: self.status })
    }

    fn wants_a_plan(&self, has_goal_moved: bool, feet: Vec3, radius: f32) -> bool {
        let is_due = self.since_plan >= REPLAN_TIME;
        let is_knocked_away = |last: &Waypoint| last.end().distance(feet) > 3.0 * radius;
        match self.status {
            _ if self.goal.is_none() => has_goal_moved,
            Navigation::Idle => true,
            Navigation::Planning => {
                self.detour.as_ref().is_none_or(|(detour, _)| detour.ends_at_goal() && has_goal_moved && is_due)
            }
            Navigation::Going => has_goal_moved && is_due,
            Navigation::Arrived => has_goal_moved || is_due && self.path.waypoints.last().is_some_and(is_knocked_away),
            Navigation::NoRoute(_) => has_goal_moved && is_due || self.since_plan >= RETRY_TIME,
        }
    }

    /// Takes in how the path is going, before the pilot moves on.
    fn note(&mut self, piloted: &PilotOutput, feet: Vec3, radius: f32) {
        match piloted.status {
            PilotStatus::Arrived if self.is_partial => self.status = Navigation::Planning,
            PilotStatus::Arrived => {
                (self.status, self.failures) = (Navigation::Arrived, 0);
                self.failed_links.clear();
            }
            PilotStatus::PushedOff | PilotStatus::Blocked => {
                (self.status, self.failures) = (Navigation::Planning, self.failures.saturating_add(1));
                let is_blocked = piloted.status == PilotStatus::Blocked;
                let was_on =
                    |link: &Link| self.pilot.status() == PilotStatus::OnLink || link.start.distance(feet) < radius;
                match self.path.waypoints.get(piloted.waypoint) {
                    // A body that was knocked off a link once may well get over it the next time.
                    Some(Waypoint::Link(link)) if was_on(link) && (is_blocked || self.failures > 1) => {
                        self.failed_links.push(*link);
                    }
                    waypoint => self.blocked_toward = waypoint.filter(|_| is_blocked).map(Waypoint::start),
                }
            }
            _ => {}
        }
    }

    fn plan(&mut self, planner: &Planner, character: &Character, goal: Option<Goal>) {
        if matches!(self.status, Navigation::NoRoute(_)) {
            self.failed_links.clear();
        }
        (self.planned_for, self.since_plan) = (self.goal, 0.0);
        let (now, blocked_toward) = (character.output(), self.blocked_toward.take());
        let Some(goal) = goal else { return self.stand_by(Navigation::Idle) };
        if self.failures > MAX_FAILURES {
            return self.stand_by(Navigation::NoRoute(NoRoute::Blocked));
        }
        let (feet, radius) = (now.root.position, now.body.capsule.radius);
        if goal.can_stand && feet.distance(goal.point) < radius {
            return self.follow(Path::new(feet, vec![Waypoint::Walk(goal.point)]));
        }
        let path = if self.failed_links.is_empty() {
            planner.path(feet, goal.point)
        } else {
            planner.path_with(feet, goal.point, |link| is_untried(&self.failed_links, link, radius))
        };
        let toward = |point: Vec3| {
            (point - feet).reject_from_normalized(planner.ground.grid.up()).normalize_or(now.turn.forward)
        };
        let away = |point| Detour::away(planner, feet, toward(point), goal.point);
        let detour = match (path, blocked_toward) {
            (Err(NoRoute::GoalOffGround), _) if !goal.can_stand => {
                return self.stand_by(Navigation::NoRoute(NoRoute::GoalOffGround));
            }
            (Err(_), _) if !planner.is_ground(feet) => (away(goal.point), NoRoute::StartOffGround),
            (Err(_), _) => (Detour::onto(planner, feet, goal.point, None), NoRoute::Unreachable),
            (Ok(_), Some(point)) => (away(point), NoRoute::Blocked),
            (Ok(path), None) if !goal.can_stand => return self.follow(path),
            (Ok(path), None) if planner.is_ground(goal.point) => return self.follow(path.ending_at(feet, goal.point)),
            // The goal is a perch, and the path leads to the ground beside or under it.
            (Ok(path), None) => {
                let is_close = path.waypoints.last().is_some_and(|last| last.end().distance(goal.point) < 1.5 * radius);
                (Detour::onto(planner, feet, goal.point, is_close.then_some(path)), NoRoute::Unreachable)
            }
        };
        self.stand_by(Navigation::Planning);
        self.detour = Some(detour);
    }

    fn end_detour(&mut self) {
        let Some((detour, reason)) = self.detour.take() else { return };
        let is_partial = !detour.ends_at_goal();
        match detour.into_path() {
            Some(mut path) => {
                // Once over the new link, it plans the rest afresh.
                path.waypoints.truncate(if is_partial { 1 } else { usize::MAX });
                self.follow(path);
                self.is_partial = is_partial;
            }
            None => self.stand_by(Navigation::NoRoute(reason)),
        }
    }

    fn follow(&mut self, path: Path) {
        self.stand_by(Navigation::Going);
        self.path = path;
    }

    fn stand_by(&mut self, status: Navigation) {
        (self.status, self.path, self.is_partial, self.detour) = (status, Path::default(), false, None);
        self.pilot.restart();
    }
}

#[derive(Clone, Copy)]
struct Goal {
    point: Vec3,
    /// Whether the body can stand right there, which it may where the navmesh has no room for a polygon.
    can_stand: bool,
}

impl Goal {
    fn new(world: &dyn SpatialQuery, character: &Character, point: Vec3) -> Result<Self, Error> {
        let placed = { *character }.teleport(world, point, character.output().turn.forward)?;
        let can_stand =
            placed.ground.is_some() && placed.root.position.distance(point) < 0.5 * placed.body.capsule.radius;
        Ok(Self { point, can_stand })
    }
}

/// A link that is found afresh never has quite the numbers of one that failed.
fn is_untried(failed: &[Link], link: &Link, radius: f32) -> bool {
    !failed.iter().any(|failed| failed.start.distance(link.start) < radius && failed.end.distance(link.end) < radius)
}
