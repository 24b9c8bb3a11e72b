//! Puts casts to the adapter, and judges its answers against geometry.

use super::report::{Cause, Finding, Report, Value};
use super::{KitConfig, scene};
use crate::{CapsuleSweep, Hit, Pose, RayCast, SpatialQuery, Sweep, Vec3};

/// How early a hit may be, in metres: half the default skin.
const EARLY_TOLERANCE: f32 = 0.01;
/// How late a hit may be, in metres: the default skin's slop.
const LATE_TOLERANCE: f32 = 0.002;
/// How far a normal may be from the true one, as a distance between unit vectors.
const NORMAL_TOLERANCE: f32 = 0.05;
/// How far a cast starts from its target, and how long it is, in metres.
pub(super) const GAP: f32 = 0.6;
pub(super) const LENGTH: f32 = 2.5;

/// What was cast and at what, in words for the report.
pub(super) type Question = [&'static str; 2];

/// The shape that is cast, in scene space. A ray has radius zero.
#[derive(Clone, Copy)]
pub(super) struct Caster {
    pub name: &'static str,
    pub half: Vec3,
    pub radius: f32,
}

pub(super) const RAY: Caster = Caster { name: "a ray", half: Vec3::ZERO, radius: 0.0 };
pub(super) const SPHERE: Caster = Caster { name: "a sphere", half: Vec3::ZERO, radius: 0.2 };
pub(super) const UPRIGHT: Caster = Caster { name: "an upright capsule", half: Vec3::new(0.0, 0.6, 0.0), radius: 0.3 };
pub(super) const LEANING: Caster = Caster { name: "a leaning capsule", half: Vec3::new(0.2, 0.15, -0.1), radius: 0.1 };

/// A point on a piece and the normal there, in scene space.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub name: &'static str,
    pub point: Vec3,
    pub normal: Vec3,
    local_normal: Vec3,
}

impl Target {
    pub fn at(name: &'static str, pose: Pose, point: [f32; 3], normal: Vec3) -> Self {
        Self { name, point: pose.transform_point(point.into()), normal: pose.rotation * normal, local_normal: normal }
    }

    pub fn on_top(name: &'static str, piece: u32) -> Self {
        Self::at(name, scene::laid_out(piece).0, [0.1, 0.5, 0.2], Vec3::Y)
    }

    /// The centre of `caster` when it is `gap` clear of the target.
    pub fn resting(&self, caster: Caster, gap: f32) -> Vec3 {
        self.point + self.normal * (caster.radius + gap) + caster.half * caster.half.dot(self.normal).signum()
    }
}

pub(super) struct Examiner<'a> {
    pub world: &'a dyn SpatialQuery,
    pub config: KitConfig,
    pub report: &'a mut Report,
}

impl Examiner<'_> {
    /// The arguments are in scene space, and the result is in the engine's axes and units.
    pub fn cast(&self, caster: Caster, from: Vec3, direction: Vec3, length: f32) -> Sweep {
        let (config, scale) = (&self.config, self.config.units_per_metre);
        let ([a, b], direction) =
            ([from - caster.half, from + caster.half].map(|end| config.point(end)), config.direction(direction));
        if caster.radius == 0.0 {
            return self.world.cast_ray(&RayCast::new(a, direction, length * scale)).map_or(Sweep::Clear, Sweep::Hit);
        }
        self.world.sweep_capsule(&CapsuleSweep::new(a, b, caster.radius * scale, direction, length * scale))
    }

    pub fn cast_at(&self, caster: Caster, target: &Target) -> Sweep {
        self.cast(caster, target.resting(caster, GAP), -target.normal, LENGTH)
    }

    pub fn judge(&mut self, question: Question, fault: Option<Cause>, expected: Value, actual: Value) {
        self.report.add(fault.map(|cause| Finding { cause, question, expected, actual, count: 0 }));
    }

    pub fn expect_clear(&mut self, question: Question, answer: Sweep, cause: Cause) {
        self.judge(
            question,
            (answer != Sweep::Clear).then_some(cause),
            Value::Answer(Sweep::Clear),
            Value::Answer(answer),
        );
    }

    /// Casts along `direction` from [`GAP`] before `target`, and checks every part of the hit.
    pub fn expect_hit(&mut self, caster: Caster, target: &Target, direction: Vec3) -> Option<Hit> {
        let (question, scale) = ([caster.name, target.name], self.config.units_per_metre);
        let answer = self.cast(caster, target.resting(caster, 0.0) - direction * GAP, direction, LENGTH);
        let fault = match answer {
            Sweep::Hit(hit) => self.fault_in_distance(hit.distance),
            Sweep::Clear => Some(Cause::Missed),
            Sweep::Overlap(_) => Some(Cause::Early),
        };
        self.judge(question, fault, Value::Number("a hit at distance", GAP * scale), Value::Answer(answer));
        let hit = answer.hit()?;
        self.expect_normal(question, target, hit.normal);
        let point = self.config.point(target.point);
        let is_there = (hit.point - point).dot(self.config.direction(target.normal)).abs() <= EARLY_TOLERANCE * scale
            && hit.point.distance(point) <= 3.0 * EARLY_TOLERANCE * scale;
        self.judge(
            question,
            (!is_there).then_some(Cause::WrongPoint),
            Value::Vector("point", point),
            Value::Vector("point", hit.point),
        );
        Some(hit)
    }

    pub fn fault_in_distance(&self, distance: f32) -> Option<Cause> {
        match distance / self.config.units_per_metre - GAP {
            late if (-EARLY_TOLERANCE..=LATE_TOLERANCE).contains(&late) => None,
            _ if (distance * LENGTH - GAP).abs() <= EARLY_TOLERANCE => Some(Cause::FractionForDistance),
            late if late < 0.0 => Some(Cause::Early),
            _ => Some(Cause::Late),
        }
    }

    pub fn expect_normal(&mut self, question: Question, target: &Target, normal: Vec3) {
        let (expected, local) = (self.config.direction(target.normal), self.config.direction(target.local_normal));
        let is = |other: Vec3| normal.distance(other) <= NORMAL_TOLERANCE;
        let fault = match () {
            _ if is(expected) => None,
            _ if is(-expected) => Some(Cause::FlippedNormal),
            _ if is(local) => Some(Cause::LocalNormal),
            _ if is(expected * normal.length()) => Some(Cause::UnscaledNormal),
            _ => Some(Cause::WrongNormal),
        };
        self.judge(question, fault, Value::Vector("normal", expected), Value::Vector("normal", normal));
    }
}
