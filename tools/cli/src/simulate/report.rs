//! The timeline, the summary, and the files that a run writes.

use super::options::Options;
use crate::Failure;
use crate::files::create;
use crate::model::Model;
use crate::picture::{self, Shot, Shots, View};
use clamber::{Event, Mode, Refusal};
use clamber_sandbox::filming::CameraAudit;
use clamber_sandbox::posing::{self, Posed, Puppet};
use clamber_sandbox::{Rig, trace};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};

pub struct Report<'a> {
    options: &'a Options,
    shots: Option<Shots>,
    trace: Option<BufWriter<File>>,
    shows_timeline: bool,
    pose: Option<BufWriter<File>>,
    camera: Option<(CameraAudit, BufWriter<File>)>,
    puppet: Puppet<'a>,
    model: Option<&'a Model>,
    last: Option<(Mode, Option<Refusal>)>,
    frames: BTreeMap<&'static str, u64>,
    moves: BTreeMap<String, u64>,
    queries: u64,
    footsteps: u64,
    largest_foot_offset: f32,
}

impl<'a> Report<'a> {
    pub fn new(
        options: &'a Options,
        rig: &Rig,
        puppet: Puppet<'a>,
        model: Option<&'a Model>,
        shows_timeline: bool,
    ) -> Result<Self, Failure> {
        let mut trace = options.trace.as_deref().map(create).transpose()?;
        trace.iter_mut().try_for_each(|file| writeln!(file, "{}", trace::HEADER))?;
        let mut pose = options.pose.as_deref().map(create).transpose()?;
        pose.iter_mut().try_for_each(|file| posing::write_header(file, options.clip.is_some()))?;
        let mut camera = options.camera.as_deref().map(create).transpose()?;
        camera.iter_mut().try_for_each(|file| writeln!(file, "time,x,y,z"))?;
        let (frames, moves) = (BTreeMap::new(), BTreeMap::new());
        Ok(Self {
            options,
            shots: options.picture.as_ref().map(|path| match picture::is_film(path) {
                true => Shots::film(options.picture_times),
                false => Shots::new(options.picture_times, options.picture_frames),
            }),
            trace,
            shows_timeline,
            pose,
            camera: camera.map(|file| CameraAudit::new(rig).map(|film| (film, file))).transpose()?,
            puppet,
            model,
            last: None,
            frames,
            moves,
            queries: 0,
            footsteps: 0,
            largest_foot_offset: 0.0,
        })
    }

    pub fn say(&self, line: std::fmt::Arguments) -> Result<(), Failure> {
        Ok(writeln!(std::io::stdout(), "{line}")?)
    }

    /// Poses the figure on the rig's latest frame, and records that frame.
    pub fn frame(&mut self, rig: &mut Rig, teleported: bool) -> Result<(), Failure> {
        let posed = self.puppet.pose(rig, teleported)?;
        self.posed_frame(rig, &posed)
    }

    /// The same, for a figure that is already posed.
    pub fn posed_frame(&mut self, rig: &mut Rig, posed: &Posed) -> Result<(), Failure> {
        let (now, teleported) = (rig.now, posed.is_first);
        let is_respawn = teleported && self.last.is_some();
        self.trace.iter_mut().try_for_each(|file| trace::write_row(file, &now, is_respawn))?;
        *self.frames.entry(now.mode.name()).or_default() += 1;
        self.queries += u64::from(now.queries);
        if let Some((film, file)) = &mut self.camera {
            let eye = film.shoot(rig, teleported)?.pose.position;
            writeln!(file, "{:.6},{},{},{}", now.time, eye.x, eye.y, eye.z)?;
        }

        let legs_only = self.options.clip.is_some();
        self.pose.iter_mut().try_for_each(|file| posing::write_row(file, posed, is_respawn, legs_only))?;
        if let Some(shots) = &mut self.shots {
            shots.offer(Shot { posed: *posed, facing: now.facing });
        }
        for foot in posed.feet.feet {
            self.footsteps += u64::from(foot.footstep.is_some_and(|step| step.planted));
            self.largest_foot_offset = self.largest_foot_offset.max(foot.offset.y.abs());
        }

        let mut notes: Vec<String> = now.output.events.iter().map(describe).collect();
        for event in &now.output.events {
            if let Event::Began(kind) = event {
                *self.moves.entry(format!("{kind:?}")).or_default() += 1;
            }
        }
        let (refusal, last) = (now.output.climb.refusal, self.last.replace((now.mode, now.output.climb.refusal)));
        notes.extend(
            refusal.filter(|_| last.is_none_or(|last| last.1 != refusal)).map(|why| format!("refused: {why:?}")),
        );
        if self.shows_timeline && (teleported || !notes.is_empty() || last.is_none_or(|last| last.0 != now.mode)) {
            let mode = now.mode.name();
            self.say(format_args!("{:8.2} s  {mode:7}  {:6.2}  {}", now.time, now.feet, notes.join(", ")))?;
        }
        Ok(())
    }

    pub fn finish(mut self, rig: &Rig) -> Result<(), Failure> {
        self.trace.iter_mut().chain(&mut self.pose).try_for_each(BufWriter::flush)?;
        let total = self.frames.values().sum::<u64>() as f64;
        let mode_percentages: Vec<String> =
            self.frames.iter().map(|(mode, &count)| format!("{mode} {:.0}%", 100.0 * count as f64 / total)).collect();
        let moves: Vec<String> = self.moves.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
        let faults = rig.faults.as_deref().unwrap_or_default();
        self.say(format_args!(
            "\n{total} frames at {} Hz, ending in {} at {:.2}",
            rig.setup.hz,
            rig.now.mode.name(),
            rig.now.feet
        ))?;
        self.say(format_args!("time:     {}", mode_percentages.join(", ")))?;
        self.say(format_args!("moves:    {}", if moves.is_empty() { "none".into() } else { moves.join(", ") }))?;
        self.say(format_args!(
            "foot IK:  {} footsteps, lifted or lowered by up to {:.2} m",
            self.footsteps, self.largest_foot_offset
        ))?;
        self.say(format_args!("queries:  {:.1} a frame, the figure aside", self.queries as f64 / total))?;
        if let Some((film, mut file)) = self.camera.take() {
            file.flush()?;
            self.say(format_args!("camera:   {}", film.flaws))?;
        }
        self.say(format_args!("faults:   {}", faults.len()))?;
        faults.iter().take(10).try_for_each(|fault| self.say(format_args!("  {fault}")))?;
        self.save_picture(rig)
    }

    fn save_picture(&mut self, rig: &Rig) -> Result<(), Failure> {
        let Some((path, shots)) = self.options.picture.as_ref().zip(self.shots.take()) else { return Ok(()) };
        // Holds are rounded to whole frames, so a run can end a little before their sum.
        let end = rig.now.time + (1 + self.options.hold.len()) as f64 / f64::from(rig.setup.hz);
        if let Some([_, to]) = self.options.picture_times.filter(|&[_, to]| to > end) {
            return Err(format!("--picture-times: {to} is out of range: the run ends at {:.2} s", rig.now.time).into());
        }
        let shots = shots.chosen();
        let [Some(first), Some(last)] = [shots.first(), shots.last()].map(|shot| Some(shot?.posed.time)) else {
            return Err("--picture: the run has no frames".into());
        };
        let mut views: Vec<View> = Vec::new();
        for view in &self.options.picture_views {
            views.extend((!views.contains(view)).then_some(view));
        }
        picture::save(path, &rig.level, &shots, &views, self.model, rig.setup.config.body.capsule.height)?;
        self.say(format_args!("picture:  {}, from {first:.2} to {last:.2} s", path.display()))
    }
}

fn describe(event: &Event) -> String {
    match event {
        Event::Began(kind) => format!("began: {kind:?}"),
        Event::Released(reason) => format!("released: {reason:?}"),
        Event::Landed { speed, .. } => format!("landed at {speed:.1} m/s"),
        Event::Pivoted { angle, .. } => format!("pivoted by {:.0} degrees", angle.to_degrees()),
        other => format!("{other:?}").to_lowercase(),
    }
}
