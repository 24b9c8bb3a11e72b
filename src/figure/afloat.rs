//! Swimming poses put the water at any height, so the body is moved to have its head just over the real surface.

use super::io::FigureInput;
use super::joints::{Joint, Joints};
use super::rig::FigureRig;
use crate::math::{inverse_lerp_clamped, lerp};

/// How far over the water the head's joint is kept, and how far over a standing one the water is as a dive sets in, in leg
/// lengths of its build.
const FREEBOARD: f32 = 0.06;
const DIVED: [f32; 2] = [0.5, 1.0];
/// A big head's joint is low in its capsule, so the dive is measured from no lower than this.
const LOWEST_HEAD: f32 = 1.85;

/// `joints` are in world space.
pub(super) fn float(joints: &mut Joints, rig: &FigureRig, input: &FigureInput, weight: f32) {
    if weight < 1e-4 {
        return;
    }
    let (up, length) = (input.root.rotation * rig.axes.up(), rig.build());
    let (standing, surface) =
        (rig.rest[Joint::Head].position.dot(rig.axes.up()), input.water_depth + FREEBOARD * length);
    let dived = inverse_lerp_clamped(DIVED[0], DIVED[1], (surface - standing.max(LOWEST_HEAD * length)) / length);
    let to_surface = surface - (joints[Joint::Head].position - input.root.position).dot(up);
    // Well under water it is the hips that stay in the capsule.
    let to_middle = (input.root.transform_point(rig.rest.hips()) - joints.hips()).dot(up);
    joints.shift(up * (lerp(to_surface, to_middle, dived) * weight));
}
