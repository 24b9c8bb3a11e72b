//! Letting go, coming upright, and handing the body back.

use super::climber::Climber;
use super::state::{Mode, Wall, Watch};
use crate::event::{Event, Move, ReleaseReason};
use crate::math::flatten;
use crate::mover::{Guide, accelerate};
use crate::smoothing::ease;
use glam::{Quat, Vec2, Vec3};

impl Climber<'_> {
    /// Lets go into the air, with `velocity` relative to the surface.
    pub fn release(&mut self, reason: ReleaseReason, velocity: Vec3) {
        if let Some(surface) = self.state.anchor.take().and_then(|anchor| self.scene.scout.surface(anchor.surface)) {
            self.state.carried_velocity = self.scene.inherited(surface.velocity_at(self.state.center));
        }
        self.events.push(Event::Released(reason));
        (self.state.velocity, self.state.grounded) = (velocity, false);
        self.state.mode = Mode::Righting { from: self.state.rotation, elapsed: 0.0 };
        if self.is_upright() {
            self.hand_back(if reason == ReleaseReason::Finished { 0.0 } else { self.config.entry.regrab_delay });
        }
    }

    fn hand_back(&mut self, regrab_in: f32) {
        self.state.rotation = self.upright(self.state.rotation);
        self.state.mode = Mode::Off(Watch { regrab_in, ..Watch::default() });
    }

    /// Falls, while pitch and roll ease out by elapsed time.
    pub fn come_upright(&mut self, from: Quat, mut elapsed: f32, dt: f32) {
        let (scene, config, up) = (self.scene, self.config, self.state.up);
        elapsed += dt;
        let wanted = from.slerp(self.upright(from), ease(elapsed / config.wall.upright_time)).normalize();
        let shell = self.shell();
        let (mut shell, rotation) =
            self.turned(shell, self.state.rotation, wanted, config.max_turn_rate * dt, shell.radius);

        // Overdue means that there is no room to stand, so the player must be able to crawl or climb out.
        let is_overdue = elapsed > config.wall.upright_time + config.entry.regrab_delay;
        if is_overdue {
            let crawl = flatten(self.input.wanted_velocity, up).clamp_length_max(config.wall.speed);
            self.state.velocity = crawl + up * self.state.velocity.dot(up);
        }
        let gravity = scene.body.gravity;
        let (velocity, fall) = accelerate(self.state.velocity, self.state.velocity - up * (gravity * dt), gravity, dt);
        let delta = fall + self.state.carried_velocity * dt;
        match scene.slide(&mut shell, delta, if is_overdue { Guide::Free } else { Guide::Fall }) {
            Ok(slid) if slid.floor.is_some() => self.state.velocity = flatten(velocity, up),
            Ok(slid) => self.state.velocity = slid.limits.clip_fall(velocity, up),
            Err(stuck) => {
                self.state.velocity = Vec3::ZERO;
                scene.pin(&mut shell.center, stuck);
                self.events.push_once(Event::Crushed);
            }
        }
        (self.state.center, self.state.rotation) = (shell.center, rotation);
        self.state.mode = Mode::Righting { from, elapsed };

        if self.is_upright() {
            self.hand_back((config.entry.regrab_delay - elapsed).max(0.0));
        } else if is_overdue
            && self.input.wall_movement != Vec2::ZERO
            && self.may_climb()
            && let Ok(grip) = self.feel_wall(&shell, rotation, Vec2::ZERO)
        {
            self.hold(grip.surface);
            self.state.mode = Mode::Wall(Wall::facing(grip.normal));
            self.events.push(Event::Began(Move::Climb));
        }
    }
}
