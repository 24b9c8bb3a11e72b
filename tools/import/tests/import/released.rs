//! The animation set that release 0.3 baked from the testbed's procedural clips. It must play for ever.

use clamber::animation::Role;
use clamber::{AnimationSet, Axes, FigureRig, Mode, OneShot, Pose, Vec3};
use testbed::acrobat::HAND_SPREADS;
use testbed::keys::Hold;
use testbed::posing::obstacles::{self, Attempt};
use testbed::posing::{Posed, Puppet};
use testbed::walker::{LEG, LUNGE};
use testbed::{Level, Piece, Setup, assert_near};

fn set() -> AnimationSet<'static> {
    AnimationSet::new(include_bytes!("../../../../tests/stored/v3/procedural.set")).unwrap()
}

fn puppet() -> Puppet<'static> {
    Puppet { animations: Some(set()), ..Puppet::of(FigureRig::human(&Axes::Y_UP, 1.8).unwrap()).unwrap() }
}

#[test]
fn its_clips_keep_their_names_and_roles() {
    let clips = [
        ("Idle", Role::Ground),
        ("Walk", Role::Ground),
        ("Run", Role::Ground),
        ("Lunge", Role::Other),
        ("Point", Role::Other),
        ("Vault", Role::Vault),
        ("Mantle", Role::HighMantle),
        ("Climb_Up", Role::Climb),
        ("Climb_Left", Role::Climb),
        ("Ladder", Role::Ladder),
        ("Shimmy", Role::Hang),
    ];
    for (name, role) in clips {
        assert_eq!(set().clips().find(|clip| clip.name == name).map(|clip| clip.role), Some(role), "{name}");
    }
}

#[test]
fn its_one_shot_keeps_its_root_motion() {
    let (mut lunge, rig) = (OneShot::new(&set(), "Lunge").unwrap(), *puppet().figure.rig());
    let step = |_| lunge.update(&set(), &rig, &Pose::IDENTITY, Mode::Ground, 0.1).unwrap().velocity * 0.1;
    assert_near!(
        (0..12).map(step).sum::<Vec3>().distance(Vec3::NEG_Z * LUNGE * rig.legs()[0].length() / LEG),
        0.0,
        0.02
    );
}

#[test]
fn its_index_finds_the_idle_and_each_gait() {
    // The clips' speeds. Only a run has both feet off the ground.
    for (speed, is_a_run) in [(1.2, false), (3.6, true)] {
        let setup = Setup::default().with(|config| config.mover.run_speed = speed);
        let (mut rig, mut puppet) = (setup.spawn(Level::new([Piece::floor(60.0)]), Vec3::ZERO), puppet());
        let play = |input| {
            rig.step(&input);
            puppet.pose(&mut rig, false).unwrap()
        };
        let inputs = Hold::script("1:- 5:w").into_iter().flat_map(|hold| hold.inputs(60.0));
        let frames: Vec<Posed> = inputs.map(play).collect();
        // Only the idle holds its right arm a radian forward.
        let arm = frames[59].arms[1][1] - frames[59].arms[1][0];
        assert_near!((-arm.z).atan2(-arm.y), 1.0, 0.02);
        // Both gaits swing their arms 0.4 each way, with straight elbows.
        let steady = &frames[120..];
        let swing = |posed: &Posed| (posed.arms[0][2] - posed.arms[0][0]).angle_between(Vec3::NEG_Y);
        assert_near!(steady.iter().map(swing).fold(0.0, f32::max), 0.4, 0.05);
        let is_in_flight = |posed: &Posed| posed.legs.iter().all(|leg| leg[3].y.min(leg[4].y) > 0.005);
        assert_eq!(steady.iter().any(is_in_flight), is_a_run);
    }
}

#[test]
fn its_vault_plants_a_hand_on_the_fence_and_its_climb_has_its_own_spread() {
    let attempt = Attempt { height: 1.0, depth: 0.2, slant: 0.0, run_up: 4.0, sprints: false, hz: 60.0 };
    let (frames, _) = obstacles::play(Setup::default(), puppet(), attempt);
    let passing = frames.iter().find(|posed| posed.hips().z < 0.02).unwrap();
    let [low, high] = [f32::min, f32::max].map(|pick| pick(passing.arms[0][3].y, passing.arms[1][3].y));
    assert_near!(low, 1.0, 0.06);
    assert!(high > passing.trunk[2].y, "only the clip throws an arm up");

    let (frames, _) = obstacles::play(Setup::default(), puppet(), Attempt { height: 4.0, depth: 9.0, ..attempt });
    let climbing: Vec<&Posed> = frames.iter().filter(|posed| posed.mode == Mode::Climb).collect();
    let middle = climbing[climbing.len() * 2 / 3];
    assert_near!(0.5 * (middle.arms[1][3].x - middle.arms[0][3].x), HAND_SPREADS[0], 0.07);
}
