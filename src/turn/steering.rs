//! One frame of turning: rotate with the support, choose a goal heading, and turn toward it.

use super::{Facing, Idle, TurnConfig, TurnInput, TurnState};
use crate::frame::event::{Event, Events, TurnClip};
use crate::frame::time::count_down;
use crate::math::smoothing::decay;
use crate::math::{arc, cos, degrees, heading, inverse_lerp_clamped, lerp, signed_angle, sin};
use crate::query::{Anchor, CheckedWorld, SurfaceId};
use core::f32::consts::{FRAC_PI_2, LN_2, PI, TAU};
use glam::Vec3;

/// The angle to the goal under which the heading snaps to it, in radians.
const ARRIVED: f32 = 2e-4;
/// A goal within this of straight behind gets a fixed turn direction, so that rounding does not pick it.
const BEHIND: f32 = degrees(2.0);
/// A goal that moves less than this in a frame is circling (an analogue stick or a mouse). Keys move it by 45° or more.
const MAX_CHASE_STEP: f32 = degrees(44.0);
/// How long a circling goal may pause, in seconds, as it does when input is sampled below the frame rate.
const CHASE_PAUSE: f32 = 0.1;
/// A turn in place is over within this of its goal.
const SETTLED: f32 = degrees(1.0);
/// The longest sub-step for following a circling goal, in seconds.
const CHASE_DT: f32 = 1.0 / 240.0;

pub(super) struct Steering<'a> {
    pub config: &'a TurnConfig,
    pub right_sign: f32,
    pub state: TurnState,
    pub events: Events,
}

impl Steering<'_> {
    pub fn tilt_to(&mut self, up: Vec3) {
        if up != self.state.up {
            let forward = heading(arc(self.state.up, up) * self.state.forward, up);
            (self.state.forward, self.state.up) = (forward.unwrap_or(up.any_orthonormal_vector()), up);
        }
    }

    pub fn ride(&mut self, queries: &CheckedWorld, support: Option<SurfaceId>, dt: f32) {
        let state = &mut self.state;
        match &mut state.anchor {
            Some(anchor) if Some(anchor.surface) == support => {
                if let Some(motion) = anchor.follow(queries, dt, f32::INFINITY).filter(|motion| !motion.is_still) {
                    state.forward = heading(motion.vector(state.forward), state.up).unwrap_or(state.forward);
                }
            }
            _ => {
                // A new support has already turned this frame, with no stored pose to compare, so use its angular
                // velocity.
                let spin =
                    support.and_then(|id| queries.surface(id)).map_or(0.0, |on| on.angular_velocity.dot(state.up));
                let spin = if spin != 0.0 && support.is_some_and(|id| queries.carries(id)) { spin } else { 0.0 };
                state.anchor = support.map(|surface| Anchor::new(queries, surface));
                self.rotate(spin * dt);
            }
        }
    }

    pub fn steer(&mut self, input: &TurnInput, dt: f32) {
        let config = self.config;
        let was_chasing = self.state.chase_left > 0.0;
        count_down(&mut self.state.chase_left, dt);
        let (goal, turning_time) = self.choose_goal(input, dt);
        let goal_moved = goal.map_or(0.0, |goal| self.aim_at(goal));
        self.watch_for_pivot(input);

        let rate = match (self.state.idle, input.grounded) {
            (_, false) => config.air_rate,
            (Idle::TurningInPlace, _) => config.in_place_rate,
            _ => lerp(
                config.rate,
                config.fast_rate,
                inverse_lerp_clamped(config.slow_speed, config.fast_speed, input.speed),
            ),
        };
        let wanted = self.state.remaining;
        let left = if config.snap {
            0.0
        } else if was_chasing && goal_moved != 0.0 {
            // The goal moved during the frame, not at its start, so spread its motion over sub-steps.
            let count = (turning_time / CHASE_DT) as u32 + 1;
            let (goal_step, sub_dt) = (goal_moved / count as f32, turning_time / count as f32);
            let eased = decay(config.half_life, sub_dt);
            (0..count)
                .fold(wanted - goal_moved, |left, _| self.angle_left_after(left + goal_step, rate, sub_dt, Some(eased)))
        } else {
            self.angle_left_after(wanted, rate, turning_time, None)
        };
        let left = if left.abs() < ARRIVED { 0.0 } else { left };
        self.rotate(wanted - left);

        // Easing trails a moving goal by a constant lag = goal rate × half-life / ln 2.
        let lag = (goal_moved.abs() / dt).min(rate) * config.half_life / LN_2;
        let state = &mut self.state;
        (state.remaining, state.yaw_rate) = (left % TAU, (wanted - left) / dt);
        if state.idle == Idle::TurningInPlace && left.abs() < SETTLED + lag {
            state.idle = Idle::Waiting(0.0);
        }
        let lean_weight = (state.yaw_rate / config.rate).clamp(-1.0, 1.0) * (input.speed / config.slow_speed).min(1.0);
        state.lean.step(if input.grounded { lean_weight * config.max_lean } else { 0.0 }, config.lean_half_life, dt);
        // Snap to zero: the spring never quite gets there, and a body sleeps only once its state stops changing.
        if lean_weight == 0.0 && state.lean.value.abs().max(state.lean.velocity.abs() * config.lean_half_life) < ARRIVED
        {
            state.lean = Default::default();
        }
    }

    /// The new goal if there is one, and how much of the frame is spent turning to it.
    fn choose_goal(&mut self, input: &TurnInput, dt: f32) -> (Option<Vec3>, f32) {
        let (movement, look) = (heading(input.movement, self.state.up), heading(input.look, self.state.up));
        let idle = core::mem::replace(&mut self.state.idle, Idle::Waiting(0.0));
        if !input.may_turn {
            self.state.remaining = 0.0;
            return (None, dt);
        }
        let at_rest = movement.is_none() && input.grounded;
        match (input.facing, idle, look) {
            (Facing::Camera | Facing::Movement, Idle::TurningInPlace, _) if at_rest => {
                self.state.idle = idle;
                (look.filter(|_| input.facing == Facing::Camera), dt)
            }
            (Facing::Movement, ..) => (movement, dt),
            (Facing::Camera, Idle::Waiting(waited), Some(look)) if at_rest => self.wait_to_turn(look, waited, dt),
            _ => (look, dt),
        }
    }

    fn wait_to_turn(&mut self, look: Vec3, waited: f32, dt: f32) -> (Option<Vec3>, f32) {
        let angle = self.shorter_way(signed_angle(self.state.forward, look, self.state.up));
        if wrap(angle - self.state.remaining).abs() <= self.config.in_place_angle {
            return (None, dt);
        }
        let overdue = waited + dt - self.config.in_place_delay;
        if overdue < 0.0 {
            self.state.idle = Idle::Waiting(waited + dt);
            return (None, dt);
        }
        self.state.idle = Idle::TurningInPlace;
        let clip = if angle.abs() > degrees(135.0) { TurnClip::Half } else { TurnClip::Quarter };
        self.events.push(Event::TurnedInPlace { angle: angle * self.right_sign, clip });
        (Some(look), overdue.min(dt))
    }

    /// Sets the remaining angle. Returns the angle that the goal moved by if it is circling, or else zero.
    fn aim_at(&mut self, goal: Vec3) -> f32 {
        let (angle, before) = (signed_angle(self.state.forward, goal, self.state.up), self.state.remaining);
        let moved = wrap(angle - before);
        let circles = moved.abs() > ARRIVED && moved.abs() < MAX_CHASE_STEP;
        if circles {
            self.state.chase_left = CHASE_PAUSE;
        }
        let runs_ahead = self.state.chase_left > 0.0 && moved.abs() < MAX_CHASE_STEP && moved * before > -ARRIVED;
        self.state.remaining = if runs_ahead { before + moved } else { self.shorter_way(angle) };
        if circles { moved } else { 0.0 }
    }

    /// Breaks the tie for a goal straight behind: keep the direction of the turn under way, or else turn right.
    fn shorter_way(&self, angle: f32) -> f32 {
        let side = if self.state.remaining.abs() > FRAC_PI_2 { self.state.remaining } else { self.right_sign };
        if angle.abs() > PI - BEHIND && angle * side < 0.0 { angle + TAU.copysign(side) } else { angle }
    }

    fn watch_for_pivot(&mut self, input: &TurnInput) {
        let (state, config) = (&mut self.state, self.config);
        let reversed = state.remaining.abs() >= config.pivot_angle;
        let running = input.grounded && input.speed >= config.pivot_speed && input.facing == Facing::Movement;
        if reversed && running && !state.pivoting {
            self.events.push(Event::Pivoted { angle: state.remaining * self.right_sign });
        }
        state.pivoting = reversed;
    }

    /// The angle left after `dt`, in closed form: linear at `rate`, then exponential once that is slower. `eased` is
    /// `decay(half_life, dt)`, if the caller has it.
    fn angle_left_after(&self, angle: f32, rate: f32, dt: f32, eased: Option<f32>) -> f32 {
        let easing_from = (rate * self.config.half_life / LN_2).min(angle.abs());
        let limited_for = (angle.abs() - easing_from) / rate;
        if dt <= limited_for {
            return angle - (rate * dt).copysign(angle);
        }
        let eased =
            eased.filter(|_| limited_for == 0.0).unwrap_or_else(|| decay(self.config.half_life, dt - limited_for));
        easing_from.copysign(angle) * (1.0 - eased)
    }

    fn rotate(&mut self, angle: f32) {
        let TurnState { forward, up, .. } = self.state;
        if angle != 0.0 {
            self.state.forward = heading(forward * cos(angle) + up.cross(forward) * sin(angle), up).unwrap_or(forward);
        }
    }
}

/// Wraps to [-π, π].
fn wrap(angle: f32) -> f32 {
    angle - TAU * libm::roundf(angle / TAU)
}
