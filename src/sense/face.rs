//! Measuring a steep surface ahead.

use super::lip::{Ledge, LipSearch, find_lip, measure_ledge};
use super::senses::Senses;
use crate::frame::modes::Refusal;
use crate::math::{flatten, heading};
use crate::motion::{QueryCapsule, fit};
use crate::query::{Hit, Probe, Sweep};
use glam::Vec3;

/// The cosine of the most glancing approach that lengths are stretched for: 73 degrees.
const MIN_SQUARENESS: f32 = 0.3;
/// The body's radius over a toe's length. Probes go a toe past a face, and a shallower tread is a bump on a wall.
const TOES_IN_RADIUS: f32 = 3.0;
/// How far in front of a face its foot is looked for, in radii: clear of a plinth, and within one tread.
const FOOT_OUTSET: f32 = 0.5;
/// How far off the body's middle a pole is still taken hold of, in radii.
const POLE_OFFSET: f32 = 0.5;

/// A steep surface ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Face {
    /// Where the body would touch it.
    pub hit: Hit,
    /// The way that the body would go to it.
    pub direction: Vec3,
    /// Level, and square to the face.
    pub inward: Vec3,
    /// The body before it sets off.
    pub start: QueryCapsule,
    /// The body's centre on meeting it.
    pub met_at: Vec3,
}

/// A face, measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Survey {
    /// The face.
    pub face: Face,
    /// A point at the height that it is measured from.
    pub base: Vec3,
    /// Its top, or why none is within a mantle's reach.
    pub ledge: Result<Ledge, Refusal>,
}

/// The face that the upright `start` would meet within `reach` along the level `direction`, passing over anything
/// lower than `lift`. It is [`Refusal::Blocked`] if `start` overlaps something.
pub fn find_face(
    senses: &Senses,
    start: QueryCapsule,
    direction: Vec3,
    reach: f32,
    lift: f32,
) -> Result<Option<Face>, Refusal> {
    let (up, lift) = (senses.up, lift.min(2.0 * start.half.length()));
    let probe =
        QueryCapsule { center: start.center + up * (0.5 * lift), half: start.half - up * (0.5 * lift), ..start };
    let hit = match senses.sweep(Probe::Obstacle, &probe, direction, reach) {
        Sweep::Overlap(_) => return Err(Refusal::Blocked),
        Sweep::Hit(hit) if !senses.is_level(hit.normal) => hit,
        _ => return Ok(None),
    };
    let met_at = start.center + direction * senses.clear_distance(&hit, direction);
    Ok(heading(-hit.normal, up).map(|inward| Face { hit, direction, inward, start, met_at }))
}

/// Whether the middle of the body would meet the face. If only a shoulder would, it slides past, as through a door.
pub(crate) fn is_squarely_ahead(senses: &Senses, face: &Face) -> bool {
    let origin = face.met_at + senses.up * senses.rise(face.met_at, face.hit.point);
    let reach = (face.hit.point - origin).dot(face.inward) / face.direction.dot(face.inward).max(MIN_SQUARENESS)
        + face.start.radius / TOES_IN_RADIUS;
    let is_met = |origin: Vec3| {
        senses.sweep(Probe::Obstacle, &QueryCapsule::sphere(origin, senses.probe_radius()), face.direction, reach)
            != Sweep::Clear
    };
    // A pole is no door frame: it has open air on its other side too.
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
    let is_within_a_stride = |foot: &Hit| senses.rise(soles, foot.point) <= body.step_height + face.start.radius;
    foot.filter(|foot| senses.is_floor(foot) && is_within_a_stride(foot)).map(|foot| foot.point)
}

fn base_of(senses: &Senses, face: &Face, foot: Option<Vec3>) -> Vec3 {
    let soles = senses.soles(&face.start);
    foot.filter(|&foot| senses.rise(soles, foot) > 0.0).unwrap_or(soles)
}

/// Whether walking gets up it. For a body in the air, only a riser with ground at its `foot` is a step.
pub(crate) fn is_step(senses: &Senses, face: &Face, foot: Option<Vec3>, is_grounded: bool) -> bool {
    let Some(base) = (if is_grounded { Some(base_of(senses, face, foot)) } else { foot }) else { return false };
    let step = senses.body.step_height + senses.slop;
    let origin = face.met_at + senses.up * (step + senses.slop - senses.rise(base, face.met_at));
    let length = (face.hit.point - origin).dot(face.inward) + face.start.radius / TOES_IN_RADIUS;
    senses.rise(base, face.hit.point) <= step
        && senses.ray(Probe::Obstacle, origin, face.inward, length).is_none_or(|hit| senses.is_level(hit.normal))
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
