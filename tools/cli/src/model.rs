//! The model that `--rig` names.

use crate::Failure;
use crate::files::about;
use clamber::animation::Bone;
use clamber::{FigureRig, Vec3};
use clamber_import::{Asset, Humanoid, Skin};
use clamber_sandbox::posing::Posed;
use std::path::Path;

#[derive(Debug)]
pub struct Model {
    pub rig: FigureRig,
    asset: Asset,
    humanoid: Humanoid,
    height: f32,
    skin: Option<Skin>,
}

impl Model {
    /// The skinned mesh is loaded only if `is_drawn`.
    pub fn load(path: &Path, height: f32, is_drawn: bool) -> Result<Self, Failure> {
        let asset = Asset::load(path).map_err(about(path))?;
        let humanoid = Humanoid::find(&asset).map_err(about(path))?;
        let (rig, skin) = (humanoid.rig(height).map_err(about(path))?, is_drawn.then(|| Skin::load(path)).flatten());
        Ok(Self { rig, asset, humanoid, height, skin })
    }

    /// The skinned triangles, if there is a mesh, each with its limb's side (0 left, 1 right, `None` for the trunk).
    pub fn triangles(&self, posed: &Posed) -> Option<Vec<([Vec3; 3], Option<usize>)>> {
        let nodes = self.humanoid.pose_nodes(&self.asset, self.height, &posed.bones, &posed.fingers);
        let limb_roots =
            [0, 1].map(|side| [Bone::ARMS[side][1], Bone::LEGS[side][0]].map(|bone| self.humanoid.node(bone)));
        let side_of = |node: usize| {
            let mut ancestors = std::iter::successors(Some(node), |&node| self.asset.nodes.get(node)?.parent);
            ancestors.find_map(|node| limb_roots.iter().position(|limb_roots| limb_roots.contains(&Some(node))))
        };
        Some(self.skin.as_ref()?.posed(&nodes).map(|(corners, node)| (corners, side_of(node))).collect())
    }
}
