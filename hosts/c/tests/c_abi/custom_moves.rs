//! A game's own move that is set up badly, or returns bad values. `moves/zip_line.c` is a valid one.

use crate::common::*;
use clamber_c::ClamberStatus::{BadAnswer, BadValue, NullPointer, Ok};
use clamber_c::*;
use std::ffi::c_void;

/// What `propose` and `step` return, and the speed that they ask for.
struct Script {
    propose: u32,
    step: u32,
    speed: f32,
}

unsafe extern "C" fn propose(
    user: *mut c_void,
    _: *mut c_void,
    _: *const ClamberSituation,
    _: *mut ClamberMoveAnswer,
) -> u32 {
    unsafe { (*user.cast::<Script>()).propose }
}

unsafe extern "C" fn step(
    user: *mut c_void,
    state: *mut c_void,
    _: *const ClamberSituation,
    answer: *mut ClamberMoveAnswer,
) -> u32 {
    unsafe {
        *state.cast::<u32>() += 1;
        (*answer).velocity.x = (*user.cast::<Script>()).speed;
        (*user.cast::<Script>()).step
    }
}

fn custom(script: &Script, state: *mut u32) -> ClamberCustomMove {
    let (user, state) = (std::ptr::from_ref(script).cast_mut().cast(), state.cast());
    ClamberCustomMove { user, state, state_size: 4, propose: Some(propose), step: Some(step), ..sized() }
}

fn update(character: &mut Memory, custom: ClamberCustomMove) -> ClamberStatus {
    let input = ClamberCharacterInput { moves: &custom, move_count: 1, ..sized() };
    unsafe { clamber_character_update(character.at(), &world(0), &input, 0.01, &mut sized()) }
}

#[test]
fn a_bad_move_or_answer_is_refused_and_changes_neither_state() {
    let (mut character, mut steps, valid) = (character(), 0, Script { propose: 0, step: 0, speed: 1.0 });
    let state = &raw mut steps;
    assert_fails(
        update(&mut character, custom(&Script { propose: 99, step: 0, speed: 0.0 }, state)),
        BadAnswer,
        "`moves.propose` returned 99",
    );
    assert_eq!([(); 2].map(|()| update(&mut character, custom(&valid, state))), [Ok; 2]);
    let (before, valid) = (character.0.clone(), custom(&valid, state));
    for (bad, status, words) in [
        (custom(&Script { propose: 0, step: 9, speed: 1.0 }, state), BadAnswer, "`moves.step` returned 9"),
        (custom(&Script { propose: 0, step: 0, speed: f32::NAN }, state), BadValue, "next.velocity"),
        (ClamberCustomMove { step: None, ..valid }, NullPointer, "step"),
        (ClamberCustomMove { state: std::ptr::null_mut(), ..valid }, NullPointer, "state"),
        (ClamberCustomMove { state_size: 257, ..valid }, BadValue, "to 256"),
        (ClamberCustomMove { point_count: 1, ..valid }, BadValue, "from 12"),
    ] {
        assert_fails(update(&mut character, bad), status, words);
        assert!(character.0 == before && unsafe { *state } == 1);
    }
}

#[test]
fn a_climber_alone_runs_a_move_too() {
    let (mut climber, mut steps, script) =
        (Memory::new(clamber_climber_size()), 0, Script { propose: 0, step: 0, speed: 2.0 });
    let (mut first, mut output) = (sized::<ClamberCharacterOutput>(), sized::<ClamberClimberOutput>());
    unsafe {
        assert_eq!(clamber_character_update(character().at(), &world(0), &sized(), 0.0, &mut first), Ok);
        assert_eq!(clamber_climber_init(climber.at(), clamber_climber_size(), config(1.0).at()), Ok);
        let custom = custom(&script, &raw mut steps);
        let input = ClamberClimberInput { body: first.body, moves: &custom, move_count: 1, ..sized() };
        for _ in 0..11 {
            assert_eq!(clamber_climber_update(climber.at(), &world(0), &input, 0.01, &mut output), Ok);
        }
    }
    assert_eq!((steps, output.climb.custom, output.mode), (10, 0, ClamberMode::Custom as u32));
    assert!((output.body.pose.position.x - 0.2).abs() < 1e-5);
}

#[test]
fn a_climber_hands_back_what_is_left_of_its_jump_buffer() {
    // Jump is pressed in frame 1, and the move finishes 0.05 s later. A buffer of zero means 0.12 s.
    for (jump_buffer, left) in [(0.0, 0.07), (0.5, 0.45), (0.02, 0.0)] {
        let (mut climber, mut steps) = (Memory::new(clamber_climber_size()), 0);
        let (mut first, mut output) = (sized::<ClamberCharacterOutput>(), sized::<ClamberClimberOutput>());
        unsafe {
            assert_eq!(clamber_character_update(character().at(), &world(0), &sized(), 0.0, &mut first), Ok);
            assert_eq!(clamber_climber_init(climber.at(), clamber_climber_size(), config(1.0).at()), Ok);
            for frame in 0..=6 {
                let next = if frame == 6 { ClamberNext::Finish } else { ClamberNext::Continue };
                let script = Script { propose: 0, step: next as u32, speed: 0.0 };
                let (custom, jump) = (custom(&script, &raw mut steps), u32::from(frame == 1));
                let input = ClamberClimberInput {
                    body: first.body,
                    moves: &custom,
                    move_count: 1,
                    jump,
                    jump_buffer,
                    ..sized()
                };
                assert_eq!(clamber_climber_update(climber.at(), &world(0), &input, 0.01, &mut output), Ok);
            }
        }
        assert_eq!(output.control, ClamberControl::HandBack as u32);
        assert!((output.jump_wanted_for - left).abs() < 1e-5, "{jump_buffer}: {}", output.jump_wanted_for);
    }
}
