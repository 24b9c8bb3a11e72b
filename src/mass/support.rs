//! The dynamic body that a character stands on, hangs from or jumps off.

use super::load::{Load, Support};
use super::{BodyContact, MassState, Moved, TOUCHING};
use crate::motion::{QueryCapsule, Scene};
use crate::query::{DynamicBody, Probe, SurfaceId, SweepFilter};
use glam::Vec3;

/// The least `normal · up` of a floor that nothing slides on: 10 degrees.
const LEVEL: f32 = 0.985;

/// What a support that is lighter than the body rests on.
#[derive(Clone, Copy, PartialEq)]
enum Bed {
    /// It floats, hangs or pivots.
    Nothing,
    /// Level, immovable ground, right under the load. An impulse would move nothing, but make it creep in the host's solver.
    Floor,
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
        let borne_by = self.ground.map(|ground| ground.surface).or(self.held);
        let surface = borne_by.or(last.filter(|_| has_jumped).map(|last| last.surface))?;
        let other = scene.scout.dynamic_body(surface)?;
        let point = self.ground.map_or(self.body.pose.position, |ground| ground.point);
        let (compliance, sinking) = (other.compliance(point, up), -scene.scout.velocity_at(surface, point).dot(up));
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
        let (normal, impulse) =
            (self.ground.map_or(up, |ground| ground.normal), up * (-impulse * f32::from(bed != Bed::Floor)));
        Some((other, BodyContact { point, normal, surface, closing_speed, impulse }))
    }

    fn bed(&self, scene: &mut Scene, surface: SurfaceId, other: &DynamicBody, load: Vec3) -> Bed {
        let (up, radius) = (scene.up, TOUCHING * self.config.skin);
        let ball = |center: Vec3| QueryCapsule::sphere(center, radius);
        let (top, depth) = (load + up * (2.0 * radius), 2.0 * scene.rise(other.center, load).abs() + 2.0 * radius);
        scene.scout.filter = SweepFilter::HeavierThan(f32::MAX);
        let floor = scene.sweep(Probe::Motion, &ball(top), -up, depth).hit().filter(|hit| hit.normal.dot(up) > LEVEL);
        scene.scout.filter = SweepFilter::Only(surface);
        if self.ground.is_some() && floor.is_some_and(|floor| scene.overlap(&ball(floor.point)).is_some()) {
            return Bed::Floor;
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
