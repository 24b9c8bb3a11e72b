//! Finding a figure's joints among a skeleton's bones.

use clamber::animation::Bone;
use clamber::figure::Joint;
use clamber::figure::bones::{BoneMap, Naming};
use clamber::{Axes, FigureRig, Pose, Quat, Vec3};

/// A root, hips, two bones of spine and a head; then each limb, with a twist bone in it; then a finger and a socket.
fn skeleton(naming: &Naming, export: fn(&str, usize) -> String) -> (Vec<String>, Vec<Option<usize>>) {
    let mut bones: Vec<(String, Option<usize>)> = Vec::new();
    let mut add = |name: &str, parent| {
        bones.push((export(name, bones.len()), parent));
        Some(bones.len() - 1)
    };
    let root = add("root", None);
    let hips = add("hips", root);
    let spine = add("spine", hips);
    let chest = add("chest", spine);
    add("Head", chest);
    let legs = naming.legs.iter().map(|leg| (&leg[..], hips));
    for (limb, parent) in legs.chain(naming.arms.iter().map(|arm| (&arm[..], chest))) {
        let upper = add(limb[0], parent);
        let twist = add(&format!("{}.001", limb[0]), upper);
        let end = limb[1..].iter().fold(twist, |parent, name| add(name, parent));
        if parent == chest {
            add("Index1", end);
            add("socket", end);
        }
    }
    bones.into_iter().unzip()
}

#[test]
fn every_naming_is_found_however_it_was_exported() {
    let exports: [fn(&str, usize) -> String; 7] = [
        |name, _| name.into(),
        |name, _| format!("mixamorig:{name}"),
        |name, _| format!("mixamorig1_{}", name.replace('.', "")),
        |name, index| format!("{name}_{index:03}"),
        |name, _| format!("Armature|{}", name.to_uppercase()),
        |name, _| format!("Character1_{name}"),
        |name, _| format!("Character1{}", name.replace('.', "")),
    ];
    for (naming, export) in Naming::KNOWN.iter().flat_map(|naming| exports.map(|export| (naming, export))) {
        let (names, parents) = skeleton(naming, export);
        let map = BoneMap::find(&names, &parents).unwrap();
        assert_eq!(map.joints.0, [1, 5, 7, 8, 10, 12, 13, 2, 4, 15, 17, 18, 21, 23, 24], "{names:?}");
        let others = [Bone::LeftToes, Bone::RightToes, Bone::UpperChest, Bone::Chest, Bone::LeftCollar];
        assert_eq!(others.map(|bone| map.bones[bone]), [Some(9), Some(14), Some(3), None, None]);
        let (human, finger_tip) = (FigureRig::human(&Axes::Y_UP, 1.8).unwrap(), Vec3::NEG_Y);
        let fingers: Vec<_> = map.fingers(&human, &names, &parents, |_| Pose::IDENTITY).collect();
        assert_eq!(fingers.iter().map(|it| (it.side, it.bone)).collect::<Vec<_>>(), [(0, 19), (1, 25)]);
        // A hanging hand's palm faces the body, so its fingers curl inward.
        assert!(fingers[0].bend.cross(finger_tip).x > 1.0 && fingers[1].bend.cross(finger_tip).x < -1.0);
    }
}

#[test]
fn a_broken_skeleton_is_refused_by_name() {
    let (mut names, mut parents) = skeleton(&Naming::KNOWN[1], |name, _| name.into());
    let refusal = |names: &[String], parents: &[Option<usize>]| BoneMap::find(names, parents).unwrap_err().to_string();
    assert_eq!(refusal(&names, &parents[..9]), "`RightLeg` must be a descendant of the limb's bone before it");
    parents[5] = Some(8);
    assert_eq!(refusal(&names, &parents), "`bones` must be limbs that all hang from one bone");
    names[18] = "paw".into();
    assert_eq!(refusal(&names, &parents), "`LeftHand` must be the name of a bone");
}

#[test]
fn a_rig_is_measured_from_the_bones_with_a_guess_for_missing_toes() {
    let (mut names, parents) = skeleton(&Naming::KNOWN[0], |name, _| name.into());
    [9, 14].into_iter().for_each(|toe| names[toe].clear());
    let (map, human) = (BoneMap::find(&names, &parents).unwrap(), FigureRig::human(&Axes::Y_UP, 1.8).unwrap());
    let rest =
        |bone| human.rest()[Joint::ALL.into_iter().find(|&joint| map.joints[joint] == bone).unwrap_or(Joint::Chest)];
    let turned = |bone| Pose::new([0.0; 3], Quat::from_rotation_y(3.0)) * rest(bone);
    assert_eq!([map.faces_backward(&Axes::Y_UP, rest), map.faces_backward(&Axes::Y_UP, turned)], [false, true]);
    let rig = map.rig(&Axes::Y_UP, rest).unwrap();
    let [_, toe] = rig.soles(rig.rest())[0];
    assert!(toe.y.abs() < 1e-6 && (-0.2..-0.1).contains(&toe.z), "{toe}");
}
