//! Trimming: the parts of a clip that its role can use.

use super::piece::Piece;
use super::signal::runs;
use crate::take::Take;
use clamber::animation::Bone;
use clamber::animation::layout::Keyframe;
use std::ops::Range;

/// A larger change of velocity in one frame is a capture glitch, in leg lengths a second: at the hips, and at an ankle.
const HIP_GLITCH: f32 = 3.0;
const ANKLE_GLITCH: f32 = 10.0;
/// So is a larger bone rotation in one frame, in radians. Hands and toes are exempt: they flutter in any capture, and
/// hardly show.
const TURN_GLITCH: f32 = 0.9;
/// The shortest part that is worth playing, in seconds.
const SHORTEST: f32 = 0.6;
/// The longest that a runner has no foot down, in seconds. Longer is a jump, or a climb.
const LONGEST_FLIGHT: f32 = 0.35;
/// A body counts as fallen if the cosine of its trunk's tilt is under this.
const MIN_UPRIGHT_COS: f32 = 0.25;
/// It also does if its shoulders are under this fraction of their standing height.
const MIN_STATURE: f32 = 0.42;
/// The time that is cut on each side of a jump or a fall, in seconds: the wind-up and the recovery.
const MARGIN: f32 = 0.3;

/// The runs of frames with no glitch of the capture.
pub(super) fn between_glitches(take: &Take) -> Vec<Range<usize>> {
    let samples = &take.samples;
    let is_fluttery = |bone: &Bone| Bone::ARMS.iter().chain(&Bone::LEGS).any(|limb| limb[3] == *bone);
    let is_clean = |frame: usize| {
        let [now, after] = [frame, (frame + 1).min(samples.len() - 1)].map(|at| &samples[at].pose);
        let turn = |bone: Bone| now.rotations[bone].angle_between(after.rotations[bone]);
        // The first and last frames have no second difference, so they use their neighbour's.
        let middle = frame.clamp(1, samples.len().max(3) - 2);
        let jolts = |point: &dyn Fn(usize) -> clamber::Vec3, limit: f32| {
            samples.len() > 2
                && (point(middle - 1) + point(middle + 1) - 2.0 * point(middle)).length() * take.rate > limit
        };
        !jolts(&|at| samples[at].pose.hips, HIP_GLITCH)
            && (0..2).all(|side| !jolts(&|at| samples[at].pose.ankles[side], ANKLE_GLITCH))
            && Bone::ALL.into_iter().filter(|bone| !is_fluttery(bone)).all(|bone| turn(bone) < TURN_GLITCH)
    };
    runs(samples.len(), is_clean).into_iter().filter(|run| run.len() > take.frames(SHORTEST)).collect()
}

fn is_airborne(keyframe: &Keyframe) -> bool {
    keyframe.contacts.iter().all(|contact| *contact <= 0.0)
}

/// The parts of `piece` in which the body stands, walks or runs.
pub(super) fn on_foot(take: &Take, piece: &Piece) -> Vec<Piece> {
    let (count, margin) = (piece.keyframes.len(), take.frames(MARGIN));
    let flights = runs(count, |frame| is_airborne(&piece.keyframes[frame]));
    let falls = runs(count, |frame| {
        let sample = &take.samples[frame];
        sample.trunk.normalize_or_zero().y < MIN_UPRIGHT_COS || sample.stature < MIN_STATURE
    });
    let mut is_kept = vec![true; count];
    for cut in flights.into_iter().filter(|flight| flight.len() > take.frames(LONGEST_FLIGHT)).chain(falls) {
        is_kept[cut.start.saturating_sub(margin)..count.min(cut.end + margin)].fill(false);
    }
    let kept = runs(count, |frame| is_kept[frame]).into_iter().filter(|run| run.len() > take.frames(SHORTEST));
    kept.map(|frames| part(piece, frames)).collect()
}

fn part(piece: &Piece, frames: Range<usize>) -> Piece {
    Piece { keyframes: piece.keyframes[frames].to_vec(), ..*piece }
}

/// Trims a jump to its flight, from the last frame on the ground, as the capsule has no wind-up.
pub(super) fn flight(piece: Piece) -> Piece {
    let longest =
        runs(piece.keyframes.len(), |frame| is_airborne(&piece.keyframes[frame])).into_iter().max_by_key(Range::len);
    longest.map_or(piece.clone(), |flight| part(&piece, flight.start.saturating_sub(1)..flight.end))
}

/// Trims a landing to start at the first foot contact.
pub(super) fn from_impact(piece: Piece) -> Piece {
    let impact = piece.keyframes.iter().position(|keyframe| !is_airborne(keyframe));
    part(&piece, impact.unwrap_or(0)..piece.keyframes.len())
}
