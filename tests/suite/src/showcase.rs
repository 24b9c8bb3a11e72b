//! The playgrounds' town.

use clamber::{Event, Vec3};
use testbed::{Sample, Setup, course, showcase};

fn shows(frame: &Sample, goal: &str) -> bool {
    let is_released = |event: &Event| matches!(event, Event::Released(reason) if reason.name() == goal);
    frame.mode.name() == goal
        || frame.output.climb.action.is_some_and(|action| action.name() == goal)
        || frame.output.events.iter().any(is_released)
        || (goal == "crouched" && frame.output.crouched)
}

#[test]
fn each_station_gives_its_move() {
    for hz in [30.0, 60.0, 144.0] {
        let mut rig = Setup { config: course::config(), hz, ..Setup::default() }.load(showcase::level());
        for station in showcase::stations() {
            rig.teleport(station.start, Vec3::NEG_Z);
            assert!(rig.now.feet.distance(station.start) < 0.01, "{} starts at {}", station.title, rig.now.feet);
            let Some(frames) = station.script.map(|script| rig.play(script)) else { continue };
            let modes = testbed::rig::modes(&frames);
            assert!(frames.iter().any(|frame| shows(frame, station.goal)), "{} at {hz} Hz: {modes:?}", station.title);
        }
    }
}

#[test]
fn holding_any_direction_stays_in_the_town() {
    for keys in ["w", "s", "a", "d", "wa", "wd", "wk"] {
        let mut rig = Setup { config: course::config(), ..Setup::default() }.spawn(showcase::level(), Vec3::ZERO);
        let lowest = rig.play(&format!("70:{keys}")).iter().map(|frame| frame.feet.y).fold(0.0, f32::min);
        assert!(lowest > -3.1, "{keys} fell to {lowest}, at {}", rig.now.feet);
    }
}
