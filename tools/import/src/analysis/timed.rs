//! A timed move in a clip: its lip, its way over that, and its first and last frames.

use super::holds::Holds;
use super::piece::Piece;
use super::signal::{derivative, quantile, runs};
use crate::tag::Tag;
use crate::take::{Sample, Take};
use clamber::animation::Role;
use clamber::animation::layout::Keyframe;
use clamber::{Quat, Vec3};
use std::ops::Range;

// Lengths are in leg lengths.
/// The least that the hips go, in a clip with root motion.
const LEAST_TRAVEL: f32 = 0.25;
/// How far past the lip a palm is, and a toe.
const PAST_LIP: [f32; 2] = [0.08, 0.3];
/// Contacts whose heights are within this are on one top.
const LEVEL: f32 = 0.15;
/// How far under a hurdler's lowest foot or knee the lip is.
const CLEARANCE: f32 = 0.12;
/// The hips have set out, or arrived, within this of their first or last height.
const SETTLED: f32 = 0.04;
/// In seconds: the most that is kept before a hand takes the lip, and after it lets go, and what is kept of a landing.
const APPROACH: f32 = 0.6;
const RECOVERY: f32 = 1.2;
const LANDING: f32 = 0.05;
/// A clip is mostly at its floor for this share of its time at least.
const ON_FLOOR: f32 = 0.05;

struct Found {
    lip: Vec3,
    /// To the right, in radians.
    heading: f32,
    frames: Range<usize>,
}

/// `start` is the take's first time in its clip.
pub(super) fn piece(mut take: Take, tag: &Tag, start: f32) -> Result<Piece, &'static str> {
    take.raise(-quantile(take.samples.iter().map(Sample::clearance), ON_FLOOR));
    let (origin, count) = (take.samples[0].hips, take.samples.len());
    let stays = take.samples.iter().all(|sample| sample.hips.distance(origin) < LEAST_TRAVEL);
    if stays && !matches!(tag.role, Role::Catch | Role::Attach) {
        return Err("its hips go nowhere: export it with its root motion");
    }
    let holds = Holds::find(&take, tag, start, Vec3::ZERO);
    let found = match tag.role {
        Role::Vault => flight(&take, &holds),
        Role::LowMantle | Role::HighMantle | Role::TopOut | Role::Tuck => rise(&take, &holds),
        _ => None,
    };
    let is_required =
        matches!(tag.role, Role::Vault | Role::LowMantle | Role::HighMantle | Role::TopOut) && tag.lip.is_none();
    let whole = || (!is_required).then(|| whole(&take, &holds, tag.role));
    let Found { lip, heading, frames } = found.or_else(whole).ok_or("it never gets over a lip: give its lip")?;
    let (frames, unturn) = (if tag.span.is_some() { 0..count } else { frames }, Quat::from_rotation_y(-heading));
    let given =
        tag.lip.map(|[height, ahead]| origin.with_y(0.0) + unturn.inverse() * Vec3::new(0.0, height, ahead) / take.leg);
    let from_lip = |point: Vec3| unturn * (point - given.unwrap_or(lip));

    let samples = &take.samples[frames.clone()];
    let passing = samples.iter().position(|sample| from_lip(sample.hips).z >= 0.0).unwrap_or(samples.len() - 1);
    let is_on_lip = |frame: usize| {
        (0..2).any(|hand| holds.has(hand, frames.start + frame) && from_lip(samples[frame].palms[hand]).y.abs() < LEVEL)
    };
    let held = runs(samples.len(), is_on_lip);
    let hold = held.first().zip(held.last()).map_or([passing; 2], |(first, last)| [first.start, last.end - 1]);
    let aside = Vec3::X * from_lip(samples[passing].hips).x;
    let roots: Vec<Vec3> = samples.iter().map(|sample| from_lip(sample.pose.hips.with_y(0.0)) - aside).collect();
    let keyframe = |((sample, frame), (&from_lip, velocity)): ((&Sample, usize), (&Vec3, Vec3))| {
        let ([grips, contacts], mut pose) = (holds.signs(frame), sample.pose);
        pose.shift(-pose.hips.with_y(0.0));
        pose.turn(-heading);
        Keyframe { pose, velocity, contacts, grips, from_lip, ..Keyframe::default() }
    };
    let keyframes =
        samples.iter().zip(frames.clone()).zip(roots.iter().zip(derivative(&roots, take.rate))).map(keyframe);
    let (hold, start) = (hold.map(|frame| frame as u32), start + frames.start as f32 / take.rate);
    Ok(Piece { loops: false, rate: take.rate, keyframes: keyframes.collect(), hold, start })
}

fn best_of(frames: Range<usize>, score: impl Fn(usize) -> f32) -> Option<usize> {
    frames.max_by(|one, other| score(*one).total_cmp(&score(*other)))
}

fn behind(point: Vec3, heading: f32, distance: f32) -> Vec3 {
    point - Quat::from_rotation_y(heading) * Vec3::Z * distance
}

/// A vault: from the middle of the step before the feet are highest, to the step after. Its lip is under a hand, or else under them.
fn flight(take: &Take, holds: &Holds) -> Option<Found> {
    let (samples, count) = (&take.samples, take.samples.len());
    let apex = best_of(0..count, |frame| samples[frame].clearance()).filter(|&it| samples[it].clearance() > LEVEL)?;
    let steps = || {
        holds.0[2..].iter().flatten().filter(|step| samples[step.start].clearance() < samples[apex].clearance() - LEVEL)
    };
    let first = steps().filter(|step| step.end <= apex).max_by_key(|step| step.end);
    let first = first.map_or(0, |step| step.start.max(step.end.saturating_sub(take.frames(0.3 * APPROACH))));
    let lands = steps().filter(|step| step.start > apex).map(|step| step.start).min();
    let last = lands.map_or(count, |frame| frame + take.frames(LANDING)).min(count - 1);
    let way = samples[last].hips - samples[first].hips;
    let heading = way.x.atan2(way.z);
    let hand = (0..2).flat_map(|hand| holds.0[hand].iter().map(move |run| (hand, run)));
    // A hand that is still, but higher than the feet ever get, is on a post or on nothing.
    let bears = |hand: usize, sample: &Sample| sample.palms[hand].y < samples[apex].clearance() + 2.0 * LEVEL;
    let hand = hand
        .filter(|(hand, run)| run.start < last && run.end > first && bears(*hand, &samples[run.end - 1]))
        .max_by_key(|(_, run)| run.len());
    let lip = match hand {
        Some((hand, run)) => behind(samples[run.start.midpoint(run.end)].palms[hand], heading, PAST_LIP[0]),
        None => samples[apex].hips.with_y(samples[apex].clearance() - CLEARANCE),
    };
    Some(Found { lip, heading, frames: first..last + 1 })
}

/// A mantle or a pull-up: the hold under which the hips rise most, counting both hands. With none it is the highest step up.
fn rise(take: &Take, holds: &Holds) -> Option<Found> {
    let (samples, count) = (&take.samples, take.samples.len());
    let height = |frame: usize| samples[frame].hips.y;
    let place = |limb: usize, run: &Range<usize>| samples[run.start.midpoint(run.end)].tip(limb);
    // The frames of the greatest rise within a hold.
    let gain = |run: &Range<usize>| {
        let step = |(low, best): (usize, [usize; 2]), frame: usize| {
            let low = if height(frame) < height(low) { frame } else { low };
            (low, if height(frame) - height(low) > height(best[1]) - height(best[0]) { [low, frame] } else { best })
        };
        run.clone().fold((run.start, [run.start; 2]), step).1
    };
    let score = |(limb, run): &(usize, &Range<usize>)| {
        let [low, high] = gain(run);
        let is_paired =
            holds.has(limb ^ 1, high) && (samples[high].tip(limb ^ 1).y - place(*limb, run).y).abs() < LEVEL;
        (height(high) - height(low)) * if is_paired && holds.has(limb ^ 1, low.midpoint(high)) { 2.0 } else { 1.0 }
    };
    let best = |limbs: Range<usize>| {
        let all = limbs.flat_map(|limb| holds.0[limb].iter().map(move |run| (limb, run)));
        let raised = all.filter(|(limb, run)| place(*limb, run).y > 2.0 * LEVEL).map(|hold| (score(&hold), hold));
        raised.filter(|(score, _)| *score > LEVEL).max_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1)
    };
    let (limb, run) = best(0..2).or_else(|| best(2..4))?;
    let [low, high] = gain(run);
    let heading = samples[low.midpoint(high)].facing();
    let lip = behind(place(limb, run), heading, PAST_LIP[limb / 2]);

    // It goes on for as long as it gets up on that top.
    let after = high..(run.end + take.frames(RECOVERY)).min(count);
    let stands = |frame: &usize| {
        (2..4).any(|foot| holds.has(foot, *frame) && (samples[*frame].tip(foot).y - lip.y).abs() < LEVEL)
    };
    let top = after.clone().filter(stands).filter(|&frame| height(frame) > lip.y).map(height).reduce(f32::max);
    let last =
        top.and_then(|top| after.clone().filter(stands).find(|&frame| height(frame) > top - SETTLED)).unwrap_or(high);
    let is_waiting = low > run.start + take.frames(APPROACH);
    let first = match is_waiting {
        true => (low..high).rfind(|&frame| height(frame) < height(low) + SETTLED).unwrap_or(low),
        false => run.start.saturating_sub(take.frames(APPROACH)),
    };
    Some(Found { lip, heading, frames: first..last + 1 })
}

/// Any other move is its whole clip. Its lip is at the longest hold of a hand, which it faces then.
fn whole(take: &Take, holds: &Holds, role: Role) -> Found {
    let (samples, last) = (&take.samples, take.samples.len() - 1);
    let hands = (0..2).flat_map(|hand| holds.0[hand].iter().map(move |run| (hand, run)));
    let (hand, frame) =
        hands.max_by_key(|(_, run)| run.len()).map_or((0, last), |(hand, run)| (hand, run.start.midpoint(run.end)));
    // A body that climbs down faces the top at its end, and one that crosses a wall at its start.
    let heading = samples[if role == Role::ClimbDown {
        last
    } else if role == Role::Cross {
        0
    } else {
        frame
    }]
    .facing();
    Found { lip: behind(samples[frame].palms[hand], heading, PAST_LIP[0]), heading, frames: 0..last + 1 }
}
