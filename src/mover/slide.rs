//! Collide and slide.

use super::ground::share_on_slope;
use super::planes::{Plane, Planes};
use super::recover::Stuck;
use super::scene::{Scene, Shell};
use crate::math::flatten;
use crate::query::{Allows, Hit, Probe, Sweep};
use glam::Vec3;

const MAX_SWEEPS: usize = 5;

/// How a slide answers the surfaces it meets.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Guide {
    /// Go as near to the goal as they allow.
    Free,
    /// The same, but gain no height from them, and stop on ground.
    Fall,
    /// Keep the motion across `axis`, and rise and sink along it with the surface underneath, which starts with the
    /// normal `floor`. Surfaces that lean further from `axis` than `min_cos`, or lack `needs`, are walls.
    Along { axis: Vec3, floor: Vec3, min_cos: f32, needs: Allows },
}

/// What a slide met.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slid {
    /// What limits the velocity afterwards.
    pub limits: Planes,
    /// The wall met most squarely.
    pub wall: Option<Hit>,
    /// The last floor met, and the normal to walk along. For a fall it may be a crease between steep faces.
    pub floor: Option<(Hit, Vec3)>,
}

impl Scene<'_> {
    /// Moves `shell` by as much of `delta` as the world allows.
    pub fn slide(&self, shell: &mut Shell, delta: Vec3, guide: Guide) -> Result<Slid, Stuck> {
        // Relative to the start, to keep precision far from the origin.
        let (mut origin, mut at) = (shell.center, Vec3::ZERO);
        let (mut walls, mut slid) = (Planes::default(), Slid::default());
        let mut floor =
            Plane { normal: if let Guide::Along { floor, .. } = guide { floor } else { self.up }, offset: 0.0 };
        let mut goal = self.goal(delta, at, guide, &walls, floor, &mut slid.limits);

        for _ in 0..MAX_SWEEPS {
            let (direction, length) = (goal - at).normalize_and_length();
            if length <= 1e-3 * self.slop {
                break;
            }
            // Looking a skin ahead finds a wall that the shell rests on, however short the move.
            let hit = match self.sweep(Probe::Motion, shell, direction, length + self.body.skin) {
                Sweep::Overlap(overlap) => {
                    self.recover(shell, overlap)?;
                    origin = shell.center - at;
                    continue;
                }
                answer => answer.hit(),
            };
            let plane_of =
                |hit: &Hit| Plane::through(at + direction * hit.distance + hit.normal * self.slop, hit.normal);
            let Some(hit) = hit.filter(|hit| hit.distance < length || plane_of(hit).gap(goal) < -0.05 * self.slop)
            else {
                shell.center = origin + goal;
                break;
            };
            let mut plane = plane_of(&hit);
            at += direction * self.clear_distance(&hit, direction).min(length);
            shell.center = origin + at;
            // Worn slop is won back gently: all at once, it would shake a body that leans on a wall at a fine angle.
            plane.offset = plane.offset.min(plane.normal.dot(at) + 0.02 * (length + self.slop));

            match guide {
                Guide::Along { axis, min_cos, needs, .. }
                    if hit.normal.dot(axis) >= min_cos
                        && hit.allows.contains(needs)
                        && !(needs == Allows::STAND && self.is_over_step_height(shell, &hit, floor.normal)) =>
                {
                    (floor, slid.floor) = (plane, Some((hit, hit.normal)));
                }
                Guide::Fall if self.is_floor(&hit) => {
                    slid.floor = Some((hit, hit.normal));
                    break;
                }
                _ => {
                    walls.push(plane);
                    slid.wall = slid.wall.filter(|wall| wall.normal.dot(delta) <= hit.normal.dot(delta)).or(Some(hit));
                }
            }
            goal = self.goal(delta, at, guide, &walls, floor, &mut slid.limits);
            if matches!(guide, Guide::Fall)
                && delta.dot(self.up) < 0.0
                && let Some(normal) = self.crease_underfoot(&walls)
            {
                // The contacts may be high on the body, and are no place to measure a step from.
                slid.floor = Some((Hit { point: shell.lower() - normal * (shell.radius + self.slop), ..hit }, normal));
                break;
            }
        }
        Ok(slid)
    }

    /// The capsule's round end meets a low kerb at an angle that it could walk up. A ray along the floor, at the
    /// height of a step, tells that from a slope: it meets a slope's walkable face, but a kerb's riser.
    fn is_over_step_height(&self, shell: &Shell, hit: &Hit, floor: Vec3) -> bool {
        let foot = shell.lower() - floor * (shell.radius + self.slop);
        let (to_hit, limit) = (hit.point - foot, self.body.step_height + 0.5 * self.body.skin);
        let height = to_hit.dot(floor) / floor.dot(self.up);
        let (along, distance) = (to_hit - self.up * height).normalize_and_length();
        height > limit
            && distance > self.slop
            && (self.scout.ray(Probe::Step, foot + self.up * limit, along, distance + self.body.skin))
                .is_none_or(|ahead| !self.is_level(ahead.normal))
    }

    /// The best place to head for, given the surfaces met so far.
    fn goal(&self, delta: Vec3, at: Vec3, guide: Guide, walls: &Planes, floor: Plane, limits: &mut Planes) -> Vec3 {
        let solve = |limits: &Planes, target: Vec3, at: Vec3| {
            let tolerance = 0.01 * self.slop + 1e-6 * target.abs().max_element();
            // A gap too narrow for the slop on both sides still lets the shell along it, and a narrow wedge must not
            // spit it out.
            let reach = (target - at).length() + 4.0 * self.slop;
            let yielding =
                || limits.filter_map(|plane| Some(Plane { offset: plane.offset.min(plane.normal.dot(at)), ..plane }));
            (limits.nearest(target, tolerance).filter(|goal| goal.distance(at) <= reach))
                .or_else(|| yielding().nearest(target, tolerance))
                .unwrap_or(at)
        };
        let unhindered = walls.as_slice().is_empty();
        if let Guide::Along { axis, needs, .. } = guide {
            let (mut across, upright) = (flatten(delta, axis), floor.normal.dot(axis));
            if !unhindered {
                *limits = walls.filter_map(|wall| wall.meeting(floor, axis));
                across = solve(limits, across, flatten(at, axis));
            }
            let goal = across - axis * (floor.gap(across) / upright);
            let level = flatten(goal - at, axis);
            let on_slope = level - axis * (level.dot(floor.normal) / upright);
            let share = if needs == Allows::STAND { share_on_slope(level, on_slope) } else { 1.0 };
            return if share < 1.0 { goal - on_slope * (1.0 - share) } else { goal };
        }
        if unhindered {
            return delta;
        }
        *limits = *walls;
        let mut capped = *walls;
        if matches!(guide, Guide::Fall) {
            capped.push(Plane::no_higher_than(delta, self.up));
        }
        solve(&capped, delta, at)
    }

    /// Steep faces that meet in a gentle crease hold the body up as ground does. Gives the normal to walk along.
    fn crease_underfoot(&self, walls: &Planes) -> Option<Vec3> {
        let faces = walls.as_slice();
        if faces.len() < 2 || faces.iter().any(|face| self.is_level(face.normal)) {
            return None;
        }
        (self.up + walls.clip(-self.up)).try_normalize().filter(|&normal| self.is_level(normal))
    }
}
