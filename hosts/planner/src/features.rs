//! Finds what is narrow on a wall: a window, a ladder, a strip of holds. Evenly spaced spots could miss it.

use crate::grid::RADIUS;
use crate::ground::Ground;
use crate::ladders;
use crate::mesh::Border;
use clamber::{Allows, CapsuleSweep, SpatialQuery, SurfaceId, Sweep, Vec3};

/// The ball that probes the wall.
const BALL: f32 = ladders::BALL * RADIUS;
/// How far past a border the wall is probed: through a wall as thick as the body.
const REACH: f32 = 3.0 * RADIUS;
/// The rise between rows, which puts one through any opening that a body can tuck into.
const ROW: f32 = 1.5 * RADIUS;
/// The rows at most: five storeys for a person.
const ROWS: u8 = 36;

#[derive(Clone, Copy, PartialEq)]
enum Beyond {
    Open,
    Ladder(SurfaceId),
    Holds,
    Blank,
}

/// The middle of each stretch of wall over `border` that is a way in or up, and is no wider than `widest`. Each is a
/// share of the way along the border. The ladders that it meets are added to `ladders`.
pub(crate) fn narrow_ways(
    world: &dyn SpatialQuery,
    ground: &Ground,
    border: &Border,
    widest: f32,
    ladders: &mut Vec<SurfaceId>,
) -> Vec<f32> {
    let (grid, [from, to]) = (ground.grid, border.ends);
    let (length, outward) = ((to - from).with_y(0.0).length(), grid.to_world(border.outward()).normalize());
    let beyond = |point: Vec3| {
        let center = grid.to_world(point - border.outward());
        match world.sweep_capsule(&CapsuleSweep::new(center, center, BALL * grid.cell, outward, REACH * grid.cell)) {
            Sweep::Clear => Beyond::Open,
            Sweep::Hit(hit) if world.ladder(hit.surface).is_some() => Beyond::Ladder(hit.surface),
            Sweep::Hit(hit) if hit.allows.contains(Allows::CLIMB) || hit.allows.contains(Allows::HANG) => Beyond::Holds,
            _ => Beyond::Blank,
        }
    };
    // Past both ends too, as a tile's side may cut a window in two.
    let shares: Vec<f32> = (-widest as i32..=(length + widest) as i32).map(|voxel| voxel as f32 / length).collect();
    let mut middles = Vec::new();
    for row in 0..ROWS {
        let lift = Vec3::Y * (ground.step + BALL + f32::from(row) * ROW);
        let probed: Vec<_> = shares.iter().map(|&share| (share, beyond(from.lerp(to, share) + lift))).collect();
        if probed.iter().all(|(_, beyond)| *beyond == Beyond::Open) {
            break;
        }
        let runs: Vec<_> = probed.chunk_by(|one, other| one.1 == other.1).collect();
        for run in &runs {
            if let Beyond::Ladder(ladder) = run[0].1
                && !ladders.contains(&ladder)
            {
                ladders.push(ladder);
            }
        }
        for around in runs.windows(3) {
            let (run, beside) = (around[1], [around[0][0].1, around[2][0].1]);
            // Holds between two openings are only a pier.
            let is_a_way = match run[0].1 {
                Beyond::Open | Beyond::Ladder(_) => true,
                Beyond::Holds => beside == [Beyond::Blank; 2],
                Beyond::Blank => false,
            };
            let middle = run[0].0.midpoint(run[run.len() - 1].0);
            middles.extend((is_a_way && run.len() as f32 <= widest && (0.0..=1.0).contains(&middle)).then_some(middle));
        }
    }
    middles
}
