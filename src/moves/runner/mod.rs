//! One frame of whichever move has the body. Every rule that moves share is here, once.

mod collider;
mod transitions;

use super::built_in::{Activity, ClimbConfig, try_climb_out};
use super::custom::{AnyMove, Validate};
use super::holds::Holds;
use super::input::{ClimbInput, Permissions};
use super::maneuver::{Next, Rules};
use super::righting::{fall_upright, is_wedged};
use super::running::{Running, StartFilter};
use super::situation::{Approach, EntryTimers, Situation};
use super::stall::Stall;
use super::state::{ClimbState, wall_velocity};
use super::status::Status;
use crate::config::settings::{Finite, Rule, Unit};
use crate::error::Error;
use crate::frame::event::{Event, Events};
use crate::frame::modes::{Mode, ReleaseReason};
use crate::frame::time::{Frame, count_down};
use crate::math::atan2;
use crate::motion::{Motion, Scene, SweptBody};
use crate::sense::{Senses, find_water};
use glam::{Quat, Vec3};

/// Below this fraction of the climbing speed, the blend-space direction keeps its last value.
const REST_SPEED_FRACTION: f32 = 0.05;

pub(super) struct Runner<'a, 'slice, 'moves> {
    pub body: SweptBody<'a>,
    pub now: Situation<'a>,
    config: &'a ClimbConfig,
    customs: &'slice mut [&'moves mut dyn AnyMove],
    state: &'slice mut ClimbState,
    /// The part of this frame's impulse that has not been applied yet.
    impulse: Vec3,
    /// The first validation error in what a game's move returned.
    fault: Result<(), Error>,
}

impl<'a, 'slice, 'moves> Runner<'a, 'slice, 'moves> {
    #[inline(always)]
    pub fn new(
        scene: &'a Scene<'a>,
        config: &'a ClimbConfig,
        state: &'slice mut ClimbState,
        customs: &'slice mut [&'moves mut dyn AnyMove],
        input: &ClimbInput,
        dt: f32,
    ) -> Self {
        let ClimbState { velocity, carried_velocity, grounded, anchor, stamina, departure, .. } = *state;
        let place = state.placement(config);
        let body = SweptBody { scene, place, velocity, carried_velocity, grounded, anchor, has_set_velocity: false };
        let now = Situation {
            input: *input,
            senses: Senses { scene, tuning: config.tuning(), capsule: place.capsule },
            dt,
            frame_dt: dt,
            mode: if grounded { Mode::Ground } else { Mode::Air },
            action: None,
            approach: Approach::default(),
            stall: state.stall,
            has_crossed: state.has_crossed,
            holds: Holds::None,
            water: None,
            departure,
            stamina,
            dwell: 0.0,
            events: Events::default(),
            refusal: None,
        };
        Self { body, now, config, customs, state, impulse: Vec3::ZERO, fault: Ok(()) }
    }

    /// Runs a frame and writes the state back. Unless `may_start`, it does not take the body from the host.
    pub fn frame(&mut self, frame: Frame, may_start: bool) -> Result<Events, Error> {
        self.state.debounce = self.state.debounce.and_then(|debounce| debounce.advanced(&self.body, &self.now));
        match self.state.mode {
            Activity::Off(watch) => self.run_host_frame(watch, may_start),
            _ => self.run_climber_frame(frame),
        }
        let scene = self.body.scene;
        if let Some(surface) = self.body.held() {
            self.body.carried_velocity = scene.inherited_from(surface, self.body.center());
        }
        self.update_animation_state();
        let running = self.state.mode.custom();
        self.customs
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| running != Some(*index))
            .for_each(|(_, idle)| idle.stop());

        scene.queries.finish().and(self.fault)?;
        let (state, SweptBody { place, velocity, carried_velocity, grounded, anchor, .. }) =
            (&mut *self.state, self.body);
        Finite.check("position", &place.center)?;
        Unit.check("rotation", &place.rotation)?;
        Finite.check("velocity", &(velocity.abs() + carried_velocity.abs()))?;
        (state.center, state.rotation, state.uprightness) = (place.center, place.rotation, Some(place.uprightness));
        (state.velocity, state.carried_velocity, state.grounded) = (velocity, carried_velocity, grounded);
        (state.anchor, state.stamina) = (anchor.filter(|_| state.has_body()), self.now.stamina);
        (state.capsule, state.stall) = (place.capsule, self.now.stall);
        state.has_crossed = self.now.has_crossed && state.has_body() && self.now.input.wall_movement.y > 0.0;
        // A search that is still running may yet find a way past.
        let refusal = self.now.refusal.filter(|_| !state.stall.search.is_running());
        (state.refusal, state.departure) = (refusal, self.now.departure);
        Ok(self.now.events)
    }

    /// Calls `work` with the running move. Returns `None` if there is none, or if it is a game's move that was not
    /// passed to this update.
    fn with_running<T>(
        &mut self,
        work: impl FnOnce(&mut dyn Running, &mut SweptBody, &mut Situation) -> T,
    ) -> Option<T> {
        let (body, now) = (&mut self.body, &mut self.now);
        match &mut self.state.mode {
            Activity::Custom { index, .. } => {
                self.customs.get_mut(usize::from(*index)).map(|it| work(&mut **it, body, now))
            }
            built_in => built_in.with_running(self.config, |running| work(running, body, now)),
        }
    }

    /// The same, but validates the result if it comes from a game's move.
    fn with_running_checked<T: Validate>(
        &mut self,
        work: impl FnOnce(&mut dyn Running, &mut SweptBody, &mut Situation) -> T,
    ) -> Option<T> {
        let answer = self.with_running(work)?;
        if matches!(self.state.mode, Activity::Custom { .. }) {
            self.fault = self.fault.and(answer.check());
        }
        self.fault.is_ok().then_some(answer)
    }

    fn status(&mut self) -> Option<Status> {
        let latest = self.with_running_checked(|running, _, _| running.status());
        if let Activity::Custom { status, .. } = &mut self.state.mode {
            *status = latest.unwrap_or(*status);
            return Some(*status);
        }
        latest
    }

    fn rules(&mut self) -> Rules {
        self.with_running_checked(|running, body, now| running.rules(body, now))
            .unwrap_or(Rules::LOOSE.with_permitted(false))
    }

    fn is_in_a_move(&self) -> bool {
        !matches!(self.state.mode, Activity::Off(_) | Activity::Righting { .. })
    }

    /// A frame in which the host has the body.
    fn run_host_frame(&mut self, EntryTimers { dwell, regrab_in, climb_down_for }: EntryTimers, may_start: bool) {
        let (dt, grounded) = (self.now.dt, self.body.grounded);
        let climb_down_for =
            if self.now.input.let_go { self.config.entry.climb_down_buffer + dt } else { climb_down_for };
        (self.now.input.let_go, self.now.dwell) = (climb_down_for > 0.0, dwell + dt);
        if grounded {
            self.now.rest();
            self.now.departure = None;
        }
        self.probe_water();
        if may_start {
            self.try_start_move(StartFilter { includes_air_moves: false, includes_voluntary: regrab_in == 0.0 });
        }
        if let Activity::Off(watch) = &mut self.state.mode {
            if !self.now.approach.is_heading_in {
                self.now.stall = Stall::default();
            }
            let dwell = if grounded && self.now.approach.is_heading_in { dwell + dt } else { 0.0 };
            *watch = EntryTimers {
                dwell,
                regrab_in: (regrab_in - dt).max(0.0),
                climb_down_for: (climb_down_for - dt).max(0.0),
            };
        }
    }

    /// A frame in which the climber has the body.
    fn run_climber_frame(&mut self, frame: Frame) {
        let input = self.now.input;
        count_down(&mut self.state.jump_wanted_for, frame.dt);
        if input.jump {
            self.state.jump_wanted_for = input.jump_buffer.max(f32::MIN_POSITIVE);
        }
        (self.now.input.jump, self.impulse) = (self.state.jump_wanted_for > 0.0, input.impulse);
        if let Activity::Custom { shift, .. } = &mut self.state.mode
            && *shift != Vec3::ZERO
        {
            let motion = Motion::translation(core::mem::take(shift));
            self.with_running(|running, _, _| running.carry(&motion));
        }
        self.ride(frame.dt);
        self.straighten_collider(frame.dt);
        self.tuck_if_blocked(frame.dt);
        self.grow_capsule(frame.dt);
        self.probe_water();
        if self.is_in_a_move() {
            self.try_interrupt();
        }
        frame.steps().for_each(|dt| self.step(dt));
        if self.has_lost_its_hold() {
            self.lose_hold(ReleaseReason::NothingToHold);
        }

        let is_crushed = self.now.events.contains(&Event::Crushed);
        self.state.pinned = self.body.scene.pinned.get().filter(|_| is_crushed);
        self.state.jump_wanted_for *= f32::from(self.now.input.jump);
        if !self.is_in_a_move() {
            self.take_impulse();
        }
    }

    fn probe_water(&mut self) {
        let senses = &self.now.senses;
        self.now.water = find_water(senses, &senses.upright_capsule(self.body.center()));
        self.state.water_depth = self.now.water.map_or(0.0, |water| water.depth);
    }

    fn step(&mut self, dt: f32) {
        let (scene, start, held) = (self.body.scene, self.body.center(), self.body.held());
        scene.queries.begin_step();
        (self.now.dt, self.body.has_set_velocity) = (dt, false);
        let has_momentum = match self.state.mode {
            Activity::Off(_) => false,
            Activity::Righting { from, elapsed } => {
                self.step_righting(from, elapsed + dt);
                false
            }
            _ => self.step_move(),
        };
        scene.world_step.take();
        self.now.input.triggers = 0;
        if self.is_in_a_move() {
            if !self.body.has_set_velocity {
                self.body.velocity = (self.body.center() - start) / dt;
            }
            if has_momentum && self.body.held() != held {
                self.rebase_velocity();
            }
        }
    }

    /// One sub-step of the running move. Returns whether the move has momentum.
    fn step_move(&mut self) -> bool {
        let rules = self.rules();
        if let Some((reason, push)) = self.reason_to_let_go(&rules) {
            self.release(reason, if rules.has_momentum { self.body.velocity + push } else { push });
            return false;
        }
        if rules.has_momentum {
            self.body.velocity += core::mem::take(&mut self.impulse) + self.now.input.force * self.now.dt;
        }
        let next = self.with_running_checked(|running, body, now| running.step(body, now));
        self.now.senses.capsule = self.body.capsule();
        self.apply_next(next.unwrap_or(Next::Continue));
        rules.has_momentum
    }

    /// Why the input, the permissions or stamina end the move, if they do, and the velocity to add on release.
    fn reason_to_let_go(&mut self, rules: &Rules) -> Option<(ReleaseReason, Vec3)> {
        let (input, wall, up) = (self.now.input, &self.config.wall, self.now.senses.up);
        let is_knocked_off =
            !rules.has_momentum && self.impulse.length() >= wall.knock_off * self.body.scene.body.capsule.height;
        if rules.can_let_go && (input.jump_away || (rules.jumps_away && self.now.take_jump())) {
            Some((ReleaseReason::JumpedAway, rules.push_off * wall.jump_away_speed + up * wall.jump_away_lift))
        } else if is_knocked_off || (input.let_go && (rules.can_let_go || input.impulse != Vec3::ZERO)) {
            Some((ReleaseReason::LetGo, Vec3::ZERO))
        } else if !rules.permitted || (rules.can_let_go && input.permissions == Permissions::NONE) {
            Some((ReleaseReason::NotPermitted, Vec3::ZERO))
        } else if rules.tiring && self.config.stamina.enabled && self.now.stamina <= 0.0 {
            self.now.events.push(Event::Exhausted);
            Some((ReleaseReason::Exhausted, Vec3::ZERO))
        } else {
            None
        }
    }

    fn take_impulse(&mut self) {
        let impulse = core::mem::take(&mut self.impulse);
        (self.body.velocity, self.state.knock_back) = (self.body.velocity + impulse, self.state.knock_back + impulse);
        self.body.grounded &= impulse.dot(self.now.senses.up) <= 0.0;
    }

    fn step_righting(&mut self, from: Quat, elapsed: f32) {
        self.take_impulse();
        self.body.velocity += self.now.input.force * self.now.dt;
        if let Err(stuck) = fall_upright(&mut self.body, &self.now, from, elapsed) {
            // Walking would carry on at the carried velocity, into whatever the body is crushed against.
            (self.body.velocity, self.body.carried_velocity) = (Vec3::ZERO, Vec3::ZERO);
            self.crush(stuck);
        }
        self.state.mode = Activity::Righting { from, elapsed };
        if !self.try_hand_back((self.config.entry.regrab_delay - elapsed).max(0.0)) && is_wedged(&self.now, elapsed) {
            self.now.rest();
            if let Some(start) = try_climb_out(self.config, &self.body, &mut self.now) {
                self.begin(start);
            }
        }
    }

    fn update_animation_state(&mut self) {
        let status = self.state.has_body().then(|| self.status()).flatten();
        let on_wall = wall_velocity(status, self.body.velocity, self.body.rotation(), &self.now.senses.body.axes);
        if on_wall.length() > REST_SPEED_FRACTION * self.config.wall.speed {
            self.state.direction = atan2(on_wall.x, on_wall.y);
        }
        let is_custom = self.state.mode.custom().is_some();
        self.state.custom_holds = is_custom
            .then(|| self.with_running_checked(|running, body, _| running.holds(body)))
            .flatten()
            .unwrap_or_default();
    }
}
