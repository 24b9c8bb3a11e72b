//! How deep the body is in water.

use super::senses::Senses;
use crate::motion::QueryCapsule;
use crate::query::Water;

/// How many volumes, one on top of another, are looked up through.
const MAX_LAYERS: usize = 3;

/// The water that the upright `shape` is in, with the depth of its soles. Water that does not reach the centre of its
/// lower sphere is a puddle, and is not found. Past twice the body's height, the depth may be short.
#[inline]
pub fn find_water(senses: &Senses, shape: &QueryCapsule) -> Option<Water> {
    let (scout, up) = (&senses.scout, senses.up);
    let water_at = |point| scout.water(point, up).map(|water| (point, water));
    // The middle is for a volume that stops short of the floor, or a body that has dived to its bottom.
    let (point, mut water) = water_at(shape.lower()).or_else(|| water_at(shape.center))?;
    let soles = senses.soles(shape);
    water.depth += senses.rise(soles, point);
    for _ in 1..MAX_LAYERS {
        let over = water.depth + senses.body.skin;
        let Some(above) = (over < 2.0 * senses.capsule.height).then(|| scout.water(soles + up * over, up)).flatten()
        else {
            break;
        };
        water.depth = over + above.depth;
    }
    Some(water)
}
