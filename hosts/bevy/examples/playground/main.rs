//! A town to play in, with a mannequin or your own model. It needs no asset files.

mod cable;
mod camera;
mod capture;
mod controls;
mod followers;
mod hud;
mod level;
mod mannequin;
mod model;
mod options;
mod scene;
mod town;

use avian3d::prelude::*;
use bevy::asset::UnapprovedPathMode;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use clap::Parser;
use options::Options;

#[derive(Component)]
struct Player;

/// The level and the model load first, so that the character has something to stand on.
#[derive(Resource, Default)]
struct Loading {
    level: bool,
    model: bool,
}

fn is_playing(loading: Res<Loading>) -> bool {
    !loading.level && !loading.model
}

fn main() -> AppExit {
    let options = Options::parse();
    let engine = DefaultPlugins.set(AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() });
    let mut app = App::new();
    if options.screenshot.is_some() {
        app.add_plugins((capture::without_a_window(engine), capture::plugin));
    } else {
        let window = Window { title: "clamber".into(), resolution: options.size.into(), ..default() };
        app.add_plugins(engine.set(WindowPlugin { primary_window: Some(window), ..default() }));
    }
    app.insert_resource(options)
        .init_resource::<Loading>()
        .insert_resource(Time::<Fixed>::from_hz(controls::HZ.into()))
        .add_plugins((PhysicsPlugins::default(), ClamberPlugin::default(), ClamberDebugPlugin::default()))
        .add_plugins((
            level::plugin,
            cable::plugin,
            controls::plugin,
            followers::plugin,
            camera::plugin,
            hud::plugin,
            mannequin::plugin,
            model::plugin,
            scene::plugin,
        ))
        .add_systems(PreStartup, spawn_player)
        .add_systems(Update, stop_on_errors)
        .run()
}

fn spawn_player(mut commands: Commands, options: Res<Options>) {
    let mut config = ClamberConfig::from(testbed::course::config());
    config.climb.stamina.enabled = options.stamina;
    let mut clamber = Clamber::default();
    clamber.suspend();
    commands.spawn((Player, clamber, config, options.feet.config(), Visibility::default()));
}

/// Ends the program with a message, as for a bad flag.
fn fail(commands: &mut Commands, message: impl std::fmt::Display) {
    // An asset's error may have a backtrace after it.
    eprintln!("error: {}", message.to_string().lines().next().unwrap_or_default());
    commands.write_message(AppExit::from_code(2));
}

fn stop_on_errors(mut errors: MessageReader<ClamberError>, mut commands: Commands, options: Res<Options>) {
    if let (Some(error), Some(model)) = (errors.read().next(), &options.model) {
        fail(&mut commands, format_args!("{}: {}", model.display(), error.problem));
    }
}
