//! The plugin as a game uses it. A default capsule rests with its axis 0.32 from a wall.

use crate::common::{Scene, app, app_that_writes, errors, events, feet, walker};
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use bevy_clamber::{Behavior, ClamberBehaviors, Conveyor, Move, Problem};
use clamber::Event;
use testbed::assert_near;

#[test]
fn a_character_with_its_own_collider_climbs_a_wall_and_tops_out() {
    let mut app = app(60.0);
    app.floor();
    let wall = app.wall().id();
    let character = walker(&mut app, (RigidBody::Kinematic, ClamberConfig::default().collider()));
    app.world_mut().spawn((Collider::sphere(0.5), Transform::from_xyz(0.0, 1.0, -0.3), ChildOf(character)));
    let began: Vec<Event> =
        events(&mut app, 225).into_iter().filter(|event| matches!(event, Event::Began(_))).collect();
    assert_eq!(began, [Move::Attach, Move::Climb, Move::TopOut].map(Event::Began));
    assert_eq!(app.output(character).ground.unwrap().entity, wall);
    assert_near!(feet(&app, character).y, 4.0, 1e-3);
}

#[test]
fn the_marker_on_a_collider_or_its_ancestor_makes_it_only_block() {
    for on_ancestor in [false, true] {
        let mut app = app(60.0);
        app.floor();
        let group = app.world_mut().spawn(Transform::default()).id();
        let wall = app.wall().insert(ChildOf(group)).id();
        app.world_mut().entity_mut(if on_ancestor { group } else { wall }).insert(Unclimbable);
        let character = walker(&mut app, ());
        app.frames(90);
        assert!(feet(&app, character).abs_diff_eq(Vec3::new(0.0, 0.0, -0.68), 1e-3), "{}", feet(&app, character));
    }
}

#[test]
fn sensors_other_layers_and_disabled_colliders_do_not_block() {
    let mut app = app(60.0);
    app.floor();
    app.wall().insert(Sensor);
    app.wall().insert(CollisionLayers::new(0b10, LayerMask::ALL));
    app.wall().insert(ColliderDisabled);
    let passes = walker(&mut app, CollisionLayers::new(0b01, 0b01));
    let is_blocked = walker(&mut app, ());
    app.frames(60);
    assert!(feet(&app, passes).z < -3.5 && feet(&app, passes).y.abs() < 1e-3);
    assert_eq!(app.output(is_blocked).mode, Mode::Climb);
}

#[test]
fn a_floor_200_m_wide_is_flat_to_a_tenth_of_a_millimetre() {
    let mut app = app(60.0);
    app.floor();
    let character = walker(&mut app, Transform::from_xyz(97.0, 0.0, 90.0));
    for _ in 0..300 {
        app.update();
        assert_eq!(app.output(character).mode, Mode::Ground);
        assert_near!(feet(&app, character).y, 0.0, 1e-4);
    }
}

#[test]
fn every_kind_of_collider_is_stood_on_at_its_top() {
    let cube = Vec::from_iter(
        (0..8).map(|bits| Vec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))),
    );
    let tops = [
        (Collider::sphere(1.0), 1.0),
        (Collider::capsule(0.5, 1.0), 1.0),
        (Collider::cylinder(1.0, 2.0), 1.0),
        // Avian does not scale the border radius.
        (Collider::round_cuboid(1.0, 1.0, 1.0, 1.0), 1.0),
        (Collider::convex_hull(cube).unwrap(), 1.0),
        (Collider::half_space(Vec3::Y), 0.0),
        (Collider::heightfield(vec![vec![1.0; 5]; 5], Vec3::new(8.0, 1.0, 8.0)), 1.0),
        (Collider::voxels(Vec3::ONE, &[IVec3::ZERO, IVec3::NEG_X, IVec3::NEG_Z, IVec3::new(-1, 0, -1)]), 1.0),
        (Collider::compound(vec![(Vec3::Y * 0.5, Quat::from_rotation_y(0.5), Collider::cuboid(1.0, 1.0, 1.0))]), 1.0),
    ];
    for (collider, top) in tops {
        let mut app = app(60.0);
        app.world_mut().spawn((collider.clone(), Transform::from_scale(Vec3::splat(2.0))));
        let character = app.world_mut().spawn((Clamber::default(), Transform::from_xyz(0.0, 3.0, 0.0))).id();
        app.frames(60);
        assert_eq!(app.output(character).mode, Mode::Ground, "{collider:?}");
        assert_near!(feet(&app, character).y, 2.0 * top, 1e-3, "{collider:?}");

        let mut world = bevy::ecs::system::SystemState::<bevy_clamber::AvianWorld>::new(app.world_mut());
        let (world, ray) =
            (world.get(app.world()).unwrap(), clamber::RayCast::new([0.0, 5.0, 0.0], [0.0, -1.0, 0.0], 9.0));
        let hit = clamber::SpatialQuery::cast_ray(&world.as_stepped(None, default()), &ray);
        assert_near!(hit.unwrap().point.y, 2.0 * top, 1e-3, "{collider:?}");
    }
}

#[test]
fn bodies_carry_a_rider_by_their_child_colliders_and_so_do_belts() {
    for kind in [RigidBody::Kinematic, RigidBody::Dynamic, RigidBody::Static] {
        let mut app = app(60.0);
        let body = app.world_mut().spawn((kind, GravityScale(0.0), Transform::default())).id();
        // A rider would slow anything lighter than a ship.
        let shape = (Collider::cuboid(9.0, 1.0, 4.0), ColliderDensity(1e5));
        let deck = app.world_mut().spawn((shape, Transform::from_xyz(0.0, -0.5, 0.0), ChildOf(body))).id();
        let character = app.world_mut().spawn(Clamber::default()).id();
        app.frames(3);
        match kind {
            RigidBody::Static => app.world_mut().entity_mut(deck).insert(Conveyor(Vec3::X * 2.0)),
            _ => app.world_mut().entity_mut(body).insert(LinearVelocity(Vec3::X * 2.0)),
        };
        app.frames(60);
        assert_near!(feet(&app, character).x, 2.0, 1e-3, "{kind:?}");
        assert_near!(app.output(character).velocity.x, 2.0, 1e-3, "{kind:?}");
    }
}

#[test]
fn a_press_jumps_once_whether_it_is_tapped_between_steps_or_held() {
    for (hz, frames_down) in [(240.0, 1), (240.0, 400), (20.0, 1), (20.0, 40)] {
        for offset in 4..8 {
            let mut app = app(hz);
            app.floor();
            let character = app.world_mut().spawn(Clamber::default()).id();
            app.frames(offset);
            app.input(character).jump = true;
            let mut seen = events(&mut app, frames_down);
            app.input(character).jump = false;
            seen.extend(events(&mut app, 20));
            assert_eq!(
                seen.iter().filter(|&&event| event == Event::Jumped).count(),
                1,
                "{hz} Hz, {frames_down} frames"
            );
        }
    }
}

#[test]
fn the_transform_moves_evenly_at_144_hz() {
    let mut app = app(144.0);
    app.floor();
    let character = walker(&mut app, ());
    app.frames(72);
    for _ in 0..72 {
        let before = app.world().get::<Transform>(character).unwrap().translation;
        app.update();
        assert_near!(app.world().get::<Transform>(character).unwrap().translation.distance(before), 4.0 / 144.0, 1e-4);
    }
}

#[test]
fn setting_the_transform_teleports_even_out_of_a_climb_and_under_a_parent() {
    let mut app = app(144.0);
    app.floor();
    app.wall();
    let parent = app.world_mut().spawn(Transform::from_xyz(2.0, 0.0, 0.0)).id();
    let character = walker(&mut app, ChildOf(parent));
    app.frames(150);
    assert_eq!(app.output(character).mode, Mode::Climb);
    *app.input(character) = default();
    app.world_mut().entity_mut(character).insert(Transform::from_xyz(20.0, 0.2, 5.0).looking_to(Vec3::X, Vec3::Y));
    app.frames(6);
    let global = app.world().get::<GlobalTransform>(character).unwrap();
    assert!(
        global.translation().abs_diff_eq(Vec3::new(22.0, 0.0, 5.0), 1e-3)
            && global.forward().abs_diff_eq(Vec3::X, 1e-4),
        "{global:?}"
    );
}

#[test]
fn a_suspended_character_is_left_alone_and_paused_physics_holds_it_still() {
    let mut app = app(60.0);
    let character = app.world_mut().spawn(Clamber::default()).id();
    app.world_mut().get_mut::<Clamber>(character).unwrap().suspend();
    app.world_mut().entity_mut(character).insert(Transform::from_xyz(0.0, 50.0, 0.0));
    app.frames(30);
    assert_eq!(app.world().get::<Transform>(character).unwrap().translation.y, 50.0);
    app.world_mut().get_mut::<Clamber>(character).unwrap().resume(Vec3::Y * 10.0);
    app.frames(30);
    assert_near!(feet(&app, character).y, 50.0 + 10.0 * 0.5 - 0.5 * 20.0 * 0.25, 1e-2);
    app.world_mut().resource_mut::<Time<Physics>>().pause();
    app.frames(30);
    assert_near!(feet(&app, character).y, 52.5, 1e-2);
}

#[test]
fn a_trigger_is_used_once_and_starts_a_behaviour() {
    let mut app = app(60.0);
    app.floor();
    let dash = Behavior::new(0).with_duration(0.25).with_velocity(0.0, 0.0, 8.0);
    let character = app.world_mut().spawn((Clamber::default(), ClamberBehaviors(vec![dash]))).id();
    app.input(character).triggers = 1;
    app.frames(60);
    assert_near!(feet(&app, character).z, -2.0, 1e-3);
}

#[test]
fn a_config_is_changed_by_reflection_and_a_bad_one_is_reported_once() {
    let mut app = app(60.0);
    app.floor();
    let character = walker(&mut app, ());
    let set_speed = |app: &mut App, speed: f32| {
        *app.world_mut().get_mut::<ClamberConfig>(character).unwrap().path_mut("mover.run_speed").unwrap() = speed;
        errors(app, 30)
    };
    assert_eq!(set_speed(&mut app, 2.0), []);
    let errors = set_speed(&mut app, -1.0);
    assert!(
        matches!(&errors[..], [ClamberError { problem: Problem::Refused(error), .. }] if error.field() == "mover.run_speed")
    );
    assert_near!(app.output(character).speed, 2.0, 1e-4);
}

#[test]
fn the_reflected_configs_leave_nothing_out() {
    let character =
        format!("{:?}", clamber::CharacterConfig::default()).replace(&format!("axes: {:?}, ", clamber::Axes::Y_UP), "");
    assert_eq!(format!("{:?}", ClamberConfig::default()), character.replace("CharacterConfig", "ClamberConfig"));
    assert_eq!(format!("{:?}", FootIkConfig::als()), format!("{:?}", clamber::FootIkConfig::als()));
}

#[test]
fn a_write_that_leaves_the_position_alone_keeps_a_run_at_full_speed() {
    let writes: [fn(&mut Transform, f32); 4] = [
        |_, _| {},
        |transform, time| transform.scale = Vec3::splat(1.0 + 0.1 * time),
        |transform, _| transform.translation.x = 0.0,
        |transform, _| transform.rotation = Quat::from_rotation_y(0.5),
    ];
    for (index, write) in writes.into_iter().enumerate() {
        for (hz, has_body) in [(30, false), (60, false), (60, true), (144, false), (144, true), (240, false)] {
            let mut app = app_that_writes(hz as f64, write);
            let mut config = ClamberConfig::default();
            config.travel = bevy_clamber::config::Travel::AlongInput;
            let character = walker(&mut app, config);
            if has_body {
                app.world_mut().entity_mut(character).insert((RigidBody::Kinematic, config.collider()));
            }
            app.frames(hz);
            for _ in 0..hz {
                let before = app.world().get::<Transform>(character).unwrap().translation;
                app.update();
                let moved = app.world().get::<Transform>(character).unwrap().translation - before;
                assert_near!(moved.distance(Vec3::NEG_Z * 4.0 / hz as f32), 0.0, 1e-4, "write {index} at {hz} Hz");
            }
        }
    }
}

#[test]
fn turning_the_transform_turns_the_character_at_any_draw_rate() {
    for hz in [30, 60, 144] {
        let mut app =
            app_that_writes(hz as f64, |transform, time| transform.rotation = Quat::from_rotation_y(1.5 * time));
        let character = app.world_mut().spawn(Clamber::default()).id();
        app.frames(hz);
        // A fixed step reads the previous frame's write, which is up to 1/30 s old.
        assert_near!(
            app.output(character).root.rotation.angle_between(Quat::IDENTITY),
            1.5,
            1.5 / 30.0 + 1e-3,
            "at {hz} Hz"
        );
    }
}

#[test]
fn turning_the_transform_counts_in_a_pause_and_in_a_behaviour_that_holds_the_heading() {
    for is_paused in [true, false] {
        let mut app = app(60.0);
        app.floor();
        let hold = Behavior::new(0).with_duration(1.0).with_allows_turning(false);
        let character = app.world_mut().spawn((Clamber::default(), ClamberBehaviors(vec![hold]))).id();
        app.input(character).triggers = u8::from(!is_paused).into();
        app.frames(3);
        if is_paused {
            app.world_mut().resource_mut::<Time<Physics>>().pause();
        }
        app.world_mut().get_mut::<Transform>(character).unwrap().look_to(Vec3::X, Vec3::Y);
        app.frames(3);
        assert_near!(app.output(character).root.forward().distance(Vec3::X), 0.0, 1e-5, "paused: {is_paused}");
    }
}

#[test]
fn turning_the_transform_cuts_neither_a_jump_nor_a_climb_short() {
    let turn: fn(&mut Transform, f32) = |transform, time| transform.rotation = Quat::from_rotation_y(3.0 * time);
    let mut app = app_that_writes(144.0, turn);
    let mut config = ClamberConfig::default();
    config.travel = bevy_clamber::config::Travel::AlongInput;
    let character = walker(&mut app, config);
    app.frames(72);
    app.input(character).jump = true;
    let (mut top, mut seen) = (0.0f32, Vec::new());
    for _ in 0..144 {
        seen.extend(events(&mut app, 1));
        top = top.max(feet(&app, character).y);
    }
    assert_near!(top, config.mover.jump_height, 2e-3);
    assert_eq!(seen.iter().filter(|event| matches!(event, Event::Landed { .. })).count(), 1, "{seen:?}");

    let mut app = app_that_writes(144.0, |transform, _| transform.rotation = Quat::from_rotation_y(0.1));
    app.wall();
    let character = walker(&mut app, config);
    app.frames(540);
    assert_near!(feet(&app, character).y, 4.0, 1e-3);
}

#[test]
fn a_child_of_a_moving_body_keeps_its_place_on_it() {
    for (hz, has_body) in [(60.0, false), (60.0, true), (144.0, false), (144.0, true)] {
        let mut app = app(hz);
        let deck = (RigidBody::Kinematic, TransformInterpolation, NoAutoCenterOfMass);
        let deck = app.block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]).insert(deck).id();
        let place = Vec3::new(2.0, 0.5, 0.0);
        let character =
            app.world_mut().spawn((Clamber::default(), Transform::from_translation(place), ChildOf(deck))).id();
        if has_body {
            app.world_mut().entity_mut(character).insert((RigidBody::Kinematic, ClamberConfig::default().collider()));
        }
        app.frames(10);
        app.world_mut().entity_mut(deck).insert((LinearVelocity(Vec3::X * 3.0), AngularVelocity(Vec3::Y * 2.0)));
        for _ in 0..60 {
            app.update();
            let local = app.world().get::<Transform>(character).unwrap().translation;
            assert!(local.abs_diff_eq(place, 1e-3), "at {local}, {hz} Hz, with a body: {has_body}");
        }
    }
}

#[test]
fn a_child_of_another_character_is_drawn_where_it_stands() {
    let mut app = app(60.0);
    app.floor();
    let child = app.world_mut().spawn((Clamber::default(), Transform::from_xyz(3.0, 0.0, 0.0))).id();
    let top = walker(&mut app, ());
    let middle = walker(&mut app, ChildOf(top));
    app.input(middle).steer(Vec2::NEG_X, Vec3::NEG_Z);
    app.world_mut().entity_mut(child).insert(ChildOf(middle));
    app.frames(90);
    let drawn = app.world().get::<GlobalTransform>(child).unwrap().translation();
    assert!(drawn.abs_diff_eq(Vec3::X * 3.0, 1e-3), "at {drawn}");
}

#[test]
fn a_disabled_platform_gives_its_rider_no_velocity() {
    let mut app = app(60.0);
    let moving = (RigidBody::Kinematic, LinearVelocity(Vec3::X * 2.0));
    let platform = app.block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]).insert(moving).id();
    let character = app.world_mut().spawn(Clamber::default()).id();
    app.frames(10);
    assert_near!(app.output(character).velocity.x, 2.0, 1e-4);
    app.world_mut().entity_mut(platform).insert(RigidBodyDisabled);
    app.frames(10);
    assert_eq!(app.output(character).mode, Mode::Ground);
    assert_near!(app.output(character).velocity.length(), 0.0, 1e-4);
    app.world_mut().entity_mut(platform).remove::<RigidBodyDisabled>();
    app.frames(10);
    assert_near!(app.output(character).velocity.x, 2.0, 1e-4);
}

#[test]
fn a_ray_meets_a_stretched_hull_on_its_slope() {
    let mut app = app(60.0);
    let wedge = [-1.0, 1.0].into_iter().flat_map(|x| [[x, 0.0, 0.0], [x, 0.0, 1.0], [x, 1.0, 1.0]].map(Vec3::from));
    let stretched = Transform::from_scale(Vec3::new(1.0, 1.0, 3.0));
    app.world_mut().spawn((RigidBody::Static, Collider::convex_hull(wedge.collect()).unwrap(), stretched));
    app.frames(3);
    let mut world = bevy::ecs::system::SystemState::<bevy_clamber::AvianWorld>::new(app.world_mut());
    let world = world.get(app.world()).unwrap();
    for z in [0.1, 1.0, 2.0, 2.9] {
        let ray = clamber::RayCast::new([0.3, 5.0, z], [0.0, -1.0, 0.0], 9.0);
        let hit = clamber::SpatialQuery::cast_ray(&world.as_stepped(None, default()), &ray).unwrap();
        assert_near!(hit.point.y, z / 3.0, 1e-5);
        assert_near!(hit.normal.distance(clamber::Vec3::new(0.0, 3.0, -1.0).normalize()), 0.0, 1e-5);
    }
}

#[test]
fn a_teleport_is_taken_on_any_frame_at_any_draw_rate() {
    for hz in [30.0, 60.0, 144.0] {
        let mut app = app(hz);
        app.floor();
        let character = app.world_mut().spawn(Clamber::default()).id();
        for (round, is_suspended) in (1..=12).map(|round| (round, round > 6)) {
            app.frames(3);
            if is_suspended {
                app.world_mut().get_mut::<Clamber>(character).unwrap().suspend();
            }
            let to = Vec3::X * 5.0 * round as f32;
            app.world_mut().get_mut::<Transform>(character).unwrap().translation = to;
            app.frames(4);
            let at = app.world().get::<Transform>(character).unwrap().translation;
            assert!(at.abs_diff_eq(to, 1e-3), "at {at}, not {to}, at {hz} Hz");
        }
    }
}

#[test]
fn wind_a_cut_jump_and_a_slide_reach_the_core_and_come_back() {
    let mut app = app(60.0);
    app.floor();
    let steep = Transform::from_xyz(30.0, 10.0, 0.0).with_rotation(Quat::from_rotation_x(60f32.to_radians()));
    let slope = app.world_mut().spawn((RigidBody::Static, Collider::cuboid(9.0, 0.1, 20.0), steep)).id();
    let mut config = ClamberConfig::default();
    config.mover.jump_cut = 0.5;
    let [blown, tapper, slider] = [[0.0, 0.0], [-9.0, 0.0], [30.0, 11.0]]
        .map(|[x, y]| app.world_mut().spawn((Clamber::default(), config, Transform::from_xyz(x, y, 0.0))).id());
    app.frames(5);
    (app.input(blown).force, app.input(tapper).jump) = (Vec3::Z * 10.0, true);
    app.frames(1);
    app.input(tapper).jump = false;
    let heights = (0..45).map(|_| {
        app.frames(1);
        app.output(tapper).root.translation.y
    });
    // The first frame rises 0.1. The cut then halves the speed, so the apex is 0.1 + 0.9 / 4.
    assert!((heights.fold(0.0, f32::max) - 0.325).abs() < 0.02);
    assert!((app.output(blown).velocity.z - 10.0 * 0.1 / std::f32::consts::LN_2).abs() < 0.02);
    assert_eq!(app.output(slider).slide.map(|slide| slide.entity), Some(slope));
}
