//! The pilot: which part of a path the body is on, and what to do when that goes wrong.

use super::config::PilotConfig;
use super::crossing::{Crossing, CrossingFailure};
use super::link::{Link, Waypoint};
use super::progress::{Progress, STALL_TIME};
use super::view::View;
use super::walking::{Arrival, CROWD_PATIENCE_SCALE, Walk, WalkOutcome};
use crate::body::space::Pose;
use crate::character::{Character, CharacterInput};
use crate::config::settings::{Finite, Rule, Unit};
use crate::error::Error;
use crate::frame::modes::{Mode, Move};
use crate::frame::time::Frame;
use crate::math::flatten;
use crate::query::SpatialQuery;
use glam::{Vec2, Vec3};

/// A link times out after this multiple of its `seconds`, plus the pilot's patience.
const OVERRUN: f32 = 1.5;
/// Stamina margin, as a climb at another frame rate costs a little more or less.
const SPARE_STAMINA: f32 = 0.05;
/// How many waypoints ahead it looks for the end of the path, to stop short of that.
const MAX_SKIPPED: u32 = 6;
/// The most stage changes in one frame, which bounds its work.
const MAX_STAGE_CHANGES: usize = 8;

/// How a path is going. The last three persist until [`Pilot::restart`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PilotStatus {
    /// On the way to a waypoint, or resting for the stamina that a link needs.
    Walking,
    /// Taking a link. Let it finish before giving it another path.
    OnLink,
    /// At rest at the path's end.
    Arrived,
    /// The body is off the path: it was knocked away, or fell. Plan again from where it comes to stand.
    PushedOff,
    /// The way has changed: something is in it, or its ground or holds are gone. Plan another.
    Blocked,
}

/// One frame's result from a [`Pilot`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PilotOutput {
    /// What to give the character. Once the path has failed, it brings a body that is on a wall back to the ground.
    pub input: CharacterInput,
    /// How the path is going.
    pub status: PilotStatus,
    /// The index of the current waypoint, or of the one that failed.
    pub waypoint: usize,
    /// Whether other characters are in its way. If so, a failure does not mean that the path is bad, and `Arrived` may
    /// be short of the end.
    pub is_crowded: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum PilotStage {
    #[default]
    Starting,
    /// To a waypoint, or to a link's start.
    Approaching(Walk),
    /// At a link's start, while stamina comes back.
    Resting(Progress),
    Crossing(Crossing),
    /// Walking from where the body landed to the link's end.
    Leaving(Walk),
    Arrived,
    /// Both failures track the climb back down to the ground.
    PushedOff(Progress),
    Blocked(Progress),
}

/// Everything that a [`Pilot`] remembers. With the same path, it is all that rollback needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct PilotState {
    pub(crate) waypoint: u32,
    pub(crate) stage: PilotStage,
}

/// Turns a path into a character's input, by feedback from where the body is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pilot {
    config: PilotConfig,
    state: PilotState,
}

impl Pilot {
    /// A pilot at the start of a path.
    pub fn new(config: PilotConfig) -> Result<Self, Error> {
        config.validate().map(|()| Self { config, state: PilotState::default() })
    }

    /// The input for `character`'s next `dt` seconds along `path`. Pass the same path every frame, and
    /// [`restart`](Self::restart) for another.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        character: &Character,
        path: &[Waypoint],
        dt: f32,
    ) -> Result<PilotOutput, Error> {
        self.update_in_frame(world, character, path, &Pose::IDENTITY, dt)
    }

    /// As [`update`](Self::update), for a path in a local space whose world pose is now `frame`: the deck of a ship, or
    /// a level whose origin has shifted.
    pub fn update_in_frame<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        character: &Character,
        path: &[Waypoint],
        frame: &Pose,
        dt: f32,
    ) -> Result<PilotOutput, Error> {
        self.update_by_index(world, character, |index| path.get(index).copied(), frame, dt)
    }

    /// As [`update_in_frame`](Self::update_in_frame), for a path in the game's own container. `path` returns `None`
    /// past its end.
    pub fn update_by_index<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        character: &Character,
        path: impl Fn(usize) -> Option<Waypoint>,
        frame: &Pose,
        dt: f32,
    ) -> Result<PilotOutput, Error> {
        let time = Frame::new(dt)?;
        Finite.check("frame.position", &frame.position)?;
        Unit.check("frame.rotation", &frame.rotation)?;
        let (mut next, frame) = (*self, Pose::new(frame.position, frame.rotation.normalize()));
        let (input, is_crowded) = View::with(&world, character, &frame, |view| {
            // While the game has the body, the path waits.
            let tries =
                if time.is_paused() || matches!(view.mode, Mode::Host | Mode::Custom) { 0 } else { MAX_STAGE_CHANGES };
            let input = (0..tries).find_map(|_| next.steer(view, &path, time.dt).transpose()).transpose()?;
            let is_crowded = view.is_crowded()
                && (next.state.stage != PilotStage::Arrived
                    || next
                        .last_reached(&path)
                        .is_some_and(|end| view.is_hemmed_in(end, next.config.stop_distance, true)));
            Ok((input.unwrap_or_default(), is_crowded))
        })?;
        *self = next;
        Ok(PilotOutput { input, status: self.status(), waypoint: self.state.waypoint as usize, is_crowded })
    }

    /// Returns the input, or `None` if the stage changed and this must be called again.
    fn steer(
        &mut self,
        view: &View,
        path: &dyn Fn(usize) -> Option<Waypoint>,
        dt: f32,
    ) -> Result<Option<CharacterInput>, Error> {
        let ahead = [0, 1].map(|steps| path(self.state.waypoint.saturating_add(steps) as usize));
        let [current, following] = ahead.each_ref().map(Option::as_ref);
        [current, following].into_iter().flatten().try_for_each(Waypoint::validate)?;
        let config = self.config;
        let onward = following.map_or(Arrival::Stop, |following| Arrival::Corner(following.start()));
        let early_stop =
            if matches!(self.state.stage, PilotStage::Approaching(_)) { self.early_stop(path) } else { None };

        let step = match (&mut self.state.stage, current) {
            (PilotStage::PushedOff(descent) | PilotStage::Blocked(descent), _) => {
                Step::Input(retreat(view, descent, dt))
            }
            (PilotStage::Arrived, _) => {
                let end = self.last_reached(path);
                let aside = end.and_then(|end| Some(view.input(view.give_way(end)?, view.horizontal_to(end))));
                Step::Input(aside.unwrap_or_else(|| view.hold_position()))
            }
            (_, None) => Step::Enter(PilotStage::Arrived),
            (PilotStage::Starting, Some(Waypoint::Link(link))) if is_on_its_ladder(view, link) => {
                Step::Enter(PilotStage::Crossing(Crossing::default()))
            }
            (PilotStage::Starting, _) => Step::Enter(PilotStage::Approaching(Walk::from(view.feet))),
            (PilotStage::Approaching(walk), Some(Waypoint::Link(link))) => {
                let ending =
                    Arrival::LineUp { direction: flatten(link.direction, view.up).normalize_or_zero(), end: link.end };
                let rest = Step::Enter(PilotStage::Resting(Progress::default()));
                config.walk(view, walk, link.start, ending, dt).unwrap_or(rest)
            }
            (PilotStage::Approaching(walk), Some(&Waypoint::Walk(corner))) if early_stop.is_some() => {
                let (stop_distance, length) = early_stop.unwrap_or_default();
                let config = PilotConfig { stop_distance, ..config };
                config.walk(view, walk, corner, Arrival::Stop, dt).unwrap_or(Step::SkipTo(length))
            }
            (PilotStage::Approaching(walk) | PilotStage::Leaving(walk), Some(waypoint)) => {
                config.walk(view, walk, waypoint.end(), onward, dt).unwrap_or(Step::NextWaypoint(waypoint.end()))
            }
            (PilotStage::Resting(recovery), Some(Waypoint::Link(link))) => config.rest(view, recovery, link, dt),
            (PilotStage::Crossing(crossing), Some(Waypoint::Link(link))) => config.cross(view, crossing, link, dt),
            // The path was swapped with no restart.
            (PilotStage::Resting(_) | PilotStage::Crossing(_), Some(Waypoint::Walk(_))) => PUSHED_OFF,
        };
        match step {
            Step::Input(input) => return Ok(Some(input)),
            Step::Enter(stage) => self.state.stage = stage,
            Step::SkipTo(waypoint) => self.state = PilotState { waypoint, stage: PilotStage::Starting },
            Step::NextWaypoint(point) => {
                let stage = PilotStage::Approaching(Walk::from(point));
                self.state = PilotState { waypoint: self.state.waypoint.saturating_add(1), stage };
            }
        }
        Ok(None)
    }

    /// The end of the waypoint before the current one. Once it has arrived, that is the end of the path.
    fn last_reached(&self, path: &dyn Fn(usize) -> Option<Waypoint>) -> Option<Vec3> {
        Some(path(self.state.waypoint.checked_sub(1)? as usize)?.end())
    }

    /// If the path after this waypoint is a walk that is shorter than the stop distance: how far short of this waypoint
    /// to stop, and the number of waypoints.
    fn early_stop(&self, path: &dyn Fn(usize) -> Option<Waypoint>) -> Option<(f32, u32)> {
        let mut left = Some(self.config.stop_distance).filter(|&it| it > 0.0)?;
        let mut from = path(self.state.waypoint as usize)?.end();
        for index in (1..=MAX_SKIPPED).map(|ahead| self.state.waypoint.saturating_add(ahead)) {
            match path(index as usize) {
                None => return Some((left, index)),
                Some(Waypoint::Walk(to)) if from.distance(to) < left => (left, from) = (left - from.distance(to), to),
                Some(_) => break,
            }
        }
        None
    }

    /// Goes back to the first waypoint, for a new path.
    pub fn restart(&mut self) {
        self.state = PilotState::default();
    }

    /// How the path is going.
    pub fn status(&self) -> PilotStatus {
        match self.state.stage {
            PilotStage::Starting | PilotStage::Approaching(_) | PilotStage::Resting(_) | PilotStage::Leaving(_) => {
                PilotStatus::Walking
            }
            PilotStage::Crossing(_) => PilotStatus::OnLink,
            PilotStage::Arrived => PilotStatus::Arrived,
            PilotStage::PushedOff(_) => PilotStatus::PushedOff,
            PilotStage::Blocked(_) => PilotStatus::Blocked,
        }
    }

    /// The settings.
    pub fn config(&self) -> PilotConfig {
        self.config
    }

    /// Changes the settings, and keeps its place on the path.
    pub fn set_config(&mut self, config: PilotConfig) -> Result<(), Error> {
        config.validate().map(|()| self.config = config)
    }

    /// A snapshot, for rollback or a save.
    pub fn state(&self) -> PilotState {
        self.state
    }

    /// Restores a snapshot.
    pub fn set_state(&mut self, state: PilotState) {
        self.state = state;
    }
}

/// The result of running one stage.
enum Step {
    Input(CharacterInput),
    Enter(PilotStage),
    /// The waypoint that ends here is done.
    NextWaypoint(Vec3),
    SkipTo(u32),
}

const NO_PROGRESS: Progress = Progress { best: None, stalled_for: 0.0 };
const PUSHED_OFF: Step = Step::Enter(PilotStage::PushedOff(NO_PROGRESS));
const BLOCKED: Step = Step::Enter(PilotStage::Blocked(NO_PROGRESS));

impl PilotConfig {
    /// `None` once it is there.
    fn walk(&self, view: &View, walk: &mut Walk, to: Vec3, ending: Arrival, dt: f32) -> Option<Step> {
        match walk.steer(view, to, ending, self, dt) {
            WalkOutcome::Reached => None,
            WalkOutcome::Strayed => Some(PUSHED_OFF),
            WalkOutcome::Going(_) if walk.progress.stalled_for > self.patience => Some(BLOCKED),
            WalkOutcome::Going(input) => Some(Step::Input(input)),
        }
    }

    fn rest(&self, view: &View, recovery: &mut Progress, link: &Link, dt: f32) -> Step {
        let to_start = view.config.climb.stamina.min_to_start;
        let needed = if link.stamina > 0.0 { (link.stamina + to_start + SPARE_STAMINA).min(1.0) } else { 0.0 };
        recovery.improves(view.stamina, 0.0, dt);
        if view.horizontal_to(link.start).length() > 2.0 * view.radius {
            Step::Enter(PilotStage::Approaching(Walk::from(view.feet)))
        } else if recovery.stalled_for > self.patience || !has_support_at_end(view, link) {
            BLOCKED
        } else if view.stamina >= needed {
            Step::Enter(PilotStage::Crossing(Crossing::default()))
        } else {
            Step::Input(view.hold_position())
        }
    }

    fn cross(&self, view: &View, crossing: &mut Crossing, link: &Link, dt: f32) -> Step {
        if crossing.has_stopped_on_ladder(view, link) {
            return Step::NextWaypoint(link.end);
        }
        if crossing.has_arrived(view, link) {
            return Step::Enter(PilotStage::Leaving(Walk::from(view.feet)));
        }
        // The body should stay in a corridor round the link's line, widened to include its traverse points and its end.
        let lateral_offset = |point: Vec3| flatten(flatten(point - link.start, view.up), link.direction).length();
        let width = link.traverses.into_iter().flatten().map(lateral_offset).fold(lateral_offset(link.end), f32::max);
        let is_astray = lateral_offset(view.feet) > width + 2.0 * view.height();
        let is_past_the_end = view.horizontal_to(link.end).dot(link.direction) < -2.0 * view.height();
        let is_before_the_start = view.horizontal_to(link.start).dot(link.direction) > 2.0 * view.height();
        if is_astray
            || is_past_the_end
            || is_before_the_start
            || crossing.fallen(view, link) > link.drop + 0.5 * view.height()
        {
            return PUSHED_OFF;
        }
        // Whoever is ahead on a ladder may be slower.
        let patience_scale = if view.is_holding() && view.is_crowded() { CROWD_PATIENCE_SCALE } else { 1.0 };
        match crossing.steer(view, link, dt, dt / patience_scale) {
            Ok(_) if crossing.elapsed > OVERRUN * link.seconds + self.patience => BLOCKED,
            Ok(input) => Step::Input(input),
            Err(CrossingFailure::Stalled) => BLOCKED,
            Err(CrossingFailure::LostHold) => PUSHED_OFF,
        }
    }
}

fn is_on_its_ladder(view: &View, link: &Link) -> bool {
    view.mode == Mode::Ladder
        && link.moves.contains(Move::Ladder)
        && view.horizontal_to(link.start).length() < view.radius
}

/// Whether there is still something to stand on, float in or hold at the link's end.
fn has_support_at_end(view: &View, link: &Link) -> bool {
    link.ends_on_ladder()
        || view.has_footing(link.end, view.max_rise_over(0.0))
        || link.moves.contains(Move::Swim) && view.water_at(link.end).is_some()
}

/// Climbs down as far as the holds go, and then lets go.
fn retreat(view: &View, descent: &mut Progress, dt: f32) -> CharacterInput {
    if !view.is_holding() {
        *descent = Progress::default();
        return View::idle();
    }
    descent.improves(-view.feet.dot(view.up), 0.25 * view.radius, dt);
    CharacterInput::DEFAULT.with_wall_movement(Vec2::NEG_Y).with_let_go(descent.stalled_for > 2.0 * STALL_TIME)
}
