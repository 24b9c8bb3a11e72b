//! Saving, loading and replaying. The files in `stored/` are from released formats, and must load for ever.

use clamber::replay::{Recording, ReplayError, Tape};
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
    assert_eq!(toml::from_str(include_str!("stored/v1/partial.toml")), Ok(expected));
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

macro_rules! assert_survives {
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
    assert_survives!((config, FootIkConfig::als(), Behavior::new(3).with_duration(1.0)));
    assert_survives!(CharacterInput::default().with_drive(Drive::Progress(0.5)).with_triggers(u64::MAX));
    for state in states(120.0).into_iter().step_by(3) {
        assert_survives!(state);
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
    for state in states(150.0) {
        let (mut stored, mut found) = (serde_json::to_value(state).unwrap(), Vec::new());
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
            let output =
                character.update(&world, &Keys::default().with('w').input(false), DT).unwrap_or(character.output());
            let solved = feet.update(
                &world,
                &output.foot_ik_input(gait::rest_pose().map(|leg| leg.transformed(&output.root))),
                DT,
            );
            assert!(output == { output } && solved.ok() == { solved.ok() }, "NaN from {stored}");
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
    let future = serde_json::from_value::<CharacterState>(json!({ "v2": {} }));
    assert!(future.unwrap_err().to_string().contains("unknown variant `v2`"));
}

/// The states in the samples: in front of this wall, on it, hanging, topping out, and standing on it.
const SAMPLED_MODES: [Mode; 5] = [Mode::Air, Mode::Climb, Mode::Hang, Mode::Mantle, Mode::Ground];

#[test]
fn version_1_files_load_and_play_on() {
    type Sample = (CharacterConfig, FootIkConfig, Vec<(CharacterState, FootIkState)>);
    let from_text: Sample = serde_json::from_str(include_str!("stored/v1/game.json")).unwrap();
    assert_eq!(postcard::from_bytes(include_bytes!("stored/v1/game.postcard")).as_ref(), Ok(&from_text));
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
fn a_tape_notices_other_questions() {
    let (world, mut tape) = (ParryHost::new(&Level::on_floor([])).world, Tape::new());
    let drop_at = |x: f32| RayCast::new([x, 1.0, 0.0], Vec3::NEG_Y, 2.0);
    let answer = tape.record(&world).cast_ray(&drop_at(0.0));
    for (x, expected, verdict) in [(0.0, answer, Ok(())), (0.1, None, Err(ReplayError::Diverged))] {
        let playback = tape.play();
        assert_eq!((playback.cast_ray(&drop_at(x)), playback.finish()), (expected, verdict));
    }
    assert_eq!(tape.play().finish(), Err(ReplayError::Diverged));
}
