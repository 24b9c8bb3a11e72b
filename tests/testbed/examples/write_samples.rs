//! Writes the samples of a stored format into a folder: saved games, their packets, every public value, a
//! recording and an animation set.
//!
//! Run it once for a format, just before the version is raised. The version is a part of a state's layout tag, so the
//! samples then test the durable part from the start.

use clamber::behavior::{BehaviorInput, BehaviorMachine};
use clamber::packet::Pack;
use clamber::pilot::*;
use clamber::replay::{Recording, Tape};
use clamber::smoothing::Spring;
use clamber::*;
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use testbed::bot::{Bot, Turn};
use testbed::errand::Errand;
use testbed::gait::{self, Gait};
use testbed::keys::Hold;
use testbed::level::stairs;
use testbed::samples::{DT, SavedGame, boxes_of, marks_of, play_on, pushed_input};
use testbed::{Level, ParryHost, Piece, Rig, Setup, grapple, town};

type Written = Result<(), Box<dyn std::error::Error>>;

const DASH: [Behavior; 1] = [Behavior::new(0).with_duration(0.3).with_velocity(0.0, 0.0, 8.0)];

fn main() -> Written {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give the folder to write into")?);
    write_games(&folder)?;
    write_values(&folder)?;
    std::fs::write(folder.join("input.packet"), pushed_input().pack(&mut [0; CharacterInput::MAX_PACKED])?)?;
    std::fs::write(folder.join("procedural.set"), testbed::acrobat::set_bytes())?;
    write_recording(&folder)
}

fn write(folder: &Path, name: &str, value: &impl Serialize) -> Written {
    std::fs::write(folder.join(format!("{name}.json")), serde_json::to_string(value)? + "\n")?;
    Ok(std::fs::write(folder.join(format!("{name}.postcard")), postcard::to_allocvec(value)?)?)
}

fn level() -> Level {
    let at = |x: f32, piece: Piece| piece.shifted([x, 0.0, 0.0]);
    let pieces = [
        at(10.0, Piece::wall(4.0, 5.0)),
        at(20.0, Piece::wall(1.0, 0.2)),
        at(30.0, Piece::wall(1.0, 5.0)),
        at(40.0, Piece::wall(2.0, 5.0)),
        at(-10.0, Piece::block([-4.0, 2.6, -4.0], [4.0, 2.8, -1.0])),
        at(-20.0, Piece::wall(6.0, 4.0).turned([0.0, 0.0, -1.0], Vec3::X, 20.0)),
        at(-30.0, Piece::wall(4.0, 3.0).moving([1.0, 0.0, 0.0]).back_and_forth(8.0)),
        at(-40.0, Piece::wall(3.0, 3.0).spinning(0.3)),
        // An eave, a wall with a blank band, and a tall thin wall.
        at(-50.0, Piece::wall(6.0, 3.0)),
        at(-50.0, Piece::block([-4.0, 3.0, -1.0], [4.0, 3.2, -0.4])),
        at(50.0, Piece::wall(7.0, 3.0)),
        at(50.0, Piece::block([-4.0, 3.0, -1.0], [4.0, 3.8, -0.98]).allowing(Allows::STAND)),
        Piece::wall(6.0, 0.05).shifted([0.0, 0.0, 20.0]),
        // A ladder, a pool, ice, and a steep slope to slide down.
        Piece::wall(4.0, 3.0).allowing(Allows::STAND).shifted([10.0, 0.0, 20.0]),
        Piece::block([9.8, 0.0, 19.0], [10.2, 4.0, 19.1]).marked_ladder(),
        Piece::water([16.0, 0.0, 16.0], [24.0, 3.0, 24.0]).flowing([0.3, 0.0, 0.0]),
        Piece::block([26.0, 0.0, 16.0], [34.0, 0.05, 24.0]).with_friction(0.1),
        Piece::slope([40.0, 0.0, 20.0], 60.0, 8.0).allowing(Allows::STAND),
        // A wall to run along.
        Piece::block([-9.55, 0.0, 10.0], [-8.0, 8.0, 40.0]),
    ];
    let window = town::pierced([[-24.0, 0.0, 18.7], [-16.0, 4.0, 19.0]], [[-20.5, 0.9], [-19.5, 2.2]]);
    Level::on_floor(stairs(6, 0.18, 0.29, 2.0).into_iter().chain(pieces).chain(window))
}

/// Saves each frame that has a phase, or a serialised field or variant, that no earlier frame had.
struct Collector {
    seen: BTreeSet<String>,
    games: Vec<SavedGame>,
    gait: Gait,
    feet: FootIkSolver,
    figure: Figure,
    figures: Vec<FigureState>,
}

impl Collector {
    fn observe(&mut self, rig: &mut Rig, input: CharacterInput, detail: Detail) -> Written {
        let output = rig.character.output();
        let legs = self.gait.step(output.speed, DT).map(|leg| leg.transformed(&output.root));
        rig.with_world(|world, _| self.feet.update(world, &output.foot_ik_input(legs).with_detail(detail), DT))?;
        rig.with_world(|world, _| self.figure.update(world, &output.figure_input(), DT))?;
        let (climb, states) = (output.climb, (rig.character.state(), self.feet.state(), self.figure.state()));
        let phase = climb.traversal.map(|traversal| traversal.phase);
        let name =
            format!("{:?} {:?} {phase:?} {:?} crouched: {}", output.mode, climb.action, climb.control, output.crouched);
        let known = self.seen.len();
        self.seen.insert(name.clone());
        note_paths(&serde_json::to_value(states)?, "", &mut self.seen);
        if self.seen.len() > known {
            let held = input.with_jump(false).with_jump_away(false).with_let_go(false).with_triggers(0);
            let later = play_on(rig.character, &rig.level, rig.now.time, held).next().ok_or("it plays for ever")?;
            self.games.push((name, rig.now.time, states.0, states.1, held, later));
            self.figures.push(states.2);
        }
        Ok(())
    }
}

fn note_paths(value: &Value, path: &str, seen: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| note_paths(item, path, seen)),
        Value::Object(fields) => {
            let durable = fields.iter().filter(|(key, _)| *key != "exact");
            durable.for_each(|(key, field)| note_paths(field, &format!("{path}.{key}"), seen))
        }
        Value::Number(_) => _ = seen.insert(path.to_owned()),
        other => _ = seen.insert(format!("{path}={other}")),
    }
}

fn write_games(folder: &Path) -> Written {
    let setup = Setup::default().with(|config| {
        (config.climb.wall_run.run, config.climb.wall_run.slide, config.mover.slide_speed) = (true, true, Some(6.0));
    });
    let (mut rig, idle) = (setup.load(level()), CharacterInput::default());
    let figure = Figure::new(FigureRig::human(&Axes::Y_UP, 1.8)?, FootIkConfig::default())?;
    let feet = gait::solver(FootIkConfig::default());
    let mut collector = Collector {
        seen: BTreeSet::new(),
        games: Vec::new(),
        gait: Gait::default(),
        feet,
        figure,
        figures: Vec::new(),
    };
    collector.observe(&mut rig, idle, Detail::OneRay)?;
    let scripts = [
        ([0.0, 0.0, 3.0], "2.5:w 1:-"),
        ([10.0, 0.0, 1.0], "1:w 0.6:wj 2:wg 0.6:dj 0.3:- 1.5:w"),
        ([10.0, 4.0, -1.5], "1.2:c 3:s"),
        ([20.0, 0.0, 2.0], "2:w"),
        ([30.0, 0.0, 2.0], "2:w"),
        ([40.0, 0.0, 2.0], "2:w"),
        ([-10.0, 0.0, 1.0], "0.4:w 0.8:wgj 1:d 1:c"),
        ([-20.0, 0.0, 2.0], "2.5:w 1:c"),
        ([-50.0, 0.0, 1.0], "6:w"),
        ([50.0, 0.0, 1.0], "3:w 2:wj"),
        ([0.0, 0.0, 21.0], "8:w"),
        ([10.0, 0.0, 21.0], "5:w"),
        ([20.0, 0.0, 20.0], "2:w"),
        ([40.0, 7.0, 17.0], "2:-"),
        ([-10.0, 0.0, 38.0], "0.75:w 3:wj"),
        ([-20.0, 0.0, 21.0], "2:w"),
    ];
    for (start, script) in scripts {
        rig.teleport(start, Vec3::NEG_Z);
        for input in Hold::script(script).into_iter().flat_map(|hold| hold.inputs(60.0)) {
            rig.step(&input);
            collector.observe(&mut rig, input, Detail::Full)?;
        }
    }
    rig.teleport([-10.0, 6.0, 25.0], Vec3::X);
    let no_hands = idle.with_movement(Vec3::X).with_permissions(Permissions::default().with_climb(false));
    for _ in 0..60 {
        rig.step(&no_hands);
        collector.observe(&mut rig, no_hands, Detail::Full)?;
    }
    rig.teleport([10.0, 0.0, 3.0], Vec3::NEG_Z);
    for frame in 0..60 {
        rig.step(&idle.with_triggers(if frame == 5 { grapple::TRIGGER } else { 0 }));
        collector.observe(&mut rig, idle, Detail::Full)?;
    }
    rig.behaviors = BehaviorTable::new(&DASH)?;
    let looking_back = idle.with_facing(Facing::Camera).with_look(Vec3::Z);
    for input in [idle.with_crouch(true), looking_back, idle.with_triggers(1).with_jump(true)] {
        rig.teleport([0.0, 0.0, 9.0], Vec3::NEG_Z);
        for _ in 0..30 {
            rig.step(&input);
            collector.observe(&mut rig, input, Detail::Full)?;
        }
    }
    rig.character.suspend();
    collector.observe(&mut rig, idle, Detail::Full)?;

    let mut bot = Bot::new(&rig.level, 1);
    bot.weather = Some(fastrand::Rng::with_seed(1));
    while rig.now.time < 900.0 {
        if let Turn::Played(input) = bot.play(&mut rig, DT)? {
            collector.observe(&mut rig, input, Detail::Full)?;
        }
    }
    let (mut packets, mut buffer) = (Vec::new(), [0; CharacterState::MAX_PACKED]);
    for (_, _, state, _, input, _) in &collector.games {
        packets.extend_from_slice(state.pack(&mut buffer)?);
        packets.extend_from_slice(input.pack(&mut buffer)?);
    }
    std::fs::write(folder.join("modes.packets"), packets)?;
    let games = (rig.character.config(), boxes_of(&rig.level), collector.games);
    write(folder, "modes", &(games, marks_of(&rig.level), collector.figures))
}

/// A link up a wall, and the pilot's state in each stage of going over it, of being blocked, and of being pushed off.
fn pilot_samples() -> Result<(Link, Vec<PilotState>), Box<dyn std::error::Error>> {
    let wall = || Level::on_floor([Piece::wall(4.0, 5.0)]);
    let mut rig = Setup::default().spawn(wall(), Vec3::Z * 3.0);
    let errand = Errand::find(&mut rig, Vec3::NEG_Z * 0.6, Vec3::NEG_Z).ok_or("the wall has a link")?;
    let (mut seen, mut states) = (BTreeSet::new(), vec![errand.pilot.state()]);
    let fenced = Level::on_floor([Piece::wall(4.0, 5.0).shifted([0.0, 0.0, 2.0]).allowing(Allows::STAND)]);
    for (level, thrown_at) in [(wall(), None), (wall(), Some(150)), (fenced, None)] {
        let (mut rig, mut errand) = (Setup::default().spawn(level, Vec3::Z * 3.0), errand);
        for frame in 0..600 {
            let input = errand.input(&mut rig, DT).unwrap_or_default();
            rig.step(&if thrown_at == Some(frame) { input.with_jump_away(true) } else { input });
            let known = seen.len();
            note_paths(&serde_json::to_value(errand.pilot.state())?, "", &mut seen);
            states.extend((seen.len() > known).then(|| errand.pilot.state()));
        }
    }
    Ok((errand.link, states))
}

/// One entry for each public type that can be serialised, by name: its JSON, and its postcard bytes.
fn write_values(folder: &Path) -> Written {
    let mut rig = Setup::default().spawn(level(), Vec3::ZERO);
    let output = rig.play("0.5:w")[29].output;
    let (world, mut tape) = (ParryHost::new(&level()).world, Tape::new());
    let (config, pose) =
        (CharacterConfig::default().scaled(2.0), Pose::new([1.0, 2.0, 3.0], Quat::from_rotation_y(0.5)));
    let mut mover = Mover::new(BodyConfig::default(), MoverConfig::default(), output.body)?;
    mover.update(&tape.record(&world), &MoverInput::default().with_movement(Vec3::NEG_Z), 0.2)?;
    let hit = Hit::new(1.5, Vec3::X, Vec3::Y, SurfaceId(7)).with_allows(Allows::STAND).with_tag(3);
    let (overlap, leg) = (Overlap::new(Vec3::Z, 0.25, SurfaceId(u64::MAX)), gait::rest_pose()[0]);
    let mut machine = BehaviorMachine::default();
    machine.update(&BehaviorTable::new(&DASH)?, &BehaviorInput::default().with_triggers(1), DT)?;

    let mut entries = serde_json::Map::new();
    macro_rules! add {
        ($($name:literal: $value:expr,)*) => {$(
            let text: Value = serde_json::from_str(&serde_json::to_string(&$value)?)?;
            let hex: String = postcard::to_allocvec(&$value)?.iter().map(|byte| format!("{byte:02x}")).collect();
            entries.insert($name.into(), serde_json::json!({ "json": text, "postcard": hex }));
        )*};
    }
    let (link, pilot_states) = pilot_samples()?;
    let mut stick = WallStick::default();
    (stick.push, stick.meaning) = (Vec2::X, Vec2::Y);
    add! {
        "Allows": [Allows::NOTHING, Allows::CLIMB, Allows::HANG, Allows::MANTLE, Allows::STAND, Allows::EVERYTHING],
        "Axes": Axes::Z_UP_LEFT_HANDED,
        "Behavior": DASH[0].with_exit_time(0.1).with_launch_speed(2.0).with_predecessors(&[0]),
        "BehaviorInput": BehaviorInput::default().with_triggers(5).with_stop(true),
        "BehaviorMachine": machine,
        "Body": output.body,
        "BodyConfig": config.body,
        "CameraConfig": CameraConfig::default().with_shoulder(0.5),
        "CameraInput": CameraInput::default().with_head(Vec3::Y).with_support(SurfaceId(2)).with_aiming(true),
        "Capsule": config.body.capsule,
        "CharacterConfig": config,
        "CharacterInput": CharacterInput::default().with_movement(Vec3::X).with_jump(true).with_triggers(u64::MAX).with_added_velocity(Vec3::Z),
        "CharacterState": rig.character.state(),
        "ClimbConfig": ClimbConfig::classic(),
        "ClimbInput": ClimbInput::default().with_body(output.body).with_grab(true),
        "ClimbState": rig.character.climber().state(),
        "Detail": [Detail::Full, Detail::OneRay, Detail::Off],
        "Drive": [Drive::Time, Drive::Progress(0.5), Drive::Displacement(Vec3::X)],
        "Entry": [Entry::Automatic, Entry::OnRequest, Entry::Off],
        "EntryConfig": config.climb.entry,
        "Facing": [Facing::Movement, Facing::Camera, Facing::Aim],
        "FigureWeights": FigureWeights::DEFAULT.with_look(0.5),
        "FootIkConfig": FootIkConfig::als(),
        "FootIkState": FootIkSolver::new(Axes::Y_UP, FootIkConfig::default(), [gait::rigs()[0]; 4])?.state(),
        "Forecast": Forecast::DEFAULT.with_ankle(Vec3::Y).with_stride_length(1.5),
        "Goal": two_bone::Goal::new(Vec3::Y).with_pole(Vec3::Z),
        "Ground": output.ground.ok_or("it is on the stairs")?,
        "Hit": hit,
        "KitConfig": conformance::KitConfig::default().with_units_per_metre(100.0),
        "Ladder": Ladder::from_bounds(pose, Vec3::ZERO, Vec3::ONE),
        "LedgeConfig": config.climb.ledge.with_vault_time(0.5),
        "LegInput": LegInput::from(leg).with_contact(0.75),
        "LegPose": leg,
        "Limb": two_bone::Limb::new(leg.hip, leg.knee, leg.ankle),
        "LimbConfig": config.climb.limbs,
        "Link": link,
        "LinkConfig": LinkConfig::for_character(&config),
        "Move": Move::ALL,
        "MoveSet": link.moves,
        "MoverConfig": config.mover,
        "MoverInput": MoverInput::default().with_impulse(Vec3::Y).with_steer(true),
        "MoverState": mover.state(),
        "OneShot": OneShot::DEFAULT.with_clip(3).with_time(0.5).with_upper_body(true),
        "Overlap": overlap,
        "Permissions": Permissions::default().with_vault(false),
        "PilotConfig": PilotConfig::default().with_pace(0.5).with_stop_distance(1.5),
        "PilotState": pilot_states,
        "Pose": pose,
        "PushConfig": config.push.with_strength(0.75),
        "ReachConfig": config.climb.reach,
        "ReleaseReason": ReleaseReason::ALL,
        "ScriptState": moves::scripted::ScriptState { numbers: std::array::from_fn(|at| at as f64), points: 1, directions: 8 },
        "Spring": Spring { value: 1.0_f32, velocity: -2.0 },
        "StaminaConfig": config.climb.stamina.with_enabled(true),
        "Strain": Strain::DEFAULT.with_knock(Vec3::X).with_pushing(Vec3::Z),
        "Surface": Surface::new(pose).with_linear_velocity(Vec3::X).with_angular_velocity(Vec3::Y).with_conveyor_velocity(Vec3::Z),
        "SurfaceId": SurfaceId(1 << 40),
        "Sweep": [Sweep::Clear, Sweep::Hit(hit), Sweep::Overlap(overlap)],
        "SwimConfig": config.climb.swim,
        "Tape": tape,
        "Technique": [Technique::Push, Technique::Jump, Technique::Grab, Technique::ClimbDown],
        "Travel": [Travel::AlongFacing, Travel::AlongInput],
        "TurnConfig": config.turn,
        "TurnInput": TurnInput::default().with_support(SurfaceId(2)).with_up(Vec3::Z),
        "TurnState": TurnSmoother::new(Axes::Y_UP, TurnConfig::default(), Vec3::X)?.state(),
        "WallConfig": config.climb.wall,
        "WallRunConfig": config.climb.wall_run,
        "WallStick": stick,
        "Water": Water::new(1.5, SurfaceId(3)).with_current(Vec3::X),
        "Waypoint": [Waypoint::Walk(Vec3::X), Waypoint::Link(link)],
    }
    let lines: Vec<String> = entries.iter().map(|(name, entry)| format!("{name:?}: {entry}")).collect();
    Ok(std::fs::write(folder.join("values.json"), format!("{{\n{}\n}}\n", lines.join(",\n")))?)
}

/// Two runs of a second at 30 Hz: at a low block, and then, after a teleport, at a kerb with no step height.
fn write_recording(folder: &Path) -> Written {
    let level = Level::on_floor([Piece::wall(1.0, 5.0), Piece::wall(0.1, 5.0).shifted([10.0, 0.0, 0.0])]);
    let (world, mut recording) = (ParryHost::new(&level).world, Recording::new());
    let (config, forward) = (CharacterConfig::default(), CharacterInput::default().with_movement(Vec3::NEG_Z));
    for (x, step_height) in [(0.0, 0.4), (10.0, 0.0)] {
        let mut character = Character::new(config.with_body(config.body.with_step_height(step_height)), [x, 0.0, 1.0])?;
        for _ in 0..30 {
            recording.update(&mut character, &world, &forward, 1.0 / 30.0)?;
        }
    }
    Ok(std::fs::write(folder.join("run.clamber"), recording.to_bytes())?)
}
