//! Rules 1 to 5: hits, overlaps and filtering.

use super::examiner::{Caster, Examiner, GAP, LEANING, LENGTH, Question, RAY, SPHERE, Target, UPRIGHT};
use super::report::{Cause, Value};
use super::scene::{FLOOR, GLASS, OWN, RAMP, ROW, SENSOR, TURNED_BOX, laid_out};
use crate::{Allows, Sweep, Vec3};

/// A clearance that must not count as contact, in metres: a little more than the default skin's slop.
const NEAR_MISS: f32 = 0.003;

pub(super) fn check_casts(examiner: &mut Examiner) {
    let on = |name, piece: u32, point| Target::at(name, laid_out(piece).0, point, Vec3::Y);
    let faces = [
        Target::on_top("at the floor", FLOOR),
        Target::on_top("at a turned box", TURNED_BOX),
        on("at a turned mesh", RAMP, [1.0, 0.0, -0.5]),
        on("at the seam of a mesh", RAMP, [0.5, 0.0, 0.5]),
        on("at the far corner of a floor 200 m wide", FLOOR, [97.0, 0.5, -93.0]),
    ];
    for target in &faces {
        for caster in [RAY, UPRIGHT, LEANING, SPHERE] {
            check_face(examiner, caster, target);
        }
    }
    let edge = Target::at("at the edge of a box", laid_out(GLASS).0, [0.5, 0.5, 0.0], Vec3::new(0.6, 0.8, 0.0));
    examiner.expect_hit(UPRIGHT, &edge, Vec3::NEG_Y);
    check_nearest(examiner);
    faces[..3].iter().for_each(|target| check_overlaps(examiner, target));
    check_deep_overlaps(examiner);
    check_filters(examiner);
}

fn check_face(examiner: &mut Examiner, caster: Caster, target: &Target) {
    let across = target.normal.any_orthonormal_vector();
    examiner.expect_hit(caster, target, -target.normal);
    examiner.expect_hit(caster, target, across * 0.6 - target.normal * 0.8);
    let short = examiner.cast(caster, target.resting(caster, GAP), -target.normal, GAP - 0.05);
    examiner.expect_clear([caster.name, "that stops short"], short, Cause::PastTheEnd);
    for (name, direction) in [("that skims a surface", across), ("that leaves a surface", target.normal)] {
        examiner.expect_clear(
            [caster.name, name],
            examiner.cast(caster, target.resting(caster, NEAR_MISS), direction, 0.3),
            Cause::Margin,
        );
    }
}

fn check_nearest(examiner: &mut Examiner) {
    for (piece, side) in [(ROW[0], -1.0), (ROW[2], 1.0)] {
        let target = Target::at("along a row of boxes", laid_out(piece).0, [0.5 * side, 0.0, 0.0], Vec3::X * side);
        for caster in [RAY, SPHERE] {
            let (answer, scale) = (examiner.cast_at(caster, &target), examiner.config.units_per_metre);
            let is_further =
                answer.hit().is_some_and(|hit| hit.point.distance(examiner.config.point(target.point)) > scale);
            let expected = Value::Number("a hit at distance", GAP * scale);
            examiner.judge(
                [caster.name, target.name],
                is_further.then_some(Cause::NotTheNearest),
                expected,
                Value::Answer(answer),
            );
        }
    }
}

fn check_overlaps(examiner: &mut Examiner, target: &Target) {
    let ways = [
        ("that starts in a surface, with length zero", target.normal, 0.0),
        ("that starts in a surface, going in", -target.normal, LENGTH),
        ("that starts in a surface, going out", target.normal, LENGTH),
    ];
    for caster in [UPRIGHT, LEANING, SPHERE] {
        for (name, direction, length) in ways {
            let answer = examiner.cast(caster, target.resting(caster, -0.05), direction, length);
            expect_overlap(examiner, [caster.name, name], answer, target, 0.05);
        }
        let fits = examiner.cast(caster, target.resting(caster, NEAR_MISS), target.normal, 0.0);
        examiner.expect_clear([caster.name, "that just fits, with length zero"], fits, Cause::Margin);
    }
}

fn check_deep_overlaps(examiner: &mut Examiner) {
    let top = Target::on_top("wholly inside a box", TURNED_BOX);
    let answer = examiner.cast(Caster { radius: 0.05, ..SPHERE }, top.point - top.normal * 0.1, top.normal, 0.0);
    expect_overlap(examiner, [SPHERE.name, top.name], answer, &top, 0.15);
    for side in [-1.0, 1.0] {
        // In a gap 0.5 wide, it is 0.01 into one box and 0.09 into the other.
        let wall =
            Target::at("that cuts two boxes", laid_out(ROW[1]).0, [0.75 + 0.25 * side, 0.0, 0.0], Vec3::X * -side);
        let caster = Caster { radius: 0.3, ..SPHERE };
        let answer = examiner.cast(caster, wall.resting(caster, -0.09), Vec3::Y, 0.0);
        expect_overlap(examiner, [SPHERE.name, wall.name], answer, &wall, 0.09);
    }
}

fn expect_overlap(examiner: &mut Examiner, question: Question, answer: Sweep, target: &Target, depth: f32) {
    let depth = depth * examiner.config.units_per_metre;
    let fault = match answer {
        Sweep::Overlap(overlap) if (overlap.depth - depth).abs() <= 0.501 * depth => {
            examiner.expect_normal(question, target, overlap.normal);
            None
        }
        Sweep::Overlap(_) => Some(Cause::WrongDepth),
        _ => Some(Cause::OverlapNotReported),
    };
    examiner.judge(question, fault, Value::Number("an overlap of depth", depth), Value::Answer(answer));
}

fn check_filters(examiner: &mut Examiner) {
    let skipped =
        [(OWN, "at the character's own collider", Cause::OwnCollider), (SENSOR, "at a sensor", Cause::Sensor)];
    for (piece, name, cause) in skipped {
        let target = Target::on_top(name, piece);
        for (caster, gap) in [(RAY, GAP), (UPRIGHT, GAP), (UPRIGHT, -0.2)] {
            examiner.expect_clear(
                [caster.name, name],
                examiner.cast(caster, target.resting(caster, gap), Vec3::NEG_Y, LENGTH),
                cause,
            );
        }
    }
    for (piece, name) in [(FLOOR, "at a plain surface"), (GLASS, "at an unclimbable surface")] {
        let may_climb = piece == FLOOR || !examiner.config.unclimbable_surfaces;
        for caster in [RAY, UPRIGHT] {
            let Some(hit) = examiner.expect_hit(caster, &Target::on_top(name, piece), Vec3::NEG_Y) else { continue };
            let words = |climb: bool, stand: bool| match (climb, stand) {
                (_, false) => Value::Words("a surface that can't be stood on"),
                (true, _) => Value::Words("a climbable surface"),
                (false, _) => Value::Words("an unclimbable surface"),
            };
            let (expected, actual) =
                (words(may_climb, true), words(hit.allows.contains(Allows::CLIMB), hit.allows.contains(Allows::STAND)));
            examiner.judge([caster.name, name], (expected != actual).then_some(Cause::WrongAllows), expected, actual);
        }
    }
}
