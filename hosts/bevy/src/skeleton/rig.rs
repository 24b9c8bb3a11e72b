//! Finding a character's bones, and measuring their rest pose.

use super::names::{BoneNames, LimbNames, Spellings, plain};
use super::pose::{Joint, Pose};
use crate::{ClamberConfig, Problem};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use std::f32::consts::PI;

/// From the wrist to the middle of the palm, along the hand and through it, in forearm lengths.
const PALM: [f32; 2] = [0.3, 0.09];
/// From the ankle to a toe joint that has no bone, in leg lengths.
const GUESSED_TOE: f32 = 0.17;
/// From the ankle to the tip of the toe, in distances to the toe joint.
const TOE_TIP: f32 = 1.45;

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
        let has = |word: &&str| self.names.get(entity).is_ok_and(|name| plain(name).contains(word));
        ["thumb", "index", "middle", "ring", "pinky", "little", "finger"].iter().any(has)
    }

    fn transform(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).copied().unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rig {
    pub joints: Vec<Joint>,
    pub pelvis: usize,
    /// The joints from the pelvis to where the limbs begin.
    pub trunk: Vec<usize>,
    /// The first of them above the legs.
    pub spine: Option<usize>,
    pub legs: Vec<Limb>,
    pub arms: Vec<Limb>,
    /// The joints beyond each wrist.
    pub fingers: Vec<Vec<usize>>,
}

/// A limb, as it stands at rest in the character's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limb {
    /// Upper, lower and end.
    pub joints: [usize; 3],
    pub rest: [Transform; 3],
    /// The axis that it folds about, in the upper bone's space.
    pub hinge: Vec3,
    /// The way that fingers or toes point, and the way that the back of the hand or the top of the foot faces.
    pub pointing: Vec3,
    pub back: Vec3,
    /// From the end joint to the palm, or to the tip of the toe.
    pub contact: Vec3,
    pub toe: Vec3,
}

impl Limb {
    /// `fold` is the way that its lower bone swings as it bends.
    fn measure(pose: &Pose, joints: [usize; 3], fold: Vec3) -> Self {
        let rest = joints.map(|joint| pose.world(joint));
        let [upper, lower] =
            [0, 1].map(|bone| (rest[bone + 1].translation - rest[bone].translation).normalize_or_zero());
        let hinge = if upper.cross(lower).length() > 0.25 { upper.cross(lower) } else { upper.cross(fold) };
        let hinge = rest[0].rotation.inverse() * hinge.normalize_or(Vec3::X);
        Self { joints, rest, hinge, pointing: lower, back: Vec3::Y, contact: Vec3::ZERO, toe: Vec3::ZERO }
    }

    fn leg(pose: &Pose, joints: [usize; 3], toe: Option<usize>) -> Self {
        let leg = Self::measure(pose, joints, Vec3::Z);
        let ankle = leg.rest[2].translation;
        let toe = toe.map_or(ankle - Vec3::Z * GUESSED_TOE * leg.length(), |toe| pose.world(toe).translation);
        let along = (toe - ankle).with_y(0.0);
        Self { pointing: along.normalize_or(Vec3::NEG_Z), contact: along * TOE_TIP - Vec3::Y * ankle.y, toe, ..leg }
    }

    /// At rest a palm faces down, or the body.
    fn arm(pose: &Pose, joints: [usize; 3]) -> Self {
        let arm = Self::measure(pose, joints, Vec3::NEG_Z);
        let outward = Vec3::X * arm.rest[0].translation.x.signum();
        let back = (Vec3::Y + outward).reject_from_normalized(arm.pointing).normalize_or(Vec3::Y);
        let forearm = arm.rest[1].translation.distance(arm.rest[2].translation);
        Self { back, contact: (arm.pointing * PALM[0] - back * PALM[1]) * forearm, ..arm }
    }

    pub fn length(&self) -> f32 {
        let [root, mid, end] = self.rest.map(|joint| joint.translation);
        root.distance(mid) + mid.distance(end)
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
        let trunk: Vec<usize> = (pelvis..joints.len()).filter(|&joint| holds_a_limb(&limbs, joint)).collect();
        let (legs, arms) = limbs.split_at(leg_count);
        let is_spine = |&joint: &usize| !holds_a_limb(legs, joint) && arms.iter().all(|arm| is_under(arm[0], joint));
        let spine = trunk.iter().copied().find(is_spine);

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
        let legs = legs.iter().map(|leg| Limb::leg(&pose, three(leg), leg.get(3).copied())).collect();
        let arms = arms.iter().map(|arm| Limb::arm(&pose, three(arm))).collect();
        Ok(Self { joints, pelvis, trunk, spine, legs, arms, fingers })
    }

    /// Tells the climber this figure's sizes.
    pub fn fit(&self, config: &mut ClamberConfig) {
        let ([left_leg, right_leg], [left_arm, right_arm]) = (&self.legs[..], &self.arms[..]) else { return };
        let ([hip, other_hip], [shoulder, other_shoulder]) = (
            [left_leg, right_leg].map(|leg| leg.rest[0].translation),
            [left_arm, right_arm].map(|arm| arm.rest[0].translation),
        );
        let limbs = &mut config.climb.limbs;
        let (arm_reach, leg_reach) =
            (left_arm.length() + 0.8 * left_arm.contact.length(), left_leg.length() + 0.3 * left_leg.contact.length());
        let size = (arm_reach / limbs.arm_reach).min(leg_reach / limbs.leg_reach);
        (limbs.stride, limbs.lift) = (limbs.stride * size, limbs.lift * size);
        (limbs.shoulder_height, limbs.shoulder_width, limbs.arm_reach) =
            (shoulder.y, shoulder.distance(other_shoulder), arm_reach);
        (limbs.hip_height, limbs.hip_width, limbs.leg_reach) = (hip.y, hip.distance(other_hip), leg_reach);
        let (hang_height, highest) =
            (config.climb.ledge.hang_height, shoulder.y + 0.7 * arm_reach + 0.15 * config.body.capsule.height);
        let (ledge, lost) = (&mut config.climb.ledge, (hang_height - highest).max(0.0));
        // The highest ledge that can be caught stays the same, so that a level is as playable with any model.
        (ledge.hang_height, ledge.catch_height) = (hang_height - lost, ledge.catch_height + lost);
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
    let spellings: Vec<Spellings> = named.iter().map(|&(_, name)| Spellings::of(name)).collect();
    // Ancestors are listed first, so among equals a bone wins over its own twist bones.
    let find = |wanted: &String| {
        let exact = named.iter().position(|(_, name)| name == wanted);
        exact.or_else(|| Some(Spellings::nearest(&spellings, wanted)?.1)).map(|index| named[index].0)
    };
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
