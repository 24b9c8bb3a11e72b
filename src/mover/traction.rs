//! Friction between the feet and a dynamic body, which carries the character only as fast as its momentum allows.

use super::state::{Footing, MoverState};
use crate::math::{flatten, sqrt};
use crate::motion::{Ground, Scene};
use crate::query::SurfaceId;
use glam::Vec3;

/// A light support that rests on something else. The host's solver does not press it down with the character's whole
/// weight, so it underestimates the friction under it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct StackedSupport {
    pub support: Option<SurfaceId>,
    /// What it rests on, if that is immovable.
    pub floor: Option<SurfaceId>,
}

/// The body's support and velocities at the start of the frame.
#[derive(Clone, Copy)]
pub(super) struct Traction {
    stacked_support: StackedSupport,
    support: Option<SurfaceId>,
    carried_velocity: Vec3,
    own_velocity: Vec3,
}

/// A dynamic support's velocity under the feet, split into what carries the body and what slips.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    pub carried_velocity: Vec3,
    /// The support's velocity relative to the feet, until the reaction impulse stops it in the host's next step.
    pub slip: Vec3,
}

impl Traction {
    pub fn new(state: &MoverState, stacked_support: StackedSupport) -> Self {
        let support = state.ground().map(|ground| ground.surface);
        // A body that has just been placed keeps its own velocity on top of its support's, so this is not a landing.
        let own_velocity = if state.footing == Footing::Unknown { Vec3::ZERO } else { state.velocity };
        Self { stacked_support, support, carried_velocity: state.carried_velocity, own_velocity }
    }

    /// Solves an inelastic contact between the support and a body whose own velocity is now `own`. `None` on anything
    /// immovable.
    pub fn grip(&self, scene: &Scene, ground: &Ground, own: Vec3) -> Option<Grip> {
        let other = scene.queries.dynamic_body(ground.surface).filter(|_| scene.queries.carries(ground.surface))?;
        let absorbed_by_support = |change: Vec3| {
            let mass_ratio = other.inverse_mass_at(ground.point, change.normalize_or_zero()) * scene.body.mass;
            change * (mass_ratio / (mass_ratio + 1.0))
        };
        let velocity = scene.queries.velocity_at(ground.surface, ground.point);
        let slip = ground.along(absorbed_by_support(self.velocity_to_transfer(scene, ground, velocity, own)), scene.up);
        let lift = (velocity - slip - self.carried_velocity).dot(scene.up);
        Some(Grip { carried_velocity: scene.inherited(velocity - slip - absorbed_by_support(scene.up * lift)), slip })
    }

    /// The horizontal change of the body's velocity that a support at `velocity` must pay for with its own momentum.
    fn velocity_to_transfer(&self, scene: &Scene, ground: &Ground, velocity: Vec3, own: Vec3) -> Vec3 {
        let Self { stacked_support, support, carried_velocity, own_velocity } = *self;
        let relative = flatten(velocity - carried_velocity, scene.up);
        let relative_without = |free: Vec3| {
            let (direction, speed) = flatten(free, scene.up).normalize_and_length();
            relative - direction * relative.dot(direction).max(0.0).min(speed)
        };
        if support != Some(ground.surface) {
            // As far as a landing body already moves with its new support, it needs no impulse.
            return if support.is_none() { relative_without(own_velocity) } else { relative };
        }
        // A body that stops running against its support's motion takes that speed from the support.
        let direction = flatten(carried_velocity, scene.up).normalize_or_zero();
        let [before, now] = [own_velocity, own].map(|own| own.dot(direction).min(0.0));
        let braked = direction * (now - before).max(0.0);
        if stacked_support.support != support {
            return relative + braked;
        }
        // Floor friction under the body's weight would bring both to the floor's velocity, as it has the support alone.
        let floor = stacked_support.floor.map_or(Vec3::ZERO, |floor| scene.queries.velocity_at(floor, ground.point));
        relative_without(floor - carried_velocity) + braked
    }

    /// How far the body skids back over `ground` in `dt`, if static friction does not hold it. Height gained is paid
    /// for in speed: `v² -= 2 g rise`.
    pub fn skid(&mut self, scene: &Scene, ground: &Ground, grip: &mut Grip, dt: f32) -> Option<Vec3> {
        let skid = (grip.slip - grip.slip.clamp_length_max(scene.body.gravity * dt)) * dt;
        let (rise, uphill) = ((-skid.dot(scene.up)).max(0.0), flatten(-ground.normal, scene.up).normalize_or_zero());
        for velocity in [&mut self.carried_velocity, &mut grip.carried_velocity] {
            let speed = velocity.dot(uphill).max(0.0);
            *velocity -= uphill * (speed - sqrt((speed * speed - 2.0 * scene.body.gravity * rise).max(0.0)));
        }
        (skid != Vec3::ZERO).then_some(skid)
    }
}
