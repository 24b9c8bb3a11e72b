//! Which part of a move has key poses, and at what lip.

use crate::figure::limbs::poser::Poser;
use crate::frame::modes::Move;
use crate::math::{heading, inverse_lerp_clamped};
use crate::moves::{Holds, Timeline};
use crate::query::Probe;
use crate::sense::Lip;
use glam::Vec3;

/// The cosine within which a body faces a lip enough to let itself down from it: 45 degrees.
const FACES_LIP: f32 = 0.7;
/// In hip heights: how far under the lip the root is when a foot is on the top, and the least that it has to rise or sink for keys.
const FOOT_ON_TOP: f32 = 0.15;
const LEAST_TRAVEL: f32 = 0.5;
/// The least depth of a sill that is pressed on and stepped up to, in arm reaches.
const LEAST_SILL: f32 = 0.4;
/// The most `normal · up` of a pitched roof, and how far under a lip on it and how far out its eave may be, in hip heights.
const PITCHED: f32 = 0.98;
const EAVE: [f32; 2] = [0.4, 0.6];

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) enum Stage {
    /// To the end of the move, by its progress.
    Whole,
    /// The way up a thin wall or past a sill, and the way down from a top. These go by the root's height.
    Up,
    Down,
}

impl Stage {
    pub(super) fn of(poser: &Poser) -> Option<(Self, Lip)> {
        let (Holds::Crossing { lip, action }, Some(timeline)) = (poser.holds, poser.timeline) else { return None };
        let is_facing = poser.basis.forward.dot(lip.inward) > FACES_LIP && poser.crouch == 0.0;
        let is_coming_up = is_facing && poser.to_lip(&lip).y > FOOT_ON_TOP * poser.sizes.hip_height;
        let stage = match action {
            Move::Vault | Move::LowMantle | Move::HighMantle | Move::TopOut => Some(Self::Whole),
            Move::Tuck => stands_after(poser, timeline).then_some(Self::Whole),
            // One that goes round an eave ends as a top-out does.
            Move::Reach | Move::AimedLeap if timeline.exit_velocity.is_some() => {
                (poser.crouch == 0.0).then_some(Self::Whole)
            }
            Move::Reach => (is_coming_up && (timeline.landing - lip.point).dot(poser.up) > 0.0 && is_deep(poser, &lip))
                .then_some(Self::Up),
            Move::Cross if (timeline.landing - lip.point).dot(lip.inward) > 0.0 => is_coming_up.then_some(Self::Up),
            Move::Cross | Move::ClimbDown => (is_facing && poser.to_lip(&lip).x > -poser.fist()).then_some(Self::Down),
            _ => None,
        };
        stage.filter(|_| poser.sizes.pose_free_limbs).map(|stage| (stage, at_the_eave(poser, lip)))
    }

    /// How far the root is under the lip as the stage ends, unless it goes by progress.
    fn last_depth(self, poser: &Poser, lip: &Lip) -> Option<f32> {
        match self {
            Self::Whole => None,
            Self::Up => Some(FOOT_ON_TOP * poser.sizes.hip_height),
            Self::Down => Some((lip.point - poser.timeline?.landing).dot(poser.up)),
        }
    }

    pub(super) fn is_worth_starting(self, poser: &Poser, lip: &Lip) -> bool {
        self.last_depth(poser, lip)
            .is_none_or(|last| (last - poser.to_lip(lip).y).abs() > LEAST_TRAVEL * poser.sizes.hip_height)
    }

    /// From 0 to 1, for a root that set out at this depth under the lip.
    pub(super) fn share(self, poser: &Poser, lip: &Lip, first_depth: f32) -> Option<f32> {
        Some(inverse_lerp_clamped(first_depth, self.last_depth(poser, lip)?, poser.to_lip(lip).y))
    }
}

/// A lip may be some way up a roof. The body has to come round the eave, so that stands for it.
fn at_the_eave(poser: &Poser, lip: Lip) -> Lip {
    let ([depth, out], radius) = (EAVE.map(|it| it * poser.sizes.hip_height), 0.5 * poser.fist());
    let half = poser.up * (0.5 * depth);
    let plumb =
        || poser.scout.sweep(Probe::Hand, lip.point - half - lip.inward * out, half, radius, lip.inward, out).hit();
    let is_under_a_roof = |eave: Vec3| {
        let under = eave - poser.up * (0.5 * depth) - lip.inward * radius;
        (lip.point - eave).dot(lip.inward) > poser.fist()
            && poser.scout.ray(Probe::Hand, under, lip.inward, 2.0 * radius).is_none()
    };
    let eave = (lip.normal.dot(poser.up) < PITCHED)
        .then(plumb)
        .flatten()
        .map(|hit| hit.point)
        .filter(|eave| is_under_a_roof(*eave));
    Lip { point: eave.unwrap_or(lip.point), ..lip }
}

fn is_deep(poser: &Poser, lip: &Lip) -> bool {
    let over = lip.point + (poser.up * 2.0 - lip.inward) * poser.fist();
    poser.scout.ray(Probe::Hand, over, lip.inward, poser.fist() + LEAST_SILL * poser.sizes.arm_reach).is_none()
}

/// Whether a tuck ends on its feet with room to stand.
fn stands_after(poser: &Poser, timeline: Timeline) -> bool {
    let knees = timeline.landing + poser.up * poser.capsule.radius;
    timeline.exit_velocity.is_some()
        && poser.scout.ray(Probe::Hand, knees, poser.up, poser.standing_height - poser.capsule.radius).is_none()
}

pub(super) fn headroom(poser: &Poser, lip: &Lip) -> f32 {
    let over_sill = lip.point + (lip.inward + poser.up) * poser.fist();
    poser
        .scout
        .ray(Probe::Hand, over_sill, poser.up, poser.standing_height)
        .map_or(poser.capsule.height, |hit| hit.distance)
}

/// The lip that a clip is warped to. In a move with none, the landing stands for it.
pub(super) fn clip_lip(poser: &Poser) -> Option<Lip> {
    let timeline = poser.timeline.filter(|_| poser.holds != Holds::None)?;
    let inward = heading(poser.basis.forward, poser.up)?;
    Some(timeline.lip.unwrap_or(Lip { point: timeline.landing, normal: poser.up, inward }))
}
