//! Procedural vault, mantle and climb clips for the [`walker`] humanoid, so that their ledges and contacts are known
//! exactly.

use crate::walker::{self, ANKLE, PLAIN, STANDING, Stance, Style};
use clamber::{AnimationSet, Vec3};
use clamber_import::SampledClip;
use std::f32::consts::PI;
use std::sync::LazyLock;

/// The heights of the lips that the clips were made for, in metres. Each is at z = 0.
pub const FENCE: f32 = 0.9;
pub const WALL: f32 = 1.9;
/// The distance that each climb cycle covers, in metres. A cycle takes one second.
pub const STRIDE: f32 = 0.5;
/// The fraction of a cycle for which a limb grips.
const DUTY: f32 = 0.7;

/// Smoothstep interpolation between keys of `(time, [y, z])`.
fn sample_keys(keys: &[(f32, [f32; 2])], time: f32) -> Vec3 {
    let next = keys.partition_point(|key| key.0 < time).clamp(1, keys.len() - 1);
    let ((start, from), (end, to)) = (keys[next - 1], keys[next]);
    let t = ((time - start) / (end - start)).clamp(0.0, 1.0);
    Vec3::new(0.0, from[0], from[1]).lerp(Vec3::new(0.0, to[0], to[1]), t * t * (3.0 - 2.0 * t))
}

fn side_offset(side: usize, distance: f32) -> Vec3 {
    Vec3::X * if side == 0 { distance } else { -distance }
}

/// 0.8 s. The left hand is on the fence from 0.3 to 0.46 s, and the right is thrown straight up.
pub fn vault(time: f32) -> Stance {
    let flight = ((time - 0.1) / 0.6).clamp(0.0, 1.0);
    let hips = Vec3::new(0.0, 0.8 + 0.2 * 4.0 * flight * (1.0 - flight), 2.5 * (time - 0.4));
    let feet = [
        sample_keys(
            &[(0.12, [ANKLE, -0.85]), (0.38, [FENCE + 0.2, -0.5]), (0.5, [FENCE + 0.15, 0.6]), (0.8, [0.4, 0.7])],
            time,
        ),
        sample_keys(
            &[(0.0, [0.3, -1.2]), (0.3, [FENCE + 0.15, 0.2]), (0.42, [FENCE + 0.15, 0.6]), (0.7, [ANKLE, 0.95])],
            time,
        ),
    ];
    let hand = sample_keys(
        &[(0.0, [1.1, -0.7]), (0.3, [FENCE + 0.08, 0.03]), (0.46, [FENCE + 0.08, 0.03]), (0.8, [1.0, 0.8])],
        time,
    );
    let ankles = [0, 1].map(|side| feet[side] + side_offset(side, 0.1));
    Stance { hips, ankles, arms: Some([0.0, 0.95 * PI]), wrists: [Some(hand + side_offset(0, 0.2)), None], ..STANDING }
}

/// 1.6 s, from a stand under the wall to a stand on it. Both hands are on the top from 0.3 to 1.05 s.
pub fn mantle(time: f32) -> Stance {
    let hips = [(0.0, [0.9, -0.35]), (0.3, [1.1, -0.25]), (1.0, [WALL - 0.05, -0.12]), (1.5, [WALL + 0.88, 0.35])];
    let hand =
        [(0.0, [1.2, -0.1]), (0.3, [WALL - 0.04, -0.02]), (1.05, [WALL - 0.04, -0.02]), (1.5, [WALL + 0.95, 0.5])];
    let foot = |delay: f32| {
        let keys = [
            (0.1, [ANKLE, -0.35]),
            (0.85, [1.2, -0.25]),
            (1.1 + delay, [WALL + 0.15, -0.2]),
            (1.25 + delay, [WALL + ANKLE, 0.3]),
        ];
        sample_keys(&keys, time)
    };
    let ankles = [0, 1].map(|side| foot(0.12 * side as f32) + side_offset(side, 0.1));
    Stance {
        hips: sample_keys(&hips, time),
        ankles,
        wrists: [0, 1].map(|side| Some(sample_keys(&hand, time) + side_offset(side, 0.2))),
        ..STANDING
    }
}

/// An in-place climb cycle along `direction`: gripping limbs slide back at `STRIDE` m/s. `rests` are the rest positions
/// of the left wrist and ankle.
fn cycle(direction: Vec3, rests: [Vec3; 2], has_feet: bool, time: f32) -> Stance {
    let limb = |rest: Vec3, side: usize, lead: f32| {
        let phase = (time + lead + 0.5 * side as f32).fract();
        let swing = ((phase - DUTY) / (1.0 - DUTY)).max(0.0);
        let along = STRIDE * (0.5 * DUTY - phase + swing * swing * (3.0 - 2.0 * swing));
        rest.with_x(0.0) + side_offset(side, rest.x) + direction * along - Vec3::Z * (0.1 * (PI * swing).sin())
    };
    let ankles = [0, 1]
        .map(|side| if has_feet { limb(rests[1], side, 0.25) } else { rests[1].with_x(0.0) + side_offset(side, 0.1) });
    Stance { ankles, wrists: [0, 1].map(|side| Some(limb(rests[0], side, 0.0))), ..STANDING }
}

/// Each hand's distance from the midline, in metres, when climbing up and when climbing sideways.
pub const HAND_SPREADS: [f32; 2] = [0.12, 0.36];

pub fn climb(direction: Vec3, time: f32) -> Stance {
    let spread = HAND_SPREADS[usize::from(direction.x != 0.0)];
    cycle(direction, [Vec3::new(spread, 1.55, 0.27), Vec3::new(0.15, 0.35, 0.15)], true, time)
}

/// With its heels drawn up behind.
pub fn shimmy(time: f32) -> Stance {
    cycle(Vec3::X, [Vec3::new(0.27, 1.78, 0.15), Vec3::new(0.1, 0.45, -0.35)], false, time)
}

pub fn clips(style: &Style) -> Vec<SampledClip> {
    vec![
        style.clip("Vault", 0.8, vault),
        style.clip("Mantle", 1.6, mantle),
        style.clip("Climb_Up", 1.0, |time| climb(Vec3::Y, time)),
        style.clip("Climb_Left", 1.0, |time| climb(Vec3::X, time).shifted(Vec3::X * (STRIDE * time))),
        style.clip("Ladder", 1.0, |time| climb(Vec3::Y, time).shifted(Vec3::Y * (STRIDE * time))),
        style.clip("Shimmy", 1.0, shimmy),
    ]
}

/// A baked set of [`clips`] and the walker's clips.
pub fn set() -> AnimationSet<'static> {
    AnimationSet::new(set_bytes()).expect("a valid set")
}

pub fn set_bytes() -> &'static [u8] {
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut baker = walker::baker();
        baker.add(&PLAIN.asset(clips(&PLAIN))).expect("a humanoid");
        baker.bake().expect("clips").bytes
    });
    &BYTES
}
