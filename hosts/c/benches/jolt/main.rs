//! clamber beside Jolt's `CharacterVirtual`, in alternating rounds in one process. `hosts/c/jolt/bench.sh` builds and
//! runs it.
//!
//! Times are for one step of one of 200 capsules. An argument keeps only the rows that end in it.

mod peer;

use clamber::{
    Body, BodyConfig, Character, CharacterConfig, CharacterInput, Figure, Mover, MoverConfig, MoverInput, Nearby,
    ParryWorld, Vec3,
};
use clamber_c::{ClamberNearby, ClamberWorld, with_world};
use peer::Peer;
use std::hint::black_box;
use std::time::Instant;
use testbed::crowd::{self, CROWD, DT, FRAMES, SETTLING, SPEED, STEP_HEIGHT, Start};
use testbed::generated::{rolling_terrain, scattered_boxes};
use testbed::{ParryHost, obj};

type Failure = Box<dyn std::error::Error>;

const ROUNDS: usize = 15;
/// How far the two crowds' mean distances may differ, as a fraction. They slide along walls a little differently.
const AS_FAR: f32 = 0.15;

/// Microseconds for a step, and the mean distance that was walked.
type Round = (f64, f32);

/// `step` advances the whole crowd by a frame, and writes where their soles are.
fn round(mut step: impl FnMut(&mut [Vec3])) -> Round {
    let mut soles = [Vec3::ZERO; CROWD];
    (0..SETTLING).for_each(|_| step(&mut soles));
    let (from, began) = (soles, Instant::now());
    (0..FRAMES).for_each(|_| step(&mut soles));
    let time = began.elapsed().as_secs_f64() * 1e6 / (CROWD * FRAMES) as f64;
    (time, from.iter().zip(soles).map(|(from, to)| from.distance(to)).sum::<f32>() / CROWD as f32)
}

fn body() -> BodyConfig {
    BodyConfig::default().with_step_height(STEP_HEIGHT)
}

/// `step` updates one mover, with whatever `cache` made for it.
fn movers<Cache>(
    starts: &[Start],
    cache: impl Fn() -> Cache,
    step: impl Fn(&mut Mover, &MoverInput, &mut Cache) -> Vec3,
) -> Round {
    let (body, config) = (body(), MoverConfig::default().with_run_speed(SPEED));
    let walker = |&(feet, way): &Start| {
        let mover = Mover::new(body, config, Body::standing(&body, feet, way)).expect("valid");
        (mover, MoverInput::default().with_movement(way), cache())
    };
    let mut crowd: Vec<_> = starts.iter().map(walker).collect();
    round(|soles| {
        for ((mover, input, cache), soles) in crowd.iter_mut().zip(soles) {
            *soles = step(mover, input, cache);
        }
    })
}

fn on_parry(world: &ParryWorld, starts: &[Start]) -> Round {
    movers(starts, || (), |mover, input, ()| black_box(mover.update(world, input, DT)).expect("valid").root.position)
}

fn through_nearby(world: &ParryWorld, starts: &[Start]) -> Round {
    movers(starts, Nearby::new, |mover, input, nearby| {
        black_box(mover.update(&nearby.over(world), input, DT)).expect("valid").root.position
    })
}

/// Through the C interface's callbacks, as a game's are called.
fn on_jolt(world: ClamberWorld, starts: &[Start]) -> Round {
    movers(
        starts,
        || ClamberNearby { words: [0; _] },
        |mover, input, nearby| {
            let world = ClamberWorld { nearby, ..world };
            // SAFETY: the peer's adapter made these callbacks, and outlives the round.
            black_box(unsafe { with_world(&world, |world| mover.update(world, input, DT)) })
                .expect("valid")
                .root
                .position
        },
    )
}

/// A whole frame: the character, with climbing on, and its procedural figure, through a `Nearby`.
fn figures(world: &ParryWorld, starts: &[Start]) -> Round {
    let config = CharacterConfig::default().with_body(body());
    let rig = clamber::FigureRig::human(&config.body.axes, config.body.capsule.height).expect("valid");
    let walker = |&(feet, way): &Start| {
        let input = CharacterInput::default().with_movement(way * SPEED / config.mover.run_speed);
        (
            Character::new(config, feet).expect("valid"),
            Figure::new(rig, Default::default()).expect("valid"),
            input,
            Nearby::new(),
        )
    };
    let mut crowd: Vec<_> = starts.iter().map(walker).collect();
    round(|soles| {
        for ((character, figure, input, nearby), soles) in crowd.iter_mut().zip(soles) {
            let world = &nearby.over(world);
            let output = character.update(world, input, DT).expect("valid");
            black_box(figure.update(world, &output.figure_input(), DT)).expect("valid");
            *soles = output.root.position;
        }
    })
}

fn main() -> Result<(), Failure> {
    let Some(library) = std::env::var_os("CLAMBER_JOLT_PEER") else {
        println!("jolt: skipped, as it is run by hosts/c/jolt/bench.sh");
        return Ok(());
    };
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let rounds = if std::env::args().any(|argument| argument == "--bench") { ROUNDS } else { 1 };
    let mut scenes = vec![("terrain", rolling_terrain()), ("boxes", scattered_boxes())];
    match testbed::data_path("levels/dungeon.obj") {
        Some(path) => scenes.push(("dungeon", obj::load_level(&path)?)),
        None => eprintln!("dungeon: skipped, as CLAMBER_DATA does not name the folder with the levels"),
    }

    println!("scene,clamber_us,jolt_us");
    for (scene, level) in scenes {
        let (world, peer) = (ParryHost::new(&level).world, Peer::load(&library, &level, &body())?);
        let starts =
            if scene == "dungeon" { crowd::starts_indoors(&level, &world) } else { crowd::starts(&world, CROWD, 55.0) };
        let mut rows: Vec<(String, Box<dyn Fn() -> Round>)> = vec![
            (scene.to_owned(), Box::new(|| on_parry(&world, &starts))),
            (format!("{scene}_nearby"), Box::new(|| through_nearby(&world, &starts))),
            (format!("{scene}_on_jolt"), Box::new(|| on_jolt(peer.world, &starts))),
        ];
        if scene == "terrain" {
            rows.push(("terrain_whole_frame".to_owned(), Box::new(|| figures(&world, &starts))));
        }
        for (row, ours) in rows.iter().filter(|(row, _)| row.ends_with(&filter)) {
            let pairs: Vec<[Round; 2]> = (0..rounds).map(|_| [ours(), round(peer.walk(&starts))]).collect();
            let [(_, walked), (_, peer_walked)] = pairs[0];
            if (walked / peer_walked - 1.0).abs() > AS_FAR || peer_walked < 0.5 * SPEED * DT * FRAMES as f32 {
                return Err(format!("{row}: our crowd walked {walked} m, and Jolt's {peer_walked} m").into());
            }
            let [ours, jolts] = [0, 1].map(|side| crowd::median(pairs.iter().map(|pair| pair[side].0)));
            println!("{row},{ours:.2},{jolts:.2}");
        }
    }
    Ok(())
}
