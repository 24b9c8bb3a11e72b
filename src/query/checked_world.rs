//! The only caller of the host: it validates each result, and limits the number of casts.

use super::{
    Allows, CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, Overlap, Probe, RayCast, SpatialQuery, Surface,
    SurfaceId, Sweep, SweepFilter, Water,
};
use crate::config::settings::{MAX_MAGNITUDE, is_in_range};
use crate::error::Error;
use core::cell::Cell;
use glam::Vec3;

/// The most casts that one controller makes in one sub-step, whatever the host answers. Past it, the world counts as
/// solid until the next step.
pub const MAX_QUERIES_PER_STEP: u32 = 128;

/// Water depth is clamped to this. Deeper makes no difference to a swimmer, and sums with it stay within `MAX_MAGNITUDE`.
pub(crate) const MAX_DEPTH: f32 = 0.5 * MAX_MAGNITUDE;

/// A validating wrapper round the host's world. After an invalid result it stops casting and reports everything as
/// blocked, so that callers need no error paths: they work on a copy of their state, and drop it if
/// [`finish`](Self::finish) fails.
pub(crate) struct CheckedWorld<'a> {
    world: &'a dyn SpatialQuery,
    max_sweep: f32,
    /// The most distance by which the host's sweep may stop short of the true contact.
    max_shortfall: f32,
    pub filter: SweepFilter,
    budget: Cell<u32>,
    bad_field: Cell<Option<&'static str>>,
}

impl<'a> CheckedWorld<'a> {
    pub fn new(world: &'a dyn SpatialQuery) -> Self {
        Self {
            world,
            max_sweep: f32::MAX,
            max_shortfall: 0.0,
            filter: SweepFilter::All,
            budget: Cell::new(MAX_QUERIES_PER_STEP),
            bad_field: Cell::new(None),
        }
    }

    /// For a host that limits the length of a sweep, or reports hits early.
    pub fn with_sweep_limits(self, max_sweep: f32, max_shortfall: f32) -> Self {
        Self { max_sweep, max_shortfall, ..self }
    }

    pub fn begin_step(&self) {
        self.budget.set(MAX_QUERIES_PER_STEP);
    }

    /// Whether casts no longer go to the host: the budget is used up, or a result was invalid.
    pub fn is_out_of_casts(&self) -> bool {
        self.budget.get() == 0 || self.bad_field.get().is_some()
    }

    pub fn casts_left(&self) -> u32 {
        if self.is_out_of_casts() { 0 } else { self.budget.get() }
    }

    pub fn finish(&self) -> Result<(), Error> {
        self.bad_field.get().map_or(Ok(()), |field| Err(Error::HostAnswer { field }))
    }

    #[inline]
    pub fn ray(&self, probe: Probe, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<Hit> {
        if max_distance <= 0.0 {
            return None;
        }
        if !self.spend_cast(origin, direction, max_distance) {
            return Some(blocked_hit(0.0, origin, direction));
        }
        let hit = self.world.cast_ray(&RayCast { origin, direction, max_distance, purpose: probe.purpose(), probe })?;
        // Some hosts hit a solid that the ray starts in, at once and with a made-up normal.
        self.checked(hit, direction, max_distance).filter(|hit| hit.distance > 0.0)
    }

    /// Sweeps the capsule whose segment is `center ± half`, split into sweeps of at most `max_sweep`.
    #[inline]
    pub fn sweep(&self, probe: Probe, center: Vec3, half: Vec3, radius: f32, direction: Vec3, length: f32) -> Sweep {
        let mut covered = 0.0;
        loop {
            let start = center + direction * covered;
            let stopped = |covered: f32| Sweep::Hit(blocked_hit(covered, start, direction));
            let left = (length - covered).max(0.0);
            let max_distance = left.min(self.max_sweep);
            if !self.spend_cast(start + half, direction, max_distance) {
                return stopped(covered);
            }
            let (a, b, purpose, filter) = (start - half, start + half, probe.purpose(), self.filter);
            match self.world.sweep_capsule(&CapsuleSweep {
                a,
                b,
                radius,
                direction,
                max_distance,
                purpose,
                probe,
                filter,
            }) {
                Sweep::Clear if left <= self.max_sweep => return Sweep::Clear,
                Sweep::Clear => covered += max_distance,
                Sweep::Hit(hit) => {
                    let Some(hit) = self.checked(hit, direction, max_distance) else { return stopped(covered) };
                    let gap = (start + direction * hit.distance - hit.point).dot(hit.normal)
                        - half.dot(hit.normal).abs()
                        - radius;
                    let distance = (hit.distance + self.shortfall(gap, &hit, direction)).min(max_distance);
                    return Sweep::Hit(Hit { distance: covered + distance, ..hit });
                }
                Sweep::Overlap(Overlap { normal, depth, surface }) => {
                    if !(self.validate("overlap.normal", is_in_range(normal))
                        && self.validate("overlap.depth", depth.abs() <= MAX_MAGNITUDE))
                    {
                        return stopped(covered);
                    }
                    let normal = unit_or(normal, -direction);
                    return if covered > 0.0 {
                        Sweep::Hit(Hit::new(covered, start - normal * radius, normal, surface))
                    } else {
                        Sweep::Overlap(Overlap { normal, depth: depth.max(0.0), surface })
                    };
                }
            }
        }
    }

    #[inline]
    pub fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let mut surface = self.world.surface(id)?;
        let rotation_norm_squared = surface.pose.rotation.length_squared();
        let velocities = [surface.linear_velocity, surface.angular_velocity, surface.conveyor_velocity];
        let is_valid = self.validate(
            "surface.pose",
            is_in_range(surface.pose.position) && rotation_norm_squared > 1e-6 && rotation_norm_squared < MAX_MAGNITUDE,
        ) && self.validate("surface.velocity", velocities.into_iter().all(is_in_range));
        if is_valid && (rotation_norm_squared - 1.0).abs() > 1e-5 {
            surface.pose.rotation = surface.pose.rotation.normalize();
        }
        is_valid.then_some(surface)
    }

    /// The velocity of a surface at a point; zero for one that is gone.
    pub fn velocity_at(&self, id: SurfaceId, point: Vec3) -> Vec3 {
        self.surface(id).map_or(Vec3::ZERO, |surface| self.velocity_of(&surface, point))
    }

    pub fn velocity_of(&self, surface: &Surface, point: Vec3) -> Vec3 {
        let velocity = surface.velocity_at(point);
        if self.validate("surface.velocity", is_in_range(velocity)) { velocity } else { Vec3::ZERO }
    }

    pub fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        let friction = self.world.friction(id, tag);
        if self.validate("friction", friction.abs() <= MAX_MAGNITUDE) { friction.max(0.0) } else { 1.0 }
    }

    #[inline]
    pub fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let water = point.is_finite().then(|| self.world.water(point, up))??;
        let is_valid = self.validate("water.depth", water.depth.abs() <= MAX_MAGNITUDE)
            && self.validate("water.current", is_in_range(water.current));
        is_valid.then_some(Water { depth: water.depth.clamp(0.0, MAX_DEPTH), ..water })
    }

    pub fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        let Ladder { mut pose, half_extents } = self.world.ladder(id)?;
        let rotation_norm_squared = pose.rotation.length_squared();
        let is_valid = self.validate(
            "ladder.pose",
            is_in_range(pose.position) && rotation_norm_squared > 1e-6 && rotation_norm_squared < MAX_MAGNITUDE,
        ) && self.validate("ladder.half_extents", is_in_range(half_extents));
        pose.rotation = if is_valid { pose.rotation.normalize() } else { pose.rotation };
        is_valid.then_some(Ladder { pose, half_extents: half_extents.abs() })
    }

    pub fn carries(&self, id: SurfaceId) -> bool {
        self.world.carries(id)
    }

    /// A body with (almost) zero mass counts as immovable.
    pub fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        let body = self.world.dynamic_body(id)?;
        let is_valid = self.validate("dynamic_body.mass", (0.0..=MAX_MAGNITUDE).contains(&body.mass))
            && self.validate("dynamic_body.center", is_in_range(body.center))
            && self
                .validate("dynamic_body.inverse_inertia", body.inverse_inertia.iter().all(|column| column.is_finite()))
            && self.validate("dynamic_body.gravity", (0.0..=MAX_MAGNITUDE).contains(&body.gravity));
        (is_valid && body.mass * MAX_MAGNITUDE >= 1.0).then_some(body)
    }

    pub fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.world.moving_surfaces(center, radius, visit);
    }

    #[inline]
    pub fn neighbors(&self, center: Vec3, radius: f32, mut visit: impl FnMut(&Neighbor)) {
        self.world.neighbors(center, radius, &mut |it| {
            let is_a_size = |size: f32| size > 0.0 && size <= MAX_MAGNITUDE;
            let is_valid = self.validate("neighbor.center", is_in_range(it.center))
                && self.validate("neighbor.capsule", is_a_size(it.capsule.radius) && is_a_size(it.capsule.height))
                && self.validate("neighbor.mass", is_a_size(it.mass))
                && self.validate("neighbor.velocity", is_in_range(it.velocity) && is_in_range(it.desired_velocity))
                && self.validate("neighbor.forward", is_in_range(it.forward));
            if is_valid && it.is_within(center, radius) {
                visit(it);
            }
        });
    }

    /// How much further a sweep could have gone, given the `gap` left between the capsule and the contact plane. A host
    /// that bisects for the time of impact stops short by a varying amount, which would make the body jitter, but its
    /// contact point is on the surface.
    fn shortfall(&self, gap: f32, hit: &Hit, direction: Vec3) -> f32 {
        let rounding = 0.002 * self.max_shortfall + 2.0 * f32::EPSILON * hit.point.abs().max_element();
        if gap > rounding { (gap / (-direction.dot(hit.normal)).max(1e-6)).min(self.max_shortfall) } else { 0.0 }
    }

    /// Spends one cast of the budget, and returns whether it may go to the host.
    #[inline(always)]
    fn spend_cast(&self, origin: Vec3, direction: Vec3, distance: f32) -> bool {
        let budget = self.budget.get();
        self.budget.set(budget.saturating_sub(1));
        budget > 0 && self.bad_field.get().is_none() && (origin + direction * distance).is_finite()
    }

    /// Returns `is_valid`, and records the first field that was not.
    fn validate(&self, field: &'static str, is_valid: bool) -> bool {
        if !is_valid && self.bad_field.get().is_none() {
            self.bad_field.set(Some(field));
        }
        is_valid
    }

    #[inline(always)]
    fn checked(&self, hit: Hit, direction: Vec3, max_distance: f32) -> Option<Hit> {
        let is_valid = self.validate("hit.distance", hit.distance.abs() <= MAX_MAGNITUDE)
            && self.validate("hit.point", is_in_range(hit.point))
            && self.validate("hit.normal", is_in_range(hit.normal));
        let distance = hit.distance.min(max_distance).max(0.0);
        is_valid.then(|| Hit { distance, normal: unit_or(hit.normal, -direction), ..hit })
    }
}

/// The stand-in result for a cast that is skipped or invalid: an immediate hit on a solid that allows nothing.
fn blocked_hit(distance: f32, point: Vec3, direction: Vec3) -> Hit {
    Hit::new(distance, point, -direction, SurfaceId(u64::MAX)).with_allows(Allows::NOTHING)
}

#[inline(always)]
fn unit_or(normal: Vec3, fallback: Vec3) -> Vec3 {
    match normal.length_squared() {
        squared if (squared - 1.0).abs() < 1e-5 => normal,
        squared if squared > 1e-12 => normal.normalize(),
        _ => fallback,
    }
}

#[test]
fn past_the_budget_a_ray_finds_the_world_solid_as_a_sweep_does() {
    struct Empty;
    impl SpatialQuery for Empty {
        fn cast_ray(&self, _: &RayCast) -> Option<Hit> {
            None
        }
        fn sweep_capsule(&self, _: &CapsuleSweep) -> Sweep {
            Sweep::Clear
        }
    }
    let queries = CheckedWorld::new(&Empty);
    let ray = || queries.ray(Probe::Wall, Vec3::ZERO, Vec3::X, 1.0).map(|hit| (hit.distance, hit.allows));
    assert!((0..MAX_QUERIES_PER_STEP).all(|_| ray().is_none()));
    assert_eq!(ray(), Some((0.0, Allows::NOTHING)));
    queries.begin_step();
    assert_eq!(ray(), None);
}
