//! Refuses a skeleton whose units or axes are not its character's.

use crate::refusal::Outcome;
use clamber::BodyConfig;
use clamber::figure::{Joint, Joints};
use std::ops::RangeInclusive;

/// From ankle to shoulder, in capsule heights. A person has 0.75 and a big-headed toy 0.3. The nearest wrong units, feet
/// and a tenth, give 2.5 and 0.075.
const STATURE: RangeInclusive<f32> = 0.15..=2.0;
/// The cosine of the greatest lean at rest. A model whose up is another axis has 0.
const UPRIGHT: f32 = 0.5;

pub fn check(rest: &Joints, body: &BodyConfig) -> Outcome {
    let [ankle, knee, hip, shoulder] =
        [Joint::LeftAnkle, Joint::LeftKnee, Joint::LeftHip, Joint::LeftShoulder].map(|joint| rest[joint].position);
    let stature = ankle.distance(knee) + knee.distance(hip) + hip.distance(shoulder);
    let (height, up) = (body.capsule.height, body.axes.up());
    let fault = if !STATURE.contains(&(stature / height)) {
        format!(
            "be in the character's units, but measure {stature} from ankle to shoulder in a capsule {height} tall. \
             Scale the model, or set unitsPerMetre or body.capsule.height"
        )
    } else if (shoulder - ankle).normalize_or_zero().dot(up) < UPRIGHT {
        "stand upright at rest. Rotate the model, or set body.axes".into()
    } else {
        return Ok(());
    };
    Err(format!("`bones` must {fault}").into())
}
