//! A monkey test: while two characters roam, a seeded script makes any edit to the world that Bevy and Avian allow.
//!
//! `MONKEY_FRAMES` sets how long it plays, and `MONKEY_SEED` the first episode's seed. Each later episode takes the next.
//! With `MONKEY_CONTROL` set there is no plugin, which tells whether a panic is Avian's or Bevy's own.

mod actions;
mod memory;
mod stage;

use crate::common::{Scene, feet};
use actions::{ACTIONS, set_clocks};
use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_clamber::Problem;
use bevy_clamber::planner::Navigation;
use bevy_clamber::prelude::*;
use fastrand::Rng;
use stage::{ARENA, NoContacts, Roster, Stage, animate};
use std::time::{Duration, Instant};
use testbed::assert_near;

/// Frames per episode. After each, the characters are checked and the world is emptied.
const EPISODE_FRAMES: u64 = 500;
/// The mean frames between actions, and the frames between changes of the hero's input.
const ACTION_FRAMES: u32 = 4;
const ROAM_FRAMES: u64 = 30;
/// Every nth episode is replayed to look for a leak.
const EPISODES_PER_LEAK_CHECK: u64 = 20;
/// Growth allowed per replay: about 8 bytes a frame. Buffers double now and then, so one of `REPLAYS` tries must pass.
const LEAK_BYTES: isize = 4096;
const REPLAYS: usize = 10;
/// Far longer than a bake of the arena takes on a busy machine.
const BAKE_TIMEOUT: Duration = Duration::from_secs(120);

/// The fields that may fail validation when a model's soles are not at its origin.
const REST_POSE_FIELDS: [&str; 3] = ["leg.ankle", "climb.limbs.hip_height", "climb.limbs.shoulder_height"];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

/// The monkey has a process of its own, so that its memory, its log and its other threads' panics can be seen.
#[test]
fn a_monkey_breaks_nothing() {
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let run =
        child.args(["--exact", "monkey::play", "--ignored", "--nocapture"]).env("NO_COLOR", "1").output().unwrap();
    let log = String::from_utf8_lossy(&run.stderr);
    // `Monkey::frames` already checks each `ClamberError` message, so its log line is ignored.
    let is_ours = |line: &str| line.contains(" bevy_clamber") && !line.contains(" bevy_clamber::messages");
    let lines: Vec<&str> = log.lines().collect();
    let fault = lines.iter().position(|line| line.contains("panicked") || is_ours(line));
    let around = &lines[fault.unwrap_or(lines.len()).saturating_sub(20)..];
    assert!(fault.is_none() && run.status.success(), "{}", around[..around.len().min(60)].join("\n"));
    assert!(log.contains("has played"), "it did not run");
}

#[test]
#[ignore = "`a_monkey_breaks_nothing` runs it"]
fn play() {
    let (first, frames) = (setting("MONKEY_SEED", 0), setting("MONKEY_FRAMES", 2 * EPISODE_FRAMES));
    let (mut monkey, episodes) = (Monkey::new(), frames.div_ceil(EPISODE_FRAMES));
    for episode in 0..episodes {
        monkey.play_episode(first + episode);
        if (episodes - 1 - episode).is_multiple_of(EPISODES_PER_LEAK_CHECK) {
            monkey.look_for_a_leak(first + episode);
        }
    }
    eprintln!("The monkey has played {} frames.", episodes * EPISODE_FRAMES);
}

struct Monkey {
    app: App,
    rng: Rng,
    roster: Roster,
    has_plugin: bool,
}

impl Monkey {
    fn new() -> Self {
        let (mut app, has_plugin) = (App::new(), std::env::var_os("MONKEY_CONTROL").is_none());
        let log = bevy::log::LogPlugin { level: bevy::log::Level::WARN, ..default() };
        app.add_plugins((
            MinimalPlugins,
            log,
            TransformPlugin,
            PhysicsPlugins::default().with_collision_hooks::<NoContacts>(),
        ))
        .insert_resource(SubstepCount(1))
        .add_message::<ClamberError>()
        .add_systems(Update, animate::<false>)
        .add_systems(FixedUpdate, animate::<true>);
        if has_plugin {
            app.add_plugins(ClamberPlugin::default());
        }
        app.finish();
        // A seed then runs its systems in the same order each time.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        Self { app, rng: Rng::with_seed(0), roster: Roster::default(), has_plugin }
    }

    fn stage(&mut self) -> Stage<'_> {
        Stage { world: self.app.world_mut(), rng: &mut self.rng, roster: &mut self.roster }
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.app.update();
            for error in self.app.messages::<ClamberError>() {
                let is_expected = match error.problem {
                    Problem::MissingBones { .. } | Problem::BadSkeleton(_) => self.roster.may_lack_bones,
                    Problem::Refused(refusal) => {
                        self.roster.may_have_bad_rest_pose && REST_POSE_FIELDS.contains(&refusal.field())
                    }
                    _ => false,
                };
                assert!(is_expected, "{error}");
            }
        }
    }

    fn play_episode(&mut self, seed: u64) {
        self.rng.seed(seed);
        self.stage().swap_level();
        self.stage().respawn_missing();
        self.run_clocks_normally();
        let choices: Vec<_> =
            ACTIONS.iter().flat_map(|action| std::iter::repeat_n(action, action.0 as usize)).collect();
        for frame in 0..EPISODE_FRAMES {
            while self.rng.u32(..=ACTION_FRAMES) == 0 {
                // To reparent under a scale of zero, or to add a collider there, makes NaNs in Bevy and Avian.
                if self.stage().restore_scale() {
                    break;
                }
                let (_, name, act) = self.stage().one_of(&choices);
                eprintln!("seed {seed}, frame {frame}: {name}");
                act(&mut self.stage());
                self.stage().respawn_missing();
            }
            if frame.is_multiple_of(ROAM_FRAMES) {
                self.stage().roam();
            }
            self.frames(1);
        }
        self.stage().restore_scale();
        if self.has_plugin {
            eprintln!("seed {seed}: examine the characters");
            self.release_characters();
            self.check_that_the_hero_responds();
            self.check_that_the_follower_arrives();
        }
        self.stage().clear();
        self.run_clocks_normally();
        self.frames(3);
    }

    /// Steps at 30 Hz, which halves the frames that the final checks take.
    fn run_clocks_normally(&mut self) {
        set_clocks(self.app.world_mut(), [30.0; 2], [Some(1.0); 2]);
    }

    /// Undoes only the edits that legitimately stop a character. Its controller state stays as the script left it.
    fn release_characters(&mut self) {
        self.run_clocks_normally();
        self.app.world_mut().entity_mut(self.roster.routes).remove::<Disabled>();
        for character in [self.roster.hero, self.roster.follower] {
            let mut character = self.app.world_mut().entity_mut(character);
            character.remove::<(ChildOf, Disabled)>().remove::<Collider>().insert(CollisionLayers::new(1, 1));
            character.insert(ClamberInput::default());
        }
        self.stage().clear_level();
        self.stage().respawn_missing();
        self.stage().swap_model();
        self.frames(2);
        for character in [self.roster.hero, self.roster.follower] {
            if self.app.output(character).mode == Mode::Host {
                self.app.world_mut().get_mut::<Clamber>(character).unwrap().resume(Vec3::ZERO);
            }
        }
        self.frames(1);
    }

    fn check_that_the_hero_responds(&mut self) {
        let hero = self.roster.hero;
        let under = feet(&self.app, hero) - Vec3::Y;
        self.stage().add_floor(under, 1000.0);
        self.app.input(hero).movement = Vec3::X;
        let is_running =
            |output: ClamberOutput| output.mode == Mode::Ground && output.velocity.distance(4.0 * Vec3::X) < 1e-3;
        // Ten seconds are enough to come down from any throw.
        let runs = (0..300).any(|_| {
            self.frames(1);
            is_running(self.app.output(hero))
        });
        assert!(runs, "{:?}", self.app.output(hero));
        let drawn = |app: &App| app.world().get::<Transform>(hero).unwrap().translation;
        self.frames(2);
        let before = drawn(&self.app);
        self.frames(3);
        assert_near!((drawn(&self.app) - before).x, 4.0 * 0.1, 0.01, "{:?}", self.app.output(hero));
        self.stage().clear_level();
    }

    fn check_that_the_follower_arrives(&mut self) {
        let Roster { follower, routes, .. } = self.roster;
        self.stage().add_floor(Vec3::ZERO, 3.0 * ARENA);
        self.app.world_mut().entity_mut(follower).insert(Transform::default());
        let start = Instant::now();
        self.frames(3);
        while self.app.world().get::<ClamberRoutes>(routes).unwrap().progress().is_some() {
            assert!(start.elapsed() < BAKE_TIMEOUT, "the bake does not end");
            std::thread::sleep(Duration::from_millis(20));
            self.frames(1);
        }
        let mut goal = self.app.world_mut().get_mut::<ClamberGoal>(follower).unwrap();
        (goal.place, goal.routes) = (Some(Vec3::X), None);
        let status = |app: &App| app.world().get::<ClamberGoal>(follower).unwrap().status();
        let has_arrived = (0..300).any(|_| {
            self.frames(1);
            status(&self.app) == Navigation::Arrived && feet(&self.app, follower).distance(Vec3::X) < 0.15
        });
        assert!(has_arrived, "{:?} at {}", status(&self.app), feet(&self.app, follower));
    }

    /// Bevy never frees an archetype, so memory legitimately grows with each new script. A replay makes no new ones.
    fn look_for_a_leak(&mut self, seed: u64) {
        let mut growths = Vec::with_capacity(REPLAYS);
        let is_steady = (0..REPLAYS).any(|_| {
            let before = memory::settled_bytes();
            self.play_episode(seed);
            growths.push(memory::settled_bytes() - before);
            growths.last() <= Some(&LEAK_BYTES)
        });
        eprintln!("seed {seed}: replays grew by {growths:?} bytes");
        assert!(is_steady, "memory keeps growing");
    }
}
