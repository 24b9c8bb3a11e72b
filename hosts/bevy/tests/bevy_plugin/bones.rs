//! Where bones end up, read from their global transforms.

use crate::common::{Scene, app, errors};
use crate::model::{ANKLE_HEIGHT, MIXAMO, bone, figure, mixamo, named};
use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use bevy_clamber::{LimbNames, Problem};
use testbed::assert_near;

#[test]
fn on_stairs_each_ankle_is_over_its_own_step_and_knees_bend_forward() {
    let mut app = app(60.0);
    app.floor();
    // The stairs rise to the right, and one riser is between the feet.
    for step in -2..4 {
        app.block([0.28 * step as f32, 0.0, -2.0], [3.0, 0.17 * (step + 3) as f32, 2.0]);
    }
    mixamo(&mut app, Vec3::Y * 0.6);
    app.frames(120);
    for (side, x, height) in [("Left", -0.1, 0.34), ("Right", 0.1, 0.51)] {
        let [hip, knee, ankle, toe] =
            ["UpLeg", "Leg", "Foot", "ToeBase"].map(|name| bone(&mut app, &format!("{side}{name}")));
        assert!(ankle.abs_diff_eq(Vec3::new(x, height + ANKLE_HEIGHT, 0.0), 2e-3), "{side} ankle at {ankle}");
        assert!(toe.abs_diff_eq(Vec3::new(x, height + 0.02, -0.14), 2e-3), "{side} toe at {toe}");
        assert_near!(hip.distance(knee), 0.42f32.hypot(0.05), 1e-4);
        assert!(knee.z < -0.03, "{side} knee at {knee}");
    }
}

#[test]
fn stride_warping_shortens_the_stride_on_stairs_and_nowhere_else() {
    let mut app = app(60.0);
    app.floor();
    for step in 0..20 {
        app.block([-2.0, 0.0, -12.0], [2.0, 0.17 * (step + 1) as f32, -5.0 - 0.28 * step as f32]);
    }
    let character = mixamo(&mut app, Vec3::ZERO);
    app.world_mut().get_mut::<ClamberInput>(character).unwrap().movement = Vec3::NEG_Z * 0.3;
    let mut stride_at = |z: f32| {
        for _ in 0..600 {
            if app.world().get::<Transform>(character).unwrap().translation.z > z {
                app.update();
            }
        }
        app.world().get::<bevy_clamber::ClamberPace>(character).unwrap().stride
    };
    assert_eq!(stride_at(-2.0), 1.0);
    // Stride scale = one 0.28 m tread / a natural step of 0.5 to 0.9 m.
    let on_stairs = stride_at(-7.0);
    assert!((0.28 / 0.9..0.28 / 0.5).contains(&on_stairs), "{on_stairs}");
}

#[test]
fn feet_keep_still_on_a_platform_that_is_drawn_between_steps() {
    let mut app = app(144.0);
    let moving = (RigidBody::Kinematic, TransformInterpolation, NoAutoCenterOfMass);
    let platform = app.block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]).insert(moving).id();
    app.world_mut().spawn((Collider::cuboid(1.0, 0.3, 1.0), Transform::from_xyz(2.5, 0.5, 0.0), ChildOf(platform)));
    mixamo(&mut app, Vec3::new(2.0, 0.2, 0.0));
    app.frames(144);
    app.world_mut()
        .entity_mut(platform)
        .insert((LinearVelocity(Vec3::new(3.0, 1.5, 0.0)), AngularVelocity(Vec3::Y * 0.8)));
    for frame in 0..300 {
        app.update();
        let into_platform = app.world().get::<GlobalTransform>(platform).unwrap().affine().inverse();
        for (name, x, height) in [("LeftFoot", 1.9, 0.5), ("RightFoot", 2.1, 0.65)] {
            let ankle = into_platform.transform_point3(bone(&mut app, name));
            assert!(
                ankle.abs_diff_eq(Vec3::new(x, height + ANKLE_HEIGHT, 0.0), 1e-3),
                "{name} at {ankle} on frame {frame}"
            );
        }
    }
    assert!(app.world().get::<GlobalTransform>(platform).unwrap().translation().x > 6.0);
}

#[test]
fn climbing_limbs_hold_the_wall_and_no_joint_goes_into_it_or_pops() {
    let mut app = app(144.0);
    app.floor();
    app.wall();
    let character = mixamo(&mut app, Vec3::ZERO);
    app.frames(5);
    app.input(character).steer(Vec2::Y, Vec3::NEG_Z);
    let names: Vec<String> =
        MIXAMO.iter().flat_map(|name| ["Left", "Right"].map(|side| name.replace('*', side))).collect();
    let (mut before, mut grips): (Vec<Vec3>, u32) = (names.iter().map(|name| bone(&mut app, name)).collect(), 0);
    let mut held_for = 0;
    for frame in 0..520 {
        app.update();
        for (name, before) in names.iter().zip(&mut before) {
            let at = bone(&mut app, name);
            assert!(at.z > -1.02 || at.y > 3.98, "{name} is in the wall at {at} on frame {frame}");
            assert!(at.distance(*before) < 15.0 / 144.0, "{name} jumped from {before} to {at} on frame {frame}");
            *before = at;
        }
        let (output, wrist) = (app.output(character), bone(&mut app, "LeftHand"));
        let hand = app.world().get::<bevy_clamber::ClamberLimbs>(character).unwrap().hands[0];
        let grips_now = output.mode == Mode::Climb && hand.gripping && hand.weight == 1.0;
        held_for = if grips_now { held_for + 1 } else { 0 };
        // The output is up to one fixed step (three frames) ahead of the bones.
        if held_for > 3 {
            grips += 1;
            assert!(wrist.z < -0.95 && wrist.distance(hand.position) < 0.11, "the wrist is at {wrist}");
            assert!(wrist.y > bone(&mut app, "LeftArm").y - 0.2, "the hand was left behind at {wrist}");
            assert!(bone(&mut app, "LeftForeArm").x < wrist.x + 0.05, "the elbow points inward");
        }
    }
    assert!(grips > 80 && app.output(character).root.translation.y > 3.99);
}

#[test]
fn the_common_namings_are_recognised_and_land_on_both_feet() {
    let namings = [
        (["thigh_*", "calf_*", "foot_*", "ball_*", "upperarm_*", "lowerarm_*", "hand_*"], ["l", "r"]),
        (MIXAMO, ["mixamorig1_Left", "mixamorig1_Right"]),
        (MIXAMO, ["Left", "Right"]),
        (
            ["DEF-thigh*", "DEF-shin*", "DEF-foot*", "DEF-toe*", "DEF-upper_arm*", "DEF-forearm*", "DEF-hand*"],
            [".L", ".R"],
        ),
        (["UpperLeg*", "LowerLeg*", "Foot*", "Toes*", "UpperArm*", "LowerArm*", "Wrist*"], ["_L", "_R"]),
        (
            ["*UpLeg_055", "*Leg_056", "*Foot_057", "*ToeBase_058", "*Arm_09", "*ForeArm_010", "*Hand_011"],
            ["mixamorig:Left", "mixamorig:Right"],
        ),
        (["thigh_*", "calf_*", "foot_*", "ball_*", "upperarm_*", "lowerarm_*", "hand_*"], ["l.001", "r.001_7"]),
        (["*UpperLeg", "*LowerLeg", "*Foot", "*ToeBase", "*UpperArm", "*LowerArm", "*Hand"], ["J_Bip_L_", "J_Bip_R_"]),
        (["*UpperLeg", "*LowerLeg", "*Foot", "*Toes", "*UpperArm", "*LowerArm", "*Hand"], ["left", "right"]),
    ];
    for (bones, sides) in namings {
        let mut app = app(60.0);
        let floor = app.floor();
        figure(&mut app, Vec3::Y, bones, sides);
        let steps: Vec<Footstep> = (0..40)
            .flat_map(|_| {
                app.update();
                app.messages()
            })
            .collect();
        let steps: Vec<_> = steps.iter().map(|step| (step.leg, step.planted, step.surface)).collect();
        assert_eq!(steps, [(0, true, floor), (1, true, floor)], "{bones:?}");
    }
}

#[test]
fn a_wrong_name_is_one_error_that_lists_the_names_that_exist() {
    let mut app = app(60.0);
    let character = mixamo(&mut app, Vec3::ZERO);
    let legs =
        [LimbNames::new("LeftUpLeg", "LeftKnee", "LeftFoot"), LimbNames::new("RightUpLeg", "RightLeg", "RightFoot")];
    app.world_mut().entity_mut(character).insert(BoneNames::new(legs));
    let errors = errors(&mut app, 9);
    let [ClamberError { problem: Problem::MissingBones { missing, existing, .. }, .. }] = &errors[..] else {
        panic!("{errors:?}")
    };
    assert_eq!((&missing[..], existing.len()), (&["LeftKnee".to_owned()][..], 17));
    assert!(errors[0].to_string().contains("mixamorig:LeftLeg"));

    let upside_down = ["Left", "Right"]
        .map(|side| LimbNames::new(format!("{side}Foot"), format!("{side}Leg"), format!("{side}UpLeg")));
    app.world_mut().entity_mut(character).insert(BoneNames::new(upside_down));
    app.update();
    assert!(matches!(&app.messages::<ClamberError>()[..], [ClamberError { problem: Problem::BadSkeleton(_), .. }]));
}

#[test]
fn a_bone_wins_over_a_twist_bone_that_is_numbered_after_it() {
    let rigify = ["DEF-thigh*", "DEF-shin*", "DEF-foot*", "DEF-toe*", "DEF-upper_arm*", "DEF-forearm*", "DEF-hand*"];
    for (sides, twist) in [([".L", ".R"], "DEF-thigh.L.001"), ([".L_07", ".R_08"], "DEF-thigh.L.001_02")] {
        let mut app = app(60.0);
        let character = figure(&mut app, Vec3::ZERO, rigify, sides);
        // The search visits the twist bone first. The shin is not under it, so binding it would raise an error.
        app.world_mut().spawn((Name::new(twist), Transform::default(), ChildOf(character)));
        app.update();
        assert_eq!(app.messages::<ClamberError>(), [], "{twist}");
    }
}

#[test]
fn the_foot_config_is_taken_on_each_binding_and_on_a_change() {
    let mut app = app(60.0);
    app.floor();
    let refused = |app: &mut App| -> Vec<&str> {
        let errors = errors(app, 5).into_iter();
        errors.map(|error| if let Problem::Refused(error) = error.problem { error.field() } else { "" }).collect()
    };
    let character = mixamo(&mut app, Vec3::ZERO);
    assert!(refused(&mut app).is_empty());
    app.world_mut().get_mut::<FootIkConfig>(character).unwrap().blend_time = -1.0;
    assert!(matches!(refused(&mut app)[..], [field] if field.ends_with("blend_time")));

    // New names make a new solver, which must be given the config although that has not changed.
    app.world_mut().entity_mut(character).insert(BoneNames::nearest_to(["LeftUpLeg"]));
    assert!(matches!(refused(&mut app)[..], [field] if field.ends_with("blend_time")));
}

/// A kerb 0.17 high, whose edge runs between the feet of a character at the origin.
fn on_a_kerb(app: &mut App) -> Entity {
    app.floor();
    app.block([0.0, 0.0, -2.0], [3.0, 0.17, 2.0]);
    mixamo(app, Vec3::Y * 0.2)
}

#[test]
fn a_teleport_leaves_no_foot_behind_and_no_hips_lowered() {
    let mut app = app(60.0);
    let character = on_a_kerb(&mut app);
    app.frames(90);
    // Too short for foot IK to detect as a teleport by distance alone.
    app.world_mut().get_mut::<Transform>(character).unwrap().translation = Vec3::new(0.25, 0.17, 0.0);
    app.frames(1);
    for (name, at) in [("LeftFoot", [0.15, 0.17 + ANKLE_HEIGHT, 0.0]), ("Hips", [0.25, 1.17, 0.0])] {
        assert_near!(bone(&mut app, name).distance(at.into()), 0.0, 2e-3, "{name}");
    }
}

#[test]
fn a_suspended_figure_that_is_seated_in_a_stretched_vehicle_is_no_error() {
    let mut app = app(60.0);
    let character = on_a_kerb(&mut app);
    let stretched = Transform::from_scale(Vec3::new(2.0, 1.0, 1.0)).with_rotation(Quat::from_rotation_y(0.7));
    let vehicle = app.world_mut().spawn(stretched).id();
    app.frames(5);
    app.world_mut().entity_mut(character).set_parent_in_place(vehicle).get_mut::<Clamber>().unwrap().suspend();
    assert_eq!(errors(&mut app, 5), []);
}

#[test]
fn a_figure_swims_in_water_that_has_no_top() {
    let mut app = app(60.0);
    let sea = (Collider::half_space(Vec3::X), bevy_clamber::WaterVolume::default(), Transform::from_xyz(5.0, 0.0, 0.0));
    app.world_mut().spawn(sea);
    let character = mixamo(&mut app, Vec3::ZERO);
    assert_eq!(errors(&mut app, 10), []);
    assert_eq!(app.output(character).mode, Mode::Swim);
}

#[test]
fn a_model_that_faces_z_is_turned_with_all_that_it_holds() {
    let mut app = app(60.0);
    app.floor();
    mixamo(&mut app, Vec3::ZERO);
    let model = named(&mut app, "Armature");
    let ahead = GlobalTransform::from_xyz(0.3, 1.4, 0.5);
    let local = ahead.reparented_to(&(*app.world().get::<Transform>(model).unwrap()).into());
    app.world_mut().spawn((Name::new("Muzzle"), local, ChildOf(model)));
    app.frames(5);
    assert_near!(bone(&mut app, "Muzzle").distance(Vec3::new(-0.3, 1.4, -0.5)), 0.0, 1e-4);
}

#[test]
fn a_model_that_is_taken_off_its_character_is_posed_no_more() {
    let mut app = app(60.0);
    on_a_kerb(&mut app);
    app.frames(90);
    let model = named(&mut app, "Armature");
    app.world_mut().entity_mut(model).remove::<ChildOf>();
    app.frames(5);
    assert_near!(bone(&mut app, "LeftFoot").y, ANKLE_HEIGHT, 1e-4);
    assert_near!(bone(&mut app, "RightFoot").y, ANKLE_HEIGHT, 1e-4);
}

#[test]
fn a_bone_that_is_despawned_in_mid_clip_leaves_the_rest_pose_as_it_was() {
    let mut app = app(60.0);
    app.floor();
    let character = mixamo(&mut app, Vec3::ZERO);
    let (hand, hips) = (named(&mut app, "LeftHand"), named(&mut app, "Hips"));
    let finger = app.world_mut().spawn((Name::new("LeftHandIndex1"), Transform::default(), ChildOf(hand))).id();
    app.frames(5);
    // A clip moves the hips, by 0.3.
    app.world_mut().get_mut::<Transform>(hips).unwrap().translation *= 0.7;
    app.world_mut().despawn(finger);
    app.frames(5);
    assert_near!(app.world().get::<ClamberConfig>(character).unwrap().climb.limbs.hip_height, 0.93, 1e-4);
}

#[test]
fn a_character_that_grows_from_nothing_ends_fitted_to_its_full_size() {
    let mut app = app(60.0);
    let character = on_a_kerb(&mut app);
    for step in 0..=30 {
        app.world_mut().get_mut::<Transform>(character).unwrap().scale = Vec3::splat(step as f32 / 30.0);
        assert_eq!(errors(&mut app, 1), []);
    }
    assert_eq!(errors(&mut app, 90), []);
    let (climb, unfitted) =
        (app.world().get::<ClamberConfig>(character).unwrap().climb, ClamberConfig::default().climb);
    assert_near!(climb.limbs.shoulder_height, 1.45, 1e-3);
    assert!(climb.ledge.hang_height > 1.45 && climb.ledge.hang_height <= unfitted.ledge.hang_height, "{climb:?}");
    assert_near!(bone(&mut app, "LeftFoot").y, ANKLE_HEIGHT, 2e-3);
    assert_near!(bone(&mut app, "RightFoot").y, 0.17 + ANKLE_HEIGHT, 2e-3);
}

#[test]
fn a_model_that_is_disabled_or_shrunk_to_nothing_is_no_error_and_is_posed_when_it_is_back() {
    let mut app = app(60.0);
    on_a_kerb(&mut app);
    app.frames(5);
    let (model, shin) = (named(&mut app, "Armature"), named(&mut app, "LeftLeg"));
    app.world_mut().entity_mut(model).insert_recursive::<Children>(Disabled);
    assert_eq!(errors(&mut app, 700), []);
    app.world_mut().entity_mut(model).remove_recursive::<Children, Disabled>();
    for hidden in [model, shin] {
        let scale = std::mem::take(&mut app.world_mut().get_mut::<Transform>(hidden).unwrap().scale);
        assert_eq!(errors(&mut app, 5), []);
        app.world_mut().get_mut::<Transform>(hidden).unwrap().scale = scale;
        assert_eq!(errors(&mut app, 90), []);
        assert_near!(bone(&mut app, "LeftFoot").y, ANKLE_HEIGHT, 2e-3);
    }
}
