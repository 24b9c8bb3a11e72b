//! Rules 6 and 7: ids, and surfaces that move.

use super::examiner::{Examiner, GAP, RAY, SPHERE, Target};
use super::mass;
use super::report::{Cause, Value};
use super::scene::{
    CURRENT, FLOOR, GLASS, KitStage, PLATFORM, RAMP, RAMP_FRICTION, REPLACEMENT, SENSOR, laid_out, moved_platform,
};
use crate::{Pose, SurfaceId, Sweep, Vec3};

/// A point on top of the platform, in its own space.
const DECK: [f32; 3] = [0.4, 0.5, 0.2];

/// What the adapter said at earlier stages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Memory {
    /// Of the floor, the ramp and the platform.
    ids: [Option<SurfaceId>; 3],
    platform: Option<Pose>,
    pub dynamic: Option<SurfaceId>,
}

pub(super) fn check_surfaces(examiner: &mut Examiner, stage: KitStage, memory: &mut Memory) {
    let on_ramp = |x: f32| Target::at("at one mesh", laid_out(RAMP).0, [x, 0.0, -x], Vec3::Y);
    expect_one_id(examiner, &Target::on_top("at the floor", FLOOR), &mut memory.ids[0]);
    [-1.0, 1.0].into_iter().for_each(|x| expect_one_id(examiner, &on_ramp(x), &mut memory.ids[1]));
    match stage {
        KitStage::Built => check_at_rest(examiner, memory),
        KitStage::Moved if examiner.config.moving_surfaces => check_moved(examiner, memory),
        KitStage::Moved => {}
        KitStage::Replaced => check_replaced(examiner, memory),
        KitStage::DynamicAdded => memory.dynamic = mass::check_body(examiner, memory.ids[0]),
        KitStage::Pushed => memory.dynamic.into_iter().for_each(|id| mass::check_push(examiner, id)),
    }
}

fn expect_one_id(examiner: &mut Examiner, target: &Target, known: &mut Option<SurfaceId>) {
    for (caster, gap) in [(RAY, GAP), (SPHERE, GAP), (SPHERE, -0.05)] {
        let id = match examiner.cast(caster, target.resting(caster, gap), -target.normal, 2.0 * GAP) {
            Sweep::Hit(hit) => hit.surface,
            Sweep::Overlap(overlap) => overlap.surface,
            Sweep::Clear => continue,
        };
        let first = *known.get_or_insert(id);
        examiner.judge(
            [caster.name, target.name],
            (id != first).then_some(Cause::UnstableId),
            Value::Id(first.0),
            Value::Id(id.0),
        );
    }
}

fn check_at_rest(examiner: &mut Examiner, memory: &mut Memory) {
    expect_one_id(examiner, &Target::at("at a platform", laid_out(PLATFORM).0, DECK, Vec3::Y), &mut memory.ids[2]);
    for (index, id) in memory.ids.into_iter().enumerate().filter_map(|(index, id)| Some((index, id?))) {
        let fault = memory.ids[..index].contains(&Some(id)).then_some(Cause::SharedId);
        examiner.judge(["casts", "at different pieces"], fault, Value::Words("different ids"), Value::Id(id.0));
        let fault = examiner.world.surface(id).is_none().then_some(Cause::NoSurface);
        examiner.judge(["the surface", "of a hit"], fault, Value::Words("a surface"), Value::Words("none"));
    }
    let is_checked = examiner.config.friction;
    let frictions = [("of the floor", 1.0), ("of a marked piece", RAMP_FRICTION)];
    for (id, (name, expected)) in memory.ids.into_iter().zip(frictions).filter(|_| is_checked) {
        let actual = id.map_or(expected, |id| examiner.world.friction(id, 0));
        let fault = (actual != expected).then_some(Cause::WrongFriction);
        examiner.judge(
            ["the friction", name],
            fault,
            Value::Number("friction", expected),
            Value::Number("friction", actual),
        );
    }
    memory.platform = memory.ids[2].and_then(|id| examiner.world.surface(id)).map(|surface| surface.pose);
    if examiner.config.water {
        check_water(examiner);
    }
}

fn check_water(examiner: &mut Examiner) {
    let (config, scale) = (examiner.config, examiner.config.units_per_metre);
    let places = [
        ("in a marked sensor", SENSOR, 0.2, Some(0.3 * scale)),
        ("over it", SENSOR, 0.6, None),
        ("in a solid", GLASS, 0.2, None),
    ];
    for (name, piece, height, depth) in places {
        let point = config.point(laid_out(piece).0.position + Vec3::new(0.1, height, -0.3));
        let found = examiner.world.water(point, config.axes.up());
        let is_right = found.zip(depth).map_or(found.is_none() && depth.is_none(), |(water, depth)| {
            (water.depth - depth).abs().max(water.current.distance(config.point(CURRENT))) < 0.005 * scale
                && examiner.world.surface(water.surface).is_some()
        });
        let [expected, actual] = [depth, found.map(|water| water.depth)]
            .map(|depth| depth.map_or(Value::Words("none"), |depth| Value::Number("a depth of", depth)));
        examiner.judge(["the water", name], (!is_right).then_some(Cause::WrongWater), expected, actual);
    }
}

fn check_moved(examiner: &mut Examiner, memory: &mut Memory) {
    let (moved, scale, question) =
        (moved_platform(), examiner.config.units_per_metre, ["the surface", "of a moving platform"]);
    let deck = Target::at("at a platform that has moved", moved.pose, DECK, Vec3::Y);
    let (answer, point) = (examiner.cast_at(RAY, &deck), examiner.config.point(deck.point));
    let is_there = answer.hit().is_some_and(|hit| hit.point.distance(point) < 0.05 * scale);
    let expected = Value::Number("a hit at distance", GAP * scale);
    examiner.judge([RAY.name, deck.name], (!is_there).then_some(Cause::StaleWorld), expected, Value::Answer(answer));
    expect_one_id(examiner, &deck, &mut memory.ids[2]);
    if let Some(id) = memory.ids[2].filter(|_| examiner.config.lists_moving) {
        let (center, mut is_listed) = (examiner.config.point(deck.resting(RAY, GAP)), false);
        examiner.world.moving_surfaces(center, 1.2 * GAP * scale, &mut |listed| is_listed |= listed == id);
        let fault = (!is_listed).then_some(Cause::MovingNotListed);
        examiner.judge(["a ball", deck.name], fault, Value::Id(id.0), Value::Words("a list without it"));
    }

    let (Some(before), Some(now)) = (memory.platform, memory.ids[2].and_then(|id| examiner.world.surface(id))) else {
        return;
    };
    let rider = examiner.config.point(laid_out(PLATFORM).0.transform_point(DECK.into()));
    let carried = now.pose.transform_point(before.inverse_transform_point(rider));
    let is_right = carried.distance(point) < 0.005 * scale;
    let rider_at = |point: Vec3| Value::Vector("a rider carried to", point);
    examiner.judge(question, (!is_right).then_some(Cause::WrongPose), rider_at(point), rider_at(carried));
    let (expected, actual) = (examiner.config.point(moved.velocity_at(deck.point)), now.velocity_at(point));
    let (is_right, moving_at) =
        (actual.distance(expected) < 0.05 * scale, |velocity| Value::Vector("a rider's velocity of", velocity));
    examiner.judge(question, (!is_right).then_some(Cause::WrongVelocity), moving_at(expected), moving_at(actual));
}

fn check_replaced(examiner: &mut Examiner, memory: &Memory) {
    let Some(old) = memory.ids[2] else { return };
    let fault = examiner.world.surface(old).is_some().then_some(Cause::ReusedId);
    examiner.judge(["the surface", "of a removed piece"], fault, Value::Words("none"), Value::Words("a surface"));
    let target = Target::on_top("at a piece added after one was removed", REPLACEMENT);
    if let Some(hit) = examiner.expect_hit(RAY, &target, Vec3::NEG_Y) {
        let fault = (hit.surface == old).then_some(Cause::ReusedId);
        examiner.judge([RAY.name, target.name], fault, Value::Words("a new id"), Value::Id(old.0));
    }
}
