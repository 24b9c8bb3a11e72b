//! Finding the top of something: up, across and down.

use super::Refusal;
use super::climber::Climber;
use super::state::Lip;
use crate::math::{flatten, sqrt};
use crate::mover::Shell;
use crate::query::{Hit, Probe, Sweep};
use glam::Vec3;

/// Where to look for a top.
#[derive(Clone, Copy, Debug)]
pub(super) struct Search {
    /// A point in free space in front of the face, from which the probes go.
    pub column: Vec3,
    /// A point on the face.
    pub face: Vec3,
    /// Level, toward the face.
    pub inward: Vec3,
}

/// The far side of a top.
#[derive(Clone, Copy, Debug)]
pub(super) struct FarEdge {
    /// From the lip, along the direction asked about.
    pub distance: f32,
    /// From the lip down to the ground beyond, if there is any in range.
    pub drop: Option<f32>,
}

impl Climber<'_> {
    /// The radius of the probes that feel for a top: about a fist.
    pub fn fist(&self) -> f32 {
        self.state.capsule.radius / 8.0
    }

    /// The highest point that a fist can be raised to from `column`, for a top at most `height` above it.
    pub fn raise_fist(&self, column: Vec3, height: f32) -> Vec3 {
        let mut fist = Shell::sphere(column, self.fist());
        self.scene.advance(
            Probe::Ledge,
            &mut fist,
            self.state.up,
            (height + self.fist() + 3.0 * self.scene.slop).max(0.0),
        );
        fist.center
    }

    /// Lays a forearm from `origin` to `length` along `inward`, and lowers it by up to `depth`. It finds the highest
    /// point under it, however thin, and overlaps if the wall goes on above.
    pub fn lower_forearm(&self, origin: Vec3, inward: Vec3, length: f32, depth: f32) -> Sweep {
        let half = inward * (0.5 * length.max(0.0));
        self.scene.sweep(
            Probe::Ledge,
            &Shell { center: origin + half, half, radius: self.fist() },
            -self.state.up,
            depth.max(0.0),
        )
    }

    /// The walkable top of a face, no lower than `floor` and no more than `height` above it.
    pub fn find_lip(&self, search: &Search, floor: Vec3, height: f32) -> Result<(Lip, Hit), Refusal> {
        let (scene, Search { column, face, inward }) = (self.scene, *search);
        let inset = 0.5 * self.state.capsule.radius;
        let origin = self.raise_fist(column, height - scene.rise(floor, column));
        let mut length = (face - column).dot(inward) + inset;
        let mut reached = length - inset;

        for attempt in 0..3 {
            let mut fist = Shell::sphere(origin, self.fist());
            scene.advance(Probe::Ledge, &mut fist, inward, length);
            let clear = (fist.center - origin).dot(inward);
            if clear < reached + self.fist() {
                return Err(Refusal::TooHigh);
            }
            let top =
                self.lower_forearm(origin, inward, clear, scene.rise(floor, origin)).hit().ok_or(Refusal::TooLow)?;
            if scene.is_level(top.normal) {
                return Ok((self.edge_of(&top, search), top));
            }
            if clear < length - scene.body.skin {
                return Err(Refusal::TooHigh);
            }
            // A leaning face: reach in to where it would be at this height.
            let lean = top.normal.dot(self.state.up).max(0.0);
            let run = scene.rise(top.point, origin) * lean / sqrt(1.0 - lean * lean).max(0.1);
            (reached, length) = (clear, clear + inset + if attempt == 0 { run.min(2.0 * inset) } else { run });
        }
        Err(Refusal::TooSteep)
    }

    /// Where the top that holds `top` meets the face.
    fn edge_of(&self, top: &Hit, &Search { column, face, inward }: &Search) -> Lip {
        let (scene, up) = (self.scene, self.state.up);
        let level_with_top = column + up * scene.rise(column, top.point);
        let length = (top.point - column).dot(inward).max((face - column).dot(inward)) + self.state.capsule.radius;
        // On a top that slopes up, the first ray lands on the top itself.
        let side = [0.25 * self.fist(), 0.7 * self.state.capsule.radius].into_iter().find_map(|below| {
            scene
                .scout
                .ray(Probe::Ledge, level_with_top - up * below, inward, length)
                .filter(|hit| !scene.is_level(hit.normal))
        });
        let across = flatten(side.map_or(top.point, |side| side.point) - top.point, up);
        let sink = (across.dot(top.normal) / top.normal.dot(up).max(0.1)).max(0.0);
        Lip { point: top.point + across - up * sink, inward, normal: top.normal }
    }

    /// Where the top ends along `direction`, if it does so within `max_distance`.
    pub fn find_far_edge(&self, lip: &Lip, direction: Vec3, max_distance: f32) -> Option<FarEdge> {
        let (scene, up, radius) = (self.scene, self.state.up, self.state.capsule.radius);
        let samples = ((max_distance / radius) as u32).min(7) + 1;
        let spacing = (max_distance + scene.body.skin) / samples as f32;
        let (clearance, mut last) = (1.3 * spacing, lip.point);
        for _ in 0..samples {
            let ahead = last + direction * spacing;
            let below = scene.scout.ray(Probe::Ledge, ahead + up * clearance, -up, clearance + 1.3 * spacing);
            if let Some(top) = below {
                last = top.point;
                continue;
            }
            // A fist just under the top finds the far side of a thin rail as well as a wall's.
            let fist = Shell::sphere(ahead - up * self.fist(), self.fist());
            let far_face = scene.sweep(Probe::Ledge, &fist, -direction, spacing + scene.slop).hit();
            let edge = far_face.map_or(last, |face| face.point);
            let distance = (edge - lip.point).dot(direction).max(0.0);
            let beyond = lip.point + direction * (distance + radius + scene.body.skin);
            let ground = scene.scout.ray(Probe::Ledge, beyond, -up, self.config.ledge.vault_drop);
            return Some(FarEdge { distance, drop: ground.map(|ground| ground.distance) });
        }
        None
    }
}
