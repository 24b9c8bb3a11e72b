//! Measuring a steep surface ahead.

use super::lip::{Ledge, LipSearch, find_lip, measure_ledge};
use super::senses::Senses;
use crate::frame::modes::Refusal;
use crate::math::{flatten, heading};
use crate::motion::{QueryCapsule, fit};
use crate::query::{Hit, Probe, Sweep};
use glam::Vec3;

/// Lower clamp on the cosine of the approach angle where a distance is divided by it: 73 degrees.
const MIN_APPROACH_COS: f32 = 0.3;
/// Body radius / toe length. Probes go a toe's length past a face, so a shallower tread counts as a bump on a wall.
const TOES_IN_RADIUS: f32 = 3.0;
/// How far in front of a face its foot is looked for, in radii: clear of a plinth, and within one tread.
const FOOT_OUTSET: f32 = 0.5;
/// The largest sideways offset from the body's axis at which a pole counts as ahead, in radii.
const POLE_OFFSET: f32 = 0.5;

/// A steep surface ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Face {
    /// Where the body would touch it.
    pub hit: Hit,
    /// The direction of approach.
    pub direction: Vec3,
    /// A horizontal unit vector into the face.
    pub inward: Vec3,
    /// The body's capsule at the start of the sweep.
    pub start: QueryCapsule,
    /// The body's centre on meeting it.
    pub met_at: Vec3,
}

/// A face, with the result of the search for its top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Survey {
    pub face: Face,
    /// A point at the height that it is measured from.
    pub base: Vec3,
    /// Its top, or why there is none within `mantle_height`.
    pub ledge: Result<Ledge, Refusal>,
}

/// The face that the upright `start` would hit within `max_distance` along the horizontal `direction`, ignoring
/// anything lower than `lift`. Returns [`Refusal::Blocked`] if `start` overlaps something.
pub fn find_face(
    senses: &Senses,
    start: QueryCapsule,
    direction: Vec3,
    max_distance: f32,
    lift: f32,
) -> Result<Option<Face>, Refusal> {
    let (up, lift) = (senses.up, lift.min(2.0 * start.half.length()));
    let probe =
        QueryCapsule { center: start.center + up * (0.5 * lift), half: start.half - up * (0.5 * lift), ..start };
    let hit = match senses.sweep(Probe::Obstacle, &probe, direction, max_distance) {
        Sweep::Overlap(_) => return Err(Refusal::Blocked),
        Sweep::Hit(hit) if !senses.is_walkable(hit.normal) => hit,
        _ => return Ok(None),
    };
    let met_at = start.center + direction * senses.clear_distance(&hit, direction);
    Ok(heading(-hit.normal, up).map(|inward| Face { hit, direction, inward, start, met_at }))
}

/// Whether the middle of the body would meet the face. If only a shoulder would, it slides past, as through a door.
pub(crate) fn is_squarely_ahead(senses: &Senses, face: &Face) -> bool {
    let origin = face.met_at + senses.up * senses.rise(face.met_at, face.hit.point);
    let max_distance = (face.hit.point - origin).dot(face.inward)
        / face.direction.dot(face.inward).max(MIN_APPROACH_COS)
        + face.start.radius / TOES_IN_RADIUS;
    let is_met = |origin: Vec3| {
        senses.sweep(
            Probe::Obstacle,
            &QueryCapsule::sphere(origin, senses.probe_radius()),
            face.direction,
            max_distance,
        ) != Sweep::Clear
    };
    // Unlike a door frame, a pole has open air on its other side too.
    let (side, offset) = flatten(face.hit.point - origin, face.direction).normalize_and_length();
    let is_pole = || offset < POLE_OFFSET * face.start.radius && !is_met(origin + side * (offset + face.start.radius));
    is_met(origin) || (senses.tuning.reach.jut > 0.0 && is_pole())
}

/// The ground at the foot of a face. Obstacles are measured from it, so a flight of stairs is a step at a time.
pub(crate) fn foot_of(senses: &Senses, face: &Face) -> Option<Vec3> {
    let (body, soles) = (senses.body, senses.soles(&face.start));
    let origin = face.hit.point - face.inward * (FOOT_OUTSET * face.start.radius) + senses.up * body.skin;
    let depth = senses.rise(soles, origin).max(body.step_height + 2.0 * body.skin);
    let foot = senses.ray(Probe::Obstacle, origin, -senses.up, depth);
    let is_within_step_height = |foot: &Hit| senses.rise(soles, foot.point) <= body.step_height + face.start.radius;
    foot.filter(|foot| senses.is_floor(foot) && is_within_step_height(foot)).map(|foot| foot.point)
}

/// The point that heights are measured from: the higher of `foot` and the soles.
fn base_of(senses: &Senses, face: &Face, foot: Option<Vec3>) -> Vec3 {
    let soles = senses.soles(&face.start);
    foot.filter(|&foot| senses.rise(soles, foot) > 0.0).unwrap_or(soles)
}

/// Whether the face is a step that walking can climb. For an airborne body, it must also have ground at its `foot`.
pub(crate) fn is_step(senses: &Senses, face: &Face, foot: Option<Vec3>, is_grounded: bool) -> bool {
    let Some(base) = (if is_grounded { Some(base_of(senses, face, foot)) } else { foot }) else { return false };
    let step = senses.body.step_height + senses.slop;
    let origin = face.met_at + senses.up * (step + senses.slop - senses.rise(base, face.met_at));
    let length = (face.hit.point - origin).dot(face.inward) + face.start.radius / TOES_IN_RADIUS;
    senses.rise(base, face.hit.point) <= step
        && senses.ray(Probe::Obstacle, origin, face.inward, length).is_none_or(|hit| senses.is_walkable(hit.normal))
}

/// Looks for the top of a face whose foot is at `foot`.
pub(crate) fn survey(senses: &Senses, face: Face, foot: Option<Vec3>) -> Survey {
    let base = base_of(senses, &face, foot);
    let search = LipSearch { column: face.start.at(face.met_at).upper(), face: face.hit.point, inward: face.inward };
    let found = find_lip(senses, &search, base, senses.tuning.ledge.mantle_height);
    // The probe was lifted, so the whole body may not fit where it stopped.
    let at_face = || fit(senses, face.start.at(face.met_at), 2.0 * face.start.radius).unwrap_or(face.start).center;
    Survey { face, base, ledge: found.map(|found| measure_ledge(senses, found, face.start, at_face())) }
}
