//! Finds narrow wall features that evenly spaced spots could miss: a window, a ladder, a strip of holds.

use crate::grid::RADIUS;
use crate::ground::Ground;
use crate::ladders;
use crate::mesh::Border;
use clamber::{Allows, CapsuleSweep, SpatialQuery, SurfaceId, Sweep, Vec3};

/// Radius of the sphere that probes the wall, in voxels.
const PROBE_RADIUS: f32 = ladders::PROBE_RADIUS * RADIUS;
/// How far past a border the wall is probed, in voxels: through a wall as thick as the body.
const PROBE_LENGTH: f32 = 3.0 * RADIUS;
/// Vertical spacing of the probe rows, in voxels. One row passes through any opening that a body can tuck into.
const ROW_SPACING: f32 = 1.5 * RADIUS;
/// Five storeys for a person.
const MAX_ROWS: u8 = 36;

#[derive(Clone, Copy, PartialEq)]
enum WallKind {
    Open,
    Ladder(SurfaceId),
    Climbable,
    Unclimbable,
}

/// The middle of each opening, ladder or strip of holds above `border` that is at most `widest` voxels wide, as a
/// fraction along the border. Adds the ladders that it hits to `ladders`.
pub(crate) fn narrow_ways(
    world: &dyn SpatialQuery,
    ground: &Ground,
    border: &Border,
    widest: f32,
    ladders: &mut Vec<SurfaceId>,
) -> Vec<f32> {
    let (grid, [from, to]) = (ground.grid, border.ends);
    let (length, outward) = ((to - from).with_y(0.0).length(), grid.to_world(border.outward()).normalize());
    let kind_at = |point: Vec3| {
        let center = grid.to_world(point - border.outward());
        match world.sweep_capsule(&CapsuleSweep::new(
            center,
            center,
            PROBE_RADIUS * grid.voxel_size,
            outward,
            PROBE_LENGTH * grid.voxel_size,
        )) {
            Sweep::Clear => WallKind::Open,
            Sweep::Hit(hit) if world.ladder(hit.surface).is_some() => WallKind::Ladder(hit.surface),
            Sweep::Hit(hit) if hit.allows.contains(Allows::CLIMB) || hit.allows.contains(Allows::HANG) => {
                WallKind::Climbable
            }
            _ => WallKind::Unclimbable,
        }
    };
    // Past both ends too, as a tile's side may cut a window in two.
    let fractions: Vec<f32> = (-widest as i32..=(length + widest) as i32).map(|voxel| voxel as f32 / length).collect();
    let mut middles = Vec::new();
    for row in 0..MAX_ROWS {
        let lift = Vec3::Y * (ground.step + PROBE_RADIUS + f32::from(row) * ROW_SPACING);
        let probed: Vec<_> = fractions.iter().map(|&t| (t, kind_at(from.lerp(to, t) + lift))).collect();
        if probed.iter().all(|(_, kind)| *kind == WallKind::Open) {
            break;
        }
        let runs: Vec<_> = probed.chunk_by(|one, other| one.1 == other.1).collect();
        for run in &runs {
            if let WallKind::Ladder(ladder) = run[0].1
                && !ladders.contains(&ladder)
            {
                ladders.push(ladder);
            }
        }
        for around in runs.windows(3) {
            let (run, beside) = (around[1], [around[0][0].1, around[2][0].1]);
            // A climbable strip counts only between unclimbable wall. Between openings it is just a pillar.
            let is_a_way = match run[0].1 {
                WallKind::Open | WallKind::Ladder(_) => true,
                WallKind::Climbable => beside == [WallKind::Unclimbable; 2],
                WallKind::Unclimbable => false,
            };
            let middle = run[0].0.midpoint(run[run.len() - 1].0);
            middles.extend((is_a_way && run.len() as f32 <= widest && (0.0..=1.0).contains(&middle)).then_some(middle));
        }
    }
    middles
}
