//! Which part of a move has key poses, and at what lip.

use crate::figure::limbs::context::LimbContext;
use crate::frame::modes::Move;
use crate::math::{heading, inverse_lerp_clamped};
use crate::moves::{Holds, Timeline};
use crate::query::Probe;
use crate::sense::Lip;
use glam::Vec3;

/// The least cosine between the body's facing and a lip's inward direction for climbing down from it: 45 degrees.
const FACES_LIP: f32 = 0.7;
/// How far under the lip the root is when a foot is on the top, in hip heights.
const FOOT_ON_TOP: f32 = 0.15;
/// The least vertical travel that key poses are used for, in hip heights.
const LEAST_TRAVEL: f32 = 0.5;
/// The least depth of a sill that the hands press on and a foot steps onto, in arm reaches.
const LEAST_SILL: f32 = 0.4;
/// A top with `normal · up` under this is a pitched roof.
const PITCHED: f32 = 0.98;
/// How far under a lip on such a roof, and how far out from it, the eave may be, in hip heights.
const EAVE_DEPTH: f32 = 0.4;
const EAVE_OUT: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Stage {
    /// The whole move, driven by its progress.
    Whole,
    /// The climb up a thin wall or past a sill, driven by the root's height.
    Up,
    /// The climb down from a top, driven by the root's height.
    Down,
}

impl Stage {
    pub(super) fn of(context: &LimbContext) -> Option<(Self, Lip)> {
        let (Holds::Crossing { lip, action }, Some(timeline)) = (context.holds, context.timeline) else { return None };
        let is_facing = context.basis.forward.dot(lip.inward) > FACES_LIP && context.crouch == 0.0;
        let is_coming_up = is_facing && context.to_lip(&lip).y > FOOT_ON_TOP * context.sizes.hip_height;
        let stage = match action {
            Move::Vault | Move::LowMantle | Move::HighMantle | Move::TopOut => Some(Self::Whole),
            Move::Tuck => stands_after(context, timeline).then_some(Self::Whole),
            // A move round an eave ends as a top-out does.
            Move::Reach | Move::AimedLeap if timeline.exit_velocity.is_some() => {
                (context.crouch == 0.0).then_some(Self::Whole)
            }
            Move::Reach => {
                (is_coming_up && (timeline.landing - lip.point).dot(context.up) > 0.0 && is_deep(context, &lip))
                    .then_some(Self::Up)
            }
            Move::Cross if (timeline.landing - lip.point).dot(lip.inward) > 0.0 => is_coming_up.then_some(Self::Up),
            Move::Cross | Move::ClimbDown => {
                (is_facing && context.to_lip(&lip).x > -context.fist_radius()).then_some(Self::Down)
            }
            _ => None,
        };
        stage.filter(|_| context.sizes.pose_free_limbs).map(|stage| (stage, at_the_eave(context, lip)))
    }

    /// How far the root is under the lip as the stage ends. `None` if the move's progress drives it.
    fn last_depth(self, context: &LimbContext, lip: &Lip) -> Option<f32> {
        match self {
            Self::Whole => None,
            Self::Up => Some(FOOT_ON_TOP * context.sizes.hip_height),
            Self::Down => Some((lip.point - context.timeline?.landing).dot(context.up)),
        }
    }

    pub(super) fn is_worth_starting(self, context: &LimbContext, lip: &Lip) -> bool {
        self.last_depth(context, lip)
            .is_none_or(|last| (last - context.to_lip(lip).y).abs() > LEAST_TRAVEL * context.sizes.hip_height)
    }

    /// The stage's progress from 0 to 1, for a root that started `first_depth` under the lip. `None` for
    /// [`Whole`](Self::Whole).
    pub(super) fn progress(self, context: &LimbContext, lip: &Lip, first_depth: f32) -> Option<f32> {
        Some(inverse_lerp_clamped(first_depth, self.last_depth(context, lip)?, context.to_lip(lip).y))
    }
}

/// Moves a lip that is partway up a roof to the eave, which the body has to come round.
fn at_the_eave(context: &LimbContext, lip: Lip) -> Lip {
    let ([depth, out], radius) =
        ([EAVE_DEPTH, EAVE_OUT].map(|it| it * context.sizes.hip_height), 0.5 * context.fist_radius());
    let half = context.up * (0.5 * depth);
    let plumb =
        || context.queries.sweep(Probe::Hand, lip.point - half - lip.inward * out, half, radius, lip.inward, out).hit();
    let is_under_a_roof = |eave: Vec3| {
        let under = eave - context.up * (0.5 * depth) - lip.inward * radius;
        (lip.point - eave).dot(lip.inward) > context.fist_radius()
            && context.queries.ray(Probe::Hand, under, lip.inward, 2.0 * radius).is_none()
    };
    let eave = (lip.normal.dot(context.up) < PITCHED)
        .then(plumb)
        .flatten()
        .map(|hit| hit.point)
        .filter(|eave| is_under_a_roof(*eave));
    Lip { point: eave.unwrap_or(lip.point), ..lip }
}

fn is_deep(context: &LimbContext, lip: &Lip) -> bool {
    let over = lip.point + (context.up * 2.0 - lip.inward) * context.fist_radius();
    context
        .queries
        .ray(Probe::Hand, over, lip.inward, context.fist_radius() + LEAST_SILL * context.sizes.arm_reach)
        .is_none()
}

/// Whether a tuck ends on its feet with room to stand.
fn stands_after(context: &LimbContext, timeline: Timeline) -> bool {
    let knees = timeline.landing + context.up * context.capsule.radius;
    timeline.exit_velocity.is_some()
        && context
            .queries
            .ray(Probe::Hand, knees, context.up, context.standing_height - context.capsule.radius)
            .is_none()
}

pub(super) fn headroom(context: &LimbContext, lip: &Lip) -> f32 {
    let over_sill = lip.point + (lip.inward + context.up) * context.fist_radius();
    context
        .queries
        .ray(Probe::Hand, over_sill, context.up, context.standing_height)
        .map_or(context.capsule.height, |hit| hit.distance)
}

/// The lip that a clip is warped to. A move with none uses its landing.
pub(super) fn clip_lip(context: &LimbContext) -> Option<Lip> {
    let timeline = context.timeline.filter(|_| context.holds != Holds::None)?;
    let inward = heading(context.basis.forward, context.up)?;
    Some(timeline.lip.unwrap_or(Lip { point: timeline.landing, normal: context.up, inward }))
}
