//! Rule 8: dynamic bodies, the filters of sweeps, and impulses.

use super::examiner::{Examiner, GAP, LENGTH, RAY, SPHERE, Target};
use super::report::{Cause, Value};
use super::scene::{CRATE, CRATE_HALF, CRATE_MASS, PUSH, PUSHED_AT, laid_out};
use crate::{CapsuleSweep, SurfaceId, SweepFilter, Vec3};

/// The relative error allowed, which covers an engine's damping over a step or two.
const TOLERANCE: f32 = 0.05;

/// The scene-space velocity that the push gives a local point of the crate. A box's moment of inertia is Ix = m (hy² +
/// hz²) / 3, for half extents h.
fn response(point: Vec3) -> Vec3 {
    let (pose, squares) = (laid_out(CRATE).0, CRATE_HALF * CRATE_HALF);
    let moments = (squares.element_sum() - squares) * (CRATE_MASS / 3.0);
    let spin = PUSHED_AT.cross(pose.rotation.conjugate() * PUSH) / moments;
    PUSH / CRATE_MASS + pose.rotation * spin.cross(point)
}

/// Compares `velocity`, which works in the engine's axes and units, with the analytic value at two corners.
fn expect_response(examiner: &mut Examiner, name: &'static str, cause: Cause, velocity: impl Fn(Vec3) -> Vec3) {
    for corner in [CRATE_HALF, -CRATE_HALF] {
        let config = examiner.config;
        let (expected, actual) =
            (config.point(response(corner)), velocity(config.point(laid_out(CRATE).0.transform_point(corner))));
        let is_right = actual.distance(expected) <= TOLERANCE * config.point(response(PUSHED_AT)).length();
        let [expected, actual] = [expected, actual].map(|it| Value::Vector("a corner's velocity of", it));
        examiner.judge([name, "of a dynamic box"], (!is_right).then_some(cause), expected, actual);
    }
}

/// Returns the crate's id.
pub(super) fn check_body(examiner: &mut Examiner, floor: Option<SurfaceId>) -> Option<SurfaceId> {
    let (config, world, top) = (examiner.config, examiner.world, Target::on_top("at a dynamic box", CRATE));
    let id = examiner.expect_hit(RAY, &top, -top.normal)?.surface;
    let (body, center) = (world.dynamic_body(id), config.point(laid_out(CRATE).0.position));
    for (name, found, expected) in [
        ("of the floor", floor.and_then(|it| world.dynamic_body(it)), None),
        ("of a dynamic box", body, Some(CRATE_MASS)),
    ] {
        let mass = found.map(|it| it.mass);
        let is_right = mass.zip(expected).map_or(mass == expected, |(it, right)| (it / right - 1.0).abs() < TOLERANCE);
        let [expected, actual] =
            [expected, mass].map(|it| it.map_or(Value::Words("none"), |mass| Value::Number("a mass of", mass)));
        examiner.judge(["the body", name], (!is_right).then_some(Cause::WrongMass), expected, actual);
    }
    if let Some(body) = body {
        let is_right = body.center.distance(center) < 0.01 * config.units_per_metre;
        let [expected, actual] = [center, body.center].map(|it| Value::Vector("a centre of", it));
        examiner.judge(["the body", "of a dynamic box"], (!is_right).then_some(Cause::WrongMass), expected, actual);
        let at = config.point(laid_out(CRATE).0.transform_point(PUSHED_AT));
        expect_response(examiner, "the inertia", Cause::WrongInertia, |it| body.response(config.point(PUSH), at, it));
    }

    let (from, mut is_listed) = (config.point(top.resting(SPHERE, GAP)), false);
    world.dynamic_surfaces(from, 1.2 * (GAP + SPHERE.radius) * config.units_per_metre, &mut |it| is_listed |= it == id);
    let fault = (!is_listed).then_some(Cause::DynamicNotListed);
    examiner.judge(["a ball", top.name], fault, Value::Id(id.0), Value::Words("a list without it"));

    let [radius, length] = [SPHERE.radius, LENGTH].map(|it| it * config.units_per_metre);
    let cast = CapsuleSweep::new(from, from, radius, config.direction(-top.normal), length);
    let filters = [
        ("a sweep that ignores half its mass", SweepFilter::HeavierThan(0.5 * CRATE_MASS), true),
        ("a sweep that ignores twice its mass", SweepFilter::HeavierThan(2.0 * CRATE_MASS), false),
        ("a sweep for it alone", SweepFilter::Only(id), true),
        ("a sweep for the floor alone", SweepFilter::Only(floor?), false),
    ];
    for (name, filter, hits) in filters {
        let answer = world.sweep_capsule(&cast.with_filter(filter));
        let fault = (answer.hit().is_some_and(|hit| hit.surface == id) != hits).then_some(Cause::FilterIgnored);
        let expected = Value::Words(if hits { "a hit" } else { "nothing" });
        examiner.judge([name, top.name], fault, expected, Value::Answer(answer));
    }
    Some(id)
}

pub(super) fn check_push(examiner: &mut Examiner, id: SurfaceId) {
    let surface = examiner.world.surface(id).unwrap_or_default();
    expect_response(examiner, "an impulse at a corner", Cause::WrongImpulse, |point| surface.velocity_at(point));
}
