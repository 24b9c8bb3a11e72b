//! Trimming: the parts of a clip that its role can use.

use super::piece::Piece;
use super::signal::runs;
use crate::take::Take;
use clamber::animation::Bone;
use clamber::animation::layout::Keyframe;
use std::ops::Range;

/// Nobody on foot changes velocity by this much in a frame, in leg lengths a second, at the hips or at an ankle.
const HIP_GLITCH: f32 = 3.0;
const ANKLE_GLITCH: f32 = 10.0;
/// Nor turns a bone this far in one, in radians. Hands and toes are left out: they flutter in any capture, and hardly show.
const TURN_GLITCH: f32 = 0.9;
/// The shortest part that is worth playing, in seconds.
const SHORTEST: f32 = 0.6;
/// The longest that a runner has no foot down, in seconds. Longer is a jump, or a climb.
const LONGEST_FLIGHT: f32 = 0.35;
/// The least cosine of the trunk's tilt, and the least stature, of a body that is on its feet.
const UPRIGHT: f32 = 0.25;
const LEAST_STATURE: f32 = 0.42;
/// The time that is cut on each side of a jump or a fall, in seconds: the wind-up and the recovery.
const MARGIN: f32 = 0.3;

/// The runs of frames with no glitch of the capture.
pub(super) fn between_glitches(take: &Take) -> Vec<Range<usize>> {
    let samples = &take.samples;
    let is_fluttery = |bone: &Bone| Bone::ARMS.iter().chain(&Bone::LEGS).any(|limb| limb[3] == *bone);
    let is_sound = |frame: usize| {
        let [now, after] = [frame, (frame + 1).min(samples.len() - 1)].map(|at| &samples[at].pose);
        let turn = |bone: Bone| now.rotations[bone].angle_between(after.rotations[bone]);
        // An end has no acceleration of its own, so it is judged with its neighbour.
        let middle = frame.clamp(1, samples.len().max(3) - 2);
        let jolts = |point: &dyn Fn(usize) -> clamber::Vec3, limit: f32| {
            samples.len() > 2
                && (point(middle - 1) + point(middle + 1) - 2.0 * point(middle)).length() * take.rate > limit
        };
        !jolts(&|at| samples[at].pose.hips, HIP_GLITCH)
            && (0..2).all(|side| !jolts(&|at| samples[at].pose.ankles[side], ANKLE_GLITCH))
            && Bone::ALL.into_iter().filter(|bone| !is_fluttery(bone)).all(|bone| turn(bone) < TURN_GLITCH)
    };
    runs(samples.len(), is_sound).into_iter().filter(|run| run.len() > take.frames(SHORTEST)).collect()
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
        sample.trunk.normalize_or_zero().y < UPRIGHT || sample.stature < LEAST_STATURE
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

/// A jump from the last frame before it leaves the ground, as the capsule has no wind-up, until it lands.
pub(super) fn flight(piece: Piece) -> Piece {
    let longest =
        runs(piece.keyframes.len(), |frame| is_airborne(&piece.keyframes[frame])).into_iter().max_by_key(Range::len);
    longest.map_or(piece.clone(), |flight| part(&piece, flight.start.saturating_sub(1)..flight.end))
}

/// A landing from the frame that a foot is down.
pub(super) fn from_impact(piece: Piece) -> Piece {
    let impact = piece.keyframes.iter().position(|keyframe| !is_airborne(keyframe));
    part(&piece, impact.unwrap_or(0)..piece.keyframes.len())
}
