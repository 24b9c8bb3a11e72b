//! Wall probes: which way the wall faces, and whether it goes on.
//!
//! They are three sphere casts of the body's own radius, at its head, middle and feet. A sphere bridges cracks, and its
//! contact normal turns smoothly round any outer corner, so no shape needs a case of its own.

use super::senses::{Senses, allowed};
use crate::frame::modes::Refusal;
use crate::math::heading;
use crate::motion::QueryCapsule;
use crate::query::{Allows, Hit, Probe, SurfaceId};
use glam::{Quat, Vec2, Vec3};

/// The cosine of the largest turn at which a face under a bump still counts as the same wall.
const SAME_WALL: f32 = 0.94;
/// The cosine of the sharpest bend from wall to ground that is not a lip.
const GENTLE_BEND: f32 = 0.7;
/// How far past the standoff the wall probes go, in radii: about a bent arm.
const PROBE_RANGE: f32 = 1.4;
/// The cosine of the largest pitch applied in one step to align the body with the wall: 60 degrees.
const MAX_PITCH: f32 = 0.5;
/// A face beyond an edge is the back of a ridge if its horizontal normal · the body's facing is at least this.
const FAR_SIDE: f32 = 0.5;

/// The wall in front of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallContact {
    /// The normal to face, ignoring trim and cracks.
    pub normal: Vec3,
    /// A point on it.
    pub point: Vec3,
    /// What it is.
    pub surface: SurfaceId,
}

/// The range of the wall probes beyond `shape`. An upright collider has one end further from a leaning wall.
pub(crate) fn wall_probe_range(senses: &Senses, shape: &QueryCapsule, normal: Vec3) -> f32 {
    senses.wall_gap() + PROBE_RANGE * shape.radius + 2.0 * shape.half.dot(normal).abs()
}

/// The climbable wall in front of a body at `shape`. `travel` is the step that it has just made: x is right and y is
/// up.
pub fn probe_wall(senses: &Senses, shape: &QueryCapsule, rotation: Quat, travel: Vec2) -> Result<WallContact, Refusal> {
    let (inward, along) = (rotation * senses.body.axes.forward(), rotation * senses.body.axes.up());
    let probe_length = wall_probe_range(senses, shape, inward);
    let ball = |center: Vec3| {
        senses.sweep(Probe::Wall, &QueryCapsule::sphere(center, shape.radius), inward, probe_length).hit()
    };
    let [head, middle, feet] = [shape.upper(), shape.center, shape.lower()].map(ball);
    let feet_on_wall = feet.filter(|feet| !senses.is_walkable(feet.normal));

    let held = middle.or(head.filter(|_| feet_on_wall.is_some())).ok_or(Refusal::NothingToHold)?;
    allowed(&held, Allows::CLIMB)?;
    let bump = senses.tuning.wall.bump_height + senses.body.skin;
    let face =
        middle.and_then(|middle| senses.ray(Probe::Wall, shape.center, inward, shape.radius + middle.distance + bump));

    // Of the contact's normal and the face's, take the one that turns the body less: trim is passed, not rounded.
    let mut normal = held.normal;
    if let Some(face) = face.filter(|face| -face.normal.dot(inward) > SAME_WALL.max(-normal.dot(inward))) {
        normal = face.normal;
    }
    let normal = fit_pitch(senses, shape, inward, along, normal, [head, middle, feet_on_wall]);
    Refusal::TooSteep.unless(senses.check_angle(normal, 0.0).is_ok())?;

    let depth = shape.radius + held.distance;
    if travel.y < 0.0 {
        // Going down, the feet may dangle, but the middle stays on the wall unless it goes on round the edge.
        feet_on_wall.map_or(Ok(()), |feet| allowed(&feet, Allows::CLIMB))?;
        if feet.is_none() && face.is_none_or(|face| senses.check_climbable(&face).is_err()) {
            look_round_edge(senses, shape.center, inward, depth + 2.0 * senses.body.skin, along, shape.radius)?;
        }
    } else if travel != Vec2::ZERO {
        check_wall_goes_up(senses, shape, head, inward, along, depth + bump)?;
    }
    Ok(WallContact { normal, point: held.point, surface: held.surface })
}

/// Pitches `normal` as a rigid plank would lie on the three hits. Over a hollow it rests on both ends. On a bulge it
/// rests on its middle, tilted only enough to keep both ends clear.
fn fit_pitch(
    senses: &Senses,
    shape: &QueryCapsule,
    inward: Vec3,
    along: Vec3,
    normal: Vec3,
    [head, middle, feet]: [Option<Hit>; 3],
) -> Vec3 {
    let perpendicular_to = |normal: Vec3, line: Vec3| {
        line.try_normalize()
            .filter(|line| line.dot(along).abs() > MAX_PITCH)
            .and_then(|line| heading(normal, line))
            .unwrap_or(normal)
    };
    if let Some((head, feet)) = head.zip(feet)
        && middle.is_none_or(|middle| middle.distance > 0.5 * (head.distance + feet.distance) + senses.slop)
    {
        let facing = if middle.is_some() { normal } else { (head.normal + feet.normal).normalize_or(normal) };
        return perpendicular_to(facing, shape.half * 2.0 + inward * (head.distance - feet.distance));
    }
    let Some(middle) = middle else { return normal };
    let to_ends = [(head, shape.half), (feet, -shape.half)]
        .map(|(end, arm)| Some(arm + inward * (end?.distance - middle.distance)));
    let keep_clear = |normal: Vec3, to_end: Vec3| {
        if normal.dot(to_end) > senses.slop { perpendicular_to(normal, to_end) } else { normal }
    };
    to_ends.into_iter().flatten().fold(normal, keep_clear)
}

fn check_wall_goes_up(
    senses: &Senses,
    shape: &QueryCapsule,
    head: Option<Hit>,
    inward: Vec3,
    along: Vec3,
    depth: f32,
) -> Result<(), Refusal> {
    if let Some(head) = head {
        allowed(&head, Allows::CLIMB)?;
        if senses.check_climbable(&head).is_ok() {
            return Ok(());
        }
    }
    let probe_length = shape.radius + wall_probe_range(senses, shape, inward);
    match senses.ray(Probe::Wall, shape.upper(), inward, probe_length) {
        // A gentle bend into ground is followed, until the body is level enough to stand up.
        Some(face) if senses.is_floor(&face) && -face.normal.dot(inward) > GENTLE_BEND => allowed(&face, Allows::CLIMB),
        Some(face) => senses.check_climbable(&face),
        None => {
            look_round_edge(senses, shape.upper(), inward, depth.min(probe_length), -along, 2.0 * shape.half.length())
        }
    }
}

/// A ray from `origin` went `depth` and missed, so cast back along the wall for the face beyond the edge.
fn look_round_edge(
    senses: &Senses,
    origin: Vec3,
    inward: Vec3,
    depth: f32,
    back: Vec3,
    length: f32,
) -> Result<(), Refusal> {
    let beyond = senses.ray(Probe::Wall, origin + inward * depth, back, length).ok_or(Refusal::NothingToHold)?;
    // The far side of a ridge leads back the way the body came, head first.
    let headings = heading(beyond.normal, senses.up).zip(heading(inward, senses.up));
    Refusal::TooThin.unless(headings.is_none_or(|(beyond, inward)| beyond.dot(inward) < FAR_SIDE))?;
    senses.check_climbable(&beyond)
}
