//! Saving and loading a game.

use crate::common::*;
use clamber_c::ClamberStatus::{BadSize, BadValue, NotInitialized, Ok};
use clamber_c::*;
use std::ptr::null_mut;

fn fall(character: &mut Memory, input: ClamberCharacterInput) -> ClamberCharacterOutput {
    let mut output = sized();
    assert_eq!(unsafe { clamber_character_update(character.at(), &world(0), &input, 0.1, &mut output) }, Ok);
    output
}

fn saved(character: &mut Memory) -> Vec<u8> {
    let mut length = 0;
    assert_eq!(unsafe { clamber_character_save(character.at(), null_mut(), 0, &mut length) }, Ok);
    let mut bytes = vec![0; length as usize];
    assert_fails(
        unsafe { clamber_character_save(character.at(), bytes.as_mut_ptr(), length - 1, &mut length) },
        BadSize,
        "needs",
    );
    assert_eq!(unsafe { clamber_character_save(character.at(), bytes.as_mut_ptr(), length, &mut length) }, Ok);
    bytes
}

fn load(character: &mut Memory, bytes: &[u8]) -> ClamberStatus {
    unsafe { clamber_character_load(character.at(), bytes.as_ptr(), bytes.len() as u32) }
}

#[test]
fn a_packet_gives_the_server_the_input_that_was_played_and_the_client_the_state() {
    let vector = |x: f32| ClamberVec3 { x, y: 0.25 * x, z: -0.5 * x };
    let mut played = ClamberCharacterInput {
        movement: vector(0.3),
        look: vector(7.0),
        facing: 2,
        jump: 1,
        triggers: 5,
        impulse: vector(3.0),
        ..sized()
    };
    (played.climb.grab, played.climb.forbids, played.climb.drive, played.climb.drive_progress) = (1, 6, 1, 0.4);
    let (mut received, mut bytes, mut length, mut used) = (sized(), [0; CLAMBER_MAX_PACKED_CHARACTER as usize], 0, 0);
    let (mut server, mut client) = (character(), character());
    unsafe {
        assert_eq!(clamber_input_quantize(&mut played), Ok);
        assert_eq!((played.movement.x, played.look.x, played.climb.forbids, played.facing), (153.0 / 511.0, 1.0, 6, 2));
        assert_fails(clamber_input_pack(&played, bytes.as_mut_ptr(), 4, &mut length), BadValue, "long enough");
        assert_eq!(clamber_input_pack(&played, bytes.as_mut_ptr(), CLAMBER_MAX_PACKED_INPUT, &mut length), Ok);
        assert_eq!((clamber_input_unpack(&mut received, bytes.as_ptr(), 200, &mut used), used), (Ok, length));
        assert_eq!(format!("{received:?}"), format!("{played:?}"));

        fall(&mut server, received);
        assert_eq!(
            clamber_character_pack(server.at(), bytes.as_mut_ptr(), CLAMBER_MAX_PACKED_CHARACTER, &mut length),
            Ok
        );
        assert_fails(clamber_character_unpack(client.at(), bytes.as_ptr(), length - 1, null_mut()), BadValue, "whole");
        assert_eq!(clamber_character_unpack(client.at(), bytes.as_ptr(), length, null_mut()), Ok);
    }
    assert_eq!(saved(&mut client), saved(&mut server));
}

#[test]
fn a_loaded_character_plays_on_as_the_saved_one_does() {
    let (mut original, mut loaded) = (character(), character());
    fall(&mut original, ClamberCharacterInput { impulse: ClamberVec3 { x: 3.0, y: 0.0, z: 0.0 }, ..sized() });
    assert_eq!(load(&mut loaded, &saved(&mut original)), Ok);
    let [expected, found] = [&mut original, &mut loaded].map(|character| fall(character, sized()).body);
    assert!(found == expected && (found.pose.position.x - 0.6).abs() < 1e-5);
}

#[test]
fn bytes_that_are_damaged_raw_or_of_another_type_are_refused() {
    let (mut character, mut turn) = (character(), Memory::new(clamber_turn_size()));
    let (before, bytes) = (character.0.clone(), saved(&mut character));
    for index in 13..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 4;
        assert_fails(load(&mut character, &damaged), BadValue, "damaged");
        assert_fails(load(&mut character, &bytes[..index]), BadValue, "cut short");
    }
    assert_fails(load(&mut character, &before[1..]), BadValue, "did not come from a save function");
    assert!(character.0 == before);
    unsafe {
        let forward = ClamberVec3 { x: 1.0, y: 0.0, z: 0.0 };
        assert_eq!(clamber_turn_init(turn.at(), clamber_turn_size(), config(1.0).at(), forward), Ok);
        assert_fails(
            clamber_turn_load(turn.at(), bytes.as_ptr(), bytes.len() as u32),
            BadValue,
            "not saved from a `turn`",
        );
    }
}

#[test]
fn an_objects_bytes_from_another_build_are_refused() {
    let mut character = character();
    // The build's id follows the tag.
    character.0[1 + 8] ^= 1;
    assert_fails(unsafe { clamber_character_suspend(character.at()) }, NotInitialized, "another build");
}
