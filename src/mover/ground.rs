//! Finding ground, and walking over it: slopes, edges and steps.

use super::planes::{Plane, Planes};
use super::recover::Stuck;
use super::scene::{Scene, Shell};
use super::slide::Guide;
use crate::math::{flatten, heading, sqrt};
use crate::query::{Allows, Hit, Motion, Probe, SurfaceId, Sweep};
use glam::Vec3;

/// The least depth of a tread, as a share of the radius. Anything narrower is a bump on a wall.
const MIN_TREAD: f32 = 1.0 / 3.0;
/// The most rise for each unit across, from one step's edge to the next. At 68 degrees stairs have become a ladder.
const MAX_STAIR_GRADE: f32 = 2.5;
/// The most distance along a slope for each unit across it: 1 / cos 52 degrees. Speeds are level ones, so on steeper
/// ground, which a config may allow, a run would otherwise shoot up and down at several times its speed.
const MAX_STRETCH: f32 = 1.624;

/// The share of `along`, a move over a slope whose level part is `level`, that is really made.
pub(super) fn share_on_slope(level: Vec3, along: Vec3) -> f32 {
    let most = MAX_STRETCH * MAX_STRETCH * level.length_squared();
    if along.length_squared() > most { sqrt(most / along.length_squared()) } else { 1.0 }
}

/// What the body stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Ground {
    /// Where the capsule rests on it.
    pub point: Vec3,
    /// The slope walked along. It is always walkable, even on an edge.
    pub normal: Vec3,
    /// Which surface.
    pub surface: SurfaceId,
    /// The host's tag.
    pub tag: u32,
    /// The last real foothold, which steps are measured from.
    pub(crate) base: Vec3,
    /// Whether the capsule rests on a step's edge, at an angle too steep to count by itself.
    pub(crate) perched: bool,
}

impl Ground {
    pub(crate) fn new(hit: &Hit, normal: Vec3) -> Self {
        Self { point: hit.point, normal, surface: hit.surface, tag: hit.tag, base: hit.point, perched: false }
    }

    /// The velocity over this slope of a body that runs at the level `velocity`.
    pub(crate) fn follow(&self, velocity: Vec3, up: Vec3) -> Vec3 {
        let along = velocity + up * (-velocity.dot(self.normal) / self.normal.dot(up).max(0.1));
        along * share_on_slope(velocity, along)
    }

    pub(crate) fn carry(&mut self, motion: &Motion) {
        (self.point, self.base) = (motion.point(self.point), motion.point(self.base));
    }
}

/// What a shell meets when it is lowered.
enum Below {
    Ground(Ground),
    Steep,
    Nothing,
}

impl Scene<'_> {
    /// Walks `shell` by `delta` across the up axis. Gives the new ground, and the walls that limit the velocity.
    pub fn walk(&self, shell: &mut Shell, from: &Ground, delta: Vec3) -> Result<(Option<Ground>, Planes), Stuck> {
        let start = *shell;
        let slid = self.slide(shell, delta, self.along(from.normal))?;
        if slid.wall.is_some_and(|wall| self.may_be_step(shell, from, &wall))
            && let Some((stepped, ground, limits)) = self.step_up(start, from, delta)
            && (stepped.center - shell.center).dot(delta) > 0.0
        {
            *shell = stepped;
            return Ok((Some(ground), limits));
        }
        // Over a crest the slide overshoots along the old slope, which must not count against the snap.
        let reach = self.body.snap_distance + self.rise(start.center, shell.center).max(0.0);
        let mut limits = slid.limits;
        let ground = self.come_to_rest(shell, reach, from.base, delta)?.map(|(ground, face)| {
            // A face that rises only a little more steeply than the floor is met from above, not from the side.
            let floor = Plane::through(Vec3::ZERO, ground.normal);
            if let Some(line) = face.and_then(|face| Plane::through(Vec3::ZERO, face.normal).meeting(floor, self.up)) {
                limits.push(line);
            }
            ground
        });
        Ok((ground, limits))
    }

    fn along(&self, floor: Vec3) -> Guide {
        Guide::Along { axis: self.up, floor, min_cos: self.floor_cos, needs: Allows::STAND }
    }

    /// One ray over the step height spares three sweeps at every real wall.
    fn may_be_step(&self, shell: &Shell, from: &Ground, wall: &Hit) -> bool {
        let over = self.body.step_height + 2.0 * self.slop;
        let Some(inward) = heading(-wall.normal, self.up) else { return false };
        let origin = shell.center + self.up * (over - self.rise(from.base, shell.center));
        self.rise(from.base, wall.point) <= over
            && wall.normal.dot(self.up) > -0.5
            && (self.scout.ray(Probe::Step, origin, inward, shell.radius + self.body.skin))
                .is_none_or(|hit| self.is_level(hit.normal))
    }

    fn step_up(&self, mut shell: Shell, from: &Ground, delta: Vec3) -> Option<(Shell, Ground, Planes)> {
        let (start, max_rise) = (shell.center, self.body.step_height + self.slop);
        let lift = max_rise + self.rise(self.soles(&shell), from.base).max(0.0);
        self.advance(Probe::Step, &mut shell, self.up, lift);
        let slid = self.slide(&mut shell, delta, self.along(self.up)).ok()?;
        let reach = self.rise(start, shell.center) + self.body.snap_distance;
        let Ok(Below::Ground(ground)) = self.lower_onto(&mut shell, reach, from.base, delta) else { return None };
        let (rise, across) = (self.rise(from.base, ground.point), flatten(ground.point - from.base, self.up).length());
        // A ramp that ends in a riser also puts one foothold close under the next, but has ground under the body.
        let is_on_an_edge = || {
            let depth = (shell.radius + self.body.skin) / from.normal.dot(self.up).max(0.1) + self.body.skin;
            self.scout.ray(Probe::Step, start - shell.half, -self.up, depth).is_none()
        };
        let is_ladder = || rise > MAX_STAIR_GRADE * across + self.slop && is_on_an_edge();
        (rise <= max_rise && !is_ladder()).then_some((shell, ground, slid.limits))
    }

    /// Rests `shell` on ground within `reach` below, if there is any. It has come from `base`, moving by `delta`.
    pub fn find_ground(&self, shell: &mut Shell, reach: f32, base: Vec3, delta: Vec3) -> Result<Option<Ground>, Stuck> {
        Ok(self.come_to_rest(shell, reach, base, delta)?.map(|(ground, _)| ground))
    }

    /// The same, with the steep thing that it slipped off on the way, if any.
    fn come_to_rest(
        &self,
        shell: &mut Shell,
        reach: f32,
        base: Vec3,
        delta: Vec3,
    ) -> Result<Option<(Ground, Option<Hit>)>, Stuck> {
        match self.lower_onto(shell, reach, base, delta)? {
            Below::Ground(ground) => Ok(Some((ground, None))),
            Below::Nothing => Ok(None),
            Below::Steep => self.settle_off(shell, reach),
        }
    }

    fn lower_onto(&self, shell: &mut Shell, reach: f32, base: Vec3, delta: Vec3) -> Result<Below, Stuck> {
        let length = reach + 2.0 * self.slop;
        let mut answer = self.sweep(Probe::Ground, shell, -self.up, length);
        if let Sweep::Overlap(overlap) = answer {
            self.recover(shell, overlap)?;
            answer = self.sweep(Probe::Ground, shell, -self.up, length);
        }
        let Some(hit) = answer.hit() else { return Ok(Below::Nothing) };
        let resting = shell.at(shell.center - self.up * (hit.distance - self.slop / hit.normal.dot(self.up).max(0.25)));
        let ground = if self.is_floor(&hit) {
            Some(Ground::new(&hit, hit.normal))
        } else {
            self.perch(&resting, &hit, base, delta)
        };
        let Some(ground) = ground else { return Ok(Below::Steep) };
        *shell = resting;
        Ok(Below::Ground(ground))
    }

    /// Slips off something steep, to ground at its foot or another steep face to wedge against. Gives that thing too.
    fn settle_off(&self, shell: &mut Shell, reach: f32) -> Result<Option<(Ground, Option<Hit>)>, Stuck> {
        let mut settled = *shell;
        let slid = self.slide(&mut settled, -self.up * (reach + 2.0 * self.slop), Guide::Fall)?;
        let is_near = flatten(settled.center - shell.center, self.up).length() <= 0.5 * shell.radius;
        let Some((hit, normal)) = slid.floor.filter(|_| is_near) else { return Ok(None) };
        *shell = settled;
        Ok(Some((Ground::new(&hit, normal), slid.wall)))
    }

    /// A steep contact is a foothold if it is the edge of a step: low, with a tread beyond it, and either ahead of the
    /// body or with ground below. The edge of a cliff behind the body is none.
    fn perch(&self, shell: &Shell, edge: &Hit, base: Vec3, delta: Vec3) -> Option<Ground> {
        let inward = heading(-edge.normal, self.up)?;
        let (rise, step) = (self.rise(base, edge.point), self.body.step_height + self.slop);
        if !edge.allows.contains(Allows::STAND) || rise > step || edge.normal.dot(self.up) <= 0.0 {
            return None;
        }
        let tread = MIN_TREAD * shell.radius;
        let over_axis = |height: f32| shell.center + self.up * (height - self.rise(edge.point, shell.center));
        let eye = over_axis(shell.radius);
        let (sight, distance) = (edge.point + inward * tread - eye).normalize_and_length();
        let beyond = self.scout.ray(Probe::Ground, eye, sight, distance + tread);

        let mut foothold = edge.point;
        if let Some(face) = beyond.filter(|face| !self.is_level(face.normal) && face.normal.dot(inward) < 0.0) {
            // Still on a steep face: a chamfer, if it ends within a step of the last foothold.
            let run = (step - rise) * face.normal.dot(self.up).max(0.0) / -face.normal.dot(inward).min(-0.1);
            let length = (edge.point - shell.center).dot(inward) + run + tread;
            let origin = over_axis(step + self.slop - rise);
            if rise < -step || self.scout.ray(Probe::Ground, origin, inward, length).is_some() {
                return None;
            }
            let top = self.scout.ray(Probe::Ground, origin + inward * length, -self.up, step - rise + tread);
            top.filter(|top| self.is_floor(top))?;
            foothold = base;
        } else if !beyond.is_some_and(|top| self.is_level(top.normal) && self.rise(edge.point, top.point).abs() < tread)
        {
            // Too thin for the ray. A rail is stepped over, but is no tread to step up from; a steep ridge is neither.
            if !self.has_level_top(edge, tread) {
                return None;
            }
            foothold = base;
        }
        let has_ground_below = || {
            let below = self.scout.ray(Probe::Ground, shell.lower(), -self.up, shell.radius + self.body.snap_distance);
            below.is_some_and(|below| self.is_floor(&below))
        };
        let is_ahead = delta.dot(inward) > 0.1 * delta.length();
        (is_ahead || has_ground_below()).then(|| Ground { base: foothold, perched: true, ..Ground::new(edge, self.up) })
    }

    /// Drops a toe-sized ball on an edge, from `height`. It lands square on a level one, however thin, and on one that
    /// rises its normal leans by as much.
    fn has_level_top(&self, edge: &Hit, height: f32) -> bool {
        let toe = Shell::sphere(edge.point + self.up * height, 0.25 * height);
        self.sweep(Probe::Ground, &toe, -self.up, height).hit().is_some_and(|top| self.is_floor(&top))
    }
}
