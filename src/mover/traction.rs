//! Friction between the feet and a dynamic body, which carries the body only as far as its own momentum can.

use super::state::{Footing, MoverState};
use crate::math::{flatten, sqrt};
use crate::motion::{Ground, Scene};
use crate::query::SurfaceId;
use glam::Vec3;

/// A light support that rests on something else. The host's solver does not press it onto that with the body's whole weight, so it
/// finds too little friction there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Bedding {
    pub support: Option<SurfaceId>,
    /// What it rests on, if that is immovable.
    pub floor: Option<SurfaceId>,
}

/// How the body was carried when its frame began.
#[derive(Clone, Copy)]
pub(super) struct Traction {
    bedding: Bedding,
    support: Option<SurfaceId>,
    carried_velocity: Vec3,
    own_velocity: Vec3,
}

/// A dynamic support's velocity under the feet, in two parts.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    pub carried_velocity: Vec3,
    /// What runs on under the feet, until the reaction stops it in the host's next step.
    pub slip: Vec3,
}

impl Traction {
    pub fn new(state: &MoverState, bedding: Bedding) -> Self {
        let support = state.ground().map(|ground| ground.surface);
        // A body that is put down keeps its own velocity on top of its support's, and so does not land.
        let own_velocity = if state.footing == Footing::Unknown { Vec3::ZERO } else { state.velocity };
        Self { bedding, support, carried_velocity: state.carried_velocity, own_velocity }
    }

    /// An inelastic contact between a body, whose own velocity is now `own`, and its support. It is `None` on anything immovable.
    pub fn grip(&self, scene: &Scene, ground: &Ground, own: Vec3) -> Option<Grip> {
        let other = scene.scout.dynamic_body(ground.surface).filter(|_| scene.scout.carries(ground.surface))?;
        let lost = |change: Vec3| {
            let yielding = other.compliance(ground.point, change.normalize_or_zero()) * scene.body.mass;
            change * (yielding / (yielding + 1.0))
        };
        let velocity = scene.scout.velocity_at(ground.surface, ground.point);
        let slip = ground.along(lost(self.speed_to_share(scene, ground, velocity, own)), scene.up);
        let lift = (velocity - slip - self.carried_velocity).dot(scene.up);
        Some(Grip { carried_velocity: scene.inherited(velocity - slip - lost(scene.up * lift)), slip })
    }

    /// The level velocity that a support at `velocity` must find the momentum to give the body.
    fn speed_to_share(&self, scene: &Scene, ground: &Ground, velocity: Vec3, own: Vec3) -> Vec3 {
        let Self { bedding, support, carried_velocity, own_velocity } = *self;
        let relative = flatten(velocity - carried_velocity, scene.up);
        let less = |free: Vec3| {
            let (way, speed) = flatten(free, scene.up).normalize_and_length();
            relative - way * relative.dot(way).max(0.0).min(speed)
        };
        if support != Some(ground.surface) {
            // A body that lands at its new support's speed needs no impulse for that much.
            return if support.is_none() { less(own_velocity) } else { relative };
        }
        // One that stops running against its support's motion takes that speed from the support.
        let way = flatten(carried_velocity, scene.up).normalize_or_zero();
        let [before, now] = [own_velocity, own].map(|own| own.dot(way).min(0.0));
        let braked = way * (now - before).max(0.0);
        if bedding.support != support {
            return relative + braked;
        }
        // Friction under the body's weight would bring the two to the floor's speed as it has brought the support alone.
        let floor = bedding.floor.map_or(Vec3::ZERO, |floor| scene.scout.velocity_at(floor, ground.point));
        less(floor - carried_velocity) + braked
    }

    /// How far a body skids back over `ground` in `dt`, if static friction does not hold it. Any rise is paid for from its speed.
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
