//! Builds the built-in moves outside the crate, which shows that they use nothing that a game's own move can't. Only
//! the macro that declares their settings is stood in for.

#![allow(dead_code, unused_imports, reason = "most of this is only built")]

extern crate self as glam;

use clamber::moves::CustomMove;
use clamber::{BehaviorTable, Error, Mode, Quat, Vec2, Vec3, math, motion, moves, sense, smoothing};
use testbed::{Keys, Level, Piece, Setup};

mod modes {
    pub use clamber::{Mode, Move, Refusal, ReleaseReason};
}
mod query {
    pub use clamber::{Allows, Hit, Ladder, Probe, SurfaceId, Sweep};
}
mod tuning {
    pub use clamber::{Entry, WallConfig};
}

mod settings {
    pub struct Any;
    pub struct Between;
    pub use {Any as ABOVE_ZERO, Any as DURATION, Any as SHARE, Any as TURN_RATE, Any as ZERO_OR_MORE};

    macro_rules! settings {
        ($(#[$meta:meta])* pub struct $name:ident in $prefix:literal {
            $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr, $setter:ident($argument:ty), $rule:expr;)*
        }) => {
            pub struct $name { $(pub $field: $type,)* }

            impl $name {
                pub const DEFAULT: Self = Self { $($field: $default,)* };

                fn check_fields(&self) -> Result<(), clamber::Error> {
                    Ok(())
                }
            }
        };
    }
    pub(crate) use settings;
}

macro_rules! copies {
    ($($file:ident)*) => {
        #[path = "../src/moves/built_in"]
        mod copies {
            $(pub mod $file;)*

            pub fn swim(config: &swim::SwimConfig) -> impl clamber::moves::Maneuver {
                swim::Swim(config)
            }
        }

        const FILES: &[&str] = &[$(stringify!($file),)*];
    };
}

copies! { attach catch climb climb_down hang headway impasse ladder leap mantle measure obstacle opening perch reach rise swim vault wall_run wall_step }

#[test]
fn every_file_of_a_built_in_move_is_built_here() {
    for entry in std::fs::read_dir("src/moves/built_in").unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().to_string_lossy().into_owned();
        assert!(name == "mod" || FILES.contains(&name.as_str()), "{name}");
    }
}

#[test]
fn a_copy_of_a_built_in_move_plays_as_the_original_does() {
    let level = Level::on_floor([Piece::water([-9.0, 0.0, -9.0], [9.0, 4.0, 9.0])]);
    let mut rig = Setup::default().spawn(level.clone(), [0.0, 6.0, 0.0]);
    let mut other = Setup::default().with(|config| config.climb.swim.enabled = false).spawn(level, [0.0, 6.0, 0.0]);
    let mut copy = CustomMove::new(copies::swim(&copies::swim::SwimConfig::DEFAULT));
    // Falling in with no stick, as the original's settings also slow a wader.
    for keys in [Keys::default(); 60].into_iter().chain([Keys::default().with('d').with('k'); 60]) {
        let input = keys.input(false);
        let output = other.with_world(|world, character| {
            character.update_with_moves(world, &BehaviorTable::EMPTY, &mut [&mut copy], &input, 1.0 / 60.0).unwrap()
        });
        assert_eq!(output.body, rig.step(&input).output.body);
    }
    assert_eq!((rig.now.mode, other.character.output().climb.custom), (Mode::Swim, Some(0)));
}
