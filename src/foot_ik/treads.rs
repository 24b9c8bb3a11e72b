//! Finding the edges in the ground along a line: risers, kerbs and the sides of stones.

use super::frame::FootFrame;
use super::ground::ground_under;
use super::rig::LegRig;
use crate::query::Hit;
use glam::Vec3;

/// Ground within this many leg lengths of a plane counts as having no edge: a shoe's sole absorbs that much.
pub(super) const FLAT_TOLERANCE: f32 = 0.02;
/// The rays along a line. Over a stride they are closer than half of a tread.
const RAYS: usize = 13;
/// The bisection steps that then locate an edge, to about a centimetre.
const BISECTIONS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    /// Along the line, from its start.
    pub at: f32,
    /// How far the ground steps up there. It is infinite where one side has no ground.
    pub rise: f32,
}

/// The edges from `start` to `length` along `direction`, in order.
pub(super) fn find_edges(
    frame: &FootFrame,
    rig: &LegRig,
    start: Vec3,
    direction: Vec3,
    length: f32,
) -> [Option<Edge>; RAYS - 1] {
    let (spacing, ground) = (length / (RAYS - 1) as f32, |at: f32| ground_under(frame, start + direction * at, rig));
    let samples: [Option<Hit>; RAYS] = core::array::from_fn(|index| ground(index as f32 * spacing));
    core::array::from_fn(|index| {
        let (mut ends, mut near) = ([samples[index], samples[index + 1]], index as f32 * spacing);
        let (whole, mut width) = (rise(ends), spacing);
        if whole.abs() < FLAT_TOLERANCE * rig.length {
            return None;
        }
        for _ in 0..BISECTIONS {
            width *= 0.5;
            let halfway = ground(near + width);
            let is_nearer = rise([ends[0], halfway]).abs() > rise([halfway, ends[1]]).abs();
            (ends, near) = if is_nearer { ([ends[0], halfway], near) } else { ([halfway, ends[1]], near + width) };
        }
        Some(Edge { at: near + 0.5 * width, rise: whole })
    })
}

/// How far the ground steps up from one sample to the next, beyond what their slopes account for.
pub(super) fn rise([one, other]: [Option<Hit>; 2]) -> f32 {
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
