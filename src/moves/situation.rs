//! What a move knows, beside its own state and the body.

use super::holds::Holds;
use super::input::ClimbInput;
use super::stall::Stall;
use crate::config::climbing::Entry;
use crate::frame::event::{Event, Events};
use crate::frame::modes::{Mode, Move, Refusal, ReleaseReason};
use crate::motion::SweptBody;
use crate::query::{SurfaceId, Water};
use crate::sense::Senses;
use glam::Vec3;

/// The input, the senses and what the runner knows, for one proposal or step.
#[derive(Debug)]
pub struct Situation<'a> {
    /// The frame's input. `jump` stays true from a press until a move [consumes](Self::take_jump) it or the buffer
    /// expires. On the ground, `let_go` is buffered likewise, for climbing down an edge. `triggers` is cleared after
    /// the frame's first step.
    pub input: ClimbInput,
    /// The world, and the character's settings.
    pub senses: Senses<'a>,
    /// The length of the step, in seconds: at most [`MAX_STEP`](crate::MAX_STEP). For a proposal, of the frame.
    pub dt: f32,
    /// The length of the frame that the step is a part of.
    pub frame_dt: f32,
    /// For a proposal: what the body is doing.
    pub mode: Mode,
    /// For a proposal: the move that is running.
    pub action: Option<Move>,
    /// For a proposal: what the obstacle check, which runs earlier in the frame, found ahead.
    pub(crate) approach: Approach,
    pub(crate) stall: Stall,
    /// Whether the stick has been held up ever since the body crossed a thin top.
    pub(crate) has_crossed: bool,
    /// For a proposal: what the move that is running holds.
    pub holds: Holds,
    /// For a proposal: the water that the body is in, with the depth of its soles.
    pub water: Option<Water>,
    /// How the last move ended, until the body next stands.
    pub(crate) departure: Option<Departure>,
    pub(super) stamina: f32,
    /// How long the body has been heading for an obstacle on the ground, in seconds, if it still is.
    pub(super) dwell: f32,
    pub(super) events: Events,
    pub(super) refusal: Option<Refusal>,
}

/// What is ahead of the body in this frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Approach {
    /// Whether it is heading for an obstacle.
    pub is_heading_in: bool,
    /// A ladder that is close enough to get on now.
    pub ladder: Option<SurfaceId>,
}

/// How a move ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Departure {
    /// The move that ended.
    pub action: Move,
    /// Why it ended.
    pub reason: ReleaseReason,
    /// The exit velocity, relative to the surface that it held.
    pub velocity: Vec3,
}

/// Timers, in seconds, while the host has the body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct EntryTimers {
    /// How long the body has been heading for an obstacle.
    pub dwell: f32,
    /// How long until voluntary moves may start again.
    pub regrab_in: f32,
    /// How long the last press of "let go" still counts.
    pub climb_down_for: f32,
}

impl Situation<'_> {
    /// The stick in world space, no longer than 1.
    pub fn stick(&self) -> Vec3 {
        let ClimbInput { movement, wanted_velocity, .. } = self.input;
        if movement == Vec3::ZERO { wanted_velocity.normalize_or_zero() } else { movement.clamp_length_max(1.0) }
    }

    /// The acceleration of a free fall. The runner never applies it: a move that falls must do so itself.
    pub fn gravity(&self) -> Vec3 {
        self.senses.up * -self.senses.body.gravity
    }

    /// Consumes the buffered jump press, if there is one. A press that no move consumes is handed back with the body.
    pub fn take_jump(&mut self) -> bool {
        core::mem::take(&mut self.input.jump)
    }

    /// From 1, rested, to 0.
    pub fn stamina(&self) -> f32 {
        self.stamina
    }

    /// Spends stamina, if stamina is enabled.
    pub fn tire(&mut self, cost: f32) {
        if self.senses.tuning.stamina.enabled {
            self.stamina = (self.stamina - cost.max(0.0)).max(0.0);
        }
    }

    /// Recovers stamina for this step, as standing does.
    pub fn rest(&mut self) {
        self.stamina = (self.stamina + self.senses.tuning.stamina.recovery * self.dt).min(1.0);
    }

    /// Whether there is enough stamina to take hold.
    pub fn check_stamina(&self) -> Result<(), Refusal> {
        let config = self.senses.tuning.stamina;
        Refusal::Exhausted.unless(!config.enabled || self.stamina > config.min_to_start)
    }

    /// Checks that the speed of `surface` at `point`, relative to what carries `body`, is low enough to grab it.
    pub(crate) fn check_surface_speed(&self, body: &SweptBody, surface: SurfaceId, point: Vec3) -> Result<(), Refusal> {
        let relative_velocity = self.senses.inherited_from(surface, point) - body.carried_velocity();
        Refusal::TooFast.unless(relative_velocity.length() <= self.senses.tuning.entry.max_surface_speed)
    }

    /// Whether `body` is falling slowly enough to take hold of a wall.
    pub(crate) fn check_fall_speed(&self, body: &SweptBody) -> Result<(), Refusal> {
        Refusal::TooFast.unless(-body.velocity().dot(self.senses.up) <= self.senses.tuning.entry.max_fall_speed)
    }

    /// Whether the body keeps its hold at any angle.
    pub(crate) fn clings(&self) -> bool {
        self.senses.tuning.wall.cling && self.input.grab
    }

    /// Whether the config and the game allow being on a wall.
    pub(crate) fn may_climb(&self) -> bool {
        self.senses.tuning.entry.climb != Entry::Off && self.input.permissions.climb
    }

    /// Whether they allow hanging.
    pub(crate) fn may_hang(&self) -> bool {
        self.senses.tuning.entry.hang != Entry::Off && self.input.permissions.hang
    }

    /// Whether they allow mantling.
    pub(crate) fn may_mantle(&self) -> bool {
        self.senses.tuning.entry.mantle != Entry::Off && self.input.permissions.mantle
    }

    /// Emits [`Event::Began`], for a move or a part of one, such as a leap in a climb.
    pub(crate) fn announce(&mut self, action: Move) {
        self.events.push(Event::Began(action));
    }

    /// `result.ok()`, recording any refusal but `NotWanted` for the output.
    pub(crate) fn note<T>(&mut self, result: Result<T, Refusal>) -> Option<T> {
        if let Some(refusal) = result.as_ref().err().filter(|&&refusal| refusal != Refusal::NotWanted) {
            self.refusal = Some(*refusal);
        }
        result.ok()
    }

    /// Clears this frame's recorded refusal, when a way on may still be found.
    pub(crate) fn clear_refusal(&mut self) {
        self.refusal = None;
    }
}
