//! Wrong calls get a status and a message, and change nothing.

use crate::common::*;
use clamber_c::ClamberStatus::{BadAnswer, BadSize, BadValue, NotInitialized, NullPointer, Ok};
use clamber_c::*;
use std::ffi::CStr;
use std::ptr::{null, null_mut};

#[test]
fn a_bad_update_says_why_and_leaves_the_character_as_it_was() {
    let (mut character, mut output, input) = (character(), sized(), sized::<ClamberCharacterInput>());
    let (before, mut config) = (character.0.clone(), config(1.0));
    let mut update = |world: ClamberWorld, input: ClamberCharacterInput, dt| unsafe {
        clamber_character_update(character.at(), &world, &input, dt, &mut output)
    };
    assert_fails(update(world(0), input, -1.0), BadValue, "`dt` is -1");
    assert_fails(update(world(0), ClamberCharacterInput { size: 0, ..input }, 0.1), BadSize, "`input.size` is 0");
    assert_fails(update(world(0), ClamberCharacterInput { size: 9999, ..input }, 0.1), BadSize, "9999");
    assert_fails(
        update(world(0), ClamberCharacterInput { facing: 3, ..input }, 0.1),
        BadValue,
        "`input.facing` is 3, but must be from 0 to 2",
    );
    assert_fails(update(world(0), ClamberCharacterInput { behavior_count: 1, ..input }, 0.1), NullPointer, "behaviors");
    assert_fails(update(world(0), ClamberCharacterInput { behavior_count: 64, ..input }, 0.1), BadValue, "0 to 63");
    let climb = ClamberClimbOrders { drive: 7, ..input.climb };
    assert_fails(update(world(0), ClamberCharacterInput { climb, ..input }, 0.1), BadValue, "drive");
    assert_fails(update(ClamberWorld { cast_ray: None, ..world(0) }, input, 0.1), NullPointer, "cast_ray");
    assert_fails(update(world(9), input, 0.1), BadAnswer, "`world.sweep_capsule` returned 9");
    assert_fails(update(world(1), input, 0.1), BadAnswer, "hit.distance");
    unsafe {
        assert_fails(
            clamber_character_update(character.at(), &world(0), &input, 0.1, null_mut()),
            NullPointer,
            "`output`",
        );
        assert_fails(
            clamber_character_update(character.at(), null(), &input, 0.1, &mut output),
            NullPointer,
            "`world`",
        );
        assert_fails(
            clamber_character_update(config.at(), &world(0), &input, 0.1, &mut output),
            NotInitialized,
            "`character`",
        );
        assert_fails(
            clamber_character_init(character.at(), 16, config.at(), ClamberVec3::default()),
            BadSize,
            "has 16 bytes",
        );
    }
    assert!(character.0 == before);
}

#[test]
fn every_function_refuses_null() {
    let (zero, [a, b]) = (ClamberVec3::default(), [0, 2]);
    let statuses = unsafe {
        [
            clamber_config_init(null_mut(), 9999, a, 1.0),
            clamber_config_use_preset(null_mut(), a),
            clamber_config_load(null_mut(), null()),
            clamber_config_set(null_mut(), null(), 0.0),
            clamber_config_get(null(), null(), null_mut()),
            clamber_character_init(null_mut(), 9999, null(), zero),
            clamber_character_update(null_mut(), null(), null(), 0.1, null_mut()),
            clamber_character_teleport(null_mut(), null(), zero, zero, null_mut()),
            clamber_character_place(null_mut(), null(), ClamberBody::default(), null_mut()),
            clamber_character_suspend(null_mut()),
            clamber_character_set_config(null_mut(), null()),
            clamber_character_set_heading(null_mut(), zero),
            clamber_character_set_up(null_mut(), zero),
            clamber_character_set_stamina(null_mut(), 1.0),
            clamber_character_shift_origin(null_mut(), zero),
            clamber_climber_init(null_mut(), 9999, null()),
            clamber_climber_update(null_mut(), null(), null(), 0.1, null_mut()),
            clamber_climber_set_config(null_mut(), null()),
            clamber_climber_set_stamina(null_mut(), 1.0),
            clamber_climber_shift_origin(null_mut(), zero),
            clamber_turn_init(null_mut(), 9999, null(), zero),
            clamber_turn_update(null_mut(), null(), null(), 0.1, null_mut()),
            clamber_turn_set_config(null_mut(), null()),
            clamber_foot_ik_init(null_mut(), 9999, config(1.0).at(), null(), b),
            clamber_foot_ik_update(null_mut(), null(), &sized(), 0.1, &mut sized(), null_mut()),
            clamber_foot_ik_set_config(null_mut(), null()),
            clamber_foot_ik_shift_origin(null_mut(), zero),
            clamber_two_bone_solve(null(), null_mut()),
            clamber_two_bone_solve_together(null(), null_mut()),
            clamber_kit_init(null_mut(), 9999, null()),
            clamber_kit_order(null(), a, null_mut()),
            clamber_kit_check(null_mut(), null(), null_mut()),
            clamber_kit_report(null(), null_mut(), null_mut(), 9),
            clamber_recording_update(null_mut(), null_mut(), null(), null(), 0.1, null_mut()),
            clamber_recording_save(null(), null()),
            clamber_character_save(null(), null_mut(), 0, null_mut()),
            clamber_character_load(null_mut(), null(), 0),
            clamber_climber_save(null(), null_mut(), 0, null_mut()),
            clamber_climber_load(null_mut(), null(), 0),
            clamber_turn_save(null(), null_mut(), 0, null_mut()),
            clamber_turn_load(null_mut(), null(), 0),
            clamber_foot_ik_save(null(), null_mut(), 0, null_mut()),
            clamber_foot_ik_load(null_mut(), null(), 0),
            clamber_wall_stick_update(null_mut(), null()),
            clamber_level_of_detail_init(null_mut(), 99999, 0),
            clamber_level_of_detail_advance(null_mut(), 1.0, 1, 0.01, null_mut()),
            clamber_figure_init(null_mut(), 99999, null(), null(), zero, zero),
            clamber_figure_init_human(null_mut(), 99999, null()),
            clamber_figure_init_humanoid(null_mut(), 99999, null(), null(), zero, zero),
            clamber_figure_get_humanoid(null(), null(), null_mut(), null_mut()),
            clamber_animations_init(null_mut(), 99999, null(), 0),
            clamber_one_shot_start(null_mut(), null(), null()),
            clamber_one_shot_update(null_mut(), null(), null(), ClamberPose::default(), 0, 0.1, null_mut()),
            clamber_one_shot_apply(null(), null_mut()),
            clamber_figure_fit(null(), null_mut()),
            clamber_figure_update(null_mut(), null(), null(), 0.1, null_mut(), null_mut(), null_mut()),
            clamber_figure_set_config(null_mut(), null()),
            clamber_figure_shift_origin(null_mut(), zero),
            clamber_figure_save(null(), null_mut(), 0, null_mut()),
            clamber_figure_load(null_mut(), null(), 0),
            clamber_figure_follow_character(null_mut(), null()),
            clamber_figure_follow_climber(null_mut(), null()),
            clamber_figure_get_ragdoll(null(), null_mut()),
            clamber_figure_limp(null(), null(), 0, null_mut()),
            clamber_figure_get_up(null_mut(), null(), 0, zero, null_mut()),
            clamber_character_follow(null_mut(), ClamberPose::default(), zero),
            clamber_character_as_neighbor(null(), 0, null_mut()),
            clamber_input_quantize(null_mut()),
            clamber_input_pack(null(), null_mut(), 0, null_mut()),
            clamber_input_unpack(null_mut(), null(), 0, null_mut()),
            clamber_character_pack(null(), null_mut(), 0, null_mut()),
            clamber_character_unpack(null_mut(), null(), 0, null_mut()),
            clamber_link_finder_init(null_mut(), 99999, null(), null()),
            clamber_link_finder_advance(null_mut(), null(), None, null_mut(), 1, null_mut(), null_mut()),
            clamber_link_rehearse(null(), null(), null(), zero, 0.1, null_mut()),
            clamber_camera_init(null_mut(), 99999, null()),
            clamber_character_camera_input(null(), null_mut()),
            clamber_camera_update(null_mut(), null(), null(), 0.1, null_mut()),
            clamber_camera_set_config(null_mut(), null()),
            clamber_camera_shift_origin(null_mut(), zero),
            clamber_pilot_init(null_mut(), 99999),
            clamber_pilot_update(null_mut(), null(), null(), null(), 0.1, null_mut(), null_mut()),
            clamber_pilot_save(null(), null_mut(), 0, null_mut()),
            clamber_pilot_load(null_mut(), null(), 0),
        ]
    };
    assert_eq!(statuses, [NullPointer; 84]);
    assert_eq!(statuses.len(), include_str!("../../include/clamber.h").matches("ClamberStatus clamber_").count());
}

#[test]
fn settings_are_set_by_name_in_the_hosts_units() {
    let (mut config, mut value) = (config(100.0), 0.0);
    let config = config.at();
    let mut get =
        |name: &CStr| (unsafe { clamber_config_get(config, name.as_ptr(), &mut value) } == Ok).then_some(value);
    let set = |name: &CStr, value: f32| unsafe { clamber_config_set(config, name.as_ptr(), value) };
    let load = |text: &CStr| unsafe { clamber_config_load(config, text.as_ptr()) };
    assert_eq!(
        [set(c"mover.run_speed", 550.0), set(c"foot_ik.locking", 0.0), set(c"climb.ledge.vault_time", 0.5)],
        [Ok; 3]
    );
    assert_eq!(load(c"climb.entry.vault = 'off'\n[body.capsule]\nradius = 34"), Ok);
    assert_fails(set(c"mover.run_sped", 1.0), BadValue, "unknown field `run_sped`");
    assert_fails(set(c"mover.run_speed", -1.0), BadValue, "`mover.run_speed` is -1, but must be from 0");
    assert_fails(set(c"mover.run_speed", f32::NAN), BadValue, "run_speed");
    assert_fails(load(c"climb.entry.vault = 'never'"), BadValue, "`climb.entry.vault`");
    assert_fails(load(c"foot_ik.locking = true\nmover = 3"), BadValue, "mover");
    let names = [
        c"mover.run_speed",
        c"foot_ik.locking",
        c"climb.ledge.vault_time",
        c"body.capsule.radius",
        c"body.capsule.height",
        c"body",
    ];
    assert_eq!(names.map(&mut get), [Some(550.0), Some(0.0), Some(0.5), Some(34.0), Some(180.0), None]);
    assert_eq!(unsafe { clamber_config_use_preset(config, ClamberPreset::AlsFeet as u32) }, Ok);
    assert_eq!(get(c"foot_ik.probe_above"), Some(50.0));
}

#[test]
fn a_behaviour_dashes_and_so_does_an_earlier_copy_of_the_bytes() {
    let dash = ClamberBehavior { duration: 0.1, velocity: ClamberVec3 { x: 0.0, y: 0.0, z: 10.0 }, ..sized() };
    let input = ClamberCharacterInput { behaviors: &dash, behavior_count: 1, triggers: 1, ..sized() };
    let (mut character, mut output) = (character(), sized::<ClamberCharacterOutput>());
    let mut copy = Memory(character.0.clone());
    for memory in [character.at(), copy.at()] {
        assert_eq!(unsafe { clamber_character_update(memory, &world(0), &input, 0.2, &mut output) }, Ok);
        assert!(
            (output.root.position.z + 1.0).abs() < 1e-4
                && output.events.happened & ClamberEvent::BehaviorEntered as u32 != 0
        );
    }
}

#[test]
fn each_behaviour_of_an_array_has_its_own_trigger() {
    let behaviors = [0, 1].map(|trigger| ClamberBehavior { trigger, duration: 1.0, ..sized() });
    let input = ClamberCharacterInput { behaviors: behaviors.as_ptr(), behavior_count: 2, triggers: 1 << 1, ..sized() };
    let mut output = sized::<ClamberCharacterOutput>();
    assert_eq!(unsafe { clamber_character_update(character().at(), &world(0), &input, 0.1, &mut output) }, Ok);
    assert_eq!(output.behavior, 1);
}

#[test]
fn a_struct_from_another_header_is_refused_and_nothing_is_written() {
    let windy = ClamberCharacterInput { force: ClamberVec3 { x: 9.0, y: 0.0, z: 0.0 }, ..sized() };
    let update = |input: ClamberCharacterInput, output: &mut ClamberCharacterOutput| unsafe {
        clamber_character_update(character().at(), &world(0), &input, 0.1, output)
    };
    let mut output = sized::<ClamberCharacterOutput>();
    for change in [-8, 8] {
        let input = ClamberCharacterInput { size: windy.size.strict_add_signed(change), ..windy };
        let words = format!("`input.size` is {}, but must be {}", input.size, windy.size);
        assert_fails(update(input, &mut output), BadSize, &words);
        let mut other = ClamberCharacterOutput { size: output.size.strict_add_signed(change), mode: 77, ..output };
        assert_fails(update(windy, &mut other), BadSize, "build with the header of clamber");
        assert_eq!(other.mode, 77);
    }
    assert_eq!(update(windy, &mut output), Ok);
    assert!(output.body.velocity.x > 0.8 && output.size as usize == size_of_val(&output));
}
