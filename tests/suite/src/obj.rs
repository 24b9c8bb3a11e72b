//! OBJ files as exporters write them, and broken ones.

use clamber::{CharacterInput, Quat, Vec3};
use testbed::obj::parse;
use testbed::{Level, Piece, Setup, assert_near};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n";

fn corners(bytes: &[u8]) -> Vec<[[f32; 3]; 3]> {
    parse(bytes).unwrap().corners().map(|corners| corners.map(Into::into)).collect()
}

#[test]
fn every_spelling_of_a_square_gives_the_same_fan() {
    let fan =
        [[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]], [[0.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0]]];
    let spellings = [
        SQUARE.to_string(),
        SQUARE.replace('\n', "\r\n"),
        SQUARE.replace('\n', "\r"),
        SQUARE.replace(' ', " \t").replace('\n', " # note\n\n"),
        format!("\u{feff}{SQUARE}"),
        format!("mtllib absent.mtl\nusemtl\no first\n{SQUARE}l 1 2\np 1"),
        SQUARE.replace("f 1 2 3 4", "f -4 -3 \\\n -2 -1"),
        SQUARE.replace("f 1 2 3 4", "f 1/9/9 2//9 3/9 4"),
        SQUARE.replace("f 1 2 3 4", "o a\nf 1 2 3\ng b\nf 1 3 4"),
        SQUARE.replace("v 1 0 1", "v 1e0 +0.0 1. 0.5 0.5 0.5 1"),
    ];
    for text in spellings {
        assert_eq!(corners(text.as_bytes()), fan, "{text:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(corners(&utf16), fan);
    assert_eq!(corners(&[b"# caf\xe9\n", SQUARE.as_bytes()].concat()), fan);
    assert_eq!(corners(SQUARE.replace("f 1 2 3 4", "v -1 0 0.5\nf 1 2 3 4 5").as_bytes()).len(), 3);
}

#[test]
fn a_broken_file_gets_one_line_that_names_the_cause() {
    let broken = [
        (" \n".to_string(), "empty"),
        ("solid stl\n".to_string(), "no faces"),
        (SQUARE.replace("v 1 0 1", "v 1,0 0,0 1,0"), "line 3"),
        (SQUARE.replace("v 1 0 1", "v 1 0"), "line 3"),
        (SQUARE.replace("v 1 0 1", "v 1 nan 1"), "finite"),
        (SQUARE.replace("3 4", "3 5"), "line 5"),
        (SQUARE.replace("3 4", "3 -9"), "line 5"),
        (SQUARE.replace("f 1", "f 0"), "line 5"),
        (format!("{SQUARE}f\n"), "line 6"),
    ];
    for (text, cause) in broken {
        let message = parse(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains('\n'), "{text:?} gave {message}");
    }
}

/// A wall 6 wide and 3 high, less a doorway 1.2 wide and 2.2 high, anticlockwise about +Z.
const DOORWAY: [[f32; 2]; 8] =
    [[-3.0, 0.0], [-0.6, 0.0], [-0.6, 2.2], [0.6, 2.2], [0.6, 0.0], [3.0, 0.0], [3.0, 3.0], [-3.0, 3.0]];

fn face(outline: &[[f32; 2]], place: impl Fn(Vec3) -> Vec3) -> String {
    let vertices = outline.iter().map(|&[x, y]| place(Vec3::new(x, y, 0.0)));
    let vertices: String = vertices.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).collect();
    let indices: String = (1..=outline.len()).rev().map(|back| format!(" -{back}")).collect();
    format!("{vertices}f{indices}\n")
}

#[test]
fn a_concave_face_keeps_its_area_and_winding_in_any_plane_from_any_first_vertex() {
    let dart = [[0.0, 0.0], [2.0, 1.0], [4.0, 0.0], [2.0, 3.0]];
    // A hole, bridged to the outline by an edge that is traversed in both directions.
    let window = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    let window = window.map(|corner| corner.map(|value| value as f32));
    let turns = [0.0, 90.0, 180.0, 37.0f32].map(f32::to_radians);
    for (outline, area) in [(&DOORWAY[..], 6.0 * 3.0 - 1.2 * 2.2), (&dart, 4.0), (&window, 8.0)] {
        for turn in turns.into_iter().flat_map(|angle| Vec3::AXES.map(|axis| Quat::from_axis_angle(axis, angle))) {
            for first in 0..outline.len() {
                let text = face(&[&outline[first..], &outline[..first]].concat(), |at| turn * at + 10.0);
                let areas: Vec<f32> = (parse(text.as_bytes()).unwrap().corners())
                    .map(|[a, b, c]| 0.5 * (b - a).cross(c - a).dot(turn * Vec3::Z))
                    .collect();
                assert!(areas.iter().all(|&area| area > -1e-5), "{text} gave {areas:?}");
                assert_near!(areas.iter().sum::<f32>(), area, 1e-4, "{text}");
            }
        }
    }
}

#[test]
fn a_convex_face_is_fanned_although_rounding_dents_a_straight_edge() {
    let outline = [[0.0, 0.0], [1.0, 0.333334], [3.0, 1.0], [3.0, 3.0], [0.0, 3.0]];
    let fan = [1, 2, 3].map(|at| [0, at, at + 1].map(|corner| [outline[corner][0], outline[corner][1], 0.0]));
    assert_eq!(corners(face(&outline, |at| at).as_bytes()), fan);
}

#[test]
fn a_character_walks_through_a_doorway_that_is_cut_from_one_face() {
    let wall = parse(face(&DOORWAY, |at| at - 2.0 * Vec3::Z).as_bytes()).unwrap();
    for (x, is_open) in [(0.0, true), (2.0, false)] {
        let mut rig =
            Setup::default().walking_only().spawn(Level::on_floor([Piece::mesh(wall.clone())]), [x, 0.0, 0.0]);
        rig.run(2.0, CharacterInput::default().with_movement(Vec3::NEG_Z));
        assert_eq!(rig.now.feet.z < -2.0, is_open, "from {x} it got to {}", rig.now.feet);
    }
}

#[test]
fn the_end_of_an_objects_name_marks_it() {
    use clamber::Allows;
    let text = "v 0 0 0\nv 2 0 0\nv 2 3 1\no wall\nf 1 2 3\no Glass-blank\nf 1 2 3\no a-holds\nf 1 2 3\n\
        o pond-water\nf 1 2 3\no water-mill\nf 1 2 3\n";
    let level = testbed::obj::parse_level(text.as_bytes()).unwrap();
    let triangles = |allows: Allows| -> usize {
        let marked = level.pieces.iter().filter(|piece| piece.allows == allows && piece.water.is_none());
        marked.map(|piece| piece.to_mesh().triangles.len()).sum()
    };
    assert_eq!(
        [Allows::EVERYTHING, Allows::STAND, Allows::EVERYTHING.without(Allows::CLIMB)].map(triangles),
        [2, 1, 1]
    );
    let water = level.pieces.iter().find(|piece| piece.water.is_some()).unwrap();
    assert_eq!(
        (water.pose.position, water.to_mesh().vertices[6]),
        (Vec3::new(1.0, 1.5, 0.5), Vec3::new(1.0, 1.5, 0.5))
    );
}

#[test]
fn a_ladders_own_axes_are_found_from_its_baked_vertices() {
    use clamber::SpatialQuery;
    use testbed::Host;
    let baked = testbed::town::ladder(4.0).turned(Vec3::ZERO, Vec3::X, -15.0).turned(Vec3::ZERO, Vec3::Y, 35.0);
    let text = format!("o fire-ladder\n{}", testbed::obj::write(&Level::new([baked.clone()])));
    let host = testbed::ParryHost::new(&testbed::obj::parse_level(text.as_bytes()).unwrap());
    let ladder = host.world.ladder(host.surface_of(0)).unwrap();
    let mut sizes = ladder.half_extents.to_array();
    sizes.sort_by(f32::total_cmp);
    // The axes come from a fit in `f32`, which is good to a milliradian: 2 mm over half its length.
    assert_near!(Vec3::from(sizes).distance(Vec3::new(0.025, 0.225, 2.0)), 0.0, 2e-3);
    assert_near!(ladder.pose.position.distance(baked.pose.transform_point(Vec3::Y * 2.0)), 0.0, 1e-3);
}

#[test]
fn a_flat_quad_of_water_goes_down_to_its_bed_and_no_further() {
    let quad =
        |name: &str, y: f32| format!("o {name}\nv -9 {y} -9\nv -9 {y} 9\nv 9 {y} 9\nv 9 {y} -9\nf -4 -3 -2 -1\n");
    let text = [quad("pond-water", 7.0), quad("bed", 3.0), quad("cellar", 0.0)].concat();
    let level = testbed::obj::parse_level(text.as_bytes()).unwrap();
    for (feet, mode, rests_at) in [(3.0, clamber::Mode::Swim, 7.0 - 0.78 * 1.8), (0.0, clamber::Mode::Ground, 0.0)] {
        let end = *testbed::Setup::default().spawn(level.clone(), [0.0, feet, 0.0]).play("7:-").last().unwrap();
        assert_eq!(end.mode, mode);
        assert_near!(end.feet.y, rests_at, 0.01);
    }
}

#[test]
fn a_prop_that_is_named_after_water_is_solid_but_tiles_of_a_pool_are_not() {
    let cube = |name: &str, x: f32| {
        let piece = Piece::block([x - 0.5, 0.0, -0.5], [x + 0.5, 1.0, 0.5]);
        format!("o {name}\n{}", testbed::obj::write(&Level::new([piece])))
    };
    let puddle = "o rain-water\nv 20 0 0\nv 20 0 1\nv 21 0 1\nf -3 -2 -1\n".to_string();
    let text = [cube("bucket-water", 0.0), cube("a-water", 5.0), cube("b-water", 6.0), puddle].concat();
    let level = testbed::obj::parse_level(text.as_bytes()).unwrap();
    let waters = level.pieces.iter().filter(|piece| piece.water.is_some());
    assert_eq!(waters.map(|piece| piece.pose.position.x).collect::<Vec<_>>(), [5.0, 6.0, 20.5]);
    let mut rig = testbed::Setup::default().spawn(level, [0.0, 1.5, 0.0]);
    assert_near!(rig.play("1:-").last().unwrap().feet.y, 1.0, 0.01);
}
