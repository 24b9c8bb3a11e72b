//! Hanging.

use super::{always, began, count, ever, released, wander};
use crate::rig::modes;
use crate::{Level, Piece, Rig, Setup, assert_near};
use clamber::{Allows, Event, Mode, Move, Refusal, ReleaseReason, Vec3};

/// Hanging from a lip 6 high.
fn hanging(setup: Setup, pieces: impl IntoIterator<Item = Piece>) -> Rig {
    let mut rig = setup.spawn(Level::on_floor(pieces), [0.0, 4.2, -0.6]);
    rig.until("1:g", began(Move::Hang));
    assert_near!(rig.now.feet.distance(Vec3::new(0.0, 6.0 - 2.05, -0.65)), 0.0, 0.01);
    rig
}

pub fn only_a_tall_edge_is_climbed_down(setup: Setup) {
    let on_top = |piece: Piece, height: f32| setup.spawn(Level::on_floor([piece]), [0.0, height, -2.5]);
    let mut rig = on_top(Piece::wall(0.7, 2.0), 0.7);
    let frames = rig.play("1:c");
    assert!(always(&frames, Mode::Ground) && frames[0].output.climb.refusal == Some(Refusal::TooLow));

    let mut rig = on_top(Piece::wall(4.0, 2.0), 4.0);
    let frames = rig.play("1.5:c 3:s");
    assert_eq!(modes(&frames), [Mode::Climb, Mode::Ground]);
    assert_eq!(count(&frames, Event::Released(ReleaseReason::ReachedFloor)), 1);
    assert_near!(frames[(1.4 * setup.hz) as usize].facing.distance(Vec3::Z), 0.0, 1e-3);

    let mut rig = on_top(Piece::wall(4.0, 2.0).allowing(Allows::HANG | Allows::STAND), 4.0);
    assert_eq!(modes(&rig.play("1.5:c")), [Mode::Climb, Mode::Hang]);

    let mut rig = setup
        .spawn(Level::on_floor([crate::generated::profile(&[[2.3, 0.0], [0.0, 4.0], [-9.0, 4.0]])]), [0.0, 4.0, -0.4]);
    assert_eq!(modes(&rig.play("1.5:c 4:s")), [Mode::Climb, Mode::Ground], "a leaning wall, behind the body");
}

pub fn a_slot_is_shimmied_to_its_end_and_not_pulled_up_into(setup: Setup) {
    let wall = [
        Piece::wall(6.0, 1.0),
        Piece::block([-4.0, 6.0, -2.0], [4.0, 6.2, -1.2]),
        Piece::block([2.0, 6.0, -1.2], [4.0, 6.2, -1.0]),
        Piece::wall(3.0, 1.0).shifted([0.0, 6.2, 0.0]),
    ];
    let mut rig = hanging(setup, wall.map(|piece| piece.allowing(Allows::HANG)));
    assert!(always(&rig.play("3:d"), Mode::Hang) && wander(&rig.play("1:d")) < 1e-3);
    assert_near!(rig.now.feet.x, 1.9, 0.1);
    assert!(always(&rig.play("1:w 1:wj"), Mode::Hang) && rig.now.output.climb.braced);
}

pub fn a_floating_slab_gives_a_free_hang(setup: Setup) {
    let mut rig = setup
        .with_figure()
        .spawn(Level::on_floor([Piece::block([-4.0, 2.4, -3.0], [4.0, 2.6, -1.0])]), [0.0, 0.0, -0.5]);
    rig.play("1.5:gj");
    let limbs = rig.now.limbs;
    assert!(rig.now.mode == Mode::Hang && !rig.now.output.climb.braced);
    assert_eq!((limbs.feet.map(|foot| foot.weight), limbs.hands.map(|hand| hand.weight)), ([0.0; 2], [1.0; 2]));
    rig.until("2:w", released(ReleaseReason::Finished));
    assert_near!(rig.now.feet.y, 2.6, 2e-3);
}

pub fn a_fast_fall_is_caught_at_any_rate(setup: Setup) {
    let ledges = [Piece::wall(6.0, 2.0), Piece::block([-4.0, 5.9, -3.0], [4.0, 6.0, -1.0])];
    for (hz, ledge) in
        [20.0, 30.0, 60.0, 144.0, 240.0].into_iter().flat_map(|hz| ledges.clone().map(|ledge| (hz, ledge)))
    {
        // From 2.5 up, it passes at 10 m/s.
        for (extra, hold) in [(0.0, "2:g"), (0.13, "2:g"), (0.29, "2:g"), (20.0, "2:g")] {
            let mut rig = setup.at(hz).spawn(Level::on_floor([ledge.clone()]), [0.0, 3.95 + 2.5 + extra + 0.9, -0.55]);
            rig.until(hold, began(Move::Hang));
        }
        let mut rig = setup.at(hz).spawn(Level::on_floor([ledge]), [0.0, 7.3, -0.55]);
        rig.until("1:g", |frame| frame.feet.y < 5.9);
        assert_eq!(modes(&rig.play("1:wg")).last(), Some(&Mode::Hang), "pushing as well, at {hz} Hz");
    }
}

pub fn a_jump_away_grabs_nothing_during_the_delay(setup: Setup) {
    let setup = setup.with(|config| (config.climb.wall.jump_away_speed, config.climb.wall.jump_away_lift) = (0.3, 2.0));
    let mut rig = hanging(setup, [Piece::wall(6.0, 2.0)]);
    let frames = rig.until("1:wgx", |frame| frame.mode != Mode::Air);
    assert!(frames[0].has(Event::Released(ReleaseReason::JumpedAway)));
    assert_near!(frames[0].velocity.distance(Vec3::new(0.0, 2.0, 0.3)), 0.0, 1e-3);
    assert_near!((rig.now.time - frames[0].time) as f32, 0.3 + 1.5 / setup.hz, 1.5 / setup.hz);
}

pub fn a_hang_passes_to_the_wall_and_back_and_drops(setup: Setup) {
    let mut rig = hanging(setup, [Piece::wall(6.0, 2.0)]);
    assert_eq!(modes(&rig.play("1.5:s 3:wg")), [Mode::Climb, Mode::Hang]);
    let start = rig.now.feet;
    assert!(always(&rig.play("0.01:dj 1:-"), Mode::Hang));
    assert_near!((rig.now.feet - start).distance(Vec3::X * 1.5), 0.0, 0.01, "a leap along the ledge");
    let frames = rig.play("1.5:c");
    assert!(
        frames[0].has(Event::Released(ReleaseReason::LetGo))
            && !ever(&frames, Mode::Hang)
            && rig.now.mode == Mode::Ground
    );
}

pub fn a_hang_is_braced_or_free_only_when_both_feet_agree(setup: Setup) {
    let pieces = [Piece::block([-4.0, 0.0, -2.0], [1.0, 6.0, -1.0]), Piece::block([1.0, 5.8, -2.0], [5.0, 6.0, -1.0])];
    let mut rig = hanging(setup, pieces);
    rig.until("3:d", |frame| !frame.output.climb.braced);
    let freed_at = rig.now.feet.x;
    rig.play("0.5:d");
    rig.until("3:a", |frame| frame.output.climb.braced);
    assert!(freed_at > 1.1 && rig.now.feet.x < 0.9, "free from {freed_at}, braced from {}", rig.now.feet.x);
}

pub fn a_sloping_ledge_is_followed(setup: Setup) {
    let beam = Piece::block([-6.0, 5.5, -2.0], [6.0, 6.0, -1.0]).turned([0.0, 6.0, 0.0], Vec3::Z, 20.0);
    let mut rig = setup.spawn(Level::on_floor([beam]), [0.0, 4.2, -0.6]);
    rig.until("1:g", began(Move::Hang));
    for hold in ["3:d", "6:a"] {
        assert!(always(&rig.play(hold), Mode::Hang) && rig.now.feet.x.abs() > 2.0, "{rig:?}");
        assert_near!(rig.now.feet.y + 2.05, 6.0 + rig.now.feet.x * 20f32.to_radians().tan(), 0.03);
    }
}

pub fn a_climb_down_keeps_to_its_edge_as_a_lift_goes_by(setup: Setup) {
    let deck = Piece::block([-4.0, 19.9, -5.0], [4.0, 20.0, -1.0]);
    let lift = Piece::block([-4.0, 10.0, -4.0], [4.0, 19.8, -1.0]).moving(Vec3::NEG_Y * 2.0);
    let mut rig = setup.spawn(Level::on_floor([deck, lift]), [0.0, 20.0, -1.4]);
    rig.until("0.3:c", super::began(Move::ClimbDown));
    rig.until("2:-", |frame| frame.output.climb.traversal.is_none());
    assert_eq!(rig.now.mode, Mode::Hang);
    assert_near!(rig.now.feet.y, 20.0 - setup.config.climb.ledge.hang_height, 0.03);
}

pub fn an_early_press_or_an_overhang_still_climbs_down(setup: Setup) {
    let mut rig = setup.spawn(Level::on_floor([Piece::wall(4.0, 4.0)]), [0.0, 4.0, -3.4]);
    assert_eq!(modes(&rig.play("0.4:wc 1:-")), [Mode::Ground, Mode::Climb]);

    let overhang = crate::generated::profile(&[[-2.3, 0.0], [0.0, 4.0], [-9.0, 4.0]]);
    let mut rig = setup.spawn(Level::on_floor([overhang]), [0.0, 4.0, -0.4]);
    assert_eq!(modes(&rig.play("1.5:c")), [Mode::Climb, Mode::Hang]);
}
