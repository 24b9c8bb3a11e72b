//! Moving a foot's landing place off edges.

use super::route::Blocked;
use super::stage::{Leg, Stage};
use crate::math::share_between;
use crate::query::Hit;
use glam::Vec3;

/// The ground is sampled at this many places along the foot, and this many places for the foot are weighed either way.
const SAMPLES: usize = 15;
const SHIFTS: i32 = 8;
/// How far the samples go beyond heel and toe, in leg lengths.
const SURVEY: f32 = 0.22;
/// How far beyond them ground must be even for a foot to be left where it is.
const MARGIN: f32 = 0.083;
/// Ground that is this near to one plane, in leg lengths, has no edge.
const EVEN: f32 = 0.02;
/// What counts against a place, for each length of an edge's height: an edge that the heel or the toe would overhang, a
/// riser that either would be up against, and an edge under the middle of the sole.
const HEEL_OVER: f32 = 0.31;
const TOE_OVER: f32 = 0.45;
const AGAINST_RISER: f32 = 1.5;
const UNDER_SOLE: f32 = 1.0;
/// How far from heel or toe an edge still counts, in leg lengths.
const NEAR: f32 = 0.08;
/// What each length that the foot is moved counts, and how that grows with each leg length.
const SHIFT: f32 = 0.079;
const STRAIN: f32 = 1.1;
/// What a swerve counts, and the way to go under which it counts no more, in leg lengths.
const SWERVE: f32 = 0.13;
const SWERVE_NEAR: f32 = 0.15;

/// The ground just beyond the heel and toe of a flat foot, if it is one plane.
pub(super) fn even_ground(stage: &Stage, leg: &Leg, heel: Vec3) -> Option<[Option<Hit>; 2]> {
    let margin = MARGIN * leg.rig.length;
    let ends =
        [-margin, leg.rig.foot_length() + margin].map(|ahead| stage.ground_under(heel + leg.forward * ahead, leg.rig));
    (edge(ends[0], ends[1]).abs() < EVEN * leg.rig.length).then_some(ends)
}

/// The best place for the heel, along the foot from `natural`. The foot is `to_go` from a place that it is already
/// `heading_for`.
pub(super) fn choose(stage: &Stage, leg: &Leg, natural: Vec3, heading_for: Vec3, to_go: f32) -> Result<Vec3, Blocked> {
    // From here on, places are in leg lengths from the natural heel.
    let (length, foot) = (leg.rig.length, leg.rig.foot_length() / leg.rig.length);
    let place_of = |point: Vec3| (point - natural).dot(leg.forward) / length;
    let point_at = |place: f32| natural + leg.forward * (place * length);
    let spacing = (foot + 2.0 * SURVEY) / (SAMPLES - 1) as f32;
    let samples: [Option<Hit>; SAMPLES] =
        core::array::from_fn(|index| stage.ground_under(point_at(index as f32 * spacing - SURVEY), leg.rig));
    let edges: [(f32, f32); SAMPLES - 1] = core::array::from_fn(|index| {
        ((index as f32 + 0.5) * spacing - SURVEY, edge(samples[index], samples[index + 1]) / length)
    });
    let edges = || edges.into_iter().filter(|(_, rise)| rise.abs() > 0.1 * EVEN);

    let body = place_of(stage.root.position);
    let is_on_the_bodys_side = |&heel: &f32| {
        let mut walls = edges().filter(|(_, rise)| rise.abs() > stage.config.max_riser);
        walls.all(|(wall, _)| if wall > body { heel + foot + spacing <= wall } else { heel - spacing >= wall })
    };
    let notice = to_go / length + SWERVE_NEAR;
    let cost = |heel: f32| {
        let of_edges = edges().map(|(place, rise)| {
            let near = |end: f32| share_between(NEAR, 0.0, (place - end).abs());
            let (against, over) = if rise > 0.0 {
                (near(heel + foot), HEEL_OVER * near(heel))
            } else {
                (near(heel), TOE_OVER * near(heel + foot))
            };
            let beneath = if (heel..heel + foot).contains(&place) { UNDER_SOLE } else { 0.0 };
            rise.abs().min(stage.config.max_riser) * (AGAINST_RISER * against).max(over).max(beneath)
        });
        let swerve = (heel - place_of(heading_for)) / notice;
        of_edges.sum::<f32>() + (SHIFT + STRAIN * heel.abs()) * heel.abs() + SWERVE * swerve * swerve
    };
    let places = (-SHIFTS..=SHIFTS).map(|index| (SURVEY - 0.5 * NEAR) * index as f32 / SHIFTS as f32);
    let costs = places.filter(is_on_the_bodys_side).map(|heel| (cost(heel), heel));
    costs.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, heel)| point_at(heel)).ok_or(Blocked)
}

/// How far the ground steps up from one sample to the next, beyond what their slopes account for.
fn edge(one: Option<Hit>, other: Option<Hit>) -> f32 {
    match (one, other) {
        (Some(one), Some(other)) => {
            let [first, second] = [one, other].map(|hit| (other.point - one.point).dot(hit.normal));
            if first.abs() > second.abs() { first } else { second }
        }
        (None, None) => 0.0,
        (None, Some(_)) => f32::INFINITY,
        (Some(_), None) => f32::NEG_INFINITY,
    }
}
