//! Time that stops, and entities that are disabled. Gravity is 20 m/s².

use crate::common::{Scene, app, events, feet, walker};
use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use clamber::Event;
use std::time::Duration;
use testbed::assert_near;

/// Each way to stop time, or to start it again.
const PAUSES: [fn(&mut World, bool); 4] = [
    |world, stop| if stop { Time::<Physics>::pause } else { Time::<Physics>::unpause }(&mut world.resource_mut()),
    |world, stop| if stop { Time::<Virtual>::pause } else { Time::<Virtual>::unpause }(&mut world.resource_mut()),
    |world, stop| world.resource_mut::<Time<Physics>>().set_relative_speed(f32::from(!stop)),
    |world, stop| world.resource_mut::<Time<Virtual>>().set_relative_speed(f32::from(!stop)),
];

#[test]
fn an_impulse_or_a_press_in_a_pause_acts_once_when_time_goes_on() {
    for (index, pause) in PAUSES.into_iter().enumerate() {
        let mut app = app(60.0);
        app.floor();
        let [thrown, jumper] =
            [0.0, 5.0].map(|x| app.world_mut().spawn((Clamber::default(), Transform::from_xyz(x, 0.0, 0.0))).id());
        app.frames(5);
        pause(app.world_mut(), true);
        (app.input(thrown).impulse, app.input(jumper).jump) = (Vec3::Y * 10.0, true);
        app.frames(2);
        app.input(jumper).jump = false;
        app.frames(10);
        assert_near!(feet(&app, thrown).y, 0.0, 1e-4, "pause {index}");
        pause(app.world_mut(), false);
        let jumps = events(&mut app, 30).into_iter().filter(|&event| event == Event::Jumped).count();
        assert_eq!(jumps, 1, "pause {index}");
        assert_near!(feet(&app, thrown).y, 10.0 * 10.0 / (2.0 * 20.0), 1e-2, "pause {index}");
    }
}

#[test]
fn paused_physics_that_is_stepped_by_hand_steps_the_character() {
    let mut app = app(60.0);
    let character = app.world_mut().spawn(Clamber::default()).id();
    app.world_mut().resource_mut::<Time<Physics>>().pause();
    app.frames(3);
    for _ in 0..10 {
        app.world_mut().resource_mut::<Time<Physics>>().advance_by(Duration::from_millis(20));
        app.frames(3);
    }
    assert_near!(feet(&app, character).y, -0.5 * 20.0 * 0.2 * 0.2, 1e-3);
}

#[test]
fn a_config_that_is_changed_while_the_character_is_disabled_counts() {
    let mut app = app(60.0);
    app.floor();
    let character = walker(&mut app, ());
    app.frames(5);
    app.world_mut().entity_mut(character).insert(Disabled).get_mut::<ClamberConfig>().unwrap().mover.run_speed = 2.0;
    app.frames(5);
    app.world_mut().entity_mut(character).remove::<Disabled>();
    app.frames(30);
    assert_near!(app.output(character).speed, 2.0, 1e-4);
}
