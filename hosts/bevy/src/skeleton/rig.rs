//! Finding a character's bones, and measuring their rest pose.

use super::names::{BoneNames, LimbNames};
use super::pose::{Joint, Pose};
use crate::Problem;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clamber::figure::bones::{find_bone, is_finger, is_head};
use std::f32::consts::PI;

/// From the ankle to a toe joint that has no bone, in leg lengths.
const GUESSED_TOE: f32 = 0.17;

#[derive(SystemParam)]
pub(crate) struct Family<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    names: Query<'w, 's, &'static Name>,
    transforms: Query<'w, 's, &'static mut Transform>,
}

impl Family<'_, '_> {
    pub fn has(&self, entity: Entity) -> bool {
        self.transforms.contains(entity)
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
    /// The lowest bone that the arms hang from and the legs do not, and the head on it.
    pub spine: Option<usize>,
    pub head: Option<usize>,
    pub legs: Vec<Leg>,
    /// Upper arm, forearm and hand.
    pub arms: Vec<[usize; 3]>,
    /// The joints beyond each wrist.
    pub fingers: Vec<Vec<usize>>,
}

/// A leg, as it stands at rest in the character's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// Thigh, shin and foot.
    pub joints: [usize; 3],
    pub rest: [Transform; 3],
    pub toe: Vec3,
}

impl Leg {
    fn measure(pose: &Pose, joints: [usize; 3], toe: Option<usize>) -> Self {
        let rest = joints.map(|joint| pose.world(joint));
        let [hip, knee, ankle] = rest.map(|joint| joint.translation);
        let guessed = ankle - Vec3::Z * GUESSED_TOE * (hip.distance(knee) + knee.distance(ankle));
        Self { joints, rest, toe: toe.map_or(guessed, |toe| pose.world(toe).translation) }
    }
}

impl Rig {
    pub fn find(character: Entity, names: Option<&BoneNames>, family: &mut Family) -> Result<Self, Problem> {
        let (limbs, leg_count) = find_bones(character, names, family)?;
        let mut joints = Vec::new();
        let limbs: Vec<Vec<usize>> = limbs
            .iter()
            .map(|bones| bones.iter().map(|&bone| enrol(bone, character, family, &mut joints)).collect())
            .collect();
        let beyond = |arm: &Vec<usize>| {
            let bones = family.children.iter_descendants(joints[arm[2]].entity).filter(|&bone| family.is_finger(bone));
            bones.map(|bone| enrol(bone, character, family, &mut joints)).collect()
        };
        let fingers = limbs[leg_count..].iter().map(beyond).collect();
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
        let head = head.map(|bone| enrol(bone, character, family, &mut joints));

        let mut locals: Vec<Transform> = joints.iter().map(|joint| joint.rest).collect();
        let root = Transform::from_scale(family.transform(character).scale);
        let pose = Pose { joints: &joints, locals: &mut locals, root };
        if pose.world(legs[0][0]).translation.x > pose.world(legs[1][0]).translation.x {
            joints[0].rest.rotate_around(Vec3::ZERO, Quat::from_rotation_y(PI));
            locals[0] = joints[0].rest;
            family.transforms.get_mut(joints[0].entity).into_iter().for_each(|mut model| *model = locals[0]);
        }
        let pose = Pose { joints: &joints, locals: &mut locals, root };
        let three = |limb: &[usize]| [limb[0], limb[1], limb[2]];
        let legs = legs.iter().map(|leg| Leg::measure(&pose, three(leg), leg.get(3).copied())).collect();
        let arms = arms.iter().map(|arm| three(arm)).collect();
        Ok(Self { joints, pelvis, spine, head, legs, arms, fingers })
    }
}

/// Each limb's bones, and how many of the limbs are legs.
fn find_bones(
    character: Entity,
    names: Option<&BoneNames>,
    family: &Family,
) -> Result<(Vec<Vec<Entity>>, usize), Problem> {
    let named = family
        .children
        .iter_descendants(character)
        .filter_map(|bone| Some((bone, family.names.get(bone).ok()?.as_str())));
    let named: Vec<(Entity, &str)> = named.collect();
    let names = names.cloned().unwrap_or_else(|| BoneNames::nearest_to(named.iter().map(|&(_, name)| name)));
    if ![2, 4].contains(&names.legs.len()) {
        return Err(Problem::BadSkeleton(format!("it must have 2 or 4 legs, not {}", names.legs.len())));
    }
    // Ancestors are listed first, so among equals a bone wins over its own twist bones.
    let find = |wanted: &String| find_bone(named.iter().map(|&(_, name)| name), wanted).map(|index| named[index].0);
    let missing: Vec<String> =
        names.limbs().flat_map(LimbNames::all).filter(|name| find(name).is_none()).cloned().collect();
    if !missing.is_empty() {
        return Err(Problem::MissingBones { missing, existing: named.iter().map(|&(_, name)| name.into()).collect() });
    }
    Ok((names.limbs().map(|limb| limb.all().filter_map(find).collect()).collect(), names.legs.len()))
}

/// The index of `bone`, after adding it and its ancestors under the character to `joints`.
fn enrol(bone: Entity, character: Entity, family: &Family, joints: &mut Vec<Joint>) -> usize {
    joints.iter().position(|joint| joint.entity == bone).unwrap_or_else(|| {
        let parent = family.parents.get(bone).ok().map(ChildOf::parent).filter(|&parent| parent != character);
        let parent = parent.map(|parent| enrol(parent, character, family, joints));
        joints.push(Joint { entity: bone, parent, rest: family.transform(bone) });
        joints.len() - 1
    })
}
