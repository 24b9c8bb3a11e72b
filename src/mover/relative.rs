//! Meeting a world that has moved, by relative motion.
//!
//! The host answers only for the end of its step, when a fast wall may be halfway through the body, or past it. Seen
//! from that wall it is the body that moved, from `center + closing`, where
//! `closing = the wall's displacement - the body's`. Sliding from there to `center` ends on the right side of it.

use super::planes::{Plane, Planes};
use super::recover::Stuck;
use super::scene::{Scene, Shell};
use super::slide::Guide;
use crate::query::{Anchor, Hit, Motion, Overlap, Probe, SurfaceId, Sweep};
use glam::{Quat, Vec3};

/// The most surfaces that are tested in one frame for having gone right through the body.
const MAX_PASSING: usize = 8;
/// How many faces a ray looks past: in and out of two parts.
const MAX_FACES: usize = 4;
/// How many overlaps are looked behind: the crusher, the carrier, and a part of each.
const MAX_HIDDEN: usize = 4;

/// How long the world moved for, and how it took the body along.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WorldStep {
    pub dt: f32,
    pub carried: Vec3,
    pub carrier: Option<SurfaceId>,
}

impl Scene<'_> {
    /// The velocity that the body takes from a surface.
    pub fn inherited(&self, velocity: Vec3) -> Vec3 {
        velocity.clamp_length_max(self.body.max_inherited_speed)
    }

    pub fn inherited_from(&self, surface: SurfaceId, point: Vec3) -> Vec3 {
        self.inherited(self.scout.velocity_at(surface, point))
    }

    /// Follows the surface that `shell` holds, which lies within `gap` along `toward`. If that seems to have jumped,
    /// while another stands just where it stood, the level was built again with other ids, and the other is the one.
    pub fn follow(&self, anchor: &mut Anchor, shell: &Shell, toward: Vec3, gap: f32, dt: f32) -> Option<Motion> {
        let before = *anchor;
        let motion = anchor.follow(&self.scout, dt, shell.radius);
        if motion.map_or(before.loaded.0, |motion| motion.is_jump)
            && let Some(hit) = self.sweep(Probe::Fit, shell, toward, gap).hit()
        {
            let mut renamed = Anchor { surface: hit.surface, ..before };
            if let Some(motion) = renamed.follow(&self.scout, dt, shell.radius).filter(|motion| !motion.is_jump) {
                *anchor = renamed;
                return Some(motion);
            }
        }
        motion
    }

    /// Moves `shell` with its carrier's `motion` at `point`, and on with anything else that has run into it.
    pub fn ride(
        &self,
        shell: &mut Shell,
        carrier: SurfaceId,
        motion: &Motion,
        point: Vec3,
        dt: f32,
    ) -> Result<(), Stuck> {
        let mut carried = motion.point(point) - point;
        if motion.is_jump && carried.length() > self.body.max_inherited_speed * dt {
            // A teleport passes through whatever lies between.
            shell.center += core::mem::take(&mut carried);
        }
        self.meet_world(shell, WorldStep { dt, carried, carrier: Some(carrier) }).map(drop)
    }

    /// Carries `shell`, and gets it back to its own side of whatever crossed it meanwhile. Gives the last such thing.
    /// Anything slower leaves an overlap, which the next sweep finds and [`recover`](Self::recover) undoes.
    pub fn meet_world(&self, shell: &mut Shell, step: WorldStep) -> Result<Option<Overlap>, Stuck> {
        self.world_step.set(step);
        shell.center += step.carried;
        let mut pushed = None;
        if let Some(obstacle) = self.obstacle_to_carry(shell, step.carried) {
            pushed = self.keep_ahead_of(shell, obstacle)?;
        }
        for surface in self.passing_surfaces(shell, step.dt).into_iter().flatten() {
            pushed = self.keep_ahead_of(shell, surface)?.or(pushed);
        }
        Ok(pushed)
    }

    /// What `shell` met while it was carried by `carried`.
    fn obstacle_to_carry(&self, shell: &Shell, carried: Vec3) -> Option<SurfaceId> {
        if carried.length_squared() <= 0.25 * shell.radius * shell.radius {
            return None;
        }
        let (direction, length) = carried.normalize_and_length();
        let comes_at_it = |surface: SurfaceId| self.closing(surface, shell.center).dot(direction) < -0.5 * length;
        let inner = self.inner(shell);
        let first = surface_of(self.sweep_from(&inner, -carried, comes_at_it))?;
        // The carrier has moved into the way that the body came, and may hide the obstacle from that end.
        if comes_at_it(first) { Some(first) } else { surface_of(self.sweep(Probe::Motion, &inner, -direction, length)) }
    }

    /// Sweeps `shell` to where it is, from `offset` away. The start is first moved out of what is not `sought`.
    fn sweep_from(&self, shell: &Shell, mut offset: Vec3, sought: impl Fn(SurfaceId) -> bool) -> Sweep {
        let mut answer = Sweep::Clear;
        for _ in 0..MAX_HIDDEN {
            let (direction, length) = (-offset.normalize_or(self.up), offset.length());
            match self.sweep(Probe::Motion, &shell.at(shell.center + offset), direction, length) {
                Sweep::Overlap(other) if !sought(other.surface) => {
                    offset += other.normal * (other.depth + self.body.skin);
                    answer = Sweep::Overlap(other);
                }
                // A start that was moved may have gone into what is sought, or past it, and then proves nothing.
                Sweep::Clear => break,
                Sweep::Overlap(met) if met.depth >= shell.radius && answer != Sweep::Clear => break,
                met => return met,
            }
        }
        answer
    }

    /// The surfaces that may have crossed the whole body. They are sorted by id, so the host's order has no effect.
    fn passing_surfaces(&self, shell: &Shell, dt: f32) -> [Option<SurfaceId>; MAX_PASSING] {
        let (mut found, reach) = ([None; MAX_PASSING], self.body.max_inherited_speed * dt);
        if reach <= 2.0 * shell.radius || self.pinned.get().is_some() {
            return found;
        }
        self.scout.moving_surfaces(shell.center, reach + shell.half.length(), &mut |surface| {
            let is_fast = (shell.radius..=reach).contains(&self.closing(surface, shell.center).length());
            if is_fast && !found.contains(&Some(surface)) {
                let mut next = Some(surface);
                for slot in &mut found {
                    if next.is_some() && (slot.is_none() || next < *slot) {
                        core::mem::swap(slot, &mut next);
                    }
                }
            }
        });
        found
    }

    /// How far `surface` moved at `point` in the world's step: `v dt + (rotate(arm, w dt) - arm)`, where the arm is
    /// from its origin before the step. A belt's skin is no part of that.
    pub fn displacement_of(&self, surface: SurfaceId, point: Vec3) -> Vec3 {
        let dt = self.world_step.get().dt;
        let Some(surface) = (dt > 0.0).then(|| self.scout.surface(surface)).flatten() else { return Vec3::ZERO };
        let travel = surface.linear_velocity * dt;
        let arm = point - surface.pose.position + travel;
        travel + (Quat::from_scaled_axis(surface.angular_velocity * dt) * arm - arm)
    }

    /// How far `surface` moved relative to a body that has been carried to `center`.
    pub fn closing(&self, surface: SurfaceId, center: Vec3) -> Vec3 {
        let WorldStep { carried, carrier, .. } = self.world_step.get();
        if carrier == Some(surface) { Vec3::ZERO } else { self.displacement_of(surface, center - carried) - carried }
    }

    /// If `surface` has cut far into `shell`, or through it, puts the shell back in front of it, and gives the way it went.
    pub fn keep_ahead_of(&self, shell: &mut Shell, surface: SurfaceId) -> Result<Option<Overlap>, Stuck> {
        let closing = self.closing(surface, shell.center);
        let (direction, length) = closing.normalize_and_length();
        if self.pinned.get().is_some()
            || length <= 0.5 * shell.radius
            || !self.has_crossed(&self.inner(shell), surface, direction, length)
        {
            return Ok(None);
        }
        let start =
            self.limit_by_others(shell, surface, closing).and_then(|start| self.fit(shell.at(start), shell.radius));
        let rested = start.and_then(|mut ahead| {
            let back = shell.center - ahead.center;
            // This slide is in the surface's own frame, where nothing moves.
            let step = self.world_step.take();
            let slid = self.slide(&mut ahead, back, Guide::Free);
            self.world_step.set(step);
            let wall = slid.ok()?.wall?;
            let behind = || self.sweep(Probe::Fit, &ahead, -direction, self.body.skin).hit();
            let is_it = |hit: &Hit| hit.surface == surface && hit.normal.dot(direction) > 0.0;
            let touched = Some(wall).filter(is_it).or_else(|| behind().filter(is_it))?;
            Some((ahead, Overlap::new(touched.normal, 0.0, surface)))
        });
        if let Some((ahead, contact)) = rested {
            *shell = ahead;
            return Ok(Some(contact));
        }
        // There is no room ahead of it. Short of the body's axis, its overlap still points the right way out.
        let axis = Shell { radius: self.body.skin, ..*shell };
        if self.has_crossed(&axis, surface, direction, length) {
            Err(self.squeeze(shell, surface, direction))
        } else {
            Ok(None)
        }
    }

    /// Which is the crusher, when `surface` presses `shell` along `normal`: that surface, or what carries the body.
    pub fn squeeze(&self, shell: &Shell, surface: SurfaceId, normal: Vec3) -> Stuck {
        let carried = self.world_step.get().carried;
        // On a ship the crusher goes along with the deck, and so must the body.
        let goes_along = || self.displacement_of(surface, shell.center).dot(carried) > 0.5 * carried.length_squared();
        if carried != Vec3::ZERO && (!goes_along() || self.is_against_fixed(shell)) {
            Stuck::CarriedInto(if carried.dot(normal) < 0.0 { -normal } else { normal })
        } else {
            Stuck::Pressed(normal)
        }
    }

    /// A host reports only the deepest overlap, so this steps out of each to see what it hides.
    fn is_against_fixed(&self, shell: &Shell) -> bool {
        let (mut planes, mut push) = (Planes::default(), Vec3::ZERO);
        for _ in 0..MAX_HIDDEN {
            let Some(overlap) = self.overlap(&shell.at(shell.center + push)) else { break };
            if self.displacement_of(overlap.surface, shell.center) == Vec3::ZERO {
                return true;
            }
            let out = push + overlap.normal * (overlap.depth + self.slop);
            planes.push(Plane::through(out, overlap.normal));
            push = planes.nearest(Vec3::ZERO, 0.05 * self.slop).unwrap_or(out);
        }
        false
    }

    /// Pins a crushed body. Fixed geometry wins: a body that was carried into it is put back, and then this is true.
    pub fn pin(&self, center: &mut Vec3, stuck: Stuck) -> bool {
        if let Stuck::Pressed(normal) | Stuck::CarriedInto(normal) = stuck {
            self.pinned.set(self.pinned.get().or(Some(normal)));
        }
        let is_left_behind = matches!(stuck, Stuck::CarriedInto(_));
        if is_left_behind {
            *center -= self.world_step.take().carried;
        }
        is_left_behind
    }

    /// The collider without its skin, which passes the floor and all that the body leans on.
    fn inner(&self, shell: &Shell) -> Shell {
        Shell { radius: shell.radius - self.body.skin, ..*shell }
    }

    /// Whether `surface` met `shell` on its way along `direction`.
    fn has_crossed(&self, shell: &Shell, surface: SurfaceId, direction: Vec3, length: f32) -> bool {
        match self.sweep_from(shell, direction * length, |met| met == surface) {
            Sweep::Clear => false,
            Sweep::Hit(hit) if hit.surface == surface => true,
            // If it was at the body's axis all along, it has not moved as its velocity says.
            Sweep::Overlap(overlap) if overlap.surface == surface => overlap.depth < shell.radius,
            // Something else hides it from the front.
            _ => {
                let is_it = |met: SurfaceId| met == surface;
                let by_ray = |from: Vec3, direction: Vec3| self.ray_to(is_it, from, direction, length).is_some();
                surface_of(self.sweep(Probe::Motion, shell, direction, length)) == Some(surface)
                    || by_ray(shell.center, direction)
                    || by_ray(shell.center + direction * length, -direction)
            }
        }
    }

    /// The nearest place to `center + offset` that is in front of whatever else rays find on the way there.
    fn limit_by_others(&self, shell: &Shell, surface: SurfaceId, offset: Vec3) -> Option<Vec3> {
        let ((direction, length), mut planes) = (offset.normalize_and_length(), Planes::default());
        for origin in [shell.lower(), shell.center, shell.upper()] {
            if let Some(hit) = self.ray_to(|met| met != surface, origin, direction, length + shell.radius) {
                let clearance = shell.radius + shell.half.dot(hit.normal).abs() + self.slop;
                planes.push(Plane::through(hit.point - shell.center + hit.normal * clearance, hit.normal));
            }
        }
        planes.nearest(offset, self.slop).map(|offset| shell.center + offset)
    }

    /// The first hit on a surface that is `sought`.
    fn ray_to(&self, sought: impl Fn(SurfaceId) -> bool, origin: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        let mut covered = 0.0;
        for _ in 0..=MAX_FACES {
            let hit = self.scout.ray(Probe::Motion, origin + direction * covered, direction, length - covered)?;
            if sought(hit.surface) {
                return Some(hit);
            }
            covered += hit.distance + self.slop;
        }
        None
    }
}

fn surface_of(answer: Sweep) -> Option<SurfaceId> {
    match answer {
        Sweep::Clear => None,
        Sweep::Hit(Hit { surface, .. }) | Sweep::Overlap(Overlap { surface, .. }) => Some(surface),
    }
}
