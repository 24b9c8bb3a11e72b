//! Leaps that are aimed at a hold, and moves that keep or lose their speed.

use super::{ONLY_HOLDS, always, began, count, ever, range};
use crate::generated::pillar;
use crate::{Level, Piece, Setup, assert_near};
use clamber::Mode::{Air, Climb, Ground, Hang, Mantle, Reach};
use clamber::{Allows, Event, Move, Refusal, Vec3};

fn ledge([left, right]: [f32; 2], height: f32) -> Piece {
    Piece::block([left, height - 0.12, -1.0], [right, height, -0.85]).allowing(ONLY_HOLDS)
}

pub fn ledges_up_a_bare_wall_are_leapt_between(setup: Setup) {
    let ledges = (0..4).map(|step| ledge([-4.0, 4.0], 2.6 + 1.1 * step as f32));
    let level = Level::on_floor(ledges.chain([Piece::wall(12.0, 2.0).allowing(ONLY_HOLDS)]));
    let mut rig = setup.spawn(level, Vec3::ZERO);
    rig.until_mode("1:wgj", Hang);
    assert!(always(&rig.play("0.5:- 2:w"), Hang));
    for (hold, height) in [("1:wj", 3.7), ("1:j", 4.8), ("1:wj", 5.9), ("1:wj", 5.9), ("1:sj", 4.8)] {
        assert!(!ever(&rig.play(hold), Air));
        assert_eq!(rig.now.mode, Hang);
        assert_near!(rig.now.feet.y, height - 2.05, 0.01);
    }
}

pub fn a_gap_in_a_ledge_is_leapt_sideways(setup: Setup) {
    for far_height in [2.6, 3.0, 2.3] {
        let pieces =
            [ledge([-4.0, 0.5], 2.6), ledge([1.6, 4.0], far_height), Piece::wall(8.0, 2.0).allowing(Allows::STAND)];
        let mut rig = setup.spawn(Level::on_floor(pieces), Vec3::ZERO);
        rig.until_mode("1:wgj", Hang);
        rig.play("0.3:- 0.3:d");
        assert!(!ever(&rig.play("1:dj"), Air) && rig.now.mode == Hang && rig.now.feet.x > 1.6, "{rig:?}");
        assert_near!(rig.now.feet.y, far_height - 2.05, 0.01);
    }
}

pub fn a_blank_band_stops_a_climb_but_not_a_leap(setup: Setup) {
    let wall = |low: [f32; 2], high: [f32; 2]| Piece::block([low[0], low[1], -4.0], [high[0], high[1], -1.0]);
    let across = [wall([-4.0, 0.0], [4.0, 4.0]), wall([-4.0, 4.3], [4.0, 12.0]), wall([-4.0, 4.0], [4.0, 4.3])];
    let upright = [wall([-4.0, 0.0], [1.0, 12.0]), wall([1.3, 0.0], [8.0, 12.0]), wall([1.0, 0.0], [1.3, 12.0])];
    for ([near, far, band], way, axis, edge) in [(across, 'w', 1, 4.3), (upright, 'd', 0, 1.3)] {
        let mut rig = setup.spawn(Level::on_floor([near, far, band.allowing(Allows::STAND)]), Vec3::ZERO);
        assert!(!ever(&rig.play(&format!("1.5:w 4:{way}")), Reach));
        assert_eq!(rig.now.output.climb.refusal, Some(Refusal::Unclimbable));
        let frames = rig.play(&format!("1.5:{way}j"));
        assert!(frames.iter().any(began(Move::AimedLeap)) && !ever(&frames, Air));
        assert!(rig.now.mode == Climb && rig.now.center()[axis] > edge + 0.5, "{rig:?}");
    }
}

pub fn a_leap_crosses_an_alley_and_with_nothing_beyond_keeps_to_the_wall(setup: Setup) {
    for (alley, is_crossed) in [(1.0, true), (3.0, false)] {
        let houses =
            [[-4.0, 1.0], [1.0 + alley, 9.0]].map(|[left, right]| Piece::block([left, 0.0, -6.0], [right, 8.0, -1.0]));
        let mut rig = setup.spawn(Level::on_floor(houses), Vec3::ZERO);
        rig.play("2:w");
        rig.until("2:d", |frame| frame.feet.x > 0.6);
        let frames = rig.play("0.02:dj 1:-");
        assert_eq!(count(&frames, Event::Began(if is_crossed { Move::AimedLeap } else { Move::Leap })), 1);
        assert_eq!((rig.now.mode, rig.now.feet.x > 2.0, rig.now.facing.z < -0.99), (Climb, is_crossed, is_crossed));
    }
}

pub fn a_low_mantle_keeps_a_sprint(setup: Setup) {
    for (hz, height) in [(30.0, 0.5), (60.0, 0.5), (144.0, 0.8), (60.0, 1.2)] {
        let mut rig = setup.at(hz).spawn(Level::on_floor([Piece::wall(height, 20.0)]), Vec3::Z * 6.0);
        rig.play("0.4:wr");
        let frames = rig.play("1.5:wr");
        let paces: Vec<f32> = frames.windows(2).map(|pair| (pair[0].feet.z - pair[1].feet.z) * hz).collect();
        assert!(ever(&frames, Mantle) && paces.iter().all(|&pace| pace >= 0.6 * 6.5), "{height}: {paces:.1?}");
        assert_near!(rig.now.feet.y, height, 0.005);
    }
}

pub fn a_wall_does_not_stop_a_fast_fall(setup: Setup) {
    for (speed, is_held) in [(8.0, true), (40.0, false)] {
        let mut rig = setup.spawn(Level::on_floor([Piece::wall(60.0, 2.0)]), [0.0, 50.0, -0.65]);
        rig.step(&clamber::CharacterInput::default().with_impulse(Vec3::NEG_Y * speed));
        let frames = rig.play("0.6:w");
        assert_eq!(ever(&frames, Climb), is_held);
        assert!(is_held || (rig.now.velocity.y <= -40.0 && rig.now.output.climb.refusal == Some(Refusal::TooFast)));
    }
}

pub fn a_cling_holds_at_any_angle(setup: Setup) {
    for clings in [true, false] {
        let mut pillar = pillar(0.8, 6.0, 24).shifted([0.0, 12.0, -1.5]).back_and_forth(12.0);
        pillar.movement.spin = Vec3::X * 70f32.to_radians() * std::f32::consts::TAU / 12.0;
        let mut rig =
            setup.with(|config| config.climb.wall.cling = clings).spawn(Level::on_floor([pillar]), [0.0, 14.0, -0.3]);
        rig.until_mode("0.5:w", Climb);
        let frames = rig.play("0.4:- 12:g");
        assert_eq!(always(&frames, Climb), clings);
        let (lowest, highest) = range(&frames, |frame| frame.facing.y);
        assert!(!clings || (lowest < -0.9 && highest > 0.9), "{lowest} to {highest}");
        assert!(clings || ever(&frames, Air) || ever(&frames, Ground));
    }
}
