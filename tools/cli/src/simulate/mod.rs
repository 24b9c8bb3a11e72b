//! `clamber simulate`: drives a character over the built-in course or an OBJ level, with a figure on it.

mod journey;
mod options;
mod replay;
mod report;

pub use options::Options;

use crate::Failure;
use crate::animations;
use crate::files::{self, about};
use crate::model::Model;
use crate::progress::Progress;
use clamber::{AnimationSet, Axes, CharacterConfig, Vec3};
use clamber_sandbox::bot::{Bot, Turn};
use clamber_sandbox::keys::Hold;
use clamber_sandbox::posing::{Capture, Player, Puppet};
use clamber_sandbox::{Rig, Setup, course, obj, text};
use report::Report;
use std::path::Path;

/// How long the bot plays when there is no `--hold` or `--seconds`, in seconds.
const DEFAULT_ROAM_TIME: f64 = 60.0;

pub fn run(options: &Options) -> Result<(), Failure> {
    if let Some(path) = &options.replay {
        return replay::play(path);
    }
    let clips = animations::files_in(&options.animations)?;
    let inputs = options.inputs().into_iter().chain(clips.iter().map(|file| ("an --animations file", file.as_path())));
    files::check_outputs(&inputs.collect::<Vec<_>>(), &options.outputs())?;
    let baked = (!clips.is_empty()).then(|| animations::load_set(&clips)).transpose()?;
    let loading = Progress::start("loading");
    let default_config = if options.level.is_none() { course::config() } else { CharacterConfig::default() };
    let config = options.config.as_deref().map(load_config).transpose()?.unwrap_or(default_config);
    let level = match &options.level {
        Some(path) => obj::load_level(path).map_err(about(path))?,
        None => course::level(),
    };
    let mut bot = Bot::new(&level, options.roam.unwrap_or(0));
    let mut rig = Setup { config, hz: options.hz, ..Setup::default() }.load(level);
    rig.faults = Some(Vec::new());
    let load_clip = |path: &Path| Capture::load(path).map_err(about(path));
    let clip = options.clip.as_deref().map(load_clip).transpose()?;
    let load_model = |path: &Path| Model::load(path, config.body.capsule.height, options.picture.is_some());
    let model = options.rig.as_deref().map(load_model).transpose()?;
    let mut puppet = model.as_ref().map_or_else(|| Puppet::new(&rig), |model| Puppet::of(model.rig))?;
    puppet.animations = baked.as_deref().map(AnimationSet::new).transpose()?;
    drop(loading);

    let is_scripted = !options.hold.is_empty() || clip.is_some() || options.goto.is_some();
    let is_tour = options.level.is_none() && options.start.is_none() && options.roam.is_none() && !is_scripted;
    let mut report = Report::new(options, &rig, puppet, model.as_ref(), is_scripted || is_tour)?;
    if is_tour {
        tour(&mut rig, &mut report)?;
    } else if let Some(clip) = clip {
        let (progress, seconds) = (Progress::start("playing the clip"), f64::from(clip.duration()));
        let (mut player, first) = Player::start(clip, &mut rig, options.start.unwrap_or_default(), options.heading())?;
        report.posed_frame(&mut rig, &first)?;
        while let Some(posed) = player.step(&mut rig) {
            report.posed_frame(&mut rig, &posed?)?;
            progress.set((rig.now.time / seconds).min(1.0));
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
        roam(&mut rig, &mut bot, options.seconds.unwrap_or(DEFAULT_ROAM_TIME), &mut report)?;
    }
    report.finish(&rig)
}

fn load_config(path: &Path) -> Result<CharacterConfig, Failure> {
    let text = text::decode(&std::fs::read(path).map_err(about(path))?);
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
    let (hz, progress, start) = (rig.setup.hz, Progress::start("playing"), rig.now.time);
    let seconds: f64 = holds.iter().map(|hold| f64::from(hold.seconds)).sum();
    holds.iter().flat_map(|hold| hold.inputs(hz)).try_for_each(|input| {
        progress.set((rig.step(&input).time - start) / seconds);
        report.frame(rig, false)
    })
}

fn roam(rig: &mut Rig, bot: &mut Bot, seconds: f64, report: &mut Report) -> Result<(), Failure> {
    let (dt, progress) = (1.0 / rig.setup.hz, Progress::start("roaming"));
    while rig.now.time < seconds - 0.5 * f64::from(dt) {
        let turn = bot.play(rig, dt)?;
        report.frame(rig, matches!(turn, Turn::Respawned))?;
        progress.set(rig.now.time / seconds);
    }
    Ok(())
}
