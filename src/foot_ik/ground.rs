//! Reading the ground under a foot.

use super::frame::FootFrame;
use super::rig::LegRig;
use crate::math::{flatten, heading, lerp, share_between, sqrt};
use crate::query::{Hit, Probe};
use crate::smoothing::turn_toward;
use glam::Vec3;

/// How far above and below the root ground is looked for, in leg lengths, on top of what a slope adds.
const PROBE_RANGE: f32 = 0.5;
/// Ground that rises by more than a riser, at this grade or more, is a wall.
const WALL_GRADE: f32 = 3.0;
/// Steep ground is a stone if, this far into it, it is no higher than this over the root, in leg lengths.
const STONE_DEPTH: f32 = 0.15;
const STONE_HEIGHT: f32 = 0.35;
const MAX_HALVINGS: usize = 8;

impl FootFrame<'_> {
    pub fn is_walkable(&self, hit: &Hit) -> bool {
        hit.normal.dot(self.up) >= self.floor_cos
    }

    /// How far above the root to look for ground under `point`.
    pub fn probe_range(&self, point: Vec3, rig: &LegRig) -> f32 {
        PROBE_RANGE * rig.length + 1.6 * self.level(point - self.root.position).length()
    }

    /// The ground on the vertical through `point`.
    pub fn ground_under(&self, point: Vec3, rig: &LegRig) -> Option<Hit> {
        let (up, range) = (self.up, self.probe_range(point, rig));
        let (on_plane, below) = (point - up * self.height(point), self.config.probe_below.unwrap_or(range));
        let from = |above: f32| self.scout.ray(Probe::Foot, on_plane + up * above, -up, above + below);
        let hit = from(self.config.probe_above.unwrap_or(range))?;

        // A step is solid under its top. If the ankle can be seen from the root, this is a bench or a low ceiling.
        let low = 0.12 * rig.length;
        if self.config.probe_above.is_none() && self.height(hit.point) > 2.0 * low {
            let (direction, distance) = (on_plane - self.root.position).normalize_and_length();
            if self.scout.ray(Probe::Foot, self.root.position + up * low, direction, distance).is_none() {
                return from(low).filter(|floor| self.height(floor.point) > -2.0 * low).or(Some(hit));
            }
        }
        Some(hit)
    }

    /// Whether the body could walk to this ground, as it can't to the top of a wall or the foot of a ledge.
    pub fn is_within_a_walk(&self, hit: &Hit, rig: &LegRig) -> bool {
        let riser = self.config.max_riser * rig.length;
        let is_on_the_roots_slope =
            self.is_walkable(hit) && self.rise_to(hit, self.root.position).abs() <= 0.25 * riser;
        if self.height(hit.point).abs() <= riser || is_on_the_roots_slope {
            return true;
        }
        // A capsule on an edge is above the ground that is under its middle.
        let under_root = self.scout.ray(Probe::Foot, self.root.position + self.up * riser, -self.up, 3.0 * riser);
        let (mut near, mut far) = (under_root.map_or(self.root.position, |hit| hit.point), hit.point);
        // Any wall is in whichever half of the way rises or falls more.
        for _ in 0..MAX_HALVINGS {
            let rise = (far - near).dot(self.up).abs();
            if rise <= riser {
                return true;
            }
            let halfway = Some(near.midpoint(far)).filter(|_| rise < WALL_GRADE * self.level(far - near).length());
            let Some(Hit { point, .. }) = halfway.and_then(|point| self.ground_under(point, rig)) else { break };
            let is_nearer = (point - near).dot(self.up).abs() > (far - point).dot(self.up).abs();
            (near, far) = if is_nearer { (near, point) } else { (point, far) };
        }
        false
    }

    /// Whether ground is too steep to stand on, and is not just the side of a stone.
    pub fn is_a_face(&self, hit: &Hit, rig: &LegRig) -> bool {
        let beyond = hit.point - self.level(hit.normal).normalize_or_zero() * (STONE_DEPTH * rig.length);
        let is_low = |top: Hit| self.height(top.point) <= STONE_HEIGHT * rig.length;
        let is_a_stone = || is_low(*hit) && self.ground_under(beyond, rig).is_some_and(is_low);
        !self.is_walkable(hit) && !is_a_stone()
    }

    /// How far `point` must rise to lie on the ground that `hit` found near it.
    pub fn rise_to(&self, hit: &Hit, point: Vec3) -> f32 {
        let normal = if self.is_walkable(hit) { hit.normal } else { self.up };
        (hit.point - point).dot(normal) / normal.dot(self.up)
    }

    /// How far heel and toe must rise for the nearer of them to lie on the ground.
    pub fn rise_onto(&self, points: [Vec3; 2], ground: [Option<Hit>; 2]) -> Option<f32> {
        (0..2).filter_map(|end| Some(self.rise_to(&ground[end]?, points[end]))).reduce(f32::max)
    }

    /// Whether heel and toe hang over an edge, with the other on the ground.
    pub fn overhangs(&self, points: [Vec3; 2], ground: [Option<Hit>; 2], rig: &LegRig) -> [bool; 2] {
        let [heel, toe] = [0, 1].map(|end| ground[end].map_or(f32::MIN, |hit| self.rise_to(&hit, points[end])));
        let edge = self.config.contact_height * rig.length;
        [heel < toe - edge, toe < heel - edge]
    }

    /// The ground under the heel and toe of a flat foot.
    pub fn footprint(&self, heel: Vec3, forward: Vec3, rig: &LegRig) -> [Option<Hit>; 2] {
        [heel, heel + forward * rig.foot_length()].map(|point| self.ground_under(point, rig))
    }

    /// How a sole lies on a footprint: pitched from heel to toe, and rolled with the ground. Over a whole riser it
    /// lies along the tread and overhangs, as people's do on stairs.
    pub fn sole_tilt(&self, print: [Option<Hit>; 2], forward: Vec3) -> Vec3 {
        let normals = print.iter().flatten().filter(|hit| self.is_walkable(hit)).map(|hit| hit.normal);
        let normal = normals.sum::<Vec3>().normalize_or(self.up);
        let [Some(heel), Some(toe)] = print else { return self.limited_tilt(normal) };
        let along = (toe.point - heel.point).normalize_or(forward);
        let [one, other] = [heel, toe].map(|hit| -hit.normal.dot(forward));
        let (measured, of_faces) = (along.dot(self.up), along.dot(self.up).clamp(one.min(other), one.max(other)));
        let pitch = lerp(measured, of_faces, share_between(0.3, 0.55, (measured - of_faces).abs()));
        let along = heading(along, self.up).unwrap_or(forward) * sqrt(1.0 - pitch * pitch) + self.up * pitch;
        self.limited_tilt(flatten(normal, along).normalize_or(normal))
    }

    /// From up to `normal`, within the ankle's limit.
    pub fn limited_tilt(&self, normal: Vec3) -> Vec3 {
        if normal.dot(self.up) >= self.tilt_cos {
            return normal - self.up;
        }
        turn_toward(self.up, normal, 1.0, self.config.max_tilt, Vec3::ZERO) * self.up - self.up
    }
}
