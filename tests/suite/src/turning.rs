//! `TurnSmoother` on its own, and inside a character.

use clamber::{
    Axes, Character, CharacterConfig, CharacterInput, CharacterOutput, Event, Facing, Mode, ParryWorld, Pose, Quat,
    TurnClip, TurnConfig, TurnInput, TurnOutput, TurnSmoother, Vec3,
};
use testbed::{Level, ParryHost, Piece, Setup, assert_near};

const DT: f32 = 1.0 / 60.0;

/// The direction `degrees` to the right of -Z.
fn bearing(degrees: f32) -> Vec3 {
    Quat::from_rotation_y(-degrees.to_radians()) * Vec3::NEG_Z
}

fn degrees_of(forward: Vec3) -> f32 {
    forward.x.atan2(-forward.z).to_degrees()
}

fn smoother(config: TurnConfig) -> TurnSmoother {
    TurnSmoother::new(Axes::Y_UP, config, Vec3::NEG_Z).unwrap()
}

fn run(turn: &mut TurnSmoother, input: TurnInput, seconds: f32) -> Vec<TurnOutput> {
    (0..(seconds / DT).round() as u32).map(|_| turn.update(&ParryWorld::new(), &input, DT).unwrap()).collect()
}

fn toward(degrees: f32) -> TurnInput {
    TurnInput::default().with_movement(bearing(degrees))
}

fn looking(facing: Facing, degrees: f32) -> TurnInput {
    TurnInput::default().with_facing(facing).with_look(bearing(degrees))
}

#[test]
fn an_about_turn_is_level_and_always_to_the_right() {
    for axes in [Axes::Y_UP, Axes::Z_UP, Axes::Y_UP_LEFT_HANDED, Axes::Z_UP_LEFT_HANDED] {
        for error in [-1e-6, 0.0, 1e-6] {
            let mut turn = TurnSmoother::new(axes, TurnConfig::default(), -axes.forward()).unwrap();
            let frames = run(&mut turn, TurnInput::default().with_movement(axes.forward() + axes.right() * error), 1.0);
            assert!(frames[3].forward.dot(-axes.right()) > 0.5 && frames[3].yaw_rate > 0.0);
            assert!(frames.iter().all(|frame| (frame.rotation * axes.up()).distance(axes.up()) < 1e-5));
            assert_near!(frames[59].forward.distance(axes.forward()), 0.0, 1e-5);
        }
    }
}

#[test]
fn a_goal_that_outruns_the_body_does_not_reverse_the_turn() {
    for (hz, sign) in [(30.0, 1.0), (60.0, -1.0), (240.0, 1.0)] {
        let mut turn = smoother(TurnConfig::default().with_rate(500f32.to_radians()));
        let rates: Vec<f32> = (1..4 * hz as u32)
            .map(|frame| {
                turn.update(&ParryWorld::new(), &toward(sign * 900.0 * frame as f32 / hz), 1.0 / hz).unwrap().yaw_rate
            })
            .collect();
        assert!(rates.iter().all(|rate| (0.0..=501.0).contains(&(sign * rate.to_degrees()))), "at {hz} Hz");
    }
}

#[test]
fn a_tiny_turn_arrives() {
    let last = run(&mut smoother(TurnConfig::default()), toward(5e-5f32.to_degrees()), 0.1)[5];
    assert_near!(last.forward.x, 5e-5, 1e-7);
    assert_eq!(last.remaining_angle, 0.0);
}

#[test]
fn turns_in_place_mirror_each_other_and_survive_a_change_of_mode() {
    for later in [Facing::Camera, Facing::Movement, Facing::Aim] {
        let [right, left] = [100.0, -100.0].map(|degrees| {
            let mut turn = smoother(TurnConfig::default());
            let mut frames = run(&mut turn, looking(Facing::Camera, degrees), 0.45);
            frames.extend(run(&mut turn, looking(later, degrees), 1.0));
            frames
        });
        for (right, left) in right.iter().zip(&left) {
            assert_near!(degrees_of(right.forward), -degrees_of(left.forward), 1e-3);
        }
        assert_near!(degrees_of(right[13].forward), 0.0, 0.0, "it waits out the delay");
        assert_near!(degrees_of(right[26].forward), 240.0 * (0.45 - 0.25), 0.01);
        assert!(right[26].turning_in_place && !right[86].turning_in_place);
        assert_near!(degrees_of(right[86].forward), 100.0, 0.01);
    }
}

#[test]
fn a_turn_in_place_needs_the_threshold_and_hints_at_a_clip() {
    for (degrees, expected) in [(50.0, None), (-100.0, Some(TurnClip::Quarter)), (170.0, Some(TurnClip::Half))] {
        let frames = run(&mut smoother(TurnConfig::default()), looking(Facing::Camera, degrees), 2.0);
        let events: Vec<Event> = frames.iter().flat_map(|frame| frame.events.to_vec()).collect();
        match events[..] {
            [Event::TurnedInPlace { angle, clip, .. }] => {
                assert!(Some(clip) == expected && (angle.to_degrees() - degrees).abs() < 0.01)
            }
            _ => assert!(events.is_empty() && expected.is_none() && frames[119].forward == Vec3::NEG_Z),
        }
    }
}

#[test]
fn strafing_faces_the_camera_and_aiming_does_so_even_at_rest() {
    for input in [looking(Facing::Camera, 40.0).with_movement(Vec3::NEG_X), looking(Facing::Aim, 40.0)] {
        assert_near!(degrees_of(run(&mut smoother(TurnConfig::default()), input, 0.6)[35].forward), 40.0, 0.02);
    }
}

#[test]
fn the_rate_depends_on_speed_and_footing_and_then_eases() {
    for (input, rate) in
        [(toward(170.0), 800.0), (toward(170.0).with_speed(6.5), 540.0), (toward(170.0).with_grounded(false), 400.0)]
    {
        let frames = run(&mut smoother(TurnConfig::default()), input, 1.0);
        assert_near!(frames[2].yaw_rate.to_degrees(), rate, 0.1);
        assert_near!(frames[2].remaining_angle.to_degrees(), 170.0 - 3.0 * DT * rate, 0.01);
        let easing = frames.iter().position(|frame| frame.remaining_angle < 0.2).unwrap();
        assert_near!(frames[easing + 1].remaining_angle / frames[easing].remaining_angle, 0.5f32.powf(DT / 0.04), 1e-3);
    }
    assert_near!(
        degrees_of(run(&mut smoother(TurnConfig::default().with_snap(true)), toward(170.0), DT)[0].forward),
        170.0,
        1e-3
    );
}

#[test]
fn it_leans_into_a_turn_and_pivots_only_at_speed() {
    for (speed, degrees, pivots) in [(4.0, 170.0, 1), (4.0, -90.0, 0), (0.0, 170.0, 0)] {
        let frames = run(&mut smoother(TurnConfig::default()), toward(degrees).with_speed(speed), 2.0);
        assert_eq!(frames.iter().filter(|frame| matches!(frame.events[..], [Event::Pivoted { .. }])).count(), pivots);
        assert_eq!(frames[8].lean * degrees > 0.0, speed > 0.0);
        assert_near!(frames[119].lean, 0.0, 1e-4);
    }
}

#[test]
fn the_heading_is_the_same_at_any_rate() {
    let inputs: [fn(f32) -> CharacterInput; 4] = [
        |time| {
            CharacterInput::default().with_movement(bearing(if time <= 0.501 { 175.0 } else { 40.0 })).with_sprint(true)
        },
        |time| CharacterInput::default().with_movement(bearing(-150.0 * time)),
        |time| {
            CharacterInput::default().with_facing(Facing::Aim).with_look(bearing(120.0 * (3.0 * time).sin().powi(2)))
        },
        |_| CharacterInput::default().with_facing(Facing::Camera).with_look(bearing(140.0)),
    ];
    for (index, input) in inputs.into_iter().enumerate() {
        let headings = [30u32, 60, 120, 240].map(|hz| {
            let mut rig = Setup::default().at(hz as f32).spawn(Level::on_floor([]), Vec3::ZERO);
            let frames: Vec<Vec3> = (1..=hz).map(|frame| rig.step(&input(frame as f32 / hz as f32)).facing).collect();
            frames.into_iter().skip(hz as usize / 30 - 1).step_by(hz as usize / 30).collect::<Vec<Vec3>>()
        });
        for (frame, (one, fastest)) in headings.iter().flat_map(|run| run.iter().zip(&headings[3]).enumerate()) {
            assert_near!(one.distance(*fastest).to_degrees(), 0.0, 1.0, "input {index}, frame {frame}");
        }
    }
}

#[test]
fn it_turns_about_any_axis_and_rides_a_platform() {
    let up = Vec3::new(0.6, 0.0, 0.8);
    let frames =
        run(&mut smoother(TurnConfig::default()), TurnInput::default().with_up(up).with_movement(Vec3::Y), 1.0);
    assert_near!(frames[59].forward.distance(Vec3::Y) + (frames[59].rotation * Vec3::Y).distance(up), 0.0, 1e-4);

    let (mut world, mut turn) = (ParryWorld::new(), smoother(TurnConfig::default()));
    let disc = world.add_box(Vec3::ONE, Pose::IDENTITY).unwrap();
    for frame in 1..=60 {
        world.move_to(disc, Pose::new(Vec3::ZERO, Quat::from_rotation_y(-(frame as f32).to_radians())), DT).unwrap();
        let output = turn.update(&world, &TurnInput::default().with_support(disc), DT).unwrap();
        assert_near!(degrees_of(output.forward), frame as f32, 0.01);
        assert_eq!(output.yaw_rate, 0.0);
    }
}

/// Holds the stick forward and up, and before each frame sets the heading to what `heading` gives for that frame.
fn turned_by_script(level: Level, frames: u32, heading: impl Fn(u32) -> Vec3) -> Vec<CharacterOutput> {
    let world = ParryHost::new(&level).world;
    let mut character = Character::new(CharacterConfig::DEFAULT, Vec3::ZERO).unwrap();
    let input = CharacterInput::DEFAULT.with_movement(Vec3::NEG_Z).with_wall_movement([0.0, 1.0]);
    let play = |frame| {
        character.set_heading(heading(frame)).unwrap();
        character.update(&world, &input, DT).unwrap()
    };
    (0..frames).map(play).collect()
}

#[test]
fn a_heading_that_a_script_sets_every_frame_is_kept_and_the_body_strafes() {
    let last = *turned_by_script(Level::on_floor([]), 120, |frame| bearing(frame as f32)).last().unwrap();
    assert_near!(degrees_of(last.root.rotation * Vec3::NEG_Z), 119.0, 0.01);
    assert_near!(last.body.velocity.distance(Vec3::NEG_Z * CharacterConfig::DEFAULT.mover.run_speed), 0.0, 1e-3);
}

#[test]
fn a_body_that_a_script_keeps_turning_still_climbs_and_faces_its_wall() {
    let wall = Piece::block([-3.0, 0.0, -40.0], [3.0, 4.0, -2.0]);
    let frames = turned_by_script(Level::on_floor([wall]), 360, |frame| bearing(0.1 * frame as f32));
    let climbing = frames.iter().rfind(|output| output.mode == Mode::Climb).unwrap();
    assert_near!(degrees_of(climbing.turn.forward), 0.0, 0.1);
    assert_near!(frames[359].root.position.y, 4.0, 0.01);
}

#[test]
fn a_script_turns_a_swimmer() {
    let pool = Piece::water([-30.0, 0.0, -30.0], [30.0, 3.0, 30.0]);
    let last = *turned_by_script(Level::on_floor([pool]), 120, |_| bearing(90.0)).last().unwrap();
    assert!(last.mode == Mode::Swim && last.body.velocity.z < -1.0, "{last:?}");
    assert_near!(degrees_of(last.turn.forward), 90.0, 0.01);
}

#[test]
fn a_heading_with_no_level_part_is_refused() {
    let mut character = Character::new(CharacterConfig::DEFAULT, Vec3::ZERO).unwrap();
    let before = character;
    for forward in [Vec3::Y, Vec3::ZERO, Vec3::NAN] {
        assert!(character.set_heading(forward).unwrap_err().to_string().contains("forward"));
    }
    assert_eq!(character, before);
}
