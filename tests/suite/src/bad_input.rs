//! Bad configs, bad inputs, odd time steps and hosts that give bad query results.

use clamber::*;
use fastrand::Rng;
use std::cell::{Cell, RefCell};
use testbed::gait::{self, Gait};
use testbed::{Keys, Level, ParryHost, Piece, Random, assert_near};

const DT: f32 = 1.0 / 60.0;

fn forward() -> CharacterInput {
    Keys::default().with('w').input(false)
}

/// The character after each of 200 frames of running at a wall and climbing it.
fn every_stage() -> (ParryWorld, Vec<Character>) {
    let world = ParryHost::new(&Level::on_floor([Piece::wall(3.0, 4.0)])).world;
    let mut character = Character::new(CharacterConfig::default(), Vec3::Z).unwrap();
    let stages = (0..200).map(|_| character.update(&world, &forward(), DT).map(|_| character).unwrap()).collect();
    (world, stages)
}

#[test]
fn a_bad_config_names_its_field_and_range() {
    let config = CharacterConfig::default();
    let bad = [
        (config.with_body(config.body.with_skin(0.2)), "`body.skin` is 0.2, but must be from 0.003 to 0.15"),
        (
            config.with_body(config.body.with_capsule(Capsule::new(1.0, 1.5))),
            "`capsule.height` is 1.5, but must be from 2 to 10000000",
        ),
        (
            config.with_mover(config.mover.with_run_speed(f32::NAN)),
            "`mover.run_speed` is NaN, but must be from 0 to 10000000",
        ),
        (config.with_turn(config.turn.with_half_life(-1.0)), "`turn.half_life` is -1, but must be from 0 to 3600"),
        (
            config.with_climb(config.climb.with_wall(config.climb.wall.with_max_angle(140.0))),
            "`climb.wall.max_angle` is 140, but must be from 0 to 3.1415927",
        ),
    ];
    let mut character = Character::new(config, Vec3::ZERO).unwrap();
    for (bad, message) in bad {
        assert_eq!(Character::new(bad, Vec3::ZERO).unwrap_err().to_string(), message);
        assert!(character.set_config(bad).is_err() && character.config() == config);
    }
    assert!(config.scaled(0.0).validate().is_err() && config.scaled(100.0).validate().is_ok());
    assert_eq!(Axes::new(Vec3::Y, Vec3::Y, Vec3::X).unwrap_err().field(), "axes");
    assert_eq!(
        FootIkSolver::new(Axes::Y_UP, FootIkConfig::als().with_softness(2.0), gait::rigs()).unwrap_err().field(),
        "foot_ik.softness"
    );
}

#[test]
fn bad_input_is_an_error_that_changes_nothing() {
    let (world, stages) = every_stage();
    let bad = [
        (forward().with_movement(Vec3::NAN), DT, "input.movement"),
        (forward().with_wall_movement([f32::INFINITY, 0.0]), DT, "input.wall_movement"),
        (forward().with_impulse(Vec3::MAX), DT, "input.impulse"),
        (forward().with_drive(Drive::Progress(1.5)), DT, "input.drive"),
        (forward(), -DT, "dt"),
        (forward(), f32::NAN, "dt"),
        (forward(), f32::INFINITY, "dt"),
    ];
    for (before, (input, dt, field)) in stages.iter().flat_map(|stage| bad.map(|bad| (stage, bad))) {
        let mut character = *before;
        assert_eq!(character.update(&world, &input, dt).unwrap_err().field(), field);
        assert_eq!(character, *before);
    }
}

#[test]
fn a_zero_dt_changes_nothing_and_a_large_dt_is_capped() {
    let (world, stages) = every_stage();
    for before in stages {
        let (mut paused, mut late, mut capped) = (before, before, before);
        let output = paused.update(&world, &forward().with_jump(true), 0.0).unwrap();
        assert!(paused == before && output == before.output());
        assert!(
            late.update(&world, &forward(), 5.0).unwrap().dt_capped
                && !capped.update(&world, &forward(), MAX_DT).unwrap().dt_capped
        );
        assert_eq!(late, capped);
    }
}

/// A host that returns one non-finite answer, after `answers_left` good ones.
struct OneBadAnswer<'a> {
    world: &'a ParryWorld,
    answers_left: Cell<i32>,
}

impl OneBadAnswer<'_> {
    fn is_due(&self) -> bool {
        self.answers_left.replace(self.answers_left.get() - 1) == 0
    }
}

impl SpatialQuery for OneBadAnswer<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        if self.is_due() {
            Some(Hit::new(f32::NAN, Vec3::ZERO, Vec3::Y, SurfaceId(0)))
        } else {
            self.world.cast_ray(cast)
        }
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        if self.is_due() {
            Sweep::Overlap(Overlap::new(Vec3::INFINITY, 0.1, SurfaceId(0)))
        } else {
            self.world.sweep_capsule(cast)
        }
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        if self.is_due() { Some(Surface::new(Pose::at(Vec3::NAN))) } else { self.world.surface(id) }
    }
}

#[test]
fn any_one_bad_answer_is_an_error_that_changes_nothing() {
    let (world, stages) = every_stage();
    for before in stages {
        let legs = gait::rest_pose().map(|leg| leg.transformed(&before.output().root));
        for bad_index in 0.. {
            let (mut character, mut feet) = (before, gait::solver(FootIkConfig::default()));
            let host = OneBadAnswer { world: &world, answers_left: Cell::new(bad_index) };
            match character.update(&host, &forward(), DT) {
                Err(error) => assert!(matches!(error, Error::HostAnswer { .. }) && character == before),
                Ok(_) if feet.update(&host, &before.output().foot_ik_input(legs), DT).is_err() => {
                    assert_eq!(feet, gait::solver(FootIkConfig::default()))
                }
                Ok(_) => {
                    assert!(host.answers_left.get() >= 0, "answer {bad_index} was swallowed");
                    break;
                }
            }
        }
    }
}

/// A host that returns random finite answers, and counts its casts.
struct RandomHost(RefCell<Rng>, Cell<u32>);

impl RandomHost {
    fn hit(&self, near: Vec3, max_distance: f32) -> Option<Hit> {
        self.1.set(self.1.get() + 1);
        let mut rng = self.0.borrow_mut();
        let normal = [Vec3::Y, Vec3::Z, Vec3::ZERO, rng.direction(), rng.direction() * 50.0][rng.usize(..5)];
        rng.bool().then(|| {
            Hit::new(rng.between(-0.2, 1.2) * max_distance, near + rng.direction(), normal, SurfaceId(rng.u64(..3)))
        })
    }
}

impl SpatialQuery for RandomHost {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        assert!(cast.origin.is_finite() && cast.direction.is_normalized() && cast.max_distance >= 0.0, "{cast:?}");
        self.hit(cast.origin, cast.max_distance)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        assert!(
            cast.center().is_finite()
                && cast.direction.is_normalized()
                && cast.max_distance >= 0.0
                && cast.radius > 0.0,
            "{cast:?}"
        );
        match self.hit(cast.a, cast.max_distance) {
            Some(hit) if self.0.borrow_mut().u8(..6) == 0 => {
                Sweep::Overlap(Overlap::new(hit.normal, hit.distance, hit.surface))
            }
            hit => hit.map_or(Sweep::Clear, Sweep::Hit),
        }
    }

    fn surface(&self, _: SurfaceId) -> Option<Surface> {
        let mut rng = self.0.borrow_mut();
        match rng.u8(..50) {
            0 => None,
            1 => Some(Surface::new(Pose::new(rng.direction(), rng.rotation())).with_angular_velocity(rng.direction())),
            _ => Some(Surface::FIXED),
        }
    }
}

/// Valid, but with some settings at the ends of their ranges.
fn extreme_config(rng: &mut Rng) -> CharacterConfig {
    let mut config = CharacterConfig::default();
    for _ in 0..rng.u32(..12) {
        let mut changed = config;
        let CharacterConfig { body, mover, turn, climb, .. } = &mut changed;
        let (wall, ledge, limbs) = (&mut climb.wall, &mut climb.ledge, &mut climb.limbs);
        let fields = [
            &mut body.skin,
            &mut body.gravity,
            &mut body.step_height,
            &mut body.snap_distance,
            &mut body.walkable_angle,
            &mut body.max_sweep,
            &mut body.capsule.height,
            &mut mover.run_speed,
            &mut mover.acceleration,
            &mut mover.braking,
            &mut mover.crouch_height,
            &mut turn.rate,
            &mut turn.half_life,
            &mut wall.speed,
            &mut wall.standoff,
            &mut wall.bump_height,
            &mut wall.max_angle,
            &mut wall.turn_half_life,
            &mut wall.leap_distance,
            &mut wall.attach_hop,
            &mut ledge.mantle_height,
            &mut ledge.vault_depth,
            &mut ledge.landing_inset,
            &mut ledge.hang_height,
            &mut ledge.catch_height,
            &mut limbs.stride,
            &mut limbs.arm_reach,
            &mut climb.max_speed,
        ];
        *fields[rng.usize(..fields.len())] = [0.0, 1e-6, 1e-3, 0.6, std::f32::consts::PI, 3600.0, 1e7][rng.usize(..7)];
        config = if changed.validate().is_ok() { changed } else { config };
    }
    config
}

#[test]
fn a_random_host_and_extreme_configs_get_bounded_queries_and_finite_answers() {
    let real = ParryHost::new(&testbed::generated::boulder_field(2)).world;
    let mut modes = std::collections::HashSet::new();
    for seed in 0..600 {
        let (mut rng, host) = (Rng::with_seed(seed), RandomHost(RefCell::new(Rng::with_seed(seed)), Cell::new(0)));
        let world: &dyn SpatialQuery = if seed % 2 == 0 { &host } else { &real };
        let mut character = Character::new(extreme_config(&mut rng), Vec3::ZERO).unwrap();
        let (mut gait, mut feet, mut keys) = (Gait::default(), gait::solver(FootIkConfig::default()), Keys::default());
        let person = FigureRig::human(&Axes::Y_UP, [0.01, 1.8, 1.8, 500.0][rng.usize(..4)]).unwrap();
        let mut figure = Figure::new(person, FootIkConfig::default()).unwrap();
        for frame in 0..200 {
            if frame % 20 == 0 {
                keys = "wwwadsrgjxc".chars().filter(|_| rng.u8(..4) == 0).fold(Keys::default(), Keys::with);
            }
            let dt = [DT, DT, DT, 2e-6, 0.033, 9.0][rng.usize(..6)];
            host.1.set(0);
            let before = character;
            let Ok(output) = character.update(world, &keys.input(frame % 20 == 0), dt) else {
                assert_eq!(character, before);
                continue;
            };
            let steps = (dt.min(MAX_DT) / MAX_STEP).ceil() as u32;
            assert!(host.1.get() <= (steps + 3) * MAX_QUERIES_PER_STEP);
            modes.insert(output.mode);
            let legs = gait.step(output.speed.min(9.0), DT).map(|leg| leg.transformed(&output.root));
            let solved = feet.update(world, &output.foot_ik_input(legs), dt);
            assert!(
                output == { output } && solved.is_err() | (solved == { solved }),
                "NaN with seed {seed}: {output:?} {solved:?}"
            );
            assert_near!(output.root.rotation.length(), 1.0, 1e-3);
            let before = figure;
            match figure.update(world, &output.figure_input(), dt) {
                Ok(posed) => assert!(posed == { posed } && figure == { figure }, "NaN with seed {seed}: {posed:?}"),
                Err(_) => assert!(figure == before, "seed {seed}"),
            }
        }
    }
    assert!(modes.len() >= 5, "only {modes:?} were reached");
}

#[test]
fn random_leg_poses_get_finite_answers_or_an_error() {
    let real = ParryHost::new(&testbed::generated::boulder_field(2)).world;
    let mut solved = 0;
    for seed in 0..300 {
        let (mut rng, host) = (Rng::with_seed(seed), RandomHost(RefCell::new(Rng::with_seed(seed)), Cell::new(0)));
        let world: &dyn SpatialQuery = if seed % 2 == 0 { &host } else { &real };
        let size = [1e-5, 1e-2, 1.0, 1e4, 5e8][rng.usize(..5)];
        let leg = |rng: &mut Rng| {
            let [hip, knee, ankle] = [(); 3].map(|()| rng.direction() * size * f32::from(rng.u8(..8) > 0));
            LegPose::new(Pose::new(hip, rng.rotation()), knee, Pose::new(ankle, rng.rotation()))
        };
        let Ok(rig) = LegRig::from_rest(&Axes::Y_UP, &leg(&mut rng), rng.direction() * size) else { continue };
        let config = if rng.bool() { FootIkConfig::als() } else { FootIkConfig::default() };
        let mut solver = FootIkSolver::new(Axes::Y_UP, config, [rig; 3]).unwrap();
        for _ in 0..60 {
            let root =
                Pose::new(rng.direction() * size * rng.f32(), if rng.bool() { Quat::IDENTITY } else { rng.rotation() });
            let input = FootIkInput::new(root, [(); 3].map(|()| leg(&mut rng))).with_grounded(rng.u8(..9) > 0);
            let before = solver;
            match solver.update(world, &input, [DT, 2e-6, 0.0, 9.0][rng.usize(..4)]) {
                Ok(output) => {
                    assert!(!format!("{output:?}").contains("NaN"), "seed {seed}: {output:?}");
                    solved += 1;
                }
                Err(_) => assert!(solver == before, "seed {seed}"),
            }
        }
    }
    assert!(solved > 5000, "only {solved} frames were solved");
}

#[test]
fn a_forgotten_body_and_a_rest_pose_in_the_wrong_space_are_refused() {
    let mut climber = ClimbController::new(BodyConfig::default(), ClimbConfig::default()).unwrap();
    assert_eq!(climber.update(&ParryWorld::new(), &ClimbInput::default(), DT).unwrap_err().field(), "input.body");
    let upstairs = gait::rest_pose()[0].transformed(&Pose::at(Vec3::Y * 5.0));
    assert_eq!(
        LegRig::from_rest(&Axes::Y_UP, &upstairs, upstairs.ankle + Vec3::NEG_Z).unwrap_err().field(),
        "leg.ankle"
    );
}
