//! The world as a moving capsule meets it.

use super::query_capsule::QueryCapsule;
use crate::body::BodyConfig;
use crate::body::space::Capsule;
use crate::math::cos;
use crate::query::{Allows, CheckedWorld, Hit, Ladder, Overlap, Probe, SpatialQuery, Surface, SurfaceId, Sweep};
use core::cell::Cell;
use glam::{Quat, Vec3};

/// Two normals within this angle belong to the same wall: cos 8 degrees.
pub(super) const SAME_WALL: f32 = 0.99;

/// The host's last step: its duration, how far the body was carried, and by which surface.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WorldStep {
    pub dt: f32,
    pub carried: Vec3,
    pub carrier: Option<SurfaceId>,
}

/// The latest walls that slides have hit, newest first. Some may come from trial moves that were discarded.
pub(crate) type Walls = [Option<Hit>; 3];

/// The shape overlaps the world, and there is no way out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stuck {
    /// It is embedded, and nothing says which side it belongs on.
    Inside,
    /// A surface presses it along this normal, against something else.
    Pressed(Vec3),
    /// Its carrier moves it in this direction, into something that does not move with the carrier.
    CarriedInto(Vec3),
}

/// The host's world, wrapped for capsule queries. Every result is validated, and the number of casts is bounded: past
/// [`MAX_QUERIES_PER_STEP`](crate::MAX_QUERIES_PER_STEP), or after a bad result, every cast hits at zero distance.
pub struct Scene<'a> {
    pub(crate) queries: CheckedWorld<'a>,
    /// The axes, gravity, skin and step height.
    pub body: &'a BodyConfig,
    /// The direction opposite to gravity.
    pub up: Vec3,
    /// The gap that is kept between a [`QueryCapsule`] and the world: a tenth of the skin.
    pub slop: f32,
    /// The least `normal · up` of walkable ground.
    pub(crate) floor_cos: f32,
    /// The step that the world has just taken. It is cleared once the body has been resolved against it.
    pub(crate) world_step: Cell<WorldStep>,
    /// The direction in which a crushed body is being pressed. Depenetration may not push against it.
    pub(crate) pinned: Cell<Option<Vec3>>,
    /// Whether the body has just been placed, and so may be pushed out to either side of what it overlaps.
    pub(crate) is_spawn: bool,
    pub(crate) walls: Cell<Walls>,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(world: &'a dyn SpatialQuery, body: &'a BodyConfig, up: Vec3) -> Self {
        // A ramp built at exactly the walkable angle must not flicker on rounding.
        let floor_cos = cos(body.walkable_angle) - 1e-4;
        Self {
            queries: CheckedWorld::new(world).with_sweep_limits(body.max_sweep, 0.5 * body.skin),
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

    /// The query shape for `capsule`, with its segment along the unit vector `axis`.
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

    /// Whether a surface with this normal is within the walkable angle.
    pub(crate) fn is_walkable(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.floor_cos
    }

    /// Whether `hit` is within the walkable angle, and allows standing.
    pub(crate) fn is_floor(&self, hit: &Hit) -> bool {
        self.is_walkable(hit.normal) && hit.allows.contains(Allows::STAND)
    }

    /// Whether a ray down the shape's axis finds walkable ground within the snap distance.
    pub(crate) fn has_ground_below(&self, shape: &QueryCapsule) -> bool {
        let below = self.queries.ray(Probe::Ground, shape.lower(), -self.up, shape.radius + self.body.snap_distance);
        below.is_some_and(|below| self.is_floor(&below))
    }

    /// The first surface along a ray. `direction` is a unit vector.
    #[inline]
    pub fn ray(&self, probe: Probe, origin: Vec3, direction: Vec3, length: f32) -> Option<Hit> {
        self.queries.ray(probe, origin, direction, length)
    }

    /// The first surface that `shape` would touch along the unit vector `direction`.
    pub fn sweep(&self, probe: Probe, shape: &QueryCapsule, direction: Vec3, length: f32) -> Sweep {
        self.queries.sweep(probe, shape.center, shape.half, shape.radius, direction, length)
    }

    /// How far a shape may go along `direction` before it comes within the slop of `hit`.
    pub(crate) fn clear_distance(&self, hit: &Hit, direction: Vec3) -> f32 {
        (hit.distance - self.slop / (-direction.dot(hit.normal)).max(1e-3)).max(0.0)
    }

    /// Moves `shape` along `direction` as far as it can, up to `length`, and returns what stopped it.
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
    pub(crate) fn has_clear_path(&self, probe: Probe, shape: &QueryCapsule, goal: Vec3) -> bool {
        let (direction, length) = (goal - shape.center).normalize_and_length();
        self.sweep(probe, shape, if length > 0.0 { direction } else { self.up }, length) == Sweep::Clear
    }

    /// The deepest overlap of `shape`, if it does not fit.
    pub fn overlap(&self, shape: &QueryCapsule) -> Option<Overlap> {
        match self.sweep(Probe::Fit, shape, self.up, 0.0) {
            Sweep::Overlap(overlap) => Some(overlap),
            // A zero-length sweep reports a hit only when the query budget is spent.
            _ => self.queries.is_out_of_casts().then(|| Overlap::new(self.up, 0.0, Default::default())),
        }
    }

    /// Whether the query budget has run out, so that recent hits may be false.
    pub(crate) fn is_out_of_casts(&self) -> bool {
        self.queries.is_out_of_casts()
    }

    /// How many casts are left in this step.
    pub(crate) fn casts_left(&self) -> u32 {
        self.queries.casts_left()
    }

    /// The box that a surface fills, if it is marked as a ladder.
    pub fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.queries.ladder(id)
    }

    /// Whether any surface but `held`, within `radius` of `center`, moves relative to a body at `velocity`.
    pub(crate) fn has_motion_near(&self, center: Vec3, radius: f32, velocity: Vec3, held: Option<SurfaceId>) -> bool {
        let mut has_motion = false;
        self.queries.moving_surfaces(center, radius, &mut |id| {
            has_motion |= Some(id) != held
                && self.inherited(self.queries.velocity_at(id, center)).distance(velocity) > self.body.skin;
        });
        has_motion
    }

    /// Whether a surface is another character, and not one that the game has made climbable.
    pub(crate) fn is_character(&self, surface: SurfaceId) -> bool {
        !self.queries.carries(surface)
    }

    /// Where a surface is and how it moves, unless it is gone.
    pub fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.queries.surface(id)
    }

    /// A surface's velocity, clamped to what the body may inherit.
    pub(crate) fn inherited(&self, velocity: Vec3) -> Vec3 {
        velocity.clamp_length_max(self.body.max_inherited_speed)
    }

    /// The velocity that the body would inherit from `surface` at `point`.
    pub(crate) fn inherited_from(&self, surface: SurfaceId, point: Vec3) -> Vec3 {
        let velocity = self.queries.velocity_at(surface, point);
        if velocity == Vec3::ZERO || self.queries.carries(surface) { self.inherited(velocity) } else { Vec3::ZERO }
    }

    /// How far `surface` moved at `point` in the world's step: `v dt + (rotate(arm, w dt) - arm)`, where the arm is
    /// from its origin before the step. A conveyor's surface velocity is not included.
    pub(crate) fn displacement_of(&self, surface: SurfaceId, point: Vec3) -> Vec3 {
        self.displacement_in(self.world_step.get().dt, surface, point)
    }

    fn displacement_in(&self, dt: f32, surface: SurfaceId, point: Vec3) -> Vec3 {
        let Some(surface) = (dt > 0.0).then(|| self.queries.surface(surface)).flatten() else { return Vec3::ZERO };
        let travel = surface.linear_velocity * dt;
        let arm = point - surface.pose.position + travel;
        travel + (Quat::from_scaled_axis(surface.angular_velocity * dt) * arm - arm)
    }

    /// How far `surface` moved relative to a body that has been carried to `center`.
    pub(crate) fn closing(&self, surface: SurfaceId, center: Vec3) -> Vec3 {
        self.closing_in(1.0, surface, center)
    }

    /// The same, over the last `fraction` of the world's step.
    pub(super) fn closing_in(&self, fraction: f32, surface: SurfaceId, center: Vec3) -> Vec3 {
        let WorldStep { dt, carried, carrier } = self.world_step.get();
        let (dt, carried) = (fraction * dt, fraction * carried);
        if carrier == Some(surface) {
            Vec3::ZERO
        } else {
            self.displacement_in(dt, surface, center - carried) - carried
        }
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

    /// Records the crush direction. Static geometry wins: if the body was carried into it, this undoes the carry and
    /// returns true.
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
