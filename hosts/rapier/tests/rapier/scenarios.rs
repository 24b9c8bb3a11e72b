//! The testbed's scenarios and its roaming bot, on rapier.

use std::io::Write;
use testbed::bot::{Bot, Turn};
use testbed::{Level, Piece, Setup, obj, trace};

fn setup() -> Setup {
    Setup { host: crate::common::RapierHost::boxed, ..Setup::default() }
}

testbed::scenario_tests!(setup);

#[test]
fn a_roam_is_the_same_through_a_nearby() {
    use testbed::generated::{boulder_field, moving_blocks};
    for level in [boulder_field(5), moving_blocks(5), testbed::town::street(5)] {
        let (mut bot, mut rig, mut nearby) = (Bot::new(&level, 5), setup().load(level), clamber::Nearby::new());
        while rig.now.time < 40.0 {
            let Turn::Played(input) = bot.play(&mut rig, 1.0 / 60.0).unwrap() else { continue };
            let (mut copy, output) = (rig.before.0, rig.now.output);
            rig.with_world(|world, _| assert_eq!(copy.update(&nearby.over(world), &input, 1.0 / 60.0), Ok(output)));
        }
    }
}

/// CI gives the trace to an independent checker too.
#[test]
#[ignore = "needs the levels in CLAMBER_DATA"]
fn five_minutes_on_a_real_level_have_no_fault() {
    let level = Level::new([Piece::mesh(obj::load(&testbed::data_path("levels/nav_test.obj").unwrap()).unwrap())]);
    let (mut bot, mut rig, mut csv) = (Bot::new(&level, 2), setup().load(level), Vec::new());
    writeln!(csv, "{}", trace::HEADER).unwrap();
    while rig.now.time < 300.0 {
        let turn = bot.play(&mut rig, 1.0 / 60.0).unwrap();
        trace::write_row(&mut csv, &rig.now, matches!(turn, Turn::Respawned)).unwrap();
    }
    assert!(String::from_utf8_lossy(&csv).matches("climb").count() > 3600, "a fifth of it is on walls");
    std::fs::write(std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("rapier_roam.csv"), csv).unwrap();
}
