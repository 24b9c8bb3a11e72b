//! Looping climbing clips, on a wall, a ladder or a ledge. They advance by distance, blend by direction, and give each
//! limb a [`Cue`].

use super::context::LimbContext;
use super::effector::{BodyKey, ClipTime, EffectorPose};
use crate::animation::Role;
use crate::animation::track::Track;
use crate::frame::modes::Move;
use crate::math::smoothing::smoothstep;
use crate::math::{inverse_lerp_clamped, sin, sqrt};
use crate::moves::Holds;
use glam::Vec3;

/// Under this fraction of the climbing speed, the body is at rest.
const REST_SPEED: f32 = 0.08;
/// Under this root speed, in leg lengths a second, a clip is an idle.
const IDLE_SPEED: f32 = 0.05;
/// The least cosine between a clip's direction and the body's: a little past the diagonal.
const MIN_ALIGNMENT: f32 = 0.55;
/// Subtracted from that cosine to score a clip: if it plays backward, if it is mirrored, and if its feet hang where the
/// move's hold on, or the reverse.
const REVERSED_PENALTY: f32 = 0.04;
const MIRRORED_PENALTY: f32 = 0.02;
const WRONG_FEET_PENALTY: f32 = 0.2;
/// Hysteresis: added to the score of the clip that is already playing.
const PLAYING_BONUS: f32 = 0.03;
/// Two clips whose directions are within this cosine are alternatives, and not neighbours in the blend space.
const SAME_DIRECTION_COS: f32 = 0.92;
/// The greatest stride scale, for a fast climber.
const MAX_STRETCH: f32 = 3.0;
/// The furthest that the shoulders are from a wall, in arm reaches. Any further, a hand could not stay put as the body
/// rises.
const MAX_CHEST_GAP: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Cycle {
    /// The clip with the most weight.
    pub clip: ClipTime,
    /// From 0 to 1, starting as the left hand lands, so that any two clips are in sync.
    phase: f32,
}

/// What a clip asks of one limb, in world space.
#[derive(Clone, Copy)]
pub(super) enum Cue {
    /// The limb has no contact in this clip.
    Free(EffectorPose),
    Hold(EffectorPose),
    /// In swing toward `effector`, arriving when the body has moved on by `travel`. `arc` is its offset from the straight
    /// line.
    Swing {
        effector: EffectorPose,
        travel: Vec3,
        progress: f32,
        arc: Vec3,
    },
}

/// The trunk's and the limbs' goals.
pub(super) struct Cues {
    /// The hips' offset from standing, along the root's right (x), up (y) and forward (z).
    pub shift: Vec3,
    pub angles: Vec3,
    pub limbs: [Cue; 4],
}

/// The clips that play, with the second one's weight.
struct Blend<'a> {
    main: Track<'a>,
    other: Option<(Track<'a>, f32)>,
}

fn direction_of(track: &Track) -> Vec3 {
    let velocity = track.velocity(0.0).with_z(0.0);
    if velocity.length() > IDLE_SPEED { velocity.normalize() } else { Vec3::ZERO }
}

fn ever_holds(track: &Track, limb: usize) -> bool {
    track.holds(limb, 0) || track.contact_span(limb, 0)[1] + 1 < track.clip.frames as i32
}

/// The frame at a phase.
fn frame_of(track: &Track, phase: f32) -> f32 {
    let frames = track.clip.frames as f32;
    if !track.clip.loops {
        return phase * (frames - 1.0);
    }
    let run = track.contact_span(0, 0);
    let lands = if track.holds(0, 0) { run[0] } else { run[1] + 1 };
    (lands as f32 + (2.0 + phase) * frames) % frames
}

impl<'a> Blend<'a> {
    fn choose(context: &LimbContext<'a>, last: Option<Cycle>) -> Option<Self> {
        let role = context.action.and_then(Role::of).filter(|role| role.is_on_holds())?;
        let (set, has_feet) = (context.set?, !matches!(context.holds, Holds::Ledge { braced: false, .. }));
        let direction =
            if context.on_wall.length() > REST_SPEED { context.on_wall.normalize().extend(0.0) } else { Vec3::ZERO };
        let fit = |track: &Track| {
            if direction == Vec3::ZERO {
                1.0 - direction_of(track).length()
            } else {
                direction.dot(direction_of(track))
            }
        };
        let score = |track: &Track| {
            fit(track)
                - REVERSED_PENALTY * f32::from(track.playhead.reversed)
                - MIRRORED_PENALTY * f32::from(track.playhead.mirrored)
                - WRONG_FEET_PENALTY * f32::from(ever_holds(track, 2) != has_feet)
                + PLAYING_BONUS * f32::from(last.is_some_and(|last| last.clip.playhead == track.playhead))
        };
        let best = |is_allowed: &dyn Fn(&Track) -> bool| {
            let variants = [(false, false), (true, false), (false, true), (true, true)];
            let tracks = set
                .tracks_of(role)
                .flat_map(|track| variants.map(|(mirrored, reversed)| track.played(mirrored, reversed)));
            let tracks = tracks.filter(|track| (track.clip.loops || !track.playhead.reversed) && is_allowed(track));
            tracks.map(|track| (score(&track), track)).max_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1)
        };
        let main = best(&|track| fit(track) > MIN_ALIGNMENT)?;
        // The blend's second clip is the best one on the other side of the body's direction.
        let side = |track: &Track| direction.cross(direction_of(track)).z;
        let other = best(&|it| {
            fit(it) > 0.0
                && side(it) * side(&main) < 0.0
                && direction_of(it).dot(direction_of(&main)) < SAME_DIRECTION_COS
        });
        Some(Self { main, other: other.map(|other| (other, side(&main) / (side(&main) - side(&other)))) })
    }

    /// The blended pose in root space, `ahead` frames of the main clip after `phase`.
    fn sample(&self, context: &LimbContext, phase: f32, ahead: f32) -> BodyKey {
        let main = BodyKey::sampled(context.rig, &self.main, frame_of(&self.main, phase) + ahead);
        let Some((track, weight)) = &self.other else { return main };
        let other = BodyKey::sampled(context.rig, track, frame_of(track, phase + ahead / self.main.clip.frames as f32));
        let limb = |limb: usize| {
            let (own, other) = (main.limbs[limb], &other.limbs[limb]);
            EffectorPose { position: own.position.lerp(other.position, *weight), ..own.turned_toward(other, *weight) }
        };
        let (hips, angles) = (main.hips.lerp(other.hips, *weight), main.angles.lerp(other.angles, *weight));
        BodyKey { hips, angles, limbs: [0, 1, 2, 3].map(limb), ..main }
    }

    /// How far the clip goes in a cycle.
    fn stride(&self, context: &LimbContext) -> Vec3 {
        let stride =
            |track: &Track| track.velocity(0.0).with_z(0.0) * (track.clip.duration() * context.rig.leg_length());
        self.other.map_or(stride(&self.main), |(other, weight)| stride(&self.main).lerp(stride(&other), weight))
    }
}

impl Cycle {
    /// Advances by `dt`. `None` if the set has no clip for what the body is doing.
    pub(super) fn advance(last: Option<Self>, context: &LimbContext, dt: f32) -> Option<(Self, Cues)> {
        let blend = Blend::choose(context, last).filter(|_| context.holds != Holds::None)?;
        let (track, clip_stride) = (&blend.main, blend.stride(context));
        let (duration, frames) = (track.clip.duration().max(dt), track.clip.frames as f32);
        let moved = context.basis.to_local(context.moved).with_z(0.0);
        // A faster climber takes both longer and quicker steps: stride scale = √(speed ratio), up to the longest
        // stride.
        let speed_ratio =
            context.basis.to_local(context.velocity).with_z(0.0).length() * duration / clip_stride.length();
        let longest = (context.stride() / clip_stride.length()).clamp(1.0, MAX_STRETCH);
        let (stride, step) = match track.clip.loops && direction_of(track) != Vec3::ZERO {
            true => {
                let length = clip_stride.length() * sqrt(speed_ratio).max(1.0).min(longest);
                (context.on_wall.normalize_or_zero().extend(0.0) * length, moved.length() / length)
            }
            false => (Vec3::ZERO, dt / duration),
        };
        let is_leap = context.action == Some(Move::Leap);
        let phase = last.filter(|last| {
            context.set.and_then(|set| set.track(&last.clip.playhead)).is_some_and(|it| it.clip.role == track.clip.role)
        });
        let phase = phase.map_or(0.0, |last| last.phase) + step;
        let phase = if track.clip.loops { phase % 1.0 } else { phase.min(1.0) };
        let (frame, knot) = (frame_of(track, phase), blend.sample(context, phase, 0.0));

        let offset = offset_to_holds(context, &knot);
        let in_world = |effector: EffectorPose| {
            effector.mapped(
                |point| context.root.position + context.basis.vector(point + offset),
                |direction| context.basis.vector(direction),
            )
        };
        let cue = |limb: usize| {
            let effector = knot.limbs[limb];
            if is_leap || !ever_holds(track, limb) {
                return Cue::Free(in_world(EffectorPose { is_held: false, ..effector }));
            }
            if track.holds(limb, frame as i32) {
                return Cue::Hold(in_world(effector));
            }
            let swing = track.contact_span(limb, frame as i32);
            let [lifts, lands] = [swing[0], swing[1] + 1].map(|at| at as f32 - frame);
            let [from, to] = [lifts, lands].map(|ahead| blend.sample(context, phase, ahead).limbs[limb].position);
            let (progress, [first, last]) =
                (inverse_lerp_clamped(lifts, lands, 0.0), track.contact_span(limb, swing[1] + 1));
            // Stride and direction warping: it lands half of the coming stance's extra travel further on.
            let lead = (stride - clip_stride) * (0.5 * (last + 1 - first) as f32 / frames);
            let straight =
                (from + clip_stride * (lifts / frames)).lerp(to + clip_stride * (lands / frames), smoothstep(progress));
            let [travel, arc] =
                [stride * (lands / frames), effector.position - straight].map(|it| context.basis.vector(it));
            Cue::Swing { effector: in_world(EffectorPose { position: to + lead, ..effector }), travel, progress, arc }
        };
        let shift = knot.hips + offset - Vec3::Y * context.sizes.hip_height;
        let clip = ClipTime { playhead: track.playhead, frame, rate: step * frames / dt };
        Some((Self { clip, phase }, Cues { shift, angles: knot.angles, limbs: [0, 1, 2, 3].map(cue) }))
    }
}

/// The offset that puts this rig's hands on the lip, or its furthest limb on the wall.
fn offset_to_holds(context: &LimbContext, knot: &BodyKey) -> Vec3 {
    let Holds::Ledge { lip, .. } = context.holds else {
        let shoulders = knot.hips.z + sin(knot.angles.x) * (context.sizes.shoulder_height - context.sizes.hip_height);
        let furthest = knot.limbs.iter().map(|limb| limb.position.z).fold(f32::MIN, f32::max);
        return Vec3::Z * (context.space_ahead - furthest.min(shoulders + MAX_CHEST_GAP * context.sizes.arm_reach));
    };
    let [left, right, ..] = knot.limbs;
    let palms = left.position.lerp(right.position, 0.5 + 0.5 * (f32::from(right.is_held) - f32::from(left.is_held)));
    (context.basis.to_local(lip.point + lip.inward * context.fist_radius() - context.root.position) - palms).with_x(0.0)
}
