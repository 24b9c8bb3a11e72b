//! Avian's dynamic bodies. The expected values come from momentum and statics.

use crate::common::{Scene, app, events, feet};
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use clamber::Event;
use testbed::assert_near;

const MASS: f32 = 80.0;
/// 1 + the default restitution.
const BOUNCE: f32 = 1.2;

/// The character has a collider of its own, which must not push bodies on top of clamber's own impulses.
fn yard(hz: f64, height: f32) -> (App, Entity) {
    let mut app = app(hz);
    app.insert_resource(Time::<Fixed>::from_hz(hz)).floor();
    let own = (RigidBody::Kinematic, ClamberConfig::default().collider(), Transform::from_xyz(0.0, height, 0.0));
    let hero = app.world_mut().spawn((Clamber::default(), own)).id();
    (app, hero)
}

fn add(app: &mut App, collider: Collider, mass: f32, place: Vec3, extras: impl Bundle) -> Entity {
    let density = ColliderDensity(mass / collider.mass(1.0));
    app.world_mut().spawn((RigidBody::Dynamic, collider, density, Transform::from_translation(place), extras)).id()
}

fn place(app: &App, body: Entity) -> Vec3 {
    app.world().get::<Position>(body).unwrap().0
}

#[test]
fn a_collision_shares_momentum_by_mass() {
    for hz in [30.0, 60.0, 144.0] {
        for (mass, speed) in [(0.1, 20.0), (8.0, 10.0), (200.0, 8.8), (2000.0, 6.0)] {
            let (mut app, hero) = yard(hz, 0.0);
            let flight = (LinearVelocity(Vec3::NEG_Z * speed), GravityScale(0.0));
            let ball = add(&mut app, Collider::sphere(0.2), mass, Vec3::new(0.0, 1.0, 3.0), flight);
            let events = events(&mut app, (2.5 / speed * hz as f32) as usize + 2);
            let impulse = BOUNCE * speed * mass * MASS / (mass + MASS);
            let given = (app.world().get::<LinearVelocity>(ball).unwrap().z + speed) * mass;
            assert_near!(given, impulse, 0.15 * impulse, "{mass} kg at {hz} Hz");
            assert_eq!(events.iter().any(|event| matches!(event, Event::Hit { .. })), mass > 1.0);
            assert!(mass > 1.0 || feet(&app, hero).length() < 0.005, "at {hz} Hz");
        }
    }
}

#[test]
fn a_crate_is_pushed_at_a_steady_speed() {
    for hz in [30, 60, 144] {
        let (mut app, hero) = yard(hz as f64, 0.0);
        let pushed = add(&mut app, Collider::cuboid(1.0, 0.8, 1.0), 8.0, Vec3::new(0.0, 0.4, -2.0), ());
        app.input(hero).steer(Vec2::Y, Vec3::NEG_Z);
        app.frames(2 * hz);
        let start = place(&app, pushed);
        app.frames(2 * hz);
        assert_near!((start - place(&app, pushed)).z / 2.0, 1.5, 0.15, "at {hz} Hz");
        assert!(app.output(hero).contacts().any(|contact| contact.entity == pushed));
    }
}

#[test]
fn a_raft_sinks_by_its_riders_weight() {
    for (hz, mass) in [(30, 400.0), (60, 40.0), (144, 400.0)] {
        let ((mut app, _), stiffness) = (yard(hz as f64, 3.2), 4000.0);
        let afloat = (GravityScale(0.0), LinearDamping(4.0), SleepingDisabled);
        let raft = add(&mut app, Collider::cuboid(3.0, 0.4, 3.0), mass, Vec3::Y * 3.0, afloat);
        for _ in 0..6 * hz {
            app.update();
            let buoyancy = ConstantForce(Vec3::Y * (stiffness * (3.0 - place(&app, raft).y)));
            app.world_mut().entity_mut(raft).insert(buoyancy);
        }
        let sunk = MASS * 9.81 / stiffness;
        assert_near!(3.0 - place(&app, raft).y, sunk, 0.15 * sunk, "{mass} kg at {hz} Hz");
    }
}

#[test]
fn a_character_shoulders_another_aside() {
    let (mut app, hero) = yard(60.0, 0.0);
    let own = (RigidBody::Kinematic, ClamberConfig::default().collider(), Transform::from_xyz(0.0, 0.0, -1.0));
    let other = app.world_mut().spawn((Clamber::default(), own)).id();
    app.input(hero).steer(Vec2::Y, Vec3::NEG_Z);
    app.frames(120);
    let [hero, other] = [hero, other].map(|it| feet(&app, it));
    assert!(hero.z < -4.0 && other.z < -1.2 && other.x < -0.2, "{hero}, {other}");
}
