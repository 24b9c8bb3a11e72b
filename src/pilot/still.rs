//! A world with its motion taken out.

use super::view::View;
use crate::body::Body;
use crate::body::space::{Capsule, Pose};
use crate::character::Character;
use crate::error::Error;
use crate::frame::time::MAX_STEP;
use crate::query::{CapsuleSweep, Hit, Ladder, RayCast, SpatialQuery, Surface, SurfaceId, Sweep, Water};
use glam::Vec3;

/// A copy of a character is played through seconds in which the world does not step, so a platform must not carry it.
/// Belts and currents flow on.
pub(super) struct Still<'a>(pub &'a dyn SpatialQuery);

impl SpatialQuery for Still<'_> {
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

/// A rested copy of `character` with its soles at `feet`. It is put there crouching,
/// and stands up if there is room.
pub(super) fn stand_in(world: &Still, character: &Character, feet: Vec3, facing: Vec3) -> Result<Character, Error> {
    let (config, up) = (character.config(), character.output().body.up);
    let Capsule { radius, height, .. } = config.body.capsule;
    let capsule = Capsule::new(radius, config.mover.crouch_height.max(2.0 * radius).min(height));
    let pose = Pose::new(feet + up * config.body.center_height(capsule), config.body.axes.orient(facing, up));
    let mut copy = Character::new(config, feet)?;
    copy.place(world, Body::DEFAULT.with_pose(pose).with_capsule(capsule).with_up(up).with_grounded(true))?;
    copy.update(world, &View::idle(), MAX_STEP)?;
    Ok(copy)
}
