//! The foot solver's and the figure's states in `v2`, and the foot solver's from `v1`.

use crate::smoothing::Spring;
use crate::stored::v1::{self, Anchor};
use crate::stored::wire::{Exactly, wire_enums, wire_structs};
use crate::{Detail, Pose};
use glam::Vec3;

wire_structs! {
    Feet<const LEGS> {
        feet: Exactly<Foot, LEGS>, pelvis: Pelvis, ground_ahead: GroundAhead, grounded: bool, detail: Option<Detail>,
        blend: f32,
    }
    Figure { feet: Feet<2>, animation: Option<Animation> }
    Animation { formula: Formula, sway: Sway, grips: [Grip; 4] }
    Formula {
        phase: f32, velocity: Spring<Vec3>, off_ground: Spring<Vec3>, carriage: Spring<Vec3>, pitch: Spring<f32>,
        leading: f32,
    }
    Sway { weight: Spring<Vec3>, look: Spring<Vec3>, straightened: f32 }
    Grip { hinge: Option<Vec3>, push: Vec3, is_late: bool }
    Foot {
        placement: Placement, planted: bool, lock: Lock, swing: Option<Swing>, stride: Stride, spare: f32, aloft: f32, tiptoe: f32,
        grade: Option<Vec3>, lead: Option<Vec3>, folds_back: bool, anchor: Option<Anchor>, last: Option<LastFrame>,
    }
    Placement {
        shift: Spring<Vec3>, lift: Vec3, twist: Spring<f32>, tilt: Vec3, flatness: [f32; 2],
    }
    LastFrame { root: Pose, natural: [Vec3; 2], solved: [Vec3; 2], forward: Vec3, footprint: Vec3 }
    #[derive(Default)]
    Stride {
        swing_time: Option<f32>, since_lift: Option<f32>, is_guessed: bool, second_half: Option<f32>,
        since_middle: Option<f32>, past_middle: f32, regularity: f32, ends: [Option<Vec3>; 2], length: Option<f32>,
        since_landing: Option<f32>,
    }
    Swing {
        start: Vec3, progress: f32, offset: Vec3, velocity: Vec3, pace: Vec3, tuck: f32, pressed: f32, planned_for: Option<Vec3>,
        foothold: Option<Foothold>, path: Option<SwingPath>,
    }
    Foothold { heel: Vec3, tilt: Vec3, is_fixed: bool, aside: Vec3, overhangs: [bool; 2] }
    SwingPath { from: Vec3, corners: [Option<Vec3>; 4] }
    Pelvis { height: Spring<f32>, slide: Spring<Vec3>, tilt: Spring<Vec3>, grade: Vec3, flex: f32, was_fresh: bool }
    #[derive(Default)]
    GroundAhead { velocity: Vec3, shortening: Spring<f32>, step: Option<f32>, tread: Option<f32>, looks_in: f32 }
}

wire_enums! {
    Lock { Free, Held(shift: Vec3), Stepping(progress: f32) }
}

/// The pose, the locks and the timing of the stride carry over. A swing's path is planned again from where the foot is.
impl<const LEGS: usize> From<v1::Feet<LEGS>> for Feet<LEGS> {
    fn from(old: v1::Feet<LEGS>) -> Self {
        let feet = old.feet.0.map(|old| Foot {
            placement: Placement {
                shift: old.lock.shift,
                lift: old.lift,
                twist: old.lock.twist,
                tilt: old.tilt,
                flatness: [0.0; 2],
            },
            planted: old.contact.planted,
            lock: match old.lock.phase {
                v1::LockPhase::Free => Lock::Free,
                v1::LockPhase::Held(shift) => Lock::Held(shift),
                v1::LockPhase::Broken => Lock::Stepping(0.0),
            },
            swing: None,
            stride: Stride {
                swing_time: old.gait.last.swing.map(|swing| swing.duration),
                since_lift: old.gait.since_lift,
                ..Stride::default()
            },
            spare: old.spare,
            aloft: f32::from(!old.contact.planted),
            grade: old.grade,
            lead: None,
            tiptoe: 0.0,
            folds_back: old.folds_back,
            anchor: old.anchor,
            last: old.last.map(|last| LastFrame {
                root: Pose::at(last.root),
                natural: last.animated,
                solved: last.solved,
                forward: last.forward,
                footprint: last.print,
            }),
        });
        let (first, v1::Pelvis { height, slide, tilt, was_fresh }) = (old.feet.0.first(), old.pelvis);
        let velocity = first.and_then(|foot| foot.gait.velocity).unwrap_or_default();
        Self {
            feet: Exactly(feet),
            pelvis: Pelvis {
                height,
                slide,
                tilt,
                grade: first.and_then(|foot| foot.grade).unwrap_or_default(),
                flex: 0.0,
                was_fresh,
            },
            ground_ahead: GroundAhead { velocity, ..GroundAhead::default() },
            grounded: true,
            detail: old.detail,
            blend: old.blend,
        }
    }
}
