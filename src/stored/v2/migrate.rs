//! From `v1`. Each new field starts as it does in a new controller.

use super::{Activity, Candidate, Carriage, Character, Climb, Gait, Mover, Search, SearchStage, Transit};
use crate::stored::v1::{self, Tagged::V1};
use glam::{Vec2, Vec3};

impl From<v1::Character> for Character {
    fn from(old: v1::Character) -> Self {
        let v1::Character { mover: V1(mover), turn: V1(turn), climb: V1(climb), behavior: V1(behavior), is_suspended } =
            old;
        Self { mover: mover.into(), turn, climb: climb.into(), behavior, is_suspended, gait: Gait::Idle }
    }
}

impl From<v1::Mover> for Mover {
    fn from(old: v1::Mover) -> Self {
        let v1::Mover { center, facing, up, capsule, velocity, carried_velocity, footing, jump_wanted_for } = old;
        Self {
            center,
            facing,
            up,
            capsule,
            velocity,
            carried_velocity,
            footing,
            jump_wanted_for,
            knock_back: Vec3::ZERO,
            forced_velocity: Vec3::ZERO,
            added_velocity: Vec3::ZERO,
            is_jumping: false,
            steep_contact: None,
            pinned: None,
        }
    }
}

impl From<v1::Climb> for Climb {
    fn from(old: v1::Climb) -> Self {
        Self {
            mode: match old.mode {
                v1::Mode::Off(watch) => Activity::Off(watch),
                v1::Mode::Transit(transit) => Activity::Transit(transit.into()),
                v1::Mode::Wall(wall) => Activity::Wall(wall),
                v1::Mode::Hang(hang) => Activity::Hang(hang),
                v1::Mode::Righting { from, elapsed } => Activity::Righting { from, elapsed },
            },
            center: old.center,
            rotation: old.rotation,
            up: old.up,
            capsule: old.capsule,
            velocity: old.velocity,
            carried_velocity: old.carried_velocity,
            grounded: old.grounded,
            anchor: old.anchor,
            direction: old.direction,
            stamina: old.stamina,
            limbs: old.limbs,
            carriage: Carriage { bend: old.carriage.bend, roll: Default::default(), weight: old.carriage.weight },
            refusal: None,
            pinned: None,
            uprightness: None,
            jump_wanted_for: 0.0,
            knock_back: Vec3::ZERO,
            departure: None,
            water_depth: 0.0,
            search: Search {
                stage: SearchStage::Idle,
                direction: Vec2::ZERO,
                is_leap: false,
                next: Candidate { side: 0, out: 0, along: 0, inward: 0 },
                fallback: None,
                obstacle: None,
                impasse: None,
                has_crossed: false,
            },
        }
    }
}

impl From<v1::Transit> for Transit {
    fn from(v1::Transit { kind, route, turn, duration, progress, end_paces, lip, then }: v1::Transit) -> Self {
        Self { kind, route, turn, duration, progress, end_paces, lip, then, tuck: None, origin: None }
    }
}
