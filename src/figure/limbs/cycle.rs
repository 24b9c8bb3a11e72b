//! A game's clips on a wall, a ladder or a ledge. They advance by distance and blend by direction, and give each limb its cue.

use super::mark::{ClipTime, Knot, Mark};
use super::poser::Poser;
use crate::animation::Role;
use crate::animation::track::Track;
use crate::frame::modes::Move;
use crate::math::smoothing::ease;
use crate::math::{inverse_lerp_clamped, sin, sqrt};
use crate::moves::Holds;
use glam::Vec3;

/// Under this share of the climbing speed the body is at rest, and under this many leg lengths a second a clip is an idle.
const AT_REST: f32 = 0.08;
const IDLE: f32 = 0.05;
/// The least cosine between a clip's way and the body's: a little past the diagonal.
const SERVES: f32 = 0.55;
/// What is taken off that for a clip that is played backward or mirrored, or whose feet do not do as the move's, and added for the
/// one that plays.
const REVERSED: f32 = 0.04;
const MIRRORED: f32 = 0.02;
const OTHER_FEET: f32 = 0.2;
const PLAYING: f32 = 0.03;
/// The least cosine between two clips' ways at which they are alternatives, and not neighbours in the blend.
const SAME_WAY: f32 = 0.92;
/// The most that a clip's stride is lengthened, for a fast climber.
const MAX_STRETCH: f32 = 3.0;
/// The furthest that the shoulders are from a wall, in arm reaches. Any further, a hand could not stay put as the body rises.
const MAX_CHEST_GAP: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Cycle {
    /// The clip with the most weight.
    pub clip: ClipTime,
    /// From 0 to 1, from a landing of the left hand, so that any two clips are in step.
    phase: f32,
}

/// What a clip asks of one limb, in world space.
#[derive(Clone, Copy)]
pub(super) enum Cue {
    /// It never holds on.
    Free(Mark),
    Hold(Mark),
    /// On its way to `mark`, which it gets to when the body has gone on by `travel`. `arc` is its offset from the straight way.
    Swing {
        mark: Mark,
        travel: Vec3,
        progress: f32,
        arc: Vec3,
    },
}

/// The trunk's and the limbs' goals.
pub(super) struct Cues {
    /// The hips' shift from standing, in the root's directions.
    pub shift: Vec3,
    pub angles: Vec3,
    pub limbs: [Cue; 4],
}

/// The clips that play, with the second one's weight.
struct Blend<'a> {
    main: Track<'a>,
    other: Option<(Track<'a>, f32)>,
}

fn way_of(track: &Track) -> Vec3 {
    let velocity = track.velocity(0.0).with_z(0.0);
    if velocity.length() > IDLE { velocity.normalize() } else { Vec3::ZERO }
}

fn ever_holds(track: &Track, limb: usize) -> bool {
    track.holds(limb, 0) || track.contact_run(limb, 0)[1] + 1 < track.clip.frames as i32
}

/// The frame at a phase.
fn frame_of(track: &Track, phase: f32) -> f32 {
    let frames = track.clip.frames as f32;
    if !track.clip.loops {
        return phase * (frames - 1.0);
    }
    let run = track.contact_run(0, 0);
    let lands = if track.holds(0, 0) { run[0] } else { run[1] + 1 };
    (lands as f32 + (2.0 + phase) * frames) % frames
}

impl<'a> Blend<'a> {
    fn choose(poser: &Poser<'a>, last: Option<Cycle>) -> Option<Self> {
        let role = poser.action.and_then(Role::of).filter(|role| role.is_on_holds())?;
        let (set, has_feet) = (poser.set?, !matches!(poser.holds, Holds::Ledge { braced: false, .. }));
        let way = if poser.on_wall.length() > AT_REST { poser.on_wall.normalize().extend(0.0) } else { Vec3::ZERO };
        let fit = |track: &Track| if way == Vec3::ZERO { 1.0 - way_of(track).length() } else { way.dot(way_of(track)) };
        let score = |track: &Track| {
            fit(track)
                - REVERSED * f32::from(track.playhead.reversed)
                - MIRRORED * f32::from(track.playhead.mirrored)
                - OTHER_FEET * f32::from(ever_holds(track, 2) != has_feet)
                + PLAYING * f32::from(last.is_some_and(|last| last.clip.playhead == track.playhead))
        };
        let best = |is_allowed: &dyn Fn(&Track) -> bool| {
            let ways = [(false, false), (true, false), (false, true), (true, true)];
            let tracks =
                set.tracks_of(role).flat_map(|track| ways.map(|(mirrored, reversed)| track.played(mirrored, reversed)));
            let tracks = tracks.filter(|track| (track.clip.loops || !track.playhead.reversed) && is_allowed(track));
            tracks.map(|track| (score(&track), track)).max_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1)
        };
        let main = best(&|track| fit(track) > SERVES)?;
        // The neighbour is on the other side of the body's way.
        let side = |track: &Track| way.cross(way_of(track)).z;
        let other =
            best(&|it| fit(it) > 0.0 && side(it) * side(&main) < 0.0 && way_of(it).dot(way_of(&main)) < SAME_WAY);
        Some(Self { main, other: other.map(|other| (other, side(&main) / (side(&main) - side(&other)))) })
    }

    /// The pose `ahead` frames of the main clip from a phase, from the root.
    fn sample(&self, poser: &Poser, phase: f32, ahead: f32) -> Knot {
        let main = Knot::sampled(poser.rig, &self.main, frame_of(&self.main, phase) + ahead);
        let Some((track, weight)) = &self.other else { return main };
        let other = Knot::sampled(poser.rig, track, frame_of(track, phase + ahead / self.main.clip.frames as f32));
        let limb = |limb: usize| {
            let (own, other) = (main.limbs[limb], &other.limbs[limb]);
            Mark { position: own.position.lerp(other.position, *weight), ..own.turned_toward(other, *weight) }
        };
        let (hips, angles) = (main.hips.lerp(other.hips, *weight), main.angles.lerp(other.angles, *weight));
        Knot { hips, angles, limbs: [0, 1, 2, 3].map(limb), ..main }
    }

    /// How far the clip goes in a cycle.
    fn stride(&self, poser: &Poser) -> Vec3 {
        let stride = |track: &Track| track.velocity(0.0).with_z(0.0) * (track.clip.duration() * poser.rig.leg_length());
        self.other.map_or(stride(&self.main), |(other, weight)| stride(&self.main).lerp(stride(&other), weight))
    }
}

impl Cycle {
    /// Plays on by `dt`. It is `None` if the set has no clip for what the body does.
    pub(super) fn advance(last: Option<Self>, poser: &Poser, dt: f32) -> Option<(Self, Cues)> {
        let blend = Blend::choose(poser, last).filter(|_| poser.holds != Holds::None)?;
        let (track, own) = (&blend.main, blend.stride(poser));
        let (duration, frames) = (track.clip.duration().max(dt), track.clip.frames as f32);
        let moved = poser.basis.parts(poser.moved).with_z(0.0);
        // A faster climber takes both longer and quicker steps, as far as its limbs reach.
        let haste = poser.basis.parts(poser.velocity).with_z(0.0).length() * duration / own.length();
        let longest = (poser.stride() / own.length()).clamp(1.0, MAX_STRETCH);
        let (stride, step) = match track.clip.loops && way_of(track) != Vec3::ZERO {
            true => {
                let length = own.length() * sqrt(haste).max(1.0).min(longest);
                (poser.on_wall.normalize_or_zero().extend(0.0) * length, moved.length() / length)
            }
            false => (Vec3::ZERO, dt / duration),
        };
        let is_leap = poser.action == Some(Move::Leap);
        let phase = last.filter(|last| {
            poser.set.and_then(|set| set.track(&last.clip.playhead)).is_some_and(|it| it.clip.role == track.clip.role)
        });
        let phase = phase.map_or(0.0, |last| last.phase) + step;
        let phase = if track.clip.loops { phase % 1.0 } else { phase.min(1.0) };
        let (frame, knot) = (frame_of(track, phase), blend.sample(poser, phase, 0.0));

        let offset = offset_to_holds(poser, &knot);
        let in_world = |mark: Mark| {
            mark.mapped(|point| poser.root.position + poser.basis.vector(point + offset), |way| poser.basis.vector(way))
        };
        let cue = |limb: usize| {
            let mark = knot.limbs[limb];
            if is_leap || !ever_holds(track, limb) {
                return Cue::Free(in_world(Mark { is_held: false, ..mark }));
            }
            if track.holds(limb, frame as i32) {
                return Cue::Hold(in_world(mark));
            }
            let swing = track.contact_run(limb, frame as i32);
            let [lifts, lands] = [swing[0], swing[1] + 1].map(|at| at as f32 - frame);
            let [from, to] = [lifts, lands].map(|ahead| blend.sample(poser, phase, ahead).limbs[limb].position);
            let (progress, [first, last]) =
                (inverse_lerp_clamped(lifts, lands, 0.0), track.contact_run(limb, swing[1] + 1));
            // Stride and direction warping: it lands half of the coming stance's extra travel further on.
            let lead = (stride - own) * (0.5 * (last + 1 - first) as f32 / frames);
            let straight = (from + own * (lifts / frames)).lerp(to + own * (lands / frames), ease(progress));
            let [travel, arc] = [stride * (lands / frames), mark.position - straight].map(|it| poser.basis.vector(it));
            Cue::Swing { mark: in_world(Mark { position: to + lead, ..mark }), travel, progress, arc }
        };
        let shift = knot.hips + offset - Vec3::Y * poser.sizes.hip_height;
        let clip = ClipTime { playhead: track.playhead, frame, rate: step * frames / dt };
        Some((Self { clip, phase }, Cues { shift, angles: knot.angles, limbs: [0, 1, 2, 3].map(cue) }))
    }
}

/// What to shift the clip by, for this rig's hands to be on the lip, or its furthest limb on the wall.
fn offset_to_holds(poser: &Poser, knot: &Knot) -> Vec3 {
    let Holds::Ledge { lip, .. } = poser.holds else {
        let shoulders = knot.hips.z + sin(knot.angles.x) * (poser.sizes.shoulder_height - poser.sizes.hip_height);
        let furthest = knot.limbs.iter().map(|limb| limb.position.z).fold(f32::MIN, f32::max);
        return Vec3::Z * (poser.room - furthest.min(shoulders + MAX_CHEST_GAP * poser.sizes.arm_reach));
    };
    let [left, right, ..] = knot.limbs;
    let palms = left.position.lerp(right.position, 0.5 + 0.5 * (f32::from(right.is_held) - f32::from(left.is_held)));
    (poser.basis.parts(lip.point + lip.inward * poser.fist() - poser.root.position) - palms).with_x(0.0)
}
