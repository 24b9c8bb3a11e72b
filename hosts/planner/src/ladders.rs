//! Finds ladders, and models each as the line that a climber follows.

use crate::PlannerConfig;
use clamber::{CapsuleSweep, RayCast, SpatialQuery, SurfaceId, Sweep, Vec3};

/// Radius of the sphere that probes for a ladder, in capsule radii: it passes where a body does, but not between rungs.
pub(crate) const PROBE_RADIUS: f32 = 0.8;
/// Sweep length from a climber's centre, in capsule radii: enough to hit the rungs whichever way the climber faces.
const PROBE_LENGTH: f32 = 2.0;
/// The most stacked pieces joined to each end of a ladder, which bounds the casts in a step.
const MAX_PIECES: usize = 128;

/// The line that a climber's soles follow on one face of a ladder, in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rail {
    /// Where a climber's soles are when they are level with the ladder's foot.
    foot: Vec3,
    /// The ladder's direction, scaled so that its up component is 1.
    pub along: Vec3,
    pub up: Vec3,
    /// The horizontal direction that a climber faces.
    pub ahead: Vec3,
    pub height: f32,
    pub thickness: f32,
}

impl Rail {
    /// The two wide faces of `surface`, if it is a ladder.
    pub fn faces(world: &dyn SpatialQuery, config: &PlannerConfig, surface: SurfaceId) -> Option<[Self; 2]> {
        let (ladder, body) = (world.ladder(surface)?, &config.character.body);
        let (up, half) = (body.axes.up(), ladder.half_extents.abs());
        let axes = Vec3::AXES.map(|axis| ladder.pose.rotation.normalize() * axis);
        let long = Vec3::from(axes.map(|axis| axis.dot(up).abs())).max_position();
        let [one, other] = [(long + 1) % 3, (long + 2) % 3];
        let thin = if half[one] <= half[other] { one } else { other };
        let (along, height) = (axes[long] / axes[long].dot(up), 2.0 * half[long] * axes[long].dot(up).abs());
        let distance = half[thin] + body.capsule.radius + config.character.climb.wall.standoff.max(body.skin);
        let face = |normal: Vec3| {
            let foot = ladder.pose.position - along * 0.5 * height + normal * distance;
            let ahead = -normal.reject_from_normalized(up).try_normalize()?;
            let rail = Self { foot, along, up, ahead, height, thickness: 2.0 * half[thin] };
            (foot.is_finite() && height.is_finite()).then_some(rail)
        };
        Some([face(axes[thin])?, face(-axes[thin])?])
    }

    /// Probes along `direction` for a ladder, and gives the face that a climber with its soles at `feet` would be on.
    pub fn probe(world: &dyn SpatialQuery, config: &PlannerConfig, feet: Vec3, direction: Vec3) -> Option<Self> {
        let body = &config.character.body;
        let hips = feet + body.axes.up() * 0.5 * body.capsule.height;
        let mut faces = Self::sweep_for_faces(world, config, hips, direction)?;
        faces.sort_by(|one, other| {
            one.level_with(feet).distance(feet).total_cmp(&other.level_with(feet).distance(feet))
        });
        Some(faces.into_iter().find(|face| face.has_room(world, config, hips))?.joined(world, config))
    }

    fn sweep_for_faces(
        world: &dyn SpatialQuery,
        config: &PlannerConfig,
        from: Vec3,
        direction: Vec3,
    ) -> Option<[Self; 2]> {
        let radius = config.character.body.capsule.radius;
        match world.sweep_capsule(&CapsuleSweep::new(
            from,
            from,
            PROBE_RADIUS * radius,
            direction,
            PROBE_LENGTH * radius,
        )) {
            Sweep::Clear => None,
            Sweep::Hit(hit) => Self::faces(world, config, hit.surface),
            Sweep::Overlap(overlap) => Self::faces(world, config, overlap.surface),
        }
    }

    /// Extends it over the pieces stacked in line with it, as in a modular level.
    pub fn joined(mut self, world: &dyn SpatialQuery, config: &PlannerConfig) -> Self {
        let radius = config.character.body.capsule.radius;
        for is_upward in [true, false] {
            for _ in 0..MAX_PIECES {
                let past = if is_upward { self.height + 2.0 * radius } else { -2.0 * radius };
                let mut faces = Self::sweep_for_faces(world, config, self.at(past), self.ahead).into_iter().flatten();
                let Some(next) = faces.find(|face| self.is_in_line(face, radius)) else { break };
                let bottom = self.rise_of(next.foot);
                let (low, high) = (bottom.min(0.0), (bottom + next.height).max(self.height));
                (self.foot, self.height) = (self.at(low), high - low);
            }
        }
        self
    }

    fn is_in_line(&self, other: &Self, radius: f32) -> bool {
        self.ahead.dot(other.ahead) > 0.0 && self.level_with(other.foot).distance(other.foot) < radius
    }

    fn has_room(&self, world: &dyn SpatialQuery, config: &PlannerConfig, hips: Vec3) -> bool {
        // Also cast a ray out from the ladder, as a sphere wholly inside a hollow wall hits nothing.
        let (radius, center) = (config.character.body.capsule.radius, self.level_with(hips));
        let rungs = RayCast::new(center + self.ahead * radius, -self.ahead, (1.0 + PROBE_RADIUS) * radius);
        let ball = CapsuleSweep::new(center, center, PROBE_RADIUS * radius, self.ahead, radius);
        world.cast_ray(&rungs).is_none_or(|hit| world.ladder(hit.surface).is_some())
            && match world.sweep_capsule(&ball) {
                Sweep::Clear => true,
                Sweep::Hit(hit) => world.ladder(hit.surface).is_some(),
                Sweep::Overlap(_) => false,
            }
    }

    /// Whether `other` is this, or a piece of it.
    pub fn is_same(&self, other: &Self, radius: f32) -> bool {
        self.is_in_line(other, radius) && (0.0..=self.height).contains(&(self.rise_of(other.foot) + 0.5 * other.height))
    }

    /// How far `point` is above the foot.
    pub fn rise_of(&self, point: Vec3) -> f32 {
        (point - self.foot).dot(self.up)
    }

    pub fn at(&self, rise: f32) -> Vec3 {
        self.foot + self.along * rise
    }

    /// The point of the line at the height of `point`.
    pub fn level_with(&self, point: Vec3) -> Vec3 {
        self.at(self.rise_of(point))
    }

    /// The nearest that a climber's soles can get to `point`. Clamped so that its hands stay on the ladder at the top,
    /// and its hips at the bottom.
    pub fn nearest(&self, config: &PlannerConfig, point: Vec3) -> Vec3 {
        let capsule = config.character.body.capsule;
        self.at(self.rise_of(point).min(self.height - capsule.height + capsule.radius).max(-0.5 * capsule.height))
    }
}
