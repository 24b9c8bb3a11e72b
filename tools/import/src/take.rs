//! A take: a clip resampled and retargeted to body space, before root motion is extracted.

use crate::asset::{Asset, RATE, SampledClip};
use crate::error::ImportError;
use crate::humanoid::Humanoid;
use clamber::animation::{BodyPose, Bone, Bones};
use clamber::figure::{Joint, Joints};
use clamber::{FigureRig, Pose, Vec3};

/// A clip whose fingers never curl by this much has left them at rest, as most captures do.
const UNPOSED_FINGERS: f32 = 0.02;

/// One frame. Positions are in the clip's own space, in leg lengths, with +X right, +Y up and +Z forward.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub pose: BodyPose,
    /// Heel and toe, on the left and on the right, over the floor.
    pub soles: [[Vec3; 2]; 2],
    pub palms: [Vec3; 2],
    /// Between the hip joints.
    pub hips: Vec3,
    /// From the hips to the shoulders.
    pub trunk: Vec3,
    /// The shoulders' height, as a fraction of their standing height.
    pub stature: f32,
    /// From left to right, across the hips and the shoulders.
    pub across: Vec3,
}

impl Sample {
    fn of(rig: &FigureRig, bones: &Bones, curls: [f32; 2]) -> Self {
        let joints = Joints::from_fn(|joint| bones[joint.bone()]);
        let to_body_space = |vector: Vec3| vector.with_z(-vector.z) / rig.legs()[0].length();
        let span =
            |[left, right]: [[Joint; 3]; 2]| (joints[right[0]].position - joints[left[0]].position).normalize_or_zero();
        Self {
            pose: BodyPose { curls, ..rig.capture(bones) },
            soles: rig.soles(&joints).map(|sole| sole.map(to_body_space)),
            palms: rig.palms(&joints).map(to_body_space),
            hips: to_body_space(joints.hips()),
            trunk: to_body_space(joints.shoulders() - joints.hips()),
            stature: joints.shoulders().y / rig.rest().shoulders().y,
            across: to_body_space(span(Joint::LEGS) + span(Joint::ARMS)),
        }
    }

    pub fn shift(&mut self, offset: Vec3) {
        self.pose.shift(offset);
        self.soles.as_flattened_mut().iter_mut().chain(&mut self.palms).for_each(|point| *point += offset);
        self.hips += offset;
    }

    /// A palm or a toe. Limbs are numbered left hand, right hand, left foot, right foot.
    pub fn tip(&self, limb: usize) -> Vec3 {
        if limb < 2 { self.palms[limb] } else { self.soles[limb - 2][1] }
    }

    /// Yaw in radians, positive to the right.
    pub fn facing(&self) -> f32 {
        (-self.across.z).atan2(self.across.x)
    }

    /// The height of the lowest point of a sole.
    pub fn clearance(&self) -> f32 {
        self.soles.as_flattened().iter().map(|point| point.y).fold(f32::MAX, f32::min)
    }
}

pub(crate) struct Take {
    pub rate: f32,
    pub samples: Vec<Sample>,
    /// The height of the standing shoulders, in leg lengths.
    standing: f32,
    /// A leg's length, in the file's unit.
    pub leg_length: f32,
}

impl Take {
    /// `rig` is a unit tall.
    pub fn new(asset: &Asset, humanoid: &Humanoid, rig: &FigureRig, clip: &SampledClip) -> Result<Self, ImportError> {
        let steps = (clip.duration * RATE).round() as usize;
        let sample = |step: usize| {
            let at = (clip.frames.len() - 1) as f64 * step as f64 / steps.max(1) as f64;
            let [from, to] = [at.floor(), at.ceil()].map(|frame| humanoid.pose(asset, &clip.frames[frame as usize]));
            let bones = Bones::from_fn(|bone| {
                let (from, to, t) = (from[bone], to[bone], at.fract() as f32);
                Pose::new(from.position.lerp(to.position, t), from.rotation.lerp(to.rotation, t))
            });
            // A bone that is scaled to nothing, or without bound, has no pose.
            match Bone::ALL
                .into_iter()
                .find(|&bone| !(bones[bone].position.length() + bones[bone].rotation.w).is_finite())
            {
                Some(bone) => Err(ImportError::NotFinite {
                    place: format!("frame {} of `{}`", at as usize, clip.name),
                    bone: humanoid.node(bone).map_or(format!("{bone:?}"), |node| asset.nodes[node].name.clone()),
                }),
                None => Ok(Sample::of(rig, &bones, humanoid.curls(&clip.frames[at.round() as usize]))),
            }
        };
        let mut samples: Vec<Sample> = (0..=steps).map(sample).collect::<Result<_, _>>()?;
        if samples.iter().flat_map(|sample| sample.pose.curls).all(|curl| curl < UNPOSED_FINGERS) {
            samples.iter_mut().for_each(|sample| sample.pose.curls = [BodyPose::RELAXED; 2]);
        }
        Ok(Self {
            rate: if steps > 0 { steps as f32 / clip.duration } else { RATE },
            samples,
            standing: rig.rest().shoulders().y / rig.legs()[0].length(),
            leg_length: rig.legs()[0].length() * humanoid.height(),
        })
    }

    /// How many frames last this long.
    pub fn frames(&self, seconds: f32) -> usize {
        (seconds * self.rate).round() as usize
    }

    pub fn duration(&self) -> f32 {
        (self.samples.len() - 1) as f32 / self.rate
    }

    pub fn part(&self, frames: std::ops::Range<usize>) -> Self {
        Self { samples: self.samples[frames].to_vec(), ..*self }
    }

    pub fn raise(&mut self, height: f32) {
        for sample in &mut self.samples {
            sample.shift(Vec3::Y * height);
            sample.stature += height / self.standing;
        }
    }
}
