//! State is plain data: it can be rolled back, shifted, handed to the game and given a new config.

use approx::assert_abs_diff_eq;
use clamber::*;
use testbed::{Keys, Level, ParryHost, Piece, Setup, assert_near};

const DT: f32 = 1.0 / 60.0;

fn forward() -> CharacterInput {
    Keys::default().with('w').input(false)
}

fn walled(offset: Vec3) -> ParryWorld {
    ParryHost::new(&Level::new([Piece::wall(4.0, 9.0), Piece::floor(20.0)].map(|piece| piece.shifted(offset)))).world
}

fn play(character: &mut Character, world: &impl SpatialQuery, frames: usize) -> CharacterOutput {
    (0..frames).map(|_| character.update(world, &forward(), DT).unwrap()).last().unwrap()
}

#[test]
fn a_restored_state_replays_to_the_same_bits() {
    let (world, mut character) = (walled(Vec3::ZERO), Character::new(CharacterConfig::default(), Vec3::Z).unwrap());
    for _ in 0..12 {
        let saved = character.state();
        let first = play(&mut character, &world, 20);
        character.set_state(saved);
        assert_eq!(play(&mut character, &world, 20), first);
    }
}

/// A host that gives no surface poses.
struct Poseless(ParryWorld);

impl SpatialQuery for Poseless {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.0.cast_ray(cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        self.0.sweep_capsule(cast)
    }
}

#[test]
fn the_origin_can_shift_in_any_mode_with_or_without_surface_poses() {
    let offset = Vec3::new(-64.0, 8.0, 32.0);
    let (here, there) = (Poseless(walled(Vec3::ZERO)), Poseless(walled(offset)));
    let hosts: [[&dyn SpatialQuery; 2]; 2] = [[&here, &there], [&here.0, &there.0]];
    for ([here, there], frames) in hosts.into_iter().flat_map(|hosts| [10, 30, 90, 170].map(|frames| (hosts, frames))) {
        let mut stayed = Character::new(CharacterConfig::default(), Vec3::Z).unwrap();
        play(&mut stayed, &here, frames);
        let mut shifted = stayed;
        shifted.shift_origin(offset).unwrap();
        let (expected, found) = (play(&mut stayed, &here, 10), play(&mut shifted, &there, 10));
        assert_abs_diff_eq!(found.root, Pose::at(offset) * expected.root, epsilon = 1e-3);
        assert_eq!(found.mode, expected.mode);
    }
}

#[test]
fn the_game_can_take_the_body_and_give_it_back() {
    let (world, mut character) = (walled(Vec3::ZERO), Character::new(CharacterConfig::default(), Vec3::Z).unwrap());
    let climbing = play(&mut character, &world, 90);
    character.suspend();
    let held = play(&mut character, &world, 30);
    assert_eq!((held.mode, held.root), (Mode::Host, climbing.root));

    let thrown =
        Body::standing(&character.config().body, [0.0, 3.0, 5.0], Vec3::X).with_grounded(false).with_velocity(Vec3::X);
    assert_eq!(character.place(&world, thrown).unwrap().mode, Mode::Air);
    let output = character.update(&world, &CharacterInput::default(), 0.2).unwrap();
    assert_abs_diff_eq!(output.root.position, Vec3::new(0.2, 3.0 - 0.5 * 20.0 * 0.04, 5.0), epsilon = 1e-4);
}

#[test]
fn gravity_can_point_any_way() {
    let (world, mut character) =
        (walled(Vec3::ZERO), Character::new(CharacterConfig::default(), [0.0, 1.0, 1.0]).unwrap());
    character.set_up(Vec3::Z).unwrap();
    let output = (0..60).map(|_| character.update(&world, &CharacterInput::default(), DT).unwrap()).last().unwrap();
    assert_eq!(output.mode, Mode::Ground);
    assert_abs_diff_eq!(output.root.position, Vec3::new(0.0, 1.92, -1.0), epsilon = 1e-3);
    assert_abs_diff_eq!(output.root.rotation * Vec3::Y, Vec3::Z, epsilon = 1e-5);
}

#[test]
fn an_up_axis_set_during_a_climb_is_turned_to_and_kept() {
    let (world, mut character) = (walled(Vec3::ZERO), Character::new(CharacterConfig::default(), Vec3::Z).unwrap());
    play(&mut character, &world, 90);
    character.set_up(Vec3::Z).unwrap();
    let turned = play(&mut character, &world, 5).body.up.angle_between(Vec3::Y);
    assert_abs_diff_eq!(turned, character.config().climb.wall.turn_rate * 5.0 * DT, epsilon = 1e-3);
    assert_eq!(play(&mut character, &world, 60).body.up, Vec3::Z);
}

#[test]
fn a_config_can_be_swapped_while_playing() {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(20.0, 1.0)]), Vec3::ZERO);
    rig.play("1:w");
    let mut config = rig.character.config();
    (config.climb.wall.speed, config.body.capsule) = (2.0, Capsule::new(0.5, 2.4));
    rig.character.set_config(config).unwrap();
    assert_near!(rig.play("0.5:w")[29].velocity.y, 2.0, 0.01);
    let landed = rig.play("2:c")[119];
    assert_eq!(landed.output.body.capsule, config.body.capsule);
    assert_near!(landed.feet.distance(Vec3::new(0.0, 0.0, -1.0 + 0.52)), 0.0, 0.01);
}

#[test]
fn a_conveyor_carries_a_body_though_its_pose_stays_put() {
    let (mut world, mut character) =
        (ParryWorld::new(), Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap());
    let belt = world.add_box([9.0, 1.0, 9.0], Pose::at(Vec3::NEG_Y)).unwrap();
    world.set_surface(belt, Surface::new(Pose::at(Vec3::NEG_Y)).with_conveyor_velocity(Vec3::X * 2.0)).unwrap();
    character.teleport(&world, Vec3::ZERO, Vec3::NEG_Z).unwrap();
    let output = (0..60).map(|_| character.update(&world, &CharacterInput::default(), DT).unwrap()).last().unwrap();
    assert_abs_diff_eq!(output.root.position, Vec3::X * 2.0, epsilon = 1e-3);
    assert_eq!((output.body.velocity, output.speed, output.gait), (Vec3::X * 2.0, 0.0, Gait::Idle));
}

#[test]
fn long_sweeps_are_split_for_a_host_that_asks() {
    let config = CharacterConfig::default();
    let mut character = Character::new(config.with_body(config.body.with_max_sweep(0.5)), [0.0, 0.0, 9.0]).unwrap();
    let world = Observed::new(walled(Vec3::ZERO), |seen| {
        assert!(!matches!(seen, Observation::Sweep(cast, _) if cast.max_distance > 0.5))
    });
    let output =
        character.update(&world, &CharacterInput::default().with_displacement(Vec3::NEG_Z * 20.0), DT).unwrap();
    assert_near!(output.root.position.z, -0.68, 1e-3);
}

#[test]
fn a_resized_body_keeps_its_soles() {
    let config = BodyConfig::default();
    let crouched = Body::standing(&config, [1.0, 2.0, 3.0], Vec3::X).resized(Capsule::new(0.3, 1.0));
    assert!(crouched.root(&config).position.abs_diff_eq(Vec3::new(1.0, 2.0, 3.0), 1e-6));
}

#[test]
fn a_zero_dt_gives_the_last_output_with_no_events_or_contacts() {
    let mut world = walled(Vec3::ZERO);
    let mut gaits = Vec::new();
    for allows in [Allows::EVERYTHING, Allows::STAND] {
        world.set_allows(SurfaceId(0), allows).unwrap();
        let mut character = Character::new(CharacterConfig::default(), Vec3::Z * 3.0).unwrap();
        for _ in 0..120 {
            let mut last = play(&mut character, &world, 1);
            [last.events, last.turn.events, last.climb.events] = [Events::default(); 3];
            last.contacts = clamber::BodyContacts::default();
            assert_eq!(character.update(&world, &CharacterInput::default(), 0.0), Ok(last));
            gaits.push((last.gait, last.climb.refusal));
        }
    }
    assert!(gaits.contains(&(Gait::Run, None)) && gaits.contains(&(Gait::Run, Some(Refusal::Unclimbable))));
}

#[test]
fn running_out_of_casts_is_not_taken_for_the_end_of_the_wall() {
    let (world, mut character) = (walled(Vec3::ZERO), Character::new(CharacterConfig::default(), Vec3::Z).unwrap());
    let held = play(&mut character, &world, 90);
    // Each probe for the wall is now split into more sweeps than a step may make.
    let mut config = character.config();
    (config.body.max_sweep, config.climb.wall.standoff) = (0.3, 100.0);
    character.set_config(config).unwrap();
    let output = play(&mut character, &Endless(&world), 5);
    assert_eq!((output.mode, output.root), (Mode::Climb, held.root));
}

/// A host whose sweeps hit nothing, so a long probe continues until the cast budget runs out.
struct Endless<'a>(&'a ParryWorld);

impl SpatialQuery for Endless<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.0.cast_ray(cast)
    }

    fn sweep_capsule(&self, _: &CapsuleSweep) -> Sweep {
        Sweep::Clear
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.0.surface(id)
    }
}
