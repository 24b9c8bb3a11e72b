//! Bones and sampled transforms, as any file or engine can give them.

use crate::error::{ImportError, at_most, malformed};
use clamber::reexports::glam::{Affine3A, Quat, Vec3};

/// The most nodes in an asset.
pub const MAX_NODES: usize = 2048;
/// The longest clip, in seconds.
pub const MAX_SECONDS: usize = 3600;
/// The most transforms in all of an asset's clips: half an hour of 180 bones at 60 Hz.
pub const MAX_SAMPLES: usize = 20_000_000;
/// The frame rate of a baked clip, in Hz. A spline through these frames keeps the body's motion, and little of a
/// capture's noise.
pub const RATE: f32 = 30.0;
/// The frames a second at which a file's curves are sampled.
#[cfg(feature = "files")]
pub(crate) const SAMPLE_RATE: f32 = 60.0;

/// A node's local transform, in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In any unit.
    pub translation: Vec3,
    /// It need not be of unit length.
    pub rotation: Quat,
    /// Along its own axes.
    pub scale: Vec3,
}

impl Transform {
    /// With no scale.
    pub fn new(translation: impl Into<Vec3>, rotation: impl Into<Quat>) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: Vec3::ONE }
    }

    fn is_valid(&self) -> bool {
        self.translation.is_finite() && self.scale.is_finite() && self.rotation.length_squared().is_normal()
    }

    pub(crate) fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation.normalize(), self.translation)
    }
}

/// A bone, or anything else in the hierarchy.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Any name, or none.
    pub name: String,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// Its rest pose.
    pub rest: Transform,
}

/// A clip, sampled at even steps from its first moment to its last.
#[derive(Clone, Debug, PartialEq)]
pub struct SampledClip {
    /// It helps to tell what the clip is for.
    pub name: String,
    /// In seconds.
    pub duration: f32,
    /// For each frame, every node's transform.
    pub frames: Vec<Vec<Transform>>,
}

/// A skeleton and its clips, in right-handed coordinates with any unit and any axis up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Asset {
    /// In any order.
    pub nodes: Vec<Node>,
    /// There may be none.
    pub clips: Vec<SampledClip>,
    /// Points that bound its skin at rest, if it has one. They tell how tall it is.
    pub skin_bounds: Vec<Vec3>,
}

impl Asset {
    /// Samples an engine's clip. `transform(seconds, node)` gives the local transform of the node with that index.
    pub fn add_clip(
        &mut self,
        name: &str,
        duration: f32,
        mut transform: impl FnMut(f32, usize) -> Transform,
    ) -> Result<(), ImportError> {
        let nodes = self.nodes.len();
        let mut samples = self.clips.iter().map(|clip| clip.frames.len() * nodes).sum();
        let frame = |time: f32| (0..nodes).map(|node| transform(time, node)).collect();
        self.clips.push(sample_clip(name, duration, RATE, nodes, &mut samples, frame)?);
        Ok(())
    }

    /// The nodes' indices, with parents first. It checks the nodes and the clips.
    pub(crate) fn checked_order(&self) -> Result<Vec<usize>, ImportError> {
        let order = parents_first(&self.nodes)?;
        let check = |transforms: &mut dyn Iterator<Item = &Transform>, place: &dyn Fn() -> String| {
            let bad = transforms.zip(&self.nodes).find(|(transform, _)| !transform.is_valid());
            bad.map_or(Ok(()), |(_, node)| Err(ImportError::NotFinite { place: place(), bone: node.name.clone() }))
        };
        check(&mut self.nodes.iter().map(|node| &node.rest), &|| "the rest pose".into())?;
        let mut samples = 0;
        for SampledClip { name, duration, frames } in &self.clips {
            check_size(name, *duration, frames.len(), self.nodes.len(), &mut samples)?;
            if frames.is_empty() || frames.iter().any(|frame| frame.len() != self.nodes.len()) {
                return Err(malformed(format_args!(
                    "`{name}` needs a frame or more, each with a transform for every node"
                )));
            }
            for (index, frame) in frames.iter().enumerate() {
                check(&mut frame.iter(), &|| format!("frame {index} of `{name}`"))?;
            }
        }
        Ok(order)
    }
}

/// Samples a clip at about `rate` Hz. `frame` gives every node's transform at a time in seconds. `samples` is the
/// asset's running total of transforms.
pub(crate) fn sample_clip(
    name: &str,
    duration: f32,
    rate: f32,
    nodes: usize,
    samples: &mut usize,
    mut frame: impl FnMut(f32) -> Vec<Transform>,
) -> Result<SampledClip, ImportError> {
    let steps = (duration * rate).round() as usize;
    check_size(name, duration, steps.saturating_add(1), nodes, samples)?;
    let frames = (0..=steps).map(|step| frame(duration * step as f32 / steps.max(1) as f32)).collect();
    Ok(SampledClip { name: name.into(), duration, frames })
}

/// Checks a clip's size before it is sampled, and adds its count of transforms to the running total `samples`.
pub(crate) fn check_size(
    name: &str,
    duration: f32,
    frames: usize,
    nodes: usize,
    samples: &mut usize,
) -> Result<(), ImportError> {
    if duration.is_nan() || duration < 0.0 {
        return Err(malformed(format_args!(
            "`{name}` lasts {duration} seconds, but must last from 0 to {MAX_SECONDS}"
        )));
    }
    at_most(format!("the length of `{name}` in seconds"), duration.ceil() as usize, MAX_SECONDS)?;
    *samples = samples.saturating_add(frames.saturating_mul(nodes));
    at_most("the count of frames times nodes", *samples, MAX_SAMPLES)
}

pub(crate) fn parents_first(nodes: &[Node]) -> Result<Vec<usize>, ImportError> {
    at_most("the count of nodes", nodes.len(), MAX_NODES)?;
    let children = children_of(nodes);
    let mut order: Vec<usize> = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect();
    for next in 0..nodes.len() {
        let &node = order.get(next).ok_or_else(|| malformed("its nodes' parents are missing, or form a circle"))?;
        order.extend(&children[node]);
    }
    Ok(order)
}

pub(crate) fn children_of(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        if let Some(siblings) = node.parent.and_then(|parent| children.get_mut(parent)) {
            siblings.push(index);
        }
    }
    children
}

/// The world transforms of the nodes in `order`, which lists parents first. Any others are the identity.
pub(crate) fn world_matrices(nodes: &[Node], order: &[usize], local: impl Fn(usize) -> Transform) -> Vec<Affine3A> {
    let mut world = vec![Affine3A::IDENTITY; nodes.len()];
    for &node in order {
        world[node] = nodes[node].parent.map_or(Affine3A::IDENTITY, |parent| world[parent]) * local(node).matrix();
    }
    world
}
