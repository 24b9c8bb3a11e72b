//! Leg animation from the glTF rigs.

use super::{Clip, Failure, HZ};
use clamber::reexports::glam::Mat4;
use clamber::{Axes, LegPose, LegRig, Pose, Quat, Vec3};
use gltf::animation::Interpolation;
use gltf::animation::util::ReadOutputs;
use std::path::Path;

/// Thigh, shin, foot and toe bones. A paw with no toe bone repeats the foot.
type LegBones = [String; 4];

pub(super) fn load(data: &Path) -> Result<Vec<Clip>, Failure> {
    let both =
        |names: [&str; 4], sides: [&str; 2]| sides.map(|side| names.map(|name| format!("{name}.{side}"))).to_vec();
    let humanoid = both(["DEF-thigh", "DEF-shin", "DEF-foot", "DEF-toe"], ["L", "R"]);
    let humanoid = Model::open(&data.join("rigs/humanoid/AnimationLibrary_Godot_Standard.gltf"), 1.0, humanoid)?;
    let knight = Model::open(
        &data.join("rigs/knight/Knight.glb"),
        1.0,
        both(["upperleg", "lowerleg", "foot", "toes"], ["l", "r"]),
    )?;
    let fox = [
        ["b_LeftUpperArm_09", "b_LeftForeArm_010", "b_LeftHand_011", "b_LeftHand_011"],
        ["b_RightUpperArm_06", "b_RightForeArm_07", "b_RightHand_08", "b_RightHand_08"],
        ["b_LeftLeg01_015", "b_LeftLeg02_016", "b_LeftFoot01_017", "b_LeftFoot02_018"],
        ["b_RightLeg01_019", "b_RightLeg02_020", "b_RightFoot01_021", "b_RightFoot02_022"],
    ];
    let fox = Model::open(&data.join("rigs/fox/Fox.glb"), 0.01, fox.map(|leg| leg.map(String::from)).to_vec())?;
    Ok(vec![
        humanoid.clip("humanoid_walk", "Walk_Loop")?,
        humanoid.clip("humanoid_jog", "Jog_Fwd_Loop")?,
        knight.clip("knight_walk", "Walking_A")?,
        fox.clip("fox_walk", "Walk")?,
    ])
}

struct Model {
    document: gltf::Document,
    buffer: Vec<u8>,
    /// From the file's space, which faces +Z, to ours.
    placement: Mat4,
    parents: Vec<Option<usize>>,
    legs: Vec<[usize; 4]>,
}

impl Model {
    fn open(path: &Path, scale: f32, legs: Vec<LegBones>) -> Result<Self, Failure> {
        let gltf::Gltf { document, blob } =
            gltf::Gltf::open(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let buffer = blob.map_or_else(|| std::fs::read(path.with_extension("bin")), Ok)?;
        let mut parents = vec![None; document.nodes().len()];
        document.nodes().for_each(|node| node.children().for_each(|child| parents[child.index()] = Some(node.index())));
        let find = |name: &String| {
            document.nodes().position(|node| node.name() == Some(name)).ok_or(format!("no bone {name}"))
        };
        let legs = legs
            .iter()
            .map(|[a, b, c, d]| Ok([find(a)?, find(b)?, find(c)?, find(d)?]))
            .collect::<Result<_, Failure>>()?;
        let placement = Mat4::from_rotation_y(std::f32::consts::PI) * Mat4::from_scale(Vec3::splat(scale));
        Ok(Self { document, buffer, placement, parents, legs })
    }

    /// Each leg and its toe, at rest or at a time in an animation.
    fn pose(&self, at: Option<(&gltf::Animation, f32)>) -> Vec<(LegPose, Vec3)> {
        let decomposed = self.document.nodes().map(|node| node.transform().decomposed());
        let mut local: Vec<_> = decomposed
            .map(|(at, rotation, scale)| (Vec3::from(scale), Quat::from_array(rotation), Vec3::from(at)))
            .collect();
        for (channel, time) in
            at.iter().flat_map(|(animation, time)| animation.channels().map(move |channel| (channel, *time)))
        {
            let reader = channel.reader(|_| Some(&self.buffer));
            let times: Vec<f32> = reader.read_inputs().into_iter().flatten().collect();
            let next = times.partition_point(|&key| key <= time).min(times.len() - 1);
            let last = next.saturating_sub(1);
            let is_stepped = channel.sampler().interpolation() == Interpolation::Step || last == next;
            let t = if is_stepped { 0.0 } else { ((time - times[last]) / (times[next] - times[last])).min(1.0) };
            let blend = |keys: Vec<[f32; 3]>| Vec3::from(keys[last]).lerp(keys[next].into(), t);
            let node = &mut local[channel.target().node().index()];
            match reader.read_outputs() {
                Some(ReadOutputs::Scales(keys)) => node.0 = blend(keys.collect()),
                Some(ReadOutputs::Translations(keys)) => node.2 = blend(keys.collect()),
                Some(ReadOutputs::Rotations(keys)) => {
                    let keys: Vec<Quat> = keys.into_f32().map(Quat::from_array).collect();
                    node.1 = keys[last].slerp(keys[next], t).normalize();
                }
                _ => {}
            }
        }
        let global = |node: usize| {
            let chain = std::iter::successors(Some(node), |&node| self.parents[node]).map(|node| local[node]);
            let matrix = chain.fold(Mat4::IDENTITY, |below, (scale, rotation, at)| {
                Mat4::from_scale_rotation_translation(scale, rotation, at) * below
            });
            let (_, rotation, position) = (self.placement * matrix).to_scale_rotation_translation();
            Pose::new(position, rotation.normalize())
        };
        self.legs
            .iter()
            .map(|bones| bones.map(global))
            .map(|[thigh, shin, foot, toe]| (LegPose::new(thigh, shin.position, foot), toe.position))
            .collect()
    }

    fn rigs(&self) -> Result<Vec<LegRig>, Failure> {
        let rig = |(rest, toe): (LegPose, Vec3)| {
            let rig = LegRig::from_rest(&Axes::Y_UP, &rest, toe)?;
            // A fox stands on its paws, not on a sole that runs back under the hock.
            let [heel, toe] =
                [0.01, -0.03].map(|z| rest.foot_rotation.conjugate() * (toe.with_y(0.0) + Vec3::Z * z - rest.ankle));
            if self.legs.len() == 4 { rig.with_sole(heel, toe) } else { Ok(rig) }
        };
        Ok(self.pose(None).into_iter().map(rig).collect::<Result<_, _>>()?)
    }

    /// Loops an in-place clip at its implied speed: the median backward speed of the lowest sole point while it is on
    /// the floor.
    fn clip(&self, name: &str, animation: &str) -> Result<Clip, Failure> {
        let animation = self
            .document
            .animations()
            .find(|found| found.name() == Some(animation))
            .ok_or(format!("no clip {animation}"))?;
        let keys =
            animation.channels().flat_map(|channel| channel.reader(|_| Some(&self.buffer)).read_inputs()).flatten();
        let duration = keys.fold(0.0, f32::max);
        let legs_at =
            |time: f32| self.pose(Some((&animation, time % duration))).into_iter().map(|(leg, _)| leg).collect();

        let on_the_spot = Clip::looping(name, self.rigs()?, 0.0, legs_at);
        let points =
            |frame: usize| (0..self.legs.len()).flat_map(|leg| on_the_spot.sole(frame, leg)).collect::<Vec<Vec3>>();
        let lowest = (1..on_the_spot.frames.len()).filter_map(|frame| {
            points(frame).into_iter().zip(points(frame - 1)).min_by(|one, other| one.0.y.total_cmp(&other.0.y))
        });
        let mut speeds: Vec<f32> =
            lowest.filter(|(now, _)| now.y < 0.02).map(|(now, before)| (now.z - before.z) * HZ).collect();
        speeds.sort_by(f32::total_cmp);
        Ok(Clip::looping(
            name,
            self.rigs()?,
            *speeds.get(speeds.len() / 2).ok_or("the feet never touch the floor")?,
            legs_at,
        ))
    }
}
