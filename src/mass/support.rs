//! The dynamic body that a character stands on, hangs from or jumps off.

use super::load::{Load, Support};
use super::{BodyContact, CONTACT_MARGIN, MassState, MovedBody};
use crate::body::Body;
use crate::math::flatten;
use crate::motion::{QueryCapsule, Scene};
use crate::mover::StackedSupport;
use crate::query::{DynamicBody, Probe, SurfaceId, SweepFilter};
use glam::Vec3;

/// The least `normal · up` of a floor that nothing slides on: 10 degrees.
pub(super) const LEVEL_COS: f32 = 0.985;
/// The fraction of its carried speed that a body must lose to count as blocked by a wall. Less may be error from a
/// tilting support.
const BLOCKED_FRACTION: f32 = 0.25;

/// What a support that is lighter than the body rests on.
#[derive(Clone, Copy, PartialEq)]
enum RestsOn {
    /// It floats, hangs or pivots.
    Nothing,
    /// Level, immovable ground, right under the load. An impulse would move nothing, but make it creep in the host's
    /// solver.
    Floor(SurfaceId),
    Other,
}

impl MovedBody<'_> {
    /// Applies weight and friction to the dynamic body that it stands on, holds or has just jumped from. Returns that
    /// body and the contact.
    pub(super) fn load_support(
        &self,
        scene: &mut Scene,
        state: &mut MassState,
        has_jumped: bool,
    ) -> Option<(DynamicBody, BodyContact)> {
        let (last, up, mass) = (state.load.take(), scene.up, self.config.mass);
        state.stacked_support = StackedSupport::default();
        let borne_by = self.ground.map(|ground| ground.surface).or(self.held);
        let surface = borne_by.or(last.filter(|_| has_jumped).map(|last| last.surface))?;
        let other = scene.queries.dynamic_body(surface)?;
        let point = self.ground.map_or(self.body.pose.position, |ground| ground.point);
        let velocity = scene.queries.velocity_at(surface, point);
        let (inverse_mass, sinking) = (other.inverse_mass_at(point, up), -velocity.dot(up));
        let rests_on = if other.mass < mass { self.rests_on(scene, surface, &other, point) } else { RestsOn::Nothing };
        let (impulse, closing_speed) = match borne_by {
            Some(_) => {
                let (is_stacked, fall_speed) = (rests_on != RestsOn::Nothing, -self.velocity_before.dot(up));
                let support =
                    Support { surface, mass: other.mass, inverse_mass, sinking, gravity: other.gravity, is_stacked };
                let last = last
                    .filter(|last| last.surface == surface || scene.queries.dynamic_body(last.surface) == Some(other));
                let (load, impulse) = Load::advance(last, &support, mass, fall_speed, self.dt);
                state.load = Some(load);
                (impulse, if last.is_some() { 0.0 } else { (fall_speed - sinking).max(0.0) })
            }
            None => (self.body.own_velocity().dot(up).max(0.0) / (inverse_mass + 1.0 / mass), 0.0),
        };
        let floor = if let RestsOn::Floor(floor) = rests_on { Some(floor) } else { None };
        state.stacked_support = StackedSupport { support: (rests_on != RestsOn::Nothing).then_some(surface), floor };
        let grips = self.ground.is_some() && scene.queries.carries(surface);
        let friction = if grips { self.friction(&other, point, velocity) } else { Vec3::ZERO };
        let normal = self.ground.map_or(up, |ground| ground.normal);
        let weight = up * (-impulse * f32::from(floor.is_none()));
        Some((other, BodyContact { point, normal, surface, closing_speed, impulse: weight + friction }))
    }

    /// The impulse that brings the support's `velocity` to the body's carried velocity.
    fn friction(&self, other: &DynamicBody, point: Vec3, velocity: Vec3) -> Vec3 {
        let Body { pose, up, carried_velocity, .. } = self.body;
        let stop = |slip: Vec3| -slip / other.inverse_mass_at(point, slip.normalize_or_zero());
        // A body that a wall holds back drags on its support, with a coefficient of friction of one.
        let (direction, speed) = flatten(carried_velocity, up).normalize_and_length();
        let moved = (pose.position - self.center_before).dot(direction) / self.dt;
        let expected = self.velocity_before.dot(direction).min(self.body.velocity.dot(direction));
        let shortfall = (expected - moved).min(speed);
        let held_back = if shortfall > BLOCKED_FRACTION * speed { direction * shortfall } else { Vec3::ZERO };
        stop(flatten(velocity - carried_velocity, up))
            + stop(held_back).clamp_length_max(self.config.mass * other.gravity * self.dt)
    }

    fn rests_on(&self, scene: &mut Scene, surface: SurfaceId, other: &DynamicBody, load: Vec3) -> RestsOn {
        let (up, radius) = (scene.up, CONTACT_MARGIN * self.config.skin);
        let ball = |center: Vec3| QueryCapsule::sphere(center, radius);
        let (top, depth) = (load + up * (2.0 * radius), 2.0 * scene.rise(other.center, load).abs() + 2.0 * radius);
        scene.queries.filter = SweepFilter::HeavierThan(f32::MAX);
        let floor =
            scene.sweep(Probe::Motion, &ball(top), -up, depth).hit().filter(|hit| hit.normal.dot(up) > LEVEL_COS);
        scene.queries.filter = SweepFilter::Only(surface);
        if let Some(floor) = floor.filter(|floor| self.ground.is_some() && scene.overlap(&ball(floor.point)).is_some())
        {
            return RestsOn::Floor(floor.surface);
        }
        let Some(underside) = scene.sweep(Probe::Motion, &ball(other.center - up * depth), up, depth).hit() else {
            return RestsOn::Other;
        };
        // This sphere clears the support, and is large enough to touch the next body in a tilted stack.
        let probe_radius = 0.5 * scene.rise(underside.point, other.center).max(radius);
        scene.queries.filter = SweepFilter::All;
        let below = QueryCapsule::sphere(underside.point + underside.normal * (probe_radius + radius), probe_radius);
        if scene.overlap(&below).is_some() { RestsOn::Other } else { RestsOn::Nothing }
    }
}
