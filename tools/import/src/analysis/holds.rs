//! Contact detection for moves: a hand or foot is on a hold while it is still, at any height, as clips seldom include
//! their props.

use super::signal::{derivative, runs, smoothed};
use crate::tag::Tag;
use crate::take::{Sample, Take};
use clamber::Vec3;
use std::ops::Range;

/// A holding limb's speed limit is `MAX_SLIDE + SLIDE_GAIN × hip speed`, in leg lengths a second.
const MAX_SLIDE: f32 = 0.3;
const SLIDE_GAIN: f32 = 0.25;
/// Standard deviation of the Gaussian filter on a limb's position, in seconds.
const SMOOTHING: f32 = 0.012;
/// The shortest hold of a hand, and of a foot, in seconds.
const MIN_HOLD_TIME: [f32; 2] = [0.1, 0.04];
/// A limb that goes less far than this, in leg lengths, has only slipped or rolled on its hold.
const MIN_STEP: f32 = 0.13;
/// A still hand bears weight if it is ever this many leg lengths above the hips.
const BEARING_HEIGHT: f32 = 0.15;
/// It also does if the hips move this many leg lengths relative to it.
const BEARING_TRAVEL: f32 = 0.2;
/// In a hang, a still foot that stays at least this many leg lengths below the hips is dangling, not on a hold.
const DANGLING_DEPTH: f32 = 0.85;

/// For each limb, the frame ranges in which it is on a hold. The order is left hand, right hand, left foot, right foot.
pub(super) struct Holds(pub [Vec<Range<usize>>; 4]);

impl Holds {
    /// `start` is the time of the take's first frame in its clip. `treadmill` is the implied root velocity of an
    /// in-place clip.
    pub fn find(take: &Take, tag: &Tag, start: f32, treadmill: Vec3) -> Self {
        let (samples, count) = (&take.samples, take.samples.len());
        let speeds = |point: &dyn Fn(&Sample) -> Vec3| -> Vec<f32> {
            let places = smoothed(&samples.iter().map(point).collect::<Vec<_>>(), SMOOTHING * take.rate);
            derivative(&places, take.rate).into_iter().map(|velocity| (velocity + treadmill).length()).collect()
        };
        let body = speeds(&|sample| sample.hips);
        Self([0, 1, 2, 3].map(|limb| {
            let given = tag.contacts.iter().filter(|contact| contact.0 == limb);
            let given: Vec<_> = given.map(|(_, times)| times.map(|time| take.frames(time - start))).collect();
            if !given.is_empty() {
                return runs(count, |frame| given.iter().any(|[from, to]| (from..=to).contains(&&frame)));
            }
            let heel = |sample: &Sample| if limb < 2 { sample.palms[limb] } else { sample.soles[limb - 2][0] };
            let [tips, heels] = [speeds(&|sample| sample.tip(limb)), speeds(&heel)];
            let still = runs(count, |frame| tips[frame].min(heels[frame]) < MAX_SLIDE + SLIDE_GAIN * body[frame]);
            let mut joined: Vec<Range<usize>> = Vec::new();
            for run in still {
                let place = |frame: usize| samples[frame].tip(limb) + treadmill * (frame as f32 / take.rate);
                let is_a_slip =
                    |from: usize| (from..run.start).all(|frame| place(frame).distance(place(run.start)) < MIN_STEP);
                match joined.last_mut() {
                    Some(last) if is_a_slip(last.end - 1) => last.end = run.end,
                    _ => joined.push(run),
                }
            }
            joined.retain(|run| {
                run.len() >= take.frames(MIN_HOLD_TIME[limb / 2]).min(count)
                    && bears_weight(&samples[run.clone()], limb, tag)
            });
            joined
        }))
    }

    /// Every hold of these limbs, as (limb, frames).
    pub fn of_limbs(&self, limbs: Range<usize>) -> impl Iterator<Item = (usize, &Range<usize>)> {
        limbs.flat_map(move |limb| self.0[limb].iter().map(move |run| (limb, run)))
    }

    pub fn has(&self, limb: usize, frame: usize) -> bool {
        let runs = &self.0[limb];
        runs.get(runs.partition_point(|run| run.end <= frame)).is_some_and(|run| run.contains(&frame))
    }

    /// A keyframe's `grips` and `contacts`: 1 on a hold, otherwise -1.
    pub fn signs(&self, frame: usize) -> [[f32; 2]; 2] {
        [[0, 1], [2, 3]].map(|pair| pair.map(|limb| if self.has(limb, frame) { 1.0 } else { -1.0 }))
    }
}

fn bears_weight(samples: &[Sample], limb: usize, tag: &Tag) -> bool {
    let offsets = || samples.iter().map(|sample| sample.tip(limb) - sample.hips);
    let first = samples[0].tip(limb) - samples[0].hips;
    let moves_past = offsets().any(|offset| offset.distance(first) > BEARING_TRAVEL);
    match limb < 2 {
        true => moves_past || offsets().any(|offset| offset.y > BEARING_HEIGHT),
        false => tag.role != clamber::animation::Role::Hang || offsets().any(|offset| offset.y > -DANGLING_DEPTH),
    }
}
