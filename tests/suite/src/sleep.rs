//! A body at rest sleeps, and its output is bit-identical to that of one kept awake.

use clamber::reexports::parry3d::shape::SharedShape;
use clamber::replay::Tape;
use clamber::{Character, CharacterConfig, CharacterInput, Mode, ParryWorld, Pose, SurfaceId, Vec3};
use fastrand::Rng;
use testbed::Random;
use testbed::generated::terrain;

const DT: f32 = 1.0 / 60.0;
const IDLE: CharacterInput = CharacterInput::DEFAULT;

fn hills() -> (ParryWorld, SurfaceId) {
    let (mesh, mut world) = (terrain(40.0, 0.5, |x, z| 0.3 * (x + z).sin()), ParryWorld::new());
    let ground = world.add_mesh(mesh.vertices, mesh.triangles, Pose::IDENTITY).unwrap();
    (world, ground)
}

fn play(hero: &mut Character, world: &ParryWorld, input: CharacterInput, frames: u32) {
    (0..frames).for_each(|_| _ = hero.update(world, &input, DT).unwrap());
}

#[test]
fn it_sleeps_within_two_seconds_of_a_run_wherever_it_stops() {
    let ((world, _), mut rng) = (hills(), Rng::with_seed(1));
    let mut hero = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
    for stop in 0..40 {
        play(&mut hero, &world, IDLE.with_movement(rng.direction()), 20);
        assert!(!hero.is_asleep());
        play(&mut hero, &world, IDLE, 120);
        assert!(hero.is_asleep(), "stop {stop}: {:?}", hero.state());
    }
}

#[test]
fn it_falls_in_the_frame_that_its_ground_goes() {
    let (mut world, ground) = hills();
    let mut hero = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
    play(&mut hero, &world, IDLE, 30);
    assert!(hero.is_asleep());
    world.remove(ground).unwrap();
    assert_eq!(hero.update(&world, &IDLE, DT).unwrap().mode, Mode::Air);
}

#[test]
fn it_plays_as_one_that_is_kept_awake_whatever_is_done_to_it_or_the_world() {
    let (mut slept, mut woken) = (0, 0);
    for seed in 0..12 {
        let ((mut world, ground), mut rng, mut props) = (hills(), Rng::with_seed(seed), Vec::new());
        let mut pair = [Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap(); 2];
        for frame in 0..3000 {
            let (way, fraction, feet) = (rng.direction(), rng.f32(), pair[0].output().root.position);
            let (mut input, mut dt, near) = (IDLE, DT, Pose::at(feet + way * 0.6));
            let mut both = |change: &dyn Fn(&mut Character)| pair.iter_mut().for_each(change);
            match rng.u32(..1200) {
                0 => input = input.with_jump(true),
                1 => input = input.with_impulse(way * 3.0),
                2 => input = input.with_crouch(true),
                3 => dt = 0.05 * fraction,
                4 => props.push(world.add(SharedShape::ball(0.4), near).unwrap()),
                5 => props.pop().into_iter().for_each(|prop| world.remove(prop).unwrap()),
                6 => props.iter().for_each(|&prop| world.move_to(prop, near, DT).unwrap()),
                7 => props.iter().for_each(|&prop| world.set_water(prop, Some(way)).unwrap()),
                8 => world.place(ground, Pose::at(way * 0.2)).unwrap(),
                9 => world.set_tag(ground, frame).unwrap(),
                10 => both(&|it| _ = it.set_heading(way)),
                11 => both(&|it| it.set_stamina(fraction).unwrap()),
                12 => both(&|it| it.set_up((Vec3::Y + way * 0.2).normalize()).unwrap()),
                13 => both(&|it| it.shift_origin(way * 0.1).unwrap()),
                14 => both(&|it| _ = it.teleport(&world, Vec3::Y, way).unwrap()),
                15 => both(&|it| it.set_config(CharacterConfig::default().scaled(0.8 + 0.4 * fraction)).unwrap()),
                16 => both(&|it| it.set_state(Character::new(it.config(), Vec3::Y).unwrap().state())),
                _ => {}
            }
            let [sleeper, awake] = &mut pair;
            let was_asleep = sleeper.is_asleep();
            let expected = awake.update(&Tape::new().record(&world), &input, dt);
            assert_eq!(sleeper.update(&world, &input, dt), expected, "seed {seed}, frame {frame}");
            assert!(sleeper == awake && !awake.is_asleep());
            (slept, woken) = (slept + u32::from(was_asleep), woken + u32::from(was_asleep && !sleeper.is_asleep()));
        }
    }
    assert!(slept > 9000 && woken > 50, "it slept for {slept} frames, and woke {woken} times");
}
