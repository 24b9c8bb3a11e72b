//! The figure, judged from its joints and the level's triangles.

use clamber::figure::{Joint, Joints};
use clamber::*;
use testbed::keys::Hold;
use testbed::posing::maneuvers::{self, LIMITS, MANEUVERS, RATES, SPEEDS};
use testbed::posing::{Posed, Puppet, measure, roam};
use testbed::{Level, Piece, Random, Rig, Setup, Space, assert_near, course, generated, town};

const DT: f32 = 1.0 / 60.0;

pub fn play(rig: &mut Rig, script: &str) -> Vec<Posed> {
    let mut puppet = Puppet::new(rig).unwrap();
    let inputs = Hold::script(script).into_iter().flat_map(|hold| hold.inputs(60.0));
    let frame = |(index, input): (usize, CharacterInput)| {
        rig.step(&input);
        puppet.pose(rig, index == 0).unwrap()
    };
    inputs.enumerate().map(frame).collect()
}

pub fn at_station(name: &str) -> (Vec<Posed>, Rig) {
    let station = course::stations().into_iter().find(|station| station.name.starts_with(name)).unwrap();
    let mut rig = Setup { config: course::config(), ..Setup::default() }.spawn(course::outdoors(), station.start);
    (play(&mut rig, station.script), rig)
}

fn person() -> Figure {
    Figure::new(FigureRig::human(&Axes::Y_UP, 1.8).unwrap(), FootIkConfig::default()).unwrap()
}

fn floor() -> ParryWorld {
    testbed::ParryHost::new(&Level::on_floor([])).world
}

#[test]
fn a_vault_plants_a_hand_and_swings_the_legs_through_beside_it() {
    let (frames, mut rig) = at_station("vaults");
    let vaulting = measure(&frames, &mut rig.oracle, |posed| posed.mode == Mode::Vault);
    assert!(vaulting.handed >= 0.25 && vaulting.cutting == 0.0, "{vaulting:?}");
    // The first fence runs from z = -2 to -2.2.
    let over = frames.iter().find(|posed| posed.hips().z < -2.0).unwrap();
    let aside = |point: Vec3| point.x - over.hips().x;
    let planted = over.arms.iter().map(|arm| arm[3]).min_by(|one, other| one.y.total_cmp(&other.y)).unwrap();
    assert!(over.legs.iter().all(|leg| aside(leg[2]) * aside(planted).signum() < -0.15));
}

#[test]
fn a_body_that_crosses_a_thin_top_keeps_a_hand_on_it() {
    let (frames, mut rig) = at_station("thin wall");
    let crossing = measure(&frames, &mut rig.oracle, |posed| posed.input.action == Some(Move::Cross));
    assert!(crossing.frames > 60 && crossing.handed >= 0.85, "{crossing:?}");
}

#[test]
fn on_a_ladder_hands_and_feet_grip_the_ladder_and_not_the_wall_behind_it() {
    let (frames, _) = at_station("ladder");
    let climbing = frames.iter().filter(|posed| posed.mode == Mode::Ladder);
    let grips: Vec<Vec3> = climbing
        .flat_map(|posed| posed.limbs.hands.into_iter().chain(posed.limbs.feet))
        .filter(|limb| limb.gripping && limb.position.y < 4.7)
        .map(|limb| limb.position)
        .collect();
    // The ladder is 0.05 deep, about z = -0.85. The tip of a toe is up to 0.05 past it.
    assert!(grips.len() > 200 && grips.iter().all(|grip| (-0.92..-0.82).contains(&grip.z)));
}

#[test]
fn a_foot_is_on_the_floor_as_a_climb_down_ends() {
    // Each height ends at another beat of the climb.
    for (setup, seconds) in Setup::default().in_every_space().zip([1.5, 1.6, 1.7, 1.8, 1.9, 2.0]) {
        let mut rig = setup.spawn(Level::on_floor([Piece::wall(9.0, 1.0)]), Vec3::ZERO);
        let frames = play(&mut rig, &format!("{seconds}:w 2.5:s"));
        let landed = &frames[frames.iter().rposition(|posed| posed.mode == Mode::Climb).unwrap() + 2];
        let lowest = landed.legs.iter().flat_map(|leg| [leg[3].y, leg[4].y]).fold(f32::MAX, f32::min);
        assert_near!(lowest, 0.0, 0.05, "after {seconds} s");
    }
}

#[test]
fn a_swimmer_lies_along_the_water_and_a_wall_runner_has_its_feet_at_the_wall() {
    let (frames, _) = at_station("pool");
    let is_flat = |posed: &Posed| posed.trunk[2].y - posed.trunk[0].y < 0.5 * posed.trunk[2].distance(posed.trunk[0]);
    assert!(frames.iter().any(|posed| posed.mode == Mode::Swim && is_flat(posed)));

    let (frames, _) = at_station("wall run");
    let running: Vec<&Posed> = frames.iter().filter(|posed| posed.mode == Mode::WallRun).skip(20).collect();
    let lowest_ankle = |posed: &Posed| posed.legs.iter().map(|leg| leg[2]).min_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    assert!(running.len() > 20 && running.iter().all(|posed| lowest_ankle(posed).x > posed.hips().x + 0.1));
}

#[test]
fn the_procedural_walk_swings_each_arm_against_its_leg() {
    let mut rig = Setup::default().spawn(Level::on_floor([]), [0.0, 0.0, 9.0]);
    let frames = play(&mut rig, "2.5:w");
    let lead = |pair: [Vec3; 2]| pair[0].z - pair[1].z;
    let against = |posed: &Posed| lead(posed.legs.map(|leg| leg[2])) * lead(posed.arms.map(|arm| arm[2]));
    assert!(frames[60..].iter().map(against).sum::<f32>() < -5.0);
    assert!(measure(&frames[60..], &mut rig.oracle, |_| true).skate < 0.025);
}

#[test]
fn the_hosts_axes_and_units_make_no_difference() {
    let climb = |space: Space| {
        let mut rig = Setup { space, ..Setup::default() }.spawn(Level::on_floor([Piece::wall(3.0, 3.0)]), Vec3::Z);
        let frames = play(&mut rig, "1.2:w 0.5:-");
        let last = frames.last().unwrap();
        assert_eq!(last.mode, Mode::Climb);
        last.legs.into_iter().flatten().chain(last.arms.into_iter().flatten()).collect::<Vec<Vec3>>()
    };
    let expected = climb(Space::SAME);
    for space in [Space::UNREAL, Space::random(1)] {
        climb(space)
            .iter()
            .zip(&expected)
            .for_each(|(found, expected)| assert_near!(found.distance(*expected), 0.0, 0.02));
    }
}

#[test]
fn bone_axes_make_no_difference() {
    let (world, mut rng) = (floor(), fastrand::Rng::with_seed(3));
    let rest = *person().rig().rest();
    let toes = Joint::LEGS.map(|[.., ankle]| rest[ankle].position + Vec3::new(0.0, -0.07, -0.15));
    let turned = Joints::from_fn(|joint| Pose::new(rest[joint].position, rng.rotation()));
    let [plain, turned] = [rest, turned].map(|rest| {
        let mut figure =
            Figure::new(FigureRig::from_rest(&Axes::Y_UP, &rest, toes).unwrap(), FootIkConfig::default()).unwrap();
        let input =
            |frame: u32| FigureInput::new(Pose::at(Vec3::NEG_Z * (frame as f32 * DT))).with_velocity(Vec3::NEG_Z);
        (0..50).map(|frame| figure.update(&world, &input(frame), DT).unwrap()).last().unwrap().joints
    });
    Joint::ALL
        .into_iter()
        .for_each(|joint| assert_near!(plain[joint].position.distance(turned[joint].position), 0.0, 2e-3));
}

#[test]
fn an_animation_that_needs_no_correction_is_unchanged() {
    let (world, mut figure) = (floor(), person());
    let mut animated = *figure.rig().rest();
    animated[Joint::Head].rotation = Quat::from_rotation_x(0.3);
    let input = FigureInput::new(Pose::IDENTITY).with_animated(animated);
    let output = (0..30).map(|_| figure.update(&world, &input, DT).unwrap()).last().unwrap();
    assert_near!(output.pelvis_offset.length(), 0.0, 1e-4);
    output.corrections.0.iter().for_each(|turn| assert_near!(turn.xyz().length(), 0.0, 1e-3));
}

#[test]
fn it_rolls_back_is_saved_and_never_allocates() {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(3.0, 3.0)]), Vec3::Z);
    let inputs: Vec<FigureInput> = play(&mut rig, "3:w").into_iter().map(|posed| posed.input).collect();
    let (world, mut figure) = (testbed::ParryHost::new(&rig.level).world, person());
    for input in &inputs {
        let saved = postcard::to_allocvec(&figure.state()).unwrap();
        let mut loaded = person();
        loaded.set_state(postcard::from_bytes(&saved).unwrap());
        let mut output = None;
        assert_eq!(allocation_counter::measure(|| output = figure.update(&world, input, DT).ok()).count_total, 0);
        assert_eq!(loaded.update(&world, input, DT).ok(), Some(output.unwrap()));
    }
}

#[test]
fn bad_input_is_an_error_that_changes_nothing() {
    let (world, mut figure, good) = (floor(), person(), FigureInput::new(Pose::IDENTITY));
    figure.update(&world, &good, DT).unwrap();
    let (before, mut limb) = (figure, good);
    limb.hand_targets[0] = Some(Vec3::NAN);
    let bad = [
        (good.with_velocity(Vec3::INFINITY), "input.velocity"),
        (good.with_weights(FigureWeights::default().with_walk(2.0)), "weights.walk"),
        (limb, "input.hand_targets"),
    ];
    for (input, field) in bad {
        assert_eq!((figure.update(&world, &input, DT).unwrap_err().field(), figure), (field, before));
    }
    assert_eq!(FigureRig::human(&Axes::Y_UP, 0.0).unwrap_err().field(), "height");
    assert_eq!(FigureRig::from_rest(&Axes::Y_UP, &Joints::default(), [Vec3::ZERO; 2]).unwrap_err().field(), "rest");
}

#[test]
fn on_the_spot_a_turning_body_steps_round() {
    let (world, mut figure) = (floor(), person());
    let rest = *figure.rig().rest();
    let frames: Vec<FigureOutput> = (0..180)
        .map(|frame| {
            let root = Pose::new(Vec3::ZERO, Quat::from_rotation_y(240f32.to_radians() * frame as f32 * DT));
            figure.update(&world, &FigureInput::new(root).with_animated(rest.transformed(&root)), DT).unwrap()
        })
        .collect();
    let on_one_foot = frames.iter().filter(|output| output.feet.feet.iter().any(|foot| foot.locked)).count();
    assert!(on_one_foot > 170, "{on_one_foot}");
    for side in [0, 1] {
        assert!(frames.iter().any(|output| figure.rig().soles(&output.joints)[side][0].y > 0.03));
    }
}

#[test]
fn a_sole_does_not_sink_on_landing() {
    let mut rig =
        Setup::default().spawn(Level::new([Piece::mesh(generated::terrain(40.0, 4.0, |_, z| -0.4 * z))]), Vec3::ZERO);
    let frames = play(&mut rig, "1:w 1.5:wj");
    assert!(frames.iter().any(|posed| posed.mode == Mode::Air));
    for posed in frames.iter().filter(|posed| posed.mode == Mode::Ground) {
        posed
            .legs
            .iter()
            .flat_map(|leg| &leg[3..])
            .for_each(|end| assert!(end.y + 0.4 * end.z > -0.02, "{end} at {}", posed.time));
    }
}

/// On boulders the hips range from upright to a deep squat, so a snap to either would be 0.2 m or more in a frame.
#[test]
fn the_hips_do_not_jump_as_the_feet_find_the_ground_again() {
    let (frames, _) = roam(Setup::default(), generated::boulder_field(3), 3, 120.0);
    let arrivals: Vec<_> = frames
        .windows(2)
        .filter(|pair| pair[0].mode != Mode::Ground && pair[1].mode == Mode::Ground && !pair[1].is_first)
        .collect();
    assert!(arrivals.len() > 20, "{}", arrivals.len());
    for pair in arrivals {
        let step = pair[1].feet.pelvis_offset.distance(pair[0].feet.pelvis_offset);
        assert!(step < 0.06, "{step} at {}", pair[1].time);
    }
}

#[test]
fn along_the_open_side_of_a_ramp_both_feet_stay_on_it() {
    let grade = 0.3;
    let ramp = town::extruded(1.0, &[[0.0, 0.0], [-14.0, 0.0], [-14.0, 14.0 * grade]]);
    for (x, z, script) in
        [(0.98, 2.0, "3:w"), (-0.98, 2.3, "3:w"), (0.97, 2.6, "3:w"), (0.95, 2.9, "3:w"), (0.95, -13.0, "2.4:s")]
    {
        let mut rig =
            Setup::default().spawn(Level::on_floor([ramp.clone()]), Vec3::new(x, (0.05 - grade * z).max(0.0), z));
        let frames = play(&mut rig, script);
        assert!((rig.now.feet.z - z).abs() > 6.0, "{:?}", rig.now.feet);
        for posed in frames.iter().filter(|posed| posed.time > 0.5) {
            let over_ramp = |point: Vec3| point.y + grade * point.z.min(0.0);
            // Near the bottom, a foot may stay on the floor beside the ramp, as at a kerb.
            let lowest = if posed.input.root.position.y < 0.7 { -0.3 } else { -0.03 };
            assert!(over_ramp(posed.hips()) > 0.7 + lowest, "{x}: {} at {}", over_ramp(posed.hips()), posed.time);
            let soles = posed.legs.iter().flat_map(|leg| &leg[3..]).map(|&end| over_ramp(end)).fold(0.0, f32::min);
            assert!(soles > lowest, "{x}: {soles} at {}", posed.time);
        }
    }
}

#[test]
fn a_start_from_rest_takes_a_short_first_step_and_a_stop_is_no_jolt() {
    let puppet = Puppet::of(*person().rig()).unwrap();
    for (speed, hz) in SPEEDS.into_iter().flat_map(|speed| RATES.map(|hz| (speed, hz))) {
        let found = maneuvers::figures(Setup::default().at(hz), puppet, MANEUVERS[0], speed);
        assert!(found.iter().zip(LIMITS).all(|(figure, limit)| *figure <= limit), "{speed} m/s at {hz} Hz: {found:?}");
    }
}

#[test]
fn a_run_goes_on_from_a_mantle_with_no_lunge() {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(1.3, 15.0)]), Vec3::Z * 3.0);
    let frames = play(&mut rig, "3.5:w");
    let on_top = frames.iter().rposition(|posed| posed.mode == Mode::Mantle).unwrap() + 15;
    let lowest = frames[on_top..].iter().map(|posed| posed.hips().y - 1.3).fold(f32::MAX, f32::min);
    assert!(lowest > 0.78 * 0.92, "{lowest}");
}

#[test]
fn feet_that_the_game_says_are_down_stay_locked_as_the_root_turns() {
    let (world, mut figure) = (floor(), person());
    let rest = *figure.rig().rest();
    for frame in 0..40u8 {
        let root =
            Pose::new(Vec3::ZERO, Quat::from_rotation_y(30f32.to_radians() * (f32::from(frame) * DT / 0.2).min(1.0)));
        let mut input = FigureInput::new(root).with_animated(rest.transformed(&root));
        input.foot_contacts = [Some(1.0); 2];
        let joints = figure.update(&world, &input, DT).unwrap().joints;
        for [.., ankle] in Joint::LEGS {
            assert_near!(joints[ankle].position.distance(rest[ankle].position), 0.0, 2e-3);
            assert_near!(joints[ankle].rotation.xyz().length(), 0.0, 5e-3);
        }
    }
}

#[test]
fn a_clip_that_stands_tall_is_brought_under_a_crouched_capsule() {
    let mut rig = Setup::default().spawn(Level::on_floor([]), Vec3::ZERO);
    let (mut puppet, mut last) = (Puppet::new(&rig).unwrap(), None);
    for _ in 0..60 {
        let input = rig.step(&CharacterInput::default().with_crouch(true)).output.figure_input();
        let input = input.with_animated(puppet.figure.rig().rest().transformed(&input.root));
        last = puppet.pose_with(&mut rig, &input, false).ok();
    }
    let posed = last.unwrap();
    assert_near!(posed.trunk[2].y, 1.55 * 1.1 / 1.8, 0.01);
    posed.legs.iter().for_each(|leg| assert_near!(leg[2].y, 0.09, 2e-3));
}

#[test]
fn a_capsule_that_hangs_over_the_side_of_a_ramp_has_its_feet_on_the_ramp() {
    let ramp = Piece::slope(Vec3::ZERO, 30.0, 8.0);
    let edge =
        ramp.to_mesh().vertices.iter().map(|&corner| ramp.pose.transform_point(corner).x).fold(f32::MIN, f32::max);
    let level = Level::new([Piece::floor(edge + 5.0), ramp]);
    for speed in [1.4, 4.0] {
        let mut rig = Setup::default()
            .with(|config| config.mover.run_speed = speed)
            .spawn(level.clone(), [edge + 0.05, 0.0, 1.0]);
        let frames = play(&mut rig, &format!("{}:w", 5.0 / speed));
        assert!(rig.now.feet.y > 1.5, "{rig:?}");
        // While the ramp is no higher than a step, a foot may still be on the floor beside it.
        for posed in frames.iter().filter(|posed| posed.input.root.position.y > 1.0) {
            let feet = posed.legs.iter().zip(posed.feet.feet).filter(|(_, foot)| foot.planted);
            feet.for_each(|(leg, _)| assert!(leg[2].x <= edge, "{speed} m/s: {posed:?}"));
            // A runner's hips need one more step to rise after that. They trail the capsule, so are measured against
            // the ramp directly under them.
            let has_risen = posed.hips().y + posed.hips().z * 30f32.to_radians().tan() > 0.6;
            assert!(has_risen || (speed > 2.0 && posed.input.root.position.y < 1.6), "{speed} m/s: {posed:?}");
        }
    }
}

#[test]
fn a_box_ahead_is_no_reason_to_slow_down() {
    for (height, speed) in [(1.0, 4.0), (1.0, 2.0), (0.6, 4.0)] {
        let setup = Setup::default().with(|config| config.mover.run_speed = speed);
        let frames = play(&mut setup.spawn(Level::on_floor([Piece::wall(height, 9.0)]), Vec3::Z * 5.0), "3:w");
        let slowest = frames.iter().map(|posed| posed.feet.pace.speed).fold(1.0, f32::min);
        assert!(slowest > 0.95, "{slowest} at a box of {height}, at {speed} m/s");
    }
}

#[test]
fn a_walk_weight_of_one_matches_the_procedural_walk() {
    let mut rig = Setup::default().spawn(Level::on_floor([]), Vec3::ZERO);
    let (frames, mut puppet) = (play(&mut rig, "0.3:- 1:w 0.5:d 1:-"), Puppet::new(&rig).unwrap());
    for posed in frames {
        let at_rest = puppet.figure.rig().rest().transformed(&posed.input.root);
        let input = posed.input.with_animated(at_rest).with_weights(FigureWeights::default().with_walk(1.0));
        let weighted = puppet.pose_with(&mut rig, &input, posed.is_first).unwrap();
        assert_near!(weighted.legs[0][2].distance(posed.legs[0][2]), 0.0, 2e-3, "at {}", posed.time);
    }
}

/// Peak rates over all knees and elbows: `[swivel about the limb's axis in rad/s, speed relative to the hips in m/s]`.
fn fastest_swivel_and_move(frames: &[Posed]) -> [f32; 2] {
    let limbs = |posed: &Posed| {
        [0, 1].map(|side| [&posed.arms[side][..3], &posed.legs[side][..3]].map(|limb| [limb[0], limb[1], limb[2]]))
    };
    let mut most = [0.0f32; 2];
    for pair in frames.windows(2).filter(|pair| !pair[1].is_first) {
        for (before, now) in limbs(&pair[0]).into_iter().flatten().zip(limbs(&pair[1]).into_iter().flatten()) {
            let axis = |[root, _, end]: [Vec3; 3]| (end - root).normalize();
            let bulge = |limb: [Vec3; 3]| (limb[1] - limb[0]).reject_from(axis(limb));
            // A nearly straight limb has no defined bend direction.
            if bulge(before).length().min(bulge(now).length()) > 0.05 {
                most[0] = most[0]
                    .max((Quat::from_rotation_arc(axis(before), axis(now)) * bulge(before)).angle_between(bulge(now)));
            }
            most[1] = most[1].max((now[1] - pair[1].hips()).distance(before[1] - pair[0].hips()));
        }
    }
    most.map(|step| step / DT)
}

/// Limits for `fastest_swivel_and_move`. Per frame they are 30 degrees, where a flip is 90 or more, and 0.25 m, where a
/// flip is 0.4 m: twice a bent joint's distance from its limb's axis.
const NO_FLIP: [f32; 2] = [30f32.to_radians() / DT, 0.25 / DT];

#[test]
fn no_knee_or_elbow_flips_at_a_box_in_water_or_over_a_roam() {
    let pool = || Level::on_floor([Piece::water([-19.0, 0.0, -19.0], [19.0, 3.0, 19.0])]);
    let boxes = [1.0, 1.5, 2.0, 2.2].map(|height| (Level::on_floor([Piece::wall(height, 5.0)]), "2.5:w"));
    let scripted = boxes.into_iter().chain([(pool(), "3:j 2:w 2:s 1:w 0.5:s 1:-")]);
    let scripted = scripted.map(|(level, script)| play(&mut Setup::default().spawn(level, Vec3::Z * 3.0), script));
    let roams = [generated::boulder_field(1), town::street(1)].map(|level| roam(Setup::default(), level, 1, 60.0).0);
    for (run, frames) in scripted.chain(roams).enumerate() {
        let found = fastest_swivel_and_move(&frames);
        assert!(found[0] <= NO_FLIP[0] && found[1] <= NO_FLIP[1], "run {run}: {found:?}");
    }
}

#[test]
fn hands_stay_on_a_moving_wall_under_render_interpolation() {
    let velocity = Vec3::new(3.0, 0.0, 0.0);
    let level = Level::new([Piece::floor(40.0).moving(velocity), Piece::wall(9.0, 1.0).moving(velocity)]);
    let mut rig = Setup::default().spawn(level, Vec3::ZERO);
    rig.play("1.5:w 0.5:-");
    let (mut figure, mut offsets) = (person(), Vec::new());
    for _ in 0..40 {
        let before = rig.now.output.figure_input();
        let now = rig.step(&CharacterInput::default()).output.figure_input();
        for t in [0.25, 0.5, 0.75, 1.0] {
            let input = now.interpolated(&before, t);
            let hand = rig.with_world(|world, _| figure.update(world, &input, 0.25 * DT)).unwrap().limbs.hands[0];
            assert!(hand.gripping);
            offsets.push(hand.position - input.root.position);
        }
    }
    offsets.iter().for_each(|offset| assert_near!(offset.distance(offsets[0]), 0.0, 1e-3));
}

#[test]
fn a_character_that_has_only_a_state_is_posed_on_its_holds() {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(9.0, 1.0)]), Vec3::ZERO);
    rig.play("1.5:w");
    let mut remote = Character::new(rig.character.config(), Vec3::ZERO).unwrap();
    remote.set_state(rig.character.state());
    let mut input = remote.output().figure_input();
    let mut buffer = [0; moves::Holding::MAX_BYTES];
    input.holding = moves::Holding::from_bytes(input.holding.unwrap().to_bytes(&mut buffer).unwrap()).ok();
    assert_eq!(input, rig.now.output.figure_input());
    let hands = rig.with_world(|world, _| person().update(world, &input, DT)).unwrap().limbs.hands;
    hands.iter().for_each(|hand| assert!(hand.gripping && (hand.position.z + 1.0).abs() < 1e-3, "{hand:?}"));
}
