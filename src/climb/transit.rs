//! Timed moves along a route: attaching, catching, mantling, vaulting, climbing down and standing up.

use super::climber::Climber;
use super::route::Route;
use super::state::{Effort, Hang, Lip, Mode, Then, Transit, Wall};
use super::{Drive, Refusal};
use crate::event::{Event, Move, ReleaseReason};
use crate::math::angle_between_rotations;
use crate::mover::Guide;
use crate::query::{Anchor, SurfaceId};
use crate::smoothing::ease;
use glam::{Quat, Vec3};

/// The fastest that [`pace`] goes, as a multiple of its mean.
const PEAK_PACE: f32 = 1.6;

/// A move that has been checked against the world, and can be started.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub kind: Move,
    pub route: Route,
    pub rotation: Quat,
    pub duration: f32,
    pub lip: Option<Lip>,
    pub surface: SurfaceId,
    pub then: Then,
}

/// The share of the way covered at `progress`, for the given speeds at the ends: a cubic Hermite curve.
pub(super) fn pace(progress: f32, [start, end]: [f32; 2]) -> f32 {
    let left = 1.0 - progress;
    ease(progress) + progress * left * (start * left - end * progress)
}

impl Transit {
    pub fn share(&self) -> f32 {
        pace(self.progress, self.end_paces)
    }

    /// The share of the move by which the body has turned. It must be upright before it crosses a lip.
    fn turning_share(kind: Move) -> f32 {
        if matches!(kind, Move::Attach | Move::Catch | Move::Climb) { 1.0 } else { 0.5 }
    }

    fn progress_at(&self, share: f32) -> f32 {
        let bisect = |(low, high): (f32, f32), _| {
            let middle = 0.5 * (low + high);
            if pace(middle, self.end_paces) < share { (middle, high) } else { (low, middle) }
        };
        (0..20).fold((self.progress, 1.0), bisect).1
    }
}

impl Climber<'_> {
    pub fn hold(&mut self, surface: SurfaceId) {
        Anchor::hold(&mut self.state.anchor, &self.scene.scout, surface);
    }

    /// Starts a move, unless the casts ran out while it was planned: a part of it was then never looked at.
    pub fn begin(&mut self, plan: Plan) {
        if self.scene.scout.is_spent() {
            self.refusal = Some(Refusal::Blocked);
            return;
        }
        let Plan { kind, route, rotation, lip, then, .. } = plan;
        let length = route.length();
        let steady = kind == Move::Vault;
        let turn = angle_between_rotations(self.state.rotation, rotation) / Transit::turning_share(kind);
        let duration = (plan.duration.max(1e-3))
            .max(length * if steady { 1.1 } else { PEAK_PACE } / self.config.max_speed)
            .max(turn * PEAK_PACE / self.config.max_turn_rate);
        // Set off at the speed that the body already has along the route.
        let heading = (route.point(0.1, 0.0) - self.state.center).normalize_or_zero();
        let start_pace = (self.state.velocity.dot(heading) * duration / length.max(self.scene.slop)).clamp(0.0, 1.5);
        let end_paces = if steady { [1.0; 2] } else { [start_pace, 0.0] };

        self.hold(plan.surface);
        self.state.grounded = false;
        let turn = [self.state.rotation, rotation];
        self.state.mode = Mode::Transit(Transit { kind, route, turn, duration, progress: 0.0, end_paces, lip, then });
        if kind != Move::Climb {
            self.events.push(Event::Began(kind));
        }
    }

    pub fn follow(&mut self, mut transit: Transit, dt: f32) {
        let permitted = match transit.then {
            Then::Wall(_) => Some(self.may_climb()),
            Then::Hang => Some(self.may_hang()),
            Then::Stand { .. } => None,
        };
        let can_let_go = permitted.filter(|&permitted| transit.kind != Move::ClimbDown || !permitted);
        if can_let_go.is_some_and(|permitted| self.let_go_if_told(permitted, -self.forward())) {
            return;
        }
        let budget = self.config.max_speed * dt;
        let spare_time = self.make_progress(&mut transit, budget, dt);

        let [from, to] = transit.turn;
        let wanted = from.slerp(to, ease(transit.progress / Transit::turning_share(transit.kind))).normalize();
        let (start, max_angle) = (self.shell(), self.config.max_turn_rate * dt);
        let (mut shell, rotation) = self.turned(start, self.state.rotation, wanted, max_angle, 0.7 * budget);
        let goal = transit.route.point(transit.share(), self.state.capsule.radius);
        let delta = start.center + (goal - start.center).clamp_length_max(budget) - shell.center;
        let moved = self.scene.slide(&mut shell, delta, Guide::Free).is_ok();
        if moved && shell.center.distance(start.center) <= 1.05 * budget {
            (self.state.center, self.state.rotation) = (shell.center, rotation);
        }

        self.state.mode = Mode::Transit(transit);
        if self.state.center.distance(goal) > 2.0 * start.radius {
            self.release(ReleaseReason::Blocked, Vec3::ZERO);
        } else if transit.progress >= 1.0 {
            self.arrive(&transit, spare_time, budget - self.state.center.distance(start.center));
        }
    }

    /// Gives the time left over at the end of the move.
    fn make_progress(&self, transit: &mut Transit, budget: f32, dt: f32) -> f32 {
        let length = transit.route.length().max(self.scene.slop);
        let further_by = |distance: f32| transit.progress_at(transit.share() + distance / length);
        // Standing up from a wall has no clip of its own to follow.
        let reached = match if transit.kind == Move::Climb { Drive::Time } else { self.input.drive } {
            Drive::Time => transit.progress + dt / transit.duration,
            Drive::Progress(progress) => progress.max(transit.progress).min(further_by(0.9 * budget)),
            Drive::Displacement(motion) if motion == Vec3::ZERO => transit.progress,
            Drive::Displacement(motion) => further_by((motion.length() * dt / self.frame_dt).min(0.9 * budget)),
        };
        transit.progress = if reached > 1.0 - 1e-5 { 1.0 } else { reached };
        (reached - 1.0).max(0.0) * transit.duration
    }

    fn arrive(&mut self, transit: &Transit, spare_time: f32, spare_distance: f32) {
        match (transit.then, transit.lip) {
            (Then::Hang, Some(lip)) => {
                let hang = Hang {
                    lip,
                    braced: false,
                    up_was_released: false,
                    headway: Default::default(),
                    effort: Effort::default(),
                };
                self.state.mode = Mode::Hang(Hang { braced: self.feet_on_wall(&lip).contains(&true), ..hang });
                self.events.push(Event::Began(Move::Hang));
            }
            (Then::Stand { velocity, reason }, _) => {
                self.stand(reason, velocity, (velocity * spare_time).clamp_length_max(0.5 * spare_distance.max(0.0)))
            }
            (Then::Hang, None) => self.release(ReleaseReason::NothingToHold, Vec3::ZERO),
            (Then::Wall(normal), _) => {
                let wall = Wall::facing(normal);
                self.state.mode = Mode::Wall(wall);
                self.events.push(Event::Began(Move::Climb));
                if spare_time > 0.0 && spare_distance > self.config.wall.speed * spare_time * 4.0 {
                    self.climb(wall, spare_time);
                }
            }
        }
    }

    /// Hands back a body that has come to the ground, `overshoot` further on so that a run loses no part of a frame.
    fn stand(&mut self, reason: ReleaseReason, velocity: Vec3, overshoot: Vec3) {
        let scene = self.scene;
        let rest = |mut shell: crate::mover::Shell, reach: f32| {
            let soles = scene.soles(&shell);
            scene.find_ground(&mut shell, reach, soles, velocity).ok().flatten().map(|ground| (shell.center, ground))
        };
        let mut further = self.shell();
        let went_on = overshoot != Vec3::ZERO && scene.slide(&mut further, overshoot, Guide::Free).is_ok();
        let rested = (went_on.then(|| rest(further, overshoot.length())).flatten())
            .or_else(|| rest(self.shell(), 0.5 * scene.body.skin));
        let rested = rested.filter(|_| self.is_upright());
        if let Some((center, ground)) = rested {
            self.state.center = center;
            self.hold(ground.surface);
        }
        self.release(reason, velocity);
        self.state.grounded = rested.is_some();
    }
}
