//! A cycle on a wall, a ladder or a ledge: a loop as it is, or the best one that can be cut from a take.

use super::holds::Holds;
use super::looping;
use super::piece::Piece;
use super::signal::quantile;
use crate::tag::Tag;
use crate::take::{Sample, Take};
use clamber::animation::layout::Keyframe;
use clamber::animation::{Bone, Role};
use clamber::{Quat, Vec3};

/// The shortest and the longest cycle that is cut from a take, in seconds.
const PERIODS: [f32; 2] = [0.5, 4.0];
/// The least distance that a cycle travels, in leg lengths.
const MIN_STRIDE: f32 = 0.25;
/// The largest pose mismatch between a cycle's two ends: the change in each limb's offset from the hips, summed, in leg
/// lengths.
const MAX_SEAM: f32 = 0.9;
/// Added to that mismatch for a cycle that goes down, which is the less typical direction.
const DOWNWARD_PENALTY: f32 = 0.3;
/// Slower than this many leg lengths a second, a loop is an idle.
const IDLE_SPEED: f32 = 0.05;
/// The most that a clip is pitched, to stand a leaning ladder upright, in radians.
const MAX_LEAN: f32 = 0.6;

/// `start` is the time of the take's first frame in its clip, in seconds.
pub(super) fn piece(mut take: Take, tag: &Tag, start: f32) -> Result<Piece, &'static str> {
    let (loops, whole) = (tag.role != Role::Leap, take.samples.len() - 1);
    let is_closed = loops && looping::close(&mut take, true);
    let drift = take.samples[whole].hips - take.samples[0].hips;
    let treadmill = if is_closed && drift.length() < MIN_STRIDE { treadmill(&take) } else { Vec3::ZERO };
    let holds = Holds::find(&take, tag, start, treadmill);
    let [first, last] = match is_closed || !loops || tag.span.is_some() {
        true => [0, take.samples.len() - 1],
        false => best_cycle(&take, &holds).ok_or("it has no cycle with a hand on a hold: give its span")?,
    };
    if loops && !(first..=last).any(|frame| holds.has(0, frame) || holds.has(1, frame)) {
        return Err("its hands hold nothing: give their contacts");
    }
    let (samples, steps) = (&take.samples[first..=last], (last - first).max(1));
    let across: Vec3 = samples.iter().map(|sample| sample.across).sum();
    let unturn = Quat::from_rotation_y(-Sample { across, ..samples[0] }.facing());
    let drift = samples[last - first].hips - samples[0].hips;
    let travel = unturn * (drift * (take.rate / steps as f32) + treadmill);
    let lean = if travel.y.abs() > travel.x.abs().max(IDLE_SPEED) {
        (travel.z / travel.y).atan().clamp(-MAX_LEAN, MAX_LEAN)
    } else {
        0.0
    };
    let upright = Quat::from_rotation_x(-lean);

    let in_place = |frame: usize| samples[frame].pose.hips - drift * (frame as f32 / steps as f32);
    let middle = (0..samples.len()).map(in_place).sum::<Vec3>() / samples.len() as f32;
    let pose = |frame: usize| {
        let mut pose = samples[frame].pose;
        pose.rotate(upright * unturn);
        pose.shift(upright * unturn * (in_place(frame) - middle) - pose.hips);
        pose
    };
    let ends = [pose(0), pose(last - first)];
    let keyframe = |frame: usize| {
        let (mut pose, [grips, contacts]) = (pose(frame), holds.signs(first + frame));
        // Spread the mismatch between the two ends over the whole loop.
        let t = f32::from(loops) * frame as f32 / steps as f32;
        for bone in Bone::ALL {
            let seam = ends[0].rotations[bone] * ends[1].rotations[bone].conjugate();
            pose.rotations[bone] = Quat::IDENTITY.lerp(seam, t) * pose.rotations[bone];
        }
        pose.ankles = [0, 1].map(|side| pose.ankles[side] + (ends[0].ankles[side] - ends[1].ankles[side]) * t);
        let velocity = Some((upright * travel).with_z(0.0)).filter(|it| it.length() > IDLE_SPEED);
        let velocity = velocity.unwrap_or(Vec3::Y * f32::from(!loops));
        Keyframe { pose, velocity, contacts, grips, ..Keyframe::default() }
    };
    let keyframes = (0..if loops { steps } else { samples.len() }).map(keyframe).collect();
    Ok(Piece { loops, rate: take.rate, keyframes, hold: [0; 2], start: start + first as f32 / take.rate })
}

/// The speed of an in-place cycle: minus the median velocity of the hands, which grip for most of it.
fn treadmill(take: &Take) -> Vec3 {
    let steps =
        || take.samples.windows(2).flat_map(|pair| [0, 1].map(|hand| pair[0].palms[hand] - pair[1].palms[hand]));
    Vec3::from([0, 1, 2].map(|axis| quantile(steps().map(|step| step[axis]), 0.5))) * take.rate
}

/// The best loop points: the two most similar frames between which the body climbs, and each hand takes a new hold.
fn best_cycle(take: &Take, holds: &Holds) -> Option<[usize; 2]> {
    let (samples, [shortest, longest]) = (&take.samples, PERIODS.map(|time| take.frames(time)));
    let steps = |hand: usize, [first, last]: [usize; 2]| {
        let runs = &holds.0[hand];
        runs.get(runs.partition_point(|run| run.start <= first)).is_some_and(|run| run.start <= last)
    };
    let seam = |ends @ [first, last]: [usize; 2]| {
        let ([from, to], way) = ([&samples[first], &samples[last]], samples[last].hips - samples[first].hips);
        let along_wall = way.y.abs().max(way.dot(from.across.normalize_or_zero()).abs());
        let is_alike = (0..4).all(|limb| holds.has(limb, first) == holds.has(limb, last));
        let is_cycle = along_wall > MIN_STRIDE && is_alike && steps(0, ends) && steps(1, ends);
        let apart = (0..4).map(|limb| (to.tip(limb) - from.tip(limb)).distance(way));
        is_cycle.then(|| (apart.sum::<f32>() + DOWNWARD_PENALTY * f32::from(way.y < -MIN_STRIDE), ends))
    };
    let starts = (0..samples.len()).step_by(2).filter(|&frame| holds.has(0, frame) || holds.has(1, frame));
    let pairs = starts.flat_map(|first| {
        (first + shortest..samples.len().min(first + longest)).step_by(2).map(move |last| [first, last])
    });
    pairs
        .filter_map(seam)
        .filter(|(seam, _)| *seam < MAX_SEAM)
        .min_by(|one, other| one.0.total_cmp(&other.0))
        .map(|it| it.1)
}
