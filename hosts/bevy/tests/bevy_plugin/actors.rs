//! Characters among other characters and enemies. A default capsule is 0.3 in radius and 1.8 high, with a skin of 0.02.

use crate::common::{Scene, app, events, feet, walker};
use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_clamber::SurfaceAllows;
use bevy_clamber::prelude::*;
use clamber::Event;
use testbed::assert_near;

fn solid(app: &mut App, at: Vec3) -> Entity {
    let body = (RigidBody::Kinematic, ClamberConfig::default().collider());
    app.world_mut().spawn((Clamber::default(), body, Transform::from_translation(at))).id()
}

#[test]
fn two_solid_characters_that_run_at_each_other_and_jump_stay_down() {
    let jump = ClamberConfig::default().mover.jump_height;
    // With `SurfaceAllows` they can climb each other. The worst case is a jump off the other's head at its apex.
    for (is_marked, start, highest) in
        [(false, 0.0, jump), (false, 1.84, 1.84 + 2.0 * jump), (true, 0.0, 1.84 + 2.0 * jump)]
    {
        let mut app = app(60.0);
        app.floor();
        let apart = Vec3::Z * if start == 0.0 { 2.0 } else { 0.0 };
        let pair = [apart + Vec3::Y * start, -apart].map(|at| solid(&mut app, at));
        for character in pair.into_iter().filter(|_| is_marked) {
            app.world_mut().entity_mut(character).insert(SurfaceAllows::default());
        }
        for frame in 0..400 {
            for (index, [own, other]) in [pair, [pair[1], pair[0]]].into_iter().enumerate() {
                let toward = (feet(&app, other) - feet(&app, own)).with_y(0.0).clamp_length_max(0.5) * 2.0;
                let input = app.input(own).into_inner();
                (input.movement, input.wall_movement, input.jump) = (toward, Vec2::Y, (frame + 5 * index) % 90 == 45);
            }
            app.update();
            let height = feet(&app, pair[0]).y.max(feet(&app, pair[1]).y);
            assert!(height < highest + 0.01, "{height} on frame {frame}, marked: {is_marked}, from {start}");
        }
    }
}

#[test]
fn a_character_carries_another_only_if_it_is_marked() {
    for is_marked in [false, true] {
        let mut app = app(60.0);
        app.floor();
        let giant = app.world_mut().spawn((Clamber::default(), RigidBody::Kinematic)).id();
        app.world_mut().spawn((Collider::cuboid(12.0, 0.2, 12.0), Transform::from_xyz(0.0, 1.9, 0.0), ChildOf(giant)));
        if is_marked {
            app.world_mut().entity_mut(giant).insert(SurfaceAllows::default());
        }
        let rider = app.world_mut().spawn((Clamber::default(), Transform::from_xyz(0.0, 2.0, 0.0))).id();
        app.frames(5);
        app.input(giant).movement = Vec3::NEG_Z;
        app.frames(60);
        app.input(giant).movement = Vec3::ZERO;
        app.frames(30);
        let expected = Vec3::Y * 2.0 + feet(&app, giant) * f32::from(is_marked);
        assert_near!(feet(&app, rider).distance(expected), 0.0, 1e-2, "marked: {is_marked}");
    }
}

#[test]
fn an_enemy_capsule_is_no_handhold_unless_it_is_marked() {
    for (kind, is_marked, is_handhold) in [
        (RigidBody::Kinematic, false, false),
        (RigidBody::Dynamic, false, false),
        (RigidBody::Kinematic, true, true),
        (RigidBody::Static, false, true),
    ] {
        let mut app = app(60.0);
        app.floor();
        let place = Transform::from_xyz(0.0, 1.5, -3.0);
        let mut enemy = app.world_mut().spawn((kind, LockedAxes::ALL_LOCKED, Collider::capsule(0.8, 1.4), place));
        if is_marked {
            enemy.insert(SurfaceAllows::default());
        }
        walker(&mut app, ());
        let has_climbed = events(&mut app, 120).iter().any(|event| matches!(event, Event::Began(_)));
        assert_eq!(has_climbed, is_handhold, "{kind:?}, marked: {is_marked}");
    }
}

#[test]
fn a_collider_under_a_disabled_bone_is_still_the_characters_own() {
    let mut app = app(60.0);
    app.floor();
    let character = app.world_mut().spawn(Clamber::default()).id();
    let bone = app.world_mut().spawn((Transform::from_xyz(0.0, 1.0, -0.2), ChildOf(character))).id();
    app.world_mut().spawn((Collider::sphere(0.3), Transform::default(), ChildOf(bone)));
    app.frames(3);
    app.world_mut().entity_mut(bone).insert(Disabled);
    app.frames(30);
    assert_near!(feet(&app, character).length(), 0.0, 1e-4);
}
