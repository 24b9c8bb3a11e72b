//! Swim poses assume arbitrary water levels, so this shifts the body to keep its head just over the real surface.

use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::rig::FigureRig;
use crate::math::{inverse_lerp_clamped, lerp};

/// Height of the head joint over the water, in [`build`](FigureRig::build) lengths, as are the others here.
const FREEBOARD: f32 = 0.06;
/// The range of depths of a standing head over which floating blends into diving.
const DIVE_DEPTHS: [f32; 2] = [0.5, 1.0];
/// The minimum standing head height for that, as a big head's joint is low in its capsule.
const MIN_HEAD_HEIGHT: f32 = 1.85;

/// `joints` are in world space.
pub(super) fn float(joints: &mut Joints, rig: &FigureRig, input: &FigureInput, weight: f32) {
    if weight < 1e-4 {
        return;
    }
    let (up, length) = (input.root.rotation * rig.axes.up(), rig.body_size());
    let (standing, surface) =
        (rig.rest[Joint::Head].position.dot(rig.axes.up()), input.water_depth + FREEBOARD * length);
    let dive_weight = inverse_lerp_clamped(
        DIVE_DEPTHS[0],
        DIVE_DEPTHS[1],
        (surface - standing.max(MIN_HEAD_HEIGHT * length)) / length,
    );
    let to_surface = surface - (joints[Joint::Head].position - input.root.position).dot(up);
    // In a dive, keep the hips at their rest height in the capsule instead.
    let to_rest_hips = (input.root.transform_point(rig.rest.hips()) - joints.hips()).dot(up);
    joints.shift(up * (lerp(to_surface, to_rest_hips, dive_weight) * weight));
}
