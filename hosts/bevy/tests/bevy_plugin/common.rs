//! Headless apps.

use avian3d::prelude::*;
use bevy::ecs::message::Messages;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_clamber::prelude::*;
use clamber::Event;
use std::time::Duration;

/// An app with a fixed step of 60 Hz and a frame rate of `hz`.
pub fn app(hz: f64) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins);
    with_clamber(app, hz)
}

pub fn with_clamber(mut app: App, hz: f64) -> App {
    app.add_plugins((TransformPlugin, PhysicsPlugins::default(), ClamberPlugin::default()))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / hz)));
    app.finish();
    app.update();
    app
}

pub trait Scene {
    fn block(&mut self, min: [f32; 3], max: [f32; 3]) -> EntityWorldMut<'_>;
    fn floor(&mut self) -> Entity {
        self.block([-100.0, -1.0, -100.0], [100.0, 0.0, 100.0]).id()
    }
    /// 4 high, with its near face at z = -1.
    fn wall(&mut self) -> EntityWorldMut<'_> {
        self.block([-4.0, 0.0, -6.0], [4.0, 4.0, -1.0])
    }
    fn frames(&mut self, count: usize);
    fn output(&self, character: Entity) -> ClamberOutput;
    fn input(&mut self, character: Entity) -> Mut<'_, ClamberInput>;
    fn messages<M: Message>(&mut self) -> Vec<M>;
}

impl Scene for App {
    fn block(&mut self, min: [f32; 3], max: [f32; 3]) -> EntityWorldMut<'_> {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        let collider = Collider::from(Cuboid::from_corners(min, max));
        self.world_mut().spawn((RigidBody::Static, collider, Transform::from_translation(min.midpoint(max))))
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    fn output(&self, character: Entity) -> ClamberOutput {
        *self.world().get(character).unwrap()
    }

    fn input(&mut self, character: Entity) -> Mut<'_, ClamberInput> {
        self.world_mut().get_mut(character).unwrap()
    }

    fn messages<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }
}

/// Spawns a character that holds the stick forward, toward -Z.
pub fn walker(app: &mut App, extras: impl Bundle) -> Entity {
    let character = app.world_mut().spawn((Clamber::default(), extras)).id();
    app.input(character).steer(Vec2::Y, Vec3::NEG_Z);
    character
}

pub fn feet(app: &App, character: Entity) -> Vec3 {
    app.output(character).root.translation
}

pub fn events(app: &mut App, frames: usize) -> Vec<Event> {
    (0..frames)
        .flat_map(|_| {
            app.update();
            app.messages::<ClamberEvent>()
        })
        .map(|message| message.event)
        .collect()
}

/// An app with a floor, which calls `write(transform, elapsed seconds)` on the character in every `Update`.
pub fn app_that_writes(hz: f64, write: fn(&mut Transform, f32)) -> App {
    let mut app = app(hz);
    app.add_systems(Update, move |mut transform: Single<&mut Transform, With<Clamber>>, time: Res<Time>| {
        write(&mut transform, time.elapsed_secs());
    });
    app.floor();
    app
}

pub fn errors(app: &mut App, frames: usize) -> Vec<ClamberError> {
    (0..frames)
        .flat_map(|_| {
            app.update();
            app.messages()
        })
        .collect()
}
