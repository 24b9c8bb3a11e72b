//! Roams many levels and seeds against the oracle, and lists every fault.

use clamber::{
    BehaviorTable, CharacterInput, Figure, FigureInput, FigureRig, FigureWeights, FootIkConfig, FootIkSolver, Nearby,
    Observed,
};
use clap::Parser;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use testbed::audit::Fault;
use testbed::bot::{Bot, Turn};
use testbed::gait::{self, Gait};
use testbed::imperfect::{Imperfect, flaw};
use testbed::posing::Puppet;
use testbed::throng::Throng;
use testbed::{Level, Random, Rig, Setup, acrobat, configs, generated, hazards, obj, trace, yard};

const MAX_CROWD: u64 = 24;
/// The shortest run of a crowd, in seconds: two bot lifetimes.
const MIN_SECONDS: f64 = 60.0;

/// Roams levels with the bot, and exits with 1 if the oracle finds any fault.
#[derive(Parser)]
struct Options {
    /// OBJ files, or the generated levels `boulders`, `moving`, `fast`, `thin`, `harbour`, `street`, `barge`, `course`,
    /// `yard` and `crowd`. In the last, from 2 to 24 solid characters share the run's time.
    #[arg(required = true)]
    levels: Vec<String>,
    /// How many seeds to run on each.
    #[arg(long, default_value_t = 10)]
    seeds: u64,
    /// The first seed.
    #[arg(long, default_value_t = 1)]
    from: u64,
    /// How long each run is.
    #[arg(long, default_value_t = 300.0)]
    seconds: f64,
    /// The frame rates to run at.
    #[arg(long, value_delimiter = ',', default_value = "20,30,60,144,240")]
    hz: Vec<f32>,
    /// Keep every frame the same length. Otherwise they vary by 30%, with a hitch now and then.
    #[arg(long)]
    even: bool,
    /// Keep the default config and still air. Otherwise every even seed has a random config, gusts, impulses and a
    /// grappling hook, and every third has changes of gravity and long falls. Every other pair has an animation set, with
    /// one-shots, limbs that the game keeps, and points to look at, aim at and hold.
    #[arg(long)]
    plain: bool,
    /// Audit only the body: skip the rollback replay, foot IK and the figure. It finds the same body faults, and is
    /// quicker.
    #[arg(long)]
    body_only: bool,
    /// Use a host with early hits, rough depths and solid insides.
    #[arg(long)]
    imperfect: bool,
    /// Write each run's level and trace into this folder.
    #[arg(long)]
    traces: Option<PathBuf>,
}

/// Per mode, for each frame: the casts made, and the casts and gathers that reach the host through a `Nearby` cache.
type Counts = BTreeMap<&'static str, Vec<[u32; 2]>>;
type Failure = Box<dyn std::error::Error>;

fn main() -> Result<ExitCode, Failure> {
    let options = Options::parse();
    let (mut counts, mut faults) = (Counts::new(), BTreeMap::<&str, u32>::new());
    for name in &options.levels {
        for seed in options.from..options.from + options.seeds {
            for &hz in &options.hz {
                for fault in roam(&options, name, seed, hz, &mut counts)? {
                    println!("{name}, seed {seed}, {hz} Hz: {fault}");
                    *faults.entry(fault.kind).or_default() += 1;
                }
            }
        }
    }
    let frames: usize = counts.values().map(Vec::len).sum();
    println!("mode     share  casts: median  p99  most  to the host: median  p99  most");
    for (mode, counts) in &mut counts {
        print!("{mode:7} {:5.1}%", 100.0 * counts.len() as f32 / frames as f32);
        for (kind, width) in [14, 20].into_iter().enumerate() {
            counts.sort_unstable_by_key(|count| count[kind]);
            let [median, p99, most] = [50, 99, 100].map(|percent| counts[(counts.len() - 1) * percent / 100][kind]);
            print!(" {median:width$} {p99:4} {most:5}");
        }
        println!();
    }
    let tremors = faults.remove(testbed::audit::TREMOR).unwrap_or(0);
    println!("{frames} frames, {tremors} tremors, faults: {faults:?}");
    Ok(ExitCode::from(u8::from(!faults.is_empty())))
}

fn roam(options: &Options, name: &str, seed: u64, hz: f32, counts: &mut Counts) -> Result<Vec<Fault>, Failure> {
    let level = match name {
        "boulders" => generated::boulder_field(seed),
        "moving" => generated::moving_blocks(seed),
        "fast" => hazards::fast_movers(seed),
        "thin" => hazards::thin_things(seed),
        "harbour" => testbed::harbour::level(seed),
        "street" => testbed::town::street(seed),
        "barge" => testbed::town::moving_street(seed),
        "yard" => yard::level(seed),
        "crowd" => yard::still_level(seed),
        "course" => testbed::course::level(),
        path => obj::load_level(path.as_ref()).map_err(|error| format!("{path}: {error}"))?,
    };
    let mut csv = None;
    if let Some(folder) = &options.traces {
        let stem =
            folder.join(format!("{}-{seed}-{hz}", PathBuf::from(name).file_stem().unwrap_or_default().display()));
        std::fs::write(stem.with_extension("obj"), obj::write(&level))?;
        writeln!(
            csv.insert(std::io::BufWriter::new(std::fs::File::create(stem.with_extension("csv"))?)),
            "{}",
            trace::HEADER
        )?;
    }
    let count = if name == "crowd" { MAX_CROWD - seed * 7 % (MAX_CROWD - 1) } else { 1 };
    let (setups, mut bots): (Vec<_>, Vec<_>) =
        (0..count).map(|index| setup_and_bot(options, &level, seed, index, hz)).unzip();
    let mut throng = if count > 1 { Throng::new(setups, &level) } else { Throng::alone(setups[0], &level) };
    let mut figures = Vec::new();
    for rig in &mut throng.rigs {
        figures.push((Gait::default(), gait::solver(FootIkConfig::default()), Puppet::new(rig)?.figure, Nearby::new()));
        rig.faults = Some(Vec::new());
    }
    let (mut rng, seconds) =
        (fastrand::Rng::with_seed(seed), (options.seconds / count as f64).max(MIN_SECONDS.min(options.seconds)));
    while throng.rigs[0].now.time < seconds {
        let dt = match options.even {
            true => 1.0 / hz,
            false if rng.u32(..500) == 0 => rng.between(0.1, 0.4),
            false => rng.between(0.7, 1.3) / hz,
        };
        for (index, (bot, legs)) in bots.iter_mut().zip(&mut figures).enumerate() {
            let rig = throng.turn_of(index);
            let turn = bot.play(rig, dt)?;
            let host_queries = Cell::new(0);
            if let (Turn::Played(input), false) = (turn, options.body_only) {
                let checked = check_replay(rig, bot, &input, dt, legs, &host_queries);
                rig.report(checked);
            }
            counts.entry(rig.now.mode.name()).or_default().push([rig.now.queries, host_queries.get()]);
            let has_respawned = matches!(turn, Turn::Respawned);
            csv.iter_mut().filter(|_| index == 0).try_for_each(|csv| trace::write_row(csv, &rig.now, has_respawned))?;
            throng.show(index, if has_respawned { 0.0 } else { dt.min(clamber::MAX_DT) });
        }
    }
    let faults = throng.rigs.into_iter().flat_map(|rig| rig.faults).flatten();
    Ok(faults.chain(bots.into_iter().flat_map(|bot| bot.tremors)).collect())
}

/// The setup and the bot for the character at `index` in a run.
fn setup_and_bot(options: &Options, level: &Level, seed: u64, index: u64, hz: f32) -> (Setup, Bot) {
    let (bot_seed, rng) = (seed + (index << 20), fastrand::Rng::with_seed);
    let (mut bot, mut setup, config_seed) =
        (Bot::new(level, bot_seed), Setup::default().at(hz), bot_seed << 32 | u64::from(hz.to_bits()));
    if !options.plain && seed.is_multiple_of(2) {
        (setup.config, bot.weather) = (configs::random(config_seed), Some(rng(!config_seed)));
    }
    bot.upheaval = (!options.plain && seed.is_multiple_of(3)).then(|| rng(config_seed ^ 1));
    if !options.plain && (seed / 2) % 2 == 1 {
        let person = FigureRig::human(&setup.config.body.axes, setup.config.body.capsule.height);
        bot.repertoire = person.ok().map(|person| (rng(config_seed ^ 2), acrobat::set(), person));
    }
    bot.errands = Some(rng(bot_seed));
    if options.imperfect {
        setup.host = Imperfect::<{ flaw::ALL & !flaw::ONE_SIDED }>::boxed;
    }
    (setup, bot)
}

/// Rolls the last frame back, replays it through a `Nearby` cache, and runs foot IK and a figure on it. Checks that the
/// result is identical and that nothing allocates; the bot and the audit do allocate, so they are left out.
/// `host_queries` receives the number of the body's queries that reached the host.
fn check_replay(
    rig: &mut Rig,
    bot: &Bot,
    input: &CharacterInput,
    dt: f32,
    (gait, feet, figure, nearby): &mut (Gait, FootIkSolver, Figure, Nearby),
    host_queries: &Cell<u32>,
) -> Result<(), Fault> {
    let (now, mut is_same, mut are_feet_finite, mut is_posed) = (rig.now, false, false, false);
    let ((mut copy, mut grapple), original_grapple) = (rig.before, rig.grapple);
    let legs = gait.step(now.output.speed.min(9.0), dt).map(|leg| leg.transformed(&now.output.root));
    let set = bot.repertoire.as_ref().map(|(_, set, _)| *set);
    let figure_input = set.map_or(now.output.figure_input(), |_| {
        with_random_targets(now.output.figure_input().with_one_shot(bot.one_shot), now.time)
    });
    let allocations = rig.with_world(|world, original| {
        allocation_counter::measure(|| {
            let queries = Cell::new(0);
            let world = &nearby.over(Observed::new(world, |_| queries.update(|count| count + 1)));
            is_same = copy.update_with_moves(world, &BehaviorTable::EMPTY, &mut [&mut grapple], input, dt)
                == Ok(now.output)
                && (copy, grapple) == (*original, original_grapple);
            host_queries.set(queries.get());
            let solved = feet.update(world, &now.output.foot_ik_input(legs), dt);
            are_feet_finite = solved
                .is_ok_and(|solved| solved.feet.iter().all(|foot| (foot.thigh * foot.shin * foot.foot).is_finite()));
            let pose = |figure: &mut Figure| match &set {
                Some(set) => figure.update_with_animations(world, set, &figure_input, dt),
                None => figure.update(world, &figure_input, dt),
            };
            let (again, posed) = (pose(&mut { *figure }), pose(figure));
            // NaN != NaN, so this also checks that the pose has none.
            is_posed = posed.is_ok() && posed == again;
        })
    });
    let checks = [
        (is_same, "diverged", "when played again"),
        (are_feet_finite, "invalid", "foot IK"),
        (is_posed, "invalid", "figure"),
        (allocations.count_total == 0, "allocated", "memory"),
    ];
    checks.into_iter().find(|check| !check.0).map_or(Ok(()), |(_, kind, detail)| Err(Fault::new(&now, kind, detail)))
}

/// Adds random look, aim and hand targets and limb weights, which change every second.
fn with_random_targets(mut input: FigureInput, time: f64) -> FigureInput {
    let mut rng = fastrand::Rng::with_seed(time as u64);
    let mut point = || (rng.u8(..3) == 0).then(|| input.root.position + rng.direction() * rng.between(0.0, 3.0));
    (input.look_at, input.aim_at, input.hand_targets) = (point(), point(), [point(), point()]);
    let [arm, leg, spine] = [(); 3].map(|()| f32::from(rng.u8(..4) > 0));
    input.with_weights(FigureWeights::default().with_left_arm(arm).with_right_leg(leg).with_spine(spine))
}
