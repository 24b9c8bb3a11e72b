//! One frame of the climber: what every mode shares. Each mode adds its own methods in its own file.

use super::state::{Effort, Leap, Mode};
use super::{ClimbConfig, ClimbInput, ClimbState, Entry, Refusal};
use crate::event::{Event, Events, Move, ReleaseReason};
use crate::math::{angle_between, angle_between_rotations, arc, atan2, cos, lerp};
use crate::mover::{Scene, Shell, WorldStep, accelerate};
use crate::query::{Allows, Hit};
use crate::time::Frame;
use core::f32::consts::FRAC_PI_2;
use glam::{Quat, Vec2, Vec3};

pub(super) struct Climber<'a> {
    pub scene: &'a Scene<'a>,
    pub config: &'a ClimbConfig,
    /// Presses are cleared from it as they are used.
    pub input: ClimbInput,
    pub frame_dt: f32,
    pub state: ClimbState,
    pub events: Events,
    pub refusal: Option<Refusal>,
}

impl Climber<'_> {
    pub fn frame(&mut self, frame: Frame) {
        if self.state.has_body() {
            self.ride(frame.dt);
            frame.steps().for_each(|dt| self.step(dt));
            self.state.pinned = self.scene.pinned.get().filter(|_| self.events.contains(&Event::Crushed));
        } else if let Some(body) = self.input.body {
            self.state.adopt(&body);
            self.approach(frame.dt);
        }
        if let Some(anchor) = self.state.anchor {
            self.state.carried_velocity = self.scene.inherited_from(anchor.surface, self.state.center);
        }
        let on_wall = self.state.wall_velocity(&self.scene.body.axes);
        if on_wall.length() > 0.05 * self.config.wall.speed {
            self.state.direction = atan2(on_wall.x, on_wall.y);
        }
        self.scene.scout.begin_step();
        self.move_limbs(frame.dt);
        if !self.state.has_body() {
            self.state.anchor = None;
        }
    }

    fn step(&mut self, dt: f32) {
        self.scene.scout.begin_step();
        let start = self.state.center;
        match self.state.mode {
            Mode::Off(_) => {}
            Mode::Transit(transit) => self.follow(transit, dt),
            Mode::Wall(wall) => self.climb(wall, dt),
            Mode::Hang(hang) => self.hang(hang, dt),
            Mode::Righting { from, elapsed } => self.come_upright(from, elapsed, dt),
        }
        self.scene.world_step.take();
        if self.state.action().is_some() {
            self.state.velocity = (self.state.center - start) / dt;
        }
    }

    /// Goes with the surface held, and gets clear of anything else that has moved into the body.
    fn ride(&mut self, dt: f32) {
        let (scene, mut shell) = (self.scene, self.shell());
        let (toward, gap) = (self.forward(), self.wall_gap() + scene.body.skin);
        scene.pinned.set(self.state.pinned);
        let met = match &mut self.state.anchor {
            Some(anchor) => {
                let Some(motion) = scene.follow(anchor, &shell, toward, gap, dt) else {
                    self.state.anchor = None;
                    return self.release(ReleaseReason::SurfaceGone, Vec3::ZERO);
                };
                let carrier = anchor.surface;
                if !motion.is_still {
                    self.state.carry(&motion);
                    shell = self.shell();
                }
                let met = (scene.ride(&mut shell, carrier, &motion, self.state.center, dt))
                    .and_then(|()| scene.overlap(&shell).map_or(Ok(()), |overlap| scene.recover(&mut shell, overlap)));
                if met.is_ok() {
                    scene.world_step.take();
                }
                met
            }
            // A falling body finds its overlaps as it slides.
            None => scene.meet_world(&mut shell, WorldStep { dt, ..WorldStep::default() }).map(drop),
        };
        self.state.center = shell.center;
        if let Err(stuck) = met {
            let is_left_behind = scene.pin(&mut self.state.center, stuck);
            self.events.push_once(Event::Crushed);
            if self.state.anchor.is_some() {
                self.release(ReleaseReason::Blocked, Vec3::ZERO);
            }
            if is_left_behind {
                self.state.carried_velocity = Vec3::ZERO;
            }
        }
    }

    pub fn shell(&self) -> Shell {
        self.shell_at(self.state.center, self.state.rotation)
    }

    pub fn shell_at(&self, center: Vec3, rotation: Quat) -> Shell {
        let axis = if self.config.upright_collider { self.state.up } else { rotation * self.scene.body.axes.up() };
        self.scene.shell(center, axis, self.state.capsule)
    }

    pub fn upright_shell(&self, center: Vec3) -> Shell {
        self.scene.shell(center, self.state.up, self.state.capsule)
    }

    /// The nearest place where the body fits upright.
    pub fn stood_up(&self) -> Option<Shell> {
        let shell = self.upright_shell(self.state.center);
        self.scene.fit(shell, shell.half.length() + shell.radius)
    }

    pub fn forward(&self) -> Vec3 {
        self.state.rotation * self.scene.body.axes.forward()
    }

    pub fn facing(&self, forward: Vec3) -> Quat {
        self.scene.body.axes.orient(forward, self.state.up)
    }

    /// `rotation` with its pitch and roll taken out.
    pub fn upright(&self, rotation: Quat) -> Quat {
        (arc(rotation * self.scene.body.axes.up(), self.state.up) * rotation).normalize()
    }

    pub fn is_upright(&self) -> bool {
        (self.state.rotation * self.scene.body.axes.up()).distance_squared(self.state.up) < 1e-6
    }

    /// From the body's axis to a wall that it holds.
    pub fn wall_distance(&self) -> f32 {
        self.state.capsule.radius + self.config.wall.standoff.max(self.scene.body.skin)
    }

    /// The gap that the shell keeps from a wall.
    pub fn wall_gap(&self) -> f32 {
        self.wall_distance() - self.shell().radius
    }

    /// `shell` turned from `from` toward `to` by at most `max_angle`, and pushed clear by at most `max_push`.
    /// Where there is no room it turns less, or not at all.
    pub fn turned(&self, shell: Shell, from: Quat, to: Quat, max_angle: f32, max_push: f32) -> (Shell, Quat) {
        let angle = angle_between_rotations(from, to);
        let attempt = |effort: f32| {
            let share = effort * if angle > max_angle { max_angle / angle } else { 1.0 };
            let rotation = if share == 1.0 { to } else { from.slerp(to, share).normalize() };
            let turned = self.shell_at(shell.center, rotation);
            let barely_moves = turned.half.distance(shell.half) < 0.01 * self.scene.slop;
            if barely_moves { Some(turned) } else { self.scene.fit(turned, max_push) }.map(|turned| (turned, rotation))
        };
        attempt(1.0).or_else(|| attempt(0.3)).unwrap_or((shell, from))
    }

    /// Whether a wall with this normal is between the leave angle and the maximum.
    pub fn check_angle(&self, normal: Vec3, least: f32) -> Result<(), Refusal> {
        match normal.dot(self.state.up) {
            lean if lean > cos(least) + 1e-4 => Err(Refusal::TooShallow),
            lean if lean < cos(self.config.wall.max_angle) - 1e-4 => Err(Refusal::TooSteep),
            _ => Ok(()),
        }
    }

    pub fn check_climbable(&self, hit: &Hit) -> Result<(), Refusal> {
        allowed(hit, Allows::CLIMB)?;
        self.check_angle(hit.normal, self.config.wall.leave_angle)
    }

    pub fn may_climb(&self) -> bool {
        self.config.entry.climb != Entry::Off && self.input.permissions.climb
    }

    pub fn may_hang(&self) -> bool {
        self.config.entry.hang != Entry::Off && self.input.permissions.hang
    }

    pub fn may_top_out(&self) -> bool {
        self.config.entry.mantle != Entry::Off && self.input.permissions.mantle
    }

    /// Keeps the reason for the output.
    pub fn note<T>(&mut self, result: Result<T, Refusal>) -> Option<T> {
        result.inspect_err(|&refusal| self.refusal = Some(refusal)).ok()
    }

    /// Lets go if the input or the game says so, or stamina has run out.
    pub fn let_go_if_told(&mut self, permitted: bool, normal: Vec3) -> bool {
        let wall = &self.config.wall;
        let (reason, velocity) = if self.input.jump_away {
            (ReleaseReason::JumpedAway, normal * wall.jump_away_speed + self.state.up * wall.jump_away_lift)
        } else if self.input.let_go {
            (ReleaseReason::LetGo, Vec3::ZERO)
        } else if !permitted {
            (ReleaseReason::NotPermitted, Vec3::ZERO)
        } else if self.config.stamina.enabled && self.state.stamina <= 0.0 {
            self.events.push(Event::Exhausted);
            (ReleaseReason::Exhausted, Vec3::ZERO)
        } else {
            return false;
        };
        self.release(reason, velocity);
        true
    }

    /// How far the stick, or a leap, takes the body in this step. It pays the stamina for that.
    pub fn exert(&mut self, effort: &mut Effort, stick: Vec2, top_speed: f32, normal: Vec3, dt: f32) -> Vec2 {
        let (wall, stamina) = (&self.config.wall, &self.config.stamina);
        let mut cost = 0.0;
        if core::mem::take(&mut self.input.jump) && effort.leap.is_none() && wall.leap_distance > 0.0 {
            effort.leap = Some(Leap { direction: stick.normalize_or(Vec2::Y), progress: 0.0 });
            self.events.push(Event::Began(Move::Leap));
            cost = stamina.leap_cost;
        }
        if stamina.enabled {
            let steepness = 1.0 + stamina.steepness_factor * (angle_between(normal, self.state.up) / FRAC_PI_2 - 1.0);
            cost += lerp(stamina.holding_drain, stamina.moving_drain, stick.length().min(1.0)) * steepness * dt;
            self.state.stamina = (self.state.stamina - cost).max(0.0);
        }

        let (mut travel, mut time_left) = (Vec2::ZERO, dt);
        if let Some(Leap { direction, progress }) = effort.leap {
            let reached = progress + dt / wall.leap_time;
            // Quick off the mark, and slowing into the catch.
            let covered = |progress: f32| super::transit::pace(progress.min(1.0), [1.5, 0.0]) * wall.leap_distance;
            travel = direction * (covered(reached) - covered(progress));
            time_left = (reached - 1.0).max(0.0) * wall.leap_time;
            *effort =
                Effort { velocity: Vec2::ZERO, leap: (reached < 1.0).then_some(Leap { direction, progress: reached }) };
        }
        let wanted = stick.clamp_length_max(1.0) * top_speed;
        let rate = if wanted == Vec2::ZERO { wall.braking } else { wall.acceleration };
        let (velocity, stepped) = accelerate(effort.velocity.extend(0.0), wanted.extend(0.0), rate, time_left);
        effort.velocity = velocity.truncate();
        (travel + stepped.truncate()).clamp_length_max(0.7 * self.config.max_speed * dt)
    }
}

pub(super) fn allowed(hit: &Hit, needs: Allows) -> Result<(), Refusal> {
    if hit.allows.contains(needs) { Ok(()) } else { Err(Refusal::Unclimbable) }
}

pub(super) fn unless(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}
