//! Finding a character's bones, and measuring their rest pose.

use super::names::{BoneNames, LimbNames};
use super::pose::{Joint, Pose};
use crate::Problem;
use crate::convert::ToCore;
use crate::hierarchy::{Parents, TransformsMut};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clamber::animation::Bone;
use clamber::figure::bones::{find_bone, is_finger, is_head};
use std::f32::consts::PI;

/// From the ankle to a toe joint that has no bone, in leg lengths.
const GUESSED_TOE: f32 = 0.17;

/// The uniform scale that has the same volume.
pub(super) fn size_of(scale: Vec3) -> f32 {
    scale.element_product().abs().cbrt()
}

/// A bone's parent and its rest pose under that. A clip or IK has moved the bone by the time that it is bound again.
pub(super) type RestPoses = EntityHashMap<(Entity, Transform)>;

#[derive(SystemParam)]
pub(crate) struct Family<'w, 's> {
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    parents: Parents<'w, 's>,
    names: Query<'w, 's, &'static Name, Allow<Disabled>>,
    transforms: TransformsMut<'w, 's>,
}

impl Family<'_, '_> {
    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    /// The uniform scale that `entity` is drawn at. Squash and stretch keep their volume, and so leave it alone.
    pub fn size(&self, entity: Entity) -> f32 {
        let line = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        size_of(line.map(|entity| self.transform(entity).scale).product())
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
    /// The lowest bone that the arms hang from and the legs do not.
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
        let guessed = ankle - Vec3::Z * GUESSED_TOE * (hip.distance(knee) + knee.distance(ankle));
        Self { joints, rest, toe: toe.map_or(guessed, |toe| pose.world(toe).translation), toe_joint: toe }
    }
}

impl Rig {
    /// Each knee and elbow.
    pub fn middles(&self) -> impl Iterator<Item = usize> {
        self.legs.iter().map(|leg| leg.joints[1]).chain(self.arms.iter().map(|arm| arm[1]))
    }

    fn parent_of(&self, joint: &Joint, character: Entity) -> Entity {
        joint.parent.map_or(character, |parent| self.joints[parent].entity)
    }

    /// Whether every joint is still there, under the same parent.
    pub fn is_intact(&self, character: Entity, family: &Family) -> bool {
        self.joints.iter().all(|joint| family.parent(joint.entity) == Some(self.parent_of(joint, character)))
    }

    /// The scale that the skeleton is drawn at, whether it is the character's, an ancestor's or the model's.
    pub fn size(&self, character: Entity, family: &Family) -> f32 {
        family.size(self.parent_of(&self.joints[self.pelvis], character))
    }

    /// Those of the pelvis and the bones under it. What is above it places the model, and is the game's to change.
    pub fn rest_poses(&self, character: Entity) -> RestPoses {
        let bones = self.joints[self.pelvis..].iter();
        bones.map(|joint| (joint.entity, (self.parent_of(joint, character), joint.rest))).collect()
    }

    /// With `None`, the bones are there but are scaled to nothing, so they cannot be measured yet.
    pub fn find(
        character: Entity,
        names: Option<&BoneNames>,
        known: &RestPoses,
        family: &mut Family,
    ) -> Result<Option<Self>, Problem> {
        let (limbs, leg_count) = find_bones(character, names, known, family)?;
        let mut joints = Vec::new();
        let limbs: Vec<Vec<usize>> = limbs
            .iter()
            .map(|bones| bones.iter().map(|&bone| enrol(bone, character, family, &mut joints)).collect())
            .collect();
        let hands: Vec<Entity> =
            limbs[leg_count..].iter().filter_map(|arm| Some(joints[*arm.get(2)?].entity)).collect();
        for finger in
            hands.into_iter().flat_map(|hand| family.children.iter_descendants(hand)).filter(|&it| family.is_finger(it))
        {
            enrol(finger, character, family, &mut joints);
        }
        let line = |joint: usize| std::iter::successors(Some(joint), |&joint| joints[joint].parent);
        let is_under = |joint: usize, above: usize| line(joint).skip(1).any(|other| other == above);
        if let Some(pair) = limbs.iter().flat_map(|limb| limb.windows(2)).find(|pair| !is_under(pair[1], pair[0])) {
            let [above, below] = [0, 1].map(|at| family.names.get(joints[pair[at]].entity).map_or("", Name::as_str));
            return Err(Problem::BadSkeleton(format!("{below} must be a descendant of {above}")));
        }
        let pelvis = line(limbs[0][0]).find(|&joint| limbs.iter().all(|limb| is_under(limb[0], joint)));
        let pelvis = pelvis.ok_or(Problem::BadSkeleton("all its limbs must hang from one bone".into()))?;
        let holds_a_limb = |limbs: &[Vec<usize>], joint: usize| limbs.iter().any(|limb| is_under(limb[0], joint));
        let (legs, arms) = limbs.split_at(leg_count);
        let is_spine = |&joint: &usize| {
            holds_a_limb(arms, joint) && !holds_a_limb(legs, joint) && arms.iter().all(|arm| is_under(arm[0], joint))
        };
        let spine = (pelvis..joints.len()).find(is_spine);
        let head = spine.and_then(|spine| {
            family.children.iter_descendants(joints[spine].entity).find(|&bone| family.is_head(bone))
        });
        head.into_iter().for_each(|head| _ = enrol(head, character, family, &mut joints));

        for joint in &mut joints {
            let rest = known.get(&joint.entity).filter(|&&(parent, _)| family.parent(joint.entity) == Some(parent));
            joint.rest = rest.map_or(joint.rest, |&(_, rest)| rest);
        }
        let mut locals: Vec<Transform> = joints.iter().map(|joint| joint.rest).collect();
        let root = Transform::from_scale(Vec3::splat(family.size(character)));
        let pose = Pose { joints: &joints, locals: &mut locals, root };
        if pose.is_collapsed(limbs.iter().map(|limb| limb[1])) {
            return Ok(None);
        }
        if pose.world(legs[0][0]).translation.x > pose.world(legs[1][0]).translation.x {
            joints[0].rest.rotate_around(Vec3::ZERO, Quat::from_rotation_y(PI));
            locals[0] = joints[0].rest;
            family.transforms.get_mut(joints[0].entity).into_iter().for_each(|mut model| *model = locals[0]);
        }
        let pose = Pose { joints: &joints, locals: &mut locals, root };
        let legs = legs.iter().map(|leg| Leg::measure(&pose, [leg[0], leg[1], leg[2]], leg.get(3).copied())).collect();
        let names = joints
            .iter()
            .map(|joint| family.names.get(joint.entity).map(Name::to_string).unwrap_or_default())
            .collect();
        Ok(Some(Self { joints, names, pelvis, spine, legs, arms: arms.to_vec() }))
    }
}

/// Each limb's bones, and how many of the limbs are legs.
fn find_bones(
    character: Entity,
    given: Option<&BoneNames>,
    known: &RestPoses,
    family: &Family,
) -> Result<(Vec<Vec<Entity>>, usize), Problem> {
    let named = family
        .children
        .iter_descendants(character)
        .filter_map(|bone| Some((bone, family.names.get(bone).ok()?.as_str())));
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
        let by_shape = given.is_none().then(|| find_by_shape(character, &named, known, family)).flatten();
        let existing = || named.iter().map(|&(_, name)| name.into()).collect();
        return by_shape.map(|limbs| (limbs, 2)).ok_or_else(|| Problem::MissingBones { missing, existing: existing() });
    }
    Ok((names.limbs().map(|limb| limb.all().filter_map(find).collect()).collect(), names.legs.len()))
}

/// The legs and the arms of a humanoid among the `named`.
fn find_by_shape(
    character: Entity,
    named: &[(Entity, &str)],
    known: &RestPoses,
    family: &Family,
) -> Option<Vec<Vec<Entity>>> {
    let above = |bone: Entity| family.parents.iter_ancestors(bone).take_while(move |&above| above != character);
    let places: EntityHashMap<usize> = named.iter().map(|&(bone, _)| bone).zip(0..).collect();
    let (names, parents): (Vec<&str>, Vec<_>) =
        named.iter().map(|&(bone, name)| (name, above(bone).find_map(|above| places.get(&above).copied()))).unzip();
    let local = |bone: Entity| known.get(&bone).map_or(family.transform(bone), |&(_, rest)| rest);
    let rest =
        |bone: usize| above(named[bone].0).fold(local(named[bone].0), |below, above| local(above) * below).core();
    let map = clamber_import::find_bones(&names, &parents, rest).ok()?;
    let limbs = Bone::LEGS.iter().map(|leg| &leg[..]).chain(Bone::ARMS.iter().map(|arm| &arm[1..]));
    Some(limbs.map(|limb| limb.iter().filter_map(|&bone| Some(named[map.bones[bone]?].0)).collect()).collect())
}

/// The index of `bone`, after adding it and its ancestors under the character to `joints`.
fn enrol(bone: Entity, character: Entity, family: &Family, joints: &mut Vec<Joint>) -> usize {
    joints.iter().position(|joint| joint.entity == bone).unwrap_or_else(|| {
        let parent = family.parent(bone).filter(|&parent| parent != character);
        let parent = parent.map(|parent| enrol(parent, character, family, joints));
        joints.push(Joint { entity: bone, parent, rest: family.transform(bone) });
        joints.len() - 1
    })
}
