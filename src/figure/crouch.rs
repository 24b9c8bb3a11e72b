//! Fits an animated body under a crouched capsule, however tall its clip stands.

use super::basis::Basis;
use super::joints::{Joint, Joints};
use super::limb::solve_ik;
use super::rig::FigureRig;
use crate::body::space::Pose;
use crate::math::{atan2, sqrt};

/// The crouch at which this stage has full weight. It fades in because a standing clip may rise above its rest pose.
const FULL_WEIGHT_CROUCH: f32 = 0.1;
/// Clamp on the pitch, in radians per trunk length of head drop. The exact arc cosine would start with a jerk.
const PITCH_PER_DROP: f32 = 2.2;

/// Lowers the hips and pitches the trunk until head height ≤ (1 - `crouch`) × standing head height. The feet stay put.
pub(super) fn fit(joints: &mut Joints, rig: &FigureRig, root: &Pose, crouch: f32) {
    let (basis, up) = (Basis::new(&rig.axes, root.rotation), rig.axes.up());
    let top = |joints: &Joints| if rig.has(Joint::Head) { joints[Joint::Head].position } else { joints.shoulders() };
    let (standing, height) = (top(&rig.rest).dot(up), (top(joints) - root.position).dot(basis.up));
    let excess = (height - standing * (1.0 - crouch)) * (crouch / FULL_WEIGHT_CROUCH).min(1.0);
    if excess <= 0.0 || standing <= 0.0 {
        return;
    }
    let (feet, trunk) = (Joint::LEGS.map(|[.., ankle]| joints[ankle]), basis.to_local(top(joints) - joints.hips()));
    let (length, drop) = (trunk.with_x(0.0).length(), excess * (1.0 - rig.rest.hips().dot(up) / standing));
    let rise = (trunk.y - drop).max(0.0);
    let pitch = atan2(sqrt(length * length - rise * rise), rise) - atan2(trunk.z, trunk.y);
    let pitch = basis.pitch(pitch.min(PITCH_PER_DROP * drop / length).max(0.0));
    joints.turn(Joint::Pelvis, pitch);
    // The hips go back by half as much as the head goes forward, to stay over the feet.
    let moved = basis.to_local(top(joints) - joints.hips()) - trunk;
    joints.shift(-basis.up * (excess + moved.y) - basis.forward * (0.5 * moved.z));
    for (leg, foot) in rig.legs.iter().zip(feet) {
        solve_ik(joints, leg, foot.position);
        joints.orient(leg.joints[2], foot.rotation);
    }
}
