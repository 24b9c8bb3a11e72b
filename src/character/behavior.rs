//! A small rule table for a game's own behaviours: what starts each, what it may follow, and what it allows.

use crate::config::settings::{Any, Finite, MAX_MAGNITUDE, Rule, SECONDS, record};
use crate::error::{Error, in_range, require};
use crate::frame::event::{Event, Events};
use crate::frame::time::Frame;
use glam::Vec3;

/// One move of the game's own, such as a dash or a double jump. Others refer to it by its index in the table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Behavior {
    /// Which bit of the input's `triggers` starts it, from 0 to 63. Of several that could start, the first does.
    pub trigger: u8,
    /// Whether it may start when no behaviour is running.
    pub from_rest: bool,
    /// Bit `i` is set if it may interrupt the behaviour at index `i`.
    pub predecessors: u64,
    /// For this many seconds nothing can interrupt it. With `None`, anything can at once.
    pub exit_time: Option<f32>,
    /// After this many seconds it ends by itself.
    pub duration: Option<f32>,
    /// Whether landing, or taking hold of a wall, ends it.
    pub ends_on_landing: bool,
    /// Whether the stick and jump work while it runs.
    pub allows_moving: bool,
    /// Whether the body turns while it runs.
    pub allows_turning: bool,
    /// Whether climbs, hangs, mantles and vaults may happen while it runs.
    pub allows_climbing: bool,
    /// The velocity that it adds, in the body's local space: right (x), up (y) and forward (z).
    pub velocity: Vec3,
    /// The upward speed that the body is given when it starts.
    pub launch_speed: Option<f32>,
}

impl Behavior {
    /// A behaviour that may start at any time, allows everything, and runs until it is interrupted or stopped.
    pub const fn new(trigger: u8) -> Self {
        Self {
            trigger,
            from_rest: true,
            predecessors: u64::MAX,
            exit_time: None,
            duration: None,
            ends_on_landing: false,
            allows_moving: true,
            allows_turning: true,
            allows_climbing: true,
            velocity: Vec3::ZERO,
            launch_speed: None,
        }
    }

    /// It may interrupt only the behaviours at these indices.
    #[must_use]
    pub const fn with_predecessors(mut self, mut indices: &[u8]) -> Self {
        self.predecessors = 0;
        while let [index, rest @ ..] = indices {
            // An index past any table sets the last bit, which the table then refuses.
            self.predecessors |= 1 << if *index < 63 { *index } else { 63 };
            indices = rest;
        }
        self
    }

    /// Sets [`from_rest`](Self::from_rest).
    #[must_use]
    pub const fn with_from_rest(self, from_rest: bool) -> Self {
        Self { from_rest, ..self }
    }

    /// Sets [`exit_time`](Self::exit_time).
    #[must_use]
    pub const fn with_exit_time(self, seconds: f32) -> Self {
        Self { exit_time: Some(seconds), ..self }
    }

    /// Sets [`duration`](Self::duration).
    #[must_use]
    pub const fn with_duration(self, seconds: f32) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// Sets [`ends_on_landing`](Self::ends_on_landing).
    #[must_use]
    pub const fn with_ends_on_landing(self, ends_on_landing: bool) -> Self {
        Self { ends_on_landing, ..self }
    }

    /// Sets [`allows_moving`](Self::allows_moving).
    #[must_use]
    pub const fn with_allows_moving(self, allows_moving: bool) -> Self {
        Self { allows_moving, ..self }
    }

    /// Sets [`allows_turning`](Self::allows_turning).
    #[must_use]
    pub const fn with_allows_turning(self, allows_turning: bool) -> Self {
        Self { allows_turning, ..self }
    }

    /// Sets [`allows_climbing`](Self::allows_climbing).
    #[must_use]
    pub const fn with_allows_climbing(self, allows_climbing: bool) -> Self {
        Self { allows_climbing, ..self }
    }

    /// Sets [`velocity`](Self::velocity).
    #[must_use]
    pub const fn with_velocity(self, right: f32, up: f32, forward: f32) -> Self {
        Self { velocity: Vec3::new(right, up, forward), ..self }
    }

    /// Sets [`launch_speed`](Self::launch_speed).
    #[must_use]
    pub const fn with_launch_speed(self, speed: f32) -> Self {
        Self { launch_speed: Some(speed), ..self }
    }

    fn validate(&self, table_len: usize) -> Result<(), Error> {
        in_range("behavior.trigger", f32::from(self.trigger), 0.0, 63.0)?;
        let known = self.predecessors == u64::MAX || self.predecessors >> table_len == 0;
        require(known, "behavior.predecessors", "indices within the table")?;
        require(
            self.from_rest || self.predecessors != 0,
            "behavior.predecessors",
            "given, if it can't start from rest",
        )?;
        SECONDS.check("behavior.duration", &self.duration)?;
        in_range("behavior.exit_time", self.exit_time.unwrap_or(0.0), 0.0, self.duration.unwrap_or(SECONDS.1))?;
        in_range("behavior.launch_speed", self.launch_speed.unwrap_or(0.0), -MAX_MAGNITUDE, MAX_MAGNITUDE)?;
        Finite.check("behavior.velocity", &self.velocity)
    }
}

impl Default for Behavior {
    fn default() -> Self {
        Self::new(0)
    }
}

#[cfg(feature = "serde")]
crate::stored::by_name::by_name! {
    Behavior in "behavior", |behavior: &Behavior| behavior.validate(63);
    trigger from_rest predecessors exit_time duration ends_on_landing
    allows_moving allows_turning allows_climbing velocity launch_speed
}

/// A validated slice of up to 63 behaviours.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BehaviorTable<'a>(&'a [Behavior]);

impl<'a> BehaviorTable<'a> {
    /// No behaviours.
    pub const EMPTY: Self = Self(&[]);

    /// Checks `behaviors`.
    pub fn new(behaviors: &'a [Behavior]) -> Result<Self, Error> {
        in_range("behaviors.len()", behaviors.len() as f32, 0.0, 63.0)?;
        behaviors.iter().try_for_each(|behavior| behavior.validate(behaviors.len()))?;
        Ok(Self(behaviors))
    }

    /// The behaviours.
    pub fn as_slice(&self) -> &'a [Behavior] {
        self.0
    }
}

record! {
    /// One frame's input for a [`BehaviorMachine`].
    pub struct BehaviorInput in "input" {
        /// Bit `i` is set on the frame that trigger `i` fires.
        triggers: u64 = 0, with_triggers(u64), Any;
        /// Ends the running behaviour, if its exit time has passed.
        stop: bool = false, with_stop(bool), Any;
        /// Whether the body is on the ground or a wall.
        supported: bool = false, with_supported(bool), Any;
    }
}

/// One frame's result from a [`BehaviorMachine`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BehaviorOutput {
    /// The index of the running behaviour.
    pub current: Option<u8>,
    /// How long it has run, in seconds.
    pub elapsed: f32,
    /// Whether the stick and jump work.
    pub allows_moving: bool,
    /// Whether the body may turn.
    pub allows_turning: bool,
    /// Whether the climber may have the body.
    pub allows_climbing: bool,
    /// The displacement to add this frame, in the body's local space: right (x), up (y) and forward (z).
    pub displacement: Vec3,
    /// The upward speed to give the body this frame.
    pub launch_speed: Option<f32>,
    /// What began and ended.
    pub events: Events,
    /// Whether `dt` was longer than [`MAX_DT`](crate::MAX_DT).
    pub dt_capped: bool,
}

/// Runs a [`BehaviorTable`]. It is all state, so rollback is a copy.
///
/// ```
/// use clamber::behavior::{BehaviorInput, BehaviorMachine};
/// use clamber::{Behavior, BehaviorTable};
///
/// const MOVES: [Behavior; 2] = [
///     Behavior::new(0).with_exit_time(1.0).with_duration(1.5), // An ultimate.
///     Behavior::new(1),                                        // A shield.
/// ];
/// let (table, mut machine) = (BehaviorTable::new(&MOVES)?, BehaviorMachine::default());
/// machine.update(&table, &BehaviorInput::default().with_triggers(1 << 0), 0.1)?;
/// let output = machine.update(&table, &BehaviorInput::default().with_triggers(1 << 1), 0.1)?;
/// assert_eq!(output.current, Some(0), "too early for the shield");
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub struct BehaviorMachine {
    pub(crate) current: Option<u8>,
    pub(crate) elapsed: f32,
    /// Whether the body has been in the air since the behaviour began.
    pub(crate) has_flown: bool,
}

impl BehaviorMachine {
    /// Advances by `dt` seconds.
    #[inline]
    pub fn update(&mut self, table: &BehaviorTable, input: &BehaviorInput, dt: f32) -> Result<BehaviorOutput, Error> {
        let frame = Frame::new(dt)?;
        input.check_fields()?;
        if frame.is_paused() || (*self == Self::default() && input.triggers == 0) {
            return Ok(BehaviorOutput { dt_capped: frame.capped, ..self.output(table) });
        }
        let (mut events, mut launch_speed) = (Events::default(), None);
        let running = self.running(table);
        let is_locked = running.and_then(|now| now.exit_time).is_some_and(|exit_time| self.elapsed < exit_time);
        let landed = input.supported && self.has_flown && running.is_some_and(|now| now.ends_on_landing);
        if running.is_none() || (!is_locked && (input.stop || landed)) {
            self.change_to(None, &mut events);
        }
        self.has_flown |= self.current.is_some() && !input.supported;

        let may_follow = |next: &Behavior| self.current.map_or(next.from_rest, |now| next.predecessors >> now & 1 == 1);
        let triggered = table.0.iter().position(|next| input.triggers >> next.trigger & 1 == 1 && may_follow(next));
        if let Some(index) = triggered.filter(|_| !is_locked) {
            self.change_to(Some(index as u8), &mut events);
            (launch_speed, self.has_flown) = (table.0[index].launch_speed, !input.supported);
        }

        let mut displacement = Vec3::ZERO;
        if let Some(now) = self.running(table) {
            let left = now.duration.map_or(f32::MAX, |duration| (duration - self.elapsed).max(0.0));
            displacement = now.velocity * frame.dt.min(left);
            self.elapsed += frame.dt;
            if left <= frame.dt {
                self.change_to(None, &mut events);
            }
        }
        Ok(BehaviorOutput { displacement, launch_speed, events, dt_capped: frame.capped, ..self.output(table) })
    }

    /// What is running and what it allows, with no events or motion.
    pub fn output(&self, table: &BehaviorTable) -> BehaviorOutput {
        let Behavior { allows_moving, allows_turning, allows_climbing, .. } =
            self.running(table).unwrap_or(Behavior::new(0));
        BehaviorOutput {
            current: self.current,
            elapsed: self.elapsed,
            allows_moving,
            allows_turning,
            allows_climbing,
            displacement: Vec3::ZERO,
            launch_speed: None,
            events: Events::default(),
            dt_capped: false,
        }
    }

    fn running(&self, table: &BehaviorTable) -> Option<Behavior> {
        table.0.get(usize::from(self.current?)).copied()
    }

    fn change_to(&mut self, next: Option<u8>, events: &mut Events) {
        events.extend(&self.current.map(Event::BehaviorExited));
        events.extend(&next.map(Event::BehaviorEntered));
        *self = Self { current: next, ..Self::default() };
    }
}
