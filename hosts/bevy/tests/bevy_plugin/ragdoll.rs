//! The recipe for a ragdoll, and a figure that follows a suspended body.

#[path = "../../recipes/ragdoll.rs"]
mod recipe;

use crate::common::{Scene, app, feet};
use crate::model::{bone, mixamo};
use avian3d::prelude::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_clamber::prelude::*;

fn walker(hz: f64) -> (App, Entity) {
    let mut app = app(hz);
    app.floor();
    let hero = mixamo(&mut app, Vec3::ZERO);
    app.world_mut().entity_mut(hero).insert((ClamberRagdoll::default(), CollisionLayers::from_bits(1, 1)));
    app.world_mut().get_mut::<ClamberSkeleton>(hero).unwrap().weights.walk = 1.0;
    (app, hero)
}

#[test]
fn a_runner_falls_with_its_momentum_and_gets_up_where_it_lies() {
    for hz in [60.0, 144.0] {
        let (mut app, hero) = walker(hz);
        app.input(hero).steer(Vec2::Y, Vec3::NEG_Z);
        app.frames(hz as usize);
        app.input(hero).steer(Vec2::ZERO, Vec3::NEG_Z);
        let start = bone(&mut app, "Hips");
        let fall =
            |mut commands: Commands, mut it: Single<&mut ClamberRagdoll>| recipe::go_limp(&mut commands, &mut it);
        app.world_mut().run_system_once(fall).unwrap().unwrap();
        app.frames(3 * hz as usize);
        let lying = bone(&mut app, "Hips");
        // It is in the air for 0.4 s at 4 m/s.
        assert!(lying.y < 0.3 && lying.z < start.z - 1.2, "from {start} to {lying}");
        assert!(app.output(hero).mode == Mode::Host && feet(&app, hero).distance(lying) < 0.2);

        app.world_mut().get_mut::<ClamberRagdoll>(hero).unwrap().get_up();
        let names = ["Hips", "LeftHand", "RightFoot"];
        for frame in 0..2 * hz as usize {
            let before = names.map(|name| bone(&mut app, name));
            app.update();
            let speed = names.into_iter().zip(before).map(|(name, was)| bone(&mut app, name).distance(was) * hz as f32);
            let fastest = speed.fold(0.0, f32::max);
            assert!(fastest < if frame < 4 { 1.5 } else { 8.0 }, "{fastest} m/s in frame {frame} at {hz} Hz");
        }
        let stood = bone(&mut app, "Hips");
        assert!(stood.y > 0.9 && stood.xz().distance(lying.xz()) < 0.7, "from {lying} to {stood}");
        assert!(
            app.output(hero).mode == Mode::Ground && app.world().get::<ClamberRagdoll>(hero).unwrap().is_standing()
        );
        assert_eq!(app.world_mut().query::<&RigidBody>().iter(app.world()).count(), 1);
    }
}

#[test]
fn a_suspended_body_that_the_game_moves_walks_along() {
    let ((mut app, hero), mut widest) = (walker(60.0), 0.0f32);
    app.frames(5);
    app.world_mut().get_mut::<Clamber>(hero).unwrap().suspend();
    for frame in 0..120 {
        app.world_mut().get_mut::<Transform>(hero).unwrap().translation.z = -1.5 * frame as f32 / 60.0;
        app.update();
        widest = widest.max(bone(&mut app, "LeftFoot").z - bone(&mut app, "RightFoot").z);
    }
    assert!(widest > 0.4 && (feet(&app, hero).z + 3.0).abs() < 0.1, "{widest} at {}", feet(&app, hero));
}
