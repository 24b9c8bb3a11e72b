//! The follow camera.

use crate::common::{Scene, app, errors, feet, walker};
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_clamber::prelude::*;

fn eye(app: &App, camera: Entity) -> Vec3 {
    app.world().get::<GlobalTransform>(camera).unwrap().translation()
}

#[test]
fn it_starts_behind_its_target_and_looks_through_other_characters_even_as_a_child() {
    let mut app = app(60.0);
    app.floor();
    let solid = (Clamber::default(), RigidBody::Kinematic, ClamberConfig::default().collider());
    let [hero, _] = [0.0, 1.0].map(|z| app.world_mut().spawn((solid.clone(), Transform::from_xyz(3.0, 0.0, z))).id());
    let camera = app.world_mut().spawn((ClamberCamera::new(hero), ChildOf(hero))).id();
    app.frames(30);
    let (sine, cosine) = 15f32.to_radians().sin_cos();
    assert!(eye(&app, camera).distance(Vec3::new(3.0, 1.52 + 4.0 * sine, 4.0 * cosine)) < 0.01);
}

#[test]
fn it_moves_as_smoothly_as_the_body_is_drawn_between_steps() {
    let mut app = app(144.0);
    app.floor();
    let hero = walker(&mut app, ());
    let camera = app.world_mut().spawn(ClamberCamera::new(hero)).id();
    app.frames(288);
    for _ in 0..50 {
        let before = eye(&app, camera);
        app.update();
        assert!(((before - eye(&app, camera)).z * 144.0 - 4.0).abs() < 0.1);
    }
}

#[test]
fn it_keeps_out_of_a_wall_names_a_bad_setting_and_outlives_its_target() {
    let mut app = app(60.0);
    app.floor();
    app.block([-20.0, 0.0, 1.0], [20.0, 20.0, 2.0]);
    let hero = app.world_mut().spawn(Clamber::default()).id();
    let camera = app.world_mut().spawn(ClamberCamera::new(hero)).id();
    app.frames(120);
    assert!(eye(&app, camera).z < 0.9 && eye(&app, camera).distance(feet(&app, hero)) > 2.5);
    app.world_mut().get_mut::<CameraConfig>(camera).unwrap().distance = -1.0;
    assert!(matches!(&errors(&mut app, 5)[..], [error] if error.problem.to_string().contains("camera.distance")));
    app.world_mut().despawn(hero);
    assert!(errors(&mut app, 5).is_empty());
}
