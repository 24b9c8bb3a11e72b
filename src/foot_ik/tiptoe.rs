//! Raising the heel, which lengthens a leg that is pushing off. `sole` runs from the ankle to heel and toe.

use super::rig::LegRig;
use super::treads::FLAT_TOLERANCE;
use crate::math::{arc, flatten, inverse_lerp_clamped, sqrt};
use glam::{Quat, Vec3};

/// The sine of the steepest angle of the line from toe to ankle: 80 degrees.
const MAX_PITCH_SINE: f32 = 0.985;

/// How far the ankle could still rise. A foot that is not already on its toe, over ground of this `grade`, stays as it
/// is.
pub(super) fn tiptoe_room(rig: &LegRig, up: Vec3, sole: [Vec3; 2], grade: Vec3) -> f32 {
    let on_toe = inverse_lerp_clamped(0.0, 2.0 * FLAT_TOLERANCE * rig.length, (sole[0] - sole[1]).dot(up - grade));
    (MAX_PITCH_SINE * sole[1].length() + sole[1].dot(up)).max(0.0) * on_toe
}

/// The ankle's shift and the foot's turn that raise the ankle by `rise`, about the toe.
pub(super) fn raise_heel(up: Vec3, sole: [Vec3; 2], rise: f32) -> (Vec3, Quat) {
    let (to_ankle, instep) = (-sole[1]).normalize_and_length();
    if rise <= 0.0 || instep == 0.0 {
        return (Vec3::ZERO, Quat::IDENTITY);
    }
    let sine = (to_ankle.dot(up) + rise / instep).min(1.0);
    let raised =
        (flatten(to_ankle, up).normalize_or_zero() * sqrt(1.0 - sine * sine) + up * sine).normalize_or(to_ankle);
    ((raised - to_ankle) * instep, arc(to_ankle, raised))
}
