//! Steering among other characters: sampled velocity obstacles, queues, and a goal that is surrounded.

use super::view::View;
use crate::math::{cos, degrees, flatten, sin, sqrt};
use crate::query::Neighbor;
use core::f32::consts::PI;
use glam::Vec3;

/// How far ahead a collision counts, in seconds. Shorter swerves late; longer shies from people who are only passing.
const HORIZON: f32 = 1.0;
/// The gap that it tries to pass at, and the gap within which two are up against each other, in radii.
const CLEARANCE: f32 = 0.5;
const TOUCHING: f32 = 1.0;
/// The first of those grows by what two close by in this many seconds, which a body takes to answer the stick.
const REACTION_TIME: f32 = 0.04;
/// The share of its speed at which it presses on someone who must give way.
const PRESSING: f32 = 0.5;
/// The turns that are tried, to the right, and the shares of its speed.
const TURNS: [f32; 11] = [0.0, 12.0, -12.0, 25.0, -25.0, 40.0, -40.0, 60.0, -60.0, 85.0, -85.0];
const PACES: [f32; 3] = [1.0, 0.6, 0.3];
/// What a velocity costs, where standing still costs 1: for running at full speed into someone who is right there, for each full
/// speed of change, which stops dithering, and for passing on the left, so that two who meet agree.
const COLLISION_COST: f32 = 4.0;
const CHANGE_COST: f32 = 0.15;
const LEFT_COST: f32 = 0.03;
/// What standing costs on top of that near a goal, where those in the way have come to stay and must be gone round.
const WAITING_COST: f32 = 0.35;
/// How many people a line of sight goes through.
const MAX_SEEN_PAST: usize = 8;
/// How many of the best velocities are tried against walls and edges.
const MAX_TRIES: usize = 4;
/// How far from a link's start the next in line waits, in radii: room for the first to line up and set off.
const QUEUE_DISTANCE: f32 = 4.5;
/// The most space that each takes in a crowd, in radii.
const SPACING: f32 = 3.0;

/// What to do on the way to a link.
pub(super) enum Turn {
    Mine,
    /// With whether the line is moving.
    Wait(bool),
}

impl View<'_> {
    fn soles_of(&self, other: &Neighbor) -> Vec3 {
        other.center - self.up * (0.5 * other.capsule.height)
    }

    /// Those whose bodies are level with some part of its own.
    fn beside(&self) -> impl Iterator<Item = &Neighbor> + Clone {
        self.neighbors().filter(|it| (-it.capsule.height..self.height()).contains(&self.rise_to(self.soles_of(it))))
    }

    fn gap_to(&self, other: &Neighbor) -> f32 {
        self.across_to(other.center).length() - self.radius - other.capsule.radius
    }

    /// Whether anyone is near enough to hold it up: beside it, or over or under it on a wall.
    pub fn is_crowded(&self) -> bool {
        self.neighbors().any(|it| {
            let rise = self.rise_to(self.soles_of(it));
            self.gap_to(it) < 2.0 * TOUCHING * self.radius
                && (-it.capsule.height - self.radius..self.height() + self.radius).contains(&rise)
        })
    }

    fn occupies(&self, other: &Neighbor, place: Vec3) -> bool {
        let offset = place - self.soles_of(other);
        flatten(offset, self.up).length() < other.capsule.radius + self.radius
            && offset.dot(self.up).abs() < self.height()
    }

    /// How far it may walk toward a `goal` before it comes up to someone who stands there.
    pub fn room_to(&self, goal: Vec3) -> f32 {
        let occupants = self.beside().filter(|it| self.occupies(it, goal));
        occupants.map(|it| (self.gap_to(it) - CLEARANCE * self.radius).max(0.0)).fold(f32::MAX, f32::min)
    }

    /// Whether it is as near a `goal` as others let it get: someone is there, and it is up against the crowd round them. Until it
    /// `has_tried` to go round, that crowd must be packed, and not just a line.
    pub fn is_hemmed_in(&self, goal: Vec3, has_tried: bool) -> bool {
        let (way, distance) = self.across_to(goal).normalize_and_length();
        let is_in_the_way = |it: &Neighbor| {
            self.gap_to(it) < TOUCHING * self.radius
                && self.across_to(it.center).normalize_or_zero().dot(way) > 0.5
                && (it.velocity - self.carried).dot(way) < self.radius
        };
        if self.rise_to(goal).abs() > self.relief(distance) || !self.beside().any(is_in_the_way) {
            return false;
        }
        let (mut is_occupied, mut nearer) = (false, 0.0);
        self.each_neighbor(goal, distance, |it| {
            is_occupied |= self.occupies(it, goal) && (it.drive - self.carried).length() < self.radius;
            nearer += f32::from(flatten(it.center - goal, self.up).length() < distance);
        });
        let rows = distance / (SPACING * self.radius);
        is_occupied && nearer >= if has_tried || rows < 1.0 { rows } else { 0.5 * PI * rows * rows }
    }

    /// The nearest to a link's `start` goes first, once whoever is on the link is clear of it or going away.
    pub fn turn_at(&self, start: Vec3, end: Vec3) -> Turn {
        let (own, zone) = (start.distance(self.feet), QUEUE_DISTANCE * self.radius);
        let (mut has_to_wait, mut is_moving) = (false, false);
        if own > zone + 2.0 * self.height() {
            return Turn::Mine;
        }
        let (along, length) = (end - start).normalize_and_length();
        self.each_neighbor(start, length.max(own), |it| {
            let (soles, velocity) = (self.soles_of(it), it.velocity - self.carried);
            let (offset, distance) = (soles - start, soles.distance(start));
            let is_ahead = if it.is_free {
                let is_nearer = (distance, soles.to_array()) < (own, self.feet.to_array());
                is_nearer && offset.dot(self.up).abs() < self.height()
            } else {
                let is_on_it = flatten(offset, along).length() < zone && offset.dot(along) < length + self.radius;
                is_on_it && (distance < self.height() + self.radius || velocity.dot(along) < 0.0)
            };
            has_to_wait |= is_ahead;
            is_moving |= is_ahead && distance < zone + self.height() && velocity.length() > self.radius;
        });
        if has_to_wait { Turn::Wait(is_moving) } else { Turn::Mine }
    }

    /// How far it is from its place in the line for a link. That is negative if it is in the way of the first.
    pub fn distance_to_queue(&self, start: Vec3) -> f32 {
        self.across_to(start).length() - QUEUE_DISTANCE * self.radius
    }

    /// The velocity nearest to `wanted` that keeps clear of the others on the way to `goal`. With no `caution` it walks into them.
    pub fn avoid(&self, wanted: Vec3, goal: Option<Vec3>, caution: f32) -> Vec3 {
        let (ahead, speed) = wanted.normalize_and_length();
        let others =
            self.beside().filter(|it| self.is_led_by(it, ahead) && goal.is_none_or(|goal| !self.occupies(it, goal)));
        let horizon = goal.map_or(HORIZON, |goal| HORIZON.min(self.across_to(goal).length() / speed));
        let danger = |velocity: Vec3| others.clone().map(|it| self.danger(it, velocity, horizon)).fold(0.0, f32::max);
        if speed == 0.0 || danger(wanted) == 0.0 {
            return wanted;
        }
        let (right, now) = (self.config.body.axes.right_of(ahead, self.up), flatten(self.velocity, self.up));
        let cost = |velocity: Vec3| {
            let lost = speed - velocity.dot(ahead) + CHANGE_COST * velocity.distance(now);
            (lost + COLLISION_COST * caution * danger(velocity)) / speed
                + LEFT_COST * f32::from(velocity.dot(right) < 0.0)
        };
        let restless = WAITING_COST * f32::from(goal.is_some());
        let mut samples = TURNS.map(|turn| {
            let way = ahead * cos(degrees(turn)) + right * sin(degrees(turn));
            let paces = PACES.map(|pace| (cost(way * (speed * pace)) + restless * (1.0 - pace), way * (speed * pace)));
            paces.into_iter().fold(paces[0], |best, next| if next.0 < best.0 { next } else { best })
        });
        samples.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        let standing = cost(Vec3::ZERO) + restless;
        let mut best = samples.into_iter().take(MAX_TRIES).filter(|(cost, _)| *cost < standing).map(|it| it.1);
        let best = best.find(|it| it.normalize().dot(ahead) > 0.999 || self.may_swerve(*it)).unwrap_or_default();
        let mut blockers = others
            .clone()
            .filter(|it| self.gap_to(it) < 2.0 * TOUCHING * self.radius && self.danger(it, wanted, horizon) > 0.0);
        let is_held_up = best.dot(ahead) < 0.5 * PRESSING * speed && blockers.clone().next().is_some();
        if is_held_up && blockers.all(|it| self.has_right_of_way(it, ahead)) { wanted * PRESSING } else { best }
    }

    /// Of two who go the same way only the one behind takes care, so that they never wedge each other in a door.
    fn is_led_by(&self, other: &Neighbor, ahead: Vec3) -> bool {
        let is_alongside = other.forward.dot(ahead) > 0.0 && self.gap_to(other) < 2.0 * TOUCHING * self.radius;
        self.across_to(other.center).dot(if is_alongside { ahead + other.forward } else { ahead }) > 0.0
    }

    /// Over one who only stands about, and by the compass over one who comes the other way.
    fn has_right_of_way(&self, other: &Neighbor, ahead: Vec3) -> bool {
        let is_near_it = |third: &Neighbor| {
            let apart = third.center.distance(other.center) - third.capsule.radius - other.capsule.radius;
            third.surface != other.surface && apart < 2.0 * TOUCHING * self.radius && self.is_led_by(third, ahead)
        };
        let is_idle = (other.drive - self.carried).length() < self.radius && !self.beside().any(is_near_it);
        // Levels are built along their axes, so this is askew.
        let (one, another) = self.up.any_orthonormal_pair();
        is_idle || other.forward.dot(ahead) < 0.0 && (ahead - other.forward).dot(2.0 * one + another) > 0.0
    }

    /// The speed at which it would run into `other`, less the later that is.
    fn danger(&self, other: &Neighbor, velocity: Vec3, horizon: f32) -> f32 {
        let (offset, closing) =
            (self.across_to(other.center), flatten(velocity + self.carried - other.velocity, self.up));
        let reach = (1.0 + CLEARANCE) * self.radius + other.capsule.radius + REACTION_TIME * closing.length();
        // The first root of |offset - closing t| = reach.
        let (a, b, c) = (closing.length_squared(), closing.dot(offset), offset.length_squared() - reach * reach);
        if b <= 0.0 || b * b <= a * c {
            return 0.0;
        }
        let time = ((b - sqrt(b * b - a * c)) / a).max(0.0);
        closing.dot((offset - closing * time).normalize_or_zero()).max(0.0) * (1.0 - time / horizon).max(0.0)
    }

    /// Whether there is floor and no wall for as far as it takes to stop from `velocity`.
    pub fn may_swerve(&self, velocity: Vec3) -> bool {
        let (way, speed) = velocity.normalize_and_length();
        let distance = 2.0 * self.radius + speed * speed / (2.0 * self.traction).max(f32::MIN_POSITIVE);
        let (there, tolerance) = (self.feet + way * distance, self.relief(distance).min(0.5 * self.height()));
        self.sees(there) && self.ray(there + self.up * tolerance, -self.up, 2.0 * tolerance).is_some()
    }

    /// Whether nothing but people is between its waist and that of a body with its soles at `place`.
    pub fn sees(&self, place: Vec3) -> bool {
        let ((way, distance), waist) =
            ((place - self.feet).normalize_and_length(), self.feet + self.up * (0.5 * self.height()));
        let mut covered = 0.0;
        for _ in 0..MAX_SEEN_PAST {
            let Some(hit) = self.ray(waist + way * covered, way, distance - covered) else { return true };
            let mut beyond = None;
            self.each_neighbor(waist + way * (covered + hit.distance), self.radius, |it| {
                let mirrored = 2.0 * (it.center - waist).dot(way) - (covered + hit.distance);
                beyond = beyond.or((it.surface == hit.surface).then_some(mirrored));
            });
            let Some(beyond) = beyond else { break };
            covered = beyond.max(covered + hit.distance) + self.config.body.skin;
        }
        false
    }
}
