//! The foot solver's state in `v1`.

use super::Anchor;
use crate::foot_ik::{contact, foot, gait, last_frame, lock, pelvis, plan, route, swing};
use crate::smoothing::Spring;
use crate::stored::wire::{Exactly, Wire, wire_enums, wire_structs};
use crate::{Detail, FootIkState};
use glam::Vec3;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields, rename = "Fields")]
pub(in crate::stored) struct Feet<const LEGS: usize> {
    feet: Exactly<Foot, LEGS>,
    pelvis: Pelvis,
    detail: Option<Detail>,
    blend: f32,
}

impl<const LEGS: usize> Wire for Feet<LEGS> {
    type Live = FootIkState<LEGS>;

    fn of(FootIkState { feet, pelvis, detail, blend }: Self::Live) -> Self {
        Self { feet: Exactly(Wire::of(feet)), pelvis: Wire::of(pelvis), detail, blend }
    }

    fn live(self) -> Self::Live {
        FootIkState { feet: self.feet.0.live(), pelvis: self.pelvis.live(), detail: self.detail, blend: self.blend }
    }
}

wire_structs! {
    Foot = foot::Foot {
        lift: Vec3, tilt: Vec3, tilt_goal: Vec3, spare: f32, folds_back: bool, contact: Contact, lock: Lock,
        gait: Gait, swing: Option<Swing>, grade: Option<Vec3>, anchor: Option<Anchor>, last: Option<LastFrame>,
    }
    LastFrame = last_frame::LastFrame {
        root: Vec3, animated: [Vec3; 2], solved: [Vec3; 2], forward: Vec3, print: Vec3, velocity: Option<Vec3>,
    }
    Contact = contact::Contact { planted: bool, drawn: f32 }
    Lock = lock::Lock { shift: Spring<Vec3>, twist: Spring<f32>, phase: LockPhase }
    Gait = gait::Gait {
        last: Stride, velocity: Option<Vec3>, since_landing: Option<f32>, since_lift: Option<f32>,
        since_middle: Option<f32>, is_trailing: bool, braking: f32,
    }
    Stride = gait::Stride {
        swing: Option<Phase>, stance: Option<Phase>, second_half: Option<f32>, velocity: Vec3, regularity: f32,
    }
    Phase = gait::Phase { duration: f32, print: Vec3, span: Vec3 }
    Swing = swing::Swing { plan: Option<Plan>, start: Vec3, flight: Option<Flight> }
    Flight = swing::Flight { climb: f32, over_lift: f32, tuck: f32 }
    Plan = plan::Plan { made_for: Option<Vec3>, is_fixed: bool, route: Option<Route>, heel: Vec3, tilt: Vec3 }
    Route = route::Route { from: Vec3, corners: [Option<Vec3>; 4], roughness: f32 }
    Pelvis = pelvis::Pelvis { height: Spring<f32>, slide: Spring<Vec3>, tilt: Spring<Vec3>, was_fresh: bool }
}

wire_enums! {
    LockPhase = lock::Phase { Free, Held(point: Vec3), Broken }
}
