//! Takes a character to a goal: plans, pilots, and plans again.

use crate::plan::{Outcome, Plan, Situation};
use crate::work::{self, Budget, Share};
use crate::{NoRoute, Path, Planner, PlannerError};
use clamber::pilot::{Link, Pilot, PilotConfig, PilotOutput, PilotStatus, Waypoint};
use clamber::reexports::glam::Vec3Swizzles;
use clamber::{Character, CharacterInput, Error, Mode, SpatialQuery, Vec3};

/// The least time between plans for a goal that moves, which bounds the cost of a chase.
const REPLAN_TIME: f32 = 0.5;
/// How long it waits after finding no route, before it looks whether a door has opened.
const RETRY_TIME: f32 = 5.0;
/// How far a goal moves to be another one, in radii. A quarry at a run takes about as long as `REPLAN_TIME` over it.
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
    /// It is on the way, or the last frames of a search are about to give it one.
    Going,
    /// It stands, floats or holds a ladder at the goal, or as near as the characters round that let it get.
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
    /// The bake that it was planned on.
    planned_on: u64,
    since_plan: f32,
    path: Path,
    /// Whether the path only gets the body onto the navmesh, to plan again from there.
    is_partial: bool,
    status: Navigation,
    /// The plan that is being made. Meanwhile the body keeps to the path that it has.
    plan: Option<Plan>,
    share: Share,
    budget: Budget,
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

    /// Sets the planning that one update may do, in steps of a search. Too few, and the body is seen to wait before it
    /// sets off. Too many, and a crowd that plans at once stalls a frame.
    ///
    /// By default a planner's navigators share 10,000, so when a path is ready depends on how many there are. Peers that
    /// play in lockstep should fix it: 50 suits 200 navigators.
    pub fn set_budget(&mut self, steps: u32) -> Result<(), PlannerError> {
        Share::fixed(steps).map(|share| self.share = share)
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
        // To stop needs no footing.
        let is_afresh = (can_plan || (self.goal.is_none() && !is_on_link))
            && self.wants_a_plan(planner, has_goal_moved, &piloted, feet, radius);
        let is_retry = matches!(self.status, Navigation::NoRoute(_));
        let failures = if is_afresh && (has_goal_moved || is_retry) { 0 } else { self.failures };

        // Whatever can fail comes first.
        let blocked_toward = self.plan.as_ref().map_or(self.blocked_toward, |plan| plan.blocked_toward);
        let wanted = self.goal.filter(|_| is_afresh && failures <= MAX_FAILURES);
        let mut fresh = wanted.map(|goal| Plan::new(planner, goal, blocked_toward));
        let failed_links = if is_afresh && is_retry { &[] } else { &self.failed_links[..] };
        let (forward, mode) = (output.turn.forward, output.mode);
        let now = Situation { world: &world, planner, character, feet, forward, radius, mode, failed_links };
        let outcome = match if is_afresh { &mut fresh } else { &mut self.plan } {
            Some(plan) if can_plan => advance(plan, &now, &mut self.budget, self.share.steps(&planner.crowd))?,
            _ => None,
        };

        self.share.join(&planner.crowd);
        if is_afresh {
            self.failures = failures;
            let is_rebaked = std::mem::replace(&mut self.planned_on, planner.id) != planner.id;
            self.begin(fresh, has_goal_moved || is_rebaked, is_retry);
        } else {
            if self.status == Navigation::Going && outcome.is_none() {
                self.note(&piloted, feet, radius);
            }
            self.pilot = pilot;
            if is_on_link && self.plan.take().is_some() {
                // That plan was from this side of the link.
                self.planned_for = None;
            }
        }
        match (outcome, &self.plan) {
            (Some(outcome), _) => self.end(outcome, feet),
            (None, Some(plan)) if plan.detour().is_some() && self.status == Navigation::Going => {
                self.stand_by(Navigation::Planning);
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
        // A verdict stands for a while as a quarry moves, but says nothing of another place or another bake.
        let is_stale = self.planned_on != planner.id
            || self.goal.zip(self.planned_for).is_some_and(|(goal, old)| goal.distance(old) > NEW_GOAL * radius);
        let is_knocked_away = |last: &Waypoint| !piloted.is_crowded && last.end().distance(feet) > 3.0 * radius;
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

    /// Takes in how the path is going, before the pilot moves on.
    fn note(&mut self, piloted: &PilotOutput, feet: Vec3, radius: f32) {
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

    fn begin(&mut self, plan: Option<Plan>, is_new_question: bool, is_retry: bool) {
        if is_retry {
            self.failed_links.clear();
        }
        (self.planned_for, self.since_plan, self.blocked_toward) = (self.goal, 0.0, None);
        match self.status {
            _ if self.goal.is_none() => self.stand_by(Navigation::Idle),
            _ if plan.is_none() => self.stand_by(Navigation::NoRoute(NoRoute::Blocked)),
            Navigation::Going => {}
            Navigation::NoRoute(_) if !is_new_question => {}
            _ => self.stand_by(Navigation::Planning),
        }
        self.plan = plan;
    }

    fn end(&mut self, outcome: Outcome, feet: Vec3) {
        self.plan = None;
        self.stand_by(Navigation::Going);
        match outcome {
            Outcome::Whole(waypoints) => self.path = Path::new(feet, waypoints),
            Outcome::Partial(link) => {
                (self.path, self.is_partial) = (Path::new(feet, vec![Waypoint::Link(link)]), true)
            }
            Outcome::NoRoute(reason) => self.status = Navigation::NoRoute(reason),
        }
    }

    fn stand_by(&mut self, status: Navigation) {
        (self.status, self.path, self.is_partial) = (status, Path::default(), false);
        self.pilot.restart();
    }
}

/// Takes steps until there is an outcome, or this update's budget is spent.
fn advance(plan: &mut Plan, now: &Situation, budget: &mut Budget, steps: u32) -> Result<Option<Outcome>, Error> {
    let (mut left, mut outcome) = (budget.topped_up(steps), None);
    work::counting(now.world, |world, casts| {
        let now = Situation { world, ..*now };
        while outcome.is_none() && left.has_any() {
            let (mut spent, had_detour) = (0, plan.detour().is_some());
            outcome = plan.step(&now, &mut spent)?;
            if let Some(Outcome::Whole(waypoints)) = &mut outcome {
                catch_up(plan, &now, waypoints, &mut spent);
            }
            left.spend(spent + casts.take());
            if !had_detour && plan.detour().is_some() {
                left.stagger(now.feet);
            }
        }
        Ok::<_, Error>(())
    })?;
    *budget = left;
    Ok(outcome)
}

/// Joins a path from where the body was when the plan began to where it has walked since.
fn catch_up(plan: &Plan, now: &Situation, waypoints: &mut Vec<Waypoint>, spent: &mut u32) {
    let (ground, graph) = (&now.planner.ground, &now.planner.graph);
    let Some(start) = plan.from.map(|from| ground.grid.to_world(from.point)) else { return };
    if (start - now.feet).reject_from_normalized(ground.grid.up()).length() <= now.radius {
        return;
    }
    let (here, mut crossed) = (now.site(), 0);
    let mut is_straight = |waypoint: &Waypoint| {
        let to = ground.grid.of_world(waypoint.start());
        let end = here.and_then(|here| graph.follow(ground, here, to.xz(), &mut crossed));
        end.is_some_and(|end| (end.point.y - to.y).abs() <= ground.step)
    };
    let corners =
        waypoints.iter().take(MAX_PASSED).take_while(|waypoint| matches!(waypoint, Waypoint::Walk(_))).count();
    match waypoints.iter().take(corners + 1).rposition(&mut is_straight) {
        Some(passed) => _ = waypoints.drain(..passed),
        None => waypoints.insert(0, Waypoint::Walk(start)),
    }
    *spent += work::LOCATE + crossed * work::CELL;
}
