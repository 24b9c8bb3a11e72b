//! `FootIkSolver` on synthetic legs and ground. `footing.rs` tests whole gaits.

use clamber::*;
use testbed::footing::{Joints, forward_kinematics};
use testbed::gait::{self, ANKLE_HEIGHT, Gait};
use testbed::generated::terrain;
use testbed::{Level, ParryHost, Piece, Random, Space, assert_near};

const DT: f32 = 1.0 / 60.0;

/// A biped whose root the test moves directly, with no `Character`.
struct Legs {
    world: ParryWorld,
    solver: FootIkSolver,
    root: Pose,
    pose: [LegPose; 2],
    change: fn(FootIkInput) -> FootIkInput,
}

impl Legs {
    fn new(config: FootIkConfig, pieces: impl IntoIterator<Item = Piece>) -> Self {
        let world = ParryHost::new(&Level::new(pieces)).world;
        Self {
            world,
            solver: gait::solver(config),
            root: Pose::IDENTITY,
            pose: gait::rest_pose(),
            change: |input| input,
        }
    }

    fn animated(&self) -> [LegPose; 2] {
        self.pose.map(|leg| leg.transformed(&self.root))
    }

    fn step_by(&mut self, dt: f32) -> FootIkOutput {
        let output =
            self.solver.update(&self.world, &(self.change)(FootIkInput::new(self.root, self.animated())), dt).unwrap();
        for (leg, pose) in self.animated().iter().enumerate() {
            let [hip, knee, ankle, ..] = self.joints(&output, leg);
            assert_near!(
                hip.distance(knee) + knee.distance(ankle),
                pose.hip.distance(pose.knee) + pose.knee.distance(pose.ankle),
                1e-4
            );
            assert_near!(knee.distance(output.feet[leg].knee) + ankle.distance(output.feet[leg].ankle), 0.0, 1e-4);
        }
        output
    }

    fn run(&mut self, frames: usize) -> FootIkOutput {
        (0..frames).map(|_| self.step_by(DT)).last().unwrap()
    }

    fn joints(&self, output: &FootIkOutput, leg: usize) -> Joints {
        forward_kinematics(&gait::rigs()[leg], &self.animated()[leg], output, leg)
    }
}

fn both_presets() -> [FootIkConfig; 2] {
    [FootIkConfig::als(), FootIkConfig::default()]
}

/// Floors at these heights under the left and the right foot.
fn split_floor(left: f32, right: f32) -> [Piece; 2] {
    [Piece::block([-3.0, -3.0, -3.0], [-0.01, left, 3.0]), Piece::block([-0.01, -3.0, -3.0], [3.0, right, 3.0])]
}

/// A plane through the origin, rising toward -Z.
fn plane(degrees: f32) -> Piece {
    Piece::mesh(terrain(8.0, 8.0, |_, z| -z * degrees.to_radians().tan()))
}

fn in_contact(mut input: FootIkInput) -> FootIkInput {
    input.legs = input.legs.map(|leg| leg.with_contact(1.0));
    input
}

#[test]
fn the_als_preset_follows_the_recipe() {
    let mut legs = Legs::new(FootIkConfig::als(), [plane(30.0)]);
    let (normal, output) = (Vec3::new(0.0, 0.75f32.sqrt(), 0.5), legs.run(120));
    assert_near!(output.feet[0].offset.distance((normal - Vec3::Y) * 0.15), 0.0, 1e-4);
    assert_near!(output.pelvis_offset.distance(output.feet[0].offset), 0.0, 1e-4);
    assert_near!((output.feet[0].foot * Vec3::Y).distance(normal), 0.0, 1e-4);

    // One frame at 60 Hz closes speed / 60 of the gap. ALS's interpolation speeds are 30 down and 15 up for the feet,
    // and 15 down and 10 up for the pelvis.
    let output = Legs::new(FootIkConfig::als(), split_floor(-0.2, 0.2)).run(1);
    assert_near!(output.feet[0].offset.y, -0.2 * 30.0 / 60.0, 2e-4);
    assert_near!(output.feet[1].offset.y, 0.2 * 15.0 / 60.0, 2e-4);
    assert_near!(output.pelvis_offset.y, -0.2 * 15.0 / 60.0, 2e-4);
    let mut legs = Legs::new(FootIkConfig::als(), split_floor(0.2, 0.2));
    assert_near!(legs.run(1).pelvis_offset.y, 0.2 * 10.0 / 60.0, 2e-4);
    legs.run(120);
    legs.change = |input| input.with_grounded(false);
    assert_near!(legs.run(1).feet[0].offset.y, 0.2 * (1.0 - 15.0 / 60.0), 2e-4);

    for (height, found) in [(0.49, true), (0.51, false), (-0.44, true), (-0.46, false)] {
        assert_near!(
            Legs::new(FootIkConfig::als(), split_floor(height, 0.0)).run(120).feet[0].offset.y,
            height * f32::from(found),
            1e-4
        );
    }
    assert_eq!(Legs::new(FootIkConfig::als(), [plane(55.0)]).run(60).feet[0].offset, Vec3::ZERO, "too steep");
}

#[test]
fn a_foot_that_loses_its_floor_goes_back_to_the_animation() {
    for config in both_presets() {
        let mut legs = Legs::new(config, split_floor(0.0, 0.0));
        let mut lowest = 0.0f32;
        for frame in 0..240 {
            legs.world.move_to(SurfaceId(0), Pose::at([-1.505, -1.5 - 0.005 * frame as f32, 0.0]), DT).unwrap();
            lowest = lowest.min(legs.run(1).pelvis_offset.y);
        }
        let output = legs.run(60);
        assert!(lowest < -0.35, "the pelvis went down only {lowest}");
        assert_near!(output.feet[0].offset.length() + output.pelvis_offset.length(), 0.0, 1e-3);
    }
}

#[test]
fn a_straight_leg_on_a_flat_floor_is_left_alone() {
    for config in both_presets() {
        let mut legs = Legs::new(config, [Piece::floor(5.0)]);
        // Each bone is 0.415 / 0.999 long, so the leg is at 99.9% extension.
        legs.pose = legs.pose.map(|leg| leg.with_knee(leg.knee.with_z(-0.415 * (0.999f32.powi(-2) - 1.0).sqrt())));
        let output = legs.run(60);
        for (foot, pose) in output.feet.iter().zip(legs.pose) {
            assert_near!(
                foot.knee.distance(pose.knee) + foot.ankle.distance(pose.ankle) + output.pelvis_offset.length(),
                0.0,
                1e-4
            );
        }
    }
}

#[test]
fn a_spinning_body_twists_its_locks_only_so_far() {
    let mut legs = Legs::new(FootIkConfig::default(), [Piece::floor(5.0)]);
    legs.change = in_contact;
    assert!(legs.run(5).feet.iter().all(|foot| foot.locked));
    let mut was_released = false;
    for frame in 1..120 {
        legs.root.rotation = Quat::from_rotation_y((720.0 * DT * frame as f32).to_radians());
        for foot in legs.run(1).feet {
            assert!(foot.foot.angle_between(Quat::IDENTITY).to_degrees() <= 45.1);
            was_released |= !foot.locked;
        }
    }
    assert!(was_released && legs.run(60).feet.iter().all(|foot| foot.locked));
}

#[test]
fn a_lock_lets_go_at_its_distance_with_continuous_velocity() {
    let mut legs = Legs::new(FootIkConfig::default(), [Piece::floor(9.0)]);
    legs.change = in_contact;
    let frames: Vec<FootOutput> = (0..260)
        .map(|frame| {
            legs.root.position.z = -0.5 * frame as f32 / 240.0;
            legs.step_by(1.0 / 240.0).feet[0]
        })
        .collect();
    let released = 1 + frames[1..].iter().position(|foot| !foot.locked).unwrap();
    assert_near!(frames[released].offset.z, 0.5 * gait::rigs()[0].length(), 0.01);
    assert_near!(frames[released - 1].ankle.z, 0.0, 1e-4);
    // A snap would be the whole 0.42 m. The spring moves only a dt² / 2 in its first frame.
    assert!(frames[released].ankle.z.abs() < 3e-3, "{}", frames[released].ankle);
}

#[test]
fn stale_locks_do_not_survive_a_jump_or_a_teleport() {
    for airborne_frames in [0, 30] {
        let mut legs = Legs::new(FootIkConfig::default(), [Piece::floor(50.0)]);
        legs.change = in_contact;
        legs.run(5);
        legs.change = |input| in_contact(input).with_grounded(false);
        for _ in 0..airborne_frames {
            legs.root.position.z -= 4.0 * DT;
            legs.run(1);
        }
        legs.root.position.z -= if airborne_frames == 0 { 20.0 } else { 0.0 };
        legs.change = in_contact;
        let output = legs.run(2);
        let [hip, knee, ankle, ..] = legs.joints(&output, 0);
        assert!(knee.z < hip.z - 0.03 && (ankle.z - hip.z).abs() < 0.01, "{hip} {knee} {ankle}");
    }
}

/// `step_by` asserts the bone lengths.
#[test]
fn stopping_and_starting_on_rubble_keeps_bone_lengths_and_feet_out_of_the_ground() {
    for seed in 0..8 {
        let (mut rng, mut gait) = (fastrand::Rng::with_seed(seed), Gait::default());
        let rubble: Vec<Piece> = (0..80)
            .map(|_| {
                Piece::block([-0.15; 3], [0.15; 3]).turned(Vec3::ZERO, rng.direction(), 20.0).shifted([
                    rng.between(-0.5, 0.5),
                    rng.between(-0.15, 0.0),
                    rng.between(-8.0, 0.0),
                ])
            })
            .chain([Piece::floor(20.0)])
            .collect();
        let mut oracle = testbed::oracle::Oracle::new(&Level::new(rubble.clone()));
        let mut legs = Legs::new(FootIkConfig::default(), rubble);
        for frame in 0..300 {
            let speed = if frame / 3 % 2 == 0 { 3.0 } else { 0.0 };
            (legs.root.position.z, legs.pose) = (legs.root.position.z - speed * DT, gait.step(speed, DT));
            let output = legs.run(1);
            for point in [0, 1].into_iter().flat_map(|leg| legs.joints(&output, leg).into_iter().skip(3)) {
                assert!(oracle.height_over_ground(point, 0.5).unwrap() > -0.03, "seed {seed}, frame {frame}");
            }
        }
    }
}

#[test]
fn heel_and_toe_both_rest_on_a_slope_with_no_drift() {
    for turn in [0.0f32, 180.0, 90.0] {
        let mut legs = Legs::new(FootIkConfig::default(), [plane(25.0)]);
        legs.root.rotation = Quat::from_rotation_y(turn.to_radians());
        let output = legs.run(60);
        for leg in 0..2 {
            let [_, _, ankle, heel, toe] = legs.joints(&output, leg);
            [heel, toe].into_iter().for_each(|point| assert_near!(point.y, -point.z * 25f32.to_radians().tan(), 1e-3));
            assert_near!((ankle - legs.animated()[leg].ankle).with_y(0.0).length(), 0.0, 1e-4);
        }
    }
    let tilt = Legs::new(FootIkConfig::default(), [plane(48.0)]).run(60).feet[0].foot;
    assert_near!(tilt.angle_between(Quat::IDENTITY).to_degrees(), 40.0, 0.1, "the ankle's limit");
}

#[test]
fn a_toe_on_a_step_holds_the_foot_up() {
    let step = Piece::block([-2.0, 0.0, -2.0], [2.0, 0.17, -0.1]);
    let mut legs = Legs::new(FootIkConfig::default(), [Piece::floor(5.0), step]);
    let output = legs.run(60);
    let [.., heel, toe] = legs.joints(&output, 0);
    assert_near!(toe.y, 0.17, 1e-3);
    assert_near!(heel.y, 0.17, 1e-3);
}

#[test]
fn a_slab_over_a_foot_does_not_catch_it() {
    let slab = Piece::block([0.05, 0.4, -1.0], [1.0, 0.45, 1.0]);
    assert_near!(
        Legs::new(FootIkConfig::default(), [Piece::floor(5.0), slab.clone()]).run(60).feet[1].ankle.y,
        ANKLE_HEIGHT,
        1e-4
    );
    assert_near!(
        Legs::new(FootIkConfig::als(), [Piece::floor(5.0), slab]).run(90).feet[1].offset.y,
        0.45,
        1e-3,
        "as the recipe does"
    );
}

#[test]
fn a_held_pose_does_not_drift_and_weight_zero_gives_the_input_back() {
    for config in both_presets() {
        let mut legs = Legs::new(config, [plane(20.0).turned(Vec3::ZERO, Vec3::Y, 40.0)]);
        let settled = legs.run(200);
        approx::assert_abs_diff_eq!(legs.run(10_000), settled, epsilon = 1e-5);

        legs.change = |mut input| {
            input.legs = input.legs.map(|leg| leg.with_weight(0.0));
            input
        };
        let output = legs.run(1);
        for (foot, pose) in output.feet.iter().zip(legs.pose) {
            assert_eq!(
                (foot.knee, foot.ankle, foot.foot, output.pelvis_offset),
                (pose.knee, pose.ankle, Quat::IDENTITY, Vec3::ZERO)
            );
        }
    }
}

#[test]
fn the_pelvis_hides_a_jolt_of_the_capsule() {
    let mut legs = Legs::new(FootIkConfig::default(), split_floor(0.0, 0.0));
    let before = legs.run(30);
    legs.root.position.y += 0.17;
    let after = legs.run(1);
    assert_near!(after.pelvis_offset.y, -0.17, 1e-3);
    assert_near!(after.feet[0].knee.distance(before.feet[0].knee), 0.0, 1e-3);
}

#[test]
fn locks_ride_a_platform_under_render_interpolation() {
    let mut legs = Legs::new(FootIkConfig::default(), [Piece::floor(5.0)]);
    let stepped = |step: f32| Pose::new([0.05 * step, -0.5 + 0.02 * step, 0.0], Quat::from_rotation_y(0.03 * step));
    for frame in 0..500 {
        let steps = frame as f32 * 60.0 / 144.0;
        let (from, to) = (stepped(steps.floor()), stepped(steps.floor() + 1.0));
        let drawn =
            Pose::new(from.position.lerp(to.position, steps.fract()), from.rotation.slerp(to.rotation, steps.fract()));
        legs.world.move_to(SurfaceId(0), drawn, 1.0 / 144.0).unwrap();
        // The body creeps over the platform, and the feet must not.
        legs.root = drawn * Pose::at([2.0 + 2e-4 * frame as f32, 0.5, 0.0]);
        let ankle = legs.step_by(1.0 / 144.0).feet[0].ankle;
        assert_near!(
            drawn.inverse_transform_point(ankle).distance(Vec3::new(1.9, 0.5 + ANKLE_HEIGHT, 0.0)),
            0.0,
            1e-3,
            "frame {frame}"
        );
    }
}

#[test]
fn footsteps_alternate_and_carry_the_surface() {
    let (mut legs, mut gait) =
        (Legs::new(FootIkConfig::default(), [Piece::floor(20.0)]), Gait { phase: 0.0, speed: 1.5 });
    legs.world.set_tag(SurfaceId(0), 9).unwrap();
    let steps: Vec<Footstep> = (0..600)
        .filter_map(|_| {
            (legs.root.position.z, legs.pose) = (legs.root.position.z - 1.5 * DT, gait.step(1.5, DT));
            legs.run(1).feet[0].footstep
        })
        .collect();
    // The gait takes 1.15 strides a second. The foot starts on the ground, which is no step.
    assert_eq!(steps.iter().filter(|step| step.planted).count(), 11);
    assert!(steps.windows(2).all(|pair| pair[0].planted != pair[1].planted));
    assert!(steps.iter().all(|step| step.tag == 9 && step.point.y.abs() < 1e-4 && step.normal == Vec3::Y));
}

#[test]
fn levels_of_detail_cost_less_and_blend() {
    let mut legs = Legs::new(FootIkConfig::default(), split_floor(-0.1, 0.2));
    let mut last = legs.run(30);
    for (detail, most_queries, lift) in [
        (Detail::OneRay, 2, 0.2),
        (Detail::Off, 0, 0.0),
        (Detail::Full, 14, 0.2),
        (Detail::Off, 0, 0.0),
        (Detail::OneRay, 2, 0.2),
    ] {
        for _ in 0..120 {
            let queries = std::cell::Cell::new(0);
            let world = Observed::new(&legs.world, |_| queries.set(queries.get() + 1));
            let output = legs
                .solver
                .update(&world, &FootIkInput::new(legs.root, legs.pose).with_detail(detail), 1.0 / 240.0)
                .unwrap();
            let step = output.feet[1]
                .ankle
                .distance(last.feet[1].ankle)
                .max(output.pelvis_offset.distance(last.pelvis_offset));
            assert!(step < 0.02 && queries.get() <= most_queries, "{detail:?}: {step} m, {} queries", queries.get());
            last = output;
        }
        assert_near!(last.feet[1].offset.y, lift, 1e-3);
    }
}

#[test]
fn a_quadruped_pitches_and_rolls_with_the_ground() {
    let leg = |[x, z]: [f32; 2]| LegPose::new(Pose::at([x, 0.4, z]), [x, 0.22, z - 0.06], Pose::at([x, 0.04, z]));
    let poses = [[-0.12, -0.4], [0.12, -0.4], [-0.12, 0.4], [0.12, 0.4]].map(leg);
    let rigs = poses.map(|pose| LegRig::from_rest(&Axes::Y_UP, &pose, pose.ankle - Vec3::Z * 0.05).unwrap());
    for (turn, least) in [(0.0, 18.0), (90.0, 12.0)] {
        let ground = plane(20.0).turned(Vec3::ZERO, Vec3::Y, turn);
        let (world, normal) = (
            ParryHost::new(&Level::new([ground.clone()])).world,
            ground.pose.rotation * Quat::from_rotation_x(20f32.to_radians()) * Vec3::Y,
        );
        let mut solver = FootIkSolver::new(Axes::Y_UP, FootIkConfig::default(), rigs).unwrap();
        let output = (0..90)
            .map(|_| solver.update(&world, &FootIkInput::new(Pose::IDENTITY, poses), DT).unwrap())
            .last()
            .unwrap();
        assert!((output.pelvis_rotation * Vec3::Y).angle_between(normal).to_degrees() < 20.0 - least);
        for (index, pose) in poses.iter().enumerate() {
            assert_near!(forward_kinematics(&rigs[index], pose, &output, index)[4].dot(normal), 0.0, 1e-3);
        }
    }
}

#[test]
fn bone_axes_and_the_hosts_space_make_no_difference() {
    let (level, mut rng) = (Level::on_floor(testbed::level::stairs(12, 0.15, 0.3, 2.0)), fastrand::Rng::with_seed(1));
    let walk = |space: Space, bones: [Quat; 2]| {
        let convert = |leg: LegPose, space: Space| {
            let bone = |position: Vec3, rotation: Quat, axes: Quat| {
                space.pose(Pose::new(position, rotation)) * Pose::new(Vec3::ZERO, axes)
            };
            LegPose::new(
                bone(leg.hip, leg.thigh_rotation, bones[0]),
                space.point(leg.knee),
                bone(leg.ankle, leg.foot_rotation, bones[1]),
            )
        };
        let at_origin = Space { placement: Pose::IDENTITY, ..space };
        let rigs = gait::rest_pose().map(|leg| {
            LegRig::from_rest(
                &space.axes,
                &convert(leg, at_origin),
                at_origin.point(leg.ankle + Vec3::NEG_Z * gait::TOE_LENGTH),
            )
            .unwrap()
        });
        let world = ParryHost::new(&Level::new(level.pieces.iter().map(|piece| space.piece(piece)))).world;
        let (mut solver, mut gait) =
            (FootIkSolver::new(space.axes, FootIkConfig::default(), rigs).unwrap(), Gait { phase: 0.0, speed: 1.0 });
        (0..240)
            .map(|frame| {
                let root = Pose::at([0.0, (0.5 * (frame as f32 * DT - 0.85)).max(0.0), -(frame as f32) * DT]);
                let input = FootIkInput::new(
                    space.pose(root),
                    gait.step(1.0, DT).map(|leg| convert(leg.transformed(&root), space)),
                );
                space.scene_point(solver.update(&world, &input, DT).unwrap().feet[0].knee)
            })
            .collect::<Vec<Vec3>>()
    };
    let expected = walk(Space::SAME, [Quat::IDENTITY; 2]);
    for space in [Space::SAME, Space::UNREAL, Space::random(1)] {
        for (frame, (found, expected)) in
            walk(space, [rng.rotation(), rng.rotation()]).into_iter().zip(&expected).enumerate()
        {
            assert_near!(found.distance(*expected), 0.0, 3e-3, "frame {frame} in {space:?}");
        }
    }
}

#[test]
fn settling_takes_the_same_time_at_any_rate() {
    for config in both_presets() {
        let [slow, fast] = [30, 240].map(|hz| {
            let mut legs = Legs::new(config, split_floor(0.2, 0.2));
            legs.run(120);
            legs.change = |input| input.with_grounded(false);
            (0..hz / 10).map(|_| legs.step_by(1.0 / hz as f32)).last().unwrap()
        });
        approx::assert_abs_diff_eq!(slow, fast, epsilon = 1e-4);
    }
}

#[test]
fn a_bad_pose_is_an_error_that_changes_nothing() {
    let mut legs = Legs::new(FootIkConfig::default(), split_floor(0.0, 0.2));
    legs.run(10);
    let (before, [left, right]) = (legs.solver, legs.pose.map(LegInput::from));
    let bad = [
        (left.with_weight(2.0), "leg.weight"),
        (left.with_pose(left.pose.with_knee(Vec3::NAN)), "leg.knee"),
        (left.with_pose(left.pose.with_foot_rotation(Quat::from_array([0.0; 4]))), "leg.foot_rotation"),
    ];
    for (left, field) in bad {
        assert_eq!(
            legs.solver.update(&legs.world, &FootIkInput::new(legs.root, [left, right]), DT).unwrap_err().field(),
            field
        );
    }
    assert_near!(legs.step_by(0.0).feet[1].offset.y, 0.2, 1e-4);
    assert_eq!(legs.solver, before);
    assert_eq!(LegRig::from_rest(&Axes::Y_UP, &LegPose::default(), Vec3::Z).unwrap_err().field(), "leg");
}
