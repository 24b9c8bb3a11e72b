//! Where a body wades, and where it floats.

use clamber::{CharacterConfig, SpatialQuery, Vec3};

/// The most stacked volumes that are followed upward, so that a host which reports water everywhere can't cause an
/// endless loop.
const MAX_VOLUMES: usize = 64;

/// The distance from `point` up to the surface, through stacked volumes. `None` out of water, or if swimming is
/// disabled.
pub(crate) fn depth_at(world: &dyn SpatialQuery, character: &CharacterConfig, point: Vec3) -> Option<f32> {
    let (up, skin) = (character.body.axes.up(), character.body.skin);
    let mut depth = None;
    for _ in 0..if character.climb.swim.enabled { MAX_VOLUMES } else { 0 } {
        let lift = depth.unwrap_or(0.0) + skin;
        match world.water(point + up * lift, up).filter(|water| water.depth.is_finite()) {
            Some(water) => depth = Some(lift + water.depth.max(0.0)),
            None => break,
        }
    }
    depth
}

/// How far under the surface the soles of a floating body are.
pub(crate) fn draft(character: &CharacterConfig) -> f32 {
    character.climb.swim.float_share * character.body.capsule.height
}
