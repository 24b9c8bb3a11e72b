//! Foot contact detection: a foot is planted while its heel or toe is low, and slow relative to the floor.

use super::root::Root;
use super::signal::runs;
use crate::take::Take;

/// How high a planted point may be, in leg lengths.
const MAX_HEIGHT: f32 = 0.06;
/// A planted point's speed limit is `MAX_SLIDE + SLIDE_GAIN × root speed`, in leg lengths a second. A swinging foot
/// outruns the body.
const MAX_SLIDE: f32 = 0.45;
const SLIDE_GAIN: f32 = 0.3;
/// The shortest swing and stance phases, in seconds. Anything shorter is detector noise.
const MIN_SWING: f32 = 0.12;
const MIN_STANCE: f32 = 0.05;
/// The magnitude that such a blip is overwritten with, with the opposite sign.
const BLIP_FILL: f32 = 0.1;
/// The longest stride, in seconds. A foot that lands again after longer has stood meanwhile.
const LONGEST_STRIDE: f32 = 2.5;

/// For each foot and frame, from -1 to 1: planted above zero.
pub(super) fn detect(take: &Take, root: &Root, loops: bool) -> [Vec<f32>; 2] {
    let (samples, count) = (&take.samples, take.samples.len());
    [0, 1].map(|side| {
        let planted = |frame: usize, end: usize| {
            // The slower of the backward and forward differences, as a sprinter's foot is still for only two or three
            // frames.
            let steps = [
                frame.checked_sub(1).or(count.checked_sub(2).filter(|_| loops)),
                Some(frame).filter(|_| frame + 1 < count),
            ];
            let step = |from: usize| samples[from + 1].soles[side][end] - samples[from].soles[side][end];
            let speeds =
                steps.into_iter().flatten().map(|from| (step(from) * take.rate + root.treadmill).with_y(0.0).length());
            let slide =
                speeds.reduce(f32::min).unwrap_or(0.0) / (MAX_SLIDE + SLIDE_GAIN * root.velocities[frame].length());
            (1.0 - slide.max(samples[frame].soles[side][end].y / MAX_HEIGHT)).max(-1.0)
        };
        let signal: Vec<f32> = (0..count).map(|frame| planted(frame, 0).max(planted(frame, 1))).collect();
        let mut all = repeated(&signal, loops);
        for (least, value) in [(MIN_SWING, BLIP_FILL), (MIN_STANCE, -BLIP_FILL)] {
            let blips = runs(all.len(), |frame| (all[frame] > 0.0) != (value > 0.0));
            for blip in blips.into_iter().filter(|run| run.len() < take.frames(least)) {
                if blip.start > 0 && blip.end < all.len() {
                    all[blip].fill(value);
                }
            }
        }
        middle(all, count)
    })
}

/// For each frame, the stride length: how far the root goes between two landings of the same foot. Zero outside a
/// stride.
pub(super) fn strides(contacts: &[Vec<f32>; 2], root: &Root, rate: f32, loops: bool) -> Vec<f32> {
    let speeds = repeated(&root.velocities.iter().map(|velocity| velocity.length()).collect::<Vec<_>>(), loops);
    let mut strides = vec![0.0; speeds.len()];
    for signal in contacts.iter().map(|signal| repeated(signal, loops)) {
        let stances = runs(signal.len(), |frame| signal[frame] > 0.0);
        for stride in stances.windows(2).map(|pair| pair[0].start..pair[1].start) {
            if stride.start > 0 && stride.len() as f32 <= LONGEST_STRIDE * rate {
                strides[stride.clone()].fill(speeds[stride].iter().sum::<f32>() / rate);
            }
        }
    }
    middle(strides, root.velocities.len())
}

/// Tiles a loop three times, without its duplicate last value, so that the middle copy has no boundary effects.
fn repeated(values: &[f32], loops: bool) -> Vec<f32> {
    if loops && values.len() > 1 { values[..values.len() - 1].repeat(3) } else { values.to_vec() }
}

/// Undoes `repeated`: the `count` values of the middle copy.
fn middle(all: Vec<f32>, count: usize) -> Vec<f32> {
    if all.len() == count { all } else { all[count - 1..][..count].to_vec() }
}
