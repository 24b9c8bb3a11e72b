//! The foot solver's state in `v1`.

use super::Anchor;
use crate::Detail;
use crate::smoothing::Spring;
use crate::stored::wire::{Exactly, wire_enums, wire_structs};
use glam::Vec3;

wire_structs! {
    #[serde(rename = "Fields")]
    Feet<const LEGS> { feet: Exactly<Foot, LEGS>, pelvis: Pelvis, detail: Option<Detail>, blend: f32 }
    Foot {
        lift: Vec3, tilt: Vec3, tilt_goal: Vec3, spare: f32, folds_back: bool, contact: Contact, lock: Lock,
        gait: Gait, swing: Option<Swing>, grade: Option<Vec3>, anchor: Option<Anchor>, last: Option<LastFrame>,
    }
    LastFrame {
        root: Vec3, animated: [Vec3; 2], solved: [Vec3; 2], forward: Vec3, print: Vec3, velocity: Option<Vec3>,
    }
    Contact { planted: bool, drawn: f32 }
    Lock { shift: Spring<Vec3>, twist: Spring<f32>, phase: LockPhase }
    Gait {
        last: Stride, velocity: Option<Vec3>, since_landing: Option<f32>, since_lift: Option<f32>,
        since_middle: Option<f32>, is_trailing: bool, braking: f32,
    }
    Stride {
        swing: Option<Phase>, stance: Option<Phase>, second_half: Option<f32>, velocity: Vec3, regularity: f32,
    }
    Phase { duration: f32, print: Vec3, span: Vec3 }
    Swing { plan: Option<Plan>, start: Vec3, flight: Option<Flight> }
    Flight { climb: f32, over_lift: f32, tuck: f32 }
    Plan { made_for: Option<Vec3>, is_fixed: bool, route: Option<Route>, heel: Vec3, tilt: Vec3 }
    Route { from: Vec3, corners: [Option<Vec3>; 4], roughness: f32 }
    Pelvis { height: Spring<f32>, slide: Spring<Vec3>, tilt: Spring<Vec3>, was_fresh: bool }
}

wire_enums! {
    LockPhase { Free, Held(shift: Vec3), Broken }
}
