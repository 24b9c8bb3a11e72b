//! The dynamic bodies round a character, and the world as they make it look to its moves.

use super::OVERHEAD;
use super::config::PushConfig;
use super::support::LEVEL;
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
/// How many things inside the body are looked for, each heavier than the last.
const MAX_INTRUDERS: usize = 3;
/// How deep a large, light thing gets, in radii, before it stops moving the body.
const SHOVES_WITHIN: f32 = 0.3;
/// A stick that keeps less than this share of itself along such a thing is let go, and does not turn the body sideways.
const GLANCING: f32 = 0.5;
/// The cosine within which a normal goes through a body's centre, as all of a ball's do: 2 degrees.
const ROUND: f32 = 0.9994;
/// The spin at which a ball is free to roll, in radians a second. One that is wedged is slower, and bears the body.
const ROLLING: f32 = 0.1;
/// The spin about a level axis at which a dynamic body rolls out from under the hands, in radians a second. Riding it would throw the
/// body, whose centre is a metre or more from the axis, faster than a walk.
const TUMBLING: f32 = 1.5;

/// It answers as the host does, but for light things: they are no handholds, and never shove the body by being inside it.
pub(crate) struct Surroundings<'a> {
    world: &'a dyn SpatialQuery,
    /// The likeliest to touch come first.
    listed: Best<(f32, SurfaceId), SurfaceId, MAX_SURFACES>,
    up: Vec3,
    own_mass: f32,
    min_climbed_mass: f32,
    filter: SweepFilter,
    /// The level way out of a light thing that is inside the body.
    way_out: Option<Vec3>,
    /// Whether the body is in a mantle or a vault, which a thing that tumbles does not take along.
    pub is_clambering: bool,
}

impl<'a> Surroundings<'a> {
    /// As far round as anything can come from in two frames, or a move can reach. It is `None` with no dynamic body there.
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
            // A thing's size goes as the cube root of its mass, so this ranks gaps in sizes.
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
            way_out: None,
            is_clambering: false,
        })
    }

    /// Whatever has stopped the body comes first, however many others are near.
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

    /// Leaves out of this frame's sweeps whatever light thing has got into `body`. An impulse will push it out. What the body
    /// stands on or holds is its `support`, and always stays.
    /// All that weighs no more than `ignored_mass` is left out too.
    pub fn ignore_intruders(
        &mut self,
        config: &BodyConfig,
        body: &Body,
        support: Option<SurfaceId>,
        ignored_mass: Option<f32>,
    ) -> Result<(), Error> {
        let mut scene = Scene::new(self.world, config, body.up);
        let shape = scene.query_capsule(body.pose.position, body.pose.rotation * config.axes.up(), body.capsule);
        let supporting = support.and_then(|id| scene.scout.dynamic_body(id)).map_or(f32::MAX, |it| it.mass);
        scene.scout.filter =
            ignored_mass.filter(|mass| *mass < supporting).map_or(SweepFilter::All, SweepFilter::HeavierThan);
        for _ in 0..MAX_INTRUDERS {
            let Some(overlap) = scene.overlap(&shape) else { break };
            let is_light = |other: &DynamicBody| other.mass < config.mass.min(supporting);
            let Some(intruder) = scene.scout.dynamic_body(overlap.surface).filter(is_light) else { break };
            let is_small = flatten(intruder.center - shape.center, body.up).length() < 2.0 * shape.radius;
            let is_in_the_way = !is_small && overlap.normal.dot(body.up) >= OVERHEAD;
            // A crate that is pushed trembles against the body, and must stay solid.
            if is_in_the_way && overlap.depth < SHOVES_WITHIN * shape.radius {
                break;
            }
            scene.scout.filter = SweepFilter::HeavierThan(intruder.mass);
            self.way_out = heading(overlap.normal, body.up).filter(|_| is_in_the_way);
        }
        self.filter = scene.scout.filter;
        scene.scout.finish()
    }

    /// A stick, without any part that would walk on through such a thing.
    pub fn held_back(&self, movement: Vec3) -> Vec3 {
        let along = self.way_out.filter(|out| movement.dot(*out) < 0.0).map_or(movement, |out| flatten(movement, out));
        if along.length() < GLANCING * movement.length() { Vec3::ZERO } else { along }
    }

    fn weighs_under(&self, id: SurfaceId, mass: f32) -> bool {
        self.world.dynamic_body(id).is_some_and(|body| body.mass > 0.0 && body.mass < mass)
    }

    /// A dynamic body's rate of turn about any level axis.
    fn roll_of(&self, id: SurfaceId) -> f32 {
        let spin = self.world.dynamic_body(id).and_then(|_| self.world.surface(id)).map(|it| it.angular_velocity);
        spin.map_or(0.0, |spin| flatten(spin, self.up).length())
    }

    fn label(&self, hit: Hit) -> Hit {
        let holds = Allows::CLIMB | Allows::HANG | Allows::MANTLE;
        let is_light = |body: &DynamicBody| body.mass > 0.0 && body.mass < self.min_climbed_mass;
        let Some(body) = self.world.dynamic_body(hit.surface).filter(is_light) else { return hit };
        // Weight on the shoulder of a light ball would wind it in under the feet, and jack the body up.
        let is_round = (hit.point - body.center).normalize_or_zero().dot(hit.normal) > ROUND;
        let rolls_away = is_round && hit.normal.dot(self.up) < LEVEL && self.roll_of(hit.surface) > ROLLING;
        hit.with_allows(hit.allows.without(if rolls_away { holds | Allows::STAND } else { holds }))
    }
}

impl SpatialQuery for Surroundings<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.world.cast_ray(cast).map(|hit| self.label(hit))
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let answer = self.world.sweep_capsule(&cast.with_filter(self.filter));
        answer.hit().map_or(answer, |hit| Sweep::Hit(self.label(hit)))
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
        self.world.carries(id) && !(self.is_clambering && self.roll_of(id) > TUMBLING)
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        self.world.dynamic_body(id)
    }
}
