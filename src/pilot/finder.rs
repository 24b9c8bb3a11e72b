//! The link finder: chooses which trials to simulate from one spot.

use super::crossing::CrossingFailure;
use super::frozen::{FrozenWorld, spawn_copy};
use super::link::{Link, MoveSet, Technique};
use super::survey::{self, FloorScan, Patch};
use super::trial::{LinkTrial, Outcome, TRIAL_STEP};
use super::view::View;
use crate::body::space::Pose;
use crate::character::{Character, CharacterConfig};
use crate::config::settings::{Any, DURATION, Finite, Nested, Rule, ZERO_OR_MORE, settings};
use crate::config::tunable::{Editable, Setting};
use crate::error::{Error, require};
use crate::math::{flatten, heading, sqrt};
use crate::moves::inner::Permissions;
use crate::query::SpatialQuery;
use glam::Vec3;

/// The most trials from one spot, which bounds the work.
const MAX_TRIALS: usize = 10;
/// Fraction of the run speed for walking off an edge, or up to one.
const CAREFUL_SPEED_FRACTION: f32 = 0.3;

settings! {
    /// What a [`LinkFinder`] may try. What the body can do comes from the character's own config.
    pub struct LinkConfig in "links" {
        /// What climbing is allowed.
        permissions: Permissions = Permissions::DEFAULT, with_permissions(Permissions), Nested;
        /// Whether it may jump, and leap on a wall.
        jumps: bool = true, with_jumps(bool), Any;
        /// Whether it may sprint up to a jump.
        sprints: bool = true, with_sprints(bool), Any;
        /// The longest fall allowed. Set it to what the game's characters survive: at a higher drop they climb down if
        /// they can.
        max_drop: f32 = 100.0, with_max_drop(f32), ZERO_OR_MORE;
        /// The longest link, in seconds. Too few leave out tall walls and wide water. Too many slow the search on the
        /// shore of a sea.
        max_seconds: f32 = 60.0, with_max_seconds(f32), DURATION;
    }
}

impl Editable for Permissions {
    fn edit(&mut self, field: Setting, visit: &mut dyn FnMut(&mut Setting)) {
        self.climb.edit(Setting { path: "links.permissions.climb", ..field }, visit);
        self.hang.edit(Setting { path: "links.permissions.hang", ..field }, visit);
        self.mantle.edit(Setting { path: "links.permissions.mantle", ..field }, visit);
        self.vault.edit(Setting { path: "links.permissions.vault", ..field }, visit);
    }
}

impl LinkConfig {
    /// The defaults, with the longest fall scaled by the character's height, so that any unit of length will do.
    pub fn for_character(character: &CharacterConfig) -> Self {
        Self::DEFAULT.scaled(character.body.capsule.height / CharacterConfig::DEFAULT.body.capsule.height)
    }

    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }
}

/// The result of one [`LinkFinder::advance`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FinderStatus {
    /// The frame budget ran out. Call again.
    Searching,
    /// A link. Call again, as there may be more.
    Link(Link),
    /// There is nothing more to try.
    Done,
}

/// Finds the links from one spot in one direction, by simulating a copy of a character.
///
/// It first runs in that direction. If it runs off an edge, it tries drops and jumps to each floor beyond. If a wall
/// stops it, it tries a jump. If a climb stalls, it tries a leap, and then a traverse to each side.
#[derive(Clone, Copy, Debug)]
pub struct LinkFinder {
    config: LinkConfig,
    character: Character,
    queue: TrialQueue,
    playing: Option<LinkTrial>,
    ends_afloat: bool,
}

/// A fixed-size FIFO of candidate links to simulate.
#[derive(Clone, Copy, Debug)]
struct TrialQueue {
    links: [Link; MAX_TRIALS],
    added: usize,
    begun: usize,
}

impl TrialQueue {
    fn add(&mut self, candidate: Link) {
        if let Some(slot) = self.links.get_mut(self.added) {
            *slot = Link { seconds: 0.0, stamina: 0.0, drop: 0.0, moves: MoveSet::EMPTY, ..candidate };
            self.added += 1;
        }
    }

    fn next(&mut self) -> Option<Link> {
        let candidate = *self.links[..self.added].get(self.begun)?;
        self.begun += 1;
        Some(candidate)
    }
}

impl LinkFinder {
    /// Starts a search along `direction`, with the soles at `spot`: about a radius inside the edge of walkable ground.
    /// Only the config and the up axis of `character` are used.
    pub fn new(
        config: LinkConfig,
        character: &Character,
        spot: impl Into<Vec3>,
        direction: impl Into<Vec3>,
    ) -> Result<Self, Error> {
        let (spot, direction) = (spot.into(), direction.into());
        config.validate()?;
        Finite.check("spot", &spot)?;
        Finite.check("direction", &direction)?;
        let direction = heading(direction, character.output().body.up);
        require(direction.is_some(), "direction", "a vector that is not zero or along the up axis")?;
        let push = Link {
            start: spot,
            direction: direction.unwrap_or_default(),
            speed: character.config().mover.run_speed,
            permissions: config.permissions,
            leaps: config.jumps,
            ..Link::DEFAULT
        };
        let queue = TrialQueue { links: [push; MAX_TRIALS], added: 1, begun: 0 };
        Ok(Self { config, character: *character, queue, playing: None, ends_afloat: false })
    }

    /// Lets a link end in water, for a navmesh that has polygons where a floating body's soles are. Without this, a link
    /// that enters water swims on to the far bank.
    #[must_use]
    pub fn ending_afloat(self) -> Self {
        Self { ends_afloat: true, ..self }
    }

    /// Also tries a drop and a jump to `target`, which may be a ledge too small for the floor scan to find.
    pub fn aiming_at(mut self, target: impl Into<Vec3>) -> Result<Self, Error> {
        let (end, push) = (target.into(), self.queue.links[0]);
        Finite.check("target", &end)?;
        let aimed = Link { end, is_aimed: true, permissions: Permissions::NONE, ..push };
        self.queue.add(Link { speed: CAREFUL_SPEED_FRACTION * push.speed, ..aimed });
        if self.config.jumps {
            self.queue.add(Link { technique: Technique::Jump, ..aimed });
        }
        Ok(self)
    }

    /// Simulates up to `frames` more frames. Each costs about one character update.
    ///
    /// `is_ground` says whether a point is on the game's navmesh. A link ends only on such a point, so it goes on past
    /// a window sill that has no polygon. With no navmesh, pass `|_| true`.
    pub fn advance<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        is_ground: impl Fn(Vec3) -> bool,
        frames: u32,
    ) -> Result<FinderStatus, Error> {
        let (mut next, mut status) = (*self, FinderStatus::Searching);
        for _ in 0..frames {
            status = next.play_frame(&FrozenWorld(&world), &is_ground)?;
            if status != FinderStatus::Searching {
                break;
            }
        }
        *self = next;
        Ok(status)
    }

    fn play_frame(&mut self, world: &FrozenWorld, is_ground: &dyn Fn(Vec3) -> bool) -> Result<FinderStatus, Error> {
        let Self { config, character, queue, playing, ends_afloat } = self;
        let Some(trial) = playing else {
            let Some(candidate) = queue.next() else { return Ok(FinderStatus::Done) };
            *character = spawn_copy(world, character, candidate.start, candidate.direction)?;
            let start = character.output().root.position;
            *playing = Some(LinkTrial::new(Link { start, ..candidate }, *ends_afloat));
            return Ok(FinderStatus::Searching);
        };
        let steered = View::with(world, character, &Pose::IDENTITY, |view| {
            let steered = trial.steer(view, is_ground, config.max_drop, config.max_seconds);
            if let Err(outcome) = steered {
                FollowUp { view, config, is_ground, queue }.after(trial, outcome);
            }
            Ok(steered)
        })?;
        match steered {
            Ok(input) => character.update(world, &input, TRIAL_STEP).map(|_| FinderStatus::Searching),
            Err(outcome) => {
                let link = playing.take().filter(|_| outcome == Outcome::Arrived);
                Ok(link.map_or(FinderStatus::Searching, |trial| FinderStatus::Link(trial.link)))
            }
        }
    }
}

/// Queues follow-up trials, based on how a trial ended.
struct FollowUp<'a> {
    view: &'a View<'a>,
    config: &'a LinkConfig,
    is_ground: &'a dyn Fn(Vec3) -> bool,
    queue: &'a mut TrialQueue,
}

impl FollowUp<'_> {
    fn after(&mut self, trial: &LinkTrial, outcome: Outcome) {
        let (link, is_first) = (trial.link, self.queue.begun == 1);
        if let Some(edge) = trial.edge.filter(|_| is_first) {
            self.add_gap_trials(link, edge, trial.landing.filter(|_| outcome == Outcome::Arrived));
            if outcome == Outcome::FellTooFar {
                self.queue.add(Link {
                    technique: Technique::ClimbDown,
                    speed: CAREFUL_SPEED_FRACTION * link.speed,
                    ..link
                });
            }
        }
        if outcome != Outcome::Failed(CrossingFailure::Stalled) || link.is_aimed {
            return;
        }
        if self.view.is_holding() {
            self.add_traverse_trials(trial);
        } else if link.moves.is_empty() && self.config.jumps {
            match link.technique {
                Technique::Push if trial.edge.is_none() => {
                    // A jump from a radius back still rises past a sill that juts out.
                    let take_off = ((self.view.feet - link.start).dot(link.direction) - self.view.radius).max(0.0);
                    self.queue.add(Link { technique: Technique::Jump, take_off, ..link });
                }
                Technique::Jump if link.permissions.hang => self.queue.add(Link { technique: Technique::Grab, ..link }),
                _ => {}
            }
        }
    }

    /// Queues a drop or a jump to each floor beyond `edge`, except the one at `landing`, where simply running off ends
    /// up.
    fn add_gap_trials(&mut self, link: Link, edge: Vec3, landing: Option<Vec3>) {
        let (view, config) = (self.view, self.config);
        let (mover, along) = (&view.config.mover, |point: Vec3| (point - edge).dot(link.direction));
        let top_speed = mover.top_speed(config.sprints, false);
        let jump_speed = sqrt(2.0 * view.config.body.gravity * mover.jump_height);
        let range = |upward_speed: f32, rise: f32| view.flight_time(upward_speed, rise).map(|time| time * top_speed);
        let Some(longest) = range(jump_speed, -config.max_drop) else { return };
        let longest = longest.min(f32::from(survey::SAMPLES) * view.radius);
        let above = mover.jump_height + view.config.body.step_height;
        let wall = view.ray(edge + view.up * above, link.direction, longest).map(|hit| hit.distance);
        // The hands can still catch a wall or a lip until the feet are a body's height below it.
        let can_catch = |distance, rise: f32| range(jump_speed, rise - view.height()).is_some_and(|far| distance < far);
        let mut has_something_to_catch = wall.is_some_and(|distance| can_catch(distance, 0.0));

        let scan = FloorScan {
            edge,
            direction: link.direction,
            max_distance: wall.unwrap_or(longest),
            above,
            below: config.max_drop,
        };
        survey::floors_beyond(view, scan, |Patch { near, far, target }| {
            let rise = (target - edge).dot(view.up);
            let is_on_it = |landing: Vec3| {
                (along(near) - view.radius..along(far) + view.radius).contains(&along(landing))
                    && (landing - target).dot(view.up).abs()
                        < view.max_rise_over(flatten(landing - target, view.up).length())
                    && ((landing - near).dot(view.up)).min((landing - far).dot(view.up)) < view.radius
                    && ((landing - near).dot(view.up)).max((landing - far).dot(view.up)) > -view.radius
            };
            if landing.is_some_and(is_on_it) || !(self.is_ground)(target) {
                return;
            }
            let aimed = Link { end: target, is_aimed: true, permissions: Permissions::NONE, ..link };
            let speed_with = |upward_speed| {
                let time = view.flight_time(upward_speed, rise).filter(|time| along(near) < time * top_speed)?;
                Some(((along(target) + view.radius) / time).max(CAREFUL_SPEED_FRACTION * link.speed).min(top_speed))
            };
            match (speed_with(0.0).filter(|speed| *speed <= link.speed), speed_with(jump_speed)) {
                (Some(speed), _) => self.queue.add(Link { speed, ..aimed }),
                (None, Some(speed)) => self.jump(Link { speed, ..aimed }, edge),
                (None, None) => has_something_to_catch |= can_catch(along(near), rise),
            }
        });
        if has_something_to_catch {
            self.jump(Link { speed: top_speed, ..link }, edge);
        }
    }

    /// Queues a jump from `edge`, with as much of its run-up, `v² / 2a`, as there is ground for.
    fn jump(&mut self, link: Link, edge: Vec3) {
        let view = self.view;
        // A capsule rolls off an edge about a radius past it.
        let take_off = ((edge - link.start).dot(link.direction) - view.radius).max(0.0);
        let run_up = link.speed * link.speed / (2.0 * view.config.mover.acceleration);
        let backed_off = [1.0, 0.5].into_iter().find_map(|fraction: f32| {
            let back = (fraction * run_up - take_off).clamp(0.0, 2.0 * view.height());
            let origin =
                link.start - link.direction * back + view.up * view.max_rise_over(back).min(0.5 * view.height());
            Some((
                view.floor_under(origin, 2.0 * view.max_rise_over(back)).filter(|floor| (self.is_ground)(*floor))?,
                back,
            ))
        });
        let (start, back) = backed_off.unwrap_or((link.start, 0.0));
        if self.config.jumps {
            self.queue.add(Link { start, technique: Technique::Jump, take_off: take_off + back, ..link });
        }
    }

    /// Queues sideways traverses round the place where a climb stalled.
    fn add_traverse_trials(&mut self, trial: &LinkTrial) {
        let link = trial.link;
        let Some(free_slot) = link.traverses.iter().position(Option::is_none).filter(|_| !link.descends) else {
            return;
        };
        let through = |place, descends| {
            let mut traverses = link.traverses;
            traverses[free_slot] = Some(place);
            Link { traverses, descends, ..link }
        };
        // A stall on the way to a traverse would only happen again.
        if usize::from(trial.crossing.traversed) < free_slot {
            return;
        }
        for side in [-1.0, 1.0] {
            if let Some(place) = trial.last_hold.and_then(|stall| survey::way_up(self.view, stall, side)) {
                self.queue.add(through(place, false));
            }
            let low_hold = trial.first_hold.filter(|_| free_slot == 0);
            if let Some(place) = low_hold.and_then(|hold| survey::way_down(self.view, hold, side, self.is_ground)) {
                self.queue.add(through(place, true));
            }
        }
    }
}
