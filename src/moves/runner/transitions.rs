//! Starting and ending moves.

use super::Runner;
use crate::frame::event::Event;
use crate::frame::modes::{Mode, Move, Refusal, ReleaseReason};
use crate::moves::built_in::{Activity, Hang, first_to_start, on_wall};
use crate::moves::debounce::{Debounce, MIN_FINISHED_TIME};
use crate::moves::input::Permissions;
use crate::moves::running::StartFilter;
use crate::moves::situation::{Departure, EntryTimers};
use crate::moves::{Next, Stall, Start, Status, TimedState};
use glam::Vec3;

impl Runner<'_, '_, '_> {
    pub(super) fn apply_next(&mut self, next: Next) {
        let senses = self.now.senses;
        match next {
            Next::Continue => {}
            Next::Release { reason, velocity } => self.release(reason, velocity),
            Next::Finish { velocity } => {
                if !self.body.grounded && velocity.dot(senses.up) <= senses.slop {
                    self.body.land(senses.body.skin, velocity);
                }
                self.release(ReleaseReason::Finished, velocity);
            }
            Next::Follow(plan) => {
                self.begin(TimedState::start(&plan, &self.body, &senses).map(Activity::Transit));
            }
            Next::Hang(lip) => self.enter(Activity::Hang(Hang::new(&senses, &self.body, lip))),
            Next::Climb { normal, velocity, spare_time } => {
                let activity = on_wall(&mut self.body, &self.now, normal, velocity);
                self.enter(activity);
                if let Some(spare_time) = spare_time {
                    self.now.dt = spare_time.min(self.now.dt);
                    self.step_move();
                }
            }
        }
    }

    /// Asks the game's moves and then the built-in ones, and begins the first that starts.
    pub(super) fn try_start_move(&mut self, mut start_filter: StartFilter) -> bool {
        start_filter.includes_voluntary &= self.now.input.permissions != Permissions::NONE;
        let (running, debounce) = (self.state.mode.custom(), self.state.debounce);
        let admit = |start: Start<Activity>| {
            let is_barred = start.state.key().zip(debounce).is_some_and(|(key, debounce)| debounce.bars(key));
            (!is_barred).then_some(start)
        };
        let (body, now) = (&self.body, &mut self.now);
        let mut others = (0..).zip(self.customs.iter_mut()).filter(|&(index, _)| running != Some(usize::from(index)));
        let custom = others.find_map(|(index, custom)| {
            let status = Status::of(Move::Custom);
            admit(custom.try_start(start_filter, body, now)?.map(|()| Activity::Custom {
                index,
                status,
                shift: Vec3::ZERO,
            }))
        });
        let start = custom.or_else(|| first_to_start(self.config, start_filter, body, now, admit));
        let has_begun = start.is_some_and(|start| self.begin(start));
        if has_begun {
            self.now.refusal = None;
            self.state.debounce.iter_mut().for_each(|debounce| debounce.end(None));
            let is_voluntary =
                self.state.mode.custom().and_then(|index| self.customs.get(index)).is_none_or(|it| it.is_voluntary());
            if let Some(key) = self.state.mode.key().filter(|_| is_voluntary) {
                self.state.debounce = Some(Debounce::begin(self.state.debounce, key, &self.body, &self.now));
            }
            if self.rules().has_momentum {
                self.rebase_velocity();
            }
        }
        has_begun
    }

    /// Runs before the current move's step, so that a move which starts on a button press sees the press first.
    pub(super) fn try_interrupt(&mut self) {
        let status = self.status();
        (self.now.mode, self.now.action) = (status.map_or(Mode::Air, |it| it.mode), status.map(|it| it.action));
        self.now.holds = self.with_running_checked(|running, body, _| running.holds(body)).unwrap_or_default();
        let includes_air_moves = self.rules().gives_way;
        if self.try_start_move(StartFilter { includes_air_moves, includes_voluntary: true }) {
            self.now.take_jump();
        }
    }

    /// Starts a move, unless the query budget ran out during planning, which leaves part of the plan unchecked.
    pub(super) fn begin(&mut self, Start { state, surface }: Start<Activity>) -> bool {
        if self.now.senses.is_out_of_casts() {
            self.now.refusal = Some(Refusal::Blocked);
            return false;
        }
        match surface {
            Some(surface) => self.body.hold(surface),
            None => self.body.anchor = None,
        }
        self.enter(state);
        true
    }

    fn enter(&mut self, activity: Activity) {
        (self.state.mode, self.state.knock_back, self.body.grounded) = (activity, Vec3::ZERO, false);
        self.now.stall = Stall::default();
        let profile = if let Activity::Transit(transit) = activity { Some(transit.profile) } else { None };
        self.now.has_crossed |= profile.is_some_and(|profile| profile.crosses());
        if let Some(status) = self.status().filter(|_| profile.is_none_or(|profile| profile.has_clip)) {
            self.now.announce(status.action);
        }
    }

    /// Converts the velocity to be relative to the surface that the body now holds.
    pub(super) fn rebase_velocity(&mut self) {
        let body = &mut self.body;
        let carried = body.held().map_or(Vec3::ZERO, |surface| body.scene.inherited_from(surface, body.center()));
        (body.velocity, body.carried_velocity) = (body.velocity + body.carried_velocity - carried, carried);
    }

    pub(super) fn lose_hold(&mut self, reason: ReleaseReason) {
        let has_momentum = self.rules().has_momentum;
        self.release(reason, if has_momentum { self.body.velocity } else { Vec3::ZERO });
    }

    /// Lets go, with `velocity` relative to the surface.
    pub(super) fn release(&mut self, reason: ReleaseReason, velocity: Vec3) {
        self.now.departure = self.status().map(|status| Departure { action: status.action, reason, velocity });
        self.state.debounce.iter_mut().for_each(|debounce| debounce.end(Some(reason)));
        let (body, scene) = (&mut self.body, self.now.senses.scene);
        if let Some((id, surface)) =
            body.anchor.take().and_then(|anchor| Some(anchor.surface).zip(scene.surface(anchor.surface)))
        {
            let velocity = if scene.queries.carries(id) { surface.velocity_at(body.center()) } else { Vec3::ZERO };
            body.carried_velocity = scene.inherited(velocity);
        }
        body.velocity = velocity;
        self.now.events.push(Event::Released(reason));
        self.state.mode = Activity::Righting { from: body.rotation(), elapsed: 0.0 };
        let delay = if reason == ReleaseReason::Finished { 0.0 } else { self.config.entry.regrab_delay };
        self.body.grounded &= self.try_hand_back(delay);
    }

    /// The host gets the body back only upright, about the up axis that it asks for.
    pub(super) fn try_hand_back(&mut self, regrab_in: f32) -> bool {
        let is_ready =
            self.body.is_upright() && self.now.input.up.is_none_or(|up| up.normalize() == self.now.senses.up);
        if is_ready {
            self.body.place.rotation = self.body.upright(self.body.rotation());
            // A negative start makes the walk between two mantles last at least `MIN_FINISHED_TIME`, however short
            // `dwell` is.
            let dwell = (self.config.entry.dwell - MIN_FINISHED_TIME).min(0.0);
            self.state.mode = Activity::Off(EntryTimers { dwell, regrab_in, ..EntryTimers::default() });
        }
        is_ready
    }
}
