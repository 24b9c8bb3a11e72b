//! Finding the top of something: up, across and down.

use super::senses::Senses;
use crate::math::{flatten, sqrt};
use crate::modes::Refusal;
use crate::motion::{Carried, Motion, Shell};
use crate::query::{Hit, Probe, Sweep};
use glam::Vec3;

/// The room that a raised fist leaves over the highest top that is sought, in slops, so that one at the limit counts.
const FIST_CLEARANCE: f32 = 3.0;
/// How far past a face its top is felt for, in radii: about a hand's length.
const TOP_INSET: f32 = 0.5;
/// How often the arm reaches further in over a face that leans back: enough for a bevel and then a slope.
const MAX_REACHES: usize = 3;
/// The least sine or cosine that is divided by: 6 degrees from the limit.
const MIN_DIVISOR: f32 = 0.1;
/// How far under a top its face is looked for: first in fists, to find a thin slab's, and then in radii.
const UNDER_TOP: [f32; 2] = [0.25, 0.7];
/// The most rays that look for the far side of a top.
const MAX_SAMPLES: u32 = 8;
/// The most that a top rises or falls from one of those to the next, for each unit across: 52 degrees.
const MAX_GRADE: f32 = 1.3;

/// A point on the edge of a walkable top.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lip {
    /// On the edge.
    pub point: Vec3,
    /// A level unit vector, from the drop toward the top.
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
    /// A level unit vector, toward the face.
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
#[non_exhaustive]
pub struct FarEdge {
    /// From the lip.
    pub distance: f32,
    /// From the lip down to the ground beyond, if there is any within a vault's drop.
    pub drop: Option<f32>,
}

/// A lip, and where the body stands to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledge {
    /// Its near edge.
    pub lip: Lip,
    /// A hit on its top.
    pub top: Hit,
    /// Its far edge, unless that is further than a vault or a landing needs.
    pub far_edge: Option<FarEdge>,
    /// The body, upright where it is.
    pub start: Shell,
    /// Its centre once it has come up to the face.
    pub at_face: Vec3,
}

/// The highest point that a fist can be raised to from `column`, for a top at most `height` above it.
pub fn raise_fist(senses: &Senses, column: Vec3, height: f32) -> Vec3 {
    let mut fist = Shell::sphere(column, senses.fist());
    senses.advance(
        Probe::Ledge,
        &mut fist,
        senses.up,
        (height + senses.fist() + FIST_CLEARANCE * senses.slop).max(0.0),
    );
    fist.center
}

/// Lays a forearm from `origin` to `length` along `inward`, and lowers it by up to `depth`. It finds the highest
/// point under it, however thin, and overlaps if the wall goes on above.
pub fn lower_forearm(senses: &Senses, origin: Vec3, inward: Vec3, length: f32, depth: f32) -> Sweep {
    let half = inward * (0.5 * length.max(0.0));
    senses.sweep(
        Probe::Ledge,
        &Shell { center: origin + half, half, radius: senses.fist() },
        -senses.up,
        depth.max(0.0),
    )
}

/// The walkable top of a face, no lower than the point `floor` and no more than `height` above it.
pub fn find_lip(senses: &Senses, search: &LipSearch, floor: Vec3, height: f32) -> Result<(Lip, Hit), Refusal> {
    let LipSearch { column, face, inward } = *search;
    let inset = TOP_INSET * senses.capsule.radius;
    let origin = raise_fist(senses, column, height - senses.rise(floor, column));
    let mut length = (face - column).dot(inward) + inset;
    let mut reached = length - inset;

    for attempt in 0..MAX_REACHES {
        let mut fist = Shell::sphere(origin, senses.fist());
        senses.advance(Probe::Ledge, &mut fist, inward, length);
        let clear = (fist.center - origin).dot(inward);
        if clear < reached + senses.fist() {
            return Err(Refusal::TooHigh);
        }
        let top =
            lower_forearm(senses, origin, inward, clear, senses.rise(floor, origin)).hit().ok_or(Refusal::TooLow)?;
        if senses.is_level(top.normal) {
            return Ok((edge_of(senses, &top, search), top));
        }
        if clear < length - senses.body.skin {
            return Err(Refusal::TooHigh);
        }
        // A leaning face: reach in to where it would be at this height.
        let lean = top.normal.dot(senses.up).max(0.0);
        let run = senses.rise(top.point, origin) * lean / sqrt(1.0 - lean * lean).max(MIN_DIVISOR);
        (reached, length) = (clear, clear + inset + if attempt == 0 { run.min(2.0 * inset) } else { run });
    }
    Err(Refusal::TooSteep)
}

/// Where the top that holds `top` meets the face.
fn edge_of(senses: &Senses, top: &Hit, &LipSearch { column, face, inward }: &LipSearch) -> Lip {
    let up = senses.up;
    let level_with_top = column + up * senses.rise(column, top.point);
    let length = (top.point - column).dot(inward).max((face - column).dot(inward)) + senses.capsule.radius;
    // On a top that slopes up, the first ray lands on the top itself.
    let side = [UNDER_TOP[0] * senses.fist(), UNDER_TOP[1] * senses.capsule.radius].into_iter().find_map(|below| {
        senses.ray(Probe::Ledge, level_with_top - up * below, inward, length).filter(|hit| !senses.is_level(hit.normal))
    });
    let across = flatten(side.map_or(top.point, |side| side.point) - top.point, up);
    let sink = (across.dot(top.normal) / top.normal.dot(up).max(MIN_DIVISOR)).max(0.0);
    Lip { point: top.point + across - up * sink, inward, normal: top.normal }
}

/// Adds its far side to what [`find_lip`] found, for a body at `start` that can come up to `at_face`.
pub fn measure_ledge(senses: &Senses, (lip, top): (Lip, Hit), start: Shell, at_face: Vec3) -> Ledge {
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
        // A fist just under the top finds the far side of a thin rail as well as a wall's. Where the sample is only just
        // past that side, the fist starts inside it, and so starts again from further off.
        let back_from = |extra: f32| {
            let fist = Shell::sphere(ahead + direction * extra - up * senses.fist(), senses.fist());
            senses.sweep(Probe::Ledge, &fist, -direction, spacing + extra + senses.slop)
        };
        let far_face = match back_from(0.0) {
            Sweep::Overlap(_) => back_from(senses.fist() + senses.slop).hit(),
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
