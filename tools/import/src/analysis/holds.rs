//! When each hand and foot holds on in a move: while it is still, wherever that is. Props are seldom in a clip.

use super::signal::{derivative, runs, smoothed};
use crate::tag::Tag;
use crate::take::{Sample, Take};
use clamber::Vec3;
use std::ops::Range;

/// How fast a limb that holds may move: in leg lengths a second, and as a share of the hips' speed on top.
const SLIDE: f32 = 0.3;
const SLIDE_SHARE: f32 = 0.25;
/// The deviation of the filter on a limb's place, and the shortest hold of a hand and a foot, in seconds.
const SMOOTHING: f32 = 0.012;
const LEAST_HOLD: [f32; 2] = [0.1, 0.04];
/// A limb that goes less far than this, in leg lengths, has only slipped or rolled on its hold.
const LEAST_STEP: f32 = 0.13;
/// A hand that is still bears nothing unless it is over the hips by this many leg lengths, or the body moves by that many past it.
const RAISED: f32 = 0.15;
const BEARING: f32 = 0.2;
/// A foot that is still under hands that are, and further under the hips than this at the most, only hangs if it is off the floor.
const DANGLING: f32 = 0.85;

/// Each limb's runs of frames. Limbs are numbered left hand, right hand, left foot, right foot.
pub(super) struct Holds(pub [Vec<Range<usize>>; 4]);

impl Holds {
    /// `start` is the take's first time in its clip. `treadmill` is how fast the holds go by, the other way, in a clip in place.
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
            let still = runs(count, |frame| tips[frame].min(heels[frame]) < SLIDE + SLIDE_SHARE * body[frame]);
            let mut joined: Vec<Range<usize>> = Vec::new();
            for run in still {
                let place = |frame: usize| samples[frame].tip(limb) + treadmill * (frame as f32 / take.rate);
                let is_a_slip =
                    |from: usize| (from..run.start).all(|frame| place(frame).distance(place(run.start)) < LEAST_STEP);
                match joined.last_mut() {
                    Some(last) if is_a_slip(last.end - 1) => last.end = run.end,
                    _ => joined.push(run),
                }
            }
            joined.retain(|run| {
                run.len() >= take.frames(LEAST_HOLD[limb / 2]).min(count) && bears(&samples[run.clone()], limb, tag)
            });
            joined
        }))
    }

    pub fn has(&self, limb: usize, frame: usize) -> bool {
        let runs = &self.0[limb];
        runs.get(runs.partition_point(|run| run.end <= frame)).is_some_and(|run| run.contains(&frame))
    }

    /// As a keyframe has them: the hands', and the feet's.
    pub fn signs(&self, frame: usize) -> [[f32; 2]; 2] {
        [[0, 1], [2, 3]].map(|pair| pair.map(|limb| if self.has(limb, frame) { 1.0 } else { -1.0 }))
    }
}

fn bears(samples: &[Sample], limb: usize, tag: &Tag) -> bool {
    let offsets = || samples.iter().map(|sample| sample.tip(limb) - sample.hips);
    let first = samples[0].tip(limb) - samples[0].hips;
    let moves_past = offsets().any(|offset| offset.distance(first) > BEARING);
    match limb < 2 {
        true => moves_past || offsets().any(|offset| offset.y > RAISED),
        false => tag.role != clamber::animation::Role::Hang || offsets().any(|offset| offset.y > -DANGLING),
    }
}
