//! A camera-relative stick on a wall.

use clamber::{CharacterInput, Mode, Vec2, Vec3, WallStick};
use testbed::{Level, Piece, Rig, Setup, assert_near};

/// Holds `stick` for `seconds`, and returns the last `wall_movement`.
fn play(rig: &mut Rig, wall_stick: &mut WallStick, stick: Vec2, camera: Vec3, seconds: f32) -> Vec2 {
    let (space, mut on_wall) = (rig.setup.space, Vec2::ZERO);
    let movement = camera * stick.y + camera.cross(Vec3::Y) * stick.x;
    for _ in 0..(seconds * 60.0) as u32 {
        on_wall = wall_stick.update(stick, space.direction(camera), &space.axes, &rig.now.output.climb).unwrap();
        rig.step(&CharacterInput::default().with_movement(movement).with_wall_movement(on_wall));
    }
    on_wall
}

fn on_tower(setup: Setup, more: impl IntoIterator<Item = Piece>) -> Rig {
    let tower = Piece::block([-1.0, 0.0, -3.0], [1.0, 9.0, -1.0]);
    let mut rig = setup.spawn(Level::on_floor([tower].into_iter().chain(more)), Vec3::ZERO);
    rig.play("2:w");
    rig
}

#[test]
fn a_new_push_means_what_it_points_at_on_the_screen() {
    for setup in Setup::default().in_every_space() {
        // The camera looks from behind the body, from its right, and from beyond the wall.
        for (camera, meanings) in [
            (Vec3::NEG_Z, [Vec2::X, Vec2::Y]),
            (Vec3::NEG_X, [Vec2::Y, Vec2::NEG_X]),
            (Vec3::Z, [Vec2::NEG_X, Vec2::NEG_Y]),
        ] {
            for (stick, meaning) in [Vec2::X, Vec2::Y].into_iter().zip(meanings) {
                let found = play(&mut on_tower(setup, []), &mut WallStick::default(), stick * 0.5, camera, 0.1);
                assert_near!(found.distance(meaning * 0.5), 0.0, 1e-3, "{stick} seen along {camera}");
            }
        }
    }
}

#[test]
fn one_push_goes_right_round_a_tower_and_a_new_one_is_read_afresh() {
    for setup in Setup::default().in_every_space() {
        let (mut rig, mut wall_stick) = (on_tower(setup, []), WallStick::default());
        let height = rig.now.feet.y;
        assert_near!(play(&mut rig, &mut wall_stick, Vec2::X, Vec3::NEG_Z, 4.3).distance(Vec2::X), 0.0, 1e-3);
        assert!(rig.now.facing.z > 0.99 && (rig.now.feet.y - height).abs() < 0.05, "{rig:?}");
        play(&mut rig, &mut wall_stick, Vec2::ZERO, Vec3::NEG_Z, 0.2);
        let before = rig.now.feet.x;
        play(&mut rig, &mut wall_stick, Vec2::X, Vec3::NEG_Z, 0.4);
        assert!(rig.now.feet.x > before + 0.3);
    }
}

#[test]
fn the_push_that_runs_at_a_wall_climbs_it_past_its_eave() {
    let level = Level::on_floor([Piece::wall(4.0, 9.0), Piece::block([-4.0, 4.0, -10.0], [4.0, 4.2, -0.4])]);
    let mut rig = Setup::default().spawn(level, Vec3::Z);
    play(&mut rig, &mut WallStick::default(), Vec2::X, Vec3::NEG_X, 5.5);
    assert!(rig.now.mode == Mode::Ground && rig.now.feet.y > 4.19 && rig.now.feet.x.abs() < 0.01, "{rig:?}");
}

#[test]
fn a_bad_stick_is_refused() {
    let (rig, mut wall_stick) = (on_tower(Setup::default(), []), WallStick::default());
    let refused = wall_stick.update(Vec2::NAN, Vec3::Z, &clamber::Axes::Y_UP, &rig.now.output.climb);
    assert_eq!((refused.unwrap_err().field(), wall_stick), ("stick", WallStick::default()));
}
