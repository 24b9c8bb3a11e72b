//! The pilot's state in `v2`.

use crate::stored::wire::{wire_enums, wire_structs};
use glam::Vec3;

wire_structs! {
    Pilot { waypoint: u32, stage: Stage }
    Walk { from: Vec3, stood_at: Vec3, headway: Progress }
    Progress { best: Option<f32>, stalled_for: f32 }
    Crossing {
        elapsed: f32, has_left_ground: bool, has_jumped: bool, course: Course, traversed: u8, leapt_from: Option<Vec3>,
        held_at: f32, headway: [Progress; 4],
    }
}

wire_enums! {
    Stage {
        Starting, Approaching(walk: Walk), Resting(recovery: Progress), Crossing(crossing: Crossing),
        Leaving(walk: Walk), Arrived, PushedOff(descent: Progress), Blocked(descent: Progress),
    }
    Course { Up, Aside, Down, Over, LetGo }
}
