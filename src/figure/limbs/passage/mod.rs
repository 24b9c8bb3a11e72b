//! A timed move over a lip, as key poses with contacts. It is planned whole, from the pose that it sets out in.

mod curve;
mod keys;
mod moves;
mod obstacle;
mod warp;

use super::mark::Stance;
use super::poser::Poser;
use crate::figure::basis::Basis;
use crate::frame::modes::Move;
use crate::math::{degrees, heading};
use crate::moves::{Holds, Timeline};
use crate::sense::Lip;
use curve::Knot;
use glam::Vec3;
use obstacle::{Face, Space};
use warp::Warp;

/// A body that is first seen with its hips well past the lip, or this many hip heights over it, is too far on for the keys.
const TOO_FAR_ON: f32 = 0.9;
/// A progress that falls by more than this is another move's.
const RESTART: f32 = 0.5;
/// The cosine of the most glancing way over a lip that is followed.
const MIN_SQUARENESS: f32 = 0.3;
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
        let (lip, _, Timeline { progress, .. }) = crossing(poser)?;
        if let Some(last) = last.filter(|last| progress > last.progress - RESTART) {
            return Some(Self { progress, ..last });
        }
        let (stance, space) = (stance?, space_of(poser, &lip, lip.inward));
        // The stance is a frame old, and what was not held has gone on.
        let place = |offset: Vec3, is_held: bool| {
            space.parts(poser.root.position + offset + (stance.velocity * f32::from(!is_held) - poser.velocity) * dt)
        };
        let limbs = stance
            .limbs
            .map(|mark| mark.mapped(|offset| place(offset, mark.is_held), |vector| space.basis.parts(vector)));
        let [left, right] = [2, 3].map(|foot| HEIGHT_COST * limbs[foot].position.y - limbs[foot].position.z);
        let start = Knot { time: progress, hips: place(stance.hips, false), angles, limbs };
        let face = Face::measure(poser.scout, &space, start.hips.z.min(-poser.capsule.radius), poser.sizes.hip_height);
        let is_before = start.hips.z < poser.capsule.radius && start.hips.y < TOO_FAR_ON * poser.sizes.hip_height;
        Some(Self {
            start,
            takes_off: stance.is_grounded,
            is_keyed: face.lean() < ROUNDED && is_before,
            velocity: space.basis.parts(stance.velocity),
            progress,
            is_mirrored: right < left,
            exit_phase: None,
        })
    }

    /// The pose for this frame, in world space.
    pub(super) fn pose(&mut self, poser: &Poser) -> Option<Knot> {
        let (lip, is_vault, timeline) = crossing(poser).filter(|_| self.is_keyed)?;
        let square = space_of(poser, &lip, lip.inward);
        let way = heading(timeline.landing - square.point(self.start.hips), poser.up);
        let way = way.filter(|way| is_vault && way.dot(lip.inward) > MIN_SQUARENESS).unwrap_or(lip.inward);
        let before_landing = (timeline.landing - lip.point).dot(lip.inward) / way.dot(lip.inward);
        let aside = (timeline.landing - way * before_landing - lip.point).dot(square.basis.right);
        let mut space = space_of(poser, &Lip { point: lip.point + square.basis.right * aside, ..lip }, way);
        space.basis.right *= if self.is_mirrored { -1.0 } else { 1.0 };

        let start = self.moved(&self.start, &square, &space);
        let climb = |normal: Vec3, axis: Vec3| -space.basis.right.dot(normal) / axis.dot(normal).max(MIN_SQUARENESS);
        let warp = Warp {
            poser,
            space,
            face: Face::measure(poser.scout, &space, start.hips.z.min(-poser.capsule.radius), poser.sizes.hip_height),
            start,
            start_velocity: space.basis.parts(square.basis.vector(self.velocity)),
            landing: space.parts(timeline.landing),
            along_lip: Vec3::new(1.0, climb(lip.normal, poser.up), climb(lip.inward, way)),
            takes_off: self.takes_off,
            is_vault,
            exit_velocity: space.basis.parts(timeline.exit_velocity.unwrap_or_default()),
            duration: timeline.duration,
        };
        let world = Space { origin: Vec3::ZERO, basis: Basis { right: Vec3::X, up: Vec3::Y, forward: Vec3::Z } };
        let (curve, flip) = (warp.curve(), usize::from(self.is_mirrored));
        let phase = |(side, lands): (usize, bool)| 0.5 * (side ^ flip) as f32 + if lands { 0.0 } else { MID_STANCE };
        self.exit_phase = curve.last_step().map(phase);
        Some(self.moved(&curve.at(timeline.progress), &space, &world))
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

/// The lip, and whether the move is a vault.
fn crossing(poser: &Poser) -> Option<(Lip, bool, Timeline)> {
    let Holds::Crossing { lip, action } = poser.holds else { return None };
    let has_keys = match action {
        Move::Vault | Move::LowMantle | Move::HighMantle | Move::TopOut => true,
        // One that goes round an eave ends as a top-out does.
        Move::Reach | Move::AimedLeap => poser.timeline?.exit_velocity.is_some() && poser.crouch == 0.0,
        _ => false,
    };
    Some((lip, action == Move::Vault, poser.timeline.filter(|_| has_keys && poser.sizes.pose_free_limbs)?))
}

fn space_of(poser: &Poser, lip: &Lip, way: Vec3) -> Space {
    let forward = heading(way, poser.up).unwrap_or(poser.basis.forward);
    Space { origin: lip.point, basis: Basis { right: poser.axes.right_of(forward, poser.up), up: poser.up, forward } }
}
