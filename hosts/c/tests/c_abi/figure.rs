//! The figure through the C ABI.

use crate::common::*;
use clamber_c::ClamberStatus::{BadValue, NullPointer, Ok};
use clamber_c::*;
use std::ptr::{null, null_mut};

const JOINTS: usize = ClamberJoint::Count as usize;

fn figure() -> Memory {
    let mut figure = Memory::new(clamber_figure_size());
    assert_eq!(unsafe { clamber_figure_init_human(figure.at(), clamber_figure_size(), config(1.0).at()) }, Ok);
    figure
}

fn update(figure: &mut Memory, input: &ClamberFigureInput) -> (ClamberStatus, [ClamberPose; JOINTS]) {
    let mut bones = [sized::<ClamberBone>(); JOINTS];
    let status = unsafe {
        clamber_figure_update(figure.at(), &world(0), input, 0.02, &mut sized(), bones.as_mut_ptr(), null_mut())
    };
    (status, bones.map(|bone| bone.pose))
}

fn at_x(x: f32) -> ClamberFigureInput {
    let mut input: ClamberFigureInput = sized();
    input.root.position.x = x;
    input
}

#[test]
fn its_joints_are_the_cores_in_their_order() {
    assert_eq!(JOINTS, clamber::figure::Joint::COUNT);
    let (status, joints) = update(&mut figure(), &at_x(0.0));
    let at = |joint: ClamberJoint| joints[joint as usize].position;
    assert!(status == Ok && at(ClamberJoint::Head).y > 1.4 && at(ClamberJoint::RightAnkle).y < 0.2);
    assert!(at(ClamberJoint::LeftWrist).x < -0.1 && at(ClamberJoint::RightWrist).x > 0.1);
}

#[test]
fn it_follows_a_character_and_is_drawn_between_two_steps() {
    let (mut output, mut input) = (sized(), ClamberFigureInput { fade_look: 0.5, ..sized() });
    unsafe {
        assert_eq!(clamber_character_update(character().at(), &world(0), &sized(), 0.1, &mut output), Ok);
        assert_eq!(clamber_figure_follow_character(&mut input, &output), Ok);
    }
    assert!(input.root == output.root && input.velocity.y < 0.0 && input.fade_look == 0.5);

    let (_, joints) = update(&mut figure(), &ClamberFigureInput { before: &at_x(1.0), alpha: 0.25, ..at_x(2.0) });
    assert!((joints[ClamberJoint::Pelvis as usize].position.x - 1.25).abs() < 0.03);
}

#[test]
fn a_loaded_figure_plays_on_as_the_saved_one_does() {
    let falling = ClamberFigureInput { mode: ClamberMode::Air as u32, ..at_x(0.0) };
    let (mut original, mut loaded, mut bytes, mut length) = (figure(), figure(), [0; 4096], 0);
    for input in [at_x(0.0), falling, falling] {
        update(&mut original, &input);
    }
    unsafe {
        assert_eq!(clamber_figure_save(original.at(), bytes.as_mut_ptr(), 4096, &mut length), Ok);
        assert_eq!(clamber_figure_load(loaded.at(), bytes.as_ptr(), length), Ok);
    }
    let expected = update(&mut original, &falling);
    assert!(update(&mut loaded, &falling) == expected && update(&mut figure(), &falling) != expected);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let (mut figure, still) = (figure(), at_x(0.0));
    let before = figure.0.clone();
    for (input, words) in [
        (ClamberFigureInput { mode: 99, ..still }, "input.mode"),
        (ClamberFigureInput { before: &still, alpha: f32::NAN, ..still }, "input.alpha"),
        (ClamberFigureInput { striding: ClamberStriding::Scaled as u32, ..still }, "input.striding"),
        (ClamberFigureInput { fade_holds: 2.0, ..still }, "weights.holds"),
        (at_x(f32::NAN), "input.root"),
    ] {
        assert_fails(update(&mut figure, &input).0, BadValue, words);
    }
    let (size, toe, coincident) = (clamber_figure_size(), ClamberVec3::default(), [ClamberPose::default(); JOINTS]);
    let mut init = |rest| unsafe { clamber_figure_init(figure.at(), size, config(1.0).at(), rest, toe, toe) };
    assert_fails(init(null()), NullPointer, "rest");
    assert_fails(init(coincident.as_ptr()), BadValue, "distinct joints");
    assert!(figure.0 == before);
}

#[test]
fn a_baked_set_poses_the_whole_humanoid_and_its_one_shot_drives_a_character() {
    const BONES: usize = ClamberHumanoid::Count as usize;
    let (bytes, size) = (testbed::walker::set_bytes(), clamber_animations_size());
    let (mut set, mut figure, mut one_shot) = (Memory::new(size), figure(), ClamberOneShot::default());
    let (mut travel, mut ends, mut input) = (0.0, 0, ClamberFigureInput { animations: set.at(), ..sized() });
    let (mut bones, mut poses, mut weights) =
        ([sized::<ClamberBone>(); JOINTS], [ClamberPose::default(); BONES], [0.0; BONES]);
    unsafe {
        assert_fails(clamber_animations_init(set.at(), size, bytes.as_ptr(), 99), BadValue, "cut short");
        assert_eq!(clamber_animations_init(set.at(), size, bytes.as_ptr(), bytes.len() as u32), Ok);
        assert_fails(clamber_one_shot_start(&mut one_shot, set.at(), c"Rol".as_ptr()), BadValue, "name");
        assert_eq!(clamber_one_shot_start(&mut one_shot, set.at(), c"Lunge".as_ptr()), Ok);
        for frame in 0..60 {
            let (mut played, mut orders) = (sized(), ClamberCharacterInput { jump: 1, ..sized() });
            assert_eq!(
                clamber_one_shot_update(&mut one_shot, set.at(), figure.at(), input.root, 0, 0.02, &mut played),
                Ok
            );
            assert_eq!(clamber_one_shot_apply(&played, &mut orders), Ok);
            assert_eq!(u32::from(orders.jump), 1 - played.is_full_body);
            (travel, ends, input.one_shot) =
                (travel - orders.added_velocity.z * 0.02, ends + u8::from(played.finished >= 0), one_shot);
            let status = clamber_figure_update(
                figure.at(),
                &world(0),
                &input,
                0.02,
                &mut sized(),
                bones.as_mut_ptr(),
                null_mut(),
            );
            assert_eq!(status, Ok);
            assert_eq!(
                clamber_figure_get_humanoid(figure.at(), bones.as_ptr(), poses.as_mut_ptr(), weights.as_mut_ptr()),
                Ok
            );
            // The lunge has the left arm back.
            assert!(frame != 40 || poses[ClamberHumanoid::LeftHand as usize].position.z > 0.3);
        }
    }
    assert!((travel - testbed::walker::LUNGE).abs() < 0.05 && ends == 1 && weights == [1.0; BONES], "{travel}, {ends}");
    assert_eq!(BONES, clamber::animation::Bone::COUNT);
}

#[test]
fn a_distant_figure_is_due_fifteen_times_a_second() {
    let (size, mut update) = (clamber_level_of_detail_size(), sized::<ClamberFigureUpdate>());
    let (mut level, mut due) = (Memory::new(size), Vec::new());
    assert_eq!(unsafe { clamber_level_of_detail_init(level.at(), size, 1) }, Ok);
    for _ in 0..62 {
        assert_eq!(unsafe { clamber_level_of_detail_advance(level.at(), 0.01, 1, 1.0 / 60.0, &mut update) }, Ok);
        due.extend((update.is_due == 1).then_some((update.dt, update.detail)));
    }
    let is_a_fifteenth =
        |&(dt, detail): &(f32, u32)| (15.0 * dt - 1.0).abs() < 1e-4 && detail == ClamberDetail::OneRay as u32;
    assert!(due.len() >= 16 && due[2..].iter().all(is_a_fifteenth), "{due:?}");
    let status = unsafe { clamber_level_of_detail_advance(level.at(), f32::NAN, 1, 0.01, &mut update) };
    assert_fails(status, BadValue, "screen_height");
}
