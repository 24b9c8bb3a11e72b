//! Meeting water along a fall, so that a body swims before it can land on the bed.

use super::frame::MoverFrame;
use crate::sense::water_column;
use glam::Vec3;

/// The most water samples along one step. They are at most a radius apart up to 140 m/s.
const MAX_SAMPLES: f32 = 16.0;

/// Whether the body would swim if moved by `offset`.
pub(super) fn is_afloat(mover: &MoverFrame, offset: Vec3) -> bool {
    let shape = mover.query_capsule();
    let is_deeper = |swim_depth| {
        water_column(mover.scene, &shape.at(shape.center + offset)).is_some_and(|it| it.depth > swim_depth)
    };
    mover.swim_depth.is_some_and(is_deeper)
}

/// The fraction of `delta` at which the body starts to swim. A step under a radius can't skip water, and is not
/// sampled.
pub(super) fn fraction_until_afloat(mover: &MoverFrame, delta: Vec3) -> Option<f32> {
    let samples = (delta.length() / mover.state.capsule.radius).min(MAX_SAMPLES - 1.0) as u8 + 1;
    let mut fractions = (1..=samples).map(|sample| f32::from(sample) / f32::from(samples));
    (samples > 1).then(|| fractions.find(|&t| is_afloat(mover, delta * t)))?
}
