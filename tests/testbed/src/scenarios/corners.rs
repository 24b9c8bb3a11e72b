//! Going round things, on the wall and hanging.

use super::walls::on_wall;
use super::{always, began, range, released};
use crate::generated::{boulder, corner, pillar, profile};
use crate::{Level, Piece, Sample, Setup, assert_near};
use clamber::{Mode, Move, Quat, ReleaseReason, Vec3};

/// The total yaw to the left, and the largest single-frame yaw against the overall direction, in degrees.
fn turning(frames: &[Sample]) -> (f32, f32) {
    let steps = frames
        .windows(2)
        .map(|pair| pair[0].facing.cross(pair[1].facing).y.atan2(pair[0].facing.dot(pair[1].facing)).to_degrees());
    let total: f32 = steps.clone().sum();
    (total, steps.map(|step| -step * total.signum()).fold(0.0, f32::max))
}

pub fn corners_of_any_angle_are_climbed_round_at_one_height(setup: Setup) {
    for (degrees, hz) in [60.0f32, 90.0, 120.0, 160.0, 200.0, 240.0, 270.0, 300.0]
        .into_iter()
        .flat_map(|degrees| [(degrees, 30.0), (degrees, 120.0)])
    {
        let mut rig = on_wall(setup.at(hz), [corner(degrees, 8.0)]);
        rig.play("1:w 0.3:-");
        let height = rig.now.feet.y;
        let frames = rig.play("4:d");
        let along = Quat::from_rotation_y(degrees.to_radians()) * Vec3::NEG_X;
        assert!(
            always(&frames, Mode::Climb) && (rig.now.feet - Vec3::new(2.0, 0.0, -1.0)).dot(along) > 1.4,
            "at {degrees}: {rig:?}"
        );
        assert_near!(turning(&frames).0, degrees - 180.0, 1.0);
        assert_near!(turning(&frames).1, 0.0, 0.1, "turns back at {degrees}, {hz} Hz");
        assert_near!(range(&frames, |frame| (frame.feet.y - height).abs()).1, 0.0, 0.01, "at {degrees}");
    }
}

pub fn bends_in_a_wall_are_climbed_up_and_down(setup: Setup) {
    for angles in [[90.0f32, 55.0, 90.0], [55.0, 135.0, 60.0], [90.0, 135.0, 90.0]] {
        let mut points = vec![[-1.0, 0.0]];
        for angle in angles.map(f32::to_radians) {
            let [z, y] = points[points.len() - 1];
            points.push([z - 4.0 * angle.cos(), y + 4.0 * angle.sin()]);
        }
        println!("{angles:?}");
        let mut rig = on_wall(setup, [profile(&points)]);
        assert!(always(&rig.until("10:w", |frame| frame.center().y > points[2][1] + 1.8), Mode::Climb));
        rig.until("11:s", released(ReleaseReason::ReachedFloor));
    }
}

pub fn a_pillar_is_lapped_climbing_and_hanging(setup: Setup) {
    let square = |height: f32| Piece::block([-1.0, 0.0, -3.0], [1.0, height, -1.0]);
    for (piece, lap) in [
        (square(6.0), 8.0),
        (pillar(0.3, 6.0, 24).shifted([0.0, 0.0, -1.3]), 1.9),
        (Piece::block([-0.3, 0.0, -1.6], [0.3, 6.0, -1.0]), 2.4),
    ] {
        let mut rig = on_wall(setup, [piece]);
        rig.play("1:w 0.3:-");
        // The body goes round at arm's length, which adds a circle of its own.
        let frames = rig.play(&format!("{}:d", 1.12 * (lap + 2.2) / 1.2));
        assert!(always(&frames, Mode::Climb) && turning(&frames).0 > 355.0, "{:?} round {lap}", turning(&frames));
        assert_near!(turning(&frames).1, 0.0, 0.1);
    }
    let mut rig = setup.spawn(Level::on_floor([square(2.2)]), [0.0, 0.0, -0.5]);
    rig.until("1:g", began(Move::Hang));
    let frames = rig.play("10.6:d");
    assert!(always(&frames, Mode::Hang));
    assert_near!(turning(&frames).0, 360.0, 2.0);
    assert_near!(turning(&frames).1, 0.0, 0.1);
    assert_near!(range(&frames, |frame| (frame.feet.y - 0.15).abs()).1, 0.0, 0.01);
}

pub fn a_shimmy_goes_round_corners_of_any_angle(setup: Setup) {
    for (degrees, bottom) in
        [60.0f32, 90.0, 135.0, 225.0, 300.0].into_iter().flat_map(|degrees| [(degrees, 0.0), (degrees, 2.05)])
    {
        // Two slabs that meet as `corner`'s walls do, thin enough not to show through each other.
        let joint = Vec3::new(2.0, 0.0, -1.0);
        let slab = |z: f32, from: f32| Piece::block([from, bottom, -1.0], [2.0, 2.2, -1.0 + z]);
        let second = slab(0.02, -4.0).turned(joint, Vec3::Y, degrees);
        let mut rig = setup.spawn(Level::on_floor([slab(-0.02, -4.0), second]), [0.0, 0.0, -0.6]);
        rig.until("1:g", began(Move::Hang));
        let frames = rig.play("5:d");
        let along = Quat::from_rotation_y(degrees.to_radians()) * Vec3::NEG_X;
        assert!(
            always(&frames, Mode::Hang) && (rig.now.feet - joint).dot(along) > 1.5,
            "at {degrees}, {bottom}: {rig:?}"
        );
        assert_near!(turning(&frames).0, degrees - 180.0, 1.0);
    }
}

pub fn climbing_sideways_on_lumpy_rock_keeps_its_height(setup: Setup) {
    for seed in 0..4 {
        let rock = Piece::mesh(boulder(&mut fastrand::Rng::with_seed(seed), Vec3::new(4.0, 12.0, 4.0), 0.07))
            .shifted([0.0, 2.0, -5.5]);
        let mut rig = on_wall(setup, [rock]);
        rig.play("2:w 0.3:-");
        let height = rig.now.center().y;
        let frames = rig.play("12:d");
        assert!(always(&frames, Mode::Climb) && turning(&frames).0 > 130.0, "seed {seed}: {:?}", turning(&frames));
        assert_near!(range(&frames, |frame| (frame.center().y - height).abs()).1, 0.0, 0.05, "seed {seed}");
    }
}
