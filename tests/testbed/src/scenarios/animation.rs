//! What an animator is given: limb targets, timing and warp targets.

use super::walls::on_wall;
use super::{began, released};
use crate::generated::{boulder, corner, pillar};
use crate::{Keys, Level, Piece, Rig, Sample, Setup, assert_near};
use clamber::{Drive, LimbTarget, Mode, Move, Phase, ReleaseReason, Vec3};

fn limbs(frame: &Sample) -> [LimbTarget; 4] {
    let ([left_hand, right_hand], [left_foot, right_foot]) = (frame.limbs.hands, frame.limbs.feet);
    [left_hand, right_hand, left_foot, right_foot]
}

/// Checks that limb targets are within the limb's length and never jump, and that gripping ones are on the surface and
/// do not slide.
fn check_limbs(rig: &mut Rig, frames: &[Sample]) {
    let (space, config) = (rig.setup.space, rig.setup.config.climb.limbs);
    for pair in frames.windows(2) {
        for (index, (before, now)) in
            limbs(&pair[0]).into_iter().zip(limbs(&pair[1])).enumerate().filter(|(_, (_, now))| now.weight > 0.0)
        {
            let (point, side) = (space.scene_point(now.position), if index % 2 == 0 { -0.5 } else { 0.5 });
            let (height, width, reach) = match index {
                0 | 1 => (config.shoulder_height, config.shoulder_width, config.arm_reach),
                _ => (config.hip_height, config.hip_width, config.leg_reach),
            };
            let (root, posture) = (pair[1].output.root, pair[1].limbs.posture);
            let hips = root.transform_point(space.axes.up() * config.hip_height * space.scale);
            let upright =
                root.transform_point((space.axes.up() * height + space.axes.right() * side * width) * space.scale);
            let joint = hips + posture.offset + posture.rotation * (upright - hips);
            assert!(
                space.scene_point(joint).distance(point) <= reach + 1e-3,
                "limb {index} is out of reach at {}",
                pair[1].time
            );
            let moved = space.scene_point(before.position).distance(point);
            assert!(
                before.weight == 0.0 || moved * rig.setup.hz < 12.0,
                "limb {index} jumps {moved} at {}",
                pair[1].time
            );
            if now.gripping {
                assert_near!(rig.oracle.distance(point, point, 1.0), 0.0, 2e-3, "limb {index} at {}", pair[1].time);
                assert!(!before.gripping || moved < 1e-4, "limb {index} slips at {}", pair[1].time);
            }
        }
    }
}

pub fn limbs_grip_the_real_surface_and_move_in_turn(setup: Setup) {
    let rock = Piece::mesh(boulder(&mut fastrand::Rng::with_seed(1), Vec3::new(4.0, 12.0, 4.0), 0.07))
        .shifted([0.0, 2.0, -5.5]);
    for piece in [
        Piece::wall(12.0, 1.0),
        corner(90.0, 12.0),
        corner(270.0, 12.0),
        pillar(0.3, 12.0, 16).shifted([0.0, 0.0, -1.3]),
        rock,
    ] {
        let mut rig = on_wall(setup.with_figure(), [piece]);
        let frames = rig.play("2:w 3:d 1:wa 1:s 1:-");
        check_limbs(&mut rig, &frames);
        let gripping = |frame: &Sample| limbs(frame).iter().filter(|limb| limb.gripping).count();
        let held = frames.iter().filter(|frame| gripping(frame) >= 2).count() as f32 / frames.len() as f32;
        assert!(
            held > 0.9 && gripping(&rig.now) == 4,
            "two limbs grip {held} of the time, and {} at rest",
            gripping(&rig.now)
        );
        assert!(rig.play("1:-").iter().all(|frame| gripping(frame) == 4), "a resting body keeps still");
    }
}

pub fn hands_follow_the_lip_through_a_hang_and_a_top_out(setup: Setup) {
    let mut rig = setup
        .with_figure()
        .spawn(Level::on_floor([Piece::block([-1.0, 0.0, -3.0], [1.0, 2.2, -1.0])]), [0.0, 0.0, -0.5]);
    let frames = rig.play("0.6:g 3:d 0.5:- 1.5:w");
    check_limbs(&mut rig, &frames);
    let hanging: Vec<&Sample> =
        frames[(0.6 * setup.hz) as usize..].iter().filter(|frame| frame.mode == Mode::Hang).collect();
    for hand in hanging.iter().flat_map(|frame| frame.limbs.hands) {
        assert_near!(hand.weight, 1.0, 0.0);
        assert_near!(setup.space.scene_point(hand.position).y, 2.2, if hand.gripping { 2e-3 } else { 0.1 });
    }
    assert!(limbs(&rig.now).iter().all(|limb| limb.weight == 0.0));
}

pub fn both_hands_come_up_to_a_lip_reached_from_the_wall(setup: Setup) {
    for height in (0..8).map(|index| 3.5 + 0.09 * index as f32) {
        let mut rig = on_wall(setup.with_figure(), [Piece::wall(height, 3.0)]);
        rig.until_mode("4:wg", Mode::Hang);
        rig.play("0.8:-");
        for hand in rig.now.limbs.hands {
            assert_near!(setup.space.scene_point(hand.position).y, height, 2e-3);
        }
    }
}

pub fn limb_probes_can_be_turned_off(setup: Setup) {
    let frames =
        on_wall(setup.with_figure().with(|config| config.climb.limbs.enabled = false), [Piece::wall(9.0, 1.0)])
            .play("1:w");
    assert!(frames.iter().flat_map(limbs).all(|limb| limb.weight == 0.0));
}

pub fn a_mantle_reports_its_phases_and_takes_the_set_time(setup: Setup) {
    let setup =
        setup.with(|config| (config.climb.ledge.high_mantle_time, config.climb.ledge.vault_time) = (1.4, Some(1.1)));
    for (piece, kind, seconds) in
        [(Piece::wall(2.0, 4.0), Move::HighMantle, 1.4), (Piece::wall(1.0, 0.3), Move::Vault, 1.1)]
    {
        let mut rig = setup.spawn(Level::on_floor([piece]), [0.0, 0.0, 1.0]);
        rig.until("2:w", began(kind));
        let start = rig.now;
        let frames = rig.until("2:-", released(ReleaseReason::Finished));
        assert_near!((rig.now.time - start.time) as f32, seconds, 1.01 / setup.hz);

        let reports: Vec<_> = frames.iter().filter_map(|frame| frame.output.climb.traversal).collect();
        assert!(reports.iter().all(|report| report.action == kind && report.duration == seconds));
        assert!(reports.windows(2).all(|pair| pair[1].progress > pair[0].progress));
        let phases: Vec<Phase> =
            reports.chunk_by(|one, other| one.phase == other.phase).map(|run| run[0].phase).collect();
        assert_eq!(phases, [Phase::Approach, Phase::Cross, Phase::Land]);
        let landing = setup.space.scene_point(reports[0].landing.expect("a landing").position);
        assert_near!(landing.distance(rig.now.feet), 0.0, 4.0 / setup.hz);
    }
}

pub fn a_clip_can_drive_a_mantle_but_not_pop_it(setup: Setup) {
    let driven = |drive: Drive| Keys::default().input(false).with_drive(drive);
    let mantling = || {
        let mut rig = setup.spawn(Level::on_floor([Piece::wall(2.0, 4.0)]), [0.0, 0.0, -0.68]);
        rig.until("1:w", began(Move::HighMantle));
        rig
    };
    let mut rig = mantling();
    rig.run(2.0, driven(Drive::Progress(0.4)));
    assert_eq!(rig.now.output.climb.traversal.map(|mantle| mantle.progress), Some(0.4));
    rig.run(1.0, driven(Drive::Progress(1.0)));
    assert_near!(rig.now.feet.distance(Vec3::new(0.0, 2.0, -1.5)), 0.0, 0.01);

    let mut rig = mantling();
    rig.run(1.0, driven(Drive::Displacement(setup.space.direction(Vec3::Y) * setup.space.scale / setup.hz)));
    assert_near!(rig.now.feet.y, 1.0, 0.01);
}
