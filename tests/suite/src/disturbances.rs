//! Every move against every disturbance, and deliberately buggy moves that `disturb_custom` must catch.

#[allow(dead_code, reason = "its `main` is run as an example")]
#[path = "../../../examples/zip_line.rs"]
mod zip_line;

use clamber::conformance::{Disturbance, Flaw, Verdict, disturb_built_in, disturb_custom};
use clamber::moves::{Carried, Guide, Maneuver, Motion, Next, Rules, Situation, Start, SweptBody};
use clamber::{
    Allows, Axes, Character, CharacterInput, Figure, FigureRig, FootIkConfig, Mode, Move, ParryWorld, Refusal,
    SpatialQuery, SurfaceId, Vec3,
};
use std::cell::Cell;
use testbed::grapple::{Grapple, TRIGGER};
use testbed::keys::Hold;
use testbed::town::{ladder, pierced};
use testbed::{Level, Piece, Rig, Setup};
use zip_line::ZipLine;

/// Calls `trial` with the rig's world and character, and the key script `holds` as a function of the frame. The last
/// input repeats indefinitely.
fn try_in(
    rig: &mut Rig,
    holds: &str,
    trial: impl Fn(&dyn SpatialQuery, &Character, &dyn Fn(u32) -> CharacterInput) -> Verdict,
) -> Verdict {
    let (space, inputs): (_, Vec<_>) =
        (rig.setup.space, Hold::script(holds).into_iter().flat_map(|hold| hold.inputs(60.0)).collect());
    let script = |frame: u32| {
        let input = inputs[(frame as usize).min(inputs.len() - 1)];
        input.with_movement(space.direction(input.movement))
    };
    rig.with_world(|world, character| trial(world, character, &script))
}

pub fn setups() -> impl Iterator<Item = Setup> {
    let setup = Setup::default().with(|config| (config.climb.wall_run.run, config.climb.wall_run.slide) = (true, true));
    setup.in_every_space().take(3)
}

/// Each built-in move, with the level pieces, start position and key script that trigger it.
pub fn scenes() -> Vec<(Move, Vec<Piece>, [f32; 3], &'static str)> {
    let wall = |height: f32| vec![Piece::wall(height, 6.0)];
    let leaning = |degrees: f32| vec![Piece::wall(12.0, 6.0).turned([0.0, 0.0, -1.0], Vec3::X, degrees)];
    let slab = || vec![Piece::block([-4.0, 2.6, -4.0], [4.0, 2.8, -1.0])];
    let holds_only = Allows::EVERYTHING.without(Allows::CLIMB);
    let pool = || vec![Piece::water([-20.0, 0.0, -20.0], [20.0, 4.0, 20.0]).flowing([0.3, 0.0, 0.0])];
    let eave = |height: f32, depth: f32| {
        vec![Piece::wall(height, 6.0), Piece::block([-4.0, 3.8, -1.0], [4.0, 4.0, depth - 1.0])]
    };
    let window = |sill: f32, depth: f32| {
        pierced([[-4.0, 0.0, -1.0 - depth], [4.0, 8.0, -1.0]], [[-0.5, sill], [0.5, sill + 1.3]])
    };
    let (start, high) = ([0.0, 0.0, 1.0], [0.0, 4.0, -1.5]);
    vec![
        (Move::Attach, wall(9.0), start, "1:w"),
        (Move::Climb, wall(9.0), start, "1:w"),
        (Move::Climb, leaning(-25.0), start, "1.5:w 1:wd"),
        (Move::Climb, leaning(20.0), start, "1.5:w 1:-"),
        (Move::Leap, wall(9.0), start, "1.5:w 1:wj"),
        (Move::Catch, slab(), start, "0.4:w 0.8:wgj"),
        (Move::Hang, slab(), start, "0.4:w 0.8:wgj 1:d"),
        (Move::ClimbDown, wall(4.0), high, "0.3:- 0.1:sc 1:s"),
        (Move::LowMantle, wall(0.9), start, "1:w"),
        (Move::HighMantle, wall(1.9), start, "1:w"),
        (Move::TopOut, wall(4.0), start, "1:w"),
        (Move::Vault, vec![Piece::wall(0.9, 0.2)], start, "1:w"),
        (Move::Swim, pool(), [0.0, 5.0, 0.0], "1.5:w 1:dk 1:a"),
        (Move::WallRun, vec![Piece::block([0.45, 0.0, -30.0], [2.0, 6.0, 4.0])], start, "0.6:w 1:wj"),
        (Move::WallSlide, vec![Piece::wall(12.0, 6.0).allowing(holds_only)], [0.0, 6.0, -0.6], "1:w"),
        (Move::Reach, eave(4.0, 0.6), start, "1:w"),
        (Move::Reach, eave(9.0, 0.3), start, "1:w"),
        (Move::AimedLeap, eave(9.0, 1.2), start, "4.5:w 1:wj"),
        (Move::Cross, vec![Piece::wall(4.0, 0.1)], start, "1:w"),
        (Move::Tuck, window(0.9, 0.2), [0.0, 0.0, 3.0], "1:w"),
        (Move::Tuck, window(4.0, 4.0), start, "1:w"),
        (
            Move::Ladder,
            vec![Piece::wall(5.0, 6.0), ladder(5.0).shifted([0.0, 0.0, -0.85]).marked_ladder()],
            start,
            "1:w",
        ),
    ]
}

#[test]
fn every_built_in_move_withstands_every_disturbance() {
    let mut failures = String::new();
    for setup in setups() {
        for (action, pieces, feet, holds) in scenes() {
            let mut rig = setup.spawn(Level::on_floor(pieces), feet);
            let verdict =
                try_in(&mut rig, holds, |world, character, script| disturb_built_in(world, character, action, script));
            if !verdict.passed() {
                failures += &format!("{action:?} by {holds} at scale {}:\n{verdict}", setup.space.scale);
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// A platform 6 m high, with a cable that starts above it. The floor is piece 1.
fn cableway(setup: Setup, more: impl IntoIterator<Item = Piece>) -> (Rig, ZipLine) {
    let pieces = [Piece::block([-3.0, 0.0, -1.0], [3.0, 6.0, 3.0]), Piece::floor(60.0)];
    let mut rig = setup.spawn(Level::new(pieces.into_iter().chain(more)), [0.0, 6.0, 0.0]);
    let mount = rig.host.surface_of(1);
    let pose = rig.with_world(|world, _| world.surface(mount).unwrap().pose);
    let ends =
        [[0.0, 8.8, 0.0], [0.0, 4.0, -20.0]].map(|end| pose.inverse_transform_point(setup.space.point(end.into())));
    (rig, ZipLine { mount, ends })
}

#[test]
fn a_games_own_moves_withstand_every_disturbance() {
    for setup in setups() {
        let (mut rig, line) = cableway(setup, []);
        let verdict =
            try_in(&mut rig, "1:wgj", |world, character, script| disturb_custom(world, character, line, script));
        assert!(verdict.passed(), "{verdict}");

        let mut rig = setup.spawn(Level::on_floor([Piece::wall(9.0, 6.0)]), [0.0, 0.0, 6.0]);
        let verdict = try_in(&mut rig, "1:-", |world, character, _| {
            disturb_custom(world, character, Grapple, |frame| {
                CharacterInput::default().with_triggers(if frame == 5 { TRIGGER } else { 0 })
            })
        });
        assert!(verdict.passed(), "{verdict}");
    }
}

#[test]
fn the_zip_line_gathers_speed_stops_at_an_obstacle_and_lets_go_with_its_momentum() {
    let ride = |obstacle: Option<Piece>, holds: &str| {
        let (mut rig, line) = cableway(Setup::default(), obstacle);
        let mut line = clamber::moves::CustomMove::new(line);
        let inputs = Hold::script(holds).into_iter().flat_map(|hold| hold.inputs(60.0));
        let play = |input| {
            rig.with_world(|world, character| {
                character.update_with_moves(world, &clamber::BehaviorTable::EMPTY, &mut [&mut line], &input, 1.0 / 60.0)
            })
        };
        inputs.map(play).collect::<Result<Vec<_>, _>>().unwrap()
    };
    let frames = ride(None, "2:wgj 0.05:c");
    // dv/dt = g sin(slope) - 0.2 v
    let along = Vec3::new(0.0, -4.8, -20.0).normalize();
    let [early, late] = [59, 119].map(|frame| frames[frame].body.velocity.dot(along));
    let terminal = 20.0 * -along.y / 0.2;
    testbed::assert_near!(late, terminal + (early - terminal) * (-0.2f32).exp(), 0.02);
    assert_eq!((frames[119].mode, frames[119].climb.custom, frames[120].mode), (Mode::Custom, Some(0), Mode::Air));
    testbed::assert_near!(frames[120].body.velocity.z, frames[119].body.velocity.z, 1e-3);
    let mut figure = Figure::new(FigureRig::human(&Axes::Y_UP, 1.8).unwrap(), FootIkConfig::default()).unwrap();
    let posed = frames[..120].iter().map(|frame| figure.update(&ParryWorld::new(), &frame.figure_input(), 1.0 / 60.0));
    for hand in posed.last().unwrap().unwrap().limbs.hands {
        testbed::assert_near!(hand.position.y, 8.8 + 0.24 * hand.position.z, 0.02);
        assert!(hand.weight == 1.0 && hand.position.x.abs() < 0.2);
    }

    let last = *ride(Some(Piece::block([-3.0, 0.0, -12.0], [3.0, 9.0, -10.0])), "5:wgj").last().unwrap();
    assert_eq!((last.mode, last.speed), (Mode::Custom, 0.0));
    testbed::assert_near!(last.root.position.z, -9.68, 0.005);
}

/// A move that hovers toward a point for a second, with one deliberate bug.
struct BuggyMove {
    mistake: Flaw,
    steps: Cell<u32>,
}

#[derive(Clone, Copy)]
struct Hover {
    goal: Vec3,
    time: f32,
    is_carried: bool,
}

impl Carried for Hover {
    fn carry(&mut self, motion: &Motion) {
        self.goal = if self.is_carried { motion.point(self.goal) } else { self.goal };
    }
}

impl Maneuver for BuggyMove {
    type State = Hover;

    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<Hover>, Refusal> {
        Refusal::NotWanted.unless(now.input.sprint && self.mistake != Flaw::NeverStarted)?;
        if self.mistake != Flaw::Tireless {
            now.check_stamina()?;
        }
        let goal = body.center() + Vec3::new(2.0, 0.0, 0.0);
        Ok(Start::new(Hover { goal, time: 0.0, is_carried: self.mistake != Flaw::LeftBehind }).holding(SurfaceId(0)))
    }

    fn step(&self, hover: &mut Hover, body: &mut SweptBody, now: &mut Situation) -> Next {
        hover.time += now.dt;
        let mut speed = 3.0;
        match self.mistake {
            Flaw::Popped => speed = 100.0,
            Flaw::PressLost => _ = now.take_jump(),
            Flaw::Diverged => speed += (self.steps.replace(self.steps.get() + 1) % 3) as f32,
            Flaw::Snapped => body.turn(clamber::Quat::from_rotation_x(1.2), 9.0, 1.0),
            Flaw::Tireless => hover.goal.y += now.dt * 3.0,
            _ => {}
        }
        body.slide((hover.goal - body.center()).clamp_length_max(speed * now.dt), Guide::Free);
        body.set_velocity(Vec3::ZERO);
        if hover.time < 1.0 { Next::Continue } else { Next::Finish { velocity: Vec3::ZERO } }
    }

    fn rules(&self, _: &Hover, _: &SweptBody, _: &Situation) -> Rules {
        Rules::FIRM
    }
}

#[test]
fn the_trial_catches_each_mistake_that_a_move_can_make() {
    let verdict = |mistake: Flaw, sprints_for: u32| {
        let mut rig = Setup::default().spawn(Level::on_floor([]), Vec3::ZERO);
        let config = rig.character.config();
        let entry = config.climb.entry.with_regrab_delay(0.05);
        rig.character.set_config(config.with_climb(config.climb.with_entry(entry))).unwrap();
        assert_eq!(rig.host.surface_of(0), SurfaceId(0));
        rig.with_world(|world, character| {
            let script = |frame| CharacterInput::default().with_sprint(frame < sprints_for);
            disturb_custom(world, character, BuggyMove { mistake, steps: Cell::new(0) }, script)
        })
    };
    // `BuggyMove` has no bug for `Flaw::Inside`, so this is the control.
    let sound = verdict(Flaw::Inside, 1);
    assert!(sound.passed(), "{sound}");
    for (disturbance, mistake, sprints_for) in [
        (Disturbance::Nothing, Flaw::NeverStarted, 1),
        (Disturbance::Nothing, Flaw::Popped, 1),
        (Disturbance::Nothing, Flaw::Snapped, 1),
        (Disturbance::BufferedPress, Flaw::PressLost, 1),
        (Disturbance::SurfaceMoves, Flaw::LeftBehind, 1),
        (Disturbance::SurfaceTurns, Flaw::LeftBehind, 1),
        (Disturbance::OriginShifts, Flaw::LeftBehind, 1),
        (Disturbance::Rollback, Flaw::Diverged, 1),
        (Disturbance::StaminaRunsOut, Flaw::Tireless, 200),
    ] {
        assert_eq!(verdict(mistake, sprints_for).flaw(disturbance), Some(mistake), "{disturbance:?}");
    }
    assert!(verdict(Flaw::LeftBehind, 1).to_string().contains("SurfaceMoves, from frame 1: the move did not go along"));
}
