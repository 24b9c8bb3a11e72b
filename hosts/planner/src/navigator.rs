//! Takes a character to a goal: plans, pilots, and plans again.

use crate::plan::{Outcome, Plan};
use crate::plan_context::PlanContext;
use crate::work::{self, Allowance, Budget};
use crate::{NoRoute, Path, Planner, PlannerError};
use clamber::pilot::{Link, Pilot, PilotConfig, PilotOutput, PilotStatus, Waypoint};
use clamber::{Character, CharacterInput, Error, Mode, SpatialQuery, Vec3};

/// The least time between plans for a moving goal, in seconds, which bounds the cost of a chase.
const REPLAN_TIME: f32 = 0.5;
/// Seconds to wait after finding no route before trying again, in case a door has opened.
const RETRY_TIME: f32 = 5.0;
/// A goal that moves this many radii counts as a new one. A running target covers that in about `REPLAN_TIME`.
const NEW_GOAL: f32 = 6.0;
/// How many paths to one goal may fail.
const MAX_FAILURES: u8 = 8;
/// How many corners of a new path a chaser may have passed while it was planned.
const MAX_PASSED: usize = 2;

/// How a journey is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Navigation {
    /// There is no goal.
    #[default]
    Idle,
    /// It is waiting to stand somewhere that it can plan from, or looking for a link that the bake does not have.
    Planning,
    /// It is following a path, or a search is about to give it one.
    Going,
    /// It stands, floats or holds a ladder at the goal, or as near to it as the crowd allows.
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
    /// The id of the planner that `path` was planned on.
    planned_on: u64,
    since_plan: f32,
    path: Path,
    /// Whether the path only gets the body onto the navmesh, to plan again from there.
    is_partial: bool,
    status: Navigation,
    /// The plan that is being made. Meanwhile the body keeps to the path that it has.
    plan: Option<Plan>,
    allowance: Allowance,
    budget: Budget,
    failed_links: Vec<Link>,
    failures: u8,
    /// The waypoint that it was walking to when it was blocked.
    blocked_toward: Option<Vec3>,
}

impl Navigator {
    /// A navigator with no goal.
    pub fn new(config: PilotConfig) -> Result<Self, Error> {
        Ok(Self { pilot: Pilot::new(config)?, ..Self::default() })
    }

    /// Changes how it walks.
    pub fn set_config(&mut self, config: PilotConfig) -> Result<(), Error> {
        let must_go_nearer = config.stop_distance < self.pilot.config().stop_distance;
        self.pilot.set_config(config)?;
        self.planned_for.take_if(|_| must_go_nearer);
        Ok(())
    }

    /// Sets the planning budget of one update, in search steps. Too few, and the body visibly waits before it sets off.
    /// Too many, and a crowd that plans at once stalls a frame.
    ///
    /// By default a planner's navigators share 10,000, so when a path is ready depends on how many there are. Peers that
    /// play in lockstep should fix it: 50 suits 200 navigators.
    pub fn set_budget(&mut self, steps: u32) -> Result<(), PlannerError> {
        Allowance::fixed(steps).map(|allowance| self.allowance = allowance)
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
        let (mut pilot, output) = (self.pilot, character.output());
        let (feet, radius) = (output.root.position, output.body.capsule.radius);
        let piloted = pilot.update(world, character, &self.path.waypoints, dt)?;
        let has_goal_moved = match (self.goal, self.planned_for) {
            (Some(goal), Some(old)) => !goal.abs_diff_eq(old, 0.25 * radius),
            (goal, old) => goal.is_some() != old.is_some(),
        };
        let is_on_link = piloted.status == PilotStatus::OnLink;
        let can_plan = matches!(output.mode, Mode::Ground | Mode::Swim | Mode::Ladder) && !is_on_link;
        // Stopping is allowed in the air too.
        let is_replanning = (can_plan || (self.goal.is_none() && !is_on_link))
            && self.wants_a_plan(planner, has_goal_moved, &piloted, feet, radius);
        let is_retry = matches!(self.status, Navigation::NoRoute(_));
        let failures = if is_replanning && (has_goal_moved || is_retry) { 0 } else { self.failures };

        // Do everything fallible before changing any state.
        let blocked_toward = self.plan.as_ref().map_or(self.blocked_toward, |plan| plan.blocked_toward);
        let wanted = self.goal.filter(|_| is_replanning && failures <= MAX_FAILURES);
        let mut fresh = wanted.map(|goal| Plan::new(planner, goal, blocked_toward));
        let failed_links = if is_replanning && is_retry { &[] } else { &self.failed_links[..] };
        let (forward, mode) = (output.turn.forward, output.mode);
        let now = PlanContext { world: &world, planner, character, feet, forward, radius, mode, failed_links };
        let outcome = match if is_replanning { &mut fresh } else { &mut self.plan } {
            Some(plan) if can_plan => advance(plan, &now, &mut self.budget, self.allowance.steps(&planner.crowd))?,
            _ => None,
        };

        self.allowance.join(&planner.crowd);
        if is_replanning {
            self.failures = failures;
            let is_rebaked = std::mem::replace(&mut self.planned_on, planner.id) != planner.id;
            self.begin(fresh, has_goal_moved || is_rebaked, is_retry);
        } else {
            if self.status == Navigation::Going && outcome.is_none() {
                self.record_progress(&piloted, feet, radius);
            }
            self.pilot = pilot;
            if is_on_link && self.plan.take().is_some() {
                // That plan started from before the link, so it is out of date.
                self.planned_for = None;
            }
        }
        match (outcome, &self.plan) {
            (Some(outcome), _) => self.end(outcome, feet),
            (None, Some(plan)) if plan.link_search().is_some() && self.status == Navigation::Going => {
                self.clear_path(Navigation::Planning);
            }
            (None, Some(plan)) if plan.is_promising() && self.failures == 0 => self.status = Navigation::Going,
            _ => {}
        }
        self.since_plan += dt;
        Ok(NavigatorOutput { input: piloted.input, status: self.status })
    }

    fn wants_a_plan(
        &self,
        planner: &Planner,
        has_goal_moved: bool,
        piloted: &PilotOutput,
        feet: Vec3,
        radius: f32,
    ) -> bool {
        let is_due = self.since_plan >= REPLAN_TIME;
        // A "no route" result holds for a while as a target moves, but not for a distant goal or another bake.
        let is_stale = self.planned_on != planner.id
            || self.goal.zip(self.planned_for).is_some_and(|(goal, old)| goal.distance(old) > NEW_GOAL * radius);
        let is_knocked_away = |last: &Waypoint| {
            !piloted.is_crowded && last.end().distance(feet) > self.pilot.config().stop_distance + 3.0 * radius
        };
        match self.status {
            _ if self.goal.is_none() => self.status != Navigation::Idle,
            _ if self.plan.is_some() => {
                self.plan.as_ref().zip(self.goal).is_some_and(|(plan, goal)| {
                    plan.bake != planner.id || is_due && plan.is_outdated(goal, feet, radius)
                })
            }
            Navigation::Idle | Navigation::Planning => true,
            Navigation::Going => has_goal_moved && is_due,
            Navigation::Arrived => has_goal_moved || is_due && self.path.waypoints.last().is_some_and(is_knocked_away),
            Navigation::NoRoute(_) => has_goal_moved && is_due || is_stale || self.since_plan >= RETRY_TIME,
        }
    }

    /// Updates the status and the failure record from the pilot's output. Call it before `self.pilot` is replaced.
    fn record_progress(&mut self, piloted: &PilotOutput, feet: Vec3, radius: f32) {
        match piloted.status {
            // The path is to where the goal was.
            PilotStatus::Arrived if self.plan.is_some() => {}
            PilotStatus::Arrived if self.is_partial => self.status = Navigation::Planning,
            PilotStatus::Arrived => {
                (self.status, self.failures) = (Navigation::Arrived, 0);
                self.failed_links.clear();
            }
            PilotStatus::PushedOff | PilotStatus::Blocked if piloted.is_crowded => {
                (self.status, self.plan) = (Navigation::Planning, None);
            }
            PilotStatus::PushedOff | PilotStatus::Blocked => {
                (self.status, self.failures) = (Navigation::Planning, self.failures.saturating_add(1));
                self.plan = None;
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

    fn begin(&mut self, plan: Option<Plan>, has_query_changed: bool, is_retry: bool) {
        if is_retry {
            self.failed_links.clear();
        }
        (self.planned_for, self.since_plan, self.blocked_toward) = (self.goal, 0.0, None);
        match self.status {
            _ if self.goal.is_none() => self.clear_path(Navigation::Idle),
            _ if plan.is_none() => self.clear_path(Navigation::NoRoute(NoRoute::Blocked)),
            Navigation::Going => {}
            Navigation::NoRoute(_) if !has_query_changed => {}
            _ => self.clear_path(Navigation::Planning),
        }
        self.plan = plan;
    }

    fn end(&mut self, outcome: Outcome, feet: Vec3) {
        self.plan = None;
        self.clear_path(Navigation::Going);
        match outcome {
            Outcome::Whole(waypoints) => self.path = Path::new(feet, waypoints),
            Outcome::Partial(link) => {
                (self.path, self.is_partial) = (Path::new(feet, vec![Waypoint::Link(link)]), true)
            }
            Outcome::NoRoute(reason) => self.status = Navigation::NoRoute(reason),
        }
    }

    fn clear_path(&mut self, status: Navigation) {
        (self.status, self.path, self.is_partial) = (status, Path::default(), false);
        self.pilot.restart();
    }
}

/// Takes steps until there is an outcome, or this update's budget is spent.
fn advance(plan: &mut Plan, now: &PlanContext, budget: &mut Budget, steps: u32) -> Result<Option<Outcome>, Error> {
    let (mut left, mut outcome) = (budget.topped_up(steps), None);
    work::counting(now.world, |world, casts| {
        let now = PlanContext { world, ..*now };
        while outcome.is_none() && left.has_any() {
            let (mut spent, was_finding_link) = (0, plan.link_search().is_some());
            outcome = plan.step(&now, &mut spent)?;
            if let Some(Outcome::Whole(waypoints)) = &mut outcome {
                catch_up(plan, &now, waypoints, &mut spent);
            }
            left.spend(spent + casts.take());
            if !was_finding_link && plan.link_search().is_some() {
                left.stagger(now.feet);
            }
        }
        Ok::<_, Error>(())
    })?;
    *budget = left;
    Ok(outcome)
}

/// Joins a path from where the body was when the plan began to where it has walked since.
fn catch_up(plan: &Plan, now: &PlanContext, waypoints: &mut Vec<Waypoint>, spent: &mut u32) {
    let (ground, graph) = (&now.planner.ground, &now.planner.graph);
    let Some(start) = plan.from.map(|from| ground.grid.to_world(from.point)) else { return };
    if (start - now.feet).reject_from_normalized(ground.grid.up()).length() <= now.radius {
        return;
    }
    let (here, mut crossed) = (now.site(), 0);
    let mut is_straight = |waypoint: &Waypoint| {
        let to = ground.grid.to_local(waypoint.start());
        here.is_some_and(|here| graph.is_straight(ground, here, to, &mut crossed))
    };
    let corners =
        waypoints.iter().take(MAX_PASSED).take_while(|waypoint| matches!(waypoint, Waypoint::Walk(_))).count();
    match waypoints.iter().take(corners + 1).rposition(&mut is_straight) {
        Some(passed) => _ = waypoints.drain(..passed),
        None => waypoints.insert(0, Waypoint::Walk(start)),
    }
    *spent += work::LOCATE_COST + crossed * work::CELL_COST;
}
