//! The dynamic bodies near a character, and a filtered view of the world for its moves.

use super::OVERHEAD_COS;
use super::config::PushConfig;
use super::support::LEVEL_COS;
use crate::body::{Body, BodyConfig};
use crate::error::Error;
use crate::math::best::Best;
use crate::math::power;
use crate::math::{flatten, heading};
use crate::motion::{Scene, Walls};
use crate::query::{
    Allows, CapsuleSweep, DynamicBody, Hit, Ladder, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, SweepFilter,
    Water,
};
use glam::Vec3;

/// The most surfaces that are swept against in a frame.
const MAX_SURFACES: usize = 24;
/// How many overlapping bodies are looked for, each heavier than the last.
const MAX_INTRUDERS: usize = 3;
/// The depth, in radii, past which a large, light prop is ignored and stops pushing the body.
const MAX_PUSHING_DEPTH: f32 = 0.3;
/// A stick that keeps less than this fraction of its length when clipped against such a prop is zeroed, so that it does
/// not turn the body sideways.
const MIN_STICK_FRACTION: f32 = 0.5;
/// A normal within this angle of the line from the centre of mass marks a ball: cos 2 degrees.
const BALL_COS: f32 = 0.9994;
/// The spin above which a ball counts as free to roll, in rad/s. A wedged one is slower, and can be stood on.
const ROLLING_SPIN: f32 = 0.1;
/// The spin about a horizontal axis above which a dynamic body rolls out from under the hands, in rad/s. Riding it
/// would throw the body, whose centre is a metre or more from the axis, faster than a walk.
const TUMBLING_SPIN: f32 = 1.5;

/// Wraps the host's world so that light dynamic bodies can't be climbed, and never push the body by overlapping it.
pub(crate) struct Surroundings<'a> {
    world: &'a dyn SpatialQuery,
    /// The likeliest to touch come first.
    listed: Best<(f32, SurfaceId), SurfaceId, MAX_SURFACES>,
    up: Vec3,
    own_mass: f32,
    min_climbed_mass: f32,
    filter: SweepFilter,
    /// The horizontal direction out of a light prop that overlaps the body.
    exit_direction: Option<Vec3>,
    /// Whether the body is in a mantle or a vault, during which a tumbling prop does not carry it.
    pub is_clambering: bool,
}

impl<'a> Surroundings<'a> {
    /// Broad phase: lists the dynamic bodies that could arrive within two frames, or that a move could touch. `None` if
    /// there are none.
    #[inline]
    pub fn find(
        world: &'a dyn SpatialQuery,
        config: &BodyConfig,
        push: &PushConfig,
        (center, up): (Vec3, Vec3),
        dt: f32,
    ) -> Option<Self> {
        let (mut listed, capsule) = (None, config.capsule);
        world.dynamic_surfaces(center, capsule.height + 2.0 * config.max_inherited_speed * dt, &mut |id| {
            let Some((body, surface)) = world.dynamic_body(id).zip(world.surface(id)) else { return };
            let offset = body.center - center;
            let from_axis = offset - up * offset.dot(up).clamp(-capsule.half_segment(), capsule.half_segment());
            let gap = from_axis.length() - capsule.radius - 2.0 * dt * surface.velocity_at(body.center).length();
            // Size goes as the cube root of mass, so `gap³ / mass` ranks by gap / size.
            Best::offer_to(&mut listed, (power(gap.max(config.skin), 3) / body.mass, id), id);
        });
        let (own_mass, min_climbed_mass) = (config.mass, push.min_climbed_mass);
        Some(Self {
            world,
            listed: listed?,
            up,
            own_mass,
            min_climbed_mass,
            filter: SweepFilter::All,
            exit_direction: None,
            is_clambering: false,
        })
    }

    /// Puts any dynamic body that blocked the move first in the list, however many others are near.
    pub fn add_walls(&mut self, walls: &Walls) {
        for wall in walls.iter().flatten() {
            if self.listed().all(|id| id != wall.surface) && self.world.dynamic_body(wall.surface).is_some() {
                self.listed.offer((0.0, wall.surface), wall.surface);
            }
        }
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = SurfaceId> {
        self.listed.iter().copied()
    }

    /// Filters out of this frame's sweeps any light prop that overlaps `body` (an impulse will push it out), and all
    /// that weighs no more than `ignored_mass`. The `support`, which the body stands on or holds, is never filtered
    /// out.
    pub fn ignore_intruders(
        &mut self,
        config: &BodyConfig,
        body: &Body,
        support: Option<SurfaceId>,
        ignored_mass: Option<f32>,
    ) -> Result<(), Error> {
        let mut scene = Scene::new(self.world, config, body.up);
        let shape = scene.query_capsule(body.pose.position, body.pose.rotation * config.axes.up(), body.capsule);
        let supporting = support.and_then(|id| scene.queries.dynamic_body(id)).map_or(f32::MAX, |it| it.mass);
        scene.queries.filter =
            ignored_mass.filter(|mass| *mass < supporting).map_or(SweepFilter::All, SweepFilter::HeavierThan);
        for _ in 0..MAX_INTRUDERS {
            let Some(overlap) = scene.overlap(&shape) else { break };
            let is_light = |other: &DynamicBody| other.mass < config.mass.min(supporting);
            let Some(intruder) = scene.queries.dynamic_body(overlap.surface).filter(is_light) else { break };
            let is_small = flatten(intruder.center - shape.center, body.up).length() < 2.0 * shape.radius;
            let is_in_the_way = !is_small && overlap.normal.dot(body.up) >= OVERHEAD_COS;
            // A pushed crate jitters against the body, and must stay solid.
            if is_in_the_way && overlap.depth < MAX_PUSHING_DEPTH * shape.radius {
                break;
            }
            scene.queries.filter = SweepFilter::HeavierThan(intruder.mass);
            self.exit_direction = heading(overlap.normal, body.up).filter(|_| is_in_the_way);
        }
        self.filter = scene.queries.filter;
        scene.queries.finish()
    }

    /// Clips the stick, so that the body does not walk on through an ignored prop.
    pub fn clip_movement(&self, movement: Vec3) -> Vec3 {
        let along =
            self.exit_direction.filter(|out| movement.dot(*out) < 0.0).map_or(movement, |out| flatten(movement, out));
        if along.length() < MIN_STICK_FRACTION * movement.length() { Vec3::ZERO } else { along }
    }

    fn weighs_under(&self, id: SurfaceId, mass: f32) -> bool {
        self.world.dynamic_body(id).is_some_and(|body| body.mass > 0.0 && body.mass < mass)
    }

    /// A dynamic body's angular speed about the horizontal axes, in rad/s.
    fn roll_of(&self, id: SurfaceId) -> f32 {
        let spin = self.world.dynamic_body(id).and_then(|_| self.world.surface(id)).map(|it| it.angular_velocity);
        spin.map_or(0.0, |spin| flatten(spin, self.up).length())
    }

    /// Stops light bodies being climbed, and rolling balls being stood on.
    fn restrict_allows(&self, hit: Hit) -> Hit {
        let holds = Allows::CLIMB | Allows::HANG | Allows::MANTLE;
        let is_light = |body: &DynamicBody| body.mass > 0.0 && body.mass < self.min_climbed_mass;
        let Some(body) = self.world.dynamic_body(hit.surface).filter(is_light) else { return hit };
        // Weight on the side of a light ball would roll it in under the feet, and lift the body.
        let is_round = (hit.point - body.center).normalize_or_zero().dot(hit.normal) > BALL_COS;
        let rolls_away = is_round && hit.normal.dot(self.up) < LEVEL_COS && self.roll_of(hit.surface) > ROLLING_SPIN;
        hit.with_allows(hit.allows.without(if rolls_away { holds | Allows::STAND } else { holds }))
    }
}

impl SpatialQuery for Surroundings<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.world.cast_ray(cast).map(|hit| self.restrict_allows(hit))
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let answer = self.world.sweep_capsule(&cast.with_filter(self.filter));
        answer.hit().map_or(answer, |hit| Sweep::Hit(self.restrict_allows(hit)))
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.world.moving_surfaces(center, radius, &mut |id| {
            if !self.weighs_under(id, self.own_mass) {
                visit(id);
            }
        });
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.world.surface(id)
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        self.world.friction(id, tag)
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        self.world.water(point, up)
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.world.ladder(id)
    }

    fn carries(&self, id: SurfaceId) -> bool {
        self.world.carries(id) && !(self.is_clambering && self.roll_of(id) > TUMBLING_SPIN)
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        self.world.dynamic_body(id)
    }
}
