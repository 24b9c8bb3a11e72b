//! Warps a game's clip to a timed move: its root to the real start, lip and landing, and each contact to a real surface.

use super::warp::Warp;
use crate::animation::track::Track;
use crate::figure::limbs::mark::{Knot, Mark};
use crate::math::smoothing::ease;
use crate::math::{asin, inverse_lerp_clamped, lerp, sin};
use crate::query::Probe;
use glam::{Quat, Vec3};

/// How many moments of a clip are tried as its start, and what that costs: for each unit that a limb is from the body's own, beside
/// the hips, and for skipping the whole clip or mirroring it, in hip heights.
const STARTS: u8 = 10;
const LIMB_COST: f32 = 0.12;
const SKIP_COST: f32 = 0.3;
const MIRROR_COST: f32 = 0.08;
/// The share of a move over which a limb or the trunk goes from one correction to the next.
const BLEND: f32 = 0.3;
/// The time that a limb is given to get to a contact which the clip starts on, in seconds.
const LEAD: f32 = 0.14;
/// In a limb's reach: how near the lip's height a contact is on the top, how far past the lip it is then put, and how far about its
/// place a surface is looked for.
const ON_TOP: f32 = 0.3;
const PAST_LIP: f32 = 0.12;
const SEARCH: f32 = 0.45;
/// The least rise, in hip heights, that a clip's flight is scaled by. One with less is shifted.
const LEAST_RISE: f32 = 0.1;
/// The least and the most of a move that a clip which stops under the top is given.
const PARTIAL: [f32; 2] = [0.2, 0.6];

/// All places are in the obstacle's space, and times are the clip's frames.
pub(super) struct ClipWarp<'a> {
    warp: Warp<'a>,
    track: Track<'a>,
    first: Knot,
    last: Knot,
    /// What the clip is shifted by at its start, at its lip, and at its end.
    offsets: [Vec3; 3],
    /// The frames between which it has the second of those.
    hold: [f32; 2],
    has_lip: bool,
    /// The move's progress at the last frame. It is under 1 for a clip that stops short of a top, as a pull-up does.
    pub ends_at: f32,
}

/// How badly a clip fits the pose that a move sets out in, and its best frame to start from.
pub(super) fn best_start(warp: &Warp, track: &Track) -> (f32, f32) {
    let (start, [from, to]) = (&warp.start, track.clip.hold.map(|frame| frame as f32));
    let latest = if warp.flies() { 0.5 * from } else { from.midpoint(to) };
    let cost = |frame: f32| {
        let knot = Knot::sampled(warp.poser.rig, track, frame);
        let apart = |(own, clips): (&Mark, Mark)| (own.position - start.hips).distance(clips.position - knot.hips);
        let choice = SKIP_COST * frame / track.clip.frames as f32 + MIRROR_COST * f32::from(track.playhead.mirrored);
        (knot.hips - start.hips).with_x(0.0).length()
            + LIMB_COST * start.limbs.iter().zip(knot.limbs).map(apart).sum::<f32>()
            + choice * warp.size()
    };
    let frames = (0..STARTS).map(|step| libm::floorf(latest * f32::from(step) / f32::from(STARTS)));
    frames.map(|frame| (cost(frame), frame)).fold((f32::MAX, 0.0), |best, next| if next.0 < best.0 { next } else { best })
}

impl<'a> ClipWarp<'a> {
    /// `ends_on_foot` is whether the move does.
    pub fn new(warp: Warp<'a>, track: Track<'a>, first: f32, has_lip: bool, ends_on_foot: bool) -> Self {
        let (sample, size) = (|frame: f32| Knot::sampled(warp.poser.rig, &track, frame), warp.size());
        let (first, last) = (sample(first), sample((track.clip.frames - 1) as f32));
        let [from, to] = track.clip.hold.map(|frame| frame as f32);
        let held = sample(from.midpoint(to));

        // Another rig's arms put the palms elsewhere.
        let palms = held.limbs[..2].iter().filter(|palm| palm.is_held && from < to).map(|palm| palm.position);
        let at_lip = match palms.max_by(|one, other| one.y.total_cmp(&other.y)) {
            Some(palm) => (Vec3::Z * (PAST_LIP * warp.poser.sizes.arm_reach) - palm).with_x(0.0),
            None => Vec3::Y * (warp.ballistic_apex() - held.hips.y).max(0.0) * f32::from(warp.is_vault),
        };
        let floor = last.limbs[2..].iter().filter(|foot| foot.is_held).map(|foot| foot.position.y).reduce(f32::min);
        let floor = floor.filter(|floor| !has_lip || warp.is_vault || (last.hips.z > 0.0 && *floor > -ON_TOP * size));
        let stands = warp.landing + Vec3::Y * size;
        let holds_on = has_lip && last.limbs[..2].iter().any(|palm| palm.is_held) && to >= last.time - 1.0;
        let (at_end, ends_at) = match floor {
            Some(floor) if ends_on_foot => (warp.landing - last.hips.with_y(floor), 1.0),
            _ if ends_on_foot && holds_on => {
                let [played, left] = [warp.start.hips, stands].map(|end| end.distance(last.hips + at_lip));
                (at_lip, lerp(warp.start.time, 1.0, (played / (played + left)).max(PARTIAL[0]).min(PARTIAL[1])))
            }
            _ => (if holds_on { at_lip } else { stands - last.hips }, 1.0),
        };
        let reached = from.max(lerp(first.time, last.time, BLEND));
        let offsets = [warp.start.hips - first.hips, at_lip, at_end];
        Self { warp, track, first, last, offsets, hold: [reached, to.max(reached)], has_lip, ends_at }
    }

    fn sample(&self, frame: f32) -> Knot {
        Knot::sampled(self.warp.poser.rig, &self.track, frame)
    }

    /// A runner keeps the capsule's pace, so the clip's time is bent to have the hips over the lip when they are really there. These
    /// are that frame, and that share of the move.
    fn passing(&self) -> Option<(f32, f32)> {
        let (warp, mut frames) = (&self.warp, self.first.time as u32 + 1..self.last.time as u32);
        let is_past = |frame: &u32| self.track.lip_to_root(*frame as f32).z >= 0.0;
        let frame = (self.has_lip && warp.flies() && self.ends_at == 1.0).then(|| frames.find(is_past))??;
        Some((frame as f32, inverse_lerp_clamped(warp.start.hips.z, warp.landing.z, 0.0)))
    }

    /// The foot that has the weight at the end, if only one is down.
    pub fn last_step(&self) -> Option<usize> {
        (0..2).find(|side| self.last.limbs[2 + side].is_held && !self.last.limbs[3 - side].is_held)
    }

    pub fn frame_at(&self, progress: f32) -> f32 {
        let share = inverse_lerp_clamped(self.warp.start.time, self.ends_at, progress);
        match self.passing() {
            Some((frame, at)) if share < at => lerp(self.first.time, frame, share / at),
            Some((frame, at)) => lerp(frame, self.last.time, inverse_lerp_clamped(at, 1.0, share)),
            None => lerp(self.first.time, self.last.time, share),
        }
    }

    /// The frame with its root warped.
    fn placed(&self, frame: f32) -> Knot {
        let (knot, [start, at_lip, end], warp) = (self.sample(frame), self.offsets, &self.warp);
        let eased = |from: f32, to: f32| ease(inverse_lerp_clamped(from, to, frame));
        if !self.has_lip {
            return knot.shifted(start.lerp(end, eased(self.first.time, self.last.time)));
        }
        let mut offset =
            start.lerp(at_lip, eased(self.first.time, self.hold[0])).lerp(end, eased(self.hold[1], self.last.time));
        let Some((passes, _)) = self.passing() else {
            return self.kept_clear(knot.shifted(offset));
        };
        let (side, side_offset) = if frame < passes { (&self.first, start) } else { (&self.last, end) };
        let ground = side.hips + side_offset;
        offset.z = lerp(ground.z, 0.0, inverse_lerp_clamped(side.time, passes, frame)) - knot.hips.z;
        // Skew warping: the jump is scaled, and so keeps its shape.
        let top = self.sample(if self.hold[0] < self.hold[1] { self.hold[0] } else { passes }).hips.y;
        if top - side.hips.y > LEAST_RISE * warp.size() && !(self.hold[0]..self.hold[1]).contains(&frame) {
            offset.y = lerp(side_offset.y, at_lip.y, inverse_lerp_clamped(side.hips.y, top, knot.hips.y));
        }
        knot.shifted(offset)
    }

    /// Hips that the clip swings under the lip stay out of the face. The shoulders keep their place, so the hands still reach.
    fn kept_clear(&self, knot: Knot) -> Knot {
        let (sizes, clear) = (self.warp.poser.sizes, self.warp.kept_clear(knot.hips, knot.angles));
        let lean = (knot.hips.z - clear.z) / (sizes.shoulder_height - sizes.hip_height);
        let upright = knot.angles.x.max(0.0);
        let angles = knot.angles.with_x(asin((sin(knot.angles.x) + lean).min(1.0)).min(upright).max(knot.angles.x));
        let hips = self.warp.kept_clear(knot.hips, angles);
        let mut knot = Knot { angles, ..knot };
        knot.limbs[2..].iter_mut().for_each(|foot| foot.position += hips - knot.hips);
        Knot { hips, ..knot }
    }

    pub fn at(&self, frame: f32) -> Knot {
        let (knot, span) = (self.placed(frame), BLEND * (self.last.time - self.first.time));
        let settled = ease(inverse_lerp_clamped(self.first.time, self.first.time + span, frame));
        let angles = knot.angles + (self.warp.start.angles - self.first.angles) * (1.0 - settled);
        Knot { angles, limbs: [0, 1, 2, 3].map(|limb| self.limb(limb, &knot, span, settled)), ..knot }
    }

    fn reach(&self, limb: usize) -> f32 {
        [self.warp.poser.sizes.arm_reach, self.warp.poser.sizes.leg_reach][limb / 2]
    }

    /// A limb is pinned in a contact. Between two it is as the clip has it, plus what is left of the correction at each.
    fn limb(&self, limb: usize, knot: &Knot, span: f32, settled: f32) -> Mark {
        let (frame, start, track) = (knot.time, self.warp.start.limbs[limb], &self.track);
        let (whole, last) = (frame as i32, self.last.time as i32);
        let run = |frame: i32| (0..=last).contains(&frame).then(|| track.contact_run(limb, frame));
        let here = track.contact_run(limb, whole);
        let runs = match track.holds(limb, whole) {
            true => [Some(here), run(here[1] + 1).and_then(|gap| run(gap[1] + 1))],
            false => [run(here[0] - 1), run(here[1] + 1)],
        };
        let contacts = runs.map(|run| self.contact(limb, run?));
        let own = start.turned_toward(&knot.limbs[limb], settled);
        let on = |(point, normal): (Vec3, Vec3), weight: f32| {
            let flat = Quat::IDENTITY.lerp(Quat::from_rotation_arc(own.normal, normal), weight * f32::from(limb < 2));
            let normal = own.normal.lerp(normal, weight).normalize_or(normal);
            Mark { position: point, normal, pointing: flat * own.pointing, bend: own.bend, is_held: weight == 1.0 }
        };
        let mut found = contacts.into_iter().flatten();
        if let Some((_, surface)) = found.clone().find(|([from, to], _)| (*from..=*to).contains(&frame)) {
            return on(surface, 1.0);
        }
        let left = found.clone().rfind(|([_, to], _)| *to < frame).map(|([_, to], surface)| (to, surface));
        let left = left.unwrap_or((self.first.time, (start.position, start.normal)));
        let next = found.find(|([from, _], _)| *from > frame).map(|([from, _], surface)| (from, surface));
        let span = next.map_or(span, |(from, _)| span.min(from - left.0));
        let weight = |at: f32| 1.0 - ease(inverse_lerp_clamped(0.0, span, (frame - at).abs()));
        let correction = |(at, (point, _)): (f32, (Vec3, Vec3))| (point - self.placed(at).limbs[limb].position) * weight(at);
        let position = knot.limbs[limb].position + correction(left) + next.map_or(Vec3::ZERO, correction);
        let (at, (_, normal)) = next.filter(|next| weight(next.0) > weight(left.0)).unwrap_or(left);
        let clear = if self.has_lip { self.warp.before_the_face(position, knot.hips, self.reach(limb)) } else { position };
        Mark { is_held: false, ..on((clear.lerp(position, weight(at)), normal), weight(at)) }
    }

    /// The frames of a contact of the clip, and the point and normal that it has on the real obstacle, if that offers one.
    fn contact(&self, limb: usize, run: [i32; 2]) -> Option<([f32; 2], (Vec3, Vec3))> {
        let (warp, reach, [from, to]) = (&self.warp, self.reach(limb), run.map(|frame| frame as f32));
        let middle = from.max(self.first.time).midpoint(to);
        let (knot, start) = ((to > self.first.time).then(|| self.placed(middle))?, warp.start.limbs[limb]);
        let (point, range) = (knot.limbs[limb].position, SEARCH * reach);
        let lead = LEAD * (self.last.time - self.first.time) / (warp.duration * self.ends_at).max(LEAD);
        if from <= self.first.time + lead && start.is_held && start.position.distance(point) < range {
            return Some(([self.first.time, to], (start.position, start.normal)));
        }
        let probe = if limb < 2 { Probe::Hand } else { Probe::Foot };
        let under = |point: Vec3| {
            warp.ray(probe, point + Vec3::Y * range, Vec3::NEG_Y, 2.0 * range).filter(|(_, normal)| normal.y > 0.5)
        };
        let on_top = |z: f32| under(warp.along_lip * point.x + Vec3::new(0.0, warp.slope(), 1.0) * z);
        let is_on_top = self.has_lip && point.y.abs() < ON_TOP * reach && point.z > -ON_TOP * reach;
        let ahead = || warp.ray(probe, point.with_z(knot.hips.z), Vec3::Z, (point.z - knot.hips.z).max(0.0) + range);
        let surface = match is_on_top {
            true => [point.z.max(PAST_LIP * reach), 0.5 * PAST_LIP * reach].into_iter().find_map(on_top),
            false if limb < 2 => ahead(),
            false => under(if self.has_lip { warp.before_the_face(point, knot.hips, reach) } else { point }).or_else(ahead),
        };
        let from = from.max(self.first.time + lead);
        Some(([from, to], surface.filter(|_| from <= to)?))
    }
}
