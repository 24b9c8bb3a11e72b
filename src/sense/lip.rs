//! Ledge detection: sweep up, forward and down.

use super::senses::Senses;
use crate::frame::modes::Refusal;
use crate::math::{flatten, sqrt};
use crate::motion::{Carried, Motion, QueryCapsule};
use crate::query::{Hit, Probe, Sweep};
use glam::Vec3;

/// The clearance of the raised probe over the highest top that is sought, in slops, so that one at the limit counts.
const PROBE_CLEARANCE: f32 = 3.0;
/// How far past a face its top is probed, in radii: about a hand's length.
const TOP_INSET: f32 = 0.5;
/// The most forward sweeps, each longer, over a face that leans back: enough for a bevel and then a slope.
const MAX_FORWARD_SWEEPS: usize = 3;
/// Lower clamp on a sine or cosine that is used as a divisor: sin 6°.
const MIN_DIVISOR: f32 = 0.1;
/// How far under a top the first ray looks for its face, in probe radii: shallow enough for a thin slab.
const SHALLOW_RAY_DEPTH: f32 = 0.25;
/// The same for the second ray, in body radii.
const DEEP_RAY_DEPTH: f32 = 0.7;
/// The most rays that look for the far side of a top.
const MAX_SAMPLES: u32 = 8;
/// The steepest rise / run of a top between two of those rays: 52 degrees.
const MAX_GRADE: f32 = 1.3;

/// A point on the edge of a walkable top.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
#[non_exhaustive]
pub struct Lip {
    /// On the edge.
    pub point: Vec3,
    /// A horizontal unit vector, from the drop toward the top.
    pub inward: Vec3,
    /// The top's normal.
    pub normal: Vec3,
}

impl Lip {
    /// A lip from its parts.
    pub fn new(point: impl Into<Vec3>, inward: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self { point: point.into(), inward: inward.into(), normal: normal.into() }
    }
}

impl Carried for Lip {
    fn carry(&mut self, motion: &Motion) {
        self.point = motion.point(self.point);
        [self.inward, self.normal] = [self.inward, self.normal].map(|direction| motion.vector(direction));
    }
}

/// Where to look for a top.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LipSearch {
    /// A point in free space in front of the face, from which the probes go.
    pub column: Vec3,
    /// A point on the face.
    pub face: Vec3,
    /// A horizontal unit vector, toward the face.
    pub inward: Vec3,
}

impl LipSearch {
    /// A search from its parts.
    pub fn new(column: impl Into<Vec3>, face: impl Into<Vec3>, inward: impl Into<Vec3>) -> Self {
        Self { column: column.into(), face: face.into(), inward: inward.into() }
    }
}

/// The far side of a top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FarEdge {
    /// From the lip.
    pub distance: f32,
    /// From the lip down to the ground beyond, if there is any within a vault's drop.
    pub drop: Option<f32>,
}

/// A lip, and the body's position relative to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledge {
    /// Its near edge.
    pub lip: Lip,
    /// A hit on its top.
    pub top: Hit,
    /// Its far edge, unless that is further than a vault or a landing needs.
    pub(crate) far_edge: Option<FarEdge>,
    /// The body, upright where it is.
    pub start: QueryCapsule,
    /// Its centre once it has come up to the face.
    pub at_face: Vec3,
}

/// Sweeps a small sphere up from `column`, to just above a top `height` over it. Returns where it stops.
pub(crate) fn probe_up(senses: &Senses, column: Vec3, height: f32) -> Vec3 {
    let mut ball = QueryCapsule::sphere(column, senses.probe_radius());
    senses.advance(
        Probe::Ledge,
        &mut ball,
        senses.up,
        (height + senses.probe_radius() + PROBE_CLEARANCE * senses.slop).max(0.0),
    );
    ball.center
}

/// Sweeps a thin horizontal capsule down by up to `depth`. It runs from `origin` to `length` along `inward`, so it
/// finds the highest point under that line, however thin. It overlaps if the wall goes on above.
pub(crate) fn probe_down(senses: &Senses, origin: Vec3, inward: Vec3, length: f32, depth: f32) -> Sweep {
    let half = inward * (0.5 * length.max(0.0));
    senses.sweep(
        Probe::Ledge,
        &QueryCapsule { center: origin + half, half, radius: senses.probe_radius() },
        -senses.up,
        depth.max(0.0),
    )
}

/// The walkable top of a face, no lower than the point `floor` and no more than `height` above it.
pub fn find_lip(senses: &Senses, search: &LipSearch, floor: Vec3, height: f32) -> Result<(Lip, Hit), Refusal> {
    let LipSearch { column, face, inward } = *search;
    let inset = TOP_INSET * senses.capsule.radius;
    let origin = probe_up(senses, column, height - senses.rise(floor, column));
    let mut length = (face - column).dot(inward) + inset;
    let mut last_clear = length - inset;

    for attempt in 0..MAX_FORWARD_SWEEPS {
        let mut ball = QueryCapsule::sphere(origin, senses.probe_radius());
        senses.advance(Probe::Ledge, &mut ball, inward, length);
        let clear = (ball.center - origin).dot(inward);
        if clear < last_clear + senses.probe_radius() {
            return Err(Refusal::TooHigh);
        }
        let top = probe_down(senses, origin, inward, clear, senses.rise(floor, origin)).hit().ok_or(Refusal::TooLow)?;
        if senses.is_walkable(top.normal) {
            return Ok((edge_of(senses, &top, search), top));
        }
        if clear < length - senses.body.skin {
            return Err(Refusal::TooHigh);
        }
        // A leaning face: extend the sweep by its run at this height, rise × tan(lean).
        let lean = top.normal.dot(senses.up).max(0.0);
        let run = senses.rise(top.point, origin) * lean / sqrt(1.0 - lean * lean).max(MIN_DIVISOR);
        (last_clear, length) = (clear, clear + inset + if attempt == 0 { run.min(2.0 * inset) } else { run });
    }
    Err(Refusal::TooSteep)
}

/// Where the top that holds `top` meets the face.
fn edge_of(senses: &Senses, top: &Hit, &LipSearch { column, face, inward }: &LipSearch) -> Lip {
    let up = senses.up;
    let level_with_top = column + up * senses.rise(column, top.point);
    let length = (top.point - column).dot(inward).max((face - column).dot(inward)) + senses.capsule.radius;
    // On a top that slopes up, the first ray lands on the top itself.
    let side = [SHALLOW_RAY_DEPTH * senses.probe_radius(), DEEP_RAY_DEPTH * senses.capsule.radius]
        .into_iter()
        .find_map(|below| {
            senses
                .ray(Probe::Ledge, level_with_top - up * below, inward, length)
                .filter(|hit| !senses.is_walkable(hit.normal))
        });
    let across = flatten(side.map_or(top.point, |side| side.point) - top.point, up);
    let sink = (across.dot(top.normal) / top.normal.dot(up).max(MIN_DIVISOR)).max(0.0);
    Lip { point: top.point + across - up * sink, inward, normal: top.normal }
}

/// Completes a [`find_lip`] result with the top's far edge, for a body at `start` that can advance to `at_face`.
pub fn measure_ledge(senses: &Senses, (lip, top): (Lip, Hit), start: QueryCapsule, at_face: Vec3) -> Ledge {
    let config = senses.tuning.ledge;
    let far_edge = find_far_edge(senses, &lip, config.vault_depth.max(2.0 * config.landing_inset));
    Ledge { lip, top, far_edge, start, at_face }
}

fn find_far_edge(senses: &Senses, lip: &Lip, max_distance: f32) -> Option<FarEdge> {
    let (up, radius, direction) = (senses.up, senses.capsule.radius, lip.inward);
    let samples = ((max_distance / radius) as u32).min(MAX_SAMPLES - 1) + 1;
    let spacing = (max_distance + senses.body.skin) / samples as f32;
    let (clearance, mut last) = (MAX_GRADE * spacing, lip.point);
    for _ in 0..samples {
        let ahead = last + direction * spacing;
        if let Some(top) = senses.ray(Probe::Ledge, ahead + up * clearance, -up, 2.0 * clearance) {
            last = top.point;
            continue;
        }
        // A sphere cast back, just under the top, finds the far side of a thin rail as well as a wall's. If it starts
        // inside that side, it is cast again from further off.
        let back_from = |extra: f32| {
            let ball =
                QueryCapsule::sphere(ahead + direction * extra - up * senses.probe_radius(), senses.probe_radius());
            senses.sweep(Probe::Ledge, &ball, -direction, spacing + extra + senses.slop)
        };
        let far_face = match back_from(0.0) {
            Sweep::Overlap(_) => back_from(senses.probe_radius() + senses.slop).hit(),
            met => met.hit(),
        };
        let edge = far_face.map_or(last, |face| face.point);
        let distance = (edge - lip.point).dot(direction).max(0.0);
        let beyond = lip.point + direction * (distance + radius + senses.body.skin);
        let ground = senses.ray(Probe::Ledge, beyond, -up, senses.tuning.ledge.vault_drop);
        return Some(FarEdge { distance, drop: ground.map(|ground| ground.distance) });
    }
    None
}
