//! A game's own behaviours, on a character.

use clamber::{Behavior, BehaviorTable, CharacterInput, Event, Mode, Vec3};
use testbed::{Keys, Level, Piece, Rig, Setup, assert_near};

const JUMP: u8 = 0;
const DOUBLE_JUMP: u8 = 1;
const DASH: u8 = 2;
const ULTIMATE: u8 = 3;
const SHIELD: u8 = 4;

static MOVES: [Behavior; 5] = [
    Behavior::new(JUMP).with_predecessors(&[]).with_launch_speed(6.0).with_ends_on_landing(true),
    Behavior::new(JUMP)
        .with_from_rest(false)
        .with_predecessors(&[JUMP])
        .with_launch_speed(6.0)
        .with_ends_on_landing(true),
    Behavior::new(DASH)
        .with_duration(0.25)
        .with_velocity(0.0, 0.0, 12.0)
        .with_allows_moving(false)
        .with_allows_turning(false),
    Behavior::new(ULTIMATE).with_exit_time(1.0).with_duration(2.0).with_allows_moving(false),
    Behavior::new(SHIELD).with_allows_climbing(false),
];

fn rig_at(hz: f32, pieces: impl IntoIterator<Item = Piece>) -> Rig {
    let mut rig = Setup::default().at(hz).spawn(Level::on_floor(pieces), Vec3::ZERO);
    rig.behaviors = BehaviorTable::new(&MOVES).unwrap();
    rig
}

fn fire(rig: &mut Rig, trigger: u8) -> Option<u8> {
    rig.step(&CharacterInput::default().with_triggers(1 << trigger)).output.behavior.current
}

#[test]
fn a_double_jump_follows_only_a_jump() {
    let mut rig = rig_at(60.0, []);
    assert_eq!(fire(&mut rig, JUMP), Some(JUMP));
    rig.until("1:-", |frame| frame.velocity.y <= 1e-3);
    assert_eq!(fire(&mut rig, JUMP), Some(DOUBLE_JUMP));
    assert_eq!(rig.now.output.events[..], [Event::BehaviorExited(JUMP), Event::BehaviorEntered(DOUBLE_JUMP)]);
    rig.until("1:-", |frame| frame.velocity.y <= 1e-3);
    assert_near!(rig.now.feet.y, 2.0 * 6.0 * 6.0 / (2.0 * 20.0), 0.01);

    assert_eq!(fire(&mut rig, JUMP), Some(DOUBLE_JUMP));
    assert!(rig.now.velocity.y < 0.0, "there is no third");
    rig.until("2:-", |frame| frame.has(Event::BehaviorExited(DOUBLE_JUMP)));
    assert_eq!((rig.now.mode, fire(&mut rig, JUMP)), (Mode::Ground, Some(JUMP)));
}

#[test]
fn a_dash_goes_its_distance_at_any_rate_and_is_swept() {
    for hz in [30.0, 50.0, 144.0] {
        let mut rig = rig_at(hz, [Piece::wall(9.0, 1.0).shifted([0.0, 0.0, -3.0])]);
        fire(&mut rig, DASH);
        rig.until("1:d", |frame| frame.has(Event::BehaviorExited(DASH)));
        assert_near!(rig.now.feet.z, -3.0, 0.02);
        rig.play("0.5:-");
        rig.teleport([0.0, 0.0, -2.0], Vec3::NEG_Z);
        fire(&mut rig, DASH);
        assert_near!(rig.play("0.2:d")[3].feet.x, 0.0, 1e-4, "the stick is ignored");
        assert_near!(rig.now.feet.z, -3.68, 0.01);
    }
}

#[test]
fn an_exit_time_holds_off_interruptions() {
    let mut rig = rig_at(60.0, []);
    fire(&mut rig, DASH);
    assert_eq!(fire(&mut rig, ULTIMATE), Some(ULTIMATE), "with no exit time, at once");
    rig.play("0.9:-");
    assert_eq!(fire(&mut rig, SHIELD), Some(ULTIMATE));
    assert_near!(rig.now.output.behavior.elapsed, 0.9 + 2.0 / 60.0, 1e-4);
    rig.play("0.1:-");
    assert_eq!(fire(&mut rig, SHIELD), Some(SHIELD));
}

#[test]
fn a_behaviour_can_forbid_climbing_until_it_is_stopped() {
    let mut rig = rig_at(60.0, [Piece::wall(9.0, 1.0)]);
    fire(&mut rig, SHIELD);
    assert!(rig.play("1:w").iter().all(|frame| frame.mode == Mode::Ground));
    rig.step(&Keys::default().input(false).with_stop_behavior(true));
    rig.until_mode("1:w", Mode::Climb);
}

#[test]
fn a_bad_table_is_refused_by_name() {
    let tables = [
        (Behavior::new(64), "behavior.trigger"),
        (Behavior::new(0).with_predecessors(&[1]), "behavior.predecessors"),
        (Behavior::new(0).with_predecessors(&[200]), "behavior.predecessors"),
        (Behavior::new(0).with_predecessors(&[]).with_from_rest(false), "behavior.predecessors"),
        (Behavior::new(0).with_duration(1.0).with_exit_time(2.0), "behavior.exit_time"),
        (Behavior::new(0).with_velocity(f32::NAN, 0.0, 0.0), "behavior.velocity"),
    ];
    for (behavior, field) in tables {
        assert_eq!(BehaviorTable::new(&[behavior]).unwrap_err().field(), field);
    }
    assert!(BehaviorTable::new(&[Behavior::new(0); 64]).is_err());
}
