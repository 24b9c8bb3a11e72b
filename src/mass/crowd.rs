//! Soft collision between characters.
//!
//! No impulse passes between them. Each solves the same inelastic contact from both masses and intended velocities
//! (`desired_velocity`), and applies its own part as an added velocity. So update order hardly matters, and there is nothing to
//! roll back.

use super::{BodyContacts, MovedBody};
use crate::body::{Body, BodyConfig};
use crate::error::Error;
use crate::math::best::Best;
use crate::math::{flatten, heading};
use crate::motion::Scene;
use crate::query::{CheckedWorld, Neighbor, Probe, SpatialQuery, SurfaceId};
use glam::Vec3;

/// Six of one size can touch a body at once.
const MAX_NEIGHBORS: usize = 8;
/// The contact is speculative, so that none is hard: a gap may close no faster than in this many seconds.
const CLOSING_TIME: f32 = 0.05;
/// The lower limit on that time, in frames.
const CLOSING_FRAMES: f32 = 3.0;
/// The gap kept between characters, in radii. One that is squeezed into it passes the shove on.
const PERSONAL_SPACE: f32 = 0.2;
/// The sideways speed of sliding round each other, as a fraction of the speed lost to the contact.
const SIDESTEP: f32 = 0.5;
/// An approach within this angle of head-on (as a sine) passes on the right.
const HEAD_ON: f32 = 0.05;

/// The characters that a walking or falling body may touch in this frame, nearest first.
pub(crate) struct Crowd {
    nearest: Best<(f32, SurfaceId), Neighbor, MAX_NEIGHBORS>,
    /// Which of them it is in contact with.
    touches: [bool; MAX_NEIGHBORS],
}

/// The horizontal normal from a neighbour to the body, and the gap between their skins. `None` if one is above the
/// other.
fn separation(neighbor: &Neighbor, body: &Body, config: &BodyConfig) -> Option<(Vec3, f32)> {
    let (offset, radii) = (body.pose.position - neighbor.center, body.capsule.radius + neighbor.capsule.radius);
    let is_beside = offset.dot(body.up).abs() < 0.5 * (body.capsule.height + neighbor.capsule.height - radii);
    let normal = heading(offset, body.up).filter(|_| is_beside)?;
    Some((normal, offset.dot(normal) - radii - config.skin))
}

impl Crowd {
    /// Sets `crowd` only if somebody is near, which saves a copy otherwise. A character marked as climbable is skipped,
    /// and acts as an ordinary surface.
    #[inline]
    pub fn find(
        crowd: &mut Option<Self>,
        world: &dyn SpatialQuery,
        config: &BodyConfig,
        center: Vec3,
    ) -> Result<(), Error> {
        let (queries, mut nearest) = (CheckedWorld::new(world), None);
        queries.neighbors(center, 0.5 * config.capsule.height + config.capsule.radius, |it| {
            if it.is_pushable && !queries.carries(it.surface) {
                Best::offer_to(&mut nearest, (it.center.distance(center) - it.capsule.radius, it.surface), *it);
            }
        });
        if let Some(nearest) = nearest {
            *crowd = Some(Self { nearest, touches: [false; _] });
        }
        queries.finish()
    }

    /// The avoidance velocity to add to a body whose intended velocity is `desired_velocity`.
    pub fn shove(
        &mut self,
        world: &dyn SpatialQuery,
        config: &BodyConfig,
        body: &Body,
        desired_velocity: Vec3,
        dt: f32,
    ) -> Result<Vec3, Error> {
        let (time, mut shove) = (CLOSING_TIME.max(CLOSING_FRAMES * dt), Vec3::ZERO);
        for (other, touches) in self.nearest.iter().zip(&mut self.touches) {
            let Some((normal, gap)) = separation(other, body, config) else { continue };
            let (weight, approach) =
                (other.mass / (other.mass + config.mass), other.desired_velocity - desired_velocity - shove);
            let common = (desired_velocity.lerp(other.desired_velocity, weight) - body.carried_velocity).dot(normal);
            // Add a frame's travel to the gap, so that whichever updates first does not run into the other.
            let kept_gap = PERSONAL_SPACE * body.capsule.radius.min(other.capsule.radius) + common.abs() * dt;
            let closing = approach.dot(normal);
            let excess = (closing - (gap.max(0.0) - kept_gap) / time).max(0.0);
            *touches = excess > 0.0;
            let (right, across) = (config.axes.right_of(-normal, body.up), -flatten(approach, normal));
            let side = if across.dot(right) < -HEAD_ON * closing { -right } else { right };
            shove += (normal * excess + side * (SIDESTEP * excess.min(closing).max(0.0))) * weight;
        }
        if !body.grounded || shove == Vec3::ZERO {
            return Ok(shove);
        }
        // A body is never shoved off an edge, or a crowd would spill off a roof. It may still be slowed.
        let (scene, radius) = (Scene::new(world, config, body.up), body.capsule.radius);
        let own = flatten(desired_velocity - body.carried_velocity, body.up);
        let slowing = own
            .try_normalize()
            .map_or(Vec3::ZERO, |direction| direction * shove.dot(direction).clamp(-own.length(), 0.0));
        let ahead = body.pose.position + (shove - slowing).normalize_or_zero() * (radius + shove.length() * dt);
        let depth = 0.5 * body.capsule.height + config.snap_distance + radius;
        let has_floor = scene.ray(Probe::Ground, ahead, -body.up, depth).is_some();
        scene.queries.finish().map(|()| if has_floor { shove } else { slowing })
    }

    /// Adds a contact for each character that the body touches.
    pub fn add_contacts(&self, moved: &MovedBody, contacts: &mut BodyContacts) {
        let MovedBody { body, config, .. } = moved;
        for (other, _) in self.nearest.iter().zip(self.touches).filter(|(_, touches)| *touches) {
            let touched = separation(other, body, config);
            if let Some((normal, gap)) = touched.filter(|_| contacts.iter().all(|it| it.surface != other.surface)) {
                let point = body.pose.position - normal * (body.capsule.radius + config.skin + gap);
                contacts.push(moved.contact_from_velocity_change(point, normal, other.surface));
            }
        }
    }
}
