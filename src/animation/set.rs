//! A baked set, used in place.

use super::clip::{Clip, Playhead, Role};
use super::features::{Features, FootState, Trajectory};
use super::layout::{self, ClipRecord, Coverage, Header, HeaderRecord, KeyframeRecord};
use super::pose::BodyPose;
use super::search::{Index, Match};
use super::track::Track;
use crate::error::{Error, require};
use core::fmt;

/// Valid frame rates.
const RATES: core::ops::RangeInclusive<f32> = 1.0..=1000.0;
const FIELD: &str = "animations";
const DAMAGED: Error =
    Error::Invalid { field: FIELD, expected: "whole, but it is damaged or cut short: bake it again" };

/// A game's clips, for [`Figure::update_with_animations`](crate::Figure::update_with_animations). It only borrows the
/// bytes that `clamber animations` or `clamber-import` baked, so any number of figures on any rigs can share it.
/// The default has no clips.
#[derive(Clone, Copy, Default)]
pub struct AnimationSet<'a> {
    id: u32,
    header: Header,
    clips: &'a [ClipRecord],
    keyframes: &'a [KeyframeRecord],
    index: Index<'a>,
    names: &'a str,
    /// The first clip of each role.
    first_clips: [Option<u32>; Role::ALL.len()],
}

impl<'a> AnimationSet<'a> {
    /// Checks a baked set of up to [`MAX_SIZE`](layout::MAX_SIZE) bytes. It reads them all, so call it once.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        require(Self::is_baked(bytes), FIELD, "a set that `clamber animations` or `clamber-import` baked")?;
        require(bytes.len() <= layout::MAX_SIZE, FIELD, "at most 512 MiB")?;
        let (content, checksum) = bytes.split_last_chunk().ok_or(DAMAGED)?;
        let mut rest = content;
        let (version, header) = Header::read(take(&mut rest, 1).and_then(<[_]>::first).ok_or(DAMAGED)?);
        require(version == layout::VERSION, FIELD, "of a version that this release knows: a later one baked it")?;
        let set = Self::split(header, rest, u64::from_le_bytes(*checksum) as u32);
        let set = set.filter(|set| layout::checksum(content) == *checksum && set.is_consistent()).ok_or(DAMAGED)?;
        let first_of = |role: usize| set.clips().position(|clip| clip.role == Role::ALL[role]).map(|clip| clip as u32);
        Ok(Self { first_clips: core::array::from_fn(first_of), ..set })
    }

    /// Whether these bytes start with a set's magic number.
    pub fn is_baked(bytes: &[u8]) -> bool {
        bytes.starts_with(&layout::MAGIC)
    }

    fn split(header: Header, mut bytes: &'a [u8], id: u32) -> Option<Self> {
        let (rest, entries) = (&mut bytes, header.entries as usize);
        let (clips, keyframes) = (take(rest, header.clips as usize)?, take(rest, header.keyframes as usize)?);
        let index = Index {
            features: take::<{ Features::COUNT }, 1>(rest, entries)?.as_flattened(),
            playheads: take(rest, entries)?,
            boxes: take(rest, layout::node_count(entries))?,
        };
        let names = str::from_utf8(bytes).ok().filter(|names| names.len() == header.names as usize)?;
        Some(Self { id, header, clips, keyframes, index, names, first_clips: Default::default() })
    }

    fn is_consistent(&self) -> bool {
        let is_playable =
            |clip: &Clip| RATES.contains(&clip.rate) && clip.hold[0] <= clip.hold[1] && clip.hold[1] < clip.frames;
        let is_short = |clip: &Clip| clip.frames as usize <= layout::MAX_MOVE_FRAMES || !clip.role.is_for_a_move();
        self.clips().filter(is_playable).filter(is_short).count() == self.clips.len()
            && self.index.playheads.iter().all(|record| self.track(&layout::read_playhead(record)).is_some())
    }

    /// Its clips, in the order that a [`Playhead`] counts them.
    pub fn clips(&self) -> impl Iterator<Item = Clip<'a>> + use<'a> {
        let &Self { clips, keyframes, names, .. } = self;
        clips.iter().filter_map(move |record| Some(layout::read_clip(record, keyframes, names)?.0))
    }

    /// The pose at a frame, if the set has that frame.
    pub fn pose(&self, playhead: &Playhead) -> Option<BodyPose> {
        Some(self.track(playhead)?.pose(0.0))
    }

    /// What motion matching compares, for a frame.
    pub fn features(&self, playhead: &Playhead) -> Option<Features> {
        let track = self.track(playhead)?;
        Some(Features::new(&FootState::of(&track), &Trajectory::of(&track), playhead.reversed))
    }

    /// The index entry nearest to `query`, if any costs less than `below`. The first wins a tie.
    pub fn search(&self, query: &Features, below: u32) -> Option<Match> {
        self.index.search(query, below)
    }

    /// Every entry that [`search`](Self::search) chooses from.
    pub fn entries(&self) -> impl Iterator<Item = (Features, Playhead)> + use<'a> {
        let Index { features, playheads, .. } = self.index;
        features
            .iter()
            .zip(playheads)
            .map(|(&features, playhead)| (Features(features), layout::read_playhead(playhead)))
    }

    /// A content hash, so that a figure can detect a change of set.
    pub(crate) fn id(&self) -> u32 {
        self.id
    }

    pub(crate) fn coverage(&self, crouched: bool) -> Coverage {
        self.header.coverage[usize::from(crouched)]
    }

    pub(crate) fn start_of(&self, role: Role) -> Option<Playhead> {
        self.first_clips[role as usize].map(|clip| Playhead { clip, ..Playhead::default() })
    }

    /// The alternatives for a move's role, each from its start.
    pub(crate) fn tracks_of(&self, role: Role) -> impl Iterator<Item = Track<'a>> {
        let clips = self.first_clips[role as usize]
            .into_iter()
            .flat_map(|first| first..first + layout::MAX_ALTERNATIVES as u32);
        clips.map_while(move |clip| {
            self.track(&Playhead { clip, ..Playhead::default() }).filter(|it| it.clip.role == role)
        })
    }

    pub(crate) fn track(&self, playhead: &Playhead) -> Option<Track<'a>> {
        let (clip, keyframes) = layout::read_clip(self.clips.get(playhead.clip as usize)?, self.keyframes, self.names)?;
        (playhead.frame < clip.frames).then(|| Track::new(clip, keyframes, *playhead))
    }
}

/// A set that owns its bytes, such as a `Vec<u8>` or an `Arc<[u8]>`, for keeping in a struct.
#[derive(Clone)]
pub struct OwnedAnimationSet<Bytes> {
    bytes: Bytes,
    header: Header,
    id: u32,
    first_clips: [Option<u32>; Role::ALL.len()],
}

impl<Bytes: AsRef<[u8]>> OwnedAnimationSet<Bytes> {
    /// Validates the bytes, as [`AnimationSet::new`] does.
    pub fn new(bytes: Bytes) -> Result<Self, Error> {
        let AnimationSet { header, id, first_clips, .. } = AnimationSet::new(bytes.as_ref())?;
        Ok(Self { bytes, header, id, first_clips })
    }

    /// Borrows the set. This is cheap: nothing is validated again.
    pub fn get(&self) -> AnimationSet<'_> {
        let content = self.bytes().get(size_of::<HeaderRecord>()..).and_then(|rest| rest.split_last_chunk::<8>());
        let set = content.and_then(|(content, _)| AnimationSet::split(self.header, content, self.id));
        // This fails only if `as_ref` returns different bytes from call to call.
        set.map_or_else(AnimationSet::default, |set| AnimationSet { first_clips: self.first_clips, ..set })
    }

    /// The baked bytes.
    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_ref()
    }
}

impl<Bytes: AsRef<[u8]>> fmt::Debug for OwnedAnimationSet<Bytes> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.get().fmt(formatter)
    }
}

impl fmt::Debug for AnimationSet<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (clips, keyframes) = (self.clips.len(), self.keyframes.len());
        write!(formatter, "AnimationSet {{ {clips} clips, {keyframes} frames }}")
    }
}

/// Takes `count` records off the front of `bytes`.
fn take<'a, const WIDTH: usize, const FIELDS: usize>(
    bytes: &mut &'a [u8],
    count: usize,
) -> Option<&'a [[[u8; WIDTH]; FIELDS]]> {
    let taken = bytes.split_off(..count.checked_mul(WIDTH * FIELDS)?)?;
    Some(taken.as_chunks().0.as_chunks().0)
}
