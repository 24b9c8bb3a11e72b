//! Samples a clip relative to a playhead, applying its mirror and reverse flags.

use super::bone::Bones;
use super::clip::{Clip, Playhead};
use super::layout::{self, KeyframeRecord, MOTION_UNIT, POSITION_UNIT};
use super::pose::{BodyPose, MIRROR};
use crate::math::lerp;
use glam::{Quat, Vec3, Vec4};

/// How far ahead a change of contact is looked for, in frames: longer than any step.
const CONTACT_HORIZON: u32 = 45;

/// A clip sampler. Every `ahead` is an offset in frames from the playhead, in playback order.
#[derive(Clone, Copy)]
pub(crate) struct Track<'a> {
    pub clip: Clip<'a>,
    keyframes: &'a [KeyframeRecord],
    pub playhead: Playhead,
}

impl<'a> Track<'a> {
    pub(super) fn new(clip: Clip<'a>, keyframes: &'a [KeyframeRecord], playhead: Playhead) -> Self {
        Self { clip, keyframes, playhead }
    }

    /// The same clip and frame, with these playback flags.
    pub fn played(self, mirrored: bool, reversed: bool) -> Self {
        Self { playhead: Playhead { mirrored, reversed, ..self.playhead }, ..self }
    }

    /// The playhead after `ahead` frames, and the fractional frame left over. Clamps at the end of a non-looping clip.
    pub fn advanced(&self, ahead: f32) -> (Playhead, f32) {
        let (frame, frames) = (self.playhead.frame.saturating_add(ahead as u32), self.clip.frames);
        let (frame, fraction) =
            if self.clip.loops || frame < frames - 1 { (frame, ahead % 1.0) } else { (frames - 1, 0.0) };
        (Playhead { frame: frame % frames, ..self.playhead }, fraction)
    }

    /// In seconds of clip time.
    pub fn time_played(&self) -> f32 {
        self.playhead.frame as f32 / self.clip.rate
    }

    pub fn time_left(&self) -> f32 {
        if self.clip.loops { f32::INFINITY } else { self.clip.duration() - self.time_played() }
    }

    fn keyframe(&self, ahead: i64) -> &KeyframeRecord {
        let (index, count) = (i64::from(self.playhead.frame) + ahead, self.keyframes.len() as i64);
        let index = if self.clip.loops { index.rem_euclid(count) } else { index.clamp(0, count - 1) };
        &self.keyframes[if self.playhead.reversed { count - 1 - index } else { index } as usize]
    }

    /// Catmull-Rom interpolation, so that velocities are continuous from frame to frame.
    pub fn pose(&self, ahead: f32) -> BodyPose {
        let (whole, fraction) = split(ahead);
        let keyframes = [-1, 0, 1, 2].map(|offset| self.keyframe(whole + offset));
        let (square, cube) = (fraction * fraction, fraction * fraction * fraction);
        let weights = [
            square - 0.5 * (fraction + cube),
            1.0 - 2.5 * square + 1.5 * cube,
            0.5 * fraction + 2.0 * square - 1.5 * cube,
            0.5 * (cube - square),
        ];
        let position = |at: usize| {
            (0..4).map(|key| Vec3::from(read_fields(keyframes[key], at)) * weights[key]).sum::<Vec3>() / POSITION_UNIT
        };
        let rotations = Bones(core::array::from_fn(|bone| {
            let keys = keyframes.map(|keyframe| Vec4::from(read_fields(keyframe, 4 * bone)));
            let aligned =
                |key: usize| keys[key] * if keys[key].dot(keys[1]) < 0.0 { -weights[key] } else { weights[key] };
            Quat::from_vec4((aligned(0) + keys[1] * weights[1] + aligned(2) + aligned(3)).normalize_or(Vec4::W))
        }));
        let (hips, ankles) = (position(layout::HIPS), layout::ANKLES.map(position));
        let mut pose = BodyPose { rotations, hips, ankles, curls: self.lerp_fields(layout::CURLS, MOTION_UNIT, ahead) };
        if self.playhead.mirrored {
            pose.mirror();
        }
        pose
    }

    fn lerp_fields<const COUNT: usize>(&self, at: usize, unit: f32, ahead: f32) -> [f32; COUNT] {
        let (whole, fraction) = split(ahead);
        let [from, to] = [whole, whole + 1].map(|ahead| read_fields::<COUNT>(self.keyframe(ahead), at));
        core::array::from_fn(|index| lerp(from[index], to[index], fraction) / unit)
    }

    fn vector(&self, at: usize, unit: f32, ahead: f32) -> Vec3 {
        Vec3::from(self.lerp_fields(at, unit, ahead)) * if self.playhead.mirrored { MIRROR } else { Vec3::ONE }
    }

    fn scalar(&self, at: usize, ahead: f32) -> f32 {
        self.lerp_fields::<1>(at, MOTION_UNIT, ahead)[0]
    }

    fn stored_side(&self, side: usize) -> usize {
        side ^ usize::from(self.playhead.mirrored)
    }

    pub fn ankle(&self, side: usize, ahead: f32) -> Vec3 {
        self.vector(layout::ANKLES[self.stored_side(side)], POSITION_UNIT, ahead)
    }

    /// The root's velocity, in its local space.
    pub fn velocity(&self, ahead: f32) -> Vec3 {
        self.vector(layout::VELOCITY, MOTION_UNIT, ahead) * if self.playhead.reversed { -1.0 } else { 1.0 }
    }

    pub fn turn_rate(&self, ahead: f32) -> f32 {
        self.scalar(layout::TURN_RATE, ahead)
            * if self.playhead.reversed != self.playhead.mirrored { -1.0 } else { 1.0 }
    }

    /// The foot's contact curve. Above zero is planted.
    pub fn contact(&self, side: usize, ahead: f32) -> f32 {
        self.scalar(layout::CONTACTS[self.stored_side(side)], ahead)
    }

    /// Whether a limb is in contact in a frame. Limbs are numbered left hand, right hand, left foot, right foot.
    pub fn holds(&self, limb: usize, frame: i32) -> bool {
        let at = [layout::GRIPS, layout::CONTACTS][limb / 2][self.stored_side(limb % 2)];
        read_fields::<1>(self.keyframe(i64::from(frame)), at)[0] > 0.0
    }

    /// The first and last frames of the limb's stance or swing phase that contains `frame`. Searches to the clip's
    /// ends, or once round a loop.
    pub fn contact_span(&self, limb: usize, frame: i32) -> [i32; 2] {
        let (holds, count) = (self.holds(limb, frame), self.clip.frames as i32);
        let [first, last] = if self.clip.loops { [frame - count, frame + count] } else { [0, count - 1] };
        let is_alike = |at: &i32| self.holds(limb, *at) == holds;
        [(first..frame).rev().take_while(is_alike).last(), (frame + 1..=last).take_while(is_alike).last()]
            .map(|end| end.unwrap_or(frame))
    }

    /// In a timed move: the root's position relative to the lip.
    pub fn lip_to_root(&self, ahead: f32) -> Vec3 {
        self.vector(layout::FROM_LIP, POSITION_UNIT, ahead)
    }

    /// The fractional frame at which the foot next lands or lifts, from `ahead` on.
    pub fn next_contact_change(&self, side: usize, ahead: f32) -> Option<f32> {
        let (mut before, is_planted) = ((ahead, self.contact(side, ahead)), self.contact(side, ahead) > 0.0);
        (1..=CONTACT_HORIZON).find_map(|frame| {
            let at = libm::floorf(ahead) + frame as f32;
            let contact = self.contact(side, at);
            let (from, was) = core::mem::replace(&mut before, (at, contact));
            ((contact > 0.0) != is_planted).then(|| lerp(from, at, was / (was - contact)))
        })
    }

    pub fn stride(&self) -> f32 {
        self.scalar(layout::STRIDE, 0.0).max(0.0)
    }

    pub fn is_crouched(&self) -> bool {
        self.scalar(layout::CROUCHED, 0.0) > 0.5
    }
}

/// The whole and fractional parts of a frame offset.
fn split(frames: f32) -> (i64, f32) {
    let whole = frames as i32 - i32::from(frames < 0.0);
    (i64::from(whole), frames - whole as f32)
}

#[inline(always)]
fn read_fields<const COUNT: usize>(keyframe: &KeyframeRecord, at: usize) -> [f32; COUNT] {
    let fields = &keyframe[at..at + COUNT];
    core::array::from_fn(|index| f32::from(i16::from_le_bytes(fields[index])))
}
