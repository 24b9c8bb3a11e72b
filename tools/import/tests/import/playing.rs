//! The figure playing a baked set.

use clamber::figure::Joint;
use clamber::{AnimationSet, CharacterInput, Mode, Vec3};
use clamber_import::Humanoid;
use std::sync::LazyLock;
use testbed::keys::Hold;
use testbed::posing::maneuvers::{self, MANEUVERS};
use testbed::posing::{Posed, Puppet, measure};
use testbed::walker::{ANKLE, PLAIN, STANDING, Stance, bake};
use testbed::{Level, Piece, Rig, Setup, assert_near};

/// Each clip holds the left arm at a different angle, which shows which one is playing.
const SIGNALS: [(&str, f32); 5] =
    [("Jump", 0.6), ("Fall", 1.2), ("Land", 1.8), ("Swim_Idle", 2.4), ("Crouch_Idle", -0.6)];

static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let signals =
        SIGNALS.map(|(name, angle)| PLAIN.clip(name, 1.0, |_| Stance { arms: Some([angle, 0.0]), ..STANDING }));
    bake(&PLAIN.asset(PLAIN.loops().into_iter().chain(signals))).bytes
});

fn puppet(rig: &Rig) -> Puppet<'static> {
    Puppet { animations: Some(AnimationSet::new(&BYTES).unwrap()), ..Puppet::new(rig).unwrap() }
}

fn play(rig: &mut Rig, puppet: &mut Puppet, script: &str) -> Vec<Posed> {
    let inputs = Hold::script(script).into_iter().flat_map(|hold| hold.inputs(60.0));
    let frame = |input: CharacterInput| {
        rig.step(&input);
        puppet.pose(rig, false).unwrap()
    };
    inputs.map(frame).collect()
}

fn on_floor(pieces: impl IntoIterator<Item = Piece>) -> (Rig, Puppet<'static>) {
    let rig = Setup::default().spawn(Level::new([Piece::floor(60.0)].into_iter().chain(pieces)), Vec3::ZERO);
    let puppet = puppet(&rig);
    (rig, puppet)
}

/// An upper arm's swing forward from hanging, for a body that faces -Z.
fn swing(posed: &Posed, side: usize) -> f32 {
    let arm = posed.arms[side][1] - posed.arms[side][0];
    (-arm.z).atan2(-arm.y)
}

#[test]
fn a_clip_poses_a_body_alike_in_any_axes_and_units() {
    let run = |setup: Setup| {
        let mut rig = setup.spawn(Level::on_floor([]), Vec3::ZERO);
        rig.teleport(Vec3::ZERO, Vec3::NEG_Z);
        let mut puppet = puppet(&rig);
        play(&mut rig, &mut puppet, "0.5:- 1:w")
    };
    let plain = run(Setup::default());
    assert_near!(swing(&plain[29], 1), 1.0, 0.01);
    for setup in Setup::default().in_every_space() {
        for (ours, theirs) in run(setup).iter().zip(&plain) {
            assert_near!(ours.arms[1][2].distance(theirs.arms[1][2]), 0.0, 0.01, "{:?} at {}", setup.space, ours.time);
        }
    }
}

#[test]
fn the_whole_humanoid_is_posed_and_its_bones_keep_their_lengths() {
    let (mut rig, mut puppet) = on_floor([]);
    let humanoid = Humanoid::find(&PLAIN.asset([])).unwrap();
    puppet.figure = Puppet::of(humanoid.rig(humanoid.height()).unwrap()).unwrap().figure;
    let set = puppet.animations.unwrap();
    for input in Hold::script("0.3:- 0.6:w 0.6:d").into_iter().flat_map(|hold| hold.inputs(60.0)) {
        let input = rig.step(&input).output.figure_input();
        let output =
            rig.with_world(|world, _| puppet.figure.update_with_animations(world, &set, &input, 1.0 / 60.0)).unwrap();
        let bones = puppet.figure.bones(&output.joints);
        for joint in Joint::ALL {
            assert_near!(bones[joint.bone()].position.distance(output.joints[joint].position), 0.0, 1e-4, "{joint:?}");
        }
    }
}

#[test]
fn each_role_plays_in_its_turn() {
    let (mut rig, mut puppet) = on_floor([]);
    let frames = play(&mut rig, &mut puppet, "0.5:- 1.3:j 1.5:- 1:k");
    let apex = frames.iter().position(|posed| posed.mode == Mode::Air && posed.input.velocity.y <= 0.0).unwrap();
    let landed = frames.iter().rposition(|posed| posed.mode == Mode::Air).unwrap();
    for (frame, angle) in [(apex - 1, 0.6), (landed, 1.2), (landed + 30, 1.8), (190, 0.0)] {
        assert_near!(swing(&frames[frame], 0), angle, 0.1, "frame {frame}");
    }
    // The clip stands tall, and is brought under the crouched capsule.
    let crouched = frames[frames.len() - 1];
    assert!(swing(&crouched, 0) < -0.6 && crouched.trunk[2].y < 1.1 * 1.55 / 1.8 + 1e-3, "{crouched:?}");
    crouched.legs.iter().for_each(|leg| assert_near!(leg[2].y, 0.09, 0.005));
}

#[test]
fn a_swimmer_has_its_head_over_the_water_wherever_the_clip_had_it() {
    let sunk = PLAIN
        .clip("Swim_Idle", 1.0, |_| Stance { arms: Some([2.4, 0.0]), ..STANDING }.shifted(Vec3::NEG_Y * (0.4 + ANKLE)));
    let (bytes, (mut rig, mut puppet)) =
        (bake(&PLAIN.asset([sunk])).bytes, on_floor([Piece::water([-9.0, 0.0, -9.0], [9.0, 3.0, 9.0])]));
    puppet.animations = Some(AnimationSet::new(&bytes).unwrap());
    let afloat = play(&mut rig, &mut puppet, "6:j").pop().unwrap();
    assert_near!(swing(&afloat, 0), 2.4, 0.05);
    assert!((3.0..3.15).contains(&afloat.trunk[2].y), "{afloat:?}");
}

#[test]
fn what_a_set_lacks_comes_from_the_built_in_poses() {
    let bytes = bake(&PLAIN.asset(PLAIN.loops().into_iter().take(1))).bytes;
    let (mut rig, mut puppet) = on_floor([]);
    puppet.animations = Some(AnimationSet::new(&bytes).unwrap());
    let frames = play(&mut rig, &mut puppet, "1:- 3:w 1.5:-");
    [59, frames.len() - 1].into_iter().for_each(|idle| assert_near!(swing(&frames[idle], 1), 1.0, 0.02));
    let running = measure(&frames, &mut rig.oracle, |posed| (2.0..4.0).contains(&posed.time));
    assert!(running.knee_bend > 90.0 && running.skate < 0.05, "{running:?}");
    assert!(measure(&frames, &mut rig.oracle, |_| true).limb_jolt < 6.0);
}

#[test]
fn a_strafe_steps_along_its_travel_and_keeps_its_chest_forward() {
    let (rig, _) = on_floor([]);
    let (frames, _) = maneuvers::play(Setup::default(), puppet(&rig), MANEUVERS[6], 1.2);
    // Going right, and then backward.
    for (times, along) in [(1.0..2.0, Vec3::X), (3.9..4.9, Vec3::Z)] {
        let steady: Vec<&Posed> = frames.iter().filter(|posed| times.contains(&posed.time)).collect();
        let range = |axis: Vec3| {
            let ankle_offsets = || steady.iter().map(|posed| (posed.legs[0][2] - posed.hips()).dot(axis));
            ankle_offsets().fold(f32::MIN, f32::max) - ankle_offsets().fold(f32::MAX, f32::min)
        };
        assert!(
            range(along) > 0.6 && range(along.cross(Vec3::Y)) < 0.15,
            "{}, {}",
            range(along),
            range(along.cross(Vec3::Y))
        );
        assert!(steady.iter().all(|posed| (posed.arms[1][0] - posed.arms[0][0]).normalize().x > 0.8));
    }
}

#[test]
fn a_moving_deck_changes_nothing() {
    let walk_on = |velocity: Vec3| {
        let mut rig = Setup::default().spawn(Level::new([Piece::floor(60.0).moving(velocity)]), Vec3::ZERO);
        let mut puppet = puppet(&rig);
        let frames = play(&mut rig, &mut puppet, "1.5:- 1:w 1:-");
        frames[60..].iter().map(|posed| posed.legs[0][2] - posed.input.root.position).collect::<Vec<_>>()
    };
    for (still, carried) in walk_on(Vec3::ZERO).into_iter().zip(walk_on(Vec3::new(6.0, 0.0, 3.0))) {
        assert_near!(still.distance(carried), 0.0, 0.01);
    }
}

#[test]
fn a_frame_rolls_back_bit_for_bit_and_allocates_nothing() {
    let (mut rig, mut puppet) = on_floor([Piece::wall(3.0, 4.0).shifted([0.0, 0.0, -5.0])]);
    let set = puppet.animations.unwrap();
    for input in Hold::script("0.3:- 0.5:d 0.4:wj 4:w 0.5:k").into_iter().flat_map(|hold| hold.inputs(60.0)) {
        let (input, before) = (rig.step(&input).output.figure_input(), puppet.figure.state());
        rig.with_world(|world, _| {
            let first = puppet.figure.update_with_animations(world, &set, &input, 1.0 / 60.0);
            puppet.figure.set_state(postcard::from_bytes(&postcard::to_allocvec(&before).unwrap()).unwrap());
            let counted = allocation_counter::measure(|| {
                assert!(puppet.figure.update_with_animations(world, &set, &input, 1.0 / 60.0) == first);
            });
            assert_eq!(counted.count_total, 0);
        });
    }
}

#[test]
fn the_drawn_root_trails_a_dead_stop_and_never_by_more_than_its_limit() {
    let mut rig =
        Setup::default().walking_only().spawn(Level::new([Piece::floor(60.0), Piece::wall(5.0, 1.0)]), Vec3::Z * 12.0);
    let mut puppet = puppet(&rig);
    let frames = play(&mut rig, &mut puppet, "0.3:- 3:wr");
    let lags: Vec<f32> = frames.iter().map(|posed| posed.hips().z - posed.input.root.position.z).collect();
    assert!(lags.iter().all(|lag| (-0.02..=0.3).contains(lag)) && lags.iter().any(|lag| *lag > 0.2), "{lags:?}");
    // The capsule stops from 6.5 m/s in one frame.
    assert!(measure(&frames, &mut rig.oracle, |_| true).hip_jolt < 0.5 * 6.5);
}
