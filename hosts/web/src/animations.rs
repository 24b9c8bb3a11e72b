//! Animation sets. `js/animations.ts` is the other end.

use crate::error::{Outcome, attempt, succeeds};
use clamber::animation::OwnedAnimationSet;
use clamber::{Quat, Vec3};
use clamber_import::{Asset, Baker, Node, SampledClip, Tag, Transform};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// Position (3), rotation (4) and scale (3).
const TRANSFORM_FLOATS: usize = 10;

pub type SharedSet = Rc<OwnedAnimationSet<Vec<u8>>>;

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawAnimations {
    pub(crate) set: SharedSet,
    report: Vec<String>,
}

#[wasm_bindgen]
impl RawAnimations {
    pub fn load(bytes: Vec<u8>) -> Option<Self> {
        attempt(|| Ok(Self { set: OwnedAnimationSet::new(bytes)?.into(), report: Vec::new() }))
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.set.bytes().to_vec()
    }

    pub fn names(&self) -> Vec<String> {
        self.set.get().clips().map(|clip| clip.name.into()).collect()
    }

    pub fn report(&self) -> Vec<String> {
        self.report.clone()
    }
}

#[wasm_bindgen]
#[derive(Debug, Default)]
pub struct RawBaker {
    baker: Baker,
    /// The skeleton that clips are being added to.
    asset: Asset,
}

#[wasm_bindgen]
impl RawBaker {
    pub fn create() -> Self {
        Self::default()
    }

    pub fn tag(&mut self, clip: String, role: &str) -> bool {
        succeeds(|| {
            self.baker.tag(clip, role.parse::<Tag>().map_err(|error| format!("`roles`: {error}"))?);
            Ok(())
        })
    }

    /// A root's parent is -1.
    pub fn begin_skeleton(&mut self, names: Vec<String>, parents: &[i32], rest: &[f32]) {
        let node = |((name, parent), rest): ((String, &i32), Transform)| Node {
            name,
            parent: (*parent).try_into().ok(),
            rest,
        };
        self.asset = Asset {
            nodes: names.into_iter().zip(parents).zip(transforms(rest)).map(node).collect(),
            ..Asset::default()
        };
    }

    pub fn add_clip(&mut self, name: String, duration: f32, frames: &[f32]) {
        let frames =
            frames.chunks((TRANSFORM_FLOATS * self.asset.nodes.len()).max(1)).map(|frame| transforms(frame).collect());
        self.asset.clips.push(SampledClip { name, duration, frames: frames.collect() });
    }

    pub fn end_skeleton(&mut self) -> bool {
        succeeds(|| import_outcome(self.baker.add(&self.asset)))
    }

    pub fn bake(&self) -> Option<RawAnimations> {
        attempt(|| {
            let baked = import_outcome(self.baker.bake())?;
            let report = baked.reports.iter().map(ToString::to_string).collect();
            Ok(RawAnimations { set: OwnedAnimationSet::new(baked.bytes)?.into(), report })
        })
    }
}

fn import_outcome<T>(result: Result<T, clamber_import::ImportError>) -> Outcome<T> {
    result.map_err(|error| format!("`animations` are refused: {error}").into())
}

fn transforms(numbers: &[f32]) -> impl Iterator<Item = Transform> {
    numbers.as_chunks::<TRANSFORM_FLOATS>().0.iter().map(|it| Transform {
        translation: Vec3::from_slice(it),
        rotation: Quat::from_slice(&it[3..]),
        scale: Vec3::from_slice(&it[7..]),
    })
}
