//! Whether a leap needs aiming.

use super::evaluate::lip_near;
use crate::motion::{QueryCapsule, SweptBody};
use crate::moves::Origin;
use crate::query::{Allows, Probe, Sweep};
use crate::sense::{Senses, wall_probe_range};
use glam::Vec2;

/// The most places that are probed, whatever the settings.
const MAX_PROBES: f32 = 12.0;
/// The sphere cast that looks for the wall, in radii: wide enough to bridge a joint, and narrow enough to find a gap.
const PROBE_RADIUS: f32 = 0.4;

/// The grid step along `direction` at which to start searching, if the wall or the ledge is interrupted within a leap.
pub(super) fn first_gap(senses: &Senses, body: &SweptBody, origin: Origin, direction: Vec2) -> Option<u8> {
    let (shape, step, distance) = (body.query_capsule(), senses.capsule.radius, senses.tuning.wall.leap_distance);
    let along = body.right() * direction.x + body.head_up() * direction.y;
    if matches!(origin, Origin::Hang(_)) && direction.y.abs() >= direction.x.abs() {
        return Some(1);
    }
    let mut clear = distance;
    if let Some(hit) = senses.sweep(Probe::Wall, &shape, along, distance).hit() {
        // A leap rides over bumps and turns onto other walls, but not round a jut.
        if senses.check_climbable(&hit).is_err() && (direction.y > 0.0 || !senses.is_walkable(hit.normal)) {
            return Some(1);
        }
        clear = hit.distance;
    }
    let (leading, depth) = (
        if direction.y > 0.0 { shape.upper() } else { shape.center },
        wall_probe_range(senses, &shape, body.forward()),
    );
    let is_broken = |steps: &u8| {
        let offset = along * (f32::from(*steps) * step);
        if let Origin::Hang(lip) = origin {
            let level = shape.center + body.right() * (direction.x.signum() * f32::from(*steps) * step);
            return lip_near(senses, level, lip.inward, shape.radius + depth, [step; 2]).is_none();
        }
        let probe = QueryCapsule::sphere(leading + offset - along * (0.5 * step), PROBE_RADIUS * step);
        match senses.sweep(Probe::Wall, &probe, body.forward(), shape.radius + depth) {
            Sweep::Hit(hit) => !hit.allows.contains(Allows::CLIMB),
            answer => answer == Sweep::Clear,
        }
    };
    (1..=(clear / step).min(MAX_PROBES) as u8).find(is_broken).map(|steps| steps + 1)
}
