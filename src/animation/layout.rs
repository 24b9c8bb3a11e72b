//! The records of a baked set, for a tool that writes one. Numbers are little-endian, and nothing needs alignment.
//!
//! A set is, in order: a [`Header`], a [clip record](clip_record) for each clip, their [`Keyframe`]s, the index's
//! [`Features`](super::Features), a [playhead record](playhead_record) for each of those, the search tree's boxes, the
//! clips' names in UTF-8, and the [`checksum`] of all that.
//!
//! Clips that share a move's role must be contiguous.
//!
//! The tree is implicit. Node 0 holds the whole index, and a node `n` is split at its middle into `2n + 1` and `2n + 2`
//! while those are under [`node_count`]. A box is the node's AABB in feature space: the minima, then the maxima.

use super::bone::Bone;
use super::clip::{Clip, Playhead, Role};
use super::pose::BodyPose;
use glam::Vec3;

pub(super) const MAGIC: [u8; 8] = *b"clamanim";
pub(super) const VERSION: u32 = 1;
/// The largest set, in bytes: about twelve hours of clips.
pub const MAX_SIZE: usize = 512 << 20;
/// The most clips that a figure chooses between for one move.
pub const MAX_ALTERNATIVES: usize = 8;
/// The most frames that a move's clip may have: 30 s at the importer's rate.
pub const MAX_MOVE_FRAMES: usize = 900;
/// The most entries in a leaf of the search tree. Fewer spend more time on boxes than they save.
const LEAF: usize = 24;

/// A keyframe's fields, as offsets in 16-bit numbers. Each bone's quaternion comes first.
pub(super) const HIPS: usize = 4 * Bone::COUNT;
pub(super) const ANKLES: [usize; 2] = [HIPS + 3, HIPS + 6];
pub(super) const VELOCITY: usize = HIPS + 9;
pub(super) const TURN_RATE: usize = VELOCITY + 3;
pub(super) const CONTACTS: [usize; 2] = [TURN_RATE + 1, TURN_RATE + 2];
pub(super) const STRIDE: usize = TURN_RATE + 3;
pub(super) const CURLS: usize = STRIDE + 1;
pub(super) const CROUCHED: usize = CURLS + 2;
pub(super) const GRIPS: [usize; 2] = [CROUCHED + 1, CROUCHED + 2];
pub(super) const FROM_LIP: usize = CROUCHED + 3;
/// Fixed-point scales: for quaternions, for positions (range ±8 leg lengths), and for everything else (range ±32).
const QUATERNION_UNIT: f32 = 32767.0;
pub(super) const POSITION_UNIT: f32 = 4096.0;
pub(super) const MOTION_UNIT: f32 = 1024.0;

pub(super) type HeaderRecord = [[u8; 4]; 13];
pub(super) type ClipRecord = [[u8; 4]; 9];
pub(super) type KeyframeRecord = [[u8; 2]; FROM_LIP + 3];
pub(super) type PlayheadRecord = [[u8; 4]; 2];

/// The speeds over the ground that a set has clips for, in leg lengths a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coverage {
    /// Whether it can stand still.
    pub stands: bool,
    /// Its slowest steady gait, or zero with none.
    pub slowest: f32,
    /// Its fastest steady gait.
    pub fastest: f32,
}

/// The sizes of a set's parts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Header {
    /// How many clips there are.
    pub clips: u32,
    /// Keyframes, in all clips.
    pub keyframes: u32,
    /// Entries in the index.
    pub entries: u32,
    /// Bytes of names.
    pub names: u32,
    /// Upright, and crouched.
    pub coverage: [Coverage; 2],
}

impl Header {
    /// The bytes to store, which start with the format's name and version.
    pub fn record(&self) -> impl Iterator<Item = u8> {
        let coverage =
            self.coverage.map(|covers| [u32::from(covers.stands), covers.slowest.to_bits(), covers.fastest.to_bits()]);
        let words = [VERSION, self.clips, self.keyframes, self.entries, self.names].into_iter();
        MAGIC.into_iter().chain(words.chain(coverage.into_iter().flatten()).flat_map(u32::to_le_bytes))
    }

    /// Returns the format's version and the header.
    pub(super) fn read(record: &HeaderRecord) -> (u32, Self) {
        let [_, _, version, clips, keyframes, entries, names, coverage @ ..] = record.map(u32::from_le_bytes);
        let coverage = [0, 3].map(|at| Coverage {
            stands: coverage[at] != 0,
            slowest: f32::from_bits(coverage[at + 1]),
            fastest: f32::from_bits(coverage[at + 2]),
        });
        (version, Self { clips, keyframes, entries, names, coverage })
    }
}

/// One frame of a clip, in body space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Keyframe {
    /// Relative to the root.
    pub pose: BodyPose,
    /// The root's velocity, in its local space.
    pub velocity: Vec3,
    /// The root's yaw rate, to the right, in radians a second.
    pub turn_rate: f32,
    /// Left and right foot contact curves, from -1 to 1. Above zero is planted. The zero crossing gives sub-frame
    /// timing.
    pub contacts: [f32; 2],
    /// Stride length: the root's travel between two landings of the same foot, or zero.
    pub stride: f32,
    /// Whether it is for a crouched body.
    pub crouched: bool,
    /// In a move: as `contacts`, for the hands.
    pub grips: [f32; 2],
    /// In a timed move: the root's position relative to the lip.
    pub from_lip: Vec3,
}

impl Keyframe {
    /// The bytes to store. A number that is out of range saturates.
    pub fn record(&self) -> impl Iterator<Item = u8> {
        let BodyPose { rotations, hips, ankles, curls } = self.pose;
        let rotations = rotations.0.into_iter().flat_map(|rotation| (rotation * QUATERNION_UNIT).to_array());
        let positions = [hips, ankles[0], ankles[1]].into_iter().flat_map(|point| (point * POSITION_UNIT).to_array());
        let scalars = [self.turn_rate, self.contacts[0], self.contacts[1], self.stride, curls[0], curls[1]];
        let motion = self.velocity.to_array().into_iter().chain(scalars).chain([f32::from(self.crouched)]);
        let motion = motion.chain(self.grips).map(|number| number * MOTION_UNIT);
        let numbers = rotations.chain(positions).chain(motion).chain((self.from_lip * POSITION_UNIT).to_array());
        numbers.flat_map(|number| (libm::roundf(number) as i16).to_le_bytes())
    }
}

/// The bytes to store for a clip, with the index of its first keyframe and the offset of its name.
pub fn clip_record(clip: &Clip, first_keyframe: u32, name_at: u32) -> impl Iterator<Item = u8> + use<> {
    let (name, rate) = (clip.name.len() as u32, clip.rate.to_bits());
    let words = [first_keyframe, clip.frames, name_at, name, rate, clip.role as u32, u32::from(clip.loops)];
    words.into_iter().chain(clip.hold).flat_map(u32::to_le_bytes)
}

pub(super) fn read_clip<'a>(
    record: &ClipRecord,
    keyframes: &'a [KeyframeRecord],
    names: &'a str,
) -> Option<(Clip<'a>, &'a [KeyframeRecord])> {
    let [first, frames, name_at, name, rate, role, loops, hold @ ..] = record.map(u32::from_le_bytes);
    let name = names.get(name_at as usize..)?.get(..name as usize)?;
    let (role, rate) = (*Role::ALL.get(role as usize)?, f32::from_bits(rate));
    let clip = Clip { name, role, loops: loops != 0, rate, frames, hold };
    Some((clip, keyframes.get(first as usize..)?.get(..frames as usize)?))
}

/// The bytes to store for the frame that an entry of the index stands for.
pub fn playhead_record(playhead: &Playhead) -> impl Iterator<Item = u8> + use<> {
    let flags = u32::from(playhead.mirrored) | u32::from(playhead.reversed) << 1;
    [playhead.clip << 2 | flags, playhead.frame].into_iter().flat_map(u32::to_le_bytes)
}

pub(super) fn read_playhead(record: &PlayheadRecord) -> Playhead {
    let [clip, frame] = record.map(u32::from_le_bytes);
    Playhead { clip: clip >> 2, frame, mirrored: clip & 1 != 0, reversed: clip & 2 != 0 }
}

/// How many nodes the search tree has over this many entries.
pub fn node_count(entries: usize) -> usize {
    2 * entries.div_ceil(LEAF).next_power_of_two() - 1
}

/// FNV-1a with a rotation added, over 64-bit words and then the remaining bytes.
pub fn checksum(bytes: &[u8]) -> [u8; 8] {
    let (words, rest) = bytes.as_chunks();
    let all = words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| u64::from(byte)));
    // The rotation carries a word's high bits down, which the multiplication alone never does.
    let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x0100_0000_01b3).rotate_left(29);
    all.fold(0xcbf2_9ce4_8422_2325, mix).to_le_bytes()
}
