//! Finds a timed move, such as a vault or a mantle, in a clip: its lip, its root path relative to the lip, and its
//! frame range.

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
/// Hips that travel less than this mean that the clip has no root motion.
const MIN_TRAVEL: f32 = 0.25;
/// How far past the lip a palm rests, and how far a toe does.
const PAST_LIP: [f32; 2] = [0.08, 0.3];
/// Contacts within this height of each other are on the same surface.
const SAME_LEVEL: f32 = 0.15;
/// How far under a hurdler's lowest foot or knee the lip is.
const CLEARANCE: f32 = 0.12;
/// The hips count as at their start or end height within this.
const SETTLED: f32 = 0.04;
/// The most that is kept before a hand takes the lip, in seconds.
const APPROACH: f32 = 0.6;
/// The most that is kept after it lets go, in seconds.
const RECOVERY: f32 = 1.2;
/// How much of a landing is kept, in seconds.
const LANDING: f32 = 0.05;
/// The floor is this quantile of the lowest sole's height.
const FLOOR_QUANTILE: f32 = 0.05;

struct Found {
    lip: Vec3,
    /// Yaw in radians, positive to the right.
    heading: f32,
    frames: Range<usize>,
}

/// `start` is the time of the take's first frame in its clip, in seconds.
pub(super) fn piece(mut take: Take, tag: &Tag, start: f32) -> Result<Piece, &'static str> {
    take.raise(-quantile(take.samples.iter().map(Sample::clearance), FLOOR_QUANTILE));
    let (origin, count) = (take.samples[0].hips, take.samples.len());
    let stays = take.samples.iter().all(|sample| sample.hips.distance(origin) < MIN_TRAVEL);
    if stays && !matches!(tag.role, Role::Catch | Role::Attach) {
        return Err("its hips go nowhere: export it with its root motion");
    }
    let holds = Holds::find(&take, tag, start, Vec3::ZERO);
    let found = match tag.role {
        Role::Vault => find_vault(&take, &holds),
        Role::LowMantle | Role::HighMantle | Role::TopOut | Role::Tuck => find_mantle(&take, &holds),
        _ => None,
    };
    let is_required =
        matches!(tag.role, Role::Vault | Role::LowMantle | Role::HighMantle | Role::TopOut) && tag.lip.is_none();
    let fallback = || (!is_required).then(|| whole_clip(&take, &holds, tag.role));
    let Found { lip, heading, frames } = found.or_else(fallback).ok_or("it never gets over a lip: give its lip")?;
    let (frames, unturn) = (if tag.span.is_some() { 0..count } else { frames }, Quat::from_rotation_y(-heading));
    let given = tag
        .lip
        .map(|[height, ahead]| origin.with_y(0.0) + unturn.inverse() * Vec3::new(0.0, height, ahead) / take.leg_length);
    let from_lip = |point: Vec3| unturn * (point - given.unwrap_or(lip));

    let samples = &take.samples[frames.clone()];
    let passing = samples.iter().position(|sample| from_lip(sample.hips).z >= 0.0).unwrap_or(samples.len() - 1);
    let is_on_lip = |frame: usize| {
        (0..2).any(|hand| {
            holds.has(hand, frames.start + frame) && from_lip(samples[frame].palms[hand]).y.abs() < SAME_LEVEL
        })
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

/// Finds a vault: from the last step before the feet's apex to the first step after it. The lip is under a supporting
/// hand, or else under the apex.
fn find_vault(take: &Take, holds: &Holds) -> Option<Found> {
    let (samples, count) = (&take.samples, take.samples.len());
    let apex =
        best_of(0..count, |frame| samples[frame].clearance()).filter(|&it| samples[it].clearance() > SAME_LEVEL)?;
    let steps = || {
        holds.0[2..]
            .iter()
            .flatten()
            .filter(|step| samples[step.start].clearance() < samples[apex].clearance() - SAME_LEVEL)
    };
    let first = steps().filter(|step| step.end <= apex).max_by_key(|step| step.end);
    let first = first.map_or(0, |step| step.start.max(step.end.saturating_sub(take.frames(0.3 * APPROACH))));
    let lands = steps().filter(|step| step.start > apex).map(|step| step.start).min();
    let last = lands.map_or(count, |frame| frame + take.frames(LANDING)).min(count - 1);
    let way = samples[last].hips - samples[first].hips;
    let heading = way.x.atan2(way.z);
    // A hand that is still, but higher than the feet ever get, is on a post or on nothing.
    let bears = |hand: usize, sample: &Sample| sample.palms[hand].y < samples[apex].clearance() + 2.0 * SAME_LEVEL;
    let hand = holds
        .of_limbs(0..2)
        .filter(|(hand, run)| run.start < last && run.end > first && bears(*hand, &samples[run.end - 1]))
        .max_by_key(|(_, run)| run.len());
    let lip = match hand {
        Some((hand, run)) => behind(samples[run.start.midpoint(run.end)].palms[hand], heading, PAST_LIP[0]),
        None => samples[apex].hips.with_y(samples[apex].clearance() - CLEARANCE),
    };
    Some(Found { lip, heading, frames: first..last + 1 })
}

/// Finds a mantle or a pull-up: the hand hold during which the hips rise most, counted double if both hands hold. With
/// no hand hold, a foot's is used.
fn find_mantle(take: &Take, holds: &Holds) -> Option<Found> {
    let (samples, count) = (&take.samples, take.samples.len());
    let height = |frame: usize| samples[frame].hips.y;
    let place = |limb: usize, run: &Range<usize>| samples[run.start.midpoint(run.end)].tip(limb);
    // The frames of the greatest rise within a hold.
    let greatest_rise = |run: &Range<usize>| {
        let step = |(low, best): (usize, [usize; 2]), frame: usize| {
            let low = if height(frame) < height(low) { frame } else { low };
            (low, if height(frame) - height(low) > height(best[1]) - height(best[0]) { [low, frame] } else { best })
        };
        run.clone().fold((run.start, [run.start; 2]), step).1
    };
    let score = |(limb, run): &(usize, &Range<usize>)| {
        let [low, high] = greatest_rise(run);
        let is_paired =
            holds.has(limb ^ 1, high) && (samples[high].tip(limb ^ 1).y - place(*limb, run).y).abs() < SAME_LEVEL;
        (height(high) - height(low)) * if is_paired && holds.has(limb ^ 1, low.midpoint(high)) { 2.0 } else { 1.0 }
    };
    let best = |limbs: Range<usize>| {
        let all = holds.of_limbs(limbs);
        let raised = all.filter(|(limb, run)| place(*limb, run).y > 2.0 * SAME_LEVEL).map(|hold| (score(&hold), hold));
        raised.filter(|(score, _)| *score > SAME_LEVEL).max_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1)
    };
    let (limb, run) = best(0..2).or_else(|| best(2..4))?;
    let [low, high] = greatest_rise(run);
    let heading = samples[low.midpoint(high)].facing();
    let lip = behind(place(limb, run), heading, PAST_LIP[limb / 2]);

    // The move ends once the body has finished standing up on that top.
    let after = high..(run.end + take.frames(RECOVERY)).min(count);
    let stands = |frame: &usize| {
        (2..4).any(|foot| holds.has(foot, *frame) && (samples[*frame].tip(foot).y - lip.y).abs() < SAME_LEVEL)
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

/// Any other move uses its whole clip. The lip is at the longest hand hold, and the heading is the facing during it.
fn whole_clip(take: &Take, holds: &Holds, role: Role) -> Found {
    let (samples, last) = (&take.samples, take.samples.len() - 1);
    let hands = holds.of_limbs(0..2);
    let (hand, frame) =
        hands.max_by_key(|(_, run)| run.len()).map_or((0, last), |(hand, run)| (hand, run.start.midpoint(run.end)));
    // A body that climbs down faces the top at its end, and one that crosses a wall at its start.
    let facing_frame = match role {
        Role::ClimbDown => last,
        Role::Cross => 0,
        _ => frame,
    };
    let heading = samples[facing_frame].facing();
    Found { lip: behind(samples[frame].palms[hand], heading, PAST_LIP[0]), heading, frames: 0..last + 1 }
}
