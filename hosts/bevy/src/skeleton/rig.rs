//! Finding a character's bones, and measuring their rest pose.

use super::names::{BoneNames, LimbNames};
use super::pose::{Joint, Pose};
use crate::Problem;
use crate::convert::ToCore;
use crate::hierarchy::{Parents, TransformsMut, self_and_ancestors};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clamber::animation::Bone;
use clamber::figure::bones::{find_bone, is_finger, is_head};
use std::f32::consts::PI;

/// The ankle-to-toe distance assumed for a leg with no toe bone, in leg lengths.
const DEFAULT_TOE_LENGTH: f32 = 0.17;

/// The uniform scale that has the same volume.
pub(super) fn uniform_scale(scale: Vec3) -> f32 {
    scale.element_product().abs().cbrt()
}

/// Each bone's parent and local rest pose. They are cached, as a clip or IK has moved the bone by the time it is bound
/// again.
pub(super) type RestPoses = EntityHashMap<(Entity, Transform)>;

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    parents: Parents<'w, 's>,
    names: Query<'w, 's, &'static Name, Allow<Disabled>>,
    transforms: TransformsMut<'w, 's>,
}

impl Hierarchy<'_, '_> {
    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    /// The uniform scale that `entity` is drawn at. Squash and stretch keep their volume, and so leave it alone.
    pub fn scale(&self, entity: Entity) -> f32 {
        uniform_scale(self_and_ancestors(entity, &self.parents).map(|entity| self.transform(entity).scale).product())
    }

    fn is_finger(&self, entity: Entity) -> bool {
        self.names.get(entity).is_ok_and(|name| is_finger(name))
    }

    fn is_head(&self, entity: Entity) -> bool {
        self.names.get(entity).is_ok_and(|name| is_head(name))
    }

    pub fn transform(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).copied().unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rig {
    pub joints: Vec<Joint>,
    pub pelvis: usize,
    pub names: Vec<String>,
    /// The first bone above the pelvis that is an ancestor of the arms but not of the legs.
    pub spine: Option<usize>,
    pub legs: Vec<Leg>,
    /// Upper arm and forearm, and any hand.
    pub arms: Vec<Vec<usize>>,
}

/// A leg, as it stands at rest in the character's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// Thigh, shin and foot.
    pub joints: [usize; 3],
    pub rest: [Transform; 3],
    pub toe: Vec3,
    pub toe_joint: Option<usize>,
}

impl Leg {
    fn measure(pose: &Pose, joints: [usize; 3], toe: Option<usize>) -> Self {
        let rest = joints.map(|joint| pose.world(joint));
        let [hip, knee, ankle] = rest.map(|joint| joint.translation);
        let guessed = ankle - Vec3::Z * DEFAULT_TOE_LENGTH * (hip.distance(knee) + knee.distance(ankle));
        Self { joints, rest, toe: toe.map_or(guessed, |toe| pose.world(toe).translation), toe_joint: toe }
    }
}

impl Rig {
    /// Each knee and elbow.
    pub fn mid_joints(&self) -> impl Iterator<Item = usize> {
        self.legs.iter().map(|leg| leg.joints[1]).chain(self.arms.iter().map(|arm| arm[1]))
    }

    fn parent_of(&self, joint: &Joint, character: Entity) -> Entity {
        joint.parent.map_or(character, |parent| self.joints[parent].entity)
    }

    /// Whether every joint is still there, under the same parent.
    pub fn is_intact(&self, character: Entity, hierarchy: &Hierarchy) -> bool {
        self.joints.iter().all(|joint| hierarchy.parent(joint.entity) == Some(self.parent_of(joint, character)))
    }

    /// The scale that the skeleton is drawn at, whether it is the character's, an ancestor's or the model's.
    pub fn scale(&self, character: Entity, hierarchy: &Hierarchy) -> f32 {
        hierarchy.scale(self.parent_of(&self.joints[self.pelvis], character))
    }

    /// The rest poses of the pelvis and its descendants. Its ancestors position the model, and the game may change
    /// them.
    pub fn rest_poses(&self, character: Entity) -> RestPoses {
        let bones = self.joints[self.pelvis..].iter();
        bones.map(|joint| (joint.entity, (self.parent_of(joint, character), joint.rest))).collect()
    }

    /// Finds and measures the bones. `None` if they exist but are scaled to zero, so cannot be measured yet.
    pub fn find(
        character: Entity,
        names: Option<&BoneNames>,
        known: &RestPoses,
        hierarchy: &mut Hierarchy,
    ) -> Result<Option<Self>, Problem> {
        let (limbs, leg_count) = find_bones(character, names, known, hierarchy)?;
        let mut joints = Vec::new();
        let limbs: Vec<Vec<usize>> = limbs
            .iter()
            .map(|bones| bones.iter().map(|&bone| add_joint(bone, character, hierarchy, &mut joints)).collect())
            .collect();
        let hands: Vec<Entity> =
            limbs[leg_count..].iter().filter_map(|arm| Some(joints[*arm.get(2)?].entity)).collect();
        for finger in hands
            .into_iter()
            .flat_map(|hand| hierarchy.children.iter_descendants(hand))
            .filter(|&it| hierarchy.is_finger(it))
        {
            add_joint(finger, character, hierarchy, &mut joints);
        }
        let ancestry = |joint: usize| std::iter::successors(Some(joint), |&joint| joints[joint].parent);
        let is_under = |joint: usize, above: usize| ancestry(joint).skip(1).any(|other| other == above);
        if let Some(pair) = limbs.iter().flat_map(|limb| limb.windows(2)).find(|pair| !is_under(pair[1], pair[0])) {
            let [above, below] = [0, 1].map(|at| hierarchy.names.get(joints[pair[at]].entity).map_or("", Name::as_str));
            return Err(Problem::BadSkeleton(format!("{below} must be a descendant of {above}")));
        }
        let pelvis = ancestry(limbs[0][0]).find(|&joint| limbs.iter().all(|limb| is_under(limb[0], joint)));
        let pelvis = pelvis.ok_or(Problem::BadSkeleton("all its limbs must hang from one bone".into()))?;
        let is_above_a_limb = |limbs: &[Vec<usize>], joint: usize| limbs.iter().any(|limb| is_under(limb[0], joint));
        let (legs, arms) = limbs.split_at(leg_count);
        let is_spine = |&joint: &usize| {
            is_above_a_limb(arms, joint)
                && !is_above_a_limb(legs, joint)
                && arms.iter().all(|arm| is_under(arm[0], joint))
        };
        let spine = (pelvis..joints.len()).find(is_spine);
        let head = spine.and_then(|spine| {
            hierarchy.children.iter_descendants(joints[spine].entity).find(|&bone| hierarchy.is_head(bone))
        });
        head.into_iter().for_each(|head| _ = add_joint(head, character, hierarchy, &mut joints));

        for joint in &mut joints {
            let rest = known.get(&joint.entity).filter(|&&(parent, _)| hierarchy.parent(joint.entity) == Some(parent));
            joint.rest = rest.map_or(joint.rest, |&(_, rest)| rest);
        }
        let mut locals: Vec<Transform> = joints.iter().map(|joint| joint.rest).collect();
        let root = Transform::from_scale(Vec3::splat(hierarchy.scale(character)));
        let pose = Pose { joints: &joints, locals: &mut locals, root };
        if pose.is_collapsed(limbs.iter().map(|limb| limb[1])) {
            return Ok(None);
        }
        if pose.world(legs[0][0]).translation.x > pose.world(legs[1][0]).translation.x {
            joints[0].rest.rotate_around(Vec3::ZERO, Quat::from_rotation_y(PI));
            locals[0] = joints[0].rest;
            hierarchy.transforms.get_mut(joints[0].entity).into_iter().for_each(|mut model| *model = locals[0]);
        }
        let pose = Pose { joints: &joints, locals: &mut locals, root };
        let legs = legs.iter().map(|leg| Leg::measure(&pose, [leg[0], leg[1], leg[2]], leg.get(3).copied())).collect();
        let names = joints
            .iter()
            .map(|joint| hierarchy.names.get(joint.entity).map(Name::to_string).unwrap_or_default())
            .collect();
        Ok(Some(Self { joints, names, pelvis, spine, legs, arms: arms.to_vec() }))
    }
}

/// Each limb's bones, and how many of the limbs are legs.
fn find_bones(
    character: Entity,
    given: Option<&BoneNames>,
    known: &RestPoses,
    hierarchy: &Hierarchy,
) -> Result<(Vec<Vec<Entity>>, usize), Problem> {
    let named = hierarchy
        .children
        .iter_descendants(character)
        .filter_map(|bone| Some((bone, hierarchy.names.get(bone).ok()?.as_str())));
    let named: Vec<(Entity, &str)> = named.collect();
    let names = given.cloned().unwrap_or_else(|| BoneNames::nearest_to(named.iter().map(|&(_, name)| name)));
    if ![2, 4].contains(&names.legs.len()) {
        return Err(Problem::BadSkeleton(format!("it must have 2 or 4 legs, not {}", names.legs.len())));
    }
    // Ancestors are listed first, so among equals a bone wins over its own twist bones.
    let find = |wanted: &String| find_bone(named.iter().map(|&(_, name)| name), wanted).map(|index| named[index].0);
    let missing: Vec<String> =
        names.limbs().flat_map(LimbNames::all).filter(|name| find(name).is_none()).cloned().collect();
    if !missing.is_empty() {
        let by_shape = given.is_none().then(|| find_by_shape(character, &named, known, hierarchy)).flatten();
        let existing = || named.iter().map(|&(_, name)| name.into()).collect();
        return by_shape.map(|limbs| (limbs, 2)).ok_or_else(|| Problem::MissingBones { missing, existing: existing() });
    }
    Ok((names.limbs().map(|limb| limb.all().filter_map(find).collect()).collect(), names.legs.len()))
}

/// Finds a humanoid's legs and arms among `named` by the skeleton's shape.
fn find_by_shape(
    character: Entity,
    named: &[(Entity, &str)],
    known: &RestPoses,
    hierarchy: &Hierarchy,
) -> Option<Vec<Vec<Entity>>> {
    let above = |bone: Entity| hierarchy.parents.iter_ancestors(bone).take_while(move |&above| above != character);
    let indices: EntityHashMap<usize> = named.iter().map(|&(bone, _)| bone).zip(0..).collect();
    let (names, parents): (Vec<&str>, Vec<_>) =
        named.iter().map(|&(bone, name)| (name, above(bone).find_map(|above| indices.get(&above).copied()))).unzip();
    let local = |bone: Entity| known.get(&bone).map_or(hierarchy.transform(bone), |&(_, rest)| rest);
    let rest =
        |bone: usize| above(named[bone].0).fold(local(named[bone].0), |below, above| local(above) * below).core();
    let map = clamber_import::find_bones(&names, &parents, rest).ok()?;
    let limbs = Bone::LEGS.iter().map(|leg| &leg[..]).chain(Bone::ARMS.iter().map(|arm| &arm[1..]));
    Some(limbs.map(|limb| limb.iter().filter_map(|&bone| Some(named[map.bones[bone]?].0)).collect()).collect())
}

/// The index of `bone`, after adding it and its ancestors under the character to `joints`.
fn add_joint(bone: Entity, character: Entity, hierarchy: &Hierarchy, joints: &mut Vec<Joint>) -> usize {
    joints.iter().position(|joint| joint.entity == bone).unwrap_or_else(|| {
        let parent = hierarchy.parent(bone).filter(|&parent| parent != character);
        let parent = parent.map(|parent| add_joint(parent, character, hierarchy, joints));
        joints.push(Joint { entity: bone, parent, rest: hierarchy.transform(bone) });
        joints.len() - 1
    })
}
