//! A timed move, as a game's clip or as key poses with contacts. It is planned whole, from the pose that it sets out in.

mod clip;
mod curve;
mod keys;
mod marks;
mod moves;
mod obstacle;
mod sequence;
mod stage;
mod trunk;
mod warp;

use super::mark::{ClipTime, Knot, Stance, angles_of, rotation_of};
use super::poser::Poser;
use crate::animation::Role;
use crate::animation::track::Track;
use crate::figure::basis::Basis;
use crate::frame::modes::Move;
use crate::math::smoothing::ease;
use crate::math::{heading, inverse_lerp_clamped, signed_angle};
use crate::moves::Timeline;
use crate::sense::Lip;
use clip::ClipWarp;
use glam::{Quat, Vec3};
use obstacle::{Face, Space};
use stage::{Stage, clip_lip, headroom};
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
    stage: Stage,
    /// How far under the lip the root set out.
    first_depth: f32,
    /// A body that is first seen on the top has no use for keys. Each limb finds its own holds.
    is_keyed: bool,
    /// Whether it pushes off from the right foot.
    is_mirrored: bool,
    /// The game's clip, and the frame that it was started from.
    pub clip: Option<ClipTime>,
    first_frame: f32,
    /// The move's progress at the clip's last frame.
    clip_ends_at: f32,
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
        if let Some(last) =
            last.filter(|last| last.clip.is_none() || (progress <= last.clip_ends_at && clip_lip(poser).is_some()))
        {
            return (last.clip.is_some() || Stage::of(poser).is_some_and(|it| it.0 == last.stage))
                .then_some(Self { progress, ..last });
        }
        let start = |stage: Stage, lip: Lip| Some(Self::start(poser, stage, &lip, stance?, angles, dt));
        let role = role_to_play(poser).filter(|_| last.is_none());
        // After a clip that stops short, the keys take over.
        role.and_then(|role| start(Stage::Whole, clip_lip(poser)?)?.with_clip(poser, role)).or_else(|| {
            let (stage, lip) = Stage::of(poser).filter(|(stage, lip)| stage.is_worth_starting(poser, lip))?;
            start(stage, lip)
        })
    }

    fn start(poser: &Poser, stage: Stage, lip: &Lip, stance: &Stance, angles: Vec3, dt: f32) -> Self {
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
        let start = Knot {
            time: if stage == Stage::Whole { progress } else { 0.0 },
            hips: place(stance.hips, false),
            angles,
            limbs,
        };
        let is_before = start.hips.z < poser.capsule.radius && start.hips.y < TOO_FAR_ON * poser.sizes.hip_height;
        Self {
            start,
            takes_off: stance.is_grounded,
            stage,
            first_depth: poser.to_lip(lip).y,
            is_keyed: is_before,
            velocity: space.basis.parts(stance.velocity),
            progress,
            is_mirrored: right < left,
            clip: None,
            first_frame: 0.0,
            clip_ends_at: 1.0,
            exit_phase: None,
        }
    }

    /// With the clip of the set, and its side and first frame, that are nearest to the pose that it sets out in.
    fn with_clip(self, poser: &Poser, role: Role) -> Option<Self> {
        let (set, plain) = (poser.set?, Self { is_mirrored: false, ..self });
        let is_onto_a_top = matches!(role, Role::LowMantle | Role::HighMantle | Role::TopOut);
        let warp =
            plain.warp(poser, &clip_lip(poser)?).filter(|it| !is_onto_a_top || (self.is_keyed && !it.is_rounded()))?;
        let tracks = set.tracks_of(role).flat_map(|track| [track, track.played(true, false)]);
        let starts = tracks.filter_map(|track| Some((clip::best_start(&warp, &track)?, track.playhead)));
        let ((_, frame), playhead) = starts.min_by(|one, other| one.0.0.total_cmp(&other.0.0))?;
        Some(Self { clip: Some(ClipTime { playhead, frame, rate: 0.0 }), first_frame: frame, ..plain })
    }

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
        Some((clip, warp.space))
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
            stage: self.stage,
            landing: if self.stage == Stage::Up { Vec3::ZERO } else { space.parts(timeline.landing) },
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
            (self.exit_phase, self.clip_ends_at) =
                (clip.last.standing_foot().map(|side| phase((side, true))), clip.ends_at);
            return Some(Knot {
                angles: turned(knot.angles, yaw_from(poser, poser.basis.forward, space.basis.forward)),
                ..knot
            });
        }
        let (_, lip) = Stage::of(poser).filter(|_| self.is_keyed)?;
        let (warp, share) = (self.warp(poser, &lip)?, self.stage.share(poser, &lip, self.first_depth));
        // Keys fit a run straight at a window. Any other way in would catch on a jamb, so that body is drawn into its capsule.
        let is_square = warp.along_lip.z.abs() < SQUARE_ON && warp.start.hips.x.abs() < SQUARE_ON * warp.size();
        let curve = (warp.headroom.is_none() || (warp.is_vault && warp.flies() && is_square)).then(|| warp.curve())?;
        // The lip of a ridge is a guess. Where the keys find nothing to hold there, each limb looks for itself.
        self.is_keyed = self.stage == Stage::Whole
            || curve.knots[1..curve.count].iter().all(|knot| knot.limbs.iter().any(|limb| limb.is_held));
        self.is_keyed.then_some(())?;
        self.exit_phase = curve
            .last_step()
            .filter(|_| share.is_none())
            .map(|(side, lands)| phase((side ^ usize::from(self.is_mirrored), lands)));
        let knot = self.moved(&curve.at(share.unwrap_or(self.progress)), &warp.space, &world);
        // The trunk is square to the lip until it is over, whichever way the root faces.
        let squared = 1.0 - ease(inverse_lerp_clamped(SQUARE_UNTIL, 1.0, share.unwrap_or(self.progress)));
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

/// The move's role, or one that stands in for it, if the set has a clip of that.
fn role_to_play(poser: &Poser) -> Option<Role> {
    let (set, role) = (poser.set?, Role::of(poser.action?).filter(|role| role.is_timed())?);
    let stand_in = match role {
        Role::TopOut => Role::HighMantle,
        Role::HighMantle => Role::TopOut,
        _ => role,
    };
    [role, stand_in].into_iter().find(|role| set.start_of(*role).is_some())
}

/// The turn to the right from one way to another.
fn yaw_from(poser: &Poser, from: Vec3, to: Vec3) -> f32 {
    let from = heading(from, poser.up).unwrap_or(to);
    signed_angle(from, to, from.cross(poser.axes.right_of(from, poser.up)))
}

fn turned(angles: Vec3, yaw: f32) -> Vec3 {
    angles_of(Quat::from_rotation_y(yaw) * rotation_of(angles))
}

fn space_of(poser: &Poser, lip: &Lip, way: Vec3) -> Space {
    let forward = heading(way, poser.up).unwrap_or(poser.basis.forward);
    Space { origin: lip.point, basis: Basis { right: poser.axes.right_of(forward, poser.up), up: poser.up, forward } }
}
