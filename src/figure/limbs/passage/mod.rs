//! A timed move, as a game's clip or as key poses with contacts. It is planned whole, from the pose that it sets out in.

mod clip;
mod curve;
mod keys;
mod moves;
mod obstacle;
mod warp;

use super::mark::{ClipTime, Knot, Stance, angles_of, rotation_of};
use super::poser::Poser;
use crate::animation::Role;
use crate::animation::track::Track;
use crate::figure::basis::Basis;
use crate::frame::modes::Move;
use crate::math::smoothing::ease;
use crate::math::{atan2, degrees, heading, inverse_lerp_clamped};
use crate::moves::{Holds, Timeline};
use crate::query::Probe;
use crate::sense::Lip;
use clip::ClipWarp;
use glam::{Quat, Vec3};
use obstacle::{Face, Space};
use warp::Warp;

/// A body that is first seen with its hips well past the lip, or this many hip heights over it, is too far on for the keys.
const TOO_FAR_ON: f32 = 0.9;
/// A progress that falls by more than this is another move's.
const RESTART: f32 = 0.5;
/// The cosine of the most glancing way over a lip that is followed.
const MIN_SQUARENESS: f32 = 0.3;
/// The tangent of the most that a dive through a window is off square.
const SQUARE_ON: f32 = 0.25;
/// The progress from which the trunk comes round to the way that it walks on.
const SQUARE_UNTIL: f32 = 0.75;
/// The phase of a run's stride at which the left foot is under the body.
const MID_STANCE: f32 = 0.15;
/// How far from sheer the face under a rounded top is.
const ROUNDED: f32 = degrees(22.0);
/// What a foot's height counts for, beside how far it trails, in choosing the one to push off from.
const HEIGHT_COST: f32 = 3.0;

/// What a move sets out from, in the lip's own space, so that it rides with that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Passage {
    start: Knot,
    velocity: Vec3,
    progress: f32,
    takes_off: bool,
    /// A rounded top has no lip to pull on. It is scrambled over, by the holds that each limb finds.
    is_keyed: bool,
    /// Whether it pushes off from the right foot.
    is_mirrored: bool,
    /// The game's clip, and the frame that it was started from.
    pub clip: Option<ClipTime>,
    first_frame: f32,
    /// The phase of the stride that it runs on in.
    pub exit_phase: Option<f32>,
}

impl Passage {
    /// Goes on with `last`, or starts from `stance` with the trunk's `angles`. It is `None` outside such a move.
    pub(super) fn of(
        poser: &Poser,
        last: Option<Self>,
        stance: Option<&Stance>,
        angles: Vec3,
        dt: f32,
    ) -> Option<Self> {
        let Timeline { progress, .. } = poser.timeline?;
        let last = last.filter(|last| progress > last.progress - RESTART);
        if let Some(last) = last.filter(|last| last.clip.is_none_or(|_| last.clip_warp(poser).is_some())) {
            return (last.clip.is_some() || crossing(poser).is_some()).then_some(Self { progress, ..last });
        }
        // After a clip that stops short, the keys take over.
        let played =
            last.is_none().then(|| Self::start(poser, &clip_lip(poser)?, stance?, angles, dt).with_clip(poser));
        played.flatten().or_else(|| Some(Self::start(poser, &crossing(poser)?, stance?, angles, dt)))
    }

    fn start(poser: &Poser, lip: &Lip, stance: &Stance, angles: Vec3, dt: f32) -> Self {
        let (space, progress) = (space_of(poser, lip, lip.inward), poser.timeline.map_or(0.0, |it| it.progress));
        // The stance is a frame old, and what was not held has gone on.
        let place = |offset: Vec3, is_held: bool| {
            space.parts(poser.root.position + offset + (stance.velocity * f32::from(!is_held) - poser.velocity) * dt)
        };
        let limbs = stance
            .limbs
            .map(|mark| mark.mapped(|offset| place(offset, mark.is_held), |vector| space.basis.parts(vector)));
        let [left, right] = [2, 3].map(|foot| HEIGHT_COST * limbs[foot].position.y - limbs[foot].position.z);
        let angles = turned(angles, yaw_from(poser, space.basis.forward, poser.basis.forward));
        let start = Knot { time: progress, hips: place(stance.hips, false), angles, limbs };
        let face = Face::measure(poser.scout, &space, start.hips.z.min(-poser.capsule.radius), poser.sizes.hip_height);
        let is_before = start.hips.z < poser.capsule.radius && start.hips.y < TOO_FAR_ON * poser.sizes.hip_height;
        Self {
            start,
            takes_off: stance.is_grounded,
            is_keyed: face.lean() < ROUNDED && is_before,
            velocity: space.basis.parts(stance.velocity),
            progress,
            is_mirrored: right < left,
            clip: None,
            first_frame: 0.0,
            exit_phase: None,
        }
    }

    /// With the clip of the set, and its side and first frame, that are nearest to the pose that it sets out in.
    fn with_clip(self, poser: &Poser) -> Option<Self> {
        let (set, role, plain) = (poser.set?, Role::of(poser.action?)?, Self { is_mirrored: false, ..self });
        let is_onto_a_top = matches!(role, Role::LowMantle | Role::HighMantle | Role::TopOut);
        let stand_in =
            [(Role::TopOut, Role::HighMantle), (Role::HighMantle, Role::TopOut)].into_iter().find(|it| it.0 == role);
        let role = stand_in.filter(|_| set.start_of(role).is_none()).map_or(role, |it| it.1);
        let warp = (self.is_keyed || !is_onto_a_top).then(|| plain.warp(poser, &clip_lip(poser)?))??;
        let tracks = set.tracks_of(role).flat_map(|track| [track, track.played(true, false)]);
        let starts = tracks.filter_map(|track| Some((clip::best_start(&warp, &track)?, track.playhead)));
        let ((_, frame), playhead) = starts.min_by(|one, other| one.0.0.total_cmp(&other.0.0))?;
        Some(Self { clip: Some(ClipTime { playhead, frame, rate: 0.0 }), first_frame: frame, ..plain })
    }

    /// It is `None` once the clip has ended.
    fn clip_warp<'a>(&self, poser: &'a Poser<'a>) -> Option<(ClipWarp<'a>, Space)> {
        let (track, timeline): (Track, _) = (poser.set?.track(&self.clip?.playhead)?, poser.timeline?);
        let warp = self.warp(poser, &clip_lip(poser)?).filter(|_| track.clip.role.is_timed())?;
        let ends_on_foot = warp.is_vault || timeline.exit_velocity.is_some();
        let clip = ClipWarp::new(
            warp,
            track,
            self.first_frame.min(track.clip.hold[1] as f32),
            timeline.lip.is_some(),
            ends_on_foot,
        );
        (timeline.progress <= clip.ends_at).then_some((clip, warp.space))
    }

    fn warp<'a>(&self, poser: &'a Poser<'a>, lip: &Lip) -> Option<Warp<'a>> {
        let (timeline, is_tuck) = (poser.timeline?, poser.action == Some(Move::Tuck));
        let drops = (timeline.landing - lip.point).dot(poser.up) < -poser.capsule.radius;
        let is_vault = poser.action == Some(Move::Vault) || (is_tuck && drops);
        let square = space_of(poser, lip, lip.inward);
        let way = heading(timeline.landing - square.point(self.start.hips), poser.up);
        let way = way.filter(|way| is_vault && way.dot(lip.inward) > MIN_SQUARENESS).unwrap_or(lip.inward);
        let before_landing = (timeline.landing - lip.point).dot(lip.inward) / way.dot(lip.inward);
        let aside = (timeline.landing - way * before_landing - lip.point).dot(square.basis.right);
        let mut space = space_of(poser, &Lip { point: lip.point + square.basis.right * aside, ..*lip }, way);
        space.basis.right *= if self.is_mirrored { -1.0 } else { 1.0 };

        let angles = turned(self.start.angles, yaw_from(poser, way, square.basis.forward));
        let start = self.moved(&Knot { angles, ..self.start }, &square, &space);
        let climb = |normal: Vec3, axis: Vec3| -space.basis.right.dot(normal) / axis.dot(normal).max(MIN_SQUARENESS);
        Some(Warp {
            poser,
            space,
            face: Face::measure(poser.scout, &space, start.hips.z.min(-poser.capsule.radius), poser.sizes.hip_height),
            start,
            start_velocity: space.basis.parts(square.basis.vector(self.velocity)),
            landing: space.parts(timeline.landing),
            along_lip: Vec3::new(1.0, climb(lip.normal, poser.up), climb(lip.inward, way)),
            takes_off: self.takes_off,
            is_vault,
            headroom: is_tuck.then(|| headroom(poser, lip)),
            exit_velocity: space.basis.parts(timeline.exit_velocity.unwrap_or_default()),
            duration: timeline.duration,
        })
    }

    /// The pose for this frame, in world space.
    pub(super) fn pose(&mut self, poser: &Poser, dt: f32) -> Option<Knot> {
        let world = Space { origin: Vec3::ZERO, basis: Basis { right: Vec3::X, up: Vec3::Y, forward: Vec3::Z } };
        let phase = |(side, lands): (usize, bool)| 0.5 * side as f32 + if lands { 0.0 } else { MID_STANCE };
        if let Some(((clip, space), last)) = self.clip_warp(poser).zip(self.clip) {
            let frame = clip.frame_at(self.progress);
            let knot = self.moved(&clip.at(frame), &space, &world);
            self.clip = Some(ClipTime { frame, rate: (frame - last.frame) / dt, ..last });
            self.exit_phase = clip.last_step().map(|side| phase((side, true)));
            return Some(Knot {
                angles: turned(knot.angles, yaw_from(poser, poser.basis.forward, space.basis.forward)),
                ..knot
            });
        }
        let warp = self.warp(poser, &crossing(poser).filter(|_| self.is_keyed)?)?;
        // Keys fit a run straight at a window. Any other way in would catch on a jamb, so that body is drawn into its capsule.
        let is_square = warp.along_lip.z.abs() < SQUARE_ON && warp.start.hips.x.abs() < SQUARE_ON * warp.size();
        let curve = (warp.headroom.is_none() || (warp.is_vault && warp.flies() && is_square)).then(|| warp.curve())?;
        self.exit_phase = curve.last_step().map(|(side, lands)| phase((side ^ usize::from(self.is_mirrored), lands)));
        let knot = self.moved(&curve.at(self.progress), &warp.space, &world);
        // The trunk is square to the lip until it is over, whichever way the root faces.
        let squared = 1.0 - ease(inverse_lerp_clamped(SQUARE_UNTIL, 1.0, self.progress));
        Some(Knot {
            angles: turned(knot.angles, squared * yaw_from(poser, poser.basis.forward, warp.space.basis.forward)),
            ..knot
        })
    }

    /// Into the space that may be mirrored, or out of it.
    fn moved(&self, knot: &Knot, from: &Space, to: &Space) -> Knot {
        let (point, flip) = (|point: Vec3| to.parts(from.point(point)), usize::from(self.is_mirrored));
        let limb =
            |limb: usize| knot.limbs[limb ^ flip].mapped(point, |vector| to.basis.parts(from.basis.vector(vector)));
        let angles = knot.angles * if self.is_mirrored { Vec3::new(1.0, -1.0, -1.0) } else { Vec3::ONE };
        Knot { hips: point(knot.hips), angles, limbs: [0, 1, 2, 3].map(limb), ..*knot }
    }
}

/// The lip of a move that has key poses.
fn crossing(poser: &Poser) -> Option<Lip> {
    let Holds::Crossing { lip, action } = poser.holds else { return None };
    let has_keys = match action {
        Move::Vault | Move::LowMantle | Move::HighMantle | Move::TopOut => true,
        // One that goes round an eave ends as a top-out does.
        Move::Reach | Move::AimedLeap => poser.timeline?.exit_velocity.is_some() && poser.crouch == 0.0,
        Move::Tuck => stands_after(poser, poser.timeline?),
        _ => false,
    };
    (has_keys && poser.sizes.pose_free_limbs).then_some(lip)
}

/// Whether a tuck ends on its feet with room to stand.
fn stands_after(poser: &Poser, timeline: Timeline) -> bool {
    let knees = timeline.landing + poser.up * poser.capsule.radius;
    timeline.exit_velocity.is_some()
        && poser.scout.ray(Probe::Hand, knees, poser.up, poser.standing_height - poser.capsule.radius).is_none()
}

fn headroom(poser: &Poser, lip: &Lip) -> f32 {
    let over_sill = lip.point + (lip.inward + poser.up) * poser.fist();
    poser
        .scout
        .ray(Probe::Hand, over_sill, poser.up, poser.standing_height)
        .map_or(poser.capsule.height, |hit| hit.distance)
}

/// The lip that a clip is warped to. In a move with none, the landing stands for it.
fn clip_lip(poser: &Poser) -> Option<Lip> {
    let timeline = poser.timeline.filter(|_| poser.holds != Holds::None)?;
    let inward = heading(poser.basis.forward, poser.up)?;
    Some(timeline.lip.unwrap_or(Lip { point: timeline.landing, normal: poser.up, inward }))
}

/// The turn to the right from one way to another.
fn yaw_from(poser: &Poser, from: Vec3, to: Vec3) -> f32 {
    let from = heading(from, poser.up).unwrap_or(to);
    atan2(to.dot(poser.axes.right_of(from, poser.up)), to.dot(from))
}

fn turned(angles: Vec3, yaw: f32) -> Vec3 {
    angles_of(Quat::from_rotation_y(yaw) * rotation_of(angles))
}

fn space_of(poser: &Poser, lip: &Lip, way: Vec3) -> Space {
    let forward = heading(way, poser.up).unwrap_or(poser.basis.forward);
    Space { origin: lip.point, basis: Basis { right: poser.axes.right_of(forward, poser.up), up: poser.up, forward } }
}
