//! The pilot. A rebuilt one has no record of its progress, so its stall timers restart.

use super::convert::{Durable, durable_enums, durable_structs};
use crate::pilot::{PilotStage, PilotState, crossing, walking};
use crate::stored::{v2, v3};

durable_structs! {
    v3::Pilot = PilotState { waypoint stage }
    v3::Walk = walking::Walk { from stood_at; |_|; |_| progress: Default::default() }
    v3::Crossing = crossing::Crossing { elapsed has_left_ground has_jumped course traversed leapt_from held_at }
        ..Default::default();
}

durable_enums! {
    v2::Course = crossing::Course { Up, Aside, Down, Over, LetGo }
}

impl Durable for v3::Stage {
    type Live = PilotStage;

    fn of(live: PilotStage) -> Self {
        match live {
            PilotStage::Starting => Self::Starting,
            PilotStage::Approaching(walk) => Self::Approaching(Durable::of(walk)),
            PilotStage::Resting(_) => Self::Resting,
            PilotStage::Crossing(crossing) => Self::Crossing(Durable::of(crossing)),
            PilotStage::Leaving(walk) => Self::Leaving(Durable::of(walk)),
            PilotStage::Arrived => Self::Arrived,
            PilotStage::PushedOff(_) => Self::PushedOff,
            PilotStage::Blocked(_) => Self::Blocked,
        }
    }

    fn rebuild(self) -> PilotStage {
        match self {
            Self::Starting => PilotStage::Starting,
            Self::Approaching(walk) => PilotStage::Approaching(walk.rebuild()),
            Self::Resting => PilotStage::Resting(Default::default()),
            Self::Crossing(crossing) => PilotStage::Crossing(crossing.rebuild()),
            Self::Leaving(walk) => PilotStage::Leaving(walk.rebuild()),
            Self::Arrived => PilotStage::Arrived,
            Self::PushedOff => PilotStage::PushedOff(Default::default()),
            Self::Blocked => PilotStage::Blocked(Default::default()),
        }
    }
}
