//! How deep the body is in water, which is a column through any stack of volumes.

use super::senses::Senses;
use crate::motion::{QueryCapsule, Scene};
use crate::query::{MAX_DEPTH, Water};

/// The most strides up through a stack. Each passes at least two volumes, or else a radius of thin ones.
const MAX_STRIDES: usize = 64;

/// The water that the upright `shape` is in, with the depth of its soles under the top of the whole stack. Water that does
/// not reach the centre of its lower sphere is a puddle, and is not found.
#[inline]
pub fn find_water(senses: &Senses, shape: &QueryCapsule) -> Option<Water> {
    water_column(senses, shape)
}

#[inline]
pub(crate) fn water_column(scene: &Scene, shape: &QueryCapsule) -> Option<Water> {
    let (scout, up) = (&scene.scout, scene.up);
    let water_at = |point| scout.water(point, up).map(|water| (point, water));
    // The middle is for a volume that stops short of the floor, or a body that has dived to its bottom.
    let (point, mut water) = water_at(shape.lower()).or_else(|| water_at(shape.center))?;
    let (soles, mut stride) = (scene.soles(shape), shape.radius);
    water.depth += scene.rise(soles, point);
    let top_from = |height: f32| scout.water(soles + up * height, up).map(|above| height + above.depth);
    for _ in 0..MAX_STRIDES {
        let Some(top) = top_from(water.depth + scene.body.skin) else { break };
        // A stride that overshoots the surface is halved, so thin layers are bisected and not counted.
        let further = top_from(top + stride);
        (water.depth, stride) = (further.unwrap_or(top), if further.is_some() { stride } else { 0.5 * stride });
    }
    // Water with no top, such as a half-space on its side, adds its whole depth at each stride.
    Some(Water { depth: water.depth.min(MAX_DEPTH), ..water })
}
