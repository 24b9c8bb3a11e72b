//! `--screenshot`: plays the `--hold` script with the camera off, and renders only the requested frames.

use crate::controls::{FIRST_STEP, HZ, Script};
use crate::fail;
use crate::options::Options;
use bevy::app::{PluginGroupBuilder, ScheduleRunnerPlugin};
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use std::time::Duration;

/// How many frames a camera needs, once it is switched on, before it renders a complete image.
const WARM_UP: u32 = 3;

#[derive(Resource, Default)]
struct Captures {
    pictures: Vec<Image>,
    frames_drawn: u32,
}

pub fn without_a_window(engine: PluginGroupBuilder) -> PluginGroupBuilder {
    engine
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .add(ScheduleRunnerPlugin::default())
}

pub fn plugin(app: &mut App) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / f64::from(HZ))))
        .init_resource::<Captures>()
        .add_systems(PostStartup, render_to_image)
        .add_systems(Last, shoot.run_if(crate::is_playing));
}

fn render_to_image(
    camera: Single<(&mut Camera, &mut RenderTarget)>,
    options: Res<Options>,
    mut images: ResMut<Assets<Image>>,
) {
    let (mut camera, mut target) = camera.into_inner();
    let picture = Image::new_target_texture(options.size.x, options.size.y, TextureFormat::Rgba8UnormSrgb, None);
    (camera.is_active, *target) = (false, images.add(picture).into());
}

fn shoot(
    camera: Single<(&mut Camera, &RenderTarget)>,
    (options, script, mut captures): (Res<Options>, Res<Script>, ResMut<Captures>),
    mut time: ResMut<Time<Virtual>>,
    mut commands: Commands,
) {
    let (mut camera, target) = camera.into_inner();
    let steps = options.at.iter().map(|time| (time * HZ).round() as usize);
    let Some(step) = steps.chain(options.at.is_empty().then(|| script.length())).nth(captures.pictures.len()) else {
        return save(&captures.pictures, &options, &mut commands);
    };
    camera.is_active = script.steps_played >= step.max(FIRST_STEP);
    if !camera.is_active {
        return time.unpause();
    }
    time.pause();
    captures.frames_drawn += 1;
    if captures.frames_drawn == WARM_UP {
        commands.spawn(Screenshot(target.clone())).observe(
            |shot: On<ScreenshotCaptured>, mut captures: ResMut<Captures>| {
                captures.pictures.push(shot.image.clone());
                captures.frames_drawn = 0;
            },
        );
    }
}

fn save(pictures: &[Image], options: &Options, commands: &mut Commands) {
    let (UVec2 { x: width, y: height }, path) = (options.size, options.screenshot.clone().unwrap_or_default());
    let rows = |row: usize| {
        pictures.iter().filter_map(move |picture| picture.data.as_ref()?.chunks(4 * width as usize).nth(row))
    };
    let pixels = (0..height as usize).flat_map(rows).flatten().copied().collect();
    let size = Extent3d { width: width * pictures.len() as u32, height, ..default() };
    let strip = Image::new(size, TextureDimension::D2, pixels, TextureFormat::Rgba8UnormSrgb, default());
    match strip.try_into_dynamic().expect("the format is a plain one").to_rgb8().save(&path) {
        Ok(()) => _ = commands.write_message(AppExit::Success),
        Err(error) => fail(commands, format_args!("{}: {error}", path.display())),
    }
}
