//! Rejects a skeleton whose units or axes differ from its character's.

use crate::error::Outcome;
use clamber::BodyConfig;
use clamber::figure::{Joint, Joints};
use std::ops::RangeInclusive;

/// Ankle-to-shoulder length / capsule height. A person has 0.75 and a big-headed toy 0.3. The nearest unit mistakes,
/// feet for metres and a scale of 0.1, give 2.5 and 0.075.
const STATURE_RANGE: RangeInclusive<f32> = 0.15..=2.0;
/// The cosine of the greatest lean in the rest pose. A model with the wrong up axis has 0.
const MIN_UPRIGHT_COS: f32 = 0.5;

pub fn check(rest: &Joints, body: &BodyConfig) -> Outcome {
    let [ankle, knee, hip, shoulder] =
        [Joint::LeftAnkle, Joint::LeftKnee, Joint::LeftHip, Joint::LeftShoulder].map(|joint| rest[joint].position);
    let stature = ankle.distance(knee) + knee.distance(hip) + hip.distance(shoulder);
    let (height, up) = (body.capsule.height, body.axes.up());
    let fault = if !STATURE_RANGE.contains(&(stature / height)) {
        format!(
            "be in the character's units, but measure {stature} from ankle to shoulder in a capsule {height} tall. \
             Scale the model, or set unitsPerMetre or body.capsule.height"
        )
    } else if (shoulder - ankle).normalize_or_zero().dot(up) < MIN_UPRIGHT_COS {
        "stand upright at rest. Rotate the model, or set body.axes".into()
    } else {
        return Ok(());
    };
    Err(format!("`bones` must {fault}").into())
}
