//! From `v2`, which also held the solvers' internals, and the climber's limb targets. Those are left behind: a figure
//! places its limbs again.

use super::{Activity, Animation, Character, Climb, Crossing, Feet, Figure, Foot, GroundAhead, Hang, Pelvis};
use super::{Pilot, Stage, Sway, Walk, Wall};
use crate::stored::wire::Exactly;
use crate::stored::{v1, v2};

/// Each as `New = Old { the fields that carry over; |old| the others: their values }`.
macro_rules! migrations {
    ($($new:ty = $old:ty { $($kept:ident)* $(; |$from:ident| $($field:ident: $value:expr),*)? })*) => {$(
        impl From<$old> for $new {
            #[allow(clippy::useless_conversion, reason = "some fields keep their type")]
            fn from(old: $old) -> Self {
                $(let $from = old;)?
                Self { $($kept: old.$kept.into(),)* $($($field: $value),*)? }
            }
        }
    )*};
}

migrations! {
    Character = v2::Character { mover turn climb behavior is_suspended gait }
    Climb = v2::Climb {
        mode center rotation up capsule velocity carried_velocity grounded anchor direction stamina refusal
        pinned uprightness jump_wanted_for knock_back departure water_depth;
        |old| has_crossed: old.search.has_crossed
    }
    Wall = v1::Wall { normal level cornering_for effort }
    Hang = v1::Hang { lip braced up_was_released effort }

    Foot = v2::Foot { placement planted lock anchor last }
    Pelvis = v2::Pelvis { height slide tilt flex }
    GroundAhead = v2::GroundAhead { velocity shortening }
    Figure = v2::Figure { feet; |old| animation: old.animation.map(Animation::from) }
    Animation = v2::Animation { formula sway; |_old| drawn: None, placer: None }
    Sway = v2::Sway { weight look }

    Pilot = v2::Pilot { waypoint stage }
    Walk = v2::Walk { from stood_at }
    Crossing = v2::Crossing { elapsed has_left_ground has_jumped course traversed leapt_from held_at }
}

impl From<v2::Activity> for Activity {
    fn from(old: v2::Activity) -> Self {
        match old {
            v2::Activity::Off(watch) => Self::Off(watch),
            v2::Activity::Transit(transit) => Self::Transit(transit),
            v2::Activity::Wall(wall) => Self::Wall(wall.into()),
            v2::Activity::Hang(hang) => Self::Hang(hang.into()),
            v2::Activity::Righting { from, elapsed } => Self::Righting { from, elapsed },
            v2::Activity::Custom { index, status, shift } => Self::Custom { index, status, shift },
            v2::Activity::Swim(swimmer) => Self::Swim(swimmer),
            v2::Activity::WallRun(runner) => Self::WallRun(runner),
            v2::Activity::Ladder(rungs) => Self::Ladder(rungs),
        }
    }
}

impl<const LEGS: usize> From<v2::Feet<LEGS>> for Feet<LEGS> {
    fn from(v2::Feet { feet, pelvis, ground_ahead, grounded, detail, blend }: v2::Feet<LEGS>) -> Self {
        let feet = Exactly(feet.0.map(Foot::from));
        Self { feet, pelvis: pelvis.into(), ground_ahead: ground_ahead.into(), grounded, detail, blend }
    }
}

impl From<v2::Stage> for Stage {
    fn from(old: v2::Stage) -> Self {
        match old {
            v2::Stage::Starting => Self::Starting,
            v2::Stage::Approaching(walk) => Self::Approaching(walk.into()),
            v2::Stage::Resting(_) => Self::Resting,
            v2::Stage::Crossing(crossing) => Self::Crossing(crossing.into()),
            v2::Stage::Leaving(walk) => Self::Leaving(walk.into()),
            v2::Stage::Arrived => Self::Arrived,
            v2::Stage::PushedOff(_) => Self::PushedOff,
            v2::Stage::Blocked(_) => Self::Blocked,
        }
    }
}
