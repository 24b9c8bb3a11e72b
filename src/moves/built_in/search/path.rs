//! Sweeping the way to one candidate.

use super::candidates::{Grid, Side};
use super::perch::{ReachPath, Site};
use crate::math::heading;
use crate::moves::{Candidate, Origin};
use crate::query::{Allows, Probe, Sweep};
use glam::Vec3;

/// How the body first drops, as far as it has room, to get out under a fascia or an awning's edge: down and out, in
/// radii. The slanting one slips off a plinth or a sill under its feet.
const DIPS: [[f32; 2]; 4] = [[0.0, 0.0], [1.5, 0.0], [1.5, 1.5], [3.0, 0.0]];

/// The cosine past which a search has turned: half of its least turn.
const TURNED: f32 = 0.92;

/// The swept way out from the wall and along it to a candidate, if that is clear.
pub(super) fn way_to(site: &Site, grid: &Grid, at: Candidate) -> Option<ReachPath> {
    let (senses, radius, start) = (&site.now.senses, site.now.senses.capsule.radius, site.start);
    let is_clear = |from: Vec3, to: Vec3| from == to || senses.can_reach(Probe::Route, &start.at(from), to);
    let out = grid.distance_out(site, at);
    let beside = start.center + site.right * (Side::of(at).shift * radius);
    let mut dips = DIPS.into_iter().take(if out > 0.0 && site.goes_up() { DIPS.len() } else { 1 });
    let way_out = |[down, outward]: [f32; 2]| {
        let (mut low, drop) = (start, beside - start.center - senses.up * (down * radius));
        let (direction, length) = (drop - site.inward * (outward * radius).min(out)).normalize_and_length();
        let met = (length > 0.0).then(|| senses.advance(Probe::Route, &mut low, direction, length));
        let clear = beside - site.inward * out + senses.up * senses.rise(beside, low.center);
        let has_room = down > 0.0 || met.is_none_or(|met| met == Sweep::Clear);
        (has_room && is_clear(low.center, clear)).then_some([low.center, clear])
    };
    let [low, clear] = dips.find_map(way_out)?;
    let travel = site.direction * (f32::from(at.along) * site.step());
    let level = beside - site.inward * out + site.right * travel.x + senses.up * travel.y;
    // A sweep may be blind to the backs of faces, but the test for room is not.
    (is_clear(clear, level) && senses.overlap(&start.at(level)).is_none()).then_some(ReachPath {
        points: [low, clear, level],
        out,
        travel,
        is_first: at.along <= 1,
    })
}

/// Whether the hands would pass over something that the level forbids. Only a leap does that.
pub(super) fn is_fenced(site: &Site, way: &ReachPath) -> bool {
    let senses = &site.now.senses;
    let leading = if site.goes_up() { site.start.half } else { Vec3::ZERO };
    let behind = (site.right * site.direction.x + senses.up * site.direction.y) * (0.5 * site.step());
    let reach = way.out + site.depth + senses.tuning.wall.bump_height;
    // A face that has holds but is not climbed is passed on the way from a hold, to one, or round a jut.
    let has_holds = way.out > 0.0 || matches!(site.origin, Some(Origin::Hang(_))) || site.direction.y == 0.0;
    let forbids = |allows: Allows| !(allows.contains(Allows::CLIMB) || (has_holds && allows.contains(Allows::HANG)));
    let origin = way.points[2] + leading - behind;
    // A search that has turned still passes the wall that the body faces, unless it has turned to another.
    let facing = heading(site.body.forward(), senses.up).filter(|facing| facing.dot(site.inward) < TURNED);
    let mut passed =
        [Some(site.inward), facing].into_iter().flatten().filter_map(|way| senses.ray(Probe::Wall, origin, way, reach));
    !site.is_leap && passed.next().is_some_and(|hit| forbids(hit.allows))
}
