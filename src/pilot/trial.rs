//! One simulated attempt at a link whose end is not known yet.

use super::crossing::{Crossing, CrossingFailure};
use super::link::{Link, Technique};
use super::view::View;
use crate::character::CharacterInput;
use crate::frame::modes::{Mode, Move};
use crate::math::flatten;
use crate::moves::inner::Permissions;
use glam::Vec3;

/// The trial's `dt`, in seconds: 30 Hz is the lowest usual frame rate that takes a single sub-step, and so the
/// cheapest.
pub(super) const TRIAL_STEP: f32 = 1.0 / 30.0;
/// What stopping and turning at a link's start adds to a run, in seconds.
const LINE_UP_TIME: f32 = 0.3;

/// Where the body is on a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct WallSpot {
    pub feet: Vec3,
    pub right: Vec3,
    pub forward: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Arrived,
    Failed(CrossingFailure),
    FellTooFar,
    TookTooLong,
    NoRoomToStop,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LinkTrial {
    /// The candidate, with the time, stamina, drop and moves recorded so far.
    pub link: Link,
    pub crossing: Crossing,
    /// Where it ran off an edge, if that is how it left the ground, and where it then came down.
    pub edge: Option<Vec3>,
    pub landing: Option<Vec3>,
    pub first_hold: Option<WallSpot>,
    pub last_hold: Option<WallSpot>,
    ends_afloat: bool,
}

impl LinkTrial {
    pub fn new(link: Link, ends_afloat: bool) -> Self {
        Self {
            link,
            ends_afloat,
            crossing: Crossing::default(),
            edge: None,
            landing: None,
            first_hold: None,
            last_hold: None,
        }
    }

    /// The next frame's input, or how it ended.
    pub fn steer(
        &mut self,
        view: &View,
        is_ground: &dyn Fn(Vec3) -> bool,
        max_drop: f32,
        max_seconds: f32,
    ) -> Result<CharacterInput, Outcome> {
        self.record(view);
        if self.link.drop > max_drop {
            return Err(Outcome::FellTooFar);
        }
        if self.link.seconds > max_seconds {
            return Err(Outcome::TookTooLong);
        }
        if self.has_reached_new_ground(view) && is_ground(view.feet) {
            // In a current a swimmer never comes to rest.
            if view.mode == Mode::Ground && !view.is_at_rest() {
                return Ok(View::idle());
            }
            // A run off an edge can't be steered, and lands a little further at some frame rates.
            let is_unsteered = self.edge.is_some() && self.link.moves.is_empty() && !self.link.is_aimed;
            let beyond = view.feet + self.link.direction * 3.0 * view.radius;
            if is_unsteered && !view.has_footing(beyond, view.max_rise_over(3.0 * view.radius)) {
                return Err(Outcome::NoRoomToStop);
            }
            self.finish_link(view);
            return Err(Outcome::Arrived);
        }
        self.crossing.steer(view, &self.link, TRIAL_STEP, TRIAL_STEP).map_err(Outcome::Failed)
    }

    fn record(&mut self, view: &View) {
        let fallen = self.crossing.fallen(view, &self.link);
        let link = &mut self.link;
        link.seconds += TRIAL_STEP;
        link.drop = link.drop.max(fallen);
        link.stamina = link.stamina.max(1.0 - view.stamina);
        link.moves = view.action.map_or(link.moves, |action| link.moves.with(action));
        if view.mode == Mode::Air && !self.crossing.has_left_ground {
            self.edge = Some(view.feet);
        }
        if view.mode == Mode::Ground && self.edge.is_some() && link.moves.is_empty() {
            self.landing.get_or_insert(view.feet);
        }
        if matches!(view.action, Some(Move::Climb | Move::Hang)) {
            let forward = flatten(view.forward, view.up).normalize_or_zero();
            let hold = WallSpot { feet: view.feet, right: view.right(), forward };
            self.first_hold.get_or_insert(hold);
            self.last_hold = Some(hold);
        }
    }

    fn has_reached_new_ground(&self, view: &View) -> bool {
        let link = &self.link;
        if link.is_aimed {
            return self.crossing.has_left_ground && self.crossing.has_arrived(view, link);
        }
        // Nearer than this, it is still on the ground that it set off from.
        let is_away = view.horizontal_to(link.start).length() > 3.0 * view.radius + link.take_off
            || self.crossing.has_left_ground && view.rise_to(link.start).abs() > view.config.body.step_height;
        let can_stop = view.mode == Mode::Ground || view.mode == Mode::Swim && self.ends_afloat;
        can_stop && is_away && (self.crossing.has_left_ground || link.technique == Technique::Push)
    }

    fn finish_link(&mut self, view: &View) {
        let link = &mut self.link;
        link.end = view.feet;
        link.leaps = self.crossing.leapt_from.is_some();
        if link.moves.is_empty() {
            // A walk along a ledge must not turn into a climb of the wall beside it.
            link.permissions = Permissions::NONE;
        }
        let run = (link.seconds + LINE_UP_TIME) * view.config.mover.run_speed;
        link.cost = run.max(link.start.distance(link.end));
    }
}
