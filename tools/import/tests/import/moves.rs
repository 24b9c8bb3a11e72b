//! A game's own clips in place of the built-in moves.

use clamber::animation::Role;
use clamber::{AnimationSet, Axes, CharacterInput, FigureRig, Mode, Vec3};
use clamber_import::{Baker, ClipReport, ImportError, Tag};
use testbed::acrobat::{self, FENCE, HAND_SPREADS, STRIDE, WALL};
use testbed::keys::Hold;
use testbed::posing::obstacles::{self, Attempt, HIP_JOLT, is_over_a_lip};
use testbed::posing::{Posed, Puppet, measure};
use testbed::walker::{self, LEG, PLAIN, STANDING, bake};
use testbed::{Level, Piece, Rig, Setup, Space, assert_near, town};

const RUN: Attempt = Attempt { height: 1.0, depth: 0.2, slant: 0.0, run_up: 4.0, sprints: false, hz: 60.0 };

fn puppet(set: AnimationSet) -> Puppet {
    Puppet { animations: Some(set), ..Puppet::of(FigureRig::human(&Axes::Y_UP, 1.8).unwrap()).unwrap() }
}

fn play(rig: &mut Rig, script: &str) -> Vec<Posed> {
    let (mut puppet, hz) = (Puppet { animations: Some(acrobat::set()), ..Puppet::new(rig).unwrap() }, rig.setup.hz);
    let inputs = Hold::script(script).into_iter().flat_map(|hold| hold.inputs(hz).collect::<Vec<_>>());
    let pose = |(frame, input)| {
        rig.step(&input);
        puppet.pose(rig, frame == 0).unwrap()
    };
    inputs.enumerate().map(pose).collect()
}

fn tagged(tag: &str, clip: clamber_import::SampledClip) -> Result<ClipReport, ImportError> {
    let mut baker = Baker::default();
    baker.tag(&clip.name, tag.parse::<Tag>()?);
    baker.add(&PLAIN.asset([clip]))?;
    Ok(baker.bake()?.reports.remove(0))
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.collect();
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
fn import_finds_each_moves_role_lip_and_stride_on_any_skeleton() {
    for style in walker::styles() {
        let reports = bake(&style.asset(acrobat::clips(&style))).reports;
        let roles: Vec<Role> = reports.iter().map(|report| report.role).collect();
        assert_eq!(
            roles,
            [Role::Vault, Role::HighMantle, Role::Climb, Role::Climb, Role::Ladder, Role::Hang],
            "{style:?}"
        );
        // A palm is up to a hand's length from the wrist that the clips place.
        for (report, height) in reports.iter().zip([FENCE, WALL]) {
            assert_near!(report.lip.unwrap() / style.units_per_metre, height, 0.1, "{style:?}");
        }
        for report in &reports[2..] {
            assert!(report.loops);
            // An arm that sweeps overhead moves its palm a fifth further than its wrist.
            assert_near!(report.speed * LEG, STRIDE, 0.12, "{}, {style:?}", report.name);
        }
    }
}

#[test]
fn a_move_is_found_in_a_long_take_or_where_its_tag_says() {
    let take = || PLAIN.clip("Take", 6.0, |time| acrobat::mantle((time - 3.0).clamp(0.0, 1.6)));
    let found = tagged("high_mantle", take()).unwrap();
    assert!((2.6..3.2).contains(&found.start) && (1.2..2.0).contains(&found.kept), "{found}");
    let given = tagged("top_out span=3.5:4.6 lip=1.5:0.3 left_hand=3.5:4", take()).unwrap();
    assert_near!(given.start, 3.5, 0.02);
    assert_near!(given.lip.unwrap(), 1.5, 1e-3);

    let rising = |time: f32| acrobat::climb(Vec3::Y, time.min(3.4)).shifted(Vec3::Y * (STRIDE * time.min(3.4)));
    let cycle = tagged("ladder", PLAIN.clip("Take", 4.0, rising)).unwrap();
    assert!(cycle.loops && (cycle.kept - cycle.kept.round()).abs() < 0.04, "{cycle}");
}

#[test]
fn a_clip_that_cannot_be_a_move_says_why_and_a_bad_tag_is_refused() {
    let still = || PLAIN.clip("Take", 1.0, |_| STANDING);
    for (tag, cause) in [("vault", "root motion"), ("ladder", "hold nothing")] {
        let report = tagged(tag, still()).unwrap();
        assert!(report.role == Role::Other && report.reason.contains(cause), "{report}");
    }
    let bad = [("", "role"), ("vault span=2:3", "span"), ("vault span=1", "two numbers"), ("vault lip=NaN:0", "lip")];
    for (tag, cause) in bad.into_iter().chain([("vault left_foot=0.5:0.2", "left_foot"), ("vault nose=0:1", "nose")]) {
        let error = tagged(tag, still()).unwrap_err();
        assert!(matches!(error, ImportError::BadTag(_)) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_vaults_clip_plants_its_hand_on_a_fence_of_any_height_and_angle() {
    for (height, slant, hz) in [(0.8, 0.0, 30.0), (1.0, 25.0, 60.0), (1.25, 0.0, 120.0)] {
        let (frames, mut rig) =
            obstacles::play(Setup::default(), puppet(acrobat::set()), Attempt { height, slant, hz, ..RUN });
        let passing = frames.iter().find(|posed| posed.hips().z < 0.02).unwrap();
        let [low, high] = [f32::min, f32::max].map(|pick| pick(passing.arms[0][3].y, passing.arms[1][3].y));
        assert_near!(low, height, 0.06, "{height}");
        assert!(high > passing.trunk[2].y, "only the clip throws an arm up: {height}");
        assert!(measure(&frames, &mut rig.oracle, |_| true).hip_jolt <= HIP_JOLT);
    }
}

#[test]
fn a_mantles_clip_holds_the_real_lip_and_ends_on_the_top() {
    // At 3 m it is a top-out, which starts part of the way through the clip.
    for height in [1.6, 2.25, 3.0] {
        let attempt = Attempt { height, depth: 9.0, run_up: 0.4, ..RUN };
        let (frames, mut rig) = obstacles::play(Setup::default(), puppet(acrobat::set()), attempt);
        let mantle: Vec<&Posed> = frames.iter().filter(|posed| is_over_a_lip(posed)).collect();
        let pressing = mantle.iter().find(|posed| posed.trunk[2].y > height + 0.2).unwrap();
        pressing.arms.iter().for_each(|arm| assert_near!(arm[3].y, height, 0.06, "{height}"));
        let most_pitched = mantle.iter().map(|posed| posed.trunk[0].z - posed.trunk[2].z).fold(0.0, f32::max);
        assert!(most_pitched < 0.25, "only the clip stays upright: {most_pitched}");
        assert_near!(mantle[mantle.len() - 1].legs.iter().map(|leg| leg[4].y).fold(f32::MAX, f32::min), height, 0.05);
        assert!(measure(&frames, &mut rig.oracle, |_| true).hip_jolt <= HIP_JOLT);
    }
}

#[test]
fn climbing_clips_blend_by_direction_in_any_axes_and_on_a_moving_wall() {
    for (space, velocity) in [(Space::SAME, Vec3::ZERO), (Space::UNREAL, Vec3::new(2.0, 0.0, -1.0))] {
        let spreads = ["w", "wa", "a", "d", "s"].map(|keys| {
            let level = Level::new(
                [Piece::floor(40.0), Piece::block([-20.0, 0.0, -3.0], [20.0, 20.0, -1.0])]
                    .map(|it| it.moving(velocity)),
            );
            let mut rig = Setup { space, ..Setup::default() }.spawn(level, Vec3::ZERO);
            let frames = play(&mut rig, &format!("0.5:- 4:w 2.5:{keys}"));
            let frames = &frames[frames.len() - 100..];
            let on_wall = |posed: &&Posed| {
                posed.arms.iter().any(|arm| (arm[3].z + 1.0 - velocity.z * posed.time as f32).abs() < 0.05)
            };
            assert!(frames.iter().filter(on_wall).count() >= 90, "{keys}");
            0.5 * mean(frames.iter().map(|posed| posed.arms[1][3].x - posed.arms[0][3].x))
        });
        let [up, across] = HAND_SPREADS;
        for (found, expected) in spreads.into_iter().zip([up, up.midpoint(across), across, across, up]) {
            assert_near!(found, expected, 0.07, "{spreads:?}");
        }
    }
}

#[test]
fn a_cycle_advances_by_distance_and_stops_with_every_limb_on() {
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(20.0, 3.0)]), Vec3::ZERO);
    rig.play("1.5:w");
    let mut puppet = puppet(acrobat::set());
    // At the clip's own speed its stride is not warped.
    let slowly = CharacterInput::default().with_wall_movement([0.0, STRIDE / rig.character.config().climb.wall.speed]);
    let mut pose = |frame: usize| {
        rig.step(&if frame < 420 { slowly } else { CharacterInput::default() });
        puppet.pose(&mut rig, frame == 0).unwrap()
    };
    let frames: Vec<Posed> = (0..480).map(&mut pose).collect();
    let mut holds: Vec<f32> =
        frames[120..420].iter().map(|it| it.limbs.hands[0]).filter(|it| it.gripping).map(|it| it.position.y).collect();
    holds.dedup();
    assert!(holds.len() >= 5, "{holds:?}");
    holds.windows(2).for_each(|pair| assert_near!(pair[1] - pair[0], STRIDE, 0.05, "{holds:?}"));
    assert!(frames[479].limbs.hands.iter().chain(&frames[479].limbs.feet).all(|limb| limb.gripping));
}

#[test]
fn a_ladders_clip_stands_on_the_rungs_and_a_shimmys_keeps_its_legs() {
    let ladder = town::ladder(8.0).shifted([0.0, 0.0, -0.85]).marked_ladder();
    let frames = play(&mut Setup::default().spawn(Level::on_floor([Piece::wall(9.0, 3.0), ladder]), Vec3::ZERO), "3:w");
    let feet = frames[70..].iter().flat_map(|posed| posed.limbs.feet).filter(|foot| foot.gripping);
    assert!(mean(feet.map(|foot| f32::from(((foot.position.y + 0.155) % 0.3 - 0.15).abs() < 0.005))) > 0.9);

    let mut rig = Setup::default().spawn(Level::on_floor([Piece::block([-9.0, 2.8, -4.0], [9.0, 3.0, -1.0])]), Vec3::Z);
    let frames = &play(&mut rig, "0.4:w 0.8:wgj 3:d")[130..];
    let found = measure(frames, &mut rig.oracle, |posed| posed.mode == Mode::Hang);
    assert!(found.frames == frames.len() && found.handed >= 0.9 && found.squat > 70.0, "{found:?}");
}
