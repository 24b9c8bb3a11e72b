//! The figure's hit reactions, its pushing pose, and its transitions to and from a ragdoll.

use clamber::animation::{Bone, Bones};
use clamber::*;
use testbed::posing::{Posed, Puppet, measure};
use testbed::{Level, Piece, Rig, Setup, assert_near};

const IDLE: CharacterInput = CharacterInput::DEFAULT;

fn everywhere() -> impl Iterator<Item = Setup> {
    Setup::default().in_every_space().zip([60.0, 30.0, 120.0]).map(|(setup, hz)| setup.at(hz))
}

fn play(rig: &mut Rig, puppet: &mut Puppet, seconds: f32, input: CharacterInput, strain: Option<Strain>) -> Vec<Posed> {
    let (count, step) = ((seconds * rig.setup.hz).round() as u32, |_| {
        let mut drawn = rig.step(&input).output.figure_input();
        drawn.strain = strain.unwrap_or(drawn.strain);
        puppet.pose_with(rig, &drawn, false).unwrap()
    });
    (0..count).map(step).collect()
}

fn trunk(posed: &Posed) -> Vec3 {
    (posed.trunk[2] - posed.hips()).normalize()
}

#[track_caller]
fn assert_smooth(frames: &[Posed], rig: &mut Rig) {
    let found = measure(frames, &mut rig.oracle, |_| true);
    assert!(found.snaps == 0 && found.hip_jolt < 3.0 && found.knee_bend < 150.0, "{found:?} for {rig:?}");
}

#[test]
fn it_flinches_along_a_hit_and_throws_its_arms_out() {
    for setup in everywhere() {
        for way in [Vec3::Z, Vec3::X, Vec3::NEG_Z] {
            let mut rig = setup.spawn(Level::on_floor([]), Vec3::ZERO);
            let mut puppet = Puppet::new(&rig).unwrap();
            let mut frames = play(&mut rig, &mut puppet, 0.2, IDLE, None);
            frames.extend(play(&mut rig, &mut puppet, 1.0 / setup.hz, IDLE.with_impulse(way * 3.0), None));
            frames.extend(play(&mut rig, &mut puppet, 1.6, IDLE, None));
            let most = |of: &dyn Fn(&Posed) -> f32| frames.iter().map(of).fold(0.0, f32::max);
            assert!(most(&|it| trunk(it).dot(way)) > 15f32.to_radians().sin(), "{way}");
            assert!(most(&|it| it.arms[0][2].distance(it.arms[1][2])) > 0.75, "{way}");
            assert!(trunk(frames.last().unwrap()).y > 0.99);
            assert_smooth(&frames, &mut rig);
        }
    }
}

#[test]
fn a_dash_and_a_jump_pad_are_no_hits() {
    let mut rig = Setup::default().spawn(Level::on_floor([]), Vec3::ZERO);
    let dashed = rig.step(&IDLE.with_movement(Vec3::X).with_impulse([6.0, 9.0, 0.0]));
    assert_eq!(dashed.output.strain, Strain::DEFAULT);
}

#[test]
fn it_leans_on_a_crate_with_both_palms() {
    for setup in everywhere() {
        for height in [0.7, 1.0, 2.0] {
            let level =
                Level::on_floor([Piece::block([-0.5, 0.0, -3.0], [0.5, height, -2.32]).moving([0.0, 0.0, -1.5])]);
            let mut rig = setup.walking_only().spawn(level, Vec3::NEG_Z * 2.0);
            let (mut puppet, ahead) = (Puppet::new(&rig).unwrap(), IDLE.with_movement(Vec3::NEG_Z * 0.4));
            let pushing = Strain::DEFAULT.with_pushing(setup.space.direction(Vec3::NEG_Z));
            // The crate moves at once, while the body takes a moment to accelerate.
            let mut frames = play(&mut rig, &mut puppet, 1.0, ahead, None);
            frames.extend(play(&mut rig, &mut puppet, 1.5, ahead, Some(pushing)));
            let (last, face) = (frames.last().unwrap(), -2.32 - 1.5 * 2.5);
            for [.., palm] in last.arms {
                assert_near!(palm.z, face, 0.05, "{height} high, {rig:?}");
                assert!(palm.x.abs() < 0.5 && (0.5..height).contains(&palm.y), "{palm} on one {height} high");
            }
            assert!(
                -trunk(last).z > 20f32.to_radians().sin() && (last.trunk[2].z > face + 0.1 || last.trunk[2].y > height)
            );
            frames.extend(play(&mut rig, &mut puppet, 1.0, IDLE, None));
            assert_smooth(&frames, &mut rig);
        }
    }
}

#[test]
fn a_ragdoll_starts_with_the_pose_and_the_momentum_of_a_runner() {
    for setup in everywhere() {
        let mut rig = setup.spawn(Level::on_floor([]), Vec3::ZERO);
        let mut puppet = Puppet::new(&rig).unwrap();
        assert_eq!(puppet.figure.ragdoll(), None);
        let frames = play(&mut rig, &mut puppet, 1.5, IDLE.with_movement(Vec3::NEG_Z), None);
        let ([.., before, now], bones) = (&frames[..], puppet.figure.ragdoll().unwrap()) else { unreachable!() };
        assert_near!(-setup.space.scene_vector(bones[Bone::Hips].linear_velocity).z, 4.0, 0.4);
        for bone in Bone::ALL {
            assert_eq!(bones[bone].pose, now.bones[bone]);
        }
        // The shin's velocity at the ankle matches the ankle's finite difference.
        let [ankle, moved] = [now.bones[Bone::LeftFoot].position, before.bones[Bone::LeftFoot].position];
        let error = bones[Bone::LeftLowerLeg].velocity_at(ankle) - (ankle - moved) * setup.hz;
        assert_near!(error.length() / setup.space.scale, 0.0, 0.6);
    }
}

/// The figure's current pose, rotated by `turn` about the hips, with its lowest joint just above the floor.
fn thrown_down(figure: &Figure, setup: &Setup, turn: Quat) -> Bones {
    let (bones, up) = (figure.ragdoll().unwrap(), setup.space.direction(Vec3::Y));
    let (turn, hips) = (setup.space.pose(Pose::new(Vec3::ZERO, turn)).rotation, bones[Bone::Hips].pose.position);
    let joints = Bones::from_fn(|bone| Pose::new(Vec3::ZERO, turn) * Pose::at(-hips) * bones[bone].pose);
    let lowest = joints.0.iter().map(|joint| joint.position.dot(up)).fold(0.0, f32::min);
    Bones(joints.0.map(|joint| Pose::at(setup.space.point(Vec3::new(3.0, 0.05, 1.0)) - up * lowest) * joint))
}

#[test]
fn it_gets_up_from_any_fall_with_no_snap() {
    let turns = [[-90.0, 0.0], [90.0, 0.0], [-90.0, 70.0], [90.0, -80.0], [50.0, 0.0], [0.0, 0.0]];
    for setup in everywhere() {
        for [pitch, roll] in turns.map(|turn| turn.map(f32::to_radians)) {
            let mut rig = setup.spawn(Level::on_floor([]), Vec3::ZERO);
            let mut puppet = Puppet::new(&rig).unwrap();
            play(&mut rig, &mut puppet, 0.4, IDLE.with_movement(Vec3::NEG_Z * 0.2), None);
            let turn = Quat::from_rotation_y(1.0) * Quat::from_rotation_x(pitch) * Quat::from_rotation_y(roll);
            let (fallen, space) = (thrown_down(&puppet.figure, &setup, turn), setup.space);
            // The hands and feet have no rigid bodies of their own.
            let is_simulated =
                |bone| ![Bone::LeftHand, Bone::RightHand, Bone::LeftFoot, Bone::RightFoot].contains(&bone);
            let bodies = Bones::from_fn(|bone| is_simulated(bone).then_some(fallen[bone]));
            let root = puppet.figure.get_up(&bodies, space.direction(Vec3::Y)).unwrap();
            rig.teleport(space.scene_point(root.position), space.scene_direction(root.rotation * space.axes.forward()));
            let frames = play(&mut rig, &mut puppet, 1.8, IDLE, None);
            for joint in Bone::ALL {
                let moved = frames[0].bones[joint].position.distance(fallen[joint].position) / space.scale;
                assert_near!(moved, 0.0, 0.03, "{joint:?}, {pitch}, {roll}, {} Hz", setup.hz);
            }
            let lowest = |it: &Posed| {
                it.legs
                    .iter()
                    .flat_map(|leg| &leg[..3])
                    .chain(it.arms.as_flattened())
                    .map(|it| it.y)
                    .fold(9.0, f32::min)
            };
            assert_smooth(&frames, &mut rig);
            let deepest = frames.iter().map(lowest).fold(0.0, f32::min);
            assert!(deepest > -0.04, "{deepest} at {pitch}, {roll}");
            assert!(!puppet.figure.is_getting_up() && frames.last().unwrap().trunk[2].y > 1.5);
        }
    }
}

#[test]
fn a_fallen_pose_with_no_hips_or_a_nan_is_refused() {
    let mut figure = Figure::new(FigureRig::human(&Axes::Y_UP, 1.8).unwrap(), FootIkConfig::DEFAULT).unwrap();
    let before = figure;
    for body in [None, Some(Pose::at(Vec3::NAN))] {
        assert!(figure.get_up(&Bones::from_fn(|_| body), Vec3::Y).is_err() && figure == before);
    }
}

#[test]
fn a_suspended_body_follows_the_game_and_its_figure_walks_along() {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(4.0, 1.0)]), Vec3::Z);
    let mut puppet = Puppet::new(&rig).unwrap();
    assert!(rig.character.follow(Pose::IDENTITY, Vec3::ZERO).is_err());
    rig.until_mode("2:w", Mode::Climb);
    rig.character.suspend();
    let facing = Quat::from_rotation_y(std::f32::consts::PI);
    let frames = (0..120).map(|frame| {
        let output =
            rig.character.follow(Pose::new(Vec3::Z * (1.0 + frame as f32 / 40.0), facing), Vec3::Z * 1.5).unwrap();
        assert_eq!(output.mode, Mode::Host);
        puppet.pose_with(&mut rig, &output.figure_input(), false).unwrap()
    });
    let frames: Vec<_> = frames.collect();
    assert_near!(frames[119].hips().z, 4.0, 0.15);
    assert!(frames[60..].iter().any(|it| it.legs[0][2].z - it.legs[1][2].z > 0.4));
}
