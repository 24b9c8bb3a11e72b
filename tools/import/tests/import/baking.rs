//! Baking clips into a set: loops, roles, tags, trimming and bad clips.

use clamber::animation::{Bone, Playhead, Role};
use clamber::{AnimationSet, Quat, Vec3};
use clamber_import::{Baker, ImportError, MAX_SECONDS};
use testbed::assert_near;
use testbed::walker::{LEG, PLAIN, STANDING, Stance, bake, gait, styles};

fn walk(time: f32) -> Stance {
    gait(1.2, 1.0, 0.6, time)
}

#[test]
fn a_loop_in_place_goes_as_fast_as_its_standing_foot() {
    for style in styles() {
        let reports = bake(&style.asset(style.loops())).reports;
        for (report, speed) in reports.iter().zip([0.0, 1.2, 3.6]) {
            assert!(report.loops && report.role == Role::Ground, "{report}");
            assert_near!(report.speed * LEG, speed, 0.01, "{style:?}");
        }
    }
}

#[test]
fn a_loop_with_root_motion_or_with_no_last_frame_is_the_same_loop() {
    let travelling = PLAIN.clip("Walk", 1.0, |time| walk(time).shifted(Vec3::Z * (1.2 * time)));
    let open = PLAIN.clip("Walk", 29.0 / 30.0, walk);
    for clip in [travelling, open] {
        let report = &bake(&PLAIN.asset([clip])).reports[0];
        assert!(report.loops, "{report}");
        assert_near!(report.kept, 1.0, 1e-3);
        assert_near!(report.speed * LEG, 1.2, 0.01);
    }
}

#[test]
fn a_one_shot_is_as_fast_as_its_net_travel() {
    // 2 m ahead and 1 m back, in 3 s. An arm rises, so it is no loop.
    let attack = PLAIN.clip("Attack", 3.0, |time| {
        Stance { arms: Some([0.0, 0.5 * time]), ..STANDING }.shifted(Vec3::Z * (2.0 - (time - 2.0).abs()))
    });
    let report = &bake(&PLAIN.asset(PLAIN.loops().into_iter().chain([attack]))).reports[3];
    assert!(!report.loops && report.role == Role::Other, "{report}");
    assert_near!(report.speed * LEG, 1.0 / 3.0, 0.02);
}

#[test]
fn every_style_of_skeleton_bakes_to_the_same_pose_and_a_mirror_swaps_its_sides() {
    for style in styles() {
        let bytes = bake(&style.asset(style.loops())).bytes;
        for (mirrored, raised, hanging) in [(false, 1, 0), (true, 0, 1)] {
            let pose = AnimationSet::new(&bytes).unwrap().pose(&Playhead { mirrored, ..Playhead::default() }).unwrap();
            let arms = Bone::ARMS.map(|[_, upper, ..]| pose.model_rotations()[upper] * Vec3::NEG_Y);
            assert_near!(arms[raised].distance(Vec3::new(0.0, -1f32.cos(), 1f32.sin())), 0.0, 1e-3, "{style:?}");
            assert_near!(arms[hanging].distance(Vec3::NEG_Y), 0.0, 1e-3, "{style:?}");
            assert_near!(pose.hips.y, -0.02, 1e-3);
        }
    }
}

#[test]
fn names_give_roles_and_the_plainest_of_a_kind_is_used() {
    let expected = [
        ("Idle_Torch_Loop", Role::Other),
        ("idle", Role::Ground),
        ("CrouchedIdle", Role::Crouch),
        ("Armature|Jump_Start", Role::Jump),
        ("Jump_Loop", Role::Fall),
        ("hard landing", Role::Land),
        ("Swimming", Role::Swim),
        ("Treading Water", Role::Tread),
        ("Sitting_Idle", Role::Other),
        ("Stand Up", Role::Other),
        ("clip 7", Role::Other),
    ];
    let baked = bake(&PLAIN.asset(expected.map(|(name, _)| PLAIN.clip(name, 0.5, |_| STANDING))));
    assert_eq!(baked.reports.iter().map(|report| (report.name.as_str(), report.role)).collect::<Vec<_>>(), expected);
    assert!(baked.reports[0].reason.contains("`idle`"));
    assert_eq!(bake(&PLAIN.asset([PLAIN.clip("clip 7", 2.0, walk)])).reports[0].role, Role::Ground);
    assert_eq!(bake(&PLAIN.asset([PLAIN.clip("clip 8", 1.0, walk)])).reports[0].role, Role::Ground);
}

#[test]
fn a_tag_outranks_a_name_and_must_name_a_clip() {
    let mut baker = Baker::default();
    baker.tag("Sword_Idle", Role::Ground);
    baker.add(&PLAIN.asset(["Idle", "Sword_Idle"].map(|name| PLAIN.clip(name, 0.5, |_| STANDING)))).unwrap();
    let roles: Vec<Role> = baker.bake().unwrap().reports.iter().map(|report| report.role).collect();
    assert_eq!(roles, [Role::Other, Role::Ground]);
    baker.tag("Sword", Role::Ground);
    assert!(matches!(baker.bake(), Err(ImportError::UnknownClip(name)) if name == "Sword"));
}

#[test]
fn a_glitch_and_a_leap_are_cut_out_of_a_take() {
    let take = |trouble: fn(f32) -> Vec3| {
        let clip = PLAIN.clip("take", 20.0, |time| walk(time).shifted(Vec3::Z * (1.2 * time) + trouble(time)));
        let baked = bake(&PLAIN.asset([clip]));
        (AnimationSet::new(&baked.bytes).unwrap().clips().count(), baked.reports[0].kept)
    };
    assert_eq!(take(|_| Vec3::ZERO), (1, 20.0));
    let (parts, kept) = take(|time| Vec3::X * f32::from((time - 8.0).abs() < 0.01));
    assert!(parts == 2 && (19.7..19.95).contains(&kept), "{parts}, {kept}");
    let (parts, kept) = take(|time| Vec3::Y * 0.3 * (1.0 - ((time - 8.0) / 0.5).powi(2)).max(0.0));
    assert!(parts == 2 && (18.0..19.0).contains(&kept), "{parts}, {kept}");
}

#[test]
fn a_sneak_is_used_only_where_there_is_no_walk() {
    let mut asset = PLAIN.asset(PLAIN.loops());
    let walk = asset.clips[1].clone();
    asset.clips[1].name = "Sneaking".into();
    assert_eq!(bake(&asset).reports[1].role, Role::Ground);
    asset.clips.push(walk);
    let reports = bake(&asset).reports;
    assert_eq!([reports[1].role, reports[reports.len() - 1].role], [Role::Other, Role::Ground]);
}

#[test]
fn a_bone_that_a_clip_hides_by_a_scale_of_zero_keeps_its_pose() {
    let shown = PLAIN.asset(PLAIN.loops());
    let mut hidden = shown.clone();
    hidden.clips[1].frames[0][1].scale = Vec3::ZERO;
    hidden.clips[1].frames[5][6].scale.y = 0.0;
    assert_eq!(bake(&hidden).bytes, bake(&shown).bytes);
}

#[test]
fn bad_clips_are_refused_by_name_and_leave_the_baker_as_it_was() {
    let (mut baker, good) = (Baker::default(), PLAIN.asset(PLAIN.loops()));
    assert!(matches!(baker.bake(), Err(ImportError::NoClips)));
    baker.add(&good).unwrap();
    let mut bad = [(); 5].map(|()| good.clone());
    bad[0].clips[1].frames[7][6].translation.x = f32::NAN;
    bad[1].clips[1].frames[7][6].rotation = Quat::from_array([0.0; 4]);
    bad[2].clips[1].duration = 1.0 + MAX_SECONDS as f32;
    bad[3].clips[1].frames[3].pop();
    bad[4].clips[1].frames[8][1].scale = Vec3::splat(1e30);
    let causes = [
        "frame 7 of `Walk` has a transform for `femur0`",
        "`femur0`",
        "at most 3600",
        "every node",
        "frame 8 of `Walk`",
    ];
    for (asset, cause) in bad.iter().zip(causes) {
        let message = baker.add(asset).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(baker.bake().unwrap().bytes, bake(&good).bytes);
}
