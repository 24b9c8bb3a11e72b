//! Inputs and states, packed for a network.

use clamber::packet::{Pack, quantize};
use clamber::*;
use fastrand::Rng;
use testbed::bot::Bot;
use testbed::{Level, Random, Setup, generated, harbour, town};

/// Recomputes a state packet's checksum.
fn reseal(packet: &mut [u8]) {
    let checksum = crc32fast::hash(&[&packet[..3], &packet[7..]].concat());
    packet[3..7].copy_from_slice(&checksum.to_le_bytes());
}

pub fn packed<T: Pack>(value: &T) -> Vec<u8> {
    value.pack(&mut vec![0xFF; T::MAX_PACKED]).unwrap().to_vec()
}

/// A random input such as a player's controls can produce, using the first eight triggers.
fn players_input(rng: &mut Rng) -> CharacterInput {
    let mut vector = |size: f32| rng.direction() * size * rng.f32();
    let sticks = CharacterInput::default().with_movement(vector(1.0)).with_wall_movement(vector(1.0).truncate());
    let mut input = sticks.with_look(vector(50.0)).with_triggers(rng.u8(..).into());
    input.facing = [Facing::Movement, Facing::Camera, Facing::Aim][rng.usize(..3)];
    [input.sprint, input.crouch, input.grab, input.request, input.jump] = [(); 5].map(|()| rng.bool());
    [input.jump_held, input.jump_away, input.let_go, input.stop_behavior] = [(); 4].map(|()| rng.bool());
    let allowed = &mut input.permissions;
    [allowed.climb, allowed.hang, allowed.mantle, allowed.vault] = [(); 4].map(|()| rng.bool());
    input
}

fn states(level: Level, seed: u64, seconds: f64) -> Vec<(CharacterState, CharacterOutput)> {
    let (mut bot, mut states) = (Bot::new(&level, seed), Vec::new());
    let mut rig = Setup::default().load(level);
    while rig.now.time < seconds {
        bot.play(&mut rig, 1.0 / 60.0).unwrap();
        states.push((rig.character.state(), rig.now.output));
    }
    states
}

#[test]
fn a_players_input_takes_sixteen_bytes_and_is_within_half_a_quantisation_step() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5000 {
        let input = players_input(&mut rng);
        let (bytes, played) = (packed(&input), quantize(&input));
        assert!(bytes.len() <= 16, "{input:?}");
        assert_eq!((CharacterInput::unpack(&mut &bytes[..]), quantize(&played)), (Ok(played), played));
        assert!(played.movement.abs_diff_eq(input.movement, 0.501 / 511.0));
        assert!(played.wall_movement.abs_diff_eq(input.wall_movement, 0.501 / 127.0));
        assert!(played.look.normalize().distance(input.look.normalize()) < 0.71 / 2047.0);
        assert_eq!(
            played.with_movement(input.movement).with_wall_movement(input.wall_movement).with_look(input.look),
            input
        );
    }
}

#[test]
fn both_ends_play_the_same_look_however_short_it_is() {
    for length in [1e-37, 1e-38, 1e-40, 1e-42] {
        let input = CharacterInput::default().with_look(Vec3::new(0.6, 0.0, -0.8) * length);
        assert_eq!(CharacterInput::unpack(&mut &packed(&input)[..]), Ok(quantize(&input)), "{length}");
        assert!(quantize(&input).look.abs_diff_eq(Vec3::new(0.75, 0.0, -1.0), 2e-3), "{length}");
    }
}

#[test]
fn a_games_own_pushes_are_exact_and_a_long_stick_keeps_its_direction() {
    let tiny = |at: f32| Vec3::new(at, at + 1.0, at + 2.0) * 1e-20;
    let input =
        players_input(&mut Rng::with_seed(1)).with_triggers(u64::MAX).with_drive(Drive::Displacement(tiny(1.0)));
    let input = input.with_impulse(tiny(4.0)).with_force(tiny(7.0)).with_displacement(tiny(10.0));
    let input = input.with_added_velocity(tiny(13.0));
    assert_eq!(CharacterInput::unpack(&mut &packed(&input)[..]), Ok(quantize(&input)));
    assert_eq!(quantize(&input).force, tiny(7.0));
    assert_eq!(quantize(&input.with_movement([-7.0, 0.0, 1.0])).movement, Vec3::new(-1.0, 0.0, 1.0 / 7.0));
    assert_eq!(
        input.with_look(Vec3::NAN).pack(&mut [0; CharacterInput::MAX_PACKED]).unwrap_err().field(),
        "input.look"
    );
}

/// Bytes of overhead: a length, a checksum, a layout tag, and the flags that describe the exact part.
const FRAMING: usize = 2 + 4 + 4 + 2;

#[test]
fn every_state_round_trips_exactly_and_a_walking_one_takes_160_bytes_plus_framing() {
    let levels = [generated::boulder_field(1), town::street(1), harbour::level(1), town::moving_street(1)];
    let (mut buffer, mut walking, mut stood_on) = ([0; CharacterState::MAX_PACKED], 0, None);
    // Per mode: x is the total bytes, and y the number of states.
    let mut sizes = std::collections::BTreeMap::<&str, Vec2>::new();
    for (number, level) in levels.into_iter().enumerate() {
        for (state, output) in states(level, 1, 60.0) {
            let (mut length, mut back) = (0, None);
            let allocations = allocation_counter::measure(|| {
                let mut bytes = state.pack(&mut buffer).unwrap();
                (length, back) = (bytes.len(), CharacterState::unpack(&mut bytes).ok());
            });
            assert_eq!(allocations.count_total, 0);
            // Compared as text, since `==` treats 0.0 and -0.0 as equal.
            assert_eq!(format!("{:?}", back.unwrap()), format!("{state:?}"));
            let is_walking = output.mode == Mode::Ground;
            let surface = output.ground.map(|ground| ground.surface);
            // In the frame of a step onto another piece, the state holds the poses of both: up to 7 floats and an id more.
            let second_pose = if std::mem::replace(&mut stood_on, surface) == surface { 0 } else { 32 };
            if is_walking {
                assert!(length <= 160 + FRAMING + second_pose, "{length} bytes on level {number}: {state:?}");
                walking += 1;
            }
            *sizes.entry(output.mode.name()).or_default() += Vec2::new(length as f32, 1.0);
        }
    }
    assert!(walking > 1500, "{walking}");
    // A climb adds its own body, the wall's normal and a velocity: 16 floats of 4 bytes.
    let mean = |mode: &str| sizes[mode].x / sizes[mode].y;
    assert!(
        mean("climb") <= mean("ground") + 64.0,
        "{:?}",
        sizes.keys().map(|mode| (mode, mean(mode))).collect::<Vec<_>>()
    );
}

#[test]
fn packets_can_be_concatenated_and_carry_their_type() {
    let (state, input) = (states(town::street(1), 1, 1.0)[59].0, CharacterInput::default().with_jump(true));
    let bytes = [packed(&input), packed(&state)].concat();
    let mut rest = &bytes[..];
    assert_eq!(
        CharacterState::unpack(&mut rest).unwrap_err().to_string(),
        "`bytes` must be a packet of the type that is asked for"
    );
    assert_eq!((CharacterInput::unpack(&mut rest), CharacterState::unpack(&mut rest)), (Ok(input), Ok(state)));
    assert!(rest.is_empty());
    assert_eq!(
        CharacterInput::unpack(&mut &[4, 0, 0, 0][..]).unwrap_err().to_string(),
        "`bytes` must be a packet of version 2 or 3"
    );
    assert_eq!(state.pack(&mut [0; 20]).unwrap_err().field(), "buffer");
}

#[test]
fn each_controller_alone_can_be_sent() {
    let body = BodyConfig::default();
    let mover =
        Mover::new(body, MoverConfig::default(), Body::standing(&body, [1.5, 2.0, 3.0], Vec3::X)).unwrap().state();
    let climb = ClimbController::new(body, ClimbConfig::default()).unwrap().state();
    let turn = TurnSmoother::new(Axes::Y_UP, TurnConfig::default(), Vec3::X).unwrap().state();
    assert_eq!(Pack::unpack(&mut &packed(&mover)[..]), Ok(mover));
    assert_eq!(Pack::unpack(&mut &packed(&climb)[..]), Ok(climb));
    assert_eq!(Pack::unpack(&mut &packed(&turn)[..]), Ok(turn));
}

#[test]
fn damaged_bytes_are_refused_and_forged_ones_never_give_nan() {
    let (level, mut rng, mut refused) = (town::street(2), Rng::with_seed(1), 0);
    let world = testbed::ParryHost::new(&level).world;
    let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
    for (state, _) in states(level, 2, 60.0) {
        let mut bytes = packed(&state);
        assert_eq!(CharacterState::unpack(&mut &bytes[..rng.usize(..bytes.len())]).unwrap_err().field(), "bytes");
        let at = rng.usize(..bytes.len());
        bytes[at] ^= 1 << rng.u8(..8);
        assert_eq!(CharacterState::unpack(&mut &bytes[..]).unwrap_err().field(), "bytes");
        reseal(&mut bytes);
        let Ok(state) = CharacterState::unpack(&mut &bytes[..]).inspect_err(|_| refused += 1) else { continue };
        character.set_state(state);
        let played = character.update(&world, &players_input(&mut rng), 1.0 / 60.0);
        assert!(played.is_err() || played == { played }, "NaN from {bytes:?}");
    }
    assert!((500..3500).contains(&refused), "{refused}");
}
