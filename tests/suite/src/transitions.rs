//! The rules for transitions between moves, tested from the middle of every built-in move.

use crate::disturbances::{scenes, setups};
use clamber::moves::{CustomMove, Maneuver, Next, Rules, Situation, Start, SweptBody};
use clamber::*;
use testbed::audit::check_flicker;
use testbed::keys::Hold;
use testbed::{Level, Rig, Setup};

const DT: f32 = 1.0 / 60.0;

/// A rig for each move, a few frames into it, and the input that took it there.
fn in_every_move(setup: Setup) -> impl Iterator<Item = (Move, Rig, CharacterInput)> {
    scenes().into_iter().map(move |(action, pieces, feet, holds)| {
        let mut rig = setup.spawn(Level::on_floor(pieces), feet);
        let holds = Hold::script(holds);
        let held = holds.last().unwrap().keys.input(false);
        let inputs = holds.into_iter().flat_map(|hold| hold.inputs(60.0)).chain([held; 600]);
        let played = inputs.map(|input| rig.step(&input).output.climb.action);
        assert!(played.filter(|&running| running == Some(action)).nth(3).is_some(), "{action:?}");
        (action, rig, held)
    })
}

fn setup() -> Setup {
    setups().next().unwrap()
}

#[test]
fn no_steady_input_flickers_from_any_move() {
    for (action, mut rig, _) in in_every_move(setup()) {
        let (character, now) = (rig.character, rig.now);
        for (keys, wall_stick) in ["-", "w", "wg", "s", "d", "dg", "wk"]
            .into_iter()
            .flat_map(|keys| [Vec2::Y, Vec2::NEG_Y, Vec2::X].map(|stick| (keys, stick)))
        {
            (rig.character, rig.now) = (character, now);
            let frames =
                rig.run(2.0, keys.parse::<testbed::Keys>().unwrap().input(false).with_wall_movement(wall_stick));
            assert!(check_flicker(&frames, &rig.setup.config.body).is_ok(), "{action:?}, then {keys} and {wall_stick}");
        }
    }
}

/// Takes the body from any move, and gives it up after one step.
struct Snatch;

impl Maneuver for Snatch {
    type State = ();

    fn propose(&self, _: &SweptBody, _: &Situation) -> Result<Start<()>, Refusal> {
        Ok(Start::new(()))
    }

    fn step(&self, (): &mut (), body: &mut SweptBody, _: &mut Situation) -> Next {
        Next::Finish { velocity: body.velocity() }
    }

    fn rules(&self, (): &(), _: &SweptBody, _: &Situation) -> Rules {
        Rules::LOOSE.with_gives_way(true)
    }

    fn starts_from(&self, _: Mode) -> bool {
        true
    }
}

/// Plays two seconds with two `Snatch` moves, and returns the frames on which either starts.
fn snatches(rig: &mut Rig, input: &CharacterInput) -> Vec<u32> {
    let [mut one, mut other] = [CustomMove::new(Snatch), CustomMove::new(Snatch)];
    let mut play = |rig: &mut Rig| {
        rig.with_world(|world, character| {
            character.update_with_moves(world, &BehaviorTable::EMPTY, &mut [&mut one, &mut other], input, DT)
        })
    };
    (0..120).filter(|_| play(rig).unwrap().events.contains(&Event::Began(Move::Custom))).collect()
}

#[test]
fn moves_that_snatch_the_body_from_each_other_do_not_flicker() {
    let mut rig = setup().spawn(Level::on_floor([]), Vec3::ZERO);
    // Each starts once, and then neither for 0.6 s.
    let starts = snatches(&mut rig, &CharacterInput::default());
    assert!(starts.len() > 2 && starts.windows(3).all(|three| three[2] - three[0] >= 36), "{starts:?}");
    // A moving body may restart a move at a new position, but no sooner than 0.25 s later.
    for (action, mut rig, input) in in_every_move(setup()) {
        let starts = snatches(&mut rig, &input);
        assert!(
            !starts.is_empty() && starts.windows(3).all(|three| three[2] - three[0] >= 15),
            "{action:?}: {starts:?}"
        );
    }
}

/// Every surface is still known by its id, but has no shape, as when a voxel is dug out.
struct Hollowed<'a>(&'a dyn SpatialQuery);

impl SpatialQuery for Hollowed<'_> {
    fn cast_ray(&self, _: &RayCast) -> Option<Hit> {
        None
    }

    fn sweep_capsule(&self, _: &CapsuleSweep) -> Sweep {
        Sweep::Clear
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.0.surface(id)
    }
}

#[test]
fn every_move_ends_once_it_holds_nothing() {
    for (action, mut rig, _) in in_every_move(setup().with(|config| config.climb.wall.cling = true)) {
        let left = rig.now.output.climb.traversal.map_or(0.0, |timed| timed.duration);
        for grab in [false, true] {
            let (mut copy, input) = (rig.character, CharacterInput::default().with_grab(grab));
            let frames = ((left + 0.1) / DT) as u32;
            let last = rig
                .with_world(|world, _| (0..frames).map(|_| copy.update(&Hollowed(world), &input, DT).unwrap()).last());
            assert_eq!(last.unwrap().mode, Mode::Air, "{action:?}");
        }
    }
}

#[test]
fn no_turn_of_gravity_takes_any_move_into_or_through_anything() {
    for is_upright in [false, true] {
        for (_, mut rig, input) in in_every_move(setup().with(|config| config.climb.upright_collider = is_upright)) {
            let (character, now) = (rig.character, rig.now);
            for up in [Vec3::NEG_Y, Vec3::X, Vec3::Z, Vec3::NEG_Z] {
                (rig.character, rig.now) = (character, now);
                rig.set_up(up);
                // The rig audits each frame.
                rig.run(1.5, input);
                assert_eq!(rig.now.up, up);
            }
        }
    }
}
