//! The closest-point result that each Newton step uses.

use glam::DVec3;

/// Grazing contacts halve their gap each step; all others need a handful.
pub(super) const MAX_NEWTON_STEPS: usize = 40;

/// The signed distance from a segment to a convex shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Separation {
    /// Negative when the segment penetrates.
    pub distance: f64,
    /// From the shape toward the segment.
    pub normal: DVec3,
    /// On the shape.
    pub point: DVec3,
}

impl Separation {
    /// From a pair of nearest points, unless they are too close to give a direction.
    pub fn between(on_segment: DVec3, point: DVec3, tolerance: f64) -> Option<Self> {
        let distance = on_segment.distance(point);
        (distance > tolerance).then(|| Self { distance, normal: (on_segment - point) * (1.0 / distance), point })
    }
}
