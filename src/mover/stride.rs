//! One frame of the mover: ride, resize, jump, then walk or fall.

use super::{Footing, Ground, Guide, MoverConfig, MoverInput, MoverState, Scene, Shell, Stuck};
use crate::event::{Event, Events};
use crate::math::{flatten, heading, sqrt};
use crate::query::Anchor;
use crate::space::Capsule;
use crate::time::{Frame, count_down};
use glam::Vec3;

pub(super) struct Stride<'a> {
    pub scene: &'a Scene<'a>,
    pub config: &'a MoverConfig,
    pub state: MoverState,
    pub events: Events,
}

impl Stride<'_> {
    pub fn frame(&mut self, input: &MoverInput, frame: Frame) {
        let up = self.state.up;
        match self.state.footing {
            Footing::Unknown => self.settle(),
            Footing::Ground(..) => self.ride(frame.dt),
            Footing::Air { .. } => self.drift(frame.dt),
        }
        self.resize(input.crouch);
        if let Some(facing) = heading(input.facing, up) {
            self.face(facing, input.steer);
        }
        self.state.velocity += input.impulse;
        if self.state.ground().is_some() && input.impulse.dot(up) > 1e-3 * input.impulse.length() {
            self.state.footing = Footing::Air { coyote_left: 0.0 };
            self.events.push(Event::LeftGround);
        }
        if input.jump {
            self.state.jump_wanted_for = self.config.jump_buffer.max(f32::MIN_POSITIVE);
        }

        let crouched = self.state.capsule.height < self.scene.body.capsule.height;
        let wanted = flatten(input.movement, up).clamp_length_max(1.0) * self.config.top_speed(input.sprint, crouched);
        for dt in frame.steps() {
            self.scene.scout.begin_step();
            self.try_jump();
            count_down(&mut self.state.jump_wanted_for, dt);
            let extra = input.displacement * (dt / frame.dt);
            let moved = match self.state.ground() {
                Some(ground) => self.walk(&ground, wanted, extra, dt),
                None => self.fall(wanted, extra, dt),
            };
            self.note(moved);
        }
        if let Some(ground) = self.state.ground() {
            self.state.carried_velocity = self.scene.scout.velocity_at(ground.surface, self.state.center);
        }
    }

    /// Gets a body that has just been put somewhere clear of the world, and onto its ground.
    pub fn settle(&mut self) {
        let (scene, mut shell) = (self.scene, self.shell());
        let wants_ground = self.state.footing == Footing::Unknown;
        self.state.footing = Footing::Air { coyote_left: 0.0 };
        let found = scene.overlap(&shell).map_or(Ok(()), |overlap| scene.recover(&mut shell, overlap)).and_then(|()| {
            let soles = scene.soles(&shell);
            if wants_ground {
                scene.find_ground(&mut shell, scene.body.snap_distance, soles, Vec3::ZERO)
            } else {
                Ok(None)
            }
        });
        self.state.center = shell.center;
        if let Ok(Some(ground)) = found {
            self.stand_on(ground);
            self.state.carried_velocity = scene.scout.velocity_at(ground.surface, shell.center);
        }
        self.note(found.map(drop));
    }

    fn note(&mut self, moved: Result<(), Stuck>) {
        if moved.is_err() {
            self.state.velocity = Vec3::ZERO;
            self.events.push_once(Event::Crushed);
        }
    }

    fn shell(&self) -> Shell {
        self.scene.shell(self.state.center, self.state.up, self.state.capsule)
    }

    fn ride(&mut self, dt: f32) {
        let mut shell = self.shell();
        let Footing::Ground(ground, anchor) = &mut self.state.footing else { return };
        let Some(motion) = anchor.follow(&self.scene.scout, dt) else {
            self.state.footing = Footing::Air { coyote_left: self.config.coyote_time };
            return self.events.push(Event::LeftGround);
        };
        if !motion.is_still {
            ground.carry(&motion);
            let offset = motion.point(shell.lower()) - shell.lower();
            self.scene.carry(&mut shell, offset, dt);
            self.state.center = shell.center;
            self.face(heading(motion.vector(self.state.facing), self.state.up).unwrap_or(self.state.facing), true);
        }
    }

    /// In the air the platform's velocity still carries the body, so a jump inside a train lands where it began.
    fn drift(&mut self, dt: f32) {
        if self.state.carried_velocity == Vec3::ZERO {
            return;
        }
        let mut shell = self.shell();
        self.scene.carry(&mut shell, self.state.carried_velocity * dt, dt);
        if let Some(overlap) = self.scene.overlap(&shell) {
            let freed = self.scene.recover(&mut shell, overlap);
            self.rebase(self.scene.scout.velocity_at(overlap.surface, shell.center));
            self.state.velocity -= overlap.normal * self.state.velocity.dot(overlap.normal).min(0.0);
            self.note(freed);
        }
        self.state.center = shell.center;
    }

    /// Measures the same velocity against another carrier.
    fn rebase(&mut self, carried_velocity: Vec3) {
        self.state.velocity += self.state.carried_velocity - carried_velocity;
        self.state.carried_velocity = carried_velocity;
    }

    fn face(&mut self, facing: Vec3, steer: bool) {
        let MoverState { facing: before, up, velocity, .. } = self.state;
        if steer && facing != before && self.state.ground().is_some() {
            self.state.velocity = facing * velocity.dot(before) + up.cross(facing) * velocity.dot(up.cross(before));
        }
        self.state.facing = facing;
    }

    /// Changes the capsule about its soles, if the new one fits.
    fn resize(&mut self, crouch: bool) {
        let (standing, now) = (self.scene.body.capsule, self.state.capsule);
        let crouched_height = self.config.crouch_height.min(standing.height).max(2.0 * standing.radius);
        let wanted = if crouch { Capsule::new(standing.radius, crouched_height) } else { standing };
        if wanted == now {
            return;
        }
        let center = self.state.center + self.state.up * (0.5 * (wanted.height - now.height));
        let shell = self.scene.shell(center, self.state.up, wanted);
        let shrinks = wanted.height <= now.height && wanted.radius == now.radius;
        let max_push = (wanted.radius - now.radius).abs() * 2.0 + self.scene.body.skin;
        if let Some(shell) = if shrinks { Some(shell) } else { self.scene.fit(shell, max_push) } {
            (self.state.center, self.state.capsule) = (shell.center, wanted);
        }
    }

    fn try_jump(&mut self) {
        let has_footing = !matches!(self.state.footing, Footing::Air { coyote_left } if coyote_left <= 0.0);
        if self.state.jump_wanted_for > 0.0 && has_footing && self.config.jump_height > 0.0 {
            let speed = sqrt(2.0 * self.scene.body.gravity * self.config.jump_height);
            self.state.velocity = flatten(self.state.velocity, self.state.up) + self.state.up * speed;
            (self.state.footing, self.state.jump_wanted_for) = (Footing::Air { coyote_left: 0.0 }, 0.0);
            self.events.push(Event::Jumped);
        }
    }

    fn walk(&mut self, ground: &Ground, wanted: Vec3, extra: Vec3, dt: f32) -> Result<(), Stuck> {
        let rate = if wanted == Vec3::ZERO { self.config.braking } else { self.config.acceleration };
        let (velocity, travel) = accelerate(flatten(self.state.velocity, self.state.up), wanted, rate, dt);
        self.state.velocity = velocity;
        self.cross_ground(ground, travel + flatten(extra, self.state.up))
    }

    fn cross_ground(&mut self, from: &Ground, delta: Vec3) -> Result<(), Stuck> {
        let mut shell = self.shell();
        let walked = self.scene.walk(&mut shell, from, delta);
        self.state.center = shell.center;
        let (ground, limits) = walked?;
        self.state.velocity = limits.clip(self.state.velocity);
        match ground {
            Some(ground) => self.stand_on(ground),
            None => {
                self.state.footing = Footing::Air { coyote_left: self.config.coyote_time };
                self.events.push(Event::LeftGround);
            }
        }
        Ok(())
    }

    fn stand_on(&mut self, ground: Ground) {
        let anchor = match self.state.footing {
            Footing::Ground(_, anchor) if anchor.surface == ground.surface => anchor,
            _ => Anchor::new(&self.scene.scout, ground.surface),
        };
        self.state.footing = Footing::Ground(ground, anchor);
        self.state.velocity = flatten(self.state.velocity, self.state.up);
    }

    fn fall(&mut self, wanted: Vec3, extra: Vec3, dt: f32) -> Result<(), Stuck> {
        let MoverState { up, velocity, center: start, .. } = self.state;
        if let Footing::Air { coyote_left } = &mut self.state.footing {
            count_down(coyote_left, dt);
        }
        let control = if wanted == Vec3::ZERO { 0.0 } else { self.config.air_acceleration };
        let (level, across) = accelerate(flatten(velocity, up), wanted, control, dt);
        let terminal = up * -self.config.max_fall_speed;
        let (upward, along) = accelerate(up * velocity.dot(up), terminal, self.scene.body.gravity, dt);
        let (mut shell, delta) = (self.shell(), across + along + extra);

        let slid = self.scene.slide(&mut shell, delta, Guide::Fall);
        self.state.center = shell.center;
        let slid = slid?;
        let Some((hit, normal)) = slid.floor else {
            self.state.velocity = slid.limits.clip_fall(level + upward, up);
            return Ok(());
        };
        self.state.velocity = slid.limits.clip(level) + upward;
        self.rebase(self.scene.scout.velocity_at(hit.surface, shell.center));
        self.events.push(Event::Landed { speed: (-self.state.velocity.dot(up)).max(0.0) });
        let ground = Ground::new(&hit, normal);
        self.stand_on(ground);
        self.cross_ground(&ground, flatten(delta - (shell.center - start), up))
    }
}

/// Moves `velocity` toward `wanted` at a constant rate. Gives the new velocity, and exactly how far it went.
pub(crate) fn accelerate(velocity: Vec3, wanted: Vec3, rate: f32, dt: f32) -> (Vec3, Vec3) {
    let gap = velocity.distance(wanted);
    if gap > rate * dt {
        let reached = velocity + (wanted - velocity) * (rate * dt / gap);
        return (reached, (velocity + reached) * (0.5 * dt));
    }
    let changing = if gap > 0.0 { gap / rate } else { 0.0 };
    (wanted, wanted * dt + (velocity - wanted) * (0.5 * changing))
}
