//! The world as a moving capsule meets it.

use super::relative::WorldStep;
use crate::body::BodyConfig;
use crate::math::cos;
use crate::query::{Allows, Hit, Probe, Scout, SpatialQuery, Sweep};
use crate::space::Capsule;
use core::cell::Cell;
use glam::Vec3;

/// The collider grown by most of its skin. The rest, the slop, is kept between it and the world, so that a sweep from
/// a resting place starts clear, and a grazing one can never wear the skin away.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shell {
    pub center: Vec3,
    /// From the centre to the upper sphere's.
    pub half: Vec3,
    pub radius: f32,
}

impl Shell {
    pub fn at(self, center: Vec3) -> Self {
        Self { center, ..self }
    }

    pub fn lower(&self) -> Vec3 {
        self.center - self.half
    }

    pub fn upper(&self) -> Vec3 {
        self.center + self.half
    }

    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { center, half: Vec3::ZERO, radius }
    }
}

pub(crate) struct Scene<'a> {
    pub scout: Scout<'a>,
    pub body: &'a BodyConfig,
    pub up: Vec3,
    pub slop: f32,
    /// The least `normal · up` of walkable ground.
    pub floor_cos: f32,
    /// The step that the world has just taken, while the body is still to be fitted to it.
    pub world_step: Cell<WorldStep>,
    /// The way that something is pressing a body which it has crushed. The body may not get out against that.
    pub pinned: Cell<Option<Vec3>>,
}

impl<'a> Scene<'a> {
    pub fn new(world: &'a dyn SpatialQuery, body: &'a BodyConfig, up: Vec3) -> Self {
        // A ramp built at exactly the walkable angle must not flicker on rounding.
        let floor_cos = cos(body.walkable_angle) - 1e-4;
        Self {
            scout: Scout::new(world).with_sweep_limits(body.max_sweep, 0.5 * body.skin),
            body,
            up,
            slop: 0.1 * body.skin,
            floor_cos,
            world_step: Cell::default(),
            pinned: Cell::new(None),
        }
    }

    pub fn shell(&self, center: Vec3, axis: Vec3, capsule: Capsule) -> Shell {
        Shell { center, half: axis * capsule.half_segment(), radius: capsule.radius + self.body.skin - self.slop }
    }

    /// The point under an upright shell that would rest on level ground.
    pub fn soles(&self, shell: &Shell) -> Vec3 {
        shell.lower() - self.up * (shell.radius + self.slop)
    }

    /// How far `point` is above `base`.
    pub fn rise(&self, base: Vec3, point: Vec3) -> f32 {
        (point - base).dot(self.up)
    }

    pub fn is_level(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.floor_cos
    }

    pub fn is_floor(&self, hit: &Hit) -> bool {
        self.is_level(hit.normal) && hit.allows.contains(Allows::STAND)
    }

    pub fn sweep(&self, probe: Probe, shell: &Shell, direction: Vec3, length: f32) -> Sweep {
        self.scout.sweep(probe, shell.center, shell.half, shell.radius, direction, length)
    }

    /// How far a shell may go along `direction` before it comes within the slop of `hit`.
    pub fn clear_distance(&self, hit: &Hit, direction: Vec3) -> f32 {
        (hit.distance - self.slop / (-direction.dot(hit.normal)).max(1e-3)).max(0.0)
    }

    /// Moves `shell` along `direction` as far as it can, up to `length`, and gives what stopped it.
    pub fn advance(&self, probe: Probe, shell: &mut Shell, direction: Vec3, length: f32) -> Sweep {
        let answer = self.sweep(probe, shell, direction, length + self.slop);
        shell.center += direction
            * match &answer {
                Sweep::Clear => length,
                Sweep::Hit(hit) => self.clear_distance(hit, direction).min(length),
                Sweep::Overlap(_) => 0.0,
            };
        answer
    }

    /// Whether `shell` can go straight to `goal`.
    pub fn can_reach(&self, probe: Probe, shell: &Shell, goal: Vec3) -> bool {
        let (direction, length) = (goal - shell.center).normalize_and_length();
        self.sweep(probe, shell, if length > 0.0 { direction } else { self.up }, length) == Sweep::Clear
    }
}
