//! Sweeping the way to one candidate.

use super::candidates::{Grid, Side};
use super::evaluate::{ReachPath, SearchContext};
use crate::math::heading;
use crate::moves::{Candidate, Origin};
use crate::query::{Allows, Probe, Sweep};
use glam::Vec3;

/// An initial drop, in radii, to get out under a fascia or an awning's edge. It stops early if it is blocked.
struct Dip {
    down: f32,
    outward: f32,
}

/// Tried in order. The slanting one slips off a plinth or a sill under the feet.
const DIPS: [Dip; 4] = [
    Dip { down: 0.0, outward: 0.0 },
    Dip { down: 1.5, outward: 0.0 },
    Dip { down: 1.5, outward: 1.5 },
    Dip { down: 3.0, outward: 0.0 },
];

/// Below this cosine to the body's facing, a search counts as yawed: half of the smallest yaw in `Side::ALL`.
const TURNED: f32 = 0.92;

/// The path out from the wall and along it to a candidate, if its sweeps are clear.
pub(super) fn sweep_path_to(context: &SearchContext, grid: &Grid, at: Candidate) -> Option<ReachPath> {
    let (senses, radius, start) = (&context.now.senses, context.now.senses.capsule.radius, context.start);
    let is_clear = |from: Vec3, to: Vec3| from == to || senses.has_clear_path(Probe::Route, &start.at(from), to);
    let out = grid.distance_out(context, at);
    let beside = start.center + context.right * (Side::of(at).shift * radius);
    let mut dips = DIPS.into_iter().take(if out > 0.0 && context.goes_up() { DIPS.len() } else { 1 });
    let try_dip = |Dip { down, outward }| {
        let (mut low, drop) = (start, beside - start.center - senses.up * (down * radius));
        let (direction, length) = (drop - context.inward * (outward * radius).min(out)).normalize_and_length();
        let met = (length > 0.0).then(|| senses.advance(Probe::Route, &mut low, direction, length));
        let clear = beside - context.inward * out + senses.up * senses.rise(beside, low.center);
        let has_room = down > 0.0 || met.is_none_or(|met| met == Sweep::Clear);
        (has_room && is_clear(low.center, clear)).then_some([low.center, clear])
    };
    let [low, clear] = dips.find_map(try_dip)?;
    let travel = context.direction * (f32::from(at.along) * context.step());
    let level = beside - context.inward * out + context.right * travel.x + senses.up * travel.y;
    // A sweep may miss back faces, so test for overlap too.
    (is_clear(clear, level) && senses.overlap(&start.at(level)).is_none()).then_some(ReachPath {
        points: [low, clear, level],
        out,
        travel,
        is_first: at.along <= 1,
    })
}

/// Whether the hands would pass over a surface that is marked unclimbable. Always false for a leap, which may.
pub(super) fn passes_forbidden_surface(context: &SearchContext, path: &ReachPath) -> bool {
    let senses = &context.now.senses;
    let leading = if context.goes_up() { context.start.half } else { Vec3::ZERO };
    let behind = (context.right * context.direction.x + senses.up * context.direction.y) * (0.5 * context.step());
    let probe_length = path.out + context.depth + senses.tuning.wall.bump_height;
    // A hang-only surface may be passed when leaving a hang, moving sideways, or going round a jut.
    let may_pass_hang_only =
        path.out > 0.0 || matches!(context.origin, Some(Origin::Hang(_))) || context.direction.y == 0.0;
    let forbids =
        |allows: Allows| !(allows.contains(Allows::CLIMB) || (may_pass_hang_only && allows.contains(Allows::HANG)));
    let origin = path.points[2] + leading - behind;
    // A yawed search that finds no wall of its own is tested against the wall that the body faces.
    let facing = heading(context.body.forward(), senses.up).filter(|facing| facing.dot(context.inward) < TURNED);
    let mut passed = [Some(context.inward), facing]
        .into_iter()
        .flatten()
        .filter_map(|toward| senses.ray(Probe::Wall, origin, toward, probe_length));
    !context.is_leap && passed.next().is_some_and(|hit| forbids(hit.allows))
}
