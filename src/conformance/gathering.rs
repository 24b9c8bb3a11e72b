//! Rule 9: what is gathered agrees with the casts.

use super::examiner::{Examiner, LEANING, RAY, SPHERE, Target};
use super::report::{Cause, Report, Value};
use super::scene::{FLOOR, GLASS, OWN, RAMP, SENSOR, TURNED_BOX, laid_out};
use crate::gather::Aabb;
use crate::{Nearby, Vec3};

pub(super) fn check_gathering(examiner: &mut Examiner) {
    if !examiner.world.gather(Aabb::default(), &mut |_, _| {}) {
        return;
    }
    let boxes = [
        ("at the floor", FLOOR),
        ("at a turned box", TURNED_BOX),
        ("at an unclimbable surface", GLASS),
        ("at the character's own collider", OWN),
        ("at a sensor", SENSOR),
    ];
    let mesh = Target::at("at a turned mesh", laid_out(RAMP).0, [1.0, 0.0, -0.5], Vec3::Y);
    let mut nearby = Nearby::new();
    for target in boxes.map(|(name, piece)| Target::on_top(name, piece)).iter().chain([&mesh]) {
        for caster in [RAY, LEANING, SPHERE] {
            let (world, config) = (&nearby.over(examiner.world), examiner.config);
            let gathered = Examiner { world, config, report: &mut Report::new() }.cast_at(caster, target);
            let own = examiner.cast_at(caster, target);
            let fault = (gathered != own).then_some(Cause::GatherDiffers);
            examiner.judge([caster.name, target.name], fault, Value::Answer(own), Value::Answer(gathered));
        }
    }
}
