//! Characters with a goal.

use crate::common::{Scene, app};
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_clamber::planner::{Navigation, NoRoute, PlannerConfig};
use bevy_clamber::prelude::*;
use bevy_clamber::{Ladder, WaterVolume};

fn yard() -> (App, Entity) {
    let mut app = app(60.0);
    app.block([-8.0, -1.0, -8.0], [8.0, 0.0, 8.0]);
    let routes = app.world_mut().spawn(ClamberRoutes::default()).id();
    (app, routes)
}

fn wait_for_the_bake(app: &mut App, routes: Entity) {
    app.frames(3);
    while app.world().get::<ClamberRoutes>(routes).unwrap().progress().is_some() {
        std::thread::sleep(std::time::Duration::from_millis(5));
        app.update();
    }
}

fn go(app: &mut App, character: Entity, place: Vec3) -> Navigation {
    app.world_mut().get_mut::<ClamberGoal>(character).unwrap().place = Some(place);
    let status = |app: &App| app.world().get::<ClamberGoal>(character).unwrap().status();
    for _ in 0..3600 {
        if !matches!(status(app), Navigation::Planning | Navigation::Going) {
            break;
        }
        app.update();
    }
    status(app)
}

fn walker(app: &mut App) -> Entity {
    app.world_mut().spawn((ClamberGoal::default(), Transform::from_xyz(6.0, 0.0, 6.0))).id()
}

#[test]
fn a_goal_on_a_roof_is_reached_and_then_the_keys_work_again() {
    let (mut app, routes) = yard();
    app.wall();
    let (character, roof) = (walker(&mut app), Vec3::new(-2.0, 4.0, -4.0));
    wait_for_the_bake(&mut app, routes);
    assert_eq!(go(&mut app, character, roof), Navigation::Arrived);
    assert!(app.output(character).root.translation.distance(roof) < 0.15);

    app.world_mut().get_mut::<ClamberGoal>(character).unwrap().place = None;
    app.input(character).movement = Vec3::X;
    app.frames(30);
    assert!(app.output(character).root.translation.x > -1.0);
    assert_eq!(app.messages::<ClamberError>(), []);
    assert_eq!(app.world().get::<ClamberRoutes>(routes).unwrap().progress(), None, "a still level is baked once");
}

#[test]
fn routes_keep_up_with_the_level_and_its_markings() {
    let (mut app, routes) = yard();
    app.wall().insert(Unclimbable);
    let (character, roof) = (walker(&mut app), Vec3::new(0.0, 4.0, -4.0));
    wait_for_the_bake(&mut app, routes);
    assert_eq!(go(&mut app, character, roof), Navigation::NoRoute(NoRoute::Unreachable));

    let ladder = app.block([0.8, 0.0, -1.0], [1.2, 4.0, -0.95]).insert(Ladder).id();
    wait_for_the_bake(&mut app, routes);
    assert_eq!(go(&mut app, character, roof + Vec3::X), Navigation::Arrived);

    app.world_mut().despawn(ladder);
    wait_for_the_bake(&mut app, routes);
    let mut links = app.world().get::<ClamberRoutes>(routes).unwrap().link_ends();
    assert!(links.all(|[start, end]| end.y < start.y + 3.0));
}

#[test]
fn what_moves_is_left_out_and_other_shapes_and_water_are_baked() {
    let (mut app, routes) = yard();
    let on_floor = |x: f32, z: f32| Transform::from_xyz(x, 1.0, z);
    app.world_mut().spawn((RigidBody::Static, Collider::cylinder(1.5, 2.0), on_floor(-4.0, 0.0)));
    app.world_mut().spawn((RigidBody::Static, Collider::round_cuboid(1.8, 1.8, 1.8, 0.1), on_floor(0.0, -4.0)));
    app.world_mut().spawn((RigidBody::Kinematic, Collider::cuboid(2.0, 2.0, 2.0), on_floor(4.0, 0.0)));
    app.block([-2.0, 0.0, 2.0], [2.0, 3.0, 6.0]).insert(WaterVolume::default());
    wait_for_the_bake(&mut app, routes);
    let planner = app.world().get::<ClamberRoutes>(routes).unwrap().planner().unwrap();
    let places = [[-4.0, 2.0, 0.0], [0.0, 2.0, -4.0], [4.0, 2.0, 0.0], [0.0, 0.0, 4.0], [0.0, 3.0, 4.0]];
    assert_eq!(places.map(|place| planner.is_ground(place)), [true, true, false, false, false]);
}

#[test]
fn a_bad_config_or_goal_is_reported() {
    let (mut app, routes) = yard();
    let character = walker(&mut app);
    wait_for_the_bake(&mut app, routes);
    app.world_mut().get_mut::<ClamberGoal>(character).unwrap().place = Some(Vec3::NAN);
    app.update();
    assert!(matches!(&app.messages::<ClamberError>()[..], [error] if error.to_string().contains("`goal`")));

    let bad = app.world_mut().spawn(ClamberRoutes::from(PlannerConfig::default().with_detour(-1.0))).id();
    app.update();
    while app.world().get::<ClamberRoutes>(bad).unwrap().progress().is_some() {
        app.update();
    }
    assert!(matches!(&app.messages::<ClamberError>()[..], [error] if error.to_string().contains("`detour`")));
}
