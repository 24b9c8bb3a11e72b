//! What each release stored. `write_samples` made the files on its commit, and they must load for ever.

use clamber::packet::{Pack, quantize};
use clamber::replay::{Recording, ReplayError, Tape};
use clamber::smoothing::Spring;
use clamber::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use testbed::samples::{MarkedGames, SavedGame, SavedGames, level_of, marked, play_on};
use testbed::{Level, assert_near};

const MODES: &str = include_str!("../stored/v1/modes.json");

/// A value as a file holds it, so that its floats are the shortest that give the same `f32`.
fn as_json(value: &impl Serialize) -> Value {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// The foot solver's state has another shape in `v2`. A foot's pose, lock and surface, and the pelvis, are all still there.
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
            ("/gait/since_lift", "/stride/since_lift"),
            ("/last/solved", "/last/solved"),
            ("/anchor", "/anchor"),
            ("/folds_back", "/folds_back"),
        ];
        moved.into_iter().for_each(|(from, to)| assert_eq!(old.pointer(from), new.pointer(to), "{from}"));
    }
    assert_kept(&old["pelvis"], &new["pelvis"], "pelvis");
    assert_eq!((&old["detail"], &old["blend"]), (&new["detail"], &new["blend"]));
}

/// Everything in `old` is in the same place in `new`, but for version tags.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, path: &str) {
    let [old, new] = [old, new].map(|value| ["v1", "v2"].into_iter().find_map(|tag| value.get(tag)).unwrap_or(value));
    match (old, new) {
        _ if old.pointer("/feet/0/contact").is_some() && old.get("pelvis").is_some() => assert_feet_kept(old, new),
        (Value::Object(fields), _) => {
            fields.iter().for_each(|(key, field)| assert_kept(field, &new[key], &format!("{path}.{key}")))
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
    assert_eq!(postcard::from_bytes(include_bytes!("../stored/v1/modes.postcard")).as_ref(), Ok(&saved));
    assert_kept(&serde_json::from_str(MODES).unwrap(), &as_json(&saved), "");

    let (config, boxes, games) = saved;
    assert_eq!(games.len(), 45);
    assert_play_on(config, &level_of(&boxes), games);
}

fn assert_play_on(config: CharacterConfig, level: &Level, games: Vec<SavedGame>) {
    for (name, time, state, _, input, later) in games {
        let mut character = Character::new(config, Vec3::ZERO).unwrap();
        character.set_state(state);
        let output = character.output();
        assert!(name.starts_with(&format!("{:?} {:?}", output.mode, output.climb.action)), "{name}");
        assert_near!(play_on(character, level, time, &input).distance(later), 0.0, 1e-3, "{name} at {time} s");
    }
}

const MODES_V2: &str = include_str!("../stored/v2/modes.json");

#[test]
fn a_v2_game_saved_in_any_move_opens_whole_and_plays_on_as_it_did() {
    let saved: MarkedGames = serde_json::from_str(MODES_V2).unwrap();
    assert_eq!(postcard::from_bytes(include_bytes!("../stored/v2/modes.postcard")).as_ref(), Ok(&saved));
    assert_kept(&serde_json::from_str(MODES_V2).unwrap(), &as_json(&saved), "");

    let ((config, boxes, games), marks, _) = saved;
    let in_v2 = &Move::ALL[..=Move::Ladder as usize];
    let is_sampled = |action: &&Move| games.iter().any(|(name, ..)| name.contains(&format!("Some({action:?})")));
    assert_eq!(in_v2.iter().find(|action| !is_sampled(action)), None);
    assert_play_on(config, &marked(level_of(&boxes), &marks), games);
}

#[test]
fn v2_packets_give_the_states_and_inputs_that_were_sent() {
    let ((_, _, games), ..): MarkedGames = serde_json::from_str(MODES_V2).unwrap();
    let mut bytes = &include_bytes!("../stored/v2/modes.packets")[..];
    for (name, _, state, _, input, _) in games {
        assert_eq!(CharacterState::unpack(&mut bytes), Ok(state), "{name}");
        assert_eq!(CharacterInput::unpack(&mut bytes), Ok(quantize(&input)), "{name}");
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
    let mut samples = open_v1_values(serde_json::from_str(include_str!("../stored/v1/values.json")).unwrap());
    check! { samples; ; "Move": [Move; 10], "ReleaseReason": [ReleaseReason; 11] }
    assert_eq!(samples, serde_json::json!({}), "these were not checked");
}

#[test]
fn every_public_value_of_v2_does_too() {
    use pilot::{Link, LinkConfig, MoveSet, PilotConfig, PilotState, Technique, Waypoint};
    let mut samples = open_v1_values(serde_json::from_str(include_str!("../stored/v2/values.json")).unwrap());
    check! {
        samples;
        FigureWeights Forecast Ladder Link LinkConfig MoveSet PilotConfig ReachConfig SwimConfig WallRunConfig WallStick
        Water;
        "Move": Vec<Move>, "PilotState": Vec<PilotState>, "ReleaseReason": Vec<ReleaseReason>,
        "Technique": [Technique; 4], "Waypoint": [Waypoint; 2]
    }
    assert_eq!(samples, serde_json::json!({}), "these were not checked");
}

#[test]
fn a_v2_recording_gives_its_inputs_and_plays_to_its_end() {
    let recording = Recording::from_bytes(include_bytes!("../stored/v2/run.clamber")).unwrap();
    assert!(recording.frames().all(|frame| frame.input.movement == Vec3::NEG_Z && frame.dt == 1.0 / 30.0));
    let heights: Vec<_> = recording.replay().map(|output| output.unwrap().root.position.y).collect();
    // It mantles onto a block 1 high in its first second.
    assert_eq!(heights.len(), 60);
    assert_near!(heights[29], 1.0, 0.03);
}

#[test]
fn an_old_recording_gives_its_inputs_and_plays_as_far_as_it_agrees() {
    let recording = Recording::from_bytes(include_bytes!("../stored/v1/run.clamber")).unwrap();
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
