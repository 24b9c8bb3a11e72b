//! Finds the humanoid in a skeleton, and stands it on the floor.

mod limbs;
mod shape;
mod tree;

use crate::asset::{Asset, Node, Transform, parents_first, world_matrices};
use crate::error::ImportError;
use clamber::animation::{BodyPose, Bone, Bones};
use clamber::figure::bones::{BoneMap, Finger, is_head};
use clamber::figure::{Fingers, Joint};
use clamber::reexports::glam::Affine3A;
use clamber::{Axes, FigureRig, Pose, Quat, Vec3};
use limbs::Limbs;
use tree::Tree;

/// cos(30°). A body direction this close to one of the file's axes snaps to it.
const AXIS_SNAP_COS: f32 = 0.866;
/// The least and the greatest height of an ankle over the origin, in leg lengths, for the origin to be on the floor.
const ANKLE_HEIGHTS: [f32; 2] = [0.02, 0.5];
/// Otherwise the ankle is assumed to be this high, or the toe joint if there is one, in leg lengths.
const USUAL_ANKLE: f32 = 0.1;
const USUAL_TOE_HEIGHT: f32 = 0.025;
/// Distance from the ankle to the toe joint, in leg lengths, if the skeleton has no toe bone.
const USUAL_TOE: f32 = 0.17;
/// A leg that is splayed by more than this in the rest pose, in radians, is rotated back to vertical, foot included.
const SPLAYED: f32 = 0.25;
/// A clip hides a bone by scaling it to zero. Under this fraction of its rest scale, its matrix has no usable rotation.
const HIDDEN_SCALE: f32 = 0.01;
/// The heights of a person's head joint and shoulders, as fractions of total height.
const HEAD_HEIGHT: f32 = 0.86;
const SHOULDER_HEIGHT: f32 = 0.8;
/// The skin's height is ignored if it is over this many times what the bones suggest: no head is that large.
const LARGEST_SKIN: f32 = 2.5;
/// A hand with fewer finger bones is a mitten or a capture marker, and gets a relaxed curl.
const MIN_FINGER_BONES: usize = 5;

/// Which of an asset's nodes are a humanoid's bones.
#[derive(Clone, Debug)]
pub struct Humanoid {
    map: BoneMap,
    /// The legs' common ancestor, which clips rotate as the pelvis. The map's hips must parent the spine too, and so
    /// may be a root bone.
    hips: Option<usize>,
    /// Each finger bone, with its local rest rotation.
    fingers: Vec<(Finger, Quat)>,
    /// The mapped nodes and their ancestors, parents first.
    order: Vec<usize>,
    /// From the asset's space to the root's, in which +Y is up and -Z is forward.
    to_root: Pose,
    rest: Bones,
    height: f32,
}

/// For an engine: finds a skeleton's bones by their names, or else by its shape. `rest` gives each bone's rest pose,
/// all in one common space. If both fail, the error says which names are missing.
pub fn find_bones(
    names: &[impl AsRef<str>],
    parents: &[Option<usize>],
    rest: impl Fn(usize) -> Pose,
) -> Result<BoneMap, clamber::Error> {
    BoneMap::find(names, parents).or_else(|error| {
        let node = |(bone, (name, &parent)): (usize, (&str, &Option<usize>))| {
            let local = parent.filter(|&it| it < names.len()).map_or(rest(bone), |it| rest(it).inverse() * rest(bone));
            Node { name: name.into(), parent, rest: Transform::new(local.position, local.rotation) }
        };
        let nodes = names.iter().map(AsRef::as_ref).zip(parents).enumerate().map(node).collect();
        Humanoid::find(&Asset { nodes, ..Asset::default() }).map(|humanoid| humanoid.map).or(Err(error))
    })
}

impl Humanoid {
    /// Finds the humanoid by its bones' names where they are known, and otherwise by the skeleton's shape. If the rest
    /// pose is not a standing one, the first frame of the first clip is used.
    pub fn find(asset: &Asset) -> Result<Self, ImportError> {
        let order = asset.checked_order()?;
        let in_pose = |local: &dyn Fn(usize) -> Transform| Self::in_pose(asset, &order, local);
        in_pose(&|node| asset.nodes[node].rest).or_else(|error| {
            asset.clips.first().and_then(|clip| in_pose(&|node| clip.frames[0][node]).ok()).ok_or(error)
        })
    }

    fn in_pose(asset: &Asset, order: &[usize], local: &dyn Fn(usize) -> Transform) -> Result<Self, ImportError> {
        let world = world_matrices(&asset.nodes, order, local);
        let tree = Tree::new(&asset.nodes, order, world.iter().map(|matrix| matrix.translation.into()).collect());
        let (names, parents): (Vec<&str>, Vec<_>) = asset.nodes.iter().map(|it| (it.name.as_str(), it.parent)).unzip();
        let named = BoneMap::find(&names, &parents).ok().map(|map| limbs_of(&map));
        let limbs = named.filter(|limbs| shape::stands(&tree, limbs)).or_else(|| shape::find(&tree));
        let refuse = |cause: &dyn ToString| ImportError::NoHumanoid(cause.to_string());
        let limbs = limbs
            .ok_or_else(|| refuse(&"it needs two legs of three bones under a trunk, and two arms of two or more"))?;
        let map = BoneMap::from_limbs(&with_head(&tree, &limbs), &names, &parents).map_err(|error| refuse(&error))?;
        let is_needed = |node: &usize| map.bones.0.iter().flatten().any(|&bone| tree.subtree_contains(*node, bone));
        let order = order.iter().copied().filter(is_needed).collect();
        let (fingers, to_root, rest) = (Vec::new(), Pose::IDENTITY, Bones::default());
        let mut humanoid = Self {
            map,
            fingers,
            order,
            to_root,
            rest,
            height: 0.0,
            hips: tree.common_ancestor(limbs.legs[0].0[0], limbs.legs[1].0[0]),
        };
        humanoid.rest = humanoid.bones(&world);
        humanoid.stand(&asset.skin_bounds);
        let rig = humanoid.rig(humanoid.height).map_err(|error| refuse(&error))?;
        let fingers = map.fingers(&rig, &names, &parents, |node| humanoid.in_root(&world[node]));
        let fingers = fingers.map(|finger| (finger, local(finger.bone).rotation.normalize())).collect();
        Ok(Self { fingers, ..humanoid })
    }

    /// The index of a bone's node, if the skeleton has that bone.
    pub fn node(&self, bone: Bone) -> Option<usize> {
        self.hips.filter(|_| bone == Bone::Hips).or(self.map.bones[bone])
    }

    /// Its height, in the asset's unit: from its skin if it has one, and otherwise estimated from its bones.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// Its rig at this height, for [`Axes::Y_UP`].
    pub fn rig(&self, height: f32) -> Result<FigureRig, clamber::Error> {
        // Called only to validate `height`, with an error that names it.
        FigureRig::human(&Axes::Y_UP, height)?;
        let rest = Bones(self.rest.0.map(|bone| Pose::new(bone.position * (height / self.height), bone.rotation)));
        let guessed = Vec3::NEG_Z * (USUAL_TOE * self.leg_length() * height / self.height);
        let toes = Bone::LEGS.map(|[.., toes]| rest[toes].position + guessed * f32::from(self.node(toes).is_none()));
        FigureRig::from_bones(&Axes::Y_UP, &rest, toes)
    }

    /// The world transform of each of the asset's nodes, as a figure on its [rig](Self::rig) of this `height` poses them.
    pub fn pose_nodes(&self, asset: &Asset, height: f32, bones: &Bones, hands: &[Fingers; 2]) -> Vec<Affine3A> {
        let mut world = vec![Affine3A::from_scale(Vec3::splat(height / self.height)); asset.nodes.len()];
        for node in parents_first(&asset.nodes).unwrap_or_default() {
            let (mut local, above) = (asset.nodes[node].rest, world[asset.nodes[node].parent.unwrap_or(node)]);
            if let Some((finger, rest)) = self.fingers.iter().find(|(finger, _)| finger.bone == node) {
                local.rotation = finger.rotation(*rest, *rest, hands);
            }
            world[node] = above * local.matrix();
            if let Some(Pose { position, rotation }) =
                Bone::ALL.iter().find(|&&it| self.node(it) == Some(node)).map(|&it| bones[it])
            {
                let (scale, ..) = world[node].to_scale_rotation_translation();
                world[node] = Affine3A::from_scale_rotation_translation(scale, rotation, position);
            }
        }
        world
    }

    /// A frame's bones in the root's space, on a rig of height 1.
    pub(crate) fn pose(&self, asset: &Asset, frame: &[Transform]) -> Bones {
        let local = |node: usize| {
            let (posed, rest) = (frame[node], asset.nodes[node].rest.scale);
            let is_hidden = posed.scale.abs().cmplt(HIDDEN_SCALE * rest.abs()).any();
            Transform { scale: if is_hidden { rest } else { posed.scale }, ..posed }
        };
        let bones = self.bones(&world_matrices(&asset.nodes, &self.order, local));
        Bones(bones.0.map(|bone| Pose::new(bone.position / self.height, bone.rotation)))
    }

    /// How far a frame curls each hand: the least-squares fit to its fingers' turns from rest.
    pub(crate) fn curls(&self, frame: &[Transform]) -> [f32; 2] {
        [0, 1].map(|side| {
            let fingers = self.fingers.iter().filter(|(finger, _)| finger.side == side);
            let turn = |bone: usize, rest: Quat| {
                let turn = rest.conjugate() * frame[bone].rotation.normalize();
                (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis()
            };
            let along: f32 = fingers.clone().map(|(finger, rest)| turn(finger.bone, *rest).dot(finger.bend)).sum();
            let whole: f32 = fingers.clone().map(|(finger, _)| finger.bend.length_squared()).sum();
            if fingers.count() < MIN_FINGER_BONES { BodyPose::RELAXED } else { (along / whole).clamp(0.0, 1.0) }
        })
    }

    fn in_root(&self, world: &Affine3A) -> Pose {
        let (_, rotation, position) = world.to_scale_rotation_translation();
        self.to_root * Pose::new(position, rotation.normalize())
    }

    fn bones(&self, world: &[Affine3A]) -> Bones {
        let mut map = self.map;
        map.bones[Bone::Hips] = self.node(Bone::Hips);
        map.posed(|node| self.in_root(&world[node]))
    }

    fn leg_length(&self) -> f32 {
        let [hip, knee, ankle, _] = Bone::LEGS[0].map(|bone| self.rest[bone].position);
        hip.distance(knee) + knee.distance(ankle)
    }

    /// The midpoint of the left and right bones at `index`, in the rest pose.
    fn middle(&self, pair: [[Bone; 4]; 2], index: usize) -> Vec3 {
        self.rest[pair[0][index]].position.midpoint(self.rest[pair[1][index]].position)
    }

    fn transform(&mut self, by: Pose) {
        (self.to_root, self.rest) = (by * self.to_root, Bones(self.rest.0.map(|bone| by * bone)));
    }

    /// Turns it upright and forward, and puts it over the origin with its soles at a height of zero.
    fn stand(&mut self, skin: &[Vec3]) {
        let up = snapped(self.middle(Bone::ARMS, 1) - self.middle(Bone::LEGS, 2));
        let right = self.rest[Bone::RightUpperLeg].position - self.rest[Bone::LeftUpperLeg].position;
        self.transform(Pose::new(Vec3::ZERO, Axes::Y_UP.orient(snapped(up.cross(right)), up).conjugate()));

        let (length, stood_at) = (self.leg_length(), self.middle(Bone::LEGS, 2).y);
        for [thigh, shin, foot, toes] in Bone::LEGS {
            let (hip, leg) = (self.rest[thigh].position, self.rest[foot].position - self.rest[thigh].position);
            let splay = leg.x.atan2(-leg.y);
            if splay.abs() > SPLAYED {
                let swing = Pose::new(hip, Quat::from_rotation_z(-splay)) * Pose::at(-hip);
                [thigh, shin, foot, toes].into_iter().for_each(|bone| self.rest[bone] = swing * self.rest[bone]);
            }
        }
        let [hips, ankles, toes] = [0, 2, 3].map(|index| self.middle(Bone::LEGS, index));
        let ankle_height = match (ANKLE_HEIGHTS[0]..ANKLE_HEIGHTS[1]).contains(&(stood_at / length)) {
            true => stood_at,
            false if self.node(Bone::LeftToes).is_some() => (ankles.y - toes.y).max(0.0) + USUAL_TOE_HEIGHT * length,
            false => USUAL_ANKLE * length,
        };
        self.transform(Pose::at(-hips.with_y(ankles.y - ankle_height)));

        let by_bones =
            (self.rest[Bone::Head].position.y / HEAD_HEIGHT).max(self.middle(Bone::ARMS, 1).y / SHOULDER_HEIGHT);
        let by_skin = skin.iter().map(|&point| self.to_root.transform_point(point).y).fold(0.0, f32::max);
        self.height =
            if (HEAD_HEIGHT * by_bones..LARGEST_SKIN * by_bones).contains(&by_skin) { by_skin } else { by_bones };
    }
}

/// The direction of `vector`, or an axis that it is near.
fn snapped(vector: Vec3) -> Vec3 {
    let direction = vector.normalize_or(Vec3::Y);
    let axis = Vec3::AXES.into_iter().find(|axis| axis.dot(direction).abs() > AXIS_SNAP_COS);
    axis.map_or(direction, |axis| axis * axis.dot(direction).signum())
}

fn limbs_of(map: &BoneMap) -> Limbs {
    Limbs {
        legs: [0, 1].map(|side| (Joint::LEGS[side].map(|joint| map.joints[joint]), map.bones[Bone::LEGS[side][3]])),
        arms: Joint::ARMS
            .map(|[shoulder, elbow, wrist]| ([map.joints[shoulder], map.joints[elbow]], Some(map.joints[wrist]))),
    }
}

/// The limbs' bones, and the head: by its name, or else the branch that reaches highest.
fn with_head(tree: &Tree, limbs: &Limbs) -> Bones<Option<usize>> {
    let mut nodes = Bones::default();
    let ([left_leg, right_leg], [left_arm, right_arm]) =
        (limbs.legs.map(|leg| leg.0[0]), limbs.arms.map(|arm| arm.0[0]));
    let fork = tree.common_ancestor(left_arm, right_arm).unwrap_or(left_arm);
    for side in [0, 1] {
        let (([thigh, shin, foot], toes), ([upper, lower], hand)) = (limbs.legs[side], limbs.arms[side]);
        let found = [Some(thigh), Some(shin), Some(foot), toes, None, Some(upper), Some(lower), hand];
        Bone::LEGS[side].into_iter().chain(Bone::ARMS[side]).zip(found).for_each(|(bone, node)| nodes[bone] = node);
    }
    let is_free = |node: &usize| {
        [left_leg, right_leg, left_arm, right_arm].iter().all(|&limb| !tree.subtree_contains(*node, limb))
    };
    let up =
        tree.positions[left_arm] + tree.positions[right_arm] - tree.positions[left_leg] - tree.positions[right_leg];
    let top_height = |node: &usize| tree.chain(*node).map(|it| tree.positions[it].dot(up)).fold(f32::MIN, f32::max);
    let branches = || tree.children[fork].iter().copied().filter(is_free);
    let named = (0..tree.positions.len())
        .filter(|&node| is_head(tree.name(node)) && branches().any(|top| tree.subtree_contains(top, node)));
    let head = named.min_by_key(|&node| tree.ancestors(node).count()).or_else(|| {
        let highest = branches().filter(|top| top_height(top) > tree.positions[fork].dot(up));
        let top = highest.max_by(|one, other| top_height(one).total_cmp(&top_height(other)))?;
        // With a bone above it, that one is a neck.
        tree.chain(top).nth(1).filter(|&next| (tree.positions[next] - tree.positions[top]).dot(up) > 0.0).or(Some(top))
    });
    nodes[Bone::Head] = head;
    nodes
}
