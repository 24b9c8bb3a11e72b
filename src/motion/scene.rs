//! The world as a moving capsule meets it.

use super::query_capsule::QueryCapsule;
use crate::body::BodyConfig;
use crate::body::space::Capsule;
use crate::math::cos;
use crate::query::{Allows, Hit, Ladder, Overlap, Probe, Scout, SpatialQuery, Surface, SurfaceId, Sweep};
use core::cell::Cell;
use glam::{Quat, Vec3};

/// The cosine within which two normals of a surface are one wall's: 8 degrees.
const SAME_WALL: f32 = 0.99;

/// How long the world moved for, and how it took the body along.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WorldStep {
    pub dt: f32,
    pub carried: Vec3,
    pub carrier: Option<SurfaceId>,
}

/// The latest walls that slides have met, the last first. Some may have been met by a step that was only tried.
pub(crate) type Walls = [Option<Hit>; 3];

/// The shape overlaps the world, and there is no way out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stuck {
    /// Nothing says which side it belongs on.
    Inside,
    /// Something presses it this way, against something else.
    Pressed(Vec3),
    /// What carries it presses it this way, into something that does not go along.
    CarriedInto(Vec3),
}

/// The host's world as a capsule meets it. Every answer is checked, and the number of casts is bounded: past
/// [`MAX_QUERIES_PER_STEP`](crate::MAX_QUERIES_PER_STEP), or after a bad answer, everything is solid at once.
pub struct Scene<'a> {
    pub(crate) scout: Scout<'a>,
    /// The axes, gravity, skin and step height.
    pub body: &'a BodyConfig,
    /// The direction opposite to gravity.
    pub up: Vec3,
    /// The gap that is kept between a [`QueryCapsule`] and the world: a tenth of the skin.
    pub slop: f32,
    /// The least `normal · up` of walkable ground.
    pub(crate) floor_cos: f32,
    /// The step that the world has just taken, while the body is still to be fitted to it.
    pub(crate) world_step: Cell<WorldStep>,
    /// The way that something is pressing a body which it has crushed. The body may not get out against that.
    pub(crate) pinned: Cell<Option<Vec3>>,
    /// Whether the body has just been put here, and so has no side of anything to stay on.
    pub(crate) is_spawn: bool,
    pub(crate) walls: Cell<Walls>,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(world: &'a dyn SpatialQuery, body: &'a BodyConfig, up: Vec3) -> Self {
        // A ramp built at exactly the walkable angle must not flicker on rounding.
        let floor_cos = cos(body.walkable_angle) - 1e-4;
        Self {
            scout: Scout::new(world).with_sweep_limits(body.max_sweep, 0.5 * body.skin),
            body,
            up,
            slop: 0.1 * body.skin,
            floor_cos,
            world_step: Cell::default(),
            pinned: Cell::new(None),
            is_spawn: false,
            walls: Cell::default(),
        }
    }

    /// The shape of `capsule`, lying along the unit vector `axis`.
    pub fn query_capsule(&self, center: Vec3, axis: Vec3, capsule: Capsule) -> QueryCapsule {
        QueryCapsule {
            center,
            half: axis * capsule.half_segment(),
            radius: capsule.radius + self.body.skin - self.slop,
        }
    }

    /// The point under an upright shape that would rest on level ground.
    pub(crate) fn soles(&self, shape: &QueryCapsule) -> Vec3 {
        shape.lower() - self.up * (shape.radius + self.slop)
    }

    /// How far `point` is above `base`.
    pub(crate) fn rise(&self, base: Vec3, point: Vec3) -> f32 {
        (point - base).dot(self.up)
    }

    /// Whether a surface with this normal is gentle enough to stand on.
    pub(crate) fn is_level(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.floor_cos
    }

    /// Whether it is that, and allows standing.
    pub(crate) fn is_floor(&self, hit: &Hit) -> bool {
        self.is_level(hit.normal) && hit.allows.contains(Allows::STAND)
    }

    /// The first surface along a ray. `direction` is a unit vector.
    #[inline]
    pub fn ray(&self, probe: Probe, origin: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        self.scout.ray(probe, origin, direction, length)
    }

    /// The first surface that `shape` would touch along the unit vector `direction`.
    pub fn sweep(&self, probe: Probe, shape: &QueryCapsule, direction: Vec3, length: f32) -> Sweep {
        self.scout.sweep(probe, shape.center, shape.half, shape.radius, direction, length)
    }

    /// How far a shape may go along `direction` before it comes within the slop of `hit`.
    pub(crate) fn clear_distance(&self, hit: &Hit, direction: Vec3) -> f32 {
        (hit.distance - self.slop / (-direction.dot(hit.normal)).max(1e-3)).max(0.0)
    }

    /// Moves `shape` along `direction` as far as it can, up to `length`, and gives what stopped it.
    pub(crate) fn advance(&self, probe: Probe, shape: &mut QueryCapsule, direction: Vec3, length: f32) -> Sweep {
        let answer = self.sweep(probe, shape, direction, length + self.slop);
        shape.center += direction
            * match &answer {
                Sweep::Clear => length,
                Sweep::Hit(hit) => self.clear_distance(hit, direction).min(length),
                Sweep::Overlap(_) => 0.0,
            };
        answer
    }

    /// Whether `shape` can go straight to `goal`.
    pub(crate) fn can_reach(&self, probe: Probe, shape: &QueryCapsule, goal: Vec3) -> bool {
        let (direction, length) = (goal - shape.center).normalize_and_length();
        self.sweep(probe, shape, if length > 0.0 { direction } else { self.up }, length) == Sweep::Clear
    }

    /// The deepest overlap of `shape`, if it does not fit.
    pub fn overlap(&self, shape: &QueryCapsule) -> Option<Overlap> {
        match self.sweep(Probe::Fit, shape, self.up, 0.0) {
            Sweep::Overlap(overlap) => Some(overlap),
            // A zero-length sweep reports a hit only when the query budget is spent.
            _ => self.scout.is_spent().then(|| Overlap::new(self.up, 0.0, Default::default())),
        }
    }

    /// Whether the casts have run out, so that what was last found solid may not be.
    pub(crate) fn is_spent(&self) -> bool {
        self.scout.is_spent()
    }

    /// How many casts are left in this step.
    pub(crate) fn casts_left(&self) -> u32 {
        self.scout.casts_left()
    }

    /// The box that a surface fills, if it is marked as a ladder.
    pub fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.scout.ladder(id)
    }

    /// Whether the host lists anything but `held` within `radius` of `center` that moves past a body at `velocity`.
    pub(crate) fn has_motion_near(&self, center: Vec3, radius: f32, velocity: Vec3, held: Option<SurfaceId>) -> bool {
        let mut has_motion = false;
        self.scout.moving_surfaces(center, radius, &mut |id| {
            has_motion |= Some(id) != held
                && self.inherited(self.scout.velocity_at(id, center)).distance(velocity) > self.body.skin;
        });
        has_motion
    }

    /// Where a surface is and how it moves, unless it is gone.
    pub fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.scout.surface(id)
    }

    /// The velocity that the body takes from a surface.
    pub(crate) fn inherited(&self, velocity: Vec3) -> Vec3 {
        velocity.clamp_length_max(self.body.max_inherited_speed)
    }

    /// The velocity that the body would take from `surface` at `point`.
    pub(crate) fn inherited_from(&self, surface: SurfaceId, point: Vec3) -> Vec3 {
        let velocity = self.scout.velocity_at(surface, point);
        if velocity == Vec3::ZERO || self.scout.carries(surface) { self.inherited(velocity) } else { Vec3::ZERO }
    }

    /// How far `surface` moved at `point` in the world's step: `v dt + (rotate(arm, w dt) - arm)`, where the arm is
    /// from its origin before the step. A conveyor's surface velocity is not included.
    pub(crate) fn displacement_of(&self, surface: SurfaceId, point: Vec3) -> Vec3 {
        let dt = self.world_step.get().dt;
        let Some(surface) = (dt > 0.0).then(|| self.scout.surface(surface)).flatten() else { return Vec3::ZERO };
        let travel = surface.linear_velocity * dt;
        let arm = point - surface.pose.position + travel;
        travel + (Quat::from_scaled_axis(surface.angular_velocity * dt) * arm - arm)
    }

    /// How far `surface` moved relative to a body that has been carried to `center`.
    pub(crate) fn closing(&self, surface: SurfaceId, center: Vec3) -> Vec3 {
        let WorldStep { carried, carrier, .. } = self.world_step.get();
        if carrier == Some(surface) { Vec3::ZERO } else { self.displacement_of(surface, center - carried) - carried }
    }

    pub(super) fn note_wall(&self, hit: Hit) {
        let mut walls = self.walls.get();
        let is_same = |wall: &Option<Hit>| {
            wall.is_some_and(|it| it.surface == hit.surface && it.normal.dot(hit.normal) > SAME_WALL)
        };
        let replaced = walls.iter().position(is_same).unwrap_or(walls.len() - 1);
        walls.copy_within(..replaced, 1);
        walls[0] = Some(hit);
        self.walls.set(walls);
    }

    /// Pins a crushed body. Fixed geometry wins: a body that was carried into it is put back, and then this is true.
    pub(crate) fn pin(&self, center: &mut Vec3, stuck: Stuck) -> bool {
        if let Stuck::Pressed(normal) | Stuck::CarriedInto(normal) = stuck {
            self.pinned.set(self.pinned.get().or(Some(normal)));
        }
        let is_left_behind = matches!(stuck, Stuck::CarriedInto(_));
        if is_left_behind {
            *center -= self.world_step.take().carried;
        }
        is_left_behind
    }
}

impl core::fmt::Debug for Scene<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.debug_struct("Scene").field("up", &self.up).finish_non_exhaustive()
    }
}
