//! Trim, eaves, balconies and thin tops.

use super::{ONLY_HOLDS, always, began, count, ever, range, wander};
use crate::level::Mesh;
use crate::rig::modes;
use crate::town::{balcony, extruded};
use crate::{Level, Piece, Rig, Setup, assert_near};
use clamber::Mode::{Air, Climb, Ground, Hang, Reach};
use clamber::{Allows, Event, Move, ReachConfig, Refusal, Vec3};

/// Trim on a wall whose face is at z = -1.
fn trim(bottom: f32, top: f32, depth: f32) -> Piece {
    Piece::block([-4.0, bottom, -6.0], [4.0, top, depth - 1.0])
}

fn at_wall(setup: Setup, height: f32, pieces: impl IntoIterator<Item = Piece>) -> Rig {
    setup.spawn(Level::on_floor([Piece::wall(height, 5.0)].into_iter().chain(pieces)), Vec3::Z * 1.5)
}

pub fn holding_up_passes_any_jut_up_to_the_limit(setup: Setup) {
    let face = |outer: [f32; 2]| {
        let corner = |column: u32, row: u32| {
            let [z, y] = [[-1.0, 3.6], outer][row as usize];
            Vec3::new(8.0 * column as f32 - 4.0, y, z)
        };
        Piece::mesh(Mesh::grid(1, 1, corner))
    };
    let juts = [
        ("a string course", vec![trim(3.0, 3.1, 0.22)]),
        ("a cornice", vec![trim(3.0, 3.3, 0.35)]),
        ("the deepest", vec![trim(3.0, 3.2, 0.8)]),
        ("a jettied storey", vec![trim(3.0, 5.5, 0.5)]),
        ("a corbel", vec![extruded(4.0, &[[-1.0, 3.0], [-1.0, 3.5], [-0.3, 3.5], [-0.3, 3.3]])]),
        ("a flat single face", vec![face([-0.4, 3.6])]),
        ("an awning", vec![face([-0.25, 3.1])]),
        ("a fascia", vec![trim(3.4, 3.5, 0.6), Piece::block([-4.0, 3.1, -0.43], [4.0, 3.4, -0.4])]),
        ("two, close together", vec![trim(3.0, 3.1, 0.3), trim(4.2, 4.3, 0.5)]),
        ("one that has only holds", vec![trim(3.0, 3.2, 0.4).allowing(ONLY_HOLDS)]),
    ];
    for (name, pieces) in juts {
        let mut rig = at_wall(setup, 8.0, pieces);
        let frames = rig.until("12:w", |frame| frame.mode == Ground && frame.feet.y > 7.0);
        assert!(!ever(&frames, Air) && frames.iter().all(|frame| frame.feet.x.abs() < 0.05), "{name}");
        assert_near!(rig.now.feet.y, 8.0, 0.005, "{name}");
        assert_eq!(frames.iter().find_map(|frame| frame.output.climb.refusal), None, "{name}");
    }
}

pub fn an_eave_leads_onto_its_roof_at_any_pitch_and_rate(setup: Setup) {
    for (hz, degrees) in [(20.0, 0.0f32), (60.0, 0.0), (144.0, 30.0), (30.0, 45.0), (60.0, 55.0), (60.0, 70.0)] {
        let rise = 3.0 * degrees.to_radians().tan();
        let roof = extruded(4.0, &[[-6.5, 4.0], [-6.5, 4.1 + rise], [-3.5, 4.1 + rise], [-0.5, 4.1], [-0.5, 4.0]]);
        let mut rig = at_wall(setup.at(hz), 4.0, [roof]);
        let frames = rig.until("14:w", |frame| frame.mode == Ground && frame.feet.z < -3.6);
        assert!(
            !ever(&frames, Air) && count(&frames, Event::Began(Move::Reach)) == 1,
            "{degrees}: {:?}",
            modes(&frames)
        );
        assert_near!(rig.now.feet.y, 4.1 + rise, 0.005);
    }
}

pub fn a_deep_jut_takes_a_jump_and_a_deeper_one_holds_the_body_still(setup: Setup) {
    let solid = vec![trim(3.85, 4.0, 1.2), Piece::block([-4.0, 4.0, 0.1], [4.0, 5.0, 0.2])];
    for pieces in [balcony(2.0, 4.0, 1.2), solid] {
        let mut rig = at_wall(setup, 9.0, pieces);
        rig.play("5:w");
        assert_eq!((rig.now.mode, rig.now.output.climb.refusal), (Climb, Some(Refusal::Overhang)));
        let frames = rig.until_mode("6:wj", Ground);
        assert!(frames.iter().any(began(Move::AimedLeap)) && !ever(&frames, Air));
        assert_near!(rig.now.feet.y, 4.0, 0.005);
        assert!(rig.now.feet.z < 0.1 - 0.3, "{rig:?}");
    }

    let mut rig = at_wall(setup, 9.0, [trim(3.8, 4.0, 1.7)]);
    rig.play("5:w 1.5:wj");
    let frames = rig.play("2:w");
    assert!(always(&frames, Climb) && wander(&frames) < 1e-3);
    // It keeps searching in the background, at a lower budget than the 80 casts per frame of a first search.
    let (least, most) = range(&frames, |frame| frame.queries as f32);
    let mean = frames.iter().map(|frame| frame.queries as f32).sum::<f32>() / frames.len() as f32;
    assert!(most <= 40.0 && mean <= 1.5 * least, "{least} to {most} casts, and {mean} on average");
    rig.until_mode("3:s", Ground);
}

pub fn a_reach_can_be_backed_out_of_or_gone_back_down(setup: Setup) {
    let mut rig = at_wall(setup, 9.0, [trim(3.5, 3.7, 0.3)]);
    let start = *rig.until_mode("5:w", Reach).last().unwrap();
    rig.play("0.5:w");
    assert!(rig.now.output.climb.traversal.is_some_and(|timed| timed.lip.is_some() && timed.landing.is_some()));
    rig.until_mode("0.6:s", Climb);
    assert_near!(rig.now.center().distance(start.center()), 0.0, 0.01);

    rig.until("6:w", |frame| frame.feet.y > 4.5);
    assert!(!ever(&rig.until("8:s", |frame| frame.mode == Ground && frame.feet.y < 0.01), Air));

    rig.until_mode("6:w", Reach);
    assert_eq!(modes(&rig.play("0.3:w 1.5:c")), [Reach, Air, Ground]);
}

pub fn a_fence_stays_a_fence(setup: Setup) {
    let without_reach = setup.with(|config| config.climb.reach = ReachConfig::OFF);
    let blank = trim(3.5, 3.7, 0.4).allowing(Allows::STAND);
    for (setup, piece, holds, refusal) in [
        (without_reach, trim(3.5, 3.7, 0.4), "5:w 1:wj", Refusal::TooSteep),
        (setup, blank, "6:w", Refusal::Unclimbable),
    ] {
        let mut rig = at_wall(setup, 9.0, [piece]);
        assert!(!ever(&rig.play(holds), Reach) && rig.now.upper.y < 3.7, "{rig:?}");
        assert_eq!(rig.now.output.climb.refusal, Some(refusal));
    }
}

pub fn a_jut_on_a_moving_house_is_passed(setup: Setup) {
    let house = extruded(4.0, &[[-6.0, 0.0], [-6.0, 4.0], [-1.0, 4.0], [-1.0, 0.0]]);
    let eave = extruded(4.0, &[[-6.0, 4.0], [-6.0, 4.2], [-0.4, 4.2], [-0.4, 4.0]]);
    let parts = [house, eave].map(|part| part.moving([0.5, 0.0, 0.5]).spinning(0.1));
    let mut rig = setup.spawn(Level::on_floor(parts), Vec3::ZERO);
    assert!(ever(&rig.until("6:w", |frame| frame.mode == Ground && frame.feet.y > 4.19), Reach));
}

pub fn a_thin_top_is_crossed_at_any_height_and_back_only_on_a_new_push(setup: Setup) {
    let rise = 4.0 * 55f32.to_radians().tan();
    let ridge = extruded(4.0, &[[-9.0, 0.0], [-5.0, rise], [-1.0, 0.0]]);
    let only_holds = Piece::block([-4.0, 0.0, -1.11], [4.0, 4.0, -1.05]).allowing(ONLY_HOLDS);
    for (pieces, middle, held) in [
        (vec![Piece::wall(4.0, 0.1)], -1.05, Climb),
        (vec![ridge], -5.0, Climb),
        (vec![Piece::wall(4.0, 0.05), only_holds], -1.05, Hang),
    ] {
        let mut rig = setup.spawn(Level::on_floor(pieces), Vec3::Z);
        rig.until("9:w", began(Move::Cross));
        let frames = rig.play("7:w");
        assert_eq!(modes(&frames), [Reach, held]);
        assert!(rig.now.center().z < middle && rig.now.facing.z > 0.8, "{rig:?}");
        rig.play("0.1:- 4:w");
        assert!(rig.now.center().z > middle && rig.now.facing.z < -0.8, "{rig:?}");
    }
}

pub fn a_ledge_and_a_wall_join_in_both_directions(setup: Setup) {
    for depth in [0.0, 0.15] {
        let ledge = Piece::block([-4.0, 0.0, -4.0], [1.0, 2.8, depth - 1.0]).allowing(ONLY_HOLDS);
        let lid = Piece::block([-4.0, 3.2, -4.0], [1.0, 8.0, -1.0]).allowing(ONLY_HOLDS);
        let mut rig =
            setup.spawn(Level::on_floor([ledge, lid, Piece::block([1.0, 0.0, -4.0], [8.0, 8.0, -1.0])]), Vec3::ZERO);
        rig.until_mode("1:wgj", Hang);
        assert!(!ever(&rig.until("4:d", |frame| frame.mode == Climb && frame.feet.x > 2.0), Air));
        assert!(!ever(&rig.until("4:a", |frame| frame.mode == Hang && frame.feet.x < 0.0), Air));
        assert_near!(rig.now.feet.y, 2.8 - 2.05, 0.01);
    }
}

pub fn lowering_over_a_sloping_edge_gives_a_proper_hang(setup: Setup) {
    for degrees in [20.0f32, 30.0, 40.0] {
        let slope = degrees.to_radians().tan();
        let roof = extruded(4.0, &[[-5.0, 0.0], [-5.0, 4.0 + 4.0 * slope], [-1.0, 4.0], [-1.0, 0.0]]);
        let mut rig = setup.spawn(Level::on_floor([roof]), [0.0, 4.1 + 0.5 * slope, -1.5]);
        rig.until_mode("2:cg", Hang);
        rig.play("0.3:g 1:dg");
        assert_near!(rig.now.feet.y, 4.0 - 2.05, 0.01, "{degrees}");
        assert!(rig.now.feet.x > 0.8, "{rig:?}");
        rig.until_mode("2:w", Ground);
    }
}
