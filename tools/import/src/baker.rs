//! Gathers clips from any number of assets, gives each a role, and writes the set.

use crate::analysis::{Piece, analyse, analyse_locomotion, is_on_foot};
use crate::asset::Asset;
use crate::error::{ImportError, at_most, malformed};
use crate::humanoid::Humanoid;
use crate::index::{self, Entry};
use crate::naming::{self, NameHints};
use crate::tag::Tag;
use crate::take::Take;
use clamber::AnimationSet;
use clamber::animation::layout::{self, Header};
use clamber::animation::{Clip, Features, Role};
use std::collections::HashMap;
use std::f32::consts::FRAC_PI_4;
use std::fmt;

/// A clip with no role in its name is used for motion matching only if this fraction of it is on foot. A clip named
/// "climb" is a cycle only if the cycle is this fraction of it.
const MIN_USABLE_FRACTION: f32 = 0.3;
/// A clip with no role in its name must also travel this many leg lengths, unless it is a moving loop.
const MIN_TRAVEL: f32 = 1.5;
/// A loop that is slower than this, in leg lengths a second, is an idle.
const IDLE_SPEED: f32 = 0.2;
/// A lip under this many leg lengths is a low mantle's: up to the chest.
const LOW_LIP: f32 = 1.55;

/// What was made of a clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipReport {
    /// Its name.
    pub name: String,
    /// The role that it was given.
    pub role: Role,
    /// Why.
    pub reason: String,
    /// Whether it loops.
    pub loops: bool,
    /// How long it was, in seconds.
    pub duration: f32,
    /// How much of that is kept.
    pub kept: f32,
    /// Its root's mean speed, in leg lengths a second.
    pub speed: f32,
    /// For a move: where in the clip it was found, in seconds.
    pub start: f32,
    /// For a timed move: its lip's height over the floor, in the file's unit.
    pub lip: Option<f32>,
}

impl fmt::Display for ClipReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, role, reason, loops, duration, kept, speed, start, lip } = self;
        write!(formatter, "{}: {}, as {reason}; ", name.escape_debug(), role.name())?;
        match loops {
            true => write!(formatter, "a loop of {kept:.2} s"),
            false if format!("{kept:.1}") == format!("{duration:.1}") => write!(formatter, "{kept:.1} s"),
            false => write!(formatter, "{kept:.1} s of {duration:.1}"),
        }?;
        if *start > 0.0 {
            write!(formatter, " (from {start:.2} s)")?;
        }
        if let Some(lip) = lip {
            return write!(formatter, " with a lip {lip:.2} high");
        }
        if *speed > IDLE_SPEED { write!(formatter, " at {speed:.1} leg lengths a second") } else { Ok(()) }
    }
}

/// A finished set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// To store, and to give to [`AnimationSet::new`].
    pub bytes: Vec<u8>,
    /// One for each clip, in the order that they were added.
    pub reports: Vec<ClipReport>,
}

#[derive(Clone, Debug)]
struct Analysed {
    report: ClipReport,
    hints: NameHints,
    is_tagged: bool,
    pieces: Vec<Piece>,
}

/// Builds an animation set. Its assets may have different skeletons.
#[derive(Clone, Debug, Default)]
pub struct Baker {
    tags: Vec<(String, Tag)>,
    clips: Vec<Analysed>,
}

impl Baker {
    /// Sets the [`Role`] or the whole [`Tag`] of clips with this name that are added from now on, overriding detection.
    pub fn tag(&mut self, name: impl Into<String>, tag: impl Into<Tag>) {
        self.tags.insert(0, (name.into(), tag.into()));
    }

    /// Adds all of an asset's clips.
    pub fn add(&mut self, asset: &Asset) -> Result<(), ImportError> {
        let humanoid = Humanoid::find(asset)?;
        let rig = humanoid.rig(1.0).map_err(malformed)?;
        let analysed = |clip| self.analyse(clip, &Take::new(asset, &humanoid, &rig, clip)?);
        let clips = asset.clips.iter().map(analysed).collect::<Result<Vec<_>, ImportError>>()?;
        self.clips.extend(clips);
        Ok(())
    }

    fn analyse(&self, clip: &crate::SampledClip, take: &Take) -> Result<Analysed, ImportError> {
        let (hints, given) = (naming::read(&clip.name), self.tags.iter().find(|(name, _)| *name == clip.name));
        let (tag, reason) = match (given, &hints.role) {
            (Some((_, tag)), _) => (tag.clone(), "it is tagged so".into()),
            (None, Some((role, word))) => (refine_role(*role, take).into(), format!("its name has \"{word}\"")),
            (None, None) => (Role::Ground.into(), "it travels on foot".into()),
        };
        tag.check(&clip.name, clip.duration)?;
        let mut pieces = analyse(take, &tag);
        if given.is_none() && hints.role.is_none() {
            let is_a_gait =
                |pieces: &Vec<Piece>| kept(pieces) >= MIN_USABLE_FRACTION * take.duration() && travels(pieces);
            pieces = pieces.ok().filter(is_a_gait).ok_or("its name says nothing, and it does not travel on foot");
        }
        let (role, reason, pieces) = match pieces {
            Ok(pieces) => (tag.role, reason, pieces),
            Err(cause) => {
                (Role::Other, cause.into(), analyse_locomotion(take.part(0..take.samples.len()), Role::Other))
            }
        };
        let (loops, kept) = (pieces.iter().any(|piece| piece.loops), kept(&pieces));
        // A one-shot in place may sway to and fro, so what counts is how far it ends from its start.
        let net_travel = || {
            pieces.iter().map(|piece| piece.mean_velocity().length() * piece.keyframes.len() as f32 / piece.rate).sum()
        };
        let travel = if role == Role::Other { net_travel() } else { travel(&pieces) };
        let speed = if kept > 0.0 { travel / kept } else { 0.0 };
        let (name, duration, start) = (clip.name.clone(), clip.duration, pieces[0].start);
        let lip = role.is_timed().then(|| -pieces[0].keyframes[0].from_lip.y * take.leg_length);
        let report = ClipReport { name, role, reason, loops, duration, kept, speed, start, lip };
        Ok(Analysed { report, hints, is_tagged: given.is_some(), pieces })
    }

    /// Chooses between clips of one kind, builds the search index, and writes the set.
    pub fn bake(&self) -> Result<Baked, ImportError> {
        if let Some((name, _)) =
            self.tags.iter().find(|(name, _)| self.clips.iter().all(|clip| clip.report.name != *name))
        {
            return Err(ImportError::UnknownClip(name.clone()));
        }
        if self.clips.is_empty() {
            return Err(ImportError::NoClips);
        }
        let reports = self.choose();
        let mut pieces: Vec<(&ClipReport, &Piece)> = reports
            .iter()
            .zip(&self.clips)
            .flat_map(|(report, clip)| clip.pieces.iter().map(move |piece| (report, piece)))
            .collect();
        pieces.sort_by_key(|(report, _)| report.role.is_for_a_move().then_some(report.role as u32));
        // Features are read from the stored keyframes, as a query's are.
        let unindexed = write(&pieces, &mut []);
        at_most("the set's size in bytes", unindexed.len(), layout::MAX_SIZE)?;
        let set = AnimationSet::new(&unindexed).map_err(malformed)?;
        let matched = pieces.iter().zip(0..).filter(|((report, _), _)| is_on_foot(report.role));
        let playheads = matched.flat_map(|((report, piece), clip)| index::playheads(clip, piece, report.role));
        let mut entries: Vec<Entry> =
            playheads.filter_map(|playhead| Some((set.features(&playhead)?, playhead))).collect();
        let bytes = write(&pieces, &mut entries);
        at_most("the set's size in bytes", bytes.len(), layout::MAX_SIZE)?;
        Ok(Baked { bytes, reports })
    }

    /// Of the clips of one kind, only the plainest are used: `Idle`, and not `Idle_Torch`.
    fn choose(&self) -> Vec<ClipReport> {
        let rank = |clip: &Analysed| (!clip.is_tagged, clip.hints.qualifiers);
        let mut best: HashMap<_, &Analysed> = HashMap::new();
        for clip in &self.clips {
            if let Some(kind) = kind_of(clip) {
                best.entry(kind)
                    .and_modify(|best| *best = if rank(clip) < rank(best) { clip } else { best })
                    .or_insert(clip);
            }
        }
        let report = |clip: &Analysed| {
            // A game may tag any number of clips for matching.
            let is_wanted = clip.is_tagged && is_on_foot(clip.report.role);
            match kind_of(clip).map(|kind| best[&kind]).filter(|&best| !(is_wanted || std::ptr::eq(best, clip))) {
                Some(best) => {
                    let reason = format!("`{}` is used for that", best.report.name.escape_debug());
                    ClipReport { role: Role::Other, reason, ..clip.report.clone() }
                }
                None => clip.report.clone(),
            }
        };
        let mut reports: Vec<ClipReport> = self.clips.iter().map(report).collect();
        for role in Role::ALL.iter().filter(|role| role.is_for_a_move()) {
            for extra in reports.iter_mut().filter(|report| report.role == *role).skip(layout::MAX_ALTERNATIVES) {
                (extra.role, extra.reason) =
                    (Role::Other, format!("{} others are used for that", layout::MAX_ALTERNATIVES));
            }
        }
        reports
    }
}

/// Clips of the same kind compete, and only the best is used.
#[derive(PartialEq, Eq, Hash)]
enum Kind {
    /// Any clip of a role that is not motion matched, or an idle loop of one that is.
    Still(Role),
    /// A moving loop, by gait and direction in eighths of a turn. `gait` is an index into the gait words, or else the
    /// speed rounded down.
    Moving { role: Role, gait: Result<usize, u32>, octant: i32 },
}

/// Refines the role from a name by the motion: "climb" may mean a cycle or a mantle, and "mantle" may be of any height.
fn refine_role(named: Role, take: &Take) -> Role {
    let loops = || analyse_locomotion(take.part(0..take.samples.len()), Role::Other)[0].loops;
    let is_low = || analyse(take, &Role::LowMantle.into()).is_ok_and(|it| it[0].keyframes[0].from_lip.y > -LOW_LIP);
    match named {
        Role::Climb
            if analyse(take, &Role::Climb.into())
                .is_ok_and(|it| it[0].duration() > MIN_USABLE_FRACTION * take.duration()) =>
        {
            named
        }
        Role::Climb | Role::HighMantle => {
            if is_low() {
                Role::LowMantle
            } else {
                Role::HighMantle
            }
        }
        Role::Hang if !loops() => Role::Other,
        _ => named,
    }
}

/// `None` for a clip that competes with no other: a take on foot that does not loop, a move, or one with no role.
fn kind_of(Analysed { report, hints, pieces, .. }: &Analysed) -> Option<Kind> {
    if !is_on_foot(report.role) {
        return (report.role != Role::Other && !report.role.is_for_a_move()).then_some(Kind::Still(report.role));
    }
    let travel = pieces.iter().find(|piece| piece.loops)?.mean_velocity();
    let octant = ((travel.x.atan2(travel.z) / FRAC_PI_4).round() as i32).rem_euclid(8);
    let (role, gait) = (report.role, hints.gait.ok_or(travel.length() as u32));
    Some(if travel.length() > IDLE_SPEED { Kind::Moving { role, gait, octant } } else { Kind::Still(role) })
}

fn kept(pieces: &[Piece]) -> f32 {
    pieces.iter().map(Piece::duration).sum()
}

/// Whether they travel far enough. A loop only has to move, as it repeats.
fn travels(pieces: &[Piece]) -> bool {
    travel(pieces) > MIN_TRAVEL
        || pieces.iter().any(|piece| piece.loops && piece.mean_velocity().length() > 2.0 * IDLE_SPEED)
}

/// The length of the root's path.
fn travel(pieces: &[Piece]) -> f32 {
    pieces.iter().flat_map(|piece| piece.keyframes.iter().map(|keyframe| keyframe.velocity.length() / piece.rate)).sum()
}

fn write(pieces: &[(&ClipReport, &Piece)], entries: &mut [Entry]) -> Vec<u8> {
    let (mut header, mut clips, mut names) =
        (Header { entries: entries.len() as u32, ..Header::default() }, Vec::new(), String::new());
    for &(ClipReport { name, role, .. }, piece) in pieces {
        let (&Piece { loops, rate, hold, .. }, frames) = (piece, piece.keyframes.len() as u32);
        let clip = Clip { name, role: *role, loops, rate, frames, hold };
        clips.extend(layout::clip_record(&clip, header.keyframes, header.names));
        names.push_str(name);
        (header.clips, header.keyframes, header.names) =
            (header.clips + 1, header.keyframes + clip.frames, names.len() as u32);
        if is_on_foot(*role) {
            index::cover(&mut header.coverage, piece, *role);
        }
    }
    let boxes = index::build_tree(entries);
    let mut bytes: Vec<u8> = header.record().chain(clips).collect();
    pieces.iter().flat_map(|(_, piece)| &piece.keyframes).for_each(|keyframe| bytes.extend(keyframe.record()));
    bytes.extend(entries.iter().flat_map(|(features, _)| features.0));
    bytes.extend(entries.iter().flat_map(|(_, playhead)| layout::playhead_record(playhead)));
    bytes.extend(boxes.as_flattened().iter().flat_map(|&Features(corner)| corner).chain(names.bytes()));
    bytes.extend(layout::checksum(&bytes));
    bytes
}
