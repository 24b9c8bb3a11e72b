//! The key poses of the moves over a lip. Each pushes off from the left foot, leads with the right, and puts its weight
//! on the left hand.

use super::keys::Body::{Beyond, Caught, Flight, Landed, Shoulders, Slope, TakeOff};
use super::keys::Place::{Face, Floor, Landing, Stay, Top};
use super::keys::{Key, first, foot, free, hand, hips, toward};

/// The most keys that a move has.
pub(super) const MAX_KEYS: usize = 10;

// Elbow pole vectors: under a hand that pulls, turning over, behind a hand that presses, and on a free arm.
const DOWN: [f32; 3] = [0.7, -0.7, -0.15];
const OUT: [f32; 3] = [0.9, 0.15, -0.6];
const BACK: [f32; 3] = [0.35, 0.1, -1.0];
const SWUNG: [f32; 3] = [0.3, -0.4, -1.0];
// Knee pole vectors: ahead, splayed at a wall, and up beside the arm.
const AHEAD: [f32; 3] = [0.1, 0.1, 1.0];
const SPLAYED: [f32; 3] = [0.75, 0.3, 0.7];
const UP: [f32; 3] = [0.45, 0.7, 0.7];

/// A high mantle or a top-out, as far as a foot on the top: a foot on the wall, a catch, a pull, an elbow over, and a
/// press.
#[rustfmt::skip]
pub(super) const PULL_UP: [Key; 6] = [
    Key::new(0.06, TakeOff, [8.0, 0.0, 0.0], [
        hand(free(0.1, 0.35, 0.55), DOWN), hand(free(0.1, 0.2, 0.55), DOWN),
        foot(Floor(0.1), AHEAD, 15.0), foot(free(0.03, -0.62, 0.35), AHEAD, 5.0)]),
    Key::new(0.04, Shoulders(-0.68, -0.45), [8.0, 0.0, 0.0], [
        hand(Top(0.12, 0.12), DOWN), hand(Top(0.12, 0.12), DOWN),
        foot(free(0.0, -0.97, 0.05), AHEAD, 45.0), foot(Face(0.1, -0.45), SPLAYED, 0.0)]),
    Key::new(0.06, Shoulders(-0.05, -0.36), [12.0, 0.0, 3.0], [
        hand(Stay, DOWN), hand(Stay, DOWN),
        foot(free(0.05, -0.75, 0.18), SPLAYED, 25.0), foot(Stay, SPLAYED, 20.0)]),
    Key::new(0.06, Shoulders(0.4, -0.04), [30.0, 0.0, -8.0], [
        hand(Stay, OUT), hand(Stay, OUT),
        foot(Face(0.08, -0.58), SPLAYED, 10.0), foot(free(0.1, -0.9, 0.05), SPLAYED, 40.0)]),
    Key::new(0.05, Shoulders(0.8, 0.33), [50.0, 0.0, -10.0], [
        hand(Stay, BACK), hand(Stay, BACK),
        foot(Stay, SPLAYED, 35.0), foot(free(0.42, -0.45, 0.0), SPLAYED, 35.0)]),
    Key::new(0.09, hips(-0.04, 0.33, -0.2), [70.0, 0.0, -6.0], [
        hand(Stay, BACK), hand(Stay, BACK),
        foot(free(0.0, -0.88, -0.12), AHEAD, 50.0), foot(Top(0.2, 0.3), UP, 5.0)]),
];

/// Climbing down from a top, facing it: a foot finds the wall under straight arms, the elbows bend, and the other foot
/// steps down.
#[rustfmt::skip]
pub(super) const LET_DOWN: [Key; 4] = [
    Key::new(0.04, Shoulders(0.72, 0.12), [42.0, 0.0, -5.0], [
        hand(Top(0.1, 0.14), BACK), hand(Top(0.1, 0.14), BACK),
        foot(Face(0.08, -0.7), SPLAYED, 10.0), foot(free(0.15, -0.6, 0.1), SPLAYED, 35.0)]),
    Key::new(0.02, Shoulders(0.3, -0.2), [22.0, 0.0, -3.0], [
        hand(Stay, OUT), hand(Stay, OUT),
        foot(Stay, SPLAYED, 0.0), foot(free(0.08, -0.9, 0.15), SPLAYED, 35.0)]),
    Key::new(0.02, Shoulders(-0.15, -0.4), [10.0, 0.0, 3.0], [
        hand(Stay, DOWN), hand(Stay, DOWN),
        foot(free(0.1, -0.55, 0.2), SPLAYED, 10.0), foot(Face(0.1, -0.8), SPLAYED, 0.0)]),
    Key::new(0.02, Landed(1.0, 0.0), [6.0, 0.0, 0.0], [
        hand(first(0.1, 0.6, 1.0), DOWN), hand(first(0.1, 0.6, 1.0), DOWN),
        foot(Face(0.1, -0.72), SPLAYED, 0.0), foot(Stay, SPLAYED, 0.0)]),
];

/// A body that comes by air takes no step first. Both hands and a foot meet the obstacle.
#[rustfmt::skip]
pub(super) const CATCH_ON: Key = Key::new(0.0, Caught, [14.0, 0.0, 0.0], [
    hand(first(0.1, 0.2, 1.0), DOWN), hand(first(0.1, 0.2, 1.0), DOWN),
    foot(free(0.03, -0.9, 0.1), AHEAD, 35.0), foot(first(0.15, -0.8, 0.6), SPLAYED, 0.0)]);

/// Up a slab or a boulder on all fours: the two bounds, each by a hand and the opposite foot.
#[rustfmt::skip]
pub(super) const SCRAMBLE: [Key; 2] = [
    Key::new(0.05, Slope(0.0), [12.0, 0.0, -4.0], [
        hand(toward(0.1, 0.7, 0.8), OUT), hand(Stay, BACK),
        foot(Stay, AHEAD, 40.0), foot(toward(0.25, -0.3, 1.0), UP, 5.0)]),
    Key::new(0.05, Slope(0.0), [12.0, 0.0, 4.0], [
        hand(Stay, BACK), hand(toward(0.1, 0.7, 0.8), OUT),
        foot(toward(0.25, -0.3, 1.0), UP, 5.0), foot(Stay, AHEAD, 40.0)]),
];

/// The scramble's last bound, onto the top.
#[rustfmt::skip]
pub(super) const CREST: Key = Key::new(0.07, hips(-0.03, 0.42, -0.18), [68.0, 0.0, -6.0], [
    hand(Top(0.08, 0.42), BACK), hand(Stay, BACK),
    foot(Stay, AHEAD, 45.0), foot(Top(0.14, 0.28), UP, 5.0)]);

/// Backward down a slab: each foot finds its hold with a straight leg.
#[rustfmt::skip]
pub(super) const BACK_DOWN: [Key; 2] = [
    Key::new(0.05, Slope(0.0), [10.0, 0.0, -4.0], [
        hand(toward(0.1, -0.45, 0.9), BACK), hand(Stay, DOWN),
        foot(Stay, SPLAYED, 5.0), foot(toward(0.12, -0.9, 0.7), SPLAYED, 20.0)]),
    Key::new(0.05, Slope(0.0), [10.0, 0.0, 4.0], [
        hand(Stay, DOWN), hand(toward(0.1, -0.45, 0.9), BACK),
        foot(toward(0.12, -0.9, 0.7), SPLAYED, 20.0), foot(Stay, SPLAYED, 5.0)]),
];

/// A low mantle, as far as a foot on the top: one hand, and the leading foot.
#[rustfmt::skip]
pub(super) const STEP_UP: [Key; 3] = [
    Key::new(0.14, TakeOff, [30.0, 0.0, 0.0], [
        hand(Top(0.05, 0.28), DOWN), hand(free(0.15, -0.7, -0.1), SWUNG),
        foot(Floor(0.1), AHEAD, 10.0), foot(free(0.05, -0.62, 0.15), AHEAD, 25.0)]),
    Key::new(0.08, Shoulders(0.8, 0.02), [46.0, 8.0, -10.0], [
        hand(Stay, BACK), hand(free(0.35, -0.6, 0.1), SWUNG),
        foot(Stay, AHEAD, 50.0), foot(free(0.22, -0.38, 0.22), UP, 25.0)]),
    Key::new(0.07, hips(-0.03, 0.38, -0.18), [60.0, 10.0, -12.0], [
        hand(Stay, BACK), hand(free(0.5, -0.5, 0.2), SWUNG),
        foot(free(0.0, -0.93, -0.12), AHEAD, 50.0), foot(Top(0.12, 0.3), UP, 5.0)]),
];

/// After [`PULL_UP`] or [`STEP_UP`]: standing up over the leading foot, as the other comes through.
#[rustfmt::skip]
pub(super) const STAND: [Key; 3] = [
    Key::new(0.1, hips(0.04, 0.46, -0.04), [66.0, 0.0, -4.0], [
        hand(Stay, BACK), hand(free(0.2, -0.8, 0.0), SWUNG),
        foot(free(0.0, -0.5, -0.42), AHEAD, 60.0), foot(Stay, UP, 0.0)]),
    Key::new(0.08, Landed(0.82, -0.18), [30.0, 0.0, 0.0], [
        hand(free(0.1, -0.9, -0.1), SWUNG), hand(free(0.1, -0.85, 0.2), SWUNG),
        foot(free(0.0, -0.72, 0.15), AHEAD, 25.0), foot(Stay, AHEAD, 10.0)]),
    Key::new(0.08, Landed(0.93, 0.0), [12.0, 0.0, 0.0], [
        hand(free(0.08, -0.95, 0.15), SWUNG), hand(free(0.08, -0.95, 0.1), SWUNG),
        foot(Landing(0.22), AHEAD, 0.0), foot(Stay, AHEAD, 30.0)]),
];

/// A quick [`STAND`]. The hand bears weight for as long, and the body is still low as the second foot lands.
#[rustfmt::skip]
pub(super) const STAY_LOW: [Key; 2] = [
    STAND[0],
    Key::new(0.12, Landed(0.72, -0.06), [36.0, 0.0, 0.0], [
        hand(free(0.12, -0.9, -0.1), SWUNG), hand(free(0.12, -0.8, 0.25), SWUNG),
        foot(free(0.0, -0.62, 0.1), AHEAD, 20.0), foot(Stay, AHEAD, 20.0)]),
];

/// In place of [`STAND`], on a top that is too thin: the other leg comes through under the body, which drops from the
/// hand.
#[rustfmt::skip]
pub(super) const DROP_OVER: [Key; 3] = [
    Key::new(0.09, hips(0.0, 0.42, 0.1), [35.0, 0.0, -22.0], [
        hand(Stay, BACK), hand(free(0.6, -0.3, 0.2), SWUNG),
        foot(free(-0.05, -0.32, 0.3), UP, 25.0), foot(Stay, UP, 25.0)]),
    Key::new(0.06, Beyond(0.25), [5.0, 0.0, -12.0], [
        hand(Stay, BACK), hand(free(0.6, -0.4, 0.2), SWUNG),
        foot(free(0.0, -0.85, 0.3), AHEAD, 25.0), foot(free(0.15, -0.5, 0.15), AHEAD, 35.0)]),
    Key::new(0.0, Landed(0.88, 0.0), [16.0, 0.0, 0.0], [
        hand(free(0.3, -0.75, 0.1), SWUNG), hand(free(0.3, -0.7, 0.3), SWUNG),
        foot(Landing(0.25), AHEAD, 0.0), foot(Landing(0.1), AHEAD, 15.0)]),
];

/// From a stand, at a lip that is too low for a hand: a dip, and the leading foot on the top.
#[rustfmt::skip]
pub(super) const HOP_UP: [Key; 2] = [
    Key::new(0.2, TakeOff, [18.0, 0.0, 0.0], [
        hand(free(0.1, -0.75, 0.3), SWUNG), hand(free(0.15, -0.8, -0.1), SWUNG),
        foot(Floor(0.1), AHEAD, 10.0), foot(free(0.05, -0.5, 0.15), UP, 20.0)]),
    Key::new(0.1, hips(0.0, 0.58, -0.16), [24.0, 6.0, 0.0], [
        hand(free(0.1, -0.5, 0.5), SWUNG), hand(free(0.25, -0.7, -0.25), SWUNG),
        foot(free(0.0, -0.9, -0.2), AHEAD, 55.0), foot(Top(0.03, 0.26), UP, 5.0)]),
];

/// After [`HOP_UP`], over a fence: the other leg swings through, and lands first.
#[rustfmt::skip]
pub(super) const HOP_OVER: [Key; 3] = [
    Key::new(0.09, hips(0.0, 0.72, 0.14), [18.0, 0.0, 0.0], [
        hand(free(0.3, -0.7, 0.1), SWUNG), hand(free(0.3, -0.7, 0.1), SWUNG),
        foot(free(0.05, -0.5, 0.05), AHEAD, 20.0), foot(Stay, AHEAD, 25.0)]),
    Key::new(0.06, Beyond(0.62), [10.0, 0.0, 0.0], [
        hand(free(0.3, -0.7, -0.1), SWUNG), hand(free(0.25, -0.6, 0.35), SWUNG),
        foot(free(0.0, -0.85, 0.3), AHEAD, 15.0), foot(free(0.05, -0.5, -0.15), AHEAD, 40.0)]),
    DROP_OVER[2],
];

/// The last step of a run-up.
#[rustfmt::skip]
const PLANT: Key = Key::new(0.0, Flight(-0.86, 0.0), [12.0, 0.0, 0.0], [
    hand(free(0.05, -0.62, 0.3), SWUNG), hand(free(0.12, -0.68, 0.05), SWUNG),
    foot(Floor(0.24), AHEAD, 5.0), foot(free(0.03, -0.72, -0.2), AHEAD, 45.0)]);

/// A speed vault: the hand is down before the hips pass, the legs go through to the right, and it lands in stride.
#[rustfmt::skip]
pub(super) const VAULT: [Key; 7] = [
    PLANT,
    Key::new(0.0, Flight(-0.66, 0.0), [18.0, 0.0, 0.0], [
        hand(free(0.05, -0.5, 0.6), DOWN), hand(free(0.15, -0.65, -0.1), SWUNG),
        foot(Stay, AHEAD, 45.0), foot(free(0.08, -0.65, 0.15), AHEAD, 25.0)]),
    Key::new(0.0, Flight(-0.33, 0.06), [36.0, 0.0, -22.0], [
        hand(Top(0.08, 0.14), BACK), hand(free(0.45, -0.45, 0.2), SWUNG),
        foot(free(-0.2, -0.72, -0.45), AHEAD, 60.0), foot(free(0.45, -0.42, 0.1), UP, 30.0)]),
    Key::new(0.0, Flight(0.0, 0.14), [14.0, 0.0, -52.0], [
        hand(Stay, BACK), hand(free(0.45, 0.25, 0.45), DOWN),
        foot(free(-0.65, -0.1, 0.05), [-0.2, 0.1, 1.0], 35.0), foot(free(0.78, 0.0, 0.35), UP, 20.0)]),
    Key::new(0.0, Flight(0.3, 0.11), [-4.0, 0.0, -36.0], [
        hand(Stay, BACK), hand(free(0.55, 0.0, 0.45), DOWN),
        foot(free(-0.3, -0.4, 0.6), [-0.1, 0.8, 0.7], 10.0), foot(free(0.55, -0.3, 0.25), UP, 30.0)]),
    Key::new(0.0, Flight(0.68, 0.05), [4.0, 0.0, -16.0], [
        hand(free(0.2, -0.7, -0.4), BACK), hand(free(0.3, -0.4, 0.5), SWUNG),
        foot(free(-0.05, -0.85, 0.45), AHEAD, 10.0), foot(free(0.15, -0.6, -0.2), AHEAD, 50.0)]),
    Key::new(0.0, Landed(0.88, 0.0), [16.0, 0.0, 0.0], [
        hand(free(0.05, -0.7, -0.15), SWUNG), hand(free(0.0, -0.45, 0.5), SWUNG),
        foot(Landing(0.42), AHEAD, 0.0), foot(free(0.0, -0.62, -0.42), AHEAD, 60.0)]),
];

/// A fence that is too low for a hand is hurdled.
#[rustfmt::skip]
pub(super) const HURDLE: [Key; 6] = [
    PLANT,
    Key::new(0.0, Flight(-0.66, 0.0), [12.0, 0.0, 0.0], [
        hand(free(0.0, -0.45, 0.5), SWUNG), hand(free(0.12, -0.65, -0.15), SWUNG),
        foot(Stay, AHEAD, 45.0), foot(free(0.0, -0.62, 0.25), AHEAD, 25.0)]),
    Key::new(0.0, Flight(-0.38, 0.0), [20.0, 8.0, 0.0], [
        hand(free(0.0, -0.25, 0.7), DOWN), hand(free(0.25, -0.6, -0.3), SWUNG),
        foot(free(0.05, -0.68, -0.55), AHEAD, 70.0), foot(free(0.0, -0.42, 0.68), UP, 0.0)]),
    Key::new(0.0, Flight(0.02, 0.0), [24.0, 8.0, 0.0], [
        hand(free(0.1, -0.35, 0.7), DOWN), hand(free(0.3, -0.6, -0.25), SWUNG),
        foot(free(0.2, -0.36, -0.4), SPLAYED, 65.0), foot(free(0.0, -0.42, 0.85), AHEAD, -15.0)]),
    Key::new(0.0, Flight(0.55, 0.0), [16.0, 0.0, 0.0], [
        hand(free(0.25, -0.6, 0.35), SWUNG), hand(free(0.25, -0.7, 0.0), SWUNG),
        foot(free(0.1, -0.45, -0.22), UP, 55.0), foot(free(0.0, -0.78, 0.6), AHEAD, 5.0)]),
    Key::new(0.0, Landed(0.88, 0.0), [16.0, 0.0, 0.0], [
        hand(free(0.0, -0.45, 0.5), SWUNG), hand(free(0.05, -0.7, -0.15), SWUNG),
        foot(free(0.0, -0.62, -0.38), AHEAD, 60.0), foot(Landing(0.42), AHEAD, 0.0)]),
];

/// A low mantle on the run: a hand, the leading foot beside it, and away, still low.
#[rustfmt::skip]
pub(super) const RUN_UP: [Key; 5] = [
    PLANT,
    Key::new(0.0, Flight(-0.66, 0.0), [24.0, 0.0, 0.0], [
        hand(free(0.05, -0.35, 0.7), DOWN), hand(free(0.15, -0.65, -0.1), SWUNG),
        foot(Stay, AHEAD, 45.0), foot(free(0.08, -0.62, 0.15), AHEAD, 25.0)]),
    Key::new(0.0, Flight(-0.38, 0.0), [46.0, 6.0, -10.0], [
        hand(Top(0.05, 0.22), BACK), hand(free(0.35, -0.55, 0.1), SWUNG),
        foot(free(0.0, -0.8, -0.4), AHEAD, 60.0), foot(free(0.22, -0.32, 0.2), UP, 25.0)]),
    Key::new(0.0, Flight(-0.05, 0.04), [50.0, 6.0, -16.0], [
        hand(Stay, BACK), hand(free(0.45, -0.5, 0.2), SWUNG),
        foot(free(0.0, -0.5, -0.6), AHEAD, 70.0), foot(Top(0.16, 0.42), UP, 5.0)]),
    Key::new(0.0, Landed(0.66, 0.0), [34.0, 0.0, 0.0], [
        hand(free(0.15, -0.8, -0.35), BACK), hand(free(0.15, -0.6, 0.35), SWUNG),
        foot(free(0.0, -0.48, -0.15), AHEAD, 45.0), foot(Stay, AHEAD, 25.0)]),
];

/// The same onto a top that is too low for a hand: one long stride.
#[rustfmt::skip]
pub(super) const STRIDE_UP: [Key; 5] = [
    PLANT,
    HURDLE[1],
    Key::new(0.0, Flight(-0.4, 0.0), [18.0, 8.0, 0.0], [
        hand(free(0.0, -0.3, 0.6), DOWN), hand(free(0.2, -0.6, -0.35), SWUNG),
        foot(free(0.0, -0.8, -0.5), AHEAD, 65.0), foot(free(0.0, -0.55, 0.45), UP, 5.0)]),
    Key::new(0.0, Flight(-0.1, 0.0), [22.0, 4.0, 0.0], [
        hand(free(0.1, -0.5, 0.45), SWUNG), hand(free(0.2, -0.65, -0.2), SWUNG),
        foot(free(0.0, -0.55, -0.55), AHEAD, 70.0), foot(Top(0.02, 0.42), AHEAD, 0.0)]),
    Key::new(0.0, Landed(0.82, 0.0), [20.0, 0.0, 0.0], [
        hand(free(0.1, -0.75, -0.1), SWUNG), hand(free(0.1, -0.6, 0.3), SWUNG),
        foot(free(0.0, -0.55, -0.1), AHEAD, 45.0), foot(Stay, AHEAD, 20.0)]),
];

/// Through a window on the run: both hands on the sill, the head down, the knees through between them, and a landing in
/// stride.
#[rustfmt::skip]
pub(super) const DIVE_THROUGH: [Key; 6] = [
    PLANT,
    Key::new(0.0, Flight(-0.7, 0.0), [36.0, 0.0, 0.0], [
        hand(free(0.1, -0.4, 0.7), DOWN), hand(free(0.1, -0.5, 0.6), DOWN),
        foot(Stay, AHEAD, 45.0), foot(free(0.0, -0.65, 0.1), AHEAD, 25.0)]),
    Key::new(0.0, Flight(-0.48, 0.0), [72.0, 0.0, 0.0], [
        hand(Top(0.12, 0.14), BACK), hand(Top(0.12, 0.14), BACK),
        foot(free(0.0, -0.6, -0.35), AHEAD, 50.0), foot(free(0.0, -0.42, 0.05), AHEAD, 20.0)]),
    Key::new(0.0, Flight(-0.2, 0.0), [74.0, 0.0, 0.0], [
        hand(Stay, BACK), hand(Stay, BACK),
        foot(free(0.0, -0.36, 0.05), UP, 20.0), foot(free(0.0, -0.4, 0.5), UP, 5.0)]),
    Key::new(0.0, Flight(0.5, 0.0), [26.0, 0.0, 0.0], [
        hand(free(0.3, -0.7, -0.2), BACK), hand(free(0.3, -0.7, -0.35), BACK),
        foot(free(0.0, -0.5, 0.1), AHEAD, 35.0), foot(free(0.0, -0.72, 0.5), AHEAD, 10.0)]),
    Key::new(0.0, Landed(0.88, 0.0), [18.0, 0.0, 0.0], [
        hand(free(0.0, -0.45, 0.5), SWUNG), hand(free(0.05, -0.7, -0.15), SWUNG),
        foot(free(0.0, -0.62, -0.38), AHEAD, 60.0), foot(Landing(0.42), AHEAD, 0.0)]),
];
