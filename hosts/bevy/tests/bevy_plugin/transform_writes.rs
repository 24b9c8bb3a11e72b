//! A game that turns, moves and reparents its character. It runs at 4 m/s and climbs at 1.2.

use crate::common::{Scene, app, app_that_writes, errors, feet, walker};
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use testbed::assert_near;

fn give_a_body(app: &mut App, character: Entity, has_body: bool) {
    if has_body {
        app.world_mut().entity_mut(character).insert((RigidBody::Kinematic, ClamberConfig::default().collider()));
    }
}

fn yaw(rotation: Quat) -> f32 {
    rotation.to_euler(EulerRot::YXZ).0
}

fn nudge(mut transform: Single<&mut Transform, With<Clamber>>) {
    transform.rotate_y(0.001);
}

#[test]
fn a_small_turn_each_frame_adds_up_and_so_does_a_turntable_under_it() {
    for (hz, is_fixed, has_body) in [30, 60, 144].into_iter().flat_map(|hz| {
        [(false, false), (false, true), (true, false), (true, true)].map(|(is_fixed, body)| (hz, is_fixed, body))
    }) {
        let mut app = app(hz as f64);
        let table = app.block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]).insert(RigidBody::Kinematic).id();
        let character = app.world_mut().spawn(Clamber::default()).id();
        give_a_body(&mut app, character, has_body);
        app.frames(10);
        _ = if is_fixed { app.add_systems(FixedUpdate, nudge) } else { app.add_systems(Update, nudge) };
        app.frames(hz);
        app.world_mut().entity_mut(table).insert(AngularVelocity(Vec3::Y * 0.5));
        app.frames(hz);
        let nudges = 2 * if is_fixed { 60 } else { hz };
        let expected = 0.001 * nudges as f32 + yaw(app.world().get::<Rotation>(table).unwrap().0);
        // Up to three writes since the last fixed step are still pending.
        assert_near!(yaw(app.output(character).root.rotation), expected, 3.1e-3, "{:?}", (hz, is_fixed, has_body));
    }
}

#[test]
fn a_small_turn_each_frame_does_not_stop_a_climb() {
    for hz in [30, 60, 144] {
        let mut app = app(hz as f64);
        app.add_systems(Update, nudge).floor();
        app.wall();
        let character = walker(&mut app, ());
        app.frames(hz * 15 / 4);
        assert_near!(feet(&app, character).y, 4.0, 1e-3, "at {hz} Hz");
    }
}

#[test]
fn a_heading_that_is_written_unchanged_each_frame_strafes() {
    for hz in [30, 60, 144] {
        let mut app = app_that_writes(hz as f64, |transform, _| transform.rotation = Quat::from_rotation_y(0.2));
        let character = app.world_mut().spawn(Clamber::default()).id();
        app.frames(5);
        app.input(character).movement = Vec3::X;
        app.frames(hz);
        for _ in 0..hz {
            app.update();
            assert_near!(app.output(character).velocity.distance(Vec3::X * 4.0), 0.0, 1e-3, "at {hz} Hz");
            assert_near!(yaw(app.output(character).root.rotation), 0.2, 1e-5, "at {hz} Hz");
        }
    }
}

#[test]
fn a_climber_is_drawn_facing_its_wall_wherever_the_game_turns_it() {
    let mut app = app_that_writes(144.0, |transform, _| transform.rotation = Quat::from_rotation_y(0.3));
    app.wall();
    let character = walker(&mut app, ());
    app.frames(250);
    assert_eq!(app.output(character).mode, Mode::Climb);
    assert_near!(app.world().get::<GlobalTransform>(character).unwrap().forward().x, 0.0, 1e-3);
}

#[test]
fn looking_at_a_target_under_a_turned_scaled_or_moving_parent_costs_no_speed() {
    const TARGET: Vec3 = Vec3::new(9.0, 1.5, -5.0);
    type Family<'a> = (&'a mut Transform, &'a ChildOf);
    fn look(character: Single<Family, With<Clamber>>, mut parents: Query<&mut Transform, Without<Clamber>>) {
        let (mut transform, child_of) = character.into_inner();
        let mut parent = parents.get_mut(child_of.parent()).unwrap();
        parent.translation.x += 0.01;
        transform.look_at(parent.compute_affine().inverse().transform_point3(TARGET), Vec3::Y);
    }
    let scales = [Vec3::ONE, Vec3::new(2.0, 1.0, 0.5), Vec3::new(1.0, 1.0, -1.0)];
    for (hz, scale, has_body) in [60, 144]
        .into_iter()
        .flat_map(|hz| scales.into_iter().flat_map(move |scale| [false, true].map(|has_body| (hz, scale, has_body))))
    {
        let mut app = app(hz as f64);
        app.add_systems(Update, look).floor();
        let parent = app.world_mut().spawn(Transform::from_rotation(Quat::from_rotation_y(0.7)).with_scale(scale)).id();
        let (character, case) = (walker(&mut app, ChildOf(parent)), (hz, scale, has_body));
        give_a_body(&mut app, character, has_body);
        app.frames(hz);
        for _ in 0..hz {
            app.update();
            assert_near!(app.output(character).velocity.distance(Vec3::NEG_Z * 4.0), 0.0, 1e-3, "{case:?}");
        }
        // `look_at` used the interpolated position, up to two steps old: an error of 0.13 m at a range of 9 m.
        let toward = (TARGET - feet(&app, character)).with_y(0.0);
        assert_near!(app.output(character).root.forward().angle_between(toward), 0.0, 0.02, "{case:?}");
    }
}

#[test]
fn looking_straight_up_is_no_error_and_no_stop() {
    let mut app = app_that_writes(60.0, |transform, _| transform.look_to(Vec3::Y, Vec3::Z));
    let character = walker(&mut app, ());
    assert_eq!(errors(&mut app, 60), []);
    assert_near!(app.output(character).speed, 4.0, 1e-3);
}

#[test]
fn a_climber_that_is_reparented_keeps_its_hold_and_is_drawn_on_the_wall() {
    let ways: [fn(EntityWorldMut, Entity); 4] = [
        |mut it, parent| _ = it.set_parent_in_place(parent),
        |mut it, parent| _ = it.insert(ChildOf(parent)),
        |mut it, _| _ = it.remove_parent_in_place(),
        |mut it, _| _ = it.remove::<ChildOf>(),
    ];
    for (index, reparent) in ways.into_iter().enumerate() {
        for (hz, has_body) in [(30, false), (60, true), (144, false), (144, true)] {
            let mut app = app(hz as f64);
            app.floor();
            app.wall();
            let places =
                [Transform::from_xyz(1.0, 0.0, 0.0), Transform::from_xyz(5.0, 1.0, 2.0).looking_to(Vec3::X, Vec3::Y)];
            let [first, second] = places.map(|place| app.world_mut().spawn(place).id());
            let (character, case) = (walker(&mut app, ChildOf(first)), (index, hz, has_body));
            give_a_body(&mut app, character, has_body);
            app.frames(hz);
            let before = feet(&app, character);
            reparent(app.world_mut().entity_mut(character), second);
            for _ in 0..hz / 2 {
                app.update();
                let drawn = app.world().get::<GlobalTransform>(character).unwrap().translation();
                assert_near!(drawn.distance(feet(&app, character)), 0.0, 1.2 / 60.0 + 1e-3, "{case:?}");
            }
            assert_near!(feet(&app, character).distance(before + Vec3::Y * 0.6), 0.0, 0.021, "{case:?}");
        }
    }
}

#[test]
fn a_new_parent_with_a_new_position_is_a_teleport_and_so_is_avians_position() {
    let mut app = app(144.0);
    app.floor();
    let parent = app.world_mut().spawn(Transform::from_xyz(5.0, 0.0, 0.0)).id();
    let character = app.world_mut().spawn(Clamber::default()).id();
    give_a_body(&mut app, character, true);
    app.frames(10);
    app.world_mut().entity_mut(character).insert((ChildOf(parent), Transform::from_xyz(0.0, 0.0, 2.0)));
    app.frames(10);
    assert_near!(feet(&app, character).distance(Vec3::new(5.0, 0.0, 2.0)), 0.0, 1e-3);
    app.world_mut()
        .entity_mut(character)
        .insert((Position::from_xyz(-3.0, 0.0, 1.0), Rotation(Quat::from_rotation_y(1.0))));
    app.frames(10);
    assert_near!(feet(&app, character).distance(Vec3::new(-3.0, 0.0, 1.0)), 0.0, 1e-3);
    assert_near!(yaw(app.output(character).root.rotation), 1.0, 1e-4);
}

#[test]
fn a_parent_that_is_scaled_to_nothing_for_a_while_leaves_the_character_running() {
    let mut app = app(60.0);
    app.floor();
    let parent = app.world_mut().spawn(Transform::default()).id();
    let character = walker(&mut app, ChildOf(parent));
    app.frames(30);
    let before = feet(&app, character);
    for scale in [0.0, 1.0] {
        app.world_mut().get_mut::<Transform>(parent).unwrap().scale = Vec3::splat(scale);
        assert_eq!(errors(&mut app, 30), []);
        assert!(app.world().get::<Transform>(character).unwrap().is_finite());
    }
    assert_near!(feet(&app, character).distance(before + Vec3::NEG_Z * 4.0), 0.0, 1e-3);
}
