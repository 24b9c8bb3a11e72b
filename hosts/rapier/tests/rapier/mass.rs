//! A character among rapier's dynamic bodies. The expected values come from momentum and statics.

use crate::common::isometry;
use clamber::replay::Recording;
use clamber::{Character, CharacterConfig, CharacterInput, CharacterOutput, Event, Mode, Neighbor, Permissions, Vec3};
use clamber_rapier::{RapierQuery, apply_output, surface_id};
use rapier3d::prelude::*;
use testbed::assert_near;

const MASS: f32 = CharacterConfig::DEFAULT.body.mass;
const BOUNCE: f32 = 1.0 + CharacterConfig::DEFAULT.push.restitution;
const GRAVITY: f32 = 9.81;
const RATES: [f32; 3] = [30.0, 60.0, 144.0];

/// The character has its own kinematic collider, which must not push props a second time.
struct Yard {
    physics: PhysicsWorld,
    hero: Character,
    own: RigidBodyHandle,
    recording: Recording,
    crowd: Vec<Neighbor>,
}

impl Yard {
    fn new(hz: f32, feet: Vec3) -> Self {
        let (mut physics, hero) = (PhysicsWorld::new(), Character::new(CharacterConfig::DEFAULT, feet).unwrap());
        physics.integration_parameters.dt = 1.0 / hz;
        physics.insert_collider(ColliderBuilder::cuboid(90.0, 0.5, 90.0).translation(Vec3::NEG_Y * 0.5), None);
        let body = RigidBodyBuilder::kinematic_position_based().pose(isometry(hero.output().body.pose));
        let own = physics.insert(body, ColliderBuilder::capsule_y(0.6, 0.3)).0;
        Self { physics, hero, own, recording: Recording::new(), crowd: Vec::new() }
    }

    fn add(&mut self, body: RigidBodyBuilder, shape: ColliderBuilder, mass: f32) -> RigidBodyHandle {
        self.physics.insert(body, shape.mass(mass)).0
    }

    fn add_crate(&mut self, z: f32, half: f32, mass: f32) -> RigidBodyHandle {
        self.add(at(0.0, half, z), ColliderBuilder::cuboid(half, half, half), mass)
    }

    /// Throws a ball with no gravity toward -Z, from z = 3 at `height`.
    fn throw(&mut self, height: f32, speed: f32, mass: f32) -> RigidBodyHandle {
        let body = at(0.0, height, 3.0).linvel(Vec3::NEG_Z * speed).gravity_scale(0.0);
        self.add(body, ColliderBuilder::ball(0.2), mass)
    }

    fn step(&mut self, input: &CharacterInput) -> CharacterOutput {
        let physics = &mut self.physics;
        physics.step();
        let world =
            RapierQuery::new(physics.query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(self.own)))
                .with_characters(&self.crowd);
        let output = self.recording.update(&mut self.hero, &world, input, physics.integration_parameters.dt).unwrap();
        apply_output(&output, self.own, &mut physics.bodies, &mut physics.colliders);
        output
    }

    fn play(&mut self, seconds: f32, input: CharacterInput) -> Vec<CharacterOutput> {
        (0..(seconds / self.physics.integration_parameters.dt).round() as u32).map(|_| self.step(&input)).collect()
    }

    fn until_struck(&mut self, thing: RigidBodyHandle) -> CharacterOutput {
        loop {
            let output = self.step(&STILL);
            if output.body.velocity != Vec3::ZERO {
                return output;
            }
            assert!(self.place(thing).z > -3.0, "it went right through");
        }
    }

    fn place(&self, thing: RigidBodyHandle) -> Vec3 {
        self.physics.bodies[thing].translation()
    }
}

const STILL: CharacterInput = CharacterInput::DEFAULT;

fn forward() -> CharacterInput {
    STILL.with_movement(Vec3::NEG_Z).with_wall_movement([0.0, 1.0])
}

fn at(x: f32, y: f32, z: f32) -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(Vec3::new(x, y, z))
}

fn hit_of(output: &CharacterOutput) -> Option<f32> {
    output.events.iter().find_map(|event| if let Event::Hit { impulse, .. } = event { Some(*impulse) } else { None })
}

#[test]
fn a_collision_shares_momentum_by_mass() {
    for hz in RATES {
        for (mass, speed) in [(0.1, 20.0), (2.0, 30.0), (8.0, 10.0), (80.0, 5.0), (200.0, 8.8), (2000.0, 6.0)] {
            let mut yard = Yard::new(hz, Vec3::ZERO);
            let thing = yard.throw(1.0, speed, mass);
            let (output, impulse) = (yard.until_struck(thing), BOUNCE * speed * mass * MASS / (mass + MASS));
            assert_near!(-output.body.velocity.z * MASS, impulse, 0.02 * impulse, "{mass} kg at {hz} Hz");
            assert_near!((yard.physics.bodies[thing].linvel().z + speed) * mass, impulse, 0.02 * impulse);
            assert_eq!(hit_of(&output).is_some(), impulse > 0.3 * 1.8 * MASS);
            assert_near!(hit_of(&output).unwrap_or(impulse), impulse, 0.02 * impulse);
        }
    }
}

#[test]
fn a_bullet_touches_the_collider_before_it_bounces() {
    for hz in RATES {
        for speed in [5.0, 23.0, 40.0] {
            let mut yard = Yard::new(hz, Vec3::ZERO);
            let bullet = yard.throw(1.0, speed, 0.05);
            yard.until_struck(bullet);
            // The radii of the ball and the capsule sum to 0.5.
            assert_near!(yard.place(bullet).z, 0.49, 0.01, "{speed} m/s at {hz} Hz");
        }
    }
}

#[test]
fn a_volley_of_balls_moves_the_body_a_few_millimetres() {
    for hz in RATES {
        let mut yard = Yard::new(hz, Vec3::ZERO);
        let balls = [0.5, 1.0, 1.5].map(|height| yard.throw(height, 20.0, 0.1));
        // This ball starts inside the capsule.
        yard.add(at(0.2, 1.0, 0.0), ColliderBuilder::ball(0.1), 0.1);
        assert_near!(yard.play(1.0, STILL).last().unwrap().root.position.length(), 0.0, 0.005, "{hz} Hz");
        assert!(balls.iter().all(|ball| yard.place(*ball).z > 1.0), "{hz} Hz");
    }
}

#[test]
fn a_ram_keeps_its_speed_and_throws_the_body() {
    for hz in RATES {
        let mut yard = Yard::new(hz, Vec3::ZERO);
        let body = at(0.0, 1.0, 3.0).linvel(Vec3::NEG_Z * 6.0).gravity_scale(0.0);
        let ram = yard.add(body, ColliderBuilder::cuboid(0.8, 0.6, 1.0), 2000.0);
        let last = *yard.play(0.7, STILL).last().unwrap();
        assert!(yard.physics.bodies[ram].linvel().z < -5.0, "{} at {hz} Hz", yard.physics.bodies[ram].linvel());
        assert!(last.root.position.z < yard.place(ram).z - 1.29, "{} at {hz} Hz", last.root.position);
    }
}

#[test]
fn only_what_outweighs_its_strength_crushes_it() {
    for hz in RATES {
        for (mass, crushes) in [(0.5, false), (40.0, false), (2000.0, true)] {
            let mut yard = Yard::new(hz, Vec3::ZERO);
            let thing = yard.add(at(0.0, 3.5, 0.0).lock_rotations(), ColliderBuilder::cuboid(0.4, 0.4, 0.4), mass);
            let outputs = yard.play(2.0, STILL);
            assert_eq!(outputs.iter().any(|it| it.events.contains(&Event::Crushed)), crushes, "{mass} kg at {hz} Hz");
            assert!(crushes || yard.place(thing).y > 2.19, "{mass} kg at {hz} Hz: {}", yard.place(thing));
        }
    }
}

#[test]
fn a_crate_is_pushed_at_a_steady_speed() {
    for hz in RATES {
        for (mass, half) in [(8.0, 0.3), (8.0, 0.5), (50.0, 0.6)] {
            let mut yard = Yard::new(hz, Vec3::ZERO);
            let thing = yard.add_crate(-2.0, half, mass);
            yard.play(1.5, forward());
            let (from, outputs) = (yard.place(thing), yard.play(2.0, forward()));
            assert_near!((from - yard.place(thing)).z / 2.0, 1.5, 0.15, "{mass} kg at {hz} Hz");
            assert_near!(yard.place(thing).y, half, 0.01, "it stays flat");
            for output in outputs {
                assert!(output.mode == Mode::Ground && output.root.position.y < 0.01, "{mass} kg at {hz} Hz");
                assert_near!(output.speed, 1.5, 0.2, "{mass} kg at {hz} Hz");
            }
        }
    }
}

#[test]
fn a_push_has_a_bounded_force() {
    for hz in RATES {
        let mut yard = Yard::new(hz, Vec3::ZERO);
        let shape =
            ColliderBuilder::cuboid(2.0, 1.0, 1.0).friction(0.0).friction_combine_rule(CoefficientCombineRule::Min);
        let wagon = yard.add(at(0.0, 1.0, -1.33), shape, 2000.0);
        yard.play(2.0, forward().with_permissions(Permissions::NONE));
        // 800 N for 2 s.
        assert_near!(-yard.physics.bodies[wagon].linvel().z, 0.8, 0.12, "{hz} Hz");
    }
}

#[test]
fn a_crate_against_a_wall_stops_the_body() {
    for hz in RATES {
        for mass in [0.5, 8.0] {
            let mut yard = Yard::new(hz, Vec3::ZERO);
            yard.physics
                .insert_collider(ColliderBuilder::cuboid(5.0, 2.0, 0.5).translation(Vec3::new(0.0, 2.0, -4.0)), None);
            let thing = yard.add_crate(-2.0, 0.5, mass);
            let last = *yard.play(4.0, forward()).last().unwrap();
            assert_near!(yard.place(thing).z, -3.0, 0.03, "{mass} kg at {hz} Hz");
            assert_near!(last.root.position.z, -2.5 + 0.32, 0.04, "{mass} kg at {hz} Hz");
        }
    }
}

#[test]
fn litter_is_kicked_aside_and_does_not_slow_a_runner() {
    for hz in RATES {
        let (mut clear, mut yard) = (Yard::new(hz, Vec3::ZERO), Yard::new(hz, Vec3::ZERO));
        for (row, x) in [0.0, 0.1, -0.15, 0.2].into_iter().enumerate() {
            yard.add(at(x, 0.25, -2.0 - row as f32), ColliderBuilder::ball(0.25), 0.3);
        }
        let [free, littered] = [&mut clear, &mut yard].map(|it| it.play(2.0, forward()).last().unwrap().root.position);
        assert_near!(littered.distance(free), 0.0, 0.15, "{hz} Hz");
    }
}

#[test]
fn a_heavy_crate_is_climbed_and_a_tall_one_tips() {
    let mut yard = Yard::new(60.0, Vec3::ZERO);
    let heavy = yard.add_crate(-2.0, 0.75, 400.0);
    assert!(yard.play(1.5, forward()).iter().any(|it| it.mode == Mode::Ground && it.root.position.y > 1.49));
    assert_near!(yard.place(heavy).z, -2.0, 0.1);

    // Moments about the crate's bottom edge: the climber's 80 kg at 0.35 m outweighs its own 70 kg at 0.15 m.
    let mut yard = Yard::new(60.0, Vec3::ZERO);
    let tall = yard.add(at(0.0, 2.5, -1.0), ColliderBuilder::cuboid(1.0, 2.5, 0.15), 70.0);
    assert!(yard.play(1.0, forward()).iter().any(|it| it.mode == Mode::Climb));
    yard.play(2.5, STILL);
    assert!(yard.place(tall).z > -0.5, "{}", yard.place(tall));
}

#[test]
fn a_see_saw_balances_its_rider_against_the_same_moment() {
    for hz in RATES {
        for (weight, goes_down) in [(0.0, true), (0.85 * MASS, true), (1.15 * MASS, false)] {
            let mut yard = Yard::new(hz, Vec3::new(0.0, 0.85, 1.5));
            let plank = yard.add(at(0.0, 0.8, 0.0), ColliderBuilder::cuboid(0.5, 0.05, 2.0), 20.0);
            yard.physics.colliders.insert_with_parent(
                ColliderBuilder::ball(0.1).translation(Vec3::NEG_Z * 1.5).mass(weight),
                plank,
                &mut yard.physics.bodies,
            );
            let pivot = yard.physics.bodies.insert(RigidBodyBuilder::fixed().translation(Vec3::Y * 0.8));
            yard.physics.impulse_joints.insert(pivot, plank, RevoluteJointBuilder::new(Vec3::X), true);
            let outputs = yard.play(3.0, STILL);
            let height = outputs.last().unwrap().root.position.y;
            assert!(if goes_down { height < 0.4 } else { height > 1.3 }, "{weight} kg at {hz} Hz: {height}");
            assert!(outputs.iter().all(|it| it.body.velocity.length() < 4.0), "{weight} kg at {hz} Hz");
        }
    }
}

#[test]
fn a_raft_sinks_by_its_riders_weight() {
    for hz in RATES {
        for mass in [5.0, 40.0, 400.0] {
            let (mut yard, stiffness) = (Yard::new(hz, Vec3::Y * 3.2), 4000.0);
            let body = at(0.0, 3.0, 0.0).gravity_scale(0.0).linear_damping(4f32.max(160.0 / mass)).can_sleep(false);
            let raft = yard.add(body, ColliderBuilder::cuboid(1.5, 0.2, 1.5), mass);
            for _ in 0..6 * hz as u32 {
                let buoyancy = Vec3::Y * (stiffness * (3.0 - yard.place(raft).y) / hz);
                yard.physics.bodies[raft].apply_impulse(buoyancy, true);
                yard.step(&STILL);
            }
            let sunk = MASS * GRAVITY / stiffness;
            assert_near!(3.0 - yard.place(raft).y, sunk, 0.15 * sunk, "{mass} kg at {hz} Hz");
        }
    }
}

#[test]
fn a_light_crate_bears_the_body_and_stays_put() {
    for hz in RATES {
        for mass in [0.5, 8.0] {
            let mut yard = Yard::new(hz, Vec3::new(0.15, 2.0, 0.1));
            let thing = yard.add_crate(0.0, 0.4, mass);
            assert_near!(yard.play(4.0, STILL).last().unwrap().root.position.y, 0.8, 0.02, "{mass} kg at {hz} Hz");
            assert_near!(yard.place(thing).distance(Vec3::Y * 0.4), 0.0, 0.05, "{mass} kg at {hz} Hz");
        }
    }
}

#[test]
fn a_raft_that_is_shoved_shares_its_momentum_with_its_rider() {
    for hz in RATES {
        for mass in [20.0, 80.0, 2000.0] {
            let mut yard = Yard::new(hz, Vec3::Y * 3.2);
            let body = at(0.0, 3.0, 0.0).lock_rotations().enabled_translations(true, false, true).can_sleep(false);
            let raft = yard.add(body, ColliderBuilder::cuboid(1.5, 0.2, 1.5), mass);
            yard.play(0.5, STILL);
            yard.physics.bodies[raft].apply_impulse(Vec3::X * (3.0 * mass), true);
            let (rider, together) = (*yard.play(1.0, STILL).last().unwrap(), 3.0 * mass / (mass + MASS));
            assert_near!(rider.body.velocity.x, together, 0.05 * together, "{mass} kg at {hz} Hz");
            assert_near!(yard.physics.bodies[raft].linvel().x, together, 0.05 * together, "{mass} kg at {hz} Hz");
            assert_near!(rider.root.position.x, yard.place(raft).x, 0.1, "{mass} kg at {hz} Hz");
        }
    }
}

#[test]
fn a_raft_that_tilts_as_it_is_shoved_loses_no_momentum() {
    let mut yard = Yard::new(60.0, Vec3::Y * 3.5);
    let body = at(0.0, 3.0, 0.0).enabled_translations(true, false, true).can_sleep(false);
    let raft = yard.add(body, ColliderBuilder::cuboid(4.5, 0.5, 2.0), 36.0);
    yard.play(0.1, STILL);
    yard.physics.bodies[raft].apply_impulse(Vec3::X * 72.0, true);
    let rider = *yard.play(0.5, STILL).last().unwrap();
    assert_near!(MASS * rider.body.velocity.x + 36.0 * yard.physics.bodies[raft].linvel().x, 72.0, 3.0);
}

#[test]
fn a_light_crate_on_a_lorry_takes_its_rider_along() {
    for hz in RATES {
        let mut yard = Yard::new(hz, Vec3::Y * 1.8);
        let bed = RigidBodyBuilder::kinematic_velocity_based().translation(Vec3::Y * 0.8);
        let lorry = yard.add(bed, ColliderBuilder::cuboid(3.0, 0.2, 3.0), 1.0);
        yard.add(at(0.0, 1.4, 0.0), ColliderBuilder::cuboid(0.6, 0.4, 0.6), 5.0);
        yard.play(0.5, STILL);
        for frame in 0..3 * hz as u32 {
            yard.physics.bodies[lorry].set_linvel(Vec3::X * (2.0 * frame as f32 / hz), true);
            let rider = yard.step(&STILL);
            assert_near!(rider.root.position.x, yard.place(lorry).x, 0.1, "at {hz} Hz");
        }
    }
}

#[test]
fn a_spinning_ball_throws_the_body_no_faster_than_its_energy_can() {
    for hz in RATES {
        let (mut yard, mass, spin) = (Yard::new(hz, Vec3::Y * 0.5), 0.5, 40.0);
        let ball = at(0.0, 0.2, 0.0).angvel(Vec3::Z * spin).lock_translations();
        yard.add(ball, ColliderBuilder::ball(0.2).friction(0.0), mass);
        let energy = 0.5 * (0.4 * mass * 0.2 * 0.2) * spin * spin;
        let landed = yard.play(0.3, STILL).into_iter().filter(|it| it.root.position.y > 0.39 && it.body.grounded);
        let fastest = landed.map(|it| it.body.velocity.x.abs()).reduce(f32::max).unwrap();
        assert!(0.5 * MASS * fastest * fastest < energy, "{fastest} m/s at {hz} Hz");
    }
}

#[test]
fn a_body_stops_when_the_stick_is_let_go_though_what_it_kicked_rolls_on() {
    for mass in [0.3, 1.7, 3.0] {
        let mut yard = Yard::new(144.0, Vec3::ZERO);
        yard.add(at(0.0, 0.22, -1.0), ColliderBuilder::ball(0.22), mass);
        yard.play(1.0, forward());
        assert_eq!(yard.play(0.5, STILL).last().unwrap().body.velocity, Vec3::ZERO, "{mass} kg");
    }
}

#[test]
fn a_slow_boulder_pins_the_body_to_a_wall_and_a_fast_one_crushes_it() {
    for (speed, crushes) in [(0.3, false), (4.0, true)] {
        let mut yard = Yard::new(60.0, Vec3::ZERO);
        yard.physics.insert_collider(ColliderBuilder::cuboid(9.0, 9.0, 0.5).translation(Vec3::NEG_Z * 0.82), None);
        let boulder = at(0.0, 0.9, 1.0).linvel(Vec3::NEG_Z * speed).gravity_scale(0.0);
        yard.add(boulder, ColliderBuilder::ball(0.5), 600.0);
        assert_eq!(yard.play(2.0, STILL).iter().any(|it| it.events.contains(&Event::Crushed)), crushes, "{speed} m/s");
    }
}

#[test]
fn a_hard_hit_knocks_a_climber_off_and_a_light_one_does_not() {
    for (mass, falls) in [(8.0, false), (200.0, true)] {
        let mut yard = Yard::new(60.0, Vec3::ZERO);
        yard.physics.insert_collider(ColliderBuilder::cuboid(9.0, 9.0, 0.5).translation(Vec3::NEG_Z * 1.5), None);
        let center = yard.play(3.0, forward()).last().unwrap().body.pose.position;
        let body = at(3.0, center.y, center.z).linvel(Vec3::NEG_X * 8.0).gravity_scale(0.0);
        yard.add(body, ColliderBuilder::ball(0.2), mass);
        let outputs = yard.play(0.5, STILL);
        assert_eq!(outputs.iter().any(|it| it.mode == Mode::Air && it.body.velocity.x < -6.0), falls);
        assert_eq!(outputs.iter().all(|it| it.mode == Mode::Climb), !falls);
    }
}

#[test]
fn among_junk_nothing_overlaps_is_launched_or_gains_energy() {
    for seed in 0..6 {
        assert_eq!(crate::junk::soak(seed, RATES[seed as usize % 3], 20.0), [] as [String; 0], "seed {seed}");
    }
}

#[test]
fn a_ram_is_felt_in_a_ball_pit() {
    let mut yard = Yard::new(60.0, Vec3::ZERO);
    for cell in 0..64 {
        let place =
            Vec3::new(0.5 + 0.11 * (cell % 4) as f32, 0.6 + 0.11 * (cell / 16) as f32, 0.11 * (cell / 4 % 4) as f32);
        yard.add(at(place.x, place.y, place.z).gravity_scale(0.0), ColliderBuilder::ball(0.05), 0.02);
    }
    let body = at(0.0, 1.0, 5.0).linvel(Vec3::NEG_Z * 6.0).gravity_scale(0.0);
    let ram = yard.add(body, ColliderBuilder::cuboid(0.2, 0.2, 2.0), 200.0);
    let impulse = BOUNCE * 6.0 * 200.0 * MASS / (200.0 + MASS);
    assert_near!(hit_of(&yard.until_struck(ram)).unwrap(), impulse, 0.02 * impulse);
}

#[test]
fn kinematic_characters_shoulder_each_other() {
    let mut yard = Yard::new(60.0, Vec3::ZERO);
    let mut other = Character::new(CharacterConfig::DEFAULT, Vec3::NEG_Z).unwrap();
    let body = RigidBodyBuilder::kinematic_position_based().pose(isometry(other.output().body.pose));
    let (own, collider) = yard.physics.insert(body, ColliderBuilder::capsule_y(0.6, 0.3));
    for _ in 0..90 {
        yard.crowd = vec![other.as_neighbor(surface_id(collider))];
        yard.step(&forward());
        let physics = &mut yard.physics;
        let crowd = [yard.hero.as_neighbor(surface_id(physics.bodies[yard.own].colliders()[0]))];
        let world = RapierQuery::new(physics.query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(own)));
        let output = other.update(&world.with_characters(&crowd), &STILL, 1.0 / 60.0).unwrap();
        apply_output(&output, own, &mut physics.bodies, &mut physics.colliders);
    }
    let [hero, other] = [yard.hero, other].map(|it| it.output().root.position);
    assert!(hero.z < -3.0 && other.x < -0.2 && other.z < -1.2, "{hero}, {other}");
}

#[test]
fn a_recording_among_crates_replays_bit_for_bit() {
    let mut yard = Yard::new(60.0, Vec3::ZERO);
    yard.add_crate(-2.0, 0.4, 8.0);
    yard.throw(1.0, 9.0, 30.0);
    let played = yard.play(2.0, forward());
    let replayed: Vec<_> =
        Recording::from_bytes(&yard.recording.to_bytes()).unwrap().replay().map(Result::unwrap).collect();
    assert!(played == replayed && played.iter().any(|output| hit_of(output).is_some()));
}
