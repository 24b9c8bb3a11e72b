//! Watching the host's body, and deciding when to take it.

use super::climber::Climber;
use super::obstacle::{Face, Survey};
use super::state::{Mode, Watch};
use super::transit::Plan;
use super::{Entry, Permissions, Refusal};
use crate::event::Move;
use crate::math::{cos, flatten, heading, lerp, share_between};
use crate::mover::Shell;
use crate::query::Allows;
use glam::Vec3;

impl Climber<'_> {
    pub fn approach(&mut self, dt: f32) {
        let Mode::Off(Watch { dwell, regrab_in, climb_down_for }) = self.state.mode else { return };
        let climb_down_for = if self.input.let_go { self.config.entry.climb_down_buffer + dt } else { climb_down_for };
        if self.state.grounded {
            self.state.stamina = (self.state.stamina + self.config.stamina.recovery * dt).min(1.0);
        }
        let [regrab_left, climb_down_left] = [regrab_in, climb_down_for].map(|timer| (timer - dt).max(0.0));
        self.state.mode = Mode::Off(Watch { dwell: 0.0, regrab_in: regrab_left, climb_down_for: climb_down_left });
        if regrab_in > 0.0 || self.input.permissions == Permissions::NONE {
            return;
        }
        let facing = heading(self.forward(), self.state.up).unwrap_or(self.state.up.any_orthonormal_vector());
        let direction = heading(self.input.wanted_velocity, self.state.up).unwrap_or(facing);
        let plan = ((climb_down_for > 0.0 && self.state.grounded).then(|| self.climb_down(direction)).flatten())
            .or_else(|| self.catch_ledge(direction, dt))
            .or_else(|| self.meet_obstacle(direction, facing, dwell + dt, dt));
        if let Some(plan) = plan {
            self.refusal = None;
            self.begin(plan);
        }
    }

    /// The body, clear of the world by our skin, which a host's own walking need not keep.
    fn start(&self) -> Option<Shell> {
        let shell = self.upright_shell(self.state.center);
        self.scene.fit(shell, 0.5 * shell.radius)
    }

    fn climb_down(&mut self, direction: Vec3) -> Option<Plan> {
        let start = self.start()?;
        let plan = self.check_stamina().and_then(|()| {
            let behind = |refusal| self.plan_climb_down(&start, -direction).map_err(|_| refusal);
            self.plan_climb_down(&start, direction).or_else(behind)
        });
        self.note(plan)
    }

    fn catch_ledge(&mut self, direction: Vec3, dt: f32) -> Option<Plan> {
        let fallen = (-self.state.velocity.dot(self.state.up) * dt).max(0.0);
        let falls_toward_it = fallen > 0.0 && !self.state.grounded && self.input.wanted_velocity != Vec3::ZERO;
        let is_wanted = self.input.grab || (self.config.entry.hang == Entry::Automatic && falls_toward_it);
        if !(is_wanted && self.may_hang()) {
            return None;
        }
        let plan = self.plan_catch(&self.start()?, direction, fallen).and_then(|plan| {
            self.check_surface_speed(plan.surface, self.state.center).and(self.check_stamina()).map(|()| plan)
        });
        if matches!(plan, Err(Refusal::NothingToHold)) { None } else { self.note(plan) }
    }

    fn meet_obstacle(&mut self, direction: Vec3, facing: Vec3, dwell: f32, dt: f32) -> Option<Plan> {
        let (entry, input, grounded) = (&self.config.entry, self.input, self.state.grounded);
        let wanted_speed = flatten(input.wanted_velocity, self.state.up).length();
        let entries = [entry.climb, entry.mantle, entry.vault];
        let is_automatic = wanted_speed > 0.0 && wanted_speed >= entry.min_speed && entries.contains(&Entry::Automatic);
        if !(is_automatic || input.request) {
            return None;
        }
        let speed = self.state.velocity.dot(direction).max(0.0);
        let urgency = if input.request { 1.0 } else { share_between(entry.min_speed, entry.full_speed, wanted_speed) };
        let reach = lerp(entry.min_reach, entry.max_reach, urgency);
        let vault_reach = if grounded { reach.max(speed * self.config.ledge.vault_lead) } else { reach };
        let sight = vault_reach + if grounded { speed * (entry.dwell + dt) } else { 0.0 };

        let here = self.upright_shell(self.state.center);
        let face = match self.find_face(here, direction, sight, self.probe_lift()) {
            Ok(face) => face,
            Err(_) => self.find_face(self.start()?, direction, sight, self.probe_lift()).ok()?,
        };
        let is_ahead = |face: &Face| direction.dot(face.inward).min(facing.dot(face.inward)) >= cos(entry.cone);
        let face = face.filter(is_ahead)?;
        if let Mode::Off(watch) = &mut self.state.mode {
            watch.dwell = if grounded { dwell } else { 0.0 };
        }
        if face.hit.distance > vault_reach || (grounded && !input.request && dwell < entry.dwell) {
            return None;
        }

        let foot = self.foot_of(&face);
        // Whatever has stopped the walker, be it a step or a narrow gap, is there to be got over.
        let is_stalled = grounded && dwell >= entry.dwell && self.state.velocity.length() < 0.05 * wanted_speed;
        let is_meant = is_stalled || input.request || self.is_squarely_ahead(&face);
        if !is_meant || (!is_stalled && self.is_step(&face, foot)) {
            return None;
        }
        let survey = self.survey(face, foot);
        if !grounded && self.is_better_left_alone(&survey) {
            return None;
        }
        let plan = self.choose(&survey, input.request);
        let plan = if face.hit.distance <= reach {
            self.note(plan)?
        } else {
            plan.ok().filter(|plan| plan.kind == Move::Vault)?
        };
        // A stick held toward the floor would take the body straight off again.
        let would_step_off = plan.kind == Move::Attach && grounded && input.wall_movement.y < 0.0;
        (!would_step_off).then_some(plan)
    }

    /// In the air: a jump that will clear the lip anyway, or a grab that will catch it on the way down.
    fn is_better_left_alone(&self, survey: &Survey) -> bool {
        let Ok(ledge) = survey.ledge else { return false };
        let rising = self.state.velocity.dot(self.state.up).max(0.0);
        let to_lip = self.scene.rise(self.scene.soles(&ledge.start), ledge.lip.point);
        let will_clear =
            rising > 0.0 && rising * rising > 2.0 * self.scene.body.gravity * (to_lip + self.scene.body.skin);
        let may_catch = self.input.grab && self.may_hang() && self.check_stamina().is_ok();
        will_clear || (may_catch && ledge.top.allows.contains(Allows::HANG) && self.has_room_to_hang(&ledge.lip))
    }
}
