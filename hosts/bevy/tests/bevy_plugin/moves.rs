//! A game's own move, and water, in the plugin.

#[allow(dead_code, reason = "its `main` is run as an example")]
#[path = "../../../../examples/zip_line.rs"]
mod zip_line;

use crate::common::{Scene, app};
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use bevy_clamber::{ClamberMoves, WaterVolume};
use testbed::assert_near;
use zip_line::ZipLine;

#[test]
fn a_move_in_a_component_runs_and_rolls_back() {
    let mut app = app(60.0);
    let mount = clamber::SurfaceId(app.floor().to_bits());
    // The floor's origin is 0.5 under its top.
    let line = ZipLine { mount, ends: [[0.0, 9.5, 0.0], [0.0, 3.5, -30.0]].map(Into::into) };
    let parts = (Clamber::default(), ClamberMoves::default().with(line), Transform::from_xyz(0.0, 7.0, 0.0));
    let character = app.world_mut().spawn(parts).id();
    app.input(character).grab = true;
    app.frames(60);
    let riding = app.output(character);
    assert_eq!((riding.mode, riding.custom), (Mode::Custom, Some(0)));
    let mut figure =
        clamber::Figure::new(clamber::FigureRig::human(&clamber::Axes::Y_UP, 1.8).unwrap(), default()).unwrap();
    let hand =
        figure.update(&clamber::ParryWorld::new(), &riding.figure_input(), 0.01).unwrap().limbs.hands[0].position;
    assert_near!(hand.y, 9.0 + 0.2 * hand.z, 0.01);

    let saved = app.world().entity(character).components::<(&Clamber, &ClamberMoves, &ClamberOutput)>();
    let saved = (saved.0.clone(), saved.1.clone(), *saved.2, riding.root);
    app.frames(30);
    let later = app.output(character);
    app.input(character).let_go = true;
    app.frames(5);
    let state = |app: &App| app.world().get::<ClamberMoves>(character).unwrap().get::<ZipLine>(0).unwrap().state();
    assert!(app.output(character).mode == Mode::Air && state(&app).is_none());

    app.world_mut().entity_mut(character).insert(saved);
    app.frames(30);
    assert!(state(&app).is_some() && later.speed > riding.speed);
    assert_eq!(app.output(character), later);
}

#[test]
fn a_volume_of_water_is_swum_in_unless_its_layers_miss_the_characters() {
    for (layers, mode, height) in [(0b01, Mode::Swim, 4.0 - 1.404), (0b10, Mode::Ground, 0.0)] {
        let mut app = app(60.0);
        app.floor();
        let water = (WaterVolume::flowing(Vec3::X), CollisionLayers::new(layers, LayerMask::ALL));
        app.block([-20.0, 0.0, -20.0], [20.0, 4.0, 20.0]).insert(water);
        let parts = (Clamber::default(), CollisionLayers::new(1, 1), Transform::from_xyz(0.0, 3.0, 0.0));
        let character = app.world_mut().spawn(parts).id();
        app.frames(300);
        let output = app.output(character);
        assert_eq!(output.mode, mode);
        assert_near!(output.root.translation.y, height, 0.005);
        assert_near!(output.velocity.x, f32::from(mode == Mode::Swim), 0.005);
    }
}

#[test]
fn a_stick_that_is_seen_from_the_side_runs_at_a_wall_and_climbs_it() {
    let mut app = app(60.0);
    app.floor();
    app.wall();
    let character = app.world_mut().spawn(Clamber::default()).id();
    app.input(character).wall_stick = Some(default());
    app.input(character).steer(Vec2::X, Vec3::NEG_X);
    app.frames(120);
    let output = app.output(character);
    assert!(output.mode == Mode::Climb && output.wall_velocity.abs_diff_eq(Vec2::Y * 1.2, 1e-3), "{output:?}");
}
