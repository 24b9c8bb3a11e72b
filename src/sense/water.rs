//! The body's depth in water, measured up through any stack of water volumes.

use super::senses::Senses;
use crate::motion::{QueryCapsule, Scene};
use crate::query::{MAX_DEPTH, Water};

/// The most iterations up through a stack. Each passes at least two volumes, or else a radius of thin ones.
const MAX_ITERATIONS: usize = 64;

/// The water that the upright `shape` is in, with the depth of its soles under the top of the whole stack. Water that does
/// not reach the centre of its lower sphere is a puddle, and is not found.
#[inline]
pub fn find_water(senses: &Senses, shape: &QueryCapsule) -> Option<Water> {
    water_column(senses, shape)
}

#[inline]
pub(crate) fn water_column(scene: &Scene, shape: &QueryCapsule) -> Option<Water> {
    let (queries, up) = (&scene.queries, scene.up);
    let water_at = |point| queries.water(point, up).map(|water| (point, water));
    // Fall back on the centre, for a volume that stops short of the floor or a body that has dived to its bottom.
    let (point, mut water) = water_at(shape.lower()).or_else(|| water_at(shape.center))?;
    let (soles, mut step) = (scene.soles(shape), shape.radius);
    water.depth += scene.rise(soles, point);
    let top_from = |height: f32| queries.water(soles + up * height, up).map(|above| height + above.depth);
    for _ in 0..MAX_ITERATIONS {
        let Some(top) = top_from(water.depth + scene.body.skin) else { break };
        // Halve a step that overshoots the surface, so that thin layers are bisected and not visited one by one.
        let further = top_from(top + step);
        (water.depth, step) = (further.unwrap_or(top), if further.is_some() { step } else { 0.5 * step });
    }
    // Clamped, as water with no top (a half-space on its side) adds its whole depth at each iteration.
    Some(Water { depth: water.depth.min(MAX_DEPTH), ..water })
}
