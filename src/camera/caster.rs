//! The camera's sphere casts.

use crate::math::flatten;
use crate::query::{CheckedWorld, Probe, Sweep};
use glam::Vec3;

/// The most times that the radius is halved to fit, when the head is close to geometry.
const MAX_HALVINGS: usize = 4;
/// The eye's radius / the probes' radius. It is under 1 so that the eye fits wherever a probe has stopped.
const EYE_RADIUS_RATIO: f32 = 0.75;
/// The gap kept from a wall while sliding, as a fraction of the probes' radius.
const SKIN: f32 = 0.1;
/// Enough for a corner of three planes.
const MAX_SLIDES: usize = 4;

pub(super) struct SphereCaster<'a> {
    queries: &'a CheckedWorld<'a>,
    pub radius: f32,
}

impl<'a> SphereCaster<'a> {
    /// With the largest sphere that fits at `head`, up to `radius`.
    pub fn new(queries: &'a CheckedWorld<'a>, head: Vec3, radius: f32) -> Self {
        let mut caster = Self { queries, radius };
        for _ in 0..MAX_HALVINGS {
            if !matches!(caster.sweep(head, caster.radius, Vec3::Y, 0.0), Sweep::Overlap(_)) {
                break;
            }
            caster.radius *= 0.5;
        }
        caster
    }

    pub fn renew_budget(&self) {
        self.queries.begin_step();
    }

    fn sweep(&self, from: Vec3, radius: f32, direction: Vec3, length: f32) -> Sweep {
        self.queries.sweep(Probe::Camera, from, Vec3::ZERO, radius, direction, length)
    }

    /// The fraction of `boom` that is clear. From inside geometry, as after a noclip, it is 1.
    pub fn clearance(&self, from: Vec3, boom: Vec3) -> f32 {
        let (direction, length) = boom.normalize_and_length();
        let hit = (length > 0.0).then(|| self.sweep(from, self.radius, direction, length).hit()).flatten();
        hit.map_or(1.0, |hit| hit.distance / length)
    }

    pub fn sees(&self, head: Vec3, eye: Vec3) -> bool {
        let (direction, length) = (eye - head).normalize_and_length();
        self.queries.ray(Probe::Camera, head, direction, length).is_none()
    }

    /// Collide and slide for a probe. Returns where it ends.
    pub fn slide_probe(&self, from: Vec3, travel: Vec3) -> Vec3 {
        self.slide(from, self.radius, travel).unwrap_or(from)
    }

    /// Collide and slide for the eye, which is first pushed out of whatever has moved into it. `None` if it is stuck.
    pub fn slide_eye(&self, from: Vec3, travel: Vec3) -> Option<Vec3> {
        self.slide(from, EYE_RADIUS_RATIO * self.radius, travel)
    }

    fn slide(&self, mut at: Vec3, radius: f32, mut travel: Vec3) -> Option<Vec3> {
        let (mut free, mut last_normal) = (None, None);
        for _ in 0..MAX_SLIDES {
            let (direction, length) = travel.normalize_and_length();
            match self.sweep(at, radius, direction, length) {
                Sweep::Clear => return Some(at + travel),
                Sweep::Overlap(overlap) => at += overlap.normal * (overlap.depth + SKIN * self.radius),
                Sweep::Hit(hit) => {
                    let closing = -direction.dot(hit.normal);
                    let moved = direction * (hit.distance - SKIN * self.radius / closing.max(SKIN)).max(0.0);
                    (at, travel) = (at + moved, flatten(travel - moved, hit.normal));
                    if let Some(last) = last_normal.replace(hit.normal).filter(|last| travel.dot(*last) < 0.0) {
                        let crease = last.cross(hit.normal).normalize_or_zero();
                        travel = crease * travel.dot(crease);
                    }
                    free = Some(at);
                }
            }
        }
        free
    }
}
