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

/// What a limb does in a move that gives it no hold: legs dangle, and hands are ready in front.
pub(super) const DANGLING: KeyPose = KeyPose {
    ankles: [Vec3::new(0.0, 0.05, -0.06), Vec3::new(0.0, 0.09, -0.14)],
    toes: [degrees(35.0), degrees(42.0)],
    wrists: [Vec3::new(0.1, -0.72, 0.22); 2],
    ..KeyPose::REST
};

/// Treading water: how far the ankles pedal, about what place, and how far the hands scull, about what place.
const PEDAL: [Vec3; 2] = [Vec3::new(0.0, 0.09, 0.1), Vec3::new(0.0, 0.17, -0.06)];
const SCULL: [Vec3; 2] = [Vec3::new(0.14, 0.0, -0.08), Vec3::new(0.04, -0.55, 0.32)];
/// Breaststroke arms go round an ellipse: its two axes, and its middle. The legs do a flutter kick of this size.
const STROKE: [Vec3; 3] = [Vec3::new(-0.08, 0.42, -0.02), Vec3::new(0.34, 0.0, 0.06), Vec3::new(0.14, 0.46, 0.34)];
const KICK: f32 = 0.16;
/// A swimmer's toes point, and the back arches to lift the head.
const POINTED: f32 = degrees(60.0);
const ARCH: f32 = degrees(-14.0);

/// `rising` runs from 0, in a fall, to 1. The foot on the side that `leads` goes first.
pub(super) fn airborne(rising: f32, leads: f32) -> KeyPose {
    let pose = FALLING.blend(&RISING, rising);
    let swap = |[left, right]: [Vec3; 2]| [right, left];
    let mirrored =
        KeyPose { ankles: swap(pose.ankles), wrists: swap(pose.wrists), toes: [pose.toes[1], pose.toes[0]], ..pose };
    pose.blend(&mirrored, leads)
}

pub(super) fn treading(phase: f32) -> KeyPose {
    let pedal = |turn: f32| PEDAL[1] + PEDAL[0] * Vec3::new(0.0, sin(TAU * turn), -cos(TAU * turn));
    KeyPose {
        ankles: [pedal(phase), pedal(phase + 0.5)],
        toes: [0.5 * POINTED; 2],
        wrists: [SCULL[1] + SCULL[0] * sin(TAU * phase); 2],
        ..KeyPose::REST
    }
}

/// Upright: the caller lays it along the water.
pub(super) fn stroke(phase: f32) -> KeyPose {
    let kick = |turn: f32| {
        let ahead = KICK * sin(2.0 * TAU * turn);
        Vec3::new(0.0, ahead * ahead + 0.25 * KICK * (1.0 + cos(2.0 * TAU * turn)), ahead)
    };
    KeyPose {
        chest: Vec3::X * ARCH,
        ankles: [kick(phase), kick(phase + 0.25)],
        toes: [POINTED; 2],
        wrists: [STROKE[2] + STROKE[0] * cos(TAU * phase) + STROKE[1] * sin(TAU * phase); 2],
        ..KeyPose::REST
    }
}
