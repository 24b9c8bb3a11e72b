//! Characters with a goal.

use crate::common::{Scene, app};
use crate::model::mixamo;
use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::tracing;
use bevy::log::tracing_subscriber::layer::{Context, SubscriberExt};
use bevy::log::tracing_subscriber::{Layer, Registry};
use bevy::prelude::*;
use bevy_clamber::planner::{Navigation, NoRoute, PlannerConfig};
use bevy_clamber::prelude::*;
use bevy_clamber::{Ladder, WaterVolume};
use std::sync::mpsc;

fn yard() -> (App, Entity) {
    let mut app = app(60.0);
    app.block([-8.0, -1.0, -8.0], [8.0, 0.0, 8.0]);
    let routes = app.world_mut().spawn(ClamberRoutes::default()).id();
    (app, routes)
}

fn wait_for_the_bake(app: &mut App, routes: Entity) {
    app.frames(3);
    let start = std::time::Instant::now();
    while app.world().get::<ClamberRoutes>(routes).unwrap().progress().is_some() {
        assert!(start.elapsed().as_secs() < 600, "the bake does not end");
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
    let start = std::time::Instant::now();
    while app.world().get::<ClamberRoutes>(bad).unwrap().progress().is_some() {
        assert!(start.elapsed().as_secs() < 600, "the bake does not end");
        app.update();
    }
    assert!(matches!(&app.messages::<ClamberError>()[..], [error] if error.to_string().contains("`detour`")));
}

fn is_ground(app: &App, routes: Entity, place: [f32; 3]) -> bool {
    app.world().get::<ClamberRoutes>(routes).unwrap().planner().unwrap().is_ground(place)
}

#[test]
fn a_goal_with_no_routes_or_a_failed_bake_says_so_and_goes_once_there_are_some() {
    let (mut app, routes) = yard();
    let character = walker(&mut app);
    wait_for_the_bake(&mut app, routes);
    app.world_mut().get_mut::<ClamberGoal>(character).unwrap().place = Some(Vec3::ZERO);
    app.frames(20);
    app.world_mut().despawn(routes);
    assert_eq!(go(&mut app, character, Vec3::ZERO), Navigation::NoRoute(NoRoute::NotBaked));

    let outlier = app.block([90e3, 0.0, 90e3], [91e3, 1.0, 91e3]).id();
    let routes = app.world_mut().spawn(ClamberRoutes::default()).id();
    wait_for_the_bake(&mut app, routes);
    assert!(matches!(&app.messages::<ClamberError>()[..], [error] if error.to_string().contains("`bounds`")));
    assert_eq!(go(&mut app, character, Vec3::ZERO), Navigation::NoRoute(NoRoute::NotBaked));

    app.world_mut().despawn(outlier);
    wait_for_the_bake(&mut app, routes);
    assert_eq!(go(&mut app, character, Vec3::ZERO), Navigation::Arrived);
}

#[test]
fn routes_leave_out_a_block_for_as_long_as_it_does_not_block() {
    type Edit = fn(&mut EntityWorldMut);
    let edits: [(&str, Edit, Edit); 6] = [
        ("Disabled", |it| _ = it.insert(Disabled), |it| _ = it.remove::<Disabled>()),
        ("ColliderDisabled", |it| _ = it.insert(ColliderDisabled), |it| _ = it.remove::<ColliderDisabled>()),
        ("Sensor", |it| _ = it.insert(Sensor), |it| _ = it.remove::<Sensor>()),
        ("layers", |it| _ = it.insert(CollisionLayers::NONE), |it| _ = it.insert(CollisionLayers::DEFAULT)),
        ("body", |it| _ = it.insert(RigidBody::Kinematic), |it| _ = it.insert(RigidBody::Static)),
        ("Collider", |it| _ = it.remove::<Collider>(), |it| _ = it.insert(Collider::cuboid(2.0, 2.0, 2.0))),
    ];
    // Several frames pass between fixed steps, and Bevy keeps a component's removal message for only two.
    let mut app = app(400.0);
    app.block([-3.0, -1.0, -3.0], [3.0, 0.0, 3.0]);
    let block = app.block([-1.0, 0.0, -1.0], [1.0, 2.0, 1.0]).id();
    let routes = app.world_mut().spawn(ClamberRoutes::default()).id();
    for (name, take_away, put_back) in edits {
        for (edit, is_there) in [(take_away, false), (put_back, true)] {
            edit(&mut app.world_mut().entity_mut(block));
            app.frames(15);
            wait_for_the_bake(&mut app, routes);
            assert_eq!(is_ground(&app, routes, [0.0, 2.0, 0.0]), is_there, "{name}");
        }
    }
}

#[test]
fn a_static_body_that_keeps_moving_is_not_baked_until_it_stops() {
    let (mut app, routes) = yard();
    let block = app.block([-1.0, 0.0, -1.0], [1.0, 2.0, 1.0]).id();
    let mut count = 0.0;
    let mut sway = |app: &mut App| {
        count += 0.1;
        app.world_mut().get_mut::<Transform>(block).unwrap().translation.x = 0.3 * f32::sin(count);
        app.update();
        app.world().get::<ClamberRoutes>(routes).unwrap().progress().is_some()
    };
    (0..5).for_each(|_| _ = sway(&mut app));
    let start = std::time::Instant::now();
    while sway(&mut app) {
        assert!(start.elapsed().as_secs() < 60, "it bakes without end");
    }
    assert!((0..30).all(|_| !sway(&mut app)));
    assert!(is_ground(&app, routes, [0.0, 0.0, 0.0]));
    wait_for_the_bake(&mut app, routes);
    assert!(is_ground(&app, routes, [0.0, 2.0, 0.0]));
}

#[test]
fn a_sheared_collider_is_baked_and_a_mesh_of_water_is_not() {
    let (mut app, routes) = yard();
    let stretched = app.world_mut().spawn(Transform::from_scale(Vec3::new(2.0, 1.0, 1.0))).id();
    let turned = Transform::from_xyz(2.0, 1.0, 0.0).with_rotation(Quat::from_rotation_y(0.7));
    app.world_mut().spawn((Collider::cuboid(2.0, 2.0, 2.0), turned, ChildOf(stretched)));
    let corners = [[-7.0, 1.0, -3.0], [-7.0, 1.0, 3.0], [-1.0, 1.0, 0.0]].map(Vec3::from);
    app.world_mut().spawn((Collider::trimesh(corners.into(), vec![[0, 1, 2]]), WaterVolume::default()));
    wait_for_the_bake(&mut app, routes);
    assert!(is_ground(&app, routes, [4.0, 2.0, 0.0]));
    assert!(is_ground(&app, routes, [-5.0, 0.0, 0.0]) && !is_ground(&app, routes, [-5.0, 1.0, 0.0]));
}

struct ErrorLog(mpsc::Sender<String>);

impl Layer<Registry> for ErrorLog {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, Registry>) {
        if *event.metadata().level() == tracing::Level::ERROR {
            self.0.send(format!("{event:?}")).unwrap();
        }
    }
}

#[test]
fn a_mesh_of_water_is_named_in_one_error() {
    let (mut app, _) = yard();
    let corners = [[-7.0, 1.0, -3.0], [-7.0, 1.0, 3.0], [-1.0, 1.0, 0.0]].map(Vec3::from);
    let mesh = Collider::trimesh(corners.into(), vec![[0, 1, 2]]);
    app.world_mut().spawn((Name::new("Pond"), mesh, WaterVolume::default()));
    app.block([-2.0, 0.0, 2.0], [2.0, 3.0, 6.0]).insert(WaterVolume::default());

    // The log hears only this thread.
    app.edit_schedule(Last, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    // With only one subscriber, another test's thread could cache the message as unwanted.
    let _second = tracing::Dispatch::new(Registry::default());
    let (sender, log) = mpsc::channel();
    tracing::subscriber::with_default(Registry::default().with(ErrorLog(sender)), || app.frames(3));
    let errors: Vec<String> = log.try_iter().collect();
    assert!(matches!(&errors[..], [error] if error.contains("Pond") && error.contains("not a mesh")), "{errors:?}");
}

#[test]
fn half_spaces_far_from_the_origin_hold_and_bake_as_a_floor_and_as_a_wall() {
    let mut app = app(60.0);
    app.world_mut().spawn((RigidBody::Static, Collider::half_space(Vec3::Y)));
    let wall = Transform::from_xyz(1003.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    app.world_mut().spawn((RigidBody::Static, Collider::half_space(Vec3::Y), wall, Unclimbable));
    let routes = ClamberRoutes::default().within(Vec3::new(995.0, 0.0, -4.0), Vec3::new(1006.0, 0.0, 4.0));
    let routes = app.world_mut().spawn(routes).id();
    let start = Transform::from_xyz(1001.0, 0.0, 0.0).looking_to(Vec3::X, Vec3::Y);
    let character = app.world_mut().spawn((ClamberGoal::default(), start)).id();
    app.input(character).movement = Vec3::X;
    app.frames(90);
    let stopped = app.output(character).root.translation;
    assert!(stopped.abs_diff_eq(Vec3::X * (1003.0 - 0.32), 1e-3), "{stopped}");
    wait_for_the_bake(&mut app, routes);
    assert_eq!(go(&mut app, character, Vec3::new(997.0, 0.0, 2.0)), Navigation::Arrived);
    assert!(!is_ground(&app, routes, [1005.0, 0.0, 0.0]), "behind the wall");
}

#[test]
fn routes_are_baked_for_the_limbs_of_the_figure_that_uses_them() {
    let (mut app, routes) = yard();
    let character = mixamo(&mut app, Vec3::ZERO);
    app.world_mut().entity_mut(character).insert((ClamberGoal::default(), Transform::from_scale(Vec3::splat(0.8))));
    wait_for_the_bake(&mut app, routes);
    let planner = app.world().get::<ClamberRoutes>(routes).unwrap().planner().unwrap();
    let baked = planner.config().character.climb;
    testbed::assert_near!(baked.limbs.shoulder_height, 0.8 * 1.45, 1e-4);
    assert_eq!(baked, app.world().get::<ClamberConfig>(character).unwrap().climb.into());
}
