//! The two parts of a saved state: the durable part alone reproduces the output, and corruption of either is detected.

use crate::packets::packed;
use clamber::behavior::BehaviorMachine;
use clamber::packet::Pack;
use clamber::pilot::Pilot;
use clamber::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::collections::HashSet;
use std::fmt::Debug;
use testbed::bot::{Bot, Turn};
use testbed::errand::Errand;
use testbed::posing::Puppet;
use testbed::{Level, Piece, Rig, Setup, course, harbour, town, yard};

const DT: f32 = 1.0 / 60.0;

/// The state as a build with a different layout would load it: from the durable part alone.
fn rebuilt<T: Serialize + DeserializeOwned>(state: &T) -> T {
    let mut stored = serde_json::to_value(state).unwrap();
    stored["v3"].as_object_mut().unwrap().remove("exact").unwrap();
    serde_json::from_value(stored).unwrap()
}

#[test]
fn the_durable_part_alone_gives_the_same_output_and_plays_on_in_the_same_move() {
    let (mut modes, mut inexact) = (HashSet::new(), 0);
    for level in [course::outdoors(), town::street(1), harbour::level(1), town::moving_street(1), yard::level(1)] {
        let mut bot = Bot::new(&level, 1);
        let mut rig = Setup { config: course::config(), ..Setup::default() }.load(level);
        while rig.now.time < 90.0 {
            let (before, mut loaded) = (rig.character, rig.character);
            let Turn::Played(input) = bot.play(&mut rig, DT).unwrap() else { continue };
            loaded.set_state(rebuilt(&before.state()));
            assert_eq!(loaded.output(), before.output());

            // Searches in progress restart, so a new move may begin later. Only a move that continues is compared.
            let played = rig.with_world(|world, _| loaded.update(world, &input, DT)).unwrap();
            let expected = [before.output(), rig.now.output].map(|output| output.climb.action);
            let is_kept = expected[0] == expected[1];
            assert!(
                !is_kept || played.climb.action == expected[0],
                "{:?}, not {expected:?}: {rig:?}",
                played.climb.action
            );
            inexact += u32::from(loaded != rig.character);
            modes.insert(before.output().mode.name());
        }
    }
    assert!(modes.len() >= 9 && inexact > 1000, "{modes:?}, {inexact}");
}

/// A character 1.5 m up a wall, its figure, and the pilot that took it there.
fn in_mid_climb() -> (Rig, Figure, Pilot) {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(6.0, 5.0)]), Vec3::Z * 3.0);
    let mut errand = Errand::find(&mut rig, Vec3::NEG_Z * 0.6, Vec3::NEG_Z).unwrap();
    let mut puppet = Puppet::new(&rig).unwrap();
    while rig.now.feet.y < 1.5 {
        let input = errand.input(&mut rig, DT).unwrap();
        rig.step(&input);
        puppet.pose(&mut rig, false).unwrap();
    }
    (rig, puppet.figure, errand.pilot)
}

#[test]
fn a_rebuilt_figure_and_pilot_carry_on() {
    let mut rig = Setup::default().spawn(Level::on_floor(testbed::level::stairs(10, 0.17, 0.28, 9.0)), Vec3::Z);
    let mut puppet = Puppet::new(&rig).unwrap();
    for _ in 0..90 {
        rig.step(&CharacterInput::default().with_movement(Vec3::NEG_Z * 0.4));
        let mut loaded = puppet;
        loaded.figure.set_state(rebuilt(&puppet.figure.state()));
        let [kept, loaded] = [&mut puppet, &mut loaded].map(|puppet| puppet.pose(&mut rig, false).unwrap());
        // The foot's swing is replanned, but the hips stay within one frame's travel at 1.6 m/s.
        assert!(kept.hips().distance(loaded.hips()) < 1.6 * DT, "{rig:?}");
    }

    let (mut rig, _, pilot) = in_mid_climb();
    let mut start = Setup::default().spawn(rig.level.clone(), Vec3::Z * 3.0);
    let mut errand = Errand::find(&mut start, Vec3::NEG_Z * 0.6, Vec3::NEG_Z).unwrap();
    errand.pilot.set_state(rebuilt(&pilot.state()));
    assert_eq!(errand.run(&mut rig), pilot::PilotStatus::Arrived);
    testbed::assert_near!(rig.now.feet.y, 6.0, 0.03);
}

fn assert_any_damage_is_refused<T: Serialize + DeserializeOwned + Debug>(state: T) {
    let (bytes, text) = (postcard::to_allocvec(&state).unwrap(), serde_json::to_string(&state).unwrap());
    let whole = format!("{state:?}");
    assert_eq!(format!("{:?}", postcard::from_bytes::<T>(&bytes).unwrap()), whole);
    assert_eq!(format!("{:?}", serde_json::from_str::<T>(&text).unwrap()), whole);

    // A change that parses to the same values, such as a zero's sign or a 9th digit, is harmless.
    let is_harmless = |loaded: T| format!("{loaded:?}").replace("-0.0", "0.0") == whole.replace("-0.0", "0.0");
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(postcard::from_bytes(&damaged).ok().is_none_or(is_harmless), "bit {bit} of {whole}");
    }
    for at in 0..text.len() {
        let mut damaged = text.clone().into_bytes();
        damaged[at] ^= 1;
        assert!(serde_json::from_slice(&damaged).ok().is_none_or(is_harmless), "byte {at} of {text}");
    }
    (0..bytes.len()).for_each(|length| assert!(postcard::from_bytes::<T>(&bytes[..length]).is_err()));
}

#[test]
fn damage_to_either_part_of_any_state_is_refused() {
    let (rig, figure, pilot) = in_mid_climb();
    let (body, character) = (rig.setup.config.body, rig.character);
    assert_ne!(rebuilt(&character.state()), character.state(), "it should have an exact part");
    assert_any_damage_is_refused(character.state());
    assert_any_damage_is_refused(character.climber().state());
    assert_any_damage_is_refused(
        Mover::new(body, MoverConfig::default(), Body::standing(&body, Vec3::X, Vec3::Z)).unwrap().state(),
    );
    assert_any_damage_is_refused(TurnSmoother::new(Axes::Y_UP, TurnConfig::default(), Vec3::X).unwrap().state());
    assert_any_damage_is_refused(BehaviorMachine::default());
    assert_any_damage_is_refused(testbed::gait::solver(FootIkConfig::default()).state());
    assert_any_damage_is_refused(figure.state());
    assert_any_damage_is_refused(pilot.state());

    let packet = packed(&character.state());
    for bit in 0..8 * packet.len() {
        let mut damaged = packet.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(CharacterState::unpack(&mut &damaged[..]).is_err(), "bit {bit}");
    }
}

#[test]
fn a_save_opens_after_another_language_has_written_its_json_again() {
    fn as_javascript_writes(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(as_javascript_writes),
            Value::Object(fields) => fields.values_mut().for_each(as_javascript_writes),
            _ => *value = value.as_f64().filter(|it| it.fract() == 0.0).map_or(value.clone(), |it| (it as i64).into()),
        }
    }
    let state = TurnSmoother::new(Axes::Y_UP, TurnConfig::default(), Vec3::new(-0.0, 0.0, -1.0)).unwrap().state();
    let state = (in_mid_climb().0.character.state(), state);
    // This also sorts the keys, and widens each float to a double.
    let mut stored = serde_json::to_value(state).unwrap();
    assert!(stored.to_string().contains("-0.0,"));
    as_javascript_writes(&mut stored);
    assert_eq!(serde_json::from_str(&format!("{stored:#}")).ok(), Some(state));
    assert_eq!(ron::from_str(&ron::to_string(&state).unwrap()), Ok(state));
}

#[test]
fn the_frozen_formats_name_no_private_type() {
    let values = ["", "Capsule", "Detail", "Move", "Pose", "ReleaseReason", "SurfaceId", "smoothing::Spring"];
    for version in ["v1", "v2", "v3"] {
        for file in std::fs::read_dir(format!("{}/../../src/stored/{version}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
            let paths = text.lines().filter_map(|line| Some(line.split_once("crate::")?.1));
            for path in paths.filter(|path| !path.starts_with("stored")) {
                assert!(path.split(['{', ',', ' ', '}', ';']).all(|name| values.contains(&name)), "{version}: {path}");
            }
        }
    }
}
