//! Whether a clip is a loop.

use crate::take::{Sample, Take};
use clamber::Vec3;
use clamber::animation::Bone;

/// The longest loop, in seconds. A longer take that ends as it began has only come back to rest.
const MAX_LOOP_TIME: f32 = 15.0;
/// Two frames within this `pose_distance` count as the same pose.
const SAME_POSE: f32 = 0.06;
/// A seam of up to this many times the frame-to-frame change beside it counts as one missing frame.
const ONE_FRAME: f32 = 1.6;

/// The largest difference in a bone's rotation, in radians, or in hip height, in leg lengths, unless the clip
/// `may_rise`.
fn pose_distance(one: &Sample, other: &Sample, may_rise: bool) -> f32 {
    let rise = if may_rise { 0.0 } else { (one.pose.hips.y - other.pose.hips.y).abs() };
    let turn = |bone: Bone| one.pose.rotations[bone].angle_between(other.pose.rotations[bone]);
    Bone::ALL.into_iter().map(turn).fold(rise, f32::max)
}

/// Whether the take loops. If so, it is made to end on its first pose, which some tools leave out.
pub(super) fn close(take: &mut Take, may_rise: bool) -> bool {
    let (count, samples) = (take.samples.len(), &take.samples);
    let (first, last) = (samples[0], samples[count - 1]);
    let [first_step, seam] = [&samples[1.min(count - 1)], &last].map(|other| pose_distance(&first, other, may_rise));
    let last_step = pose_distance(&samples[count.saturating_sub(2)], &last, may_rise);
    if take.duration() > MAX_LOOP_TIME || seam > SAME_POSE.max(ONE_FRAME * first_step.min(last_step)) {
        return false;
    }
    if count > 1 && seam > 0.5 * last_step && seam > SAME_POSE {
        // Extrapolate the root motion over the added frame.
        let travel = (last.pose.hips - first.pose.hips)
            * Vec3::new(1.0, f32::from(may_rise), 1.0)
            * (count as f32 / (count - 1) as f32);
        let mut again = first;
        again.shift(travel);
        take.samples.push(again);
    }
    true
}
