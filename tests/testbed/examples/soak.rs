//! Roams many levels and seeds against the oracle, and lists every fault.

use clap::Parser;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use testbed::bot::{Bot, Turn};
use testbed::{Level, Piece, Random, Setup, generated, obj, trace};

/// Roams levels with the bot, and exits with 1 if the oracle finds any fault.
#[derive(Parser)]
struct Options {
    /// OBJ files, or the generated levels `boulders`, `moving` and `course`.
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
    #[arg(long, value_delimiter = ',', default_value = "30,120")]
    hz: Vec<f32>,
    /// Vary each frame's length, with a hitch now and then.
    #[arg(long)]
    uneven: bool,
    /// Write each run's level and trace into this folder.
    #[arg(long)]
    traces: Option<PathBuf>,
}

/// The number of queries on each frame, by mode.
type Counts = BTreeMap<&'static str, Vec<u32>>;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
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
    println!("mode     share  queries: median  p99  most");
    for (mode, counts) in &mut counts {
        counts.sort_unstable();
        let [median, p99, most] = [50, 99, 100].map(|percent| counts[(counts.len() - 1) * percent / 100]);
        println!("{mode:7} {:5.1}% {median:16} {p99:4} {most:5}", 100.0 * counts.len() as f32 / frames as f32);
    }
    let tremors = faults.remove(testbed::audit::TREMOR).unwrap_or(0);
    println!("{frames} frames, {tremors} tremors, faults: {faults:?}");
    Ok(ExitCode::from(u8::from(!faults.is_empty())))
}

fn roam(
    options: &Options,
    name: &str,
    seed: u64,
    hz: f32,
    counts: &mut Counts,
) -> Result<Vec<testbed::audit::Fault>, Box<dyn std::error::Error>> {
    let level = match name {
        "boulders" => generated::boulder_field(seed),
        "moving" => generated::moving_blocks(seed),
        "course" => testbed::course::level(),
        path => Level::new([Piece::mesh(obj::load(path.as_ref()).map_err(|error| format!("{path}: {error}"))?)]),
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
    let (mut bot, mut rng) = (Bot::new(&level, seed), fastrand::Rng::with_seed(seed));
    let mut rig = Setup::default().at(hz).load(level);
    rig.faults = Some(Vec::new());
    while rig.now.time < options.seconds {
        let dt = match options.uneven {
            true if rng.u32(..500) == 0 => rng.between(0.1, 0.4),
            true => rng.between(0.7, 1.3) / hz,
            false => 1.0 / hz,
        };
        let is_respawn = matches!(bot.play(&mut rig, dt)?, Turn::Respawned);
        counts.entry(trace::mode_name(rig.now.mode)).or_default().push(rig.now.queries);
        csv.iter_mut().try_for_each(|csv| trace::write_row(csv, &rig.now, is_respawn))?;
    }
    Ok(rig.faults.into_iter().flatten().chain(bot.tremors).collect())
}
