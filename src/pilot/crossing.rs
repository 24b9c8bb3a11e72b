//! Steers a body over one link. The finder and the pilot both use this, so a link is crossed exactly as it was found.

use super::link::{Link, Technique};
use super::progress::{Progress, STALL_TIME};
use super::view::View;
use crate::character::CharacterInput;
use crate::frame::modes::{Mode, Move, ReleaseReason};
use crate::math::flatten;
use glam::{Vec2, Vec3};

/// Largest steering correction back to the link's line: tan(20°), which keeps a wall well inside the cone that starts a
/// climb.
const MAX_CORRECTION: f32 = 0.36;

/// Why crossing a link failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CrossingFailure {
    Stalled,
    LostHold,
}

/// Which way the stick points on a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Course {
    #[default]
    Up,
    Aside,
    Down,
    /// Going over a thin top. The way down its far side needs the stick to be let go first.
    Over,
    /// Falling from where a descent stalled.
    LetGo,
}

/// The state of a body that is crossing a link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Crossing {
    pub elapsed: f32,
    pub has_left_ground: bool,
    pub has_jumped: bool,
    pub course: Course,
    /// How many of the link's traverses are done.
    pub traversed: u8,
    /// Where it last leapt to get out of a stall.
    pub leapt_from: Option<Vec3>,
    /// Height above the link's start when the body was last not airborne.
    pub held_at: f32,
    /// Stall detectors, by priority: along the link, up, down, and toward the next traverse point. Progress in one
    /// resets those after it, so that moving in a loop never counts as progress.
    pub progress: [Progress; 4],
}

impl Crossing {
    /// How far the body has fallen.
    pub(super) fn fallen(&self, view: &View, link: &Link) -> f32 {
        if view.mode == Mode::Air { self.held_at + view.rise_to(link.start) } else { 0.0 }
    }

    /// Whether the link is done but for a short, clear walk to its end.
    pub(super) fn has_arrived(&self, view: &View, link: &Link) -> bool {
        // At another frame rate, a run off an edge lands up to a few radii from where it was found to.
        let near = view.radius * if self.has_left_ground { 5.0 } else { 1.5 };
        let (distance, rise) = (view.horizontal_to(link.end).length(), view.rise_to(link.end));
        let is_level = match view.mode {
            Mode::Ground => rise.abs() <= view.max_rise_over(distance).min(0.5 * view.height()),
            // A ledge under water that is higher than a step has yet to be climbed.
            Mode::Swim => link.moves.contains(Move::Swim) && rise.abs() <= view.max_rise_over(0.0).max(view.radius),
            _ => false,
        };
        if !is_level || distance > near || link.ends_on_ladder() {
            return false;
        }
        let (way, knees) = (link.end - view.feet, view.feet + view.up * (view.config.body.step_height + view.radius));
        let is_nearer_the_end = way.length() < view.feet.distance(link.start);
        is_nearer_the_end && way.try_normalize().is_none_or(|along| view.ray(knees, along, way.length()).is_none())
    }

    /// Whether the link ends on a ladder, and the body is there.
    pub(super) fn has_stopped_on_ladder(&self, view: &View, link: &Link) -> bool {
        view.mode == Mode::Ladder && link.ends_on_ladder() && self.next_traverse(link).is_none()
    }

    /// This frame's input. `timeout_dt` is the part of `dt` that counts toward the stall and overrun timers.
    pub(super) fn steer(
        &mut self,
        view: &View,
        link: &Link,
        dt: f32,
        timeout_dt: f32,
    ) -> Result<CharacterInput, CrossingFailure> {
        self.elapsed += timeout_dt;
        self.has_left_ground |= view.mode != Mode::Ground;
        if view.mode != Mode::Air {
            self.held_at = -view.rise_to(link.start);
        }
        let is_expected = |reason| match reason {
            ReleaseReason::Finished | ReleaseReason::ReachedFloor | ReleaseReason::TooShallow => true,
            _ => self.course == Course::LetGo,
        };
        if view.mode == Mode::Air && !view.release.is_none_or(is_expected) {
            return Err(CrossingFailure::LostHold);
        }

        self.choose_course(view, link, dt);
        let mut input = self.input_for_course(view, link, dt);
        if self.stalled_for(view, link, timeout_dt) > STALL_TIME {
            self.break_stall(view, link, &mut input)?;
            self.progress.iter_mut().for_each(|progress| progress.stalled_for = 0.0);
        }
        Ok(input)
    }

    fn next_traverse(&self, link: &Link) -> Option<Vec3> {
        link.traverses.get(usize::from(self.traversed)).copied().flatten()
    }

    fn choose_course(&mut self, view: &View, link: &Link, dt: f32) {
        let traverse = self.next_traverse(link);
        let is_level_with = |place| view.rise_to(place) < 0.25 * view.radius;
        let is_beside = |place| view.horizontal_to(place).dot(view.right()).abs() < 0.25 * view.radius;
        if let Some(place) = traverse.filter(|_| view.mode == Mode::Ladder && self.course != Course::Aside) {
            return self.choose_ladder_course(view, link, place, dt);
        }
        self.course = match self.course {
            _ if link.technique == Technique::ClimbDown && !self.has_left_ground => Course::Down,
            _ if matches!(view.mode, Mode::Ground | Mode::Swim) => Course::Up,
            _ if view.action == Some(Move::Cross) => Course::Over,
            Course::Over => Course::Down,
            Course::Up if view.is_holding() && traverse.is_some_and(is_level_with) => Course::Aside,
            Course::Aside if traverse.is_none_or(is_beside) => self.pass_traverse(link),
            course => course,
        };
    }

    /// Up or down to the height of `place`, and then toward it if it is to one side.
    fn choose_ladder_course(&mut self, view: &View, link: &Link, place: Vec3, dt: f32) {
        let (rise, climb_per_frame) = (view.rise_to(place), view.velocity.dot(view.up).abs() * dt);
        self.course = if rise.abs() > climb_per_frame.max(0.25 * view.radius) {
            if rise > 0.0 { Course::Up } else { Course::Down }
        } else if view.horizontal_to(place).dot(view.right()).abs() > view.radius {
            Course::Aside
        } else {
            self.pass_traverse(link)
        };
    }

    /// Advances to the next traverse point, and returns the course to take toward it.
    fn pass_traverse(&mut self, link: &Link) -> Course {
        self.traversed = self.traversed.saturating_add(1);
        self.progress = Default::default();
        if link.descends && self.next_traverse(link).is_none() { Course::Down } else { Course::Up }
    }

    fn input_for_course(&mut self, view: &View, link: &Link, dt: f32) -> CharacterInput {
        let velocity = if link.is_aimed { aimed_velocity(view, link) } else { line_following_velocity(view, link) };
        let mut input = view.input(velocity, link.direction);
        input.permissions = link.permissions;
        input.wall_movement = match (self.course, self.next_traverse(link)) {
            _ if self.has_stopped_on_ladder(view, link) => Vec2::ZERO,
            (Course::Aside, Some(place)) => Vec2::X * view.horizontal_to(place).dot(view.right()).signum(),
            (Course::Up | Course::Aside, _) => Vec2::Y,
            (Course::Down, _) => Vec2::NEG_Y,
            (Course::Over | Course::LetGo, _) => Vec2::ZERO,
        };
        input.request = self.course == Course::Up;
        if !input.request && view.mode != Mode::Ground {
            input.movement = Vec3::ZERO;
        }
        match link.technique {
            Technique::Push => {}
            Technique::ClimbDown => {
                input.let_go = !self.has_left_ground;
                // Where it can't be lowered over the edge, it must not walk off.
                let next_step = view.feet + link.direction * (view.radius + view.speed() * dt);
                if input.let_go && !view.has_footing(next_step, view.max_rise_over(view.radius)) {
                    input.movement = Vec3::ZERO;
                }
            }
            Technique::Jump | Technique::Grab => {
                let next_frame = (view.feet + view.velocity * dt - link.start).dot(link.direction);
                let is_due = link.take_off == 0.0 || next_frame >= link.take_off || view.mode == Mode::Air;
                input.jump = is_due && !self.has_jumped;
                self.has_jumped |= is_due;
                input.jump_held = view.mode != Mode::Swim;
                input.grab = link.technique == Technique::Grab && view.mode == Mode::Air;
            }
        }
        input
    }

    fn stalled_for(&mut self, view: &View, link: &Link, dt: f32) -> f32 {
        // Other moves finish without input, so they can't stall.
        let waits_for_stick = matches!(view.action, None | Some(Move::Climb | Move::Hang | Move::Ladder | Move::Swim));
        let dt = if waits_for_stick { dt } else { 0.0 };
        let offset = view.feet - link.start;
        let way_to =
            |place: Vec3| if view.mode == Mode::Ladder { place - view.feet } else { view.horizontal_to(place) };
        let to_traverse = self.next_traverse(link).map_or(0.0, |place| way_to(place).length());
        let values = [offset.dot(link.direction), offset.dot(view.up), -offset.dot(view.up), -to_traverse];
        let mut has_improved = false;
        for (progress, value) in self.progress.iter_mut().zip(values) {
            if has_improved {
                *progress = Progress::default();
            }
            has_improved |= progress.improves(value, 0.25 * view.radius, dt);
        }
        self.progress[3].stalled_for
    }

    fn break_stall(&mut self, view: &View, link: &Link, input: &mut CharacterInput) -> Result<(), CrossingFailure> {
        let is_a_new_stall = self.leapt_from.is_none_or(|from| from.distance(view.feet) > 2.0 * view.radius);
        match self.course {
            _ if !view.is_holding() => return Err(CrossingFailure::Stalled),
            Course::Down => (self.course, input.let_go) = (Course::LetGo, true),
            // The traverse point was recorded at the height of a stall, and this climb has stalled just below it.
            Course::Up if self.next_traverse(link).is_some_and(|place| view.rise_to(place) < 2.0 * view.radius) => {
                self.course = Course::Aside;
            }
            _ if link.leaps && is_a_new_stall => (self.leapt_from, input.jump) = (Some(view.feet), true),
            _ => return Err(CrossingFailure::Stalled),
        }
        Ok(())
    }
}

/// Pure pursuit of the link's line, with a look-ahead of two radii.
fn line_following_velocity(view: &View, link: &Link) -> Vec3 {
    let back_to_line = flatten(view.horizontal_to(link.start), link.direction);
    let correction = (back_to_line / (2.0 * view.radius)).clamp_length_max(MAX_CORRECTION);
    (link.direction + correction).normalize_or_zero() * link.speed
}

/// In the air, the velocity that arrives at the link's end just as the body falls to its height: `v = d / t + a t / 2`,
/// with `a` half the air acceleration. Going fast early and braking late leaves time to make up for a short take-off,
/// and lands slowly.
fn aimed_velocity(view: &View, link: &Link) -> Vec3 {
    let way = view.horizontal_to(link.end);
    match view.flight_time(view.velocity.dot(view.up), view.rise_to(link.end)) {
        Some(time) if view.mode == Mode::Air => {
            let top_speed = view.config.mover.top_speed(link.speed > view.config.mover.run_speed, false);
            let mean_speed = way.length() / time.max(1e-3);
            let braking = (0.25 * view.config.mover.air_acceleration * time).min(mean_speed);
            way.normalize_or_zero() * (mean_speed + braking).min(top_speed)
        }
        _ => way.normalize_or_zero() * link.speed,
    }
}
