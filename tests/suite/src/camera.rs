//! The follow camera.

use clamber::{Allows, Axes, CameraConfig, CameraInput, CameraOutput, Character, CharacterConfig, FollowCamera};
use clamber::{CharacterInput, ParryWorld, Pose, Vec3};
use testbed::bot::{Bot, Turn};
use testbed::filming::CameraAudit;
use testbed::keys::Hold;
use testbed::{Level, Piece, Rig, Setup, Space, assert_near, data_path, generated, obj, showcase, town};

const DT: f32 = 1.0 / 60.0;

fn assert_limits(name: &str, CameraAudit { flaws, .. }: &CameraAudit) {
    let fractions = [flaws.hidden, flaws.cramped].map(|count| flaws.fraction(count));
    let holds =
        flaws.in_the_level == 0 && fractions.iter().all(|&fraction| fraction <= 0.02) && flaws.cuts_a_minute() <= 2.0;
    assert!(holds, "{name}: {flaws}");
}

fn roam(name: &str, level: &Level, seconds: f64) {
    for (seed, hz, space) in [(11, 30.0, Space::UNREAL), (12, 60.0, Space::SAME), (13, 144.0, Space::random(5))] {
        let (mut bot, mut rig) = (Bot::new(level, seed), Setup { hz, space, ..Setup::default() }.load(level.clone()));
        let mut film = CameraAudit::new(&rig).unwrap();
        while rig.now.time < seconds {
            let turn = bot.play(&mut rig, 1.0 / hz).unwrap();
            film.shoot(&mut rig, matches!(turn, Turn::Respawned)).unwrap();
        }
        assert_limits(&format!("{name} at {hz} Hz"), &film);
    }
}

/// Plays `script`, and returns each frame's camera output and head position.
fn shoot(rig: &mut Rig, film: &mut CameraAudit, script: &str) -> Vec<(CameraOutput, Vec3)> {
    film.shoot(rig, false).unwrap();
    let inputs = Hold::script(script).into_iter().flat_map(|hold| hold.inputs(60.0));
    inputs
        .map(|input| (rig.step(&input).upper, film.shoot(rig, false).unwrap()))
        .map(|(head, view)| (view, head))
        .collect()
}

fn filmed(level: Level, feet: [f32; 3], script: &str) -> (Vec<(CameraOutput, Vec3)>, CameraAudit) {
    let mut rig = Setup::default().spawn(level, feet);
    let mut film = CameraAudit::new(&rig).unwrap();
    (shoot(&mut rig, &mut film, script), film)
}

fn open_ground() -> (ParryWorld, FollowCamera, CameraInput) {
    let mut world = ParryWorld::new();
    world.add_box([50.0, 0.5, 50.0], Pose::at([0.0, -0.5, 0.0])).unwrap();
    let input = CameraInput::DEFAULT.with_head([0.0, 1.5, 0.0]).with_facing(Vec3::NEG_Z);
    (world, FollowCamera::new(Axes::Y_UP, CameraConfig::DEFAULT).unwrap(), input)
}

#[test]
fn it_keeps_its_limits_in_the_town_in_a_street_and_on_rocks() {
    roam("the town", &showcase::level(), 120.0);
    roam("a street", &town::street(7), 120.0);
    roam("rocks", &generated::boulder_field(7), 120.0);
}

#[test]
#[ignore = "needs the levels in CLAMBER_DATA"]
fn it_keeps_its_limits_in_real_levels() {
    for name in ["dungeon", "nav_test"] {
        roam(name, &obj::load_level(&data_path(&format!("levels/{name}.obj")).unwrap()).unwrap(), 180.0);
    }
}

#[test]
fn in_the_open_it_is_behind_the_head_at_its_distance_and_pitch() {
    let (world, mut camera, input) = open_ground();
    let view = camera.update(&world, &input, DT).unwrap();
    let (sine, cosine) = 15f32.to_radians().sin_cos();
    assert_near!(view.pose.position.distance(Vec3::new(0.0, 1.5 + 4.0 * sine, 4.0 * cosine)), 0.0, 1e-4);
    assert_near!((view.pose.rotation * Vec3::NEG_Z).distance(Vec3::new(0.0, -sine, -cosine)), 0.0, 1e-4);
    assert!(view.is_cut && view.fade == 0.0 && !camera.update(&world, &input, DT).unwrap().is_cut);
}

#[test]
fn a_positive_orbit_looks_right_and_up_in_any_axes_even_in_a_pause() {
    for axes in [Axes::Y_UP, Axes::Z_UP, Axes::Y_UP_LEFT_HANDED, Axes::Z_UP_LEFT_HANDED] {
        let mut camera = FollowCamera::new(axes, CameraConfig::DEFAULT.with_pitch(0.0)).unwrap();
        let input = CameraInput::DEFAULT.with_orbit([std::f32::consts::FRAC_PI_2, 0.5]);
        let view = camera.update(&ParryWorld::new(), &input, 0.0).unwrap();
        assert_near!(view.forward.distance(axes.right() * 0.5f32.cos() + axes.up() * 0.5f32.sin()), 0.0, 1e-4);
        assert_near!((view.pose.rotation * axes.forward()).distance(view.forward), 0.0, 1e-4);
    }
}

#[test]
fn a_cramped_manual_orbit_is_kept_for_a_while_and_fades_the_body() {
    let (mut world, mut camera, input) = open_ground();
    world.add_box([0.5, 5.0, 9.0], Pose::at([-0.85, 0.0, 0.0])).unwrap();
    let turned = camera.update(&world, &input.with_orbit([std::f32::consts::FRAC_PI_2, 0.0]), DT).unwrap();
    assert!(turned.fade == 1.0 && turned.pose.position.x > -0.2);
    let views: Vec<_> = (0..300).map(|_| camera.update(&world, &input, DT).unwrap()).collect();
    assert_near!(views[85].forward.distance(turned.forward), 0.0, 1e-3);
    assert!(views[299].fade == 0.0 && views[299].pose.position.distance(input.head) > 2.5);
}

#[test]
fn it_orbits_round_when_the_body_climbs_a_wall_behind_it() {
    let wall = Piece::block([-9.0, 0.0, 6.0], [9.0, 12.0, 7.0]);
    let mut rig = Setup::default().spawn(Level::on_floor([wall]), [0.0; 3]);
    let (mut film, input) = (CameraAudit::new(&rig).unwrap(), CharacterInput::DEFAULT.with_movement(Vec3::Z));
    let mut frame = |_| (film.shoot(&mut rig, false).unwrap(), rig.step(&input.with_wall_movement([0.0, 1.0])).upper);
    let (view, head) = (0..240).map(&mut frame).collect::<Vec<_>>()[239];
    assert!(head.y > 3.0 && view.forward.z > 0.5 && view.pose.position.distance(head) > 3.0, "{view:?}");
    assert_limits("the wall", &film);
}

#[test]
fn it_follows_through_a_window_with_no_cut() {
    let wall = town::pierced([[-9.0, 0.0, -4.25], [9.0, 9.0, -4.0]], [[-0.5, 0.9], [0.5, 2.2]]);
    let (frames, film) = filmed(Level::on_floor(wall), [0.0; 3], "5:w");
    assert!(frames.last().unwrap().0.pose.position.z < -6.0 && frames.iter().all(|(view, _)| !view.is_cut));
    assert!(film.flaws.hidden <= 6 && film.flaws.in_the_level == 0, "{}", film.flaws);
}

#[test]
fn a_fall_stays_near_the_middle_of_the_picture_and_is_seen_from_above() {
    let tower = Piece::block([-1.0, 0.0, -1.0], [1.0, 60.0, 1.0]).allowing(Allows::STAND);
    let (frames, _) = filmed(Level::on_floor([tower]), [0.0, 60.0, 0.0], "4:w");
    let off_centre = |(view, head): &(CameraOutput, Vec3)| view.forward.angle_between(*head - view.pose.position);
    assert!(frames.iter().map(off_centre).fold(0.0, f32::max) < 15f32.to_radians());
    assert!(frames.iter().any(|(view, head)| head.y < 20.0 && view.forward.y < -0.6));
}

#[test]
fn on_a_turntable_it_stays_behind_the_body() {
    let table = Piece::block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]).spinning(1.0).moving([8.0, 0.0, 0.0]);
    let mut rig = Setup::default().spawn(Level::new([table]), [3.0, 0.0, 0.0]);
    let mut film = CameraAudit::new(&rig).unwrap();
    let (view, head) = *shoot(&mut rig, &mut film, "2:-").last().unwrap();
    assert_near!(view.forward.with_y(0.0).angle_between(rig.now.facing), 0.0, 0.05);
    assert_near!(view.pose.position.distance(head), 4.0, 0.05);
}

#[test]
fn it_looks_through_characters_and_light_bodies_but_not_heavy_ones() {
    let (mut world, camera, input) = open_ground();
    let unsteered = |world: &ParryWorld| { camera }.update(world, &input, DT).unwrap();
    let clear = unsteered(&world);
    for z in [0.0, 1.0] {
        world.add_character(&Character::new(CharacterConfig::DEFAULT, [0.0, 0.0, z]).unwrap()).unwrap();
    }
    let block = world.add_box([0.5; 3], Pose::at([0.0, 2.0, 2.0])).unwrap();
    for (mass, is_ignored) in [(1.0, true), (50.0, false)] {
        world.set_dynamic_body(block, Some(clamber::DynamicBody::new(mass, Vec3::ZERO, 9.8))).unwrap();
        assert_eq!(unsteered(&world) == clear, is_ignored);
    }
}

#[test]
fn a_teleport_starts_it_afresh_and_a_shift_of_the_origin_does_not() {
    let (world, mut camera, input) = open_ground();
    let before = camera.update(&world, &input.with_orbit([1.0, 0.0]), DT).unwrap();
    let (far, mut shifted) = (input.with_head([20.0, 1.5, 0.0]), camera);
    shifted.shift_origin([20.0, 0.0, 0.0]).unwrap();
    let after = shifted.update(&world, &far, DT).unwrap();
    assert!(!after.is_cut && after.pose.position.distance(before.pose.position + Vec3::X * 20.0) < 1e-3);
    let view = camera.update(&world, &far, DT).unwrap();
    assert!(view.is_cut && view.forward.x == 0.0);
}

#[test]
fn it_rolls_to_any_up_axis_never_allocates_and_replays_from_a_state() {
    let (world, mut camera, input) = open_ground();
    camera.update(&world, &input, DT).unwrap();
    for up in [Vec3::NEG_Y, Vec3::Z, Vec3::X] {
        let (state, mut views) = (camera.state(), [None; 2]);
        let counted = allocation_counter::measure(|| {
            for view in &mut views {
                camera.set_state(state);
                let input = input.with_up(up).with_head([0.0, 1.5, 0.0]);
                (0..120).for_each(|_| *view = camera.update(&world, &input, DT).ok());
            }
        });
        assert!(counted.count_total == 0 && views[0] == views[1]);
        assert_near!((views[0].unwrap().pose.rotation * Vec3::X).dot(up), 0.0, 1e-2);
    }
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let (world, mut camera, input) = open_ground();
    camera.update(&world, &input, DT).unwrap();
    let before = camera;
    let bad = [(input.with_head(Vec3::NAN), DT, "head"), (input.with_zoom(0.0), DT, "zoom"), (input, -1.0, "dt")];
    for (input, dt, field) in bad.into_iter().chain([(input.with_orbit([f32::INFINITY, 0.0]), DT, "orbit")]) {
        assert!(camera.update(&world, &input, dt).unwrap_err().to_string().contains(field));
    }
    assert!(camera.set_config(CameraConfig::DEFAULT.with_pitch(1.4)).unwrap_err().to_string().contains("camera.pitch"));
    assert_eq!(camera, before);
}

#[test]
fn any_valid_config_and_input_gives_a_finite_view() {
    use clamber::config::{SettingValue, Tunable};
    use testbed::Random;
    let (world, mut rng) = (testbed::ParryHost::new(&town::street(2)).world, fastrand::Rng::with_seed(1));
    for _ in 0..300 {
        let mut config = CameraConfig::DEFAULT;
        CameraConfig::DEFAULT.for_each_setting(|setting| {
            let mut edited = config;
            let is_taken = edited.set(setting.path, SettingValue::Number(setting.range[rng.usize(..2)])).is_ok();
            config = if is_taken && rng.u8(..4) == 0 && edited.validate().is_ok() { edited } else { config };
        });
        let (mut camera, mut head) = (FollowCamera::new(Axes::Y_UP, config).unwrap(), rng.direction() * 5.0);
        for _ in 0..20 {
            head += rng.direction() * rng.between(0.0, 0.3);
            let input = CameraInput::DEFAULT.with_head(head).with_facing(rng.direction()).with_up(rng.direction());
            let input = input.with_velocity(rng.direction() * 30.0).with_orbit([f32::from(rng.u8(..9) == 0) * 1e4; 2]);
            let view = camera.update(&world, &input, [0.0, DT, 9.0][rng.usize(..3)]).unwrap();
            assert!(
                view.pose.position.is_finite() && view.pose.rotation.is_normalized() && view.fade <= 1.0,
                "{config:?}"
            );
        }
    }
}
