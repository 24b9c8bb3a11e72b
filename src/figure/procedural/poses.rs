//! Key poses off the ground: in the air, hanging, and in water. Lengths are in limb lengths.

use super::key_pose::KeyPose;
use crate::math::{cos, degrees, sin};
use core::f32::consts::TAU;
use glam::Vec3;

/// A jump: the leading knee up, the other leg trailing, and the arms against them.
const RISING: KeyPose = KeyPose {
    chest: Vec3::new(degrees(6.0), 0.0, 0.0),
    ankles: [Vec3::new(0.0, 0.3, 0.02), Vec3::new(0.0, 0.2, -0.24)],
    toes: [degrees(25.0), degrees(45.0)],
    wrists: [Vec3::new(0.14, -0.8, -0.05), Vec3::new(0.08, -0.5, 0.42)],
    ..KeyPose::REST
};

/// A fall: the feet reach for the ground, and the arms come out for balance.
const FALLING: KeyPose = KeyPose {
    ankles: [Vec3::new(0.0, 0.1, 0.08), Vec3::new(0.0, 0.13, -0.12)],
    toes: [degrees(15.0), degrees(28.0)],
    wrists: [Vec3::new(0.2, -0.7, 0.2), Vec3::new(0.2, -0.66, 0.26)],
    ..KeyPose::REST
};

/// Rising and falling in a running jump: a wide split with the arms opposed, then a reach for the ground as the other
/// leg comes through.
const LEAPING: [KeyPose; 2] = [
    KeyPose {
        chest: Vec3::new(degrees(10.0), degrees(-8.0), 0.0),
        ankles: [Vec3::new(0.0, 0.42, 0.22), Vec3::new(0.0, 0.24, -0.58)],
        toes: [degrees(20.0), degrees(65.0)],
        wrists: [Vec3::new(0.2, -0.62, -0.42), Vec3::new(0.04, -0.12, 0.58)],
        ..KeyPose::REST
    },
    KeyPose {
        chest: Vec3::new(degrees(4.0), 0.0, 0.0),
        ankles: [Vec3::new(0.0, 0.12, 0.26), Vec3::new(0.0, 0.34, -0.22)],
        toes: [degrees(0.0), degrees(45.0)],
        wrists: [Vec3::new(0.4, -0.62, 0.1), Vec3::new(0.36, -0.48, 0.34)],
        ..KeyPose::REST
    },
];

/// In flight at a wall or a lip: the hands go out for it, and a knee comes up.
const BRACING: KeyPose = KeyPose {
    chest: Vec3::new(degrees(8.0), 0.0, 0.0),
    ankles: [Vec3::new(0.0, 0.3, 0.14), Vec3::new(0.0, 0.14, -0.06)],
    toes: [degrees(10.0), degrees(30.0)],
    wrists: [Vec3::new(0.16, 0.16, 0.58), Vec3::new(0.16, 0.04, 0.6)],
    ..KeyPose::REST
};

/// What a limb does in a move that gives it no hold: legs dangle, and hands are ready in front.
pub(super) const DANGLING: KeyPose = KeyPose {
    ankles: [Vec3::new(0.0, 0.05, -0.06), Vec3::new(0.0, 0.09, -0.14)],
    toes: [degrees(35.0), degrees(42.0)],
    wrists: [Vec3::new(0.1, -0.72, 0.22); 2],
    ..KeyPose::REST
};

/// Treading water: the amplitude and centre of the ankles' pedalling, and of the hands' sculling.
const PEDAL_AMPLITUDE: Vec3 = Vec3::new(0.0, 0.09, 0.1);
const PEDAL_CENTER: Vec3 = Vec3::new(0.0, 0.17, -0.06);
const SCULL_AMPLITUDE: Vec3 = Vec3::new(0.3, 0.03, -0.12);
const SCULL_CENTER: Vec3 = Vec3::new(0.32, -0.48, 0.42);
/// The foot's pitch with pointed toes.
const POINTED_TOES: f32 = degrees(60.0);

/// A breaststroke, upright: two keys of glide, the outsweep, the insweep with the heels coming up, the arms' recovery,
/// and the kick.
#[rustfmt::skip]
const STROKE: [KeyPose; 6] = [
    swimming(-6.0, [-0.14, 0.95, 0.16], [-0.05, 0.0, -0.02], 70.0),
    swimming(-6.0, [0.1, 0.94, 0.2], [-0.04, 0.01, -0.06], 70.0),
    swimming(-14.0, [0.66, 0.5, 0.36], [-0.02, 0.03, -0.16], 65.0),
    swimming(-22.0, [0.14, -0.12, 0.6], [0.06, 0.3, -0.36], 45.0),
    swimming(-14.0, [-0.18, 0.36, 0.42], [0.22, 0.52, -0.22], -10.0),
    swimming(-6.0, [-0.18, 0.9, 0.2], [0.3, 0.12, 0.0], 20.0),
];

/// A symmetric key from the chest's pitch, a wrist, an ankle and the toes' pitch. Angles are in degrees, and x is
/// outward.
const fn swimming(chest: f32, [x, y, z]: [f32; 3], [out, up, ahead]: [f32; 3], toes: f32) -> KeyPose {
    KeyPose {
        chest: Vec3::new(degrees(chest), 0.0, 0.0),
        ankles: [Vec3::new(-out, up, ahead), Vec3::new(out, up, ahead)],
        toes: [degrees(toes); 2],
        wrists: [Vec3::new(x, y, z); 2],
        ..KeyPose::REST
    }
}

/// `rising`, `running` and `bracing` are blend weights from 0 to 1. `leading` is 0 for the left foot first, and 1 for
/// the right.
pub(super) fn airborne(rising: f32, running: f32, bracing: f32, leading: f32) -> KeyPose {
    let pose =
        FALLING.blend(&RISING, rising).blend(&LEAPING[1].blend(&LEAPING[0], rising), running).blend(&BRACING, bracing);
    let swap = |[left, right]: [Vec3; 2]| [right, left];
    let mirrored =
        KeyPose { ankles: swap(pose.ankles), wrists: swap(pose.wrists), toes: [pose.toes[1], pose.toes[0]], ..pose };
    pose.blend(&mirrored, leading)
}

pub(super) fn treading(phase: f32) -> KeyPose {
    let pedal = |turn: f32| PEDAL_CENTER + PEDAL_AMPLITUDE * Vec3::new(0.0, sin(TAU * turn), -cos(TAU * turn));
    KeyPose {
        ankles: [pedal(phase), pedal(phase + 0.5)],
        toes: [0.5 * POINTED_TOES; 2],
        wrists: [SCULL_CENTER + SCULL_AMPLITUDE * sin(TAU * phase); 2],
        ..KeyPose::REST
    }
}

/// The breaststroke at `phase`, upright. The caller pitches it.
pub(super) fn stroke(phase: f32) -> KeyPose {
    let (at, count) = (phase * STROKE.len() as f32, STROKE.len());
    let ([before, from, to, after], t) =
        ([count - 1, 0, 1, 2].map(|ahead| &STROKE[(at as usize + ahead) % count]), at % 1.0);
    // A Catmull-Rom spline, by the Barry-Goldman pyramid.
    let [early, middle, late] = [before.blend(from, t + 1.0), from.blend(to, t), to.blend(after, t - 1.0)];
    early.blend(&middle, 0.5 * (t + 1.0)).blend(&middle.blend(&late, 0.5 * t), t)
}
