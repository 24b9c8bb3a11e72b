//! A soak test: a walled yard of dynamic props of widely varying mass, and random input with idle spells.

use clamber::{CapsuleSweep, Character, CharacterConfig, CharacterInput, CharacterOutput, Event, Mode, Vec3};
use clamber::{SpatialQuery, Sweep, SweepFilter};
use clamber_rapier::{RapierQuery, apply_output};
use rapier3d::prelude::*;
use testbed::space::Space;
use testbed::{Random, audit};

const HERO: CharacterConfig = CharacterConfig::DEFAULT;
const GRAVITY: f32 = 9.81;
/// The deepest allowed penetration into a heavier prop, in metres: its travel in one 30 Hz step at walking speed.
const MAX_SINKING: f32 = 0.05;
/// The energy that may be gained while idle, in joules: enough to lift the body by `MAX_SINKING`.
const MAX_GAIN: f32 = HERO.body.mass * GRAVITY * MAX_SINKING;
/// The longest allowed time in the air, in seconds. A jump takes under 1 s, and sliding off a ball as long again.
const MAX_AIRBORNE: f32 = 3.0;

/// Its methods measure in scene space (metres, Y up), whatever the host's `space`.
struct Yard {
    physics: PhysicsWorld,
    space: Space,
    hero: Character,
    own: RigidBodyHandle,
}

impl Yard {
    fn new(space: Space, hz: f32, random: &mut fastrand::Rng) -> Self {
        let (mut physics, config) = (PhysicsWorld::new(), space.config(HERO));
        (physics.integration_parameters.dt, physics.integration_parameters.length_unit) = (1.0 / hz, space.scale);
        physics.gravity = space.direction(Vec3::NEG_Y) * (GRAVITY * space.scale);
        let cuboid = |half: Vec3| {
            let half = space.direction(half).abs() * space.scale;
            ColliderBuilder::cuboid(half.x, half.y, half.z)
        };
        for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y] {
            let center = space.point(way * if way.y < 0.0 { 1.0 } else { 6.0 });
            physics.insert_collider(cuboid(Vec3::splat(30.0) - way.abs() * 29.0).translation(center), None);
        }
        for cell in (0..25).filter(|cell| *cell != 12) {
            let (half, mass) = (random.between(0.1, 0.6), 10f32.powf(random.between(-1.0, 3.3)));
            let shape =
                if cell % 3 == 0 { ColliderBuilder::ball(half * space.scale) } else { cuboid(Vec3::splat(half)) };
            let center = space.point(Vec3::new(2.0 * (cell % 5 - 2) as f32, half, 2.0 * (cell / 5 - 2) as f32));
            physics.insert(RigidBodyBuilder::dynamic().translation(center).angular_damping(2.0), shape.mass(mass));
        }
        let (hero, capsule) = (Character::new(config, Vec3::ZERO).expect("a valid config"), config.body.capsule);
        let half = space.axes.up() * capsule.half_segment();
        let body = RigidBodyBuilder::kinematic_position_based().translation(hero.output().body.pose.position);
        let own = physics.insert(body, ColliderBuilder::capsule_from_endpoints(-half, half, capsule.radius)).0;
        Self { physics, space, hero, own }
    }

    /// Also returns the body's penetration depths: `[into the level, into a heavier prop]`.
    fn step(&mut self, input: &CharacterInput) -> (CharacterOutput, [f32; 2]) {
        let physics = &mut self.physics;
        physics.step();
        let pipeline = physics.query_pipeline_with_filter(QueryFilter::new().exclude_rigid_body(self.own));
        // The walls are unclimbable, so that the body stays in the yard.
        let allows = |_, it: &Collider| if it.parent().is_some() { Default::default() } else { clamber::Allows::STAND };
        let world = RapierQuery::new(pipeline).with_gravity(physics.gravity).with_allows(&allows);
        let output = self.hero.update(&world, input, physics.integration_parameters.dt).expect("a valid frame");
        let [a, b] = output.body.segment(&self.space.axes);
        let depths = [f32::MAX, HERO.body.mass].map(|mass| {
            let cast = CapsuleSweep::new(a, b, output.body.capsule.radius, Vec3::Y, 0.0);
            match world.sweep_capsule(&cast.with_filter(SweepFilter::HeavierThan(mass))) {
                Sweep::Overlap(overlap) => overlap.depth / self.space.scale,
                _ => 0.0,
            }
        });
        apply_output(&output, self.own, &mut physics.bodies, &mut physics.colliders);
        (output, depths)
    }

    fn props(&self) -> impl Iterator<Item = &RigidBody> {
        self.physics.bodies.iter().map(|(_, body)| body).filter(|body| body.is_dynamic())
    }

    /// Total kinetic and potential energy. The body uses its own gravity. While it is grounded its own vertical
    /// velocity is left out, as following the ground costs no energy.
    fn energy(&self) -> f32 {
        let (space, body) = (self.space, self.hero.output().body);
        let of_prop = |it: &RigidBody| {
            it.kinetic_energy() / space.scale.powi(2) + it.mass() * GRAVITY * space.scene_point(it.center_of_mass()).y
        };
        let legs = body.own_velocity().project_onto(body.up) * f32::from(body.grounded);
        let (speed, height) = (body.velocity.distance(legs) / space.scale, space.scene_point(body.pose.position).y);
        self.props().map(of_prop).sum::<f32>() + HERO.body.mass * (0.5 * speed * speed + HERO.body.gravity * height)
    }
}

/// Plays for about `seconds`, and lists the first fault of each kind. Odd seeds are in centimetres, with Z up.
pub fn soak(seed: u64, hz: f32, seconds: f32) -> Vec<String> {
    let (space, mut random) = ([Space::SAME, Space::UNREAL][seed as usize % 2], fastrand::Rng::with_seed(seed));
    let (mut yard, mut faults, mut frame) = (Yard::new(space, hz, &mut random), Vec::<String>::new(), 0.0);
    // The longest fall is a jump off two stacked crates. A prop bounces off the body at no more than twice its speed.
    let top_speed = HERO.mover.sprint_speed.hypot((2.0 * HERO.body.gravity * (2.4 + HERO.mover.jump_height)).sqrt());
    let mut airborne = 0.0;
    while frame < seconds * hz {
        let is_resting = random.u8(..6) == 0 && yard.hero.output().mode == Mode::Ground;
        let stick = random.direction().with_y(0.0).normalize() * f32::from(!is_resting);
        let input = CharacterInput::DEFAULT
            .with_movement(space.direction(stick))
            .with_wall_movement([0.0, stick.length()])
            .with_sprint(random.u8(..3) == 0)
            .with_crouch(!is_resting && random.u8(..10) == 0);
        let (mut jumps, mut budget) = (!is_resting && random.u8(..3) == 0, None);
        for _ in 0..(hz * if is_resting { 2.0 } else { 0.6 }) as u32 {
            let height = |yard: &Yard| space.scene_point(yard.hero.output().root.position).y;
            let height_before = height(&yard);
            let (output, [in_level, in_prop]) = yard.step(&input.with_jump(std::mem::take(&mut jumps)));
            let fastest = yard.props().map(|it| it.linvel().length()).fold(0.0, f32::max) / space.scale;
            // Moves and standing up add energy, so it is checked only while idle.
            let is_passive = is_resting && matches!(output.mode, Mode::Ground | Mode::Air);
            // Rising is allowed to add energy: all of m g h if the body is still walking up a step. If a prop lifts it,
            // the prop works against the engine's weaker gravity, and only the difference is new.
            let is_walking = output.body.own_velocity() != Vec3::ZERO;
            let uncounted_gravity = if is_walking { HERO.body.gravity } else { HERO.body.gravity - GRAVITY };
            let rise = (height(&yard) - height_before).max(0.0) * f32::from(output.mode == Mode::Ground);
            budget = is_passive
                .then(|| budget.map_or(yard.energy(), |it: f32| it + HERO.body.mass * uncounted_gravity * rise));
            airborne = if output.mode == Mode::Air { airborne + 1.0 / hz } else { 0.0 };
            let checks = [
                ("crushed", f32::from(output.events.contains(&Event::Crushed)), 0.0),
                ("inside the level", in_level, audit::MAX_OVERLAP),
                ("inside a prop", in_prop, MAX_SINKING),
                ("launched", output.body.velocity.length() / space.scale, top_speed),
                ("a prop launched", fastest, 2.0 * top_speed),
                ("gained energy", budget.map_or(0.0, |budget| yard.energy() - budget), MAX_GAIN),
                ("stuck in the air", airborne, MAX_AIRBORNE),
            ];
            frame += 1.0;
            for (kind, value, most) in checks {
                if value > most && !faults.iter().any(|fault| fault.starts_with(kind)) {
                    faults.push(format!("{kind}: {value:.3} at {:.2} s, in {:?}", frame / hz, output.mode));
                }
            }
        }
    }
    faults
}
