//! Animation sets, one-shots, per-limb overrides and level of detail.

use crate::common::{Scene, app, errors, feet};
use crate::model::{bone, figure, mixamo, named};
use bevy::gltf::{Gltf, GltfPlugin};
use bevy::prelude::*;
use bevy_clamber::Problem;
use bevy_clamber::prelude::*;
use testbed::walker::{LEG, LUNGE, set_bytes};
use testbed::{assert_near, data_path};

fn animated(app: &mut App, animations: ClamberAnimations) -> Entity {
    app.floor();
    let hero = mixamo(app, Vec3::ZERO);
    app.world_mut().entity_mut(hero).insert(animations).id()
}

fn animations(app: &mut App, hero: Entity) -> Mut<'_, ClamberAnimations> {
    app.world_mut().get_mut(hero).unwrap()
}

fn finished_clips(app: &mut App, frames: usize) -> Vec<String> {
    let frame = |_| {
        app.update();
        app.messages::<ClipFinished>()
    };
    (0..frames).flat_map(frame).map(|end| end.name).collect()
}

#[test]
fn a_baked_set_plays_and_a_one_shot_moves_the_body_and_says_when_it_ends() {
    let mut app = app(144.0);
    let hero = animated(&mut app, ClamberAnimations::from_bytes(set_bytes()).unwrap());
    app.frames(100);
    // The idle has its right arm raised forward by 1 rad.
    assert_near!((bone(&mut app, "RightHand") - bone(&mut app, "RightArm")).angle_between(Vec3::NEG_Y), 1.0, 0.02);
    animations(&mut app, hero).play("Rol");
    assert!(
        matches!(&errors(&mut app, 9)[..], [ClamberError { problem: Problem::BadClips(text), .. }] if text.contains("Rol"))
    );
    animations(&mut app, hero).play("Lunge");
    assert_eq!(animations(&mut app, hero).playing(), Some("Lunge"));
    assert_eq!(finished_clips(&mut app, 200), ["Lunge"]);
    assert_near!(feet(&app, hero).z, -LUNGE * (0.42f32.hypot(0.05) + 0.41f32.hypot(0.05)) / LEG, 0.02);
}

#[test]
fn a_game_keeps_an_arm_and_puts_a_hand_on_a_rope() {
    let (mut app, rope) = (app(60.0), Vec3::new(0.3, 1.6, -0.4));
    let hero = animated(&mut app, ClamberAnimations::from_bytes(set_bytes()).unwrap());
    app.frames(5);
    let mut skeleton = app.world_mut().get_mut::<ClamberSkeleton>(hero).unwrap();
    (skeleton.weights.left_arm, skeleton.hand_targets[1]) = (0.0, Some(rope));
    let elbow = named(&mut app, "LeftForeArm");
    app.add_systems(Update, move |mut bones: Query<&mut Transform>| {
        bones.get_mut(elbow).unwrap().rotation = Quat::IDENTITY
    });
    app.frames(90);
    assert!(app.world().get::<Transform>(elbow).unwrap().rotation.abs_diff_eq(Quat::IDENTITY, 1e-3));
    assert_near!(bone(&mut app, "RightHand").distance(rope), 0.08, 0.01);
}

#[test]
fn bones_of_any_names_are_found_by_their_shape() {
    let mut app = app(60.0);
    app.floor();
    app.wall();
    let hero =
        figure(&mut app, Vec3::ZERO, ["*cuisse", "*tibia", "*pied", "*orteil", "*bras", "*coude", "*main"], ["G", "D"]);
    app.input(hero).steer(Vec2::Y, Vec3::NEG_Z);
    assert_eq!(errors(&mut app, 70), []);
    app.input(hero).steer(Vec2::ZERO, Vec3::NEG_Z);
    app.frames(60);
    let hands = ["Gmain", "Dmain"].map(|name| bone(&mut app, name));
    assert!(hands.iter().all(|hand| hand.z < -0.9) && hands[0].x < hands[1].x, "{hands:?}");
}

#[test]
#[ignore = "needs the rigs in CLAMBER_DATA"]
fn a_gltf_handle_is_baked_once_and_its_roll_carries_the_body() {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: data_path("rigs/humanoid").unwrap().display().to_string(), ..default() };
    app.add_plugins((MinimalPlugins, assets, bevy::world_serialization::WorldSerializationPlugin));
    app.add_plugins((bevy::mesh::MeshPlugin, ImagePlugin::default(), AnimationPlugin, GltfPlugin::default()));
    let mut app = crate::common::with_clamber(app, 60.0);
    let file: Handle<Gltf> = app.world().resource::<AssetServer>().load("AnimationLibrary_Godot_Standard.gltf");
    let missing = app.world().resource::<AssetServer>().load("missing.glb");
    let hero = animated(&mut app, ClamberAnimations::from_gltf(file.clone()));
    let twin = app.world_mut().spawn(ClamberAnimations::from_gltf(file.clone())).id();
    let start = std::time::Instant::now();
    while animations(&mut app, hero).set().is_none() {
        assert!(start.elapsed().as_secs() < 600, "the file does not load");
        assert!(!app.world().resource::<AssetServer>().load_state(&file).is_failed());
        assert!(errors(&mut app, 1).iter().all(|error| error.entity == twin));
    }
    let names = [hero, twin].map(|it| animations(&mut app, it).set().unwrap().clips().next().unwrap().name.as_ptr());
    assert_eq!(names[0], names[1]);
    animations(&mut app, hero).play("Roll_RM");
    assert_eq!(finished_clips(&mut app, 120), ["Roll_RM"]);
    assert!(feet(&app, hero).z < -2.0, "{}", feet(&app, hero));

    // A file that fails to load is reported, and does not hold up the others.
    app.world_mut().entity_mut(hero).insert(ClamberAnimations::from_gltf(missing).with_gltf(file));
    assert!(
        errors(&mut app, 10).iter().any(|error| error.entity == hero && format!("{error:?}").contains("missing.glb"))
    );
    assert!(animations(&mut app, hero).set().is_some());
}

#[test]
fn a_figure_is_posed_less_often_far_from_the_camera_and_behind_it() {
    for (camera_z, rate) in [(5.0, 60), (200.0, 15), (-9.0, 30)] {
        let mut app = app(60.0);
        let hero = animated(&mut app, ClamberAnimations::from_bytes(set_bytes()).unwrap());
        let mut camera = Camera::default();
        camera.computed.clip_from_view = Mat4::perspective_infinite_reverse_rh(1.0, 1.5, 0.1);
        app.world_mut().spawn((Camera3d::default(), camera, Transform::from_xyz(0.0, 1.0, camera_z)));
        app.input(hero).movement = Vec3::X * 0.3;
        app.frames(30);
        let knee = named(&mut app, "LeftLeg");
        let mut bends: Vec<Quat> = (0..61)
            .map(|_| {
                app.update();
                app.world().get::<Transform>(knee).unwrap().rotation
            })
            .collect();
        bends.dedup();
        assert!((bends.len() - 1).abs_diff(rate) <= 1, "{} poses from {camera_z}", bends.len() - 1);
    }
}
