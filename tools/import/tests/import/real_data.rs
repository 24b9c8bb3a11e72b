//! Import and playback of the real rigs and captured takes in `CLAMBER_DATA`.

use clamber::animation::{Playhead, Role};
use clamber::{AnimationSet, Axes, CharacterInput, FigureRig, Mode, Vec3};
use clamber_import::{Asset, Baker, ClipReport, Humanoid, ImportError, Tag};
use testbed::keys::Hold;
use testbed::posing::maneuvers::{self, LIMITS, MANEUVERS, SPEEDS};
use testbed::posing::obstacles::{self, HIP_JOLT};
use testbed::posing::{Posed, Puppet, measure};
use testbed::walker::bake;
use testbed::{Level, Piece, Rig, Setup, assert_near, data_path, town};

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

/// Bakes one tagged take. Returns the set's bytes and the clip's report.
fn tagged_take(folder: &str, name: &str, tag: &str) -> (Vec<u8>, ClipReport) {
    let mut baker = Baker::default();
    baker.tag(name, tag.parse::<Tag>().unwrap());
    baker.add(&load(&format!("takes/{folder}/{name}.bvh"))).unwrap();
    let mut baked = baker.bake().unwrap();
    (baked.bytes, baked.reports.remove(0))
}

fn humanoid_with(bytes: &[u8]) -> Puppet<'_> {
    Puppet { animations: Some(AnimationSet::new(bytes).unwrap()), ..Puppet::of(rig_of(HUMANOID)).unwrap() }
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn captured_hurdles_clear_fences_of_any_height() {
    for name in ["127_25", "127_26", "127_27", "127_28"] {
        let (bytes, report) = tagged_take("cmu_fast", name, "vault");
        assert!(report.role == Role::Vault && (25.0..80.0).contains(&report.lip.unwrap()), "{report}");
        let puppet = humanoid_with(&bytes);
        for attempt in obstacles::attempts().filter(|attempt| attempt.depth < 1.0 && attempt.run_up > 1.0) {
            let [whole, vault] = obstacles::figures(Setup::default(), puppet, attempt);
            assert!(vault.hip_jolt <= HIP_JOLT && vault.cutting <= 0.1, "{name}, {attempt:?}: {whole:?}, {vault:?}");
            assert_eq!(vault.handed, 0.0, "a hurdler puts no hand down: {name}, {attempt:?}");
        }
    }
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn a_captured_pull_up_starts_a_top_out_that_the_key_poses_finish() {
    let (bytes, report) = tagged_take("cmu_climbing", "01_12", "top_out");
    assert!(report.role == Role::TopOut && (160.0..190.0).contains(&report.lip.unwrap()), "{report}");
    for hz in [30.0, 120.0] {
        let [played, keyed] = [humanoid_with(&bytes), Puppet::of(rig_of(HUMANOID)).unwrap()].map(|mut puppet| {
            let ledge = Level::on_floor([Piece::block([-9.0, 2.6, -9.0], [9.0, 2.8, -1.0])]);
            let (mut rig, mut frames) = (Setup::default().at(hz).spawn(ledge, Vec3::Z), Vec::new());
            for input in Hold::script("0.4:w 0.8:wgj 2:- 1.4:w").iter().flat_map(|hold| hold.inputs(hz)) {
                rig.step(&input);
                frames.push(puppet.pose(&mut rig, frames.is_empty()).unwrap());
            }
            let found = measure(&frames, &mut rig.oracle, |posed| posed.mode == Mode::Mantle);
            assert!(found.hip_jolt <= HIP_JOLT && found.handed >= 0.5 && found.snaps == 0, "{hz}: {found:?}");
            assert_near!(frames[frames.len() - 1].hips().y, 2.8 + 0.85, 0.15);
            // In the capture the knees swing up, and the ankles come to within 0.4 m of the hips' height.
            let pulling = frames.iter().filter(|posed| posed.mode == Mode::Mantle && posed.trunk[2].y < 2.95);
            pulling.map(|posed| posed.hips().y - posed.legs[0][2].y.min(posed.legs[1][2].y)).fold(f32::MAX, f32::min)
        });
        assert!(played < 0.45 && keyed > 0.45, "{hz}: {played}, {keyed}");
    }
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn a_captured_stepladder_climbs_an_upright_ladder() {
    let (bytes, report) = tagged_take("cmu_climbing", "14_33", "ladder");
    assert!(report.role == Role::Ladder && report.loops, "{report}");
    let ladder = town::ladder(8.0).shifted([0.0, 0.0, -0.85]).marked_ladder();
    let mut rig = Setup::default().spawn(Level::on_floor([Piece::wall(9.0, 3.0), ladder]), Vec3::ZERO);
    let frames = hold(&mut rig, humanoid_with(&bytes), 1.0, 200);
    let found = measure(&frames[70..], &mut rig.oracle, |posed| posed.mode == Mode::Ladder);
    assert!(found.frames == 130 && found.handed >= 0.9 && found.snaps == 0, "{found:?}");
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn the_humanoids_stroke_advances_by_distance_with_its_head_out() {
    let bytes = bake(&load(HUMANOID)).bytes;
    let [half, whole] = [0.6, 1.0].map(|stick| {
        let pool = Level::on_floor([Piece::water([-19.0, 0.0, -19.0], [19.0, 3.0, 19.0])]);
        let frames =
            hold(&mut Setup::default().spawn(pool, Vec3::new(0.0, 2.0, 17.0)), humanoid_with(&bytes), stick, 720);
        assert!(frames[180..].iter().all(|posed| (3.0..3.2).contains(&posed.trunk[2].y)));
        let wrist_offset = |posed: &Posed| posed.arms[0][2] - posed.hips();
        let stroked: f32 =
            frames[180..].windows(2).map(|pair| wrist_offset(&pair[0]).distance(wrist_offset(&pair[1]))).sum();
        stroked / (frames[180].hips().z - frames[719].hips().z)
    });
    assert_near!(half / whole, 1.0, 0.15);
}

/// Holds the stick forward.
fn hold(rig: &mut Rig, mut puppet: Puppet, stick: f32, frames: usize) -> Vec<Posed> {
    let forward = CharacterInput::default().with_movement(Vec3::NEG_Z * stick).with_wall_movement([0.0, stick]);
    let pose = |frame: usize| {
        rig.step(&forward);
        puppet.pose(rig, frame == 0).unwrap()
    };
    (0..frames).map(pose).collect()
}

#[test]
#[ignore = "needs the rigs and takes in CLAMBER_DATA"]
fn real_rigs_get_over_plain_obstacles_with_few_snaps_or_cuts() {
    // The knight may have some rough attempts: its legs are a sixth of its height, and a fence that it takes from
    // standing is over its head.
    for (path, rough) in [(HUMANOID, 0), ("rigs/knight/Knight.glb", 5)] {
        let puppet = Puppet::of(rig_of(path)).unwrap();
        let all: Vec<_> = obstacles::attempts().map(|it| obstacles::figures(Setup::default(), puppet, it)).collect();
        let found = all.iter().filter(|[whole, _]| whole.snaps > 0 || whole.hip_jolt > HIP_JOLT).count();
        assert!(found <= rough && all.iter().all(|[whole, _]| whole.knee_bend <= 150.0), "{path}: {found}");
        assert_near!(all.iter().map(|[_, in_the_move]| in_the_move.cutting).sum::<f32>() / all.len() as f32, 0.0, 0.01);
    }
}
