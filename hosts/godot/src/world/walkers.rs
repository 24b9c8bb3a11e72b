//! Plain `CharacterBody3D`s, such as enemies, block a character but never push or crush it.
//!
//! `move_and_slide` stops a millimetre from the capsule, well inside its skin, and backs out of it by itself. If the
//! character depenetrated too, any chaser would push it across the level, and two would crush it.

use clamber::{CapsuleSweep, Hit, Purpose, Sweep};
use std::f32::consts::FRAC_1_SQRT_2;

/// A sweep is blocked if its direction goes into the contact by more than this cosine. A slide along it never does.
const MIN_APPROACH: f32 = 0.02;

/// Turns an initial overlap into a hit at zero distance for a sweep that would deepen it, and otherwise into a miss. A
/// walker that is underfoot stays a floor.
pub fn without_push(answer: Sweep, cast: &CapsuleSweep) -> Sweep {
    let (Sweep::Overlap(overlap), Purpose::Body) = (answer, cast.purpose) else { return answer };
    let axis = (cast.b - cast.a).normalize_or_zero();
    // Beside the body it is an upright wall, so that a small walker is not taken for ground.
    let (normal, nearest) = match overlap.normal.dot(axis) {
        FRAC_1_SQRT_2.. => return answer,
        upward if upward < -FRAC_1_SQRT_2 => (overlap.normal, cast.b),
        upward => ((overlap.normal - axis * upward).normalize_or_zero(), cast.center()),
    };
    if cast.max_distance == 0.0 || cast.direction.dot(normal) > -MIN_APPROACH {
        return Sweep::Clear;
    }
    Sweep::Hit(Hit::new(0.0, nearest - normal * cast.radius, normal, overlap.surface))
}
