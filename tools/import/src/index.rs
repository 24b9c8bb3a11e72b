//! The motion matching index: which frames playback may start on, and the tree of bounding boxes over their features.

use crate::analysis::Piece;
use clamber::animation::layout::{Coverage, Keyframe, node_count};
use clamber::animation::{Features, Playhead, Role};

/// The least time that must remain in a clip after a start frame, in seconds.
const MIN_TIME_LEFT: f32 = 0.35;
/// A steady gait's velocity changes by less than this fraction over `MIN_TIME_LEFT`.
const STEADY_VELOCITY_FRACTION: f32 = 0.25;
/// It also turns slower than this, in radians a second.
const STEADY_TURN_RATE: f32 = 0.7;
/// A frame counts as standing under this speed, in leg lengths a second.
const STANDING_SPEED: f32 = 0.12;
/// It counts as travelling over this one.
const TRAVELLING_SPEED: f32 = 0.4;

pub(crate) type Entry = (Features, Playhead);

/// The frames of `piece` that matching may start on: (index, keyframe, the keyframe `MIN_TIME_LEFT` later).
fn starts(piece: &Piece, role: Role) -> impl Iterator<Item = (usize, &Keyframe, &Keyframe)> {
    let (count, ahead) = (piece.keyframes.len(), (MIN_TIME_LEFT * piece.rate) as usize);
    let frames = 0..if piece.loops { count } else { count.saturating_sub(ahead) };
    let starts = frames.map(move |frame| (frame, &piece.keyframes[frame], &piece.keyframes[(frame + ahead) % count]));
    // A take of crouching is upright only on its way down or up.
    starts.filter(move |(_, now, later)| now.crouched == later.crouched && (now.crouched || role != Role::Crouch))
}

fn is_steady(now: &Keyframe, later: &Keyframe) -> bool {
    let speed = now.velocity.length();
    speed > TRAVELLING_SPEED
        && now.velocity.distance(later.velocity) < STEADY_VELOCITY_FRACTION * speed
        && now.turn_rate.abs().max(later.turn_rate.abs()) < STEADY_TURN_RATE
}

/// Adds what `piece` can do to the upright and the crouched coverage.
pub(crate) fn cover(coverage: &mut [Coverage; 2], piece: &Piece, role: Role) {
    for (_, now, later) in starts(piece, role) {
        let (covers, speed) = (&mut coverage[usize::from(now.crouched)], now.velocity.length());
        covers.stands |= speed.max(later.velocity.length()) < STANDING_SPEED;
        if is_steady(now, later) {
            covers.slowest = if covers.fastest > 0.0 { covers.slowest.min(speed) } else { speed };
            covers.fastest = covers.fastest.max(speed);
        }
    }
}

/// Every way that matching may start `piece`. A steady gait also plays backward.
pub(crate) fn playheads(clip: u32, piece: &Piece, role: Role) -> Vec<Playhead> {
    // An authored loop is not mirrored, as it may carry a sword and a shield. Only a strafe is needed both ways.
    let travel = piece.mean_velocity();
    let sides = if piece.loops && travel.x.abs() <= travel.z.abs().max(TRAVELLING_SPEED) {
        &[false][..]
    } else {
        &[false, true]
    };
    let (count, ahead, mut all) = (piece.keyframes.len(), (MIN_TIME_LEFT * piece.rate) as usize, Vec::new());
    for (frame, now, later) in starts(piece, role) {
        let backward = is_steady(now, later).then_some((count - 1 - (frame + ahead) % count, true));
        for (frame, reversed) in [(frame, false)].into_iter().chain(backward) {
            all.extend(sides.iter().map(|&mirrored| Playhead { clip, frame: frame as u32, mirrored, reversed }));
        }
    }
    all
}

/// Sorts the entries into a k-d tree, and gives its boxes.
pub(crate) fn build_tree(entries: &mut [Entry]) -> Vec<[Features; 2]> {
    let mut boxes = vec![[Features([0; Features::COUNT]); 2]; node_count(entries.len())];
    split(entries, 0, &mut boxes);
    boxes
}

fn split(entries: &mut [Entry], node: usize, boxes: &mut [[Features; 2]]) {
    let (mut low, mut high) = ([u8::MAX; Features::COUNT], [0; Features::COUNT]);
    let (mut sums, mut squares) = ([0u64; Features::COUNT], [0u64; Features::COUNT]);
    for (features, _) in entries.iter() {
        for (axis, &value) in features.0.iter().enumerate() {
            (low[axis], high[axis]) = (low[axis].min(value), high[axis].max(value));
            (sums[axis], squares[axis]) = (sums[axis] + u64::from(value), squares[axis] + u64::from(value).pow(2));
        }
    }
    boxes[node] = [Features(low), Features(high)];
    if 2 * node + 2 < boxes.len() {
        let variance = |&axis: &usize| squares[axis] * entries.len() as u64 - sums[axis].pow(2);
        let (axis, middle) = ((0..Features::COUNT).max_by_key(variance).unwrap_or(0), entries.len() / 2);
        // A stable sort, so that the same clips bake to the same bytes with any compiler.
        entries.sort_by_key(|(features, _)| features.0[axis]);
        let (first, second) = entries.split_at_mut(middle);
        split(first, 2 * node + 1, boxes);
        split(second, 2 * node + 2, boxes);
    }
}
