//! Measuring what is ahead, for prompts and for planning.

use super::obstacle::{choose, probe_lift};
use crate::frame::modes::{Move, Refusal};
use crate::math::angle_between;
use crate::motion::SweptBody;
use crate::moves::Situation;
use crate::query::{Hit, Probe, SurfaceId};
use crate::sense::{Ledge, find_face, foot_of, is_step, survey};
use glam::Vec3;

/// What the body does about an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// Walk up it.
    Step,
    /// Go over it.
    Vault,
    /// Get onto it.
    LowMantle,
    /// Get onto it, when it is above `low_mantle_height`.
    HighMantle,
    /// Climb it.
    Climb,
    /// Tuck into an opening in it.
    Tuck,
}

/// Something in the body's way, from [`ClimbController::measure`](crate::ClimbController::measure).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// How far the body can go before it meets it.
    pub distance: f32,
    /// Where it would touch.
    pub point: Vec3,
    /// The normal there.
    pub normal: Vec3,
    /// What it is.
    pub surface: SurfaceId,
    /// Its top, if that is walkable and within a mantle's reach.
    pub top: Option<ObstacleTop>,
    /// What the body would do if asked, or why it would do nothing.
    pub answer: Result<Answer, Refusal>,
}

/// The top of an [`Obstacle`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObstacleTop {
    /// The point on its near edge.
    pub lip: Vec3,
    /// How high that is, above the ground at its foot or the soles, whichever is higher.
    pub height: f32,
    /// Its slope, in radians.
    pub slope: f32,
    /// From the lip to its far edge, unless that is further than a vault or a landing needs.
    pub depth: Option<f32>,
    /// From the lip down to the ground on the far side, if that is within a vault's drop.
    pub far_drop: Option<f32>,
    /// From the top up to a ceiling, if there is one within the body's height and a step.
    pub headroom: Option<f32>,
}

pub(crate) fn measure(body: &SweptBody, now: &Situation, direction: Vec3, max_distance: f32) -> Option<Obstacle> {
    let (senses, start) = (&now.senses, body.stood_up()?);
    let face = [probe_lift(senses, body), 0.0]
        .into_iter()
        .find_map(|lift| find_face(senses, start, direction, max_distance, lift).ok()?)?;
    let foot = foot_of(senses, &face);
    let mut survey = survey(senses, face, foot);
    let answer = if is_step(senses, &face, foot, body.is_grounded()) {
        Ok(Answer::Step)
    } else {
        // Judged from the foot of the obstacle, where the body will be.
        survey.ledge.iter_mut().for_each(|ledge| ledge.start = start.at(ledge.at_face));
        choose(body, now, &survey, true).map(|plan| match plan.action {
            Move::Vault => Answer::Vault,
            Move::Tuck => Answer::Tuck,
            Move::LowMantle => Answer::LowMantle,
            Move::HighMantle => Answer::HighMantle,
            _ => Answer::Climb,
        })
    };
    let top = survey.ledge.ok().map(|Ledge { lip, far_edge, .. }| {
        let origin = lip.point + lip.inward * senses.probe_radius() + senses.up * (2.0 * senses.probe_radius());
        let ceiling = senses.ray(Probe::Obstacle, origin, senses.up, senses.capsule.height + senses.body.step_height);
        ObstacleTop {
            lip: lip.point,
            height: senses.rise(survey.base, lip.point),
            slope: angle_between(lip.normal, senses.up),
            depth: far_edge.map(|edge| edge.distance),
            far_drop: far_edge.and_then(|edge| edge.drop),
            headroom: ceiling.map(|ceiling| senses.rise(lip.point, ceiling.point)),
        }
    });
    let Hit { point, normal, surface, .. } = face.hit;
    Some(Obstacle { distance: face.met_at.distance(start.center), point, normal, surface, top, answer })
}
