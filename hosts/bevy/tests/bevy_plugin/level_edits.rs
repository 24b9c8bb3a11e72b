//! Colliders that the game moves, scales, disables and replaces. A default capsule rests with its axis 0.32 from a wall.

use crate::common::{Scene, app, errors, feet, walker};
use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use bevy_clamber::{Ladder, WaterVolume};
use testbed::assert_near;

#[derive(Component)]
struct Slides(Vec3);

fn slide(mut platforms: Query<(&mut Transform, &Slides)>, time: Res<Time>) {
    platforms.iter_mut().for_each(|(mut transform, slides)| transform.translation += slides.0 * time.delta_secs());
}

#[test]
fn a_platform_that_is_animated_by_its_transform_carries_a_rider_through_a_jump() {
    for (hz, is_fixed, kind) in [
        (60, false, Some(RigidBody::Static)),
        (144, false, Some(RigidBody::Static)),
        (30, false, Some(RigidBody::Kinematic)),
        (144, false, None),
        (144, true, Some(RigidBody::Static)),
        (30, true, Some(RigidBody::Kinematic)),
    ] {
        let mut app = app(hz as f64);
        let shape = (Collider::cuboid(20.0, 1.0, 20.0), Transform::from_xyz(0.0, -0.5, 0.0));
        let platform = app.world_mut().spawn(shape).id();
        kind.into_iter().for_each(|kind| _ = app.world_mut().entity_mut(platform).insert(kind));
        if is_fixed {
            app.add_systems(FixedUpdate, slide).world_mut().entity_mut(platform).insert(TransformInterpolation);
        } else {
            app.add_systems(Update, slide);
        }
        let (character, case) = (app.world_mut().spawn(Clamber::default()).id(), (hz, is_fixed, kind));
        app.frames(10);
        app.world_mut().entity_mut(platform).insert(Slides(Vec3::X * 3.0));
        app.frames(hz / 2);
        assert_near!(app.output(character).velocity.x, 3.0, 1e-2, "{case:?}");
        app.input(character).jump = true;
        app.frames(hz);
        app.world_mut().entity_mut(platform).remove::<Slides>();
        app.frames(hz / 2);
        // The platform moves once a frame and the body once a fixed step, so they differ by up to the longer period.
        let moved = app.world().get::<Transform>(platform).unwrap().translation.x;
        assert_near!(feet(&app, character).x, moved, 3.0 / hz.min(60) as f32 + 1e-3, "{case:?}");
        assert_near!(app.output(character).velocity.x, 0.0, 1e-4, "{case:?}");
    }
}

#[test]
fn a_platform_that_is_put_elsewhere_once_takes_its_rider_and_gives_no_velocity() {
    let mut app = app(60.0);
    let platform = app.block([-2.0, -1.0, -2.0], [2.0, 0.0, 2.0]).id();
    let character = app.world_mut().spawn(Clamber::default()).id();
    app.frames(10);
    app.world_mut().get_mut::<Transform>(platform).unwrap().translation.x = 0.5;
    for _ in 0..5 {
        app.update();
        assert_near!(app.output(character).velocity.length(), 0.0, 1e-4);
    }
    assert_near!(feet(&app, character).x, 0.5, 1e-4);
}

#[test]
fn a_thin_static_wall_that_is_animated_pushes_however_fast_it_comes() {
    for speed in [1.0, 10.0, 40.0] {
        let mut app = app(60.0);
        app.add_systems(Update, slide).floor();
        let character = app.world_mut().spawn(Clamber::default()).id();
        let start = -0.5 - 0.25 * speed;
        let wall = app.block([start - 0.05, 0.0, -4.0], [start, 4.0, 4.0]).insert(Slides(Vec3::X * speed)).id();
        app.frames(60);
        let face = app.world().get::<Position>(wall).unwrap().x + 0.025;
        assert!(feet(&app, character).x > face + 0.3 - 1e-3, "at {}, and the wall at {face}", feet(&app, character));
    }
}

#[test]
fn a_climber_falls_when_its_wall_goes_in_any_way() {
    let ways: [fn(EntityWorldMut); 6] = [
        |wall| wall.despawn(),
        |mut wall| _ = wall.insert(Disabled),
        |mut wall| _ = wall.insert(ColliderDisabled),
        |mut wall| _ = wall.remove::<Collider>(),
        |mut wall| _ = wall.insert(Sensor),
        |mut wall| wall.get_mut::<Transform>().unwrap().scale = Vec3::ZERO,
    ];
    for (index, take_away) in ways.into_iter().enumerate() {
        let mut app = app(60.0);
        app.floor();
        let (wall, character) = (app.wall().id(), walker(&mut app, ()));
        app.frames(90);
        assert_eq!(app.output(character).mode, Mode::Climb);
        take_away(app.world_mut().entity_mut(wall));
        assert_eq!(errors(&mut app, 90), [], "way {index}");
        assert!(feet(&app, character).y.abs() < 1e-3 && feet(&app, character).z < -2.0, "way {index}");
    }
}

#[test]
fn a_climber_keeps_a_wall_that_is_reparented_replaced_mirrored_or_frozen() {
    let ways: [fn(EntityWorldMut, Entity); 4] = [
        |mut wall, group| _ = wall.set_parent_in_place(group),
        |mut wall, _| _ = wall.insert(Collider::cuboid(9.0, 4.0, 5.0)),
        |mut wall, _| wall.get_mut::<Transform>().unwrap().scale.x = -2.0,
        |mut wall, _| _ = wall.insert(RigidBodyDisabled),
    ];
    for (index, edit) in ways.into_iter().enumerate() {
        let mut app = app(60.0);
        app.floor();
        let group = app.world_mut().spawn(Transform::from_xyz(5.0, 1.0, 2.0).looking_to(Vec3::X, Vec3::Y)).id();
        let (wall, character) = (app.wall().id(), walker(&mut app, ()));
        app.frames(60);
        let before = feet(&app, character);
        edit(app.world_mut().entity_mut(wall), group);
        app.frames(30);
        assert_near!(feet(&app, character).distance(before + Vec3::Y * 0.6), 0.0, 1e-2, "way {index}");
    }
}

#[test]
fn a_collider_that_is_scaled_to_nothing_does_not_block() {
    let mut app = app(60.0);
    app.floor();
    let at = |z: f32| (RigidBody::Static, Collider::cuboid(1.0, 1.0, 1.0), Transform::from_xyz(0.0, 1.0, z));
    let shrunk = app.world_mut().spawn(at(-1.0)).id();
    app.world_mut().spawn((Collider::sphere(1.0), Transform::from_xyz(0.0, 1.0, -2.0).with_scale(Vec3::ZERO)));
    app.frames(3);
    app.world_mut().get_mut::<Transform>(shrunk).unwrap().scale = Vec3::ZERO;
    let character = walker(&mut app, ());
    assert_eq!(errors(&mut app, 60), []);
    assert!(feet(&app, character).z < -3.5 && feet(&app, character).x == 0.0, "{}", feet(&app, character));
}

#[test]
fn a_half_space_that_is_marked_as_a_ladder_is_a_plain_wall() {
    let mut app = app(60.0);
    app.floor();
    app.world_mut().spawn((Collider::half_space(Vec3::Z), Transform::from_xyz(0.0, 0.0, -1.0), Ladder));
    let character = walker(&mut app, ());
    assert_eq!(errors(&mut app, 60), []);
    assert_eq!(app.output(character).mode, Mode::Climb);
}

#[test]
fn water_on_no_layer_is_water_to_everyone() {
    for layers in [CollisionLayers::NONE, CollisionLayers::new(0b10, LayerMask::NONE)] {
        let mut app = app(60.0);
        app.floor();
        app.block([-20.0, 0.0, -20.0], [20.0, 4.0, 20.0]).insert((WaterVolume::default(), layers));
        let character = app.world_mut().spawn((Clamber::default(), Transform::from_xyz(0.0, 3.0, 0.0))).id();
        app.frames(60);
        assert_eq!(app.output(character).mode, Mode::Swim);
    }
}
