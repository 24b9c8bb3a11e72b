//! Where a body hangs from a lip.

use super::lip::{Lip, probe_down};
use super::senses::{Senses, allowed};
use crate::frame::modes::Refusal;
use crate::math::flatten;
use crate::motion::{QueryCapsule, fit};
use crate::query::{Allows, Hit, Probe, SurfaceId};
use glam::Vec3;

/// The largest horizontal and vertical offsets from [`hang_center`] that the arms can absorb, in radii.
const HORIZONTAL_SLACK: f32 = 0.7;
const VERTICAL_SLACK: f32 = 0.3;
/// The sideways offset of each braced foot, in radii.
const BRACE_SIDE: f32 = 0.4;
/// How far under the centre the feet brace, as a fraction of the distance to the lower sphere's centre.
const BRACE_DOWN: f32 = 0.8;

/// From a hanging body's centre up to its hands.
pub(crate) fn hands_above_center(senses: &Senses) -> f32 {
    senses.tuning.ledge.hang_height - senses.body.skin - senses.body.capsule.height + 0.5 * senses.capsule.height
}

/// The centre of a body that hangs from `lip`.
pub(crate) fn hang_center(senses: &Senses, lip: &Lip) -> Vec3 {
    lip.point - lip.inward * senses.wall_distance() - senses.up * hands_above_center(senses)
}

/// Whether a body at `center` can hold `lip`. A wall that bulges may hold it out a little, but nothing may hold it up.
pub(crate) fn hangs_from(senses: &Senses, lip: &Lip, center: Vec3) -> bool {
    let (off, radius) = (center - hang_center(senses, lip), senses.capsule.radius);
    flatten(off, senses.up).length() <= HORIZONTAL_SLACK * radius && off.dot(senses.up).abs() <= VERTICAL_SLACK * radius
}

/// Whether the body would fit under `lip`.
pub(crate) fn has_room_to_hang(senses: &Senses, lip: &Lip) -> bool {
    let shape = senses.upright_capsule(hang_center(senses, lip));
    fit(senses, shape, shape.radius).is_some_and(|shape| hangs_from(senses, lip, shape.center))
}

/// Probes down from `origin` by up to `depth`, for a hangable lip directly above or below the point `face`.
pub(crate) fn find_finger_hold(
    senses: &Senses,
    origin: Vec3,
    face: Vec3,
    inward: Vec3,
    depth: f32,
) -> Result<(Lip, SurfaceId), Refusal> {
    let length = (face - origin).dot(inward) + 2.0 * senses.probe_radius();
    let top = probe_down(senses, origin, inward, length, depth).hit().ok_or(Refusal::NothingToHold)?;
    Refusal::NothingToHold.unless(senses.is_walkable(top.normal))?;
    allowed(&top, Allows::HANG)?;
    Ok((Lip { point: edge_of_top(senses, &top, face), inward, normal: top.normal }, top.surface))
}

/// The point on `top`'s plane directly above or below `face`. A downward sweep hits a sloping top at its highest point,
/// so extrapolate down from there.
pub(crate) fn edge_of_top(senses: &Senses, top: &Hit, face: Vec3) -> Vec3 {
    let (across, slope_cos) = (flatten(face - top.point, senses.up), top.normal.dot(senses.up));
    let sink = if senses.is_walkable(top.normal) && slope_cos > 0.0 {
        (across.dot(top.normal) / slope_cos).max(0.0)
    } else {
        0.0
    };
    face + senses.up * (senses.rise(face, top.point) - sink)
}

/// Whether there is wall for the left and the right foot of `shape`, as it hangs from `lip`.
pub(crate) fn feet_on_wall(senses: &Senses, shape: &QueryCapsule, lip: &Lip) -> [bool; 2] {
    let (right, probe_length) =
        (senses.body.axes.right_of(lip.inward, senses.up), senses.wall_distance() + shape.radius);
    [-BRACE_SIDE, BRACE_SIDE].map(|side| {
        let origin = shape.center - shape.half * BRACE_DOWN + right * (side * shape.radius);
        senses.ray(Probe::Foot, origin, lip.inward, probe_length).is_some()
    })
}
