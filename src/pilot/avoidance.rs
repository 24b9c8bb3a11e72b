//! Local avoidance: sampled velocity obstacles, queueing for links, and stopping at a crowded goal.

use super::view::View;
use crate::frame::modes::Mode;
use crate::math::{cos, degrees, flatten, sin, sqrt};
use crate::query::Neighbor;
use core::f32::consts::PI;
use glam::Vec3;

/// Time horizon for collisions, in seconds. Shorter swerves late; longer dodges people who are only passing.
const HORIZON: f32 = 1.0;
/// Preferred gap when passing another character, in radii.
const CLEARANCE: f32 = 0.5;
/// Two characters with a smaller gap than this count as touching, in radii.
const TOUCHING: f32 = 1.0;
/// The body's lag behind its input, in seconds. The passing gap grows by closing speed × this.
const REACTION_TIME: f32 = 0.04;
/// Speed fraction for pushing past someone who must give way.
const PUSH_SPEED_FRACTION: f32 = 0.5;
/// Sampled headings, in degrees to the right of the wanted velocity.
const SAMPLE_ANGLES: [f32; 11] = [0.0, 12.0, -12.0, 25.0, -25.0, 40.0, -40.0, 60.0, -60.0, 85.0, -85.0];
const SPEED_FRACTIONS: [f32; 3] = [1.0, 0.6, 0.3];
/// Cost of an immediate collision at full speed. Costs are relative to standing still, which is 1.
const COLLISION_COST: f32 = 4.0;
/// Cost of changing velocity by the full speed. Prevents dithering.
const CHANGE_COST: f32 = 0.15;
/// Cost of passing on the left, so that two who meet both keep right.
const LEFT_COST: f32 = 0.03;
/// Extra cost of standing still on the final leg, where those in the way have stopped for good and must be passed.
const WAITING_COST: f32 = 0.35;
/// The most characters that a line-of-sight ray passes through.
const MAX_SEEN_THROUGH: usize = 8;
/// How many of the best velocities are tried against walls and edges.
const MAX_TRIES: usize = 4;
/// How far from a link's start the next in line waits, in radii: room for the first to line up and set off.
const QUEUE_DISTANCE: f32 = 4.5;
/// A character within this many radii of a link's start is in its queue.
const AT_START: f32 = 3.0;
/// So is one that faces the start: `forward · direction to the start` is over this, which is 60 degrees.
const FACING: f32 = 0.5;
/// How far ahead of a leader its followers clear the way, in radii, and their speed as a fraction of a run.
const LANE_LENGTH: f32 = 10.0;
const GIVE_WAY_SPEED_FRACTION: f32 = 0.5;
/// Upper bound on the spacing of characters in a packed crowd, in radii.
const SPACING: f32 = 3.0;

/// Its state in the queue for a link.
pub(super) enum QueueState {
    First,
    /// Someone else goes first.
    Wait {
        is_moving: bool,
    },
}

impl View<'_> {
    fn soles_of(&self, other: &Neighbor) -> Vec3 {
        other.center - self.up * (0.5 * other.capsule.height)
    }

    /// Neighbours whose capsules overlap its own in height.
    fn level_neighbors(&self) -> impl Iterator<Item = &Neighbor> + Clone {
        self.neighbors().filter(|it| (-it.capsule.height..self.height()).contains(&self.rise_to(self.soles_of(it))))
    }

    fn gap_to(&self, other: &Neighbor) -> f32 {
        self.horizontal_to(other.center).length() - self.radius - other.capsule.radius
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
        let occupants = self.level_neighbors().filter(|it| self.occupies(it, goal));
        occupants.map(|it| (self.gap_to(it) - CLEARANCE * self.radius).max(0.0)).fold(f32::MAX, f32::min)
    }

    /// Whether others stop it getting nearer to `goal`: someone stands there, and it is touching the crowd round them.
    /// Until it `has_tried` to go round, that crowd must fill a half disc, not just a line. With a `stop_distance`, the
    /// disc is hollow.
    pub fn is_hemmed_in(&self, goal: Vec3, stop_distance: f32, has_tried: bool) -> bool {
        let (way, distance) = self.horizontal_to(goal).normalize_and_length();
        let is_in_the_way = |it: &Neighbor| {
            self.gap_to(it) < TOUCHING * self.radius
                && self.horizontal_to(it.center).normalize_or_zero().dot(way) > 0.5
                && (it.velocity - self.carried_velocity).dot(way) < self.radius
        };
        if self.rise_to(goal).abs() > self.max_rise_over(distance) || !self.level_neighbors().any(is_in_the_way) {
            return false;
        }
        let (mut is_occupied, mut nearer) = (stop_distance > 0.0, 0.0);
        self.each_neighbor(goal, distance, |it| {
            is_occupied |=
                self.occupies(it, goal) && (it.desired_velocity - self.carried_velocity).length() < self.radius;
            nearer += f32::from(flatten(it.center - goal, self.up).length() < distance);
        });
        let [outer, inner] = [distance, stop_distance].map(|it| it / (SPACING * self.radius));
        let rows = outer - inner;
        is_occupied && nearer >= if has_tried || rows < 1.0 { rows } else { 0.5 * PI * rows * (outer + inner) }
    }

    /// The velocity that takes it out of the path of whoever stands at its `goal` and wants to leave. Otherwise
    /// followers would box their leader in.
    pub fn give_way(&self, goal: Vec3) -> Option<Vec3> {
        let (mut leader, speed) = (None, GIVE_WAY_SPEED_FRACTION * self.config.mover.run_speed);
        if self.mode != Mode::Ground || self.level_neighbors().next().is_none() {
            return None;
        }
        self.each_neighbor(goal + self.up * self.radius, self.radius, |it| {
            let (way, wanted_speed) =
                flatten(it.desired_velocity - self.carried_velocity, self.up).normalize_and_length();
            let offset = -self.horizontal_to(it.center);
            let is_in_its_lane = (0.0..LANE_LENGTH * self.radius).contains(&offset.dot(way))
                && flatten(offset, way).length() < (1.0 + TOUCHING) * self.radius + it.capsule.radius;
            if wanted_speed > self.radius
                && is_in_its_lane
                && self.occupies(it, goal)
                && self.rise_to(goal).abs() < self.height()
            {
                leader = Some((way, offset));
            }
        });
        let (way, offset) = leader?;
        let right = self.config.body.axes.right_of(way, self.up);
        let aside = right * offset.dot(right).signum();
        // At a roof's edge it can only go sideways, and in a corridor only back.
        let escapes = [2.0 * aside + way, aside, aside - way, way, -aside];
        escapes.into_iter().map(|it| it.normalize() * speed).find(|&it| self.may_swerve(it))
    }

    /// The nearest to a link's `start` goes first, once whoever is on the link is clear of it or going away.
    pub fn queue_state(&self, start: Vec3, end: Vec3) -> QueueState {
        let (own, zone) = (start.distance(self.feet), QUEUE_DISTANCE * self.radius);
        let (mut has_to_wait, mut is_moving) = (false, false);
        if own > zone + 2.0 * self.height() {
            return QueueState::First;
        }
        let (along, length) = (end - start).normalize_and_length();
        self.each_neighbor(start, length.max(own), |it| {
            let (soles, velocity) = (self.soles_of(it), it.velocity - self.carried_velocity);
            let (offset, distance) = (soles - start, soles.distance(start));
            let is_ahead = if it.is_pushable {
                let is_nearer = (distance, soles.to_array()) < (own, self.feet.to_array());
                // A bystander is in no queue, or a leader would wait for its own followers.
                let is_bound_for_it = distance < AT_START * self.radius || it.forward.dot(-offset) > FACING * distance;
                is_nearer && is_bound_for_it && offset.dot(self.up).abs() < self.height()
            } else {
                let is_on_it = flatten(offset, along).length() < zone && offset.dot(along) < length + self.radius;
                is_on_it && (distance < self.height() + self.radius || velocity.dot(along) < 0.0)
            };
            has_to_wait |= is_ahead;
            is_moving |= is_ahead && distance < zone + self.height() && velocity.length() > self.radius;
        });
        if has_to_wait { QueueState::Wait { is_moving } } else { QueueState::First }
    }

    /// Distance to its waiting spot for a link. Negative if it is too close, and so blocks whoever goes first.
    pub fn distance_to_queue(&self, start: Vec3) -> f32 {
        self.horizontal_to(start).length() - QUEUE_DISTANCE * self.radius
    }

    /// The velocity nearest to `wanted` that avoids the others on the way to `goal`. `caution` (0 to 1) scales the
    /// collision cost: at 0 it walks into them.
    pub fn avoid(&self, wanted: Vec3, goal: Option<Vec3>, caution: f32) -> Vec3 {
        let (ahead, speed) = wanted.normalize_and_length();
        let others = self
            .level_neighbors()
            .filter(|it| self.is_behind(it, ahead) && goal.is_none_or(|goal| !self.occupies(it, goal)));
        let horizon = goal.map_or(HORIZON, |goal| HORIZON.min(self.horizontal_to(goal).length() / speed));
        let collision_risk =
            |velocity: Vec3| others.clone().map(|it| self.collision_risk(it, velocity, horizon)).fold(0.0, f32::max);
        if speed == 0.0 || collision_risk(wanted) == 0.0 {
            return wanted;
        }
        let (right, now) = (self.config.body.axes.right_of(ahead, self.up), flatten(self.velocity, self.up));
        let cost = |velocity: Vec3| {
            let lost = speed - velocity.dot(ahead) + CHANGE_COST * velocity.distance(now);
            (lost + COLLISION_COST * caution * collision_risk(velocity)) / speed
                + LEFT_COST * f32::from(velocity.dot(right) < 0.0)
        };
        let waiting_cost = WAITING_COST * f32::from(goal.is_some());
        let mut samples = SAMPLE_ANGLES.map(|angle| {
            let way = ahead * cos(degrees(angle)) + right * sin(degrees(angle));
            let candidates = SPEED_FRACTIONS.map(|fraction| {
                (cost(way * (speed * fraction)) + waiting_cost * (1.0 - fraction), way * (speed * fraction))
            });
            candidates.into_iter().fold(candidates[0], |best, next| if next.0 < best.0 { next } else { best })
        });
        samples.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        let standing = cost(Vec3::ZERO) + waiting_cost;
        let mut best = samples.into_iter().take(MAX_TRIES).filter(|(cost, _)| *cost < standing).map(|it| it.1);
        let best = best.find(|it| it.normalize().dot(ahead) > 0.999 || self.may_swerve(*it)).unwrap_or_default();
        let mut blockers = others.clone().filter(|it| {
            self.gap_to(it) < 2.0 * TOUCHING * self.radius && self.collision_risk(it, wanted, horizon) > 0.0
        });
        let is_held_up = best.dot(ahead) < 0.5 * PUSH_SPEED_FRACTION * speed && blockers.clone().next().is_some();
        if is_held_up && blockers.all(|it| self.has_right_of_way(it, ahead)) {
            wanted * PUSH_SPEED_FRACTION
        } else {
            best
        }
    }

    /// Whether `other` is in front, and so must be avoided. Of two going the same way only the one behind avoids, so
    /// that they never wedge each other in a door.
    fn is_behind(&self, other: &Neighbor, ahead: Vec3) -> bool {
        let is_alongside = other.forward.dot(ahead) > 0.0 && self.gap_to(other) < 2.0 * TOUCHING * self.radius;
        self.horizontal_to(other.center).dot(if is_alongside { ahead + other.forward } else { ahead }) > 0.0
    }

    /// It has priority over an idle character who has room to move. Head-on, a fixed world direction breaks the tie.
    fn has_right_of_way(&self, other: &Neighbor, ahead: Vec3) -> bool {
        let is_near_it = |third: &Neighbor| {
            let apart = third.center.distance(other.center) - third.capsule.radius - other.capsule.radius;
            third.surface != other.surface && apart < 2.0 * TOUCHING * self.radius && self.is_behind(third, ahead)
        };
        let is_idle = (other.desired_velocity - self.carried_velocity).length() < self.radius
            && !self.level_neighbors().any(is_near_it);
        // Levels tend to be axis-aligned, so the tie-break direction is not.
        let (one, another) = self.up.any_orthonormal_pair();
        is_idle || other.forward.dot(ahead) < 0.0 && (ahead - other.forward).dot(2.0 * one + another) > 0.0
    }

    /// Impact speed against `other` × `(1 - time of impact / horizon)`. Zero if they miss.
    fn collision_risk(&self, other: &Neighbor, velocity: Vec3, horizon: f32) -> f32 {
        let (offset, closing) =
            (self.horizontal_to(other.center), flatten(velocity + self.carried_velocity - other.velocity, self.up));
        let inflated_radius = (1.0 + CLEARANCE) * self.radius + other.capsule.radius + REACTION_TIME * closing.length();
        // Time of impact: the first root of |offset - closing × t| = inflated_radius.
        let (a, b, c) = (
            closing.length_squared(),
            closing.dot(offset),
            offset.length_squared() - inflated_radius * inflated_radius,
        );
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
        let (there, tolerance) = (self.feet + way * distance, self.max_rise_over(distance).min(0.5 * self.height()));
        self.has_line_of_sight(there) && self.ray(there + self.up * tolerance, -self.up, 2.0 * tolerance).is_some()
    }

    /// Line of sight at waist height to a body with its soles at `place`, ignoring other characters.
    pub fn has_line_of_sight(&self, place: Vec3) -> bool {
        let ((way, distance), waist) =
            ((place - self.feet).normalize_and_length(), self.feet + self.up * (0.5 * self.height()));
        let mut covered = 0.0;
        for _ in 0..MAX_SEEN_THROUGH {
            let Some(hit) = self.ray(waist + way * covered, way, distance - covered) else { return true };
            let mut beyond = None;
            self.each_neighbor(waist + way * (covered + hit.distance), self.radius, |it| {
                let far_side = 2.0 * (it.center - waist).dot(way) - (covered + hit.distance);
                beyond = beyond.or((it.surface == hit.surface).then_some(far_side));
            });
            let Some(beyond) = beyond else { break };
            covered = beyond.max(covered + hit.distance) + self.config.body.skin;
        }
        false
    }
}
