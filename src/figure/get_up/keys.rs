//! The key poses of getting up, from face down and from face up. Each ends on its feet at the root.

use crate::math::degrees;
use crate::math::smoothing::smoothstep;
use glam::Vec3;

/// The time from one key to the next, in seconds.
pub(super) const INTERVAL: f32 = 0.34;
pub(super) const COUNT: usize = 6;

/// Positions are right (x), above the floor (y) and forward (z), in leg lengths. For a limb, x is outward.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub hips: Vec3,
    /// A pitch forward (x), a yaw to the right (y) and a roll to the right (z). The chest's is on top of the pelvis's.
    pub pelvis: Vec3,
    pub chest: Vec3,
    pub ankles: [Vec3; 2],
    /// The feet's Euler angles, likewise.
    pub feet: [Vec3; 2],
    pub wrists: [Vec3; 2],
}

/// The hips and each ankle are a height, a distance forward and a pitch in degrees.
const fn key(hips: [f32; 3], [curl, roll]: [f32; 2], [left, right]: [[f32; 3]; 2], wrists: [[f32; 3]; 2]) -> Key {
    const STANCE: f32 = 0.13;
    Key {
        hips: Vec3::new(0.0, hips[0], hips[1]),
        pelvis: Vec3::new(degrees(hips[2]), 0.0, 0.0),
        chest: Vec3::new(degrees(curl), 0.0, degrees(roll)),
        ankles: [Vec3::new(STANCE, left[0], left[1]), Vec3::new(STANCE, right[0], right[1])],
        feet: [Vec3::new(degrees(left[2]), 0.0, 0.0), Vec3::new(degrees(right[2]), 0.0, 0.0)],
        wrists: [Vec3::from_array(wrists[0]), Vec3::from_array(wrists[1])],
    }
}

/// The heights of a standing ankle, and of a wrist whose palm is on the floor.
pub(super) const ANKLE: f32 = 0.11;
pub(super) const WRIST: f32 = 0.04;
const FLAT: [f32; 3] = [ANKLE, 0.0, 0.0];
const STANDING: Key = key([1.09, 0.0, 2.0], [0.0, 0.0], [FLAT; 2], [[0.27, 1.08, 0.08]; 2]);

/// Hands under the chest, a press-up from the knees, all fours, a foot forward, and a push off that knee.
#[rustfmt::skip]
const FACE_DOWN: [Key; COUNT] = [
    key([0.14, -0.06, 90.0], [0.0, 0.0], [[0.14, -1.04, 150.0]; 2], [[0.36, WRIST, 0.42]; 2]),
    key([0.24, -0.1, 76.0], [-16.0, 0.0], [[0.22, -1.03, 100.0]; 2], [[0.36, WRIST, 0.42]; 2]),
    key([0.56, -0.4, 82.0], [6.0, 0.0], [[0.24, -1.02, 80.0], [0.28, -0.82, 80.0]], [[0.36, WRIST, 0.42]; 2]),
    key([0.56, -0.38, 52.0], [14.0, -8.0], [[0.24, -1.0, 75.0], FLAT], [[0.34, 0.3, 0.3], [0.16, 0.66, 0.1]]),
    key([0.86, -0.24, 32.0], [10.0, 0.0], [[0.28, -0.66, 60.0], FLAT], [[0.32, 0.84, 0.2], [0.22, 0.8, 0.08]]),
    STANDING,
];

/// Up on the elbows, sitting with the heels drawn in, off the floor on the left hand, and up from a squat.
#[rustfmt::skip]
const FACE_UP: [Key; COUNT] = [
    key([0.14, -0.52, -90.0], [0.0, 0.0], [[0.08, 0.46, -65.0]; 2], [[0.36, WRIST, -0.54]; 2]),
    key([0.14, -0.52, -68.0], [26.0, 0.0], [[0.09, 0.36, -45.0], [ANKLE, 0.14, -8.0]], [[0.36, WRIST, -0.66]; 2]),
    key([0.14, -0.52, -26.0], [30.0, -14.0], [FLAT; 2], [[0.38, WRIST, -0.66], [0.24, 0.52, -0.02]]),
    key([0.3, -0.42, 12.0], [30.0, -26.0], [FLAT; 2], [[0.42, 0.12, -0.5], [0.2, 0.7, 0.44]]),
    key([0.7, -0.32, 42.0], [10.0, -4.0], [FLAT; 2], [[0.32, 0.64, 0.26], [0.26, 0.78, 0.46]]),
    STANDING,
];

pub(super) fn of(is_face_up: bool) -> &'static [Key; COUNT] {
    if is_face_up { &FACE_UP } else { &FACE_DOWN }
}

/// A monotone cubic through the keys, so that what is planted from one to the next stays put.
pub(super) fn sample(is_face_up: bool, time: f32) -> Key {
    let (keys, at) = (of(is_face_up), (time / INTERVAL).clamp(0.0, (COUNT - 1) as f32));
    let (index, t) = (at as usize, at % 1.0);
    let spline = |part: &dyn Fn(&Key) -> Vec3| {
        let [before, from, to, after] = [0, 1, 2, 3].map(|it| part(&keys[(index + it).clamp(1, COUNT) - 1]));
        // The harmonic mean of two slopes, or zero where they disagree.
        let tangent = |one: Vec3, other: Vec3| {
            Vec3::select((one * other).cmpgt(Vec3::ZERO), 2.0 * one * other / (one + other), Vec3::ZERO)
        };
        let (start, end, left) = (tangent(from - before, to - from), tangent(to - from, after - to), 1.0 - t);
        from.lerp(to, smoothstep(t)) + (start * left - end * t) * (t * left)
    };
    Key {
        hips: spline(&|key| key.hips),
        pelvis: spline(&|key| key.pelvis),
        chest: spline(&|key| key.chest),
        ankles: [0, 1].map(|side| spline(&|key| key.ankles[side])),
        feet: [0, 1].map(|side| spline(&|key| key.feet[side])),
        wrists: [0, 1].map(|side| spline(&|key| key.wrists[side])),
    }
}
