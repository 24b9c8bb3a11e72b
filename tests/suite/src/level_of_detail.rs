//! Figures that are small on the screen, or off it.

use clamber::figure::{Joint, LevelOfDetail, Visibility};
use clamber::reexports::glam::camera::rh::proj::directx;
use clamber::{Axes, Character, CharacterConfig, CharacterInput, Detail, Figure, FigureRig, ParryWorld, Pose, Vec3};
use testbed::assert_near;

const DT: f32 = 1.0 / 60.0;

#[test]
fn a_camera_sees_a_figure_by_its_angle_and_its_frustum() {
    // With a 90 degree field of view, the frustum's height is twice the distance.
    let perspective = directx::perspective(std::f32::consts::FRAC_PI_2, 2.0, 0.1, 100.0).to_cols_array_2d();
    let flat = directx::orthographic(-20.0, 20.0, -10.0, 10.0, 0.1, 100.0).to_cols_array_2d();
    for (projection, center, screen_height, is_on_screen) in [
        (perspective, [0.0, 0.0, -10.0], 0.1, true),
        (perspective, [40.0, 0.0, -30.0], 0.02, true),
        (perspective, [0.0, 40.0, -30.0], 0.02, false),
        (perspective, [0.0, 0.0, 10.0], 0.1, false),
        (perspective, [0.0; 3], 1.0, true),
        (flat, [21.0, 0.0, -90.0], 0.1, true),
        (flat, [23.0, 0.0, -5.0], 0.1, false),
    ] {
        let seen = Visibility::through(&projection, center, 2.0);
        assert_near!(seen.screen_height, screen_height, 1e-5, "at {center:?}");
        assert_eq!(seen.is_on_screen, is_on_screen, "at {center:?}");
    }
}

#[test]
fn a_crowd_that_goes_out_of_view_together_is_spread_over_the_frames_and_loses_no_time() {
    let mut crowd: Vec<_> = (0..120).map(|seed| (LevelOfDetail::new(seed), 0.0)).collect();
    for frame in 0..100 {
        let seen = if frame < 10 { Visibility::FULL } else { Visibility::new(0.01, false) };
        let mut count: usize = 0;
        for (level, played) in &mut crowd {
            if let Some(update) = level.advance(seen, DT).unwrap() {
                (*played, count) = (*played + update.dt, count + 1);
                assert_near!(*played, (frame + 1) as f32 * DT, 1e-4);
            }
        }
        assert!(count.abs_diff(if frame < 10 { 120 } else { 30 }) <= 2, "{count} in frame {frame}");
    }
}

#[test]
fn the_level_of_detail_has_hysteresis() {
    let mut level = LevelOfDetail::new(0);
    let mut detail = |height: f32| level.advance(Visibility::new(height, true), 0.1).unwrap().unwrap().detail;
    let details = [0.1, 0.08, 0.07, 0.08, 0.09].map(&mut detail);
    assert_eq!(details, [Detail::Full, Detail::Full, Detail::OneRay, Detail::OneRay, Detail::Full]);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let mut level = LevelOfDetail::new(3);
    for (height, dt, field) in [(f32::NAN, DT, "screen_height"), (-1.0, DT, "screen_height"), (1.0, -DT, "dt")] {
        assert!(level.advance(Visibility::new(height, true), dt).unwrap_err().to_string().contains(field));
        assert_eq!(level, LevelOfDetail::new(3));
    }
}

#[test]
fn at_every_level_it_takes_as_many_steps_and_keeps_to_its_body() {
    let mut world = ParryWorld::new();
    world.add_box([90.0, 0.5, 90.0], Pose::at([0.0, -0.5, 0.0])).unwrap();
    let steps = |seen: Visibility, effort: f32| {
        let (mut hero, mut level) =
            (Character::new(CharacterConfig::DEFAULT, Vec3::ZERO).unwrap(), LevelOfDetail::new(1));
        let mut figure = Figure::new(FigureRig::human(&Axes::Y_UP, 1.8).unwrap(), Default::default()).unwrap();
        let mut count: usize = 0;
        for _ in 0..600 {
            let output = hero.update(&world, &CharacterInput::DEFAULT.with_movement(Vec3::X * effort), DT).unwrap();
            let Some(update) = level.advance(seen, DT).unwrap() else { continue };
            let mut input = output.figure_input();
            input.detail = update.detail;
            let posed = figure.update(&world, &input, update.dt).unwrap();
            count += posed.feet.feet.iter().filter(|foot| foot.footstep.is_some_and(|step| step.planted)).count();
            assert_near!(posed.joints[Joint::Pelvis].position.distance(output.body.pose.position), 0.0, 0.4);
            assert!(figure.rig().soles(&posed.joints).as_flattened().iter().all(|point| point.y > -0.03));
        }
        count
    };
    for effort in [0.35, 1.0] {
        let full = steps(Visibility::FULL, effort);
        for (height, is_on_screen) in [(0.5, false), (0.05, true), (0.01, true), (0.01, false)] {
            let count = steps(Visibility::new(height, is_on_screen), effort);
            assert!(full > 10 && count.abs_diff(full) <= 2, "{count} steps, not {full}, at {height} and {effort}");
        }
    }
}
