//! When each foot is planted: while an end of its sole is low, and slow over the floor.

use super::root::Root;
use super::signal::runs;
use crate::take::Take;

/// How high a planted point may be, in leg lengths.
const HEIGHT: f32 = 0.06;
/// How fast: in leg lengths a second, and as a share of the body's speed on top. A swinging foot outruns the body.
const SLIDE: f32 = 0.45;
const SLIDE_SHARE: f32 = 0.3;
/// The shortest swing, and the shortest stance, in seconds. Anything shorter is a stumble of the detector.
const LEAST_SWING: f32 = 0.12;
const LEAST_STANCE: f32 = 0.05;
/// The value that such a blip is given, on the other side of zero.
const BARELY: f32 = 0.1;
/// The longest stride, in seconds. A foot that lands again after longer has stood meanwhile.
const LONGEST_STRIDE: f32 = 2.5;

/// For each foot and frame, from -1 to 1: planted above zero.
pub(super) fn detect(take: &Take, root: &Root, loops: bool) -> [Vec<f32>; 2] {
    let (samples, count) = (&take.samples, take.samples.len());
    [0, 1].map(|side| {
        let planted = |frame: usize, end: usize| {
            // The slower of the steps before and after, as a sprinter's foot is still for only two or three frames.
            let steps = [
                frame.checked_sub(1).or(count.checked_sub(2).filter(|_| loops)),
                Some(frame).filter(|_| frame + 1 < count),
            ];
            let step = |from: usize| samples[from + 1].soles[side][end] - samples[from].soles[side][end];
            let speeds =
                steps.into_iter().flatten().map(|from| (step(from) * take.rate + root.treadmill).with_y(0.0).length());
            let slide =
                speeds.reduce(f32::min).unwrap_or(0.0) / (SLIDE + SLIDE_SHARE * root.velocities[frame].length());
            (1.0 - slide.max(samples[frame].soles[side][end].y / HEIGHT)).max(-1.0)
        };
        let signal: Vec<f32> = (0..count).map(|frame| planted(frame, 0).max(planted(frame, 1))).collect();
        let mut all = repeated(&signal, loops);
        for (least, value) in [(LEAST_SWING, BARELY), (LEAST_STANCE, -BARELY)] {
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

/// For each frame, how far the root goes from a landing of a foot to its next, or zero.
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

/// A loop three times over, so that its middle has no ends. Its last value is its first again.
fn repeated(values: &[f32], loops: bool) -> Vec<f32> {
    if loops && values.len() > 1 { values[..values.len() - 1].repeat(3) } else { values.to_vec() }
}

fn middle(all: Vec<f32>, count: usize) -> Vec<f32> {
    if all.len() == count { all } else { all[count - 1..][..count].to_vec() }
}
