//! Drives a character over the built-in course or an OBJ level, with a figure on it.

mod journey;
mod options;
mod replay;
mod report;

use clamber::{Axes, CharacterConfig, Vec3};
use options::Options;
use report::Report;
use std::path::Path;
use std::process::ExitCode;
use testbed::bot::{Bot, Turn};
use testbed::keys::Hold;
use testbed::posing::{Capture, Player};
use testbed::{Rig, Setup, course, obj};

type Failure = Box<dyn std::error::Error>;

/// How long a level given with no holds is roamed, in seconds.
const DEFAULT_ROAM: f64 = 60.0;

fn main() -> ExitCode {
    match Options::from_arguments().and_then(|options| run(&options)) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &std::io::Error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<(), Failure> {
    if let Some(path) = &options.replay {
        return replay::play(path);
    }
    let usual = if options.level.is_none() { course::config() } else { CharacterConfig::default() };
    let config = options.config.as_deref().map(load_config).transpose()?.unwrap_or(usual);
    let level = match &options.level {
        Some(path) => obj::load_level(path).map_err(|error| format!("{}: {error}", path.display()))?,
        None => course::level(),
    };
    let mut bot = Bot::new(&level, options.roam.unwrap_or(0));
    let mut rig = Setup { config, hz: options.hz, ..Setup::default() }.load(level);
    rig.faults = Some(Vec::new());

    let load_clip = |path: &Path| Capture::load(path).map_err(|error| format!("{}: {error}", path.display()));
    let clip = options.clip.as_deref().map(load_clip).transpose()?;
    let is_scripted = !options.hold.is_empty() || clip.is_some() || options.goto.is_some();
    let is_tour = options.level.is_none() && options.start.is_none() && options.roam.is_none() && !is_scripted;
    let mut report = Report::new(options, &rig, is_scripted || is_tour)?;
    if is_tour {
        tour(&mut rig, &mut report)?;
    } else if let Some(clip) = clip {
        let (mut player, first) = Player::start(clip, &mut rig, options.start.unwrap_or_default(), options.heading())?;
        report.posed_frame(&rig, &first)?;
        while let Some(posed) = player.step(&mut rig) {
            report.posed_frame(&rig, &posed?)?;
        }
    } else if is_scripted {
        rig.teleport(options.start.unwrap_or_default(), options.heading());
        report.frame(&mut rig, true)?;
        play(&mut rig, &options.hold, &mut report)?;
        if let Some(goal) = options.goto {
            let journey = journey::go(&mut rig, goal, &mut report);
            return report.finish(&rig).and(journey);
        }
    } else {
        if let Some(start) = options.start {
            rig.teleport(start, options.heading());
            bot.start_here(&rig);
            report.frame(&mut rig, true)?;
        }
        roam(&mut rig, &mut bot, options.seconds.unwrap_or(DEFAULT_ROAM), &mut report)?;
    }
    report.finish(&rig)
}

fn load_config(path: &Path) -> Result<CharacterConfig, Failure> {
    let text = std::fs::read(path)
        .map(|bytes| testbed::text::decode(&bytes))
        .map_err(|error| format!("{}: {error}", path.display()))?;
    let config: CharacterConfig = toml::from_str(&text).map_err(|error| {
        let line = error
            .span()
            .map_or(String::new(), |span| format!(", line {}", text[..span.start].matches('\n').count() + 1));
        format!("{}{line}: {}", path.display(), error.message().trim_end().replace('\n', " "))
    })?;
    if config.body.axes != Axes::Y_UP {
        return Err(format!("{}: `body.axes` must be the default here, as levels have +Y up", path.display()).into());
    }
    Ok(config)
}

fn tour(rig: &mut Rig, report: &mut Report) -> Result<(), Failure> {
    for (index, station) in course::stations().into_iter().enumerate() {
        report.say(format_args!("\n{} ({})", station.name, station.script))?;
        rig.now.time += if index > 0 { 1.0 / f64::from(rig.setup.hz) } else { 0.0 };
        rig.teleport(station.start, Vec3::NEG_Z);
        report.frame(rig, true)?;
        play(rig, &Hold::script(station.script), report)?;
    }
    Ok(())
}

fn play(rig: &mut Rig, holds: &[Hold], report: &mut Report) -> Result<(), Failure> {
    let hz = rig.setup.hz;
    holds.iter().flat_map(|hold| hold.inputs(hz)).try_for_each(|input| {
        rig.step(&input);
        report.frame(rig, false)
    })
}

fn roam(rig: &mut Rig, bot: &mut Bot, seconds: f64, report: &mut Report) -> Result<(), Failure> {
    let (dt, mut tenths_done) = (1.0 / rig.setup.hz, 0.0);
    while rig.now.time < seconds - 0.5 * f64::from(dt) {
        let turn = bot.play(rig, dt)?;
        report.frame(rig, matches!(turn, Turn::Respawned))?;
        if (10.0 * rig.now.time / seconds).floor() > tenths_done {
            tenths_done += 1.0;
            report.say(format_args!("roamed {:.0} of {seconds} s", rig.now.time))?;
        }
    }
    Ok(())
}
