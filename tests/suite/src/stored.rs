//! Saving, loading and replaying. The files in `stored/` are from released formats, and must load for ever.

use clamber::behavior::BehaviorMachine;
use clamber::replay::{Recording, ReplayError, Tape};
use clamber::stored::{Load, LoadError};
use clamber::*;
use serde_json::{Value, json};
use testbed::bot::{Bot, Turn};
use testbed::gait::{self, Gait};
use testbed::{Keys, Level, ParryHost, Piece, Setup, assert_near, generated};

const DT: f32 = 1.0 / 60.0;

fn refusal(text: &str) -> String {
    toml::from_str::<CharacterConfig>(text).unwrap_err().message().to_owned()
}

#[test]
fn a_file_gives_only_what_it_changes() {
    let mut expected = CharacterConfig::default().with_travel(Travel::AlongInput);
    (expected.climb.wall.speed, expected.climb.entry.vault, expected.body.capsule.radius) =
        (2.0, Entry::OnRequest, 0.4);
    expected.climb.ledge.vault_time = Some(0.5);
    assert_eq!(toml::from_str(include_str!("../../stored/v1/partial.toml")), Ok(expected));
    assert_eq!(toml::from_str(""), Ok(CharacterConfig::default()));
}

#[test]
fn an_unknown_or_invalid_field_is_named() {
    let cases = [
        ("climb.wall.sped = 1", "unknown field `sped`"),
        ("climb.wall.speed = -1", "`climb.wall.speed` is -1, but must be from 0"),
        ("climb.wall.speed = nan", "`climb.wall.speed` is NaN"),
        ("climb.wall.speed = 'fast'", "`climb.wall.speed`: invalid type"),
        ("climb.wall.speed = 50", "`climb.wall.speed` is 50, but must be from 0 to 9"),
        ("climb.entry.vault = 'never'", "`climb.entry.vault`: unknown variant `never`"),
        ("body.capsule.height = 0.1", "`capsule.height` is 0.1"),
        ("body.axes.up = [0, 0, 1]", "`axes` must be three vectors at right angles"),
        ("mover = 3", "a table of `mover` fields"),
    ];
    cases.into_iter().for_each(|(text, words)| assert!(refusal(text).contains(words), "{text}: {}", refusal(text)));
    assert!(
        serde_json::from_value::<Behavior>(json!({ "trigger": 64 }))
            .unwrap_err()
            .to_string()
            .contains("behavior.trigger")
    );
}

#[test]
fn ron_loads_as_structs_or_as_maps() {
    let mut expected = CharacterConfig::default().with_travel(Travel::AlongInput);
    (expected.mover.run_speed, expected.climb.ledge.vault_time) = (5.0, Some(0.5));
    let spellings = [
        "(mover: (run_speed: 5.0), climb: (ledge: (vault_time: Some(0.5))), turn: (), travel: along_input)",
        "CharacterConfig(mover: MoverConfig(run_speed: 5), body: BodyConfig(), travel: along_input, // Note.
            climb: ClimbConfig(ledge: (vault_time: Some(0.5),),),)",
        r#"{"mover": {"run_speed": 5.0}, "climb": {"ledge": {"vault_time": Some(0.5)}}, "travel": along_input}"#,
        &ron::to_string(&expected).unwrap(),
    ];
    spellings.into_iter().for_each(|text| assert_eq!(ron::from_str(text), Ok(expected), "{text}"));
    for (text, words) in [("(mover: (run_sped: 1))", "run_sped"), ("(mover: (1, 2))", "`mover` fields")] {
        assert!(ron::from_str::<CharacterConfig>(text).unwrap_err().to_string().contains(words), "{text}");
    }
}

#[test]
fn a_key_given_twice_is_an_error() {
    let messages = [
        serde_json::from_str::<CharacterConfig>(r#"{"mover": {"run_speed": 1, "run_speed": 2}}"#)
            .unwrap_err()
            .to_string(),
        ron::from_str::<CharacterConfig>("(mover: (run_speed: 1, run_speed: 2))").unwrap_err().to_string(),
    ];
    messages
        .iter()
        .for_each(|message| assert!(message.contains("`mover.run_speed` must be given only once"), "{message}"));
}

#[test]
fn errors_in_a_binary_format_name_the_field() {
    fn refusal<T: Load + std::fmt::Debug>(bytes: &[u8]) -> LoadError<postcard::Error> {
        T::load(&mut postcard::Deserializer::from_bytes(bytes)).unwrap_err()
    }
    // One entry, `mover`, that holds these entries.
    let config = |entries: &[(&str, f32)]| postcard::to_allocvec(&(1_u8, "mover", entries)).unwrap();
    let whole = config(&[("run_speed", 2.0)]);
    let cases = [
        (config(&[("run_speed", -1.0)]), "`mover.run_speed` is -1, but must be from 0 to 10000000"),
        (config(&[("run_sped", 1.0)]), "`mover` has no field `run_sped`"),
        (config(&[("braking", 1.0), ("braking", 1.0)]), "`mover.braking` must be given only once"),
        (whole[..whole.len() - 1].to_vec(), "`mover.run_speed`: Hit the end of buffer, expected more data"),
    ];
    cases.iter().for_each(|(bytes, message)| assert_eq!(refusal::<CharacterConfig>(bytes).to_string(), *message));
    assert_eq!(CharacterConfig::load(&mut postcard::Deserializer::from_bytes(&whole)).unwrap().mover.run_speed, 2.0);
    let machine = postcard::to_allocvec(&(0_u8, Some(99_u8), 0.0_f32, false)).unwrap();
    assert_eq!(refusal::<BehaviorMachine>(&machine).to_string(), "`current` is 99, but must be from 0 to 62");
}

macro_rules! assert_round_trips {
    ($value:expr) => {
        assert_eq!(serde_json::from_str(&serde_json::to_string(&$value).unwrap()).ok(), Some($value));
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&$value).unwrap()), Ok($value));
    };
}

/// The states of a roam, with foot IK.
fn states(seconds: f64) -> Vec<(CharacterState, FootIkState)> {
    let level = generated::moving_blocks(3);
    let (mut bot, mut rig) = (Bot::new(&level, 3), Setup::default().load(level));
    let (mut gait, mut feet) = (Gait::default(), gait::solver(FootIkConfig::default()));
    let frame = |_| {
        bot.play(&mut rig, DT).unwrap();
        let output = rig.now.output;
        let input = output.foot_ik_input(gait.step(output.speed, DT).map(|leg| leg.transformed(&output.root)));
        rig.with_world(|world, _| feet.update(world, &input, DT)).unwrap();
        (rig.character.state(), feet.state())
    };
    (0..(seconds * 60.0) as u32).map(frame).collect()
}

#[test]
fn configs_inputs_and_every_state_of_a_roam_survive_text_and_binary() {
    let config = CharacterConfig::default().with_climb(ClimbConfig::classic()).scaled(100.0);
    assert_eq!(toml::from_str(&toml::to_string(&config).unwrap()), Ok(config));
    assert_round_trips!((config, FootIkConfig::als(), Behavior::new(3).with_duration(1.0)));
    assert_round_trips!(CharacterInput::default().with_drive(Drive::Progress(0.5)).with_triggers(u64::MAX));
    for state in states(120.0).into_iter().step_by(3) {
        assert_round_trips!(state);
    }
}

#[test]
fn a_tampered_state_is_refused_or_plays_safely() {
    fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
            Value::Object(fields) => fields.values_mut().for_each(|field| numbers(field, found)),
            Value::Number(_) => found.push(value),
            _ => {}
        }
    }
    let (world, mut rng, mut counts) =
        (ParryHost::new(&generated::moving_blocks(3)).world, fastrand::Rng::with_seed(1), [0; 2]);
    let mut frames = [0; 2];
    for state in states(150.0) {
        let (mut stored, mut found) = (serde_json::to_value(state).unwrap(), Vec::new());
        // With no exact part there is no checksum.
        (0..2).for_each(|part| _ = stored[part]["v3"].as_object_mut().unwrap().remove("exact"));
        numbers(&mut stored, &mut found);
        let pick = rng.usize(..found.len());
        *found[pick] = rng
            .choice([json!(0), json!(200), json!(-1.0), json!(1e-30), json!(9e8), json!(-9e8), json!(1e39)])
            .unwrap();
        let loaded = serde_json::from_value::<(CharacterState, FootIkState)>(stored.clone());
        counts[usize::from(loaded.is_ok())] += 1;
        let Ok((of_character, of_feet)) = loaded else { continue };
        let (mut character, mut feet) =
            (Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap(), gait::solver(FootIkConfig::default()));
        character.set_state(of_character);
        feet.set_state(of_feet);
        for _ in 0..3 {
            let before = character;
            let updated = character.update(&world, &Keys::default().with('w').input(false), DT);
            assert!(updated.is_ok() || character == before, "an error changed {stored}");
            let output = updated.unwrap_or(character.output());
            let solved = feet.update(
                &world,
                &output.foot_ik_input(gait::rest_pose().map(|leg| leg.transformed(&output.root))),
                DT,
            );
            assert!(output == { output } && solved.ok() == { solved.ok() }, "NaN from {stored}");
            frames[usize::from(updated.is_ok() && solved.is_ok())] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
    // Only a number near the limit of 1e9 may make an update fail, and two of the seven injected values are.
    assert!(frames[0] * 7 < frames[1] * 2 && frames[1] > 3000, "{frames:?} frames failed and played");
    let future = serde_json::from_value::<CharacterState>(json!({ "v9": {} }));
    assert!(future.unwrap_err().to_string().contains("unknown variant `v9`"));
}

/// The states in the samples: in front of this wall, on it, hanging, topping out, and standing on it.
const SAMPLED_MODES: [Mode; 5] = [Mode::Air, Mode::Climb, Mode::Hang, Mode::Mantle, Mode::Ground];

#[test]
fn version_1_files_load_and_play_on() {
    type Sample = (CharacterConfig, FootIkConfig, Vec<(CharacterState, FootIkState)>);
    let from_text: Sample = serde_json::from_str(include_str!("../../stored/v1/game.json")).unwrap();
    assert_eq!(postcard::from_bytes(include_bytes!("../../stored/v1/game.postcard")).as_ref(), Ok(&from_text));
    let ((config, foot_ik, states), world) =
        (from_text, ParryHost::new(&Level::on_floor([Piece::wall(4.0, 30.0)])).world);
    assert_eq!((config.mover.run_speed, config.climb.wall.speed, foot_ik.probe_above), (4.0, 1.2, Some(0.5)));
    assert_eq!(states.len(), SAMPLED_MODES.len());
    for ((state, of_feet), mode) in states.into_iter().zip(SAMPLED_MODES) {
        // The feet are from a walk up stairs. On a bare floor they come back to the animation.
        let (mut feet, input) = (gait::solver(foot_ik), FootIkInput::new(Pose::IDENTITY, gait::rest_pose()));
        feet.set_state(of_feet);
        let solved = (0..300).map(|_| feet.update(&world, &input, DT).unwrap()).last().unwrap();
        assert_near!(solved.feet[0].offset.length() + solved.pelvis_offset.length(), 0.0, 1e-3);

        let mut character = Character::new(config, Vec3::ZERO).unwrap();
        character.set_state(state);
        assert_eq!(character.output().mode, mode);
        (0..300).for_each(|_| _ = character.update(&world, &Keys::default().with('w').input(false), DT).unwrap());
        assert_near!(character.output().root.position.y, 4.0, 1e-3, "from {mode:?}");
    }
}

#[test]
fn a_roam_restored_at_any_frame_gives_the_same_bits() {
    let level = generated::boulder_field(5);
    let (world, mut bot, mut rig) = (ParryHost::new(&level).world, Bot::new(&level, 5), Setup::default().load(level));
    let frames: Vec<_> =
        (0..3600).map(|_| (rig.character.state(), bot.play(&mut rig, DT).unwrap(), rig.now.output)).collect();
    let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
    for window in frames.windows(8) {
        character.set_state(window[0].0);
        for (_, turn, expected) in window {
            let Turn::Played(input) = turn else { break };
            assert_eq!(character.update(&world, input, DT).as_ref(), Ok(expected));
        }
    }
}

#[test]
fn a_recording_replays_a_roam_with_its_teleports_and_moving_surfaces_from_one_file() {
    let level = generated::moving_blocks(2);
    let (mut bot, mut rig, mut recording, mut outputs) =
        (Bot::new(&level, 2), Setup::default().load(level), Recording::new(), Vec::new());
    while rig.now.time < 65.0 {
        let mut copy = rig.character;
        if let Turn::Played(input) = bot.play(&mut rig, DT).unwrap() {
            outputs.push(Ok(rig.with_world(|world, _| recording.update(&mut copy, world, &input, DT)).unwrap()));
        }
    }
    let file = recording.to_bytes();
    assert!(Recording::from_bytes(&file).unwrap().replay().eq(outputs));
    for damaged in [&file[..file.len() / 2], &file[1..], &[]] {
        assert_eq!(Recording::from_bytes(damaged), Err(ReplayError::Unreadable));
    }
}

#[test]
fn a_recording_with_any_byte_changed_is_refused() {
    let (world, mut recording) = (ParryHost::new(&Level::on_floor([])).world, Recording::new());
    let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
    (0..3).for_each(|_| _ = recording.update(&mut character, &world, &Keys::default().with('w').input(false), DT));
    let file = recording.to_bytes();
    // The last two masks turn the version byte from 3 into 2 and 1.
    for (index, flip) in (0..file.len()).flat_map(|index| [(index, 0x10), (index, 0x01), (index, 0x02)]) {
        let mut damaged = file.clone();
        damaged[index] ^= flip;
        assert_eq!(Recording::from_bytes(&damaged), Err(ReplayError::Unreadable), "byte {index}");
    }
}

#[test]
fn a_recording_keeps_friction_and_fast_surfaces() {
    let level = Level::new([Piece::wall(3.0, 0.1).moving(Vec3::Z * 30.0), Piece::floor(60.0).with_friction(0.2)]);
    let (mut rig, mut recording) = (Setup::default().at(30.0).spawn(level, Vec3::ZERO), Recording::new());
    let input = Keys::default().with('d').input(false);
    let frame = |_| {
        let mut copy = rig.character;
        rig.step(&input);
        Ok(rig.with_world(|world, _| recording.update(&mut copy, world, &input, 1.0 / 30.0)).unwrap())
    };
    let outputs: Vec<_> = (0..9).map(frame).collect();
    assert!(rig.now.feet.z > 8.0 && Recording::from_bytes(&recording.to_bytes()).unwrap().replay().eq(outputs));
}

#[test]
fn a_tape_detects_queries_that_diverge() {
    let (world, mut tape) = (ParryHost::new(&Level::on_floor([])).world, Tape::new());
    let drop_at = |x: f32| RayCast::new([x, 1.0, 0.0], Vec3::NEG_Y, 2.0);
    let answer = tape.record(&world).cast_ray(&drop_at(0.0));
    for (x, expected, verdict) in [(0.0, answer, Ok(())), (0.1, None, Err(ReplayError::Diverged))] {
        let playback = tape.play();
        assert_eq!((playback.cast_ray(&drop_at(x)), playback.finish()), (expected, verdict));
    }
    assert_eq!(tape.play().finish(), Err(ReplayError::Diverged));
}
