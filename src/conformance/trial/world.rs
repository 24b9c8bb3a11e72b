//! Wraps a static world to make it move, vanish, crush the body or return bad results.

use crate::{
    CapsuleSweep, Hit, Ladder, Overlap, Pose, Quat, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Vec3, Water,
};

const CRUSHER: SurfaceId = SurfaceId(u64::MAX - 1);

/// How the host's answers are wrong.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lie {
    /// Every result contains a NaN.
    NotANumber,
    /// Answers are finite, but have nothing to do with the world or with each other.
    Nonsense,
}

/// An infinite wall that moves along its normal.
#[derive(Clone, Copy)]
pub(super) struct Crusher {
    pub point: Vec3,
    pub normal: Vec3,
    pub speed: f32,
}

#[derive(Clone, Copy)]
pub(super) struct TrialWorld<'a> {
    world: &'a dyn SpatialQuery,
    /// Where the whole world is.
    pub pose: Pose,
    pub velocity: Vec3,
    /// About `pivot`, in radians a second.
    pub spin: Vec3,
    pub pivot: Vec3,
    pub is_gone: bool,
    pub crusher: Option<Crusher>,
    pub lie: Option<Lie>,
}

impl<'a> TrialWorld<'a> {
    pub fn new(world: &'a dyn SpatialQuery) -> Self {
        let (pose, zero) = (Pose::IDENTITY, Vec3::ZERO);
        Self { world, pose, velocity: zero, spin: zero, pivot: zero, is_gone: false, crusher: None, lie: None }
    }

    pub fn advance(&mut self, dt: f32) {
        let turn = Pose::new(self.pivot + self.velocity * dt, Quat::from_scaled_axis(self.spin * dt));
        if self.moves() {
            self.pose = turn * Pose::at(-self.pivot) * self.pose;
            self.pose.rotation = self.pose.rotation.normalize();
        }
        self.crusher.iter_mut().for_each(|crusher| crusher.point += crusher.normal * (crusher.speed * dt));
    }

    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.pivot)
    }

    fn moves(&self) -> bool {
        self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO
    }

    fn local_vector(&self, vector: Vec3) -> Vec3 {
        self.pose.rotation.conjugate() * vector
    }

    fn placed(&self, hit: Hit) -> Hit {
        Hit { point: self.pose.transform_point(hit.point), normal: self.pose.rotation * hit.normal, ..hit }
    }

    /// The world's result merged with the crusher's, or else the fake result.
    fn answer(&self, cast: &CapsuleSweep, ask: impl FnOnce() -> Sweep) -> Sweep {
        let noise = (cast.a + cast.direction).element_sum().to_bits().wrapping_mul(0x9E37_79B9);
        let normal = Vec3::from_array([8, 16, 24].map(|shift| f32::from((noise >> shift) as i8)));
        let made_up = |distance: f32| Sweep::Hit(Hit::new(distance, cast.a + normal, normal, SurfaceId(0)));
        match (self.lie, noise >> 30) {
            (Some(Lie::NotANumber), _) => made_up(f32::NAN),
            (Some(Lie::Nonsense), 0) => made_up(cast.max_distance * normal.x),
            (Some(Lie::Nonsense), 1) => Sweep::Overlap(Overlap::new(normal, cast.radius * normal.y, SurfaceId(0))),
            (Some(Lie::Nonsense), 2) => Sweep::Clear,
            _ if self.is_gone => Sweep::Clear,
            _ => ask().or_nearer(self.crusher.map_or(Sweep::Clear, |crusher| crusher.sweep(cast))),
        }
    }
}

impl Crusher {
    fn sweep(&self, cast: &CapsuleSweep) -> Sweep {
        let end = if (cast.a - cast.b).dot(self.normal) < 0.0 { cast.a } else { cast.b };
        let (gap, closing) = ((end - self.point).dot(self.normal) - cast.radius, -cast.direction.dot(self.normal));
        if gap < 0.0 {
            Sweep::Overlap(Overlap::new(self.normal, -gap, CRUSHER))
        } else if closing > 0.0 && gap <= closing * cast.max_distance {
            let point = end + cast.direction * (gap / closing) - self.normal * cast.radius;
            Sweep::Hit(Hit::new(gap / closing, point, self.normal, CRUSHER))
        } else {
            Sweep::Clear
        }
    }
}

impl SpatialQuery for TrialWorld<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let (origin, direction) = (self.pose.inverse_transform_point(cast.origin), self.local_vector(cast.direction));
        let hit = || self.world.cast_ray(&RayCast { origin, direction, ..*cast });
        let thin = CapsuleSweep::new(cast.origin, cast.origin, 0.0, cast.direction, cast.max_distance);
        self.answer(&thin, || hit().map_or(Sweep::Clear, |hit| Sweep::Hit(self.placed(hit)))).hit()
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let [a, b] = [cast.a, cast.b].map(|end| self.pose.inverse_transform_point(end));
        let local = CapsuleSweep { a, b, direction: self.local_vector(cast.direction), ..*cast };
        self.answer(cast, || match self.world.sweep_capsule(&local) {
            Sweep::Hit(hit) => Sweep::Hit(self.placed(hit)),
            Sweep::Overlap(overlap) => {
                Sweep::Overlap(Overlap { normal: self.pose.rotation * overlap.normal, ..overlap })
            }
            Sweep::Clear => Sweep::Clear,
        })
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        if let Some(crusher) = self.crusher.filter(|_| id == CRUSHER) {
            return Some(Surface::new(Pose::at(crusher.point)).with_linear_velocity(crusher.normal * crusher.speed));
        }
        let surface = self.world.surface(id).filter(|_| !self.is_gone)?;
        let pose = self.pose * surface.pose;
        let moved = Surface::new(pose).with_conveyor_velocity(self.pose.rotation * surface.conveyor_velocity);
        Some(moved.with_linear_velocity(self.velocity_at(pose.position)).with_angular_velocity(self.spin))
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        if id == CRUSHER { 1.0 } else { self.world.friction(id, tag) }
    }

    fn moving_surfaces(&self, _: Vec3, _: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.crusher.iter().for_each(|_| visit(CRUSHER));
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let water = self.world.water(self.pose.inverse_transform_point(point), self.local_vector(up));
        water.filter(|_| !self.is_gone).map(|water| water.with_current(self.pose.rotation * water.current))
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        let ladder = (id != CRUSHER).then(|| self.world.ladder(id))??;
        Some(Ladder { pose: self.pose * ladder.pose, ..ladder })
    }

    fn carries(&self, id: SurfaceId) -> bool {
        id == CRUSHER || self.world.carries(id)
    }
}
