//! What each release stored. `write_samples` made the files, and they must load for ever.

use clamber::behavior::{BehaviorInput, BehaviorMachine};
use clamber::packet::{Pack, quantize};
use clamber::replay::{Recording, ReplayError, Tape};
use clamber::smoothing::Spring;
use clamber::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use testbed::samples::{MarkedGames, SavedGame, SavedGames, level_of, marked, play_on, pushed_input};
use testbed::{Level, assert_near};

const MODES: &str = include_str!("../../stored/v1/modes.json");

/// A value as a file holds it, so that its floats are the shortest that give the same `f32`.
fn as_json(value: &impl Serialize) -> Value {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// The foot solver's state had another shape in `v1`. A foot's pose, lock and surface, and the pelvis, are all still there.
fn assert_feet_kept(old: &Value, new: &Value) {
    let feet = old["feet"].as_array().unwrap();
    assert_eq!(feet.len(), new["feet"].as_array().unwrap().len());
    for (old, new) in feet.iter().zip(new["feet"].as_array().unwrap()) {
        let moved = [
            ("/lift", "/placement/lift"),
            ("/tilt", "/placement/tilt"),
            ("/lock/shift", "/placement/shift"),
            ("/lock/twist", "/placement/twist"),
            ("/lock/phase/held", "/lock/held"),
            ("/contact/planted", "/planted"),
            ("/last/solved", "/last/solved"),
            ("/anchor", "/anchor"),
        ];
        moved.into_iter().for_each(|(from, to)| assert_eq!(old.pointer(from), new.pointer(to), "{from}"));
    }
    assert_kept(&old["pelvis"], &new["pelvis"], "pelvis");
    assert_eq!((&old["detail"], &old["blend"]), (&new["detail"], &new["blend"]));
}

/// What `v1` and `v2` held of the solvers' internals, which no game can observe: stall detectors, a search's cursor, a
/// swing's plan, what was learnt of a stride or of the ground ahead, and the side that a joint
/// folded to. The climber's limb targets are now a figure's, which places them again from the move.
const INTERNALS: &str = "headway search limbs carriage swing stride spare aloft tiptoe grade lead folds_back was_fresh \
    step tread looks_in grips straightened";

/// Everything else in `old` is in the same place in the durable part of `new`.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, path: &str) {
    let old = ["/v1", "/v2", "/v3/durable"].into_iter().find_map(|tag| old.pointer(tag)).unwrap_or(old);
    let new = new.pointer("/v3/durable").unwrap_or(new);
    if let Some(has_crossed) = old.pointer("/search/has_crossed") {
        assert_eq!(has_crossed, &new["has_crossed"], "at {path}");
    }
    match (old, new) {
        _ if old.pointer("/feet/0/contact").is_some() && old.get("pelvis").is_some() => assert_feet_kept(old, new),
        // A pilot's stage that held only a stall detector.
        (Value::Object(stage), Value::String(name)) => assert!(stage[name].get("stalled_for").is_some(), "at {path}"),
        (Value::Object(fields), _) => {
            let is_dropped = |key: &str| new.get(key).is_none() && INTERNALS.split(' ').any(|name| name == key);
            for (key, field) in fields.iter().filter(|(key, _)| !is_dropped(key)) {
                assert_kept(field, &new[key], &format!("{path}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, path));
        }
        _ => assert_eq!(old, new, "at {path}"),
    }
}

#[test]
fn a_game_saved_in_any_mode_and_phase_opens_whole_and_plays_on_as_it_did() {
    let saved: SavedGames = serde_json::from_str(MODES).unwrap();
    assert_eq!(postcard::from_bytes(include_bytes!("../../stored/v1/modes.postcard")).as_ref(), Ok(&saved));
    assert_kept(&serde_json::from_str(MODES).unwrap(), &as_json(&saved), "");

    let (config, boxes, games) = saved;
    assert_eq!(games.len(), 45);
    assert_play_on(config, &level_of(&boxes), games, |_| false);
}

/// A search for the next hold starts over in a rebuilt state, so the same path is taken up to this many frames later.
const MAX_SEARCH_DELAY: usize = 3;

fn assert_play_on(
    config: CharacterConfig,
    level: &Level,
    games: Vec<SavedGame>,
    was_searching: impl Fn(usize) -> bool,
) {
    for (index, (name, time, state, _, input, later)) in games.into_iter().enumerate() {
        let mut character = Character::new(config, Vec3::ZERO).unwrap();
        character.set_state(state);
        let output = character.output();
        assert!(name.starts_with(&format!("{:?} {:?}", output.mode, output.climb.action)), "{name}");
        let frames = 1 + if was_searching(index) { MAX_SEARCH_DELAY } else { 0 };
        let off_by = play_on(character, level, time, input).take(frames).map(|soles| soles.distance(later));
        assert_near!(off_by.fold(f32::MAX, f32::min), 0.0, 1e-3, "{name} at {time} s");
    }
}

const MODES_V2: &str = include_str!("../../stored/v2/modes.json");

#[test]
fn a_v2_game_saved_in_any_move_opens_whole_and_plays_on_as_it_did() {
    let saved: MarkedGames = serde_json::from_str(MODES_V2).unwrap();
    assert_eq!(postcard::from_bytes(include_bytes!("../../stored/v2/modes.postcard")).as_ref(), Ok(&saved));
    let file: Value = serde_json::from_str(MODES_V2).unwrap();
    assert_kept(&file, &as_json(&saved), "");

    assert_packets_hold(include_bytes!("../../stored/v2/modes.packets"), &saved);
    assert_every_move_plays_on(saved, |game| file[0][2][game][2]["v2"]["climb"]["search"]["stage"] == "running");
}

#[test]
fn a_v2_figure_that_hangs_has_its_hands_on_the_lip_from_its_first_frame() {
    let ((config, boxes, games), marks, figures): MarkedGames = serde_json::from_str(MODES_V2).unwrap();
    let world = testbed::ParryHost::new(&marked(level_of(&boxes), &marks)).world;
    let rig = FigureRig::human(&Axes::Y_UP, config.body.capsule.height).unwrap();
    let mut hangs = games.iter().zip(figures).filter(|((name, ..), _)| name.starts_with("Hang Some(Hang)")).peekable();
    assert!(hangs.peek().is_some());
    for ((name, _, state, ..), saved) in hangs {
        let mut character = Character::new(config, Vec3::ZERO).unwrap();
        character.set_state(*state);
        let mut figure = Figure::new(rig, FootIkConfig::default()).unwrap();
        figure.set_state(saved);
        let output = character.output();
        let posed = figure.update(&world, &output.figure_input(), 1.0 / 60.0).unwrap();
        // A hanger's hands are over its head, where a stander's are at its hips.
        let over_head =
            posed.joints[figure::Joint::LeftWrist].position.y - posed.joints[figure::Joint::Head].position.y;
        assert!(over_head > 0.0, "{name}: {over_head}");
    }
}

#[test]
fn a_v3_game_saved_in_any_move_opens_whole_and_plays_on_as_it_did() {
    let (text, bytes) = (include_str!("../../stored/v3/modes.json"), include_bytes!("../../stored/v3/modes.postcard"));
    let saved: MarkedGames = serde_json::from_str(text).unwrap();
    assert_eq!(postcard::from_bytes(bytes).as_ref(), Ok(&saved));
    assert_ne!(postcard::to_allocvec(&saved).unwrap(), bytes, "they should not be of this layout");
    assert_kept(&serde_json::from_str(text).unwrap(), &as_json(&saved), "");

    assert_packets_hold(include_bytes!("../../stored/v3/modes.packets"), &saved);
    assert_eq!(CharacterInput::unpack(&mut &include_bytes!("../../stored/v3/input.packet")[..]), Ok(pushed_input()));
    assert_every_move_plays_on(saved, |_| false);
}

fn assert_every_move_plays_on(((config, boxes, games), marks, _): MarkedGames, was_searching: impl Fn(usize) -> bool) {
    let since_v2 = &Move::ALL[..=Move::Ladder as usize];
    let is_sampled = |action: &&Move| games.iter().any(|(name, ..)| name.contains(&format!("Some({action:?})")));
    assert_eq!(since_v2.iter().find(|action| !is_sampled(action)), None);
    assert_play_on(config, &marked(level_of(&boxes), &marks), games, was_searching);
}

fn assert_packets_hold(mut bytes: &[u8], ((_, _, games), ..): &MarkedGames) {
    for (name, _, state, _, input, _) in games {
        assert_eq!(CharacterState::unpack(&mut bytes), Ok(*state), "{name}");
        assert_eq!(CharacterInput::unpack(&mut bytes), Ok(quantize(input)), "{name}");
    }
    assert!(bytes.is_empty());
}

fn assert_opens<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(name: &str, samples: &mut Value) {
    let sample = samples.as_object_mut().unwrap().remove(name).expect(name);
    let hex = sample["postcard"].as_str().unwrap();
    let bytes: Vec<u8> =
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
    let from_text: T = serde_json::from_value(sample["json"].clone()).expect(name);
    let (from_bytes, rest): (T, _) = postcard::take_from_bytes(&bytes).expect(name);
    assert_eq!((&from_bytes, rest), (&from_text, &[][..]), "{name}");
    assert_kept(&sample["json"], &as_json(&from_text), name);
}

macro_rules! check {
    ($samples:ident; $($name:ident)*; $($other:literal: $type:ty),*) => {
        $(assert_opens::<$name>(stringify!($name), &mut $samples);)*
        $(assert_opens::<$type>($other, &mut $samples);)*
    };
}

/// Opens, and takes out, the values of every type that `v1` could store.
fn open_v1_values(mut samples: Value) -> Value {
    use {conformance::KitConfig, two_bone::Goal, two_bone::Limb};
    check! {
        samples;
        Axes Behavior BehaviorInput BehaviorMachine Body BodyConfig Capsule CharacterConfig CharacterInput
        CharacterState ClimbConfig ClimbInput ClimbState EntryConfig FootIkConfig Goal Ground Hit KitConfig LedgeConfig
        LegInput LegPose Limb LimbConfig MoverConfig MoverInput MoverState Overlap Permissions Pose StaminaConfig
        Surface SurfaceId Tape TurnConfig TurnInput TurnState WallConfig;
        "Allows": [Allows; 6], "Detail": [Detail; 3], "Drive": [Drive; 3], "Entry": [Entry; 3], "Facing": [Facing; 3],
        "FootIkState": FootIkState<4>,
        "Spring": Spring<f32>, "Sweep": [Sweep; 3], "Travel": [Travel; 2]
    }
    samples
}

#[test]
fn every_public_value_opens_whole_from_text_and_from_binary() {
    let mut samples = open_v1_values(serde_json::from_str(include_str!("../../stored/v1/values.json")).unwrap());
    check! { samples; ; "Move": [Move; 10], "ReleaseReason": [ReleaseReason; 11] }
    assert_eq!(samples, serde_json::json!({}), "these were not checked");
}

/// The same for `v2`.
fn open_v2_values(samples: Value) -> Value {
    use pilot::{Link, LinkConfig, MoveSet, PilotConfig, PilotState, Technique, Waypoint};
    let mut samples = open_v1_values(samples);
    check! {
        samples;
        FigureWeights Forecast Ladder Link LinkConfig MoveSet PilotConfig ReachConfig SwimConfig WallRunConfig WallStick
        Water;
        "Move": Vec<Move>, "PilotState": Vec<PilotState>, "ReleaseReason": Vec<ReleaseReason>,
        "Technique": [Technique; 4], "Waypoint": [Waypoint; 2]
    }
    samples
}

#[test]
fn every_public_value_of_v2_does_too() {
    let samples = open_v2_values(serde_json::from_str(include_str!("../../stored/v2/values.json")).unwrap());
    assert_eq!(samples, serde_json::json!({}), "these were not checked");
}

#[test]
fn every_public_value_of_v3_does_too() {
    use moves::scripted::ScriptState;
    let mut samples = open_v2_values(serde_json::from_str(include_str!("../../stored/v3/values.json")).unwrap());
    check! { samples; CameraConfig CameraInput OneShot PushConfig ScriptState Strain; }
    assert_eq!(samples, serde_json::json!({}), "these were not checked");
}

#[test]
fn a_recording_of_v2_or_v3_gives_its_inputs_and_plays_to_its_end() {
    for bytes in [&include_bytes!("../../stored/v2/run.clamber")[..], include_bytes!("../../stored/v3/run.clamber")] {
        let recording = Recording::from_bytes(bytes).unwrap();
        assert!(recording.frames().all(|frame| frame.input.movement == Vec3::NEG_Z && frame.dt == 1.0 / 30.0));
        let heights: Vec<_> = recording.replay().map(|output| output.unwrap().root.position.y).collect();
        // It mantles onto a block 1 high in its first second.
        assert_eq!(heights.len(), 60);
        assert_near!(heights[29], 1.0, 0.03);
    }
}

#[test]
fn an_old_recording_gives_its_inputs_and_plays_as_far_as_it_agrees() {
    let recording = Recording::from_bytes(include_bytes!("../../stored/v1/run.clamber")).unwrap();
    let frames: Vec<_> = recording.frames().collect();
    assert!(
        frames.len() == 60 && frames.iter().all(|frame| frame.input.movement == Vec3::NEG_Z && frame.dt == 1.0 / 30.0)
    );
    assert_eq!([29, 30].map(|frame| frames[frame].config.body.step_height), [0.4, 0.0]);

    // It mantles onto a block. Then it runs 1.77 at a kerb, which the first release wrongly walked onto:
    // 1.77 / 4 + 4 / (2 × 30) = 0.51 s, so it meets it in that run's 16th frame.
    let results: Vec<_> = recording.replay().collect();
    assert_near!(results[29].unwrap().root.position.y, 1.0, 0.03);
    assert_eq!(recording.parted_at(), Some(30 + 15));
    assert!(
        results[..45].iter().all(Result::is_ok)
            && results[45..].iter().all(|result| *result == Err(ReplayError::Diverged))
    );
    assert_eq!(Recording::from_bytes(&recording.to_bytes()).as_ref(), Ok(&recording));
}
