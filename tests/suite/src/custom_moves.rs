//! What the runner does with a game's own moves, and with their bad answers.

use clamber::moves::{
    AnyMove, Contact, CustomMove, Guide, Holds, Maneuver, Next, Rules, Situation, Start, Status, SweptBody, Timing,
};
use clamber::*;
use testbed::{Level, ParryHost, Piece};

const DT: f32 = 1.0 / 60.0;

/// A stub move that starts on its trigger, counts its steps, and returns the values in its fields.
#[derive(Clone, Copy, PartialEq)]
struct StubMove {
    trigger: u64,
    delta: Vec3,
    next: Next,
    holds: Holds,
    rules: Rules,
    status: Status,
}

const STUB: StubMove = StubMove {
    trigger: 1,
    delta: Vec3::ZERO,
    next: Next::Continue,
    holds: Holds::None,
    rules: Rules::LOOSE,
    status: Status::of(Move::Custom),
};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Steps(u32);

impl moves::Carried for Steps {
    fn carry(&mut self, _: &moves::Motion) {}
}

impl Maneuver for StubMove {
    type State = Steps;

    fn propose(&self, _: &SweptBody, now: &Situation) -> Result<Start<Steps>, Refusal> {
        Refusal::NotWanted.unless(now.input.triggers & self.trigger != 0).map(|()| Start::new(Steps(0)))
    }

    fn step(&self, steps: &mut Steps, body: &mut SweptBody, _: &mut Situation) -> Next {
        steps.0 += 1;
        body.slide(self.delta, Guide::Free);
        self.next
    }

    fn holds(&self, _: &Steps, _: &SweptBody) -> Holds {
        self.holds
    }

    fn rules(&self, _: &Steps, _: &SweptBody, _: &Situation) -> Rules {
        self.rules
    }

    fn status(&self, _: &Steps) -> Status {
        self.status
    }
}

fn update(character: &mut Character, moves: &mut [&mut dyn AnyMove], triggers: u64) -> Result<CharacterOutput, Error> {
    let world = ParryHost::new(&Level::on_floor([Piece::wall(4.0, 0.01)])).world;
    let input = CharacterInput::default().with_triggers(triggers);
    character.update_with_moves(&world, &BehaviorTable::EMPTY, moves, &input, DT)
}

fn started() -> (Character, CustomMove<StubMove>) {
    let (mut character, mut stub) = (Character::new(Default::default(), Vec3::ZERO).unwrap(), CustomMove::new(STUB));
    assert_eq!(update(&mut character, &mut [&mut stub], 1).unwrap().mode, Mode::Custom);
    (character, stub)
}

#[test]
fn a_bad_answer_is_an_error_that_changes_neither_state() {
    let contact = |point: Vec3, normal: Vec3| Holds::hands([Contact::new(point, normal); 2]);
    let climb = Next::Climb { normal: Vec3::ZERO, velocity: Vec2::ZERO, spare_time: None };
    for (bad, field) in [
        (StubMove { next: Next::Finish { velocity: Vec3::NAN }, ..STUB }, "next.velocity"),
        (StubMove { next: climb, ..STUB }, "next.normal"),
        (StubMove { holds: contact(Vec3::INFINITY, Vec3::Y), ..STUB }, "holds.point"),
        (StubMove { holds: contact(Vec3::ZERO, Vec3::ONE), ..STUB }, "holds.normal"),
        (StubMove { rules: Rules::LOOSE.with_push_off(Vec3::NAN), ..STUB }, "rules.push_off"),
        (StubMove { status: STUB.status.with_timing(Timing::new(2.0, 1.0)), ..STUB }, "timing.progress"),
    ] {
        let (before, mut stub) = started();
        let mut character = before;
        stub.maneuver = bad;
        assert_eq!(update(&mut character, &mut [&mut stub], 0).unwrap_err().field(), field);
        assert_eq!((character, stub.state()), (before, Some(Steps(0))));
    }
}

#[test]
fn no_motion_that_a_move_asks_for_passes_a_wall_or_spoils_the_body() {
    for delta in [Vec3::NEG_Z * 1e3, Vec3::NEG_Z * 1e30, Vec3::NAN, Vec3::NEG_INFINITY] {
        let (mut character, mut stub) = started();
        stub.maneuver.delta = delta;
        let result = update(&mut character, &mut [&mut stub], 0);
        let at = character.output().root.position;
        assert!(at.is_finite() && at.z >= -0.681 && at.y >= -1e-3, "{delta}: {at}, {result:?}");
    }
}

#[test]
fn moves_are_asked_in_order_and_the_output_names_the_one_that_runs() {
    for (triggers, running) in [(1, 0), (2, 1), (3, 0)] {
        let mut character = Character::new(Default::default(), Vec3::ZERO).unwrap();
        let [mut first, mut second] = [1, 2].map(|trigger| CustomMove::new(StubMove { trigger, ..STUB }));
        let output = update(&mut character, &mut [&mut first, &mut second], triggers).unwrap();
        assert_eq!((output.climb.custom, output.events.contains(&Event::Began(Move::Custom))), (Some(running), true));
        assert_eq!([first.state().is_some(), second.state().is_some()], [running == 0, running == 1]);
    }
}

#[test]
fn a_character_whose_move_or_its_state_is_missing_lets_go() {
    let ((mut one, mut stub), (mut other, _)) = (started(), started());
    stub.set_state(None);
    for output in [update(&mut one, &mut [&mut stub], 0), update(&mut other, &mut [], 0)] {
        assert!(output.unwrap().events.contains(&Event::Released(ReleaseReason::NotPermitted)));
    }
}

#[test]
fn too_many_moves_are_refused() {
    let mut stubs = [CustomMove::new(STUB); moves::MAX_CUSTOM_MOVES + 1];
    let refused = update(&mut started().0, &mut stubs.each_mut().map(|stub| stub as _), 0);
    assert_eq!(refused.unwrap_err().to_string(), "`moves.len()` is 65, but must be from 0 to 64");
}

#[test]
fn bad_water_is_an_error_that_changes_nothing() {
    struct Flood(Water);
    impl SpatialQuery for Flood {
        fn cast_ray(&self, _: &RayCast) -> Option<Hit> {
            None
        }
        fn sweep_capsule(&self, _: &CapsuleSweep) -> Sweep {
            Sweep::Clear
        }
        fn water(&self, _: Vec3, _: Vec3) -> Option<Water> {
            Some(self.0)
        }
    }
    let (before, water) =
        (Character::new(Default::default(), Vec3::ZERO).unwrap(), |depth| Water::new(depth, SurfaceId(0)));
    for (bad, field) in [(water(f32::NAN), "water.depth"), (water(1.0).with_current(Vec3::INFINITY), "water.current")] {
        let mut character = before;
        assert_eq!(character.update(&Flood(bad), &Default::default(), DT).unwrap_err().field(), field);
        assert_eq!(character, before);
    }
}
