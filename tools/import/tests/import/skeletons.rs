//! Finding a humanoid's bones from the shape of its skeleton.

use clamber::animation::Bone;
use clamber::figure::Joint;
use clamber::{Quat, Vec3};
use clamber_import::{Humanoid, ImportError, Node, Transform};
use testbed::assert_near;
use testbed::walker::{ANKLE, LEG, PLAIN, STANDING, styles};

#[test]
fn a_humanoid_is_found_by_its_shape_in_any_unit_axes_and_rest_pose() {
    for style in styles() {
        let asset = style.asset([]);
        let humanoid = Humanoid::find(&asset).unwrap();
        let names = Bone::ALL.map(|bone| humanoid.node(bone).map_or("-", |node| &asset.nodes[node].name));
        let hands = if style.has_hands { ["carpus0", "carpus1"] } else { ["-"; 2] };
        let expected = format!(
            "pelvis lumbar - thorax cervical skull clavicle0 humerus0 ulna0 {} clavicle1 humerus1 ulna1 {} \
             femur0 tibia0 talus0 ball0 femur1 tibia1 talus1 ball1",
            hands[0], hands[1]
        );
        assert_eq!(names.join(" "), expected, "{style:?}");
        let rig = humanoid.rig(humanoid.height() / style.units_per_metre).unwrap();
        assert_near!(
            rig.rest()[Joint::LeftAnkle].position.distance(Vec3::new(-0.1, ANKLE, 0.0)),
            0.0,
            1e-4,
            "{style:?}"
        );
        assert_near!(rig.legs()[1].length(), LEG, 1e-4, "{style:?}");
    }
}

#[test]
fn wings_and_nodes_in_any_order_do_not_confuse_it() {
    let mut asset = PLAIN.asset([]);
    for sign in [1.0, -1.0] {
        for (parent, step) in [(3, 0.12), (asset.nodes.len(), 0.6), (asset.nodes.len() + 1, 0.6)] {
            let rest = Transform::new(Vec3::X * (sign * step), Quat::IDENTITY);
            asset.nodes.push(Node { name: "Wing".into(), parent: Some(parent), rest });
        }
    }
    let last = asset.nodes.len() - 1;
    asset.nodes.reverse();
    asset.nodes.iter_mut().for_each(|node| node.parent = node.parent.map(|parent| last - parent));
    let humanoid = Humanoid::find(&asset).unwrap();
    assert_eq!(asset.nodes[humanoid.node(Bone::RightUpperArm).unwrap()].name, "humerus1");
}

#[test]
fn a_first_frame_serves_for_a_rest_pose_that_does_not_stand() {
    let mut asset = PLAIN.asset([PLAIN.clip("Idle", 0.5, |_| STANDING)]);
    asset
        .nodes
        .iter_mut()
        .for_each(|node| node.rest = Transform::new(Vec3::X * node.rest.translation.length(), Quat::IDENTITY));
    assert_eq!(asset.nodes[Humanoid::find(&asset).unwrap().node(Bone::LeftFoot).unwrap()].name, "talus0");
}

#[test]
fn a_quadruped_an_empty_file_and_a_circle_are_refused() {
    let mut asset = PLAIN.asset([]);
    asset.nodes[2].rest.rotation = Quat::from_rotation_x(1.5);
    assert!(matches!(Humanoid::find(&asset), Err(ImportError::NoHumanoid(_))));
    assert!(matches!(Humanoid::find(&Default::default()), Err(ImportError::NoHumanoid(_))));
    asset.nodes[0].parent = Some(3);
    assert!(Humanoid::find(&asset).unwrap_err().to_string().contains("circle"));
}
