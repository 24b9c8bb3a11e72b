//! The visible features of each move's pose.

use crate::figure::{at_station, play};
use clamber::figure::{Joint, Joints};
use clamber::*;
use testbed::posing::obstacles::{self, Attempt, HIP_JOLT, is_over_a_lip};
use testbed::posing::{Posed, Puppet, measure};
use testbed::{Level, Piece, Setup, Space, assert_near, town};

const FENCE: Attempt = Attempt { height: 1.0, depth: 0.2, slant: 0.0, run_up: 4.0, sprints: false, hz: 60.0 };

fn person() -> Puppet<'static> {
    Puppet::of(FigureRig::human(&Axes::Y_UP, 1.8).unwrap()).unwrap()
}

fn over(attempt: Attempt) -> Vec<Posed> {
    obstacles::play(Setup::default(), person(), attempt).0.into_iter().filter(is_over_a_lip).collect()
}

fn span(values: impl Iterator<Item = f32> + Clone) -> f32 {
    values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min)
}

#[test]
fn no_move_over_a_plain_obstacle_snaps_or_jolts_the_hips_and_few_frames_cut_it() {
    let mut cutting = Vec::new();
    for attempt in obstacles::attempts() {
        let [whole, in_the_move] = obstacles::figures(Setup::default(), person(), attempt);
        assert!(in_the_move.frames > 0 && whole.snaps == 0 && whole.hip_jolt <= HIP_JOLT, "{attempt:?}: {whole:?}");
        assert!(in_the_move.knee_bend <= 150.0, "{attempt:?}: {in_the_move:?}");
        cutting.push(in_the_move.cutting);
    }
    assert_near!(cutting.iter().sum::<f32>() / cutting.len() as f32, 0.0, 0.01);
}

#[test]
fn a_vault_goes_to_either_side_with_a_hand_down_before_the_hips_pass() {
    let sides = [3.4, 3.7, 4.0, 4.3, 4.6, 4.9].map(|run_up| {
        let frames = over(Attempt { run_up, ..FENCE });
        let passing = frames.iter().find(|posed| posed.hips().z < 0.1).unwrap();
        let hand = passing.limbs.hands.iter().position(|hand| hand.gripping).unwrap();
        assert_near!(passing.arms[hand][3].y, FENCE.height, 0.04, "from {run_up}");
        hand
    });
    assert!(sides.contains(&0) && sides.contains(&1), "{sides:?}");
}

#[test]
fn a_vaulters_hips_rise_once_and_fall_once_at_a_steady_speed() {
    let hips: Vec<Vec3> = over(FENCE).iter().map(Posed::hips).collect();
    let steps: Vec<Vec3> = hips.windows(2).map(|pair| (pair[1] - pair[0]) * FENCE.hz).collect();
    assert!(steps[6..].windows(2).all(|pair| pair[1].y < pair[0].y + 0.15), "{steps:?}");
    assert!(steps.iter().all(|step| (3.2..5.2).contains(&-step.z)), "{steps:?}");
    let highest = hips.iter().max_by(|one, other| one.y.total_cmp(&other.y)).unwrap();
    assert!(highest.y < FENCE.height + 0.4 && highest.z.abs() < 0.35, "{highest}");
}

#[test]
fn in_a_mantle_one_foot_is_on_the_top_while_the_other_still_hangs() {
    for (height, run_up) in [(1.0, 0.35), (1.6, 4.0), (2.0, 0.35), (2.25, 4.0)] {
        let frames = over(Attempt { height, depth: 9.0, run_up, ..FENCE });
        let is_on_top = |leg: &[Vec3; 5]| leg[4].z < 0.0 && (leg[4].y - height).abs() < 0.05;
        let first = frames.iter().find(|posed| posed.legs.iter().any(is_on_top)).unwrap();
        assert!(first.legs.iter().any(|leg| leg[4].y < height - 0.2), "{height}: {:?}", first.legs);
        assert!(first.arms.iter().any(|arm| (arm[3].y - height).abs() < 0.08), "{height}: {:?}", first.arms);
    }
}

#[test]
fn a_mantle_is_posed_alike_in_any_axes_and_units_and_on_a_moving_block() {
    let pressing = |space: Space, velocity: Vec3| {
        let level = Level::new([Piece::floor(40.0).moving(velocity), Piece::wall(2.0, 5.0).moving(velocity)]);
        let mut rig = Setup { space, ..Setup::default() }.spawn(level, Vec3::NEG_Z * 0.6);
        rig.play("1:-");
        let frames = play(&mut rig, "0.2:- 1:w");
        let posed = frames.iter().filter(|posed| posed.mode == Mode::Mantle).nth(30).unwrap();
        let places =
            [posed.hips(), posed.arms[0][3].midpoint(posed.arms[1][3]), posed.legs[0][2].midpoint(posed.legs[1][2])];
        // Either foot may lead from a level stance, so sides are averaged and x is ignored.
        places.map(|place| place - velocity * posed.time as f32).map(|place| place.with_x(0.0))
    };
    let expected = pressing(Space::SAME, Vec3::ZERO);
    for (space, velocity) in
        [(Space::UNREAL, Vec3::ZERO), (Space::random(2), Vec3::ZERO), (Space::SAME, Vec3::new(0.0, 1.0, -3.0))]
    {
        for (found, expected) in pressing(space, velocity).into_iter().zip(expected) {
            assert_near!(found.distance(expected), 0.0, 0.06, "{velocity}");
        }
    }
}

#[test]
fn a_climber_reaches_with_a_straight_arm_and_keeps_three_holds() {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(12.0, 3.0)]), Vec3::ZERO);
    let frames = &play(&mut rig, "6:w")[90..];
    let holds = |posed: &Posed| posed.limbs.hands.iter().chain(&posed.limbs.feet).filter(|limb| limb.gripping).count();
    let on_three = frames.iter().filter(|posed| holds(posed) >= 3).count();
    assert!(on_three > frames.len() * 2 / 3, "{on_three} of {}", frames.len());
    for side in [0, 1] {
        let straightest =
            frames.iter().map(|posed| posed.arms[side][0].distance(posed.arms[side][2])).fold(0.0, f32::max);
        assert!(straightest > 0.85 * 0.56, "{straightest}");
    }
}

#[test]
fn both_hands_press_on_a_gables_sloping_lip() {
    for degrees in [-38.0, 38.0] {
        let gable = Piece::block([-9.0, -9.0, -6.0], [9.0, 4.0, -1.0]).turned([0.0, 4.0, 0.0], Vec3::Z, degrees);
        let frames = play(&mut Setup::default().spawn(Level::on_floor([gable]), Vec3::ZERO), "6:w");
        let normal = Quat::from_rotation_z(degrees.to_radians()) * Vec3::Y;
        let is_on_top = |arm: &[Vec3; 4]| (arm[3] - Vec3::Y * 4.0).dot(normal).abs() < 0.05 && arm[3].z < -1.0;
        let pressing = frames.iter().filter(|it| it.mode == Mode::Mantle && it.trunk[2].y > 4.2);
        assert!(pressing.filter(|posed| posed.arms.iter().all(is_on_top)).count() > 3, "{degrees}");
    }
}

#[test]
fn on_a_ladder_hands_close_on_their_holds_and_feet_stand_on_rungs() {
    for width in [0.4, 0.48, 0.51, 0.54, 0.7] {
        let ladder = town::ladder_of_width(8.0, width).shifted([0.0, 0.0, -0.85]);
        let mut rig =
            Setup::default().spawn(Level::on_floor([Piece::wall(9.0, 3.0), ladder.marked_ladder()]), Vec3::ZERO);
        let frames = &play(&mut rig, "3:w")[70..];
        let (mut palms, mut soles) = (Vec::new(), Vec::new());
        for (posed, side) in frames.iter().flat_map(|posed| [(posed, 0), (posed, 1)]) {
            let (hand, foot) = (posed.limbs.hands[side], posed.limbs.feet[side]);
            assert!(posed.mode == Mode::Ladder && posed.fingers[side].curl > 0.7, "{width}");
            palms.extend(hand.gripping.then(|| posed.arms[side][3].distance(hand.position)));
            soles.extend(foot.gripping.then(|| ((foot.position.y + 0.155) % 0.3 - 0.15).abs()));
        }
        let is_hopping = |posed: &&Posed| posed.limbs.feet.iter().all(|foot| !foot.gripping);
        assert!(frames.iter().filter(is_hopping).count() < frames.len() / 10, "the feet take turns: {width}");
        let fraction_under =
            |most: f32, all: &[f32]| all.iter().filter(|it| **it < most).count() as f32 / all.len() as f32;
        let found = [fraction_under(0.05, &palms), fraction_under(0.005, &soles)];
        assert!(palms.len() > 100 && found.iter().all(|fraction| *fraction > 0.9), "{width}: {found:?}");
    }
}

#[test]
fn legs_swing_under_a_catch_and_settle() {
    let ledge = Piece::block([-3.0, 2.8, -4.0], [3.0, 3.0, -1.0]);
    let frames = play(&mut Setup::default().spawn(Level::on_floor([ledge]), Vec3::Z * 2.0), "0.45:w 0.5:wgj 4:-");
    let hanging: Vec<f32> =
        frames.iter().filter(|it| it.mode == Mode::Hang).map(|it| it.legs[0][2].z - it.hips().z).collect();
    let [first, last] = [&hanging[..60], &hanging[hanging.len() - 60..]].map(|part| span(part.iter().copied()));
    assert!(first > 0.2 && last < 0.05 && last > 0.002, "{first}, {last}");
}

#[test]
fn a_landing_is_taken_by_the_knees_and_the_trunk() {
    let mut rig = Setup::default().spawn(Level::on_floor([]), Vec3::Y * 3.0);
    let frames = play(&mut rig, "2:-");
    let landed = &frames[frames.iter().position(|posed| posed.mode == Mode::Ground).unwrap()..];
    let lowest = landed.iter().min_by(|one, other| one.hips().y.total_cmp(&other.hips().y)).unwrap();
    assert!(lowest.hips().y < 0.8 && lowest.trunk[2].z < lowest.trunk[0].z - 0.1, "{:?}", lowest.trunk);
    let stood = play(&mut Setup::default().spawn(Level::on_floor([]), Vec3::ZERO), "2:-");
    assert_near!(landed.last().unwrap().hips().y, stood.last().unwrap().hips().y, 0.01);
}

#[test]
fn a_body_at_rest_shifts_its_weight_over_still_feet() {
    let mut rig = Setup::default().spawn(Level::on_floor([]), Vec3::ZERO);
    let frames = play(&mut rig, "10:-");
    assert!((0.02..0.08).contains(&span(frames.iter().map(|posed| posed.hips().x))));
    assert_near!(span(frames.iter().map(|posed| posed.legs[0][4].x)), 0.0, 1e-3);
}

#[test]
fn a_start_leans_forward_and_a_stop_leans_back() {
    let frames = play(&mut Setup::default().spawn(Level::on_floor([]), Vec3::ZERO), "0.3:- 2:w 1:-");
    let leans: Vec<f32> = frames.iter().map(|posed| posed.trunk[0].z - posed.trunk[2].z).collect();
    let (starting, running) = (leans[18..40].iter().fold(0.0f32, |most, it| most.max(*it)), leans[120]);
    assert!(starting > running && leans[138..165].iter().any(|lean| *lean < 0.0), "{leans:?}");
}

#[test]
fn a_swimmer_of_any_build_has_its_head_over_the_water() {
    for hips in [0.37, 0.55, 0.92] {
        let rest = *person().figure.rig().rest();
        let lowered =
            |place: Vec3| place.with_y(if place.y > 0.92 { place.y - 0.92 + hips } else { place.y * hips / 0.92 });
        let rest = Joints::from_fn(|joint| Pose::new(lowered(rest[joint].position), rest[joint].rotation));
        let toes = Joint::LEGS.map(|[.., ankle]| rest[ankle].position.with_y(0.01) + Vec3::NEG_Z * 0.12);
        let mut puppet = Puppet::of(FigureRig::from_rest(&Axes::Y_UP, &rest, toes).unwrap()).unwrap();
        let pool = Level::on_floor([Piece::water([-19.0, 0.0, -19.0], [19.0, 3.0, 19.0])]);
        let mut rig = Setup::default().spawn(pool, Vec3::Y * 2.0);
        for frame in 0..400 {
            rig.step(&CharacterInput::default().with_movement(Vec3::NEG_Z * f32::from(frame > 250)));
            let posed = puppet.pose(&mut rig, frame == 0).unwrap();
            assert!(frame < 150 || (3.0..3.15).contains(&posed.trunk[2].y), "{hips}: {} at {frame}", posed.trunk[2]);
        }
    }
}

#[test]
fn hands_come_round_an_eave_and_press_on_it() {
    let (frames, mut rig) = at_station("cornice");
    let reaching = measure(&frames, &mut rig.oracle, |posed| posed.mode == Mode::Reach);
    assert!(reaching.handed >= 0.65 && reaching.cutting <= 0.01 && reaching.snaps == 0, "{reaching:?}");
}

#[test]
fn a_wall_runners_feet_strike_the_wall() {
    let (frames, _) = at_station("wall run");
    let running: Vec<&Posed> =
        frames.iter().filter(|posed| posed.input.action == Some(Move::WallRun)).skip(15).collect();
    for side in [0, 1] {
        let gaps = running.iter().map(|posed| posed.limbs.hands[1].position.x - posed.legs[side][4].x);
        assert!((0.0..0.1).contains(&gaps.clone().fold(f32::MAX, f32::min)) && span(gaps) > 0.08, "{side}");
    }
}

#[test]
fn a_leapers_legs_straighten_behind_it() {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(12.0, 3.0)]), Vec3::ZERO);
    let frames = play(&mut rig, "2:w 0.7:wj");
    let flying = frames.iter().filter(|it| it.input.action == Some(Move::Leap) && !it.limbs.feet[0].gripping);
    assert!(flying.map(|posed| posed.legs[0][0].y - posed.legs[0][4].y).fold(0.0, f32::max) > 0.8);
}

#[test]
fn a_runner_dives_through_a_window_and_lands_upright() {
    let (frames, mut rig) = at_station("window");
    let tuck = measure(&frames, &mut rig.oracle, |posed| posed.input.action == Some(Move::Tuck));
    assert!(tuck.frames > 20 && tuck.cutting == 0.0 && tuck.hip_jolt <= HIP_JOLT, "{tuck:?}");
    let landed = frames.iter().rposition(|posed| posed.mode == Mode::Mantle).unwrap();
    assert!(frames[landed..].iter().all(|posed| posed.trunk[2].y > 1.3));
}

#[test]
fn a_big_head_stays_out_of_the_wall() {
    // Shoulders at 0.95 m on a 1.8 m figure imply a head of radius 0.36 m, which is wider than the capsule.
    let (rest, radius) = (*person().figure.rig().rest(), 0.52 * 0.85 - 0.045 * 1.8);
    let rest = Joints::from_fn(|joint| Pose::at(rest[joint].position * Vec3::new(1.0, 0.95 / 1.45, 1.0)));
    let toes = Joint::LEGS.map(|[.., ankle]| rest[ankle].position.with_y(0.01) + Vec3::NEG_Z * 0.12);
    let puppet = Puppet::of(FigureRig::from_rest(&Axes::Y_UP, &rest, toes).unwrap()).unwrap();
    let (frames, _) =
        obstacles::play(Setup::default(), puppet, Attempt { height: 9.0, depth: 9.0, run_up: 1.0, ..FENCE });
    let climbing: Vec<&Posed> =
        frames.iter().filter(|posed| posed.input.action == Some(Move::Climb)).skip(20).collect();
    let crown = Vec3::Y * (1.8 - radius - rest[Joint::Head].position.y);
    let nearest =
        climbing.iter().map(|it| it.bones[animation::Bone::Head].transform_point(crown).z).fold(f32::MAX, f32::min);
    assert!(climbing.len() > 60 && nearest > radius - 0.03, "{nearest}");
}

#[test]
fn a_body_that_lets_itself_down_has_both_hands_on_the_top_and_a_foot_on_the_wall() {
    for (station, action) in [("climbing down", Move::ClimbDown), ("thin wall", Move::Cross)] {
        // Each wall is 4 high.
        let (frames, mut rig) = at_station(station);
        let is_sinking = |pair: &&[Posed]| pair[1].input.action == Some(action) && pair[1].hips().y < pair[0].hips().y;
        let sinking =
            frames.windows(2).filter(is_sinking).map(|pair| pair[1]).filter(|it| (3.3..3.7).contains(&it.hips().y));
        let sinking: Vec<Posed> = sinking.collect();
        assert!(
            sinking.len() > 3 && sinking.iter().flat_map(|it| it.arms).all(|arm| (arm[3].y - 4.0).abs() < 0.06),
            "{station}"
        );
        assert!(
            sinking.iter().flat_map(|it| it.legs).any(|leg| rig.oracle.distance(leg[4], leg[4], 0.1) < 0.05),
            "{station}"
        );
    }
}

#[test]
fn a_slab_is_scrambled_up_on_hands_and_feet() {
    for degrees in [28.0, 38.0] {
        let slab = Piece::block([-9.0, -2.0, -0.7], [9.0, 2.2, 0.0]).turned([0.0; 3], Vec3::X, -degrees);
        let mut rig =
            Setup::default().spawn(Level::on_floor([slab.allowing(Allows::STAND | Allows::MANTLE)]), Vec3::Z * 1.5);
        let mantle = measure(&play(&mut rig, "1.2:w"), &mut rig.oracle, |posed| posed.mode == Mode::Mantle);
        assert!(mantle.frames > 30 && mantle.levitating == 0.0 && mantle.handed > 0.25, "{degrees}: {mantle:?}");
    }
}

#[test]
fn a_jumper_reaches_for_a_wall_and_catches_it_before_it_rises() {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(2.6, 9.0)]), Vec3::Z * 2.6);
    let frames = play(&mut rig, "0.4:w 1.6:wj");
    let first = frames.iter().position(|posed| posed.mode == Mode::Mantle).unwrap();
    let before = &frames[first - 1];
    assert!(before.mode == Mode::Air && before.arms.iter().all(|arm| arm[3].z < arm[0].z - 0.2), "{:?}", before.arms);
    assert_eq!(measure(&frames, &mut rig.oracle, |posed| posed.mode == Mode::Mantle).levitating, 0.0);
}

#[test]
fn a_jump_is_pushed_from_a_foot_that_stays_down() {
    let frames = play(&mut Setup::default().spawn(Level::on_floor([]), Vec3::ZERO), "1:- 0.5:j");
    let first = frames.iter().find(|posed| posed.mode == Mode::Air).unwrap();
    assert!(first.input.root.position.y > 0.09 && first.legs.iter().any(|leg| leg[4].y < 0.05), "{:?}", first.legs);
}
