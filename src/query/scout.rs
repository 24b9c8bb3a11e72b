//! The only caller of the host: it checks each answer, and bounds the number of questions.

use super::{
    Allows, CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, Overlap, Probe, RayCast, SpatialQuery, Surface,
    SurfaceId, Sweep, SweepFilter, Water,
};
use crate::config::settings::{HUGE, is_tame};
use crate::error::Error;
use core::cell::Cell;
use glam::Vec3;

/// The most casts that one controller makes in one sub-step, whatever the host answers. Past it, the world counts as
/// solid until the next step.
pub const MAX_QUERIES_PER_STEP: u32 = 128;

/// Deeper water is no different to a swimmer, and this leaves room to add to it.
pub(crate) const MAX_DEPTH: f32 = 0.5 * HUGE;

/// After a bad answer it stops asking and reports everything as blocked, so that callers need no error paths:
/// they work on a copy of their state, and drop it if [`finish`](Self::finish) fails.
pub(crate) struct Scout<'a> {
    world: &'a dyn SpatialQuery,
    max_sweep: f32,
    /// The most that a sweep's hit is taken to be early by.
    earliness: f32,
    pub filter: SweepFilter,
    budget: Cell<u32>,
    bad_field: Cell<Option<&'static str>>,
}

impl<'a> Scout<'a> {
    pub fn new(world: &'a dyn SpatialQuery) -> Self {
        Self {
            world,
            max_sweep: f32::MAX,
            earliness: 0.0,
            filter: SweepFilter::All,
            budget: Cell::new(MAX_QUERIES_PER_STEP),
            bad_field: Cell::new(None),
        }
    }

    /// For a host whose sweeps must be short, or stop short.
    pub fn with_sweep_limits(self, max_sweep: f32, earliness: f32) -> Self {
        Self { max_sweep, earliness, ..self }
    }

    pub fn begin_step(&self) {
        self.budget.set(MAX_QUERIES_PER_STEP);
    }

    /// Whether questions are now going unasked.
    pub fn is_spent(&self) -> bool {
        self.budget.get() == 0 || self.bad_field.get().is_some()
    }

    pub fn casts_left(&self) -> u32 {
        if self.is_spent() { 0 } else { self.budget.get() }
    }

    pub fn finish(&self) -> Result<(), Error> {
        self.bad_field.get().map_or(Ok(()), |field| Err(Error::HostAnswer { field }))
    }

    #[inline]
    pub fn ray(&self, probe: Probe, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<Hit> {
        if max_distance <= 0.0 {
            return None;
        }
        if !self.may_ask(origin, direction, max_distance) {
            return Some(unasked(0.0, origin, direction));
        }
        let hit = self.world.cast_ray(&RayCast { origin, direction, max_distance, purpose: probe.purpose(), probe })?;
        // Some hosts hit a solid that the ray starts in, at once and with a made-up normal.
        self.checked(hit, direction, max_distance).filter(|hit| hit.distance > 0.0)
    }

    /// Sweeps the capsule from `center - half` to `center + half`, in pieces no longer than the host wants.
    #[inline]
    pub fn sweep(&self, probe: Probe, center: Vec3, half: Vec3, radius: f32, direction: Vec3, length: f32) -> Sweep {
        let mut covered = 0.0;
        loop {
            let start = center + direction * covered;
            let stopped = |covered: f32| Sweep::Hit(unasked(covered, start, direction));
            let left = (length - covered).max(0.0);
            let max_distance = left.min(self.max_sweep);
            if !self.may_ask(start + half, direction, max_distance) {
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
                    if !(self.accept("overlap.normal", is_tame(normal))
                        && self.accept("overlap.depth", depth.abs() <= HUGE))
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
        let turn = surface.pose.rotation.length_squared();
        let velocities = [surface.linear_velocity, surface.angular_velocity, surface.conveyor_velocity];
        let good = self.accept("surface.pose", is_tame(surface.pose.position) && turn > 1e-6 && turn < HUGE)
            && self.accept("surface.velocity", velocities.into_iter().all(is_tame));
        if good && (turn - 1.0).abs() > 1e-5 {
            surface.pose.rotation = surface.pose.rotation.normalize();
        }
        good.then_some(surface)
    }

    /// The velocity of a surface at a point; zero for one that is gone.
    pub fn velocity_at(&self, id: SurfaceId, point: Vec3) -> Vec3 {
        self.surface(id).map_or(Vec3::ZERO, |surface| self.velocity_of(&surface, point))
    }

    pub fn velocity_of(&self, surface: &Surface, point: Vec3) -> Vec3 {
        let velocity = surface.velocity_at(point);
        if self.accept("surface.velocity", is_tame(velocity)) { velocity } else { Vec3::ZERO }
    }

    pub fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        let friction = self.world.friction(id, tag);
        if self.accept("friction", friction.abs() <= HUGE) { friction.max(0.0) } else { 1.0 }
    }

    #[inline]
    pub fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let water = point.is_finite().then(|| self.world.water(point, up))??;
        let good = self.accept("water.depth", water.depth.abs() <= HUGE)
            && self.accept("water.current", is_tame(water.current));
        good.then_some(Water { depth: water.depth.clamp(0.0, MAX_DEPTH), ..water })
    }

    pub fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        let Ladder { mut pose, half_extents } = self.world.ladder(id)?;
        let turn = pose.rotation.length_squared();
        let good = self.accept("ladder.pose", is_tame(pose.position) && turn > 1e-6 && turn < HUGE)
            && self.accept("ladder.half_extents", is_tame(half_extents));
        pose.rotation = if good { pose.rotation.normalize() } else { pose.rotation };
        good.then_some(Ladder { pose, half_extents: half_extents.abs() })
    }

    pub fn carries(&self, id: SurfaceId) -> bool {
        self.world.carries(id)
    }

    /// One with no mass is immovable.
    pub fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        let body = self.world.dynamic_body(id)?;
        let good = self.accept("dynamic_body.mass", (0.0..=HUGE).contains(&body.mass))
            && self.accept("dynamic_body.center", is_tame(body.center))
            && self
                .accept("dynamic_body.inverse_inertia", body.inverse_inertia.iter().all(|column| column.is_finite()))
            && self.accept("dynamic_body.gravity", (0.0..=HUGE).contains(&body.gravity));
        (good && body.mass * HUGE >= 1.0).then_some(body)
    }

    pub fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.world.moving_surfaces(center, radius, visit);
    }

    #[inline]
    pub fn neighbors(&self, center: Vec3, radius: f32, mut visit: impl FnMut(&Neighbor)) {
        self.world.neighbors(center, radius, &mut |it| {
            let is_a_size = |size: f32| size > 0.0 && size <= HUGE;
            let good = self.accept("neighbor.center", is_tame(it.center))
                && self.accept("neighbor.capsule", is_a_size(it.capsule.radius) && is_a_size(it.capsule.height))
                && self.accept("neighbor.mass", is_a_size(it.mass))
                && self.accept("neighbor.velocity", is_tame(it.velocity) && is_tame(it.drive))
                && self.accept("neighbor.forward", is_tame(it.forward));
            if good && it.is_within(center, radius) {
                visit(it);
            }
        });
    }

    /// How much further a sweep could have gone, when its hit leaves `gap` to the plane of contact. A host that bisects
    /// stops short by a different amount each time, which would shake the body, but its point is on the surface.
    fn shortfall(&self, gap: f32, hit: &Hit, direction: Vec3) -> f32 {
        let rounding = 0.002 * self.earliness + 2.0 * f32::EPSILON * hit.point.abs().max_element();
        if gap > rounding { (gap / (-direction.dot(hit.normal)).max(1e-6)).min(self.earliness) } else { 0.0 }
    }

    #[inline(always)]
    fn may_ask(&self, origin: Vec3, direction: Vec3, distance: f32) -> bool {
        let budget = self.budget.get();
        self.budget.set(budget.saturating_sub(1));
        budget > 0 && self.bad_field.get().is_none() && (origin + direction * distance).is_finite()
    }

    fn accept(&self, field: &'static str, good: bool) -> bool {
        if !good && self.bad_field.get().is_none() {
            self.bad_field.set(Some(field));
        }
        good
    }

    #[inline(always)]
    fn checked(&self, hit: Hit, direction: Vec3, max_distance: f32) -> Option<Hit> {
        let good = self.accept("hit.distance", hit.distance.abs() <= HUGE)
            && self.accept("hit.point", is_tame(hit.point))
            && self.accept("hit.normal", is_tame(hit.normal));
        let distance = hit.distance.min(max_distance).max(0.0);
        good.then(|| Hit { distance, normal: unit_or(hit.normal, -direction), ..hit })
    }
}

/// The answer to a cast that was not put to the host: something solid, which allows nothing, is right there.
fn unasked(distance: f32, point: Vec3, direction: Vec3) -> Hit {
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
    let scout = Scout::new(&Empty);
    let ray = || scout.ray(Probe::Wall, Vec3::ZERO, Vec3::X, 1.0).map(|hit| (hit.distance, hit.allows));
    assert!((0..MAX_QUERIES_PER_STEP).all(|_| ray().is_none()));
    assert_eq!(ray(), Some((0.0, Allows::NOTHING)));
    scout.begin_step();
    assert_eq!(ray(), None);
}
