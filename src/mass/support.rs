//! The dynamic body that a character stands on, hangs from or jumps off.

use super::load::{Load, Support};
use super::{BodyContact, MassState, Moved, TOUCHING};
use crate::body::Body;
use crate::math::flatten;
use crate::motion::{QueryCapsule, Scene};
use crate::mover::Bedding;
use crate::query::{DynamicBody, Probe, SurfaceId, SweepFilter};
use glam::Vec3;

/// The least `normal · up` of a floor that nothing slides on: 10 degrees.
pub(super) const LEVEL: f32 = 0.985;
/// The share of its carried speed that a body must lose to be held back by a wall. Less may be the rounding of a tilting support.
const HELD_BACK: f32 = 0.25;

/// What a support that is lighter than the body rests on.
#[derive(Clone, Copy, PartialEq)]
enum Bed {
    /// It floats, hangs or pivots.
    Nothing,
    /// Level, immovable ground, right under the load. An impulse would move nothing, but make it creep in the host's solver.
    Floor(SurfaceId),
    Other,
}

impl Moved<'_> {
    /// Gives the dynamic body that bears it, or that it has just jumped from, and the contact with that.
    pub(super) fn weigh(
        &self,
        scene: &mut Scene,
        state: &mut MassState,
        has_jumped: bool,
    ) -> Option<(DynamicBody, BodyContact)> {
        let (last, up, mass) = (state.load.take(), scene.up, self.config.mass);
        state.bedding = Bedding::default();
        let borne_by = self.ground.map(|ground| ground.surface).or(self.held);
        let surface = borne_by.or(last.filter(|_| has_jumped).map(|last| last.surface))?;
        let other = scene.scout.dynamic_body(surface)?;
        let point = self.ground.map_or(self.body.pose.position, |ground| ground.point);
        let velocity = scene.scout.velocity_at(surface, point);
        let (compliance, sinking) = (other.compliance(point, up), -velocity.dot(up));
        let bed = if other.mass < mass { self.bed(scene, surface, &other, point) } else { Bed::Nothing };
        let (impulse, closing_speed) = match borne_by {
            Some(_) => {
                let (is_stacked, falling) = (bed != Bed::Nothing, -self.velocity_before.dot(up));
                let support =
                    Support { surface, mass: other.mass, compliance, sinking, gravity: other.gravity, is_stacked };
                let last = last
                    .filter(|last| last.surface == surface || scene.scout.dynamic_body(last.surface) == Some(other));
                let (load, impulse) = Load::advance(last, &support, mass, falling, self.dt);
                state.load = Some(load);
                (impulse, if last.is_some() { 0.0 } else { (falling - sinking).max(0.0) })
            }
            None => (self.body.own_velocity().dot(up).max(0.0) / (compliance + 1.0 / mass), 0.0),
        };
        let floor = if let Bed::Floor(floor) = bed { Some(floor) } else { None };
        state.bedding = Bedding { support: (bed != Bed::Nothing).then_some(surface), floor };
        let grips = self.ground.is_some() && scene.scout.carries(surface);
        let friction = if grips { self.friction(&other, point, velocity) } else { Vec3::ZERO };
        let normal = self.ground.map_or(up, |ground| ground.normal);
        let weight = up * (-impulse * f32::from(floor.is_none()));
        Some((other, BodyContact { point, normal, surface, closing_speed, impulse: weight + friction }))
    }

    /// The impulse that brings a support's `velocity` to that at which it carries the body.
    fn friction(&self, other: &DynamicBody, point: Vec3, velocity: Vec3) -> Vec3 {
        let Body { pose, up, carried_velocity, .. } = self.body;
        let stop = |slip: Vec3| -slip / other.compliance(point, slip.normalize_or_zero());
        // A body that a wall holds back drags on its support, with a coefficient of friction of one.
        let (way, speed) = flatten(carried_velocity, up).normalize_and_length();
        let moved = (pose.position - self.center_before).dot(way) / self.dt;
        let expected = self.velocity_before.dot(way).min(self.body.velocity.dot(way));
        let shortfall = (expected - moved).min(speed);
        let held_back = if shortfall > HELD_BACK * speed { way * shortfall } else { Vec3::ZERO };
        stop(flatten(velocity - carried_velocity, up))
            + stop(held_back).clamp_length_max(self.config.mass * other.gravity * self.dt)
    }

    fn bed(&self, scene: &mut Scene, surface: SurfaceId, other: &DynamicBody, load: Vec3) -> Bed {
        let (up, radius) = (scene.up, TOUCHING * self.config.skin);
        let ball = |center: Vec3| QueryCapsule::sphere(center, radius);
        let (top, depth) = (load + up * (2.0 * radius), 2.0 * scene.rise(other.center, load).abs() + 2.0 * radius);
        scene.scout.filter = SweepFilter::HeavierThan(f32::MAX);
        let floor = scene.sweep(Probe::Motion, &ball(top), -up, depth).hit().filter(|hit| hit.normal.dot(up) > LEVEL);
        scene.scout.filter = SweepFilter::Only(surface);
        if let Some(floor) = floor.filter(|floor| self.ground.is_some() && scene.overlap(&ball(floor.point)).is_some())
        {
            return Bed::Floor(floor.surface);
        }
        let Some(underside) = scene.sweep(Probe::Motion, &ball(other.center - up * depth), up, depth).hit() else {
            return Bed::Other;
        };
        // This ball is clear of the support, and reaches as far from it as a neighbour in a tilted stack is.
        let girth = 0.5 * scene.rise(underside.point, other.center).max(radius);
        scene.scout.filter = SweepFilter::All;
        let below = QueryCapsule::sphere(underside.point + underside.normal * (girth + radius), girth);
        if scene.overlap(&below).is_some() { Bed::Other } else { Bed::Nothing }
    }
}
