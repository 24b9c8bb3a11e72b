//! Import, search and a matched frame, each beside a peer; and starts, stops and turns with each set on each rig.
//! docs/animation-sets.md has the method. Each table is CSV.

use clamber::animation::{Features, Playhead};
use clamber::{AnimationSet, Axes, FigureRig};
use clamber_import::{Asset, Baker, EXTENSIONS, Humanoid};
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;
use testbed::footing::Failure;
use testbed::posing::maneuvers::{self, FIGURES, LIMITS, MANEUVERS, RATES, SPEEDS};
use testbed::posing::{Posed, Puppet};
use testbed::{Level, ParryHost, Piece, Setup};

const SETS: [(&str, bool); 4] =
    [("rigs/humanoid", false), ("takes/o3de", false), ("takes/cmu_fast", true), ("rigs/kaykit_clips", true)];
const RIGS: [&str; 2] = ["rigs/humanoid/AnimationLibrary_Godot_Standard.gltf", "rigs/knight/Knight.glb"];
/// A time is the least of this many runs.
const RUNS: usize = 7;

fn main() -> Result<(), Failure> {
    let Some(data) = testbed::data_path("") else {
        println!("skipped, as CLAMBER_DATA does not name the folder with the rigs and takes");
        return Ok(());
    };
    let person = FigureRig::human(&Axes::Y_UP, 1.8)?;
    let takes = load_all(&data.join(SETS[1].0))?;
    let bytes = bake(&takes, 1)?;
    println!("work,seconds,peer,peer_seconds,ratio");
    compare("import ten times over", "once", || drop(bake(&takes, 10)), || drop(bake(&takes, 1)));
    time_play(&AnimationSet::new(&bytes)?, person)?;
    println!("\nset_bytes,{}", bytes.len());

    let mut rigs = vec![("default", person)];
    for path in RIGS {
        // At a person's length of leg, so that the limits mean the same.
        let humanoid = Humanoid::find(&Asset::load(data.join(path))?)?;
        rigs.push((path, humanoid.rig(person.legs()[0].length() / humanoid.rig(1.0)?.legs()[0].length())?));
    }
    println!("\nclips,held_out,rig,runs,within_limits,{}", FIGURES.join(","));
    judge("none", false, None, &rigs)?;
    for (folder, is_held_out) in SETS {
        judge(folder, is_held_out, Some(AnimationSet::new(&bake(&load_all(&data.join(folder))?, 1)?)?), &rigs)?;
    }
    Ok(())
}

fn load_all(folder: &Path) -> Result<Vec<Asset>, Failure> {
    let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, Failure>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known)));
    paths.sort();
    Ok(paths.iter().map(Asset::load).collect::<Result<_, _>>()?)
}

fn bake(assets: &[Asset], times: usize) -> Result<Vec<u8>, Failure> {
    let mut baker = Baker::default();
    (0..times).flat_map(|_| assets).try_for_each(|asset| baker.add(asset))?;
    Ok(baker.bake()?.bytes)
}

/// The two take turns, so that a busy machine slows both.
fn compare(name: &str, peer_name: &str, mut work: impl FnMut(), mut peer: impl FnMut()) {
    let time = |work: &mut dyn FnMut()| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    let (ours, theirs) =
        (0..RUNS).fold((f64::MAX, f64::MAX), |least, _| (least.0.min(time(&mut work)), least.1.min(time(&mut peer))));
    println!("{name},{ours:.5},{peer_name},{theirs:.5},{:.3}", ours / theirs);
}

fn time_play(set: &AnimationSet, rig: FigureRig) -> Result<(), Failure> {
    let (puppet, world) = (Puppet::of(rig)?, ParryHost::new(&Level::new([Piece::floor(50.0)])).world);
    let runs = MANEUVERS
        .into_iter()
        .flat_map(|maneuver| SPEEDS.map(|speed| maneuvers::play(Setup::default(), puppet, maneuver, speed).0));
    let runs: Vec<Vec<Posed>> = runs.collect();
    let play = |set: Option<&AnimationSet>| {
        for run in &runs {
            let mut figure = puppet.figure;
            for posed in run {
                black_box(&match set {
                    Some(set) => figure.update_with_animations(&world, set, &posed.input, 1.0 / 60.0),
                    None => figure.update(&world, &posed.input, 1.0 / 60.0),
                });
            }
        }
    };
    let frames: usize = runs.iter().map(Vec::len).sum();
    compare(&format!("{frames} matched frames"), "procedural", || play(Some(set)), || play(None));

    // The feet of one frame with the trajectory of another, as when the stick moves.
    let (entries, mut rng): (Vec<(Features, Playhead)>, _) = (set.entries().collect(), fastrand::Rng::with_seed(1));
    let mut query = || {
        let [feet, trajectory] = [(); 2].map(|()| entries[rng.usize(..entries.len())].0.0);
        Features(std::array::from_fn(|axis| if axis < Features::FOOT_FEATURES { feet[axis] } else { trajectory[axis] }))
    };
    let (queries, mut found): (Vec<Features>, [Vec<_>; 2]) = ((0..500).map(|_| query()).collect(), Default::default());
    let (rows, [searched, brute]): (Vec<Features>, _) = (entries.iter().map(|entry| entry.0).collect(), &mut found);
    let scan = |query: &Features| rows.iter().zip(0..).map(|(row, entry)| (query.distance(row), entry)).min();
    compare(
        &format!("500 searches of {} entries", entries.len()),
        "brute force",
        || *searched = queries.iter().map(|query| set.search(query, u32::MAX).map(|found| found.playhead)).collect(),
        || *brute = queries.iter().map(|query| scan(query).map(|(_, entry): (u32, usize)| entries[entry].1)).collect(),
    );
    if found[0] == found[1] { Ok(()) } else { Err("the search and brute force differ".into()) }
}

/// A row for each rig, with the worst of each figure.
fn judge(
    name: &str,
    is_held_out: bool,
    animations: Option<AnimationSet>,
    rigs: &[(&str, FigureRig)],
) -> Result<(), Failure> {
    for &(rig_name, rig) in rigs {
        let puppet = Puppet { animations, ..Puppet::of(rig)? };
        let runs = MANEUVERS.into_iter().flat_map(|maneuver| SPEEDS.map(|speed| (maneuver, speed)));
        let rows: Vec<[f32; 5]> = runs
            .flat_map(|(maneuver, speed)| {
                RATES.map(|hz| maneuvers::figures(Setup::default().at(hz), puppet, maneuver, speed))
            })
            .collect();
        let within = rows.iter().filter(|row| row.iter().zip(LIMITS).all(|(figure, limit)| *figure <= limit)).count();
        let worst: Vec<String> =
            (0..FIGURES.len()).map(|at| format!("{:.1}", rows.iter().map(|row| row[at]).fold(0.0, f32::max))).collect();
        println!("{name},{is_held_out},{rig_name},{},{within},{}", rows.len(), worst.join(","));
    }
    Ok(())
}
