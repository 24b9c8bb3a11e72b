use clamber::animation::{Playhead, Role};
use clamber::{AnimationSet, Axes, FigureRig};
use clamber_import::{Asset, Baker, Humanoid, ImportError};
use testbed::posing::Puppet;
use testbed::posing::maneuvers::{self, LIMITS, MANEUVERS, SPEEDS};
use testbed::walker::bake;
use testbed::{Setup, assert_near, data_path};

const HUMANOID: &str = "rigs/humanoid/AnimationLibrary_Godot_Standard.gltf";

fn load(path: &str) -> Asset {
    Asset::load(data_path(path).expect("CLAMBER_DATA is set")).unwrap()
}

fn rig_of(path: &str) -> FigureRig {
    Humanoid::find(&load(path)).unwrap().rig(1.8).unwrap()
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn shape_alone_finds_the_bones_that_names_do() {
    for path in [HUMANOID, "rigs/knight/Knight.glb"] {
        let mut asset = load(path);
        let named = Humanoid::find(&asset).unwrap();
        asset.nodes.iter_mut().for_each(|node| node.name.clear());
        let unnamed = Humanoid::find(&asset).unwrap();
        for bone in clamber::animation::Bone::ALL.into_iter().filter(|bone| !format!("{bone:?}").ends_with("Hand")) {
            assert_eq!(unnamed.node(bone), named.node(bone), "{bone:?} of {path}");
        }
    }
    assert!(matches!(Humanoid::find(&load("rigs/fox/Fox.glb")), Err(ImportError::NoHumanoid(_))));
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn the_humanoids_clips_are_taken_for_what_they_are() {
    let asset = load(HUMANOID);
    let (reports, humanoid) = (bake(&asset).reports, Humanoid::find(&asset).unwrap());
    let used = reports.iter().filter(|report| report.role != Role::Other);
    assert_eq!(
        used.map(|report| format!("{} {}", report.name, report.role.name())).collect::<Vec<_>>().join(", "),
        "Crouch_Fwd_Loop crouch, Crouch_Idle_Loop crouch, Idle_Loop ground, Jog_Fwd_Loop ground, Jump_Land land, \
         Jump_Loop fall, Jump_Start jump, Sprint_Loop ground, Swim_Fwd_Loop swim, Swim_Idle_Loop tread, Walk_Loop ground"
    );
    assert_near!(humanoid.height(), 1.83, 0.01);
    let leg = humanoid.rig(humanoid.height()).unwrap().legs()[0].length();
    assert_near!(reports.iter().find(|report| report.name == "Walk_Loop").unwrap().speed * leg, 1.05, 0.1);
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn an_fbx_take_bakes_as_its_bvh_copy_does() {
    let [fbx, bvh] = ["takes/fbx/OutofRange1.fbx", "takes/o3de/OutofRange1.bvh"].map(|path| bake(&load(path)).bytes);
    let [fbx, bvh] = [&fbx, &bvh].map(|bytes| AnimationSet::new(bytes).unwrap());
    let ankle = |set: &AnimationSet, frame| set.pose(&Playhead { frame, ..Playhead::default() }).unwrap().ankles[0];
    // The FBX starts with a rest pose, which is trimmed, so the two may be a few frames apart.
    let mean_gap =
        |shift: u32| (0..900).map(|frame| ankle(&fbx, frame).distance(ankle(&bvh, frame + shift))).sum::<f32>() / 900.0;
    assert_near!((0..5).map(mean_gap).fold(f32::MAX, f32::min), 0.0, 0.04);
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn no_start_from_rest_does_the_splits() {
    let mut baker = Baker::default();
    for take in std::fs::read_dir(data_path("takes/o3de").unwrap()).unwrap().map(|entry| entry.unwrap().path()) {
        if take.extension().is_some_and(|extension| extension == "bvh") {
            baker.add(&Asset::load(take).unwrap()).unwrap();
        }
    }
    let sets = [baker.bake().unwrap().bytes, bake(&load(HUMANOID)).bytes];
    assert!(sets[0].len() < 25_000_000);
    let rigs = [("default", FigureRig::human(&Axes::Y_UP, 1.8).unwrap()), ("humanoid", rig_of(HUMANOID))];
    for (bytes, (name, rig)) in sets.iter().flat_map(|bytes| rigs.map(|rig| (bytes, rig))) {
        let puppet = Puppet { animations: Some(AnimationSet::new(bytes).unwrap()), ..Puppet::of(rig).unwrap() };
        for (maneuver, speed) in
            MANEUVERS.into_iter().take(3).flat_map(|maneuver| SPEEDS.map(|speed| (maneuver, speed)))
        {
            let [.., hip_drop] = maneuvers::figures(Setup::default(), puppet, maneuver, speed);
            assert!(hip_drop <= LIMITS[4], "{name}, {} at {speed}: {hip_drop}", maneuver.0);
        }
    }
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn a_rig_with_no_hand_bones_runs_with_its_own_clips() {
    let (path, setup) = ("rigs/robot/player.glb", Setup::default());
    let bytes = bake(&load(path)).bytes;
    let puppet = Puppet { animations: Some(AnimationSet::new(&bytes).unwrap()), ..Puppet::of(rig_of(path)).unwrap() };
    let (frames, found) = maneuvers::play(setup, puppet, MANEUVERS[0], 2.5);
    assert!(found.knee_bend > 60.0 && found.cutting == 0.0, "{found:?}");
    // A missing forearm's length is guessed as the upper arm's.
    for [shoulder, elbow, wrist, _] in frames.iter().flat_map(|posed| posed.arms) {
        assert_near!(elbow.distance(wrist), shoulder.distance(elbow), 1e-3);
    }
}
