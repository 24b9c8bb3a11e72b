//! Meeting water along a fall, so that a body swims before it can land on the bed.

use super::frame::MoverFrame;
use crate::sense::water_column;
use glam::Vec3;

/// The most places along one step that are tested. They are a radius apart up to 140 m/s.
const MAX_SAMPLES: f32 = 16.0;

/// Whether the body would swim, `offset` from where it is.
pub(super) fn is_afloat(mover: &MoverFrame, offset: Vec3) -> bool {
    let shape = mover.query_capsule();
    let is_deeper =
        |draught| water_column(mover.scene, &shape.at(shape.center + offset)).is_some_and(|it| it.depth > draught);
    mover.draught.is_some_and(is_deeper)
}

/// The share of a long step `delta` after which the body swims. A short one can't pass any water by.
pub(super) fn share_until_afloat(mover: &MoverFrame, delta: Vec3) -> Option<f32> {
    let samples = (delta.length() / mover.state.capsule.radius).min(MAX_SAMPLES - 1.0) as u8 + 1;
    let mut shares = (1..=samples).map(|sample| f32::from(sample) / f32::from(samples));
    (samples > 1).then(|| shares.find(|&share| is_afloat(mover, delta * share)))?
}
