//! Steers a body along one straight leg of a path.

use super::avoidance::QueueState;
use super::config::PilotConfig;
use super::progress::{Progress, STALL_TIME};
use super::view::View;
use crate::character::CharacterInput;
use crate::frame::modes::Mode;
use crate::math::{flatten, sqrt};
use core::f32::consts::LN_2;
use glam::Vec3;

/// Fraction of the traction that a stop is planned with. The rest is margin for the frame's delay.
const PLANNED_BRAKING: f32 = 0.5;
/// The cosine of 10 degrees: how squarely a body faces along a link before it sets off.
const LINED_UP: f32 = 0.985;

/// Patience multiplier while other characters are in the way.
pub(super) const CROWD_PATIENCE_SCALE: f32 = 5.0;
/// In a crowd, a corner counts as passed within this many radii, if the next one is in sight.
const CROWDED_CORNER: f32 = 6.0;
/// Speed fraction for backing away from a link while another character goes first.
const BACK_OFF_SPEED_FRACTION: f32 = 0.3;

/// How a leg ends.
#[derive(Clone, Copy)]
pub(super) enum Arrival {
    /// By turning toward this point.
    Corner(Vec3),
    Stop,
    /// At rest at a link's start, facing `direction`. `end` is the link's end.
    LineUp {
        direction: Vec3,
        end: Vec3,
    },
}

pub(super) enum WalkOutcome {
    Going(CharacterInput),
    Reached,
    Strayed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Walk {
    pub from: Vec3,
    /// Where the body last stood or swam.
    pub stood_at: Vec3,
    pub progress: Progress,
}

impl Walk {
    pub(super) fn from(from: Vec3) -> Self {
        Self { from, stood_at: from, progress: Progress::default() }
    }

    pub(super) fn steer(
        &mut self,
        view: &View,
        to: Vec3,
        ending: Arrival,
        config: &PilotConfig,
        dt: f32,
    ) -> WalkOutcome {
        let is_crowded = view.is_crowded();
        // A crowd pushes it off its line. With the target in sight, restart the line from here instead of returning to
        // it.
        if is_crowded && view.mode == Mode::Ground && view.has_line_of_sight(to) {
            self.from = view.feet;
        }
        let (radius, way, line) = (view.radius, view.horizontal_to(to), flatten(to - self.from, view.up));
        let (distance, along) = (way.length(), line.normalize_or_zero());
        let remaining_on_line = way.dot(along).clamp(0.0, line.length());
        let off_line = (way - along * remaining_on_line).length();
        if view.mode != Mode::Air {
            self.stood_at = view.feet;
        }
        let is_at_other_level =
            view.mode == Mode::Ground && distance < 1.5 * radius && view.rise_to(to).abs() > 0.5 * view.height();
        let has_fallen = view.rise_to(self.stood_at) > view.height();
        if off_line > view.height() || has_fallen || is_at_other_level || view.is_holding() {
            return WalkOutcome::Strayed;
        }

        // A swimmer passes a corner at any depth, but dives or comes up to where it is to stop.
        let rise = if view.mode == Mode::Swim { view.rise_to(to) } else { 0.0 };
        let depth_to_go = if let Arrival::Corner(_) = ending { 0.0 } else { (rise.abs() - 0.5 * radius).max(0.0) };
        let stop_distance = sqrt((config.stop_distance * config.stop_distance - rise * rise).max(0.0));
        let queue =
            if let Arrival::LineUp { end, .. } = ending { view.queue_state(to, end) } else { QueueState::First };
        // Caution falls to zero as it waits, and it then pushes through. Progress must then be a whole body's width to
        // count, and the stir that it causes is no sign that the queue moves.
        let caution = (1.0 - 2.0 * self.progress.stalled_for / config.patience.max(dt)).max(0.0);
        let timeout_dt = match queue {
            QueueState::Wait { is_moving: true } if caution > 0.0 => -self.progress.stalled_for,
            QueueState::First if !is_crowded => dt,
            _ => dt / CROWD_PATIENCE_SCALE,
        };
        let margin = if is_crowded && caution == 0.0 { 2.0 } else { 0.25 };
        self.progress.improves(-distance - depth_to_go, margin * radius, timeout_dt);
        let is_queueing = matches!(queue, QueueState::Wait { .. }) && caution > 0.0;
        let is_kept_short = match ending {
            Arrival::Stop if stop_distance > 0.0 && distance < stop_distance + 0.25 * radius => true,
            Arrival::Stop if view.is_hemmed_in(to, stop_distance, caution == 0.0) => true,
            Arrival::Corner(next)
                if is_crowded && distance < CROWDED_CORNER * radius && view.has_line_of_sight(next) =>
            {
                true
            }
            _ => distance < 1.5 * radius && self.progress.stalled_for > STALL_TIME,
        };
        let is_there = !is_queueing && (distance < 0.25 * radius && depth_to_go == 0.0 || is_kept_short);
        let has_stopped = view.mode != Mode::Air && (view.is_at_rest() || is_kept_short);
        let is_over = match ending {
            Arrival::Corner(_) => is_there || distance < 1.5 * radius && remaining_on_line <= 0.5 * view.speed() * dt,
            Arrival::Stop => is_there && has_stopped,
            Arrival::LineUp { direction, .. } => {
                is_there && has_stopped && flatten(view.forward, view.up).normalize_or_zero().dot(direction) > LINED_UP
            }
        };
        if is_over {
            return WalkOutcome::Reached;
        }

        if let Some(aside) = matches!(ending, Arrival::Stop).then(|| view.give_way(to)).flatten() {
            return WalkOutcome::Going(view.input(aside, way));
        }

        // Pure pursuit: head for the point of the line that is a look-ahead further on.
        let look_ahead = 2.0 * radius + view.speed() * dt;
        let heading = (way - along * (remaining_on_line - look_ahead).max(0.0)).normalize_or_zero();
        let look = match ending {
            Arrival::LineUp { direction, .. } if distance < 3.0 * radius => direction,
            _ if distance < radius => flatten(view.forward, view.up),
            _ => heading,
        };
        let (goal, room) = match ending {
            Arrival::Corner(_) => (None, distance),
            _ if is_queueing => (None, view.distance_to_queue(to)),
            Arrival::Stop => (Some(to), (distance - stop_distance).min(view.room_to(to))),
            Arrival::LineUp { .. } => (Some(to), distance),
        };
        if view.mode == Mode::Swim {
            let velocity = view.avoid(swimming_velocity(view, heading, room, ending, config, dt), goal, caution);
            let input = view.swim_input(velocity, look, config.sprint);
            let dives = rise < 0.0 && depth_to_go > 0.0 && distance < 1.5 * radius;
            return WalkOutcome::Going(CharacterInput { crouch: dives, jump_held: rise > radius, ..input });
        }
        let top_speed = config.pace * view.config.mover.top_speed(config.sprint, false);
        let exit_speed = match ending {
            Arrival::Corner(next) => corner_speed(view, along, flatten(next - to, view.up)),
            Arrival::Stop | Arrival::LineUp { .. } => 0.0,
        };
        let mut speed = top_speed.min(approach_speed(view, room.max(0.0), exit_speed, dt));
        let stopping_distance = view.speed() * (view.speed() / (2.0 * view.traction).max(f32::MIN_POSITIVE) + dt);
        if view.mode == Mode::Ground && !has_floor_ahead(view, heading, distance.min(stopping_distance + radius)) {
            speed = 0.0;
        }
        let crouch = view.mode == Mode::Ground && must_duck(view, heading, distance.min(stopping_distance + radius));
        let back = -way.normalize_or_zero() * (BACK_OFF_SPEED_FRACTION * top_speed);
        let velocity = match room < -0.5 * radius && view.may_swerve(back) {
            true => back,
            false => view.avoid(heading * speed, goal, caution),
        };
        // It faces into a swerve, but does not turn its back on the way.
        let look = if look == heading { (velocity + heading * (0.5 * top_speed)).normalize_or(look) } else { look };
        WalkOutcome::Going(CharacterInput { crouch, ..view.input(velocity, look) })
    }
}

/// A swimmer can't brake: drag pulls its velocity toward the input's with time constant `τ`. Asking for `d / τ - v`
/// gives a critically damped spring to the stopping point.
fn swimming_velocity(
    view: &View,
    heading: Vec3,
    distance: f32,
    ending: Arrival,
    config: &PilotConfig,
    dt: f32,
) -> Vec3 {
    let swim = &view.config.climb.swim;
    let top_speed = config.pace * if config.sprint { swim.sprint_speed } else { swim.speed };
    // `τ` must span several frames, or the spring oscillates.
    let lag = (swim.drag_half_life / LN_2).max(4.0 * dt);
    match ending {
        Arrival::Corner(_) => heading * top_speed.min(distance.max(view.radius) / lag),
        _ => (heading * distance / lag - flatten(view.velocity, view.up)).clamp_length_max(top_speed),
    }
}

/// The top speed through a corner of angle `θ`. It overshoots by at most a third of a radius,
/// `(v sin θ)² / 2a = r / 3`, and can still stop within the next leg.
fn corner_speed(view: &View, along: Vec3, onward: Vec3) -> f32 {
    let turn = onward.normalize_or_zero();
    let sine = if along.dot(turn) > 0.0 { along.cross(turn).length() } else { 1.0 };
    let cornering = sqrt(2.0 * view.traction * view.radius / 3.0) / sine.max(1e-3);
    cornering.min(sqrt(2.0 * PLANNED_BRAKING * view.traction * onward.length()))
}

/// The speed from which braking reaches `exit_speed` in `distance`: `v² = exit² + 2 a d`. Capped so that the speed
/// above `exit_speed` covers at most half of the distance in a frame.
fn approach_speed(view: &View, distance: f32, exit_speed: f32, dt: f32) -> f32 {
    let braking = sqrt(exit_speed * exit_speed + 2.0 * PLANNED_BRAKING * view.traction * distance);
    braking.min(exit_speed + 0.5 * distance / dt)
}

fn has_floor_ahead(view: &View, heading: Vec3, distance: f32) -> bool {
    view.has_footing(view.feet + heading * distance, view.max_rise_over(distance) + view.config.body.snap_distance)
}

/// Whether something ahead blocks the head when standing, but not when crouched.
fn must_duck(view: &View, heading: Vec3, distance: f32) -> bool {
    let head_at =
        |height: f32| view.sweep_sphere(view.feet + view.up * (height - 0.8 * view.radius), heading, distance);
    head_at(view.height()).is_some_and(|standing| {
        head_at(view.config.mover.crouch_height).is_none_or(|crouching| crouching > standing + view.radius)
    })
}
