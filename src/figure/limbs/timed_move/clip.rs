//! Motion warping of a game's clip to a timed move: its root to the real start, lip and landing, and each contact to a
//! real surface.

use super::warp::Warp;
use crate::animation::track::Track;
use crate::figure::limbs::effector::{BodyKey, EffectorPose};
use crate::math::smoothing::smoothstep;
use crate::math::{asin, inverse_lerp_clamped, lerp, sin};
use crate::query::Probe;
use glam::{Vec3, Vec4};

/// How many frames of a clip are tried as its start.
const START_CANDIDATES: u8 = 10;
/// A start frame's cost for each unit of error in a limb's position relative to the hips. The hips' own error costs 1.
const LIMB_COST: f32 = 0.12;
/// Its costs, in hip heights, for skipping the whole clip, for mirroring it, and for playing it twice as fast.
const SKIP_COST: f32 = 0.3;
const MIRROR_COST: f32 = 0.08;
const SPEED_UP_COST: f32 = 0.6;
/// The fraction of a move over which a limb or the trunk blends from one correction to the next.
const BLEND: f32 = 0.3;
/// The taps of the box filter on the hips' clearance, as time offsets in units of that blend.
const FILTER: [f32; 5] = [-0.5, -0.3, -0.1, 0.1, 0.3];
/// Extra clearance from the face for hips that are well under the lip, in hip heights, so that arms and knees can pass.
const ELBOW_ROOM: f32 = 0.14;
/// A vault with no run-up uses the key poses if its clip starts this many hip heights further back than the body.
const NO_RUN_UP: f32 = 0.3;
/// The time that a limb gets to move to a contact which the clip starts in, in seconds.
const CONTACT_LEAD_TIME: f32 = 0.14;
/// A start frame is rejected if it has a hand on a hold more than this many arm reaches from the body's own hand.
const FAR_HAND: f32 = 1.2;
/// A contact within this many limb lengths of the lip's height is on the top.
const ON_TOP: f32 = 0.3;
/// The least distance past the lip that such a contact is put, in limb lengths.
const PAST_LIP: f32 = 0.12;
/// How far from a contact's position a surface is looked for, in limb lengths.
const SEARCH_RANGE: f32 = 0.45;
/// The least rise, in hip heights, that a clip's flight is scaled by. One with less is shifted.
const MIN_RISE: f32 = 0.1;
/// The range for the fraction of a move that is given to a clip which stops below the top.
const PARTIAL_CLIP_RANGE: [f32; 2] = [0.2, 0.6];

/// Positions are in the obstacle's space, and times are the clip's frames.
pub(super) struct ClipWarp<'a> {
    warp: Warp<'a>,
    track: Track<'a>,
    first: BodyKey,
    pub last: BodyKey,
    /// The root's warp offset at the clip's start, at its lip, and at its end.
    offsets: [Vec3; 3],
    /// The frames between which the lip's offset applies in full.
    hold: [f32; 2],
    has_lip: bool,
    /// Time warping for a running jump, which keeps the capsule's speed: the frame at which the clip's hips pass the
    /// lip, and the progress at which the real ones do.
    passing: Option<(f32, f32)>,
    /// The move's progress at the last frame. It is under 1 for a clip that stops short of a top, as a pull-up does.
    pub ends_at: f32,
}

/// The cost of the clip's best start frame for the body's current pose, and that frame.
pub(super) fn best_start(warp: &Warp, track: &Track) -> Option<(f32, f32)> {
    let (start, [from, to]) = (&warp.start, track.clip.hold.map(|frame| frame as f32));
    let latest = if warp.is_running_jump() || warp.is_vault { 0.5 * from } else { from.midpoint(to) };
    let is_in_reach = |knot: &BodyKey| {
        let is_near = |hand: usize| {
            knot.limbs[hand].position.distance(start.limbs[hand].position) < FAR_HAND * warp.context.sizes.arm_reach
        };
        warp.context.timeline.is_some_and(|it| it.lip.is_none())
            || (0..2).all(|hand| !knot.limbs[hand].is_held || is_near(hand))
    };
    let cost = |knot @ BodyKey { time: frame, .. }: BodyKey| {
        let apart = |(own, clips): (&EffectorPose, EffectorPose)| {
            (own.position - start.hips).distance(clips.position - knot.hips)
        };
        let speed_up =
            ((track.clip.duration() - frame / track.clip.rate) / warp.duration.max(CONTACT_LEAD_TIME) - 1.0).max(0.0);
        let choice = SKIP_COST * frame / track.clip.frames as f32 + MIRROR_COST * f32::from(track.playhead.mirrored);
        (knot.hips - start.hips).with_x(0.0).length()
            + LIMB_COST * start.limbs.iter().zip(knot.limbs).map(apart).sum::<f32>()
            + (choice + SPEED_UP_COST * speed_up) * warp.hip_height()
    };
    let frames = (0..START_CANDIDATES).map(|step| libm::floorf(latest * f32::from(step) / f32::from(START_CANDIDATES)));
    let has_run_up = |frame: &f32| {
        start.hips.z - track.lip_to_root(*frame).z * warp.context.rig.leg_length() < NO_RUN_UP * warp.hip_height()
    };
    let frames = frames.filter(|frame| !warp.is_vault || warp.is_running_jump() || has_run_up(frame));
    let knots = frames.map(|frame| BodyKey::sampled(warp.context.rig, track, frame)).filter(is_in_reach);
    knots.map(|knot| (cost(knot), knot.time)).min_by(|one, other| one.0.total_cmp(&other.0))
}

impl<'a> ClipWarp<'a> {
    /// `first` is the start frame, and `ends_on_foot` is whether the move ends standing.
    pub fn new(warp: Warp<'a>, track: Track<'a>, first: f32, has_lip: bool, ends_on_foot: bool) -> Self {
        let (sample, hip_height) = (|frame: f32| BodyKey::sampled(warp.context.rig, &track, frame), warp.hip_height());
        let (first, last) = (sample(first), sample((track.clip.frames - 1) as f32));
        let [from, to] = track.clip.hold.map(|frame| frame as f32);
        let held = sample(from.midpoint(to));

        // Another rig's arms put the palms elsewhere.
        let palms = held.limbs[..2].iter().filter(|palm| palm.is_held && from < to).map(|palm| palm.position);
        let at_lip = match palms.max_by(|one, other| one.y.total_cmp(&other.y)) {
            Some(palm) => (Vec3::Z * (PAST_LIP * warp.context.sizes.arm_reach) - palm).with_x(0.0),
            None => Vec3::Y * (warp.ballistic_apex() - held.hips.y).max(0.0) * f32::from(warp.is_vault),
        };
        let floor = last.limbs[2..].iter().filter(|foot| foot.is_held).map(|foot| foot.position.y).reduce(f32::min);
        let floor =
            floor.filter(|floor| !has_lip || warp.is_vault || (last.hips.z > 0.0 && *floor > -ON_TOP * hip_height));
        let stands = warp.landing + Vec3::Y * hip_height;
        let holds_on = has_lip && last.limbs[..2].iter().any(|palm| palm.is_held) && to >= last.time - 1.0;
        let (at_end, ends_at) = match floor {
            Some(floor) if ends_on_foot => (warp.landing - last.hips.with_y(floor), 1.0),
            _ if ends_on_foot && holds_on => {
                let [played, left] = [warp.start.hips, stands].map(|end| end.distance(last.hips + at_lip));
                (
                    at_lip,
                    lerp(
                        warp.start.time,
                        1.0,
                        (played / (played + left).max(f32::EPSILON))
                            .clamp(PARTIAL_CLIP_RANGE[0], PARTIAL_CLIP_RANGE[1]),
                    ),
                )
            }
            _ => (if holds_on { at_lip } else { stands - last.hips }, 1.0),
        };
        let reached = from.max(lerp(first.time, last.time, BLEND));
        let offsets = [warp.start.hips - first.hips, at_lip, at_end];
        let is_past = |frame: &u32| track.lip_to_root(*frame as f32).z >= 0.0;
        let passes = (has_lip && warp.is_running_jump() && ends_at == 1.0)
            .then(|| (first.time as u32 + 1..last.time as u32).find(is_past));
        let passing =
            passes.flatten().map(|frame| (frame as f32, inverse_lerp_clamped(warp.start.hips.z, warp.landing.z, 0.0)));
        Self { warp, track, first, last, offsets, hold: [reached, to.max(reached)], has_lip, passing, ends_at }
    }

    fn sample(&self, frame: f32) -> BodyKey {
        BodyKey::sampled(self.warp.context.rig, &self.track, frame)
    }

    pub fn frame_at(&self, progress: f32) -> f32 {
        let t = inverse_lerp_clamped(self.warp.start.time, self.ends_at, progress);
        match self.passing {
            Some((frame, at)) if t < at => lerp(self.first.time, frame, t / at),
            Some((frame, at)) => lerp(frame, self.last.time, inverse_lerp_clamped(at, 1.0, t)),
            None => lerp(self.first.time, self.last.time, t),
        }
    }

    /// The frame with its root warped.
    fn placed(&self, frame: f32) -> BodyKey {
        let (knot, [start, at_lip, end], warp) = (self.sample(frame), self.offsets, &self.warp);
        let eased = |from: f32, to: f32| smoothstep(inverse_lerp_clamped(from, to, frame));
        if !self.has_lip {
            return knot.shifted(start.lerp(end, eased(self.first.time, self.last.time)));
        }
        let mut offset =
            start.lerp(at_lip, eased(self.first.time, self.hold[0])).lerp(end, eased(self.hold[1], self.last.time));
        let Some((passes, _)) = self.passing else {
            return knot.shifted(offset);
        };
        let (side, side_offset) = if frame < passes { (&self.first, start) } else { (&self.last, end) };
        let ground = side.hips + side_offset;
        offset.z = lerp(ground.z, 0.0, inverse_lerp_clamped(side.time, passes, frame)) - knot.hips.z;
        // Skew warping: the jump is scaled, and so keeps its shape.
        let top = self.sample(if self.hold[0] < self.hold[1] { self.hold[0] } else { passes }).hips.y;
        if top - side.hips.y > MIN_RISE * warp.hip_height() && !(self.hold[0]..self.hold[1]).contains(&frame) {
            offset.y = lerp(side_offset.y, at_lip.y, inverse_lerp_clamped(side.hips.y, top, knot.hips.y));
        }
        knot.shifted(offset)
    }

    /// The shift that keeps the hips out of the face where the clip swings them under the lip, and a pitch that leaves
    /// the shoulders in place, so that the hands still reach.
    fn clearance(&self, frame: f32) -> (Vec3, f32) {
        let (warp, BodyKey { hips, angles, .. }) =
            (&self.warp, self.placed(frame.min(self.last.time).max(self.first.time)));
        let clear = |angles: Vec3| {
            let room =
                Vec3::Z * (ELBOW_ROOM * warp.hip_height() * inverse_lerp_clamped(0.0, -warp.hip_height(), hips.y));
            warp.depenetrate_trunk(hips + room, angles) - room
        };
        let lean = (hips - clear(angles)).z / (warp.context.sizes.shoulder_height - warp.hip_height());
        let pitch = asin((sin(angles.x) + lean).min(1.0)).min(0.0).max(angles.x);
        (clear(angles.with_x(pitch)) - hips, pitch - angles.x)
    }

    pub fn at(&self, frame: f32) -> BodyKey {
        let (mut knot, span) = (self.placed(frame), BLEND * (self.last.time - self.first.time));
        let settled = smoothstep(inverse_lerp_clamped(self.first.time, self.first.time + span, frame));
        knot.angles += (self.warp.start.angles - self.first.angles) * (1.0 - settled);
        if self.has_lip && self.passing.is_none() {
            // Filtered over time, as the clearance ends abruptly at the lip.
            let filtered = |frame: f32| {
                let all = FILTER.map(|offset| self.clearance(frame + offset * span));
                all.into_iter().map(|(shift, pitch)| shift.extend(pitch)).sum::<Vec4>() / FILTER.len() as f32
            };
            let clearance =
                filtered(frame) - if settled < 1.0 { filtered(self.first.time) * (1.0 - settled) } else { Vec4::ZERO };
            (knot.hips, knot.angles.x) = (knot.hips + clearance.truncate(), knot.angles.x + clearance.w);
        }
        BodyKey { limbs: [0, 1, 2, 3].map(|limb| self.limb(limb, &knot, span, settled)), ..knot }
    }

    /// During a contact a limb is pinned. Between two it follows the clip, plus each contact's correction, faded by
    /// time.
    fn limb(&self, limb: usize, knot: &BodyKey, span: f32, settled: f32) -> EffectorPose {
        let (frame, start, track) = (knot.time, self.warp.start.limbs[limb], &self.track);
        let (whole, last) = (frame as i32, self.last.time as i32);
        let run = |frame: i32| (0..=last).contains(&frame).then(|| track.contact_span(limb, frame));
        let here = track.contact_span(limb, whole);
        let runs = match track.holds(limb, whole) {
            true => [Some(here), run(here[1] + 1).and_then(|gap| run(gap[1] + 1))],
            false => [run(here[0] - 1), run(here[1] + 1)],
        };
        let contacts = runs.map(|run| self.contact(limb, run?));
        let own = start.turned_toward(&knot.limbs[limb], settled);
        let on = |(point, normal): (Vec3, Vec3), weight: f32| {
            let laid = own.pointing.lerp(own.pointing_on(normal, Vec3::Y, Vec3::Z), weight * f32::from(limb < 2));
            let (normal, pointing) =
                (own.normal.lerp(normal, weight).normalize_or(normal), laid.normalize_or(own.pointing));
            EffectorPose { position: point, normal, pointing, bend: own.bend, is_held: weight == 1.0 }
        };
        let mut found = contacts.into_iter().flatten();
        if let Some((_, surface)) = found.clone().find(|([from, to], _)| (*from..=*to).contains(&frame)) {
            return on(surface, 1.0);
        }
        let left = found.clone().rfind(|([_, to], _)| *to < frame).map(|([_, to], surface)| (to, surface));
        let left = left.unwrap_or((self.first.time, (start.position, start.normal)));
        let next = found.find(|([from, _], _)| *from > frame).map(|([from, _], surface)| (from, surface));
        let span = next.map_or(span, |(from, _)| span.min(from - left.0));
        let weight = |at: f32| 1.0 - smoothstep(inverse_lerp_clamped(0.0, span, (frame - at).abs()));
        let correction =
            |(at, (point, _)): (f32, (Vec3, Vec3))| (point - self.placed(at).limbs[limb].position) * weight(at);
        let position = knot.limbs[limb].position + correction(left) + next.map_or(Vec3::ZERO, correction);
        let (at, (surface, normal)) = next.filter(|next| weight(next.0) > weight(left.0)).unwrap_or(left);
        let clear = if self.has_lip {
            self.warp.clamp_to_face(position, knot.hips, self.warp.limb_length(limb))
        } else {
            position
        };
        // Moving to or from the top, it stays in front of the face until it is level with the lip.
        let is_on_the_face = surface.y < -ON_TOP * self.warp.limb_length(limb);
        let freed = if is_on_the_face {
            weight(at)
        } else {
            inverse_lerp_clamped(-PAST_LIP * self.warp.limb_length(limb), 0.0, position.y)
        };
        EffectorPose { is_held: false, ..on((clear.lerp(position, freed), normal), weight(at)) }
    }

    /// The frame range of one of the clip's contacts, and its point and normal on the real obstacle. `None` if there is
    /// no surface for it.
    fn contact(&self, limb: usize, run: [i32; 2]) -> Option<([f32; 2], (Vec3, Vec3))> {
        let (warp, limb_length, [from, to]) = (&self.warp, self.warp.limb_length(limb), run.map(|frame| frame as f32));
        let middle = from.max(self.first.time).midpoint(to);
        let (knot, start) = ((to > self.first.time).then(|| self.placed(middle))?, warp.start.limbs[limb]);
        let (point, range) = (knot.limbs[limb].position, SEARCH_RANGE * limb_length);
        let lead = CONTACT_LEAD_TIME * (self.last.time - self.first.time)
            / (warp.duration * self.ends_at).max(CONTACT_LEAD_TIME);
        let is_on_top = self.has_lip && point.y.abs() < ON_TOP * limb_length && point.z > -ON_TOP * limb_length;
        let is_alike = limb >= 2 || is_on_top == (start.normal.y > 0.5);
        if from <= self.first.time + lead && start.is_held && is_alike && start.position.distance(point) < range {
            return Some(([self.first.time, to], (start.position, start.normal)));
        }
        let probe = if limb < 2 { Probe::Hand } else { Probe::Foot };
        let under = |point: Vec3| warp.floor_near(probe, point, range);
        let on_top = |z: f32| under(warp.on_top(point.x, z));
        let column = if self.has_lip { warp.depenetrate_trunk(knot.hips, knot.angles) } else { knot.hips }.z;
        let ahead = || warp.ray(probe, point.with_z(column), Vec3::Z, (point.z - column).max(0.0) + range);
        let surface = match is_on_top {
            true => [point.z.max(PAST_LIP * limb_length), 0.5 * PAST_LIP * limb_length].into_iter().find_map(on_top),
            false if limb < 2 => ahead(),
            false => under(if self.has_lip { warp.clamp_to_face(point, knot.hips, limb_length) } else { point })
                .or_else(ahead),
        };
        let from = from.max(self.first.time + lead);
        Some(([from, to], surface.filter(|_| from <= to)?))
    }
}
