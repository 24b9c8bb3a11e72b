//! Links that are found and piloted on each host.

use crate::errand::Errand;
use crate::{Level, Piece, Setup, assert_near};
use clamber::pilot::PilotStatus;
use clamber::{Allows, Vec3};

pub fn a_link_up_a_wall_over_a_fence_or_across_a_gap_is_found_and_taken(setup: Setup) {
    let roof = |near: f32, far: f32| Piece::block([-4.0, -1.0, far], [4.0, 0.0, near]).allowing(Allows::STAND);
    let scenes = [
        (Level::on_floor([Piece::wall(5.0, 4.0)]), 30.0, 5.0, -1.0),
        (Level::on_floor([Piece::wall(1.0, 0.3)]), 144.0, 0.0, -1.3),
        (Level::new([roof(5.0, -0.7), roof(-3.7, -9.0)]), 60.0, 0.0, -3.7),
    ];
    for (level, hz, height, beyond) in scenes {
        let mut rig = setup.at(hz).spawn(level, [2.0, 0.0, 2.0]);
        let mut errand = Errand::find(&mut rig, Vec3::Z * -0.4, Vec3::NEG_Z).expect("a link");
        assert_eq!(errand.run(&mut rig), PilotStatus::Arrived);
        assert_near!(rig.now.feet.y, height, 0.005);
        assert!(rig.now.feet.z < beyond && rig.now.feet.distance(setup.space.scene_point(errand.link.end)) < 0.1);
    }
}
