//! What a game layers over the figure: one-shots, limbs that it animates itself, look-at, aim and hand targets.

use clamber::animation::Bone;
use clamber::figure::{Joint, Joints};
use clamber::{CharacterInput, FigureInput, FigureWeights, Mode, OneShot, Pose, Quat, Vec3};
use clamber_import::Humanoid;
use std::f32::consts::FRAC_PI_2;
use testbed::keys::Hold;
use testbed::posing::{Posed, Puppet, measure};
use testbed::walker::{self, LEG, LUNGE, PLAIN};
use testbed::{Level, Piece, Rig, Setup, assert_near};

struct Game {
    rig: Rig,
    puppet: Puppet<'static>,
    one_shot: OneShot,
    /// When each one-shot ended.
    ends: Vec<f64>,
}

impl Game {
    fn new(setup: Setup, pieces: impl IntoIterator<Item = Piece>) -> Self {
        let rig = setup.spawn(Level::new([Piece::floor(60.0)].into_iter().chain(pieces)), Vec3::ZERO);
        let puppet = Puppet { animations: Some(walker::set()), ..Puppet::new(&rig).unwrap() };
        Self { rig, puppet, one_shot: OneShot::default(), ends: Vec::new() }
    }

    fn start(&mut self, name: &str, how: OneShot) {
        self.one_shot = how.with_clip(OneShot::new(&walker::set(), name).unwrap().clip);
    }

    fn play(&mut self, script: &str, edit_input: impl Fn(&mut FigureInput)) -> Vec<Posed> {
        let (Setup { hz, space, .. }, set) = (self.rig.setup, walker::set());
        let frame = |input: CharacterInput| {
            let (now, skeleton) = (self.rig.now.output, self.puppet.figure.rig());
            let mut played = self.one_shot.update(&set, skeleton, &now.root, now.mode, 1.0 / hz).unwrap();
            played.velocity = space.scene_vector(played.velocity);
            let mut input =
                self.rig.step(&input.with_one_shot(played)).output.figure_input().with_one_shot(self.one_shot);
            self.ends.extend(played.finished.map(|_| self.rig.now.time));
            edit_input(&mut input);
            self.puppet.pose_with(&mut self.rig, &input, false).unwrap()
        };
        Hold::script(script).into_iter().flat_map(|hold| hold.inputs(hz)).map(frame).collect()
    }
}

fn held() -> OneShot {
    OneShot::DEFAULT.with_upper_body(true).with_looping(true)
}

/// From the shoulder to the wrist.
fn arm(posed: &Posed, side: usize) -> Vec3 {
    (posed.arms[side][2] - posed.arms[side][0]).normalize()
}

fn last(frames: &[Posed]) -> &Posed {
    frames.last().unwrap()
}

#[test]
fn a_one_shot_moves_the_body_by_its_root_motion_whatever_the_stick_says_and_ends_once() {
    let rates = [30.0, 144.0].map(|hz| Setup::default().at(hz));
    for (setup, speed) in Setup::default().in_every_space().chain(rates).zip([1.0, 2.0].into_iter().cycle()) {
        let mut game = Game::new(setup, []);
        game.play("0.5:-", |_| {});
        game.start("Lunge", OneShot::DEFAULT.with_speed(speed));
        let frames = game.play(&format!("{}:dj", 1.0 / speed), |_| {});
        let leg = game.puppet.figure.rig().legs()[0].length() / setup.space.scale;
        assert_near!(game.rig.now.feet.distance(Vec3::NEG_Z * LUNGE * leg / LEG), 0.0, 0.02, "{setup:?}");
        assert_near!(arm(&frames[frames.len() - 2], 0).angle_between(Vec3::NEG_Y), 0.8, 0.05);
        assert!(speed > 1.0 || measure(&frames, &mut game.rig.oracle, |_| true).skate < 0.025);
        assert!(last(&game.play("1:d", |_| {})).hips().x > 2.0);
        assert_eq!(game.ends.len(), 1);
        assert_near!(game.ends[0] as f32, 0.5 + 1.0 / speed, 1.01 / setup.hz);
    }
}

#[test]
fn the_outputs_velocity_is_that_of_the_root_motion() {
    let mut game = Game::new(Setup::default(), []);
    game.play("0.5:-", |_| {});
    game.start("Lunge", OneShot::DEFAULT);
    for _ in 0..55 {
        let before = game.rig.now.feet;
        game.play("0.0167:-", |_| {});
        assert_near!(game.rig.now.output.body.velocity.distance((game.rig.now.feet - before) * 60.0), 0.0, 0.01);
    }
    assert!(game.rig.now.feet.z < -0.5);
}

#[test]
fn a_wall_stops_root_motion_and_is_not_climbed() {
    let mut game = Game::new(Setup::default(), [Piece::wall(5.0, 1.0)]);
    game.start("Lunge", OneShot::DEFAULT);
    assert!(game.play("0.95:w", |_| {}).iter().all(|posed| posed.mode == Mode::Ground));
    assert_near!(game.rig.now.feet.z, -1.0 + 0.3, 0.03);
}

#[test]
fn on_the_upper_body_the_legs_walk_on_and_the_fist_closes() {
    let (mut plain, mut pointing) = (Game::new(Setup::default(), []), Game::new(Setup::default(), []));
    pointing.start("Point", held());
    let [plain, frames] = [&mut plain, &mut pointing].map(|game| game.play("3:w", |_| {}));
    for (plain, posed) in plain.iter().zip(&frames).skip(40) {
        assert_near!(plain.legs[0][2].distance(posed.legs[0][2]), 0.0, 1e-3);
        assert_near!(arm(posed, 0).distance(Vec3::NEG_Z), 0.0, 0.03);
        // Three joints of 1.4 radians each are a whole fist's 235 degrees.
        assert!(posed.fingers[0].curl > 0.95 && posed.fingers[1].curl < 0.05 && posed.fingers[0].weight == 1.0);
    }
    pointing.one_shot = OneShot::DEFAULT;
    let frames = [frames, pointing.play("1:w", |_| {})].concat();
    assert!(pointing.ends.is_empty() && arm(last(&frames), 0).y < -0.8);
    assert_near!(measure(&frames[40..], &mut pointing.rig.oracle, |_| true).limb_jolt, 0.0, 5.5);
}

#[test]
fn a_bad_one_shot_is_refused_by_name_and_a_move_ends_a_whole_one() {
    let (mut game, set) = (Game::new(Setup::default(), [Piece::wall(9.0, 1.0)]), walker::set());
    let (mut stalled, rig) = (OneShot::new(&set, "Lunge").unwrap().with_speed(f32::NAN), game.puppet.figure.rig());
    assert_eq!(stalled.update(&set, rig, &Pose::IDENTITY, Mode::Ground, 0.1).unwrap_err().field(), "one_shot.speed");
    assert_eq!(OneShot::new(&set, "Rol").unwrap_err().field(), "name");
    game.play("1.5:w", |_| {});
    game.start("Lunge", OneShot::DEFAULT);
    assert!(game.play("0.5:w", |_| {}).iter().all(|posed| posed.mode == Mode::Climb) && game.ends.len() == 1);
}

#[test]
fn a_torch_hand_is_left_out_of_a_climb() {
    let rest = *Game::new(Setup::default(), []).puppet.figure.rig().rest();
    let mut raised = Joints([Quat::IDENTITY; Joint::COUNT]);
    Joint::ARMS[0].into_iter().for_each(|joint| raised[joint] = Quat::from_rotation_z(-FRAC_PI_2));
    let raised = rest.corrected(Vec3::ZERO, &raised);
    // The arm is posed by the game's own animation; by the game, over the procedural walk; and by nobody, as the host
    // passes in the rest pose.
    for (walk, pose, expected) in [(0.0, raised, Vec3::NEG_X), (1.0, raised, Vec3::NEG_X), (1.0, rest, Vec3::NEG_Y)] {
        let mut game = Game::new(Setup::default(), [Piece::wall(9.0, 1.0)]);
        let frames = game.play("3:w", |input| {
            input.animated = Some(pose.transformed(&input.root));
            input.weights = FigureWeights::default().with_walk(walk).with_left_arm(0.0);
        });
        for posed in &frames[90..] {
            let tolerance = if pose == rest { 0.6 } else { 1e-3 };
            assert_near!(arm(posed, 0).distance(expected), 0.0, tolerance, "{walk} at {}", posed.time);
            assert!(posed.mode == Mode::Climb && posed.arms[1][3].z < -0.9);
        }
    }
}

#[test]
fn a_kept_arm_plays_its_one_shot_on_a_wall_and_is_handed_back_smoothly() {
    let mut game = Game::new(Setup::default(), [Piece::wall(9.0, 1.0)]);
    game.start("Lunge", held());
    game.play("1.5:w", |input| input.weights.left_arm = 0.0);
    let kept = game.play("1:-", |input| input.weights.left_arm = 0.0);
    assert!(arm(last(&kept), 0).z > 0.6 && last(&kept).arms[1][3].z < -0.97, "{:?}", last(&kept).arms);
    let frames = [kept, game.play("1:-", |_| {})].concat();
    assert_near!(last(&frames).arms[0][3].z, -1.0, 0.02);
    assert_near!(measure(&frames[40..], &mut game.rig.oracle, |_| true).limb_jolt, 0.0, 5.5);
}

#[test]
fn a_kept_arm_that_points_at_the_wall_stays_out_of_it() {
    let mut game = Game::new(Setup::default(), [Piece::wall(9.0, 1.0)]);
    game.start("Point", held());
    let frames = game.play("3:w", |input| input.weights.left_arm = 0.0);
    assert_eq!(last(&frames).mode, Mode::Climb);
    for posed in &frames[60..] {
        assert!(posed.arms[0].iter().all(|joint| joint.z > -1.02), "{:?} at {}", posed.arms[0], posed.time);
    }
}

#[test]
fn an_aim_points_the_clips_arm_at_its_target_and_a_look_the_head() {
    let humanoid = Humanoid::find(&PLAIN.asset([])).unwrap();
    for target in [Vec3::new(20.0, 9.0, -20.0), Vec3::new(-30.0, -6.0, -12.0)] {
        let mut game = Game::new(Setup::default(), []);
        game.puppet.figure = Puppet::of(humanoid.rig(1.8).unwrap()).unwrap().figure;
        game.start("Point", held());
        let aimed = *last(&game.play("1:-", |input| input.aim_at = Some(target)));
        assert_near!(arm(&aimed, 0).angle_between(target - aimed.arms[0][0]), 0.0, 0.02);
        // The turn is shared by the two bones of the spine.
        let [lower, upper] = [Bone::Spine, Bone::UpperChest]
            .map(|bone| aimed.bones[bone].rotation.angle_between(aimed.bones[Bone::Hips].rotation));
        assert_near!(lower, 0.5 * upper, 0.01);

        let (head, rest) = (
            last(&game.play("1:-", |input| input.look_at = Some(target))).bones[Bone::Head],
            game.puppet.figure.rig().rest()[Joint::Head],
        );
        let gaze = head.rotation * rest.rotation.conjugate() * Vec3::NEG_Z;
        assert_near!(gaze.angle_between(target - head.position), 0.0, 0.01);
    }
}

#[test]
fn a_target_that_passes_behind_the_body_flips_nothing() {
    let mut game = Game::new(Setup::default(), []);
    let circling = |step: u16| {
        Some(Pose::new(Vec3::Y, Quat::from_rotation_y(f32::from(step) * 0.03)).transform_point(Vec3::NEG_Z * 4.0))
    };
    let frames: Vec<Posed> = (0..240)
        .flat_map(|step| {
            game.play("0.0167:-", |input| (input.aim_at, input.look_at) = (circling(step), circling(step)))
        })
        .collect();
    let turn = |pair: &[Posed]| pair[0].bones[Bone::Head].rotation.angle_between(pair[1].bones[Bone::Head].rotation);
    // A flip would be from one limit to the other: 5 radians.
    assert_near!(frames.windows(2).map(turn).fold(0.0, f32::max), 0.0, 0.25);
}

#[test]
fn a_hand_closes_on_a_rope_in_any_space_and_lets_go() {
    for setup in Setup::default().in_every_space() {
        let (mut game, rope) = (Game::new(setup, []), Vec3::new(0.3, 1.6, -0.4));
        let before = game.play("0.5:-", |_| {});
        let held = game.play("1:-", |input| input.hand_targets[1] = Some(setup.space.point(rope)));
        assert_near!(last(&held).arms[1][3].distance(rope), 0.0, 2e-3);
        assert!(last(&held).fingers[1].curl > 0.7);
        let frames = [before, held, game.play("1:-", |_| {})].concat();
        assert_near!(last(&frames).arms[1][3].distance(frames[29].arms[1][3]), 0.0, 0.01);
        assert_near!(measure(&frames, &mut game.rig.oracle, |_| true).limb_jolt, 0.0, 5.5);
    }
}
