//! Poses a timed move, such as a mantle or a vault, by a game's clip or by key poses with contacts. The whole move is
//! planned from the pose that it starts in.

mod clip;
mod curve;
mod effectors;
mod keys;
mod moves;
mod obstacle;
mod sequence;
mod stage;
mod trunk;
mod warp;

use super::context::LimbContext;
use super::effector::{BodyKey, ClipTime, Stance, angles_of, rotation_of};
use crate::animation::Role;
use crate::animation::track::Track;
use crate::figure::basis::Basis;
use crate::frame::modes::Move;
use crate::math::smoothing::smoothstep;
use crate::math::{heading, inverse_lerp_clamped, signed_angle};
use crate::moves::Timeline;
use crate::sense::Lip;
use clip::ClipWarp;
use glam::{Quat, Vec3};
use obstacle::{Face, Space};
use stage::{Stage, clip_lip, headroom};
use warp::Warp;

/// Key poses are not used if the hips start well past the lip, or this many hip heights over it.
const MAX_START_HEIGHT: f32 = 0.9;
/// A drop in progress of more than this means that a new move has started.
const RESTART: f32 = 0.5;
/// The least cosine between the travel and the lip's inward direction at which a vault follows the travel.
const MIN_SQUARENESS: f32 = 0.3;
/// The tangent of the greatest angle off perpendicular for a dive through a window.
const SQUARE_ON: f32 = 0.25;
/// The progress from which the trunk turns from facing the lip to the root's facing.
const SQUARE_UNTIL: f32 = 0.75;
/// The phase of a run's stride at which the left foot is under the body.
const MID_STANCE: f32 = 0.15;
/// The weight of a foot's height, relative to how far it trails, in choosing the foot to push off from.
const HEIGHT_COST: f32 = 3.0;

/// A timed move's starting conditions. They are in the lip's local space, so that they move with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct TimedMove {
    start: BodyKey,
    velocity: Vec3,
    progress: f32,
    takes_off: bool,
    stage: Stage,
    /// How far under the lip the root started.
    first_depth: f32,
    /// Whether key poses are used. If not, as for a body that starts on the top, each limb finds its own holds.
    is_keyed: bool,
    /// Whether it pushes off from the right foot.
    is_mirrored: bool,
    /// The game's clip, and the frame that it was started from.
    pub clip: Option<ClipTime>,
    first_frame: f32,
    /// The move's progress at the clip's last frame.
    clip_ends_at: f32,
    /// The gait phase at which walking resumes.
    pub exit_phase: Option<f32>,
}

impl TimedMove {
    /// Continues `last`, or starts from `stance` with the trunk's `angles`. `None` outside a timed move.
    pub(super) fn of(
        context: &LimbContext,
        last: Option<Self>,
        stance: Option<&Stance>,
        angles: Vec3,
        dt: f32,
    ) -> Option<Self> {
        let Timeline { progress, .. } = context.timeline?;
        let last = last.filter(|last| progress > last.progress - RESTART);
        if let Some(last) =
            last.filter(|last| last.clip.is_none() || (progress <= last.clip_ends_at && clip_lip(context).is_some()))
        {
            return (last.clip.is_some() || Stage::of(context).is_some_and(|it| it.0 == last.stage))
                .then_some(Self { progress, ..last });
        }
        let start = |stage: Stage, lip: Lip| Some(Self::start(context, stage, &lip, stance?, angles, dt));
        let role = role_to_play(context).filter(|_| last.is_none());
        // After a clip that stops short, the keys take over.
        role.and_then(|role| start(Stage::Whole, clip_lip(context)?)?.with_clip(context, role)).or_else(|| {
            let (stage, lip) = Stage::of(context).filter(|(stage, lip)| stage.is_worth_starting(context, lip))?;
            start(stage, lip)
        })
    }

    fn start(context: &LimbContext, stage: Stage, lip: &Lip, stance: &Stance, angles: Vec3, dt: f32) -> Self {
        let (space, progress) = (space_of(context, lip, lip.inward), context.timeline.map_or(0.0, |it| it.progress));
        // The stance is a frame old, so extrapolate whatever was not held.
        let place = |offset: Vec3, is_held: bool| {
            space
                .local(context.root.position + offset + (stance.velocity * f32::from(!is_held) - context.velocity) * dt)
        };
        let limbs = stance.limbs.map(|effector| {
            effector.mapped(|offset| place(offset, effector.is_held), |vector| space.basis.to_local(vector))
        });
        let [left, right] = [2, 3].map(|foot| HEIGHT_COST * limbs[foot].position.y - limbs[foot].position.z);
        let angles = yawed(angles, yaw_from(context, space.basis.forward, context.basis.forward));
        let start = BodyKey {
            time: if stage == Stage::Whole { progress } else { 0.0 },
            hips: place(stance.hips, false),
            angles,
            limbs,
        };
        let is_before =
            start.hips.z < context.capsule.radius && start.hips.y < MAX_START_HEIGHT * context.sizes.hip_height;
        Self {
            start,
            takes_off: stance.is_grounded,
            stage,
            first_depth: context.to_lip(lip).y,
            is_keyed: is_before,
            velocity: space.basis.to_local(stance.velocity),
            progress,
            is_mirrored: right < left,
            clip: None,
            first_frame: 0.0,
            clip_ends_at: 1.0,
            exit_phase: None,
        }
    }

    /// Picks the clip, its mirroring and its start frame that best match the starting pose.
    fn with_clip(self, context: &LimbContext, role: Role) -> Option<Self> {
        let (set, plain) = (context.set?, Self { is_mirrored: false, ..self });
        let is_onto_a_top = matches!(role, Role::LowMantle | Role::HighMantle | Role::TopOut);
        let warp = plain
            .warp(context, &clip_lip(context)?)
            .filter(|it| !is_onto_a_top || (self.is_keyed && !it.is_rounded()))?;
        let tracks = set.tracks_of(role).flat_map(|track| [track, track.played(true, false)]);
        let starts = tracks.filter_map(|track| Some((clip::best_start(&warp, &track)?, track.playhead)));
        let ((_, frame), playhead) = starts.min_by(|one, other| one.0.0.total_cmp(&other.0.0))?;
        Some(Self { clip: Some(ClipTime { playhead, frame, rate: 0.0 }), first_frame: frame, ..plain })
    }

    fn clip_warp<'a>(&self, context: &'a LimbContext<'a>) -> Option<(ClipWarp<'a>, Space)> {
        let (track, timeline): (Track, _) = (context.set?.track(&self.clip?.playhead)?, context.timeline?);
        let warp = self.warp(context, &clip_lip(context)?).filter(|_| track.clip.role.is_timed())?;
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

    fn warp<'a>(&self, context: &'a LimbContext<'a>, lip: &Lip) -> Option<Warp<'a>> {
        let (timeline, is_tuck) = (context.timeline?, context.action == Some(Move::Tuck));
        let drops = (timeline.landing - lip.point).dot(context.up) < -context.capsule.radius;
        let is_vault = context.action == Some(Move::Vault) || (is_tuck && drops);
        let square = space_of(context, lip, lip.inward);
        let direction = heading(timeline.landing - square.point(self.start.hips), context.up);
        let direction =
            direction.filter(|direction| is_vault && direction.dot(lip.inward) > MIN_SQUARENESS).unwrap_or(lip.inward);
        let before_landing = (timeline.landing - lip.point).dot(lip.inward) / direction.dot(lip.inward);
        let aside = (timeline.landing - direction * before_landing - lip.point).dot(square.basis.right);
        let mut space = space_of(context, &Lip { point: lip.point + square.basis.right * aside, ..*lip }, direction);
        space.basis.right *= if self.is_mirrored { -1.0 } else { 1.0 };

        let angles = yawed(self.start.angles, yaw_from(context, direction, square.basis.forward));
        let start = self.transform(&BodyKey { angles, ..self.start }, &square, &space);
        let climb = |normal: Vec3, axis: Vec3| -space.basis.right.dot(normal) / axis.dot(normal).max(MIN_SQUARENESS);
        Some(Warp {
            context,
            space,
            face: Face::measure(
                context.queries,
                &space,
                start.hips.z.min(-context.capsule.radius),
                context.sizes.hip_height,
            ),
            start,
            start_velocity: space.basis.to_local(square.basis.vector(self.velocity)),
            stage: self.stage,
            landing: if self.stage == Stage::Up { Vec3::ZERO } else { space.local(timeline.landing) },
            along_lip: Vec3::new(1.0, climb(lip.normal, context.up), climb(lip.inward, direction)),
            takes_off: self.takes_off,
            is_vault,
            headroom: is_tuck.then(|| headroom(context, lip)),
            exit_velocity: space.basis.to_local(timeline.exit_velocity.unwrap_or_default()),
            duration: timeline.duration,
        })
    }

    /// The pose for this frame, in world space.
    pub(super) fn pose(&mut self, context: &LimbContext, dt: f32) -> Option<BodyKey> {
        let world = Space { origin: Vec3::ZERO, basis: Basis { right: Vec3::X, up: Vec3::Y, forward: Vec3::Z } };
        let phase = |(side, lands): (usize, bool)| 0.5 * side as f32 + if lands { 0.0 } else { MID_STANCE };
        if let Some(((clip, space), last)) = self.clip_warp(context).zip(self.clip) {
            let frame = clip.frame_at(self.progress);
            let knot = self.transform(&clip.at(frame), &space, &world);
            self.clip = Some(ClipTime { frame, rate: (frame - last.frame) / dt, ..last });
            (self.exit_phase, self.clip_ends_at) =
                (clip.last.standing_foot().map(|side| phase((side, true))), clip.ends_at);
            return Some(BodyKey {
                angles: yawed(knot.angles, yaw_from(context, context.basis.forward, space.basis.forward)),
                ..knot
            });
        }
        let (_, lip) = Stage::of(context).filter(|_| self.is_keyed)?;
        let (warp, stage_progress) = (self.warp(context, &lip)?, self.stage.progress(context, &lip, self.first_depth));
        // The keys only fit a run straight at a window. At any other angle they would hit a jamb, so the body tucks
        // into its capsule.
        let is_square = warp.along_lip.z.abs() < SQUARE_ON && warp.start.hips.x.abs() < SQUARE_ON * warp.hip_height();
        let curve = (warp.headroom.is_none() || (warp.is_vault && warp.is_running_jump() && is_square))
            .then(|| warp.curve())?;
        // The lip of a ridge is a guess. Where the keys find nothing to hold there, each limb looks for itself.
        self.is_keyed = self.stage == Stage::Whole
            || curve.knots[1..curve.count].iter().all(|knot| knot.limbs.iter().any(|limb| limb.is_held));
        self.is_keyed.then_some(())?;
        self.exit_phase = curve
            .last_step()
            .filter(|_| stage_progress.is_none())
            .map(|(side, lands)| phase((side ^ usize::from(self.is_mirrored), lands)));
        let knot = self.transform(&curve.at(stage_progress.unwrap_or(self.progress)), &warp.space, &world);
        // The trunk is square to the lip until it is over, whichever way the root faces.
        let squared =
            1.0 - smoothstep(inverse_lerp_clamped(SQUARE_UNTIL, 1.0, stage_progress.unwrap_or(self.progress)));
        Some(BodyKey {
            angles: yawed(knot.angles, squared * yaw_from(context, context.basis.forward, warp.space.basis.forward)),
            ..knot
        })
    }

    /// Transforms a knot between two spaces, one of which may be mirrored.
    fn transform(&self, knot: &BodyKey, from: &Space, to: &Space) -> BodyKey {
        let (point, flip) = (|point: Vec3| to.local(from.point(point)), usize::from(self.is_mirrored));
        let limb =
            |limb: usize| knot.limbs[limb ^ flip].mapped(point, |vector| to.basis.to_local(from.basis.vector(vector)));
        let angles = knot.angles * if self.is_mirrored { Vec3::new(1.0, -1.0, -1.0) } else { Vec3::ONE };
        BodyKey { hips: point(knot.hips), angles, limbs: [0, 1, 2, 3].map(limb), ..*knot }
    }
}

/// The move's role, or one that stands in for it, if the set has a clip of that.
fn role_to_play(context: &LimbContext) -> Option<Role> {
    let (set, role) = (context.set?, Role::of(context.action?).filter(|role| role.is_timed())?);
    let stand_in = match role {
        Role::TopOut => Role::HighMantle,
        Role::HighMantle => Role::TopOut,
        _ => role,
    };
    [role, stand_in].into_iter().find(|role| set.start_of(*role).is_some())
}

/// The signed angle between two directions, positive to the right.
fn yaw_from(context: &LimbContext, from: Vec3, to: Vec3) -> f32 {
    let from = heading(from, context.up).unwrap_or(to);
    signed_angle(from, to, from.cross(context.axes.right_of(from, context.up)))
}

fn yawed(angles: Vec3, yaw: f32) -> Vec3 {
    angles_of(Quat::from_rotation_y(yaw) * rotation_of(angles))
}

fn space_of(context: &LimbContext, lip: &Lip, direction: Vec3) -> Space {
    let forward = heading(direction, context.up).unwrap_or(context.basis.forward);
    Space {
        origin: lip.point,
        basis: Basis { right: context.axes.right_of(forward, context.up), up: context.up, forward },
    }
}
