//! A frozen view of the world, and a copy of a character to simulate in it.

use super::view::View;
use crate::body::Body;
use crate::body::space::{Capsule, Pose};
use crate::character::Character;
use crate::error::Error;
use crate::frame::time::MAX_STEP;
use crate::query::{CapsuleSweep, Hit, Ladder, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Water};
use glam::Vec3;

/// Reports every surface as stationary. The world does not step while a copy is simulated, so a platform must not carry
/// the copy. Conveyor belts and currents still apply.
pub(super) struct FrozenWorld<'a>(pub &'a dyn SpatialQuery);

impl SpatialQuery for FrozenWorld<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.0.cast_ray(cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        self.0.sweep_capsule(cast)
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let surface = self.0.surface(id)?;
        Some(Surface { linear_velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO, ..surface })
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        self.0.friction(id, tag)
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        self.0.water(point, up)
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.0.ladder(id)
    }

    fn carries(&self, id: SurfaceId) -> bool {
        self.0.carries(id)
    }
}

/// A copy of `character` with full stamina and its soles at `feet`. It spawns crouched, and stands up if there is room.
pub(super) fn spawn_copy(
    world: &FrozenWorld,
    character: &Character,
    feet: Vec3,
    facing: Vec3,
) -> Result<Character, Error> {
    let (config, up) = (character.config(), character.output().body.up);
    let Capsule { radius, height, .. } = config.body.capsule;
    let capsule = Capsule::new(radius, config.mover.crouch_height.max(2.0 * radius).min(height));
    let pose = Pose::new(feet + up * config.body.center_height(capsule), config.body.axes.orient(facing, up));
    let mut copy = Character::new(config, feet)?;
    copy.place(world, Body::DEFAULT.with_pose(pose).with_capsule(capsule).with_up(up).with_grounded(true))?;
    copy.update(world, &View::idle(), MAX_STEP)?;
    Ok(copy)
}
